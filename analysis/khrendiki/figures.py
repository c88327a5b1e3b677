"""What is counted in a batch of Khrendiki, and the estimates that come of it.

A player keeps his seat through a batch. His *turn* is his place in the order of a game's first
deal, 0 for the one who begins.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from podarki.analysis import statistics
from podarki.analysis.experiment import Rows
from podarki.analysis.tally import Histogram, Tally
from podarki.solvers.estimates import Estimate, share
from podarki.solvers.khrendiki.rules import COURTS, MOST_DEALS, SET_KINDS, Setup
from podarki.solvers.khrendiki.simulation import WHOLE, shares_of

QUANTILES = (0.1, 0.25, 0.5, 0.75, 0.9)


def tally_of(indices: range, rows: Rows, group_size: int = 1) -> Tally:
    tally, seats = Tally(len(indices)), rows["scores"].shape[1]
    winners = rows.get("winners", rows["deal_winners"])
    first = np.arange(indices.start, indices.stop) % seats
    groups = np.full(len(indices) // group_size, group_size)
    deals = rows["played"].reshape(-1, group_size).sum(axis=1) if "played" in rows else groups

    def by_group(name: str, values: NDArray[Any], sizes: NDArray[Any]) -> None:
        """The deals of a match go together, as do the games of a duplicate group."""
        if group_size > 1 or (sizes is deals and "played" in rows):
            statistics.measure_by_group(tally, name, values, sizes)

    def count(name: str, values: NDArray[Any], sizes: NDArray[Any]) -> None:
        tally.count(name, values)
        by_group(name, values, sizes)

    if group_size > 1:
        statistics.observe_scores(tally, results_of(rows)[:, 0], group_size)
    tally.count("deals", len(rows["scores"]))
    tally.count("outright", rows["outright"] >= 0)
    tally.count("shared", np.bitwise_count(winners) > 1)
    count("unfinished", winners == 0, groups)
    if "played" in rows:
        tally.observe("length", rows["played"])
        by_group("length", rows["played"], groups)
    for seat in range(seats):
        count(f"won:{seat}", shares_of(winners, seat), groups)
        count(f"won-by-turn:{seat}", shares_of(winners, (first + seat) % seats), groups)
        tally.observe(f"score:{seat}", rows["scores"][:, seat].astype(np.int32))
        by_group(f"score:{seat}", rows["scores"][:, seat], deals)
        for place, court in enumerate(COURTS.values()):
            held = np.bitwise_count(rows["courts"][:, seat] >> 4 * place & 15)
            for size, kind in SET_KINDS.items():
                count(f"{court}-{kind}:{seat}", held == size, deals)
    return tally


def results_of(rows: Rows) -> NDArray[np.float64]:
    """Each game's shares of the win, by seat. For a comparison, all share an unfinished match."""
    winners, seats = rows.get("winners", rows["deal_winners"])[:, None], rows["scores"].shape[1]
    return np.where(winners, shares_of(winners, np.arange(seats)) / WHOLE, 1 / seats)


def _rate(tally: Tally, name: str, trials: int, whole: int = 1) -> Estimate:
    if statistics.is_grouped(tally, name):
        return statistics.group_share(tally, name, whole)
    return share(tally.counts[name] / whole, trials)


def win_rate(tally: Tally, seat: int) -> Estimate:
    """A shared win is split, and an unfinished match is won by nobody."""
    return _rate(tally, f"won:{seat}", tally.games, WHOLE)


def win_rate_by_turn(tally: Tally, turn: int) -> Estimate:
    return _rate(tally, f"won-by-turn:{turn}", tally.games, WHOLE)


def unfinished_rate(tally: Tally) -> Estimate:
    return _rate(tally, "unfinished", tally.games)


def mean_length(tally: Tally) -> Estimate:
    """The deals in a match."""
    return statistics.mean_of(tally, "length", (1, MOST_DEALS))


def scores(tally: Tally, seat: int) -> Histogram:
    """Of single deals, in a batch of matches too."""
    return tally.histograms[f"score:{seat}"]


def mean_score(tally: Tally, seat: int, setup: Setup) -> Estimate:
    return statistics.mean_of(tally, f"score:{seat}", (0, setup.most_points))


def set_rate(tally: Tally, seat: int, name: str) -> Estimate:
    """How often the seat ends a deal with this one of `SETS`. A four is not also a triad."""
    return _rate(tally, f"{name}:{seat}", tally.counts["deals"])
