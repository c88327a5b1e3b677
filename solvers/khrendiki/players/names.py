"""The players' names, and the codes by which kernels know them."""

from podarki.solvers.records import InvalidError

GREEDY, PIPS, RANDOM, PASSIVE, SHREWD = range(0, -5, -1)
"""A positive code is the number of simulations of `mc:N`."""

MOST_SIMULATIONS = 10_000_000

_CODES = {"random": RANDOM, "greedy": GREEDY, "passive": PASSIVE, "pips": PIPS, "shrewd": SHREWD}


def player_code(name: str) -> int:
    kind, _colon, digits = name.strip().lower().partition(":")
    if kind == "mc":
        if digits.isdecimal() and len(digits) < 10 and 1 <= int(digits) <= MOST_SIMULATIONS:
            return int(digits)
        raise InvalidError("khrendiki-mc", name=name[:40], most=MOST_SIMULATIONS)
    if digits or kind not in _CODES:
        raise InvalidError("khrendiki-player", name=name[:40], names=[*_CODES, "mc:N"])
    return _CODES[kind]


def plain_name(name: str) -> str:
    """The one spelling of a player's name. An unknown player is refused."""
    code = player_code(name)
    return next((plain for plain, its_code in _CODES.items() if its_code == code), f"mc:{code}")
