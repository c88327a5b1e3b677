"""The odds of a position, by rollouts from which the luck of the dice is subtracted."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from podarki.analysis.chess.experiments import Duel
from podarki.analysis.experiment import Json, Rows
from podarki.analysis.statistics import mean_score
from podarki.analysis.tally import Tally
from podarki.solvers.budget import Budget
from podarki.solvers.chess import Match, Pairing, Position
from podarki.solvers.chess.players import code_of, depth_of
from podarki.solvers.chess.playouts import Outcome
from podarki.solvers.estimates import Estimate
from podarki.solvers.kernels.structs import Structs

_MILLIONTHS = 1_000_000
# By the shallower engine's depth. Deeper luck would cost more time than it saves in variance.
_LUCK_DEPTHS = (None, 0, 0, 2)


@dataclass(frozen=True)
class Rollouts(Duel):
    """White's score, the first player being White. Make one with `rollouts`."""

    kind = "chess.rollouts"

    luck_depth: int | None = None
    """As in `Match`; None leaves the luck in."""

    def match(self, budget: Budget) -> Match:
        return Match(self.pairing, self.seed, luck_depth=self.luck_depth, budget=budget)

    def settings(self) -> Json:
        return {**super().settings(), "luck_depth": self.luck_depth}

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> Self:
        return cls(Duel.from_settings(settings).pairing, settings["luck_depth"])

    def rows_of(self, outcomes: Structs[Outcome]) -> Rows:
        adjusted = np.rint(_MILLIONTHS * (outcomes["score"] - outcomes["luck"])).astype(np.int64)
        return {**super().rows_of(outcomes), "adjusted": adjusted}

    def tally(self, indices: range, rows: Rows) -> Tally:
        tally = super().tally(indices, rows)
        tally.measure("adjusted", rows["adjusted"])
        return tally

    def estimate(self, tally: Tally) -> Estimate:
        """With the luck subtracted, unless the plain count is the more exact."""
        adjusted = mean_score(*tally.sums("adjusted", _MILLIONTHS))
        return min(adjusted, self.score(tally), key=lambda one: one.half_width)

    def shares(self, tally: Tally) -> dict[str, float]:
        """The four outcomes. Draws are as counted; the wins are what the score leaves."""
        draw, unfinished = (tally.counts[n] / max(1, tally.games) for n in ("draws", "unfinished"))
        decided = max(0.0, 1 - draw - unfinished)
        white = min(decided, max(0.0, self.estimate(tally).value - (draw + unfinished) / 2))
        return {"white": white, "black": decided - white, "draw": draw, "unfinished": unfinished}

    def summary(self, tally: Tally) -> Json:
        score, plain, start = self.estimate(tally), self.score(tally), self.pairing.start
        figures = {**self.shares(tally), "score": score.value, "plain_score": plain.value}
        return {
            **(figures if tally.games else dict.fromkeys(figures)),
            "interval": list(score.interval),
            "king_risk": start.king_risk(),
            "plain_interval": list(plain.interval),
            "luck_depth": self.luck_depth,
            "players": [*map(str, self.pairing.players)],
            **start.as_json(),
        }


def rollouts(
    position: Position,
    players: tuple[str, str] = ("engine:1", "engine:1"),
    *,
    seed: int = 1,
    plain: bool = False,
) -> Rollouts:
    """Luck is subtracted only between players who search: it is judged by their play."""
    pairing = Pairing(position, players, swaps=False)
    depth = min(len(_LUCK_DEPTHS) - 1, *(depth_of(code_of(one)) for one in pairing.players))
    luck_depth = None if plain else _LUCK_DEPTHS[depth]
    return Rollouts(pairing, luck_depth, seed=seed)
