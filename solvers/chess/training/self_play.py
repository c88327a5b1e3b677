"""One game of `engine:2` against itself, kept as what the networks are fitted to."""

import math

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.chess.core.bitboards import without_lowest
from podarki.solvers.chess.core.board import BoardState, copy_board, occupied_on
from podarki.solvers.chess.core.dice import BARE_KINGS, CHANCES, GOES_ON, ROLL_NUMBER, end_roll
from podarki.solvers.chess.core.endings import UNKNOWN, exact_value
from podarki.solvers.chess.core.movegen import ALL_PIECES, generate_moves
from podarki.solvers.chess.network.accumulator import rows_of_square
from podarki.solvers.chess.network.evaluation import winning_rolls
from podarki.solvers.chess.network.features import describe
from podarki.solvers.chess.network.forward import phase_of
from podarki.solvers.chess.network.inputs import NO_ROW, Features, Money
from podarki.solvers.chess.network.money import describe_money, reserve_of
from podarki.solvers.chess.play.policies import CHECKER, GREEDY, RANDOM, Turn, announce
from podarki.solvers.chess.play.simulation import (
    MAX_ROLLS,
    LoggedRoll,
    hold_auction,
    measure_luck,
    settle,
)
from podarki.solvers.chess.search.state import ABOVE, BELOW, SearchState, set_root
from podarki.solvers.kernels.bits import lowest_bit, popcount, random_below
from podarki.solvers.kernels.jit import call, inline, inner, jit
from podarki.solvers.kernels.structs import Float32, Int32, Struct, Structs, array
from podarki.solvers.learning import Floats

SAMPLED_ROLLS = 80
"""One game that drags on must not outweigh twenty others. It is played out all the same."""
_SAMPLE_ROWS = 192
_DEPTH = 2
# The search also values moves that it rejects, so simple players make some: so many in 256, for
# each man on the board.
_EXPLORERS = np.array([RANDOM, RANDOM, GREEDY, CHECKER])
_EXPLORATION = 1


class Sample(Struct):
    """A position before the roll. Its chances are the roller's."""

    win: Float32
    rolls: Floats = array(21)  # each one's value, by the search
    winning: Int32  # the rolls that win at once
    their_reserve: Float32
    money: Money
    counts: NDArray[np.int32] = array(2)  # of the rows that each network sees
    rows: NDArray[np.int16] = array(_SAMPLE_ROWS)


class _Step(Struct):
    board: BoardState
    expected: float
    rolled: float
    td_lambda: float


class SelfPlay(Struct):
    turn: Turn
    entry: LoggedRoll
    phase: int
    horizon: float
    """The variance of luck over which a target gives way to the network's own forecast."""
    steps: Structs[_Step] = array(SAMPLED_ROLLS)


@inner
def _add_row(sample: Sample, count: int, row: int) -> int:
    if row == NO_ROW or count == _SAMPLE_ROWS:
        return count
    sample.rows[count] = row
    return count + 1


@inline
def _record_inputs(board: BoardState, features: Features, sample: Sample) -> None:
    describe(board, True, features)
    describe_money(board, features.stakes, features.money)
    sample.money, sample.their_reserve = features.money, reserve_of(board, board.side ^ 1)
    sample.winning = winning_rolls(board, features.stakes)
    men, count = occupied_on(board), 0
    while men:
        for side in range(2):
            for row in rows_of_square(board, side, lowest_bit(men)):
                count = _add_row(sample, count, row)
        men = without_lowest(men)
    for index in range(features.count):
        count = _add_row(sample, count, features.rows[index])
        sample.counts[int(index >= features.static_count)] = sample.counts[1] = count


@inline
def _search(board: BoardState, state: SearchState) -> float:
    set_root(state, board, _DEPTH)
    return call(state.search, (state, np.int64(0), BELOW, ABOVE))


@inline
def _record(game: SelfPlay, state: SearchState, step: _Step, sample: Sample) -> None:
    turn, best = game.turn, state.nodes[0].best
    copy_board(turn.board, step.board)
    step.expected, variance = _search(turn.board, state), 0.0
    for roll in range(21):
        sample.rolls[roll] = best[roll]
        variance += CHANCES[roll] * (best[roll] - step.expected) ** 2
    step.rolled = best[ROLL_NUMBER[turn.dice[0], turn.dice[1]]]
    # Quiet rolls add little noise, so a target looks through many: to the end of a slow ending.
    step.td_lambda = math.exp(-variance / game.horizon)
    _record_inputs(turn.board, state.features, sample)


@inline
def _play(game: SelfPlay, state: SearchState, samples: Structs[Sample]) -> tuple[int, float]:
    """The count of samples, and White's score, less his luck after the last of them."""
    turn, board = game.turn, game.turn.board
    luck = 0.0
    for rolls in range(MAX_ROLLS):
        us, count, known = board.side, min(rolls, SAMPLED_ROLLS), exact_value(board)
        if known == UNKNOWN and phase_of(board) != game.phase:
            known = _search(board, state)  # The endgame's network has seen far more of these.
        if known != UNKNOWN:
            return count, (1 - known if us else known) - luck
        roll, player = random_below(turn, 36), _DEPTH
        turn.dice[0], turn.dice[1] = first, second = roll // 6 + 1, roll % 6 + 1
        if rolls < SAMPLED_ROLLS:
            _record(game, state, game.steps[count], samples[count])
            if random_below(turn, 256) < _EXPLORATION * (popcount(occupied_on(board)) - 4):
                player, game.steps[count].td_lambda = _EXPLORERS[random_below(turn, 4)], 0.0
            count += 1
        else:
            measure_luck(turn, state, 0, game.entry)
            luck += game.entry.rolled - game.entry.expected
        announce(turn, state, player)
        game.entry.bid_count = 0
        if turn.buys:
            hold_auction(turn, state, (_DEPTH, _DEPTH), game.entry)
        ending = end_roll(board, settle(turn, game.entry), first == second, turn.move_set)
        if ending != GOES_ON:
            return count, (0.5 if ending == BARE_KINGS else 1.0 - us) - luck
    return SAMPLED_ROLLS, 0.5 - luck


@jit
def play_for_samples(game: SelfPlay, state: SearchState, samples: Structs[Sample]) -> int:
    """Play on from `turn.board` while it is of that `phase`, and return the count of samples.

    A target is the TD(λ) return less the luck of the dice: the search's value, and a part of how
    much better the next position turned out than the search had thought.
    """
    move_set = game.turn.move_set
    generate_moves(game.turn.board, ALL_PIECES, move_set)
    if move_set.checkers and not move_set.count:
        return 0
    count, whites = _play(game, state, samples)
    for index in range(count - 1, -1, -1):
        step = game.steps[index]
        later = 1 - whites if step.board.side else whites
        samples[index].win = win = step.expected + step.td_lambda * (later - step.rolled)
        whites = 1 - win if step.board.side else win
    return count
