"""One thread's engine: the search kernels, wired together and given their memory."""

from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.chess.network.evaluation import evaluate
from podarki.solvers.chess.network.forward import NETWORK
from podarki.solvers.chess.network.luck import guess_rolls
from podarki.solvers.chess.position import Position
from podarki.solvers.chess.rules import VARIANTS, Action, Dice, Roll
from podarki.solvers.chess.search import root
from podarki.solvers.chess.search.child_value import worth
from podarki.solvers.chess.search.expectiminimax import search
from podarki.solvers.chess.search.state import NOTHING_TRIED, THINKER
from podarki.solvers.chess.search.transposition import ENTRY_BYTES
from podarki.solvers.kernels.jit import Ints, new_struct
from podarki.solvers.kernels.pointers import address_of

WEIGHTS = Path(__file__).parents[1] / "network" / "weights.npz"

Networks = NDArray[Any]
"""One version's three networks, in the order of `core.state`."""

_NO_LIMIT = 2**62
_COMPILING = Lock()


@cache
def fitted_networks(variant: str) -> Networks:
    networks = np.zeros(3, NETWORK)
    with np.load(WEIGHTS) as weights:
        for name in NETWORK.names or ():
            networks[name] = weights[name][VARIANTS.index(variant)]
    return networks


@cache
def _addresses() -> dict[str, int]:
    thinker = new_struct(THINKER)
    return {
        "evaluate": address_of(evaluate, thinker, 0, 0),
        "worth": address_of(worth, thinker, 0, 0, False, (0, 0), (0.0, 0.0)),
        "search": address_of(search, thinker, 0, 0.0, 0.0),
        "choose": address_of(root.choose, thinker, 0, 0),
        "guess_rolls": address_of(guess_rolls, thinker),
        "consult": address_of(root.consult, thinker, 0, 0, False, 0),
    }


def new_table(depth: int, memory_mb: int) -> Ints:
    """A transposition table. One that is larger than the depth needs only costs page faults."""
    wanted_bits = max(4, 5 * depth - 4)
    allowed_bits = ((memory_mb << 20) // ENTRY_BYTES).bit_length() - 1
    return np.zeros((1 << min(wanted_bits, allowed_bits), ENTRY_BYTES // 8), np.int64)


class Thinker:
    """It remembers what it has valued, so it serves one version and one set of house rules.

    All its answers are the mover's win chances, and mean nothing once it has `stopped`.
    """

    def __init__(self, flag: Ints, nodes: int | None = None) -> None:
        self.struct = new_struct(THINKER)
        self._flag = flag  # The kernels hold only its address.
        self.struct["flag"] = flag.ctypes.data
        self.struct["visit_limit"] = _NO_LIMIT if nodes is None else nodes

    def wake(self, networks: Networks, table: Ints, pruning: bool = True) -> "Thinker":
        """Make it able to search. Games between simple players need not wait for this."""
        with _COMPILING:
            for name, address in _addresses().items():
                self.struct[name] = address
        self._table = table
        self.struct["table"], self.struct["table_mask"] = table.ctypes.data, len(table) - 1
        self.struct["networks"], self.struct["pruning"] = networks, pruning
        return self

    @property
    def stopped(self) -> bool:
        return bool(self.struct["stopped"])

    @property
    def visited(self) -> int:
        return int(self.struct["visited"])

    def look_at(self, position: Position, depth: int) -> None:
        self._position = position
        node = self.struct["nodes"][0]
        node["board"], node["depth"], node["tried"] = position.as_struct(), depth, NOTHING_TRIED

    def best(self, dice: Dice) -> tuple[Action, float]:
        win = root.choose(self.struct, *dice)
        return Action.from_code(int(self.struct["choice"]), bool(self.struct["buys"])), win

    def weigh(self, action: Action, dice: Dice) -> float:
        """A purchase is weighed with both sides bidding well."""
        if action.buys:
            return self._consult(root.WEIGH_PURCHASE, action, dice)
        return self.weigh_outcome(Roll(dice, action))

    def weigh_outcome(self, roll: Roll) -> float:
        """The worth of a roll as it went, with its bids and fine."""
        position = self._position
        banks, board = position.banks_after(roll), self.struct["nodes"][0]["board"]
        board["banks"] = banks
        played = Action(roll.played)
        win = self._consult(root.WEIGH_MOVE, played, roll.dice, banks[position.side])
        board["banks"] = position.banks
        return win

    def limit(self, purchase: Action, dice: Dice, by_buyer: bool) -> int | None:
        """The highest bid that still pays this side, if any does."""
        question = root.BUYER_LIMIT if by_buyer else root.OPPONENT_LIMIT
        return int(self._consult(question, purchase, dice)) or None

    def _consult(self, question: int, action: Action, dice: Dice, amount: int = 0) -> float:
        return root.consult(self.struct, question, action.code, dice[0] == dice[1], amount)
