"""Keeps a user's own settings of matplotlib out of our plots, and from stopping them."""

import importlib
import locale
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import chdir, contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any


def load_matplotlib() -> None:
    """Import it. A matplotlibrc or an MPLBACKEND that it cannot use would fail the import."""
    try:
        importlib.import_module("matplotlib")
    except (ValueError, OSError, locale.Error):
        for name in [name for name in sys.modules if name.startswith("matplotlib.")]:
            del sys.modules[name]
        _load_with_defaults()


def _load_with_defaults() -> None:
    spec = find_spec("matplotlib")
    backend = os.environ.pop("MPLBACKEND", None)
    # It looks in the working folder first, and this one has its own defaults.
    with chdir(Path((spec and spec.origin) or "").with_name("mpl-data")):
        importlib.import_module("matplotlib")
    if backend is not None:
        os.environ["MPLBACKEND"] = backend


@contextmanager
def defaults_but(settings: Mapping[str, Any]) -> Iterator[None]:
    import matplotlib

    chosen: dict[Any, Any] = dict(matplotlib.rcParamsDefault)
    chosen.update(settings)
    del chosen["backend"]
    with matplotlib.rc_context(chosen):
        yield
