"""A claim of the essay as a figure and a criterion. Each game's are in its `results` module."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, cast

from podarki.analysis.experiment import Json
from podarki.analysis.games import part_of
from podarki.analysis.lab import Lab
from podarki.solvers.estimates import Estimate
from podarki.solvers.games import GAMES
from podarki.solvers.house_rules import HouseRules
from podarki.solvers.records import Record

Verdict = Literal["holds", "fails", "undecided"]
Unit = Literal["share", "share-difference", "number"]


@dataclass(frozen=True)
class Criterion:
    """The open range in which the claim puts its figure; None leaves that side unbounded.

    >>> Criterion(above=0.5).verdict(Estimate(0.57, (0.55, 0.59)))
    'holds'
    >>> Criterion(above=0.5).verdict(Estimate(0.57, (0.45, 0.69)))
    'undecided'
    """

    above: float | None = None
    below: float | None = None

    def verdict(self, estimate: Estimate) -> Verdict:
        """It holds if the whole interval is in the range, and fails if none of it is."""
        low, high = estimate.interval
        above = float("-inf") if self.above is None else self.above
        below = float("inf") if self.below is None else self.below
        if above < low and high < below:
            return "holds"
        return "fails" if high <= above or below <= low else "undecided"


@dataclass(frozen=True)
class Figure:
    measure: Record
    """What was measured, with the players and the rules that it assumes."""
    estimate: Estimate
    games: int
    """The sample; for a difference, the smaller of the two."""
    unit: Unit = "share"

    def as_json(self) -> Json:
        return {
            "estimate": self.estimate.value,
            "interval": list(self.estimate.interval),
            "unit": self.unit,
            "games": self.games,
            "measure": self.measure.as_json(),
        }


@dataclass(frozen=True)
class Evidence:
    figure: Figure
    """The one that decides the verdict."""
    variants: Sequence[Figure] = ()
    """The same figure with other players or rules. Each gets a verdict of its own."""
    context: Sequence[Figure] = ()


@dataclass(frozen=True)
class Claim:
    name: str
    criterion: Criterion
    experiment: Callable[[Lab], Evidence]


def finding(game: str, claim: Claim, evidence: Evidence) -> Json:
    def judged(figure: Figure) -> Json:
        return {"verdict": claim.criterion.verdict(figure.estimate), **figure.as_json()}

    return {
        "game": game,
        "claim": claim.name,
        **judged(evidence.figure),
        "criterion": {"above": claim.criterion.above, "below": claim.criterion.below},
        "variants": [judged(figure) for figure in evidence.variants],
        "context": [figure.as_json() for figure in evidence.context],
    }


def examine(lab: Lab, games: Sequence[str] = GAMES) -> Iterator[Json]:
    """Test the claims about these games, one after another."""
    for game in games:
        for claim in part_of("analysis", game, "results").CLAIMS:
            yield finding(game, claim, claim.experiment(lab))


def usual_rules(game: str) -> HouseRules:
    """Those of every figure whose `measure` names no other."""
    return cast(HouseRules, part_of("solvers", game).Rules())
