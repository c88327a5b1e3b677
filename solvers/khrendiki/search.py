"""`mc:N`, who samples the unseen cards many times and rolls out its options in each sample.

An endgame, where nothing is hidden, is solved. `choose` gives the action of any of our players.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels.bits import leading_zeros, random_bits, stream_for
from podarki.solvers.kernels.jit import inline, inner, jit, raised
from podarki.solvers.kernels.structs import Ints, Struct, Structs, array
from podarki.solvers.khrendiki import steps
from podarki.solvers.khrendiki.guide import guide_action
from podarki.solvers.khrendiki.levels import TEMPERATURES, level_action
from podarki.solvers.khrendiki.match import Match, MatchState, enter_deal
from podarki.solvers.khrendiki.match_equity import TABLE_SHAPE, match_chance, survival_table
from podarki.solvers.khrendiki.rules import CELLS, Setup
from podarki.solvers.khrendiki.shrewd import (
    MOST_OPTIONS,
    NO_ACTION,
    ValueNetwork,
    chance_after,
    chance_after_line,
    flip_scale,
    flipping,
    flips_share_out_lines,
    has_rival_flips,
    hides_line,
    list_options,
    load_network,
    playout_action,
    rate_flips,
    rate_options,
    shrewd_action,
)
from podarki.solvers.khrendiki.simple_players import (
    GREEDY,
    GUIDE,
    LEVEL,
    PIPS,
    SHREWD,
    asks_network,
    greedy_action,
    simple_action,
)
from podarki.solvers.khrendiki.steps import ActionList, DealState
from podarki.solvers.learning import Floats

_ENDGAME_DEPTH = 16
"""Nine cards allow three captures, or four with a pair; each may follow two passes."""
_TIE_BREAK = 1e-9
"""So little that a point only decides between results that are otherwise equal."""
_HORIZON = 8
"""Cards off the stock, about three captures, after which the network evaluates. Playing to the end
is slower and noisier."""
_PRIOR_WEIGHT = 100
"""The network's view of an option counts as so many simulations: it errs by about 0.02, where one
simulation of a difference errs by 0.2."""
_FLIP_PRIOR_WEIGHT = 800
"""Likewise for a flip: 0.0025 against 0.07."""
_FLIP_SAMPLES_A_SIMULATION = 3
"""Most samples hide no line, and cost next to nothing."""
_CLOSE_FLIPS = 0.01
"""A flip that the network puts further than this behind the best is not tried."""
_SIMULATIONS_AN_OPTION = 25
"""With fewer than this for each, it pays to drop the options that the network likes least."""
_PILOT_SAMPLES = 8
_LEAST_RANGE = 1e-6
"""Keeps the network's order of the options when the pilot finds no spread."""


class _Frame(Struct):
    deal: DealState
    actions: Ints = array(MOST_OPTIONS)
    untried: int
    value: float
    end: DealState  # where the best action so far leads


class Context(Struct):
    network: ValueNetwork
    choices: ActionList
    options: ActionList  # of the decision in hand
    sums: NDArray[np.float64] = array(MOST_OPTIONS)
    sample: DealState  # one guess at the unseen cards
    rollout: DealState  # one action tried in that sample
    frames: Structs[_Frame] = array(_ENDGAME_DEPTH)
    match: MatchState
    next_match: MatchState
    survival: Floats = array(*TABLE_SHAPE)
    in_match: bool


def new_context(setup: Setup, match: Match | None) -> Context:
    """A context that plays for this match, or else for the deal alone."""
    context = Context.aligned_zeros(1)[0]
    load_network(context.network, setup)
    context.in_match = match is not None
    if match is not None:
        context.match, context.survival[:] = match.as_struct(), survival_table(setup)
    return context


@inner
def _utility(context: Context, deal: DealState, seat: int) -> float:
    """What a finished deal gives the seat: its chance in the match, or its share of the deal."""
    if not context.in_match:
        return steps.share_of(deal, seat)
    context.next_match = context.match
    enter_deal(context.next_match, deal)
    return match_chance(context.next_match, context.survival, seat)


@inline
def _tie_broken_utility(context: Context, deal: DealState, seat: int) -> float:
    """Ties go to the greater lead over the next seat, and then to the greater score."""
    mine, next_score = steps.score_of(deal, seat), steps.score_of(deal, (seat + 1) % deal.seats)
    return _utility(context, deal, seat) + _TIE_BREAK * (mine - next_score + mine / 1024)


@inline
def _open_frame(context: Context, frame: _Frame, seat: int) -> None:
    deal = frame.deal
    if deal.over:
        frame.untried, frame.value, frame.end = 0, _tie_broken_utility(context, deal, seat), deal
        return
    frame.untried = steps.merge_alike(
        deal, context.choices, steps.list_actions(deal, context.choices)
    )
    frame.value = -1.0 if deal.seat == seat else 2.0
    for index in range(frame.untried):
        frame.actions[index] = context.choices.actions[index]


@inner
def play_perfectly(context: Context, action: int) -> None:
    """Play `context.sample` on from this action into `context.rollout`, by minimax.

    In an endgame the tree is a few hundred positions at most, so nothing is pruned.
    """
    depth, seat = 0, context.sample.seat
    context.frames[0].deal = context.sample
    steps.play(context.frames[0].deal, action)
    _open_frame(context, context.frames[0], seat)
    while depth or context.frames[0].untried:
        frame = context.frames[depth]
        if frame.untried:
            frame.untried -= 1
            depth += 1
            child = context.frames[depth]
            child.deal = frame.deal
            steps.play(child.deal, frame.actions[frame.untried])
            _open_frame(context, child, seat)
        else:
            depth -= 1
            parent = context.frames[depth]
            if (frame.value > parent.value) == (parent.deal.seat == seat):
                parent.value, parent.end = frame.value, frame.end
    context.rollout = context.frames[0].end


@inline
def determinize(context: Context, deal: DealState, rng: int) -> None:
    """Make `context.sample` one of the deals that the player to act cannot tell from this one."""
    context.sample = deal
    context.sample.rng = rng
    steps.redeal_unseen(context.sample)


@inner
def roll_out(context: Context, action: int) -> None:
    """Play `context.sample` on into `context.rollout`, with `shrewd` in every seat.

    It stops at the first capture past the horizon. The network cannot evaluate a match, so there
    it runs to the end of the deal.
    """
    context.rollout = context.sample
    rollout = context.rollout
    horizon = 0 if context.in_match else steps.stock_size(rollout) - _HORIZON
    while True:
        steps.play(rollout, action)
        if rollout.over or (steps.vacated_by(action) and 0 < horizon >= steps.stock_size(rollout)):
            return
        action = playout_action(rollout, context.choices, context.network)


@inner
def _simulate(context: Context, action: int) -> float:
    roll_out(context, action)
    if context.rollout.over:
        return _tie_broken_utility(context, context.rollout, context.sample.seat)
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
        context.sums[index] = _tie_broken_utility(context, context.rollout, deal.seat)
        can_win |= _utility(context, context.rollout, deal.seat) > 0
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
def _halve(
    deal: DealState, context: Context, count: int, simulations: int, flips: bool, flag: Ints
) -> int:
    """Successive halving: each round drops the worse half. All options meet the same samples."""
    options, sample = context.options.actions, context.sample
    while count > 1:
        rounds = 64 - leading_zeros(count - 1)
        samples = simulations // (rounds * count)
        simulations -= samples * count
        while samples and not raised(flag):
            determinize(context, deal, random_bits(deal))
            for index in range(count):
                if not flips:
                    context.sums[index] += _simulate(context, options[index])
                elif hides_line(sample):
                    context.sums[index] += chance_after_line(
                        context.network, sample, options[index]
                    )
            samples -= 1
        _keep_best(context, count, (count + 1) // 2)
        count = (count + 1) // 2
    return int(options[0])


@inner
def _search_flips(deal: DealState, context: Context, simulations: int, flag: Ints) -> int:
    """Always for the deal: a line is as welcome on the mountain."""
    network, count = context.network, 0
    best = network.flip_outputs[rate_flips(deal, network)]
    for cell in range(CELLS):
        behind = (best - network.flip_outputs[cell]) * flip_scale(network)
        if deal.down >> cell & 1 and behind < _CLOSE_FLIPS:
            context.options.actions[count] = flipping(cell)
            context.sums[count] = -_FLIP_PRIOR_WEIGHT * behind
            count += 1
    return _halve(deal, context, count, _FLIP_SAMPLES_A_SIMULATION * simulations, True, flag)


@inner
def _search_options(deal: DealState, context: Context, simulations: int, flag: Ints) -> int:
    # Actions with the same effect are one option, and so are the flips. An endgame is solved.
    options, network = context.options.actions, context.network
    count = list_options(deal, context.options, network)
    if count > 1 and steps.is_endgame(deal):
        count = _solve_options(context, deal, count)
    if count == 1:
        return int(options[0])

    # The network gives the priors. In a match, whose rollouts are noisier, it counts double.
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
    return _halve(deal, context, kept, simulations, False, flag)


@inline
def _monte_carlo_action(deal: DealState, context: Context, simulations: int, flag: Ints) -> int:
    action = _search_options(deal, context, simulations, flag)
    if has_rival_flips(deal, action) and flips_share_out_lines(deal):
        return _search_flips(deal, context, simulations, flag)
    return action


def context_for(players: Sequence[int], setup: Setup, match: Match | None) -> Context | None:
    """None if no player needs one. Kernels are then compiled without the search, far sooner."""
    if not any(map(asks_network, players)):
        return None
    return new_context(setup, match if max(players) > 0 else None)


@inner
def _other_choice(
    player: int, deal: DealState, choices: ActionList, context: Context | None, flag: Ints
) -> int:
    if context is not None:
        if player > 0:
            return _monte_carlo_action(deal, context, player, flag)
        if player == SHREWD:
            return shrewd_action(deal, choices, context.network)
        if GUIDE < player < LEVEL:
            return level_action(deal, choices, context.network, TEMPERATURES[LEVEL - player - 1])
    if player < GUIDE:
        return guide_action(deal, choices, GUIDE - player)
    return simple_action(player, deal, choices)


@inline
def choose(
    player: int, deal: DealState, choices: ActionList, context: Context | None, flag: Ints
) -> int:
    if PIPS <= player <= GREEDY:
        return greedy_action(deal, choices, player == GREEDY)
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
