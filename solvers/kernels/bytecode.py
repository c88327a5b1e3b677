"""Keeps Python's bytecode in our cache, where Python itself may not keep it beside the source.

Otherwise every command would spend two seconds on compiling numba's source, and an installer that
compiles every package beforehand spends twenty. This needs no numba.
"""

import marshal
import sys
from importlib import machinery
from importlib.util import MAGIC_NUMBER, source_hash
from pathlib import Path
from types import CodeType
from typing import Any, cast

from podarki.solvers.kernels.entries import read_entry, write_entry
from podarki.solvers.kernels.folders import cache_root


class _CachingLoader(machinery.SourceFileLoader):
    folder: Path

    def source_to_code(self, data: Any, path: Any, *args: Any, **options: Any) -> CodeType:  # type: ignore[override]
        """Python calls this only where it finds no bytecode of its own."""
        owner = repr((path, MAGIC_NUMBER, sys.flags.optimize)).encode()
        entry, stamp = self.folder / source_hash(owner).hex(), source_hash(data)
        if (stored := read_entry(entry)) and stored.startswith(stamp):
            return cast(CodeType, marshal.loads(stored[len(stamp) :]))
        code = super().source_to_code(data, path, *args, **options)
        write_entry(entry, stamp + marshal.dumps(code))
        return code


def keep_bytecode() -> None:
    """For the whole process, so only a program may call it."""
    if not sys.dont_write_bytecode:
        return
    _CachingLoader.folder = cache_root() / "bytecode"
    hook = machinery.FileFinder.path_hook(
        (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
        (_CachingLoader, machinery.SOURCE_SUFFIXES),
        (machinery.SourcelessFileLoader, machinery.BYTECODE_SUFFIXES),
    )
    sys.path_hooks.insert(0, hook)
    sys.path_importer_cache.clear()


def python_running(module: str, function: str) -> list[str]:
    """The command of a child process of ours, which calls that function."""
    calls = f"import {__name__} as kept; kept.keep_bytecode(); import {module} as m; m.{function}()"
    return [sys.executable, "-P", "-c", calls]
