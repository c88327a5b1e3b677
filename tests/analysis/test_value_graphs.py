import io
import json

import networkx
import numpy as np
import pytest

from podarki.analysis.chess.graphs import search_graph
from podarki.analysis.graph_files import write_graph
from podarki.analysis.khrendiki.graphs import ending_graph
from podarki.solvers import chess
from podarki.solvers.khrendiki import Deal, Setup, read_position
from podarki.solvers.khrendiki.state import shuffled_deck

FLIPS = (
    "field: 9H ? QS / 9D KC ? / - ? -; me: 9C TD JH JD QH KH AS AH; "
    "opponent: 9S TC TS JC QD QC KD KS AC"
)


def endings(setup, count):
    """From random play: deals whose stock is gone and whose field is open."""
    rng = np.random.default_rng(1)
    for game in range(count):
        deal = Deal(setup, shuffled_deck(setup, 1, game))
        while not deal.over and (deal.stock or "?" in deal.field):
            actions = deal.legal_actions()
            deal = deal.play(actions[rng.integers(len(actions))])
        if not deal.over:
            yield deal


def minimax(deal, seat):
    """The seat's lead, by plain search. For two players it decides the win as well."""
    if deal.over:
        return deal.scores[seat] - deal.scores[1 - seat]
    # A beat gives the same, whichever card does it.
    actions = {(each.verb, deal.cells_cleared_by(each)): each for each in deal.legal_actions()}
    leads = [minimax(deal.play(action), seat) for action in actions.values()]
    return max(leads) if deal.seat == seat else min(leads)


def check_values_are_backed_up(graph, first_player):
    network = graph.to_networkx()
    assert networkx.is_directed_acyclic_graph(network)
    for number, node in network.nodes(data=True):
        edges = [(edge, network.nodes[to]["value"]) for to, edge in network[number].items()]
        if node["cut"]:
            continue
        assert bool(edges) == (node["kind"] in ("chance", "decision"))
        if node["kind"] == "chance":
            assert sum(edge["chance"] for edge, _value in edges) == pytest.approx(1)
            mean = sum(edge["chance"] * value for edge, value in edges)
            assert node["value"] == pytest.approx(mean, abs=1e-6)
        elif edges:
            best = (max if node["player"] == first_player else min)(value for _, value in edges)
            marked = [value for edge, value in edges if edge["best"]]
            assert [node["value"], *marked] == pytest.approx([best] * (1 + len(marked)), abs=1e-6)
            assert marked


@pytest.mark.parametrize("setup", [Setup(2, 24), Setup.parse(2, 26, [])])
def test_an_ending_has_the_value_of_plain_minimax(setup):
    deals = list(endings(setup, 12))
    assert len(deals) > 6
    for deal in deals:
        graph, lead = ending_graph(deal.position()), minimax(deal, deal.seat)
        assert (graph.summary["lead"], graph.summary["value"]) == (lead, (np.sign(lead) + 1) / 2)
        check_values_are_backed_up(graph, "0")


def test_a_flip_is_a_chance_node_and_every_position_can_be_read_back():
    graph = ending_graph(read_position(FLIPS, 24))
    check_values_are_backed_up(graph, "0")
    assert graph.summary["kinds"]["chance"]
    for _number, node in list(graph.to_networkx().nodes(data=True))[::7]:
        if node["kind"] == "decision":
            own = ending_graph(read_position(node["position"], 24), 1).summary["value"]
            assert node["value"] == pytest.approx(own if node["player"] == "0" else 1 - own)


@pytest.mark.parametrize(
    ("fen", "variant", "banks", "dice", "depth"),
    [
        ("4k3/3p4/8/8/8/8/4P3/R3K3 w - - 0 1", "v1", (0, 0), (1, 2), 3),
        ("4k3/3p4/8/8/8/8/4P3/R3K3 b - - 0 1", "v1", (3, 0), None, 1),
        ("4k3/8/8/8/8/8/4q3/4K2R w - - 0 1", "v1", (0, 0), (6, 1), 3),
        ("7k/8/8/8/8/8/p7/K5R1 w - - 0 1", "v2", (14, 9), (6, 6), 3),
    ],
)
def test_a_search_has_the_values_of_analyse(fen, variant, banks, dice, depth):
    position = chess.Position.from_fen(fen, banks, variant)
    graph = search_graph(position, dice, depth=depth, max_nodes=1500)
    assert graph.summary["value"] == chess.analyse(position, dice, depth=depth).win
    check_values_are_backed_up(graph, "black" if position.side else "white")


@pytest.mark.parametrize("limit", [1, 2, 40])
def test_a_cut_graph_is_the_start_of_the_whole_one(limit):
    position = read_position(FLIPS, 24)
    whole, cut = ending_graph(position), ending_graph(position, limit)
    assert (whole.summary["complete"], cut.summary["complete"]) == (True, False)
    assert [node[:-1] for node in cut.nodes()] == [node[:-1] for node in whole.nodes()][:limit]
    assert set(cut.edges()) <= set(whole.edges())
    check_values_are_backed_up(cut, "0")


@pytest.mark.parametrize("format", ["graphml", "gexf", "json"])
def test_networkx_reads_the_files_back(format):
    graph, file = ending_graph(read_position(FLIPS, 24), 60), io.BytesIO()
    write_graph(graph, format, file)
    file.seek(0)
    if format == "json":
        read = networkx.node_link_graph(json.load(file), edges="edges")
    else:
        read = getattr(networkx, f"read_{format}")(file, node_type=int)
    original = graph.to_networkx()
    assert all(read.nodes[n].items() >= node.items() for n, node in original.nodes(data=True))
    assert all(read[a][b].items() >= edge.items() for a, b, edge in original.edges(data=True))
