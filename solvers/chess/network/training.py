"""Fits the evaluation to self-play, from nothing, for `podarki chess train`.

Each network is fitted to the games of the engine that uses it at its first reply: the static one
to `engine:1`, and the last roll's to `engine:2`. A round plays games with the network so far, and
fits it to their results, less the luck of the dice.
"""

from collections import deque
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from podarki.solvers.chess.core.bitboards import KING
from podarki.solvers.chess.matches import Match, Pairing
from podarki.solvers.chess.network.forward import NETWORK
from podarki.solvers.chess.network.samples import SAMPLE, extract_samples
from podarki.solvers.chess.network.trainer import Trainer
from podarki.solvers.chess.play.simulation import MAX_ROLLS
from podarki.solvers.chess.position import Position
from podarki.solvers.chess.rules import VARIANTS
from podarki.solvers.chess.search.searcher import Networks
from podarki.solvers.kernels.jit import Struct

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


def train(
    variant: str, depth: int, rounds: int = ROUNDS, positions: int | None = None, seed: int = 1
) -> Struct:
    """The network of `engine:1` or of `engine:2`."""
    rng = np.random.default_rng(seed)
    trainer, kept = Trainer(depth == 2, rng), deque[NDArray[Any]](maxlen=_ROUNDS_KEPT)
    for number in tqdm(range(rounds), f"{variant} engine:{depth}", disable=None):
        # The first rounds play too badly to deserve many games.
        wanted = (positions or ROUND_POSITIONS[variant]) * min(6, number + 1) // 6
        # Bootstrapping learns quickly, but only results leave the network calibrated.
        td_lambda = min(1.0, 0.9 + 0.15 * number / rounds)
        networks = np.array([trainer.network()] * 3, NETWORK)
        kept.append(_self_play(variant, depth, networks, wanted, td_lambda, rng)[:, 0].copy())
        trainer.fit(np.concatenate(kept), passes=3, rate=_RATE * (1 - 0.75 * number / rounds))
    return trainer.network()


def scaled(network: Struct) -> Struct:
    network["second"] *= _LOG_ODDS_SCALE
    network["their_reserve"] *= _LOG_ODDS_SCALE
    return network


def train_luck(variant: str, static: Struct, positions: int | None = None, seed: int = 1) -> Struct:
    """The network that values a known roll, from the games of `engine:1`."""
    rng, wanted = np.random.default_rng(seed), positions or 3 * ROUND_POSITIONS[variant]
    samples = _self_play(variant, 1, np.array([static] * 3, NETWORK), wanted, 1.0, rng)
    trainer = Trainer(True, rng)
    trainer.fit(samples[:, 1].copy(), passes=12, rate=_RATE)
    return trainer.network()


def _self_play(
    variant: str,
    depth: int,
    networks: Networks,
    wanted: int,
    td_lambda: float,
    rng: np.random.Generator,
) -> NDArray[Any]:
    start = Position.from_fen(variant=variant)
    seed, name = int(rng.integers(2**62)), f"engine:{depth}"
    match = Match(Pairing(start, (name, name)), seed, luck_depth=depth, networks=networks)
    openers = [Match(Pairing(start, players), seed + 1) for players in _ODD_PAIRINGS]
    usual_start = start.as_struct()
    samples, count, index = np.zeros((wanted + MAX_ROLLS, 2), SAMPLE), 0, 0
    while count < wanted:
        match.struct["starts"] = usual_start
        if rng.random() < _ODD_STARTS:
            opening = openers[rng.integers(len(openers))].play_logged(index)[1]
            board = opening["board"][int(len(opening) * rng.random() ** 2)]
            board["banks"] = rng.exponential(_TYPICAL_BANKS[variant], 2)
            if rng.random() < _THINNED_STARTS:
                _thin_out(board, rng)
            match.struct["starts"] = board
        outcomes, log = match.play_logged(index)
        extract_samples(
            match.searcher.struct, log, outcomes["score"][0], td_lambda, samples[count:]
        )
        count, index = count + min(len(log), _MOST_SAMPLES_A_GAME), index + 1
    return samples[:count]


def _thin_out(board: Struct, rng: np.random.Generator) -> None:
    """Make an endgame: few games last until one."""
    spared = np.packbits(rng.random(64) < rng.uniform(0.05, 0.5)).view(np.int64)[0]
    board["men"] &= spared | board["men"][KING]
    board["sides"] &= spared | board["men"][KING]
    board["castling"] = board["passant"] = 0


def train_all(seed: int = 1) -> dict[str, Networks]:
    """Each version's three networks."""
    networks = {}
    for variant in VARIANTS:
        static, last_roll = train(variant, 1, seed=seed), scaled(train(variant, 2, seed=seed))
        known_roll = train_luck(variant, static, seed=seed)
        networks[variant] = np.array([static, last_roll, known_roll], NETWORK)
    return networks


def weight_arrays(networks: Mapping[str, Networks]) -> dict[str, NDArray[Any]]:
    """The contents of `weights.npz`, from each version's three networks."""
    both = np.stack([networks[variant] for variant in VARIANTS])
    return {name: both[name] for name in NETWORK.names or ()}
