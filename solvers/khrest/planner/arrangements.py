"""Every way that the cards of one rank can lie on the five places: 2,721 of them.

Arrangement 0 has no card. Within a rank, a card is known by its suit.
"""

from functools import cache
from typing import cast

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels.structs import Struct, Structs, array
from podarki.solvers.khrest.board import PLACES
from podarki.solvers.khrest.plans import LIFT
from podarki.solvers.khrest.rules import CENTRE

ARRANGEMENTS = 2721
NO_SUIT = 4
ABSENT = PLACES
"""The place of a card that has not yet come out of the stock."""


class Arrangement(Struct):
    after: NDArray[np.int16] = array(8)  # each step, whatever the clashes
    exposing: NDArray[np.int16] = array(4)  # each absent suit on top of the centre
    top: NDArray[np.uint8] = array(PLACES)
    place: NDArray[np.uint8] = array(4)


_Stacks = tuple[tuple[int, ...], ...]


def _moved(stacks: _Stacks, suit: int, source: int, target: int) -> _Stacks:
    changed = list(stacks)
    if source != ABSENT:
        changed[source] = stacks[source][:-1]
    changed[target] += (suit,)
    return tuple(changed)


@cache
def arrangements() -> Structs[Arrangement]:
    known: list[_Stacks] = [((),) * PLACES]
    numbers = {known[0]: 0}

    def number_of(stacks: _Stacks) -> int:
        if stacks not in numbers:
            numbers[stacks] = len(known)
            known.append(stacks)
        return numbers[stacks]

    rows = []
    for stacks in known:
        tops = [stack[-1] if stack else NO_SUIT for stack in stacks]
        places = {suit: place for place, stack in enumerate(stacks) for suit in stack}
        after, exposing = [0] * 8, [0] * 4
        for side in range(4):
            if stacks[CENTRE]:
                after[side] = number_of(_moved(stacks, tops[CENTRE], CENTRE, side))
            if stacks[side]:
                after[LIFT + side] = number_of(_moved(stacks, tops[side], side, CENTRE))
        for suit in set(range(4)) - set(places):
            exposing[suit] = number_of(_moved(stacks, suit, ABSENT, CENTRE))
        rows.append((after, exposing, tops, [places.get(suit, ABSENT) for suit in range(4)]))
    return cast(Structs[Arrangement], np.array(rows, Arrangement.layout))
