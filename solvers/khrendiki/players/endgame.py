"""Exact play for two, once the stock is empty and the field is open.

Whatever I do not hold or see is then in the other hand, so nothing is hidden. The tree is a few
hundred positions at most, and plain minimax does.
"""

from podarki.solvers.kernels.jit import inline, inner
from podarki.solvers.khrendiki.core.rules import list_actions, merge_alike, play
from podarki.solvers.khrendiki.players.context import Context, Frame, tie_broken_utility


@inline
def _open_frame(context: Context, frame: Frame, seat: int) -> None:
    deal = frame.deal
    if deal.over:
        frame.untried, frame.value, frame.end = 0, tie_broken_utility(context, deal, seat), deal
        return
    frame.untried = merge_alike(deal, context.choices, list_actions(deal, context.choices))
    frame.value = -1.0 if deal.seat == seat else 2.0
    for index in range(frame.untried):
        frame.actions[index] = context.choices.actions[index]


@inner
def play_perfectly(context: Context, action: int) -> None:
    """Play `context.sample` on from this action into `context.rollout`, by minimax."""
    depth, seat = 0, context.sample.seat
    context.frames[0].deal = context.sample
    play(context.frames[0].deal, action)
    _open_frame(context, context.frames[0], seat)
    while depth or context.frames[0].untried:
        frame = context.frames[depth]
        if frame.untried:
            frame.untried -= 1
            depth += 1
            child = context.frames[depth]
            child.deal = frame.deal
            play(child.deal, frame.actions[frame.untried])
            _open_frame(context, child, seat)
        else:
            depth -= 1
            parent = context.frames[depth]
            if (frame.value > parent.value) == (parent.deal.seat == seat):
                parent.value, parent.end = frame.value, frame.end
    context.rollout = context.frames[0].end
