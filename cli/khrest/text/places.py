"""The names of the five places, and moves as text that can be typed back."""

from typing import TYPE_CHECKING

from podarki.cli.formats import card_text, shows_suit_signs
from podarki.cli.language import _, current_language

if TYPE_CHECKING:
    from podarki.solvers.khrest import Move

_LETTERS = "NESWC"


def place_name(place: int | str) -> str:
    """`north`, from a place or its letter."""
    names = (_("north"), _("east"), _("south"), _("west"), _("centre"))
    return names[_LETTERS.index(place) if isinstance(place, str) else place]


def spells_places() -> bool:
    """Russian has no letter for the north that is not also the centre's, so it uses words."""
    return current_language() == "ru" and shows_suit_signs()


def place_label(place: int) -> str:
    """A place as it stands in a move."""
    return place_name(place) if spells_places() else _LETTERS[place]


def move_text(move: "Move") -> str:
    return f"{card_text(move.card)}-{place_label(move.to)}"
