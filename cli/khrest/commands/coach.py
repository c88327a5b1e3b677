"""`podarki khrest coach`."""

from typing import TYPE_CHECKING

import click

from podarki.analysis.khrest import ANALYSIS
from podarki.cli.framework.commands import command
from podarki.cli.framework.options import rule_option
from podarki.cli.interactive.loop import SessionOptions, session_options
from podarki.cli.khrest.start import Start, deck_option
from podarki.cli.text.language import N_
from podarki.solvers.cards import Card

if TYPE_CHECKING:
    from podarki.solvers.khrest import Rules


@command(
    N_(
        "Be coached through a game with real cards.\n\n"
        "Type each card as you turn it, and make the moves that you are told, or type your own. "
        "From a fresh deck, the advice always wins. To join a game that has begun, give its "
        "POSITION (see hint)."
    ),
    "podarki khrest coach",
    "podarki khrest coach --deck 16 --rule aces=wild",
    "podarki khrest coach --resume",
)
@click.argument("source", nargs=-1, metavar="[POSITION]")
@deck_option
@rule_option(ANALYSIS.rules)
@session_options
def coach(
    source: tuple[str, ...], deck: tuple[Card, ...] | None, rules: "Rules", options: SessionOptions
) -> None:
    from podarki.cli.khrest.interactive.coach_session import CoachSession, settings_of
    from podarki.cli.khrest.interactive.screens import CoachScreen

    start = Start(None, deck, rules)
    options.play(
        CoachSession,
        CoachScreen,
        lambda: settings_of(start.seen(source) if source else start.unknown_deal()),
    )
