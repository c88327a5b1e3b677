"""The words of the records of Khrendiki."""

from collections.abc import Callable

from podarki.cli.formats import cards_text, fill, suggestion
from podarki.cli.khrendiki.terms import points_text, set_names, verb_text
from podarki.cli.language import N_, _, ngettext
from podarki.cli.messages import Fields, Wording, placed, words_of_json


def _count(fields: Fields) -> str:
    what = {
        "totals": _("totals"),
        "tries": _("tries"),
        "scores": _("scores"),
        "hands": _("hands"),
        "players": _("players' names"),
    }[fields["what"]]
    text = _("The table has {seats} seats, but the list of {what} has {given}.")
    return fill(text, **{**fields, "what": what})


def _player(fields: Fields) -> str:
    text = fill(_("There is no player {name:quoted}. The players are: {names:list}."), **fields)
    if fields.get("people"):
        text += " " + _("A person is human, or a name with a capital letter.")
    return text + suggestion(fields["name"], fields["names"])


def _action_form(fields: Fields) -> str:
    if fields["verb"] == "beat":
        return _("A beat needs a cell from 1 to 9 and one card, as in: beat 5 QH.")
    if fields["verb"] in ("flip", "pair"):
        text = _("That needs one cell from 1 to 9, as in: {verb} 5.")
    else:
        text = _("Nothing follows the word {verb:quoted}.")
    return fill(text, verb=verb_text(fields["verb"]))


def _turn(fields: Fields) -> str:
    step = f"{verb_text(fields['verb'])} {cards_text(fields['cards'])}".strip()
    text = _(
        "Step {n} of the turn ({step}) does not fit the position: its card is not where it would "
        "be, or the turn would have ended there."
    )
    return fill(text, n=fields["step"], step=step)


def _line_missing(fields: Fields) -> str:
    label = {"field": _("field:"), "me": _("me:"), "opponent": _("opponent:")}[fields["label"]]
    text = _(
        "The position lacks the line {label:quoted}. For an empty hand, write a dash after it."
    )
    return fill(text, label=label)


def _too_many_cards(fields: Fields) -> str:
    text = ngettext(
        "The position holds {cards} card, and the deck only {deck}. Is --deck right?",
        "The position holds {cards} cards, and the deck only {deck}. Is --deck right?",
        fields["cards"],
    )
    return fill(text, **fields)


def _row_action(fields: Fields) -> str:
    reason = words_of_json(fields["reason"], just_typed=True)
    return fill(_("Deal {deal}, action {step} ({action}):"), **fields) + " " + reason


def _name_the_card(fields: Fields) -> str:
    if fields["verb"] == "flip":
        return _("Give the cell and the card that was turned there, as in: 5 7H")
    return _("Name the card that you drew, as in: draw 9S")


def _with_points(template: str, fields: Fields) -> str:
    """`{worth}` and `{other_worth}` are the fact's points, with the word for them."""
    named = {"worth": fields.get("points"), "other_worth": fields.get("other_points")}
    return fill(template, **fields, **{key: points_text(n or 0) for key, n in named.items()})


def _worth(template: str) -> Callable[[Fields], str]:
    return lambda fields: _with_points(_(template), fields)


def _takes_more(fields: Fields) -> str:
    sets = [set_names()[name] for name in fields["sets"]]
    made = fill(_("It completes a set: {sets:list}."), sets=sets) + " " if sets else ""
    return made + _with_points(_("It scores {worth} at once, against {other_points}."), fields)


def _denies(fields: Fields) -> str:
    if fields["denied"] == 3:
        text = _("It takes {cards:cards}, so a rival who holds {holds} of that rank gets no triad.")
    else:
        text = _("It takes {cards:cards}, so a rival who holds {holds} of that rank gets no four.")
    return fill(text, **fields)


def _leaves_beat(fields: Fields) -> str:
    left = _("The other leaves a rival a beat in plain sight: {other_cards:cards}, {other_worth}.")
    if fields["points"] is None:
        after = _("After this one, the field should open on your turn.")
    elif fields["points"]:
        after = _("After this one, his best is {worth}.")
    else:
        after = _("After this one, he has none in sight.")
    return _with_points(f"{left} {after}", fields)


def _keeps_beat(fields: Fields) -> str:
    text = _("It leaves you a beat in plain sight: {cards:cards}, {worth}.")
    if fields["other_points"]:
        text += " " + _("After the other, your best is {other_worth}.")
    return _with_points(text, fields)


WORDS: Wording = {
    # The table
    "khrendiki-seats": N_("The game is for 2 to 8 players, not {seats}."),
    "khrendiki-seat": N_("There is no seat {seat}. The seats are 0 to {last}."),
    "khrendiki-count": _count,
    "khrendiki-deck": N_(
        "Khrendiki has no deck of {deck}. Decks have 24 to 52 cards, in steps of 4, or 2 more "
        "with the jokers."
    ),
    "khrendiki-deck-has-jokers": N_("The deck of {deck} has the jokers, but the rule is jokers=0."),
    "khrendiki-mountain": N_(
        "A mountain of {mountain} is more than half of the target, {target}. Set the rule "
        "mountain to {most} or less, or raise the rule target."
    ),
    "khrendiki-other-table": N_("The match and the position differ in seats, deck or rules."),
    "khrendiki-player": _player,
    "khrendiki-mc": N_(
        "{name:quoted} needs a number of simulations from 1 to {most:number}, as in mc:100."
    ),
    "khrendiki-numbered": N_("{name:quoted} needs a number from 1 to {most}, as in {kind}:3."),
    "khrendiki-name": N_(
        "{name:quoted} cannot be a name. A name has 1 to {longest} characters, is not a number, "
        "and has no colon."
    ),
    "khrendiki-name-twice": N_("Two players are called {name:quoted}."),
    "khrendiki-samples": N_("The number of games or simulations must be from 1 to {most:number}."),
    "khrendiki-sampling": N_("played {done:number} of at most {planned:number}"),
    "khrendiki-hint-players": N_(
        "A hint takes one player's name for all, or two: yours and the others'. Given: {given}."
    ),
    "khrendiki-responding": N_("learned from {done:number} of {total:number} deals"),
    "khrendiki-playing-out": N_("played out the choices of {done:number} of {total:number} deals"),
    "khrendiki-reviewing": N_("reviewed {done:number} of {total:number} actions"),
    "khrendiki-review-simulations": N_("A review takes from 2 to {most:number} simulations."),
    "khrendiki-nothing-to-review": N_("No deal has been begun, so there is nothing to review."),
    # Positions
    "khrendiki-line-missing": _line_missing,
    "khrendiki-field-size": N_(
        "The field needs 9 cells, not {cells}. Write ? for a face-down card and - for an empty "
        "cell."
    ),
    "khrendiki-too-many-cards": _too_many_cards,
    "khrendiki-empty-cell": N_(
        "Cell {cell} cannot be empty while the stock lasts; by the count of cards, it holds "
        "{stock}. Is a card or a ? missing from a hand?"
    ),
    "khrendiki-own-hand": N_(
        "Your own hand has no unseen cards, and only its cards can be secret."
    ),
    "khrendiki-star": placed(N_("{token:quoted} must follow the card that it marks.")),
    "khrendiki-their-star": placed(
        N_("{token:quoted} is for your own hand. Write ? for a card that another player drew.")
    ),
    "khrendiki-not-a-number": placed(N_("{token:quoted} is not a number.")),
    "khrendiki-turn": _turn,
    "khrendiki-turn-form": placed(
        N_("{token:quoted} is not a turn. Write its steps, as in: flip 7H, take; or: draw 9S.")
    ),
    "khrendiki-passes": N_(
        "There cannot be {passes} in passes. They count only at the start of a turn, with the "
        "stock empty and the field open, and are fewer than the players."
    ),
    "khrendiki-bonus": N_("The bonus for a pair needs both jokers, shown, in that hand."),
    "khrendiki-position-over": N_("In this position the deal is already over."),
    "unknown-mark": placed(
        N_(
            "{token:quoted} is not a card. Write one ? for each unseen card, with spaces between, "
            "and a joker as X1 or X2."
        )
    ),
    "marks-counted": N_("{token:quoted} is read as one unseen card for each ?: {count} in all."),
    # Endings
    "khrendiki-solving-ending": N_("solving; positions so far: {positions:number}"),
    "khrendiki-no-ending": N_(
        "This is not an ending: by the count of cards, the stock still holds {stock}. For such a "
        "position, use hint."
    ),
    "khrendiki-ending-hidden": N_(
        "Here a player cannot work out where the unseen cards lie, so there are no exact values. "
        "To map it with open hands, name every card in them, without ? or *."
    ),
    # Actions
    "khrendiki-action": N_("{text:quoted} is not an action."),
    "khrendiki-action-form": _action_form,
    "khrendiki-deal-over": N_("The deal is over."),
    "khrendiki-answer-line": N_("A line stands after your flip: take it, or pass."),
    "khrendiki-answer-draw": N_("You have drawn {card:card}: beat with it, or pass."),
    "khrendiki-not-face-down": N_("Cell {cell} holds no face-down card."),
    "khrendiki-no-line": N_("No line stands, so there is nothing to take."),
    "khrendiki-no-pair": N_(
        "A pair needs a joker that you drew and never beat with, and the other one face up."
    ),
    "khrendiki-not-by-joker": N_("Cell {cell} is not a face-up card that touches the joker."),
    "khrendiki-stock-empty": N_("The stock is empty."),
    "khrendiki-stock-lasts": N_("You cannot pass while the stock lasts; draw instead."),
    "khrendiki-field-not-open": N_("That is not allowed while a card is face down."),
    "khrendiki-line-stands": N_("You cannot beat while a line stands."),
    "khrendiki-not-in-hand": N_("{card:card} is not in your hand."),
    "khrendiki-beat-empty": N_("Cell {cell} is empty, and cannot be beaten."),
    "khrendiki-makes-no-line": N_("{card:card} makes no line on cell {cell}."),
    # Why one action is better than the other
    "khrendiki-ending": N_(
        "With best play the deal then ends {scores[0]}:{scores[1]}, and after the other "
        "{other_scores[0]}:{other_scores[1]}."
    ),
    "khrendiki-climbs": _worth(N_("It brings your hand to {worth}, enough for the mountain.")),
    "khrendiki-takes-more": _takes_more,
    "khrendiki-draws": N_("It is sure to add a card to your hand, and the other is not."),
    "khrendiki-denies": _denies,
    "khrendiki-collects": N_(
        "It takes {cards:cards} towards a triad: you then hold {holds} of that rank, with {left} "
        "more still in play."
    ),
    "khrendiki-leaves-line": _worth(
        N_("The other leaves a line to the next player: {other_cards:cards}, {other_worth}.")
    ),
    "khrendiki-keeps-turn": N_(
        "If the flips turn up nothing, the field opens on your turn, and not on a rival's."
    ),
    "khrendiki-leaves-beat": _leaves_beat,
    "khrendiki-keeps-beat": _keeps_beat,
    "khrendiki-next-flip": N_(
        "Your next flip then makes a line with {outs} of the {unseen} unseen cards, against "
        "{other_outs}."
    ),
    "khrendiki-more-suits": N_("You can then beat in {suits} suits, against {other_suits}."),
    "khrendiki-outs": N_("This flip makes a line with {outs} of the {unseen} unseen cards."),
    "khrendiki-more-outs": N_(
        "This flip makes a line with {outs} of the {unseen} unseen cards, against {other_outs}."
    ),
    "khrendiki-dearer-line": _worth(
        N_("A line here would bring you {worth} on average, against {other_points}.")
    ),
    "khrendiki-rivals-line": _worth(
        N_("Left to the next player, this cell could bring him up to {worth}.")
    ),
    "khrendiki-sets-up": N_(
        "It leaves the next player fewer lines that lack just one card: {lines}, against "
        "{other_lines}."
    ),
    # Matches
    "khrendiki-total": N_("A total is from 0 to {foot}, the foot of the mountain; not {total}."),
    "khrendiki-tries": N_("The failed tries are from 0 to {most}; not {tries}."),
    "khrendiki-tries-below-foot": N_(
        "Tries are counted only at the foot of the mountain, {foot}; not at {total}."
    ),
    "khrendiki-match-over": N_("The match is over."),
    "khrendiki-no-match": N_("This is a single deal, with no score sheet."),
    "khrendiki-score": N_("With this deck a score is from 0 to {most}; not {score}."),
    "khrendiki-scores-sum": N_(
        "The scores would add up to {sum}, and this deck gives at most {most}."
    ),
    "khrendiki-scores-in-line": N_(
        "Type one score, or just a number for each hand that is still wanted ({waiting})."
    ),
    "khrendiki-no-jokers": N_("This deck has no jokers, so there is no bonus."),
    "khrendiki-no-outright": N_("An outright win needs jokers, or the rule four-sevens."),
    # Rows
    "khrendiki-row-action": _row_action,
    "khrendiki-row-result": N_(
        "Deal {deal} does not end with the result of its row. Were the house rules the same?"
    ),
    "khrendiki-row-match": N_(
        "The match does not end with the result of its row. Were the house rules the same?"
    ),
    "khrendiki-name-the-card": _name_the_card,
    "khrendiki-not-in-deck": N_("{card:card} is not in this deck."),
    "khrendiki-card-seen": N_("{card:card} has already been seen in this deal."),
    "khrendiki-not-on-field": N_("{card:card} does not lie on the field."),
    "khrendiki-no-late-beat": N_("Nobody has just drawn a card that could beat there."),
    "khrendiki-scores-wanted": N_("This deal is no longer followed: type the hands that are left."),
    "khrendiki-not-typed": N_("{card:card} is not among the cards that were typed."),
    "khrendiki-one-card": N_("Name one card."),
    "khrendiki-long-line": N_("A line of scores can have at most {most:number} characters."),
    "khrendiki-stock-count": N_(
        "The stock is given as {given:quoted}, but by the count of the other cards it holds "
        "{stock}. Is a card missing from a hand, or is --deck wrong?"
    ),
    "khrendiki-no-such-hand": N_("A deck of {deck} has no such cards."),
    "khrendiki-no-such-deal": N_("The sheet has no deal {deal}. Deals played: {deals}."),
    "khrendiki-correct-form": N_(
        "Give the deal, the name and the score, as in: correct 2 Anna 105"
    ),
    # What the claims measure
    "matches-won": N_("matches won by {player} against {opponent}, deck of {deck}"),
    "matches-won-by-rule": N_("matches won by {player} against {opponent}, {rule}"),
    "deals-won": N_("deals won by {player} against {opponent}, deck of {deck}"),
    "points-scored": N_("points of {player} in a deal against {opponent}, deck of {deck}"),
    "match-length": N_(
        "deals in a match of {seats} × {player}, deck of {deck}, mountain {mountain}"
    ),
    "match-gap-narrowed": N_("deals by which the rule narrows the gap, {player}, deck of {deck}"),
}
