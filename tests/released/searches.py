"""A fingerprint of each search's work, which a change of the code's layout must leave alone.

It is the node count where the library gives one, and otherwise the search's exact answer.
After changing a search on purpose: `python -m tests.released.searches GAME`.
"""

import hashlib
import sys
from bisect import bisect_left
from functools import partial

from podarki.analysis.khrest.graphs import move_graph
from podarki.solvers import chess, khrendiki, khrest
from podarki.solvers.budget import Budget
from podarki.solvers.khrest.board import board_of
from podarki.solvers.khrest.heuristics import Heuristics
from podarki.solvers.khrest.planner.planner import plan_win
from tests.released import pinned

ENDGAME = """field: 7C KS 9H / 6H KC JC / 7S 8H -
me: AS 6D 6S 7D 8D 8S 9S TH TD TS QD QC QS
opponent: AH AD AC 6C 7H 8C 9D 9C TC JH JD JS QH KH KD"""
MIDDLEGAME = "r3k2r/pp1n1ppp/2pbpn2/q7/2BP2b1/2N1PN2/PP1BQPPP/R3K2R w KQkq"


def _digest(items):
    return hashlib.sha256(" ".join(map(str, items)).encode()).hexdigest()[:16]


def _deal(number, deck, *rules):
    return khrest.Position.of(khrest.numbered_deal(number, deck), rules=khrest.Rules.parse(rules))


def _two_sides():
    deck, rules = khrest.read_deck("A234:HD"), khrest.Rules(sides=2)
    return khrest.read_position("AD 3D 2D 4D 2H 3H 4H AH", deck, rules)


def _solve(position, effort="quick", **more):
    answer = khrest.solve(position, effort=effort, jobs=1, budget=Budget(), **more)
    return answer.as_json() | {"moves": answer.moves and _digest(answer.moves)}


def _planned(position, polish):
    heuristics, board = Heuristics(Budget()), board_of(position)
    plan = heuristics.polish(
        board, plan_win(heuristics.workspace, board, 120, heuristics.rng), polish
    )
    return {"length": len(plan), "steps": _digest(list(plan))}


def _ida_star(position):
    """The least budget that proves a solution shortest is the number of nodes visited."""

    def proves(nodes):
        budget = Budget(nodes=nodes)
        return khrest.solve(position, effort="quick", optimal=True, budget=budget).optimal

    most = 2**16
    nodes = bisect_left(range(most), True, lo=1, key=proves)
    assert 1 < nodes < most
    return {"nodes": nodes}


def _graph(position, most):
    graph = move_graph(position, most)
    nodes, edges = list(graph.nodes()), list(graph.edges())
    return {"nodes": len(nodes), "edges": len(edges), "digest": _digest(nodes + edges)}


def _blind_hints(position):
    """Follows the hints to the end of the game."""
    moves, purposes = [], []
    while not position.won and (hint := khrest.hint(position, budget=Budget())).moves:
        position = position.play(*hint.moves)
        moves += hint.moves
        purposes.append(hint.purpose.code)
    return {"length": len(moves), "moves": _digest(moves), "purposes": _digest(purposes)}


def _khrest():
    for aces in ("strict", "wild"):
        rule = f"aces={aces}"
        yield f"beam, quick, {aces}", partial(_solve, _deal(1, 28, rule))
        yield f"beam, normal, {aces}", partial(_solve, _deal(2, 20, rule), "normal")
        yield f"ida*, {aces}", partial(_ida_star, _deal(3, 12, rule))
        yield f"graph, {aces}", partial(_graph, _deal(1, 8, rule), 2000)
        yield f"blind hints, {aces}", partial(_blind_hints, _deal(1, 20, rule))
    yield "beam, 52 cards", partial(_solve, _deal(1, 52))
    yield "planner", partial(_planned, _deal(1, 52), 0)
    yield "planner, stretches replanned", partial(_planned, _deal(2, 44), 500_000)
    yield "breadth-first, exhausted", partial(_solve, _two_sides())
    yield "breadth-first, won", partial(_solve, _deal(294, khrest.read_deck("A23:HD"), "sides=2"))
    yield "graph, whole", partial(_graph, _two_sides(), 2000)


def _khrendiki_position(seats, deck, actions):
    setup = khrendiki.Setup(seats, deck)
    deal = khrendiki.Deal(setup, khrendiki.shuffled_deck(setup, seed=1))
    for number in range(actions):
        deal = deal.play(khrendiki.decide(deal.position(), "greedy", seed=number))
    return deal.position()


def _khrendiki_hint(position, in_match=False):
    match = khrendiki.Match.at(position.setup) if in_match else None
    return khrendiki.hint(position, match, simulations=200, jobs=1).as_json()


def _monte_carlo(seats, deck):
    setup = khrendiki.Setup(seats, deck)
    deal = khrendiki.Deal(setup, khrendiki.shuffled_deck(setup, seed=4))
    while not deal.over:
        deal = deal.play(khrendiki.decide(deal.position(), "mc:50", seed=len(deal.actions)))
    return {"length": len(deal.actions), "actions": _digest(deal.actions), "scores": deal.scores}


def _khrendiki():
    yield "hint", lambda: _khrendiki_hint(_khrendiki_position(2, 36, 15))
    yield "hint, in a match", lambda: _khrendiki_hint(_khrendiki_position(3, 54, 23), True)
    yield "endgame", lambda: _khrendiki_hint(khrendiki.read_position(ENDGAME))
    yield "mc, two seats", partial(_monte_carlo, 2, 36)
    yield "mc, three seats and jokers", partial(_monte_carlo, 3, 38)
    yield "odds", lambda: khrendiki.odds(khrendiki.Setup(), games=200, jobs=1).as_json()


def _analyse(variant, dice, depth, pruning=True):
    position = chess.Position.from_fen(MIDDLEGAME, (6, 9), variant)
    found = chess.analyse(position, dice, depth=depth, jobs=1, pruning=pruning)
    return {"nodes": found.nodes, "win": found.win, "best": str(found.choices[0].action)}


def _perft(variant):
    return {"sequences": chess.perft(chess.Position.from_fen(MIDDLEGAME, variant=variant), 4)}


def _chess():
    for variant in ("v1", "v2"):
        yield f"analyse, {variant}", partial(_analyse, variant, None, 3)
        yield f"analyse, with dice, {variant}", partial(_analyse, variant, (2, 5), 3)
        yield f"analyse, unpruned, {variant}", partial(_analyse, variant, None, 2, False)
        yield f"perft, {variant}", partial(_perft, variant)


SEARCHES = {"khrest": dict(_khrest()), "khrendiki": dict(_khrendiki()), "chess": dict(_chess())}

if __name__ == "__main__":
    if not sys.argv[1:] or not set(sys.argv[1:]) <= set(SEARCHES):
        raise SystemExit(f"Name one or more of: {', '.join(SEARCHES)}.")
    for game in sys.argv[1:]:
        found = {name: search() for name, search in SEARCHES[game].items()}
        pinned.write(f"fingerprints/{game}.json", found, levels=1)
