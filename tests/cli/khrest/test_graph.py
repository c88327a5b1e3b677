import json
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import pytest

GRAPH = ("khrest", "graph")
EIGHT = ("--deal", 1, "--deck", 8)
LOST = ("AD 3D 2D 4D 2H 3H 4H AH", "--deck", "A234:HD", "--rule", "sides=2")


def figures(result):
    return [result.json[key] for key in ("nodes", "edges", "complete", "won_distance")]


def test_the_known_graphs(cli):
    assert figures(cli(*GRAPH, *EIGHT, "--json")) == [637_592, 2_545_372, True, 8]
    lost = cli(*GRAPH, *LOST, "--json", "--max-nodes", 10**12)
    assert (lost.status, figures(lost), lost.err) == (0, [39, 74, True, None], "")
    assert lost.json["rules"]["sides"] == 2
    assert "None of them is the win." in cli(*GRAPH, *LOST).out
    assert not Path("results").exists()


def test_a_cut_graph_says_so_and_what_cut_it(cli):
    result = cli(*GRAPH, "--deal", 1, "--max-nodes", 50)
    assert "only some" in result.out
    assert "--around" in result.err
    small = cli(*GRAPH, "--deal", 1, "--memory-limit", 1, "--json")
    assert not small.json["complete"]
    assert small.json["nodes"] < 5000
    assert "--memory-limit" in small.err
    late = cli(*GRAPH, "--deal", 1, "--time-limit", 0, "--json")
    assert (late.status, late.json["error"]["code"]) == (3, "time-limit")


@pytest.mark.parametrize(
    ("extension", "read"),
    [
        ("graphml", nx.read_graphml),
        ("GEXF", nx.read_gexf),
        ("json", lambda path: nx.node_link_graph(json.loads(path.read_text()), edges="edges")),
    ],
)
def test_a_file_by_its_extension_and_again_from_the_store(cli, extension, read):
    fresh, again = Path(f"fresh.{extension}"), Path(f"again.{extension}")
    summary = cli(*GRAPH, *LOST, "-o", fresh, "--name", "g", "--json").json
    assert (len(read(fresh)), read(fresh).size()) == (39, 74)
    assert cli("runs", "export", "g", "-o", again).status == 0
    assert again.read_bytes() == fresh.read_bytes()
    assert cli("runs", "show", "g", "--json").json == summary


def test_the_neighbourhood_of_a_solution_as_a_picture(cli):
    result = cli(*GRAPH, *EIGHT, "--around", 1, "-o", "near.svg", "--json")
    picture = ElementTree.parse("near.svg")
    assert len(picture.find(".//*[@id='nodes']")) == result.json["nodes"]
    marked = picture.findall(".//*[@id='edges']/*[@class='solution']")
    assert len(marked) == result.json["won_distance"] == 8
    assert result.json["optimal"]


def test_the_neighbourhood_of_ones_own_moves(cli):
    assert figures(cli(*GRAPH, *EIGHT, "--moves", "KD-E KC-S", "--around", 0, "--json"))[0] == 3
    illegal = cli(*GRAPH, *EIGHT, "--moves", "KD-E KH-N")
    assert illegal.status == 1
    assert "Move 2 is illegal. KH is still face down." in illegal.err
    assert cli(*GRAPH, *LOST, "--around", 1).status == 1


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (("-o", "graph.png"), "graphml, gexf"),
        (("-o", "big.svg", "--max-nodes", 5000), "at most 3,000"),
        (("--around", 1, "--max-nodes", 5), "--max-nodes"),
        (("--name", "g", "--store", "s.json", "-o", "s.json"), "the store itself"),
    ],
)
def test_what_cannot_be_made_is_refused(cli, options, words):
    result = cli(*GRAPH, *EIGHT, *options)
    assert result.status == 2
    assert words in result.err
    assert {path.name for path in Path().iterdir()} <= {"s.json"}
