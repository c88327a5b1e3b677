"""The kernels under hints and reviews: every option of a position, tried in the same samples.

A hint plays each to the end. Early in a deal, a review stops where `mc:N` does, and asks the
network; and in both, `shrewd` goes without its search of endings, which would double their time.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.budget import Budget
from podarki.solvers.interface import Entrant
from podarki.solvers.kernels.bits import popcount, signed, stream_for
from podarki.solvers.kernels.jit import inline, inner, jit, raised
from podarki.solvers.kernels.structs import Ints, Struct, Structs, array
from podarki.solvers.khrendiki import endings, search, shrewd, steps
from podarki.solvers.khrendiki.match import (
    SAMPLED_DEALS,
    Match,
    MatchState,
    Resampler,
    SampledDeal,
    enter_deal,
    resample_match,
)
from podarki.solvers.khrendiki.position import Position
from podarki.solvers.khrendiki.rules import CELLS, FLIP, MOST_DEALS, MOST_SEATS
from podarki.solvers.khrendiki.search import Context
from podarki.solvers.khrendiki.shrewd import MOST_OPTIONS, NO_ACTION
from podarki.solvers.khrendiki.simple_players import SHREWD, player_code
from podarki.solvers.khrendiki.simulation import Simulation, first_deals
from podarki.solvers.khrendiki.state import Deal
from podarki.solvers.khrendiki.steps import DealState

SampledChances = NDArray[np.float64]

_OPEN_FIELD, _END, _END_OF_LATER_DEAL = range(3)
"""How far a rollout is played."""
_LATE_STOCK = 14
"""From a larger stock so many endings can come that their search moves a chance by 0.3 points."""
_ENDINGS = 24
"""Of the match, after each rollout, over the number of seats: larger tables play longer matches."""


class Outcome(Struct):
    deal_winners: int  # a bit for each seat
    match_winners: int
    my_score: int
    rival_score: int  # the best among the others


class _Comparison(Struct):
    start: DealState
    viewer: int  # the samples hold what he has seen
    options: Ints = array(MOST_OPTIONS)
    players: Ints = array(MOST_SEATS)
    in_match: bool
    match: MatchState
    skips_ties: bool
    sample: DealState
    rollout: DealState
    resampler: Resampler
    # By option: the deal when its field is next open, the deal at its end, and the match after it.
    opened: Structs[DealState] = array(MOST_OPTIONS)
    ends: Structs[DealState] = array(MOST_OPTIONS)
    matches: Structs[MatchState] = array(MOST_OPTIONS)


@inline
def _is_late(deal: DealState) -> bool:
    return deal.seats == 2 and steps.stock_size(deal) <= _LATE_STOCK


@inner
def _next_action(comparison: _Comparison, context: Context, until: int, flag: Ints) -> int:
    deal, is_later_deal = comparison.rollout, until == _END_OF_LATER_DEAL
    player = comparison.players[deal.seat]
    player = SHREWD if player > 0 and is_later_deal else player
    may_search = _is_late(comparison.sample) and not is_later_deal
    if player == SHREWD and not (may_search and search.shrewd_searches(deal)):
        return shrewd.playout_action(deal, context.choices, context.network)
    return search.choose(player, deal, context.choices, context, flag)


@inner
def _play_on(comparison: _Comparison, context: Context, until: int, flag: Ints) -> None:
    deal = comparison.rollout
    while not deal.over and (deal.down or until != _OPEN_FIELD):
        steps.play(deal, _next_action(comparison, context, until, flag))


@inner
def _draw_sample(comparison: _Comparison, seed: int, index: int) -> None:
    comparison.sample = comparison.start
    sample = comparison.sample
    sample.rng, sample.seat = stream_for(seed, index), comparison.viewer
    if not sample.over:
        steps.redeal_unseen(sample)
    sample.seat = comparison.start.seat


def _new_comparison(
    start: Deal | Position, match: Match | None, options: list[int], players: list[int]
) -> _Comparison:
    comparison = _Comparison.new()
    comparison.start, comparison.in_match = start.as_struct()[0].deal, match is not None
    comparison.options[: len(options)], comparison.players[: len(players)] = options, players
    if match:
        comparison.match = match.as_struct()
    return comparison


@inline
def _is_transposition(a: DealState, b: DealState) -> bool:
    """Whether two open fields of one sample have the same future."""
    same = (a.rng, a.top, a.seat, a.sevens, a.paired) == (b.rng, b.top, b.seat, b.sevens, b.paired)
    same &= (a.mid_turn, a.joker_flipped) == (b.mid_turn, b.joker_flipped)
    same &= a.line_offered == b.line_offered and a.drawn == b.drawn and a.passes == b.passes
    for seat in range(a.seats):
        same &= a.hands[seat] == b.hands[seat] and a.secret[seat] == b.secret[seat]
    for cell in range(CELLS):
        same &= a.up[cell] == b.up[cell]
    return same and not (a.over or b.over)


@inner
def _roll_out(comparison: _Comparison, context: Context, option: int, flag: Ints) -> None:
    """Flips in another order mostly lead to the same open field, which is played on only once."""
    comparison.rollout = comparison.sample
    steps.play(comparison.rollout, comparison.options[option])
    _play_on(comparison, context, _OPEN_FIELD, flag)
    comparison.opened[option] = comparison.rollout
    for earlier in range(option):
        if _is_transposition(comparison.opened[earlier], comparison.rollout):
            comparison.ends[option] = comparison.ends[earlier]
            return
    _play_on(comparison, context, _END, flag)
    comparison.ends[option] = comparison.rollout


@inner
def _finish_matches(
    comparison: _Comparison, context: Context, count: int, seed: int, sample: int, flag: Ints
) -> None:
    """The same later deals finish the match of every option.

    So nobody can play them for the match, and `shrewd` stands in for `mc:N`.
    """
    deal = comparison.rollout
    for number in range(1, MOST_DEALS):
        unfinished = False
        for option in range(count):
            unfinished |= not comparison.matches[option].winners
        if not unfinished:
            return
        steps.deal_out(deal, seed, sample, number, (comparison.match.first + number) % deal.seats)
        _play_on(comparison, context, _END_OF_LATER_DEAL, flag)
        for option in range(count):
            if not comparison.matches[option].winners:
                enter_deal(comparison.matches[option], deal)


@jit
def _roll_out_options(
    comparison: _Comparison,
    context: Context,
    seed: int,
    start: int,
    outcomes: Structs[Outcome],
    flag: Ints,
) -> int:
    samples, count = outcomes.shape
    for sample in range(samples):
        _draw_sample(comparison, seed, start + sample)
        if comparison.skips_ties and shrewd.flips_transpose(comparison.sample):
            continue
        for option in range(count):
            if not steps.is_endgame(comparison.sample):
                _roll_out(comparison, context, option, flag)
            elif sample == 0:  # An endgame ends alike in every sample.
                solver, action = context.network.solver, comparison.options[option]
                comparison.ends[option] = endings.play_perfectly(solver, comparison.sample, action)
            end, outcome = comparison.ends[option], outcomes[sample, option]
            outcome.deal_winners, outcome.my_score = steps.winners_of(end), steps.score_of(end, 0)
            for rival in range(1, end.seats):
                outcome.rival_score = max(outcome.rival_score, steps.score_of(end, rival))
            if comparison.in_match:
                comparison.matches[option] = comparison.match
                enter_deal(comparison.matches[option], end)
        if comparison.in_match:
            _finish_matches(comparison, context, count, seed, start + sample, flag)
            for option in range(count):
                outcomes[sample, option].match_winners = comparison.matches[option].winners
        if raised(flag):
            return int(sample)
    return int(samples)


@dataclass(frozen=True)
class OptionRollouts:
    position: Position
    match: Match | None
    options: list[int]
    """Packed actions."""
    players: Sequence[Entrant]
    """By seat."""
    seed: int
    skips_ties: bool = False
    """Leave blank the samples in which every option is sure to end alike."""

    def run(self, samples: range, budget: Budget) -> Structs[Outcome]:
        """By sample and option; of the first few samples, if the budget is spent."""
        if any(map(callable, self.players)):
            return self._simulated(samples, budget)
        codes = [player_code(str(name)) for name in self.players]
        comparison = _new_comparison(self.position, self.match, self.options, codes)
        comparison.skips_ties = self.skips_ties
        # The table of match equity takes a while to make, and only a search reads it.
        searching = max(codes) > 0 or self.position.is_endgame
        context = search.new_context(self.position.setup, self.match if searching else None)
        outcomes = Outcome.zeros(len(samples), len(self.options))
        done = _roll_out_options(
            comparison, context, signed(self.seed), samples.start, outcomes, budget.flag
        )
        return outcomes[:done]

    def _simulated(self, samples: range, budget: Budget) -> Structs[Outcome]:
        """Only a `Simulation` can stop for a Python seat. The same players finish the match."""
        match, outcomes = self.match, Outcome.zeros(len(samples), len(self.options))
        table = self.position.setup, self.players, self.seed, match, match is not None
        for option, action in enumerate(self.options):
            simulation = Simulation(*table, match.first if match else 0, self.position, action)
            log = simulation.play(samples, budget)
            if budget.stopped:
                return outcomes[:0]
            scores = log["scores"][first_deals(log)]
            outcomes["deal_winners"][:, option] = log["deal_winners"][first_deals(log)]
            outcomes["match_winners"][:, option] = log.get("winners", 0)
            outcomes["my_score"][:, option] = scores[:, 0]
            outcomes["rival_score"][:, option] = scores[:, 1:].max(axis=1)
        return outcomes


@inner
def _try_action(comparison: _Comparison, context: Context, action: int, flag: Ints) -> None:
    """As `search.roll_out`; but late in a deal, to its end, and with `shrewd`'s own search."""
    comparison.rollout = comparison.sample
    deal = comparison.rollout
    if deal.over:
        return
    if action == NO_ACTION:
        action = _next_action(comparison, context, _END, flag)
    elif steps.is_endgame(deal):
        comparison.rollout = endings.play_perfectly(context.network.solver, deal, action)
        return
    if _is_late(deal):
        steps.play(deal, action)
        _play_on(comparison, context, _END, flag)
    else:
        search.roll_out(context, deal, action)


@inner
def _judge_rollout(
    comparison: _Comparison, context: Context, deals: Structs[SampledDeal], chances: SampledChances
) -> None:
    deal, resampler, total = comparison.rollout, comparison.resampler, 0.0
    if comparison.in_match:
        comparison.matches[0] = comparison.match
        enter_deal(comparison.matches[0], deal)
        for ending in range(_ENDINGS // deal.seats):
            resampler.rng = stream_for(comparison.sample.rng, ending)
            winners, total = resample_match(resampler, comparison.matches[0], deals), total + 1
            for seat in range(deal.seats):
                chances[seat] += (winners >> seat & 1) / max(1, popcount(winners))
    else:
        for seat in range(deal.seats):
            if deal.over:
                chances[seat] = steps.share_of(deal, seat)
            else:
                chances[seat] = shrewd.chance_after(context.network, deal, seat, NO_ACTION)
            total += chances[seat]
    for seat in range(deal.seats):
        chances[seat] /= total


@inner
def _judge_flips(comparison: _Comparison, context: Context, chances: SampledChances) -> None:
    """Given the first flip's chances: the others differ by the value of who gets the next line."""
    sample, first, value = comparison.sample, 0.0, 0.0
    for option in range(len(chances)):
        if shrewd.hides_line(sample):
            value = shrewd.chance_after_line(context.network, sample, comparison.options[option])
        first = value if option == 0 else first
        for seat in range(sample.seats):
            share = 1.0 if seat == comparison.viewer else -1 / (sample.seats - 1)
            chances[option, seat] = chances[0, seat] + share * (value - first)


@jit
def _sample_chances(
    comparison: _Comparison,
    context: Context,
    deals: Structs[SampledDeal],
    seed: int,
    chances: SampledChances,
    flag: Ints,
) -> int:
    actions = comparison.options[: chances.shape[1]]
    among_flips = len(actions) > 1
    for action in actions:
        among_flips &= steps.verb_of(action) == FLIP
    by_value = shrewd.flips_share_out_lines(comparison.start) and not comparison.in_match
    for index in range(len(chances)):
        if raised(flag):
            return index
        _draw_sample(comparison, seed, index)
        one_rollout = among_flips and (by_value or shrewd.flips_transpose(comparison.sample))
        for option in range(1 if one_rollout else len(actions)):
            _try_action(comparison, context, actions[option], flag)
            _judge_rollout(comparison, context, deals, chances[index, option])
        if one_rollout:
            _judge_flips(comparison, context, chances[index])
    return len(chances)


def truncated_rollouts(
    deal: Deal | Position,
    viewer: int,
    actions: list[int],
    match: Match | None,
    samples: int,
    seed: int,
    budget: Budget,
) -> SampledChances:
    """Those of `mc:N`. Late in a deal they run to its end; in a match too, and give its chances.

    By finished sample, action and seat. `NO_ACTION` leaves the choice to `shrewd`.
    """
    comparison = _new_comparison(deal, match, actions, [SHREWD] * deal.setup.seats)
    comparison.viewer = viewer
    deals = shrewd.sampled_deals(deal.setup, SAMPLED_DEALS) if match else SampledDeal.zeros(0)
    chances = np.zeros((samples, len(actions), deal.setup.seats))
    context = search.new_context(deal.setup, match)
    return chances[: _sample_chances(comparison, context, deals, seed, chances, budget.flag)]
