"""Adds a table's game to a PGN file, and keeps the file's other games."""

import os
from dataclasses import replace
from pathlib import Path

from podarki.cli.files import append_file, read_bytes, write_file
from podarki.solvers.chess import Game, write_pgn
from podarki.solvers.chess.notation.pgn_encodings import appendix, decoded_pgn, looks_like_pgn
from podarki.solvers.chess.notation.pgn_writer import tag_section, usual_tags


def add_game(path: Path, game: Game, earlier: Game | None = None) -> None:
    """Add the game to a PGN file; a file that holds no PGN is replaced, as any output is.

    `earlier` is this game as it stood before. That, or else a beginning of it, gives way if the
    file holds it just as we wrote it.
    """
    data = read_bytes(path) if os.path.isfile(path) else b""
    text = decoded_pgn(data)
    if not looks_like_pgn(text):
        write_file(path, write_pgn(game))
        return
    for part in [] if earlier is None else [earlier, *_beginnings(earlier, text)]:
        before, stale, after = data.rpartition(appendix(data, write_pgn(part)))
        if stale:
            write_file(path, before + appendix(data, write_pgn(game)) + after)
            return
    ending = text[len(text.rstrip()) :]
    append_file(path, appendix(data, "\n" * (2 - ending.count("\n")) + write_pgn(game)))


def _beginnings(game: Game, text: str) -> list[Game]:
    """The game cut to the length of each unfinished one that has its tags, the longest first."""
    unfinished = replace(game, rolls=(), agreed_score=None)
    namesakes = text.replace("\r\n", "\n").split(tag_section(usual_tags(unfinished)))[1:]
    lengths = {each.partition("*")[0].count("[%dice ") for each in namesakes}
    shorter = sorted((length for length in lengths if length <= len(game.rolls)), reverse=True)
    return [replace(unfinished, rolls=game.rolls[:length]) for length in shorter]
