"""Move graphs as text that networkx, Gephi and Graphviz read.

These are streams. networkx's own writers first build the whole document in memory, which for the
graph of an 8-card deal takes gigabytes.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from html import escape
from typing import BinaryIO

import numpy as np

from podarki.analysis.export import write_text
from podarki.analysis.graphs import EDGE_ATTRIBUTES, NODE_ATTRIBUTES, MoveGraph

_TRUTH = ("false", "true")
_XML = '<?xml version="1.0" encoding="UTF-8"?>\n'
_XML_TYPES = {str: "string", int: "long", bool: "boolean"}
_ATTRIBUTES = {"node": NODE_ATTRIBUTES, "edge": EDGE_ATTRIBUTES}


def _escaped(graph: MoveGraph, escape_word: Callable[[str], str]) -> MoveGraph:
    return replace(graph, words=np.array([escape_word(word) for word in graph.words.tolist()]))


def _within_quotes(word: str) -> str:
    return json.dumps(word, ensure_ascii=False)[1:-1]


def _formatted(
    graph: MoveGraph, node: str, edge: str, between: str, separator: str = ""
) -> Iterator[str]:
    """The templates take the values of `nodes()` and `edges()`; an edge's number comes last."""
    for number, *values, marked in graph.nodes():
        yield (separator if number else "") + node.format(number, *values, _TRUTH[marked])
    yield between
    for number, (source, target, move, marked) in enumerate(graph.edges()):
        line = edge.format(source, target, move, _TRUTH[marked], number)
        yield (separator if number else "") + line


def _slots(template: str, names: Iterable[str], first: int) -> str:
    return "".join(template.format(name, f"{{{slot}}}") for slot, name in enumerate(names, first))


def _graphml(graph: MoveGraph) -> Iterator[str]:
    yield f'{_XML}<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for owner, attributes in _ATTRIBUTES.items():
        for name, kind in attributes.items():
            described = f'attr.name="{name}" attr.type="{_XML_TYPES[kind]}"'
            yield f'<key id="{owner[0]}_{name}" for="{owner}" {described}/>\n'
    yield '<graph edgedefault="directed">\n'
    node = _slots('<data key="n_{}">{}</data>', NODE_ATTRIBUTES, 1)
    edge = _slots('<data key="e_{}">{}</data>', EDGE_ATTRIBUTES, 2)
    yield from _formatted(
        _escaped(graph, escape),
        '<node id="{0}">' + node + "</node>\n",
        '<edge source="{0}" target="{1}">' + edge + "</edge>\n",
        between="",
    )
    yield "</graph>\n</graphml>\n"


def _gexf(graph: MoveGraph) -> Iterator[str]:
    yield f'{_XML}<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">\n'
    yield '<graph defaultedgetype="directed" mode="static">\n'
    for owner, attributes in _ATTRIBUTES.items():
        yield f'<attributes class="{owner}" mode="static">\n'
        for name, kind in attributes.items():
            yield f'<attribute id="{name}" title="{name}" type="{_XML_TYPES[kind]}"/>\n'
        yield "</attributes>\n"
    yield "<nodes>\n"
    value = '<attvalue for="{}" value="{}"/>'
    node = f"<attvalues>{_slots(value, NODE_ATTRIBUTES, 1)}</attvalues>"
    edge = f"<attvalues>{_slots(value, EDGE_ATTRIBUTES, 2)}</attvalues>"
    yield from _formatted(
        _escaped(graph, escape),
        '<node id="{0}" label="{1}">' + node + "</node>\n",
        '<edge id="{4}" source="{0}" target="{1}" label="{2}">' + edge + "</edge>\n",
        between="</nodes>\n<edges>\n",
    )
    yield "</edges>\n</graph>\n</gexf>\n"


def _node_link(graph: MoveGraph) -> Iterator[str]:
    yield f'{{"directed":true,"multigraph":false,"graph":{json.dumps(graph.summary)},"nodes":[\n'
    yield from _formatted(
        _escaped(graph, _within_quotes),
        '{{"id":{},"position":"{}","distance":{},"component":{},"outlook":"{}","solution":{}}}',
        '{{"source":{},"target":{},"move":"{}","solution":{}}}',
        between='\n],"edges":[\n',
        separator=",\n",
    )
    yield "\n]}\n"


def _dot(graph: MoveGraph) -> Iterator[str]:
    marks = ("", ", color=red, penwidth=3, solution=true")
    graph = _escaped(graph, _within_quotes)
    yield "digraph moves {\nnode [shape=box];\n"
    for node, position, distance, component, outlook, marked in graph.nodes():
        figures = f"distance={distance}, component={component}, outlook={outlook}"
        yield f'{node} [label="{position}", {figures}{marks[marked]}];\n'
    for source, target, move, marked in graph.edges():
        yield f'{source} -> {target} [label="{move}"{marks[marked]}];\n'
    yield "}\n"


_WRITERS = {"graphml": _graphml, "gexf": _gexf, "json": _node_link, "dot": _dot}
FORMATS = tuple(_WRITERS)


def write_graph(graph: MoveGraph, format: str, output: BinaryIO) -> None:
    """Write the graph in one of `FORMATS`."""
    write_text(_WRITERS[format](graph), output)
