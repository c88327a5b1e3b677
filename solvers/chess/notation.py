"""Moves, dice and sums as people write them.

Other programs' SAN will not do: here a king may stay in attack.
"""

import re
from dataclasses import replace
from functools import lru_cache

from podarki.solvers.chess.board import KING, LONG_CASTLING, PAWN, QUEEN, SHORT_CASTLING
from podarki.solvers.chess.game import Ending, Position
from podarki.solvers.chess.rules import (
    MAX_BANK,
    PIECE_LETTERS,
    SIDE_NAMES,
    SQUARE_NAMES,
    Banks,
    Dice,
    Move,
    check_banks,
)
from podarki.solvers.records import IllegalError, InvalidError

_CASTLINGS = {SHORT_CASTLING: "O-O", LONG_CASTLING: "O-O-O"}
_TO_LATIN = {
    **dict(zip("ФЛСКВфлкП", "QRBNBQRNP", strict=True)),
    **dict(zip("♔♕♖♗♘♙♚♛♜♝♞♟", "KQRBNP" * 2, strict=True)),
    **dict(zip("асеАЕбвдхХ×:–—−‑", "aceaebbdxxxx----", strict=True)),
    **dict.fromkeys("\ufe0e\ufe0f", ""),
}
_PIECE_WORDS = {
    **dict(zip(("queen", "rook", "bishop", "knight"), "QRBN", strict=True)),
    **dict(zip(("ферзь", "ладья", "слон", "конь"), "QRBN", strict=True)),
    **dict.fromkeys("Cс", "B"),
}
_REMARKS = re.compile(r"(?:[+#!?‡≠†×xXхХ:\s]|e\. ?p\.?|(?<=[36])\s?ep)+$")
_BRACKETED = re.compile(r"\+? ?=? ?[(\[]=?(\w+)[)\]]$")
_RUSSIAN_PIECE = re.compile("[КФЛС]|K[рp]")
_CASTLING = re.compile("[0oOоО](-?[0oOоО]){1,2}")
_MOVE = re.compile(
    r"(?P<piece>[PNBRQK])? ?(?P<file>[a-h])?(?P<rank>[1-8])? ?[-x]? ?"
    r"(?P<target>[a-h][1-8]?)(?: ?[=/]? ?(?P<promotion>[NBRQnbrq]))?"
)
_MAX_LENGTH = 40

_BETWEEN = r"(?:\s*[,:;/]\s*|\s+)"
_SUM = "[0-9]{1,9}"
_THOUSANDS = re.compile(r"[1-9][0-9]?[,\s]0[0-9]{2}")  # One sum, not two.
_DIE_FACES = str.maketrans("⚀⚁⚂⚃⚄⚅", "123456")


class NotAMoveError(InvalidError):
    """The text is no move in any position."""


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


def name_move(position: Position, move: Move) -> str:
    """Its SAN for people: with no sign of a check that stood before it."""
    san = write_san(position, move)
    return san.removesuffix("+") if position.in_check(1 - position.side) else san


def read_move(
    position: Position, text: str, dice: Dice | None = None, *, russian: bool = False
) -> Move:
    """The legal move that this names: in SAN, UCI or long notation, with Russian letters too.

    Where it could be one of several, the dice decide if they allow only one. Among `russian`
    moves, a Latin K may stand for the knight's letter too.
    """
    text = text.strip()[:_MAX_LENGTH]
    moves = _matching(position, text, russian)
    if not moves:
        if position.v2 and _matching(replace(position, variant="v1"), text, russian):
            raise IllegalError("chess-king-exposed", text=text)
        raise IllegalError("chess-no-such-move", text=text, side=SIDE_NAMES[position.side])
    if len(moves) > 1 and dice is not None:
        moves = [move for move in moves if move in position.dice_moves(dice)] or moves
    if len(moves) > 1:
        raise InvalidError("chess-ambiguous", text=text, moves=[move.uci for move in moves])
    return moves[0]


def has_russian_piece(text: str) -> bool:
    return bool(_RUSSIAN_PIECE.match(text))


def is_move(text: str) -> bool:
    """Whether the text names a move in some position."""
    text = text[:_MAX_LENGTH]
    return bool(_CASTLING.fullmatch(_in_latin(text)) or _readings(text, russian=False))


def _matching(position: Position, text: str, russian: bool) -> list[Move]:
    if _CASTLING.fullmatch(latin := _in_latin(text)):
        length = SHORT_CASTLING if len(latin.replace("-", "")) == 2 else LONG_CASTLING
        return [m for m in position.legal_moves() if (m.piece, m.length) == (KING, length)]
    if not (readings := _readings(text, russian)):
        raise NotAMoveError("chess-not-a-move", text=text)
    for equals in readings:
        targets = tuple(each["target"] for each in equals)
        near = (m for m in position.legal_moves() if SQUARE_NAMES[m.target].startswith(targets))
        if moves := [m for m in near if any(_fits(m, each) for each in equals)]:
            return moves
    return []


def _in_latin(text: str) -> str:
    bare = _REMARKS.sub("", text)
    if piece := _BRACKETED.search(bare):
        letter = _PIECE_WORDS.get(piece[1]) or _PIECE_WORDS.get(piece[1].lower(), piece[1])
        bare = f"{bare[: piece.start()]}={letter}"
    return re.sub("[КкKk][рpРP]", "K", bare).translate(str.maketrans(_TO_LATIN))


@lru_cache(4096)
def _readings(text: str, russian: bool) -> list[list[re.Match[str]]]:
    """What may be meant, the likeliest first; those of one list are equally likely."""
    found = (
        [reading for each in equals if (reading := _MOVE.fullmatch(each)) and _is_usual(reading)]
        for equals in _spellings(text, russian)
    )
    return list(filter(None, found))


def _spellings(text: str, russian: bool) -> list[list[str]]:
    """The case of the letters is forgiven, and so is their alphabet."""
    latin = _in_latin(text)
    if re.fullmatch("[A-H][1-8]-?[A-H][1-8].?", latin) and text[0] != "С":
        return [[latin.lower()]]
    rest = latin[1:].lower()
    bishop, c_file = f"B{rest}", f"c{rest}"
    # The Russian bishop's letter looks like the c-file's, and the knight's like the English king's.
    if text.startswith("С"):
        return [[bishop], [c_file] if re.search("[1-8]", rest) else []]
    if text.startswith(("с", "cc")):
        return [[c_file], [bishop]]
    if text.startswith("C"):
        return [[bishop, c_file]]
    if re.match("K[^рpРP]", text) and (russian or re.search("[а-я]", text)):
        return [[f"K{rest}", f"N{rest}"]]
    if re.fullmatch("[Bb]x[a-h][1-8]|Bx?[a-h]", latin):  # Only the case tells bishop from pawn.
        return [[latin]]
    return [[latin], [latin.capitalize()], [latin.lower()]]


def _is_usual(reading: re.Match[str]) -> bool:
    file, target = reading["file"], reading["target"]
    is_pawns = file is not None and not reading["piece"] and not reading["rank"]
    if len(target) == 1:  # A pawn's capture may name just the two files.
        return is_pawns and abs(ord(file) - ord(target)) == 1
    return not (is_pawns and file == target[0] and file in "bc")  # That is a bishop's move.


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
    lands = SQUARE_NAMES[move.target].startswith(reading["target"])
    return move.piece == piece and starts and lands and promotes


def read_dice(text: str) -> Dice:
    """`6,1`, `6:1`, `6 1`, `6-1` or `61`."""
    dice = re.fullmatch(f"([1-6])(?:{_BETWEEN}|-)?([1-6])", text.strip().translate(_DIE_FACES))
    if dice is None:
        raise InvalidError("chess-dice", text=text[:_MAX_LENGTH])
    return int(dice[1]), int(dice[2])


def read_banks(text: str) -> Banks:
    found = re.fullmatch(f"({_SUM}){_BETWEEN}({_SUM})", text.strip())
    if found is None or _THOUSANDS.fullmatch(found[0]):
        raise InvalidError("chess-banks", text=text[:_MAX_LENGTH], most=MAX_BANK)
    banks = int(found[1]), int(found[2])
    check_banks(banks)
    return banks


def read_sum(text: str) -> int:
    if not re.fullmatch(_SUM, text.strip()):
        raise InvalidError("chess-sum", text=text[:_MAX_LENGTH])
    return int(text)


def read_sums(text: str) -> tuple[int, ...]:
    if _THOUSANDS.fullmatch(text.strip()):
        raise InvalidError("chess-sum", text=text.strip())
    return tuple(map(read_sum, re.split(_BETWEEN, text.strip())))
