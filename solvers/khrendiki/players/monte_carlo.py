"""`mc:N`: it deals the unseen cards afresh many times, and tries its options in each such world."""

from podarki.solvers.kernels.bits import leading_zeros
from podarki.solvers.kernels.jit import Ints, Struct, inline, inner, raised
from podarki.solvers.kernels.rng import random_bits
from podarki.solvers.khrendiki.actions import FLIP
from podarki.solvers.khrendiki.core.dealing import redeal_unseen
from podarki.solvers.khrendiki.core.rules import (
    is_endgame,
    list_actions,
    merge_alike,
    play,
    stock_size,
    vacated_by,
    verb_of,
)
from podarki.solvers.khrendiki.network.value import NO_ACTION, chance_after
from podarki.solvers.khrendiki.players.context import merit, worth
from podarki.solvers.khrendiki.players.endgame import play_perfectly
from podarki.solvers.khrendiki.players.shrewd import shrewd_action
from podarki.solvers.khrendiki.players.simple import greedy_action

TO_THE_END = -1

_HORIZON = 8
"""Cards off the stock, about three captures, after which the network judges. Five or eleven win as
often at 1,000 simulations; playing to the end is slower and noisier."""
_IMPRESSION = 40
"""The network's view of an option counts as so many simulations: it errs by about 0.03, where one
simulation of a difference errs by 0.2."""
_OTHER_FLIP = 0.025
"""Flips differ so little that, with less of a handicap, noise overrules `shrewd` at a loss."""
_SIMULATIONS_AN_OPTION = 25
"""With fewer than this for each, it pays to drop the options that the network likes least."""
_PILOT_WORLDS = 8
_LEAST_STAKES = 1e-6
"""Keeps the network's order of the options when the pilot finds nothing at stake."""


@inline
def imagine(mind: Struct, deal: Struct, rng: int) -> None:
    """Make `mind.world` one of the deals that the player to act cannot tell from this one."""
    mind.world = deal
    mind.world.rng = rng
    redeal_unseen(mind.world)


@inner
def try_out(mind: Struct, action: int, horizon: int) -> None:
    """Play `mind.world` on from this action into `mind.trial`, as `shrewd` among `greedy` ones.

    It stops at the first capture that leaves no more than `horizon` cards in the stock.
    """
    mind.trial = mind.world
    trial, seat = mind.trial, mind.world.seat
    while True:
        play(trial, action)
        if trial.over or (vacated_by(action) and stock_size(trial) <= horizon):
            return
        if trial.seat == seat:
            action = shrewd_action(trial, mind.choices, mind.judge)
        else:
            action = greedy_action(trial, mind.choices, True)


@inner
def _simulate(mind: Struct, action: int) -> float:
    seat, horizon = mind.world.seat, stock_size(mind.world) - _HORIZON
    # The network knows nothing of matches.
    try_out(mind, action, TO_THE_END if mind.in_match or horizon <= 0 else horizon)
    if mind.trial.over:
        return merit(mind, mind.trial, seat)
    return chance_after(mind.judge, mind.trial, seat, NO_ACTION)


@inline
def _keep_best(mind: Struct, count: int, kept: int) -> None:
    """Bring the options with the highest sums to the front. Equal ones keep their order."""
    sums, actions = mind.sums, mind.options.actions
    for place in range(kept):
        for other in range(count - 1, place, -1):
            if sums[other] > sums[other - 1]:
                sums[other], sums[other - 1] = sums[other - 1], sums[other]
                actions[other], actions[other - 1] = actions[other - 1], actions[other]


@inner
def _solve_options(mind: Struct, deal: Struct, count: int) -> int:
    """Keep the best option of an endgame; or all of them, if each loses to best play."""
    imagine(mind, deal, 0)
    hope = False
    for index in range(count):
        play_perfectly(mind, mind.options.actions[index])
        mind.sums[index] = merit(mind, mind.trial, deal.seat)
        hope |= worth(mind, mind.trial, deal.seat) > 0
    _keep_best(mind, count, 1)
    return 1 if hope else count


@inline
def _stakes(mind: Struct, deal: Struct, action: int) -> float:
    """How far this deal can move the chance in the match, by a few playouts."""
    worst, best = 1.0, 0.0
    for _ in range(_PILOT_WORLDS):
        imagine(mind, deal, random_bits(deal))
        result = _simulate(mind, action)
        worst, best = min(worst, result), max(best, result)
    return best - worst + _LEAST_STAKES


@inner
def _first_impressions(
    mind: Struct, deal: Struct, count: int, favourite: int, weight: float
) -> None:
    """Start each sum at how far the network puts the option behind `shrewd`'s favourite."""
    best = 0.0
    if verb_of(favourite) != FLIP:
        best = chance_after(mind.judge, deal, deal.seat, favourite)
    for index in range(count):
        action = mind.options.actions[index]
        if action == favourite:
            behind = 0.0
        elif verb_of(action) == FLIP or verb_of(favourite) == FLIP:
            behind = _OTHER_FLIP
        else:
            behind = best - chance_after(mind.judge, deal, deal.seat, action)
        mind.sums[index] = -weight * behind


@inner
def monte_carlo_action(deal: Struct, mind: Struct, simulations: int, flag: Ints) -> int:
    # 1. Actions with the same effect are one option. An endgame is solved.
    options = mind.options.actions
    count = merge_alike(deal, mind.options, list_actions(deal, mind.options))
    if count > 1 and is_endgame(deal):
        count = _solve_options(mind, deal, count)
    if count == 1:
        return int(options[0])

    # 2. The network speaks first. In a match, whose playouts are noisier, it counts double.
    favourite, weight = shrewd_action(deal, mind.choices, mind.judge), float(_IMPRESSION)
    if mind.in_match and simulations > 4 * _PILOT_WORLDS:
        weight *= 2 * _stakes(mind, deal, favourite)
        simulations -= _PILOT_WORLDS
    _first_impressions(mind, deal, count, favourite, weight)
    kept = min(count, max(2, simulations // _SIMULATIONS_AN_OPTION))
    _keep_best(mind, count, kept)
    count = kept

    # 3. Successive halving: each round drops the worse half. All options meet the same worlds.
    while count > 1:
        rounds = 64 - leading_zeros(count - 1)
        worlds = simulations // (rounds * count)
        simulations -= worlds * count
        while worlds and not raised(flag):
            imagine(mind, deal, random_bits(deal))
            for index in range(count):
                mind.sums[index] += _simulate(mind, options[index])
            worlds -= 1
        _keep_best(mind, count, (count + 1) // 2)
        count = (count + 1) // 2
    return int(options[0])
