"""How far off the search is, by the kind of position; and its correction by games."""

import json
import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.budget import Budget, thread_count
from podarki.solvers.chess.engine import WEIGHTS, Searcher, searcher_for
from podarki.solvers.chess.features import ENDGAME_MEN
from podarki.solvers.chess.fen import START, read_fen
from podarki.solvers.chess.game import Position
from podarki.solvers.chess.players import code_of, depth_of
from podarki.solvers.chess.playouts import NO_ANSWER, MatchState, Outcome, play_games
from podarki.solvers.chess.rules import STANDARD
from podarki.solvers.chess.steps import GameInPlay
from podarki.solvers.kernels.structs import Structs
from podarki.solvers.parallel import run_in_order
from podarki.solvers.records import Record, record

ERRORS = WEIGHTS.with_name("errors.json")
"""These weights' errors in an even game, by depth, as the benchmark wrote them."""

_HOMES = {square: read_fen(START).letter_on(square) for square in (*range(16), *range(48, 64))}
_LARGE_BANK, _LARGE_LEAD_IN_BANK = 100, 50
_SHARE_AT_THE_START = 0.25
# Above version 1's errors: games would slow its reviews many times over, for a point or two.
_TRUSTED_ERROR = 0.056
# The network's guess is never so sure.
_PROVED = 1e-8

PLAYER = "engine:2"
EFFORT_NODES = 1_500_000
"""What a review spends on one doubtful decision: a few hundred games of an ending."""

Chances = NDArray[np.float64]

_SEED = -2  # No batch can have it, so `odds` is an independent check.
_ROUND_GAMES = 4
_LEAST_GAMES, _MOST_GAMES = 12, 2000
# Most of the search's error is common to the actions of one roll. This share is each one's own.
_OWN_SHARE = 0.4
# However many are played, the games of one engine only stand in for good play.
_LEAST_ERROR = 0.012
_MOST_SHIFT = 16.0


@cache
def _measured() -> Any:
    return json.loads(ERRORS.read_bytes())


def is_endgame(position: Position) -> bool:
    return sum(position.board.sides).bit_count() <= ENDGAME_MEN


def kind_of(position: Position) -> str:
    if is_endgame(position):
        return "endgame"
    poorer, richer = sorted(position.banks)
    return "rich" if richer > _LARGE_BANK or richer - poorer > _LARGE_LEAD_IN_BANK else "usual"


def share_of_error(position: Position) -> float:
    """Of its kind's. The network errs more with each man that has left his first square."""
    if is_endgame(position):
        return 1.0
    gone = sum(position.board.letter_on(square) != letter for square, letter in _HOMES.items())
    return min(1.0, _SHARE_AT_THE_START + gone / len(_HOMES))


def _has_house_rules(position: Position) -> bool:
    """Only those count that change the engine's games."""
    idle = ("fine",) if position.v2 else ("fine", "doubles", "price")
    return replace(position.rules, **{name: getattr(STANDARD, name) for name in idle}) != STANDARD


def is_proved(win: float) -> bool:
    return min(win, 1 - win) < _PROVED


def spread_of(win: float) -> float:
    """The standard deviation of one game with this chance."""
    return math.sqrt(max(0.0, win * (1 - win)))


def typical_error(position: Position, depth: int = 3, win: float = 0.5) -> float:
    """It shrinks with the doubt about the game, to 0 for a win that is proved."""

    def measured(kind: str) -> float:
        # A search deeper than those measured is given the last figure.
        return float(_measured()[position.variant][kind][:depth][-1])

    own = share_of_error(position) * measured(kind_of(position))
    return 2 * spread_of(win) * math.hypot(own, measured("house") * _has_house_rules(position))


def is_trusted(position: Position) -> bool:
    """Whether the search will do. Elsewhere a position is played out."""
    return typical_error(position) <= _TRUSTED_ERROR


class Correction(NamedTuple):
    wins: list[float]
    error: float
    """Of the highest of them."""
    games: int
    """From each start."""


def corrected(
    position: Position,
    wins: Sequence[float],
    starts: Sequence[Structs[GameInPlay]],
    budget: Budget,
    nodes: int | None,
    jobs: int = 1,
) -> Correction | None:
    """The mover's chances, after playing out the first of them from `starts`, on the same dice.

    All the games together say how far off the search is here. How the starts differ is known less
    well, so those differences shrink towards the search's. None if too few games were finished.
    """
    played = [index for index in range(len(starts)) if not is_proved(wins[index])]
    if not played:
        return None
    scores = _play_out(position, [starts[index] for index in played], budget, nodes, jobs)
    games = len(scores)
    if games < _LEAST_GAMES:
        return None
    common = scores.mean(axis=1)
    # One more game's worth of doubt, in case they all ended alike.
    common_noise = (common.var() + 0.25 / games) / games
    if common_noise > typical_error(position) ** 2:
        return None
    found = shifted(wins, np.isin(range(len(wins)), played).astype(float), common.mean())
    own_noise = (scores - common[:, None]).var(axis=0).mean() / games
    own_error = _OWN_SHARE * typical_error(position)
    weight = own_error**2 / (own_error**2 + own_noise)
    found[played] += weight * (scores.mean(axis=0).clip(0, 1) - found[played])
    least = 2 * spread_of(found.max()) * _LEAST_ERROR
    error = math.sqrt(common_noise + weight * own_noise + least**2)
    # Games prove nothing, however they ended.
    found[played] = found[played].clip(0.25 / games, 1 - 0.25 / games)
    return Correction(found.tolist(), error, games)


def shifted(wins: Sequence[float], weights: Chances, mean: float) -> Chances:
    """The chances with their log-odds all moved alike, to this weighted mean. The proved stay."""
    chances, proved = np.array(wins), [*map(is_proved, wins)]
    low, high = -_MOST_SHIFT, _MOST_SHIFT
    for _ in range(50):
        shift = (low + high) / 2
        raised = chances * math.exp(shift)
        moved = np.where(proved, chances, raised / (raised + 1 - chances))
        low, high = (shift, high) if np.average(moved, weights=weights) < mean else (low, shift)
    return moved


def _play_out(
    position: Position,
    starts: Sequence[Structs[GameInPlay]],
    budget: Budget,
    nodes: int | None,
    jobs: int,
) -> Chances:
    """The mover's scores less his luck: a row for each run of dice, and a column for each start."""
    code, rounds, spent = code_of(PLAYER), [np.zeros((0, len(starts)))], 0

    def play_round(worker: tuple[MatchState, Searcher], first: int) -> tuple[Chances, int] | None:
        match, searcher = worker
        outcomes, before = Outcome.zeros(len(starts), _ROUND_GAMES), searcher.node_count
        for start, row in zip(starts, outcomes, strict=True):
            match.starts[:] = start[0]
            if play_games(match, searcher.struct, first, row, NO_ANSWER) < _ROUND_GAMES:
                return None
        whites = (outcomes["score"] - outcomes["luck"]).T
        return 1 - whites if position.side else whites, searcher.node_count - before

    def collect(result: tuple[Chances, int]) -> bool:
        nonlocal spent
        rounds.append(result[0])
        spent += result[1]
        return nodes is not None and spent >= nodes

    def progress(done: int) -> Record:
        return record("chess-playing-out", games=done * _ROUND_GAMES * len(starts))

    workers = []
    for _ in range(thread_count(jobs)):
        match = MatchState.new()
        match.seed, match.players[:] = _SEED, code
        workers.append((match, searcher_for(depth_of(code), position.variant, budget)))
    tasks = range(0, _MOST_GAMES, _ROUND_GAMES)
    run_in_order(play_round, tasks, workers, collect, budget, progress)
    return np.concatenate(rounds)
