"""Finds the code of `FILE.py:NAME` or `MODULE:NAME`, and runs it."""

import hashlib
import importlib.util
import inspect
import marshal
import os
import sys
import threading
import traceback
from functools import reduce
from pathlib import Path
from types import ModuleType
from typing import Any

LARGEST_SOURCE = 16 * 2**20
_LONGEST_MESSAGE = 300
_IMPORTING = threading.RLock()


def digest_of(source: bytes) -> str:
    return hashlib.sha256(source).hexdigest()


def read_source(file: str | None) -> bytes | None:
    """None unless it is an ordinary file, of a size that source code has."""
    try:
        if file is not None and os.path.isfile(file) and os.path.getsize(file) <= LARGEST_SOURCE:
            return Path(file).read_bytes()
    except (OSError, ValueError):
        pass
    return None


def source_of_function(function: Any) -> bytes:
    """For one that has no file, as in a notebook."""
    try:
        return inspect.getsource(function).encode()
    except (OSError, TypeError):
        code = getattr(function, "__code__", None)
        return marshal.dumps((code.co_code, code.co_names)) if code else b""


def file_of_module(name: str) -> str | None:
    """Where the module is, here or on the path. Only its parent packages are run."""
    _search_also(os.getcwd())
    if name in sys.modules:
        return getattr(sys.modules[name], "__file__", None)
    spec = importlib.util.find_spec(name)
    if spec is None:
        raise ModuleNotFoundError(f"No module named {name!r}", name=name)
    return spec.origin if spec.has_location else None


def module_from(file: str, source: bytes) -> ModuleType:
    """Runs these very bytes, once in a process, and not as `__main__`."""
    script = sys.modules["__main__"]
    if os.path.abspath(getattr(script, "__file__", None) or os.curdir) == file:
        return script
    name = "_player_" + digest_of(os.fsencode(file) + source)[:16]
    with _IMPORTING:
        if name not in sys.modules:
            _search_also(os.path.dirname(file))
            module = sys.modules[name] = ModuleType(name)
            module.__file__ = file
            try:
                exec(compile(source, file, "exec", dont_inherit=True), vars(module))
            except BaseException:
                del sys.modules[name]
                raise
        return sys.modules[name]


def member_of(module: ModuleType | None, dotted: str) -> Any:
    return reduce(lambda owner, name: getattr(owner, name, None), dotted.split("."), module)


def fault_fields(error: BaseException, file: str | None) -> dict[str, Any]:
    """What a traceback would say, in short: the error, and the last line of this file in it."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == file]
    message = traceback.format_exception_only(error)[-1].strip()
    if isinstance(error, SyntaxError) and error.filename == file:
        lines.append(error.lineno)
    return {"error": message[:_LONGEST_MESSAGE], "line": lines[-1] if lines else None}


def _search_also(folder: str) -> None:
    # Last, so that a user's chess.py or random.py hides nothing that is installed.
    if folder not in sys.path:
        sys.path.append(folder)
    importlib.invalidate_caches()
