from .batches import Batched as Batched
from .batches import Timestep as Timestep
from .batches import batched as batched
from .batches import policy_player as policy_player
from .multi_agent import chess as chess
from .multi_agent import khrendiki as khrendiki
from .single_agent import khrest as khrest
