"""`podarki khrendiki graph`."""

import click

from podarki.cli.framework.commands import command
from podarki.cli.framework.status import Status
from podarki.cli.khrendiki.agreement import Agreement, agreement_options
from podarki.cli.runs.graphs import GraphPlan, graph_options
from podarki.cli.text.language import N_


@command(
    N_(
        "Map an ending, with the exact value of every position.\n\n"
        "POSITION is written as for hint. The stock must be empty, and every player must be able "
        "to work out the hands. Each plays to win the deal, and then for the largest lead.\n\n"
        "The extension of -o names the format: graphml, gexf, json (node-link), dot, or svg, "
        "a picture of up to 3,000 nodes."
    ),
    'podarki khrendiki graph --deck 24 "field: 9H TH QS / 9D KC JS / - AD -; '
    'me: 9C TD JH JD QH KH AS AH; opponent: ? ? ? ? ? ? ? ? ?" -o ending.svg',
)
@click.argument("source", nargs=-1, required=True, metavar="POSITION")
@agreement_options
@graph_options(max_nodes=100_000)
def graph(source: tuple[str, ...], agreement: Agreement, plan: GraphPlan) -> Status:
    from podarki.analysis.khrendiki.graphs import ending_graph

    position = agreement.position(source)
    return plan.carry_out(
        lambda budget: ending_graph(position, plan.max_nodes, budget=budget), position.setup.rules
    )
