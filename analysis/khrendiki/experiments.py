"""The batches of Khrendiki, single deals and whole matches, and what is read from their rows."""

import operator
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from podarki.analysis.designs.balance import Course
from podarki.analysis.experiment import Column, Experiment, Json, Rows, reading_row
from podarki.analysis.khrendiki import figures
from podarki.analysis.statistics import as_fields
from podarki.analysis.tally import Tally
from podarki.solvers.budget import Budget
from podarki.solvers.cards import card_named, card_names
from podarki.solvers.estimates import Estimate
from podarki.solvers.interface import Entrant
from podarki.solvers.khrendiki import Deal, position_text, read_action
from podarki.solvers.khrendiki.lookups import members_of
from podarki.solvers.khrendiki.match import Match
from podarki.solvers.khrendiki.rules import SETS, Action, Rules, Setup
from podarki.solvers.khrendiki.simple_players import ROSTER
from podarki.solvers.khrendiki.simulation import Simulation, first_deals
from podarki.solvers.khrendiki.state import shuffled_deck
from podarki.solvers.plugins import entrant
from podarki.solvers.records import IllegalError, InvalidError, PodarkiError

_MOST_DEALS_IN_A_ROW = 1000

DECISION_COLUMNS: dict[str, Column] = {"deal": int, "points": int, "gain": int}


@dataclass(frozen=True)
class Games(Experiment):
    """What deals and matches share. The main figure is the win rate of seat 0."""

    revision = 5
    whole_matches: ClassVar[bool]

    setup: Setup
    players: tuple[Entrant, ...]
    """A player of one's own may be given by its name, or as a callable."""
    duplicate: bool = field(default=False, kw_only=True)
    """Whether each deck is played once for every seat that can begin it."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "players", tuple(entrant(one, ROSTER) for one in self.players))
        self.setup.check_count("players", len(self.players))

    @property
    def group_size(self) -> int:
        return self.setup.seats if self.duplicate else 1

    def settings(self) -> Json:
        return {"players": list(self.players), "duplicate": self.duplicate, **self.setup.as_json()}

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> Self:
        players, duplicate = tuple(settings["players"]), settings["duplicate"]
        return cls(Setup.from_json(settings), players, duplicate=duplicate)

    def simulation(self) -> Simulation:
        return Simulation(
            self.setup,
            self.players,
            self.seed,
            Match.at(self.setup) if self.whole_matches else None,
            self.whole_matches,
            keep_actions=self.keep_moves,
            duplicate=self.duplicate,
        )

    def play(self, indices: range, budget: Budget) -> Rows:
        return self.simulation().play(indices, budget)

    def tally(self, indices: range, rows: Rows) -> Tally:
        return figures.tally_of(indices, rows, self.group_size)

    def estimate(self, tally: Tally) -> Estimate:
        return figures.win_rate(tally, 0)

    def summary(self, tally: Tally) -> Json:
        seats = range(self.setup.seats)
        by_turn = (figures.win_rate_by_turn(tally, turn) for turn in seats)
        return {
            "matches": self.whole_matches,
            "duplicate": self.duplicate,
            "deck": self.setup.deck,
            "mountain": self.setup.mountain,
            "players": [self._player(tally, seat) for seat in seats],
            "by_turn": [as_fields("win_rate", rate) for rate in by_turn],
            "deals": tally.counts["deals"],
            "shared_wins": tally.counts["shared"],
            "outright_wins": tally.counts["outright"],
        }

    def _player(self, tally: Tally, seat: int) -> Json:
        scores, mean = figures.scores(tally, seat), figures.mean_score(tally, seat, self.setup)
        return {
            "name": str(self.players[seat]),
            **as_fields("win_rate", figures.win_rate(tally, seat)),
            **as_fields("mean_score", mean, "score_interval"),
            "score_quantiles": {str(part): scores.quantile(part) for part in figures.QUANTILES},
            "sets": {name: as_fields("rate", figures.set_rate(tally, seat, name)) for name in SETS},
        }

    def provenance(self) -> Json:
        own = {"players": list(map(str, self.players)), "duplicate": self.duplicate}
        return super().provenance() | own

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> Self:
        players = tuple(str(ROSTER.parse(name)) for name in row["players"])
        deck = len(row.get("deals", [row])[0]["deck"])
        setup = Setup(len(players), deck, Rules.from_json(row["rules"]))
        return cls(setup, players, duplicate=bool(row["duplicate"]))

    def measures(self, indices: range, rows: Rows) -> Rows:
        """Of a match: the best score in any deal, the margin of the totals, and its deals."""
        scores = final = rows["scores"]
        if self.whole_matches:
            scores, final = np.maximum.reduceat(scores, first_deals(rows)), rows["totals"]
        ranked = np.sort(final)
        return {
            "length": rows["played" if self.whole_matches else "lengths"],
            "margin": ranked[:, -1] - ranked[:, -2],
            "scores": scores.max(axis=1),
            **{f"scores.{seat}": column for seat, column in enumerate(scores.T)},
        }

    def compared(self, indices: range, rows: Rows) -> NDArray[Any]:
        return figures.results_of(rows)[:, 0]

    def luck(self, indices: range) -> Iterable[Hashable]:
        return ((self.setup.deck, deal) for deal in super().luck(indices))

    def columns(self) -> dict[str, Column]:
        """Those of a deal."""
        actions: dict[str, Column] = {"actions": [str]} if self.keep_moves else {}
        results: dict[str, Column] = {"scores": [int], "winners": [int], "outright": bool}
        return {"index": int, "deck": [str], "first": int, **actions, **results}

    def _deal_records(self, rows: Rows, places: Iterator[tuple[int, int]]) -> Iterator[Json]:
        """`places` gives each deal's game, and its number in that game."""
        actions = map(_action_name, rows["actions"].tolist() if self.keep_moves else ())
        logged = (rows[name].tolist() for name in ("lengths", "scores", "deal_winners", "outright"))
        for (game, number), length, scores, winners, outright in zip(places, *logged, strict=True):
            deck = shuffled_deck(self.setup, self.seed, game // self.group_size, number)
            yield {
                "index": number if self.whole_matches else game,
                "deck": card_names(deck),
                "first": (game + number) % self.setup.seats,
                **({"actions": list(islice(actions, length))} if self.keep_moves else {}),
                "scores": scores,
                "winners": list(members_of(winners)),
                "outright": outright >= 0,
            }


@dataclass(frozen=True)
class Deals(Games):
    """Single deals. `mc:N` plays to win each."""

    kind = "khrendiki.deals"
    whole_matches = False

    def records(self, indices: range, rows: Rows) -> Iterator[Json]:
        return self._deal_records(rows, ((index, 0) for index in indices))


@dataclass(frozen=True)
class Matches(Games):
    """Whole matches. `mc:N` plays to win the match."""

    kind = "khrendiki.matches"
    whole_matches = True

    def summary(self, tally: Tally) -> Json:
        histogram = sorted(map(list, tally.histograms["length"].items()))
        return {
            **super().summary(tally),
            "unfinished": tally.counts["unfinished"],
            "unfinished_interval": list(figures.unfinished_rate(tally).interval),
            "length": {**as_fields("mean", figures.mean_length(tally)), "histogram": histogram},
        }

    def columns(self) -> dict[str, Column]:
        return {"index": int, "deals": [super().columns()], "totals": [int], "winners": [int]}

    def records(self, indices: range, rows: Rows) -> Iterator[Json]:
        played, totals, winners = (rows[name].tolist() for name in ("played", "totals", "winners"))
        places = (
            (game, n) for game, count in zip(indices, played, strict=True) for n in range(count)
        )
        deals = self._deal_records(rows, places)
        for index, count, total, mask in zip(indices, played, totals, winners, strict=True):
            yield {
                "index": index,
                "deals": list(islice(deals, count)),
                "totals": total,
                "winners": list(members_of(mask)),
            }


@cache
def _action_name(packed: int) -> str:
    return str(Action.unpacked(packed))


def deals_of(row: Json, rules: Iterable[str]) -> list[Deal]:
    """The deals of a row of either kind, played as far as it goes and checked against it.

    `rules` are added to the row's own, which an old export lacks.
    """
    with reading_row():
        parts = row.get("deals", [row])
        if len(parts) > _MOST_DEALS_IN_A_ROW:
            raise InvalidError("export-row")
        settings = [*(f"{name}={value}" for name, value in row["rules"].items()), *rules]
        setup = Setup.parse(len(parts[0]["scores"]), len(parts[0]["deck"]), settings)
        deals = [_played(part, number, setup) for number, part in enumerate(parts, 1)]
    if "deals" in row:
        match = Match.at(setup)
        for deal in deals:
            match = match.after(deal.scores, deal.outright)
        if _contradicts(row, {"totals": list(match.totals), "winners": list(match.winners)}):
            raise IllegalError("khrendiki-row-match")
    return deals


def _contradicts(row: Json, found: Json) -> bool:
    results = ("scores", "totals", "winners", "outright")
    return any(row[key] != found[key] for key in results if key in row and key in found)


def players_of(row: Json) -> tuple[str, ...]:
    """Their names, if the row has them."""
    names = row.get("players")
    return tuple(map(str, names)) if isinstance(names, list) else ()


def _played(row: Json, number: int, setup: Setup) -> Deal:
    deal = Deal(setup, [card_named(name) for name in row["deck"]], operator.index(row["first"]))
    for step, text in enumerate(row["actions"], 1):
        try:
            deal = deal.play(read_action(text))
        except PodarkiError as error:
            place = {"deal": number, "step": step, "action": text[:40]}
            raise type(error)(
                "khrendiki-row-action", **place, reason=error.reason.as_json()
            ) from None
    if not deal.over or _contradicts(row, deal.as_json()):
        raise IllegalError("khrendiki-row-result", deal=number)
    return deal


def decisions(row: Json) -> Iterator[Json]:
    """A row for each action of a deal or a match."""
    winners = row["winners"] or range(len(row["players"]))
    for number, deal in enumerate(deals_of(row, ())):
        for before, action, after in deal.steps():
            seat = before.seat
            yield {
                "seat": seat,
                "player": row["players"][seat],
                "position": position_text(before.position()).replace("\n", "; "),
                "choices": len(before.legal_actions()),
                "action": str(action),
                "result": (seat in winners) / len(winners),
                "deal": number,
                "points": before.scores[seat],
                "gain": after.scores[seat] - before.scores[seat],
            }


UNITS = {Deals.kind: "actions", Matches.kind: "deals"}


def follow(games: Games, indices: range, budget: Budget) -> Course | None:
    """By the points after each action of a deal, or the totals after each deal of a match."""
    rows = replace(games.simulation(), keep_standings=True).play(indices, budget)
    if budget.stopped:
        return None
    standings = rows.pop("standings").astype(np.int64)
    moments = games.measures(indices, rows)["length"].astype(np.int64)
    first = np.array(indices) % games.setup.seats
    return Course(rows, standings, moments, figures.results_of(rows), first)
