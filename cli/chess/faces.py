"""The chess tables, as the terminal and the page show them."""

import os
import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path
from typing import ClassVar, TypeVar

from chess.svg import PIECES

from podarki.cli.chess.names import (
    action_text,
    board_state,
    dice_text,
    history,
    move_text,
    outcome_text,
    side_name,
    version_text,
)
from podarki.cli.chess.pgn_files import add_game
from podarki.cli.chess.present import (
    analysis_cut_short,
    present_board,
    present_choices,
    present_options,
    present_why,
    win_chance_text,
)
from podarki.cli.chess.replay import review_page
from podarki.cli.chess.reviews import ChessPuzzles, present_review, story_of, study
from podarki.cli.chess.session import ChessSession, RefereeSession, settings_of
from podarki.cli.document import Board, Document, Notation, Prose
from podarki.cli.formats import fill, percent
from podarki.cli.language import N_, _, reader_has_browser
from podarki.cli.messages import words
from podarki.cli.searching import Limits
from podarki.cli.table import tutoring
from podarki.cli.table.face import Face, Tables, View
from podarki.cli.table.forms import (
    Answers,
    Field,
    choice,
    names_field,
    rule_fields,
    rule_settings,
    seat_fields,
    tutor_field,
)
from podarki.cli.table.puzzles import PuzzleFace
from podarki.cli.table.reviews import Story
from podarki.cli.table.session import Settings, Verb
from podarki.cli.table.sitting import Sitting
from podarki.cli.table.talk import HUMAN, whole_number
from podarki.cli.table.terminal import fresh_number
from podarki.solvers.budget import Budget
from podarki.solvers.chess import (
    PASS,
    Analysis,
    Game,
    Position,
    Review,
    Rules,
    Seat,
    advise,
    read_move,
    write_pgn,
)
from podarki.solvers.chess.advice import ADVICE_DEPTH
from podarki.solvers.chess.notation import read_dice
from podarki.solvers.chess.rules import ACCEPT, MAX_BANK, PIECE_LETTERS, REFUSE, YIELD, Dice, Trade
from podarki.solvers.records import IllegalError, InvalidError, record
from podarki.solvers.tutor import Decision

C = TypeVar("C", bound=ChessSession)

_SHOWN = 5
_HINT_LIMITS, _REVIEW_LIMITS = Limits(seconds=10), Limits(seconds=60)


def _rule_fields() -> list[Field]:
    return [
        choice("variant", _("Version"), {"v1": _("1: take the king"), "v2": _("2: with auctions")}),
        Field("banks", "number", _("Each bank at the start"), 0, rare=True, bounds=(0, MAX_BANK)),
        *rule_fields(Rules),
    ]


def _settings(answers: Answers, own_dice: bool) -> Settings:
    rules = Rules.parse(rule_settings(Rules, answers))
    start = Position.from_fen(
        banks=(answers["banks"],) * 2, variant=answers["variant"], rules=rules
    )
    players, names = zip(*answers["players"], strict=True)
    return settings_of(start, names, fresh_number(), players, own_dice)


def _choices(position: Position, dice: Dice) -> View:
    """What the dice allow, and what else is for sale."""
    free = position.dice_moves(dice)
    moves = [
        {
            "from": move.origin,
            "to": move.target,
            "line": move.uci if move in free else f"buy {move.uci}",
            "promotion": PIECE_LETTERS[move.promotion] if move.promotion else None,
            "price": None if move in free else position.price_of(move),
        }
        for move in dict.fromkeys([*free, *position.for_sale()])
    ]
    return {"moves": moves, "may_pass": position.may_pass(dice)}


class ChessFace(Face[C]):
    def __init__(self, sitting: Sitting[C], seats: Collection[int] | None = None) -> None:
        super().__init__(sitting, seats)
        self._as_resumed = self.session.game() if sitting.game.lines else None
        self._in_pgn_files: dict[Path, Game] = {}

    def add_to(self, path: Path) -> None:
        """Add the game to a PGN file, in place of what was written of it before."""
        game = self.session.game()
        add_game(path, game, self._in_pgn_files.get(path.resolve(), self._as_resumed))
        self._in_pgn_files[path.resolve()] = game

    def heading(self) -> str:
        again = fill(_("To get the same rolls again: --seed {seed}"), seed=self.session.seed)
        return f"{_('Stochastic chess')}, {version_text(self.session.referee.position)}.\n{again}"

    def how_to_type(self) -> str:
        own_dice, v2 = self.session.own_dice, self.session.referee.position.v2
        lines = [_("Type the dice as 6 1, or type roll to have them rolled.")] * own_dice
        lines.append(_("Type a move as e4, Nf3 or g1f3."))
        if v2:
            lines.append(_("To buy one, type buy Nf3. In an auction, type a bid, or yield."))
        if v2 and own_dice:
            lines.append(_("Before the next roll, offer 5 asks for a dice move to be given up."))
        return "\n".join(lines)

    def own_verbs(self) -> Sequence[Verb]:
        moves = N_("list what the dice allow, or what others would have on roll N")
        return [
            Verb("hint", "совет подсказка", "", N_("ask the engine"), self._hint),
            *self.tutor_verbs(),
            Verb("moves", "ходы", N_("[N DICE]"), moves, self._options),
            Verb("history", "история", "", N_("list the rolls so far"), self._history),
            Verb("fen position", "позиция", "", N_("write the position out"), self._position),
            Verb("pgn", "запись", N_("[FILE]"), N_("write the game as PGN"), self._pgn),
        ]

    def prompt(self) -> str:
        session, referee = self.session, self.session.referee
        asked = {"roll": _("dice"), "action": _("move"), "auction": _("bid"), "offer": _("answer")}
        name = session.names[referee.speaker]
        return "" if session.is_over() else f"{name}, {asked[referee.phase]}"

    def summary(self) -> str:
        session, game = self.session, self.session.game()
        made = fill(_("Rolls made: {n}"), n=len(game.rolls))
        state = outcome_text(game) if session.is_over() else made
        return f"{' – '.join(session.names)}, {version_text(game.start)}. {state}"

    @property
    def _below(self) -> int:
        """The side that is drawn at the bottom: the reader's, if he has but one."""
        return int(list(self.seats) == [1])

    def present(self) -> Document:
        session, referee = self.session, self.session.referee
        last = referee.rolls[-1].played if referee.rolls else None
        board = present_board(referee.position, last, self._below, session.sides)
        side = session.sides[referee.speaker]
        if session.is_over():
            return [board, Prose(outcome_text(session.game(), session.sides), "good")]
        if referee.phase == "auction":
            text = _("{side} may bid {least:number} or more, or yield.")
            return [board, Prose(fill(text, side=side, least=referee.standing + 1))]
        if referee.phase == "offer":
            text = _("{side} may accept {amount:number} and lose the roll, or refuse.")
            return [board, Prose(fill(text, side=side, amount=referee.standing))]
        return [board, *(self._options("") if referee.phase == "action" else [])]

    def view(self) -> View:
        session, referee, over = self.session, self.session.referee, self.session.is_over()
        position, current, phase = referee.position, referee.current, referee.phase
        own = list(self.seats) if session.people else session.humans
        rolled = phase != "roll" and not over
        if rolled or referee.speaker in session.humans:
            asked = referee.speaker in own and (rolled or session.own_dice)
        else:  # A person throws for the computer.
            asked = session.own_dice and bool(own or not session.people)
        move = current.action.move if rolled else None
        last = referee.rolls[-1].played if referee.rolls else None
        return {
            "title": _("version {n}").format(n=position.variant[1]),
            **board_state(position),
            "v2": position.v2,
            "last": last and last[:2],
            "pending": move and {"squares": move[:2], "text": move_text(position, move)},
            "below": self._below,
            "own": own,
            "computers": [player != HUMAN for player in session.players],
            "speaker": referee.speaker,
            "dice": current.dice if rolled else [],
            "asked": phase if asked and not over else None,
            **(_choices(position, current.dice) if asked and phase == "action" else {"moves": []}),
            "has_passed": any(roll.action == PASS for roll in referee.rolls[-2:-1]),
            "may_offer": session.own_dice and position.v2 and session.offerer() in own,
            "may_correct": session.own_dice,
            "standing": referee.standing,
            "outcome": outcome_text(session.game(), session.sides) if over else None,
            "replay": True,
        }

    def _studied(self) -> tuple[Review, Sequence[Decision]]:
        game = self.session.game()
        found, decisions = self.sitting.once("review", _REVIEW_LIMITS, partial(study, game))
        return replace(found, game=self.session.game(as_shown=True)), decisions

    def review(self) -> Document:
        return present_review(*self._studied())

    def story(self, budget: Budget) -> Story:
        return story_of(*study(self.session.game(), budget))._replace(people=self.session.humans)

    def replay(self) -> str:
        return review_page(self._studied()[0])

    def marked(self, event: str) -> Board:
        position = self.session.referee.position
        move = None if event == "pass" else read_move(position, event.removeprefix("buy "))
        return Board("", {"better": move and move[:2]})

    def reasons(self) -> Document:
        referee = self.session.referee
        if referee.phase in ("auction", "offer"):
            return self._trade()[1:]
        referee.expect("action")
        found = self._advice()
        if not found.choices:
            return [*analysis_cut_short(found)]
        return [present_why(referee.position, found)]

    def _hint(self, _rest: str) -> Document:
        referee = self.session.referee
        if referee.phase == "over":
            raise IllegalError("game-over")
        return self._analysis() if referee.phase in ("roll", "action") else self._trade()

    def _trade(self) -> Document:
        session, referee = self.session, self.session.referee
        seat, standing = Seat(f"engine:{ADVICE_DEPTH}", referee.position), referee.standing
        if referee.phase == "offer":
            accepts = seat.accepts(referee.current, standing)
            text = _("The engine would accept.") if accepts else _("The engine would refuse.")
            better, worse = (ACCEPT, REFUSE) if accepts else (REFUSE, ACCEPT)
        elif bid := seat.bid(referee.current, standing):
            text = fill(_("The engine would bid {bid:number}."), bid=bid)
            better, worse = Trade("bid", bid), YIELD
        else:
            text, better, worse = _("The engine would yield."), YIELD, Trade("bid", standing + 1)
        if worse.amount > referee.position.banks[referee.speaker]:
            return [Prose(text), Prose(words(record("chess-only-action")))]
        facts = session.tutor.why(session.deciding(), better, worse)
        why = tutoring.present_why(session.worded(str(better)), session.worded(str(worse)), facts)
        return [Prose(text), why]

    def _dice(self) -> Dice | None:
        return self.session.referee.current.dice if self.session.referee.phase == "action" else None

    def _advice(self) -> Analysis:
        position, dice = self.session.referee.position, self._dice()
        return self.sitting.once("hint", _HINT_LIMITS, lambda on: advise(position, dice, budget=on))

    def _analysis(self) -> Document:
        position, dice, found = self.session.referee.position, self._dice(), self._advice()
        if dice is None or not found.choices:
            return [*analysis_cut_short(found), Prose(win_chance_text(position, dice, found))]
        best = found.choices[0]
        action = f"{action_text(position, best.action)} ({percent(best.win, 0)})"
        text = fill(_("Best: {action}."), action=action)
        arrow = Board("", {"better": best.action.move and best.action.move[:2], "text": text})
        return [
            *analysis_cut_short(found),
            present_why(position, found),
            present_choices(position, found.choices[:_SHOWN]),
            arrow,
        ]

    def _options(self, rest: str) -> Document:
        referee = self.session.referee
        position, dice = referee.position, referee.current.dice
        if rest:
            roll, _space, typed = rest.partition(" ")
            if not 1 <= (number := whole_number(roll) or 0) <= len(referee.rolls):
                raise InvalidError("chess-no-such-roll", number=roll[:9], rolls=len(referee.rolls))
            position, dice = referee.positions[number - 1], read_dice(typed)
        else:
            referee.expect("action")
        side = self.session.sides[position.side]
        text = fill(_("{side} to move, with {dice}."), side=side, dice=dice_text(dice))
        board = Board("", {**board_state(position), **_choices(position, dice), "dice": dice})
        return [Prose(text), board, present_options(position, dice)]

    def _history(self, _rest: str) -> Document:
        rolls = history(self.session.game(), self.session.sides)
        lines: Document = [Prose(f"{number}. {text}") for number, text in enumerate(rolls, 1)]
        return lines or [Prose(fill(_("Rolls made: {n}"), n=0))]

    def _position(self, _rest: str) -> Document:
        position = self.session.referee.position
        white, black = (min(bank, MAX_BANK) for bank in position.banks)
        text = _("A bank is written as {most:number}, the most that --banks takes.")
        capped = [] if (white, black) == position.banks else [Prose(fill(text, most=MAX_BANK))]
        options = f'--variant {position.variant} --fen "{position.fen}" --banks {white},{black}'
        return [*capped, Notation(options)]

    def _pgn(self, name: str) -> Document:
        if reader_has_browser():
            return self._pgn_to_download(name)
        if not name:
            return [Notation(write_pgn(self.session.game()))]
        path = Path(os.path.expanduser(name.strip("'\"")))
        if path.is_file() and path.suffix.lower() != ".pgn":
            raise InvalidError("chess-not-pgn-file", path=str(path))
        self.add_to(path)
        return [Prose(fill(_("The PGN is in {path}."), path=path))]

    def _pgn_to_download(self, name: str) -> Document:
        if name:
            raise InvalidError("only-in-terminal")
        # A game's file is named by the time when it began.
        stamp = re.search(r"-(\d{4})(\d\d)(\d\d)-", self.sitting.game.path.name)
        day = ".".join(stamp.groups()) if stamp else f"{date.today():%Y.%m.%d}"
        return [Notation(write_pgn(self.session.game(as_shown=True), {"Date": day}))]


class RefereeFace(ChessFace[RefereeSession]):
    key, kind = "chess-referee", RefereeSession
    title, purpose = N_("Banker"), N_("a real board: the dice, the banks and the auctions")
    rehearsal = {}, ("6 1", "hint", "e4", "review")

    @classmethod
    def form(cls) -> Sequence[Field]:
        return [names_field(_("The players"), [side_name(0), side_name(1)]), *_rule_fields()]

    @classmethod
    def settings(cls, answers: Answers) -> Settings:
        return _settings(answers, own_dice=True)


class PlayFace(ChessFace[ChessSession]):
    key, kind = "chess-play", ChessSession
    title, purpose = N_("Play"), N_("against people or the computer")
    first_game: ClassVar[Answers | None] = {"players": [[HUMAN, ""], ["easy", ""]]}
    rehearsal = {"players": [["hard", ""], [HUMAN, ""]], "variant": "v2", "banks": 9}, ("hint",)

    @classmethod
    def form(cls) -> Sequence[Field]:
        dice = {False: _("roll by themselves"), True: _("wait for me, so that I can make offers")}
        variant, *others = _rule_fields()
        seats = seat_fields(_("White, and then Black"), [side_name(0), side_name(1)])
        return [
            *seats,
            variant,
            tutor_field(),
            choice("own_dice", _("The dice"), dice, rare=True),
            *others,
        ]

    @classmethod
    def settings(cls, answers: Answers) -> Settings:
        return _settings(answers, answers["own_dice"])


class ChessPuzzleFace(PuzzleFace):
    key, kind, play_face = "chess-puzzle", ChessPuzzles, PlayFace

    @classmethod
    def form(cls) -> Sequence[Field]:
        return _rule_fields()[:1]


# The page's policy allows no inline style, so the men's styles become attributes.
def _without_styles(figure: str) -> str:
    def attributes(style: re.Match[str]) -> str:
        pairs = (rule.partition(":") for rule in style[1].split(";") if rule.strip())
        return " ".join(f'{name.strip()}="{value.strip()}"' for name, _colon, value in pairs)

    return re.sub(r'style="([^"]*)"', attributes, figure)


TABLES = Tables(
    [RefereeFace, PlayFace, ChessPuzzleFace],
    ["pieces.js"],
    "".join(f'<g id="man-{letter}">{_without_styles(svg)}</g>' for letter, svg in PIECES.items()),
)
