"""The rollouts under a hint, when a player of one's own plays on."""

from podarki.solvers.budget import Budget
from podarki.solvers.kernels.structs import Structs
from podarki.solvers.khrendiki.actions import Action
from podarki.solvers.khrendiki.interface.own_games import OwnGames
from podarki.solvers.khrendiki.rollouts.games import Simulation
from podarki.solvers.khrendiki.rollouts.options import OptionRollouts, Outcome


def roll_out_options(rollouts: OptionRollouts, samples: range, budget: Budget) -> Structs[Outcome]:
    """As `rollouts.run`, except that the same players finish the match."""
    position, match = rollouts.position, rollouts.match
    first, in_match = match.first if match else 0, match is not None
    simulation = Simulation(position.setup, rollouts.players, rollouts.seed, match, in_match, first)
    outcomes = Outcome.zeros(len(samples), len(rollouts.options))
    for option, packed in enumerate(rollouts.options):
        log = OwnGames(simulation, budget, position, Action.unpacked(packed)).play(samples)
        if budget.stopped:
            return outcomes[:0]
        played = log["played"].astype(int) if match else None
        first_deals = slice(None) if played is None else played.cumsum() - played
        scores = log["scores"][first_deals]
        outcomes["deal_winners"][:, option] = log["deal_winners"][first_deals]
        outcomes["match_winners"][:, option] = log.get("winners", 0)
        outcomes["my_score"][:, option] = scores[:, 0]
        outcomes["rival_score"][:, option] = scores[:, 1:].max(axis=1)
    return outcomes
