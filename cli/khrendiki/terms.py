"""The game's words: sets, actions and tables, in the language in force. No numba is loaded."""

from collections.abc import Callable

from podarki.cli.formats import card_text, fill
from podarki.cli.language import _, ngettext, pgettext, reader_has_browser
from podarki.cli.rules import changed_rules
from podarki.solvers.cards import Card
from podarki.solvers.khrendiki import Action, Setup


def set_names() -> dict[str, str]:
    """The essay's name for each of `SETS`."""
    return {
        "khrendiki-triad": _("Triad of Khrendiki"),
        "khrendiki-four": _("Four of Khrendiki"),
        "mumuliki-triad": _("Triad of Mumuliki"),
        "mumuliki-four": _("Four of Mumuliki"),
        "nachainiki-triad": _("Triad of Nachainiki"),
        "nachainiki-four": _("Four of Nachainiki"),
    }


def verb_text(verb: str) -> str:
    return {
        "flip": pgettext("khrendiki", "flip"),
        "take": pgettext("khrendiki", "take"),
        "beat": pgettext("khrendiki", "beat"),
        "pair": pgettext("khrendiki", "pair"),
        "draw": pgettext("khrendiki", "draw"),
        "pass": pgettext("khrendiki", "pass"),
    }[verb]


def action_text(action: Action, show: Callable[[Card], str] = card_text) -> str:
    """As it can be typed back."""
    card = None if action.card is None else show(action.card)
    return " ".join(str(part) for part in (verb_text(action.verb), action.cell, card) if part)


def player_text(name: str) -> str:
    """How one of our players plays, in a language to which its name says nothing."""
    if reader_has_browser():  # Its hints and odds assume no other player.
        return _("a strong player")
    return {
        "shrewd": pgettext("player", "shrewd"),
        "greedy": pgettext("player", "greedy"),
        "random": pgettext("player", "random"),
    }.get(name, name)


def points_text(n: int) -> str:
    return fill(ngettext("{n} point", "{n} points", n), n=n)


def setup_text(setup: Setup) -> str:
    """`36 cards, mountain 100`, and the house rules that were changed."""
    changed = changed_rules(setup.rules, but=("jokers", "mountain"))
    text = ngettext("{n} card, mountain {mountain}", "{n} cards, mountain {mountain}", setup.deck)
    return ", ".join([fill(text, n=setup.deck, mountain=setup.mountain), *changed])
