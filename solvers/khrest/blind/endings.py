"""Wins a position with no stock. About half of a blind game's moves are made here.

The solver's beam seldom meets two sorted halves in its own solutions, and stalls on them. So with
strict aces, the same beam runs here on weights that were trained on such endings alone.
"""

from podarki.solvers.budget import Budget
from podarki.solvers.khrest.beam.search import Weights, beam_search
from podarki.solvers.khrest.blind.halves import free_floors, split_halves
from podarki.solvers.khrest.blind.network import WEIGHTS_FILE
from podarki.solvers.khrest.board import board_of, in_order
from podarki.solvers.khrest.heuristics import EFFORTS, Heuristics
from podarki.solvers.khrest.planner.planner import plan_win
from podarki.solvers.khrest.plans import Plan, follow
from podarki.solvers.khrest.rules import Position
from podarki.solvers.khrest.split import Halves, win_plainly
from podarki.solvers.learning import load_weights

WIDTH = 200  # twice the width saves about 20 moves of 400, and takes 40 ms more
_BEAM_RANKS = 10  # with strict aces, no beam sorts a larger deck often
_LONGEST = 2000
_ATTEMPTS = EFFORTS["quick"].attempts


def find_ending(
    position: Position, budget: Budget, weights: Weights | None = None, width: int = WIDTH
) -> Plan | None:
    """A winning plan. For a split position there is always one, unless the flag is raised."""
    board, flag, plan = board_of(position), budget.flag, None
    heuristics = Heuristics(budget)
    if board.wild:
        plan = heuristics.beam(board, width)
    elif board.ranks <= _BEAM_RANKS:
        weights = load_weights(WEIGHTS_FILE, "ending") if weights is None else weights
        plan = beam_search(board, width, _LONGEST, flag, weights)
    if plan is None and in_order(board):
        plan = plan_win(heuristics.workspace, board, _ATTEMPTS, heuristics.rng)
    if plan is None and (halves := split_halves(position)):
        return _last_resort(position, halves, heuristics, width)
    return plan


def _last_resort(
    position: Position, halves: Halves, heuristics: Heuristics, width: int
) -> Plan | None:
    """The plain way cannot fail, but may take millions of moves, so much else is worth a try."""
    for wider in 4, 16:
        if plan := heuristics.beam(board_of(position), wider * width):
            return plan
    if heuristics.budget.stopped:
        return None
    opening = free_floors(position, halves)
    position = follow(position, opening)
    plan = plan_win(heuristics.workspace, board_of(position), _ATTEMPTS, heuristics.rng)
    return None if heuristics.budget.stopped else opening + (plan or win_plainly(position, halves))
