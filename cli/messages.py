"""Puts records into words, and holds the words of those that no one game owns.

Each of `AREAS` has one table, `WORDS`, in its `messages.py`. An entry is a template for
`formats.fill`, or a function of the record's fields:

    WORDS: Wording = {
        "card-does-not-fit": N_("{card:card} does not fit on {onto:card}."),
        "searching": lambda f: fill(ngettext("{n} position", "{n} positions", f["n"]), **f),
    }

A test fails on a code that stands in two tables, and on one that is raised and has no words.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from podarki.analysis.games import part_of
from podarki.cli.formats import card_text, cards_text, fill, suggestion
from podarki.cli.language import N_, _, current_language
from podarki.solvers.games import GAMES
from podarki.solvers.records import Record

Fields = Mapping[str, Any]
Wording = dict[str, str | Callable[[Fields], str]]

AREAS = (*GAMES, "table", "runs", "results")
_FEW_CARDS = 4


def tables() -> Iterator[Wording]:
    yield WORDS
    for area in AREAS:
        yield part_of("cli", area, "messages").WORDS


def words(reason: Record) -> str:
    """The record as text. One that no table knows is shown as its code and fields."""
    for table in tables():
        if entry := table.get(reason.code):
            return entry(reason.fields) if callable(entry) else fill(_(entry), **reason.fields)
    return " ".join([reason.code, *(f"{name}={value}" for name, value in reason.fields.items())])


def words_of_json(fields: Fields, **more: Any) -> str:
    """The words of a record that another one holds, or a file, as JSON."""
    details = {**fields, **more}
    return words(Record(details.pop("code"), details))


def placed(template: str) -> Callable[[Fields], str]:
    """Words for an error made by `Token.error`: the place, then the template.

    The place is left out for a line that was `just_typed` at a table.
    """

    def in_words(fields: Fields) -> str:
        fault = fill(_(template), **fields)
        if fields.get("just_typed"):
            return fault[:1].upper() + fault[1:]
        return fill(_("Line {line}, column {column}:"), **fields) + " " + fault

    return in_words


def with_cause(template: str, key: str = "reason") -> Callable[[Fields], str]:
    """The template, and then the words of the record that stands under this key."""
    return lambda fields: f"{fill(_(template), **fields)} {words_of_json(fields[key])}"


def suggesting(template: str, typed: str = "name", known: str = "names") -> Callable[[Fields], str]:
    """The template, and the word of the field `known` that is nearest to the field `typed`."""
    return lambda fields: fill(_(template), **fields) + suggestion(fields[typed], fields[known])


def _named(cards: Sequence[str]) -> str:
    """A few cards come with their plain names too, for those who typed them so."""
    if len(cards) > _FEW_CARDS or cards_text(cards) == " ".join(cards):
        return cards_text(cards)
    return ", ".join(f"{card_text(card)} ({card})" for card in cards)


def _wrong_cards(fields: Fields) -> str:
    faults = {
        "missing": _("Missing from the deck of {size}: {cards}."),
        "doubled": _("Given more than once: {cards}."),
        "foreign": _("Not in the deck of {size}: {cards}."),
    }
    return " ".join(
        template.format(size=fields["size"], cards=_named(fields[fault]))
        for fault, template in faults.items()
        if fields[fault]
    )


def _with_labels(template: str) -> Callable[[Fields], str]:
    def in_words(fields: Fields) -> str:
        labels = fields["russian" if current_language() == "ru" else "labels"]
        message = placed(template)({**fields, "labels": labels})
        return message + suggestion(fields["token"], fields.get("spellings", ()))

    return in_words


def _of_player(template: str) -> Callable[[Fields], str]:
    """With the `fault` of his code, if it has one, and the game that it was in."""

    def in_words(fields: Fields) -> str:
        fault = (
            fill(_("{error} (line {line})"), **fields)
            if fields.get("line")
            else fields.get("error")
        )
        message = fill(_(template), **fields, fault=fault)
        if fields.get("game") is None:
            return message
        return message + " " + fill(_("This was in the game with index {game}."), **fields)

    return in_words


WORDS: Wording = {
    "compiling": N_("compiling, {done}% done"),
    # Cards
    "unknown-card": placed(
        N_("{token:quoted} is not a card. Cards look like KH, 10♠ or queen of spades.")
    ),
    "unknown-card-name": N_("{name:quoted} is not the name of a card."),
    "suit-missing": placed(N_("{token:quoted} has no suit.")),
    "rank-missing": placed(N_("{token:quoted} has no rank.")),
    "ten-or-ace": placed(
        N_(
            "{token:quoted} mixes alphabets, and could be a ten (Latin T) or an ace (Cyrillic Т). "
            "Write 10 or A."
        )
    ),
    "joker-not-played": placed(N_("{token:quoted} is a joker, and this game has none.")),
    "third-joker": placed(N_("{token:quoted} is a third joker; a deck has two.")),
    "no-cards": N_("The input holds no cards."),
    "wrong-cards": _wrong_cards,
    "deck-size": N_("There is no deck of {size} cards. Decks have 8 to 52, in steps of 4."),
    "title-skipped": N_("Line {line} has no card, and is skipped as a title: {title:quoted}."),
    "unknown-label": _with_labels(
        N_("{token:quoted} is not a label. The labels are: {labels:list}.")
    ),
    "label-twice": placed(N_("the label {token:quoted} comes a second time.")),
    "label-missing": _with_labels(
        N_("{token:quoted} needs a label before it, one of: {labels:list}.")
    ),
    # House rules
    "rule-form": N_(
        "A house rule is set as NAME=VALUE, not {setting:quoted}. The rules are: {names:list}."
    ),
    "rule-name": suggesting(
        N_("There is no house rule {name:quoted}. The rules are: {names:list}.")
    ),
    "rule-value": suggesting(
        N_("The rule {name} cannot be {value:quoted}. Its values are: {choices:list}."),
        "value",
        "choices",
    ),
    # Files
    "input-too-large": N_("The input is larger than the limit of {limit:number} bytes."),
    "not-text": N_("The input is not text in UTF-8, UTF-16 or Windows-1251."),
    "no-such-file": N_("There is no file {path:quoted}."),
    "cannot-read": N_("Cannot read {path:quoted}: {cause}."),
    "cannot-write": N_("Cannot write {path:quoted}: {cause}."),
    "saved-game-as-output": N_("{path:quoted} is a saved game. Write to another file."),
    "input-as-output": N_("{path:quoted} is this command's input. Write to another file."),
    "other-format": N_("The name {path:quoted} promises another format. Use: {endings:list}."),
    "output-twice": N_("{path:quoted} is named by two options: {options:list}. Give each its own."),
    "rule-twice": N_("The rule {name} is given twice, as {first:quoted} and as {last:quoted}."),
    # Stores
    "store-unreadable": with_cause(
        N_("The store {path:quoted} is damaged, or this run needs a newer version of podarki."),
        "cause",
    ),
    "store-closed": N_("The store {path:quoted} has been closed. Open it again."),
    "store-other-thread": N_(
        "The store {path:quoted} was opened by another thread. Open it once in each."
    ),
    "player-form": N_(
        "A player of your own is named as FILE.py:NAME or MODULE:NAME, not as {name:quoted}."
    ),
    "player-file": N_(
        "The player's file {path} is missing, unreadable or over {most:number} bytes."
    ),
    "player-load": _of_player(N_("The player {player} cannot be loaded: {fault}.")),
    "player-missing": suggesting(N_("{place} has no function {name:quoted}.")),
    "player-raised": _of_player(N_("The player {player} failed: {fault}.")),
    "player-illegal": _of_player(
        N_("The player {player} returned {action}, which is not a legal action: {legal:list}.")
    ),
    "player-died": N_("The process that ran {players:list} ended suddenly, with status {status}."),
    "player-not-portable": N_(
        "{players:list} cannot be passed to another process: {error}. Use one job."
    ),
    "player-untrusted": N_(
        "Going on would run the code of {player}. If you trust it, add --trust-players."
    ),
    "player-changed": N_(
        "The source of {player} has changed since it began to play. Restore it, or start afresh."
    ),
    "player-nameless": N_(
        "The player {player} has no name to be loaded by. Define it at the top level of a file."
    ),
    # Only the library raises these.
    "illegal-action": N_("{action} is not a legal action."),
    "state-over": N_("This game has ended."),
    "state-goes-on": N_("The game is not over."),
    "no-such-seat": N_("There is no seat {seat}."),
    "no-such-game": N_("There is no game {name:quoted}. The games are: {names:list}."),
    "max-moves": N_("The limit of moves cannot be {moves}."),
    "reset-first": N_("The environment must be reset first."),
    "render-mode": N_("The only ways to render are: {modes:list}."),
    "batch-size": N_("From 1 to {most:number} games can step together."),
    "batch-actions": N_("A step needs one whole number for each game: {games:number} in all."),
    "no-simple-reason": N_("No simple fact explains the difference."),
}
