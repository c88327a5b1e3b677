import io
import json
import re
from collections import Counter
from itertools import pairwise
from xml.etree import ElementTree

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from podarki.analysis.graph_files import write_graph
from podarki.analysis.khrest.graphs import move_graph, neighbourhood
from podarki.analysis.store import Store
from podarki.cli.render.graph_pictures import picture_svg
from podarki.solvers.budget import Budget
from podarki.solvers.cards import card_named
from podarki.solvers.khrest import Move, Position, Rules, numbered_deal
from podarki.solvers.records import InvalidError, PodarkiError
from tests.oracles.khrest_graph import reaching, spelt, whole_graph

LEGEND = dict.fromkeys(("winnable", "lost", "undecided", "solution", "one-way", "two-way"), "<&>")


def cards(text):
    return [card_named(name) for name in text.split()]


def start(text, **rules):
    return Position.of(cards(text), rules=Rules(**rules))


SMALL = start("KH AD KD AH", sides=3)


@st.composite
def positions(draw):
    deck, sides = draw(
        st.sampled_from(
            [("AH AD KH KD", 4), ("AH AD 2H 2D 3H 3D", 2), ("AH AD 5H 5D 9H 9D", 3), ("AH AC", 3)]
        )
    )
    rules = Rules(aces=draw(st.sampled_from(["strict", "wild"])), sides=sides)
    position = Position.of(draw(st.permutations(cards(deck))), rules=rules)
    for choice in draw(st.lists(st.integers(0, 7), max_size=4)):
        if moves := position.legal_moves():
            position = position.play(moves[choice % len(moves)])
    return position


def assert_is_the_part_of(whole, graph):
    """Everything in the graph is what networkx finds in the same part of the oracle's graph."""
    ours, summary = graph.to_networkx(), graph.summary
    by_name = {spelt(position): position for position in whole}
    named = {node: by_name[name] for node, name in ours.nodes(data="position")}
    ours, part = nx.relabel_nodes(ours, named), whole.subgraph(named.values())
    assert (summary["nodes"], summary["edges"]) == (len(part), part.number_of_edges())
    assert set(ours.edges(data="move")) == set(part.edges(data="move"))
    assert summary["complete"] == (len(part) == len(whole))

    distances = nx.single_source_shortest_path_length(part, named[0])
    assert dict(ours.nodes(data="distance")) == distances
    wins = [position for position in part if position.won]
    assert summary["won_distance"] == (distances[wins[0]] if wins else None)
    path = [named[node] for node in graph.arrays["solution"].tolist()]
    assert len(path) == (distances[wins[0]] + 1 if wins else 0)
    assert {(a, b) for a, b, marked in ours.edges(data="solution") if marked} == set(pairwise(path))

    components = {frozenset(each) for each in nx.strongly_connected_components(part)}
    groups = nx.utils.groups(dict(ours.nodes(data="component")))
    assert set(map(frozenset, groups.values())) == components
    assert summary["components"] == len(components)
    assert summary["largest_component"] == max(map(len, components))

    frontier = [node for node in part if part.out_degree(node) < whole.out_degree(node)]
    winnable, open_ended = reaching(part, wins), reaching(part, frontier)
    outlooks = {
        node: "winnable" if node in winnable else "undecided" if node in open_ended else "lost"
        for node in part
    }
    assert dict(ours.nodes(data="outlook")) == outlooks
    assert all(summary[name] == count for name, count in Counter(outlooks.values()).items())
    turning = [a for a, b in part.edges if len(b.stock) < len(a.stock)]
    assert summary["stuck"] == len(part) - len(reaching(part, {*turning, *wins, *frontier}))

    degrees = Counter(whole.out_degree(node) for node in part)
    assert summary["dead_ends"] == degrees[0]
    assert summary["branching"]["counts"] == [degrees[n] for n in range(max(degrees) + 1)]
    return part


@settings(max_examples=25)
@given(positions(), st.integers(1, 80))
def test_whole_and_cut_graphs_match_the_oracle(position, limit):
    whole = whole_graph(position)
    assert len(assert_is_the_part_of(whole, move_graph(position, len(whole)))) == len(whole)
    part = assert_is_the_part_of(whole, move_graph(position, limit))
    distances = nx.single_source_shortest_path_length(whole, position)
    assert sorted(distances[node] for node in part) == sorted(distances.values())[:limit]


@pytest.mark.parametrize("radius", [0, 1, 3])
def test_a_neighbourhood_holds_just_the_positions_near_the_moves(radius):
    whole = whole_graph(SMALL)
    names = ["KH-S", "AD-E", "KD-N", "AH-S", "AH-C", "AH-S"]
    moves = [Move(card_named(name[:2]), "NESWC".index(name[3])) for name in names]
    passed = {SMALL.play(*moves[:made]) for made in range(len(moves) + 1)}
    near = {node for layer in list(nx.bfs_layers(whole, passed))[: radius + 1] for node in layer}
    assert set(assert_is_the_part_of(whole, neighbourhood(SMALL, moves, radius))) == near


def test_a_full_deck_matches_the_plain_rules():
    position = Position.of(numbered_deal(1, 52))
    graph, seen = move_graph(position, 500).to_networkx(), {0: position}
    for source, target, name in graph.edges(data="move"):
        move = next(move for move in seen[source].legal_moves() if str(move) == name)
        seen[target] = seen[source].play(move)
        assert graph.nodes[target]["position"] == spelt(seen[target])
    assert len(seen) == 500


@pytest.mark.parametrize(
    ("position", "figures"),
    [
        (Position.of(numbered_deal(1, 8)), (637_592, 2_545_372, 8)),
        (start("2C 3H 4C AD 5D 3D 4D 2H 4H AH 5H 3C 2D 5C AC", sides=3), (2398, 5397, None)),
        (start("AD 3D 2D 4D 2H 3H 4H AH", sides=2), (39, 74, None)),
    ],
)
def test_known_graphs(position, figures):
    summary = move_graph(position).summary
    assert (summary["nodes"], summary["edges"], summary["won_distance"]) == figures
    assert summary["complete"]


def test_limits_are_kept():
    with pytest.raises(InvalidError, match="graph-node-limit"):
        move_graph(SMALL, 10**9)
    stopped = Budget()
    stopped.stop()
    with pytest.raises(PodarkiError, match="graph-stopped"):
        move_graph(SMALL, budget=stopped)


def written(graph, format):
    output = io.BytesIO()
    write_graph(graph, format, output)
    return io.BytesIO(output.getvalue())


READERS = {
    "graphml": lambda file: nx.read_graphml(file, node_type=int),
    "gexf": lambda file: nx.read_gexf(file, node_type=int),
    "json": lambda file: nx.node_link_graph(json.load(file), edges="edges"),
}


@pytest.mark.parametrize("format", READERS)
@pytest.mark.parametrize("limit", [1, 1000])
def test_networkx_reads_each_file_back(format, limit):
    graph = move_graph(SMALL, limit)
    ours, read = graph.to_networkx(), READERS[format](written(graph, format))
    assert type(read) is nx.DiGraph
    assert (set(read), set(read.edges)) == (set(ours), set(ours.edges))
    assert all(ours.nodes[node].items() <= read.nodes[node].items() for node in ours)
    assert all(ours.edges[edge].items() <= read.edges[edge].items() for edge in ours.edges)


def test_dot_has_every_move_and_marks_the_win():
    graph = move_graph(SMALL)
    found = re.findall(
        r'(\d+) -> (\d+) \[label="(.*?)"(.*)\];', written(graph, "dot").read().decode()
    )
    edges = [(int(a), int(b), move, "color=red" in rest) for a, b, move, rest in found]
    assert edges == list(graph.edges())


def test_the_picture_shows_every_position_and_the_moves_of_the_win():
    graph = move_graph(SMALL)
    svg = ElementTree.fromstring(picture_svg(graph, LEGEND))
    circles = svg.findall("*[@id='nodes']/*")
    assert len({(each.get("cx"), each.get("cy")) for each in circles}) == graph.summary["nodes"]
    labels = [text.text for text in svg.findall("*[@class='move']")]
    assert labels == [move for _, _, move, marked in graph.edges() if marked] != []
    with pytest.raises(InvalidError, match="graph-too-big-to-draw"):
        picture_svg(move_graph(Position.of(numbered_deal(1)), 3001), LEGEND)


def test_a_stored_graph_is_written_as_the_fresh_one(tmp_path):
    graph = move_graph(SMALL)
    with Store(tmp_path / "runs.sqlite") as store:
        store.add_graph("g", graph)
        assert written(store.graph("g"), "json").read() == written(graph, "json").read()
        with pytest.raises(InvalidError, match="run-is-graph"):
            store.run("g")
