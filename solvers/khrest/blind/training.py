"""Trains blind play from nothing: first the beam of the endings, then each ace rule's outlook.

The outlook learns by TD(lambda) from the games that it steers itself.
"""

from collections import deque
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.budget import Budget
from podarki.solvers.cards import KING, deck_of, rank_of, suit_of
from podarki.solvers.kernels.jit import Ints, Struct, new_struct
from podarki.solvers.khrest.beam import training
from podarki.solvers.khrest.beam.search import Weights
from podarki.solvers.khrest.blind.endings import find_ending
from podarki.solvers.khrest.blind.exits import Boards, explore
from podarki.solvers.khrest.blind.halves import SIDES, WAYS, plain_turn, split_halves
from podarki.solvers.khrest.blind.network import NETWORK, SHEET, appraise, fill_sheets
from podarki.solvers.khrest.blind.turn_search import NEARBY, boards_after, cut_short, steer
from podarki.solvers.khrest.board import board_of
from podarki.solvers.khrest.planner.workspace import new_loom
from podarki.solvers.khrest.plans import follow
from podarki.solvers.khrest.rules import Position, Rules

_DECKS = {"strict": (12, 20, 28, 32, 36, 36, 36, 40), "wild": (12, 20, 28, 36, 36, 36, 44, 52)}
_STEPS_A_ROUND = 60  # of the beam's training, so that one count of steps serves all three parts
_GAMES_A_ROUND, _GAMES_KEPT = 120, 2400
_BATCHES_A_ROUND, _BATCH = 250, 128
_ENDING_WIDTH = 60
_LAMBDA = 0.7
_RATE = 0.003


class Lesson(NamedTuple):
    name: str
    """The weights' name in the file."""
    weights: NDArray[Any]
    length: float
    """Of the latest games."""


class _Game(NamedTuple):
    exits: Boards
    later_turns: list[int]
    """The length of the turn after each exit; the last is the ending."""


def split_ending(deck: int, rules: Rules, chance: np.random.Generator) -> Position:
    """A position like those that blind play ends in: the low cards of a half mostly together."""
    homes_fit = chance.random() < 0.5
    way = WAYS // 2 * chance.integers(2) if homes_fit else chance.integers(WAYS)
    cards = sorted(chance.permutation(deck_of(deck)).tolist(), key=rank_of, reverse=True)
    piles: list[list[int]] = [[], [], [], [], [cards.pop(chance.integers(deck))]]
    filling = chance.integers(2, size=4).tolist()
    for card in cards:
        sides = SIDES[way, suit_of(card)]
        filling[sides[0]] ^= chance.random() < 0.04 + 0.4 * rank_of(card) / KING
        piles[sides[filling[sides[0]]]].append(card)
    return Position.of((), piles, rules)


def _play(position: Position, network: Struct, ending: Weights, budget: Budget) -> _Game:
    loom, exits, lengths = new_loom(budget.memory_mb, budget.flag), [], []
    while position.stock and (halves := split_halves(position)):
        board = board_of(position)
        turn = steer(loom, explore(board, NEARBY, budget.flag), network)
        plan = (turn or cut_short(loom, board, plain_turn(position, halves), network)).plan
        exits.append(boards_after(board, [plan]))
        lengths.append(len(plan))
        position = follow(position, plan)
    last = find_ending(position, budget, ending, _ENDING_WIDTH) or b""
    return _Game(np.concatenate(exits), [*lengths[1:], len(last)])


def _targets(games: list[_Game], estimates: list[float]) -> NDArray[np.float32]:
    targets: list[float] = []
    for game in reversed(games):
        to_come = 0.0
        for moves in reversed(game.later_turns):
            targets.append(moves + to_come)
            to_come = _LAMBDA * targets[-1] + (1 - _LAMBDA) * estimates.pop()
    return np.array(targets[::-1], np.float32)


def slope_of(network: Struct, boards: Boards, ways: Ints, targets: NDArray[np.float32]) -> Struct:
    """The slope of the mean gamma deviance, under which errors count in proportion."""
    sheets, slope = np.zeros(len(boards), SHEET), new_struct(NETWORK)
    fill_sheets(boards, ways, sheets)
    passes, estimates = [], np.full(len(boards), 1e-3)
    for kind in range(2):
        owners, cards = np.nonzero(sheets["kind"] == kind)
        facts = sheets["facts"][owners, cards]
        units = np.maximum(facts @ network["inward"][kind], 0)
        roots = np.maximum(1 + units @ network["outward"][kind] / 8, 0)
        estimates += np.bincount(owners, roots**8, len(boards))
        passes.append((owners, facts, units, roots))
    # A sorted deck's thousands of moves must not drown the other games.
    pulls = (np.maximum(1 - targets / estimates, -2) / estimates / len(boards)).astype(np.float32)
    for kind, (owners, facts, units, roots) in enumerate(passes):
        pull = pulls[owners] * roots**7
        slope["outward"][kind] = pull @ units
        slope["inward"][kind] = facts.T @ (np.outer(pull, network["outward"][kind]) * (units > 0))
    return slope


def train_outlook(rules: Rules, ending: Weights, rounds: int, seed: int) -> Iterator[Lesson]:
    chance, budget = np.random.default_rng(seed), Budget()
    weights = np.zeros(NETWORK.itemsize // 4, np.float32)
    network, drift, energy = weights.view(NETWORK)[0], np.zeros_like(weights), 1e-4 + 0 * weights
    network["inward"] = chance.normal(0, 0.2, network["inward"].shape)
    games = deque[_Game](maxlen=_GAMES_KEPT)
    for done in range(rounds):
        for deck in chance.choice(_DECKS[rules.aces], _GAMES_A_ROUND).tolist():
            start = Position.of(chance.permutation(deck_of(deck)).tolist(), rules=rules)
            games.append(_play(start, network, ending, budget))
        boards = np.concatenate([game.exits for game in games])
        estimates, ways = appraise(boards, network)
        targets = _targets(list(games), estimates.tolist())
        rate = _RATE * min(1, 1.5 - 1.45 * (done + 1) / rounds)
        for batch in chance.integers(len(boards), size=(_BATCHES_A_ROUND, _BATCH)):
            own = slope_of(network, boards[batch], ways[batch], targets[batch])
            slope = np.frombuffer(own.tobytes(), np.float32)
            drift += 0.1 * (slope - drift)
            energy += 0.005 * (slope * slope - energy)
            weights -= rate * drift / (np.sqrt(energy) + 1e-4)
        latest = [sum(game.later_turns) for game in list(games)[-_GAMES_A_ROUND:]]
        yield Lesson(rules.aces, weights.copy(), float(np.median(latest)))


def train(steps: int, seed: int = 1) -> Iterator[Lesson]:
    """The last lesson of each name holds its weights."""
    rounds = lesson_count(steps) // 3
    for step, lesson in enumerate(training.train(Rules(), steps, seed, split_ending), 1):
        if step % _STEPS_A_ROUND == 0 or step == steps:
            yield Lesson("ending", lesson.weights, lesson.length)
    for aces in _DECKS:
        yield from train_outlook(Rules(aces), lesson.weights, rounds, seed)


def lesson_count(steps: int) -> int:
    return 3 * -(-steps // _STEPS_A_ROUND)
