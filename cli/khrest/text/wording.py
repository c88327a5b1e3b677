"""Words for Khrest's records."""

from collections.abc import Callable

from podarki.cli.khrest.text import blind_wording
from podarki.cli.khrest.text.places import place_name
from podarki.cli.text.formats import fill
from podarki.cli.text.language import N_, _, ngettext
from podarki.cli.text.records import Fields, Wording
from podarki.cli.text.shared_wording import placed


def _with_places(template: str) -> Callable[[Fields], str]:
    def in_words(fields: Fields) -> str:
        names = {key: place_name(fields[key]) for key in ("place", "source") if key in fields}
        return fill(_(template), **{**fields, **names})

    return in_words


def _positions(fields: Fields) -> str:
    n = fields["positions"]
    return fill(ngettext("{n:number} position", "{n:number} positions", n), n=n)


def _stuck(fields: Fields) -> str:
    message = _(
        "No moves turn another card or win. All that can be reached was searched: {positions}."
    )
    return message.format(positions=_positions(fields))


def _exhausted(fields: Fields) -> str:
    message = ngettext(
        "At best {turned} more card can be turned. All that can be reached was searched: "
        "{positions}.",
        "At best {turned} more cards can be turned. All that can be reached was searched: "
        "{positions}.",
        fields["turned"],
    )
    return message.format(turned=fields["turned"], positions=_positions(fields))


def _searching(fields: Fields) -> str:
    if not fields["positions"]:  # The planner and the beam do not count them.
        return _("looking for a solution")
    return _("searching, {positions}").format(positions=_positions(fields))


def _broken_deck(fields: Fields) -> str:
    parts = [_("The cards are not a whole deck.")]
    if fields["missing"]:
        parts.append(fill(_("Missing: {missing:cards}."), **fields))
    if fields["doubled"]:
        parts.append(fill(_("Doubled: {doubled:cards}."), **fields))
    return " ".join(parts)


WORDS: Wording = {
    **blind_wording.WORDS,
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
    "stuck": _stuck,
    "exhausted": _exhausted,
    "split": N_(
        "The cards can be kept in two halves, each on two sides and with no suits that clash. "
        "Each half is then a Tower of Hanoi, which can always be won."
    ),
    "interrupted": N_("The search was interrupted."),
    "time-limit": N_("The time ran out ({seconds:g} s); --time-limit gives more."),
    "node-limit": N_("The search reached its limit of positions: {nodes:number}."),
    "memory-limit": N_("The memory ran out ({megabytes} MB); --memory-limit gives more."),
    # Progress
    "searching": _searching,
    "proving": N_("the fewest moves are between {lower_bound} and {length}"),
    "training-beam": N_("deck {deck}: {won:.0%} won, in {length:.0f} moves"),
    "shortening": N_("shortening; moves so far: {length:number}"),
}
