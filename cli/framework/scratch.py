"""A file that takes another's place once it is whole. A killed write leaves none behind."""

import os
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

_PREFIX = ".podarki-"
_NAME_BYTES = 8
# A younger file may not be locked by its writer yet.
_LOCKING_SECONDS = 2


@contextmanager
def scratch_for(target: Path) -> Iterator[Path]:
    """A path to write, whose content becomes `target` only if the block succeeds.

    On Linux the file has no name until then. Elsewhere it is hidden and locked, and the next write
    in that folder removes those whose writer has died.
    """
    _remove_abandoned(target.parent)
    hidden = target.with_name(f"{_PREFIX}{os.urandom(_NAME_BYTES).hex()}{target.suffix[:20]}")
    try:
        with ExitStack() as stack:
            nameless = _open_nameless(target.parent)
            descriptor = nameless or os.open(hidden, os.O_CREAT | os.O_EXCL | os.O_RDWR, 0o666)
            stack.callback(os.close, descriptor)
            _lock(descriptor)
            scratch = Path(f"/proc/self/fd/{descriptor}") if nameless else hidden
            yield scratch
            os.fsync(descriptor)
            if nameless:
                # Only with a folder's descriptor, unused here, does Python follow the link.
                os.link(scratch, hidden, src_dir_fd=descriptor)
            if sys.platform == "win32":  # It cannot rename an open file.
                stack.close()
            if target.exists():
                shutil.copymode(target, hidden)
            hidden.replace(target)
    finally:
        hidden.unlink(missing_ok=True)


def _open_nameless(folder: Path) -> int | None:
    if sys.platform == "linux" and os.path.isdir("/proc/self/fd"):
        with suppress(OSError):  # Not every file system can.
            return os.open(folder, os.O_TMPFILE | os.O_RDWR, 0o666)
    return None


def _lock(descriptor: int) -> bool:
    """Whether no one else holds the file. Windows needs no lock: it never removes an open file."""
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            return False
    return True


def _remove_abandoned(folder: Path) -> None:
    for path in folder.glob(_PREFIX + "[0-9a-f]" * 2 * _NAME_BYTES + "*"):
        with suppress(OSError):
            if path.is_file() and time.time() - path.stat().st_mtime > _LOCKING_SECONDS:
                with path.open("rb+") as file:
                    abandoned = _lock(file.fileno())
                if abandoned:
                    path.unlink()
