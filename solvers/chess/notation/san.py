"""Moves as people write them. Other programs' SAN will not do: here a king may stay in attack."""

import re
from dataclasses import replace

from podarki.solvers.chess.core.bitboards import KING, PAWN, QUEEN
from podarki.solvers.chess.core.board import LONG_CASTLING, SHORT_CASTLING
from podarki.solvers.chess.position import Ending, Position
from podarki.solvers.chess.rules import PIECE_LETTERS, SIDE_NAMES, SQUARE_NAMES, Dice, Move
from podarki.solvers.records import IllegalError, InvalidError

RUSSIAN_LETTERS = {"K": "Кр", "Q": "Ф", "R": "Л", "B": "С", "N": "К"}

_CASTLINGS = {SHORT_CASTLING: "O-O", LONG_CASTLING: "O-O-O"}
_TO_LATIN = {
    **dict(zip("ФЛСКфлкП", "QRBNQRNP", strict=True)),
    **dict(zip("♔♕♖♗♘♙♚♛♜♝♞♟", "KQRBNP" * 2, strict=True)),
    **dict(zip("асеАЕбдх×:–—", "aceaebdxxx--", strict=True)),
}
_REMARKS = re.compile(r"(?:[+#!?\s]|e\.p\.)+$")
_MOVE = re.compile(
    r"(?P<piece>[PNBRQK])?(?P<file>[a-h])?(?P<rank>[1-8])?[-x ]?"
    r"(?P<target>[a-h][1-8])(?:[=/]?(?P<promotion>[NBRQnbrq]))?"
)
_MAX_LENGTH = 40


def write_san(position: Position, move: Move) -> str:
    after = position.moved(move)
    sign = "#" if after.ending == Ending.CHECKMATE else "+" if after.in_check() else ""
    if move.piece == KING and move.length in _CASTLINGS:
        return _CASTLINGS[move.length] + sign
    file, rank = SQUARE_NAMES[move.origin][0], SQUARE_NAMES[move.origin][1]
    rest = "x" * bool(move.victim) + SQUARE_NAMES[move.target]
    if move.piece == PAWN:
        promotion = f"={PIECE_LETTERS[move.promotion].upper()}" if move.promotion else ""
        return file * bool(move.victim) + rest + promotion + sign
    rivals = "".join(
        SQUARE_NAMES[other.origin]
        for other in position.legal_moves()
        if other.target == move.target and other.piece == move.piece and other != move
    )
    origin = file if file not in rivals else rank if rank not in rivals else file + rank
    return PIECE_LETTERS[move.piece].upper() + origin * bool(rivals) + rest + sign


def read_move(position: Position, text: str, dice: Dice | None = None) -> Move:
    """The legal move that this names: in SAN, UCI or long notation, with Russian letters too.

    Where it could be one of several, the dice decide if they allow only one.
    """
    text = text.strip()[:_MAX_LENGTH]
    moves = _matching(position, text)
    if not moves:
        if position.v2 and _matching(replace(position, variant="v1"), text):
            raise IllegalError("chess-king-exposed", text=text)
        raise IllegalError("chess-no-such-move", text=text, side=SIDE_NAMES[position.side])
    if len(moves) > 1 and dice is not None:
        moves = [move for move in moves if move in position.dice_moves(dice)] or moves
    if len(moves) > 1:
        raise InvalidError("chess-ambiguous", text=text, moves=[move.uci for move in moves])
    return moves[0]


def _matching(position: Position, text: str) -> list[Move]:
    bare = _REMARKS.sub("", text)
    latin = re.sub("[КкK][рpР]", "K", bare).translate(str.maketrans(_TO_LATIN))
    if re.fullmatch("[0oOоО](-?[0oOоО]){1,2}", latin):
        length = SHORT_CASTLING if len(latin.replace("-", "")) == 2 else LONG_CASTLING
        return [m for m in position.legal_moves() if (m.piece, m.length) == (KING, length)]
    spellings = _spellings(latin, cyrillic_es=bare[:1] in ("с", "С"))
    readings = [found for spelling in spellings if (found := _MOVE.fullmatch(spelling))]
    if not readings:
        raise InvalidError("chess-not-a-move", text=text)
    for reading in readings:
        if moves := [move for move in position.legal_moves() if _fits(move, reading)]:
            return moves
    return []


def _spellings(latin: str, cyrillic_es: bool) -> list[str]:
    """What may be meant, the likeliest first. The case of the letters is forgiven."""
    if cyrillic_es:  # It is the bishop's letter, and looks like the c-file's.
        bishop, file = "B" + latin[1:].lower(), "c" + latin[1:].lower()
        return [bishop, file] if latin[0] == "B" else [file, bishop]
    if re.fullmatch("[A-H][1-8]-?[A-H][1-8].?", latin):
        return [latin.lower()]
    if re.fullmatch("[Bb]x[a-h][1-8]", latin):  # Only the case tells the bishop from the pawn.
        return [latin]
    return [latin, latin.capitalize(), latin.lower()]


def _fits(move: Move, reading: re.Match[str]) -> bool:
    origin, file, rank = SQUARE_NAMES[move.origin], reading["file"], reading["rank"]
    if reading["piece"]:
        piece = PIECE_LETTERS.index(reading["piece"].lower())
    elif file and rank:
        piece = move.piece
    else:
        piece, file = PAWN, file or reading["target"][0]
    if reading["promotion"]:
        promotes = move.promotion == PIECE_LETTERS.index(reading["promotion"].lower())
    else:
        promotes = move.promotion in (0, QUEEN)
    starts = file in (None, origin[0]) and rank in (None, origin[1])
    lands = SQUARE_NAMES[move.target] == reading["target"]
    return move.piece == piece and starts and lands and promotes
