"""Words for the records that no one game owns."""

from collections.abc import Callable, Sequence

from podarki.cli.text.formats import card_text, cards_text, fill, suggestion
from podarki.cli.text.language import N_, _, current_language
from podarki.cli.text.records import Fields, Wording

_FEW_CARDS = 4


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


def _with_local_labels(fields: Fields) -> Fields:
    return {**fields, "labels": fields["russian"]} if current_language() == "ru" else fields


def _unknown_label(fields: Fields) -> str:
    message = placed(N_("{token:quoted} is not a label. The labels are: {labels:list}."))
    return message(_with_local_labels(fields)) + suggestion(fields["token"], fields["spellings"])


def _label_missing(fields: Fields) -> str:
    message = placed(N_("{token:quoted} needs a label before it, one of: {labels:list}."))
    return message(_with_local_labels(fields))


def _rule_name(fields: Fields) -> str:
    message = _("There is no house rule {name:quoted}. The rules are: {names:list}.")
    return fill(message, **fields) + suggestion(fields["name"], fields["names"])


def _rule_value(fields: Fields) -> str:
    message = _("The rule {name} cannot be {value:quoted}. Its values are: {choices:list}.")
    return fill(message, **fields) + suggestion(fields["value"], fields["choices"])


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
    "unknown-label": _unknown_label,
    "label-twice": placed(N_("the label {token:quoted} comes a second time.")),
    "label-missing": _label_missing,
    # House rules
    "rule-form": N_(
        "A house rule is set as NAME=VALUE, not {setting:quoted}. The rules are: {names:list}."
    ),
    "rule-name": _rule_name,
    "rule-value": _rule_value,
    # Files
    "input-too-large": N_("The input is larger than the limit of {limit:number} bytes."),
    "not-text": N_("The input is not text in UTF-8, UTF-16 or Windows-1251."),
    "no-such-file": N_("There is no file {path:quoted}."),
    "cannot-read": N_("Cannot read {path:quoted}: {cause}."),
    "cannot-write": N_("Cannot write {path:quoted}: {cause}."),
    # Interactive games
    "unknown-command": N_("{word:quoted} is not a command. Type help for the list."),
    "game-over": N_("The game is over. You can still undo, or quit."),
    "nothing-to-undo": N_("There is nothing to undo."),
    "save-exists": N_(
        "{path:quoted} already exists. Go on with it by --resume, or choose another name."
    ),
    "no-saved-game": N_("No game of {table} has been saved yet."),
    "not-a-saved-game": N_("{path:quoted} is not a saved game."),
    "save-too-new": N_(
        "{path:quoted} is in format {version}, which needs a newer version of podarki."
    ),
    "save-of-other-table": N_("{path:quoted} is a game of {table}; resume it with that command."),
    "save-damaged": N_("{path:quoted} is damaged at line {line}: {text:quoted}."),
}
