"""Users' PGN files: one game is read from them, or added, and the others are kept.

written = read_game(argument, number, position, budget)
write_file(output, written.annotated(tags, notes))      # `written.game` is the `Game`
add_game(path, game)
"""

import os
from pathlib import Path

from podarki.cli.files import append_file, read_bytes, read_source, write_file
from podarki.cli.language import _
from podarki.cli.render.terminal import warn
from podarki.solvers.budget import Budget
from podarki.solvers.chess import Game, Pgn, Position, write_pgn
from podarki.solvers.chess.notation.pgn_annotation import WrittenGame
from podarki.solvers.chess.notation.pgn_encodings import (
    MAX_PGN_BYTES,
    appendix,
    decoded_pgn,
    looks_like_pgn,
)
from podarki.solvers.chess.notation.pgn_reader import has_several, written_game


def read_game(argument: str, number: int | None, default: Position, budget: Budget) -> WrittenGame:
    """A game of an input argument. Without a number it is the first, with a word of any others."""
    return game_of(read_source(argument, MAX_PGN_BYTES), number, default, budget)


def game_of(
    source: str | bytes, number: int | None, default: Position, budget: Budget | None = None
) -> WrittenGame:
    """The same, of what `read_source` gave."""
    games = Pgn(source, default, budget=budget)
    if number is None and has_several(games):
        warn(_("This is the first of several games; --game N chooses another, --all totals them."))
    return written_game(games, number or 1)


def add_game(path: Path, game: Game, earlier: Game | None = None) -> None:
    """Add the game to a PGN file; a file that holds no PGN is replaced, as any output is.

    `earlier` is this game as it stood before. If the file ends with just that, it gives way.
    """
    data = read_bytes(path) if os.path.isfile(path) else b""
    if data and earlier is not None:
        stale = appendix(data, write_pgn(earlier))
        if data.endswith(stale):
            kept = data.removesuffix(stale)
            write_file(path, kept + appendix(kept, write_pgn(game)))
            return
    text = decoded_pgn(data)
    if looks_like_pgn(text):
        ending = text[len(text.rstrip()) :]
        append_file(path, appendix(data, "\n" * (2 - ending.count("\n")) + write_pgn(game)))
    else:
        write_file(path, write_pgn(game))
