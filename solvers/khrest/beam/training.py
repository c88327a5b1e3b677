"""Trains both beams' scores from nothing, on the beams' own wins.

So the decks grow only as a beam learns to win them. The strict beam learns from a replay buffer,
and the wild one from each game as it is played.
"""

from collections import deque
from collections.abc import Iterator
from functools import partial, reduce
from math import prod
from statistics import median
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.budget import Budget
from podarki.solvers.cards import KING, deck_of, rank_of, suit_of
from podarki.solvers.kernels.structs import Ints, Structs
from podarki.solvers.khrest.beam.gradients import (
    STRICT_LOSS,
    STRICT_NEGATIVES,
    TRAINING_STATES,
    WILD_NEGATIVES,
    StrictTrainer,
    WildSample,
    draw_wild_negatives,
    follow_path,
    follow_wild_path,
    learn_strict,
    learn_wild,
    regression_gradient,
)
from podarki.solvers.khrest.beam.layers import LONGEST, UNIT, Axis, trace_win
from podarki.solvers.khrest.beam.strict_features import CENTRE_TABLE, SIDE_TABLE, STOCK_TABLE, Node
from podarki.solvers.khrest.beam.strict_network import (
    Network,
    Weights,
    new_evaluator,
    prepare,
    quantise,
    unquantise,
)
from podarki.solvers.khrest.beam.strict_search import attempts, has_free_homes
from podarki.solvers.khrest.beam.wild import LANES, LEFT, NOTHING, ROWS, TABLE, new_beam
from podarki.solvers.khrest.board import Board, board_of, steps_of
from podarki.solvers.khrest.rules import Position, Rules
from podarki.solvers.khrest.shuffles import Shuffle
from podarki.solvers.khrest.split import ALL_HALVES, sides_by_suit
from podarki.solvers.learning import Adam, Checkpoint, Floats
from podarki.solvers.records import Record, record

_SMALLEST, _LARGEST = 8, 52
_RECENT = 24  # games of the largest deck, of which three in four must be won before it grows

_ENDING, _FIXED_HOMES, _THREE_SIDES = range(3)
_SHARES = (0.2, 0.08, 0.04)  # of those kinds of game; the rest are whole deals
_MOST_ON_THREE_SIDES = 20  # of the four suits: larger deals are seldom solvable there

_BY_HAND = 0.5  # the share of whole deals that are shuffled as people do it
_SHUFFLES = [Shuffle("riffle", n) for n in (0, 1, 1, 1, 1, 1, 2)]
_SHUFFLES += [Shuffle("overhand", n) for n in (1, 2, 2, 4)]
_TRAINING_SEED = -1  # no batch has it
_CUT, _FROM_THE_KING = 0.3, 0.12  # shares of those

_DECKS = (20, 24, 28, 28, 32, *[36] * 8, 40, 44, 48, 52, 52)
_GAMES_A_STEP, _GAMES_KEPT = 16, 1500
_BATCHES_A_STEP, _GAMES_A_BATCH, _LAYERS_A_GAME = 30, 16, 32
_NARROWEST, _WIDEST_RETRY = 20, 320
_FIRST_SPREAD, _LAST_SPREAD = 2, 14  # the widest game over the narrowest: wide ones teach strategy
_STALLED_NEGATIVES = 2
_RATE, _MATRIX_RATE, _WEIGHT_DECAY = 0.004, 0.4, 0.01
_WARM_UP_STEPS = 4

# With the spread of their first weights.
_TABLES = (
    ("side_rows", SIDE_TABLE, 0.12),
    ("centre_rows", CENTRE_TABLE, 0.04),
    ("stock_rows", STOCK_TABLE, 0.04),
)
_MATRICES = {"side_to_side": 0.12, "table_to_side": 0.05, "to_table": 0.06}

_optimiser = partial(Adam, second_moment_rate=0.005, epsilon=1e-4)

_WILD_WIDTH = 100
_WILD_RATE = 0.002
_wild_optimiser = partial(
    Adam, momentum_rate=0.3, second_moment_rate=0.01, initial_second_moment=0, epsilon=0.03
)


class Curriculum:
    def __init__(self) -> None:
        self.deck = _SMALLEST
        """The largest so far."""
        self._recent = deque[int](maxlen=_RECENT)

    def note(self, deck: int, length: int) -> None:
        """A game that was not won has the length 0."""
        if deck == self.deck:
            self._recent.append(length)

    def end_step(self) -> Record:
        """Gives `training-beam`: the deck, its share of recent wins, and their median length."""
        won = [length for length in self._recent if length]
        share = len(won) / max(1, len(self._recent))
        status = record("training-beam", deck=self.deck, won=share, length=median(won or [0]))
        if self.deck < _LARGEST and 4 * len(won) > 3 * _RECENT:
            self.deck += 4
            self._recent.clear()
        return status


def _basis(axis: Axis) -> Floats:
    """Each value's own term, one that all values share, and for amounts a linear one."""
    terms = [0.7 * np.eye(axis.size), np.ones((axis.size, 1))]
    if axis.ordered:
        terms.append(np.arange(axis.size)[:, None] / 6)
    return np.hstack(terms).astype(np.float32)


def _along_axes(values: Floats, matrices: list[Floats]) -> Floats:
    """Multiply each axis but the last, the units, by its matrix."""
    turned = reduce(lambda so_far, matrix: np.tensordot(so_far, matrix, (0, 1)), matrices, values)
    return np.moveaxis(turned, 0, -1)


class SharedTerms:
    """A family's rows as sums of shared terms, so that rare facts learn from common ones.

    With `normalised`, a row is as large as a term, however many axes the family has.
    """

    def __init__(
        self, first: int, axes: tuple[Axis, ...], units: int, normalised: bool = False
    ) -> None:
        self.shape = (*(axis.size for axis in axes), units)
        self.rows = slice(first, first + prod(self.shape[:-1]))
        self._bases = [_basis(axis) for axis in axes]
        if normalised:
            self._bases = [basis / np.sqrt((basis**2).sum(1).mean()) for basis in self._bases]
        self.terms = np.zeros((*(basis.shape[1] for basis in self._bases), units), np.float32)

    def read(self, table: Floats) -> None:
        """Take the least terms that make these rows."""
        inverses = [np.linalg.pinv(basis) for basis in self._bases]
        self.terms[:] = _along_axes(table[self.rows].reshape(self.shape), inverses)

    def write(self, table: Floats) -> None:
        table[self.rows] = _along_axes(self.terms, self._bases).reshape(-1, self.shape[-1])

    def gradient(self, by_table: Floats) -> Floats:
        by_rows = by_table[self.rows].reshape(self.shape)
        return _along_axes(by_rows, [basis.T for basis in self._bases])


def _split_ending(stock: list[int], rng: np.random.Generator) -> Position:
    """A position like those that blind play ends in: the low cards of a half mostly together."""
    homes_fit = rng.random() < 0.5
    way = len(ALL_HALVES) // 2 * rng.integers(2) if homes_fit else rng.integers(len(ALL_HALVES))
    sides_of = sides_by_suit(ALL_HALVES[way])
    piles: list[list[int]] = [[], [], [], [], stock[:1]]
    filling = rng.integers(2, size=4).tolist()
    for card in sorted(stock[1:], key=rank_of, reverse=True):
        sides = sides_of[suit_of(card)]
        filling[sides[0]] ^= rng.random() < 0.04 + 0.4 * rank_of(card) / KING
        piles[sides[filling[sides[0]]]].append(card)
    return Position.of((), piles)


def shuffled_by_hand(size: int, rng: np.random.Generator) -> list[int]:
    shuffle = _SHUFFLES[rng.integers(len(_SHUFFLES))]._replace(seed=_TRAINING_SEED)
    stock = list(shuffle.deal(deck_of(size), int(rng.integers(2**62))))
    cut = rng.integers(size) if rng.random() < _CUT else 0
    return (stock[cut:] + stock[:cut])[:: -1 if rng.random() < _FROM_THE_KING else 1]


def _draw_start(deck: int, rng: np.random.Generator) -> Position:
    kind = np.searchsorted(np.cumsum(_SHARES), rng.random())
    size = min(deck, _MOST_ON_THREE_SIDES) if kind == _THREE_SIDES else deck
    stock = rng.permutation(deck_of(size)).tolist()
    if kind == _ENDING:
        return _split_ending(stock, rng)
    if kind == _FIXED_HOMES:
        piles: list[list[int]] = [[], [], [], [], []]
        piles[rng.integers(4)].append(stock[0])
        return Position.of(stock[1:], piles)
    if kind == _THREE_SIDES:
        return Position.of([card for card in stock if suit_of(card) < 3], rules=Rules(sides=3))
    return Position.of(shuffled_by_hand(size, rng) if rng.random() < _BY_HAND else stock)


def _descend(optimiser: Adam, gradient: Floats, rate: float) -> None:
    optimiser.step(gradient / np.float32(_GAMES_A_BATCH * _LAYERS_A_GAME), rate)
    optimiser.parameters *= np.float32(1 - rate * _WEIGHT_DECAY)


def spaced(count: int, among: int, rng: np.random.Generator) -> Ints:
    """So many numbers below `among`, evenly apart; or all, if they are fewer."""
    count = min(count, among)
    return ((np.arange(count) + rng.random()) * among / max(count, 1)).astype(np.int64)


class Learner:
    """Of a recurrent network. Prepare `evaluator` for each game that adds to the gradient."""

    def __init__(self, rng: np.random.Generator, start: Network | None = None) -> None:
        self._rng, self._weights = rng, Weights.new()
        self.network, self._trainer = Network.aligned_zeros(1)[0], StrictTrainer.aligned_zeros(1)[0]
        self._families: list[tuple[str, SharedTerms, Adam]] = []
        for name, table, spread in _TABLES:
            for first, axes in table.families:
                units = getattr(self._weights, name).shape[1]
                family = SharedTerms(first, axes, units, normalised=True)
                family.terms[:] = rng.normal(0, spread, family.terms.shape)
                self._families.append((name, family, _optimiser(family.terms)))
        self._matrices: dict[str, Adam] = {}
        for name, spread in _MATRICES.items():
            matrix = getattr(self._weights, name)
            matrix[:] = rng.normal(0, spread, matrix.shape)
            self._matrices[name] = _optimiser(matrix, initial_second_moment=0.01)
        if start is not None:
            unquantise(start, self._weights)
            for name, family, _ in self._families:
                family.read(getattr(self._weights, name))
        self.evaluator = new_evaluator(self.network, TRAINING_STATES)
        self.evaluator.reading.training = True
        self._publish()

    @property
    def weights(self) -> NDArray[np.int16]:
        return np.frombuffer(self.network.tobytes(), np.int16)

    def _publish(self) -> None:
        weights, trainer = self._weights, self._trainer
        for name, family, _ in self._families:
            family.write(getattr(weights, name))
        quantise(weights, self.network)
        trainer.gradient = Weights.new()
        trainer.side_from_side = weights.side_to_side.T
        trainer.side_from_table = weights.table_to_side.T
        trainer.table_from = weights.to_table.T

    def rank(self, board: Board, samples: Structs[Node], blind: bool = False) -> None:
        last = len(samples) - 1
        layers = np.append(spaced(_LAYERS_A_GAME, last, self._rng), last)
        # To a blind player, a new card brings luck, and not only progress.
        turns = samples["face_down"][layers, 0] if blind else None
        by_scores = partial(STRICT_LOSS.gradient, moves=layers, rng=self._rng, turns=turns)
        nodes = cast(Structs[Node], samples.take(layers, axis=0))  # Far quicker than indexing.
        learn_strict(self.evaluator, self._trainer, board, nodes, by_scores)

    def regress(self, board: Board, nodes: Structs[Node], targets: Floats) -> None:
        by_scores = partial(regression_gradient, targets=targets)
        learn_strict(self.evaluator, self._trainer, board, nodes, by_scores)

    def descend(self, rate: float) -> None:
        gradient = self._trainer.gradient
        for name, family, optimiser in self._families:
            _descend(optimiser, family.gradient(getattr(gradient, name)), rate)
        for name, optimiser in self._matrices.items():
            _descend(optimiser, getattr(gradient, name), _MATRIX_RATE * rate)
        self._publish()


def _play(board: Board, network: Network, width: int) -> Structs[Node] | None:
    """A beam that stalled leaves some of its negatives, since they lured it into a dead end."""
    longest = min(LONGEST, 60 + board.cards**2)
    negatives, drawn = Node.zeros(longest, STRICT_NEGATIVES), 0
    widths = [width << retry for retry in range(2 + (4 * width <= _WIDEST_RETRY))]
    flag = Budget().flag
    for opening, beam, plan in attempts(board, network, widths, longest, flag, 1, STRICT_NEGATIVES):
        first, last = len(opening), len(opening) + beam.search.layers
        stalled = negatives[first:drawn, -_STALLED_NEGATIVES:].copy()
        negatives[first:last] = beam.negatives[: last - first]
        negatives[first:drawn, -_STALLED_NEGATIVES:], drawn = stalled, len(plan)
        if beam.search.won and len(plan) > 1:
            path = Node.zeros(len(plan))
            follow_path(board, steps_of(plan), path)
            return cast(Structs[Node], np.column_stack([path, negatives[: len(plan)]]))
    return None


def train_strict(steps: int, seed: int = 1) -> Iterator[tuple[NDArray[np.int16], Record]]:
    """The weights and the status after each step."""
    rng, curriculum = np.random.default_rng(seed), Curriculum()
    learner, games = Learner(rng), deque[tuple[Board, Structs[Node]]](maxlen=_GAMES_KEPT)
    for step in range(steps):
        spread = _FIRST_SPREAD + (_LAST_SPREAD - _FIRST_SPREAD) * step / steps
        for deck in np.minimum(rng.choice(_DECKS, _GAMES_A_STEP), curriculum.deck).tolist():
            if curriculum.deck < _DECKS[-1] and rng.random() < 0.5:
                deck = curriculum.deck
            board = board_of(_draw_start(deck, rng))
            samples = _play(board, learner.network, int(_NARROWEST * spread ** rng.random()))
            curriculum.note(board.cards, 0 if samples is None else len(samples))
            if samples is not None:
                games.append((board, samples))
        rate = _RATE * min(1, (step + 1) / _WARM_UP_STEPS, 1.63 - 1.6 * step / steps)
        for _ in range(_BATCHES_A_STEP if games else 0):
            for each in rng.integers(len(games), size=_GAMES_A_BATCH):
                board, samples = games[each]
                prepare(learner.evaluator, board, has_free_homes(board))
                learner.rank(board, samples)
            learner.descend(rate)
        yield learner.weights, curriculum.end_step()


def _wild_family(first: int, axes: tuple[Axis, ...], rng: np.random.Generator) -> SharedTerms:
    family = SharedTerms(first, axes, LANES)
    family.terms[:] = rng.normal(0, 0.004, family.terms.shape)
    if first == LEFT[0]:
        # Every position has one of these rows. The lanes open at different stages of a game.
        family.terms[family.shape[:-1]] += np.linspace(1, 0, LANES)
    return family


def _play_wild(
    board: Board, weights: NDArray[np.int16], samples: Structs[WildSample], seed: int
) -> int:
    """Fill a row of samples for each move. Gives the length, or 0 without a win."""
    beam = new_beam(board, weights, _WILD_WIDTH, LONGEST)
    beam.search.rng = seed
    draw_wild_negatives(beam, board, samples)
    plan = steps_of(trace_win(beam) or b"")
    follow_wild_path(new_beam(board, weights, 200, 1), board, plan, samples)
    return len(plan)


def train_wild(steps: int, seed: int = 1) -> Iterator[tuple[NDArray[np.int16], Record]]:
    """The weights and the status after each step of about a thousand moves."""
    rng, curriculum = np.random.default_rng(seed), Curriculum()
    families = [_wild_family(first, axes, rng) for first, axes in TABLE.families]
    optimisers = [_wild_optimiser(family.terms) for family in families]
    samples = WildSample.zeros(LONGEST, WILD_NEGATIVES + 1)
    weights = np.zeros((ROWS, LANES), np.float32)
    for step in range(steps):
        for family in families:
            family.write(weights)
        whole = np.rint(weights * UNIT).astype(np.int16)
        gradient, moves, top = np.zeros_like(weights), 0, curriculum.deck
        while moves < min(1500, 40 * top):
            deck = top if rng.random() < 0.5 else max(8, top - 4 * int(rng.integers(1, 5)))
            stock = rng.permutation(deck_of(deck)).tolist()
            board = board_of(Position.of(stock, rules=Rules("wild")))
            if length := _play_wild(board, whole, samples, int(rng.integers(2**62))):
                learn_wild(samples[:length], weights, gradient, rng)
            curriculum.note(deck, length)
            moves += length or deck
        gradient[NOTHING] = 0
        rate = _WILD_RATE * min(1, 1.5 - 1.5 * step / steps)
        for family, optimiser in zip(families, optimisers, strict=True):
            optimiser.step(family.gradient(gradient / np.float32(moves**0.5)), rate)
        yield whole, curriculum.end_step()


_TRAININGS = {"strict": train_strict, "wild": train_wild}


def train(steps: int = 1200, seed: int = 1) -> Iterator[Checkpoint]:
    """So many steps for each ace rule. The status is `training-beam` (deck, won, length)."""
    weights: dict[str, NDArray[Any]] = {}
    for number, (aces, training) in enumerate(_TRAININGS.items()):
        for done, (latest, status) in enumerate(training(steps, seed), number * steps + 1):
            weights = {**weights, aces: latest}
            yield Checkpoint(done, len(_TRAININGS) * steps, weights, status)
