"""`podarki games`."""

import click

from podarki.cli.framework.commands import Group, Subcommand, command
from podarki.cli.framework.options import json_option
from podarki.cli.text.formats import fill
from podarki.cli.text.language import N_, _
from podarki.cli.text.output import emit_json, say, say_table

group = Group(
    "games",
    N_("The games that the tables have saved."),
    "podarki games list",
    [Subcommand("list", "список", f"{__name__}:list_games")],
)


@command(N_("List the saved games, the latest first."), "podarki games list", name="list")
@click.option("-n", "most", type=click.IntRange(1), metavar="N", help=N_("Only the latest N."))
@json_option
def list_games(most: int | None, as_json: bool) -> None:
    from podarki.cli.interactive.past_games import listed
    from podarki.cli.interactive.saved_game import games_folder, saved_paths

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
