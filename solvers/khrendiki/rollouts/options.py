"""The kernel under hints: every option of a position, played to the end in the same samples."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels.jit import Ints, Struct, inner, jit, new_struct, raised
from podarki.solvers.kernels.rng import stream_for
from podarki.solvers.khrendiki.core.dealing import lay_out, shuffle
from podarki.solvers.khrendiki.core.match import MATCH, enter_deal
from podarki.solvers.khrendiki.core.rules import DEAL, is_endgame, play, score_of, winners_of
from podarki.solvers.khrendiki.match import Match
from podarki.solvers.khrendiki.players.context import CONTEXT, MOST_OPTIONS, prepare
from podarki.solvers.khrendiki.players.endgame import play_perfectly
from podarki.solvers.khrendiki.players.monte_carlo import TO_THE_END, determinize, roll_out
from podarki.solvers.khrendiki.players.simple import greedy_action
from podarki.solvers.khrendiki.position import Position
from podarki.solvers.khrendiki.rules import MOST_DEALS

RESULTS = DEAL_WINNERS, MATCH_WINNERS, MY_SCORE, RIVAL_SCORE = range(4)
"""What is noted of each rollout. Winners are masks of seats; the rival is the best of them."""

_COMPARISON = np.dtype(
    [
        ("context", CONTEXT),
        ("position", DEAL),
        ("first", "i8"),
        ("solved", DEAL, MOST_OPTIONS),  # an endgame ends alike in every sample
        ("matches", MATCH, MOST_OPTIONS),  # the match after each option
    ],
    align=True,
)


@inner
def _finish_matches(comparison: Struct, count: int, seed: int, sample: int) -> None:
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
def _roll_out_options(comparison: Struct, seed: int, start: int, results: Any, flag: Ints) -> int:
    context, rollout, (samples, count, _) = (
        comparison.context,
        comparison.context.rollout,
        results.shape,
    )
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
            noted = results[sample, option]
            noted[DEAL_WINNERS], noted[MY_SCORE] = winners_of(rollout), score_of(rollout, 0)
            for rival in range(1, rollout.seats):
                noted[RIVAL_SCORE] = max(noted[RIVAL_SCORE], score_of(rollout, rival))
            if context.in_match:
                comparison.matches[option] = context.match
                enter_deal(comparison.matches[option], rollout)
        if context.in_match:
            _finish_matches(comparison, count, seed, start + sample)
            for option in range(count):
                results[sample, option, MATCH_WINNERS] = comparison.matches[option].winners
    return int(samples)


@dataclass(frozen=True)
class OptionRollouts:
    position: Position
    match: Match | None
    options: list[int]
    """Packed actions."""
    seed: int

    def run(self, samples: range, flag: Ints) -> NDArray[np.int64]:
        """The `RESULTS` by sample and option; of the first few samples, if the flag is raised."""
        comparison = new_struct(_COMPARISON)
        prepare(comparison["context"], self.position.setup, self.match)
        comparison["position"] = self.position.as_struct()
        comparison["first"] = self.match.first if self.match else 0
        comparison["context"]["options"]["actions"][: len(self.options)] = self.options
        results = np.zeros((len(samples), len(self.options), len(RESULTS)), np.int64)
        return results[: _roll_out_options(comparison, self.seed, samples.start, results, flag)]
