"""Exact play for two, once the stock is empty and the field is open.

Whatever I do not hold or see is then in the other hand, so nothing is hidden. The tree is a few
hundred positions at most, and plain minimax does.
"""

from podarki.solvers.kernels import Struct, inline, inner
from podarki.solvers.khrendiki.engine import list_actions, merge_alike, play, stock_size
from podarki.solvers.khrendiki.mind import merit


@inline
def is_endgame(deal: Struct) -> bool:
    return bool(deal.seats == 2 and not deal.down and not stock_size(deal))


@inline
def _open_frame(mind: Struct, frame: Struct, seat: int) -> None:
    deal = frame.deal
    if deal.over:
        frame.untried, frame.merit, frame.end = 0, merit(mind, deal, seat), deal
        return
    frame.untried = merge_alike(deal, mind.choices, list_actions(deal, mind.choices))
    frame.merit = -1.0 if deal.seat == seat else 2.0
    for index in range(frame.untried):
        frame.actions[index] = mind.choices.actions[index]


@inner
def play_perfectly(mind: Struct, deal: Struct, seat: int) -> None:
    """Take the deal to the end that it has when each does best, for and against this seat."""
    depth = 0
    mind.frames[0].deal = deal
    _open_frame(mind, mind.frames[0], seat)
    while depth or mind.frames[0].untried:
        frame = mind.frames[depth]
        if frame.untried:
            frame.untried -= 1
            depth += 1
            child = mind.frames[depth]
            child.deal = frame.deal
            play(child.deal, frame.actions[frame.untried])
            _open_frame(mind, child, seat)
        else:
            depth -= 1
            parent = mind.frames[depth]
            if (frame.merit > parent.merit) == (parent.deal.seat == seat):
                parent.merit, parent.end = frame.merit, frame.end
    mind.trial = mind.frames[0].end
