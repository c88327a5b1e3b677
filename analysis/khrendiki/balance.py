"""The course of deals and matches: the points after each action, or the totals after each deal."""

from dataclasses import replace

import numpy as np

from podarki.analysis.designs.balance import Course
from podarki.analysis.khrendiki.experiments import Deals, Games, Matches
from podarki.solvers.budget import Budget
from podarki.solvers.khrendiki.encoding import replayed_scores
from podarki.solvers.khrendiki.simulation import WHOLE, shares_of
from podarki.solvers.khrendiki.standings import running_totals

UNITS = {Deals.kind: "actions", Matches.kind: "deals"}


def follow(games: Games, indices: range, budget: Budget) -> Course | None:
    rows, setup = replace(games, keep_moves=True).play(indices, budget), games.setup
    if budget.stopped:
        return None
    actions = (rows["actions"] if games.keep_moves else rows.pop("actions")).astype(np.int64)
    moments = games.measures(indices, rows)["length"].astype(np.int64)
    if games.whole_matches:
        standings = running_totals(setup, rows["played"], rows["outright"], rows["scores"])
    else:
        standings = replayed_scores(setup, games.seed, indices.start, moments, actions)
    winners = rows.get("winners", rows["deal_winners"])[:, None]
    shares = shares_of(winners, np.arange(setup.seats)) / WHOLE
    results = np.where(winners, shares, 1 / setup.seats)
    return Course(rows, standings, moments, results, np.array(indices) % setup.seats)
