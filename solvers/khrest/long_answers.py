"""More work for a long answer, since most of its moves are often needless.

Such a plan has a few long turns, each moving a tower. A wider beam may find a way that builds no
tower, or a short way on from one. The blind player, who keeps the towers low, may do better too.
"""

import numpy as np

from podarki.solvers.khrest.blind.hints import HintSearch
from podarki.solvers.khrest.board import steps_of
from podarki.solvers.khrest.exact.towers import LONG
from podarki.solvers.khrest.heuristics import Found
from podarki.solvers.khrest.portfolio import Portfolio
from podarki.solvers.khrest.rules import LIFT, Plan, follow

_WIDTHS = 250, 500, 1000
_LAST_TOWERS = 3


def _usual(cards: int) -> int:
    """The moves that a well shuffled deck seldom needs: about 500 for 36 cards."""
    return 2 * cards**2 // 5


def _restarts(plan: Plan) -> list[int]:
    """The start, and the ends of the last few long turns."""
    laid = np.maximum.accumulate(np.cumsum(np.where(steps_of(plan) < LIFT, 1, -1)))
    ends = 1 + np.flatnonzero(np.diff(laid, prepend=0) > 0)[:-1]
    return [0, *ends[np.diff(ends, prepend=0) >= LONG][-_LAST_TOWERS:].tolist()]


def _by_beams(portfolio: Portfolio, found: Found) -> Found:
    for at in _restarts(found.plan)[::-1]:
        opening, longest = found.plan[:at], len(found.plan) - 1
        if plan := portfolio.heuristics.beam(portfolio.board, _WIDTHS, longest, opening):
            found = Found(plan, "beam")
    return found


def _blind(portfolio: Portfolio, to_beat: int) -> Plan | None:
    """The game of `play_blind`, if it is shorter."""
    hints, position, plan = HintSearch(portfolio.budget), portfolio.position, b""
    while not position.won:
        turn = hints.hint(position).plan
        if not turn or len(plan) + len(turn) >= to_beat or portfolio.budget.stopped:
            return None
        position, plan = follow(position, turn), plan + turn
    return plan


def shorten_long_answer(portfolio: Portfolio) -> None:
    """For a split position that is solved. Moves that are proved to be needed earn no work."""
    found, usual = portfolio.found, _usual(portfolio.board.cards)
    if found is None or len(found.plan) <= usual:
        return
    portfolio.prove_towers()
    enough = usual + portfolio.towers.moves
    if len(found.plan) > enough:
        portfolio.found = found = _by_beams(portfolio, found)
    if len(found.plan) > enough and (blind := _blind(portfolio, len(found.plan))):
        portfolio.found = _by_beams(portfolio, Found(blind, "blind"))
