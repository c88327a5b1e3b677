"""Dice, banks and bids as people type them."""

import re

from podarki.solvers.chess.rules import MAX_BANK, Banks, Dice, check_banks
from podarki.solvers.records import InvalidError

_BETWEEN = r"(?:\s*[,:;/]\s*|\s+)"
_SUM = "[0-9]{1,9}"
_THOUSANDS = re.compile(r"[1-9][0-9]?[,\s]0[0-9]{2}")  # One sum, not two.
_DIE_FACES = str.maketrans("⚀⚁⚂⚃⚄⚅", "123456")
_SHOWN = 40


def read_dice(text: str) -> Dice:
    """`6,1`, `6:1`, `6 1`, `6-1` or `61`."""
    dice = re.fullmatch(f"([1-6])(?:{_BETWEEN}|-)?([1-6])", text.strip().translate(_DIE_FACES))
    if dice is None:
        raise InvalidError("chess-dice", text=text[:_SHOWN])
    return int(dice[1]), int(dice[2])


def read_banks(text: str) -> Banks:
    found = re.fullmatch(f"({_SUM}){_BETWEEN}({_SUM})", text.strip())
    if found is None or _THOUSANDS.fullmatch(found[0]):
        raise InvalidError("chess-banks", text=text[:_SHOWN], most=MAX_BANK)
    banks = int(found[1]), int(found[2])
    check_banks(banks)
    return banks


def read_sum(text: str) -> int:
    if not re.fullmatch(_SUM, text.strip()):
        raise InvalidError("chess-sum", text=text[:_SHOWN])
    return int(text)


def read_sums(text: str) -> tuple[int, ...]:
    if _THOUSANDS.fullmatch(text.strip()):
        raise InvalidError("chess-sum", text=text.strip())
    return tuple(map(read_sum, re.split(_BETWEEN, text.strip())))
