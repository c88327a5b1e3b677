"""Blind Khrest by brute force, on the states of `khrest`."""

from functools import cache
from itertools import combinations

from tests.oracles.khrest import state_of, successors


def exits_of(position, most=10**9, nearest=False):
    """Each state that a turning move leads to within so many moves, and its distance."""
    layer = seen = {state_of(position)}
    exits, moves = {}, 0
    while layer and moves < most and not (nearest and exits):
        layer = {after for state in layer for _, after in successors(state, position.rules)} - seen
        seen, moves = seen | layer, moves + 1
        turned = {state for state in layer if len(state[4]) == len(position.stock)}
        exits |= dict.fromkeys(turned, moves)
        layer = layer - turned
    return exits


def _is_split(state):
    """Two sides hold only a red and a black suit, and the other two only the others."""
    return any(
        all((card[1] in half) == (side in pair) for side in range(4) for card in state[side])
        for half in ("HC", "HS")
        for pair in combinations(range(4), 2)
    )


@cache
def can_force_split(sides, unseen, rules):
    """Whether a blind player can reach a split position, whichever order the cards come in."""
    centres = [(*sorted(unseen - {card}), card) for card in unseen] or [()]
    return _is_split(sides) or all(_has_answer((*sides, centre), rules) for centre in centres)


def _has_answer(start, rules):
    """The start's centre is the stock with one card turned, or is empty."""
    layer = seen = {start}
    height, exits = len(start[4]), []
    while layer:
        if any(len(state[4]) <= height and _is_split(state) for state in layer):
            return True
        exits += [state for state in layer if len(state[4]) < height]
        layer = [state for state in layer if len(state[4]) >= height]
        layer = {after for state in layer for _, after in successors(state, rules)} - seen
        seen = seen | layer
    return any(can_force_split(state[:4], frozenset(state[4]), rules) for state in exits)
