"""Khrest's results as documents, for the commands and the tables alike.

Their types are named through the package, which then loads no search that was not run.
"""

from __future__ import annotations

from collections.abc import Sequence

from podarki.cli.document import Board, CutShort, Document, Headline, Moment, Notation, Prose, Tone
from podarki.cli.formats import chance, fill, percent
from podarki.cli.khrest.drawing import (
    Walk,
    legend,
    move_text,
    numbered_moves,
    present_moves,
    present_table,
)
from podarki.cli.language import N_, _, ngettext, reader_has_browser
from podarki.cli.messages import words
from podarki.solvers import khrest
from podarki.solvers.cards import Card
from podarki.solvers.records import Record

_TONES: dict[str, Tone] = {"solvable": "good", "unsolvable": "bad", "unknown": "unsure"}
_LONG_TURN = 200
_GRADES = [(10, N_("Easy")), (35, N_("Fairly easy")), (65, N_("Middling")), (90, N_("Fairly hard"))]


def _told(*records: Record | None) -> Document:
    return [Prose(words(each)) for each in records if each]


def _cut_short(reason: Record | None, outcome: str = "") -> Document:
    return [CutShort(f"{words(reason)} {outcome}".strip())] if reason else []


def _moves(n: int) -> str:
    return fill(ngettext("{n:number} move", "{n:number} moves", n), n=n)


def solvable_in(n: int) -> str:
    return fill(ngettext("Solvable in {n:number} move.", "Solvable in {n:number} moves.", n), n=n)


def with_assumed_deck(document: Document, seen: khrest.Seen, deck: str | None) -> Document:
    """The unseen cards were taken to be the rest of the usual deck; that follows the verdict."""
    if deck or not seen.unseen:
        return document
    text = _("The deck is taken to be of {size} cards; --deck gives another.")
    at = next((at for at, block in enumerate(document) if isinstance(block, Headline)), 0) + 1
    return [*document[:at], Prose(fill(text, size=len(seen.position().cards))), *document[at:]]


def present_verification(outcome: khrest.Verification, moves: Sequence[khrest.Move]) -> Document:
    table, n = present_table(outcome.position), len(moves)
    if outcome.move is not None:
        illegal = move_text(moves[outcome.move - 1])
        return [
            Headline(
                _("Move {n}, {move}, is illegal.").format(n=outcome.move, move=illegal), "bad"
            ),
            *_told(outcome.reason),
            Prose(_("The table before that move:")),
            table,
        ]
    if not outcome.won:
        return [Headline(_("Every move is legal, but the game is not won yet."), "unsure"), table]
    won = ngettext("Legal, and won in {n:number} move.", "Legal, and won in {n:number} moves.", n)
    return [Headline(fill(won, n=n), "good")]


def present_check(fault: Record | None, names_position: bool) -> Document:
    if fault is None:
        return [Headline(_("Proved: the position cannot be won."), "good")]
    advice = _("It names another position, or other rules. Give it those that solve was given.")
    return [
        Headline(_("The certificate proves nothing about this position."), "bad"),
        *_told(fault),
        *([] if names_position else [Prose(advice)]),
    ]


def answer_verdict(answer: khrest.Answer) -> tuple[CutShort | None, Headline]:
    if answer.verdict == "unsolvable":
        text = _("Unsolvable.")
    elif answer.length is None:
        text = _("Unknown: neither a win nor a proof was found.")
    elif answer.length == 0:
        text = _("Solvable: this position is already won.")
    elif answer.optimal:
        text = solvable_in(answer.length) + " " + _("No solution is shorter.")
    else:
        text = solvable_in(answer.length)
    headline = Headline(text, _TONES[answer.verdict])
    if answer.reason is None:
        return None, headline
    so_far = _("This is the shortest solution found until then.") if answer.length else ""
    return CutShort(f"{words(answer.reason)} {so_far}".strip()), headline


def long_deck_advice(long: Record | None) -> Document:
    return [Prose(words(long), "unsure")] if long else []


def present_answer(answer: khrest.Answer, *, with_bound: bool) -> Document:
    document: Document = [block for block in answer_verdict(answer) if block]
    document += [*long_deck_advice(answer.long), *_told(answer.proof)]
    if (group := answer.proof and answer.proof.fields.get("group")) and not group["whole"]:
        text = _("The same loss without the lower cards, as solve reads it:")
        document += [Prose(text), Notation(group["position"])]
    if (with_bound or answer.long) and answer.lower_bound is not None and not answer.optimal:
        text = _("It is not proved to be the shortest. The proved lower bound is {n:number}.")
        document.append(Prose(fill(text, n=answer.lower_bound)))
    if answer.moves is not None:
        document += [legend(), Notation(""), *present_moves(answer.position, answer.moves)]
    return document


def present_rating(rating: khrest.Rating) -> Document:
    place, reason = rating.percentile, rating.reason
    if rating.verdict == "unsolvable":
        return [Headline(_("Unsolvable."), "bad"), *_told(rating.proof)]
    moves = _moves(rating.length or 0)
    if place is None:
        text = _("Not rated: {moves}.").format(moves=moves) if rating.length else _("Not rated.")
        is_final = reason is not None and reason.code == "few-solvable"
        return [Headline(text, "unsure"), *(_told if is_final else _cut_short)(reason)]
    grade = next((name for most, name in _GRADES if place.value <= most), N_("Hard"))
    text = _(
        "Percentile {value:number} ({low:number}–{high:number}, at 95%), where 0 is the "
        "easiest and 100 the hardest. Solvable deals of this deck and rules that it was "
        "compared with: {deals:number}."
    )
    low, high = place.interval
    return [
        *_cut_short(reason, _("It was compared with fewer deals than usual.")),
        Headline(f"{_(grade)}: {moves}.", "good"),
        Prose(fill(text, value=place.value, low=low, high=high, deals=rating.deals)),
    ]


def hint_verdict(hint: khrest.Hint, long: Record | None = None) -> Document:
    """All of a hint but its moves and its why. `long` is a proof that the deck is long."""
    document = _cut_short(hint.reason, _("A safer way may exist.") if hint.plan else "")
    moves = _moves(len(hint.plan))
    if hint.verdict == "stuck":
        document.append(Headline(_("Stuck."), "bad"))
    elif hint.verdict == "unknown":
        text = _("Unknown: no way on was found, and no proof that there is none.")
        document.append(Headline(text, "unsure"))
    elif hint.plan and hint.safe:
        document.append(Headline(_("Safe: {moves}.").format(moves=moves), "good"))
    elif hint.plan:
        document.append(Headline(_("At a risk: {moves}.").format(moves=moves), "unsure"))
    if not long and hint.position.stock and len(hint.plan) >= _LONG_TURN:
        text = _("No short way was found for this card. You may prefer to shuffle again, and well.")
        document.append(Prose(text, "unsure"))
    document += long_deck_advice(long)
    return [*document, *_told(hint.purpose, hint.proof), *_fatal(hint.fatal)]


def present_hint(hint: khrest.Hint) -> Document:
    return [*hint_verdict(hint), *stuck_cards(hint.why), *numbered_moves(hint.moves, 1)]


def stuck_cards(why: Sequence[Record]) -> Document:
    return _told(*(fact for fact in why if fact.code == "would-be-stuck"))


def _fatal(cards: Sequence[Card]) -> Document:
    text = _("Next cards that leave the game stuck: {cards:cards}.")
    return [Prose(fill(text, cards=cards))] if cards else []


def present_odds(odds: khrest.Odds) -> Document:
    if not odds.proof and not odds.games:
        return _cut_short(odds.reason, _("No game was finished."))
    shown = percent(odds.win.value, 0) if odds.proof else chance(odds.win)
    title = _("The chance of {player}: {chance}.").format(player=odds.player, chance=shown)
    if odds.proof:
        return [Headline(title), *_told(odds.proof)]
    text = _("Games won, on random orders of the stock: {won:number} of {games:number}.")
    notes = [fill(text, won=odds.won, games=odds.games), _("The interval is at 95%.")]
    if odds.unknown:
        notes.append(fill(_("Undecided games, which widen it: {n:number}."), n=odds.unknown))
    return [
        *_cut_short(odds.reason, _("Fewer games were played than were asked for.")),
        Headline(title),
        Prose(" ".join(notes)),
    ]


def present_review(review: khrest.Review, moves: Sequence[khrest.Move]) -> Document:
    def about(text: str, number: int, tone: Tone) -> Headline:
        return Headline(text.format(n=number, move=move_text(moves[number - 1])), tone)

    document = _cut_short(review.reason, _("The review is not complete."))
    if review.lost_from_start:
        lost = Headline(_("The game was lost before the first move."), "bad")
        return [*document, lost, *_told(review.proof)]
    if review.risk_at is not None:
        document += [
            about(_("Move {n}, {move}, took the first risk."), review.risk_at, "unsure"),
            Prose(_("After it, no sure way to win blind was found.")),
            *_fatal(review.fatal),
            *_better(review.safer),
        ]
    elif review.proved:
        document.append(Headline(_("No move took a risk."), "good"))
    if review.lost_at is not None:
        text = _("Move {n}, {move}, lost the game.")
        if not review.proved:
            text = _("The game was lost by move {n}, {move}, or earlier.")
        document += [
            about(text, review.lost_at, "bad"),
            Prose(_("After it, even a player who knew the cards given could not win.")),
            *_told(review.proof),
            *stuck_cards(
                review.rescue.why if review.rescue and review.lost_at != review.risk_at else ()
            ),
            *_better(review.rescue if review.rescue != review.safer else None),
        ]
    elif review.won:
        document.append(Headline(_("The game was won."), "good"))
    elif review.proved:
        document.append(Headline(_("The game is still alive."), "good"))
    else:
        document.append(Headline(_("It is not known whether the game is still alive."), "unsure"))
    return document


def _better(better: khrest.Better | None) -> Document:
    if better is None:
        return []
    kind = _("This was safe:") if better.safe else _("With hindsight, this kept the game alive:")
    walk = Walk(better.position, better.moves, better.first)
    moves = numbered_moves(better.moves, better.first)
    if reader_has_browser():
        moves = [Board("", {"gestures": walk.state()["gestures"]})]
    title = _("The table before move {n}:").format(n=better.first)
    document = [present_table(better.position), Prose(kind), *moves]
    return [Moment(title, better.first, document, is_open=True, may_retry=may_retry(better))]


def may_retry(better: khrest.Better) -> bool:
    """Only what a blind player could have found."""
    return better.safe and bool(better.position.stock)
