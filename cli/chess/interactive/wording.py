"""Words for the records of the chess tables."""

from podarki.cli.text.language import N_
from podarki.cli.text.records import Wording

WORDS: Wording = {
    "chess-no-such-roll": N_("There is no roll {number}. Rolls made: {rolls}."),
    "chess-correct-form": N_(
        "Give a roll's number and its dice, as in correct 3 6 1; or a side and its bank, as in "
        "correct white 12. The command history numbers the rolls."
    ),
}
