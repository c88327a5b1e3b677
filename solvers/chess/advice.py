"""`analyse`: the search deepens on several threads, and games correct it where it is unreliable."""

from dataclasses import dataclass, replace
from functools import partial

from podarki.solvers.budget import Budget
from podarki.solvers.chess.corrections import (
    EFFORT_NODES,
    corrected,
    is_proved,
    is_trusted,
    shifted,
    typical_error,
)
from podarki.solvers.chess.engine import (
    Searcher,
    check_depth,
    fitted_networks,
    make_searchers,
    new_table,
    searcher_for,
)
from podarki.solvers.chess.evaluation import MAX_DEPTH, UNKNOWN, known_value
from podarki.solvers.chess.game import Position
from podarki.solvers.chess.rules import Action, Dice, Roll, check_dice
from podarki.solvers.chess.steps import CHANCES, ROLLS
from podarki.solvers.parallel import map_in_order
from podarki.solvers.records import Record, record

DEFAULT_SECONDS = 2.0
ADVICE_DEPTH = 3
"""The deepest that answers within a second or so in version 2's middle game."""
SELECTIVE_MARGIN = 0.01
"""A timed search drops a move that looks so much worse than the same piece's best."""

# The rest of the budget goes to the games, if the position must be played out.
_SEARCH_SHARE = 0.2
_MOST_PLAYED_ACTIONS = 5
_EFFORT_FOR_A_ROLL = 10


@dataclass(frozen=True)
class Choice:
    """An action on these dice, and the mover's win chance after it."""

    dice: Dice
    action: Action
    win: float
    buyer_limit: int | None = None
    opponent_limit: int | None = None
    """For a purchase, each side's highest bid that still pays; None if no bid does."""
    price: int | None = None
    games: int = 0
    """Played out after this action."""

    def as_roll(self) -> Roll:
        """With the last bids of an auction in which each side goes up to its limit."""
        ours, theirs = self.buyer_limit or 0, self.opponent_limit
        if theirs is None or self.price is None:
            return Roll(self.dice, self.action)
        bids = (theirs, theirs + 1) if ours > theirs else (max(ours, self.price + 1),)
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
    complete: bool = True
    """False if it was stopped before the depth that was asked for, or by a person."""
    games: int = 0
    """Played out in all; 0 if the figures are the search's alone."""

    def __repr__(self) -> str:
        search = f"depth {self.depth}, {self.nodes} nodes, {len(self.choices)} choices"
        return f"<Analysis win {self.win:.4f}, {search}>"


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
    With neither a depth nor a budget, it takes two seconds. Without a depth the search is
    selective, unless `pruning` is off, and a position where it cannot be trusted is played out.
    With one, `pruning` changes no value.
    """
    if dice is not None:
        check_dice(dice)
    check_depth(MAX_DEPTH if depth is None else depth)
    if position.score is not None:
        return Analysis(1 - position.score if position.side else position.score, 0, 0, ())
    budget = budget or Budget(seconds=DEFAULT_SECONDS if depth is None else None)
    if depth is not None or is_trusted(position):
        return _search(position, dice, depth, budget, jobs, pruning)
    seconds, nodes = budget.seconds, budget.nodes
    share = budget.child(
        seconds=seconds and _SEARCH_SHARE * seconds, nodes=nodes and int(_SEARCH_SHARE * nodes)
    )
    share.progress = budget.progress
    found = _search(position, dice, None, share, jobs, pruning)
    found = _played_out(position, dice, found, budget, nodes and nodes - found.nodes, jobs)
    return replace(found, complete=not budget.interrupted)


def advise(
    position: Position, dice: Dice | None = None, effort: int = 1, *, budget: Budget | None = None
) -> Analysis:
    """As `analyse`, for a fixed amount of work: `effort` times what a review gives a decision."""
    budget, depth = budget or Budget(), ADVICE_DEPTH + (effort >= _EFFORT_FOR_A_ROLL)
    found = analyse(position, dice, depth=depth, budget=budget)
    if is_trusted(position):
        return found
    return _played_out(position, dice, found, budget, effort * EFFORT_NODES, jobs=1)


def _search(
    position: Position,
    dice: Dice | None,
    depth: int | None,
    budget: Budget,
    jobs: int,
    pruning: bool,
) -> Analysis:
    tasks = len(ROLLS) if dice is None else len(position.actions(dice))
    searchers = make_searchers(budget, min(jobs, tasks))
    margin = SELECTIVE_MARGIN if depth is None and pruning else 1.0
    found = Analysis(0.5, 0, 0, ())
    for iteration in range(1, (depth or MAX_DEPTH) + 1):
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
    complete = not budget.interrupted if depth is None else found.depth == depth
    return replace(found, nodes=sum(each.node_count for each in searchers), complete=complete)


def _played_out(
    position: Position,
    dice: Dice | None,
    found: Analysis,
    budget: Budget,
    nodes: int | None,
    jobs: int,
) -> Analysis:
    """Of the actions, only those are played out that might turn out to be the best."""
    if not found.error or is_proved(found.win):
        return found
    if dice is None:
        wins, starts = [found.win], [position.in_play()]
    else:
        wins, least = [one.win for one in found.choices], found.win - 2 * typical_error(position)
        close = [one for one in found.choices[:_MOST_PLAYED_ACTIONS] if one.win >= least]
        starts = [position.during(Roll(dice, one.action)) for one in close]
    correction = corrected(position, wins, starts, budget, nodes, jobs)
    if correction is None:
        return found
    win, games = max(correction.wins), correction.games
    found = replace(found, win=win, error=correction.error, games=games * len(starts))
    if dice is None:
        rolls = _with_mean(found.choices, win)
        return replace(found, choices=rolls, line=rolls)
    choices = [
        replace(one, win=correction.wins[place], games=games * (place < len(starts)))
        for place, one in enumerate(found.choices)
    ]
    choices.sort(key=lambda choice: -choice.win)
    start, line = position.after(choices[0].as_roll()), found.line
    if start != found.line_start:
        spare = Budget()  # The time is spent, and this takes a moment.
        line = tuple(_answers(start, 2, [searcher_for(2, position.variant, spare)], spare) or ())
    line = line and _with_mean(line, win if start.side == position.side else 1 - win)
    return replace(found, choices=tuple(choices), line=line, line_start=start if line else None)


def _with_mean(rolls: tuple[Choice, ...], mean: float) -> tuple[Choice, ...]:
    wins = shifted([choice.win for choice in rolls], CHANCES, mean).tolist()
    return tuple(replace(choice, win=win) for choice, win in zip(rolls, wins, strict=True))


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
    choice = Choice(dice, action, searcher.action_value(action, dice))
    if action.buys and action.move:
        ours, theirs = (searcher.limit(action, dice, by_buyer) for by_buyer in (True, False))
        price = searcher.position.price_of(action.move)
        choice = replace(choice, buyer_limit=ours, opponent_limit=theirs, price=price)
    return None if searcher.stopped else choice
