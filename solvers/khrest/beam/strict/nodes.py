"""A position whose piles are in order, held rank by rank.

run   the cards of one rank on one place: three bits each, its suit plus one, the top card lowest
"""

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.cards import rank_of, suit_of
from podarki.solvers.kernels.bits import lowest_bit, scramble, wrapping_add
from podarki.solvers.kernels.jit import inline, inner
from podarki.solvers.kernels.structs import Int32, Ints, Struct, UInt8, UInt32, array
from podarki.solvers.khrest.board import NO_CARD, PLACES, Board, source_of, target_of
from podarki.solvers.khrest.plans import LIFT
from podarki.solvers.khrest.rules import CENTRE

RANKS = 13
RUN_BITS = 12
WON = -(1 << 29)
"""The score of the won position."""
_RUN = (1 << RUN_BITS) - 1


class Node(Struct):
    runs: Ints = array(RANKS)  # each rank's, place by place
    digests: Ints = array(PLACES)  # of each pile, whatever its place
    heights: int  # six bits for each place, and then for the face-down cards
    link: UInt32  # eight times its parent's number, plus the step
    score: Int32
    high_ranks: NDArray[np.uint32] = array(2)  # keys of the top three quarters, and of half
    ranks_on: NDArray[np.uint16] = array(PLACES)  # a bit for each
    top: NDArray[np.uint8] = array(PLACES)
    face_down: UInt8
    undoing: UInt8  # a bit for the step that would take back the last


@inline
def run_on(runs: int, place: int) -> int:
    return runs >> RUN_BITS * place & _RUN


@inline
def _put(node: Node, place: int, card: int) -> None:
    rank = rank_of(card)
    run = run_on(node.runs[rank], place)
    longer = run << 3 | suit_of(card) + 1
    node.runs[rank] ^= (run ^ longer) << RUN_BITS * place
    node.digests[place] ^= scramble(longer << 4 | rank)
    node.heights += 1 << 6 * place
    node.ranks_on[place] |= 1 << rank
    node.top[place] = card


@inline
def _take(node: Node, place: int) -> int:
    card: int = node.top[place]
    rank = rank_of(card)
    run = run_on(node.runs[rank], place)
    node.runs[rank] ^= (run ^ run >> 3) << RUN_BITS * place
    node.digests[place] ^= scramble(run << 4 | rank)
    node.heights -= 1 << 6 * place
    node.ranks_on[place] ^= (run < 8) << rank
    node.top[place] = NO_CARD
    if node.ranks_on[place]:
        rank = lowest_bit(node.ranks_on[place])
        node.top[place] = 4 * rank + (run_on(node.runs[rank], place) & 7) - 1
    return card


@inner
def set_out(node: Node, board: Board) -> None:
    """Fill a zeroed node."""
    node.face_down, node.heights = board.face_down, board.face_down << 6 * PLACES
    for place in range(PLACES):
        node.top[place] = NO_CARD
        for level in range(board.face_down if place == CENTRE else 0, board.height[place]):
            _put(node, place, board.pile[place, level])


@inline
def step_node(node: Node, board: Board, step: int) -> None:
    """`board` holds the stock."""
    _put(node, target_of(step), _take(node, source_of(step)))
    node.undoing = 1 << (step ^ LIFT)
    if node.face_down and node.top[CENTRE] == NO_CARD:
        node.undoing = 0
        node.face_down -= 1
        node.heights -= 1 << 6 * PLACES
        _put(node, CENTRE, board.pile[CENTRE, node.face_down])


@inline
def digest_of(node: Node, free_homes: bool) -> int:
    """With free homes, positions that differ only in the order of their sides are one."""
    digest: int = node.digests[CENTRE]
    for side in range(4):
        digest = wrapping_add(digest, scramble(node.digests[side] ^ (0 if free_homes else side)))
    return digest
