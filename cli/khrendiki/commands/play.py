"""`podarki khrendiki play`."""

from pathlib import Path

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
from podarki.cli.options import html_option
from podarki.cli.table.terminal import SessionOptions, session_options, table_seed_option


@command(
    "podarki khrendiki play --players me,easy",
    "podarki khrendiki play --players Anna,Boris,greedy --deck 54 --one-deal --html deal.html",
    details=N_(
        "In --players, a person is human, or a name with a capital letter. The computer is easy, "
        "normal or hard, or any player of batch."
    ),
)
@players_option(N_("Who plays in each seat: 2 to 8 names."), "human,mc:1000")
@click.option("--one-deal", is_flag=True, help=N_("Play a single deal, not a match."))
@standing_options
@agreement_options
@table_seed_option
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
    from podarki.cli.khrendiki.interactive.play_session import PlaySession, settings_of
    from podarki.cli.khrendiki.interactive.screens import PlayScreen
    from podarki.cli.khrendiki.text.page import write_page
    from podarki.solvers.khrendiki.simple_players import ROSTER
    from podarki.solvers.own_players.player import own_player

    players = tuple(own_player(name, ROSTER) or name for name in players)
    session = options.play(
        PlaySession,
        PlayScreen,
        lambda: settings_of(players, standing.match(agreement.setup(len(players))), seed, one_deal),
    )
    if html is not None:
        write_page(html, session.deals, session.names, None if session.one_deal else session.board)
