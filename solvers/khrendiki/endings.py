"""Alpha-beta search to the end of a deal for two, with every card in view.

An endgame hides nothing, so there it finds the best play. Earlier it is given samples of the unseen
cards, and each player of a sample knows more than he could.
"""

from podarki.solvers.kernels.jit import inline, inner
from podarki.solvers.kernels.structs import Struct, Structs, array
from podarki.solvers.khrendiki import steps
from podarki.solvers.khrendiki.match import Aim, utility
from podarki.solvers.khrendiki.rules import DRAW, PASS
from podarki.solvers.khrendiki.simple_players import flip_with_most_outs
from podarki.solvers.khrendiki.steps import ActionList, DealState

ENDING_STOCK = 6
"""An *ending* has at most so many cards in the stock."""
_DEPTH = 16
"""Nine cards allow three captures, or four with a pair; each may follow two passes."""
_TIE_BREAK = 1e-9
"""So little that a point only decides between results that are otherwise equal."""
BY_SCORE, BY_RESULT = -1.0, 1e-4
"""The margins of a search: for the best lead too, or only for a win, a tie or a loss."""


class _Frame(Struct):
    deal: DealState
    options: ActionList
    end: DealState  # where the best option so far leads, in an exact search


class Solver(Struct):
    frames: Structs[_Frame] = array(_DEPTH)
    seat: int
    exact: bool  # every action is tried, for the aim; otherwise only the captures, for the deal
    aim: Aim


@inline
def tie_break(deal: DealState, seat: int) -> float:
    """Ties go to the greater lead over the next seat, and then to the greater score."""
    mine, next_score = steps.score_of(deal, seat), steps.score_of(deal, (seat + 1) % deal.seats)
    return _TIE_BREAK * (mine - next_score + mine / 1024)


@inline
def _play_to_choice_of_capture(deal: DealState, options: ActionList) -> int:
    """List the captures of the next player who has any. Lines are taken, and flips go by outs."""
    while not deal.over:
        count = 0 if deal.standing or deal.down else steps.list_beats_and_pairs(deal, options)
        if count:
            return count
        if deal.standing:
            steps.play(deal, steps.taking(deal))
        elif deal.down:
            steps.play(deal, flip_with_most_outs(deal, False))
        elif steps.stock_size(deal):
            steps.play(deal, DRAW)
        elif steps.beatable_cells(deal, deal.hands[1 - deal.seat]):
            steps.play(deal, PASS)
        else:
            deal.over = True
    return 0


@inner
def _alpha_beta(solver: Solver, depth: int, alpha: float, beta: float) -> float:
    frame, seat = solver.frames[depth], solver.seat
    deal, options = frame.deal, frame.options
    if solver.exact:
        count = 0 if deal.over else steps.list_actions(deal, options)
    else:
        count = _play_to_choice_of_capture(deal, options)
    if deal.over:
        if solver.exact:
            frame.end = deal
        result = utility(solver.aim, deal, seat) if solver.exact else steps.share_of(deal, seat)
        return result + tie_break(deal, seat)
    child, maximizing = solver.frames[depth + 1], deal.seat == seat
    for index in range(steps.merge_alike(deal, options, count)):
        child.deal = deal
        steps.play(child.deal, options.actions[index])
        value = _alpha_beta(solver, depth + 1, alpha, beta)
        if maximizing and value > alpha:
            alpha = value
        elif not maximizing and value < beta:
            beta = value
        else:
            continue
        if solver.exact:
            frame.end = child.end
        if alpha >= beta:
            break
    return alpha if maximizing else beta


@inline
def solve(solver: Solver, ending: DealState, seat: int, margin: float) -> float:
    """The seat's share of the deal, with its `tie_break`, if nobody declines a capture.

    A result within `margin` of a win or a loss ends the search.
    """
    solver.frames[0].deal, solver.seat, solver.exact = ending, seat, False
    return _alpha_beta(solver, 0, margin, 1 - margin)


@inner
def play_perfectly(solver: Solver, endgame: DealState, action: int) -> DealState:
    """How it ends after this action, when its player plays for the aim and the other against it."""
    solver.frames[0].deal, solver.seat, solver.exact = endgame, endgame.seat, True
    steps.play(solver.frames[0].deal, action)
    _alpha_beta(solver, 0, BY_SCORE, 1 - BY_SCORE)
    return solver.frames[0].end
