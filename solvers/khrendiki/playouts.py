"""Our players and their network, for a `State`, a `View` and the environments."""

import threading
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.budget import Budget
from podarki.solvers.interface import Box
from podarki.solvers.kernels.jit import jit
from podarki.solvers.kernels.structs import Ints, Structs
from podarki.solvers.khrendiki import steps
from podarki.solvers.khrendiki.rules import Setup
from podarki.solvers.khrendiki.search import Context, choose, context_for
from podarki.solvers.khrendiki.shrewd import list_options, rate_options
from podarki.solvers.khrendiki.simple_players import player_code
from podarki.solvers.khrendiki.steps import ActionList, DealInPlay

Shares = NDArray[np.float64]


@jit
def redraw(start: Box[DealInPlay], streams: Ints, games: Structs[DealInPlay]) -> None:
    """Make each game the start, with the face-down cards and the stock dealt from its stream."""
    for row in range(len(games)):
        games[row] = start[0]
        games[row].deal.rng = streams[row]
        steps.redeal_face_down(games[row].deal, start[0].deal)


@jit
def _play_on(
    games: Structs[DealInPlay],
    outsiders: Ints,
    shares: Shares,
    player: int,
    choices: ActionList,
    context: Context | None,
    flag: Ints,
) -> None:
    for row in range(len(games)):
        deal = games[row].deal
        while not deal.over and deal.seat != outsiders[row]:
            steps.advance(games[row], choose(player, deal, choices, context, flag))
        for seat in range(deal.seats if deal.over else 0):
            shares[seat] += steps.share_of(deal, seat)


@lru_cache(16)
def _seated(setup: Setup, player: str, _thread: int) -> tuple[Any, ...]:
    """Kept, since loading a network takes as long as many playouts."""
    code = player_code(player)
    return code, ActionList.new(), context_for([code], setup, None), Budget().flag


def play_on(setup: Setup, player: str, games: Structs[DealInPlay], outsiders: Ints) -> Shares:
    """Play each deal until its outsider must act. Gives each seat's wins in those that end."""
    shares = np.zeros(setup.seats)
    _play_on(games, outsiders, shares, *_seated(setup, player, threading.get_ident()))
    return shares


@jit
def _chance_of_best(game: Box[DealInPlay], options: ActionList, context: Context) -> float:
    deal, network = game[0].deal, context.network
    best = rate_options(deal, options, list_options(deal, options, network), network)
    return float(network.chances[best])


def value_of(setup: Setup, game: Box[DealInPlay]) -> float:
    _code, options, context, _flag = _seated(setup, "shrewd", threading.get_ident())
    # Certain results carry a little of the lead, to break ties.
    return min(1.0, max(0.0, _chance_of_best(game, options, context)))
