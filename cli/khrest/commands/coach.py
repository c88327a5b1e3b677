"""`podarki khrest coach`."""

from typing import TYPE_CHECKING

import click

from podarki.cli.commands import command
from podarki.cli.files import INPUT
from podarki.cli.khrest.start import Start, deck_option
from podarki.cli.language import N_
from podarki.cli.rules import rule_option
from podarki.cli.table.terminal import SessionOptions, session_options
from podarki.solvers.cards import Card
from podarki.solvers.khrest.rules import Rules

if TYPE_CHECKING:
    from podarki.solvers.khrest import Rules


@command(
    "podarki khrest coach",
    "podarki khrest coach --deck 16 --rule aces=wild",
    "podarki khrest coach --resume",
    details=N_(
        "Type each card as you turn it, and make the moves that you are told, or type your own. "
        "From a fresh deck, the advice always wins. To join a game that has begun, give its "
        "POSITION (see hint)."
    ),
)
@click.argument("source", type=INPUT, nargs=-1, metavar="[POSITION]")
@deck_option
@rule_option(Rules)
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
