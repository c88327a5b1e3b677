"""The engine: one thread's `Searcher`, and `analyse`, which deepens with several at once."""

import json
import math
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from podarki.solvers.budget import Budget, thread_count
from podarki.solvers.chess.evaluation import (
    MAX_DEPTH,
    NOTHING_TRIED,
    UNKNOWN,
    SearchState,
    evaluate,
    guess_rolls,
    known_value,
)
from podarki.solvers.chess.movegen import CHANCES, ROLLS
from podarki.solvers.chess.network import ENDGAME_MEN, PHASES, Network
from podarki.solvers.chess.position import Position
from podarki.solvers.chess.rules import VARIANTS, Action, Dice, Roll, check_dice
from podarki.solvers.chess.search import (
    BUYER_LIMIT,
    ENTRY_BYTES,
    MOVE_VALUE,
    OPPONENT_LIMIT,
    PURCHASE_VALUE,
    child_value,
    choose,
    query,
    search,
)
from podarki.solvers.kernels.jit import address_of
from podarki.solvers.kernels.structs import Ints, Structs
from podarki.solvers.learning import load_weights
from podarki.solvers.parallel import map_in_order
from podarki.solvers.records import InvalidError, Record, record

WEIGHTS = Path(__file__).with_name("weights.npz")
ERRORS = WEIGHTS.with_name("errors.json")
"""How far these weights' chances are from what the games bring, as the benchmark wrote it."""
LARGE_BANK = 100
DEFAULT_SECONDS = 2.0
SELECTIVE_MARGIN = 0.01
"""A timed search drops a move that looks so much worse than the same piece's best."""

_NO_LIMIT = 2**62
_COMPILING = Lock()


@cache
def fitted_networks(variant: str) -> Structs[Network]:
    """By phase and depth. The file holds the phases of each version in turn."""
    first = sum(PHASES[earlier] for earlier in VARIANTS[: VARIANTS.index(variant)])
    networks = Network.zeros(PHASES[variant], 2)
    for name in Network.layout.names or ():
        networks[name] = load_weights(WEIGHTS, name)[first : first + len(networks)]
    return networks


@cache
def _addresses() -> dict[str, int]:
    state = SearchState.new()
    return {
        "evaluate": address_of(evaluate, state, 0, 0),
        "child_value": address_of(child_value, state, 0, 0, False, (0, 0), (0.0, 0.0)),
        "search": address_of(search, state, 0, 0.0, 0.0),
        "choose": address_of(choose, state, 0, 0),
        "guess_rolls": address_of(guess_rolls, state),
        "query": address_of(query, state, 0, 0, False, 0),
    }


def new_table(depth: int, memory_mb: int) -> Ints:
    """A transposition table. One that is larger than the depth needs only costs page faults."""
    wanted_bits = max(4, 5 * depth - 4)
    allowed_bits = ((memory_mb << 20) // ENTRY_BYTES).bit_length() - 1
    return np.zeros((1 << min(wanted_bits, allowed_bits), ENTRY_BYTES // 8), np.int64)


class Searcher:
    """It caches values, so it serves one version and one set of house rules.

    All its answers are the mover's win chances, and mean nothing once it has `stopped`.
    """

    def __init__(self, budget: Budget, nodes: int | None = None) -> None:
        self.struct = SearchState.aligned_zeros(1)[0]
        self._budget = budget  # The kernels hold only the address of its flag.
        self._networks: Structs[Network] | None = None
        self.struct.flag = budget.flag.ctypes.data
        self.struct.node_limit = _NO_LIMIT if nodes is None else nodes

    def prepare(
        self, networks: Structs[Network], table: Ints, pruning: bool = True, margin: float = 1.0
    ) -> "Searcher":
        """Make it able to search. Games between simple players need not wait for this.

        A `margin` below 1 makes the search selective, which can change its values.
        """
        with _COMPILING:
            for name, address in _addresses().items():
                setattr(self.struct, name, address)
        self._transposition_table = table
        self.struct.table, self.struct.table_mask = table.ctypes.data, len(table) - 1
        self.struct.pruning, self.struct.margin = pruning, margin
        if networks is not self._networks:
            self.struct.networks[: len(networks)] = self._networks = networks
        return self

    @property
    def stopped(self) -> bool:
        return self.struct.stopped

    @property
    def node_count(self) -> int:
        return self.struct.node_count

    def set_root(self, position: Position, depth: int) -> None:
        self.position = position
        node = self.struct.nodes[0]
        node.board, node.depth, node.tried = position.as_struct(), depth, NOTHING_TRIED

    def best(self, dice: Dice) -> tuple[Action, float]:
        win = choose(self.struct, *dice)
        return Action.from_code(self.struct.choice, bool(self.struct.buys)), win

    def action_value(self, action: Action, dice: Dice) -> float:
        """A purchase is valued with both sides bidding well."""
        if action.buys:
            return self._query(PURCHASE_VALUE, action, dice)
        return self.outcome_value(Roll(dice, action))

    def outcome_value(self, roll: Roll) -> float:
        """The value of a roll as it went, with its bids and fine."""
        position = self.position
        banks, board = position.banks_after(roll), self.struct.nodes[0].board
        board.banks[:] = banks
        played = Action(roll.played)
        win = self._query(MOVE_VALUE, played, roll.dice, banks[position.side])
        board.banks[:] = position.banks
        return win

    def limit(self, purchase: Action, dice: Dice, by_buyer: bool) -> int | None:
        """The highest bid that still pays this side, if any does."""
        question = BUYER_LIMIT if by_buyer else OPPONENT_LIMIT
        return int(self._query(question, purchase, dice)) or None

    def _query(self, question: int, action: Action, dice: Dice, amount: int = 0) -> float:
        return query(self.struct, question, action.code, dice[0] == dice[1], amount)


@cache
def _measured_errors() -> Any:
    return json.loads(ERRORS.read_bytes())


def kind_of(position: Position) -> str:
    if sum(position.board.sides).bit_count() <= ENDGAME_MEN:
        return "endgame"
    return "rich" if max(position.banks) > LARGE_BANK else "usual"


def typical_error(position: Position, depth: int, win: float) -> float:
    """It shrinks with the doubt about the game, to 0 for a win that is proved."""
    measured = _measured_errors()[position.variant][kind_of(position)]
    errors, spread = measured["errors"], math.sqrt(max(0.0, win * (1 - win)))
    # A search deeper than those measured is given the last figure.
    return float(errors[min(depth, len(errors)) - 1] * spread / measured["spread"])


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
    complete = not budget.interrupted if depth is None else found.depth == depth
    return replace(found, nodes=sum(each.node_count for each in searchers), complete=complete)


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
