"""A position before the roll: its FEN, what the dice allow in it, and what a roll makes of it.

Either king may stand in attack, so only a FEN that no game could reach is refused.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from itertools import takewhile
from typing import Any, NamedTuple, Self, cast
from urllib.parse import unquote_plus

import numpy as np

from podarki.solvers.budget import Budget
from podarki.solvers.chess import movegen, steps
from podarki.solvers.chess.board import BLACK, KING, PAWN, ROOK, WHITE, BoardState
from podarki.solvers.chess.movegen import (
    MAX_PERFT_DEPTH,
    LegalMoves,
    MoveSet,
    PerftStack,
    count_sequences,
    find_legal_moves,
    play_move,
)
from podarki.solvers.chess.rules import (
    PASS,
    PIECE_LETTERS,
    SIDE_NAMES,
    SQUARE_NAMES,
    STANDARD,
    VARIANTS,
    Action,
    Banks,
    Dice,
    Move,
    Piece,
    Roll,
    Rules,
    Side,
    Square,
    check_banks,
    check_dice,
)
from podarki.solvers.chess.steps import GameInPlay
from podarki.solvers.kernels.bits import signed
from podarki.solvers.kernels.structs import Structs
from podarki.solvers.parallel import map_in_order
from podarki.solvers.records import IllegalError, InvalidError, Record, record

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"

_CORNERS = {"K": 7, "Q": 0, "k": 63, "q": 56}
_FILE_RIGHTS = str.maketrans("HAha", "KQkq")
_ALL_SQUARES = 2**64 - 1
_MAX_LENGTH = 4096  # The limit of a line of EPD.
_TAG = re.compile(r"""\[\s*FEN\s*["“«']([^"”»'\n]*)""", re.IGNORECASE)
_LINK = re.compile(
    r"\S*?(?:[?&]fen=|/(?:analysis|editor)/(?:[a-zA-Z]+/(?=(?:\w+/){7}))?)([^?&#]+)\S*"
)
_BOARD = re.compile(r"(?:/[1-8pnbrqk]{1,8}){7}", re.IGNORECASE)
_LABEL = re.compile(r"^(?:position\s+)?fen\b\s*[:=]?", re.IGNORECASE)
# An operation of EPD or a note begins with a word; `c0` to `c9` are quoted comments. Moves after
# a FEN are neither: they change the board.
_NOTE = re.compile(
    r'(?!moves|ходы)(?:[^\W\d]{2,}[ ,.:!?]|[^\W\d]+=|[^\W\d]\w+ (?:"|[-+]?\d+(?![\d.])))'
)


class Board(NamedTuple):
    """What a FEN says. Each set of squares has a bit for each square."""

    men: tuple[int, ...]
    """By the piece's number; the first is empty."""
    sides: tuple[int, int]
    side: Side
    castling: int
    """The corners whose rooks still may."""
    passant: int
    """Empty unless a pawn attacks the square."""

    def piece_on(self, square: Square) -> Piece:
        return next((piece for piece, men in enumerate(self.men) if men >> square & 1), 0)

    def letter_on(self, square: Square) -> str:
        """As in a FEN, or a space."""
        letter = PIECE_LETTERS[self.piece_on(square)]
        return letter.upper() if self.sides[WHITE] >> square & 1 else letter

    def has(self, side: Side, piece: Piece, square: Square) -> bool:
        return bool((self.men[piece] & self.sides[side]) >> square & 1)

    def __repr__(self) -> str:
        return f"<Board {write_fen(self)}>"


def write_fen(board: Board) -> str:
    """The game has no use for the two counters, so they are always `0 1`."""
    letters = "".join(board.letter_on(square ^ 56) for square in range(64))
    ranks = "/".join(letters[start : start + 8] for start in range(0, 64, 8))
    men = re.sub(" +", lambda gap: str(len(gap[0])), ranks)
    rights = "".join(right for right, corner in _CORNERS.items() if board.castling >> corner & 1)
    passant = SQUARE_NAMES[board.passant.bit_length() - 1] if board.passant else "-"
    return f"{men} {'wb'[board.side]} {rights or '-'} {passant} 0 1"


def has_board(text: str) -> bool:
    return bool(_BOARD.search(text))


def read_fen(text: str) -> Board:
    """Fields may be left off the end: White then moves, with no castling or en passant."""
    fields = _fields(text) if len(text) <= _MAX_LENGTH else []
    if not 1 <= len(fields) <= 6:
        raise InvalidError("fen-fields")
    men, side, castling, passant = [*fields, *["w", "-", "-"][len(fields) - 1 :]][:4]
    board = _read_men(men)
    if side.lower() not in ("w", "b"):
        raise InvalidError("fen-side", text=side)
    board = board._replace(side="wb".index(side.lower()))
    for counter in fields[4:]:
        if not counter.isdecimal():
            raise InvalidError("fen-counter", text=counter)
    return board._replace(
        castling=_read_castling(board, castling), passant=_read_passant(board, passant.lower())
    )


def _fields(text: str) -> list[str]:
    """Of a FEN alone, in its PGN tag, in a link, or before a note or the operations of EPD."""
    lines = [line for line in text.splitlines() if line.strip() and line.lstrip()[0] != "#"]
    boards = len(_TAG.findall("\n".join(lines))) or sum(map(has_board, lines))
    if boards > 1:
        raise InvalidError("fen-several", count=boards)
    bare = _LABEL.sub("", " ".join(lines).strip()).strip()
    if bare[:1] in "\"'«“`":
        bare = bare.strip("\"'«»“”`")
    if tag := _TAG.search(bare):
        bare = tag[1]
    elif link := _LINK.fullmatch(bare):
        bare = link[1]
    bare = bare.partition(";")[0]  # It ends an operation of EPD, or begins a note.
    fields = re.sub("[–—−]", "-", unquote_plus(bare).replace("_", " ")).split()
    end = 4 + len(list(takewhile(str.isdecimal, fields[4:])))
    return fields[:end] if _NOTE.match(" ".join(fields[end:]) + " ") else fields


def _read_men(text: str) -> Board:
    ranks = text.split("/")
    if len(ranks) != 8:
        raise InvalidError("fen-ranks", count=len(ranks))
    men, sides = [0] * 7, [0, 0]
    for rank, written in zip(range(8, 0, -1), ranks, strict=True):
        if stranger := re.search("[^1-8pnbrqkPNBRQK]", written):
            raise InvalidError("fen-letter", letter=stranger[0], rank=rank)
        letters = re.sub("[1-8]", lambda gap: " " * int(gap[0]), written)
        if len(letters) != 8:
            raise InvalidError("fen-rank-length", rank=rank, count=len(letters))
        for square, letter in enumerate(letters, 8 * rank - 8):
            if letter in "pP" and rank in (1, 8):
                raise InvalidError("fen-pawn", square=SQUARE_NAMES[square])
            if letter != " ":
                men[PIECE_LETTERS.index(letter.lower())] |= 1 << square
                sides[letter.islower()] |= 1 << square
    for side, name in enumerate(SIDE_NAMES):
        if (kings := (men[KING] & sides[side]).bit_count()) != 1:
            raise InvalidError("fen-kings", side=name, count=kings)
    return Board(tuple(men), (sides[WHITE], sides[BLACK]), WHITE, 0, 0)


def _read_castling(board: Board, text: str) -> int:
    if text == "-":
        return 0
    rights = text.translate(_FILE_RIGHTS)
    if not set(rights) <= set(_CORNERS) or len(set(rights)) != len(rights):
        raise InvalidError("fen-castling", text=text)
    for right in rights:
        side, corner = int(right.islower()), _CORNERS[right]
        home = 4 + 56 * side
        if not (board.has(side, KING, home) and board.has(side, ROOK, corner)):
            king, rook = SQUARE_NAMES[home], SQUARE_NAMES[corner]
            raise InvalidError("fen-false-castling", right=right, king=king, rook=rook)
    return sum(1 << _CORNERS[right] for right in rights)


def _read_passant(board: Board, text: str) -> int:
    """Some programs name the square after every double step, and some only if it can be taken."""
    if text == "-":
        return 0
    if text not in SQUARE_NAMES or text[1] != "63"[board.side]:
        raise InvalidError("fen-passant", text=text)
    square = SQUARE_NAMES.index(text)
    stands = square ^ 8
    left = 2 * square - stands
    if not board.has(1 - board.side, PAWN, stands) or any(map(board.piece_on, (square, left))):
        raise InvalidError("fen-passant", text=text)
    beside = (each for each in (stands - 1, stands + 1) if each // 8 == stands // 8)
    return 1 << square if any(board.has(board.side, PAWN, each) for each in beside) else 0


class Ending(IntEnum):
    GOES_ON = movegen.GOES_ON
    KING_CAPTURED = movegen.KING_CAPTURED
    CHECKMATE = movegen.CHECKMATE
    BARE_KINGS = movegen.BARE_KINGS

    @property
    def label(self) -> str | None:
        """As JSON has it."""
        return self.name.lower().replace("_", "-") if self else None


class _Legal(NamedTuple):
    rolls: dict[Move, int]
    """Each legal move, and the set of rolls that make it a dice move."""
    passing_rolls: int
    attacked: list[int]


def _among(dice: Dice, rolls: int) -> bool:
    check_dice(dice)
    return bool(rolls >> int(movegen.ROLL_NUMBER[dice]) & 1)


def board_from(men: Iterable[int], sides: Iterable[int], side: int, rights: Iterable[int]) -> Board:
    """From a kernel's signed numbers. `rights` are castling and en passant."""
    men, (white, black), (castling, passant) = (
        [squares & _ALL_SQUARES for squares in sets] for sets in (men, sides, rights)
    )
    return Board((0, *men[1:]), (white, black), side, castling, passant)


@dataclass(frozen=True)
class Position:
    board: Board
    banks: Banks = (0, 0)
    variant: str = "v1"
    rules: Rules = STANDARD
    ending: Ending = Ending.GOES_ON

    @classmethod
    def from_fen(
        cls, fen: str = START, banks: Banks = (0, 0), variant: str = "v1", rules: Rules = STANDARD
    ) -> Self:
        """In version 2, a FEN that shows a mate or bare kings is a finished game."""
        check_banks(banks)
        if variant not in VARIANTS:
            raise InvalidError("chess-variant", text=variant)
        position = cls(read_fen(fen), (banks[0], banks[1]), variant, rules)
        if position.v2 and sum(position.board.sides) == position.board.men[KING]:
            return replace(position, ending=Ending.BARE_KINGS)
        if position.v2 and position.in_check() and not position.legal_moves():
            return replace(position, ending=Ending.CHECKMATE)
        return position

    def __repr__(self) -> str:
        rules = "" if self.rules == STANDARD else f", {self.rules}"
        ending = f", {self.ending.label}" if self.ending else ""
        return f"<Position {self.fen}, {self.variant}, banks {self.banks}{rules}{ending}>"

    @cached_property
    def fen(self) -> str:
        return write_fen(self.board)

    @property
    def v2(self) -> bool:
        return self.variant == "v2"

    @property
    def side(self) -> Side:
        """Who rolls: 0 for White, 1 for Black."""
        return self.board.side

    @property
    def bank(self) -> int:
        """That of the side to move."""
        return self.banks[self.side]

    @property
    def score(self) -> float | None:
        """White's, once the game has ended."""
        if not self.ending:
            return None
        return 0.5 if self.ending == Ending.BARE_KINGS else float(self.side)

    def in_check(self, side: Side | None = None) -> bool:
        """Whether this side's king, by default the mover's, is attacked."""
        return bool(self._legal.attacked[self.side if side is None else side])

    def legal_moves(self) -> list[Move]:
        """Whatever the dice and the banks."""
        return list(self._legal.rolls)

    def dice_moves(self, dice: Dice) -> list[Move]:
        return [move for move, rolls in self._legal.rolls.items() if _among(dice, rolls)]

    def may_pass(self, dice: Dice) -> bool:
        return _among(dice, self._legal.passing_rolls)

    def for_sale(self) -> list[Move]:
        """The moves that the mover can afford to announce; none in version 1."""
        return [move for move in self._legal.rolls if self.v2 and self.price_of(move) <= self.bank]

    def price_of(self, move: Move) -> int:
        return (move.price * self.rules.price + 99) // 100

    def actions(self, dice: Dice) -> list[Action]:
        passes = [PASS] if self.may_pass(dice) else []
        purchases = [Action(move, buys=True) for move in self.for_sale()]
        return [*map(Action, self.dice_moves(dice)), *passes, *purchases]

    def bank_after(self, move: Move, dice: Dice) -> int:
        """The mover's bank after this dice move."""
        return self.banks_after(Roll(dice, Action(move)))[self.side]

    def chance_of(self, moves: Iterable[Move]) -> float:
        """The exact chance that one roll makes any of these legal moves a dice move."""
        rolls = 0
        for move in moves:
            rolls |= self._legal.rolls[move]
        return (2 * rolls.bit_count() - (rolls & movegen.DOUBLES).bit_count()) / 36

    def king_risk(self) -> float:
        """The exact chance that this roll gives a dice move that captures the enemy king."""
        return self.chance_of(move for move in self._legal.rolls if move.victim == KING)

    def check_action(self, action: Action, dice: Dice) -> None:
        """Raise `IllegalError`, with the reason, unless the mover may announce this."""
        move = action.move
        check_dice(dice)
        if self.ending:
            raise IllegalError("chess-over")
        if move is None:
            if not self.may_pass(dice):
                raise IllegalError(
                    "chess-must-escape" if self.v2 and self.in_check() else "chess-must-move"
                )
        elif move not in self._legal.rolls:
            raise IllegalError("chess-no-such-move", text=move.uci, side=SIDE_NAMES[self.side])
        elif action.buys:
            if not self.v2:
                raise IllegalError("chess-no-trade")
            if (price := self.price_of(move)) > self.bank:
                raise IllegalError("chess-too-dear", uci=move.uci, price=price, bank=self.bank)
        elif move.piece not in dice:
            raise IllegalError("chess-wrong-die", uci=move.uci, piece=move.piece, dice=list(dice))
        elif not _among(dice, self._legal.rolls[move]):
            credit = self.bank if self.rules.bank == "extends" or move.piece == KING else 0
            longest = sum(dice) - move.piece + credit
            raise IllegalError("chess-too-long", uci=move.uci, length=move.length, longest=longest)

    def check_bids(self, roll: Roll) -> None:
        """Raise `IllegalError` unless the roll's auction or offer could have taken place."""
        move, buys = roll.action
        if not roll.bids and roll.overbid is None:
            return
        if not self.v2:
            raise IllegalError("chess-no-trade")
        if move is None or (not buys and (len(roll.bids) != 1 or roll.overbid is not None)):
            raise IllegalError("chess-no-auction")
        if not buys and self.in_check():
            raise IllegalError("chess-offer-in-check")
        standing, bidder = self.price_of(move) if buys else 0, 1 - self.side
        for bid in roll.bids:
            if bid <= standing:
                raise IllegalError("chess-bid-low", bid=bid, least=standing + 1)
            if bid > self.banks[bidder]:
                raise IllegalError("chess-bid-high", bid=bid, bank=self.banks[bidder])
            standing, bidder = bid, 1 - bidder
        if roll.overbid is not None and roll.overbid <= self.banks[bidder]:
            raise IllegalError("chess-no-overbid", bid=roll.overbid, bank=self.banks[bidder])

    def banks_after(self, roll: Roll) -> Banks:
        """As the rules leave them, before any correction."""
        white, black = self._settled(roll)["board"]["banks"][0].tolist()
        return white, black

    def fine_for(self, roll: Roll) -> int:
        """What the roll's overbid really costs, since no bank falls below 0."""
        return sum(self.banks_after(roll._replace(overbid=None))) - sum(self.banks_after(roll))

    def after(self, roll: Roll) -> Self:
        """The position after a whole roll, which is checked against the rules."""
        self.check_action(roll.action, roll.dice)
        self.check_bids(roll)
        after = self.reached_in(self._settled(roll)[0])
        return after if roll.corrected is None else after.with_banks(roll.corrected)

    def with_banks(self, banks: Sequence[int]) -> Self:
        """A bank that has grown past the limit may stay, but none may be set there."""
        check_banks([0 if bank in self.banks else bank for bank in banks])
        return replace(self, banks=(banks[0], banks[1]))

    def in_play(self, dice: Dice | None = None, *said: int) -> Structs[GameInPlay]:
        """The game's machine here: before the roll, or after these dice and packed actions."""
        box, move_set = GameInPlay.zeros(1), MoveSet.zeros(1)
        phase = steps.ACTION if dice else steps.OVER if self.ending else steps.ROLL
        box["board"], box["dice"], box["phase"] = self.as_struct(), dice or 0, phase
        box["ending"], box["rolls_left"], box["fine"] = (
            self.ending,
            steps.MAX_ROLLS,
            self.rules.fine,
        )
        for action in said:
            steps.hear(box, move_set, action)
        return box

    def during(self, roll: Roll) -> Structs[GameInPlay]:
        """The machine after the roll's action and its bids, or with its offer standing."""
        return self.in_play(roll.dice, roll.action.code | steps.BUYS * roll.action.buys, *roll.bids)

    def reached_in(self, game: GameInPlay) -> Self:
        """The position that the machine holds, under these rules."""
        position = self.with_board_of(game.board)
        return (
            position
            if game.ending == self.ending
            else replace(position, ending=Ending(game.ending))
        )

    def _settled(self, roll: Roll) -> Structs[GameInPlay]:
        box = self.during(roll)
        if (phase := box[0].phase) not in (steps.ROLL, steps.OVER):
            last_word = steps.ACCEPT if phase == steps.ANSWER else roll.overbid or steps.DECLINE
            steps.hear(box, MoveSet.zeros(1), last_word)
        return box

    def moved(self, move: Move | None) -> Self:
        """The position after a legal move or a pass, with the banks as they were."""
        struct = self.as_struct()
        ending = play_move(struct, move.code if move else 0, MoveSet.new())
        return replace(self.with_board_of(struct), ending=Ending(ending))

    def as_struct(self) -> BoardState:
        """For kernels."""
        men, sides, side, castling, passant = self.board
        sets = [*map(signed, men)], [*map(signed, sides)]
        rules = self.v2, self.rules.bank == "extends", self.rules.pass_ == "free"
        trade = self.v2 and self.rules.doubles == "on", self.rules.price
        fields = (*sets, side, signed(castling), passant, self.banks, *rules, *trade)
        return cast(BoardState, np.array([fields], BoardState.layout)[0])

    def with_board_of(self, struct: BoardState) -> Self:
        """The position that a kernel holds, under these rules."""
        men, sides, side, castling, passant, banks, *_rules = np.asarray(struct).item()
        board = board_from(men.tolist(), sides.tolist(), side, (castling, passant))
        return replace(self, board=board, banks=(int(banks[0]), int(banks[1])))

    def as_json(self) -> dict[str, Any]:
        return {"variant": self.variant, "fen": self.fen, "banks": list(self.banks)}

    @cached_property
    def _legal(self) -> _Legal:
        if self.ending == Ending.KING_CAPTURED:
            return _Legal({}, 0, [False, False])
        legal = LegalMoves.new()
        find_legal_moves(self.as_struct(), legal)
        moves, rolls = legal.moves[: legal.count].tolist(), legal.rolls[: legal.count].tolist()
        by_move = dict(zip(map(Move.from_code, moves), rolls, strict=True))
        return _Legal(by_move, legal.passing_rolls, legal.attacked.tolist())


def perft(
    position: Position, depth: int, *, budget: Budget | None = None, jobs: int = 1
) -> int | None:
    """The sequences of exactly `depth` alternating moves, or None if the budget ran out.

    Dice, banks and draws are ignored, and a king's capture can only be the last move.
    """
    if not 0 <= depth <= MAX_PERFT_DEPTH:
        raise InvalidError("chess-depth", least=0, most=MAX_PERFT_DEPTH)
    moves, limits = position.legal_moves(), budget or Budget()
    if depth < 2:
        return len(moves) if depth else 1

    def count(stack: PerftStack, move: Move) -> int | None:
        stack.plies[0].board = position.as_struct()
        total = count_sequences(stack, move.code, depth, limits.flag)
        return total if total >= 0 else None

    def progress(done: int) -> Record:
        return record("chess-counting", done=done, total=len(moves))

    counts = map_in_order(count, moves, [PerftStack.new() for _ in moves[:jobs]], limits, progress)
    return sum(counts) if len(counts) == len(moves) else None
