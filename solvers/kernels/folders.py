"""Where whatever is compiled for this computer is kept. This needs no numba."""

import os
from pathlib import Path

import platformdirs


def cache_root() -> Path:
    return Path(os.environ.get("PODARKI_CACHE") or platformdirs.user_cache_dir("podarki"))
