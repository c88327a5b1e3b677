"""Whether luck or skill decided a game: each card's luck, and what each decision lost."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from podarki.solvers.budget import Budget, thread_count
from podarki.solvers.estimates import Estimate, Interval, sample_mean
from podarki.solvers.kernels.bits import signed
from podarki.solvers.khrendiki.advice import alike_actions
from podarki.solvers.khrendiki.match import Match
from podarki.solvers.khrendiki.reasons import reasons
from podarki.solvers.khrendiki.rollouts import SampledChances, truncated_rollouts
from podarki.solvers.khrendiki.rules import Action
from podarki.solvers.khrendiki.shrewd import NO_ACTION
from podarki.solvers.khrendiki.state import Deal, view_of
from podarki.solvers.parallel import map_in_order
from podarki.solvers.records import InvalidError, json_fields, record
from podarki.solvers.records import Record as Record
from podarki.solvers.tutor import MARKS, OBVIOUS, Decision, mark_of, moments

USUAL_SIMULATIONS = 1000
_MOST_SIMULATIONS = 100_000
_LEAST_LOSS = 1e-4
"""Below this lie only the tie-breaks between results that are equal."""


@dataclass(frozen=True)
class ReviewedAction:
    deal: int
    """Which of the reviewed deals, from 0."""
    step: int
    """Which of that deal's `steps` for the audience, from 0."""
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
    at_stake: float
    """What the worst action would have lost."""
    why: tuple[Record, ...]
    """The facts that favour `best`. Only a marked mistake has any."""

    @property
    def mark(self) -> str:
        return mark_of(self.loss)

    def as_json(self) -> dict[str, Any]:
        return vars(self) | json_fields(self, "action", "best", "mark", "why")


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

    @cached_property
    def planned(self) -> int:
        return len([*turns_of(self.deals, None, self.audience)])

    @property
    def withheld(self) -> int:
        """How many actions are left out, since judging them would betray a card to the audience."""
        return sum(len([*deal.steps(self.audience)]) for deal in self.deals) - self.planned

    @cached_property
    def decisions(self) -> tuple[Decision, ...]:
        """The `actions`, each with its player's view."""
        turns = turns_of(self.deals, self.match, self.audience)
        return tuple(
            Decision(
                index,
                view_of(turn.before.as_struct(), turn.before.setup, turn.match),
                judged.action,
                judged.best,
                judged.loss,
                judged.at_stake >= OBVIOUS,
                judged.why,
            )
            for index, (judged, turn) in enumerate(zip(self.actions, turns, strict=False))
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
            **json_fields(self, "simulations", "complete", "withheld"),
            "opening": self.opening,
            "moments": [
                {**moment.as_json(), "seat": moment.view.seat} for moment in moments(self.decisions)
            ],
            "actions": [action.as_json() for action in self.actions],
            "seats": [
                {"luck": self.luck(seat), "loss": self.lost(seat), "marks": self.marks(seat)}
                for seat in range(self.deals[0].setup.seats)
            ],
        }


@dataclass(frozen=True)
class Turn:
    number: int
    step: int
    match: Match | None
    before: Deal
    action: Action
    after: Deal

    @cached_property
    def options(self) -> list[list[int]]:
        """Packed actions, grouped by effect."""
        return alike_actions(self.before.position())

    @property
    def played(self) -> int:
        """Which of the options."""
        return [self.action in map(Action.unpacked, group) for group in self.options].index(True)

    @property
    def shows_a_card(self) -> bool:
        return self.action.verb in ("flip", "draw")


def review(
    game: Deal | Sequence[Deal],
    match: Match | None = None,
    *,
    audience: Collection[int] = (),
    simulations: int = USUAL_SIMULATIONS,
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
    limits, turns = budget or Budget(), list(turns_of(deals, match, audience))
    if limits.nodes is not None:
        costs = np.cumsum([(len(each.options) + each.shows_a_card) for each in turns])
        turns = turns[: np.searchsorted(costs * simulations, limits.nodes, "right")]

    def judge(_: int, turn: Turn) -> tuple[tuple[float, ...], ReviewedAction] | None:
        return _judge(turn, simulations, seed, limits)

    def progress(done: int) -> Record:
        return record("khrendiki-reviewing", done=done, total=len(turns))

    found = map_in_order(judge, turns, range(thread_count(jobs)), limits, progress)
    opening = found[0][0] if found else ()
    actions = tuple(action for _, action in found)
    return Review(deals, match, simulations, opening, actions, tuple(audience))


def turns_of(
    deals: Sequence[Deal], match: Match | None, audience: Collection[int]
) -> Iterator[Turn]:
    for number, deal in enumerate(deals):
        if match is not None:
            match.check_open(deal.setup)
        elif deal.setup != deals[0].setup:
            raise InvalidError("khrendiki-other-table")
        for step, (before, action, after) in enumerate(deal.steps(audience)):
            # A judgement rests on the actor's whole hand, and a draw's luck on its card.
            rests_on_secret = action.verb == "draw" or before.secrets[before.seat]
            if not rests_on_secret or deal.shows_secrets(before.seat, audience):
                yield Turn(number, step, match, before, action, after)
        if match is not None and deal.over:
            match = match.after(deal.scores, deal.outright)


def best_and_loss(chances: SampledChances, played: int) -> tuple[int, Estimate]:
    """From one seat's chances by sample and option. A loss that may be noise counts as none."""
    best = int(chances.mean(axis=0).argmax())
    loss = sample_mean(chances[:, best] - chances[:, played], (-1, 1))
    if loss.interval[0] < _LEAST_LOSS:
        return played, Estimate(0.0, (0.0, max(0.0, loss.interval[1])))
    return best, loss


def _judge(
    turn: Turn, simulations: int, seed: int, budget: Budget
) -> tuple[tuple[float, ...], ReviewedAction] | None:
    """The chances before the action, and its review; None if the budget ends."""
    before, action, seat = turn.before, turn.action, turn.before.seat
    stream = signed((seed + (turn.number << 8 | turn.step) * 2**32) % 2**64)
    leaders, played = [group[0] for group in turn.options], turn.played
    how = turn.match, simulations, stream, budget
    chances = truncated_rollouts(before, seat, leaders, *how)
    after, luck = chances[:, played], Estimate(0.0, (0.0, 0.0))
    if turn.shows_a_card or turn.after.over:
        after = truncated_rollouts(turn.after, seat, [NO_ACTION], *how)[:, 0]
    if budget.stopped:
        return None
    if turn.shows_a_card:
        luck = sample_mean(after[:, seat] - chances[:, played, seat], (-1, 1))
    best, loss = best_and_loss(chances[:, :, seat], played)
    better = action if best == played else Action.unpacked(leaders[best])
    match = turn.match and turn.match.seen_from(seat)
    return _by_seat(chances[:, best]), ReviewedAction(
        turn.number,
        turn.step,
        seat,
        action,
        better,
        loss.value,
        loss.interval,
        luck.value,
        luck.interval,
        _by_seat(after),
        float(np.ptp(chances[:, :, seat].mean(axis=0))),
        reasons(before.position(), better, action, match) if mark_of(loss.value) else (),
    )


def _by_seat(chances: SampledChances) -> tuple[float, ...]:
    # An endgame's tie-break may pass 0 or 1 by a hair.
    return tuple(chances.mean(axis=0).clip(0, 1).tolist())
