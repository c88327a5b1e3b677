"""How `shrewd` and the levels look one action ahead and ask a network. Searches play on so.

The value network estimates a seat's chance in the deal from what that seat can see. It is given
quiet positions only: the captures that are open to view are played out first. A second network
ranks the flips. `training.py` fits both by self-play, so the chance is one among equals.
"""

from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from podarki.solvers.kernels.bits import lowest_bit, popcount, set_bits
from podarki.solvers.kernels.jit import inline, inner, jit
from podarki.solvers.kernels.softmax import soft_choice
from podarki.solvers.kernels.structs import Struct, Structs, array
from podarki.solvers.khrendiki import steps
from podarki.solvers.khrendiki.endings import BY_SCORE, Solver, solve
from podarki.solvers.khrendiki.features import VALUE_ROWS, WEAK_OPPONENT, NextBeat, extract
from podarki.solvers.khrendiki.flips import FLIP_ROWS, Flips, describe_flips
from podarki.solvers.khrendiki.lookups import BOTH_JOKERS, plain_points
from podarki.solvers.khrendiki.match import SampledDeal
from podarki.solvers.khrendiki.network import UNITS, Features, add_feature, network_output, sigmoid
from podarki.solvers.khrendiki.outlook import (
    Doubles,
    Outlook,
    assess_lead,
    premiums_of,
    stake_of,
    weigh_sets,
)
from podarki.solvers.khrendiki.rules import CELLS, DRAW, FLIP, PASS, Setup
from podarki.solvers.khrendiki.simple_players import GREEDY, best_capture
from podarki.solvers.khrendiki.steps import NOBODY, ActionList, DealState, flipping
from podarki.solvers.learning import Floats, load_weights

WEIGHTS_FILE = Path(__file__).with_name("weights.npz")
NO_ACTION = -1
FLIP_UNIT = 0.1
"""What a unit of the flips' output adds to the chance in a level deal."""

MOST_OPTIONS = 64
"""Actions that differ in effect: the lines through each cell make 55 sets; add pairs and a draw."""
_FUTILE_STAKE, _FUTILE_STOCK = 0.65, 9
"""An option that takes so much less than another is not rated, while the stock has more cards.
Later the order of the last beats may be worth any points."""

_TEMPERATURES = np.array([2.0, 0.62, 0.29, 0.155, 0.085, 0.045, 0.018])
"""In chance, from level 1. They are fitted so that the levels are evenly spaced."""
_TEMPTING_POINTS = 10
"""So many more plain points make a capture e times as likely, as they tempt a beginner."""


class ValueNetwork(Struct):
    weights: Floats = array(VALUE_ROWS, UNITS)
    flip_weights: Floats = array(FLIP_ROWS, UNITS)
    units: Floats = array(UNITS)
    chances: Doubles = array(MOST_OPTIONS)  # of the options last rated
    features: Features  # of the position last evaluated
    certain: bool  # whether that position needed no network
    flips: Flips  # last rated
    flip_outputs: Doubles = array(CELLS)
    weak_opponent: bool
    afterstate: DealState
    flipped: DealState
    choices: ActionList
    next_beat: NextBeat
    outlook: Outlook
    solver: Solver


@cache
def _stored(name: str) -> Floats:
    return load_weights(WEIGHTS_FILE, name).astype(np.float32)


def load_network(network: ValueNetwork, setup: Setup) -> None:
    seats = "two" if setup.seats == 2 else "more"
    name = f"{seats}-any-time" if setup.rules.draw == "any-time" else seats
    network.weights[:], network.flip_weights[:] = _stored(name), _stored(f"{name}-flips")
    network.outlook.premiums[:] = premiums_of(setup.rules.triad, setup.rules.four)


@inner
def _play_plain_captures(deal: DealState, choices: ActionList) -> bool:
    """Returns whether there were any."""
    waited, captured = 0, False
    while not deal.over and waited < deal.seats:
        count = steps.list_beats(deal, deal.hands[deal.seat], choices)
        if deal.standing or count:
            steps.play(
                deal, best_capture(deal, choices, count, GREEDY) if count else steps.taking(deal)
            )
            waited, captured = 0, True
        elif deal.down or steps.stock_size(deal):
            break
        else:
            steps.end_turn(deal)
            waited += 1
    return captured


@inner
def chance_after(network: ValueNetwork, deal: DealState, seat: int, action: int) -> float:
    """The seat's chance after its action, or as things stand.

    The card that a flip or a draw brings stays unseen, and all flips count as the best one.
    """
    network.afterstate = deal
    afterstate, verb = network.afterstate, steps.verb_of(action)
    afterstate.rng = 0  # It breaks ties between captures, and a position must have one value.
    all_known = steps.is_endgame(deal)
    for owner in range(0 if all_known else afterstate.seats):
        afterstate.hands[owner] = steps.known_cards(deal, owner, seat)
    if action == DRAW:
        afterstate.top += 1
        afterstate.joker_flipped = False
        steps.end_turn(afterstate)
        afterstate.over = steps.has_run_out(afterstate)
    elif action != NO_ACTION and verb != FLIP:
        steps.play(afterstate, action)
    network.certain = all_known or afterstate.outright != NOBODY
    if afterstate.outright != NOBODY:
        return 1.0 if afterstate.outright == seat else 0.0
    if all_known:
        return solve(network.solver, afterstate, seat, BY_SCORE)
    quiet = afterstate.down != 0 and afterstate.standing == 0
    captured = not quiet and _play_plain_captures(afterstate, network.choices)
    declines_draw = verb == FLIP and steps.may_draw(deal)
    origin = declines_draw + 2 * (verb == DRAW) + 3 * (verb == PASS) + 4 * captured
    outlook, features = network.outlook, network.features
    assess_lead(afterstate, seat, action == DRAW, outlook)
    extract(afterstate, seat, origin + 8 * afterstate.over, outlook, network.next_beat, features)
    if network.weak_opponent:
        add_feature(features, WEAK_OPPONENT)
    return sigmoid(network_output(network.weights, features, network.units))


@inner
def rate_flips(deal: DealState, network: ValueNetwork) -> int:
    """Fill `network.flip_outputs` for two or more face-down cells, and return the best cell."""
    describe_flips(deal, network.outlook, network.flips)
    best, outputs = lowest_bit(deal.down), network.flip_outputs
    for cell in set_bits(deal.down):
        outputs[cell] = network_output(
            network.flip_weights, network.flips.features[cell], network.units
        )
        best = cell if outputs[cell] > outputs[best] else best
    return best


@inline
def flip_scale(network: ValueNetwork) -> float:
    """Right after `rate_flips`: what a unit of its output is worth. Close deals hang on more."""
    return FLIP_UNIT / (1 + network.outlook.lead**2)


@inline
def has_rival_flips(deal: DealState, action: int) -> bool:
    return steps.verb_of(action) == FLIP and popcount(deal.down) > 1


@inline
def _best_flip(deal: DealState, network: ValueNetwork) -> int:
    return flipping(rate_flips(deal, network) if popcount(deal.down) > 1 else lowest_bit(deal.down))


@inline
def hides_line(sample: DealState) -> bool:
    """If not, flips in any order lead to the same open field."""
    return steps.lined_cells(sample.field) != 0


@inner
def chance_after_line(network: ValueNetwork, sample: DealState, flip: int) -> float:
    """The mover's chance once this flip, and the best ones after it, have given someone a line.

    It looks at the face-down cards, so the deal must be a sample, and must hide a line.
    """
    network.flipped = sample
    deal = network.flipped
    steps.play(deal, flip)
    while not (deal.over or deal.standing):
        steps.play(deal, _best_flip(deal, network))
    if deal.over:
        return steps.share_of(deal, sample.seat)
    steps.play(deal, steps.taking(deal))
    return chance_after(network, deal, sample.seat, NO_ACTION)


@inline
def must_flip(deal: DealState) -> bool:
    has_joker = deal.secret[deal.seat] & BOTH_JOKERS
    return deal.down != 0 and not (deal.standing or has_joker or steps.may_draw(deal))


@inner
def list_options(deal: DealState, options: ActionList, network: ValueNetwork) -> int:
    """List the actions that differ in effect, but of the flips only the best."""
    if must_flip(deal):
        options.actions[0] = _best_flip(deal, network)
        return 1
    kept, has_flip = 0, False
    for index in range(steps.merge_alike(deal, options, steps.list_actions(deal, options))):
        action = options.actions[index]
        if steps.verb_of(action) == FLIP:
            if has_flip:
                continue
            action, has_flip = _best_flip(deal, network), True
        options.actions[kept] = action
        kept += 1
    return kept


@inner
def rate_options(deal: DealState, options: ActionList, count: int, network: ValueNetwork) -> int:
    """Fill `network.chances`, and return the index of the best option."""
    best = 0
    for index in range(count):
        network.chances[index] = chance_after(network, deal, deal.seat, options.actions[index])
        best = index if network.chances[index] > network.chances[best] else best
    return best


@inner
def _drop_futile(deal: DealState, options: ActionList, count: int, network: ValueNetwork) -> int:
    """Futility pruning. It spares the network a third of its work."""
    outlook, stakes, best, kept = network.outlook, network.chances, 0.0, 0
    assess_lead(deal, deal.seat, False, outlook)
    weigh_sets(outlook, deal.seat, outlook.leader)
    for index in range(count):
        taken = steps.cards_on(deal, steps.vacated_by(options.actions[index]))
        stakes[index] = stake_of(outlook, taken)
        best = max(best, stakes[index])
    for index in range(count):
        options.actions[kept] = options.actions[index]
        kept += stakes[index] > best - _FUTILE_STAKE
    return kept


@inline
def network_action(deal: DealState, options: ActionList, network: ValueNetwork) -> int:
    """That of `shrewd`, but for the endings that it searches."""
    count = list_options(deal, options, network)
    # What a joker is good for, and a card that may be drawn at any time, are in no stake.
    plain = not (deal.all_cards & BOTH_JOKERS or deal.draw_any_time)
    if count > 1 and plain and steps.stock_size(deal) > _FUTILE_STOCK:
        count = _drop_futile(deal, options, count, network)
    action: int = options.actions[rate_options(deal, options, count, network) if count > 1 else 0]
    return action


@inner
def level_action(deal: DealState, options: ActionList, network: ValueNetwork, level: int) -> int:
    """A soft choice: often a slightly worse action, and seldom a far worse one."""
    temperature = _TEMPERATURES[level - 1]
    count, values = list_options(deal, options, network), network.chances
    action: int = options.actions[0]
    if count > 1:
        rate_options(deal, options, count, network)
        for index in range(count):
            taken = steps.cards_on(deal, steps.vacated_by(options.actions[index]))
            values[index] += temperature * plain_points(taken) / _TEMPTING_POINTS
        action = options.actions[soft_choice(deal, values, count, temperature)]
    if not has_rival_flips(deal, action):
        return action
    # As in a level deal, so that a level does not turn careless once the deal is decided.
    rate_flips(deal, network)
    for cell in range(CELLS):
        values[cell] = FLIP_UNIT * network.flip_outputs[cell] if deal.down >> cell & 1 else -np.inf
    return flipping(soft_choice(deal, values, CELLS, temperature))


@inline
def flips_transpose(sample: DealState) -> bool:
    """Whether all must flip on to the same open field, in whatever order. It sees every card."""
    ordinary = not (sample.draw_any_time or sample.four_sevens or sample.all_cards & BOTH_JOKERS)
    return bool(sample.down != 0 and ordinary and not hides_line(sample))


@inline
def playout_action(sample: DealState, options: ActionList, network: ValueNetwork) -> int:
    """It ends a deal just as `network_action` does, sooner, by other flips where they transpose."""
    if flips_transpose(sample):
        return flipping(lowest_bit(sample.down))
    return network_action(sample, options, network)


@inline
def flips_share_out_lines(deal: DealState) -> bool:
    """Whether all will flip until a line is found, as `chance_after_line` assumes."""
    return not (deal.standing or deal.draw_any_time)


@jit
def _sample_deals(
    network: ValueNetwork, deal: DealState, options: ActionList, results: Structs[SampledDeal]
) -> None:
    for game in range(len(results)):
        steps.deal_out(deal, 0, game, 0, 0)
        while not deal.over:
            steps.play(deal, playout_action(deal, options, network))
        results[game].outright = deal.outright
        for seat in range(deal.seats):
            results[game].scores[seat] = steps.score_of(deal, seat)


@lru_cache(maxsize=16)
def sampled_deals(setup: Setup, count: int) -> Structs[SampledDeal]:
    """How deals end among equals."""
    network, results = ValueNetwork.aligned_zeros(1)[0], SampledDeal.zeros(count)
    load_network(network, setup)
    _sample_deals(network, steps.new_table(setup)[0].deal, ActionList.new(), results)
    return results
