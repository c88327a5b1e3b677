"""Proves a position with strays safe, by answering every order of the unseen cards.

answer   moves that make the position split with the turned card still on the centre, or else a turn

An exit is safe if every unseen card's answer ends in a split position or in a safe exit. An answer
depends on the blinded position alone, and each is replayed on the rules. So a part of a proof is a
proof too, of less work: the next hint can always find it again.
"""

from podarki.solvers.cards import rank_of, suit_of
from podarki.solvers.kernels.bits import lowest_bit
from podarki.solvers.kernels.jit import inline, inner, jit
from podarki.solvers.kernels.structs import Struct, Structs, array
from podarki.solvers.khrest.blind.halves import cards_by_side, nearest_way, stray_ranks, strays_of
from podarki.solvers.khrest.blind.turns.planner import (
    NO_CARRIER,
    TurnPlanning,
    plan_exit,
    plan_split,
    set_start,
)
from podarki.solvers.khrest.board import MOST_CARDS, Board, copy_board, may_step, take_step, top_of
from podarki.solvers.khrest.planner.workspace import Workspace
from podarki.solvers.khrest.plans import Plan
from podarki.solvers.khrest.rules import CENTRE

MOST_WORK = 400_000
"""The planner's states for one proof: about 40 ms."""

_NONE, _SPLIT, _TURN = range(3)
_MOST_PENDING = 64
_WORK_OF_AN_ANSWER = 30
_ATTEMPTS = 3


class _Proof(Struct):
    turn: TurnPlanning
    exit: Board
    asked: Board  # the exit, with one of its unseen cards turned
    pending: Structs[Board] = array(_MOST_PENDING + 1)  # exits still to be proved


@inline
def _strays(board: Board) -> int:
    sides = cards_by_side(board)
    return strays_of(sides, nearest_way(sides))


@inner
def _replay(workspace: Workspace, turn: TurnPlanning, board: Board, after: Board) -> bool:
    """Whether the plan is legal, and makes no move once the next card is turned."""
    copy_board(board, after)
    for time in range(turn.planning.length):
        if after.face_down < board.face_down or not may_step(after, workspace.plan[time]):
            return False
        take_step(after, workspace.plan[time])
    return True


@inline
def _has_carrier(start: Board, side: int, ranks: int) -> bool:
    """Whether its lowest card above so many ranks fits the turned card, in the other colour."""
    level, turned = start.height[side] - 1, top_of(start, CENTRE)
    while level >= 0 and rank_of(start.pile[side, level]) < ranks:
        level -= 1
    if level < 0 or not start.height[CENTRE]:
        return False
    card = start.pile[side, level]
    return rank_of(card) <= rank_of(turned) and suit_of(card) ^ suit_of(turned) > 1


@inner
def _answer(workspace: Workspace, turn: TurnPlanning, board: Board, after: Board) -> int:
    """Leaves the moves in the workspace, and the position that they lead to in `after`."""
    sides = cards_by_side(board)
    way, height = nearest_way(sides), board.height[CENTRE]
    ranks, rank = stray_ranks(strays_of(sides, way)), rank_of(top_of(board, CENTRE))
    turn.planning.work += _WORK_OF_AN_ANSWER
    set_start(turn, board)
    for each in range(_ATTEMPTS + 4 if ranks <= rank + 1 else 0):
        carrier, attempt = (each - 1, 0) if 1 <= each <= 4 else (NO_CARRIER, max(each - 4, 0))
        if (
            (carrier == NO_CARRIER or _has_carrier(turn.task.start, carrier, ranks))
            and plan_split(workspace, turn, way, ranks, carrier, attempt)
            and _replay(workspace, turn, board, after)
            and after.height[CENTRE] == height
            and not _strays(after)
        ):
            return _SPLIT
    # The turned card goes to its half if it can, and else anywhere.
    for free_ranks in min(ranks, rank), rank + 1:
        if (
            height
            and plan_exit(workspace, turn, way, free_ranks, 0)
            and _replay(workspace, turn, board, after)
            and after.height[CENTRE] < height
        ):
            return _TURN
    return _NONE


@inline
def _turn_card(board: Board, unseen: int, card: int) -> None:
    """The others lie beneath it as in a blinded position."""
    level = 0
    for other in range(MOST_CARDS - 1, -1, -1):
        if other != card and unseen >> other & 1:
            board.pile[CENTRE, level] = other
            level += 1
    board.pile[CENTRE, level] = card


@jit
def _prove(workspace: Workspace, proof: _Proof, board: Board, most_work: int) -> bool:
    turn, asked, count = proof.turn, proof.asked, 1
    turn.planning.work = 0
    copy_board(board, proof.pending[0])
    while count:
        count -= 1
        copy_board(proof.pending[count], asked)
        if not _strays(asked):
            continue
        unseen = split_suits = 0
        for level in range(asked.height[CENTRE]):
            unseen |= 1 << asked.pile[CENTRE, level]
        if not unseen and _answer(workspace, turn, asked, proof.pending[count]) != _SPLIT:
            return False
        left = unseen
        while left:
            card = lowest_bit(left)
            left &= left - 1
            # Whatever can travel over a card can travel over a higher one of its suit.
            if split_suits >> suit_of(card) & 1:
                continue
            _turn_card(asked, unseen, card)
            answer = _answer(workspace, turn, asked, proof.pending[count])
            split_suits |= (answer == _SPLIT) << suit_of(card)
            count += answer == _TURN
            if answer == _NONE or count > _MOST_PENDING or turn.planning.work > most_work:
                return False
    return True


@jit
def _first_answer(workspace: Workspace, proof: _Proof, board: Board) -> int:
    return _answer(workspace, proof.turn, board, proof.exit)


class SafetyProver:
    """False, or None, proves nothing."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._proof = workspace, _Proof.new()

    def is_safe(self, after: Board, most_work: int = MOST_WORK) -> bool:
        """Judge the exit that led to `after`, without looking at the card that it turned."""
        return after.sides == 4 and _prove(self._workspace, self._proof, after, most_work)

    def answer(self, board: Board) -> Plan | None:
        """The answer to a blinded board's turned card, if it ends split or in a safe exit."""
        if board.sides < 4 or board.height[CENTRE] > board.face_down + 1:
            return None
        kind = _first_answer(self._workspace, self._proof, board)
        plan = self._workspace.plan_of(self._proof.turn.planning)
        if kind == _SPLIT or (kind == _TURN and self.is_safe(self._proof.exit)):
            return plan
        return None
