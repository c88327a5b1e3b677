"""Khrest's tables, as the terminal and the page show them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar, TypeVar

from podarki.cli.document import Board, Document, Headline, Notation, Prose
from podarki.cli.formats import cards_text, fill
from podarki.cli.khrest.advice import kept_review, long_deck, stuck_proof
from podarki.cli.khrest.drawing import (
    Gesture,
    Walk,
    face_up_state,
    move_text,
    place_name,
    present_moves,
    present_table,
    seen_text,
)
from podarki.cli.khrest.messages import cause_of
from podarki.cli.khrest.present import hint_verdict, may_retry, present_review, stuck_cards
from podarki.cli.khrest.replay import game_page
from podarki.cli.khrest.sessions import (
    SEARCH_LIMITS,
    CoachSession,
    KhrestPuzzles,
    KhrestSession,
    coach_settings,
    play_settings,
    puzzle_of,
)
from podarki.cli.khrest.start import Start, with_difficulty
from podarki.cli.language import N_, _, ngettext, reader_has_browser
from podarki.cli.messages import words
from podarki.cli.render.page import page_blocks
from podarki.cli.table.face import Face, Rehearsal, Tables, View
from podarki.cli.table.forms import Answers, Field, choice, rule_fields, rule_settings, tutor_field
from podarki.cli.table.puzzles import PuzzleFace
from podarki.cli.table.reviews import Mistake
from podarki.cli.table.session import Settings, Verb, verb_of
from podarki.cli.table.talk import HUMAN, whole_number
from podarki.cli.table.terminal import fresh_number
from podarki.solvers import khrest
from podarki.solvers.budget import Budget
from podarki.solvers.cards import DECK_SIZES, card_names, deck_of
from podarki.solvers.khrest import Rules, read_position, read_seen
from podarki.solvers.khrest.rules import CENTRE
from podarki.solvers.records import IllegalError, InvalidError, Record

K = TypeVar("K", bound=KhrestSession)

_GESTURES_A_PAGE = 8
_CARDS_THAT_TELL = 3
_LAST_DEAL_OFFERED = 10**15  # A browser counts exactly only a little further.


def _deck_fields() -> list[Field]:
    deck = Field("deck", "choice", _("Cards in the deck"), 36, [(n, str(n)) for n in DECK_SIZES])
    return [deck, *rule_fields(Rules, but=["sides"])]


def _deal_field() -> Field:
    label = _("The deal's number, if you want a certain one")
    return Field("deal", "number", label, None, rare=True, bounds=(1, _LAST_DEAL_OFFERED))


_LAYOUT_FIELD = Field("layout", "text", "", "?")
"""A position as text, which the page's editor writes."""


def _rules(answers: Answers) -> Rules:
    return Rules.parse(rule_settings(Rules, answers))


class _KhrestFace(Face[K]):
    _walk: Walk | None = None
    """The moves on the terminal, and the gesture at the top of their page."""
    _at = 0
    _last_aim: object = None

    def heading(self) -> str:
        deal = self.session.deal
        return (_("Khrest") if deal is None else _("Khrest, deal {n}").format(n=deal)) + "."

    def how_to_type(self) -> str:
        return _(
            "Type a move as 9H-N. Or type only the place (n, e, s or w) for the centre's card, "
            "or two places, from and to: n c, n e. Piles are drawn bottom card first."
        )

    def own_verbs(self) -> Sequence[Verb]:
        paging = [
            Verb("next more", "дальше далее ещё", "", N_("show the next few moves"), self._next),
            Verb("prev back", "раньше обратно", "", N_("show the moves before"), self._previous),
            Verb("goto move", "ход перейти", "N", N_("show the table at move N"), self._go_to),
            Verb("all", "все", "", N_("show all the moves at once"), self._all),
        ]
        return [
            Verb("hint", "подсказка совет", "", N_("say what to do next"), self._hint),
            *self.tutor_verbs(),
            *(replace(verb, local=True) for verb in paging),
            Verb("moves", "ходы", "", N_("list the legal moves"), self._legal_moves),
            Verb("history", "история", "", N_("list the moves made"), self._history),
            Verb("position", "позиция", "", N_("write the position out"), self._position),
        ]

    def prompt(self) -> str:
        if self._walk is not None and self.session.ending():
            return str(self._walk.first + self._made_on_paper())
        return str(len(self.session.moves) + 1)

    def meaning(self, line: str) -> str:
        return "next" if not line and self._walk is not None else line

    def has_ended(self) -> bool:
        """With an ending, the real cards have yet to get there."""
        ending = self.session.ending()
        return self.session.is_over() and (ending is None or self.sitting.bookmark > ending.last)

    def _deal(self) -> int | None:
        """Its number gives the stock away, so the page keeps a fresh one until the end."""
        session = self.session
        is_known = session.is_over() or self.sitting.game.settings.get("chosen")
        return session.deal if is_known or not reader_has_browser() else None

    def _is_stuck(self) -> bool:
        return not self.session.awaits_card and stuck_proof(self.session.position) is not None

    def summary(self) -> str:
        session, seen = self.session, self.session.seen()
        size = len(session.position.cards)
        which = [fill(ngettext("{n} card", "{n} cards", size), n=size)]
        if deal := self._deal():
            which.append(_("deal {n}").format(n=deal))
        elif first := [*seen.piles[CENTRE], *seen.stock][:_CARDS_THAT_TELL]:
            which.append(cards_text(first) + "…")
        return f"{', '.join(which)}. {self._progress()}"

    def _progress(self) -> str:
        session = self.session
        if self.has_ended():
            return session.outcome()
        if ending := session.ending():
            text = _("Following the solution: move {n} of {last}.")
            return fill(text, n=self.sitting.bookmark or ending.first, last=ending.last)
        if session.unsolved.get("verdict") == "unsolvable":
            return _("Unsolvable.")
        text = _("Moves made: {n}. Cards face down: {stock}.")
        made = fill(text, n=len(session.moves), stock=len(session.unseen()))
        return f"{_('Stuck.')} {made}" if self._is_stuck() else made

    def view(self) -> View:
        session, ending, deal = self.session, self.session.ending(), self._deal()
        return {
            "title": deal and _("deal {n}").format(n=deal),
            "places": {at: place_name(at) for at in (*range(session.position.rules.sides), CENTRE)},
            **face_up_state(session.visible()),
            "move": len(session.moves) + 1,
            "outcome": session.outcome() if session.is_over() else None,
            "ending": ending and ending.state(turns_cards=session.solving),
            "bookmark": self.sitting.bookmark,
            "solving": session.solving,
            "verdict": page_blocks(session.solvers_word()),
            "replay": not session.awaits_card,
        }

    def present(self) -> Document:
        session, self._walk = self.session, self.session.ending()
        if self.has_ended():
            return self._won()
        if (ending := self._walk) is None:
            return [present_table(session.position), *session.solvers_word(), *self._prospects()]
        text = fill(_("These moves take every suit home. {outcome}"), outcome=session.outcome())
        table, *moves = self._page(ending.gesture_at(self.sitting.bookmark))
        return [*session.solvers_word(), table, Headline(text, "good"), *moves]

    def _won(self) -> Document:
        return [present_table(self.session.position), Headline(self.session.outcome(), "good")]

    def _prospects(self) -> Document:
        if not self.session.position.legal_moves():
            text = _("Stuck: there is no legal move. Type undo to take a step back.")
            return [Headline(text, "bad")]
        if proof := stuck_proof(self.session.position):
            text = _("Stuck: no moves turn another card or win. Type review, or undo.")
            return [Headline(text, "bad"), Prose(cause_of(proof.fields))]
        return []

    def _hint(self, _rest: str) -> Document:
        self._last_aim = None
        self.session.adviser.forget()
        return self._advice()

    def _advice(self) -> Document:
        walk = self.session.advised_walk()
        kept = Prose(_("The moves that were shown still fit, and stay."), "good")
        verdict: Document = [kept] if self.session.kept else self._verdict()
        if not walk.moves:
            return verdict
        self._walk = walk
        return verdict + ([Board("", walk.state())] if reader_has_browser() else self._page(0)[1:])

    def _verdict(self) -> Document:
        """The terminal tells the aim only when it is a new one; the page, only at a risk."""
        advice = self.session.advice()
        halves = advice.purpose and advice.purpose.fields.get("halves")
        is_known, self._last_aim = halves and halves == self._last_aim, halves
        is_needless = is_known or (advice.safe and reader_has_browser())
        shown = replace(advice, purpose=None) if is_needless else advice
        # The coach advises at every card, unasked.
        why = [] if isinstance(self.session, CoachSession) else stuck_cards(advice.why)
        return [*hint_verdict(shown, self._long_deck()), *why]

    def _long_deck(self) -> Record | None:
        session = self.session
        laid = len(session.start.stock) - len(session.position.stock)
        return long_deck(session.start, laid, session.advice())

    def _page(self, at: int) -> Document:
        """The table before this gesture, and a few from it on."""
        walk, self._at, end = self._open_walk(), at, at + _GESTURES_A_PAGE
        table = present_table(walk.position_after(self._made_on_paper()))
        text = _("The moves go on to number {last}. Type next (or Enter), prev, goto N or all.")
        more = [Prose(fill(text, last=walk.last))] * (end < len(walk.gestures))
        return [table, _numbered(walk, walk.gestures[at:end]), *more]

    def _open_walk(self) -> Walk:
        if self._walk is None:
            raise IllegalError("khrest-no-walk")
        return self._walk

    def _made_on_paper(self) -> int:
        """How many of the walk's moves come before the page that is shown."""
        return self._open_walk().gestures[self._at].before

    def _turn_to(self, at: int) -> Document:
        page = self._page(at)
        if ending := self.session.ending():
            self.sitting.set_bookmark(ending.first + self._made_on_paper())
        return page

    def _next(self, _rest: str) -> Document:
        if self._at + _GESTURES_A_PAGE < len(self._open_walk().gestures):
            return self._turn_to(self._at + _GESTURES_A_PAGE)
        if self.session.is_over():
            self.sitting.set_bookmark(len(self.session.moves) + 1)
            return self._won()
        return [Prose(_("Those were the last of the moves."))]

    def _previous(self, _rest: str) -> Document:
        return self._turn_to(max(0, self._at - _GESTURES_A_PAGE))

    def _go_to(self, typed: str) -> Document:
        walk, number = self._open_walk(), whole_number(typed) or 0
        if not walk.first <= number <= walk.last:
            raise InvalidError("khrest-move-number", first=walk.first, last=walk.last)
        return self._turn_to(walk.gesture_at(number))

    def _all(self, _rest: str) -> Document:
        walk = self._open_walk()
        return [_numbered(walk, walk.gestures)]

    def _reviewed(self, budget: Budget) -> khrest.Review:
        return kept_review(self.session.seen(), self.session.moves, budget)

    def review(self) -> Document:
        found = self.sitting.once("review", SEARCH_LIMITS, self._reviewed)
        return present_review(found, self.session.moves)

    def mistakes(self, budget: Budget) -> Sequence[Mistake]:
        found = self._reviewed(budget)
        turns = {one.first: one for one in (found.safer, found.rescue) if one and may_retry(one)}
        return [Mistake(one.first, puzzle_of(one.position), HUMAN) for one in turns.values()]

    def reasons(self) -> Document:
        advice = self.session.advice()
        return [*hint_verdict(advice), *(Prose(words(fact)) for fact in advice.why)]

    def replay(self) -> str:
        session = self.session
        session.shown()
        stopped = session.cut_short() if session.hurried else None
        return game_page(session.start, session.moves, session.outcome(), self._deal(), stopped)

    def _legal_moves(self, _rest: str) -> Document:
        moves = "  ".join(map(move_text, self.session.shown().legal_moves()))
        return [Notation(moves) if moves else Prose(_("There is no legal move."))]

    def _history(self, _rest: str) -> Document:
        self.session.shown()
        return present_moves(self.session.start, self.session.moves)

    def _position(self, _rest: str) -> Document:
        return [Notation(seen_text(self.session.shown()))]


def _numbered(walk: Walk, gestures: Sequence[Gesture]) -> Notation:
    return Notation("\n".join(f"{walk.first + each.before:6}. {each}" for each in gestures))


class PlayFace(_KhrestFace[KhrestSession]):
    key, kind = "khrest-play", KhrestSession
    title, purpose = N_("Play"), N_("a fresh deal, on the screen")
    first_game: ClassVar[Answers | None] = {"deck": 12, "deal": 2}
    rehearsal: ClassVar[Rehearsal | None] = {"deck": 12, "deal": 2}, (*["done"] * 12, "review")

    @classmethod
    def form(cls) -> Sequence[Field]:
        kinds = {"": _("any"), "easy": _("an easy one"), "hard": _("a hard one")}
        return [
            *_deck_fields(),
            choice("difficulty", _("The deal"), kinds),
            tutor_field(),
            _deal_field(),
        ]

    @classmethod
    def settings(cls, answers: Answers) -> Settings:
        start = Start(answers["deal"] or fresh_number(), str(answers["deck"]), _rules(answers))
        start = with_difficulty(start, answers.get("difficulty") or None)
        return play_settings(start.position(()), start.deal, chosen=start.deal == answers["deal"])

    @classmethod
    def shows(cls, settings: Settings) -> bool:
        return bool(settings.get("solving")) == (cls is SolveFace)

    def view(self) -> View:
        return {**super().view(), "stuck": not self.session.solving and self._is_stuck()}


class SolveFace(PlayFace):
    """A game of `play` whose player has given the cards."""

    key = "khrest-solve"
    title, purpose = N_("Solve"), N_("tap in a deal or a position, and see the way")
    first_game = None
    rehearsal = {"deck": 16, "deal": 1}, ("solve",)

    @classmethod
    def form(cls) -> Sequence[Field]:
        return [*_deck_fields(), _deal_field(), _LAYOUT_FIELD]

    @classmethod
    def settings(cls, answers: Answers) -> Settings:
        if answers["deal"] is not None:
            return {**super().settings(answers), "solving": True}
        position = read_position(answers["layout"], answers["deck"], _rules(answers))
        return {**play_settings(position, None), "solving": True}


class CoachFace(_KhrestFace[CoachSession]):
    key, kind = "khrest-coach", CoachSession
    title, purpose = N_("Coach"), N_("real cards: tap each one, and win")

    @classmethod
    def form(cls) -> Sequence[Field]:
        return [*_deck_fields(), _LAYOUT_FIELD]

    @classmethod
    def settings(cls, answers: Answers) -> Settings:
        return coach_settings(
            read_seen(answers["layout"], deck_of(answers["deck"]), _rules(answers))
        )

    def heading(self) -> str:
        return ""

    def how_to_type(self) -> str:
        return _(
            "The Khrest coach. Type each card as you turn it, as 9H, and make the moves shown. "
            "Typing the next card says that you have made them. For a move of your own, type "
            "9H-N, or only the place: n, e, s or w. Piles are drawn bottom card first."
        )

    def prompt(self) -> str:
        return _("card") if self.session.awaits_card else super().prompt()

    def meaning(self, line: str) -> str:
        """A move of one's own starts from the table that was drawn last."""
        verb, _rest = verb_of(line, [*self.sitting.verbs(), *self.verbs()])
        if line and verb is None and self._walk and self._at and self.session.is_a_move(line):
            return f"after {self._made_on_paper()} {line}"
        return super().meaning(line)

    def view(self) -> View:
        session = self.session
        return {
            **super().view(),
            "deck": card_names(session.position.cards),
            "unseen": card_names(session.unseen()),
            "turned": card_names(session.turned),
            "awaits_card": session.awaits_card,
        }

    def present(self) -> Document:
        if not self.session.awaits_card:
            return super().present()
        self._walk = None
        ask = Prose(_("Turn the top card of the stock, and type it."))
        return [present_table(self.session.visible()), ask]

    def _prospects(self) -> Document:
        document = self._advice()
        if self._walk is None:
            text = _("Type review to see where it went wrong, or undo to take a step back.")
            document.append(Prose(text))
        elif not self.session.position.stock:
            document.append(Prose(_("Type done when you have made them.")))
        return document


class KhrestPuzzleFace(PuzzleFace):
    key, kind, play_face = "khrest-puzzle", KhrestPuzzles, PlayFace
    task = N_("Lay the card so that no next card can leave you stuck. Other moves may come first.")


TABLES = Tables([CoachFace, PlayFace, SolveFace, KhrestPuzzleFace], ["cross.js", "cross.css"])
