"""What a game gives the runner: settings, and a way from a range of indices to rows.

The runner, the store and the reports know no game. A game plugs in with a frozen dataclass that
extends `Experiment`, and lists its module in `EXPERIMENTS`, so that a stored run finds its class.
`Throws`, in `tests/analysis/dice.py`, is a small and whole example.

`runner.run(Throws(seed=7), 10_000)` plays it with no store, and returns the `Tally`.
The words come from `exhibits` in `cli/GAME/batch.py`: the tables and plots that `batch`,
`runs show` and `runs report` all display.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self, TypeAlias

from numpy.typing import NDArray

from podarki.analysis.games import part_of
from podarki.analysis.tally import Tally
from podarki.solvers.budget import Budget
from podarki.solvers.estimates import Estimate
from podarki.solvers.games import GAMES
from podarki.solvers.plugins import with_sources, with_untrusted_players
from podarki.solvers.records import InvalidError, misshapen_as

Json = dict[str, Any]

Rows = dict[str, NDArray[Any]]
"""The games of one range, as named arrays of plain numbers, of any shapes.

Only the experiment reads them, and always whole. So lists of different lengths can be one flat
array and an array of lengths. Use small dtypes, and leave out what the seed can rebuild.
"""

Column: TypeAlias = "type | list[Column] | dict[str, Column]"
"""`int`, `float`, `bool` or `str`; `[T]` is a list, and a dict an object. Any may be null."""

MOST_GAMES = 10**12

_KINDS: dict[str, type["Experiment"]] = {}
# Any game has these kinds, each made of its own experiments.
_DESIGNS = ("balance", "sweep", "tournament")


def columns_of(rows: Sequence[Json]) -> dict[str, Column]:
    names = dict.fromkeys(name for row in rows for name in row)
    return {name: _column_of([row.get(name) for row in rows]) for name in names}


def _column_of(values: Sequence[Any]) -> Column:
    """The type that holds all these values. Text holds a mixture, such as 100 and `auto`."""
    values = [value for value in values if value is not None]
    kinds = set(map(type, values))
    if kinds == {dict}:
        return columns_of(values)
    if kinds == {list}:
        return [_column_of([item for value in values for item in value])]
    return kinds.pop() if kinds in ({int}, {float}, {bool}) else str


@dataclass(frozen=True)
class Experiment(ABC):
    """Numbered games, each of which depends on the settings, the seed and its index alone."""

    kind: ClassVar[str]
    """`<game>.<name>`. Stores keep it, so it never changes."""
    revision: ClassVar[int]
    """Raise it whenever the same settings would give other rows: `resume` then refuses."""
    compared_by: ClassVar[str] = "score"
    """What `compared` gives: `score`, from 0 to 1, or `length`."""

    seed: int = field(default=1, kw_only=True)
    keep_moves: bool = field(default=False, kw_only=True)
    """Whether the rows carry their moves, actions or rolls."""

    def __init_subclass__(cls) -> None:
        if "kind" in vars(cls):
            _KINDS[cls.kind] = cls

    @property
    def game(self) -> str:
        return self.kind.partition(".")[0]

    @property
    def group_size(self) -> int:
        """So many games in a row belong together, as in duplicate play. No range splits them."""
        return 1

    @property
    def cells(self) -> Sequence["Experiment"]:
        """The experiments that take turns in it. A goal's number of games is for each."""
        return [self]

    @property
    def cell_count(self) -> int:
        return len(self.cells)

    @property
    def most_games(self) -> int:
        """How many there are to play, in each cell."""
        return MOST_GAMES

    def locate(self, index: int) -> tuple["Experiment", int]:
        """The cell that plays this game, and the game's index there."""
        return self.cells[index % self.cell_count], index // self.cell_count

    def labels(self, cell: int) -> Json:
        """What this cell's records gain, to tell it from the others."""
        return {}

    @abstractmethod
    def settings(self) -> Json:
        """The subclass's own fields as JSON, with the house rules under `rules`."""

    @classmethod
    @abstractmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> Self:
        """The inverse of `settings`."""

    @abstractmethod
    def play(self, indices: range, budget: Budget) -> Rows:
        """Play these games on this thread. Several threads call it at once.

        The runner sizes the ranges by the clock, from one game up. `budget` sets no limit; its flag
        is raised on an interruption. Then return anything, soon: those rows are thrown away.
        """

    @abstractmethod
    def tally(self, indices: range, rows: Rows) -> Tally:
        """All that `estimate`, `summary` and the exhibits need to know about these rows."""

    @abstractmethod
    def estimate(self, tally: Tally) -> Estimate:
        """The main figure: the progress bar shows it, and `--precision` narrows its interval."""

    @abstractmethod
    def summary(self, tally: Tally) -> Json:
        """The batch's JSON, less `run`, `games`, `seed` and `rules`. There may be no games yet."""

    @abstractmethod
    def columns(self) -> dict[str, Column]:
        """The keys of every record, in order and `index` first, with their types."""

    @abstractmethod
    def records(self, indices: range, rows: Rows) -> Iterator[Json]:
        """Each game as it is exported, in plain Python values."""

    def provenance(self) -> Json:
        """What an export adds to a cell's records, so that a row can be played again."""
        return {"kind": self.kind, "seed": self.seed, "rules": self.settings()["rules"]}

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> Self:
        """One that plays an exported row's game. A file's word must never load anybody's code."""
        raise InvalidError("export-row")

    def measures(self, indices: range, rows: Rows) -> Rows:
        """By name, a whole number for each game, or NaN: what `runs top` can rank them by."""
        return {}

    def compared(self, indices: range, rows: Rows) -> NDArray[Any]:
        """Each game's figure for `runs compare`, or NaN."""
        return self.measures(indices, rows)[self.compared_by]

    def luck(self, indices: range) -> Iterable[Hashable]:
        """For each game, a value shared by the games of any run that have its deal or dice."""
        return ((self.seed, index // self.group_size) for index in indices)

    def pgn(self, record: Json) -> str:
        """One record as a PGN game, for the games that have such a notation."""
        raise InvalidError("export-no-pgn", game=self.game)

    def narrowed(self, indices: range) -> Self:
        """What another machine needs to play these games. Override it if the settings are big."""
        return self

    def report(self, tally: Tally) -> Json:
        """The batch's JSON, less what only a store knows."""
        summary, rules = self.summary(tally), self.settings()["rules"]
        return {"games": tally.games, **summary, "seed": self.seed, "rules": rules}

    def as_json(self) -> Json:
        return {"seed": self.seed, "keep_moves": self.keep_moves, **with_sources(self.settings())}


def reading_row() -> AbstractContextManager[None]:
    return misshapen_as(InvalidError("export-row"))


def experiment_class(kind: str) -> type[Experiment]:
    game, _dot, name = kind.partition(".")
    if kind not in _KINDS and game in GAMES:
        for module in part_of("analysis", game).EXPERIMENTS:
            part_of("analysis", game, module)  # Defining a class registers its kind.
    if kind not in _KINDS and name not in _DESIGNS:
        raise InvalidError("run-kind", kind=kind)
    return _KINDS.get(kind) or getattr(part_of("analysis", "designs", name), name.title())


def load_experiment(kind: str, settings: Mapping[str, Any]) -> Experiment:
    """The experiment that has this `kind` and this `as_json()`. No player's code is run."""
    experiment = experiment_class(kind).from_settings(with_untrusted_players(settings))
    return replace(experiment, seed=settings["seed"], keep_moves=settings["keep_moves"])
