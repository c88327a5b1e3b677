"""Words for the records of Khrest's tables."""

from podarki.cli.khrest.text.places import place_name
from podarki.cli.text.formats import fill
from podarki.cli.text.language import N_, _
from podarki.cli.text.records import Fields, Wording, words_of_json


def _unsolved(fields: Fields) -> str:
    if fields["verdict"] == "unsolvable":
        return f"{_('Unsolvable.')} {words_of_json(fields['why'], 'khrest')}"
    return _("Unknown: neither a win nor a proof was found.")


WORDS: Wording = {
    "khrest-lies-elsewhere": lambda fields: fill(
        _("{card:card} lies elsewhere: {place}."),
        card=fields["card"],
        place=place_name(fields["place"]),
    ),
    "khrest-unsolved": _unsolved,
    "khrest-solution-too-long": N_(
        "It is solvable, but the solution found has {length:number} moves: too many to follow."
    ),
    "khrest-after-form": N_("Give a number and a move, as in: after 4 9H-N"),
    "khrest-correct-form": N_(
        "Give the card that was typed, or its number, and then the right one: correct 9H 9D"
    ),
    "khrest-not-typed": N_("{card:card} is not among the cards that were typed."),
    "khrest-no-walk": N_("No moves are being shown. Type hint to get some."),
    "khrest-move-number": N_("The moves shown are numbered from {first} to {last}."),
}
