"""Blind games by a player of one's own, and its odds."""

from collections import Counter
from functools import partial

import numpy as np

from podarki.solvers.budget import Budget
from podarki.solvers.estimates import share
from podarki.solvers.khrest.blind.answers import Game, Odds, Verdict
from podarki.solvers.khrest.interface.states import State, new_game, step_of
from podarki.solvers.khrest.notation.positions import Seen
from podarki.solvers.khrest.rules import Move, Position
from podarki.solvers.own_players.player import OwnPlayer
from podarki.solvers.own_players.processes import on_all_cores
from podarki.solvers.own_players.seated import Seated
from podarki.solvers.parallel import map_in_order
from podarki.solvers.records import record


def play_own_game(
    start: Position, player: OwnPlayer, seed: int, index: int, budget: Budget
) -> Game:
    """At the limit of moves it has given up, as `casual` does. A spent budget is unknown."""
    state, seated, plan = new_game(start), Seated(player, seed, index, 0), bytearray()

    def play(move: Move) -> State:
        plan.append(step_of(state, move))
        return state.play(move)

    while not state.over and not budget.spent():
        state = seated.act(state.view(), play)
    verdict: Verdict = "unknown" if not state.over else "won" if state.result()[0] else "lost"
    return Game(start, verdict, bytes(plan), state.position)


def own_odds(
    seen: Seen, player: OwnPlayer, games: int, seed: int, jobs: int, budget: Budget
) -> Odds:
    """`seen` has no known stock."""
    with on_all_cores(partial(_verdict, seen, player, seed), [player], jobs, budget) as play:
        verdicts = map_in_order(
            lambda _, index: play(index),
            range(games),
            range(jobs),
            budget,
            lambda done: record("playing-orders", done=done, games=games),
        )
    played = Counter(verdicts)
    won, lost, unknown = played["won"], played["lost"], played["unknown"]
    win = share(won, len(verdicts), unknown)
    return Odds(str(player), win, won, lost, unknown, complete=len(verdicts) == games)


def _verdict(
    seen: Seen, player: OwnPlayer, seed: int, index: int, budget: Budget
) -> Verdict | None:
    order = np.random.default_rng([seed, index]).permutation(seen.unseen).tolist()
    game = play_own_game(Position.of(order, seen.piles, seen.rules), player, seed, index, budget)
    return None if budget.stopped else game.verdict
