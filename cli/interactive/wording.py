"""Words for the records of the tables and of the server."""

from podarki.cli.text.language import N_, _
from podarki.cli.text.records import Fields, Wording, words_of_json


def _correction_breaks(fields: Fields) -> str:
    text = _("A later entry would then be impossible. {why} Go back to it with undo.")
    return text.format(why=words_of_json(fields["why"]))


WORDS: Wording = {
    "caution": "{text}",
    "nothing-to-redo": N_("There is nothing to redo."),
    "step-count": N_("Give a number of steps from 1, or the word all; not {text:quoted}."),
    "save-in-use": N_("{path:quoted} is being played in another window. Leave it there first."),
    "save-changed": N_("Another program has changed {path:quoted}, so it is left as it is."),
    "not-your-turn": N_("It is not your turn."),
    "correction-breaks": _correction_breaks,
    "who-is-it": N_("Who is {name:quoted}? The players are: {names:list}."),
}
