"""The course of games of chess. Whoever has more material leads, a man counting his number."""

import numpy as np

from podarki.analysis.chess.experiments import Duel
from podarki.analysis.designs.balance import Course
from podarki.solvers.budget import Budget
from podarki.solvers.chess.board import KING, PAWN
from podarki.solvers.chess.policies import Outcome

UNITS = {Duel.kind: "rolls"}


def follow(duel: Duel, indices: range, budget: Budget) -> Course | None:
    match, outcomes, material = duel.match(budget), Outcome.zeros(len(indices)), []
    for at, index in enumerate(indices):
        outcome, log = match.play_logged(index)
        if not len(outcome):
            return None
        men = log["board"]["sides"][:, :, None] & log["board"]["men"][:, None, PAWN:KING]
        outcomes[at] = outcome[0]
        material.append(np.bitwise_count(men.view(np.uint64)) @ np.arange(PAWN, KING))
    return Course(
        duel.play(indices, budget) if duel.keep_moves else duel.rows_of(outcomes),
        np.concatenate(material),
        outcomes["rolls"],
        np.column_stack([outcomes["score"], 1 - outcomes["score"]]),
        np.array([duel.pairing.start_of(index).side for index in indices]),
    )
