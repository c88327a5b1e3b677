"""Whether a position is stuck. That needs no look at the stock, so blind players may ask."""

from dataclasses import replace

from podarki.solvers.budget import Budget
from podarki.solvers.khrest.exact.bfs import SearchTree, bfs
from podarki.solvers.khrest.projection import strict_turns
from podarki.solvers.khrest.proofs import Loss
from podarki.solvers.khrest.rules import Position
from podarki.solvers.khrest.symbolic.prover import Prover
from podarki.solvers.records import Record

BRIEFLY = 8000
"""The allowance of the last round that takes only milliseconds."""
SMALL_SEARCH = 20_000
"""Positions: it holds most stuck ones, and takes a few milliseconds."""


def turn_prover(position: Position, budget: Budget) -> Prover | None:
    """For whether the next card can be turned; with no stock, whether it can be won."""
    if not strict_turns(position):
        return None
    return Prover(position, budget, 1 if position.stock else None)


def loss_by_exhaustion(position: Position, search: SearchTree, budget: Budget) -> Loss:
    """What an exhausted breadth-first search proves, with a group if the aces allow one."""
    turn = search.cards_turned if search.cards_turned < len(position.stock) else None
    loss = Loss(turn, search.positions)
    if strict_turns(position) > search.cards_turned:
        prover = Prover(position, budget, None if turn is None else turn + 1)
        prover.play_rounds(4 * BRIEFLY)
        # A projection may be lost only at a later card, which would not explain this loss.
        if (named := prover.loss()) and (turn is not None or not named.projected):
            return replace(loss, turn=named.turn, group=named.group)
    return loss


def _settle_briefly(position: Position, budget: Budget) -> SearchTree | Prover | None:
    """The search that proves the position stuck, if one does."""
    search = bfs(position, SMALL_SEARCH, budget, until_turn=True)
    if search.exhausted or search.found:
        return search if search.exhausted else None
    if prover := turn_prover(position, budget):
        prover.play_rounds(BRIEFLY)
    return prover if prover and prover.lost else None


def is_plainly_stuck(position: Position, budget: Budget) -> bool:
    """Whether a search of some milliseconds proves it."""
    return _settle_briefly(position, budget) is not None


def quick_stuck_proof(position: Position) -> Record | None:
    """The proof that the position is stuck, if that search finds one."""
    budget = Budget()
    search = _settle_briefly(position, budget)
    if isinstance(search, SearchTree):
        return loss_by_exhaustion(position, search, budget).as_record(position)
    loss = search and search.loss()
    return loss.as_record(position) if loss else None
