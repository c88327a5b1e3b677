"""`podarki games`."""

import click

from podarki.cli.commands import Group, Subcommand, command
from podarki.cli.formats import fill
from podarki.cli.language import N_, _
from podarki.cli.options import json_option
from podarki.cli.render.terminal import emit_json, say, say_table

group = Group(
    "games",
    "podarki games list",
    __package__,
    [Subcommand("list", "список", "games", N_("List the saved games, the latest first."))],
)


@command("podarki games list", name="list")
@click.option("-n", "most", type=click.IntRange(1), metavar="N", help=N_("Only the latest N."))
@json_option
def list_games(most: int | None, as_json: bool) -> None:
    from podarki.cli.table.past_games import listed
    from podarki.cli.table.saves import games_folder, saved_paths

    games = [game for path in saved_paths()[:most] if (game := listed(path))]
    if as_json:
        rows = [game.as_json() for game in games]
        emit_json({"folder": str(games_folder()), "games": rows})
    elif games:
        say(fill(_("In {path}:"), path=games_folder()))
        say_table([], [(game.when, game.path.name, game.summary) for game in games])
        again = f"podarki {games[0].table} --resume"
        say(fill(_("To go on with the first: {command}"), command=again))
    else:
        say(_("No game has been saved yet."))
