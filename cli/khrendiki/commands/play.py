"""`podarki khrendiki play`."""

from pathlib import Path
from typing import Any

import click

from podarki.cli.framework.commands import command
from podarki.cli.framework.options import html_option, seed_option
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
        "Play a match here, against our players or between people.\n\n"
        "In --players, a person is human, or a name with a capital letter. Our players, from the "
        "weakest: passive, random, pips, greedy, shrewd and mc:N. The cards follow from --seed."
    ),
    "podarki khrendiki play --seed 7",
    "podarki khrendiki play --players Anna,Boris,greedy --deck 54 --one-deal --html deal.html",
)
@players_option(N_("Who plays in each seat: 2 to 8 names."), "human,mc:1000")
@click.option("--one-deal", is_flag=True, help=N_("Play a single deal, not a match."))
@standing_options
@agreement_options
@seed_option
@html_option
@session_options
def play(
    players: tuple[str, ...],
    one_deal: bool,
    standing: Standing,
    agreement: Agreement,
    seed: int,
    html: Path | None,
    options: SessionOptions,
) -> None:
    from podarki.cli.khrendiki.interactive.play_session import PlaySession
    from podarki.cli.khrendiki.interactive.seats import people_and_players
    from podarki.cli.khrendiki.text.page import write_page

    def settings() -> dict[str, Any]:
        seated = people_and_players(players)
        match = standing.match(agreement.setup(len(seated)))
        return {"players": seated, "one_deal": one_deal, "seed": seed, **match.as_json()}

    session = options.play(PlaySession, settings)
    if html is not None:
        write_page(html, session.deals, session.names, None if session.one_deal else session.board)
