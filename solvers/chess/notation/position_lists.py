"""A list of starting positions: a FEN or an EPD on each line, and perhaps its `banks W,B`."""

import re

from podarki.solvers.chess.notation.amounts import read_banks
from podarki.solvers.chess.position import Position
from podarki.solvers.records import InvalidError, PodarkiError

MOST_POSITIONS = 10_000

_BANKS = re.compile(r"(?<=[\s;,])(?:banks|банки)\b[:=]?([^;]*);?", re.IGNORECASE)
_QUOTED = re.compile(r'"[^"]*"')


def read_positions(text: str, default: Position) -> tuple[Position, ...]:
    """`default` gives the version, the rules and any missing banks. `#` begins a line's comment."""
    numbered = enumerate(map(str.strip, text.splitlines()), 1)
    lines = [(number, line) for number, line in numbered if line and not line.startswith("#")]
    if not lines:
        raise InvalidError("chess-no-positions")
    if len(lines) > MOST_POSITIONS:
        raise InvalidError("chess-too-many-positions", most=MOST_POSITIONS)
    return tuple(_position(number, line, default) for number, line in lines)


def _position(number: int, line: str, default: Position) -> Position:
    # An EPD's quoted comment may hold any word.
    unquoted = _QUOTED.sub(lambda quoted: "_" * len(quoted[0]), line).partition(" #")[0]
    fen, banks = line[: len(unquoted)], default.banks
    try:
        if found := _BANKS.search(unquoted):
            banks = read_banks(found[1].strip())
            fen = fen[: found.start()].rstrip(", \t") + " " + fen[found.end() :]
        return Position.from_fen(fen, banks, default.variant, default.rules)
    except PodarkiError as error:
        raise InvalidError(
            "chess-position-list", line=number, reason=error.reason.as_json()
        ) from None
