"""Proves that a deck is long by nature, and finds the shortest way through its long start.

Rising runs of two clashing suits keep each suit to two sides, where a tower of n cards takes 3ⁿ
moves. But few positions can then be reached, so a breadth-first search gets far, and its depth is
a lower bound. So is a projection's (see `prover`), which has fewer positions still.
"""

from dataclasses import dataclass, field

import numpy as np

from podarki.solvers.budget import Budget
from podarki.solvers.cards import Card, card_names, rank_of
from podarki.solvers.khrest.board import board_of
from podarki.solvers.khrest.exact.bfs import FIRST_EXIT, bfs, most_positions
from podarki.solvers.khrest.exact.prover import from_rank, projected, strict_turns
from podarki.solvers.khrest.exact.symbolic import cards_to_lay
from podarki.solvers.khrest.rules import LIFT, Plan, Position
from podarki.solvers.records import Record, record

LONG = 100
"""Moves. On a well shuffled deck the search is too wide long before it gets so deep."""

_MOST_POSITIONS = 3_000_000  # a second or two, and the towers of 52 cards
_WIDEST = 8000  # positions in the queue
_FEWEST_RANKS = 5  # fewer make no tower that is long
_NEARLY_ALL = 0.9


@dataclass(frozen=True, order=True)
class Towers:
    """It is proved that laying the first `turns` cards takes `moves` moves or more."""

    moves: int = 0
    turns: int = 0
    cards: tuple[Card, ...] = ()
    """Those of them that the proof needs, in the order of the deal."""
    lower_bound: int = 0
    """For the whole game."""
    opening: Plan = field(default=b"", repr=False)
    """A shortest plan that lays them, if one was found."""

    def as_record(self) -> Record | None:
        if self.moves < LONG:
            return None
        return record("long-deck", moves=self.moves, turns=self.turns, cards=card_names(self.cards))


def _on_true_sides(position: Position, plan: Plan) -> Plan:
    """Where the sides are alike, a search numbers them by their bottom cards, the empty last."""
    *sides, centre = map(list, position.piles)
    centre[:0], steps = position.stock[::-1], bytearray()

    def ordered() -> list[int]:
        return sorted(range(position.rules.sides), key=lambda side: (not sides[side], sides[side]))

    order = ordered()
    for step in plan:
        side = order[step % LIFT]
        source, target = (sides[side], centre) if step >= LIFT else (centre, sides[side])
        target.append(source.pop())
        steps.append(side + (step & LIFT))
        if len(sides[side]) < 2:
            order = ordered()
    return bytes(steps)


def search_towers(
    position: Position, budget: Budget, lowest: int = 0, turns: int | None = None
) -> Towers:
    """Search the ranks from `lowest` up, until the search grows too wide.

    With `turns`, only so many cards are looked at, and the bound holds whatever follows them.
    """
    to_lay = cards_to_lay(position)
    cards, kept = from_rank(to_lay[:turns], lowest), projected(position, lowest)
    if not cards or not kept.stock:
        return Towers()
    limit = min(most_positions(position, budget), _MOST_POSITIONS)
    scope = FIRST_EXIT._replace(turns=min(len(cards), len(kept.stock)), widest=_WIDEST)
    search = bfs(board_of(kept), limit, budget.flag, scope, alike=True)
    # The positions come nearest first, so each card is first laid by a shortest way.
    laid = len(kept.stock) - np.minimum.accumulate(search.links["face_down"]).astype(np.int64)
    depth = int(search.links[-1].moves)
    firsts = np.searchsorted(laid, np.arange(1, laid[-1] + 1)).tolist()
    fewest = [*search.links["moves"][firsts].tolist(), depth]
    last = next(turn for turn, moves in enumerate(fewest) if moves >= _NEARLY_ALL * depth)
    is_exact = not lowest and last < len(firsts) and depth >= LONG
    return Towers(
        fewest[last],
        to_lay.index(cards[last]) + 1,
        cards[: last + 1],
        # Each card that this search left out, or never came to, needs a move too.
        depth + max(0, len(to_lay) - len(firsts) - 1),
        _on_true_sides(position, search.plan_to(firsts[last])) if is_exact else b"",
    )


def tallest_towers(
    position: Position, budget: Budget, turns: int | None = None, known: Towers | None = None
) -> Towers:
    """Leave out ever more low ranks, for as long as that may let the search get further."""
    best = known or search_towers(position, budget, 0, turns)
    ranks = sorted({rank_of(card) for card in position.cards})
    is_strict = strict_turns(position) >= (turns or len(position.stock) + 2)
    for lowest in ranks[1 : len(ranks) + 1 - _FEWEST_RANKS] if is_strict else ():
        towers = search_towers(position, budget, lowest, turns)
        if best.moves >= LONG and 2 * towers.moves < best.moves:
            break
        best = max(best, towers)
    return best
