"""Whether the chances of `hint` and `odds` come true between our strong players."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import count

import numpy as np
from numpy.typing import NDArray

from podarki.analysis.experiment import Json
from podarki.solvers import khrendiki
from podarki.solvers.budget import Budget
from podarki.solvers.estimates import Z95, Estimate
from podarki.solvers.khrendiki import Action, Deal, Setup
from podarki.solvers.khrendiki.simulation import WHOLE, Simulation, shares_of

TENTHS = 10
COMMANDS = ("hint", "odds")
PLAYED_BY = "mc:100"
ENDINGS = {"shrewd": 200, PLAYED_BY: 16}
"""How many times each kind of player finishes a position."""
SIMULATIONS = 500
"""Behind a forecast: far fewer than the commands' default, which can only make it look worse."""
_SCREENING_SIMULATIONS = 50


def _position(setup: Setup, seed: int, index: int) -> Deal:
    """A moment of a fresh deal, chosen uniformly."""
    game = Simulation(setup, (PLAYED_BY,) * setup.seats, seed, keep_actions=True)
    actions = game.play(range(index, index + 1), Budget())["actions"].tolist()
    moment = np.random.default_rng([seed, index]).integers(len(actions))
    deal = Deal(setup, khrendiki.shuffled_deck(setup, seed, index), index % setup.seats)
    return deal.play(*map(Action.unpacked, actions[:moment]))


def _tenth(chance: float) -> int:
    return min(TENTHS - 1, int(TENTHS * chance))


def _stratified_positions(setup: Setup, positions: int, seed: int) -> Iterator[Deal]:
    """As many in each tenth of a rough hint: with four seats, few would lie between 60% and 90%."""
    kept: Counter[int] = Counter()
    for index in count():
        if kept.total() == positions:
            return
        deal = _position(setup, seed, index)
        rough = khrendiki.hint(
            deal.position(), simulations=_SCREENING_SIMULATIONS, seed=index, jobs=1
        )
        tenth = _tenth(rough.actions[0].win.value)
        if kept[tenth] < math.ceil(positions / TENTHS):
            kept[tenth] += 1
            yield deal


def _forecasts(deal: Deal, seed: int) -> dict[str, list[float]]:
    """By seat, from the one to act. `hint` speaks only of him, and of his best action."""
    position = deal.position()
    advice = khrendiki.hint(position, simulations=SIMULATIONS, seed=seed, jobs=1)
    odds = khrendiki.odds(
        position, players=["shrewd"], games=SIMULATIONS, one_deal=True, seed=seed, jobs=1
    )
    return {"hint": [advice.actions[0].win.value], "odds": [seat.value for seat in odds.deal.seats]}


def _outcomes(deal: Deal, player: str, seed: int) -> NDArray[np.float64]:
    """By seat, from the one to act. The hands are the true ones, which no forecast has seen."""
    seats = deal.setup.seats
    game = Simulation(deal.setup, (player,) * seats, seed, start=deal)
    winners = game.play(range(ENDINGS[player]), Budget())["deal_winners"]
    won = [shares_of(winners, (deal.seat + later) % seats).mean() for later in range(seats)]
    return np.array([share / WHOLE for share in won])


def _miss(counts: NDArray[np.float64], misses: NDArray[np.float64]) -> Estimate:
    """A position is one observation, since its seats' forecasts share their outcomes."""
    miss = float(misses.sum() / counts.sum())
    if np.count_nonzero(counts) < 2:
        return Estimate(miss, (-1.0, 1.0))
    error = float(Z95 * np.linalg.norm(misses - miss * counts) / counts.sum())
    return Estimate(miss, (miss - error, miss + error))


def misses_by_tenth(
    setup: Setup, positions: int, seed: int, watcher: Callable[[int, int], None] | None = None
) -> Iterator[Json]:
    """A row for each command and tenth, with what each player then won, less the forecast."""
    keys = ("count", "forecast", *ENDINGS)
    sums = {command: np.zeros((TENTHS, len(keys), positions)) for command in COMMANDS}
    seeds = np.random.default_rng(seed).integers(2**62, size=(positions, 2)).tolist()
    for index, deal in enumerate(_stratified_positions(setup, positions, seed)):
        if watcher is not None:
            watcher(index, positions)
        forecast_seed, outcome_seed = seeds[index]
        outcomes = [_outcomes(deal, player, outcome_seed) for player in ENDINGS]
        for command, forecasts in _forecasts(deal, forecast_seed).items():
            for seat, forecast in enumerate(forecasts):
                misses = (outcome[seat] - forecast for outcome in outcomes)
                sums[command][_tenth(forecast), :, index] += (1, forecast, *misses)
    for command, tenths in sums.items():
        for tenth, (counts, forecast_sums, *by_player) in enumerate(tenths):
            if counts.any():
                yield {
                    "command": command,
                    "seats": setup.seats,
                    "tenth": tenth,
                    "forecast": float(forecast_sums.sum() / counts.sum()),
                    "forecasts": int(counts.sum()),
                    "positions": positions,
                    "simulations": SIMULATIONS,
                    "played_by": PLAYED_BY,
                    **{
                        f"miss of {player}": _miss(counts, misses)
                        for player, misses in zip(ENDINGS, by_player, strict=True)
                    },
                }
