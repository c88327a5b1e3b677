"""When a run is over: after so many games, once its interval is narrow, or once a test decides."""

import math
from dataclasses import dataclass

from podarki.analysis.experiment import MOST_GAMES, Experiment
from podarki.analysis.inference.sprt import Sprt
from podarki.analysis.statistics import group_scores
from podarki.analysis.tally import Tally
from podarki.solvers.records import InvalidError

FINEST_PRECISION = 2e-6
"""What `MOST_GAMES` can reach for an even chance."""

# Fewer games than this say too little about how many more are needed.
_FIRST_STAGE = 100
# Each stage ends with idle cores, so none is tiny; a forecast may be wrong, so none is huge.
_LEAST_GROWTH, _MOST_GROWTH = 1.02, 2.0
# So many repeats of the same games leave no sampling error to speak of.
_ENDLESS = 10**18


@dataclass(frozen=True)
class Goal:
    """`games` games; or, with `precision`, the width that the interval must narrow to; or `sprt`.

    With `games` and another, the run ends at whichever comes first. The width or the test is judged
    only at the end of a stage, and each stage is planned from all the games before it, so the last
    game is the same however the work was shared out. A stage ends with a whole group.
    """

    games: int | None = None
    precision: float | None = None
    sprt: Sprt | None = None

    def __post_init__(self) -> None:
        if self.games is None and self.precision is None and self.sprt is None:
            raise InvalidError("run-no-goal")
        if self.precision is not None and self.sprt is not None:
            raise InvalidError("sprt-and-precision")
        if self.games is not None and not 1 <= self.games <= MOST_GAMES:
            raise InvalidError("run-games", most=MOST_GAMES)
        if self.precision is not None and not FINEST_PRECISION <= self.precision < math.inf:
            raise InvalidError("run-precision", least=FINEST_PRECISION)

    def check(self, experiment: Experiment) -> None:
        """Refuse an experiment that cannot reach this goal."""
        if self.sprt is not None and experiment.cell_count > 1:
            raise InvalidError("sprt-cells")
        if self.sprt is not None and experiment.group_size == 1:
            raise InvalidError("run-not-duplicate")

    def last_stage(self, experiment: Experiment) -> int:
        """The most games that the run may come to, in all its cells."""
        return _whole_groups((self.games or MOST_GAMES) * experiment.cell_count, experiment)

    def next_stage(self, experiment: Experiment, tally: Tally) -> int:
        """How many games to have at the next look. If that is `tally.games`, the run is over."""
        games = most = self.last_stage(experiment)
        if self.sprt is not None:
            seats = experiment.group_size
            games = seats * self.sprt.next_look(group_scores(tally), seats)
        elif self.precision is not None:
            games = _games_for_precision(self.precision, experiment, tally)
        return min(most, _whole_groups(games, experiment))


def _whole_groups(games: int, experiment: Experiment) -> int:
    return games + -games % experiment.group_size


def _games_for_precision(precision: float, experiment: Experiment, tally: Tally) -> int:
    if tally.games == 0:
        return _FIRST_STAGE * experiment.cell_count
    width = 2 * experiment.estimate(tally).half_width
    # Undecided games leave a width that no number of games can narrow. Where that takes
    # nearly all of the precision, only the sampling error is held to it, or no run would end.
    floor = 2 * experiment.estimate(tally.repeated(_ENDLESS)).half_width
    allowed = precision - floor if floor < 0.9 * precision else precision
    excess = (width - floor) / allowed
    if excess <= 1:
        return tally.games
    growth = min(max(excess * excess, _LEAST_GROWTH), _MOST_GROWTH)
    return math.ceil(tally.games * growth)
