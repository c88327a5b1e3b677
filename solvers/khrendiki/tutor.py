"""Khrendiki as a `Tutor`. In a view with a match, every chance is in the match."""

import json
from collections.abc import Mapping, Sequence

from podarki.solvers.budget import Budget
from podarki.solvers.khrendiki.advice import alike_actions
from podarki.solvers.khrendiki.match import Match
from podarki.solvers.khrendiki.reasons import reasons
from podarki.solvers.khrendiki.reviews import USUAL_SIMULATIONS, Review
from podarki.solvers.khrendiki.rollouts import truncated_rollouts
from podarki.solvers.khrendiki.rules import Action
from podarki.solvers.khrendiki.shrewd import WEIGHTS_FILE
from podarki.solvers.khrendiki.state import View
from podarki.solvers.records import Record
from podarki.solvers.tutor import Decision

LEVEL_LOSSES = WEIGHTS_FILE.with_name("levels.json")
"""What each level loses with these weights, as the benchmark wrote it."""


def _match_as_seen(view: View) -> Match | None:
    return view.match and view.match.seen_from(view.seat)


def action_values(view: View, effort: int = 1, budget: Budget | None = None) -> dict[Action, float]:
    """From the samples that were finished, if the budget ends; empty if there were none."""
    groups, limits = alike_actions(view.position), budget or Budget()
    leaders = [group[0] for group in groups]
    # The effort is the seed too, so that a longer look is also a fresh one.
    how = _match_as_seen(view), effort * USUAL_SIMULATIONS, effort, limits
    chances = limits.run(lambda: truncated_rollouts(view.position, 0, leaders, *how))
    if not len(chances):
        return {}
    valued = zip(groups, chances[:, :, 0].mean(axis=0).clip(0, 1).tolist(), strict=True)
    return {Action.unpacked(packed): value for group, value in valued for packed in group}


def why(view: View, better: Action, worse: Action) -> tuple[Record, ...]:
    return reasons(view.position, better, worse, _match_as_seen(view))


def decisions(review: Review) -> Sequence[Decision]:
    return review.decisions


def level_losses(game: View) -> Mapping[int, float]:
    """Each level's mean loss in a real decision, in a single deal or in a match as this view is.

    They were measured at a table for two, with 36 cards and the usual rules.
    """
    losses = json.loads(LEVEL_LOSSES.read_text(encoding="utf-8"))
    return dict(enumerate(losses["match" if game.match else "deal"], 1))
