"""What is counted in a batch of Khrendiki, and the estimates that come of it.

A player keeps his seat through a batch. His *turn* is his place in the order of a game's first
deal, 0 for the one who begins.
"""

import numpy as np

from podarki.analysis.experiment import Rows
from podarki.analysis.tally import Histogram, Tally
from podarki.solvers.estimates import Estimate, share
from podarki.solvers.khrendiki.rollouts.shares import WHOLE, shares_of
from podarki.solvers.khrendiki.rules import Setup
from podarki.solvers.khrendiki.scoring import COURTS, SET_KINDS

QUANTILES = (0.1, 0.25, 0.5, 0.75, 0.9)


def tally_of(indices: range, rows: Rows) -> Tally:
    tally, seats = Tally(len(indices)), rows["scores"].shape[1]
    winners = rows.get("winners", rows["deal_winners"])
    first = np.arange(indices.start, indices.stop) % seats
    tally.count("deals", len(rows["scores"]))
    tally.count("outright", rows["outright"] >= 0)
    tally.count("shared", np.bitwise_count(winners) > 1)
    tally.count("unfinished", winners == 0)
    if "played" in rows:
        tally.observe("length", rows["played"])
    for seat in range(seats):
        tally.count(f"won:{seat}", shares_of(winners, seat))
        tally.count(f"won-by-turn:{seat}", shares_of(winners, (first + seat) % seats))
        tally.observe(f"score:{seat}", rows["scores"][:, seat].astype(np.int32))
        for place, court in enumerate(COURTS.values()):
            held = np.bitwise_count(rows["courts"][:, seat] >> 4 * place & 15)
            for size, kind in SET_KINDS.items():
                tally.count(f"{court}-{kind}:{seat}", held == size)
    return tally


def win_rate(tally: Tally, seat: int) -> Estimate:
    """A shared win is split, and an unfinished match is won by nobody."""
    return share(tally.counts[f"won:{seat}"] / WHOLE, tally.games)


def win_rate_by_turn(tally: Tally, turn: int) -> Estimate:
    return share(tally.counts[f"won-by-turn:{turn}"] / WHOLE, tally.games)


def scores(tally: Tally, seat: int) -> Histogram:
    """Of single deals, in a batch of matches too."""
    return tally.histograms[f"score:{seat}"]


def mean_score(tally: Tally, seat: int, setup: Setup) -> Estimate:
    return scores(tally, seat).mean((0, setup.most_points))


def set_rate(tally: Tally, seat: int, name: str) -> Estimate:
    """How often the seat ends a deal with this one of `SETS`. A four is not also a triad."""
    return share(tally.counts[f"{name}:{seat}"], tally.counts["deals"])
