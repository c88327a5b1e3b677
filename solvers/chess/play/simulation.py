"""Whole games between computer players."""

import numpy as np

from podarki.solvers.chess.core.bitboards import WHITE
from podarki.solvers.chess.core.board import PASS, BoardState, copy_board, price_of
from podarki.solvers.chess.core.dice import BARE_KINGS, GOES_ON, ROLL_NUMBER, bank_after, end_roll
from podarki.solvers.chess.play.policies import Turn, accepts, announce, limits, next_bid, offer
from podarki.solvers.chess.search.state import ABOVE, BELOW, SearchState, set_root
from podarki.solvers.kernels.bits import random_below, stream_for
from podarki.solvers.kernels.jit import call, inline, inner, jit, peek
from podarki.solvers.kernels.structs import Ints, Struct, Structs, array

MAX_ROLLS = 1000
_MAX_BIDS = 96  # each side's steps double, and no bank nears 2**40


class LoggedRoll(Struct):
    board: BoardState
    expected: float  # White's chance before the roll, if luck is measured
    rolled: float  # and after it
    dice: Ints = array(2)
    move: int
    buys: int
    bid_count: int
    bids: Ints = array(_MAX_BIDS)


class DiceStream(Struct):
    rng: int


class MatchState(Struct):
    turn: Turn
    duplicate: int  # 1 if games come in pairs with the same dice
    dice: DiceStream  # theirs, which no player's random choice may shift
    starts: Structs[BoardState] = array(2)  # for even and odd games
    players: Ints = array(2, 2)  # the same, and by side
    first_ending: int  # a game may be over before its first roll
    luck_depth: int  # 0 guesses, and -1 leaves luck unmeasured
    keeps_log: int
    log: Structs[LoggedRoll] = array(MAX_ROLLS)  # of the last game played


class Outcome(Struct):
    score: float  # White's
    luck: float  # White's, summed over the rolls
    ending: int
    rolls: int
    board: BoardState


@inner
def hold_auction(
    turn: Turn, state: SearchState, players: tuple[int, int], entry: LoggedRoll
) -> None:
    banks, us = turn.board.banks, turn.board.side
    standing = price_of(turn.move)
    theirs = limits(turn, state, players[1], False) if banks[us ^ 1] > standing else (0, 0)
    ours = limits(turn, state, players[0], True) if theirs[0] > standing else (0, 0)
    while True:
        bids = entry.bid_count
        limit, other = ours if bids & 1 else theirs
        bid = next_bid(standing, bids, limit, other, banks[us if bids & 1 else us ^ 1])
        if bid == 0:
            return
        entry.bids[bids], entry.bid_count, standing = bid, bids + 1, bid


@inline
def settle(turn: Turn, entry: LoggedRoll) -> int:
    """Move the money, and return what is played."""
    banks, us = turn.board.banks, turn.board.side
    if entry.bid_count:
        blocked, bid = entry.bid_count & 1, entry.bids[entry.bid_count - 1]
        banks[us] += bid if blocked else -bid
        banks[us ^ 1] -= bid if blocked else -bid
        return PASS if blocked else int(turn.move)
    if turn.buys:
        banks[us] -= price_of(turn.move)
    elif turn.move != PASS:
        banks[us] = bank_after(turn.board, turn.move, turn.dice[0], turn.dice[1])
    return int(turn.move)


@inline
def measure_luck(turn: Turn, state: SearchState, depth: int, entry: LoggedRoll) -> None:
    set_root(state, turn.board, max(1, depth))
    if depth:
        expected = call(state.search, (state, np.int64(0), BELOW, ABOVE))
    else:
        expected = call(state.guess_rolls, (state,))
    rolled = state.nodes[0].best[ROLL_NUMBER[turn.dice[0], turn.dice[1]]]
    white = turn.board.side == WHITE
    entry.expected, entry.rolled = (expected, rolled) if white else (1 - expected, 1 - rolled)


@inline
def _play_game(match: MatchState, state: SearchState, parity: int, outcome: Outcome) -> None:
    turn = match.turn
    board = turn.board
    copy_board(match.starts[parity], board)
    ending, rolls, us, luck = match.first_ending, 0, board.side ^ 1, 0.0
    while ending == GOES_ON and rolls < MAX_ROLLS and not state.stopped:
        entry, us = match.log[rolls if match.keeps_log else 0], board.side
        mover, opponent = match.players[parity, us], match.players[parity, us ^ 1]
        roll = random_below(match.dice, 36) if match.duplicate else random_below(turn, 36)
        turn.dice[0], turn.dice[1] = first, second = roll // 6 + 1, roll % 6 + 1
        if match.luck_depth >= 0:
            measure_luck(turn, state, match.luck_depth, entry)
            luck += entry.rolled - entry.expected
        announce(turn, state, mover)
        entry.bid_count = 0
        if turn.buys:
            hold_auction(turn, state, (mover, opponent), entry)
        elif board.v2 and turn.move != PASS and 0 < mover != opponent:
            # Only an engine accepts, and never what an equal engine is glad to pay.
            entry.bids[0] = amount = offer(turn, state, opponent)
            entry.bid_count = amount > 0 and accepts(turn, state, mover, amount)
        if match.keeps_log:
            copy_board(board, entry.board)
            entry.dice[0], entry.dice[1] = first, second
            entry.move, entry.buys = turn.move, turn.buys
        ending = end_roll(board, settle(turn, entry), first == second, turn.move_set)
        rolls += 1
    outcome.ending = ending
    outcome.score = 0.5 if ending in (GOES_ON, BARE_KINGS) else 1.0 - us
    outcome.luck, outcome.rolls = luck, rolls
    copy_board(board, outcome.board)


@jit
def play_games(
    match: MatchState, state: SearchState, seed: int, first_index: int, outcomes: Structs[Outcome]
) -> int:
    """Play a game for each outcome, and return how many ended before the flag rose."""
    for game in range(len(outcomes)):
        index = first_index + game
        match.turn.rng = stream_for(seed, index >> match.duplicate)
        match.dice.rng = stream_for(match.turn.rng, 0)
        _play_game(match, state, index & 1, outcomes[game])
        if state.stopped or peek(state.flag):
            return game
    return len(outcomes)
