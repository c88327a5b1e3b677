"""The analysis of a position: iterative deepening, with the root shared among threads."""

from dataclasses import dataclass, replace
from functools import partial

from podarki.solvers.budget import Budget, thread_count
from podarki.solvers.chess.accuracy import typical_error
from podarki.solvers.chess.core.dice import CHANCES, ROLLS
from podarki.solvers.chess.core.endings import UNKNOWN
from podarki.solvers.chess.core.queries import known_value
from podarki.solvers.chess.position import Position
from podarki.solvers.chess.rules import Action, Dice, Roll, check_dice
from podarki.solvers.chess.search.searcher import Searcher, fitted_networks, new_table
from podarki.solvers.chess.search.state import MAX_DEPTH
from podarki.solvers.parallel import map_in_order
from podarki.solvers.records import InvalidError, Record, record

DEFAULT_SECONDS = 2.0
SELECTIVE_MARGIN = 0.01
"""A timed search drops a move that looks so much worse than the same piece's best."""


@dataclass(frozen=True)
class Choice:
    """An action on these dice, and the mover's win chance after it."""

    dice: Dice
    action: Action
    win: float
    buyer_limit: int | None = None
    opponent_limit: int | None = None
    """For a purchase, each side's highest bid that still pays; None if no bid does."""

    def as_roll(self) -> Roll:
        """With the last bids of an auction in which each side goes up to its limit."""
        ours, theirs, move = self.buyer_limit or 0, self.opponent_limit, self.action.move
        if theirs is None or move is None:
            return Roll(self.dice, self.action)
        bids = (theirs, theirs + 1) if ours > theirs else (max(ours, move.price + 1),)
        return Roll(self.dice, self.action, bids)


@dataclass(frozen=True)
class Analysis:
    win: float
    """The expected score of the side to move."""
    depth: int
    nodes: int
    choices: tuple[Choice, ...]
    """With dice, every action, best first. Without, the best action for each of the 21 rolls."""
    error: float = 0.0
    """The typical error of `win` in such positions; 0 if it is exact."""
    line: tuple[Choice, ...] = ()
    """The best answer to each of the 21 next rolls: with dice, those after the best action."""
    line_start: Position | None = None
    """Where those rolls are thrown; None if the game is over by then."""

    def __repr__(self) -> str:
        search = f"depth {self.depth}, {self.nodes} nodes, {len(self.choices)} choices"
        return f"<Analysis win {self.win:.4f}, {search}>"


def check_depth(depth: int) -> None:
    if not 1 <= depth <= MAX_DEPTH:
        raise InvalidError("chess-depth", least=1, most=MAX_DEPTH)


def make_searchers(budget: Budget, jobs: int) -> list[Searcher]:
    """They share the budget's nodes equally."""
    jobs = thread_count(jobs)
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
    With neither a depth nor a budget, it searches for two seconds. Without a depth the search is
    selective, unless `pruning` is off; with one, `pruning` changes no value.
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
    margin = SELECTIVE_MARGIN if depth is None and pruning else 1.0
    found = Analysis(0.5, 0, 0, ())
    for iteration in range(1, last_depth + 1):
        table = new_table(iteration, budget.memory_mb)
        for searcher in searchers:
            searcher.prepare(fitted_networks(position.variant), table, pruning, margin)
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
        line_start = position
        line: list[Choice] | None = choices
        if dice is not None:
            line_start = position.after(choices[0].as_roll())
            line = _answers(line_start, iteration - 1, searchers, budget)
        if line is None:
            break
        win = min(1.0, float(win))
        exact = known_value(position.as_struct()) != UNKNOWN
        error = 0.0 if exact else typical_error(position, iteration, win)
        start = line_start if line else None
        found = Analysis(win, iteration, 0, tuple(choices), error, tuple(line), start)
        if exact and depth is None and iteration > 1:
            break
    return replace(found, nodes=sum(searcher.node_count for searcher in searchers))


def _answers(
    position: Position, depth: int, searchers: list[Searcher], budget: Budget
) -> list[Choice] | None:
    """The best action on each roll; None if the budget ran out."""
    if position.ending:
        return []
    for searcher in searchers:
        searcher.set_root(position, max(2, depth))
    progress = partial(_progress, len(ROLLS), depth + 1)
    answers = map_in_order(_best, ROLLS, searchers, budget, progress)
    return answers if len(answers) == len(ROLLS) else None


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
