"""A cache's files. Each carries a checksum, and any failure is a miss. This needs no numba."""

import contextlib
import hashlib
import os
from pathlib import Path

_CHECKSUM_BYTES = hashlib.sha256().digest_size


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
