"""Words for Khrest's records."""

from collections.abc import Callable

from podarki.cli.khrest.text import blind_wording, proof_wording
from podarki.cli.khrest.text.places import place_name
from podarki.cli.text.formats import fill
from podarki.cli.text.language import N_, _
from podarki.cli.text.records import Fields, Wording, words
from podarki.cli.text.shared_wording import placed
from podarki.solvers.records import Record


def _with_places(template: str) -> Callable[[Fields], str]:
    def in_words(fields: Fields) -> str:
        names = {key: place_name(fields[key]) for key in ("place", "source") if key in fields}
        return fill(_(template), **{**fields, **names})

    return in_words


def _broken_deck(fields: Fields) -> str:
    parts = [_("The cards are not a whole deck.")]
    if fields["missing"]:
        parts.append(fill(_("Missing: {missing:cards}."), **fields))
    if fields["doubled"]:
        parts.append(fill(_("Doubled: {doubled:cards}."), **fields))
    return " ".join(parts)


WORDS: Wording = {
    **blind_wording.WORDS,
    **proof_wording.WORDS,
    # Decks, deals and positions
    "khrest-deck-form": N_(
        "{text:quoted} is not a deck. Give a size, as 36, or ranks and suits, each once, "
        "as A2345:HD."
    ),
    "khrest-deal-number": N_("There is no deal {number}. Deals are numbered from 1 to {last}."),
    "khrest-pile-count": N_("A position has five piles, not {count}."),
    "khrest-not-a-deck": N_("Khrest needs a deck of ordinary cards, without jokers."),
    "khrest-broken-deck": _broken_deck,
    "khrest-suit-without-side": N_(
        "With {sides} sides there is no home for {suits:list}. "
        "Give a deck without them, as --deck A2345:HD."
    ),
    "khrest-pile-misfit": _with_places(
        N_(
            "The {place} pile is impossible: {card:card} does not fit on {onto:card}. "
            "Piles are listed bottom card first."
        )
    ),
    "khrest-stock-unknown": N_(
        "This command needs the order of the whole stock. Unknown cards: {unseen}. "
        "With an unknown stock, use khrest hint."
    ),
    "khrest-card-after-unknown": placed(
        N_("{token:quoted} follows ?, which stands for all the rest.")
    ),
    "khrest-north-or-centre-label": N_(
        "The Cyrillic label «С:» could be север or the centre. Write «север:» or «центр:»."
    ),
    # Moves that cannot be read
    "khrest-north-or-centre": placed(
        N_("the Cyrillic «С» could be север or the centre. Write «север» or «центр».")
    ),
    "khrest-not-a-move": placed(
        N_("{token:quoted} is not a move. A move is a card and where it goes, as 9H-N.")
    ),
    "khrest-place-missing": placed(N_("{token:quoted} needs a place after it: N, E, S, W or C.")),
    "khrest-json-without-moves": N_("This JSON holds no list of moves."),
    # Moves that break a rule
    "khrest-no-such-side": _with_places(N_("Under these rules there is no {place} side.")),
    "khrest-no-such-move": N_("There is no such move: card {card}, place {place}."),
    "khrest-already-there": _with_places(N_("{card:card} is already on the {place} pile.")),
    "khrest-side-to-side": _with_places(
        N_("{card:card} cannot go straight from {source} to {place}; it must pass the centre.")
    ),
    "khrest-clash": _with_places(
        N_("{card:card} does not fit on {onto:card} ({place}): their suits clash.")
    ),
    "khrest-too-high": _with_places(
        N_("{card:card} does not fit on {onto:card} ({place}), which is lower.")
    ),
    "khrest-covered": _with_places(N_("{card:card} lies under {by:card} ({place}).")),
    "khrest-face-down": N_("{card:card} is still face down."),
    "khrest-not-in-deck": N_("{card:card} is not in this deck."),
    "khrest-empty-pile": _with_places(N_("The {place} pile is empty.")),
    # Proofs, and why there is none
    "split": N_(
        "The cards can be kept in two halves, each on two sides and with no suits that clash. "
        "Each half is then a Tower of Hanoi, which can always be won."
    ),
    "interrupted": N_("The search was interrupted."),
    "time-limit": N_("The time ran out ({seconds:g} s); --time-limit gives more."),
    "node-limit": N_("The search reached its limit of positions: {nodes:number}."),
    "memory-limit": N_("The memory ran out ({megabytes} MB); --memory-limit gives more."),
    # Ratings
    "khrest-rate-position": N_("Only a whole deal can be rated. For a position, use khrest solve."),
    "khrest-no-such-deal": lambda fields: (
        _("No deal of that difficulty was found.")
        + " "
        + words(Record(fields["reason"]["code"], fields["reason"]))
    ),
    "few-solvable": N_("Too few deals of this deck can be won: {solvable} of {deals:number}."),
    # Progress
    "sampling-deals": N_("solving deals to compare with: {done} of {deals}"),
    "trying-deals": N_("looking for such a deal; tried: {done:number}"),
    "proving": N_("the fewest moves are between {lower_bound} and {length}"),
    "training-beam": N_("deck {deck}: {won:.0%} won, in {length:.0f} moves"),
    "shortening": N_("shortening; moves so far: {length:number}"),
}
