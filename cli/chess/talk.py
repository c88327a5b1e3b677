"""A move as people type or say it: `Nf3`, `конь на ф3`, `castle long`."""

import re

from podarki.cli.table.talk import in_digits
from podarki.solvers.card_words import folded
from podarki.solvers.chess import Move, Position, read_move
from podarki.solvers.chess.rules import Dice
from podarki.solvers.chess.san import NotAMoveError

_PIECES = {
    "K": r"корол\w+|king|кр",
    "Q": r"ферз\w+|queen|ф",
    "R": r"ладь\w+|тур\w+|rook|л",
    "B": r"слон\w*|bishop|с",
    "N": r"кон[ьяе]\w*|knight|к",
    "": r"пешк\w+|pawn|п",
}
# The files as they are read aloud, or typed by their sound.
_FILES = {
    "a": "а",
    "b": "бэ|бе|б",
    "c": "цэ|це|ц|с",
    "d": "дэ|де|д",
    "e": "е|э",
    "f": "эф|ф",
    "g": "жэ|же|гэ|ж|г",
    "h": "аш|ха|х|ш",
}
_SQUARE = rf"(?:[a-h]|{'|'.join(_FILES.values())}) ?[1-8]"
_LINK = r"(?:[ :x×–—-]|\b(?:на|с|бьет|берет|идет|to|from|takes)\b)*"
_SPOKEN_MOVE = re.compile(
    rf"(?P<piece>{'|'.join(_PIECES.values())})??{_LINK}(?:(?P<origin>{_SQUARE}){_LINK})?"
    rf"(?P<target>{_SQUARE})[ =]*(?P<promotion>{'|'.join(_PIECES.values())})?[+#!? ]*"
)
_LONGEST_MOVE = 60


def typed_move(position: Position, text: str, dice: Dice | None) -> Move:
    try:
        return read_move(position, text, dice)
    except NotAMoveError:
        if (written := _in_notation(in_digits(folded(text[:_LONGEST_MOVE])))) is None:
            raise
    return read_move(position, written, dice)


def _in_notation(text: str) -> str | None:
    """`конь на ф3` as `Nf3`."""
    if re.search("рокировк|castle", text):
        return "O-O-O" if re.search("длинн|long|queen", text) else "O-O"
    said = _SPOKEN_MOVE.fullmatch(text)
    if said is None:
        return None
    squares = [square.replace(" ", "") for square in said.group("origin", "target") if square]
    way = "".join(_letter(square[:-1], _FILES) + square[-1] for square in squares)
    return _letter(said["piece"], _PIECES) + way + _letter(said["promotion"], _PIECES)


def _letter(word: str | None, spellings: dict[str, str]) -> str:
    letters = (letter for letter, words in spellings.items() if re.fullmatch(words, word or ""))
    return next(letters, word or "")
