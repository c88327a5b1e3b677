"""`play`, `coach` and `review`: Khrest's tables in the terminal, and a game's review."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import click

from podarki.cli.commands import command
from podarki.cli.document import Document, Headline, Notation, Prose
from podarki.cli.files import INPUT, write_file
from podarki.cli.formats import fill
from podarki.cli.khrest.advice import Gesture, Walk, stuck_proof
from podarki.cli.khrest.drawing import move_text, present_moves, present_table, seen_text
from podarki.cli.khrest.messages import cause_of
from podarki.cli.khrest.present import hint_verdict, present_review, with_assumed_deck
from podarki.cli.khrest.sessions import CoachSession, KhrestSession, coach_settings, play_settings
from podarki.cli.khrest.start import (
    Difficulty,
    Start,
    deck_option,
    difficulty_option,
    moves_argument,
    start_options,
    with_difficulty,
)
from podarki.cli.language import N_, _
from podarki.cli.options import bundled, html_option, json_option
from podarki.cli.render.terminal import emit_json, show
from podarki.cli.rules import rule_option
from podarki.cli.searching import Limits, limit_options, searching
from podarki.cli.status import Status
from podarki.cli.table.past_games import saved_session
from podarki.cli.table.session import Settings, Verb, verb_of
from podarki.cli.table.terminal import (
    NumberOrRandom,
    Screen,
    SessionOptions,
    session_options,
    usual_number,
)
from podarki.solvers import khrest
from podarki.solvers.khrest import Rules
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
            Verb("hint", "подсказка совет", "", N_("say what to do next"), self._hint),
            Verb("next more", "дальше далее ещё", "", N_("show the next few moves"), self._next),
            Verb("prev back", "раньше обратно", "", N_("show the moves before"), self._previous),
            Verb("goto move", "ход перейти", "N", N_("show the table at move N"), self._go_to),
            Verb("all", "все", "", N_("show all the moves at once"), self._all),
            Verb("review", "разбор", "", N_("find where the game went wrong"), self._review),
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
        return self.session.is_over() and self.session.ending() is None

    def present(self) -> Document:
        session, self._walk = self.session, None
        if ending := session.ending():
            text = fill(_("These moves take every suit home. {outcome}"), outcome=session.outcome())
            shown: Document = [
                present_table(ending.start),
                Headline(text, "good"),
                *self._open(ending),
            ]
            return [session.cut_short(), *shown] if session.hurried else shown
        if session.position.won:
            return self._won()
        return [present_table(session.position), *self._prospects()]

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
        """The aim is told only when it is a new one."""
        advice = self.session.advice()
        halves = advice.purpose and advice.purpose.fields.get("halves")
        is_known, self._last_aim = halves and halves == self._last_aim, halves
        verdict = hint_verdict(replace(advice, purpose=None) if is_known else advice)
        return verdict + self._open(self.session.advised_walk()) if advice.plan else verdict

    def _open(self, walk: Walk) -> Document:
        self._walk, self._at = walk, 0
        return self._page(walk)

    def _page(self, walk: Walk) -> Document:
        end = self._at + _GESTURES_A_PAGE
        page: Document = [_numbered(walk, walk.gestures[self._at : end])]
        if end < len(walk.gestures):
            text = _("The moves go on to number {last}. Type next (or Enter), prev, goto N or all.")
            page.append(Prose(fill(text, last=walk.last)))
        return page

    def _open_walk(self) -> Walk:
        if self._walk is None:
            raise IllegalError("khrest-no-walk")
        return self._walk

    def _made_on_paper(self) -> int:
        """How many of the walk's moves come before the page that is shown."""
        return self._open_walk().gestures[self._at].before

    def _turn_to(self, at: int) -> Document:
        walk, self._at = self._open_walk(), at
        return [present_table(walk.position_after(self._made_on_paper())), *self._page(walk)]

    def _next(self, _rest: str) -> Document:
        if self._at + _GESTURES_A_PAGE < len(self._open_walk().gestures):
            return self._turn_to(self._at + _GESTURES_A_PAGE)
        if self.session.is_over():
            return self._won()
        return [Prose(_("Those were the last of the moves."))]

    def _previous(self, _rest: str) -> Document:
        return self._turn_to(max(0, self._at - _GESTURES_A_PAGE))

    def _go_to(self, typed: str) -> Document:
        walk = self._open_walk()
        if not (typed.isdecimal() and len(typed) < 9 and walk.first <= int(typed) <= walk.last):
            raise InvalidError("khrest-move-number", first=walk.first, last=walk.last)
        starts = [walk.first + gesture.before for gesture in walk.gestures]
        return self._turn_to(bisect_right(starts, int(typed)) - 1)

    def _all(self, _rest: str) -> Document:
        walk = self._open_walk()
        return [_numbered(walk, walk.gestures)]

    def _review(self, _rest: str) -> Document:
        return present_review(self.session.review(), self.session.moves)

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

    def present(self) -> Document:
        if not self.session.awaits_card:
            return super().present()
        self._walk = None
        ask = Prose(_("Turn the top card of the stock, and type it."))
        return [present_table(self.session.visible()), ask]

    def _prospects(self) -> Document:
        document = self._advice()
        if self.session.advice().verdict != "go-on":
            text = _("Type review to see where it went wrong, or undo to take a step back.")
            document.append(Prose(text))
        elif not self.session.position.stock:
            document.append(Prose(_("Type done when you have made them.")))
        return document


_deal_option = click.option(
    "--deal",
    type=NumberOrRandom(),
    metavar="N",
    help=N_("Take the numbered deal N, or with the word random a fresh one."),
)


@command(
    "podarki khrest play --deal 7 --deck 16",
    "podarki khrest play --difficulty easy",
    "podarki khrest play --resume",
    details=N_(
        "The deal is a random one, unless you give its number or cards of your own; in a script "
        "it is deal 1."
    ),
)
@click.argument("source", type=INPUT, nargs=-1, metavar="[DEAL-or-POSITION]")
@bundled("start", Start, _deal_option, deck_option, rule_option(Rules))
@difficulty_option
@html_option
@session_options
def play(
    source: tuple[str, ...],
    start: Start,
    difficulty: Difficulty | None,
    html: Path | None,
    options: SessionOptions,
) -> None:
    if source and difficulty is not None:
        raise click.UsageError(_("Give either cards or --difficulty, not both."))
    if not source and start.deal is None:
        start = replace(start, deal=usual_number())

    def new_game() -> Settings:
        chosen = with_difficulty(start, difficulty)
        return play_settings(chosen.position(source), chosen.deal)

    session = options.play(KhrestSession, KhrestScreen, new_game)
    if html is not None:
        write_file(html, session.page())


@command(
    "podarki khrest coach",
    "podarki khrest coach --deck 16 --rule aces=wild",
    "podarki khrest coach --resume",
    details=N_(
        "Type each card as you turn it, and make the moves that you are told, or type your own. "
        "From a fresh deck, the advice always wins. To join a game that has begun, give its "
        "POSITION (see hint)."
    ),
)
@click.argument("source", type=INPUT, nargs=-1, metavar="[POSITION]")
@deck_option
@rule_option(Rules)
@session_options
def coach(source: tuple[str, ...], deck: str | None, rules: Rules, options: SessionOptions) -> None:
    start = Start(None, deck, rules)
    options.play(
        CoachSession,
        CoachScreen,
        lambda: coach_settings(start.seen(source) if source else start.unknown_deal()),
    )


@command(
    'podarki khrest review "6H 7H 8H 9H 6D ?" "6H-N 7H-E 8H-S 9H-W"',
    "podarki khrest review --deal 1 my-moves.txt",
    details=N_(
        "Each argument is text, a file, or - for standard input. The deal may be just the cards "
        "that were seen, and then ?; the game counts as lost once no order of the others can be "
        "won. A saved game will do too, and without an argument it is the latest.\n\n"
        "The exit status is 0 if the answer is proved, 1 if a move is illegal, and 3 if a limit "
        "was reached first."
    ),
)
@click.argument("arguments", type=INPUT, nargs=-1, metavar="[DEAL-or-POSITION] [MOVES]")
@start_options
@limit_options(seconds=60)
@json_option
def review(arguments: tuple[str, ...], start: Start, limits: Limits, as_json: bool) -> Status:
    # A saved game has its own deck and rules.
    session = None
    if start.deal is None and len(arguments) < 2:
        session = saved_session([KhrestSession, CoachSession], next(iter(arguments), None))
    if session:
        seen, moves = session.seen(), session.moves
    else:
        source, typed_moves = start.split(arguments)
        seen, moves = start.seen(source), moves_argument(typed_moves)
    with searching(limits) as budget:
        result = khrest.review(seen, moves, budget=budget)
    if as_json:
        emit_json(result.as_json(), seen.rules)
    else:
        document = present_review(result, moves)
        show(document if session or start.deck else with_assumed_deck(document, seen))
    return Status.UNDECIDED if result.reason else Status.DONE
