"""Compiled kernels on disk.

Numba's own cache notices a change only in a kernel's own file, and trusts whatever it reads. Here
each module has a folder named by a hash of its source, of every solver module that it imports, and
of the switches that alter compiled code.
"""

import contextlib
import hashlib
import importlib
import os
import pickle
import re
import shutil
import sys
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

from podarki.solvers.kernels.entries import read_entry, write_entry
from podarki.solvers.kernels.folders import cache_root

_SOLVERS = Path(__file__).parents[1]
_IMPORT = re.compile(r"^from podarki\.solvers([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_SWITCHES = ("NUMBA_BOUNDSCHECK", "NUMBA_OPT")
_KEPT_SECONDS = 30 * 24 * 3600
_BLAS = "scipy.linalg.cython_blas"


@cache
def _load_array_math() -> None:
    """Numba would import SciPy's BLAS here, for 0.2 s and 16 MB, and no kernel calls it."""
    hidden = sys.modules.setdefault(_BLAS, None) is None  # type: ignore[arg-type]
    try:
        importlib.import_module("numba.np.arraymath")
    finally:
        if hidden:
            sys.modules.pop(_BLAS, None)


@cache
def _imported_files(source: Path) -> list[Path]:
    candidates = []
    for dotted, names in _IMPORT.findall(source.read_text(encoding="utf-8")):
        target = _SOLVERS.joinpath(*dotted.split("."))
        if target.is_dir():
            # A name is a submodule, or else comes through the package's own file.
            for name in re.findall(r"(\w+)(?: as \w+)?", names):
                own = (target / f"{name}.py", target / name / "__init__.py")
                candidates.append(next(filter(Path.is_file, own), target / "__init__.py"))
        else:
            candidates.append(target.with_suffix(".py"))
    return [file for file in candidates if file.is_file()]


def fingerprint(source: Path) -> str:
    """A hash of the file and of all the solver modules that it depends on."""
    files = [source]
    for file in files:
        files += [new for new in dict.fromkeys(_imported_files(file)) if new not in files]
    digest = hashlib.sha256(repr([os.environ.get(name) for name in _SWITCHES]).encode())
    for file in files:
        digest.update(file.read_bytes())
    return digest.hexdigest()[:20]


def _prune(kernels: Path) -> None:
    # By age alone: another version of the program may be using a folder that we do not know.
    for folder in kernels.iterdir():
        with contextlib.suppress(OSError):
            if time.time() - folder.stat().st_mtime > _KEPT_SECONDS:
                shutil.rmtree(folder)


@cache
def folder_for(source: Path) -> Path | None:
    """The cache folder of this module's kernels, or None where none can be made."""
    try:
        folder = cache_root() / "kernels" / f"{source.stem}-{fingerprint(source)}"
        if not folder.exists():
            folder.mkdir(parents=True, exist_ok=True)
            _prune(folder.parent)
    except OSError:
        return None
    with contextlib.suppress(OSError):  # One that is read-only still serves.
        os.utime(folder)
    return folder


class KernelCache(NullCache):  # type: ignore[misc]
    """One kernel's entries, in the form that numba's dispatcher asks for them."""

    def __init__(self, function: Callable[..., Any], folder: Path) -> None:
        self._function, self._folder = function, folder

    def _entry(self, signature: Any, codegen: Any) -> Path:
        # A home folder may be shared by other processors, and by other installations.
        makers = codegen.magic_tuple(), numba.__version__, llvmlite.__version__, sys.version
        place = self._function.__module__, self._function.__code__.co_firstlineno
        key = hashlib.sha256(repr((place, signature, makers)).encode()).hexdigest()[:20]
        return self._folder / f"{self._function.__name__}-{key}"

    @property
    def writable(self) -> bool:
        return os.access(self._folder, os.W_OK)

    def holds(self, signature: Any, context: Any) -> bool:
        return self._entry(signature, context.codegen()).is_file()

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Compiled code needs only the runtime. Numba's own cache loads the whole compiler first.
        rtsys.initialize(context)
        with contextlib.suppress(Exception):
            if payload := read_entry(self._entry(signature, context.codegen())):
                return CompileResult._rebuild(context, *pickle.loads(payload))
        _load_array_math()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:
            raise TypeError(f"{self._function.__name__} holds an address: pass its large arrays")
        write_entry(self._entry(signature, compiled.codegen), dumps(compiled._reduce()))
