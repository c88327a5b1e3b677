"""The kernel under hints: every option of a position, played to the end in the same samples."""

from collections.abc import Sequence
from dataclasses import dataclass

from podarki.solvers.budget import Budget
from podarki.solvers.kernels.bits import stream_for
from podarki.solvers.kernels.jit import inline, inner, jit, raised
from podarki.solvers.kernels.structs import Ints, Struct, Structs, array
from podarki.solvers.khrendiki.core.dealing import lay_out, shuffle
from podarki.solvers.khrendiki.core.match import MatchState, enter_deal
from podarki.solvers.khrendiki.core.rules import (
    ActionList,
    DealState,
    is_endgame,
    play,
    score_of,
    winners_of,
)
from podarki.solvers.khrendiki.match import Match
from podarki.solvers.khrendiki.network.value import MOST_OPTIONS
from podarki.solvers.khrendiki.players.context import Context, new_context
from podarki.solvers.khrendiki.players.dispatch import choose
from podarki.solvers.khrendiki.players.endgame import play_perfectly
from podarki.solvers.khrendiki.players.monte_carlo import determinize
from podarki.solvers.khrendiki.players.names import SHREWD, player_code
from podarki.solvers.khrendiki.position import Position
from podarki.solvers.khrendiki.rules import CELLS, MOST_DEALS, MOST_SEATS

_OPEN_FIELD, _END, _END_OF_LATER_DEAL = range(3)
"""How far a rollout is played."""


class Outcome(Struct):
    deal_winners: int  # a bit for each seat
    match_winners: int
    my_score: int
    rival_score: int  # the best among the others


class _Comparison(Struct):
    position: DealState
    sample: DealState
    rollout: DealState
    choices: ActionList
    options: Ints = array(MOST_OPTIONS)
    players: Ints = array(MOST_SEATS)
    match: MatchState
    first: int
    in_match: bool
    # By option: the deal when its field is next open, the deal at its end, and the match after it.
    opened: Structs[DealState] = array(MOST_OPTIONS)
    ends: Structs[DealState] = array(MOST_OPTIONS)
    matches: Structs[MatchState] = array(MOST_OPTIONS)


@inner
def _play_on(comparison: _Comparison, context: Context, until: int, flag: Ints) -> None:
    deal = comparison.rollout
    while not deal.over and (deal.down or until != _OPEN_FIELD):
        player = comparison.players[deal.seat]
        player = SHREWD if player > 0 and until == _END_OF_LATER_DEAL else player
        play(deal, choose(player, deal, comparison.choices, context, flag))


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
    play(comparison.rollout, comparison.options[option])
    _play_on(comparison, context, _OPEN_FIELD, flag)
    comparison.opened[option] = comparison.rollout
    for earlier in range(option):
        if _is_transposition(comparison.opened[earlier], comparison.rollout):
            comparison.rollout = comparison.ends[earlier]
            return
    _play_on(comparison, context, _END, flag)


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
        shuffle(deal, seed, sample, number)
        lay_out(deal, (comparison.first + number) % deal.seats)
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
    rollout, (samples, count) = comparison.rollout, outcomes.shape
    for sample in range(samples):
        determinize(context, comparison.position, stream_for(seed, start + sample))
        comparison.sample = context.sample
        for option in range(count):
            if not is_endgame(comparison.sample):
                _roll_out(comparison, context, option, flag)
                comparison.ends[option] = comparison.rollout
            elif sample == 0:  # An endgame ends alike in every sample.
                play_perfectly(context, comparison.options[option])
                comparison.ends[option] = context.rollout
            comparison.rollout = comparison.ends[option]
            outcome = outcomes[sample, option]
            outcome.deal_winners, outcome.my_score = winners_of(rollout), score_of(rollout, 0)
            for rival in range(1, rollout.seats):
                outcome.rival_score = max(outcome.rival_score, score_of(rollout, rival))
            if comparison.in_match:
                comparison.matches[option] = comparison.match
                enter_deal(comparison.matches[option], rollout)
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
    players: Sequence[str]
    """By seat."""
    seed: int

    def run(self, samples: range, budget: Budget) -> Structs[Outcome]:
        """By sample and option; of the first few samples, if the budget is spent."""
        comparison, codes = _Comparison.new(), list(map(player_code, self.players))
        comparison.position = self.position.as_struct()
        comparison.options[: len(self.options)] = self.options
        comparison.players[: len(codes)] = codes
        if self.match:
            comparison.in_match, comparison.first = True, self.match.first
            comparison.match = self.match.as_struct()
        # The table of match equity takes a while to make, and only a search reads it.
        searching = max(codes) > 0 or self.position.is_endgame
        context = new_context(self.position.setup, self.match if searching else None)
        outcomes = Outcome.zeros(len(samples), len(self.options))
        done = _roll_out_options(
            comparison, context, self.seed, samples.start, outcomes, budget.flag
        )
        return outcomes[:done]
