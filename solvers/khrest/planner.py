"""The planner: plans an errand rank by rank, and steers round the places where a weave snags.

It plays as if aces were strict, and needs a board that is `in_order`. It is incomplete: its failure
proves nothing. See `loom` for the words.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from podarki.solvers.kernels import Ints, Struct
from podarki.solvers.khrest.board import board_after, won_board
from podarki.solvers.khrest.loom import MOVE, Loom
from podarki.solvers.khrest.plans import LIFT, Plan
from podarki.solvers.khrest.rules import CENTRE
from podarki.solvers.khrest.weave import weave

_WIDTH = 5 * MOVE  # wider weaves take longer, and gain little
_TOLL = 12  # the highest toll after one snag; it must soon outweigh a tower's move
_ATTEMPTS_IN_A_ROW = 8
_ATTEMPTS_AT_THE_WHOLE = 3  # these cost the most
_LOOK_AHEAD = 2
_ANY_SIDE = 0b1111
_MOST_WORK = 50_000_000  # a few seconds: only sorted decks take so long


def _weave_all(loom: Loom, tolls_by_rank: Ints) -> Plan | None:
    errand = loom.errand
    errand["length"] = 0
    for rank in reversed(range(errand["start"]["ranks"])):
        errand["tolls"] = tolls_by_rank[rank]
        if not weave(loom, rank):
            return None
    return loom.plan[: errand["length"]].tobytes()


def _persist(loom: Loom, attempts: int, unrest: int, chance: np.random.Generator) -> Plan | None:
    """After each snag, put random tolls on the sides around it, so that the warp changes there.

    From the first, every side has tolls of up to `unrest` moves.
    """
    errand, snags = loom.errand, Counter[int]()
    errand["width"], errand["tower_weight"] = _WIDTH, 100
    tolls = chance.integers(
        unrest * MOVE + 1, size=(errand["start"]["ranks"], *errand["tolls"].shape)
    )
    for _ in range(min(attempts, _ATTEMPTS_IN_A_ROW)):
        plan = _weave_all(loom, tolls)
        if plan is not None or loom.flag[0] or errand["work"] > _MOST_WORK:
            return plan
        stock = _snagged_stock(loom)
        snags[stock] += 1
        # The higher a rank, the fewer its moments, and the further on is the one that matters.
        near = tolls[:, max(0, stock - snags[stock] ** 2) : stock + 3 + snags[stock]]
        near[:] = chance.integers(_TOLL * snags[stock] ** 2 + 1, size=near.shape)
    return None


def _snagged_stock(loom: Loom) -> int:
    return int(loom.moments[loom.errand["snagged_at"]]["stock"])


def _plan_opening(loom: Loom, board: Struct, stock: int, chance: np.random.Generator) -> Plan:
    """A plan that leaves so many cards on the centre, and can be carried a little further."""
    errand = loom.errand
    errand["start"] = errand["goal"] = board
    errand["exact"], errand["allowed"], errand["sealed"] = False, _ANY_SIDE, False
    errand["floor"] = max(0, stock - _LOOK_AHEAD)
    plan = _persist(loom, _ATTEMPTS_IN_A_ROW, 2, chance) or b""
    heights = accumulate(1 if step >= LIFT else -1 for step in plan)
    drop = stock - board["height"][CENTRE]
    return next((plan[:time] for time, height in enumerate(heights, 1) if height == drop), b"")


def plan_win(loom: Loom, board: Struct, attempts: int, chance: np.random.Generator) -> Plan | None:
    """Where tolls do not help, settle on an opening that passes the snag, and go on from there."""
    errand, openings = loom.errand, [(board, b"")]
    errand["work"] = 0
    for made in range(0, attempts, _ATTEMPTS_AT_THE_WHOLE):
        start, opening = openings[-1]
        errand["start"], errand["goal"] = start, won_board(board)
        errand["exact"], errand["floor"], errand["sealed"] = True, 0, False
        if (ending := _persist(loom, _ATTEMPTS_AT_THE_WHOLE, min(made, 1), chance)) is not None:
            return opening + ending
        if loom.flag[0] or errand["work"] > _MOST_WORK:
            break
        past_snag, height = max(0, _snagged_stock(loom) - 2), start["height"][CENTRE]
        steps = _plan_opening(loom, start, past_snag, chance)
        if not steps and past_snag + 1 < height:
            steps = _plan_opening(loom, start, int(chance.integers(past_snag + 1, height)), chance)
        if steps:
            openings.append((board_after(start, steps), opening + steps))
        else:
            del openings[max(1, len(openings) - int(chance.integers(1, 4))) :]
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
    errand["allowed"] = [sum(1 << side for side in sides) for sides in allowed]
    errand["work"] = 0
    errand["exact"], errand["floor"], errand["sealed"] = False, board["face_down"], True
    for made in range(0, attempts, _ATTEMPTS_IN_A_ROW):
        if plan := _persist(loom, attempts - made, min(made, 2), chance):
            return plan
    # Suits that never leave their halves never clash, so from a split position nothing snags.
    errand["confined"] = True
    plan = _persist(loom, 1, 0, chance)
    errand["confined"] = False
    return plan
