"""What a player gives away in a deal by his own choices, as plain playouts show it.

A better action is sought on one sample and scored on another, so noise cannot pass for a gain. It
shares nothing with the networks but the play that follows, and so finds faults that a best
response, which learns with the same features, cannot. Like that, it is a bound from below.
"""

from dataclasses import dataclass

import numpy as np

from podarki.solvers.budget import Budget, thread_count
from podarki.solvers.estimates import Estimate, sample_mean
from podarki.solvers.kernels.structs import Ints
from podarki.solvers.khrendiki.reviews import Turn, turns_of
from podarki.solvers.khrendiki.rollouts import OptionRollouts
from podarki.solvers.khrendiki.rules import Action, Setup
from podarki.solvers.khrendiki.simulation import WHOLE, Simulation, shares_of
from podarki.solvers.parallel import map_in_order
from podarki.solvers.records import Record, record

DEALS = 400
PLAYOUTS = 8000
_FIRST_PLAYOUTS = 125
_HOPELESS_ERRORS = 2.5
"""The playouts are doubled again and again, for the actions within so many errors of the best."""


@dataclass(frozen=True)
class Regret:
    """Each estimate is of one seat's chance, summed over its choices in a deal."""

    total: Estimate
    flips: Estimate
    """By the choices among flips alone."""
    others: Estimate
    deals: int
    playouts: int
    """Of each action that stays in the running, to choose; and as many again, to score."""


def _gain(turn: Turn, player: str, playouts: int, seed: int, budget: Budget) -> float:
    position, options = turn.before.position(), np.array([group[0] for group in turn.options])

    def wins(tried: Ints, samples: range) -> Ints:
        seated = (player,) * position.setup.seats
        rollouts = OptionRollouts(position, None, tried.tolist(), seated, seed, skips_ties=True)
        return shares_of(rollouts.run(samples, budget)["deal_winners"], 0)

    played = options[turn.played]
    options = np.roll(options, -turn.played)  # So that it wins a tie.
    won = np.zeros((0, len(options)))
    while len(options) > 1 and len(won) < playouts:
        more = range(len(won), min(playouts, max(_FIRST_PLAYOUTS, 2 * len(won))))
        won = np.concatenate([won, wins(options, more)])
        if budget.stopped:
            return 0.0
        gaps = won[:, [won.sum(axis=0).argmax()]] - won
        hopeful = gaps.sum(axis=0) <= _HOPELESS_ERRORS * np.linalg.norm(gaps, axis=0)
        options, won = options[hopeful], won[:, hopeful]
    best = options[won.sum(axis=0).argmax()]
    if best == played:
        return 0.0
    before, after = wins(np.array([played, best]), range(playouts, 2 * playouts)).sum(axis=0)
    return float(after - before) / WHOLE / playouts


def regret(
    setup: Setup,
    player: str = "shrewd",
    deals: int = DEALS,
    playouts: int = PLAYOUTS,
    *,
    seed: int = 1,
    jobs: int | None = None,
    budget: Budget | None = None,
) -> Regret | None:
    """In each deal, one flip and one other choice stand for their kind. None if the budget ends."""
    limits = budget or Budget()

    def given_away(_: int, index: int) -> list[float] | None:
        rng, losses = np.random.default_rng([seed % 2**64, index]), []
        turns = turns_of(Simulation(setup, (player,) * setup.seats, seed).deals(index), None, ())
        choices = [turn for turn in turns if turn.before.seat == 0 and len(turn.options) > 1]
        for flips in (True, False):
            kind = [choice for choice in choices if _is_among_flips(choice) == flips]
            choice = kind[rng.integers(len(kind))] if kind else None
            stream = int(rng.integers(2**62))
            losses.append(
                len(kind) * _gain(choice, player, playouts, stream, limits) if choice else 0
            )
        return None if limits.stopped else losses

    def progress(done: int) -> Record:
        return record("khrendiki-playing-out", done=done, total=deals)

    found = map_in_order(given_away, range(deals), range(thread_count(jobs)), limits, progress)
    if len(found) < deals:
        return None
    flips, others = np.array(found).T
    total, of_flips, of_others = (
        sample_mean(lost, (-1, 1)) for lost in (flips + others, flips, others)
    )
    return Regret(total, of_flips, of_others, deals, playouts)


def _is_among_flips(turn: Turn) -> bool:
    return all(Action.unpacked(group[0]).verb == "flip" for group in turn.options)
