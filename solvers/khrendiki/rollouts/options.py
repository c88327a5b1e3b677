"""The kernel under hints: every option of a position, played to the end in the same samples."""

from dataclasses import dataclass

from podarki.solvers.budget import Budget
from podarki.solvers.kernels.jit import inner, jit, raised
from podarki.solvers.kernels.rng import stream_for
from podarki.solvers.kernels.structs import Ints, Struct, Structs, array
from podarki.solvers.khrendiki.core.dealing import lay_out, shuffle
from podarki.solvers.khrendiki.core.match import MatchState, enter_deal
from podarki.solvers.khrendiki.core.rules import DealState, is_endgame, play, score_of, winners_of
from podarki.solvers.khrendiki.match import Match
from podarki.solvers.khrendiki.players.context import MOST_OPTIONS, Context, prepare
from podarki.solvers.khrendiki.players.endgame import play_perfectly
from podarki.solvers.khrendiki.players.monte_carlo import TO_THE_END, determinize, roll_out
from podarki.solvers.khrendiki.players.simple import greedy_action
from podarki.solvers.khrendiki.position import Position
from podarki.solvers.khrendiki.rules import MOST_DEALS


class Outcome(Struct):
    deal_winners: int  # a bit for each seat
    match_winners: int
    my_score: int
    rival_score: int  # the best among the others


class _Comparison(Struct):
    context: Context
    position: DealState
    first: int
    solved: Structs[DealState] = array(MOST_OPTIONS)  # an endgame ends alike in every sample
    matches: Structs[MatchState] = array(MOST_OPTIONS)  # the match after each option


@inner
def _finish_matches(comparison: _Comparison, count: int, seed: int, sample: int) -> None:
    """The same later deals, between `greedy` players, finish the match of every option."""
    deal = comparison.context.rollout
    for number in range(1, MOST_DEALS):
        unfinished = False
        for option in range(count):
            unfinished |= not comparison.matches[option].winners
        if not unfinished:
            return
        shuffle(deal, seed, sample, number)
        lay_out(deal, (comparison.first + number) % deal.seats)
        while not deal.over:
            play(deal, greedy_action(deal, comparison.context.choices, True))
        for option in range(count):
            if not comparison.matches[option].winners:
                enter_deal(comparison.matches[option], deal)


@jit
def _roll_out_options(
    comparison: _Comparison, seed: int, start: int, outcomes: Structs[Outcome], flag: Ints
) -> int:
    context, (samples, count) = comparison.context, outcomes.shape
    rollout = context.rollout
    for sample in range(samples):
        if raised(flag):
            return int(sample)
        determinize(context, comparison.position, stream_for(seed, start + sample))
        for option in range(count):
            if not is_endgame(context.sample):
                roll_out(context, context.options.actions[option], TO_THE_END)
            elif sample == 0:
                play_perfectly(context, context.options.actions[option])
                comparison.solved[option] = context.rollout
            else:
                context.rollout = comparison.solved[option]
            outcome = outcomes[sample, option]
            outcome.deal_winners, outcome.my_score = winners_of(rollout), score_of(rollout, 0)
            for rival in range(1, rollout.seats):
                outcome.rival_score = max(outcome.rival_score, score_of(rollout, rival))
            if context.in_match:
                comparison.matches[option] = context.match
                enter_deal(comparison.matches[option], rollout)
        if context.in_match:
            _finish_matches(comparison, count, seed, start + sample)
            for option in range(count):
                outcomes[sample, option].match_winners = comparison.matches[option].winners
    return int(samples)


@dataclass(frozen=True)
class OptionRollouts:
    position: Position
    match: Match | None
    options: list[int]
    """Packed actions."""
    seed: int

    def run(self, samples: range, budget: Budget) -> Structs[Outcome]:
        """By sample and option; of the first few samples, if the budget is spent."""
        comparison = _Comparison.new()
        prepare(comparison.context, self.position.setup, self.match)
        comparison.position = self.position.as_struct()
        comparison.first = self.match.first if self.match else 0
        comparison.context.options.actions[: len(self.options)] = self.options
        outcomes = Outcome.zeros(len(samples), len(self.options))
        done = _roll_out_options(comparison, self.seed, samples.start, outcomes, budget.flag)
        return outcomes[:done]
