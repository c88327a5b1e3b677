"""`mc:N`, who races its options in samples of the unseen cards, as `shrewd` does in an ending.

`choose` gives the action of any of our players.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from podarki.solvers.kernels.bits import lowest_bit, popcount, random_bits, set_bits, stream_for
from podarki.solvers.kernels.jit import inline, inner, jit, raised
from podarki.solvers.kernels.structs import Ints, Struct, array
from podarki.solvers.khrendiki import endings, shrewd, simple_players, steps
from podarki.solvers.khrendiki.match import TABLE_DEALS, Match, survival_table, utility
from podarki.solvers.khrendiki.outlook import Doubles
from podarki.solvers.khrendiki.rules import Setup
from podarki.solvers.khrendiki.shrewd import MOST_OPTIONS, NO_ACTION, ValueNetwork
from podarki.solvers.khrendiki.simple_players import GREEDY, GUIDE, LEVEL, PIPS, SHREWD
from podarki.solvers.khrendiki.steps import ActionList, DealState
from podarki.solvers.learning import Floats

_HORIZON = 8
"""Cards off the stock, about three captures, after which the network evaluates. Playing to the end
is slower and noisier."""
_PRIOR_WEIGHTS = np.minimum(100, 2 + np.arange(46) ** 2 / 6)
"""By the stock: the network's view of an option counts as so many samples. One sample of a
difference errs by 0.2 or 0.3; the network by 0.02 early in a deal, and by 0.09 in an ending."""
_SPREAD = 0.35
"""An option is dropped once it trails by this much times the root of the samples to come."""
_FLIP_PRIOR_FACTOR, _FLIP_SPREAD = 8, 0.2
"""Flips differ far less than captures do, and the network knows better by how much."""
_FLIP_SAMPLES_A_SIMULATION = 3
"""Most samples hide no line, and cost next to nothing."""
_LAST_REFILL = 3
"""With no more in the stock, the network errs by 0.1 or more, so a rollout goes on to the end."""
_LEAST_RANGE = 1e-6
"""Keeps the network's order of the options when the samples show no spread."""

_SHREWD_SIMULATIONS, _SHREWD_FLIP_SIMULATIONS = 36, 4
_DECIDED, _DECISIVE_LEAD = 0.03, 1.5
"""`shrewd` saves its samples where the chance is this near to 0 or 1, or the lead this large."""
_FEWEST_ROLLOUTS = 100
"""Fewer do worse in an ending than `shrewd`'s solved samples."""


class Context(Struct):
    network: ValueNetwork
    choices: ActionList
    options: ActionList  # of the decision in hand
    priors: Doubles = array(MOST_OPTIONS)  # each times its weight
    sums: Doubles = array(MOST_OPTIONS)
    solving: bool  # whether samples are solved, for the deal, or else rolled out, for the aim
    sample: DealState  # one guess at the unseen cards
    rollout: DealState  # one action tried in that sample


@lru_cache(maxsize=16)
def _survival(setup: Setup) -> Floats:
    return survival_table(setup, shrewd.sampled_deals(setup, TABLE_DEALS))


def new_context(setup: Setup, match: Match | None) -> Context:
    """A context that plays for this match, or else for the deal alone."""
    context = Context.aligned_zeros(1)[0]
    shrewd.load_network(context.network, setup)
    if match is not None:
        aim = context.network.solver.aim
        aim.in_match, aim.match, aim.survival[:] = True, match.as_struct(), _survival(setup)
    return context


def context_for(players: Sequence[int], setup: Setup, match: Match | None) -> Context | None:
    """None if no player needs one. Kernels are then compiled without the search, far sooner."""
    if not any(map(simple_players.asks_network, players)):
        return None
    return new_context(setup, match if max(players) > 0 else None)


@inner
def roll_out(context: Context, rollout: DealState, action: int) -> None:
    """Play the action, and go on by the networks in every seat.

    It stops at the first capture past the horizon. The network cannot evaluate a match, so there
    it runs to the end of the deal.
    """
    horizon = 0 if context.network.solver.aim.in_match else steps.stock_size(rollout) - _HORIZON
    while True:
        steps.play(rollout, action)
        past_horizon = _LAST_REFILL < steps.stock_size(rollout) <= horizon
        if rollout.over or (past_horizon and steps.vacated_by(action)):
            return
        action = shrewd.playout_action(rollout, context.choices, context.network)


@inner
def _simulate(context: Context, action: int, among_flips: bool) -> float:
    network, sample, rollout = context.network, context.sample, context.rollout
    context.rollout = sample
    if context.solving:
        steps.play(rollout, action)
        return endings.solve(network.solver, rollout, sample.seat, endings.BY_RESULT)
    if among_flips and steps.stock_size(sample) > _LAST_REFILL:
        # Always for the deal: a line is as welcome on the mountain.
        return shrewd.chance_after_line(network, sample, action)
    roll_out(context, rollout, action)
    if not rollout.over:
        return shrewd.chance_after(network, rollout, sample.seat, NO_ACTION)
    if among_flips:
        return steps.share_of(rollout, sample.seat)
    result = utility(network.solver.aim, rollout, sample.seat)
    return result + endings.tie_break(rollout, sample.seat)


@inner
def _keep_close(context: Context, count: int, unit: float, reach: float) -> int:
    """Keep the options that trail the best by `reach` at most. It and the priors are in `unit`s."""
    options, priors, sums = context.options.actions, context.priors, context.sums
    best, kept = -np.inf, 0
    for index in range(count):
        best = max(best, sums[index] + unit * priors[index])
    for index in range(count):
        is_close = sums[index] + unit * priors[index] >= best - unit * reach
        options[kept], priors[kept], sums[kept] = options[index], priors[index], sums[index]
        kept += is_close
    return kept


@inner
def _race(
    deal: DealState, context: Context, count: int, simulations: int, among_flips: bool, flag: Ints
) -> int:
    """All the options meet the same samples, until one is left or the simulations are spent."""
    sample, spread = context.sample, _FLIP_SPREAD if among_flips else _SPREAD
    # A deal moves the chance in a match only so far, which the samples must show.
    for_match = context.network.solver.aim.in_match and not (context.solving or among_flips)
    worst, best, unit = np.inf, -np.inf, _LEAST_RANGE if for_match else 1.0
    unseen = steps.unseen_cards(deal, deal.seat)
    context.sample, rotations = deal, 0
    for index in range(count):
        context.sums[index] = 0.0
    # `shrewd` takes its stream from what it sees, so that a position has one answer.
    sample.rng = stream_for(unseen, 0) if context.solving else random_bits(deal)
    while simulations >= count and not raised(flag):
        count = _keep_close(context, count, unit, spread * np.sqrt(simulations / 2))
        if count == 1:
            break
        if rotations:
            steps.rotate_unseen(sample)
        else:
            steps.redeal_unseen(sample)
        rotations = rotations - 1 if rotations else popcount(unseen) - 1
        simulations -= count
        for index in range(count if not among_flips or shrewd.hides_line(sample) else 0):
            result = _simulate(context, context.options.actions[index], among_flips)
            context.sums[index] += result
            worst, best = min(worst, result), max(best, result)
        unit = max(unit, best - worst) if for_match else unit
    _keep_close(context, count, unit, 0.0)
    return int(context.options.actions[0])


@inner
def _search_flips(deal: DealState, context: Context, simulations: int, flag: Ints) -> int:
    network, count = context.network, 0
    favourite, outlook = shrewd.rate_flips(deal, network), network.outlook
    may_finish_line = outlook.flip_chances[outlook.dearest_flips[0]] > 0
    if context.solving and not (may_finish_line and abs(outlook.lead) < _DECISIVE_LEAD):
        return steps.flipping(favourite)
    weight = _FLIP_PRIOR_FACTOR * _PRIOR_WEIGHTS[steps.stock_size(deal)]
    for cell in set_bits(deal.down):
        context.options.actions[count] = steps.flipping(cell)
        context.priors[count] = weight * shrewd.flip_scale(network) * network.flip_outputs[cell]
        count += 1
    return _race(deal, context, count, _FLIP_SAMPLES_A_SIMULATION * simulations, True, flag)


@inner
def _solve_options(deal: DealState, context: Context, count: int) -> int:
    """The best action of an endgame; `NO_ACTION` if each loses to best play."""
    solver, best, choice = context.network.solver, -np.inf, NO_ACTION
    for action in context.options.actions[:count]:
        end = endings.play_perfectly(solver, deal, action)
        result = utility(solver.aim, end, deal.seat)
        merit = result + endings.tie_break(end, deal.seat)
        if result > 0 and merit > best:
            best, choice = merit, action
    return choice


@inner
def _search_options(deal: DealState, context: Context, simulations: int, flag: Ints) -> int:
    """Actions with the same effect are one option, and so are the flips."""
    options, network, aim = context.options, context.network, context.network.solver.aim
    count = shrewd.list_options(deal, options, network)
    if count == 1:
        return int(options.actions[0])
    solved = _solve_options(deal, context, count) if steps.is_endgame(deal) else NO_ACTION
    if solved != NO_ACTION:
        return solved
    favourite = shrewd.rate_options(deal, options, count, network)
    if context.solving and not _DECIDED < network.chances[favourite] < 1 - _DECIDED:
        return int(options.actions[favourite])
    # The network plays for the deal, which says little on the mountain.
    foot = aim.match.target - aim.match.mountain
    climbing = aim.in_match and not context.solving and aim.match.totals[deal.seat] == foot
    weight = _PRIOR_WEIGHTS[steps.stock_size(deal)] / (3 if climbing else 1)
    for index in range(count):
        context.priors[index] = weight * network.chances[index]
    return _race(deal, context, count, simulations, False, flag)


@inline
def shrewd_searches(deal: DealState) -> bool:
    """The beats and the last flips of an ending for two: a few points decide, few cards hide."""
    stock, is_plain = steps.stock_size(deal), deal.seats == 2 and shrewd.flips_share_out_lines(deal)
    return is_plain and (stock == 0 if deal.down else 0 < stock <= endings.ENDING_STOCK)


@inner
def _searched_action(deal: DealState, context: Context, simulations: int, flag: Ints) -> int:
    """That of `shrewd`, for no simulations."""
    has_few = simulations < _FEWEST_ROLLOUTS and not context.network.solver.aim.in_match
    context.solving = (has_few or not simulations) and shrewd_searches(deal)
    if context.solving:
        simulations = _SHREWD_FLIP_SIMULATIONS if deal.down else _SHREWD_SIMULATIONS
    searches_flips = shrewd.flips_share_out_lines(deal)
    if searches_flips and shrewd.must_flip(deal):
        action = steps.flipping(lowest_bit(deal.down))  # Any one: the search rates them all.
    else:
        action = _search_options(deal, context, simulations, flag)
    if searches_flips and shrewd.has_rival_flips(deal, action):
        return _search_flips(deal, context, simulations, flag)
    return action


@inner
def _other_choice(
    player: int, deal: DealState, choices: ActionList, context: Context | None, flag: Ints
) -> int:
    if context is not None:
        if player > 0 or (player == SHREWD and shrewd_searches(deal)):
            return _searched_action(deal, context, max(0, player), flag)
        if player == SHREWD:
            return shrewd.network_action(deal, choices, context.network)
        if GUIDE < player < LEVEL:
            return shrewd.level_action(deal, choices, context.network, LEVEL - player)
    return simple_players.simple_action(player, deal, choices)


@inline
def choose(
    player: int, deal: DealState, choices: ActionList, context: Context | None, flag: Ints
) -> int:
    if PIPS <= player <= GREEDY:
        return simple_players.greedy_action(deal, choices, player)
    return _other_choice(player, deal, choices, context, flag)


@jit
def choose_seeded(
    player: int,
    deal: DealState,
    choices: ActionList,
    context: Context | None,
    seed: int,
    flag: Ints,
) -> int:
    deal.rng = stream_for(seed, 0)
    return choose(player, deal, choices, context, flag)
