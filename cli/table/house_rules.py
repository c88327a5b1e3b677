"""The house rules in plain words, for those who never typed `--rule`."""

from collections.abc import Collection

from podarki.cli.language import N_, _, reader_has_browser
from podarki.solvers.house_rules import HouseRules

_NO_YES = {"off": N_("no"), "on": N_("yes")}

PLAIN_RULES: dict[str, tuple[str, dict[str, str]]] = {
    "aces": (
        N_("Aces"),
        {"strict": N_("only the lowest"), "wild": N_("any card may lie on an ace")},
    ),
    "sides": (N_("Sides of the cross"), {}),
    "jokers": (N_("Jokers"), {}),
    "draw": (
        N_("One may draw"),
        {"open-field": N_("when the field is open"), "any-time": N_("at any time")},
    ),
    "ending": (
        N_("A deal ends"),
        {"play-on": N_("when all have passed"), "literal": N_("when the stock runs out")},
    ),
    "four-sevens": (
        N_("Four sevens win at once"),
        {"off": N_("no"), "on": N_("if flipped in a row"), "field": N_("on the field too")},
    ),
    "mountain": (N_("The mountain"), {"auto": N_("as in the essay")}),
    "leap": (N_("One may leap over the mountain"), _NO_YES),
    "target": (N_("The match goes to"), {}),
    "tries": (N_("Tries at the mountain"), {}),
    "triad": (N_("A triad's multiplier"), {}),
    "four": (N_("A four's multiplier"), {}),
    "bank": (
        N_("The bank lengthens"),
        {"extends": N_("any move"), "castling-only": N_("only castling")},
    ),
    "pass": (
        N_("One may pass"),
        {"restricted": N_("only to spare the bank"), "free": N_("always")},
    ),
    "fine": (N_("The fine for a bid above one's bank"), {}),
    "doubles": (N_("In version 2, a double earns another roll"), _NO_YES),
    "price": (N_("Prices of moves, in percent"), {}),
}


def changed_rules(rules: HouseRules, but: Collection[str] = ()) -> list[str]:
    """Those that are not the usual ones: as they are typed, or on the page in plain words."""
    usual, changed = type(rules)().as_json(), []
    for name, value in rules.as_json().items():
        if value != usual.get(name) and name not in but:
            label, words = PLAIN_RULES[name]
            plain = f"{_(label)}: {_(words.get(str(value), str(value)))}"
            changed.append(plain if reader_has_browser() else f"{name}={value}")
    return changed
