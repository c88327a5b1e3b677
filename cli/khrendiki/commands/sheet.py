"""`podarki khrendiki sheet` and `podarki khrendiki coach`."""

from typing import Any

import click

from podarki.cli.commands import command
from podarki.cli.khrendiki.agreement import (
    Agreement,
    Standing,
    agreement_options,
    players_option,
    standing_options,
)
from podarki.cli.language import N_
from podarki.cli.table.terminal import SessionOptions, session_options


@command(
    "podarki khrendiki sheet --players Anna,Boris,Vera",
    "podarki khrendiki sheet --resume",
    details=N_(
        "Type each hand as cards or as points. The sheet keeps the mountain and the tries, and "
        "shows everyone's odds."
    ),
)
@players_option(N_("The players' names, in the order of play, or just their number."))
@standing_options
@agreement_options
@session_options
def sheet(
    players: tuple[str, ...], standing: Standing, agreement: Agreement, options: SessionOptions
) -> None:
    from podarki.cli.khrendiki.interactive.screens import SheetScreen
    from podarki.cli.khrendiki.interactive.sheet_session import SheetSession

    options.play(SheetSession, SheetScreen, lambda: _settings(players, standing, agreement))


@command(
    "podarki khrendiki coach",
    "podarki khrendiki coach --players Anna,Boris,Vera --me Boris",
    "podarki khrendiki coach --resume",
    details=N_(
        "Type what changes on the table, a card or two a turn. You are told what to do in your "
        "turns, and each deal's scores go onto the sheet."
    ),
)
@players_option(N_("The players' names, in the order of play, or just their number."))
@click.option("--me", metavar="NAME", help=N_("Who is coached; by default the first player."))
@standing_options
@agreement_options
@session_options
def coach(
    players: tuple[str, ...],
    me: str | None,
    standing: Standing,
    agreement: Agreement,
    options: SessionOptions,
) -> None:
    from podarki.cli.khrendiki.interactive.coach_session import CoachSession
    from podarki.cli.khrendiki.interactive.screens import CoachScreen
    from podarki.cli.table.talk import HUMAN, HUMAN_WORDS, seat_named

    def settings() -> dict[str, Any]:
        named = tuple(HUMAN if name.lower() in HUMAN_WORDS else name for name in players)
        sheet = _settings(named, standing, agreement)
        seat = named.index(HUMAN) if HUMAN in named else 0
        return {**sheet, "me": seat if me is None else seat_named(me, sheet["players"])}

    options.play(CoachSession, CoachScreen, settings)


def _settings(players: tuple[str, ...], standing: Standing, agreement: Agreement) -> dict[str, Any]:
    from podarki.cli.khrendiki.interactive.seats import people
    from podarki.cli.table.talk import HUMAN

    counted = len(players) == 1 and players[0].isdecimal() and len(players[0]) < 100
    seats = int(players[0]) if counted else len(players or standing.totals) or 2
    match = standing.match(agreement.setup(seats))
    names = people(players) if players and not counted else [HUMAN] * seats
    return {"players": names, **match.as_json()}
