"""Words for the records of blind play. They are a part of `wording.WORDS`."""

from podarki.cli.khrest.text.places import place_name
from podarki.cli.text.formats import fill
from podarki.cli.text.language import N_, _
from podarki.cli.text.records import Fields, Wording, words
from podarki.solvers.records import Record


def _half(half: Fields) -> str:
    suits = {"H": _("hearts"), "D": _("diamonds"), "C": _("clubs"), "S": _("spades")}
    red, black = (suits[suit] for suit in half["suits"])
    one, other = map(place_name, half["sides"])
    text = _("{red} and {black} to the {one} and the {other}")
    return text.format(red=red, black=black, one=one, other=other)


def _purpose(template: str, fields: Fields) -> str:
    halves = dict(zip(("first", "second"), map(_half, fields.get("halves", ())), strict=False))
    return fill(template, **{**fields, **halves, "place": place_name(fields["place"])})


def _illegal_move(fields: Fields) -> str:
    reason = words(Record(fields["reason"]["code"], fields["reason"]))
    return _("Move {move} is illegal.").format(move=fields["move"]) + " " + reason


WORDS: Wording = {
    # What a hint's moves are for
    "won": N_("The game is won: there is nothing left to do."),
    "finish": N_("No card is face down any more, and these moves take every suit home."),
    "keep-split": lambda fields: _purpose(
        _(
            "The aim: lay {card:card} on the {place} pile, and keep the halves apart "
            "({first}; {second})."
        ),
        fields,
    ),
    "restore-split": lambda fields: _purpose(
        _(
            "The aim: lay {card:card} on the {place} pile, and part the suits into halves "
            "({first}; {second})."
        ),
        fields,
    ),
    "every-card-answered": lambda fields: _purpose(
        _(
            "The aim: lay {card:card} on the {place} pile so that every card that can come next "
            "has a sure answer."
        ),
        fields,
    ),
    "best-chance": lambda fields: _purpose(
        _(
            "The aim: lay {card:card} on the {place} pile, with the best chance found. "
            "Next cards that have a sure answer: {answered} of {unseen}."
        ),
        fields,
    ),
    "hints-win": N_("It is proved that the hints win, whatever the order of the stock."),
    # Bad input
    "khrest-turned-card-missing": N_(
        "The centre's card is missing. Turn the stock's top card, and give it as centre: 9H."
    ),
    "khrest-player": N_(
        "There is no player {name:quoted}. The blind players are safe, casual:N and tidy:N, "
        "with N from 1 to {most}."
    ),
    "khrest-game-count": N_("The number of games must be from 1 to {most:number}, not {games}."),
    "khrest-review-unseen": N_(
        "Move {move}, of {card:card}, comes after a card is turned that the deal does not give. "
        "List every card that was seen, and then ?."
    ),
    "khrest-illegal-move": _illegal_move,
    "khrest-card-first": N_("First type the card that is turned, as 9H."),
    "khrest-card-seen": N_("{card:card} is already face up."),
    "khrest-one-card": N_("Type one card at a time: the one that is now turned."),
    "khrest-no-advice": N_("No moves were advised. Type a move of your own, review, or undo."),
    # Progress
    "playing-orders": N_("games played: {done:number} of {games:number}"),
    "reviewing": N_("looking at move {move:number}"),
}
