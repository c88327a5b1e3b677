"""`mc:N`: it deals the unseen cards afresh many times, and tries its options in each such world."""

from podarki.solvers.kernels import Ints, Struct, inline, inner, leading_zeros, raised, random_bits
from podarki.solvers.khrendiki.actions import FLIP
from podarki.solvers.khrendiki.dealing import redeal_unseen
from podarki.solvers.khrendiki.endgame import play_perfectly
from podarki.solvers.khrendiki.engine import (
    is_endgame,
    list_actions,
    merge_alike,
    play,
    stock_size,
    vacated_by,
    verb_of,
)
from podarki.solvers.khrendiki.judgement import NO_ACTION, chance_after
from podarki.solvers.khrendiki.mind import merit, worth
from podarki.solvers.khrendiki.shrewd_player import shrewd_action
from podarki.solvers.khrendiki.simple_players import greedy_action

TO_THE_END = -1


@inline
def imagine(mind: Struct, deal: Struct, luck: int) -> None:
    """Make `mind.world` one of the deals that the player to act cannot tell from this one."""
    mind.world = deal
    mind.world.luck = luck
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


@inline
def _simulate(mind: Struct, action: int) -> float:
    seat, horizon = mind.world.seat, stock_size(mind.world) - int(mind.tune[0])
    # The network knows nothing of matches.
    try_out(mind, action, TO_THE_END if mind.in_match or horizon <= mind.tune[1] else horizon)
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


@inner
def _add_first_impressions(mind: Struct, deal: Struct, count: int, weight: float) -> None:
    """Add the network's view of each option to its sum. It has none of flips."""
    favourite = shrewd_action(deal, mind.choices, mind.judge)
    best = 0.0
    if verb_of(favourite) != FLIP:
        best = chance_after(mind.judge, deal, deal.seat, favourite)
    for index in range(count):
        action = mind.options.actions[index]
        if action == favourite:
            continue
        if FLIP in (verb_of(action), verb_of(favourite)):
            mind.sums[index] -= weight * mind.tune[3]
        else:
            mind.sums[index] -= weight * (best - chance_after(mind.judge, deal, deal.seat, action))


@inner
def _sample_worlds(mind: Struct, deal: Struct, count: int, worlds: int, flag: Ints) -> float:
    """Try every option in the same worlds. Returns how far apart the results lay."""
    worst, best = 1.0, 0.0
    for _ in range(worlds):
        if raised(flag):
            break
        imagine(mind, deal, random_bits(deal))
        for index in range(count):
            result = _simulate(mind, mind.options.actions[index])
            mind.sums[index] += result
            worst, best = min(worst, result), max(best, result)
    return abs(best - worst)


@inner
def monte_carlo_action(deal: Struct, mind: Struct, simulations: int, flag: Ints) -> int:
    # 1. Actions with the same effect are one option.
    count = merge_alike(deal, mind.options, list_actions(deal, mind.options))
    if count > 1 and is_endgame(deal):
        count = _solve_options(mind, deal, count)
    if count == 1:
        return int(mind.options.actions[0])

    # 2. The network's view counts as so many simulations, and spares those of the hopeless.
    for index in range(count):
        mind.sums[index] = 0.0
    _add_first_impressions(mind, deal, count, mind.tune[2])
    kept = min(count, int(mind.tune[4]))
    _keep_best(mind, count, kept)
    count = kept

    # 3. Successive halving: each round drops the worse half.
    while count > 1:
        rounds = 64 - leading_zeros(count - 1)
        worlds = simulations // (rounds * count)
        simulations -= worlds * count
        _sample_worlds(mind, deal, count, worlds, flag)
        _keep_best(mind, count, (count + 1) // 2)
        count = (count + 1) // 2
    return int(mind.options.actions[0])
