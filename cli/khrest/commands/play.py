"""`podarki khrest play`."""

from dataclasses import replace
from pathlib import Path

import click

from podarki.analysis.khrest import ANALYSIS
from podarki.cli.framework.commands import command
from podarki.cli.framework.options import bundled, html_option, rule_option
from podarki.cli.interactive.chance import NumberOrRandom, usual_number
from podarki.cli.interactive.loop import SessionOptions, session_options
from podarki.cli.interactive.session import Settings
from podarki.cli.khrest.difficulty import Difficulty, difficulty_option, with_difficulty
from podarki.cli.khrest.start import Start, deck_option
from podarki.cli.text.language import N_, _

_deal_option = click.option(
    "--deal",
    type=NumberOrRandom(),
    metavar="N",
    help=N_("Take the numbered deal N, or with the word random a fresh one."),
)


@command(
    N_(
        "Play the patience here, with the stock face down.\n\n"
        "The deal is a random one, unless you give its number or cards of your own; in a "
        "script it is deal 1."
    ),
    "podarki khrest play --deal 7 --deck 16",
    "podarki khrest play --difficulty easy",
    "podarki khrest play --resume",
)
@click.argument("source", nargs=-1, metavar="[DEAL-or-POSITION]")
@bundled("start", Start, _deal_option, deck_option, rule_option(ANALYSIS.rules))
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
