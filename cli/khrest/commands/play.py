"""`podarki khrest play`."""

from dataclasses import replace
from pathlib import Path

import click

from podarki.cli.commands import command
from podarki.cli.files import INPUT
from podarki.cli.khrest.difficulty import Difficulty, difficulty_option, with_difficulty
from podarki.cli.khrest.start import Start, deck_option
from podarki.cli.language import N_, _
from podarki.cli.options import bundled, html_option
from podarki.cli.rules import rule_option
from podarki.cli.table.session import Settings
from podarki.cli.table.terminal import NumberOrRandom, SessionOptions, session_options, usual_number
from podarki.solvers.khrest.rules import Rules

_deal_option = click.option(
    "--deal",
    type=NumberOrRandom(),
    metavar="N",
    help=N_("Take the numbered deal N, or with the word random a fresh one."),
)


@command(
    "podarki khrest play --deal 7 --deck 16",
    "podarki khrest play --difficulty easy",
    "podarki khrest play --resume",
    details=N_(
        "The deal is a random one, unless you give its number or cards of your own; in a script "
        "it is deal 1."
    ),
)
@click.argument("source", type=INPUT, nargs=-1, metavar="[DEAL-or-POSITION]")
@bundled("start", Start, _deal_option, deck_option, rule_option(Rules))
@difficulty_option
@html_option
@session_options
def play(
    source: tuple[str, ...],
    start: Start,
    difficulty: Difficulty | None,
    html: Path | None,
    options: SessionOptions,
) -> None:
    from podarki.cli.khrest.interactive.play_session import KhrestSession, settings_of
    from podarki.cli.khrest.interactive.screens import KhrestScreen
    from podarki.cli.khrest.text.page import write_page

    if source and difficulty is not None:
        raise click.UsageError(_("Give either cards or --difficulty, not both."))
    if not source and start.deal is None:
        start = replace(start, deal=usual_number())

    def new_game() -> Settings:
        chosen = with_difficulty(start, difficulty)
        return settings_of(chosen.position(source), chosen.deal)

    session = options.play(KhrestSession, KhrestScreen, new_game)
    if html is not None:
        write_page(html, session.start, session.moves, session.outcome(), session.deal)
