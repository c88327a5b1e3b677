"""`mc:N`: it deals the unseen cards afresh many times, and tries its options in each such world."""

from podarki.solvers.kernels import Ints, Struct, inline, inner, leading_zeros, raised, random_bits
from podarki.solvers.khrendiki.dealing import redeal_unseen
from podarki.solvers.khrendiki.endgame import is_endgame, play_perfectly
from podarki.solvers.khrendiki.engine import (
    list_actions,
    merge_alike,
    play,
    stock_size,
    vacated_by,
)
from podarki.solvers.khrendiki.judgement import NO_ACTION, chance_after
from podarki.solvers.khrendiki.mind import merit, worth
from podarki.solvers.khrendiki.shrewd_player import shrewd_action
from podarki.solvers.khrendiki.simple_players import greedy_action

_HORIZON = 2
_FULL_PLAY_STOCK = 3
_HEAD_START = 0.1


@inline
def imagine(mind: Struct, deal: Struct, luck: int) -> None:
    """Make `mind.world` one of the deals that the player to act cannot tell from this one."""
    mind.world = deal
    mind.world.luck = luck
    redeal_unseen(mind.world)


@inner
def _simulate(mind: Struct, action: int) -> float:
    """What the action is worth in `mind.world`, to a shrewd player among greedy ones."""
    mind.trial = mind.world
    trial, seat = mind.trial, mind.world.seat
    horizon = stock_size(trial) - mind.tune[0]
    may_stop = not mind.in_match and horizon > mind.tune[1]
    while True:
        play(trial, action)
        if trial.over:
            return merit(mind, trial, seat)
        if may_stop and vacated_by(action) and stock_size(trial) <= horizon:
            return chance_after(mind.judge, trial, seat, NO_ACTION)
        if trial.seat == seat and not mind.tune[3]:
            action = shrewd_action(trial, mind.choices, mind.judge)
        else:
            action = greedy_action(trial, mind.choices, True)


@inline
def _keep_best(mind: Struct, count: int, kept: int) -> None:
    """Bring the options with the highest sums to the front. Equal ones keep their order."""
    sums, actions = mind.sums, mind.options.actions
    for place in range(kept):
        for other in range(count - 1, place, -1):
            if sums[other] > sums[other - 1]:
                sums[other], sums[other - 1] = sums[other - 1], sums[other]
                actions[other], actions[other - 1] = actions[other - 1], actions[other]


@inline
def _solve_options(mind: Struct, deal: Struct, count: int) -> int:
    """Keep the best option of an endgame; or all of them, if each loses to best play."""
    imagine(mind, deal, 0)
    hope = False
    for index in range(count):
        mind.trial = mind.world
        play(mind.trial, mind.options.actions[index])
        play_perfectly(mind, mind.trial, deal.seat)
        mind.sums[index] = merit(mind, mind.trial, deal.seat)
        hope |= worth(mind, mind.trial, deal.seat) > 0
    _keep_best(mind, count, 1)
    return 1 if hope else count


@inner
def monte_carlo_action(deal: Struct, mind: Struct, simulations: int, flag: Ints) -> int:
    # 1. Actions with the same effect are one option.
    options = mind.options.actions
    count = merge_alike(deal, mind.options, list_actions(deal, mind.options))
    if count > 1 and is_endgame(deal):
        count = _solve_options(mind, deal, count)
    if count == 1:
        return int(options[0])

    # 2. What `shrewd` would do starts ahead, so that noise alone does not overrule it.
    favourite = shrewd_action(deal, mind.choices, mind.judge)
    for index in range(count):
        mind.sums[index] = mind.tune[2] if options[index] == favourite else 0.0

    # 3. Successive halving: each round drops the worse half. All options meet the same worlds.
    while count > 1:
        rounds = 64 - leading_zeros(count - 1)
        worlds = simulations // (rounds * count)
        simulations -= worlds * count
        for _ in range(worlds):
            if raised(flag):
                break
            imagine(mind, deal, random_bits(deal))
            for index in range(count):
                mind.sums[index] += _simulate(mind, options[index])
        _keep_best(mind, count, (count + 1) // 2)
        count = (count + 1) // 2
    return int(options[0])
