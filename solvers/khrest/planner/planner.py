"""The planner: plans an errand rank by rank, and steers round the places where a weave snags.

It plays as if aces were strict, and needs a board that is `in_order`. It is incomplete: its failure
proves nothing. See `loom` for the words.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate

import numpy as np

from podarki.solvers.kernels.jit import Ints, Struct
from podarki.solvers.khrest.board import board_after, won_board
from podarki.solvers.khrest.planner.insert_rank import weave
from podarki.solvers.khrest.planner.workspace import MOVE, Loom
from podarki.solvers.khrest.plans import LIFT, Plan
from podarki.solvers.khrest.rules import CENTRE

_WIDTH = 5 * MOVE  # wider weaves take longer, and gain little
_TOLL = 6  # the highest toll after one snag; after a few it must outweigh a tower's move
_ATTEMPTS_IN_A_ROW = 8
_LOOK_AHEAD = 4  # cards; with fewer, an opening often ends just before the next snag
_FAR_SIGHTED_RANKS = 2  # misplaced kings and queens cost the most; more ranks only snag oftener
_ANY_SIDE = 0b1111
_MOST_WORK = 50_000_000  # a few seconds: only sorted decks take so long

Chance = np.random.Generator


def _weave_ranks(loom: Loom, first: int, last: int, tolls_by_rank: Ints) -> int:
    """Weave from one rank down to another, and give the highest rank that is still to weave."""
    for rank in range(first, last - 1, -1):
        loom.errand["tolls"] = tolls_by_rank[rank]
        if not weave(loom, rank):
            return rank
    return last - 1


def _weave_all(loom: Loom, tolls_by_rank: Ints) -> bool:
    loom.errand["length"] = 0
    return _weave_ranks(loom, len(tolls_by_rank) - 1, 0, tolls_by_rank) < 0


def _aim_at_the_win(errand: Struct) -> None:
    errand["exact"], errand["floor"], errand["sealed"] = True, 0, False


def _cut_warp(loom: Loom, rank: int, floor: int) -> None:
    """End the warp, of the ranks above this one, at its last turning move above the floor."""
    errand = loom.errand
    stock = errand["start"]["pile"][CENTRE, floor : errand["start"]["height"][CENTRE]]
    errand["length"] = len(_until_drop(_plan_of(loom), int(np.sum(stock >> 2 > rank))))
    errand["exact"], errand["allowed"], errand["floor"] = False, _ANY_SIDE, floor


def _weave_opening(loom: Loom, floor: int, tolls_by_rank: Ints) -> bool:
    """The highest ranks are planned to the win, so that the opening leaves them well placed."""
    _aim_at_the_win(loom.errand)
    loom.errand["length"], ranks = 0, len(tolls_by_rank)
    rank = _weave_ranks(loom, ranks - 1, max(0, ranks - _FAR_SIGHTED_RANKS), tolls_by_rank)
    _cut_warp(loom, rank, floor)
    return _weave_ranks(loom, rank, 0, tolls_by_rank) < 0


def _plan_of(loom: Loom) -> Plan:
    return loom.plan[: loom.errand["length"]].tobytes()


def _until_drop(plan: Plan, cards: int) -> Plan:
    """The plan up to the step that first leaves the centre so many cards lower."""
    drops = accumulate((-1 if step >= LIFT else 1 for step in plan), initial=0)
    return next((plan[:time] for time, drop in enumerate(drops) if drop == cards), plan)


def _snagged_stock(loom: Loom) -> int:
    return int(loom.moments[loom.errand["snagged_at"]]["stock"])


def _given_up(loom: Loom) -> bool:
    return bool(loom.flag[0] or loom.errand["work"] > _MOST_WORK)


def _persist(
    loom: Loom, attempt: Callable[[Ints], bool], attempts: int, unrest: int, chance: Chance
) -> Plan | None:
    """After each snag, put random tolls on the sides around it, so that the warp changes there.

    From the first, every side has tolls of up to `unrest` moves. Each rank has its own, or all
    would crowd onto the same cheap sides.
    """
    errand, snags = loom.errand, Counter[int]()
    errand["width"], errand["tower_weight"] = _WIDTH, 100
    shape = (errand["start"]["ranks"], *errand["tolls"].shape)
    tolls = chance.integers(unrest * MOVE + 1, size=shape)
    for _ in range(min(attempts, _ATTEMPTS_IN_A_ROW)):
        if attempt(tolls):
            return _plan_of(loom)
        if _given_up(loom):
            break
        stock = _snagged_stock(loom)
        snags[stock] += 1
        # The higher a rank, the fewer its moments, and the further on is the one that matters.
        near = tolls[:, max(0, stock - snags[stock] ** 2) : stock + 3 + snags[stock]]
        near[:] = chance.integers(_TOLL * snags[stock] ** 2 + 1, size=near.shape)
    return None


def _plan_opening(loom: Loom, stock: int, chance: Chance) -> Plan:
    """A plan that leaves so many cards on the centre, and can be carried a little further."""
    attempt = partial(_weave_opening, loom, max(0, stock - _LOOK_AHEAD))
    plan = _persist(loom, attempt, _ATTEMPTS_IN_A_ROW, 2, chance) or b""
    return _until_drop(plan, loom.errand["start"]["height"][CENTRE] - stock)


def plan_win(loom: Loom, board: Struct, attempts: int, chance: Chance) -> Plan | None:
    """After a snag, settle on an opening that passes it, and go on from there."""
    errand, openings = loom.errand, [(board, b"")]
    errand["goal"], errand["work"] = won_board(board), 0
    for made in range(attempts):
        start, opening = openings[-1]
        errand["start"] = start
        _aim_at_the_win(errand)
        ending = _persist(loom, partial(_weave_all, loom), 1, min(made, 1), chance)
        if ending is not None:
            return opening + ending
        if _given_up(loom):
            break
        past_snag, height = max(0, _snagged_stock(loom) - 2), start["height"][CENTRE]
        steps = _plan_opening(loom, past_snag, chance)
        if not steps and past_snag + 1 < height:
            steps = _plan_opening(loom, int(chance.integers(past_snag + 1, height)), chance)
        if steps:
            openings.append((board_after(start, steps), opening + steps))
        else:
            del openings[max(1, len(openings) - int(chance.integers(1, 4))) :]
    return None


def plan_turn(
    loom: Loom, board: Struct, allowed: Sequence[Sequence[int]], attempts: int, chance: Chance
) -> Plan | None:
    """A plan whose last move takes the turned card off the centre, each suit on its allowed sides.

    It does not depend on the face-down cards.
    """
    errand, attempt = loom.errand, partial(_weave_all, loom)
    errand["start"] = errand["goal"] = board
    errand["start"]["pile"][CENTRE, : board["face_down"]] = 0
    errand["allowed"], errand["work"] = [sum(1 << side for side in sides) for sides in allowed], 0
    errand["exact"], errand["floor"], errand["sealed"] = False, board["face_down"], True
    for made in range(0, attempts, _ATTEMPTS_IN_A_ROW):
        if plan := _persist(loom, attempt, attempts - made, min(made, 2), chance):
            return plan
    # Suits that never leave their halves never clash, so from a split position nothing snags.
    errand["confined"] = True
    plan = _persist(loom, attempt, 1, 0, chance)
    errand["confined"] = False
    return plan
