"""The computer players' names, the kernels' codes for them, and the searcher that they need."""

from collections.abc import Iterable

from podarki.solvers.budget import Budget
from podarki.solvers.chess import guide
from podarki.solvers.chess.engine import Searcher, fitted_networks, new_table
from podarki.solvers.chess.network import Network
from podarki.solvers.chess.policies import (
    BEGINNER,
    BLOCKER,
    CHECKER,
    DEPTHS,
    GREEDY,
    OUTSIDER,
    RANDOM,
)
from podarki.solvers.games import Numbered, Roster
from podarki.solvers.interface import Entrant
from podarki.solvers.kernels.structs import Structs
from podarki.solvers.records import InvalidError

DEEPEST_PLAYER = 6
"""In a middle game, one move at this depth already takes many minutes."""
_TABLE_MB = 32

_PLAIN = {
    "random": RANDOM,
    "greedy": GREEDY,
    "checker": CHECKER,
    "blocker": BLOCKER,
    "beginner": BEGINNER,
    "guide": OUTSIDER - guide.ADVANCE,
}
# Each level's depth, and its temperature in an even game, in thousandths of the win chance.
_LEVELS = ((2, 110), (2, 83), (2, 62), (2, 46), (2, 33), (2, 22), (2, 12), (3, 0))
_NUMBERED = {
    "engine": Numbered(DEEPEST_PLAYER),
    "level": Numbered(len(_LEVELS)),
    "guide": Numbered(guide.ADVANCE),
}


def _unknown_player(name: str, _kind: str) -> InvalidError:
    numbered = (f"{kind}:1..{kind}:{_NUMBERED[kind].most}" for kind in ("level", "engine"))
    return InvalidError("chess-player", name=name, names=[*_PLAIN, *numbered])


ROSTER = Roster(tuple(_PLAIN), _NUMBERED, _unknown_player)


def code_of(player: Entrant) -> int:
    """A player as `policies` knows him."""
    if callable(player):
        return OUTSIDER
    kind, number = ROSTER.parse(player)
    if number is None:
        return _PLAIN[kind]
    if kind == "level":
        depth, temperature = _LEVELS[number - 1]
        return depth + DEPTHS * temperature
    return OUTSIDER - number if kind == "guide" else number


def depth_of(code: int) -> int:
    """0 for a player who does not search."""
    return max(0, code) % DEPTHS


def searcher_for(
    codes: Iterable[int], variant: str, budget: Budget, networks: Structs[Network] | None = None
) -> Searcher:
    """Players who do not search need not wait for the search to be compiled."""
    searcher = Searcher(budget, budget.nodes)
    if depth := max(map(depth_of, codes)):
        networks = fitted_networks(variant) if networks is None else networks
        searcher.prepare(networks, new_table(depth, _TABLE_MB))
    return searcher
