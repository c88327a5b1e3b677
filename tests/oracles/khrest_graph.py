"""Khrest's move graph by the plain rules and networkx."""

import networkx as nx

from podarki.solvers.cards import card_names


def whole_graph(start):
    """Nodes are positions, in breadth-first order."""
    graph, queue = nx.DiGraph(), [start]
    graph.add_node(start)
    for position in queue:
        for move in position.legal_moves():
            child = position.play(move)
            if child not in graph:
                queue.append(child)
            graph.add_edge(position, child, move=str(move))
    return graph


def reaching(graph, goals):
    """The nodes from which one of the goals can be reached."""
    return {node for layer in nx.bfs_layers(graph.reverse(copy=False), goals) for node in layer}


def spelt(position):
    labels = ("N:", "E:", "S:", "W:", "centre:", "stock:")
    piles = zip(labels, (*position.piles, position.stock), strict=True)
    return " ".join(word for label, pile in piles for word in (label, *card_names(pile)))
