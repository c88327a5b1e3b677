"""What the games' reviews share: which steps are worth a look, and what their marks mean."""

from collections.abc import Mapping

from podarki.cli.language import _
from podarki.solvers.tutor import MARKS, mark_of

_MOST_MOMENTS = 8
_STROKE_OF_LUCK = 0.15


def turning_points(steps: Mapping[int, tuple[float, float]]) -> list[int]:
    """Given each step's loss and luck: the worst mistakes, then strokes of luck, in game order."""
    weights = {
        step: (loss if mark_of(loss) else 0, abs(luck))
        for step, (loss, luck) in steps.items()
        if mark_of(loss) or abs(luck) >= _STROKE_OF_LUCK
    }
    return sorted(sorted(weights, key=weights.__getitem__, reverse=True)[:_MOST_MOMENTS])


def marks_legend() -> str:
    text = _("?! is a slip that lost {a} points or more; ? a mistake, {b}; ?? a blunder, {c}.")
    slip, mistake, blunder = sorted(round(100 * least) for least in MARKS.values())
    return text.format(a=slip, b=mistake, c=blunder)
