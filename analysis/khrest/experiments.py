"""The batches of Khrest. Each records a game's verdict, its length, and perhaps the moves."""

import math
from abc import abstractmethod
from array import array
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from itertools import count, islice
from typing import Any, ClassVar, NamedTuple, Self, get_args

import numpy as np

from podarki.analysis.experiment import Column, Experiment, Json, Rows
from podarki.analysis.khrest.series import Series
from podarki.analysis.statistics import as_fields
from podarki.analysis.tally import Histogram, Tally
from podarki.solvers.budget import Budget, all_cores
from podarki.solvers.cards import card_named, card_names
from podarki.solvers.estimates import Estimate, share
from podarki.solvers.interface import Entrant
from podarki.solvers.khrest.blind.games import play_blind
from podarki.solvers.khrest.blind.players import PLAYERS
from podarki.solvers.khrest.notation import position_line, read_moves
from podarki.solvers.khrest.rating import numbered_length, rated_length
from podarki.solvers.khrest.rules import CENTRE, STANDARD, Move, Position, Rules
from podarki.solvers.khrest.solver import EffortName, solve
from podarki.solvers.parallel import map_in_order
from podarki.solvers.plugins import entrant
from podarki.solvers.records import InvalidError, record

QUANTILES = (0.1, 0.25, 0.5, 0.75, 0.9, 0.99)

_PLACES = CENTRE + 1
_MOVE_NAMES = [str(Move(card, to)) for card in range(52) for to in range(_PLACES)]
_FIGURES = ("verdict", "length", "lower_bound", "listed")
_NONE = -1

Ranking = list[tuple[int, int]]
"""Lengths, each with its game's index."""

DECISION_COLUMNS: dict[str, Column] = {}


class Outcome(NamedTuple):
    verdict: str
    length: int | None
    moves: Sequence[Move] | None
    lower_bound: int | None = None
    """It is proved that no win is shorter."""


@dataclass(frozen=True)
class DealExperiment(Experiment):
    """The base of Khrest's experiments. A subclass names its verdicts, and plays one deal."""

    verdicts: ClassVar[tuple[str, str, str]]
    """The words for a win, a loss, and a game left undecided."""
    compared_by = "length"

    series: Series
    rules: Rules = STANDARD
    nodes: int = 20_000_000
    """The most that one deal's search may visit. 12 cards take up to 11 million to prove."""
    memory_mb: int = 1024
    within: tuple[int, ...] = ()
    """The lengths for which the summary gives the share won; by default, some round ones."""

    def __post_init__(self) -> None:
        # Refuses a deck that these rules cannot play, before any run is entered.
        Position.of(self.series.deck, rules=self.rules)

    @abstractmethod
    def outcome(self, position: Position, index: int, budget: Budget) -> Outcome: ...

    @property
    def most_games(self) -> int:
        return self.series.size

    def settings(self) -> Json:
        return {
            **self.series.as_json(),
            "rules": self.rules.as_json(),
            "nodes": self.nodes,
            "memory_mb": self.memory_mb,
            "within": list(self.within),
        }

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> Self:
        """A subclass's own settings are stored under their fields' names."""
        own = (field.name for field in fields(cls) if field.name in settings)
        values = {name: settings[name] for name in own}
        values["series"] = Series.from_json(settings)
        values["rules"] = Rules.from_json(settings["rules"])
        values["within"] = tuple(settings["within"])
        return cls(**values)

    def narrowed(self, indices: range) -> Self:
        return replace(self, series=self.series.narrowed(indices))

    def play(self, indices: range, budget: Budget) -> Rows:
        figures, moves = [], array("H")
        for index in indices:
            if budget.spent():
                return {}
            position = Position.of(self.series.deal(index), rules=self.rules)
            limits = budget.child(nodes=self.nodes, memory_mb=self.memory_mb)
            game = self.outcome(position, index, limits)
            listed = None
            if self.keep_moves and game.moves is not None:
                listed = len(game.moves)
                moves.extend(card * _PLACES + to for card, to in game.moves)
            row = (self.verdicts.index(game.verdict), game.length, game.lower_bound, listed)
            figures.append([_NONE if figure is None else figure for figure in row])
        columns = np.array(figures, np.int64).T
        return {**dict(zip(_FIGURES, columns, strict=True)), "moves": np.array(moves, np.uint16)}

    def tally(self, indices: range, rows: Rows) -> Tally:
        tally, games = Tally(len(indices)), np.arange(indices.start, indices.stop)
        for code, verdict in enumerate(self.verdicts):
            examples = games[rows["verdict"] == code]
            tally.count(verdict, len(examples))
            if code:
                tally.rank(verdict, np.zeros_like(examples), examples)
        won = rows["verdict"] == 0
        lengths, bounds = rows["length"][won], rows["lower_bound"][won]
        tally.count("optimal", lengths == bounds)
        tally.observe("length", lengths)
        tally.observe("lower_bound", bounds[bounds != _NONE])
        tally.rank("longest", lengths, games[won])
        tally.rank("shortest", -lengths, games[won])
        return tally

    def estimate(self, tally: Tally) -> Estimate:
        return self.share_of(tally, tally.counts[self.verdicts[0]])

    def share_of(self, tally: Tally, wins: int) -> Estimate:
        return share(wins, tally.games, tally.counts[self.verdicts[2]])

    def summary(self, tally: Tally) -> Json:
        lengths = tally.histograms["length"]
        longest, shortest = self.extremes(tally, Budget())
        return {
            **{verdict: tally.counts[verdict] for verdict in self.verdicts},
            **as_fields("share", self.estimate(tally)),
            "optimal": tally.counts["optimal"],
            "lengths": _spread(lengths),
            "within": [self._within(tally, limit) for limit in self.within or _round(lengths)],
            "hardest": [self._example(*pair) for pair in longest],
            "easiest": [self._example(*pair) for pair in shortest],
            "examples": {
                verdict: [self.series.number(index) for _, index in tally.extremes[verdict]]
                for verdict in self.verdicts[1:]
            },
            "deck": card_names(self.series.deck),
            "shuffle": self.series.shuffle and str(self.series.shuffle),
        }

    def extremes(self, tally: Tally, budget: Budget) -> tuple[Ranking, Ranking]:
        """The longest wins, and the shortest."""
        shortest = [(-length, index) for length, index in tally.extremes["shortest"]]
        return tally.extremes["longest"], shortest

    def _within(self, tally: Tally, limit: int) -> Json:
        wins = tally.histograms["length"].at_most(limit)
        return {"moves": limit, "games": wins, **as_fields("share", self.share_of(tally, wins))}

    def _example(self, length: int, index: int) -> Json:
        return {"index": index, "number": self.series.number(index), "length": length}

    def _how_played(self) -> Json:
        """The subclass's part of the provenance."""
        return {}

    def provenance(self) -> Json:
        limits = {"node_limit": self.nodes, "memory_limit": self.memory_mb}
        shuffle = {"shuffle": str(self.series.shuffle)} if self.series.shuffle else {}
        return super().provenance() | limits | self._how_played() | shuffle

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> Self:
        series = replace(Series.listed([list(map(card_named, row["deal"]))]), first=row["index"])
        limits = row["node_limit"], row["memory_limit"]
        if not all(type(limit) is int and limit > 0 for limit in limits):
            raise InvalidError("export-row")
        return cls(series, Rules.from_json(row["rules"]), *limits)

    def measures(self, indices: range, rows: Rows) -> Rows:
        return {"length": np.where(rows["length"] == _NONE, np.nan, rows["length"])}

    def luck(self, indices: range) -> Iterable[Hashable]:
        return map(self.series.deal, indices)

    def columns(self) -> dict[str, Column]:
        always: dict[str, Column] = {"index": int, "deal": [str], "verdict": str, "length": int}
        return {**always, "optimal": bool, **({"moves": [str]} if self.keep_moves else {})}

    def records(self, indices: range, rows: Rows) -> Iterator[Json]:
        games = zip(indices, *(rows[name].tolist() for name in _FIGURES), strict=True)
        moves, columns = map(_MOVE_NAMES.__getitem__, rows["moves"].tolist()), self.columns()
        for index, verdict, length, lower_bound, listed in games:
            row = {
                "index": index,
                "deal": card_names(self.series.deal(index)),
                "verdict": self.verdicts[verdict],
                "length": None if length == _NONE else length,
                "optimal": length == lower_bound != _NONE,
                "moves": None if listed == _NONE else list(islice(moves, listed)),
                "lower_bound": None if lower_bound == _NONE else lower_bound,
            }
            yield {name: row[name] for name in columns}


def _spread(lengths: Histogram) -> Json | None:
    if not lengths:
        return None
    return {
        "min": min(lengths),
        "max": max(lengths),
        **as_fields("mean", lengths.mean((0, math.inf))),
        "quantiles": [
            {
                "share": part,
                "length": lengths.quantile(part),
                "interval": list(lengths.quantile_interval(part)),
            }
            for part in QUANTILES
        ],
        "histogram": sorted(map(list, lengths.items())),
    }


def _round(lengths: Histogram) -> list[int]:
    """Up to six round lengths, which span all but the rarest."""
    low, high = lengths.quantile(0.01), lengths.quantile(0.99)
    if low is None or high is None:
        return []
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if 5 * step >= high - low)
    return list(range(-(-low // step) * step, high + step, step))


@dataclass(frozen=True)
class SolvedDeals(DealExperiment):
    """Each deal goes to the solver, which knows the order of the stock."""

    kind = "khrest.solved"
    revision = 7
    verdicts = ("solvable", "unsolvable", "unknown")

    effort: EffortName | None = None
    """By default `quick`; but `normal` with `optimal`, which must give no less than `solve`."""
    optimal: bool = False
    with_bounds: bool = field(default=True, kw_only=True)
    """Whether the records carry `lower_bound`. An old run must export the rows that it did."""

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "effort", self.effort or ("normal" if self.optimal else "quick"))

    def settings(self) -> Json:
        own = {"effort": self.effort, "optimal": self.optimal, "with_bounds": self.with_bounds}
        return super().settings() | own

    def columns(self) -> dict[str, Column]:
        return super().columns() | ({"lower_bound": int} if self.with_bounds else {})

    def _how_played(self) -> Json:
        """A row's own `optimal` says what was proved."""
        return {"effort": self.effort, "optimal_asked": self.optimal}

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> Self:
        effort, optimal = row["effort"], row["optimal_asked"]
        if effort not in get_args(EffortName) or type(optimal) is not bool:
            raise InvalidError("export-row")
        plain = super().from_row(row)
        return replace(plain, effort=effort, optimal=optimal, with_bounds="lower_bound" in row)

    def extremes(self, tally: Tally, budget: Budget) -> tuple[Ranking, Ranking]:
        """An unproved length is partly the solver's luck, so the candidates are rated first."""
        longest, shortest = super().extremes(tally, budget)
        if tally.counts["optimal"] == tally.counts["solvable"]:
            return longest, shortest
        candidates = sorted({*longest, *shortest})
        rated = map_in_order(
            self._rated,
            candidates,
            [budget] * all_cores(),
            budget,
            lambda done: record("rating-candidates", done=done, deals=len(candidates)),
        )
        hardest = sorted(rated, key=lambda pair: (-pair[0], pair[1]))
        return hardest[: len(longest)], sorted(rated)[: len(shortest)]

    def _rated(self, budget: Budget, candidate: tuple[int, int]) -> tuple[int, int] | None:
        (found, index), series = candidate, self.series
        if series.cards is None and series.shuffle is None:
            length = numbered_length(series.number(index), series.deck, self.rules, budget)
        else:
            length = rated_length(series.deal(index), self.rules, budget)
        if length is None:
            return None
        return min(length, found) if length > 0 else found, index

    def summary(self, tally: Tally) -> Json:
        summary = super().summary(tally)
        for row in summary["within"]:
            row["solvable_interval"] = list(self.solvable_within(tally, row["moves"]).interval)
        return {**summary, "solver": {"effort": self.effort, "optimal": self.optimal}}

    def solvable_within(self, tally: Tally, limit: int) -> Estimate:
        """The share that the best play wins in so many moves.

        A longer solution leaves its deal undecided, unless it is proved that none is this short.
        """
        found = tally.histograms["length"].at_most(limit)
        too_long = tally.histograms["lower_bound"].above(limit)
        undecided = tally.games - tally.counts["unsolvable"] - too_long - found
        return share(found, tally.games, undecided)

    def outcome(self, position: Position, index: int, budget: Budget) -> Outcome:
        assert self.effort is not None
        answer = solve(position, effort=self.effort, optimal=self.optimal, jobs=1, budget=budget)
        return Outcome(answer.verdict, answer.length, answer.moves, answer.lower_bound)


@dataclass(frozen=True)
class BlindDeals(DealExperiment):
    """Each deal goes to a player who sees only the face-up cards."""

    kind = "khrest.blind"
    revision = 6
    verdicts = ("won", "lost", "unknown")

    player: Entrant = "safe"

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "player", entrant(self.player, PLAYERS))

    def settings(self) -> Json:
        return {**super().settings(), "player": self.player}

    def _how_played(self) -> Json:
        return {"player": str(self.player)}

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> Self:
        return replace(super().from_row(row), player=str(PLAYERS.parse(row["player"])))

    def summary(self, tally: Tally) -> Json:
        return {**super().summary(tally), "player": str(self.player)}

    def outcome(self, position: Position, index: int, budget: Budget) -> Outcome:
        """A lost game has no length; its moves go as far as the player did."""
        game = play_blind(position, self.player, seed=self.seed, index=index, budget=budget)
        length = len(game.plan) if game.verdict == "won" else None
        return Outcome(game.verdict, length, game.moves if self.keep_moves else None)


def decisions(row: Json) -> Iterator[Json]:
    """A row for each move."""
    position = Position.of([*map(card_named, row["deal"])], rules=Rules.from_json(row["rules"]))
    is_blind = row["kind"] == "khrest.blind"
    for move in read_moves(" ".join(row["moves"])) if row["moves"] else ():
        yield {
            "seat": 0,
            "player": row["player"] if is_blind else "solver",
            "position": position_line(position, hide_stock=is_blind),
            "choices": len(position.legal_moves()),
            "action": str(move),
            "result": None if row["verdict"] == "unknown" else float(row["length"] is not None),
        }
        position = position.play(move)
