"""`podarki khrendiki train` and `exploit`."""

from pathlib import Path

import click

from podarki.cli.commands import command
from podarki.cli.document import Document, Headline, Prose
from podarki.cli.formats import chance, fill
from podarki.cli.khrendiki.agreement import Agreement, agreement_options
from podarki.cli.khrendiki.terms import setup_text
from podarki.cli.language import N_, _
from podarki.cli.options import json_option, seed_option
from podarki.cli.render.terminal import emit_json, show
from podarki.cli.searching import Limits
from podarki.cli.training import run_training, weights_option
from podarki.solvers.khrendiki import Setup, training


@command(
    "podarki khrendiki train -o weights.npz",
    details=N_(
        "This is for developers. It takes about seven minutes, and makes weights like those that "
        "come with the program."
    ),
)
@seed_option
@weights_option
def train(seed: int, output: Path) -> None:

    run_training(training.train(seed=seed), output)


@command(
    "podarki khrendiki exploit",
    "podarki khrendiki exploit --rule draw=any-time --deals 1000000",
    details=N_(
        "This best response starts as a copy of shrewd. The nearer it stays to an equal share, "
        "the less there is to exploit. By default it takes about five minutes."
    ),
)
@click.option(
    "--deals",
    type=click.IntRange(0, 10**10),
    metavar="N",
    help=N_("How many deals it learns from; by default as many as shrewd did."),
)
@click.option(
    "--decks",
    type=click.IntRange(2, 10**7),
    default=training.TEST_DECKS,
    show_default=True,
    metavar="N",
    help=N_("How many fresh decks it then plays, each from every seat."),
)
@click.option(
    "--seats", type=int, default=2, show_default=True, metavar="N", help=N_("Players at the table")
)
@agreement_options
@seed_option
@json_option
def exploit(
    deals: int | None, decks: int, seats: int, agreement: Agreement, seed: int, as_json: bool
) -> None:

    setup = agreement.setup(seats)
    with Limits().search() as budget:
        deals = training.DEALS if deals is None else deals
        response = training.best_response(setup, deals, decks, seed=seed, budget=budget)
    if response is None:
        raise KeyboardInterrupt
    if as_json:
        wins = {"win_rate": response.wins.value, "interval": response.wins.interval}
        table = {"seats": seats, "deck": setup.deck}
        emit_json({**wins, "deals": deals, "decks": decks, **table}, setup.rules)
    else:
        show(_present(response, setup))


def _present(response: training.BestResponse, setup: Setup) -> Document:
    wins = _("The best response wins {wins} of the deals; an equal share is {equal:percent}.")
    how = _(
        "{table}. Deals in training: {deals:number}. Fresh decks, each played from every seat: "
        "{decks:number}. The interval is at 95%."
    )
    return [
        Headline(fill(wins, wins=chance(response.wins), equal=1 / setup.seats)),
        Prose(fill(how, table=setup_text(setup), deals=response.trained, decks=response.decks)),
    ]
