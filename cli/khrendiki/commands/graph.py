"""`podarki khrendiki graph`."""

import click

from podarki.cli.commands import command
from podarki.cli.files import INPUT
from podarki.cli.khrendiki.agreement import Agreement, agreement_options
from podarki.cli.language import N_
from podarki.cli.runs.graphs import GraphPlan, graph_options
from podarki.cli.status import Status


@command(
    'podarki khrendiki graph --deck 24 "field: 9H TH QS / 9D KC JS / - AD -; '
    'me: 9C TD JH JD QH KH AS AH; opponent: ? ? ? ? ? ? ? ? ?" -o ending.svg',
    details=N_(
        "POSITION is written as for hint. The stock must be empty, and every player must be able "
        "to work out the hands. Each plays to win the deal, and then for the largest lead.\n\n"
        "The extension of -o names the format: graphml, gexf, json (node-link), dot, or svg, a "
        "picture of up to 3,000 nodes."
    ),
)
@click.argument("source", type=INPUT, nargs=-1, required=True, metavar="POSITION")
@agreement_options
@graph_options(max_nodes=100_000)
def graph(source: tuple[str, ...], agreement: Agreement, plan: GraphPlan) -> Status:
    from podarki.analysis.khrendiki.graphs import ending_graph

    position = agreement.position(source)
    return plan.carry_out(
        lambda budget: ending_graph(position, plan.max_nodes, budget=budget), position.setup.rules
    )
