"""Words for the records about users' files: those that must be kept, and those that mislead."""

from podarki.cli.text.formats import fill
from podarki.cli.text.language import N_, _
from podarki.cli.text.records import Fields, Wording, words_of_json
from podarki.cli.text.shared_wording import placed


def _unreadable(fields: Fields) -> str:
    text = _("The store {path:quoted} is damaged, or this run needs a newer version of podarki.")
    return f"{fill(text, **fields)} {words_of_json(fields['cause'])}"


WORDS: Wording = {
    "saved-game-as-output": N_("{path:quoted} is a saved game. Write to another file."),
    "input-as-output": N_("{path:quoted} is this command's input. Write to another file."),
    "output-twice": N_("{path:quoted} is named by two options: {options:list}. Give each its own."),
    "rule-twice": N_("The rule {name} is given twice, as {first:quoted} and as {last:quoted}."),
    # Stores
    "store-unreadable": _unreadable,
    "store-closed": N_("The store {path:quoted} has been closed. Open it again."),
    "store-other-thread": N_(
        "The store {path:quoted} was opened by another thread. Open it once in each."
    ),
    # Cards
    "unknown-mark": placed(
        N_(
            "{token:quoted} is not a card. Write one ? for each unseen card, with spaces between, "
            "and a joker as X1 or X2."
        )
    ),
    "marks-counted": N_("{token:quoted} is read as one unseen card for each ?: {count} in all."),
    # Lists of deals
    "json-broken": N_("The JSON is broken at column {column}."),
    "quote-not-closed": N_("A cell opens with a quote that is not closed."),
    "row-length": N_(
        "The row's cells ({cells}) do not match the header's ({headings}). "
        "A cell that holds {delimiter:quoted} needs quotes around it."
    ),
    "totals-skipped": N_("Line {line} is skipped as a row of totals."),
    "hash-in-name": N_("Line {line} is read as a deal. To make it a comment, put a space after #."),
    # Chess
    "fen-several": N_("The input holds several positions ({count:number}). Give one."),
    "pgn-tag": N_('{text:quoted} is not a tag. Tags look like [White "Anna"].'),
    "pgn-dice-twice": N_("These dice follow others, with no move between them. A pass is --."),
}
