"""Whether luck or skill decided a game: each roll's luck, and what each decision lost."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Literal, NamedTuple

from podarki.solvers.budget import Budget
from podarki.solvers.chess.corrections import EFFORT_NODES, corrected, is_trusted
from podarki.solvers.chess.engine import (
    Searcher,
    check_depth,
    fitted_networks,
    make_searchers,
    new_table,
)
from podarki.solvers.chess.evaluation import MAX_DEPTH
from podarki.solvers.chess.game import Game, Position
from podarki.solvers.chess.rules import Action, Dice, Roll, Side
from podarki.solvers.chess.steps import CHANCES, ROLL_NUMBER, ROLLS
from podarki.solvers.parallel import map_in_order
from podarki.solvers.records import Record, record
from podarki.solvers.tutor import MARKS, OBVIOUS, mark_of

DEFAULT_DEPTH = 3

_ROUNDING = 1e-12


class Loss(NamedTuple):
    """The win chance that one side gave away."""

    side: Side
    amount: float

    @property
    def mark(self) -> str:
        return mark_of(self.amount)


@dataclass(frozen=True)
class ReviewedRoll:
    roll: Roll
    luck: float
    """The roller's: his chance with these dice, less his chance before he threw them."""
    best: Action
    loss: Loss
    """By announcing another action than the best."""
    bidding_loss: Loss | None
    """By the side for whom the auction or the offer ended worse than good bidding would."""
    real: bool = True
    """Whether any action would have been a mistake."""

    @property
    def side(self) -> Side:
        return self.loss.side


@dataclass(frozen=True)
class Review:
    game: Game
    depth: int
    rolls: tuple[ReviewedRoll, ...]
    chances: tuple[float, ...]
    """White's, before each roll and after the last."""

    def __repr__(self) -> str:
        luck = f"{self.luck(0):+.3f} {self.luck(1):+.3f}"
        lost = f"{self.lost(0):.3f} {self.lost(1):.3f}"
        return f"<Review of {len(self.rolls)} rolls, depth {self.depth}, luck {luck}, lost {lost}>"

    @property
    def complete(self) -> bool:
        """If the budget ran out, the review covers only the first rolls."""
        return len(self.chances) > len(self.game.rolls)

    def luck(self, side: Side) -> float:
        return sum((roll.luck for roll in self.rolls if roll.side == side), 0.0)

    def losses(self, side: Side) -> list[Loss]:
        every = (loss for roll in self.rolls for loss in (roll.loss, roll.bidding_loss))
        return [loss for loss in every if loss is not None and loss.side == side]

    def lost(self, side: Side) -> float:
        return sum((loss.amount for loss in self.losses(side)), 0.0)

    def marks(self, side: Side) -> dict[str, int]:
        return {mark: sum(loss.mark == mark for loss in self.losses(side)) for mark in MARKS}

    @property
    def score(self) -> float:
        """White's, or his last chance in an unfinished game."""
        return self.chances[-1] if self.game.score is None else self.game.score

    @property
    def adjusted_score(self) -> float | None:
        """That score less his net luck."""
        return self.score - self.luck(0) + self.luck(1) if self.complete else None

    @property
    def decided_by(self) -> Literal["luck", "skill"] | None:
        """Which gave the winner more: his net luck, or the mistakes of the loser, less his own."""
        if not self.complete or not self.rolls or self.game.score not in (0, 1):
            return None
        winner, loser = (0, 1) if self.game.score else (1, 0)
        skill = self.lost(loser) - self.lost(winner)
        return "skill" if skill > self.luck(winner) - self.luck(loser) else "luck"


def review(
    game: Game, depth: int = DEFAULT_DEPTH, *, budget: Budget | None = None, jobs: int = 1
) -> Review:
    check_depth(depth)
    budget = budget or Budget()
    turns = list(zip(game.positions, [*game.rolls, None], strict=True))
    networks, table = fitted_networks(game.start.variant), new_table(depth + 1, budget.memory_mb)
    searchers = make_searchers(budget, min(jobs, len(turns)))
    for searcher in searchers:
        searcher.prepare(networks, table)

    def judge(
        searcher: Searcher, turn: tuple[Position, Roll | None]
    ) -> tuple[float, ReviewedRoll | None] | None:
        judged = _judge(searcher, depth, *turn, budget)
        return None if searcher.stopped or budget.stopped else judged

    def progress(done: int) -> Record:
        return record("chess-reviewing", done=done, total=len(turns))

    answers = map_in_order(judge, turns, searchers, budget, progress)
    rolls = tuple(roll for _chance, roll in answers if roll is not None)
    return Review(game, depth, rolls, tuple(chance for chance, _roll in answers))


def _judge(
    searcher: Searcher, depth: int, position: Position, roll: Roll | None, budget: Budget
) -> tuple[float, ReviewedRoll | None]:
    if position.score is not None:
        return position.score, None
    searcher.set_root(position, depth)
    bests = [searcher.best(dice) for dice in ROLLS]
    expected = min(1.0, math.fsum(CHANCES * [win for _action, win in bests]))
    whites = 1 - expected if position.side else expected
    if roll is None:
        return whites, None
    luck = bests[ROLL_NUMBER[roll.dice]][1] - expected
    return whites, judge_roll(searcher, depth, position, roll, budget, luck)


def judge_roll(
    searcher: Searcher, depth: int, position: Position, roll: Roll, budget: Budget, luck: float = 0
) -> ReviewedRoll:
    searcher.set_root(position, depth)
    (best, win), dice, side = searcher.best(roll.dice), roll.dice, position.side
    real = any(win - searcher.action_value(one, dice) >= OBVIOUS for one in position.actions(dice))
    lead = partial(_lead, searcher, depth, position, dice, budget)
    loss = Loss(side, max(0.0, lead(best, roll.action)))
    gain = lead(roll, roll.action) if roll.action.buys or roll.bids else 0
    bidding = Loss(side ^ (gain > 0), abs(gain)) if gain else None
    return ReviewedRoll(roll, luck, best if loss.amount else roll.action, loss, bidding, real)


def _lead(
    searcher: Searcher,
    depth: int,
    position: Position,
    dice: Dice,
    budget: Budget,
    *courses: Action | Roll,
) -> float:
    """How much more the first course gives the mover than the second; 0 if that does not hold up.

    An action is followed by good bidding, and a roll is as it went. A lead that would earn a mark
    gets a second look: by games where the search cannot be trusted, and else one roll deeper.
    A shallow review is meant to be quick, and plays no games.
    """

    def searched(depth: int) -> list[float]:
        searcher.set_root(position, depth)
        return [
            searcher.outcome_value(one)
            if isinstance(one, Roll)
            else searcher.action_value(one, dice)
            for one in courses
        ]

    wins = searched(depth)
    at_first = wins[0] - wins[1]
    if abs(at_first) >= MARKS["?!"] and depth >= DEFAULT_DEPTH and not is_trusted(position):
        starts = [
            position.after(one).in_play()
            if isinstance(one, Roll)
            else position.during(Roll(dice, one))
            for one in courses
        ]
        correction = corrected(position, wins, starts, budget.child(), EFFORT_NODES)
        wins = correction.wins if correction else wins
    elif abs(at_first) >= MARKS["?"]:
        wins = searched(min(depth + 1, MAX_DEPTH))
    lead = wins[0] - wins[1]
    return lead if lead * at_first > 0 and abs(lead) > _ROUNDING else 0.0


@dataclass
class PlayerTotals:
    name: str
    side: Side | None
    """The colour that stands for a player who has no name."""
    games: int = 0
    score: float = 0.0
    """An unfinished game counts as his last chance in it."""
    adjusted_score: float = 0.0
    rolls: int = 0
    luck: float = 0.0
    loss: float = 0.0
    marks: Counter[str] = field(default_factory=Counter)


def player_totals(reviews: Iterable[Review]) -> list[PlayerTotals]:
    """In the order in which the players appear. Reviews that were cut short do not count."""
    players: dict[tuple[str, Side | None], PlayerTotals] = {}
    for review in reviews:
        if (adjusted := review.adjusted_score) is None:
            continue
        for side, name in enumerate((review.game.white, review.game.black)):
            key = name, side if name == "?" else None
            totals = players.setdefault(key, PlayerTotals(*key))
            totals.games += 1
            totals.score += 1 - review.score if side else review.score
            totals.adjusted_score += 1 - adjusted if side else adjusted
            totals.rolls += sum(roll.side == side for roll in review.rolls)
            totals.luck += review.luck(side)
            totals.loss += review.lost(side)
            totals.marks.update(review.marks(side))
    return list(players.values())
