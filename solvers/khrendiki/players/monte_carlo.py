"""`mc:N`: it samples the unseen cards many times, and rolls out its options in each sample."""

from podarki.solvers.kernels.bits import leading_zeros, random_bits
from podarki.solvers.kernels.jit import inline, inner, raised
from podarki.solvers.kernels.structs import Ints
from podarki.solvers.khrendiki.core import rules
from podarki.solvers.khrendiki.core.dealing import redeal_unseen
from podarki.solvers.khrendiki.core.rules import DealState
from podarki.solvers.khrendiki.network.value import NO_ACTION, chance_after
from podarki.solvers.khrendiki.players.context import Context, tie_broken_utility, utility
from podarki.solvers.khrendiki.players.endgame import play_perfectly
from podarki.solvers.khrendiki.players.shrewd import list_options, rate_options, shrewd_action

_HORIZON = 8
"""Cards off the stock, about three captures, after which the network evaluates. Playing to the end
is slower and noisier."""
_PRIOR_WEIGHT = 60
"""The network's view of an option counts as so many simulations: it errs by about 0.025, where one
simulation of a difference errs by 0.2."""
_SIMULATIONS_AN_OPTION = 25
"""With fewer than this for each, it pays to drop the options that the network likes least."""
_PILOT_SAMPLES = 8
_LEAST_RANGE = 1e-6
"""Keeps the network's order of the options when the pilot finds no spread."""


@inline
def determinize(context: Context, deal: DealState, rng: int) -> None:
    """Make `context.sample` one of the deals that the player to act cannot tell from this one."""
    context.sample = deal
    context.sample.rng = rng
    redeal_unseen(context.sample)


@inner
def roll_out(context: Context, action: int) -> None:
    """Play `context.sample` on into `context.rollout`, with `shrewd` in every seat.

    It stops at the first capture past the horizon. The network cannot evaluate a match, so there
    it runs to the end of the deal.
    """
    context.rollout = context.sample
    rollout = context.rollout
    horizon = 0 if context.in_match else rules.stock_size(rollout) - _HORIZON
    while True:
        rules.play(rollout, action)
        if rollout.over or (rules.vacated_by(action) and 0 < horizon >= rules.stock_size(rollout)):
            return
        action = shrewd_action(rollout, context.choices, context.network)


@inner
def _simulate(context: Context, action: int) -> float:
    roll_out(context, action)
    if context.rollout.over:
        return tie_broken_utility(context, context.rollout, context.sample.seat)
    return chance_after(context.network, context.rollout, context.sample.seat, NO_ACTION)


@inline
def _keep_best(context: Context, count: int, kept: int) -> None:
    """Bring the options with the highest sums to the front. Equal ones keep their order."""
    sums, actions = context.sums, context.options.actions
    for place in range(kept):
        for other in range(count - 1, place, -1):
            if sums[other] > sums[other - 1]:
                sums[other], sums[other - 1] = sums[other - 1], sums[other]
                actions[other], actions[other - 1] = actions[other - 1], actions[other]


@inner
def _solve_options(context: Context, deal: DealState, count: int) -> int:
    """Keep the best option of an endgame; or all of them, if each loses to best play."""
    determinize(context, deal, 0)
    can_win = False
    for index in range(count):
        play_perfectly(context, context.options.actions[index])
        context.sums[index] = tie_broken_utility(context, context.rollout, deal.seat)
        can_win |= utility(context, context.rollout, deal.seat) > 0
    _keep_best(context, count, 1)
    return 1 if can_win else count


@inline
def _utility_range(context: Context, deal: DealState, action: int) -> float:
    """How far this deal can move the chance in the match, by a few rollouts."""
    worst, best = 1.0, 0.0
    for _ in range(_PILOT_SAMPLES):
        determinize(context, deal, random_bits(deal))
        result = _simulate(context, action)
        worst, best = min(worst, result), max(best, result)
    return best - worst + _LEAST_RANGE


@inner
def monte_carlo_action(deal: DealState, context: Context, simulations: int, flag: Ints) -> int:
    # 1. Actions with the same effect are one option, and so are the flips: they differ too little
    # for simulations to tell. An endgame is solved.
    options, network = context.options.actions, context.network
    count = list_options(deal, context.options, network)
    if count > 1 and rules.is_endgame(deal):
        count = _solve_options(context, deal, count)
    if count == 1:
        return int(options[0])

    # 2. The network gives the priors. In a match, whose rollouts are noisier, it counts double.
    favourite = options[rate_options(deal, context.options, count, network)]
    for index in range(count):
        context.sums[index] = _PRIOR_WEIGHT * network.chances[index]
    if context.in_match and simulations > 4 * _PILOT_SAMPLES:
        scale = 2 * _utility_range(context, deal, favourite)
        simulations -= _PILOT_SAMPLES
        for index in range(count):
            context.sums[index] *= scale
    kept = min(count, max(2, simulations // _SIMULATIONS_AN_OPTION))
    _keep_best(context, count, kept)
    count = kept

    # 3. Successive halving: each round drops the worse half. All options meet the same samples.
    while count > 1:
        rounds = 64 - leading_zeros(count - 1)
        samples = simulations // (rounds * count)
        simulations -= samples * count
        while samples and not raised(flag):
            determinize(context, deal, random_bits(deal))
            for index in range(count):
                context.sums[index] += _simulate(context, options[index])
            samples -= 1
        _keep_best(context, count, (count + 1) // 2)
        count = (count + 1) // 2
    return int(options[0])
