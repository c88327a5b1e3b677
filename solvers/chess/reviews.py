"""Whether luck or skill decided a game: each roll's luck, and what each decision lost."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from podarki.solvers.budget import Budget
from podarki.solvers.chess.engine import (
    Searcher,
    check_depth,
    fitted_networks,
    make_searchers,
    new_table,
)
from podarki.solvers.chess.evaluation import MAX_DEPTH
from podarki.solvers.chess.game import Game
from podarki.solvers.chess.movegen import CHANCES, ROLL_NUMBER, ROLLS
from podarki.solvers.chess.position import Position
from podarki.solvers.chess.rules import Action, Roll, Side
from podarki.solvers.parallel import map_in_order
from podarki.solvers.records import Record, record
from podarki.solvers.tutor import MARKS, mark_of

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

    @property
    def adjusted_score(self) -> float | None:
        """White's score, or his last chance in an unfinished game, less his net luck."""
        if not self.complete:
            return None
        score = self.chances[-1] if self.game.score is None else self.game.score
        return score - self.luck(0) + self.luck(1)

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
        judged = _judge(searcher, depth, *turn)
        return None if searcher.stopped or budget.stopped else judged

    def progress(done: int) -> Record:
        return record("chess-reviewing", done=done, total=len(turns))

    answers = map_in_order(judge, turns, searchers, budget, progress)
    rolls = tuple(roll for _chance, roll in answers if roll is not None)
    return Review(game, depth, rolls, tuple(chance for chance, _roll in answers))


def _judge(
    searcher: Searcher, depth: int, position: Position, roll: Roll | None
) -> tuple[float, ReviewedRoll | None]:
    if position.score is not None:
        return position.score, None
    searcher.set_root(position, depth)
    bests = [searcher.best(dice) for dice in ROLLS]
    expected = min(1.0, math.fsum(CHANCES * [win for _action, win in bests]))
    side, whites = position.side, 1 - expected if position.side else expected
    if roll is None:
        return whites, None
    best, rolled = bests[ROLL_NUMBER[roll.dice]]
    loss, bidding = _loss(searcher, side, roll, rolled), _bidding_loss(searcher, side, roll)
    # A second look, one roll deeper, decides whether a mistake deserves its `?` or `??`.
    searcher.set_root(position, min(depth + 1, MAX_DEPTH))
    if loss.amount >= MARKS["?"]:
        loss = _loss(searcher, side, roll, searcher.action_value(best, roll.dice))
    if bidding is not None and bidding.amount >= MARKS["?"]:
        again = _bidding_loss(searcher, side, roll)
        bidding = again if again is not None and again.side == bidding.side else None
    best = best if loss.amount else roll.action
    return whites, ReviewedRoll(roll, rolled - expected, best, loss, bidding)


def _loss(searcher: Searcher, side: Side, roll: Roll, best: float) -> Loss:
    lost = best - searcher.action_value(roll.action, roll.dice)
    return Loss(side, lost if lost > _ROUNDING else 0.0)


def _bidding_loss(searcher: Searcher, side: Side, roll: Roll) -> Loss | None:
    if not roll.action.buys and not roll.bids:
        return None
    gain = searcher.outcome_value(roll) - searcher.action_value(roll.action, roll.dice)
    return Loss(side ^ (gain > 0), abs(gain)) if abs(gain) > _ROUNDING else None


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
        game = review.game
        score = review.chances[-1] if game.score is None else game.score
        for side, name in enumerate((game.white, game.black)):
            key = name, side if name == "?" else None
            totals = players.setdefault(key, PlayerTotals(*key))
            totals.games += 1
            totals.score += 1 - score if side else score
            totals.adjusted_score += 1 - adjusted if side else adjusted
            totals.rolls += sum(roll.side == side for roll in review.rolls)
            totals.luck += review.luck(side)
            totals.loss += review.lost(side)
            totals.marks.update(loss.mark for loss in review.losses(side))
    return list(players.values())
