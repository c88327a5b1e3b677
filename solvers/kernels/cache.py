"""Whatever is compiled for this computer, on disk. This needs no numba.

Numba's own cache notices a change only in a kernel's own file, and trusts whatever it reads. Here
each module has a folder named by a hash of its source, of every solver module that it imports, and
of the switches that alter compiled code. Each entry has a checksum, and any failure is a miss.
"""

import contextlib
import hashlib
import os
import re
import shutil
import time
from functools import cache
from pathlib import Path

import platformdirs

_SOLVERS = Path(__file__).parents[1]
_IMPORT = re.compile(r"^from podarki\.solvers([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_SWITCHES = ("NUMBA_BOUNDSCHECK", "NUMBA_OPT")
_KEPT_SECONDS = 30 * 24 * 3600
_CHECKSUM_BYTES = hashlib.sha256().digest_size


def cache_root() -> Path:
    return Path(os.environ.get("PODARKI_CACHE") or platformdirs.user_cache_dir("podarki"))


def read_entry(path: Path) -> bytes | None:
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    checksum, payload = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    return payload if hashlib.sha256(payload).digest() == checksum else None


def write_entry(path: Path, payload: bytes) -> None:
    scratch = path.with_suffix(f".{os.urandom(16).hex()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        scratch.write_bytes(hashlib.sha256(payload).digest() + payload)
        scratch.replace(path)
    except OSError:
        with contextlib.suppress(OSError):
            scratch.unlink()


@cache
def _imported_files(source: Path) -> list[Path]:
    candidates = []
    for dotted, names in _IMPORT.findall(source.read_text(encoding="utf-8")):
        target = _SOLVERS.joinpath(*dotted.split("."))
        # The file first: Python leaves a package's folder behind when it has become a module.
        if target.with_suffix(".py").is_file():
            candidates.append(target.with_suffix(".py"))
            continue
        # A name is a submodule, or else comes through the package's own file.
        for name in re.findall(r"(\w+)(?: as \w+)?", names):
            own = (target / f"{name}.py", target / name / "__init__.py")
            candidates.append(next(filter(Path.is_file, own), target / "__init__.py"))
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
