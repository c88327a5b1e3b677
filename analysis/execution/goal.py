"""When a run is over: after so many games, or once its interval is narrow enough."""

import math
from dataclasses import dataclass

from podarki.analysis.experiment import Experiment
from podarki.analysis.tally import Tally
from podarki.solvers.records import InvalidError

MOST_GAMES = 10**12
FINEST_PRECISION = 1e-6

# Fewer games than this say too little about how many more are needed.
_FIRST_STAGE = 100
# Each stage ends with idle cores, so none is tiny; a forecast may be wrong, so none is huge.
_LEAST_GROWTH, _MOST_GROWTH = 1.02, 2.0
# So many repeats of the same games leave no sampling error to speak of.
_ENDLESS = 10**18


@dataclass(frozen=True)
class Goal:
    """`games` games; or, with `precision`, the width that the interval must narrow to.

    With both, the run ends at whichever comes first. The width is judged only at the end of a
    stage, and each stage is planned from all the games before it, so the last game is the same
    however the work was shared out.
    """

    games: int | None = None
    precision: float | None = None

    def __post_init__(self) -> None:
        if self.games is None and self.precision is None:
            raise InvalidError("run-no-goal")
        if self.games is not None and not 1 <= self.games <= MOST_GAMES:
            raise InvalidError("run-games", most=MOST_GAMES)
        if self.precision is not None and not FINEST_PRECISION <= self.precision < math.inf:
            raise InvalidError("run-precision", least=FINEST_PRECISION)

    def next_stage(self, experiment: Experiment, tally: Tally) -> int:
        """How many games to have at the next look. If that is `tally.games`, the run is over."""
        most = self.games or MOST_GAMES
        if self.precision is None:
            return most
        if tally.games == 0:
            return min(most, _FIRST_STAGE)
        width = 2 * experiment.estimate(tally).half_width
        # Undecided games leave a width that no number of games can narrow. Where that takes
        # nearly all of the precision, only the sampling error is held to it, or no run would end.
        floor = 2 * experiment.estimate(tally.repeated(_ENDLESS)).half_width
        allowed = self.precision - floor if floor < 0.9 * self.precision else self.precision
        excess = (width - floor) / allowed
        if excess <= 1:
            return tally.games
        growth = min(max(excess * excess, _LEAST_GROWTH), _MOST_GROWTH)
        return min(most, math.ceil(tally.games * growth))
