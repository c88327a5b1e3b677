"""Exact play for two, once the stock is empty and the field is open.

Whatever I do not hold or see is then in the other hand, so nothing is hidden. The tree is a few
hundred positions at most, and plain minimax does.
"""

from podarki.solvers.kernels.jit import Struct, inline, inner
from podarki.solvers.khrendiki.core.rules import list_actions, merge_alike, play
from podarki.solvers.khrendiki.players.context import merit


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
def play_perfectly(mind: Struct, action: int) -> None:
    """Play `mind.world` on from this action into `mind.trial`, each player doing his best."""
    depth, seat = 0, mind.world.seat
    mind.frames[0].deal = mind.world
    play(mind.frames[0].deal, action)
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
