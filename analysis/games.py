"""What each game gives this layer. It declares that as `ANALYSIS` in its `__init__.py`."""

import pkgutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar, cast

if TYPE_CHECKING:
    from podarki.analysis.claims import Claim
    from podarki.analysis.experiment import Experiment, Json
    from podarki.analysis.lab import Lab
    from podarki.solvers.house_rules import HouseRules

T = TypeVar("T")


class Lazy(NamedTuple, Generic[T]):
    """A value named as `module:attribute`. Importing it early would load numba for `--help`."""

    path: str

    def load(self) -> T:
        return cast(T, pkgutil.resolve_name(self.path))


class GameAnalysis(NamedTuple):
    rules: Lazy[type["HouseRules"]]
    experiments: Sequence[Lazy[type["Experiment"]]]
    """Those that a stored run may be of."""
    claims: Lazy[Sequence["Claim"]]
    results: Mapping[str, Lazy[Callable[["Lab"], Iterable["Json"]]]]
    """What measures the rows of each topic, in the order of the page."""


def analysis_of(game: str) -> GameAnalysis:
    # By name, so that no game imports another through this module.
    return Lazy[GameAnalysis](f"podarki.analysis.{game}:ANALYSIS").load()
