"""`podarki khrest play`."""

from dataclasses import replace
from pathlib import Path

import click

from podarki.cli.framework.commands import command
from podarki.cli.framework.options import html_option
from podarki.cli.interactive.loop import SessionOptions, session_options
from podarki.cli.khrest.start import Start, start_options
from podarki.cli.text.language import N_


@command(
    N_(
        "Play the patience here, with the stock face down.\n\n"
        "It is deal 1, unless you give another number, or cards of your own."
    ),
    "podarki khrest play --deal 7 --deck 16",
    "podarki khrest play --resume",
)
@click.argument("source", nargs=-1, metavar="[DEAL-or-POSITION]")
@start_options
@html_option
@session_options
def play(source: tuple[str, ...], start: Start, html: Path | None, options: SessionOptions) -> None:
    from podarki.cli.khrest.interactive.play_session import KhrestSession, settings_of
    from podarki.cli.khrest.text.page import write_page

    if not source and start.deal is None:
        start = replace(start, deal=1)
    session = options.play(KhrestSession, lambda: settings_of(start.position(source), start.deal))
    if html is not None:
        write_page(html, session.start, session.moves, session.outcome(), session.deal)
