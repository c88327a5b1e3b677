"""`podarki khrendiki sheet`."""

from typing import Any

from podarki.cli.framework.commands import command
from podarki.cli.interactive.loop import SessionOptions, session_options
from podarki.cli.khrendiki.agreement import (
    Agreement,
    Standing,
    agreement_options,
    players_option,
    standing_options,
)
from podarki.cli.text.language import N_


@command(
    N_(
        "Keep the score of a match that is played with real cards.\n\n"
        "Type each hand as cards or as points. The sheet keeps the mountain and the tries, and "
        "shows everyone's odds."
    ),
    "podarki khrendiki sheet --players Anna,Boris,Vera",
    "podarki khrendiki sheet --resume",
)
@players_option(N_("The players' names, in the order of play, or just their number."))
@standing_options
@agreement_options
@session_options
def sheet(
    players: tuple[str, ...], standing: Standing, agreement: Agreement, options: SessionOptions
) -> None:
    from podarki.cli.khrendiki.interactive.seats import HUMAN, people
    from podarki.cli.khrendiki.interactive.sheet_session import SheetSession

    def settings() -> dict[str, Any]:
        counted = len(players) == 1 and players[0].isdecimal() and len(players[0]) < 100
        seats = int(players[0]) if counted else len(players or standing.totals) or 2
        match = standing.match(agreement.setup(seats))
        names = people(players) if players and not counted else [HUMAN] * seats
        return {"players": names, **match.as_json()}

    options.play(SheetSession, settings)
