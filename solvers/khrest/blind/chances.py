"""A blind player's chance of winning, over the orders of the unseen cards."""

from collections import Counter

import numpy as np

from podarki.solvers.budget import Budget
from podarki.solvers.estimates import Estimate, share
from podarki.solvers.games import PlayerName
from podarki.solvers.khrest.blind.answers import Odds
from podarki.solvers.khrest.blind.halves import split_halves
from podarki.solvers.khrest.blind.hint_search import HintSearch
from podarki.solvers.khrest.blind.players import play_out
from podarki.solvers.khrest.notation.positions import Seen
from podarki.solvers.khrest.rules import CENTRE, Position
from podarki.solvers.parallel import map_in_order
from podarki.solvers.records import Record, record

_GAME_NODES = 2_000_000  # for one search, so that no single game takes all the time


def _exact(seen: Seen, player: PlayerName, budget: Budget) -> Odds | None:
    position, follows_hints = seen.position(), player.kind == "safe"
    safe = split_halves(position) is not None
    if not safe and (seen.piles[CENTRE] or len(seen.unseen) < 2):
        hint = HintSearch(budget.child(nodes=_GAME_NODES)).hint(position)
        if hint.verdict == "stuck":
            return Odds(str(player), Estimate(0.0, (0.0, 0.0)), proof=hint.proof)
        safe = hint.safe
    if safe and (follows_hints or not position.stock):
        return Odds(str(player), Estimate(1.0, (1.0, 1.0)), proof=record("hints-win"))
    return None


def odds_of(
    seen: Seen, player: PlayerName, games: int, seed: int, jobs: int, budget: Budget
) -> Odds:
    """`seen` has no known stock."""
    if exact := budget.watch([lambda: _exact(seen, player, budget)])[0]:
        return exact

    def play(hints: HintSearch, index: int) -> str | None:
        rng = np.random.default_rng([seed, index])
        start = Position.of(rng.permutation(seen.unseen).tolist(), seen.piles, seen.rules)
        verdict = play_out(start, player, hints, rng, until_safe=True).verdict
        return None if budget.stopped else verdict

    def progress(done: int) -> Record:
        return record("playing-orders", done=done, games=games)

    workers = [HintSearch(budget.child(nodes=_GAME_NODES)) for _ in range(min(jobs, games))]
    played = Counter(map_in_order(play, range(games), workers, budget, progress))
    won, lost, unknown = played["won"], played["lost"], played["unknown"]
    win = share(won, played.total(), unknown)
    return Odds(str(player), win, won, lost, unknown, complete=played.total() == games)
