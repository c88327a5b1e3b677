from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.analysis.test_value_graphs import FLIPS

ENDING = ("khrendiki", "graph", "--deck", 24)


@pytest.mark.parametrize("graph", [(*ENDING, FLIPS), ("chess", "graph", "--dice", "2,3")])
def test_a_graph_is_kept_shown_and_exported_in_every_format(cli, graph):
    made = cli(*graph, "--max-nodes", 50, "--name", "g", "-o", "made.svg", "--json").json
    assert (made["nodes"], made["complete"]) == (50, False)
    assert cli("runs", "show", "g", "--json").json == made
    assert made["choices"][0]["move"] in cli("runs", "show", "g", lang="ru").out
    assert cli("runs", "report", "g", "-o", "g.html").status == 0
    for format in ("graphml", "gexf", "json", "dot", "svg"):
        assert cli("runs", "export", "g", "-o", f"g.{format}").status == 0
    assert Path("g.svg").read_bytes() == Path("made.svg").read_bytes()
    drawn = [each.get("id", "") for each in ElementTree.parse("g.svg").iter()]
    assert {f"n{number}" for number in range(50)} <= set(drawn)
    assert Path("g.dot").read_text().count(" -> ") == made["edges"]


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ((*ENDING, "field: 9H ? QS / 9D KC ? / TC ? AS; me: 9C; opponent: ?"), 2, "holds 13"),
        ((*ENDING, FLIPS.replace("AC", "?")), 2, "without ? or *"),
        ((*ENDING, FLIPS.replace("AH", "AH*")), 2, "without ? or *"),
        ((*ENDING, FLIPS, "--time-limit", 0), 3, "No graph is made"),
        (("chess", "graph", "--depth", 0), 2, "depth"),
        (("chess", "graph", "--depth", 9, "--time-limit", 0), 3, "No graph is made"),
    ],
)
def test_no_graph_is_made_without_its_values(cli, arguments, status, words):
    result = cli(*arguments, "-o", "g.json")
    assert (result.status, words in result.err) == (status, True), result.err
    assert not Path("g.json").exists()
