"""A match: its rules as kernels, and how it stands between two deals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from podarki.solvers.kernels.jit import inline, inner, jit
from podarki.solvers.kernels.structs import Ints, Struct, array
from podarki.solvers.khrendiki.lookups import mask_of, members_of
from podarki.solvers.khrendiki.rules import MOST_SEATS, Setup
from podarki.solvers.khrendiki.steps import NOBODY, DealState, score_of
from podarki.solvers.records import IllegalError, InvalidError


class MatchState(Struct):
    totals: Ints = array(MOST_SEATS)
    tries: Ints = array(MOST_SEATS)  # failed so far
    scores: Ints = array(MOST_SEATS)  # of the deal to be entered
    outright: int  # its outright winner, or NOBODY
    winners: int  # a bit for each seat
    seats: int
    target: int
    mountain: int
    most_tries: int
    leap: bool


@inner
def enter_scores(match: MatchState) -> None:
    """Move the totals and tries on by `match.scores`, and find the winners."""
    foot, best = match.target - match.mountain, 0
    for seat in range(match.seats):
        total, score = match.totals[seat], match.scores[seat]
        if total + score >= match.target and (total == foot or match.leap):
            if score > best:
                best, match.winners = score, 0
            match.winners |= (score == best) << seat
        elif total == foot:
            match.tries[seat] += 1
        match.totals[seat] = min(foot, total + score)
        if match.tries[seat] == match.most_tries:
            match.totals[seat], match.tries[seat] = foot - match.mountain, 0
    if match.outright != NOBODY:
        match.winners = 1 << match.outright
    for seat in range(match.seats):
        if match.winners >> seat & 1:
            match.totals[seat], match.tries[seat] = match.target, 0


@inline
def enter_deal(match: MatchState, deal: DealState) -> None:
    for seat in range(match.seats):
        match.scores[seat] = score_of(deal, seat)
    match.outright = deal.outright
    enter_scores(match)


@jit
def _enter(match: MatchState) -> None:
    enter_scores(match)


@dataclass(frozen=True)
class Match:
    """The totals and the failed tries, by seat. Make one with `Match.at`."""

    setup: Setup
    totals: tuple[int, ...]
    tries: tuple[int, ...]
    first: int = 0
    """The seat that begins the deal to be entered next."""
    winners: tuple[int, ...] = ()

    def __repr__(self) -> str:
        state = f"won by {self.winners}" if self.winners else f"seat {self.first} begins"
        return f"<Match, {state}; totals: {self.totals}; tries: {self.tries}>"

    @classmethod
    def at(
        cls, setup: Setup, totals: Sequence[int] = (), tries: Sequence[int] = (), first: int = 0
    ) -> Self:
        """A match that is not over; by default, at its start."""
        totals, tries = (tuple(given) or (0,) * setup.seats for given in (totals, tries))
        for name, given in (("totals", totals), ("tries", tries)):
            setup.check_count(name, len(given))
        setup.check_seat(first)
        for total, failed in zip(totals, tries, strict=True):
            if not 0 <= total <= setup.foot:
                raise InvalidError("khrendiki-total", total=total, foot=setup.foot)
            if not 0 <= failed < setup.rules.tries:
                raise InvalidError("khrendiki-tries", tries=failed, most=setup.rules.tries - 1)
            if failed and total != setup.foot:
                raise InvalidError("khrendiki-tries-below-foot", total=total, foot=setup.foot)
        return cls(setup, totals, tries, first)

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> Self:
        return cls.at(Setup.from_json(values), values["totals"], values["tries"], values["first"])

    @classmethod
    def from_struct(cls, setup: Setup, match: MatchState, first: int) -> Self:
        totals, tries = (tuple(row[: setup.seats].tolist()) for row in (match.totals, match.tries))
        return cls(setup, totals, tries, first, members_of(match.winners))

    def as_json(self) -> dict[str, Any]:
        standing = {"totals": list(self.totals), "tries": list(self.tries), "first": self.first}
        return {**self.setup.as_json(), **standing}

    def after(self, scores: Sequence[int], outright: int | None = None) -> Self:
        """The match once a deal is entered. `outright` won it by two jokers or four sevens."""
        if self.winners:
            raise IllegalError("khrendiki-match-over")
        seats, most = self.setup.seats, self.setup.most_points
        self.setup.check_count("scores", len(scores))
        for score in scores:
            if not 0 <= score <= most:
                raise InvalidError("khrendiki-score", score=score, most=most)
        match = self.as_struct()
        match.scores[:seats] = scores
        if outright is not None:
            self.setup.check_seat(outright)
            match.outright = outright
        _enter(match)
        return self.from_struct(self.setup, match, (self.first + 1) % seats)

    def seen_from(self, seat: int) -> Self:
        """The same match with this seat as seat 0, as a `Position` counts them."""
        seats = self.setup.seats
        totals, tries = (row[seat:] + row[:seat] for row in (self.totals, self.tries))
        winners = tuple(sorted((winner - seat) % seats for winner in self.winners))
        return type(self)(self.setup, totals, tries, (self.first - seat) % seats, winners)

    def check_open(self, setup: Setup) -> None:
        """Refuse a match that is over, or is played at another table."""
        if self.winners:
            raise IllegalError("khrendiki-match-over")
        if self.setup != setup:
            raise InvalidError("khrendiki-other-table")

    def as_struct(self) -> MatchState:
        match, setup = MatchState.new(), self.setup
        match.totals[: setup.seats], match.tries[: setup.seats] = self.totals, self.tries
        match.outright, match.winners = NOBODY, mask_of(self.winners)
        match.seats, match.mountain = setup.seats, setup.mountain
        match.target, match.most_tries = setup.rules.target, setup.rules.tries
        match.leap = setup.rules.leap == "on"
        return match
