"""The games for reinforcement learning. `khrest`, `khrendiki` and `chess` need the extra `rl`."""

from podarki.analysis.environments.batches import Batched, batched
from podarki.analysis.environments.makers import chess, khrendiki, khrest
from podarki.analysis.environments.policies import policy_player
from podarki.solvers.kernels.batched import Timestep

__all__ = ["Batched", "Timestep", "batched", "chess", "khrendiki", "khrest", "policy_player"]
