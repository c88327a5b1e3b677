"""The batches of Khrest."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from podarki.analysis.experiment import Json
from podarki.analysis.khrest.outcomes import DealExperiment, Outcome
from podarki.analysis.tally import Tally
from podarki.solvers.budget import Budget
from podarki.solvers.estimates import Estimate, share
from podarki.solvers.khrest.blind.api import play_blind
from podarki.solvers.khrest.rules import Position
from podarki.solvers.khrest.solver import EffortName, solve
from podarki.solvers.own_players.player import player_name


@dataclass(frozen=True)
class SolvedDeals(DealExperiment):
    """Each deal goes to the solver, which knows the order of the stock."""

    kind = "khrest.solved"
    revision = 4
    verdicts = ("solvable", "unsolvable", "unknown")

    effort: EffortName = "quick"
    optimal: bool = False

    def settings(self) -> Json:
        return {**super().settings(), "effort": self.effort, "optimal": self.optimal}

    def summary(self, tally: Tally) -> Json:
        summary = super().summary(tally)
        for row in summary["within"]:
            row["solvable_interval"] = list(self.solvable_within(tally, row["moves"]).interval)
        return {**summary, "solver": {"effort": self.effort, "optimal": self.optimal}}

    def solvable_within(self, tally: Tally, limit: int) -> Estimate:
        """The share that the best play wins in so many moves.

        A longer solution leaves its deal undecided, unless it is proved that none is this short.
        """
        found, bounds = tally.histograms["length"].at_most(limit), tally.histograms["lower_bound"]
        too_long = bounds.total() - bounds.at_most(limit)
        undecided = tally.games - tally.counts["unsolvable"] - too_long - found
        return share(found, tally.games, undecided)

    def outcome(self, position: Position, index: int, budget: Budget) -> Outcome:
        answer = solve(position, effort=self.effort, optimal=self.optimal, jobs=1, budget=budget)
        return Outcome(answer.verdict, answer.length, answer.moves, answer.lower_bound)


@dataclass(frozen=True)
class BlindDeals(DealExperiment):
    """Each deal goes to a player who sees only the face-up cards."""

    kind = "khrest.blind"
    revision = 4
    verdicts = ("won", "lost", "unknown")

    player: str = "safe"

    def __post_init__(self) -> None:
        from podarki.solvers.khrest.blind.players import PLAYERS

        super().__post_init__()
        object.__setattr__(self, "player", player_name(self.player, PLAYERS))

    def settings(self) -> Json:
        return {**super().settings(), "player": self.player}

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> Self:
        from podarki.solvers.khrest.blind.players import PLAYERS

        return super().from_row({**row, "player": str(PLAYERS.parse(row["player"]))})

    def summary(self, tally: Tally) -> Json:
        return {**super().summary(tally), "player": self.player}

    def outcome(self, position: Position, index: int, budget: Budget) -> Outcome:
        """A lost game has no length; its moves go as far as the player did."""
        game = play_blind(position, self.player, seed=self.seed, index=index, budget=budget)
        length = len(game.plan) if game.verdict == "won" else None
        return Outcome(game.verdict, length, game.moves if self.keep_moves else None)
