"""Whether luck or skill decided a game: each card's luck, and what each decision lost."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from podarki.solvers.budget import Budget, thread_count
from podarki.solvers.estimates import Estimate, Interval, mean
from podarki.solvers.kernels.bits import signed
from podarki.solvers.khrendiki.advice import alike_actions
from podarki.solvers.khrendiki.deal import Deal
from podarki.solvers.khrendiki.match import Match
from podarki.solvers.khrendiki.rollouts import SampledChances, TruncatedRollouts
from podarki.solvers.khrendiki.rules import Action
from podarki.solvers.khrendiki.shrewd import NO_ACTION
from podarki.solvers.parallel import map_in_order
from podarki.solvers.records import InvalidError, record
from podarki.solvers.records import Record as Record
from podarki.solvers.tutor import MARKS, mark_of

_USUAL_SIMULATIONS = 1000
_MOST_SIMULATIONS = 100_000
_LEAST_LOSS = 1e-4
"""Below this lie only the tie-breaks between results that are equal."""


@dataclass(frozen=True)
class ReviewedAction:
    deal: int
    """Which of the reviewed deals, from 0."""
    step: int
    """Which of that deal's actions, from 0."""
    seat: int
    action: Action
    best: Action
    """The action itself, unless another is better at 95%."""
    loss: float
    loss_interval: Interval
    luck: float
    """Of the card that was flipped or drawn: the seat's chance with it, less its chance before."""
    luck_interval: Interval
    chances: tuple[float, ...]
    """Every seat's, after the action, as far as the seat that acted could tell."""

    @property
    def mark(self) -> str:
        return mark_of(self.loss)

    def as_json(self) -> dict[str, Any]:
        named = {"action": str(self.action), "best": str(self.best)}
        return {**vars(self), **named, "mark": self.mark}


@dataclass(frozen=True)
class Review:
    deals: tuple[Deal, ...]
    match: Match | None
    """As it stood before the first deal. With one, every chance is in the match."""
    simulations: int
    opening: tuple[float, ...]
    """Every seat's chance before the first action that was judged; empty if none was."""
    actions: tuple[ReviewedAction, ...]
    audience: tuple[int, ...] = ()
    """The seats that may read it while they still play."""

    def __repr__(self) -> str:
        seats = range(self.deals[0].setup.seats)
        luck = " ".join(f"{self.luck(seat):+.3f}" for seat in seats)
        lost = " ".join(f"{self.lost(seat):.3f}" for seat in seats)
        stopped = "" if self.complete else ", stopped,"
        return f"<Review{stopped} of {len(self.actions)} actions, luck {luck}, lost {lost}>"

    @property
    def complete(self) -> bool:
        """If the budget ran out, the review covers only the first actions."""
        return len(self.actions) == self.planned

    @property
    def planned(self) -> int:
        return sum(len(deal.actions) for deal in self.deals) - self.withheld

    @cached_property
    def withheld(self) -> int:
        """How many actions are left out, since judging them would betray a card to the audience."""
        return sum(
            _would_betray(deal, before, action, self.audience)
            for deal in self.deals
            if not deal.over
            for before, action, _after in deal.steps()
        )

    def luck(self, seat: int) -> float:
        return sum((action.luck for action in self.actions if action.seat == seat), 0.0)

    def lost(self, seat: int) -> float:
        return sum((action.loss for action in self.actions if action.seat == seat), 0.0)

    def marks(self, seat: int) -> dict[str, int]:
        given = [action.mark for action in self.actions if action.seat == seat]
        return {mark: given.count(mark) for mark in MARKS}

    def as_json(self) -> dict[str, Any]:
        return {
            "aim": "match" if self.match else "deal",
            "simulations": self.simulations,
            "complete": self.complete,
            "withheld": self.withheld,
            "opening": self.opening,
            "actions": [action.as_json() for action in self.actions],
            "seats": [
                {"luck": self.luck(seat), "loss": self.lost(seat), "marks": self.marks(seat)}
                for seat in range(self.deals[0].setup.seats)
            ],
        }


class _Decision(NamedTuple):
    number: int
    match: Match | None
    before: Deal
    action: Action
    after: Deal
    options: list[list[int]]
    """Packed actions, grouped by effect."""

    @property
    def shows_a_card(self) -> bool:
        return self.action.verb in ("flip", "draw")


def review(
    game: Deal | Sequence[Deal],
    match: Match | None = None,
    *,
    audience: Collection[int] = (),
    simulations: int = _USUAL_SIMULATIONS,
    seed: int = 1,
    jobs: int | None = None,
    budget: Budget | None = None,
) -> Review:
    """Judge each action by what its seat could see, with `simulations` of each of its options.

    With `match`, as it stood before the first deal, the deals are played for it; without, each is
    played for its own sake. Of an unfinished deal, it tells the seats of `audience` nothing that
    any of them has not seen.
    """
    deals = (game,) if isinstance(game, Deal) else tuple(game)
    if not deals:
        raise InvalidError("khrendiki-nothing-to-review")
    if not 2 <= simulations <= _MOST_SIMULATIONS:
        raise InvalidError("khrendiki-review-simulations", most=_MOST_SIMULATIONS)
    limits, decisions = budget or Budget(), list(_decisions(deals, match, audience))
    if limits.nodes is not None:
        costs = np.cumsum([(len(each.options) + each.shows_a_card) for each in decisions])
        decisions = decisions[: np.searchsorted(costs * simulations, limits.nodes, "right")]

    def judge(_: int, decision: _Decision) -> tuple[tuple[float, ...], ReviewedAction] | None:
        rollouts = TruncatedRollouts(decision.before.setup, decision.match, simulations, limits)
        judged = _judge(decision, rollouts, seed)
        return None if limits.stopped else judged

    def progress(done: int) -> Record:
        return record("khrendiki-reviewing", done=done, total=len(decisions))

    found = map_in_order(judge, decisions, range(thread_count(jobs)), limits, progress)
    opening = found[0][0] if found else ()
    actions = tuple(action for _, action in found)
    return Review(deals, match, simulations, opening, actions, tuple(audience))


def _would_betray(deal: Deal, before: Deal, action: Action, audience: Collection[int]) -> bool:
    """A judgement rests on the actor's whole hand, and a draw's luck on its card."""
    rests_on_secret = action.verb == "draw" or bool(before.secrets[before.seat])
    return rests_on_secret and not deal.shows_secrets(before.seat, audience)


def _decisions(
    deals: Sequence[Deal], match: Match | None, audience: Collection[int]
) -> Iterator[_Decision]:
    for number, deal in enumerate(deals):
        if match is not None:
            match.check_open(deal.setup)
        elif deal.setup != deals[0].setup:
            raise InvalidError("khrendiki-other-table")
        for before, action, after in deal.steps():
            if not _would_betray(deal, before, action, audience):
                options = alike_actions(before.position())
                yield _Decision(number, match, before, action, after, options)
        if match is not None and deal.over:
            match = match.after(deal.scores, deal.outright)


def _judge(
    decision: _Decision, rollouts: TruncatedRollouts, seed: int
) -> tuple[tuple[float, ...], ReviewedAction]:
    """The chances before the action, and its review."""
    before, action, seat = decision.before, decision.action, decision.before.seat
    stream = signed((seed + (decision.number << 8 | len(before.actions)) * 2**32) % 2**64)
    leaders = [group[0] for group in decision.options]
    played = next(
        option
        for option, group in enumerate(decision.options)
        if action in map(Action.unpacked, group)
    )
    chances = rollouts.run(before, seat, leaders, stream)
    best = int(chances[:, :, seat].mean(axis=0).argmax())
    loss = _mean(chances[:, best, seat] - chances[:, played, seat])
    if loss.interval[0] < _LEAST_LOSS:
        best, loss = played, Estimate(0.0, (0.0, max(0.0, loss.interval[1])))
    after, luck = chances[:, played], Estimate(0.0, (0.0, 0.0))
    if decision.shows_a_card or decision.after.over:
        after = rollouts.run(decision.after, seat, [NO_ACTION], stream)[:, 0]
    if decision.shows_a_card:
        luck = _mean(after[:, seat] - chances[:, played, seat])
    return _by_seat(chances[:, best]), ReviewedAction(
        decision.number,
        len(before.actions),
        seat,
        action,
        action if best == played else Action.unpacked(leaders[best]),
        loss.value,
        loss.interval,
        luck.value,
        luck.interval,
        _by_seat(after),
    )


def _mean(differences: SampledChances) -> Estimate:
    return mean(
        float(differences.sum()), float(differences @ differences), len(differences), (-1, 1)
    )


def _by_seat(chances: SampledChances) -> tuple[float, ...]:
    # An endgame's tie-break may pass 0 or 1 by a hair.
    return tuple(chances.mean(axis=0).clip(0, 1).tolist())
