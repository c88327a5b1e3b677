"""Fits the evaluation to self-play, from nothing, for `podarki chess train`.

Each network is fitted to the games of the engine that uses it at its first reply: the static one
to `engine:1`, and the last roll's to `engine:2`. A round plays games with the network so far, and
fits it to their results, less the luck of the dice.
"""

from collections import deque
from collections.abc import Iterator
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.chess.core.bitboards import KING
from podarki.solvers.chess.core.board import BoardState
from podarki.solvers.chess.matches import Match, Pairing
from podarki.solvers.chess.network.forward import Network
from podarki.solvers.chess.network.samples import Sample, extract_samples
from podarki.solvers.chess.network.trainer import Trainer
from podarki.solvers.chess.play.simulation import MAX_ROLLS
from podarki.solvers.chess.position import Position
from podarki.solvers.chess.rules import VARIANTS
from podarki.solvers.chess.search.state import KNOWN_ROLL, LAST_ROLL, STATIC
from podarki.solvers.kernels.structs import Structs
from podarki.solvers.learning import Checkpoint

ROUNDS = 14
ROUND_POSITIONS = {"v1": 400_000, "v2": 200_000}

_RATE = 0.004
# The last roll's network also serves deeper searches, which make more of a lead than `engine:2`.
# Its log-odds are scaled up by about half of what `engine:3` would need.
_LOG_ODDS_SCALE = 1.07
# The samples of older rounds come from weaker play, but they steady the fit.
_ROUNDS_KEPT = 4
# Self-play alone never shows the lopsided positions and banks that a search, or a user, will.
_ODD_STARTS = 0.6
_ODD_PAIRINGS = (("greedy", "random"), ("greedy", "greedy"), ("checker", "greedy"))
_THINNED_STARTS = 0.3
_TYPICAL_BANKS = {"v1": 10, "v2": 25}
# One game that drags on must not outweigh twenty others.
_MOST_SAMPLES_A_GAME = 100


def train(steps: int = ROUNDS, seed: int = 1) -> Iterator[Checkpoint]:
    """Each version's three networks. A step is a round of each of the two that value leaves."""
    networks, done = Network.zeros(len(VARIANTS), 3), count(1)
    total = len(VARIANTS) * (2 * steps + 1)
    for row, variant in enumerate(VARIANTS):
        for role, depth in ((STATIC, 1), (LAST_ROLL, 2)):
            for network in train_value(variant, depth, steps, seed=seed):
                networks[row, role] = _scaled(network) if role == LAST_ROLL else network
                yield Checkpoint(next(done), total, weight_arrays(networks))
        networks[row, KNOWN_ROLL] = train_luck(variant, networks[row, STATIC], seed=seed)
        yield Checkpoint(next(done), total, weight_arrays(networks))


def train_value(
    variant: str, depth: int, rounds: int, positions: int | None = None, seed: int = 1
) -> Iterator[Network]:
    """The network of `engine:1` or of `engine:2`, after each round."""
    rng = np.random.default_rng(seed)
    trainer, kept = Trainer(depth == 2, rng), deque[NDArray[Any]](maxlen=_ROUNDS_KEPT)
    for number in range(rounds):
        # The first rounds play too badly to deserve many games.
        wanted = (positions or ROUND_POSITIONS[variant]) * min(6, number + 1) // 6
        # Bootstrapping learns quickly, but only results leave the network calibrated.
        td_lambda = min(1.0, 0.9 + 0.15 * number / rounds)
        samples = _self_play(variant, depth, trainer.network(), wanted, td_lambda, rng)
        kept.append(samples[:, 0].copy())
        trainer.fit(np.concatenate(kept), passes=3, rate=_RATE * (1 - 0.75 * number / rounds))
        yield trainer.network()


def _scaled(network: Network) -> Network:
    network.second *= _LOG_ODDS_SCALE
    network.their_reserve *= _LOG_ODDS_SCALE
    return network


def train_luck(
    variant: str, static: Network, positions: int | None = None, seed: int = 1
) -> Network:
    """The network that values a known roll, from the games of `engine:1`."""
    rng, wanted = np.random.default_rng(seed), positions or 3 * ROUND_POSITIONS[variant]
    samples = _self_play(variant, 1, static, wanted, 1.0, rng)
    trainer = Trainer(True, rng)
    trainer.fit(samples[:, 1].copy(), passes=12, rate=_RATE)
    return trainer.network()


def _self_play(
    variant: str,
    depth: int,
    network: Network,
    wanted: int,
    td_lambda: float,
    rng: np.random.Generator,
) -> NDArray[Any]:
    start = Position.from_fen(variant=variant)
    seed, name = int(rng.integers(2**62)), f"engine:{depth}"
    networks = Network.zeros(3)
    networks[:] = network
    match = Match(Pairing(start, (name, name)), seed, luck_depth=depth, networks=networks)
    openers = [Match(Pairing(start, players), seed + 1) for players in _ODD_PAIRINGS]
    usual_start = start.as_struct()
    samples, filled, index = Sample.zeros(wanted + MAX_ROLLS, 2), 0, 0
    while filled < wanted:
        match.struct.starts[:] = usual_start
        if rng.random() < _ODD_STARTS:
            opening = openers[rng.integers(len(openers))].play_logged(index)[1]
            board = opening[int(len(opening) * rng.random() ** 2)].board
            board.banks[:] = rng.exponential(_TYPICAL_BANKS[variant], 2)
            if rng.random() < _THINNED_STARTS:
                _thin_out(board, rng)
            match.struct.starts[:] = board
        outcomes, log = match.play_logged(index)
        extract_samples(match.searcher.struct, log, outcomes[0].score, td_lambda, samples[filled:])
        filled, index = filled + min(len(log), _MOST_SAMPLES_A_GAME), index + 1
    return samples[:filled]


def _thin_out(board: BoardState, rng: np.random.Generator) -> None:
    """Make an endgame: few games last until one."""
    spared = np.packbits(rng.random(64) < rng.uniform(0.05, 0.5)).view(np.int64)[0]
    board.men &= spared | board.men[KING]
    board.sides &= spared | board.men[KING]
    board.castling = board.passant = 0


def weight_arrays(networks: Structs[Network]) -> dict[str, NDArray[Any]]:
    """The contents of `weights.npz`, from a row of three networks for each version."""
    return {name: networks[name].copy() for name in Network.layout.names or ()}
