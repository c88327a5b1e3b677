"""Khrest at the interactive table. An event is one move, as `9H-N`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from podarki.cli.interactive.session import Session, Settings, Verb
from podarki.cli.khrest.commands.hint import say_hint
from podarki.cli.khrest.commands.review import REVIEW_LIMITS, say_review
from podarki.cli.khrest.interactive.advice import Adviser
from podarki.cli.khrest.text.drawing import say_moves, seen_text, table_text
from podarki.cli.khrest.text.places import move_text
from podarki.cli.text.formats import card_text, fill
from podarki.cli.text.language import N_, _, ngettext
from podarki.cli.text.output import say
from podarki.solvers import khrest
from podarki.solvers.budget import Budget
from podarki.solvers.card_reader import Token
from podarki.solvers.cards import card_named, card_names
from podarki.solvers.khrest import (
    Move,
    Position,
    Rules,
    Seen,
    position_text,
    read_moves,
    read_position,
)
from podarki.solvers.khrest.notation.moves import read_place
from podarki.solvers.khrest.rules import CENTRE, PLACE_NAMES
from podarki.solvers.khrest.split import halves_of
from podarki.solvers.records import IllegalError

_MOST_POSITIONS = 100_000


def settings_of(position: Position, deal: int | None) -> Settings:
    return {
        "deal": deal,
        "deck": card_names(position.cards),
        "position": position_text(position).replace("\n", "; "),
        "rules": position.rules.as_json(),
    }


def typed_moves(line: str, position: Position) -> Iterator[Move]:
    """The moves of a typed line, played on from this position.

    Besides moves in full, one place takes the centre's card there, and two places take the top
    card from the first to the second. A move from side to side is made as its two moves.
    """
    words = list(re.finditer(r"[^\s,>→-]+", line))
    places = [read_place(Token(word[0], 1, word.start() + 1)) for word in words[:3]]
    named = [place for place in places if place is not None]
    if 1 <= len(named) == len(words) <= 2:
        source, to = [CENTRE, *named][-2:]
        if not position.piles[source]:
            raise IllegalError("khrest-empty-pile", place=PLACE_NAMES[source])
        moves = [Move(position.piles[source][-1], to)]
    else:
        moves = read_moves(line)
    for move in moves:
        on_other_side = move.to != CENTRE and any(
            pile[-1:] == (move.card,)
            for side, pile in enumerate(position.piles[:CENTRE])
            if side != move.to
        )
        steps = [Move(move.card, CENTRE), move] if on_other_side else [move]
        position = position.play(*steps)
        yield from steps


def _is_plainly_stuck(position: Position) -> bool:
    """Whether a search too short to notice proves it."""
    if halves_of(position):
        return False
    from podarki.solvers.khrest.exact.bfs import bfs

    return bfs(position, _MOST_POSITIONS, Budget(), until_turn=True).exhausted


class KhrestSession(Session):
    name = "khrest play"
    adviser = Adviser()  # It must outlive the session, which the loop makes anew after a mistake.

    def __init__(self, settings: Settings) -> None:
        deck = [card_named(name) for name in settings["deck"]]
        self.deal: int | None = settings["deal"]
        self.sit_down(read_position(settings["position"], deck, Rules.from_json(settings["rules"])))

    def sit_down(self, start: Position) -> None:
        self.start = self.position = start
        self.moves: list[Move] = []

    def seen(self) -> Seen:
        """The start, with the cards that have been turned since."""
        turned = len(self.start.stock) - len(self.position.stock)
        unseen = tuple(sorted(self.position.stock))
        return Seen(self.start.piles, self.start.stock[:turned], unseen, self.start.rules)

    def shown(self) -> Position:
        """The position, for a verb that needs to know the centre's card."""
        return self.position

    def introduction(self) -> str:
        title = _("Khrest") if self.deal is None else _("Khrest, deal {n}").format(n=self.deal)
        return f"{title}.\n" + _(
            "Type a move as 9H-N. Or type only the place (n, e, s or w) for the centre's card, "
            "or two places, from and to: n c, n e. Piles are drawn bottom card first."
        )

    def verbs(self) -> Sequence[Verb]:
        return [
            Verb("hint", "подсказка совет", "", N_("say what to do next"), self.say_advice),
            Verb("review", "разбор", "", N_("find where the game went wrong"), self._say_review),
            Verb("moves", "ходы", "", N_("list the legal moves"), self._say_legal_moves),
            Verb("history", "история", "", N_("list the moves made"), self._say_history),
            Verb("position", "позиция", "", N_("write the position out"), self._say_position),
        ]

    def understand(self, line: str) -> Iterator[str]:
        return map(str, typed_moves(line, self.position))

    def apply(self, event: str) -> str | None:
        (move,) = read_moves(event)
        before, self.position = self.position, self.position.play(move)
        self.moves.append(move)
        if self.position.stock == before.stock:
            return None
        turned = card_text(before.stock[0])
        return _("{move}; {card} is turned").format(move=move_text(move), card=turned)

    def prompt(self) -> str:
        return str(len(self.moves) + 1)

    def is_over(self) -> bool:
        return self.position.won

    def outcome(self) -> str:
        n = len(self.moves)
        if self.position.won:
            return fill(ngettext("Won in {n:number} move!", "Won in {n:number} moves!", n), n=n)
        return _("The game is not finished.")

    def show(self) -> None:
        say(table_text(self.position))
        if self.position.won:
            say(self.outcome(), "good")
        elif not self.position.legal_moves():
            say(_("Stuck: there is no legal move. Type undo to take a step back."), "bad")
        elif _is_plainly_stuck(self.position):
            say(_("Stuck: no moves turn another card or win. Type review, or undo."), "bad")

    def as_json(self) -> Mapping[str, Any]:
        return {
            "won": self.position.won,
            "moves": [str(move) for move in self.moves],
            "position": position_text(self.position, hide_stock=True),
            "rules": self.position.rules,
        }

    def say_advice(self, _rest: str) -> None:
        say_hint(self.adviser.advice(self.shown()), len(self.moves) + 1)

    def _say_review(self, _rest: str) -> None:
        with REVIEW_LIMITS.search() as budget:
            result = khrest.review(self.seen(), self.moves, budget=budget)
        say_review(result, self.moves)

    def _say_legal_moves(self, _rest: str) -> None:
        say("  ".join(map(move_text, self.shown().legal_moves())) or _("There is no legal move."))

    def _say_history(self, _rest: str) -> None:
        self.shown()
        say_moves(self.start, self.moves)

    def _say_position(self, _rest: str) -> None:
        say(seen_text(self.shown()))
