"""`podarki khrendiki tournament`."""

from podarki.cli.commands import command
from podarki.cli.khrendiki.agreement import Agreement, agreement_options
from podarki.cli.khrendiki.batch import matches_option
from podarki.cli.language import N_
from podarki.cli.runs.batch import Plan, entrants_option, run_options


@command(
    "podarki khrendiki tournament --players random,pips,greedy,shrewd -n 2000",
    details=N_(
        "Each pair plays -n games at a table for two, in duplicate: each deck is begun once by "
        "either player."
    ),
)
@entrants_option
@matches_option
@agreement_options
@run_options
def tournament(players: tuple[str, ...], matches: bool, agreement: Agreement, plan: Plan) -> None:
    from podarki.analysis.designs.tournament import Tournament
    from podarki.analysis.khrendiki.experiments import Deals, Matches

    kind, setup = Matches if matches else Deals, agreement.setup(2)
    plan.carry_out(Tournament.of(players, lambda *pair: kind(setup, pair, duplicate=True)))
