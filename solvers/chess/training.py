"""Fitting the networks from random weights, by rounds of self-play, for `podarki chess train`."""

import copy
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.budget import Budget
from podarki.solvers.chess.board import END_RANKS, KING, PAWN, QUEEN, BoardState
from podarki.solvers.chess.engine import Searcher, new_table
from podarki.solvers.chess.evaluation import (
    FLOORS,
    HIDDEN,
    LAST_ROLL,
    MONEY_UNITS,
    QUANTUM,
    SECOND_HIDDEN,
    STATIC,
    Network,
)
from podarki.solvers.chess.features import (
    ENDGAME,
    ENDGAME_MEN,
    HOUSE_RULES,
    MIDDLEGAME,
    MONEY_INPUTS,
    PHASES,
    ROW_COUNT,
    Money,
)
from podarki.solvers.chess.game import Position
from podarki.solvers.chess.rules import VARIANTS
from podarki.solvers.chess.self_play import SAMPLED_ROLLS, Sample, SelfPlay, play_for_samples
from podarki.solvers.chess.steps import CHANCES, ROLLS
from podarki.solvers.kernels.bits import signed
from podarki.solvers.kernels.structs import Structs
from podarki.solvers.learning import Adam, Checkpoint, Floats

_USUAL, _LOPSIDED, _THINNED, _FEW_MEN, _SCATTERED = range(5)
_SHARES = {
    ("v1", MIDDLEGAME): (0.68, 0.14, 0.06, 0.09, 0.03),
    ("v2", MIDDLEGAME): (0.64, 0.16, 0.2, 0, 0),
    ("v2", ENDGAME): (0, 0, 0, 0.35, 0.65),
}
_MOST_THINNED_MEN = 24
# By phase. A game's own banks are often close, where a point matters most.
_OWN_BANKS = (0.4, 0.2)
_LOPSIDED_BANKS = (0, 0.6)
_ODD_BANKS_AT_START = 0.2
_HUGE_BANKS = 0.2
_EACH_HOUSE_RULE = 0.06
_TYPICAL_BANKS = {"v1": 10, "v2": 25}
_REMEMBERED = 4096
_SQUARES = 1 << np.arange(64)


class Starts:
    """Where self-play begins. By itself it never shows the positions and banks that a user will."""

    def __init__(self, variant: str, rng: np.random.Generator) -> None:
        self._variant, self._rng = variant, rng
        self._usual = Position.from_fen(variant=variant).as_struct()
        self._seen = BoardState.zeros(_REMEMBERED)
        self._seen[:] = self._usual

    def remember(self, boards: NDArray[np.void]) -> None:
        """Later starts are made from positions of earlier games."""
        rng = self._rng
        self._seen[rng.integers(_REMEMBERED)] = boards[rng.integers(len(boards))]

    def draw(self, phase: int) -> BoardState:
        """In version 2 it is of that phase, unless it was made from a position with few men."""
        rng = self._rng
        kind = np.searchsorted(np.cumsum(_SHARES[self._variant, phase]), rng.random(), "right")
        board = (self._usual if kind == _USUAL else self._seen[rng.integers(_REMEMBERED)]).copy()
        if kind == _LOPSIDED:
            self._thin_out(board, 32, rng.uniform(0.8, 1.0))
        elif kind == _THINNED:
            self._thin_out(board, int(rng.integers(ENDGAME_MEN, _MOST_THINNED_MEN)) + 1)
        elif kind == _FEW_MEN:
            self._thin_out(board, int(rng.integers(2, ENDGAME_MEN)) + 1)
        elif kind == _SCATTERED:
            self._scatter(board)
        if rng.random() < (_ODD_BANKS_AT_START if kind == _USUAL else 1 - _OWN_BANKS[phase]):
            board.banks[:] = self._banks(phase)
        board.bank_extends = int(rng.random() >= _EACH_HOUSE_RULE)
        board.free_pass = int(rng.random() < _EACH_HOUSE_RULE)
        return board

    def _banks(self, phase: int) -> list[int]:
        rng = self._rng
        if rng.random() < _LOPSIDED_BANKS[phase]:
            banks = rng.permutation([10 ** rng.uniform(1.4, 2.8), rng.exponential(12)])
        elif self._variant == "v1" or rng.random() >= _HUGE_BANKS:
            banks = rng.exponential(_TYPICAL_BANKS[self._variant] * rng.choice([0.2, 1, 1]), 2)
        else:
            richer = 10 ** (1.7 + 4.3 * rng.random() ** 2)
            banks = rng.permutation([richer, richer ** (1 - rng.random() ** 2)])
        return [int(bank) for bank in banks]

    def _thin_out(self, board: BoardState, most_men: int, share_kept: float = 1.0) -> None:
        men = _SQUARES[_SQUARES & (board.sides[0] | board.sides[1]) & ~board.men[KING] != 0]
        count = min(most_men - 2, self._rng.binomial(len(men), share_kept))
        spared = self._rng.permutation(men)[:count].sum() | board.men[KING]
        board.men &= spared
        board.sides &= spared
        board.castling &= int(spared)
        board.passant = 0

    def _scatter(self, board: BoardState) -> None:
        """The kings and a few men, anywhere."""
        rng = self._rng
        board.men[:] = board.sides[:] = board.castling = board.passant = 0
        count = min(ENDGAME_MEN, 3 + rng.poisson(2.5))
        for index, square in enumerate(rng.permutation(64)[:count].tolist()):
            place, side = signed(1 << square), index if index < 2 else rng.integers(2)
            piece = KING if index < 2 else max(PAWN, int(rng.integers(-1, QUEEN + 1)))
            board.men[piece + bool(piece == PAWN and place & END_RANKS)] |= place
            board.sides[side] |= place


_BATCH = 2048
_ROLLS_WEIGHT = 0.5
"""Of each roll's own value, beside the position's. It also teaches which die does what."""
_WEIGHT_DECAY = 0.04
_WARM_UP_STEPS = 200  # Full steps at the start would leave most units dead.
_CHANCES = CHANCES.astype(np.float32)
_ROLL_BITS = 1 << np.arange(len(ROLLS), dtype=np.int32)


class _Weights(NamedTuple):
    """As in `Network`."""

    first: Floats
    money: Floats
    second: Floats
    second_bias: Floats
    output: Floats
    rolls: Floats
    their_reserve: Floats


def _signs(phase: int) -> _Weights:
    """1 for a weight that may not be negative, -1 for one that may not be positive, else 0.

    The auction's bisection relies on money never being a burden. So of the units that it reaches,
    the even ones count for the roller and the odd ones against him.
    """
    units = np.resize(np.array([1, -1], np.float32), HIDDEN)
    inputs, money_units = np.ones(MONEY_INPUTS[phase]), MONEY_UNITS[phase]
    for index, name in enumerate((Money.layout.names or ())[: len(inputs)]):
        inputs[index] = -1 if name.startswith(("their", "escape")) else 1
    second = np.outer(units, units[:SECOND_HIDDEN])
    second[money_units:] = 0
    free, money = np.zeros(1, np.float32), np.outer(inputs, units[:money_units]).astype(np.float32)
    return _Weights(free, money, second, free, units[:SECOND_HIDDEN], free, free - 1)


def _sigmoid(log_odds: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * log_odds), np.float32)


class Trainer:
    """Fits one of the evaluation's networks to samples, by Adam on the cross-entropy."""

    def __init__(self, rng: np.random.Generator, phase: int) -> None:
        self._rng, self._signs, money_units = rng, _signs(phase), MONEY_UNITS[phase]
        first = rng.normal(0, 0.04, (ROW_COUNT, HIDDEN))
        first[: HOUSE_RULES.min()] = 0  # A square that is seldom seen should add no noise.
        second = rng.normal(0, 0.1, (HIDDEN, SECOND_HIDDEN))
        second[:money_units] = (0.5 * abs(second) * self._signs.second)[:money_units]
        start = (
            first,
            self._signs.money * rng.exponential(0.02, self._signs.money.shape),
            second,
            np.full(SECOND_HIDDEN, 0.1),
            0.15 * self._signs.output,
            np.zeros((len(ROLLS), SECOND_HIDDEN)),
            np.zeros(1),
        )
        self._weights = _Weights(*(np.array(weights, np.float32) for weights in start))
        self._optimisers = [
            Adam(weights, initial_second_moment=1e-8, epsilon=5e-6) for weights in self._weights
        ]
        self._steps = 0

    def network(self) -> Network:
        network, weights = Network.new(), self._weights
        inputs, network.money_units = weights.money.shape
        money = np.zeros_like(network.money)
        money[:inputs, : network.money_units] = weights.money
        stored = weights._replace(first=np.rint(weights.first / QUANTUM), money=money)
        for name, array in stored._asdict().items():
            setattr(network, name, array.squeeze())
        return network

    def fit(self, rounds: list[Structs[Sample]], network: int, count: int, rate: float) -> None:
        """Learn from so many draws, as `STATIC` or `LAST_ROLL` sees them.

        The rate falls as it goes, so that the last batches leave little noise in the weights.
        """
        steps = max(1, count // _BATCH)
        for step in range(steps):
            # As plain bytes, samples are gathered whole, not field by field.
            plain = rounds[self._rng.integers(len(rounds))].view(f"V{Sample.layout.itemsize}")
            batch = plain[self._rng.integers(len(plain), size=_BATCH)].view(Sample.layout)
            gradients = self._gradients(cast(Structs[Sample], batch), network)
            self._steps += 1
            share = min(1, 2 - 2 * step / steps) * min(1, self._steps / _WARM_UP_STEPS)
            for optimiser, gradient in zip(self._optimisers, gradients, strict=True):
                optimiser.step(gradient, rate * share)
            for weights, signs in zip(self._weights[1:], self._signs[1:], strict=True):
                weights *= weights * signs >= 0
        self._weights.first[:] *= 1 - _WEIGHT_DECAY * rate * steps

    def _gradients(self, batch: Structs[Sample], network: int) -> _Weights:
        from scipy.sparse import csr_array

        weights, reserve = self._weights, batch["their_reserve"]
        money = np.ascontiguousarray(batch["money"]).view(np.float32).reshape(len(batch), -1)
        money, money_units = money[:, : len(weights.money)], weights.money.shape[1]
        counts = batch["counts"][:, network]
        rows = batch["rows"][np.arange(batch["rows"].shape[1]) < counts[:, None]]
        ones, starts = np.ones(len(rows), np.float32), np.append(0, counts.cumsum())
        inputs = csr_array((ones, rows, starts), (len(batch), ROW_COUNT))
        sums = inputs @ weights.first
        sums[:, :money_units] += money @ weights.money
        hidden = np.maximum(sums, FLOORS)
        last = np.maximum(hidden @ weights.second + weights.second_bias, FLOORS[:SECOND_HIDDEN])
        log_odds = last @ weights.output + weights.their_reserve * reserve

        undecided = (batch["winning"][:, None] & _ROLL_BITS == 0) * _CHANCES
        goes_on = undecided.sum(axis=1)
        # Less its luck, a target can pass what is possible, and would draw the weights on for ever.
        errors = 1 - goes_on * (1 - _sigmoid(log_odds)) - np.clip(batch["win"], 1 - goes_on, 1)
        errors /= len(batch)
        by_roll = _sigmoid(log_odds[:, None] + last @ weights.rolls.T) - batch["rolls"]
        by_roll *= undecided * (_ROLLS_WEIGHT / len(batch))

        errors += by_roll.sum(axis=1)
        last_back = errors[:, None] * weights.output + by_roll @ weights.rolls
        last_back *= last > FLOORS[:SECOND_HIDDEN]
        back = last_back @ weights.second.T
        back *= hidden > FLOORS
        return _Weights(
            inputs.T @ back,
            money.T @ back[:, :money_units],
            hidden.T @ last_back,
            last_back.sum(axis=0),
            errors @ last,
            by_roll.T @ last,
            errors @ reserve[:, None],
        )


ROUNDS = 300
ROUND_SAMPLES = {"v1": 90_000, "v2": 65_000}
"""For each phase."""

_RATE = 0.002
_PASSES = 3
_ROUNDS_KEPT = 20
# Long targets spread the games' results quickly. Short ones are less noisy, and so come last.
_FIRST_HORIZON, _LAST_HORIZON = 0.03, 0.005
# Most of an endgame's rolls come after it is decided. Some games go on, to teach how to finish.
_RESIGNATIONS = ((0.0,), (0.0, 0.02, 0.03, 0.03))
# Most random endgames are decided from the start, and few of those are played.
_LEAST_DOUBTS = ((0.0, 0.0), (-0.04, 1.0))


class Learner:
    """One version's training. `networks` is by phase and depth."""

    def __init__(self, variant: str, seed: int, round_samples: int | None = None) -> None:
        self._rng, self._phases = np.random.default_rng(seed), range(PHASES[variant])
        self._starts = Starts(variant, self._rng)
        self._trainers = [Trainer(self._rng, phase) for phase in self._phases]
        self._round_samples = round_samples or ROUND_SAMPLES[variant]
        self._replay_buffers = [list[Structs[Sample]]() for _ in self._phases]
        self.networks, self.rounds = Network.zeros(len(self._phases), 2), 0
        for phase in self._phases:
            self.networks[phase] = self._trainers[phase].network()

    def play_round(self, rounds: int) -> None:
        """The next of so many rounds. The rate falls over their last two fifths."""
        horizon = _FIRST_HORIZON * (_LAST_HORIZON / _FIRST_HORIZON) ** (self.rounds / rounds)
        rate = _RATE * min(1.0, 0.03 + 2.5 * (1 - (self.rounds + 1) / rounds))
        # The first rounds play too badly to be remembered for long, so the buffer grows slowly.
        kept = min(_ROUNDS_KEPT, 1 + self.rounds // 3)
        for phase in self._phases:
            trainer, buffer = self._trainers[phase], self._replay_buffers[phase]
            buffer[:] = [*buffer, self._self_play(phase, horizon)][-kept:]
            trainer.fit(buffer, LAST_ROLL, _PASSES * self._round_samples, rate)
            self.networks[phase] = trainer.network()
        self.rounds += 1

    def fit_static(self) -> None:
        """The static networks learn from the same games, without the last roll's inputs."""
        for phase in self._phases:
            trainer, buffer = copy.deepcopy(self._trainers[phase]), self._replay_buffers[phase]
            trainer.fit(buffer, STATIC, 2 * sum(map(len, buffer)), _RATE / 2)
            self.networks[phase, STATIC] = trainer.network()

    def _self_play(self, phase: int, horizon: float) -> Structs[Sample]:
        samples = Sample.zeros(self._round_samples)
        searcher = Searcher(Budget()).prepare(self.networks, new_table(2, 1))
        game, played, filled = SelfPlay.new(), Sample.zeros(SAMPLED_ROLLS[phase]), 0
        game.chooser.rng, game.horizon = int(self._rng.integers(2**62)), horizon
        game.phase = phase
        while filled < len(samples):
            game.in_play.board = self._starts.draw(phase)
            game.resignation = self._rng.choice(_RESIGNATIONS[phase])
            game.least_doubt = self._rng.uniform(*_LEAST_DOUBTS[phase])
            found = min(play_for_samples(game, searcher.struct, played), len(samples) - filled)
            if found and phase == MIDDLEGAME:
                self._starts.remember(game.steps["board"][:found])
            samples[filled : filled + found] = played[:found]
            filled += found
        return samples


def train(steps: int = ROUNDS, seed: int = 1) -> Iterator[Checkpoint]:
    """Each version's networks. A step is a round of each version."""
    networks = {variant: Network.zeros(PHASES[variant], 2) for variant in VARIANTS}
    done = count(1)
    for variant in VARIANTS:
        learner = Learner(variant, seed)
        networks[variant] = learner.networks
        while learner.rounds < steps:
            learner.play_round(steps)
            if learner.rounds == steps:
                learner.fit_static()
            yield Checkpoint(next(done), len(VARIANTS) * steps, weight_arrays(networks.values()))


def weight_arrays(versions: Iterable[Structs[Network]]) -> dict[str, NDArray[Any]]:
    """The contents of `weights.npz`, from each version's networks."""
    networks = np.concatenate(list(versions))
    return {name: networks[name].copy() for name in Network.layout.names or ()}
