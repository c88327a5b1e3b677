"""The players' names, and the codes by which kernels know them."""

from podarki.solvers.games import Numbered, Roster
from podarki.solvers.records import InvalidError

GREEDY, PIPS, RANDOM, PASSIVE, SHREWD, HOARDER = range(0, -6, -1)
"""A positive code is the number of simulations of `mc:N`."""

MOST_SIMULATIONS = 10_000_000

_CODES = {
    "random": RANDOM,
    "greedy": GREEDY,
    "passive": PASSIVE,
    "pips": PIPS,
    "hoarder": HOARDER,
    "shrewd": SHREWD,
}


def _refusal(name: str, kind: str) -> InvalidError:
    if kind == "mc":
        return InvalidError("khrendiki-mc", name=name, most=MOST_SIMULATIONS)
    return InvalidError("khrendiki-player", name=name, names=[*_CODES, "mc:N"])


ROSTER = Roster(tuple(_CODES), {"mc": Numbered(MOST_SIMULATIONS)}, _refusal)


def player_code(name: str) -> int:
    kind, simulations = ROSTER.parse(name)
    return simulations or _CODES[kind]


def plain_name(name: str) -> str:
    return str(ROSTER.parse(name))


def is_search(name: str) -> bool:
    return player_code(name) > 0
