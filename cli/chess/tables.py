"""The commands `podarki chess play`, `referee` and `puzzle`."""

from pathlib import Path
from typing import Any

from podarki.cli.chess.faces import ChessFace, ChessPuzzleFace, PlayFace, RefereeFace
from podarki.cli.chess.options import position_options, two_names, variant_option
from podarki.cli.chess.session import settings_of
from podarki.cli.commands import command
from podarki.cli.files import OutputFile, write_file
from podarki.cli.language import N_
from podarki.cli.options import html_option, option, players_option
from podarki.cli.table.puzzles import puzzle_command
from podarki.cli.table.terminal import (
    SessionOptions,
    session_options,
    table_seed_option,
    tutor_option,
)
from podarki.solvers.chess.players import ROSTER
from podarki.solvers.plugins import own_player

_names_option = option(
    "--names",
    N_("The names of White and Black, for the table, the PGN and the page."),
    metavar="W,B",
    callback=two_names,
)
_pgn_option = option("--pgn", N_("Write the game as PGN on leaving."), OutputFile("pgn"))


@command(
    "podarki chess play",
    "podarki chess play --variant v2 --players easy,human --seed 7",
    "podarki chess play --resume",
)
@players_option(
    N_("White and Black: human; level:1 to level:8; easy, normal or hard; or any player of batch."),
    "W,B",
    default="human,hard",
    callback=two_names,
)
@option(
    "--own-dice",
    N_("Wait before every roll, so that you can type real dice, or make an offer."),
    bool,
)
@tutor_option
@position_options
@_names_option
@table_seed_option
@_pgn_option
@html_option
@session_options
def play(
    options: SessionOptions, tutor: bool, pgn: Path | None, html: Path | None, **setup: Any
) -> None:
    setup["players"] = tuple(own_player(name, ROSTER) or name for name in setup["players"])
    _write_out(options.play(PlayFace, lambda: settings_of(**setup), tutor), pgn, html)


@command(
    "podarki chess referee --variant v2 --pgn game.pgn",
    "podarki chess referee --resume",
    details=N_(
        "It takes the dice, or rolls them; lists what can be played or bought; runs the auctions,"
        " offers and fines; keeps the banks; and writes the PGN."
    ),
)
@position_options
@_names_option
@table_seed_option
@_pgn_option
@html_option
@session_options
def referee(options: SessionOptions, pgn: Path | None, html: Path | None, **setup: Any) -> None:
    _write_out(options.play(RefereeFace, lambda: settings_of(**setup)), pgn, html)


puzzle = puzzle_command(
    ChessPuzzleFace, "podarki chess puzzle", "podarki chess puzzle --variant v2", own=variant_option
)


def _write_out(table: ChessFace[Any], pgn: Path | None, html: Path | None) -> None:
    if pgn is not None:
        table.add_to(pgn)
    if html is not None:
        write_file(html, table.replay())
