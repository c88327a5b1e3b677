"""A match: its rules as kernels, how it stands between two deals, and the chances in it.

The chances come from a sample of deals among equals, which do not depend on the standings.
The table of equity takes the match as a race of independent scores. It is quick enough for a search
to ask after every rollout, and only guides choices. The chances that are shown come from resampling
whole deals, which keeps the link between one player's score and another's.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels.bits import popcount, random_below, set_bits
from podarki.solvers.kernels.jit import inline, inner, jit
from podarki.solvers.kernels.structs import Int16, Ints, Struct, Structs, array
from podarki.solvers.khrendiki.lookups import mask_of, members_of
from podarki.solvers.khrendiki.rules import MOST_DEALS, MOST_SEATS, MOST_TRIES, Setup
from podarki.solvers.khrendiki.steps import NOBODY, DealState, score_of, share_of
from podarki.solvers.learning import Floats
from podarki.solvers.records import IllegalError, InvalidError, json_fields

_HORIZON = 96
"""Deals. Eight players on 36 cards, who rarely score 100, need about a third of it."""
_FOOT = 777
"""The standing at the foot of the mountain. Lower ones lie short of it, and higher count tries."""
_STANDINGS = _FOOT + MOST_TRIES
_NEGLIGIBLE = 1e-4
TABLE_DEALS = 4000
"""They take a tenth of a second, and give the chance of a climb to about a point."""
SAMPLED_DEALS = 20_000
"""They take less than half a second, and bring any chance in a match within a point or so."""


class MatchState(Struct):
    totals: Ints = array(MOST_SEATS)
    tries: Ints = array(MOST_SEATS)  # failed so far
    scores: Ints = array(MOST_SEATS)  # of the deal to be entered
    outright: int  # its outright winner, or NOBODY
    winners: int  # a bit for each seat
    first: int  # who begins the deal to be entered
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
    for seat in set_bits(match.winners):
        match.totals[seat], match.tries[seat] = match.target, 0
    match.first = 0 if match.first + 1 == match.seats else match.first + 1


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
    def from_struct(cls, setup: Setup, match: MatchState) -> Self:
        totals, tries = (tuple(row[: setup.seats].tolist()) for row in (match.totals, match.tries))
        return cls(setup, totals, tries, match.first, members_of(match.winners))

    def as_json(self) -> dict[str, Any]:
        return self.setup.as_json() | json_fields(self, "totals", "tries", "first")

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
        return self.from_struct(self.setup, match)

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
        match.first, match.seats, match.mountain = self.first, setup.seats, setup.mountain
        match.target, match.most_tries = setup.rules.target, setup.rules.tries
        match.leap = setup.rules.leap == "on"
        return match


class SampledDeal(Struct):
    """Its seats are in the order of play."""

    scores: NDArray[np.int16] = array(MOST_SEATS)
    outright: Int16


class Aim(Struct):
    """What a search plays for: the deal, or else a match."""

    in_match: bool
    match: MatchState
    next_match: MatchState
    survival: Floats = array(_STANDINGS, _HORIZON)


@inline
def _points_a_standing(match: MatchState) -> int:
    """One, unless the match is too long for the table."""
    return 1 + (match.target - match.mountain) // _FOOT


@inline
def _standing(match: MatchState, seat: int) -> int:
    past_foot: int = match.totals[seat] - (match.target - match.mountain)
    standing: int = _FOOT + past_foot // _points_a_standing(match) + match.tries[seat]
    return standing


@jit
def _add_transitions(
    alone: MatchState, score_chances: NDArray[np.float64], transitions: NDArray[np.float64]
) -> None:
    for standing in range(_FOOT + alone.most_tries):
        short_of_foot = max(0, _FOOT - standing) * _points_a_standing(alone)
        for score in range(len(score_chances)):
            alone.totals[0] = alone.target - alone.mountain - short_of_foot
            alone.tries[0] = max(0, standing - _FOOT)
            alone.scores[0], alone.outright, alone.winners = score, NOBODY, 0
            enter_scores(alone)
            if not alone.winners:
                transitions[standing, _standing(alone, 0)] += score_chances[score]


def survival_table(setup: Setup, deals: Structs[SampledDeal]) -> Floats:
    """The chance that a lone player has not won after so many deals, by his standing."""
    alone, scores = Match.at(setup).as_struct(), deals["scores"][:, : setup.seats].ravel()
    alone.seats, transitions = 1, np.zeros((_STANDINGS, _STANDINGS))
    _add_transitions(alone, np.bincount(scores) / len(scores), transitions)
    survival = np.ones((_HORIZON, _STANDINGS))
    for later in range(1, _HORIZON):
        survival[later] = transitions @ survival[later - 1]
    return survival.T.astype(np.float32)


@inner
def utility(aim: Aim, deal: DealState, seat: int) -> float:
    """What a finished deal gives the seat: its share of the deal, or its chance in the match."""
    if not aim.in_match:
        return share_of(deal, seat)
    aim.next_match = aim.match
    match, survival = aim.next_match, aim.survival
    enter_deal(match, deal)
    if match.winners:
        return float((match.winners >> seat & 1) / popcount(match.winners))
    chance, mine, theirs = 0.0, 1.0, 1.0
    for deals in range(1, _HORIZON):
        mine_after, theirs_after = 1.0, 1.0
        for other in range(match.seats):
            waiting = survival[_standing(match, other), deals]
            if other == seat:
                mine_after = waiting
            else:
                theirs_after *= waiting
        # Finishing in the same deal as a rival counts one half.
        chance += (mine - mine_after) * (theirs + theirs_after) / 2
        mine, theirs = mine_after, theirs_after
        if mine * theirs < _NEGLIGIBLE:
            break
    return float(chance + mine * theirs / match.seats)


class Resampler(Struct):
    match: MatchState
    rng: int


@inner
def resample_match(resampler: Resampler, opening: MatchState, deals: Structs[SampledDeal]) -> int:
    """The winners, once the match is finished with deals drawn from these."""
    resampler.match = opening
    match, number = resampler.match, 0
    while not match.winners and number < MOST_DEALS:
        drawn, seat = deals[random_below(resampler, len(deals))], match.first
        match.outright = NOBODY
        for turn in range(match.seats):
            match.scores[seat] = drawn.scores[turn]
            match.outright = seat if drawn.outright == turn else match.outright
            seat = 0 if seat + 1 == match.seats else seat + 1
        enter_scores(match)
        number += 1
    return match.winners


@jit
def resample_matches(
    resampler: Resampler, opening: MatchState, deals: Structs[SampledDeal], winners: Ints
) -> None:
    for index in range(len(winners)):
        winners[index] = resample_match(resampler, opening, deals)
