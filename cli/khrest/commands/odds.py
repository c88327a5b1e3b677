"""`podarki khrest odds`."""

from typing import TYPE_CHECKING

import click

from podarki.cli.commands import command
from podarki.cli.files import INPUT, PLAYERS
from podarki.cli.formats import chance, fill, percent
from podarki.cli.khrest.start import Start, start_options
from podarki.cli.language import N_, _
from podarki.cli.messages import words
from podarki.cli.options import Decorator, json_option, seed_option
from podarki.cli.render.terminal import emit_json, say, say_wrapped
from podarki.cli.searching import Limits, jobs_option, limit_options
from podarki.cli.status import Status

if TYPE_CHECKING:
    from podarki.solvers.khrest import Odds

player_option: Decorator = click.option(
    "--player",
    type=PLAYERS,
    metavar="NAME",
    help=N_(
        "The blind player. safe, the default, follows the hints. casual:N takes a shortest way "
        "to the next card, and gives up if that is over N moves. tidy:N spends up to N moves on "
        "stacking equal ranks and keeping a side empty."
    ),
)


@command(
    "podarki khrest odds --player casual:10 --deck 16",
    "podarki khrest odds position.txt -n 200",
    details=N_(
        "The game is a fresh one, or goes on from POSITION (see hint). The chance is exact if the"
        " game is proved safe or stuck; otherwise it is estimated from games."
    ),
)
@click.argument("source", type=INPUT, nargs=-1, metavar="[POSITION]")
@start_options
@player_option
@click.option(
    "-n",
    "--games",
    type=int,
    default=1000,
    show_default=True,
    metavar="N",
    help=N_("How many games to play, at most."),
)
@limit_options(seconds=60)
@seed_option
@jobs_option
@json_option
def odds(
    source: tuple[str, ...],
    start: Start,
    player: str | None,
    games: int,
    limits: Limits,
    seed: int,
    jobs: int,
    as_json: bool,
) -> Status:
    from podarki.solvers import khrest

    seen = start.seen(source) if source or start.deal is not None else start.unknown_deal()
    with limits.search() as budget:
        result = khrest.odds(
            seen, player or "safe", games=games, seed=seed, jobs=jobs, budget=budget
        )
    if as_json:
        emit_json({**result.as_json(), "seed": seed}, start.rules)
    else:
        _say_odds(result)
    return Status.DONE if result.proof or result.games > result.unknown else Status.UNDECIDED


def _say_odds(result: "Odds") -> None:
    if not result.proof and not result.games:
        say(_("The search was stopped before it had any result."), "unsure")
        return
    shown = percent(result.win.value, 0) if result.proof else chance(result.win)
    say(
        _("The chance of {player}: {chance}.").format(player=result.player, chance=shown), "heading"
    )
    if result.proof:
        say_wrapped(words(result.proof))
        return
    text = _("Games won, on random orders of the stock: {won:number} of {games:number}.")
    notes = [fill(text, won=result.won, games=result.games), _("The interval is at 95%.")]
    if result.unknown:
        text = _("Undecided games, which widen it: {n:number}.")
        notes.append(fill(text, n=result.unknown))
    if not result.complete:
        notes.append(_("The search was stopped early."))
    say_wrapped(" ".join(notes))
