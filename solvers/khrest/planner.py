"""The planner: plans an errand rank by rank, and steers round the places where a weave snags.

It plays as if aces were strict, and needs a board that is `in_order`. It is incomplete: its failure
proves nothing. See `loom` for the words.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from podarki.solvers.kernels import Struct
from podarki.solvers.khrest.board import won_board
from podarki.solvers.khrest.loom import MOVE, Loom
from podarki.solvers.khrest.plans import Plan
from podarki.solvers.khrest.rules import CENTRE
from podarki.solvers.khrest.weave import weave

_WIDTH = 5 * MOVE  # wider weaves take longer, and gain little
_TOLL = 12  # the highest toll after one snag; it grows with each snag at the same card
_MOST_TOLLS = 8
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
    errand["work"] = 0
    for _ in range(attempts):
        plan = _weave_all(loom)
        if plan is not None or loom.flag[0] or errand["work"] > _MOST_WORK:
            return plan
        stock = int(loom.moments[errand["snagged_at"]]["stock"])
        snags[stock] += 1
        tolls = errand["tolls"][max(0, stock - 1) : stock + 3 + snags[stock]]
        tolls[:] = chance.integers(_TOLL * min(snags[stock], _MOST_TOLLS) + 1, size=tolls.shape)
    return None


def plan_win(loom: Loom, board: Struct, attempts: int, chance: np.random.Generator) -> Plan | None:
    errand = loom.errand
    errand["start"], errand["goal"] = board, won_board(board)
    errand["exact"], errand["floor"], errand["sealed"] = True, 0, False
    return _persist(loom, attempts, chance)


def plan_turn(
    loom: Loom,
    board: Struct,
    sides_by_suit: Sequence[Sequence[int]],
    attempts: int,
    chance: np.random.Generator,
) -> Plan | None:
    """A plan whose last move takes the turned card off the centre, with each suit on its sides.

    It does not depend on the face-down cards.
    """
    errand = loom.errand
    errand["start"] = errand["goal"] = board
    errand["start"]["pile"][CENTRE, : board["face_down"]] = 0
    errand["allowed"] = [sum(1 << side for side in sides) for sides in sides_by_suit]
    errand["exact"], errand["floor"], errand["sealed"] = False, board["face_down"], True
    return _persist(loom, attempts, chance)
