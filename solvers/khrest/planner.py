"""The planner: plans an errand rank by rank, and steers round the places where a weave snags.

It plays as if aces were strict, and needs a board that is `in_order`. It is incomplete: its failure
proves nothing. See `loom` for the words.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from podarki.solvers.kernels import Struct
from podarki.solvers.khrest.board import board_after, won_board
from podarki.solvers.khrest.loom import MOVE, Loom
from podarki.solvers.khrest.plans import Plan
from podarki.solvers.khrest.rules import CENTRE
from podarki.solvers.khrest.split import ALL_HALVES, sides_by_suit
from podarki.solvers.khrest.weave import weave

_WIDTH = 5 * MOVE  # wider weaves take longer, and gain little
_TOLL = 12  # the highest toll after one snag; it must soon outweigh a tower's move
_ATTEMPTS_IN_A_ROW = 8
_MOST_WORK = 50_000_000  # a few seconds: only sorted decks take so long


def _weave_all(loom: Loom) -> Plan | None:
    errand = loom.errand
    errand["length"] = 0
    if all(weave(loom, rank) for rank in reversed(range(errand["start"]["ranks"]))):
        return loom.plan[: errand["length"]].tobytes()
    return None


def _persist(loom: Loom, attempts: int, chance: np.random.Generator) -> Plan | None:
    """After each snag, put random tolls on the sides around it, so that the warp changes there."""
    errand, snags = loom.errand, Counter[int]()
    errand["width"], errand["tower_weight"], errand["tolls"] = _WIDTH, 100, 0
    for _ in range(min(attempts, _ATTEMPTS_IN_A_ROW)):
        plan = _weave_all(loom)
        if plan is not None or loom.flag[0] or errand["work"] > _MOST_WORK:
            return plan
        stock = _snagged_stock(loom)
        snags[stock] += 1
        # The higher a rank, the fewer its moments, and the further on is the one that matters.
        tolls = errand["tolls"][max(0, stock - snags[stock] ** 2) : stock + 3 + snags[stock]]
        tolls[:] = chance.integers(_TOLL * snags[stock] ** 2 + 1, size=tolls.shape)
    return None


def _snagged_stock(loom: Loom) -> int:
    return int(loom.moments[loom.errand["snagged_at"]]["stock"])


def _plan_to_the_end(
    loom: Loom, board: Struct, attempts: int, chance: np.random.Generator
) -> Plan | None:
    errand = loom.errand
    errand["start"], errand["goal"] = board, won_board(board)
    errand["exact"], errand["floor"], errand["sealed"] = True, 0, False
    return _persist(loom, attempts, chance)


def _plan_opening(loom: Loom, board: Struct, stock: int, chance: np.random.Generator) -> Plan:
    """A plan that leaves about so many cards on the centre, and the rest as in a split position.

    From there any card can be laid. With each failure the opening is made a card shorter.
    """
    errand = loom.errand
    errand["start"] = errand["goal"] = board
    errand["exact"], errand["sealed"] = False, True
    errand["allowed"] = _masks(sides_by_suit(ALL_HALVES[0]))
    for floor in range(stock, board["height"][CENTRE]):
        errand["floor"] = floor
        if plan := _persist(loom, 2, chance):
            return plan
    return b""


def _masks(allowed: Sequence[Sequence[int]]) -> list[int]:
    return [sum(1 << side for side in sides) for sides in allowed]


def plan_win(loom: Loom, board: Struct, attempts: int, chance: np.random.Generator) -> Plan | None:
    """Where tolls do not help, settle on an opening that ends near the snag, and go on from it."""
    errand, opening = loom.errand, b""
    errand["work"] = 0
    while attempts > 0:
        ending = _plan_to_the_end(loom, board, attempts, chance)
        if ending is not None:
            return opening + ending
        attempts -= _ATTEMPTS_IN_A_ROW
        if loom.flag[0] or errand["work"] > _MOST_WORK:
            break
        if attempts > 0 and board["sides"] == 4:
            steps = _plan_opening(loom, board, max(0, _snagged_stock(loom) - 1), chance)
            board, opening = board_after(board, steps), opening + steps
    return None


def plan_turn(
    loom: Loom,
    board: Struct,
    allowed: Sequence[Sequence[int]],
    attempts: int,
    chance: np.random.Generator,
) -> Plan | None:
    """A plan whose last move takes the turned card off the centre, each suit on its allowed sides.

    It does not depend on the face-down cards.
    """
    errand = loom.errand
    errand["start"] = errand["goal"] = board
    errand["start"]["pile"][CENTRE, : board["face_down"]] = 0
    errand["allowed"] = _masks(allowed)
    errand["work"] = 0
    errand["exact"], errand["floor"], errand["sealed"] = False, board["face_down"], True
    return _persist(loom, attempts, chance)
