"""Hints at the tables: kept to while a person follows one."""

import threading
from collections.abc import Sequence
from dataclasses import astuple, replace
from functools import lru_cache

from podarki.cli.formats import fill
from podarki.cli.khrest.drawing import move_text
from podarki.cli.language import _
from podarki.cli.searching import Limits, searching, whole_search
from podarki.cli.table.reviews import kept
from podarki.cli.table.session import Verdict
from podarki.solvers import khrest
from podarki.solvers.budget import Budget
from podarki.solvers.cards import card_names
from podarki.solvers.khrest.blind.hints import HINT_SECONDS, Hint, HintSearch, Prospect, blinded
from podarki.solvers.khrest.exact.prover import quick_stuck_proof
from podarki.solvers.khrest.exact.towers import tallest_towers
from podarki.solvers.khrest.notation import Seen
from podarki.solvers.khrest.rules import Move, MutablePosition, Position, play_step
from podarki.solvers.khrest.split import halves_of
from podarki.solvers.records import Record, record

_HINT_LIMITS = Limits(seconds=HINT_SECONDS)
_CAUTION_LIMITS = Limits(seconds=3)
_TOWER_MOVES = 20  # a shorter turn adds too little to be worth a search


class Adviser:
    """Keeps to its last hint for as long as the player does, so he is never led in a circle."""

    def __init__(self) -> None:
        self._last: Hint | None = None
        self._thinking = threading.RLock()  # Phones that ask together get one search's answer.

    def advice(self, position: Position) -> Hint:
        with self._thinking:
            advice = self._rest_of_last(blinded(position))
            if advice is None:
                with searching(_HINT_LIMITS) as budget:
                    advice = khrest.hint(position, budget=budget)
            self._last = advice
            return advice

    def _unshown(self, position: Position) -> Hint:
        """The move that is judged by it may yet be thought better of."""
        with self._thinking:
            shown, advice = self._last, self.advice(position)
            self._last = shown
        return advice

    def forget(self) -> None:
        """A search that found nothing is tried again only when it is asked for."""
        if self._last is not None and self._last.verdict == "unknown":
            self._last = None

    def caution(self, position: Position, move: Move) -> str | None:
        """Only a move that turns a card cannot be taken back, so only it can give up the win."""
        after = position.play(move)
        if after.stock == position.stock or halves_of(after):
            return None
        advice = self._unshown(position)
        if not advice.safe or advice.moves[:1] == (move,):
            return None
        prospect = prospect_of(after, _CAUTION_LIMITS)
        if prospect.safe:
            return None
        text = _(
            "Careful: the advised moves are sure to win, and after {move} no sure way is known."
        )
        fatal = _("Next cards that leave the game stuck: {cards:cards}.") * bool(prospect.fatal)
        return fill(f"{text} {fatal}".strip(), move=move_text(move), cards=prospect.fatal)

    def verdict(self, position: Position, move: Move | None) -> Verdict | None:
        """On a move that turns a card, or else on the advice."""
        if move is not None and position.play(move).stock == position.stock:
            return None
        advice = self._unshown(position)
        best = " ".join(map(str, advice.moves)) if advice.safe else ""
        if move is None:
            return Verdict(best, best, True, None, "", [record("khrest-sure").as_json()])
        prospect = prospect_of(position.play(move))
        fact = record("khrest-fatal", cards=card_names(prospect.fatal))
        if not prospect.fatal:
            fact = record("khrest-sure" if prospect.safe else "khrest-unsure")
        return Verdict(str(move), best, prospect.safe, None, "", [fact.as_json()])

    def _rest_of_last(self, position: Position) -> Hint | None:
        if self._last is None or self._last.position == position:
            return self._last
        table, plan = MutablePosition(self._last.position), self._last.plan
        for made, step in enumerate(plan):
            if table.position() == position:
                return replace(self._last, position=position, plan=plan[made:], why=())
            play_step(table, step)
        return None


def long_deck(start: Position, laid: int, advice: Hint) -> Record | None:
    """The proof that the cards turned so far make a long game, if the latest adds to it."""
    if len(advice.plan) < _TOWER_MOVES or not advice.position.stock:
        return None
    # The stock is in the order of the deal, which must not sway even the search's size.
    seen = replace(start, stock=start.stock[:laid] + advice.position.stock)
    with searching(_CAUTION_LIMITS) as budget:
        towers = budget.run(lambda: tallest_towers(seen, budget, turns=laid + 1))
    return towers.as_record() if towers.turns > laid else None


def kept_review(seen: Seen, moves: Sequence[Move], budget: Budget) -> khrest.Review:
    played = astuple(seen), list(map(str, moves)), budget.memory_mb
    return kept(khrest.review, played, budget, lambda: khrest.review(seen, moves, budget=budget))


def layings(position: Position) -> list[Move]:
    """The moves that turn a card."""
    return [move for move in position.legal_moves() if position.play(move).stock != position.stock]


def prospect_of(after: Position, limits: Limits = _HINT_LIMITS) -> Prospect:
    """Of the move that led here, without a look at the card that it turned."""
    with whole_search(limits) as budget:
        return budget.run(lambda: HintSearch(budget).prospect(after))


@lru_cache(64)  # Every phone asks every second.
def stuck_proof(position: Position) -> Record | None:
    """The proof that the position is stuck, if a search too short to notice finds one."""
    if position.won or halves_of(position) or layings(position):
        return None
    return quick_stuck_proof(blinded(position))
