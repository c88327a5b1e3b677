"""The marks that a review gives to a decision, by the win chance that it lost."""

# GNU Backgammon's thresholds, halved: its equity runs from -1 to 1.
MARKS = {"??": 0.08, "?": 0.04, "?!": 0.02}


def mark_of(loss: float) -> str:
    return next((mark for mark, least in MARKS.items() if loss >= least), "")
