"""Reading a FEN as people and programs write it.

Either king may stand in attack, so only a FEN that no game could reach is refused.
"""

import re
from itertools import takewhile
from urllib.parse import unquote_plus

from podarki.solvers.chess.board import BLACK, KING, PAWN, ROOK, WHITE
from podarki.solvers.chess.rules import (
    CORNERS,
    PIECE_LETTERS,
    SIDE_NAMES,
    SQUARE_NAMES,
    Board,
)
from podarki.solvers.records import InvalidError

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"

_FILE_RIGHTS = str.maketrans("HAha", "KQkq")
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
    if not set(rights) <= set(CORNERS) or len(set(rights)) != len(rights):
        raise InvalidError("fen-castling", text=text)
    for right in rights:
        side, corner = int(right.islower()), CORNERS[right]
        home = 4 + 56 * side
        if not (board.has(side, KING, home) and board.has(side, ROOK, corner)):
            king, rook = SQUARE_NAMES[home], SQUARE_NAMES[corner]
            raise InvalidError("fen-false-castling", right=right, king=king, rook=rook)
    return sum(1 << CORNERS[right] for right in rights)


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
