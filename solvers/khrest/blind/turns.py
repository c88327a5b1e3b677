"""Chooses a safe turn, for the fewest moves now and to come; and the ending, which hides nothing.

About half of a blind game's moves are made in the ending.
"""

from itertools import product
from typing import NamedTuple

import numpy as np

from podarki.solvers.budget import Budget
from podarki.solvers.cards import rank_of
from podarki.solvers.khrest.blind.exits import Turn, boards_after
from podarki.solvers.khrest.blind.judges import Judge
from podarki.solvers.khrest.blind.safety import ALL_RANKS, MOST_WORK, SafetyProver, TurnPlanner
from podarki.solvers.khrest.board import Board, board_after, board_of
from podarki.solvers.khrest.exact.bfs import ALL_EXITS, SearchTree, bfs
from podarki.solvers.khrest.heuristics import NORMAL, QUICK, Heuristics
from podarki.solvers.khrest.planner.insertion import Workspace
from podarki.solvers.khrest.planner.planner import plan_win
from podarki.solvers.khrest.rules import CENTRE, Plan, Position, follow
from podarki.solvers.khrest.split import (
    Halves,
    free_floors,
    place_plainly,
    split_halves,
    win_plainly,
)

_DEEP = 30  # moves
_WHILE_NARROW = ALL_EXITS._replace(widest=1000)
_SHORT = 4  # the planner seldom betters a turn of so few moves
_TRIES = 6
_LOWER_UNSEEN = 3  # cards that may be lower than a stray: a proof must try them in every order
_PROOFS = 4
_MOST_EXITS, _MOST_REPLAYED = 20_000, 2_000_000
_STARTS = 24


class Care(NamedTuple):
    nearby: int
    """Positions to search breadth first: 600 hold most turns of up to ten moves."""
    tries_a_move: float
    """Of the planner. The longer a turn, the more another try may save."""
    most_tries: int
    width: int
    """Of the beam."""
    proof_work: int = 2000
    """For each move that the strays promise to save."""


HASTY = Care(600, 0.3, 40, width=16)
"""Enough to show that there is a safe turn."""
THOROUGH = Care(2000, 0.8, 60, width=200)


def _free_ranks(board: Board) -> int:
    unseen = np.sort(board.pile[CENTRE, : board.face_down]).tolist()
    return rank_of(unseen[_LOWER_UNSEEN]) + 1 if len(unseen) > _LOWER_UNSEEN else board.ranks


def _movable_ranks(board: Board) -> int:
    return rank_of(int(board.pile[CENTRE, board.face_down])) + 1


def _left_free(attempt: int, most: int) -> int:
    """Half of the attempts end split, and the others leave ever fewer ranks free."""
    return (attempt >> 1 & 1) * (most - (attempt >> 2) % most)


class TurnChooser:
    def __init__(
        self, workspace: Workspace, prover: SafetyProver, judge: Judge, care: Care
    ) -> None:
        self._workspace, self._prover, self._judge, self._care = workspace, prover, judge, care

    def _cost(self, turn: Turn) -> float:
        return self._judge.sure_move * len(turn.plan) + turn.to_come

    def choose(self, position: Position) -> Turn | None:
        """For a blinded position with a stock. None proves nothing.

        There is always a turn if the position is split, or follows an exit that was proved safe.
        """
        board = board_of(position)
        free_ranks = _free_ranks(board)
        offered = self._judge.turns(board, free_ranks, self._care.width, self._workspace.flag)
        turn = self._best_safe(board, offered)
        turn = turn or self._best_safe(board, self._candidates(self._explore(board), free_ranks))
        if turn or self._workspace.stopped:
            return turn
        if halves := split_halves(position):
            return self._confined(board, place_plainly(position, halves))
        if (answer := self._prover.answer(board)) is None:
            return None
        after = follow(position, answer)
        if after.stock != position.stock:
            return self._planned(board, [answer], ALL_RANKS)[0]
        rest = self.choose(after)
        return rest and rest._replace(plan=answer + rest.plan)

    def _explore(self, board: Board) -> SearchTree:
        """A search that is deep while still small has met a tower, and may well be finished."""
        search = bfs(board, self._care.nearby, self._workspace.flag, ALL_EXITS)
        if search.exhausted or search.links[-1].moves < _DEEP:
            return search
        return bfs(board, 2 * len(self._workspace.plan), self._workspace.flag, _WHILE_NARROW)

    def choose_distant(self, search: SearchTree) -> Turn | None:
        """A split exit. It also plans from all over the search, to pass what stops the planner."""
        if searched := self._searched(search, 0):
            return searched[0]
        if search.exhausted:
            return None
        inside = np.flatnonzero(search.links["face_down"] == search.start.face_down)
        numbers = inside[np.geomspace(1, len(inside), _STARTS).astype(np.int64) - 1]
        for number, board in zip(numbers, search.boards(numbers), strict=True):
            planner = TurnPlanner(self._workspace, board)
            if turns := self._planned(board, planner.plans(product(planner.ways, [0], [0])), 0):
                turn = min(turns, key=self._cost)
                return turn._replace(plan=search.plan_to(number) + turn.plan)
        return None

    def _planned(self, board: Board, plans: list[Plan], free_ranks: int) -> list[Turn]:
        estimates = self._judge.estimate(boards_after(board, plans), free_ranks)
        turns = map(Turn, plans, *(column.tolist() for column in estimates))
        return [turn for turn in turns if turn.to_come < np.inf]

    def _searched(self, search: SearchTree, free_ranks: int) -> list[Turn]:
        """The best exit with each highest stray, as far as the best split one."""
        most = min(_MOST_EXITS, 2 + _MOST_REPLAYED // (1 + search.links[-1].moves))
        numbers = search.exits[:most]
        if not len(numbers):
            return []
        to_come, ways, strays = self._judge.estimate(search.boards(numbers), free_ranks)
        costs = to_come + self._judge.sure_move * search.links["moves"][numbers]
        turns: dict[int, Turn] = {}
        for each in np.argsort(costs, kind="stable")[: np.isfinite(costs).sum()].tolist():
            if (key := int(strays[each]).bit_length()) not in turns:
                plan = search.plan_to(numbers[each])
                turns[key] = Turn(plan, float(to_come[each]), int(ways[each]), int(strays[each]))
            if not key:
                break
        return list(turns.values())

    def _candidates(self, search: SearchTree, free_ranks: int) -> list[Turn]:
        board, turns = search.start, self._searched(search, free_ranks)
        all_short = all(len(turn.plan) <= _SHORT for turn in turns)
        if search.exhausted or (turns and all_short and not turns[-1].strays):
            return turns
        planner = TurnPlanner(self._workspace, board)
        most_free = min(free_ranks, _movable_ranks(board))

        def plan(ways: list[int], attempts: range) -> list[Turn]:
            tries = ((way, _left_free(each, most_free), each) for each in attempts for way in ways)
            return self._planned(board, planner.plans(tries), free_ranks)

        turns += plan(planner.ways, range(1))
        if not turns:
            return plan(planner.ways, range(1, _TRIES))
        best = min(turns, key=lambda turn: (turn.strays > 0, self._cost(turn)))
        tries = min(round(self._care.tries_a_move * len(best.plan)), self._care.most_tries)
        return turns + plan([best.way or 0], range(1, 4 + tries))

    def _best_safe(self, board: Board, turns: list[Turn]) -> Turn | None:
        split = min((turn for turn in turns if not turn.strays), key=self._cost, default=None)
        # Exits with the same highest stray mostly fail alike.
        failed: set[int] = set()
        for turn in sorted(turns, key=self._cost):
            if not turn.strays or len(failed) == _PROOFS:
                break
            if turn.highest_stray in failed:
                continue
            saved = self._cost(split) - self._cost(turn) if split else np.inf
            work = int(min(self._care.proof_work * saved, MOST_WORK))
            if self._prover.is_safe(board_after(board, turn.plan), work):
                return turn
            failed.add(turn.highest_stray)
        return split

    def _confined(self, board: Board, plain: Plan) -> Turn:
        """Keep ever more high ranks to their half, where they lead the low ones into no dead end.

        The plain turn keeps them all there, and may take a thousand times as many moves.
        """
        (fallback,) = self._planned(board, [plain], 0)
        turns: list[Turn] = []
        for ranks in range(1, _movable_ranks(board) + 1):
            planner, enough = TurnPlanner(self._workspace, board, ranks), bool(turns)
            plans = planner.plans(product([fallback.way or 0], [0], range(_TRIES)))
            turns += self._planned(board, plans, 0)
            if enough:
                break
        return min([fallback, *turns], key=self._cost)


def find_ending(position: Position, budget: Budget, safety: SafetyProver) -> Plan | None:
    """A winning plan, at quick effort. A split or safe position has one, if the budget lasts."""
    board, heuristics = board_of(position), Heuristics(budget)
    if found := heuristics.find(board, QUICK):
        return found.plan
    if halves := split_halves(position):
        return _last_resort(position, halves, heuristics)
    if opening := safety.answer(board):
        rest = find_ending(follow(position, opening), budget, safety)
        return None if rest is None else opening + rest
    return None


def _last_resort(position: Position, halves: Halves, heuristics: Heuristics) -> Plan | None:
    """The plain way cannot fail, but may take millions of moves, so much else is worth a try."""
    board = board_of(position)
    if plan := heuristics.beam(board, NORMAL.widths(board).improving[:1]):
        return plan
    # The wild beam cannot dig its aces out from under a tall tower, but the planner can.
    planner, tallest = TurnPlanner(heuristics.workspace, board), int(board.height.argmax())
    opening = planner.clearing(tallest) if board.wild and tallest != CENTRE else None
    if opening and (found := heuristics.find(board_after(board, opening), QUICK)):
        return opening + found.plan
    if heuristics.budget.stopped:
        return None
    opening = free_floors(position, halves)
    position = follow(position, opening)
    plan = plan_win(heuristics.workspace, board_of(position), QUICK.attempts, heuristics.rng)
    return None if heuristics.budget.stopped else opening + (plan or win_plainly(position, halves))
