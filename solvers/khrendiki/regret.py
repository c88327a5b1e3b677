"""What a player gives away in a deal by his own choices, as plain playouts show it.

A better action is sought on one sample and scored on another, so noise cannot pass for a gain. It
shares nothing with the networks but the play that follows, and so finds faults that a best
response, which learns with the same features, cannot. Like that, it is a bound from below.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.budget import Budget, thread_count
from podarki.solvers.estimates import Estimate, mean
from podarki.solvers.khrendiki.advice import alike_actions
from podarki.solvers.khrendiki.deal import Deal, shuffled_deck
from podarki.solvers.khrendiki.position import Position
from podarki.solvers.khrendiki.rollouts import OptionRollouts
from podarki.solvers.khrendiki.rules import Action, Setup
from podarki.solvers.khrendiki.simulation import WHOLE, Simulation, shares_of
from podarki.solvers.parallel import map_in_order
from podarki.solvers.records import Record, record

DEALS = 400
PLAYOUTS = 8000


@dataclass(frozen=True)
class Regret:
    """Each estimate is of one seat's chance, summed over its choices in a deal."""

    total: Estimate
    flips: Estimate
    """By the choices among flips alone."""
    others: Estimate
    deals: int
    playouts: int
    """Of each action, to choose; and as many again, to score."""


class _Choice(NamedTuple):
    position: Position
    options: list[int]
    """Packed, the one that was played first."""


def _choices(setup: Setup, player: str, seed: int, index: int) -> list[_Choice]:
    """Those of seat 0, in a deal where every seat has this player."""
    game = Simulation(setup, (player,) * setup.seats, seed, keep_actions=True)
    actions = map(Action.unpacked, game.play(range(index, index + 1), Budget())["actions"].tolist())
    deal, choices = Deal(setup, shuffled_deck(setup, seed, index), index % setup.seats), []
    for action in actions:
        if deal.seat == 0 and len(groups := alike_actions(deal.position())) > 1:
            groups.sort(key=lambda group: action not in map(Action.unpacked, group))
            choices.append(_Choice(deal.position(), [group[0] for group in groups]))
        deal = deal.play(action)
    return choices


def _gain(choice: _Choice, player: str, playouts: int, seed: int, budget: Budget) -> float:
    def leads(options: list[int], samples: range) -> NDArray[np.float64]:
        """By sample, of each option over the first."""
        seated = (player,) * choice.position.setup.seats
        rollouts = OptionRollouts(choice.position, None, options, seated, seed, skips_ties=True)
        wins = shares_of(rollouts.run(samples, budget)["deal_winners"], 0) / WHOLE
        return np.asarray(wins - wins[:, :1])

    best = int(leads(choice.options, range(playouts)).sum(axis=0).argmax())
    if best == 0:
        return 0.0
    fresh = leads([choice.options[0], choice.options[best]], range(playouts, 2 * playouts))
    return float(fresh[:, 1].sum()) / playouts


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
        choices = _choices(setup, player, seed, index)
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
        mean(float(losses.sum()), float(losses @ losses), deals, (-1, 1))
        for losses in (flips + others, flips, others)
    )
    return Regret(total, of_flips, of_others, deals, playouts)


def _is_among_flips(choice: _Choice) -> bool:
    return all(Action.unpacked(option).verb == "flip" for option in choice.options)
