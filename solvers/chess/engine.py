"""The analysis of a position: iterative deepening, with the root shared among threads."""

from dataclasses import dataclass, replace
from functools import partial

from podarki.solvers.budget import Budget
from podarki.solvers.chess.core.dice import CHANCES, ROLLS
from podarki.solvers.chess.position import Position
from podarki.solvers.chess.rules import Action, Dice, check_dice
from podarki.solvers.chess.search.searcher import Searcher, fitted_networks, new_table
from podarki.solvers.chess.search.state import MAX_DEPTH
from podarki.solvers.parallel import map_in_order
from podarki.solvers.records import InvalidError, Record, record

DEFAULT_SECONDS = 2.0


@dataclass(frozen=True)
class Choice:
    """An action on these dice, and the mover's win chance after it."""

    dice: Dice
    action: Action
    win: float
    buyer_limit: int | None = None
    opponent_limit: int | None = None
    """For a purchase, each side's highest bid that still pays; None if no bid does."""


@dataclass(frozen=True)
class Analysis:
    win: float
    """The expected score of the side to move."""
    depth: int
    nodes: int
    choices: tuple[Choice, ...]
    """With dice, every action, best first. Without, the best action for each of the 21 rolls."""

    def __repr__(self) -> str:
        search = f"depth {self.depth}, {self.nodes} nodes, {len(self.choices)} choices"
        return f"<Analysis win {self.win:.4f}, {search}>"


def check_depth(depth: int) -> None:
    if not 1 <= depth <= MAX_DEPTH:
        raise InvalidError("chess-depth", least=1, most=MAX_DEPTH)


def make_searchers(budget: Budget, jobs: int) -> list[Searcher]:
    """They share the budget's nodes equally."""
    nodes = None if budget.nodes is None else budget.nodes // jobs
    return [Searcher(budget, nodes) for _ in range(jobs)]


def analyse(
    position: Position,
    dice: Dice | None = None,
    *,
    depth: int | None = None,
    budget: Budget | None = None,
    jobs: int = 1,
    pruning: bool = True,
) -> Analysis:
    """Look `depth` rolls ahead, the mover's being the first, or as far as the budget allows.

    The answer is that of the deepest search that was finished. Depths 1 and 2 always are.
    With neither a depth nor a budget, it searches for two seconds.
    """
    if dice is not None:
        check_dice(dice)
    last_depth = MAX_DEPTH if depth is None else depth
    check_depth(last_depth)
    if position.score is not None:
        return Analysis(1 - position.score if position.side else position.score, 0, 0, ())
    budget = budget or Budget(seconds=DEFAULT_SECONDS if depth is None else None)
    tasks = len(ROLLS) if dice is None else len(position.actions(dice))
    searchers = make_searchers(budget, min(jobs, tasks))
    found = Analysis(0.5, 0, 0, ())
    for iteration in range(1, last_depth + 1):
        table = new_table(iteration, budget.memory_mb)
        for searcher in searchers:
            searcher.prepare(fitted_networks(position.variant), table, pruning)
            searcher.set_root(position, iteration)
        progress = partial(_progress, tasks, iteration)
        if dice is None:
            choices = map_in_order(_best, ROLLS, searchers, budget, progress)
            win = sum(choice.win * CHANCES[roll] for roll, choice in enumerate(choices))
        else:
            work = partial(_value_action, dice)
            choices = map_in_order(work, position.actions(dice), searchers, budget, progress)
            choices.sort(key=lambda choice: -choice.win)
            win = choices[0].win if choices else 0.5
        if len(choices) < tasks:
            break
        found = Analysis(min(1.0, float(win)), iteration, 0, tuple(choices))
    return replace(found, nodes=sum(searcher.node_count for searcher in searchers))


def _progress(total: int, depth: int, done: int) -> Record:
    return record("chess-thinking", done=done, total=total, depth=depth)


def _best(searcher: Searcher, dice: Dice) -> Choice | None:
    choice = Choice(dice, *searcher.best(dice))
    return None if searcher.stopped else choice


def _value_action(dice: Dice, searcher: Searcher, action: Action) -> Choice | None:
    sides = (True, False) if action.buys else ()
    limits = [searcher.limit(action, dice, by_buyer) for by_buyer in sides]
    choice = Choice(dice, action, searcher.action_value(action, dice), *limits)
    return None if searcher.stopped else choice
