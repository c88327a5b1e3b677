"""Cards and numbers as text for people, in the language in force. All of it can be typed back."""

import difflib
import math
import string
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from podarki.cli.language import _, can_show, current_language, reader_has_browser
from podarki.solvers.cards import JOKERS, Card, card_name, card_named, rank_of, suit_of
from podarki.solvers.estimates import Estimate

SUIT_SIGNS = "♥♦♣♠"
_PIPS = [str(pips) for pips in range(2, 11)]
_RANK_LABELS = {"en": ["A", *_PIPS, "J", "Q", "K"], "ru": ["Т", *_PIPS, "В", "Д", "К"]}


def rank_labels() -> list[str]:
    """What stands in a card's corner, from the ace to the king."""
    return _RANK_LABELS[current_language()]


def shows_suit_signs() -> bool:
    """English text in a pipe keeps to the plain names, which scripts can search for."""
    if reader_has_browser():
        return True
    return can_show(SUIT_SIGNS) and (current_language() == "ru" or sys.stdout.isatty())


def card_face(card: Card) -> str:
    """`Q♠` or `Д♠`, whatever the terminal: for pages."""
    if card in JOKERS:
        return _("joker")
    return rank_labels()[rank_of(card)] + SUIT_SIGNS[suit_of(card)]


def card_text(card: Card | str) -> str:
    """`Q♠`, `Д♠` or `QS`, from a card or its JSON name. In a terminal, 3 letters at most."""
    card = card_named(card) if isinstance(card, str) else card
    has_face = reader_has_browser() if card in JOKERS else shows_suit_signs()
    return card_face(card) if has_face else card_name(card)


def cards_text(cards: Iterable[Card | str]) -> str:
    return " ".join(map(card_text, cards))


def number(value: float, digits: int = 0, sign: bool = False) -> str:
    """`12,345.6` or `12 345,6`."""
    text = f"{value:{'+' if sign else ''}z,.{digits}f}"
    return text.replace(",", "\u00a0").replace(".", ",") if current_language() == "ru" else text


def points(chance: float, sign: bool = False) -> str:
    """A change in a chance, in percentage points."""
    return number(100 * chance, 1, sign)


def percent(share: float, digits: int = 1) -> str:
    """`51.2%`. Only a certainty is shown as 0% or 100%."""
    step = 10.0**-digits
    if 0 < 100 * share < step / 2:
        return f"<{number(step, digits)}%"
    if 100 - step / 2 <= 100 * share < 100:
        return f">{number(100 - step, digits)}%"
    return f"{number(100 * share, digits)}%"


def interval(ends: Sequence[float], digits: int = 1) -> str:
    """`49.0%–53.4%`."""
    return f"{percent(ends[0], digits)}–{percent(ends[1], digits)}"


def chance(estimate: Estimate, digits: int = 1) -> str:
    """`51.2% (49.0%–53.4%)`."""
    return f"{percent(estimate.value, digits)} ({interval(estimate.interval, digits)})"


def quoted(text: object) -> str:
    return f"«{text}»" if current_language() == "ru" else f"'{text}'"


def suggestion(typed: str, known: Iterable[str]) -> str:
    """` Did you mean 'solve'?` with its leading space, or nothing if no word is close."""
    return did_you_mean(difflib.get_close_matches(typed.lower()[:40], list(known), 1, 0.65))


def did_you_mean(words: Sequence[str]) -> str:
    offer = " / ".join(map(quoted, words))
    return " " + _("Did you mean {word}?").format(word=offer) if words else ""


class _Filler(string.Formatter):
    def format_field(self, value: Any, format_spec: str) -> Any:
        match format_spec:
            case "card":
                return card_text(value)
            case "cards":
                return cards_text(value)
            case "list":
                return ", ".join(map(str, value))
            case "number":
                return number(value)
            case "percent":
                return percent(value)
            case "quoted":
                return quoted(value)
        return format(value, format_spec)


def fill(template: str, /, **fields: Any) -> str:
    """`str.format`, with the specs `card`, `cards`, `list`, `number`, `percent` and `quoted`."""
    return _Filler().vformat(template, (), fields)


NOTHING = "–"


def _digits_to_tell(ends: Iterable[float], bounds: Sequence[float], least: int) -> int:
    """Enough that no end looks equal to a bound that it differs from."""
    pairs = [(end, bound) for end in ends for bound in bounds if end != bound]
    enough = (n for n in range(least, 9) if all(round(a, n) != round(b, n) for a, b in pairs))
    return next(enough, least)


def _number(value: float, digits: int, sign: bool) -> str:
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    return number(value, digits, sign)


def amount(
    estimate: Estimate | None, sign: bool = False, apart_from: Sequence[float] = (0,)
) -> str:
    """`4.93 (4.91–4.95)`, or `+35 (-2…+72)`: the digits that the interval can vouch for."""
    if estimate is None:
        return NOTHING
    least = next((n for n in (0, 1) if estimate.half_width >= 1.5 / 10**n), 2)
    digits = _digits_to_tell(estimate.interval, apart_from, least)
    value, low, high = (
        _number(each, digits, sign) for each in (estimate.value, *estimate.interval)
    )
    return f"{value} ({low}{'…' if sign else '–'}{high})"


def share(estimate: Estimate, apart_from: Sequence[float] = ()) -> str:
    """As `chance`, with a second decimal where one would hide the interval."""
    least = 4 if estimate.half_width < 0.001 else 3
    return chance(estimate, _digits_to_tell(estimate.interval, apart_from, least) - 2)


def in_points(estimate: Estimate, sign: bool = False) -> str:
    """A chance, or a change in one, as an `amount` of percentage points."""
    low, high = estimate.interval
    return amount(Estimate(100 * estimate.value, (100 * low, 100 * high)), sign)


def share_difference(estimate: Estimate) -> str:
    """`+3.1 (+2.0…+4.2) pp`."""
    return _("{points} pp").format(points=in_points(estimate, sign=True))
