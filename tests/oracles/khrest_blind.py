"""Blind Khrest by brute force, on the states of `khrest`."""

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
