"""One game of `engine:2` against itself, kept as what the networks are fitted to."""

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.chess.board import (
    ALL_PIECES,
    BoardState,
    generate_moves,
    occupied_on,
)
from podarki.solvers.chess.evaluation import (
    UNKNOWN,
    SearchState,
    exact_value,
    rows_of_square,
    value_rolls,
    winning_rolls,
)
from podarki.solvers.chess.features import (
    ENDGAME,
    NO_ROW,
    Features,
    Money,
    describe,
    describe_money,
    phase_of,
    reserve_of,
)
from podarki.solvers.chess.players import CHECKER, GREEDY, RANDOM, Chooser, choice_of
from podarki.solvers.chess.playouts import LoggedRoll, luck_of_roll
from podarki.solvers.chess.steps import (
    CHANCES,
    DECLINE,
    MAX_ROLLS,
    OFFER,
    OVER,
    ROLL,
    GameInPlay,
    decide,
    throw,
    white_score,
)
from podarki.solvers.kernels.bits import popcount, random_below, set_bits
from podarki.solvers.kernels.jit import inline, inner, jit
from podarki.solvers.kernels.softmax import exp
from podarki.solvers.kernels.structs import Float32, Int32, Struct, Structs, array
from podarki.solvers.learning import Floats

SAMPLED_ROLLS = (80, 16)
"""By phase. One game that drags on must not outweigh twenty others."""
_SAMPLE_ROWS = 192
_DEPTH = 2
# The search also values moves that it rejects, so simple players make some.
_EXPLORERS = np.array([RANDOM, RANDOM, GREEDY, CHECKER])
_ENDGAME_EXPLORATION = 30  # moves in 256; a middlegame has one for each man beyond four


class Sample(Struct):
    """A position before the roll. Its chances are the roller's."""

    win: Float32
    rolls: Floats = array(21)  # each one's value, by the search
    winning: Int32  # the rolls that win at once
    their_reserve: Float32
    money: Money
    counts: NDArray[np.int32] = array(2)  # of the rows that each network sees
    rows: NDArray[np.int16] = array(_SAMPLE_ROWS)


class SelfPlay(Struct):
    in_play: GameInPlay
    chooser: Chooser
    entry: LoggedRoll
    phase: int
    horizon: float
    """The variance of luck over which a target gives way to the network's own forecast."""
    resignation: float
    """Once a side's chance is below this, the game ends with the search's value."""
    least_doubt: float
    """A start is passed over if 4p(1 - p) is less."""
    steps: Structs[LoggedRoll] = array(max(SAMPLED_ROLLS))
    td_lambdas: NDArray[np.float64] = array(max(SAMPLED_ROLLS))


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
    count = 0
    for square in set_bits(occupied_on(board)):
        for side in range(2):
            for row in rows_of_square(board, side, square):
                count = _add_row(sample, count, row)
    for index in range(features.count):
        count = _add_row(sample, count, features.rows[index])
        sample.counts[int(index >= features.static_count)] = sample.counts[1] = count


@inline
def _lesser_chance(board: BoardState, state: SearchState) -> float:
    return 0.5 - abs(value_rolls(state, board, 0) - 0.5)


@inline
def _record(game: SelfPlay, state: SearchState, index: int, sample: Sample) -> None:
    turn, step, best = game.in_play, game.steps[index], state.nodes[0].best
    step.board = turn.board
    luck_of_roll(turn, state, _DEPTH, step)
    expected, variance = 1 - step.expected if turn.board.side else step.expected, 0.0
    for roll in range(21):
        sample.rolls[roll] = best[roll]
        variance += CHANCES[roll] * (best[roll] - expected) ** 2
    # Quiet rolls add little noise, so a target looks through many: to the end of a slow ending.
    game.td_lambdas[index] = exp(-variance / game.horizon)
    _record_inputs(turn.board, state.features, sample)


@inline
def _play(game: SelfPlay, state: SearchState, samples: Structs[Sample]) -> tuple[int, float]:
    """The count of samples, and White's score, less his luck after the last of them."""
    turn, chooser, board = game.in_play, game.chooser, game.in_play.board
    turn.phase, turn.rolls_left = ROLL, MAX_ROLLS
    count, luck = 0, 0.0
    while turn.phase != OVER:
        known, player = exact_value(board), _DEPTH
        # The endgame's network has seen far more endgames than a middlegame can reach.
        ends = phase_of(board) != game.phase
        # Long targets are noisy, and in an endgame that costs more games than they win.
        ends |= game.phase == ENDGAME and count == SAMPLED_ROLLS[ENDGAME]
        if known == UNKNOWN and (ends or _lesser_chance(board, state) < game.resignation):
            known = value_rolls(state, board, _DEPTH)
        if known != UNKNOWN:
            return count, (1 - known if board.side else known) - luck
        throw(turn, chooser)
        if count < SAMPLED_ROLLS[game.phase]:
            _record(game, state, count, samples[count])
            exploration = _ENDGAME_EXPLORATION if game.phase else popcount(occupied_on(board)) - 4
            if random_below(chooser, 256) < exploration:
                player, game.td_lambdas[count] = _EXPLORERS[random_below(chooser, 4)], 0.0
            count += 1
        else:
            luck += luck_of_roll(turn, state, 0, game.entry)
        while turn.phase not in (ROLL, OVER):
            # Equal players gain nothing by an offer, and an explorer leaves the bidding to them.
            action = DECLINE if turn.phase == OFFER else choice_of(turn, chooser, state, player)
            decide(turn, chooser.move_set, action)
            player = _DEPTH
    return count, white_score(turn) - luck


@jit
def play_for_samples(game: SelfPlay, state: SearchState, samples: Structs[Sample]) -> int:
    """Play on from `in_play.board` while it is of that `phase`, and return the count of samples.

    A target is the TD(λ) return less the luck of the dice: the search's value, and a part of how
    much better the next position turned out than the search had thought.
    """
    move_set = game.chooser.move_set
    generate_moves(game.in_play.board, ALL_PIECES, move_set)
    chance = _lesser_chance(game.in_play.board, state)
    if (move_set.checkers and not move_set.count) or 4 * chance * (1 - chance) < game.least_doubt:
        return 0
    count, whites = _play(game, state, samples)
    for index in range(count - 1, -1, -1):
        step = game.steps[index]
        whites = step.expected + game.td_lambdas[index] * (whites - step.rolled)
        samples[index].win = 1 - whites if step.board.side else whites
    return count
