"""The engine: its networks, and one thread's `Searcher`."""

from functools import cache
from pathlib import Path
from threading import Lock

import numpy as np

from podarki.solvers.budget import Budget, thread_count
from podarki.solvers.chess.evaluation import (
    ABOVE,
    BELOW,
    MAX_DEPTH,
    NOTHING_TRIED,
    Network,
    SearchState,
    evaluate,
    guess_rolls,
)
from podarki.solvers.chess.features import PHASES
from podarki.solvers.chess.game import Position
from podarki.solvers.chess.rules import VARIANTS, Action, Dice, Roll
from podarki.solvers.chess.search import (
    BUYER_LIMIT,
    ENTRY_BYTES,
    OPPONENT_LIMIT,
    VALUE,
    child_value,
    choose,
    query,
    search,
)
from podarki.solvers.kernels.jit import address_of
from podarki.solvers.kernels.structs import Ints, Structs
from podarki.solvers.learning import load_weights
from podarki.solvers.records import InvalidError

WEIGHTS = Path(__file__).with_name("weights.npz")

_NO_LIMIT = 2**62
_PLAYERS_TABLE_MB = 32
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
        "query": address_of(query, state, 0, 0, 0, 0, 0),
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
        return Action.from_code(self.struct.choice), win

    def action_value(self, action: Action, dice: Dice) -> float:
        """A purchase is valued with both sides bidding well."""
        return query(self.struct, VALUE, action.code, *dice, 0)

    def outcome_value(self, roll: Roll) -> float:
        """The value of a roll as it went, with its bids and fine."""
        white, black = self.position.banks_after(roll)
        banks = (black, white) if self.position.side else (white, black)
        move, double = Action(roll.played).code, roll.dice[0] == roll.dice[1]
        return child_value(self.struct, 0, move, double, banks, (BELOW, ABOVE))

    def limit(self, purchase: Action, dice: Dice, by_buyer: bool) -> int | None:
        """The highest bid that still pays this side, if any does."""
        question = BUYER_LIMIT if by_buyer else OPPONENT_LIMIT
        return int(query(self.struct, question, purchase.code, *dice, 0)) or None


def check_depth(depth: int) -> None:
    if not 1 <= depth <= MAX_DEPTH:
        raise InvalidError("chess-depth", least=1, most=MAX_DEPTH)


def make_searchers(budget: Budget, jobs: int) -> list[Searcher]:
    """They share the budget's nodes equally."""
    jobs = thread_count(jobs)
    nodes = None if budget.nodes is None else budget.nodes // jobs
    return [Searcher(budget, nodes) for _ in range(jobs)]


def searcher_for(
    depth: int, variant: str, budget: Budget, networks: Structs[Network] | None = None
) -> Searcher:
    """A player's. One who does not search need not wait for the search to be compiled."""
    searcher = Searcher(budget, budget.nodes)
    if depth:
        networks = fitted_networks(variant) if networks is None else networks
        searcher.prepare(networks, new_table(depth, _PLAYERS_TABLE_MB))
    return searcher
