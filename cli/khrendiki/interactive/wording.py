"""Words for the records of Khrendiki's tables."""

from podarki.cli.text.language import N_, _
from podarki.cli.text.records import Fields, Wording


def _name_the_card(fields: Fields) -> str:
    if fields["verb"] == "flip":
        return _("Give the cell and the card that was turned there, as in: 5 7H")
    return _("Name the card that you drew, as in: draw 9S")


WORDS: Wording = {
    "khrendiki-name-the-card": _name_the_card,
    "khrendiki-not-in-deck": N_("{card:card} is not in this deck."),
    "khrendiki-card-seen": N_("{card:card} has already been seen in this deal."),
    "khrendiki-not-on-field": N_("{card:card} does not lie on the field."),
    "khrendiki-no-late-beat": N_("Nobody has just drawn a card that could beat there."),
    "khrendiki-scores-wanted": N_("This deal is no longer followed: type the hands that are left."),
    "khrendiki-review-too-soon": N_("A review shows every hand, so it waits for the deal's end."),
    "khrendiki-stock-count": N_(
        "The stock is given as {given:quoted}, but by the count of the other cards it holds "
        "{stock}. Is a card missing from a hand, or is --deck wrong?"
    ),
    "khrendiki-no-such-hand": N_("A deck of {deck} has no such cards."),
    "khrendiki-no-such-deal": N_("The sheet has no deal {deal}. Deals played: {deals}."),
    "khrendiki-correct-form": N_(
        "Give the deal, the name and the score, as in: correct 2 Anna 105"
    ),
}
