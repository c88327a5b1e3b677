"""Khrest's tables in the terminal."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from podarki.cli.formats import fill
from podarki.cli.khrest.commands.hint import say_verdict
from podarki.cli.khrest.commands.review import say_review
from podarki.cli.khrest.interactive.advice import stuck_proof
from podarki.cli.khrest.interactive.coach_session import CoachSession
from podarki.cli.khrest.interactive.play_session import KhrestSession
from podarki.cli.khrest.interactive.walk import Gesture, Walk
from podarki.cli.khrest.messages import cause_of
from podarki.cli.khrest.text.drawing import say_moves, seen_text, table_text
from podarki.cli.khrest.text.places import move_text
from podarki.cli.language import N_, _
from podarki.cli.render.terminal import say, say_wrapped
from podarki.cli.table.session import Verb, verb_of
from podarki.cli.table.terminal import Screen
from podarki.solvers.records import IllegalError, InvalidError

K = TypeVar("K", bound=KhrestSession)

_GESTURES_A_PAGE = 8


class KhrestScreen(Screen[K]):
    _walk: Walk | None = None
    """The moves on the screen, and the gesture at the top of their page."""
    _at = 0
    _last_aim: object = None

    def introduction(self) -> str:
        return f"{self.session.title()}.\n" + _(
            "Type a move as 9H-N. Or type only the place (n, e, s or w) for the centre's card, "
            "or two places, from and to: n c, n e. Piles are drawn bottom card first."
        )

    def verbs(self) -> Sequence[Verb]:
        return [
            Verb("hint", "подсказка совет", "", N_("say what to do next"), self._say_hint),
            Verb("next more", "дальше далее ещё", "", N_("show the next few moves"), self._next),
            Verb("prev back", "раньше обратно", "", N_("show the moves before"), self._previous),
            Verb("goto move", "ход перейти", "N", N_("show the table at move N"), self._go_to),
            Verb("all", "все", "", N_("show all the moves at once"), self._say_all),
            Verb("review", "разбор", "", N_("find where the game went wrong"), self._say_review),
            Verb("moves", "ходы", "", N_("list the legal moves"), self._say_legal_moves),
            Verb("history", "история", "", N_("list the moves made"), self._say_history),
            Verb("position", "позиция", "", N_("write the position out"), self._say_position),
        ]

    def prompt(self) -> str:
        if self._walk is not None and self.session.ending():
            return str(self._walk.first + self._made_on_paper())
        return str(len(self.session.moves) + 1)

    def meaning(self, line: str) -> str:
        return "next" if not line and self._walk is not None else line

    def has_ended(self) -> bool:
        return self.session.is_over() and self.session.ending() is None

    def present(self) -> None:
        session, self._walk = self.session, None
        if ending := session.ending():
            say(table_text(ending.start))
            say(
                fill(_("These moves take every suit home. {outcome}"), outcome=session.outcome()),
                "good",
            )
            self._open(ending)
            return
        say(table_text(session.position))
        if session.position.won:
            say(session.outcome(), "good")
        else:
            self._say_prospects()

    def _say_prospects(self) -> None:
        if not self.session.position.legal_moves():
            say(_("Stuck: there is no legal move. Type undo to take a step back."), "bad")
        elif proof := stuck_proof(self.session.position):
            say(_("Stuck: no moves turn another card or win. Type review, or undo."), "bad")
            if cause := cause_of(proof.fields):
                say_wrapped(cause)

    def _say_hint(self, _rest: str) -> None:
        self._last_aim = None
        self.session.adviser.forget()
        self._say_advice()

    def _say_advice(self) -> None:
        """The aim is told only when it is a new one."""
        advice = self.session.advice()
        halves = advice.purpose and advice.purpose.fields.get("halves")
        say_verdict(
            replace(advice, purpose=None) if halves and halves == self._last_aim else advice
        )
        self._last_aim = halves
        if advice.plan:
            self._open(self.session.advised_walk())

    def _open(self, walk: Walk) -> None:
        self._walk, self._at = walk, 0
        self._say_page(walk)

    def _say_page(self, walk: Walk) -> None:
        end = self._at + _GESTURES_A_PAGE
        self._say_gestures(walk, walk.gestures[self._at : end])
        if end < len(walk.gestures):
            text = _("The moves go on to number {last}. Type next (or Enter), prev, goto N or all.")
            say_wrapped(fill(text, last=walk.last))

    def _say_gestures(self, walk: Walk, gestures: Sequence[Gesture]) -> None:
        say("\n".join(f"{walk.first + gesture.before:6}. {gesture}" for gesture in gestures))

    def _open_walk(self) -> Walk:
        if self._walk is None:
            raise IllegalError("khrest-no-walk")
        return self._walk

    def _made_on_paper(self) -> int:
        """How many of the walk's moves come before the page that is shown."""
        return self._open_walk().gestures[self._at].before

    def _turn_to(self, at: int) -> None:
        walk, self._at = self._open_walk(), at
        say(table_text(walk.position_after(self._made_on_paper())))
        self._say_page(walk)

    def _next(self, _rest: str) -> None:
        if self._at + _GESTURES_A_PAGE < len(self._open_walk().gestures):
            self._turn_to(self._at + _GESTURES_A_PAGE)
        elif self.session.is_over():
            say(table_text(self.session.position))
            say(self.session.outcome(), "good")
        else:
            say(_("Those were the last of the moves."))

    def _previous(self, _rest: str) -> None:
        self._turn_to(max(0, self._at - _GESTURES_A_PAGE))

    def _go_to(self, typed: str) -> None:
        walk = self._open_walk()
        if not (typed.isdecimal() and len(typed) < 9 and walk.first <= int(typed) <= walk.last):
            raise InvalidError("khrest-move-number", first=walk.first, last=walk.last)
        starts = [walk.first + gesture.before for gesture in walk.gestures]
        self._turn_to(bisect_right(starts, int(typed)) - 1)

    def _say_all(self, _rest: str) -> None:
        walk = self._open_walk()
        self._say_gestures(walk, walk.gestures)

    def _say_review(self, _rest: str) -> None:
        say_review(self.session.review(), self.session.moves)

    def _say_legal_moves(self, _rest: str) -> None:
        moves = self.session.shown().legal_moves()
        say("  ".join(map(move_text, moves)) or _("There is no legal move."))

    def _say_history(self, _rest: str) -> None:
        self.session.shown()
        say_moves(self.session.start, self.session.moves)

    def _say_position(self, _rest: str) -> None:
        say(seen_text(self.session.shown()))


class CoachScreen(KhrestScreen[CoachSession]):
    def introduction(self) -> str:
        return _(
            "The Khrest coach. Type each card as you turn it, as 9H, and make the moves shown. "
            "Typing the next card says that you have made them. For a move of your own, type "
            "9H-N, or only the place: n, e, s or w. Piles are drawn bottom card first."
        )

    def prompt(self) -> str:
        return _("card") if self.session.awaits_card else super().prompt()

    def meaning(self, line: str) -> str:
        """A move of one's own starts from the table that was drawn last."""
        verb, _rest = verb_of(line, [*self._sitting.verbs(), *self.verbs()])
        if line and verb is None and self._walk and self._at and self.session.is_a_move(line):
            return f"after {self._made_on_paper()} {line}"
        return super().meaning(line)

    def present(self) -> None:
        if self.session.awaits_card:
            self._walk = None
            say(table_text(self.session.visible()))
            say(_("Turn the top card of the stock, and type it."))
        else:
            super().present()

    def _say_prospects(self) -> None:
        self._say_advice()
        if self.session.advice().verdict != "go-on":
            say(_("Type review to see where it went wrong, or undo to take a step back."))
        elif not self.session.position.stock:
            say(_("Type done when you have made them."))
