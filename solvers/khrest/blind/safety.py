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
from podarki.solvers.kernels.bits import popcount, random_below, set_bits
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
    may_step,
    pile_in_order,
    take_step,
    top_of,
)
from podarki.solvers.khrest.planner.insertion import MOVE, Planning, Task, Workspace, insert_rank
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
def _set_start(planning: Planning, board: Board) -> None:
    """What is planned next depends on this board alone."""
    task = planning.task
    task.start, task.width, planning.rng = board, _WIDTH, 0
    for side in range(4):
        level = _run_start(board, side)
        for below in range(level):
            task.start.pile[side, below] = _ABOVE_ALL + suit_of(board.pile[side, level - 1])


@inner
def _insert(workspace: Workspace, planning: Planning, way: int, rank: int, attempt: int) -> bool:
    """The first attempt is plain. Later ones draw penalties, the heavier the higher the rank.

    Every other one is only for the other half's sides, which the plan that cannot fail never uses.
    """
    start = planning.task.start
    own_sides = ALLOWED[way, suit_of(_turned_card(start))]
    planning.tower_weight = _TOWER
    if attempt:
        planning.tower_weight = _TOWER // 5 + random_below(planning, 3 * _TOWER // 2)
    for side in range(4):
        highest = MOVE * rank if attempt else 0
        if attempt & 1:
            highest = 0 if own_sides >> side & 1 else min(3 * rank * rank, _HIGHEST_PENALTY)
        penalty = random_below(planning, 1 + highest)
        for stock in range(start.face_down, start.height[CENTRE] + 1):
            planning.penalties[stock, side] = penalty
    return insert_rank(workspace, planning, rank)


@inline
def _allow(task: Task, way: int, free: bool) -> None:
    for suit in range(4):
        task.allowed[suit] = (1 << task.start.sides) - 1 if free else ALLOWED[way, suit]


@inner
def _plan_exit(
    workspace: Workspace, planning: Planning, way: int, free_ranks: int, confined: int, attempt: int
) -> bool:
    """Plan to lay the turned card, with every card that can move in its half, or of a free rank.

    So many ranks, from the turned card's down, are `confined`: they never leave their halves.
    """
    task, turned = planning.task, _turned_card(planning.task.start)
    task.floor, task.sealed, planning.length = task.start.face_down, True, 0
    # Left alone, the planner ends wherever is nearest. A whole tower on one side may be better.
    gathers = attempt > 0 and random_below(planning, 100) < _GATHERING and not confined
    which = random_below(planning, 2)
    lowest_gathered = random_below(planning, rank_of(turned) + 1)
    for rank in range(rank_of(turned), -1, -1):
        _allow(task, way, rank < free_ranks)
        task.confined = rank > rank_of(turned) - confined
        for suit in range(4 if gathers and rank >= max(free_ranks, lowest_gathered) else 0):
            if 4 * rank + suit == turned:
                task.allowed[suit] = 1 << SIDES[way, suit, which]
            elif rank < rank_of(turned) and ALLOWED[way, suit] == ALLOWED[way, suit_of(turned)]:
                task.allowed[suit] = 1 << SIDES[way, suit, 1 - which]
        if not _insert(workspace, planning, way, rank, attempt):
            return False
    return True


@inner
def _plan_split(
    workspace: Workspace, planning: Planning, way: int, ranks: int, carrier: int, attempt: int
) -> bool:
    """Plan to bring the lowest `ranks` ranks into their halves, and to leave the turned card.

    `carrier` is the side whose lowest card above those ranks is lifted meanwhile.
    """
    task = planning.task
    task.floor, task.sealed, planning.length = task.start.height[CENTRE], False, 0
    planning.rng = attempt
    if carrier != NO_CARRIER:
        workspace.plan[0], workspace.plan[1], planning.length = LIFT + carrier, carrier, 2
    _allow(task, way, False)
    for rank in range(ranks - 1, -1, -1):
        if not _insert(workspace, planning, way, rank, attempt):
            return False
    return True


@jit
def _begin(planning: Planning, board: Board) -> int:
    """Gives a bit for each way to split that is worth planning for.

    That is the nearest, and any with not many more strays, if they can all move.
    """
    _set_start(planning, board)
    movable, sides = 0, cards_by_side(board)
    for side in range(4):
        for level in range(board.height[side]):
            card = planning.task.start.pile[side, level]
            if rank_of(card) <= rank_of(_turned_card(board)):
                movable |= 1 << card
    nearest = nearest_way(sides)
    ways, most = 1 << nearest, 2 * popcount(strays_of(sides, nearest)) + 1
    for way in range(WAYS):
        strays = strays_of(sides, way)
        ways |= (popcount(strays) <= most and not strays & ~movable) << way
    return ways


@jit
def _plan(
    workspace: Workspace, planning: Planning, way: int, free: int, confined: int, attempt: int
) -> bool:
    return _plan_exit(workspace, planning, way, free, confined, attempt)


@jit
def _plan_clearing(workspace: Workspace, planning: Planning, side: int, attempt: int) -> bool:
    task = planning.task
    task.floor, task.sealed, planning.length = 0, False, 0
    for suit in range(4):
        task.allowed[suit] = 0b1111 ^ 1 << side
    for rank in range(task.start.ranks - 1, -1, -1):
        if not _insert(workspace, planning, 0, rank, attempt):
            return False
    return True


class TurnPlanner:
    """The same board and the same calls always give the same plans."""

    def __init__(self, workspace: Workspace, board: Board, confined_ranks: int = 0) -> None:
        self._workspace, self._planning = workspace, Planning.new()
        self._confined_ranks, self._usable = confined_ranks, pile_in_order(board, CENTRE)
        ways = _begin(self._planning, board)
        self.ways = [way for way in range(WAYS) if ways >> way & 1 and board.sides == 4]

    def plans(self, tries: Iterable[tuple[int, int, int]]) -> list[Plan]:
        """Different turns. A try is a way to split, the free ranks, and the attempt's number."""
        plans = (self._plan(*each) for each in tries if self._usable)
        return list(dict.fromkeys(filter(None, plans)))

    def clearing(self, side: int) -> Plan | None:
        """With no stock, a plan that takes the side's run off it, and so uncovers its floor."""
        for attempt in range(_CLEARING_ATTEMPTS if self._usable else 0):
            if _plan_clearing(self._workspace, self._planning, side, attempt):
                return self._workspace.plan_of(self._planning)
        return None

    def _plan(self, way: int, free_ranks: int, attempt: int) -> Plan | None:
        space, planning = self._workspace, self._planning
        if planning.work >= _MOST_WORK:
            return None
        found = _plan(space, planning, way, free_ranks, self._confined_ranks, attempt)
        return space.plan_of(planning) if found else None


class _Proof(Struct):
    planning: Planning
    asked: Board  # an exit, with one of its unseen cards turned
    after: Board  # where its answer leads
    pending: Structs[Board] = array(_MOST_PENDING + 1)  # exits still to be proved


@inline
def _strays(board: Board) -> int:
    sides = cards_by_side(board)
    return strays_of(sides, nearest_way(sides))


@inner
def _replay(workspace: Workspace, proof: _Proof) -> bool:
    """Whether the plan is legal, and makes no move once the next card is turned."""
    proof.after = proof.asked
    after, face_down = proof.after, proof.asked.face_down
    for time in range(proof.planning.length):
        if after.face_down < face_down or not may_step(after, workspace.plan[time]):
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
def _answer(workspace: Workspace, proof: _Proof) -> int:
    """To the board that is asked. Leaves the moves in the workspace."""
    planning, board, after = proof.planning, proof.asked, proof.after
    sides = cards_by_side(board)
    way, height = nearest_way(sides), board.height[CENTRE]
    ranks, rank = stray_ranks(strays_of(sides, way)), rank_of(top_of(board, CENTRE))
    planning.work += _WORK_OF_AN_ANSWER
    _set_start(planning, board)
    for each in range(_ATTEMPTS + 4 if ranks <= rank + 1 else 0):
        carrier, attempt = (each - 1, 0) if 1 <= each <= 4 else (NO_CARRIER, max(each - 4, 0))
        if (
            (carrier == NO_CARRIER or _has_carrier(planning.task.start, carrier, ranks))
            and _plan_split(workspace, planning, way, ranks, carrier, attempt)
            and _replay(workspace, proof)
            and after.height[CENTRE] == height
            and not _strays(after)
        ):
            return _SPLIT
    # The turned card goes to its half if it can, and else anywhere.
    for free_ranks in min(ranks, rank), rank + 1:
        if (
            height
            and _plan_exit(workspace, planning, way, free_ranks, 0, 0)
            and _replay(workspace, proof)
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
    planning, asked, count = proof.planning, proof.asked, 1
    planning.work, proof.pending[0] = 0, board
    while count:
        count -= 1
        proof.asked = proof.pending[count]
        if not _strays(asked):
            continue
        unseen = split_suits = 0
        for level in range(asked.height[CENTRE]):
            unseen |= 1 << asked.pile[CENTRE, level]
        if not unseen and _answer(workspace, proof) != _SPLIT:
            return False
        for card in set_bits(unseen):
            # Whatever can travel over a card can travel over a higher one of its suit.
            if split_suits >> suit_of(card) & 1:
                continue
            _turn_card(asked, unseen, card)
            answer = _answer(workspace, proof)
            split_suits |= (answer == _SPLIT) << suit_of(card)
            if answer == _TURN:
                proof.pending[count], count = proof.after, count + 1
            if answer == _NONE or count > _MOST_PENDING or planning.work > most_work:
                return False
    return True


@jit
def _first_answer(workspace: Workspace, proof: _Proof, board: Board) -> int:
    proof.asked = board
    return _answer(workspace, proof)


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
        plan = self._workspace.plan_of(self._proof.planning)
        if kind == _SPLIT or (kind == _TURN and self.is_safe(self._proof.after)):
            return plan
        return None
