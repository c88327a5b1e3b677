"""Plans one turn, and proves its exit safe by answering every order of the unseen cards.

free ranks   so many of the lowest ranks may end the turn as strays
carrier      a card lifted onto the turned one, so that cards which clash with that can travel
answer       moves that make the position split with the turned card still on the centre; or a turn

An exit is safe if every unseen card's answer ends in a split position or in a safe exit. An answer
depends on the blinded position alone, and each is replayed on the rules. So a part of a proof is a
proof too, of less work: the next hint can always find it again. `split` and `exits` have the rest
of the words.
"""

from collections.abc import Iterable

from podarki.solvers.cards import rank_of, suit_of
from podarki.solvers.kernels.bits import lowest_bit, popcount, random_below
from podarki.solvers.kernels.jit import inline, inner, jit
from podarki.solvers.kernels.structs import Struct, Structs, array
from podarki.solvers.khrest.blind.exits import (
    ALLOWED,
    SIDES,
    WAYS,
    cards_by_side,
    nearest_way,
    stray_ranks,
    strays_of,
)
from podarki.solvers.khrest.board import (
    MOST_CARDS,
    NO_CARD,
    Board,
    copy_board,
    may_step,
    pile_in_order,
    take_step,
    top_of,
)
from podarki.solvers.khrest.planner.insert_rank import insert_rank
from podarki.solvers.khrest.planner.workspace import MOVE, Planning, Task, Workspace
from podarki.solvers.khrest.rules import CENTRE, LIFT, Plan

ALL_RANKS = 13
NO_CARRIER = -1

_MOST_WORK = 5_000_000  # about a second, which only the largest decks can need
_ABOVE_ALL = 4 * 14  # a floor stands in the planner's board as a card of this rank
_WIDTH = MOVE  # many narrow tries gain more than a few wide ones
_TOWER = 250  # percent: over the turned card, towers are dearer than the planner thinks
_HIGHEST_PENALTY = 250
_CLEARING_ATTEMPTS = 40
_GATHERING = 30  # percent of the attempts

MOST_WORK = 400_000
"""The planner's states for one proof: about 40 ms."""

_NONE, _SPLIT, _TURN = range(3)
_MOST_PENDING = 64
_WORK_OF_AN_ANSWER = 30
_ATTEMPTS = 3


class TurnPlanning(Struct):
    task: Task
    planning: Planning
    rng: int
    confined_ranks: int  # so many, from the turned card's down, never leave their halves


@inline
def _turned_card(board: Board) -> int:
    card: int = board.pile[CENTRE, board.face_down] if board.height[CENTRE] else NO_CARD
    return card


@inline
def _run_start(board: Board, side: int) -> int:
    level: int = max(board.height[side] - 1, 0)
    while level and rank_of(board.pile[side, level - 1]) >= rank_of(board.pile[side, level]):
        level -= 1
    return level


@inner
def _set_start(turn: TurnPlanning, board: Board) -> None:
    """What is planned next depends on this board alone."""
    start = turn.task.start
    copy_board(board, start)
    turn.task.width, turn.rng = _WIDTH, 0
    for side in range(4):
        level = _run_start(board, side)
        for below in range(level):
            start.pile[side, below] = _ABOVE_ALL + suit_of(board.pile[side, level - 1])


@inner
def _draw_penalties(turn: TurnPlanning, way: int, rank: int, attempt: int) -> None:
    """The first attempt is plain. Later ones draw penalties, the heavier the higher the rank.

    Every other one is only for the other half's sides, which the plan that cannot fail never uses.
    """
    start, planning = turn.task.start, turn.planning
    own_sides = ALLOWED[way, suit_of(_turned_card(start))]
    planning.tower_weight = _TOWER
    if attempt:
        planning.tower_weight = _TOWER // 5 + random_below(turn, 3 * _TOWER // 2)
    for side in range(4):
        highest = MOVE * rank if attempt else 0
        if attempt & 1:
            highest = 0 if own_sides >> side & 1 else min(3 * rank * rank, _HIGHEST_PENALTY)
        penalty = random_below(turn, 1 + highest)
        for stock in range(start.face_down, start.height[CENTRE] + 1):
            planning.penalties[stock, side] = penalty


@inline
def _allow(task: Task, way: int, free: bool) -> None:
    for suit in range(4):
        task.allowed[suit] = (1 << task.start.sides) - 1 if free else ALLOWED[way, suit]


@inner
def _plan_exit(
    workspace: Workspace, turn: TurnPlanning, way: int, free_ranks: int, attempt: int
) -> bool:
    """Plan to lay the turned card, with every card that can move in its half, or of a free rank."""
    task, turned = turn.task, _turned_card(turn.task.start)
    task.floor, task.sealed, turn.planning.length = task.start.face_down, True, 0
    # Left alone, the planner ends wherever is nearest. A whole tower on one side may be better.
    gathers = attempt > 0 and random_below(turn, 100) < _GATHERING and not turn.confined_ranks
    which = random_below(turn, 2)
    lowest_gathered = random_below(turn, rank_of(turned) + 1)
    for rank in range(rank_of(turned), -1, -1):
        _allow(task, way, rank < free_ranks)
        task.confined = rank > rank_of(turned) - turn.confined_ranks
        for suit in range(4 if gathers and rank >= max(free_ranks, lowest_gathered) else 0):
            if 4 * rank + suit == turned:
                task.allowed[suit] = 1 << SIDES[way, suit, which]
            elif rank < rank_of(turned) and ALLOWED[way, suit] == ALLOWED[way, suit_of(turned)]:
                task.allowed[suit] = 1 << SIDES[way, suit, 1 - which]
        _draw_penalties(turn, way, rank, attempt)
        if not insert_rank(workspace, task, turn.planning, rank):
            return False
    return True


@inner
def _plan_split(
    workspace: Workspace, turn: TurnPlanning, way: int, ranks: int, carrier: int, attempt: int
) -> bool:
    """Plan to bring the lowest `ranks` ranks into their halves, and to leave the turned card.

    `carrier` is the side whose lowest card above those ranks is lifted meanwhile.
    """
    task, planning = turn.task, turn.planning
    task.floor, task.sealed, planning.length = task.start.height[CENTRE], False, 0
    turn.rng = attempt
    if carrier != NO_CARRIER:
        workspace.plan[0], workspace.plan[1], planning.length = LIFT + carrier, carrier, 2
    _allow(task, way, False)
    for rank in range(ranks - 1, -1, -1):
        _draw_penalties(turn, way, rank, attempt)
        if not insert_rank(workspace, task, planning, rank):
            return False
    return True


@jit
def _begin(turn: TurnPlanning, board: Board) -> int:
    """Gives a bit for each way to split that is worth planning for.

    That is the nearest, and any with not many more strays, if they can all move.
    """
    _set_start(turn, board)
    movable, sides = 0, cards_by_side(board)
    for side in range(4):
        for level in range(board.height[side]):
            card = turn.task.start.pile[side, level]
            if rank_of(card) <= rank_of(_turned_card(board)):
                movable |= 1 << card
    nearest = nearest_way(sides)
    ways, most = 1 << nearest, 2 * popcount(strays_of(sides, nearest)) + 1
    for way in range(WAYS):
        strays = strays_of(sides, way)
        ways |= (popcount(strays) <= most and not strays & ~movable) << way
    return ways


@jit
def _plan(workspace: Workspace, turn: TurnPlanning, way: int, free: int, attempt: int) -> bool:
    return _plan_exit(workspace, turn, way, free, attempt)


@jit
def _plan_clearing(workspace: Workspace, turn: TurnPlanning, side: int, attempt: int) -> bool:
    task = turn.task
    task.floor, task.sealed, turn.planning.length = 0, False, 0
    for suit in range(4):
        task.allowed[suit] = 0b1111 ^ 1 << side
    for rank in range(task.start.ranks - 1, -1, -1):
        _draw_penalties(turn, 0, rank, attempt)
        if not insert_rank(workspace, task, turn.planning, rank):
            return False
    return True


class TurnPlanner:
    """The same board and the same calls always give the same plans."""

    def __init__(self, workspace: Workspace, board: Board, confined_ranks: int = 0) -> None:
        self._workspace, self._turn = workspace, TurnPlanning.new()
        self._turn.confined_ranks = confined_ranks
        self._planning, self._usable = self._turn.planning, pile_in_order(board, CENTRE)
        ways = _begin(self._turn, board)
        self.ways = [way for way in range(WAYS) if ways >> way & 1 and board.sides == 4]

    def plans(self, tries: Iterable[tuple[int, int, int]]) -> list[Plan]:
        """Different turns. A try is a way to split, the free ranks, and the attempt's number."""
        plans = (self._plan(*each) for each in tries if self._usable)
        return list(dict.fromkeys(filter(None, plans)))

    def clearing(self, side: int) -> Plan | None:
        """With no stock, a plan that takes the side's run off it, and so uncovers its floor."""
        for attempt in range(_CLEARING_ATTEMPTS if self._usable else 0):
            if _plan_clearing(self._workspace, self._turn, side, attempt):
                return self._workspace.plan_of(self._planning)
        return None

    def _plan(self, way: int, free_ranks: int, attempt: int) -> Plan | None:
        space, planning = self._workspace, self._planning
        if planning.work < _MOST_WORK and _plan(space, self._turn, way, free_ranks, attempt):
            return space.plan_of(planning)
        return None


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
    _set_start(turn, board)
    for each in range(_ATTEMPTS + 4 if ranks <= rank + 1 else 0):
        carrier, attempt = (each - 1, 0) if 1 <= each <= 4 else (NO_CARRIER, max(each - 4, 0))
        if (
            (carrier == NO_CARRIER or _has_carrier(turn.task.start, carrier, ranks))
            and _plan_split(workspace, turn, way, ranks, carrier, attempt)
            and _replay(workspace, turn, board, after)
            and after.height[CENTRE] == height
            and not _strays(after)
        ):
            return _SPLIT
    # The turned card goes to its half if it can, and else anywhere.
    for free_ranks in min(ranks, rank), rank + 1:
        if (
            height
            and _plan_exit(workspace, turn, way, free_ranks, 0)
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
