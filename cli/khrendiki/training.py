"""`podarki khrendiki train` and `exploit`."""

from dataclasses import asdict
from pathlib import Path

import click

from podarki.cli.commands import Reply, command
from podarki.cli.document import Document, Headline, Prose
from podarki.cli.formats import chance, fill, in_points
from podarki.cli.khrendiki.agreement import Agreement, agreement_options
from podarki.cli.khrendiki.terms import setup_text
from podarki.cli.language import N_, _
from podarki.cli.options import option, seed_option
from podarki.cli.searching import jobs_option, searching
from podarki.cli.training import run_training, weights_option
from podarki.solvers.khrendiki import Setup, regret, training

_DECKS_A_JUDGED_DEAL = training.TEST_DECKS // regret.DEALS


@command(
    "podarki khrendiki train -o weights.npz",
    details=N_(
        "This is for developers. It takes about ten minutes, and makes weights like those that "
        "come with the program."
    ),
    json=False,
)
@seed_option
@weights_option
def train(seed: int, output: Path) -> Reply:
    return run_training(training.train(seed=seed), output)


@command(
    "podarki khrendiki exploit",
    "podarki khrendiki exploit --rule draw=any-time --deals 1000000",
    details=N_(
        "It measures in two ways. Playouts find what shrewd gives away by its own choices. A best "
        "response starts as a copy of shrewd, and learns only to beat it. Each gives a bound from "
        "below. By default it takes about a quarter of an hour."
    ),
)
@option(
    "--deals",
    N_("How many deals the best response learns from; by default as many as shrewd did."),
    click.IntRange(0, 10**10),
)
@option(
    "--decks",
    N_("How many fresh decks it then plays, each from every seat."),
    click.IntRange(2, 10**7),
    default=training.TEST_DECKS,
)
@option(
    "--judged",
    N_("In how many deals choices are played out; by default one for every 250 decks."),
    click.IntRange(2, 10**6),
)
@option(
    "--playouts", N_("Playouts of each action."), click.IntRange(1, 10**6), default=regret.PLAYOUTS
)
@option("--seats", N_("Players at the table"), int, default=2)
@agreement_options
@seed_option
@jobs_option
def exploit(
    deals: int | None,
    decks: int,
    judged: int | None,
    playouts: int,
    seats: int,
    agreement: Agreement,
    seed: int,
    jobs: int,
) -> Reply:
    setup, judged = agreement.setup(seats), judged or max(2, decks // _DECKS_A_JUDGED_DEAL)
    with searching() as budget:
        deals = training.DEALS if deals is None else deals
        response = training.best_response(setup, deals, decks, seed=seed, budget=budget)
        lost = regret.regret(setup, "shrewd", judged, playouts, seed=seed, jobs=jobs, budget=budget)
    if response is None or lost is None:
        raise KeyboardInterrupt
    wins = {"win_rate": response.wins.value, "interval": response.wins.interval}
    table = {"seats": seats, "deck": setup.deck, "given_away": asdict(lost)}
    fields = {**wins, "deals": deals, "decks": decks, **table}
    return Reply(_present(response, lost, setup), fields, setup.rules)


def _present(response: training.BestResponse, lost: regret.Regret, setup: Setup) -> Document:
    text = _("The best response wins {wins} of the deals; an equal share is {equal:percent}.")
    wins = fill(text, wins=chance(response.wins), equal=1 / setup.seats)
    text = _("Playouts find that shrewd's own choices give away {lost} points of chance in a deal.")
    given_away = fill(text, lost=in_points(lost.total))
    response_gains_more = response.wins.value - 1 / setup.seats > lost.total.value
    larger, smaller = (wins, given_away) if response_gains_more else (given_away, wins)
    how = _(
        "{table}. Deals in training: {deals:number}. Fresh decks, each played from every seat: "
        "{decks:number}. Deals judged by playouts: {judged:number}. The intervals are at 95%."
    )
    sizes = {"deals": response.trained, "decks": response.decks, "judged": lost.deals}
    return [Headline(larger), Prose(smaller), Prose(fill(how, table=setup_text(setup), **sizes))]
