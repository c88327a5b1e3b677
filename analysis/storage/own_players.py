from contextlib import nullcontext
from typing import Any

from podarki.solvers import plugins
from podarki.solvers.plugins import has_sources, load_if_trusted, with_untrusted_players

__all__ = ["has_sources", "load_if_trusted", "with_untrusted_players"]


def with_sources(settings: Any) -> Any:
    return {**plugins.with_sources(settings), **settings}


def running_if_trusted(settings: Any, trusted: bool) -> Any:
    load_if_trusted(settings, trusted)
    return nullcontext()
