"""`podarki chess play` and `podarki chess referee`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from podarki.cli.chess.start import position_options, two_names
from podarki.cli.commands import command
from podarki.cli.files import OUTPUT_FILE, PLAYERS
from podarki.cli.language import N_
from podarki.cli.options import html_option
from podarki.cli.searching import Limits
from podarki.cli.table.terminal import SessionOptions, session_options, table_seed_option

if TYPE_CHECKING:
    from podarki.cli.chess.interactive.live_session import ChessSession

_PAGE_SECONDS = 60

_names_option = click.option(
    "--names",
    metavar="W,B",
    callback=two_names,
    help=N_("The names of White and Black, for the table, the PGN and the page."),
)
_pgn_option = click.option(
    "--pgn", type=OUTPUT_FILE, metavar="FILE", help=N_("Write the game as PGN on leaving.")
)


@command(
    "podarki chess play",
    "podarki chess play --variant v2 --players easy,human --seed 7",
    "podarki chess play --resume",
)
@click.option(
    "--players",
    type=PLAYERS,
    default="human,engine:3",
    show_default=True,
    metavar="W,B",
    callback=two_names,
    help=N_("White and Black: human; easy, normal or hard; or any player of batch."),
)
@click.option(
    "--own-dice",
    is_flag=True,
    help=N_("Wait before every roll, so that you can type real dice, or make an offer."),
)
@position_options
@_names_option
@table_seed_option
@_pgn_option
@html_option
@session_options
def play(options: SessionOptions, pgn: Path | None, html: Path | None, **setup: Any) -> None:
    from podarki.cli.chess.interactive.live_session import ChessSession, settings_of
    from podarki.cli.chess.interactive.screen import ChessScreen
    from podarki.solvers.chess.players import ROSTER
    from podarki.solvers.own_players.player import own_player

    setup["players"] = tuple(own_player(name, ROSTER) or name for name in setup["players"])
    _write_out(options.play(ChessSession, ChessScreen, lambda: settings_of(**setup)), pgn, html)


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
    from podarki.cli.chess.interactive.live_session import RefereeSession, settings_of
    from podarki.cli.chess.interactive.screen import ChessScreen

    _write_out(options.play(RefereeSession, ChessScreen, lambda: settings_of(**setup)), pgn, html)


def _write_out(session: "ChessSession", pgn: Path | None, html: Path | None) -> None:
    from podarki.cli.chess.text.page import write_page
    from podarki.solvers.chess import review

    if pgn is not None:
        session.add_to(pgn)
    if html is not None:
        with Limits(_PAGE_SECONDS).search() as budget:
            write_page(html, review(session.game(), budget=budget))
