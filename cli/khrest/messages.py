"""The words of the records of Khrest."""

from collections.abc import Callable
from decimal import Decimal

from podarki.cli.formats import fill, rank_labels
from podarki.cli.khrest.drawing import move_text, place_name
from podarki.cli.language import N_, _, ngettext
from podarki.cli.messages import Fields, Wording, placed, with_cause, words_of_json
from podarki.solvers.cards import RANKS
from podarki.solvers.khrest.notation import read_moves

_MOVES_SHOWN = 6


def _positions(fields: Fields) -> str:
    n = fields["positions"]
    # As a float, a count of many digits would end in false ones.
    return fill(ngettext("{n:number} position", "{n:number} positions", n), n=Decimal(n))


def cause_of(fields: Fields) -> str:
    """The card that can never be laid, and the few cards that show it; empty if none is known."""
    card, group = fields.get("card"), fields.get("group")
    if group is None or group["whole"]:
        return fill(_("{card:card} can never be laid."), card=card) if card else ""
    if card is None:
        claim = _("The suits cannot all go home, whatever the cards below {rank} do.")
    elif card[0] == group["lowest_rank"]:
        claim = _("{card:card} fits on no side, whatever the lower cards do.")
    else:
        claim = _("{card:card} fits on no side, whatever the cards below {rank} do.")
    return fill(
        claim + " " + _("These cards are lost by themselves: {cards:cards} ({positions})."),
        card=card,
        rank=rank_labels()[RANKS.index(group["lowest_rank"])],
        cards=group["cards"],
        positions=_positions(group),
    )


def _proof(extent: str, fields: Fields) -> str:
    searched = _("All that can be reached was searched: {positions}.")
    count = "" if fields.get("projected") else searched.format(positions=_positions(fields))
    return " ".join(filter(None, (extent, count, cause_of(fields))))


def _exhausted(fields: Fields) -> str:
    n = fields["turned"]
    extent = ngettext(
        "At best {turned} more card can be turned.", "At best {turned} more cards can be turned.", n
    )
    return _proof(extent.format(turned=n), fields)


def _searching(fields: Fields) -> str:
    if not fields["positions"]:  # The planner and the beam do not count them.
        return _("looking for a solution")
    return _("searching, {positions}").format(positions=_positions(fields))


def _half(half: Fields) -> str:
    suits = {"H": _("hearts"), "D": _("diamonds"), "C": _("clubs"), "S": _("spades")}
    red, black = (suits[suit] for suit in half["suits"])
    one, other = map(place_name, half["sides"])
    text = _("{red} and {black} to the {one} and the {other}")
    return text.format(red=red, black=black, one=one, other=other)


def _last_moves(names: list[str]) -> str:
    moves = map(move_text, read_moves(" ".join(names[-_MOVES_SHOWN:])))
    return "… " * (len(names) > _MOVES_SHOWN) + " ".join(moves)


def _with_places(template: str) -> Callable[[Fields], str]:
    def in_words(fields: Fields) -> str:
        names = {key: place_name(fields[key]) for key in ("place", "source") if key in fields}
        names |= zip(("first", "second"), map(_half, fields.get("halves", ())), strict=False)
        return fill(_(template), **{**fields, **names})

    return in_words


def _broken_deck(fields: Fields) -> str:
    parts = [_("The cards are not a whole deck.")]
    if fields["missing"]:
        parts.append(fill(_("Missing: {missing:cards}."), **fields))
    if fields["doubled"]:
        parts.append(fill(_("Doubled: {doubled:cards}."), **fields))
    return " ".join(parts)


def _unsolved(fields: Fields) -> str:
    if fields["verdict"] == "unsolvable":
        return f"{_('Unsolvable.')} {words_of_json(fields['why'])}"
    return _("Unknown: neither a win nor a proof was found.")


def _bad_line(fields: Fields) -> str:
    cause = words_of_json(fields["cause"], line=fields["line"])
    if "column" in fields["cause"]:
        return cause
    message = _("Line {line}: {cause} Each line must hold one whole deal, all of one deck.")
    return message.format(line=fields["line"], cause=cause)


def _bad_item(fields: Fields) -> str:
    message = _("Deal {item} of the JSON array: {cause}")
    return message.format(item=fields["item"], cause=words_of_json(fields["cause"]))


WORDS: Wording = {
    "stuck": lambda fields: _proof(_("No moves turn another card or win."), fields),
    "exhausted": _exhausted,
    "searching": _searching,
    "searching-sets": N_(
        "searching sets of positions; cards laid: {turned}, edges: {edges:number}"
    ),
    # What a hint's moves are for
    "won": N_("The game is won: there is nothing left to do."),
    "finish": N_("No card is face down any more, and these moves take every suit home."),
    "khrest-sure": N_("Whatever card is turned next, there is a sure way to win."),
    "khrest-unsure": N_("After it, no sure way to win blind was found."),
    "khrest-fatal": N_("Next cards that leave the game stuck: {cards:cards}."),
    "keep-split": _with_places(
        N_(
            "The aim: lay {card:card} on the {place} pile, and keep the halves apart "
            "({first}; {second})."
        )
    ),
    "restore-split": _with_places(
        N_(
            "The aim: lay {card:card} on the {place} pile, and part the suits into halves "
            "({first}; {second})."
        )
    ),
    "every-card-answered": _with_places(
        N_(
            "The aim: lay {card:card} on the {place} pile so that every card that can come next "
            "has a sure answer."
        )
    ),
    "best-chance": _with_places(
        N_(
            "The aim: lay {card:card} on the {place} pile, with the best chance found. "
            "Next cards that have a sure answer: {answered} of {unseen}."
        )
    ),
    "would-be-stuck": lambda fields: fill(
        _("After {moves}, these next cards would leave the game stuck: {cards:cards}."),
        moves=_last_moves(fields["moves"]),
        cards=fields["cards"],
    ),
    "quickest-turn": N_("There is no quicker way to lay this card."),
    "long-deck": N_(
        "This deck is long by nature: it is proved that its first {turns} cards take at least "
        "{moves:number} moves. These build towers on too few sides: {cards:cards}. "
        "Better shuffle again, with four riffles or more."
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
    "khrest-illegal-move": with_cause(N_("Move {move} is illegal.")),
    "khrest-card-first": N_("First type the card that is turned, as 9H."),
    "khrest-card-seen": N_("{card:card} is already face up."),
    "khrest-one-card": N_("Type one card at a time: the one that is now turned."),
    "khrest-no-advice": N_("No moves were advised. Type a move of your own, review, or undo."),
    # Decks, deals and positions
    "khrest-deck-form": N_(
        "{text:quoted} is not a deck. Give a size, as 36, or ranks and suits, each once, "
        "as A2345:HD."
    ),
    "khrest-deck-size": N_(
        "With {sides} sides there is no deck of {size} cards. "
        "The sizes are {least} to {most}, in steps of {sides}."
    ),
    "khrest-deal-number": N_("There is no deal {number}. Deals are numbered from 1 to {last}."),
    "khrest-shuffle": N_(
        "There is no shuffle {text:quoted}. Give riffle:N or overhand:N, with N from 0 to "
        "{most:number}; or perfect."
    ),
    "khrest-pile-count": N_("A position has five piles, not {count}."),
    "khrest-not-a-deck": N_("Khrest needs a deck of ordinary cards, without jokers."),
    "khrest-broken-deck": _broken_deck,
    "khrest-suit-without-side": N_(
        "With {sides} sides there is no home for {suits:list}. Give a deck without them."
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
    # Lists of deals
    "reading-deals": N_("reading; deals so far: {count:number}"),
    "khrest-bad-line": _bad_line,
    "khrest-bad-item": _bad_item,
    "khrest-deal-in-comment": N_("Line {line} begins with #, so its deal is skipped as a comment."),
    "khrest-not-a-whole-deal": N_("This is a position, or only a part of a deal."),
    "khrest-no-deals": N_("There are no deals. Write one deal a line."),
    "khrest-mixed-decks": N_("The deal at index {index} is of another deck than the first."),
    "khrest-too-few-deals": N_("The list has no more deals than {count:number}."),
    "json-broken": N_("The JSON is broken at column {column}."),
    "quote-not-closed": N_("A cell opens with a quote that is not closed."),
    "row-length": N_(
        "The row's cells ({cells}) do not match the header's ({headings}). "
        "A cell that holds {delimiter:quoted} needs quotes around it."
    ),
    "totals-skipped": N_("Line {line} is skipped as a row of totals."),
    "hash-in-name": N_("Line {line} is read as a deal. To make it a comment, put a space after #."),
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
    # Certificates
    "certificate-start": N_("Its set does not hold the start: is it for other cards or rules?"),
    "certificate-win": N_("Its set holds the won position."),
    "certificate-move": N_("In turn {turn}, the move {move} leads out of its set."),
    "certificate-aces": N_("It plays by strict aces, but a wild one is face up before its end."),
    "certificate-form": N_("A part of it is missing, or is not of the right form."),
    "nothing-to-verify": N_("There is nothing to check: no moves, and no certificate."),
    "certificate-broken": N_("The certificate is not whole JSON. Was the file cut short?"),
    "certificate-version": N_("This program reads only certificates of version {version}."),
    "certificate-stopped": lambda fields: words_of_json(fields["reason"]),
    "certificate-too-large": N_(
        "With wild aces the proof must list {positions:number} positions; "
        "there is room for {most:number}."
    ),
    # Ratings
    "khrest-rate-position": N_("Only a whole deal can be rated. For a position, use khrest solve."),
    "khrest-no-such-deal": with_cause(N_("No deal of that difficulty was found.")),
    "small-sample": N_(
        "The time ran out early, so the difficulty is judged among few deals: {deals}. "
        "The next run goes on from there."
    ),
    "few-solvable": N_("Too few deals of this deck can be won: {solvable} of {deals:number}."),
    # Progress
    "playing-orders": N_("games played: {done:number} of {games:number}"),
    "reviewing": N_("looking at move {move:number}"),
    "sampling-deals": N_("solving deals to compare with: {done} of {deals}"),
    "rating-candidates": N_("rating the longest and the shortest deals: {done} of {deals}"),
    "trying-deals": N_("looking for such a deal; tried: {done:number}"),
    "towers": N_("a long deck, of {lower_bound:number} moves or more; looking for a short way"),
    "proving": N_("the fewest moves are between {lower_bound} and {length}"),
    "training-beam": N_("deck {deck}: {won:.0%} won, in {length:.0f} moves"),
    "shortening": N_("shortening; moves so far: {length:number}"),
    "khrest-lies-elsewhere": _with_places(N_("{card:card} lies elsewhere: {place}.")),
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
