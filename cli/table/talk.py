"""Numbers and names as people say them at a table."""

import re
from collections.abc import Sequence
from itertools import pairwise

from podarki.cli.language import _, reader_has_browser
from podarki.solvers.card_words import folded
from podarki.solvers.games import Roster
from podarki.solvers.interface import Entrant
from podarki.solvers.records import InvalidError

_NUMBER_SPELLINGS = (
    "ноль zero, один одна единица one, два две двойка two, три тройка three, "
    "четыре четверка four, пять пятерка five, шесть шестерка six, семь seven, восемь eight, "
    "девять nine, десять ten, одиннадцать eleven, двенадцать twelve, тринадцать thirteen, "
    "четырнадцать fourteen, пятнадцать fifteen, шестнадцать sixteen, семнадцать seventeen, "
    "восемнадцать eighteen, девятнадцать nineteen"
)
_TENS_SPELLINGS = (
    "двадцать twenty, тридцать thirty, сорок forty, пятьдесят fifty, шестьдесят sixty, "
    "семьдесят seventy, восемьдесят eighty, девяносто ninety, сто hundred"
)
_NUMBERS = {
    word: number
    for spellings, numbers in (
        (_NUMBER_SPELLINGS, range(20)),
        (_TENS_SPELLINGS, range(20, 101, 10)),
    )
    for number, words in zip(numbers, spellings.split(","), strict=True)
    for word in words.split()
}

LEVELS = {"easy": 1, "normal": 4, "hard": 8}
"""The three of the eight that have names."""
_LEVEL_WORDS = {
    "easy": ("easy", "легкий", "слабый", "легко"),
    "normal": ("normal", "средний", "обычный", "computer", "компьютер", "комп", "программа"),
    "hard": ("hard", "сильный", "трудный", "сложный"),
}
HUMAN = "human"
HUMAN_WORDS = (HUMAN, "me", "you", "person", "я", "вы", "человек")


def in_digits(text: str) -> str:
    """`два шесть` as `2 6`."""
    return re.sub(r"[^\W\d_]+", lambda word: str(_NUMBERS.get(folded(word[0]), word[0])), text)


def sum_in_digits(text: str) -> str:
    """`двадцать пять` as `25`. Any other text comes back as it was."""
    parts = [_NUMBERS.get(word, -1) for word in folded(text).replace("-", " ").split()]
    falling = all(a >= 20 and len(str(a)) > len(str(b)) for a, b in pairwise(parts))
    return str(sum(parts)) if parts and -1 not in parts and falling else text


def whole_number(typed: str) -> int | None:
    """Of a move, a roll or a game. None for anything but a few digits."""
    return int(typed) if typed.isdecimal() and len(typed) < 9 else None


def level_of(name: str) -> str | None:
    word = name.replace("ё", "е")
    return next((level for level, words in _LEVEL_WORDS.items() if word in words), None)


def person_of(name: str) -> str:
    """`me` and its like as `HUMAN`; any other name as it is."""
    return HUMAN if name.lower() in HUMAN_WORDS else name


def player_of(typed: Entrant, roster: Roster) -> Entrant:
    """Text never names a player of one's own here: only a terminal's command makes one."""
    if callable(typed):
        return typed
    if level := level_of(typed.lower()):
        return f"level:{LEVELS[level]}"
    return HUMAN if person_of(typed) == HUMAN else str(roster.parse(typed))


def level_name(level: str) -> str:
    """What the computer is called at the table."""
    return {"easy": _("Novice"), "normal": _("Amateur"), "hard": _("Master")}[level]


def computer_name(player: object, level: str | None) -> str:
    """Only the terminal, where it was typed, calls one of our players by its own name."""
    kind, _colon, number = str(player).partition(":")
    if level:
        return level_name(level)
    if kind in ("level", "guide"):
        return _("Level {n}").format(n=number) if number else _("Scholar")
    return _("Computer") if reader_has_browser() else str(player)


def seat_named(typed: str, names: Sequence[str]) -> int:
    """By the name, the start of only one name, or the number from 1."""
    exact = [seat for seat, name in enumerate(names) if name.casefold() == typed.casefold()]
    known, word = [folded(name) for name in names], folded(typed)
    seats = exact or [seat for seat, name in enumerate(known) if word in (name, str(seat + 1))]
    seats = seats or [seat for seat, name in enumerate(known) if name.startswith(word)]
    if len(seats) != 1:
        raise InvalidError("who-is-it", name=typed[:40], names=list(names))
    return seats[0]
