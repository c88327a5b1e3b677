"""The course of deals and matches: the points after each action, or the totals after each deal."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from podarki.analysis.designs.balance import Course
from podarki.analysis.experiment import Rows
from podarki.analysis.khrendiki.experiments import Deals, Games, Matches
from podarki.solvers.budget import Budget
from podarki.solvers.khrendiki import Match, Setup
from podarki.solvers.khrendiki.encoding import replayed_scores
from podarki.solvers.khrendiki.simulation import WHOLE, shares_of

UNITS = {Deals.kind: "actions", Matches.kind: "deals"}


def follow(games: Games, indices: range, budget: Budget) -> Course | None:
    rows, setup = replace(games, keep_moves=True).play(indices, budget), games.setup
    if budget.stopped:
        return None
    actions = (rows["actions"] if games.keep_moves else rows.pop("actions")).astype(np.int64)
    moments = games.measures(indices, rows)["length"].astype(np.int64)
    if games.whole_matches:
        standings = np.array(list(_totals(setup, rows)))
    else:
        standings = replayed_scores(setup, games.seed, indices.start, moments, actions)
    winners = rows.get("winners", rows["deal_winners"])[:, None]
    shares = shares_of(winners, np.arange(setup.seats)) / WHOLE
    results = np.where(winners, shares, 1 / setup.seats)
    return Course(rows, standings, moments, results, np.array(indices) % setup.seats)


def _totals(setup: Setup, rows: Rows) -> Iterator[tuple[int, ...]]:
    deals = zip(rows["scores"].tolist(), rows["outright"].tolist(), strict=True)
    for played in rows["played"].tolist():
        match = Match.at(setup)
        for _ in range(played):
            scores, outright = next(deals)
            match = match.after(scores, None if outright < 0 else outright)
            yield match.totals
