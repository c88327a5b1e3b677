"""`podarki chess graph`."""

from typing import TYPE_CHECKING

import click

from podarki.cli.chess.start import dice_option, position_options
from podarki.cli.commands import command
from podarki.cli.language import N_
from podarki.cli.runs.graphs import GraphPlan, graph_options
from podarki.cli.status import Status

if TYPE_CHECKING:
    from podarki.solvers.chess import Position


@command(
    "podarki chess graph --dice 2,3 --depth 3 -o search.svg",
    "podarki chess graph --depth 3 --name start -o start.graphml",
    details=N_(
        "The values are those of analyse at the same depth. Above depth 1, the last roll is not "
        "played out, but valued as a whole.\n\n"
        "The extension of -o names the format: graphml, gexf, json (node-link), dot, or svg, a "
        "picture of up to 3,000 nodes."
    ),
)
@dice_option(required=False)
@click.option(
    "--depth",
    type=int,
    default=3,
    show_default=True,
    metavar="ROLLS",
    help=N_("Look so many rolls ahead, this one included."),
)
@position_options
@graph_options(max_nodes=100_000)
def graph(
    dice: tuple[int, int] | None, depth: int, position: "Position", plan: GraphPlan
) -> Status:
    from podarki.analysis.chess.graphs import search_graph

    return plan.carry_out(
        lambda budget: search_graph(
            position, dice, depth=depth, max_nodes=plan.max_nodes, budget=budget
        ),
        position.rules,
    )
