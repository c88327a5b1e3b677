"""Writing games to users' PGN files. A file keeps every other game that it holds, byte for byte."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from podarki.cli.files import append_file, read_bytes, write_file
from podarki.solvers.chess import Game, write_pgn
from podarki.solvers.chess.pgn import PgnFile, WrittenGame, tag_section, usual_tags
from podarki.solvers.chess.pgn_syntax import decoded_pgn, encoded_games, looks_like_pgn
from podarki.solvers.records import PodarkiError


def add_game(path: Path, game: Game, earlier: Game | None = None) -> None:
    """`earlier` is this game as it stood before.

    That, or else a beginning of it, gives way if the file holds it just as we wrote it.
    """
    data = _games_in(path)
    for part in [] if earlier is None else [earlier, *_beginnings(earlier, decoded_pgn(data))]:
        before, stale, after = data.rpartition(_encoded_as(data, write_pgn(part)))
        if stale:
            write_file(path, before + _encoded_as(data, write_pgn(game)) + after)
            return
    _add(path, data, write_pgn(game))


def add_annotated(path: Path, written: WrittenGame, annotate: Callable[[WrittenGame], str]) -> None:
    """Annotate the game where it stands in the file. If it is not there, add its whole text."""
    data = _games_in(path)
    parts = [part for part, _encoding in encoded_games(data)]
    for at, part in reversed(list(enumerate(parts))):
        twin = None
        with suppress(PodarkiError):
            twin = PgnFile(part, written.game.start).holding(written.game)
        if twin is not None:
            text = annotate(twin) + "\n" * (at < len(parts) - 1)
            parts[at] = _encoded_as(part, "\ufeff" * decoded_pgn(part).startswith("\ufeff") + text)
            write_file(path, b"".join(parts))
            return
    _add(path, data, annotate(written))


def _games_in(path: Path) -> bytes:
    """Nothing if the file holds no PGN: it is then replaced, as any output is."""
    data = read_bytes(path) if os.path.isfile(path) else b""
    return data if looks_like_pgn(decoded_pgn(data)) else b""


def _add(path: Path, data: bytes, games: str) -> None:
    if not data:
        write_file(path, games)
        return
    text = decoded_pgn(data)
    line_ends = text[len(text.rstrip()) :].count("\n")
    append_file(path, _encoded_as(data, "\n" * (2 - line_ends) + games))


def _encoded_as(data: bytes, text: str) -> bytes:
    """With the file's line ends, and in its encoding if that will be read back as this text."""
    games = encoded_games(data)
    telling = [encoding for game, encoding in games if not game.isascii() or b"\0" in game]
    if "\r\n" in decoded_pgn(data[:4096]):
        text = text.replace("\n", "\r\n")
    encoded = text.encode(telling[-1] if telling else "utf-8", "replace")
    return encoded if decoded_pgn(encoded) == text else text.encode(errors="replace")


def _beginnings(game: Game, text: str) -> list[Game]:
    """The game cut to the length of each unfinished one that has its tags, the longest first."""
    unfinished = replace(game, rolls=(), agreed_score=None)
    namesakes = text.replace("\r\n", "\n").split(tag_section(usual_tags(unfinished)))[1:]
    lengths = {each.partition("*")[0].count("[%dice ") for each in namesakes}
    shorter = sorted((length for length in lengths if length <= len(game.rolls)), reverse=True)
    return [replace(unfinished, rolls=game.rolls[:length]) for length in shorter]
