"""`podarki khrest graph`."""

import click

from podarki.analysis.graphs import MoveGraph
from podarki.analysis.khrest.graphs import move_graph, neighbourhood
from podarki.cli.commands import command
from podarki.cli.files import INPUT
from podarki.cli.khrest.start import Start, moves_argument, start_options
from podarki.cli.language import N_, _
from podarki.cli.messages import words
from podarki.cli.render.terminal import warn
from podarki.cli.runs.graphs import GraphPlan, graph_options
from podarki.cli.status import Status
from podarki.solvers.budget import Budget
from podarki.solvers.khrest import Move, Position, solve, verify
from podarki.solvers.khrest.exact.graph import most_nodes
from podarki.solvers.records import IllegalError, Record, record

# Up to this deck, proving the shortest solution takes seconds at most.
_PROVED_CARDS = 12


@command(
    "podarki khrest graph --deal 1 --deck 8",
    "podarki khrest graph --deal 1 --deck 8 --around 2 -o near.svg",
    "podarki khrest graph --deal 1 --around 3 --name first -o first.graphml",
    details=N_(
        "A node is one exact position, and an edge is one legal move. The nearest positions come "
        "first. A full deal has far too many: map those --around its solution instead.\n\n"
        "The extension of -o names the format: graphml, gexf, json (node-link), dot, or svg, a "
        "picture of up to 3,000 positions."
    ),
)
@click.argument("source", type=INPUT, nargs=-1, metavar="[DEAL-or-POSITION]")
@start_options
@click.option(
    "--around",
    type=click.IntRange(0, 10**9),
    metavar="RADIUS",
    help=N_("Solve first, and map only the positions within so many moves of the solution."),
)
@click.option(
    "--moves",
    type=INPUT,
    metavar="MOVES",
    help=N_("Map around these moves instead of a solution; the radius is 1 by default."),
)
@graph_options(max_nodes=1_000_000)
def graph(
    source: tuple[str, ...], start: Start, around: int | None, moves: str | None, plan: GraphPlan
) -> Status:
    position = start.position(source)
    path = None if moves is None else _legal_moves(position, moves)
    short_of_the_win = False

    def make(budget: Budget) -> MoveGraph | tuple[Status, Record]:
        nonlocal short_of_the_win
        mapped = _map(position, plan.max_nodes, around, path, budget)
        if not isinstance(mapped, tuple) and not mapped.summary["complete"]:
            short_of_the_win = mapped.summary["won_distance"] is None
        return mapped

    status = plan.carry_out(make, start.rules)
    if short_of_the_win and around is None and moves is None and not plan.as_json:
        warn("\n" + _("To map the way to the win, add --around 1."))
    return status


def _legal_moves(position: Position, typed: str) -> list[Move]:
    moves = moves_argument([typed])
    outcome = verify(position, moves)
    if outcome.reason is not None:
        raise IllegalError("graph-illegal-move", move=outcome.move, cause=outcome.reason.as_json())
    return moves


def _map(
    position: Position,
    max_nodes: int,
    radius: int | None,
    moves: list[Move] | None,
    budget: Budget,
) -> MoveGraph | tuple[Status, Record]:
    """The graph, or why there is none."""
    limit = min(max_nodes, most_nodes(position, budget))
    if moves is not None:
        radius = 1 if radius is None else radius
        mapped = neighbourhood(position, moves, radius, limit, budget=budget)
    elif radius is None:
        mapped = move_graph(position, limit, budget=budget)
    else:
        answer = solve(position, optimal=len(position.cards) <= _PROVED_CARDS, budget=budget)
        if answer.length is None:
            status = Status.NO if answer.verdict == "unsolvable" else Status.UNDECIDED
            return status, answer.proof or answer.reason or record("graph-stopped")
        win, shortest = answer.all_moves(), answer.optimal
        mapped = neighbourhood(position, win, radius, limit, shortest=shortest, budget=budget)
    if mapped.summary["nodes"] == limit < max_nodes and not mapped.summary["complete"]:
        warn(words(record("memory-limit", megabytes=budget.memory_mb)))
    return mapped
