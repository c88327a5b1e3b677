"""House rules for people: `--rule`, their Russian names and plain words, and `GAME rules`."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import click

from podarki.cli.commands import Command, Reply, command
from podarki.cli.document import Board, Document, Headline, Prose
from podarki.cli.language import N_, _, current_language, reader_has_browser
from podarki.cli.messages import words
from podarki.cli.options import RULES_READ, Decorator, option
from podarki.cli.render.terminal import warn
from podarki.solvers.card_words import folded
from podarki.solvers.house_rules import HouseRules, contradictions

_YES_NO = {"off": "нет", "on": "да"}
_RUSSIAN: dict[str, tuple[str, dict[str, str]]] = {
    "aces": ("тузы", {"strict": "строгие", "wild": "дикие"}),
    "sides": ("стороны", {}),
    "jokers": ("джокеры", {}),
    "draw": ("тянуть", {"open-field": "при-открытом-поле", "any-time": "всегда"}),
    "ending": ("конец", {"play-on": "доигрывать", "literal": "сразу"}),
    "four-sevens": ("четыре-семёрки", {**_YES_NO, "field": "на-поле"}),
    "mountain": ("гора", {"auto": "авто"}),
    "leap": ("прыжок", _YES_NO),
    "target": ("цель", {}),
    "tries": ("попытки", {}),
    "triad": ("триада", {}),
    "four": ("каре", {}),
    "bank": ("банк", {"extends": "удлиняет", "castling-only": "только-рокировка"}),
    "pass": ("пас", {"restricted": "ограничен", "free": "свободный"}),
    "fine": ("штраф", {}),
    "doubles": ("дубли", _YES_NO),
    "price": ("цена", {}),
}
_JOKERS = {"да": "2", "нет": "0"}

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


def in_english(setting: str) -> str:
    """`тузы=дикие` as `aces=wild`. What it does not know is left for the rules to refuse."""
    name, equals, value = setting.partition("=")
    for rule, (russian, values) in _RUSSIAN.items():
        if equals and _plain(name) in (rule, _plain(russian)):
            known = _JOKERS if rule == "jokers" else {word: key for key, word in values.items()}
            return f"{rule}={known.get(_plain(value), value)}"
    return setting


def in_russian(rule: str, values: list[str]) -> str:
    name, words = _RUSSIAN.get(rule, (rule, {}))
    return f"{name}={'|'.join(words.get(value, value) for value in values)}"


def _plain(word: str) -> str:
    return "-".join(folded(word).split())


def rule_option(rules_class: type[HouseRules], *, as_typed: bool = False) -> Decorator:
    """`--rule NAME=VALUE`."""

    def parse(ctx: click.Context, _option: click.Parameter, settings: tuple[str, ...]) -> Any:
        if ctx.resilient_parsing:
            return None
        settings = tuple(map(in_english, settings))
        rules = settings if as_typed else rules_class.parse(settings)
        for contradiction in contradictions(settings):
            warn(words(contradiction) + " " + _("The last one holds."))
        ctx.ensure_object(dict)[RULES_READ] = None if as_typed else rules
        return rules

    def complete(_ctx: click.Context, _option: click.Parameter, typed: str) -> list[str]:
        choices = rules_class.choices()
        settings = (f"{name}={value}" for name, values in choices.items() for value in values)
        return [
            setting for setting in settings if setting.startswith(typed) and ".." not in setting
        ]

    return option(
        "--rule rules",
        N_("Set a house rule; may be repeated. The command `rules` lists them."),
        multiple=True,
        metavar="NAME=VALUE",
        callback=parse,
        shell_complete=complete,
    )


class Section(NamedTuple):
    """Of a game's rules. Its texts are marked by `N_`."""

    heading: str
    prose: str
    pictures: Mapping[str, Mapping[str, Any]] = {}
    """For the page: by its caption, the `state` of a `Board`."""


def present_rules(sections: Iterable[Section]) -> Document:
    document: Document = []
    for heading, prose, pictures in sections:
        document += [Headline(_(heading)), Prose(_(prose))]
        document += [Board("", state, caption=_(caption)) for caption, state in pictures.items()]
    return document


def present_changes(rules: HouseRules) -> Document:
    points = "\n".join(f"- {rule}" for rule in changed_rules(rules, in_words=True))
    return [Headline(_("At this table, unlike the rules below")), Prose(points)] if points else []


def rules_command(
    game: str,
    rules_class: type[HouseRules],
    sections: Sequence[Section],
    departures: str,
    house_rules: Mapping[str, str],
) -> Command:
    """`departures` are those from the essay; `house_rules` explains each rule by its name."""

    @command(f"podarki {game} rules", name="rules")
    @rule_option(rules_class)
    def explain(rules: HouseRules) -> Reply:
        choices = rules.choices()
        document = present_changes(rules) + present_rules(
            [*sections, Section(N_("Where we depart from the essay"), departures)]
        )
        how = _("Set them with --rule NAME=VALUE. The first value is the default.")
        document += [Headline(_("House rules")), Prose(how)]
        for name, values in choices.items():
            russian = f", {in_russian(name, values)}" * (current_language() == "ru")
            setting = f"{name}={'|'.join(values)}{russian}"
            document += [Headline(setting), Prose(_(house_rules[name]))]
        return Reply(document, {"choices": choices}, rules)

    return explain


def changed_rules(
    rules: HouseRules, but: Collection[str] = (), in_words: bool = False
) -> list[str]:
    """Those that are not the usual ones: as they are typed, or, as always on the page, in words."""
    usual, changed = type(rules)().as_json(), []
    for name, value in rules.as_json().items():
        if value != usual.get(name) and name not in but:
            label, words = PLAIN_RULES[name]
            plain = f"{_(label)}: {_(words.get(str(value), str(value)))}"
            changed.append(plain if in_words or reader_has_browser() else f"{name}={value}")
    return changed
