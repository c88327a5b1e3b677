"""The kernel under hints: every option of a position, played to the end in the same worlds."""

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
from podarki.solvers.khrendiki.players.context import MIND, MOST_OPTIONS, prepare
from podarki.solvers.khrendiki.players.endgame import play_perfectly
from podarki.solvers.khrendiki.players.monte_carlo import TO_THE_END, imagine, try_out
from podarki.solvers.khrendiki.players.simple import greedy_action
from podarki.solvers.khrendiki.position import Position
from podarki.solvers.khrendiki.rules import MOST_DEALS

RESULTS = DEAL_WINNERS, MATCH_WINNERS, MY_SCORE, RIVAL_SCORE = range(4)
"""What is noted of each trial. Winners are masks of seats; the rival is the best of them."""

_STUDY = np.dtype(
    [
        ("mind", MIND),
        ("position", DEAL),
        ("first", "i8"),
        ("solved", DEAL, MOST_OPTIONS),  # an endgame ends alike in every world
        ("sequels", MATCH, MOST_OPTIONS),  # the match after each option
    ],
    align=True,
)


@inner
def _finish_matches(study: Struct, count: int, seed: int, world: int) -> None:
    """The same later deals, between `greedy` players, finish the match of every option."""
    deal = study.mind.trial
    for number in range(1, MOST_DEALS):
        unfinished = False
        for option in range(count):
            unfinished |= not study.sequels[option].winners
        if not unfinished:
            return
        shuffle(deal, seed, world, number)
        lay_out(deal, (study.first + number) % deal.seats)
        while not deal.over:
            play(deal, greedy_action(deal, study.mind.choices, True))
        for option in range(count):
            if not study.sequels[option].winners:
                enter_deal(study.sequels[option], deal)


@jit
def _try_options(study: Struct, seed: int, start: int, results: Any, flag: Ints) -> int:
    mind, trial, (worlds, count, _) = study.mind, study.mind.trial, results.shape
    for world in range(worlds):
        if raised(flag):
            return int(world)
        imagine(mind, study.position, stream_for(seed, start + world))
        for option in range(count):
            if not is_endgame(mind.world):
                try_out(mind, mind.options.actions[option], TO_THE_END)
            elif world == 0:
                play_perfectly(mind, mind.options.actions[option])
                study.solved[option] = mind.trial
            else:
                mind.trial = study.solved[option]
            noted = results[world, option]
            noted[DEAL_WINNERS], noted[MY_SCORE] = winners_of(trial), score_of(trial, 0)
            for rival in range(1, trial.seats):
                noted[RIVAL_SCORE] = max(noted[RIVAL_SCORE], score_of(trial, rival))
            if mind.in_match:
                study.sequels[option] = mind.match
                enter_deal(study.sequels[option], trial)
        if mind.in_match:
            _finish_matches(study, count, seed, start + world)
            for option in range(count):
                results[world, option, MATCH_WINNERS] = study.sequels[option].winners
    return int(worlds)


@dataclass(frozen=True)
class Trials:
    position: Position
    match: Match | None
    options: list[int]
    """Packed actions."""
    seed: int

    def run(self, worlds: range, flag: Ints) -> NDArray[np.int64]:
        """The `RESULTS` by world and option; of the first few worlds, if the flag is raised."""
        study = new_struct(_STUDY)
        prepare(study["mind"], self.position.setup, self.match)
        study["position"] = self.position.as_struct()
        study["first"] = self.match.first if self.match else 0
        study["mind"]["options"]["actions"][: len(self.options)] = self.options
        results = np.zeros((len(worlds), len(self.options), len(RESULTS)), np.int64)
        return results[: _try_options(study, self.seed, worlds.start, results, flag)]
