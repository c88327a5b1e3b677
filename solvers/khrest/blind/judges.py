"""The learned judges of a blind turn's exits, one for each rule of aces. `exits` has the words.

With strict aces, a beam searches the turn on two networks that are built like the beam's own score.
They know which cards are unseen, but not their order, and think in one way to split.

guide   ranks the positions within the turn
value   estimates the moves to come after an exit

A judge only offers turns to the proof of safety, so its errors cost moves, never games.
"""

from pathlib import Path

import numpy as np

from podarki.solvers.kernels.bits import leading_zeros
from podarki.solvers.kernels.jit import inline, inner, jit, raised
from podarki.solvers.kernels.structs import Ints, Struct, Structs, array
from podarki.solvers.khrest.beam import wild
from podarki.solvers.khrest.beam.layers import LONGEST, UNIT, trace
from podarki.solvers.khrest.beam.strict_features import (
    RANKS,
    Node,
    cards_on,
    note_bare_table,
    note_unseen,
    set_out,
    take,
)
from podarki.solvers.khrest.beam.strict_network import (
    PACE,
    Evaluator,
    Network,
    add_up,
    evaluate,
    load_network,
    new_evaluator,
)
from podarki.solvers.khrest.beam.strict_search import Beam, advance, begin, new_beam, score_nodes
from podarki.solvers.khrest.blind.exits import (
    Boards,
    Estimates,
    Turn,
    boards_after,
    stray_ranks,
    strays_of,
    ways_for,
)
from podarki.solvers.khrest.board import MOST_CARDS, NO_CARD, Board, won_board
from podarki.solvers.khrest.rules import CENTRE
from podarki.solvers.khrest.split import ALL_HALVES
from podarki.solvers.learning import Floats

WEIGHTS_FILE = Path(__file__).with_name("weights.npz")

_SUITS_BY_SIDE = [{side: half.suits for half in way for side in half.sides} for way in ALL_HALVES]
_HALVES = np.array([[way[0], way[1], way[2][::-1], way[3][::-1]] for way in _SUITS_BY_SIDE])
"""By the way to split and the side: its half's suits, that of its own colour first."""

STRETCH = 2000
"""Towers make values far apart, so at x moves by its pace, a score stands for x + x² / this."""

_STATES = 2048
_PATIENCE = 8  # layers past a better exit, besides a quarter of its moves
_NODE = Node.layout
_RANKINGS = np.random.default_rng(0).random((3, MOST_CARDS))
_ORDERS = np.vstack([_RANKINGS, -_RANKINGS])


class _Exit(Struct):
    cost: float
    to_come: float
    moves: int
    link: int
    strays: int


class _Turning(Struct):
    way: int
    free_ranks: int
    sure_move: float
    least: float  # the cost of the best exit
    last_layer: int
    best: Structs[_Exit] = array(MOST_CARDS + 1)  # by the highest stray, counted from 1


@inner
def prepare_turn(evaluator: Evaluator, board: Board, face_down: int, way: int, sees: bool) -> None:
    """For positions with so many cards under the turned one, which the network `sees` or not."""
    evaluator.reading.ranks, unseen = board.ranks, 0
    note_bare_table(evaluator.states[-1].facts, board, False)
    sees = sees and face_down > 0
    for level in range(face_down if sees else face_down + (face_down > 0)):
        unseen |= 1 << board.pile[CENTRE, level]
    turned = board.pile[CENTRE, face_down] if sees else NO_CARD
    for rank in range(board.ranks):
        context = evaluator.contexts[face_down * RANKS + rank]
        note_unseen(context.facts, board, unseen, turned, _HALVES[way], rank)
        add_up(evaluator.network, context)
    if not evaluator.reading.training:
        evaluator.reading.count += len(evaluator.states)  # No cached state holds any more.


@inline
def moves_to_come(value: Evaluator, node: Node) -> float:
    moves = max(value.states[evaluate(value, node)].score, 0) / (UNIT * PACE)
    return moves + moves * moves / STRETCH


@inline
def _note_exit(turning: _Turning, value: Evaluator, ranks: int, node: Node, moves: int) -> None:
    north, east = cards_on(node, 0, ranks), cards_on(node, 1, ranks)
    sides = north, east, cards_on(node, 2, ranks), cards_on(node, 3, ranks)
    strays = strays_of(sides, turning.way)
    if stray_ranks(strays) > turning.free_ranks:
        return
    if node.face_down:
        take(node, CENTRE)
    to_come, best = moves_to_come(value, node), turning.best[64 - leading_zeros(strays)]
    cost = turning.sure_move * moves + to_come
    if cost < best.cost:
        best.cost, best.to_come, best.strays = cost, to_come, strays
        best.moves, best.link = moves, node.link
        if cost < turning.least or not strays:
            # No exit with strays may be safe, so a split one is worth a longer wait.
            wait = _PATIENCE * (1 if turning.best[0].moves else 4)
            turning.least, turning.last_layer = min(cost, turning.least), moves + moves // 4 + wait


@jit
def _search(
    beam: Beam, guide: Evaluator, value: Evaluator, board: Board, turning: _Turning, flag: Ints
) -> None:
    """Exits leave the beam, which goes on for as long as they get better."""
    search, found = beam.search, beam.found
    prepare_turn(guide, board, board.face_down, turning.way, True)
    prepare_turn(value, board, board.face_down - 1, turning.way, False)
    begin(beam, board)
    while not raised(flag):
        inside = 0
        for number in range(search.found):
            if found[number].face_down == board.face_down:
                found[inside] = found[number]
                inside += 1
            else:
                _note_exit(turning, value, board.ranks, found[number], search.layers + 1)
        search.found = inside
        score_nodes(guide, board, found[:inside])
        if search.layers >= turning.last_layer or not advance(beam, board):
            return


@jit
def _estimate(value: Evaluator, boards: Boards, sees: bool, estimates: Estimates) -> None:
    nodes = np.zeros(len(boards), _NODE)
    for number in range(len(boards)):
        if estimates.moves[number] < np.inf:
            board, node = boards[number], nodes[number]
            set_out(node, board)
            if node.face_down and not sees:
                take(node, CENTRE)
            prepare_turn(value, board, board.face_down, estimates.ways[number], sees)
            estimates.moves[number] = moves_to_come(value, node)


class StrictJudge:
    """One thread's. For training, `drawn` has each way's negatives in the latest turn, by layer."""

    sure_move = 1.6
    """A move now outweighs one estimated, or moves would chase the network's errors."""

    def __init__(self, guide: Network, value: Network, negatives: int = 0) -> None:
        self._guide, self.value = new_evaluator(guide, _STATES), new_evaluator(value, _STATES)
        self._negatives = negatives
        self.drawn: dict[int, Structs[Node]] = {}

    def estimate(self, boards: Boards, free_ranks: int, sees: bool = False) -> Estimates:
        """Of one turn's exits; or, if it `sees` the turned card, of any one position."""
        estimates = Estimates.blank(boards, free_ranks)
        _estimate(self.value, boards, sees, estimates)
        return estimates

    def turns(self, board: Board, free_ranks: int, width: int, flag: Ints) -> list[Turn]:
        """The best exit that it finds with each highest stray, as far as the best split one."""
        turns, self.drawn = [], {}
        for way in sorted(set(ways_for(board, free_ranks))) if board.sides == 4 else ():
            beam, turning = new_beam(board, width, LONGEST, False, self._negatives), _Turning.new()
            turning.way, turning.free_ranks, turning.last_layer = way, free_ranks, LONGEST
            turning.sure_move = self.sure_move
            turning.least = turning.best["cost"][:] = np.inf
            _search(beam, self._guide, self.value, board, turning, flag)
            self.drawn[way], found = beam.negatives[: beam.search.layers], turning.best
            for best in found[(found["moves"] > 0) & (found["cost"] <= found[0].cost)]:
                plan = trace(beam, best.link, best.moves)
                turns.append(Turn(plan, best.to_come, way, best.strays))
        return turns


@jit
def _add_wild_scores(beam: wild.Beam, stocked: Board, boards: Boards, sums: Floats) -> None:
    """Of the boards' sides, around the centre of `stocked`."""
    pool, piles, node = beam.pool, beam.piles, beam.kept[0]
    wild.begin(beam, stocked)
    for number in range(len(boards)):
        if sums[number] < np.inf:
            if pool.count + MOST_CARDS > len(piles):
                wild.collect_garbage(beam)
            for side in range(CENTRE):
                node.pile[side] = side
                for card in boards[number].pile[side, : boards[number].height[side]]:
                    node.pile[side] = wild.laid_on(beam, node.pile[side], card, wild.NOTHING)
            sums[number] += wild.score_of(pool, piles, node)


class WildJudge:
    """Takes the mean of the wild beam's score over a few fixed orders of the unseen cards."""

    sure_move = 1.3

    def estimate(self, boards: Boards, free_ranks: int, sees: bool = False) -> Estimates:
        estimates = Estimates.blank(boards, free_ranks)
        if len(boards):
            stocked, sums = boards[0].copy(), estimates.moves.copy()
            stock = stocked.pile[CENTRE, : stocked.face_down + (not sees)]
            for order in _ORDERS:
                stock[:] = stock[np.argsort(order[stock])]
                beam = wild.new_beam(stocked, wild.trained_weights(), 1, 1)
                _add_wild_scores(beam, stocked, boards, sums)
            estimates.moves[:] += sums / (len(_ORDERS) * UNIT * wild.WILD_PACE)
        return estimates

    def turns(self, board: Board, free_ranks: int, width: int, flag: Ints) -> list[Turn]:
        """None: with wild aces the planner's and the nearest ones do."""
        return []


Judge = StrictJudge | WildJudge


def trained_judge(board: Board) -> Judge:
    if board.wild:
        return WildJudge()
    return StrictJudge(load_network(WEIGHTS_FILE, "guide"), load_network(WEIGHTS_FILE, "value"))


def expected_moves(board: Board) -> float:
    """From any position on four sides, whose turned card is seen."""
    judge, ends = trained_judge(board), (board, won_board(board))
    # A score is trained to fall to the win, but not to reach zero there.
    now, won = (judge.estimate(boards_after(end, [b""]), RANKS, True).moves[0] for end in ends)
    return max(0.0, float(now - won))
