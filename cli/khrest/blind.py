"""`hint` and `odds`: the commands that see only the face-up cards."""

import click

from podarki.cli.commands import command
from podarki.cli.files import INPUT, PLAYERS
from podarki.cli.khrest.present import present_hint, present_odds, with_assumed_deck
from podarki.cli.khrest.start import Start, start_options
from podarki.cli.language import N_
from podarki.cli.options import Decorator, json_option, seed_option
from podarki.cli.render.terminal import emit_json, show
from podarki.cli.searching import Limits, jobs_option, limit_options, searching
from podarki.cli.status import Status
from podarki.solvers import khrest
from podarki.solvers.cards import card_names

_STATUSES = {"go-on": Status.DONE, "stuck": Status.NO, "unknown": Status.UNDECIDED}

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
    'podarki khrest hint "N: 9H; E: JD; S: 7C; centre: KH; stock: ?"',
    "podarki khrest hint position.txt --rule aces=wild",
    details=N_(
        "A position has the lines N:, E:, S:, W: and centre:, each bottom card first, and stock: "
        "?. The moves go as far as the one that turns a card, or to the win. A hint is safe if it"
        " is proved that following the hints wins, whatever the order of the stock.\n\n"
        "The exit status is 0 if there are moves, 1 if it is proved that the game is stuck, and 3"
        " if a limit was reached first."
    ),
)
@click.argument("source", type=INPUT, nargs=-1, metavar="[POSITION]")
@start_options
@limit_options(seconds=20)
@json_option
def hint(source: tuple[str, ...], start: Start, limits: Limits, as_json: bool) -> Status:
    seen = start.seen(source)
    with searching(limits) as budget:
        advice = khrest.hint(seen, budget=budget)
    if as_json:
        emit_json({**advice.as_json(), "deck": card_names(advice.position.cards)})
    else:
        document = present_hint(advice)
        show(document if start.deck else with_assumed_deck(document, seen))
    return _STATUSES[advice.verdict]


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
    seen = start.seen(source) if source or start.deal is not None else start.unknown_deal()
    with searching(limits) as budget:
        result = khrest.odds(
            seen, player or "safe", games=games, seed=seed, jobs=jobs, budget=budget
        )
    if as_json:
        deck = card_names(seen.position().cards)
        emit_json({**result.as_json(), "seed": seed, "deck": deck}, start.rules)
    else:
        document = present_odds(result)
        show(document if start.deck else with_assumed_deck(document, seen))
    return Status.DONE if result.proof or result.games > result.unknown else Status.UNDECIDED
