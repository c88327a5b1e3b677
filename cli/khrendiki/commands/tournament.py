"""`podarki khrendiki tournament`."""

from podarki.cli.framework.commands import command
from podarki.cli.khrendiki.agreement import Agreement, agreement_options
from podarki.cli.khrendiki.commands.batch import matches_option
from podarki.cli.runs.batch import Plan, run_options
from podarki.cli.runs.contests import entrants_option
from podarki.cli.text.language import N_


@command(
    N_(
        "Rate players by a round-robin tournament, and keep it as a run.\n\n"
        "Each pair plays -n games at a table for two, in duplicate: each deck is begun once by "
        "either player."
    ),
    "podarki khrendiki tournament --players random,pips,greedy,shrewd -n 2000",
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
