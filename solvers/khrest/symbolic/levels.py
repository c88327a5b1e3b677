"""What the diagrams need to know of one rank's arrangement.

level     a rank, numbered from 0 without gaps
floor     what the higher cards leave on top of the five places: four bits a place, with a bit for
          the one suit that clashes there
trait     something that a position has if each of its ranks does; a bit in a mask
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels.jit import inline
from podarki.solvers.kernels.structs import Int32, Struct, Structs, array
from podarki.solvers.khrest.board import PLACES
from podarki.solvers.khrest.planner.arrangements import (
    ABSENT,
    ARRANGEMENTS,
    NO_SUIT,
    arrangements,
)
from podarki.solvers.khrest.rules import CENTRE
from podarki.solvers.khrest.split import ALL_HALVES, sides_by_suit

MOST_LEVELS = 13
FLOOR_BITS = 4 * PLACES
EVERY_PLACE = 0x11111
"""Times a mask of suits, it gives that mask on each place of a floor."""

# Traits 0 to 3: that side and the centre are clear. Then the win, and each way to be split.
WON = 4
FIRST_SPLIT = 5
TRAITS = FIRST_SPLIT + len(ALL_HALVES)
EVERY_TRAIT = (1 << TRAITS) - 1

Stacks = tuple[tuple[int, ...], ...]
"""The suits of one rank on each place, bottom first."""


class Layout(Struct):
    after: NDArray[np.int16] = array(8)  # each step, whatever the clashes; 0 if no card moves
    exposing: NDArray[np.int16] = array(4)  # each absent suit on top of the centre
    tops: Int32  # as a floor, but with a bit for the top card's own suit
    clashes: Int32  # the floor that this rank alone makes
    bare: Int32  # all four bits of each place that this rank leaves alone
    suits: Int32
    traits: Int32


@inline
def floor_over(floor: int, layout: Layout) -> int:
    """The floor for the lower ranks."""
    return floor & layout.bare | layout.clashes


@inline
def may_move(floor: int, layout: Layout, source: int, target: int) -> bool:
    """Whether this rank has a card on the source that fits the target, lower ranks aside."""
    suit = layout.tops >> 4 * source & 15
    return suit != 0 and not floor_over(floor, layout) >> 4 * target & suit


def floor_of(suit: int, place: int) -> int:
    return 1 << (suit ^ 1) + 4 * place


@cache
def strays() -> NDArray[np.int64]:
    """By the way to split and the arrangement: the cards that lie outside their halves."""
    places = arrangements()["place"].astype(np.int64)
    sides = np.array([sides_by_suit(halves) for halves in ALL_HALVES])
    within = (places[None, :, :, None] == sides[:, None]).any(axis=3)
    return np.asarray((~within & (places != ABSENT)).sum(axis=2))


@cache
def layouts() -> Structs[Layout]:
    known, table = arrangements(), Layout.zeros(ARRANGEMENTS)
    tops, places = known["top"].astype(np.int64), known["place"]
    used, shifts = tops != NO_SUIT, 4 * np.arange(PLACES)
    at_home = ((places == np.arange(4)) | (places == ABSENT)).all(axis=1)
    traits = np.vstack([~used[:, :CENTRE].T & ~used[:, CENTRE], at_home, strays() == 0])
    table["after"][:], table["exposing"][:] = known["after"], known["exposing"]
    table["tops"][:] = (used << tops + shifts).sum(axis=1)
    table["clashes"][:] = (used << (tops ^ 1) + shifts).sum(axis=1)
    table["bare"][:] = (15 * ~used << shifts).sum(axis=1)
    table["suits"][:] = ((places != ABSENT) << np.arange(4)).sum(axis=1)
    table["traits"][:] = (traits.T << np.arange(TRAITS)).sum(axis=1)
    return table


@cache
def arrangement_numbers() -> dict[Stacks, int]:
    after, exposing = (arrangements()[name].tolist() for name in ("after", "exposing"))
    found: list[tuple[Stacks, int]] = [(((),) * PLACES, 0)]
    numbers = dict(found)
    for stacks, number in found:
        for suit in set(range(4)).difference(*stacks):
            shown = exposing[number][suit]
            for place, larger in enumerate([*after[shown][:CENTRE], shown]):
                grown = (*stacks[:place], (*stacks[place], suit), *stacks[place + 1 :])
                if grown not in numbers:
                    numbers[grown] = larger
                    found.append((grown, larger))
    return numbers


@cache
def stacks_by_number() -> dict[int, Stacks]:
    return {number: stacks for stacks, number in arrangement_numbers().items()}
