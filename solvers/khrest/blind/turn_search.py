"""Chooses a turn that ends in a split position, for the fewest moves now and to come."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from podarki.solvers.cards import rank_of, suit_of
from podarki.solvers.kernels.jit import inner, jit
from podarki.solvers.kernels.rng import random_below
from podarki.solvers.khrest.blind.exits import Boards, Exits, copies
from podarki.solvers.khrest.blind.halves import ALLOWED, WAYS, run_start, ways_for
from podarki.solvers.khrest.blind.network import Network, evaluate
from podarki.solvers.khrest.board import Board, board_after, pile_in_order, take_steps
from podarki.solvers.khrest.planner.insert_rank import insert_rank
from podarki.solvers.khrest.planner.workspace import (
    MOVE,
    Planning,
    RandomStream,
    Task,
    Workspace,
    task_within,
)
from podarki.solvers.khrest.plans import Plan
from podarki.solvers.khrest.rules import CENTRE

NEARBY = 600
"""The positions to search in every turn. They hold most turns of up to ten moves."""

_SURE_MOVE = 2  # a move made now outweighs one estimated, or moves would chase the network's errors
_SHORT = 4  # the planner seldom betters a turn of so few moves
_TRIES = 6
_MOVES_A_TRY, _MOST_TRIES = 6, 30  # the longer a turn, the more another try may save
_MOST_EXITS = 20_000
_STARTS = 24
_MOST_WORK = 5_000_000  # about a second, which only the largest decks can need
_ABOVE_ALL = 4 * 14  # a floor stands in the planner's board as a card of this rank
_WIDTH = MOVE  # many narrow tries gain more than a few wide ones
_TOWER = 250  # percent: over the turned card, towers are dearer than the planner thinks
_HIGHEST_PENALTY = 250


class Turn(NamedTuple):
    plan: Plan
    to_come: float
    """The estimate of the moves after it."""
    way: int | None
    """How its exit is split, as a number in `ALL_HALVES`."""

    @property
    def cost(self) -> float:
        return len(self.plan) + self.to_come


@jit
def _cover_floors(start: Board) -> None:
    for side in range(4):
        level = run_start(start, side)
        for below in range(level):
            start.pile[side, below] = _ABOVE_ALL + suit_of(start.pile[side, level - 1])


@jit
def _open_ways(board: Board) -> int:
    """A bit for each way to split that the cards which the planner cannot move allow."""
    ways, turned = (1 << WAYS) - 1, board.pile[CENTRE, board.face_down]
    for side in range(4):
        floor = run_start(board, side)
        for level in range(board.height[side]):
            card = board.pile[side, level]
            if level < floor or rank_of(card) > rank_of(turned):
                ways &= ways_for(card, side)
    return ways


@inner
def _draw_penalties(
    task: Task, planning: Planning, stream: RandomStream, rank: int, attempt: int
) -> None:
    """The first attempt is plain. Later ones draw penalties, the heavier the higher the rank.

    Every other one is only for the other half's sides, which the plan that cannot fail never uses.
    """
    start = task.start
    own_sides = task.allowed[suit_of(start.pile[CENTRE, start.face_down])]
    planning.tower_weight = _TOWER
    if attempt:
        planning.tower_weight = _TOWER // 5 + random_below(stream, 3 * _TOWER // 2)
    for side in range(4):
        highest = MOVE * rank if attempt else 0
        if attempt & 1:
            highest = 0 if own_sides >> side & 1 else min(3 * rank * rank, _HIGHEST_PENALTY)
        penalty = random_below(stream, 1 + highest)
        for stock in range(start.face_down, start.height[CENTRE] + 1):
            planning.penalties[stock, side] = penalty


@jit
def _plan_turn(
    workspace: Workspace, task: Task, planning: Planning, stream: RandomStream, attempt: int
) -> bool:
    planning.length = 0
    for rank in range(rank_of(task.start.pile[CENTRE, task.start.face_down]), -1, -1):
        _draw_penalties(task, planning, stream, rank, attempt)
        if not insert_rank(workspace, task, planning, rank):
            return False
    return True


class TurnPlanner:
    """The planner, set to end one turn. The same board always gets the same plans."""

    def __init__(self, workspace: Workspace, board: Board) -> None:
        self._workspace, self._start = workspace, board.copy()
        self._planning, self._stream = Planning.new(), RandomStream.new()
        self._usable = pile_in_order(board, CENTRE)
        open_ways = _open_ways(board) if board.sides == 4 else 0
        self.ways = [way for way in range(WAYS) if open_ways >> way & 1]
        _cover_floors(self._start)

    def plans(self, ways: Sequence[int | None], attempts: Iterable[int] = (0,)) -> list[Plan]:
        """Different turns that end split in these ways; None stands for any exit at all."""
        tasks = list(map(self._task, ways)) if self._usable else []
        plans = (self._plan(task, attempt) for attempt in attempts for task in tasks)
        return list(dict.fromkeys(filter(None, plans)))

    def _task(self, way: int | None) -> Task:
        allowed = (1 << self._start.sides) - 1 if way is None else ALLOWED[way]
        floor = self._start.face_down
        return task_within(self._start, allowed, width=_WIDTH, floor=floor, sealed=True)

    def _plan(self, task: Task, attempt: int) -> Plan | None:
        space, planning = self._workspace, self._planning
        if planning.work < _MOST_WORK and _plan_turn(space, task, planning, self._stream, attempt):
            return space.plan_of(planning)
        return None


def boards_after(board: Board, plans: list[Plan]) -> Boards:
    boards = copies(board, len(plans))
    for later, plan in zip(boards, plans, strict=True):
        take_steps(later, np.frombuffer(bytearray(plan), np.uint8))
    return boards


def _best(turns: Iterable[Turn | None]) -> Turn | None:
    split = (turn for turn in turns if turn and turn.to_come < np.inf)
    return min(split, key=lambda turn: _SURE_MOVE * len(turn.plan) + turn.to_come, default=None)


def _planned(board: Board, plans: list[Plan], network: Network) -> list[Turn]:
    to_come, ways = evaluate(boards_after(board, plans), network)
    return list(map(Turn, plans, to_come.tolist(), ways.tolist()))


def _best_searched(exits: Exits, network: Network) -> Turn | None:
    numbers = exits.numbers[:_MOST_EXITS]
    if not len(numbers):
        return None
    to_come, ways = evaluate(exits.boards(numbers), network)
    best = int(np.argmin(to_come + _SURE_MOVE * exits.links["moves"][numbers]))
    return _best([Turn(exits.plan_to(numbers[best]), float(to_come[best]), int(ways[best]))])


def choose_turn(workspace: Workspace, exits: Exits, network: Network) -> Turn | None:
    """The best of the searched split exits and of the planner's. None proves nothing."""
    board, best = exits.start, _best_searched(exits, network)
    if exits.exhausted or (best and len(best.plan) <= _SHORT):
        return best
    planner = TurnPlanner(workspace, board)
    best = _best([best, *_planned(board, planner.plans(planner.ways), network)])
    attempts = range(1, 2 + min(len(best.plan) // _MOVES_A_TRY, _MOST_TRIES) if best else _TRIES)
    varied = planner.plans([best.way] if best else planner.ways, attempts)
    return _best([best, *_planned(board, varied, network)])


def cut_short(workspace: Workspace, board: Board, plain: Plan, network: Network) -> Turn:
    """The plain turn, of perhaps thousands of moves, with the planner's end where it has one."""
    (best,) = _planned(board, [plain], network)
    made = 0
    while made < len(best.plan) - 1 and not workspace.stopped:
        planner = TurnPlanner(workspace, board_after(board, plain[:made]))
        ends = planner.plans([best.way], range(_TRIES))
        turns = _planned(board, [plain[:made] + end for end in ends], network)
        best = min([best, *turns], key=lambda turn: len(turn.plan))
        made += 1 + made // 2
    return best


def choose_distant_turn(workspace: Workspace, exits: Exits, network: Network) -> Turn | None:
    """Also plans from positions all over the search, to pass a place that stops the planner."""
    if best := _best_searched(exits, network):
        return best
    if exits.exhausted:
        return None
    inside = np.flatnonzero(~exits.turns)
    numbers = inside[np.geomspace(1, len(inside), _STARTS).astype(np.int64) - 1]
    for number, board in zip(numbers, exits.boards(numbers), strict=True):
        planner = TurnPlanner(workspace, board)
        if turn := _best(_planned(board, planner.plans(planner.ways), network)):
            return turn._replace(plan=exits.plan_to(number) + turn.plan)
    return None
