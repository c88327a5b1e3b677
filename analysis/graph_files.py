"""Move graphs as text that networkx, Gephi and Graphviz read.

These are streams. networkx's own writers first build the whole document in memory, which for the
graph of an 8-card deal takes gigabytes.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from html import escape
from typing import Any, BinaryIO

from podarki.analysis.export import write_text
from podarki.analysis.graphs import Graph

_TRUTH = ("false", "true")
_XML = '<?xml version="1.0" encoding="UTF-8"?>\n'
_XML_TYPES = {str: "string", int: "long", float: "double", bool: "boolean"}


def _within_quotes(word: str) -> str:
    return json.dumps(word, ensure_ascii=False)[1:-1]


def _attributes(graph: Graph) -> dict[str, Mapping[str, type]]:
    return {"node": graph.node_attributes, "edge": graph.edge_attributes}


def _formatted(
    graph: Graph,
    escape_text: Callable[[str], str],
    node: str,
    edge: str,
    between: str,
    separator: str = "",
) -> Iterator[str]:
    """The templates take the values of `nodes()` and `edges()`, and an edge's number as `id`."""
    for number, *values, flag in graph.nodes(escape_text):
        yield (separator if number else "") + node.format(number, *values, _TRUTH[flag])
    yield between
    for number, (*values, flag) in enumerate(graph.edges(escape_text)):
        yield (separator if number else "") + edge.format(*values, _TRUTH[flag], id=number)


def _slots(template: str, names: Iterable[str], first: int) -> str:
    return "".join(template.format(name, f"{{{slot}}}") for slot, name in enumerate(names, first))


def _graphml(graph: Graph) -> Iterator[str]:
    yield f'{_XML}<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for owner, attributes in _attributes(graph).items():
        for name, kind in attributes.items():
            described = f'attr.name="{name}" attr.type="{_XML_TYPES[kind]}"'
            yield f'<key id="{owner[0]}_{name}" for="{owner}" {described}/>\n'
    yield '<graph edgedefault="directed">\n'
    node = _slots('<data key="n_{}">{}</data>', graph.node_attributes, 1)
    edge = _slots('<data key="e_{}">{}</data>', graph.edge_attributes, 2)
    yield from _formatted(
        graph,
        escape,
        '<node id="{0}">' + node + "</node>\n",
        '<edge source="{0}" target="{1}">' + edge + "</edge>\n",
        between="",
    )
    yield "</graph>\n</graphml>\n"


def _gexf(graph: Graph) -> Iterator[str]:
    yield f'{_XML}<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">\n'
    yield '<graph defaultedgetype="directed" mode="static">\n'
    for owner, attributes in _attributes(graph).items():
        yield f'<attributes class="{owner}" mode="static">\n'
        for name, kind in attributes.items():
            yield f'<attribute id="{name}" title="{name}" type="{_XML_TYPES[kind]}"/>\n'
        yield "</attributes>\n"
    yield "<nodes>\n"
    value = '<attvalue for="{}" value="{}"/>'
    node = f"<attvalues>{_slots(value, graph.node_attributes, 1)}</attvalues>"
    edge = f"<attvalues>{_slots(value, graph.edge_attributes, 2)}</attvalues>"
    yield from _formatted(
        graph,
        escape,
        '<node id="{0}" label="{1}">' + node + "</node>\n",
        '<edge id="{id}" source="{0}" target="{1}" label="{2}">' + edge + "</edge>\n",
        between="</nodes>\n<edges>\n",
    )
    yield "</edges>\n</graph>\n</gexf>\n"


def _json_object(attributes: Mapping[str, type]) -> str:
    members = (
        f'"{name}":' + ('"{}"' if kind is str else "{}") for name, kind in attributes.items()
    )
    return "{{" + ",".join(members) + "}}"


def _node_link(graph: Graph) -> Iterator[str]:
    yield f'{{"directed":true,"multigraph":false,"graph":{json.dumps(graph.summary)},"nodes":[\n'
    yield from _formatted(
        graph,
        _within_quotes,
        _json_object({"id": int, **graph.node_attributes}),
        _json_object({"source": int, "target": int, **graph.edge_attributes}),
        between='\n],"edges":[\n',
        separator=",\n",
    )
    yield "\n]}\n"


def _dot_lines(
    head: str, attributes: Mapping[str, type], rows: Iterable[tuple[Any, ...]]
) -> Iterator[str]:
    _label, *middle, flag = attributes
    # DOT has no numbers with an exponent, and no empty words, except within quotes.
    bare = {"distance", "component", "outlook"}
    figures = "".join(f", {name}=" + ("{}" if name in bare else '"{}"') for name in middle)
    look = "style=dashed" if flag == "cut" else "color=red, penwidth=3"
    template, marks = head + ' [label="{}"' + figures + "{}];\n", ("", f", {look}, {flag}=true")
    return (template.format(*values, marks[marked]) for *values, marked in rows)


def _dot(graph: Graph) -> Iterator[str]:
    yield "digraph moves {\nnode [shape=box];\n"
    yield from _dot_lines("{}", graph.node_attributes, graph.nodes(_within_quotes))
    yield from _dot_lines("{} -> {}", graph.edge_attributes, graph.edges(_within_quotes))
    yield "}\n"


_WRITERS = {"graphml": _graphml, "gexf": _gexf, "json": _node_link, "dot": _dot}
FORMATS = tuple(_WRITERS)


def write_graph(graph: Graph, format: str, output: BinaryIO) -> None:
    """Write the graph in one of `FORMATS`."""
    write_text(_WRITERS[format](graph), output)
