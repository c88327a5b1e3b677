"""The game's only state machine: the dice, an action, and then bids, or an offer and its answer.

A set of rolls has a bit for each of the 21 distinct ones.
A packed action is a move and `BUYS`; in the other phases it is a sum, and 0 declines.
"""

import numpy as np

from podarki.solvers.chess.board import (
    ALL_PIECES,
    KING,
    MAX_MOVES,
    PASS,
    BoardState,
    MoveSet,
    generate_moves,
    in_check,
    kings_are_bare,
    length_of,
    list_moves,
    make_move,
    own_rank,
    piece_of,
    price_in_hundredths,
    price_of,
    victim_of,
)
from podarki.solvers.chess.rules import BUYS
from podarki.solvers.kernels.bits import HasRng, popcount, random_below, stream_for
from podarki.solvers.kernels.jit import inline, inner, jit
from podarki.solvers.kernels.structs import Ints, Struct, Structs, array

ROLLS = tuple((high, low) for high in range(1, 7) for low in range(1, high + 1))
ALL_ROLLS = (1 << len(ROLLS)) - 1
DOUBLES = sum(1 << roll for roll, (high, low) in enumerate(ROLLS) if high == low)
CHANCES = np.array([(1 if high == low else 2) / 36 for high, low in ROLLS])


def _roll_tables() -> tuple[Ints, Ints]:
    numbers, giving = np.zeros((8, 8), np.int64), np.zeros((8, 8), np.int64)
    for roll, dice in enumerate(ROLLS):
        for piece, resource in (dice, dice[::-1]):
            numbers[piece, resource] = roll
            giving[piece, : resource + 1] |= 1 << roll
    return numbers, giving


ROLL_NUMBER, ROLLS_GIVING = _roll_tables()
"""By two dice, their roll; and by piece and resource, the rolls that give it that much or more."""

GOES_ON, KING_CAPTURED, CHECKMATE, BARE_KINGS = range(4)


@inline
def chance_of(rolls: int) -> float:
    return (2 * popcount(rolls) - popcount(rolls & DOUBLES)) * (1 / 36)


@inline
def twelfths_of(rolls: int) -> int:
    """Their chance, rounded up."""
    return (2 * popcount(rolls) - popcount(rolls & DOUBLES) + 2) // 3


@inline
def credit(board: BoardState, piece: int) -> int:
    """How much the bank may lengthen this piece's move. A king's only long move is castling."""
    return int(board.banks[board.side]) if board.bank_extends or piece == KING else 0


@inline
def least_resource(board: BoardState, piece: int, length: int) -> int:
    return max(1, length - credit(board, piece))


@inline
def rolls_allowing(board: BoardState, move: int) -> int:
    piece = piece_of(move)
    return int(ROLLS_GIVING[piece, least_resource(board, piece, length_of(move))])


@inline
def bank_after(board: BoardState, move: int, first: int, second: int) -> int:
    """The mover's bank after a pass or a dice move; -1 if these dice do not allow the move."""
    if move == PASS:
        return int(board.banks[board.side])
    if not rolls_allowing(board, move) >> ROLL_NUMBER[first, second] & 1:
        return -1
    return int(board.banks[board.side]) + first + second - piece_of(move) - length_of(move)


@inline
def for_sale(board: BoardState, move: int) -> bool:
    return bool(board.v2 and price_in_hundredths(board, move) <= 100 * board.banks[board.side])


@inline
def list_legal(board: BoardState, pieces: int, move_set: MoveSet, moves: Ints) -> tuple[int, int]:
    """List these pieces' moves. Return their count, and the rolls on which none forbids a pass."""
    generate_moves(board, pieces, move_set)
    count, binding = list_moves(board, move_set, moves), 0
    for index in range(count):
        move = moves[index]
        if move_set.checkers:
            binding |= ALL_ROLLS if for_sale(board, move) else rolls_allowing(board, move)
        elif not board.free_pass:
            binding |= ROLLS_GIVING[piece_of(move), length_of(move)]
    return count, ALL_ROLLS & ~binding


@inner
def end_roll(board: BoardState, move: int, double: bool, scratch: MoveSet) -> int:
    """Make the move or the pass, decide who rolls next, and say whether the game has ended."""
    us, rolls_again = board.side, double and board.doubles_roll_again != 0
    if move != PASS:
        make_move(board, move)
        if victim_of(move) == KING:
            board.castling &= own_rank(0, us)
            return KING_CAPTURED
        if not board.v2:
            return GOES_ON
        if in_check(board, us ^ 1):
            generate_moves(board, ALL_PIECES, scratch)
            return GOES_ON if scratch.count else CHECKMATE
        if kings_are_bare(board):
            return BARE_KINGS
        if not rolls_again:
            return GOES_ON
    board.side = us if rolls_again else us ^ 1
    board.passant = 0
    return GOES_ON


class Trial(Struct):
    board: BoardState
    move_set: MoveSet


@inner
def wins_at_once(board: BoardState, move: int, trial: Trial) -> bool:
    """It leaves the move made in `trial`."""
    trial.board = board
    return end_roll(trial.board, move, False, trial.move_set) in (KING_CAPTURED, CHECKMATE)


class LegalMoves(Struct):
    move_set: MoveSet
    count: int
    moves: Ints = array(MAX_MOVES)
    rolls: Ints = array(MAX_MOVES)  # those that make each move a dice move
    passing_rolls: int
    attacked: Ints = array(2)  # whether each side's king is


@jit
def find_legal_moves(board: BoardState, legal: LegalMoves) -> None:
    legal.count, legal.passing_rolls = list_legal(board, ALL_PIECES, legal.move_set, legal.moves)
    for index in range(legal.count):
        legal.rolls[index] = rolls_allowing(board, legal.moves[index])
    for side in range(2):
        legal.attacked[side] = in_check(board, side)


@jit
def play_move(board: BoardState, move: int, scratch: MoveSet) -> int:
    return end_roll(board, move, False, scratch)


ACTION, AUCTION, OFFER, ANSWER, OVER, ROLL = range(6)
DECLINE, ACCEPT = 0, 1
MAX_ROLLS = 1000
"""After so many, a game that no person attends is unfinished."""


class GameInPlay(Struct):
    board: BoardState  # before the roll in hand is settled
    rng: int  # of the dice alone
    dice: Ints = array(2)
    phase: int
    move: int  # the one announced
    standing: int  # the price, or the last bid or offer
    bids: int  # so far; an accepted offer is one
    rolls_left: int
    ending: int
    fine: int


class Scratch(Struct):
    move_set: MoveSet
    moves: Ints = array(MAX_MOVES)
    actions: Ints = array(2 * MAX_MOVES + 1)
    start: GameInPlay  # of a batch's games


@inline
def decider(game: GameInPlay) -> int:
    opponent_speaks = game.phase == OFFER or (game.phase == AUCTION and game.bids & 1 == 0)
    return game.board.side ^ opponent_speaks


@inline
def white_score(game: GameInPlay) -> float:
    """Of a game that is over. The side to move has lost, unless it is drawn or unfinished."""
    return 0.5 if game.ending in (GOES_ON, BARE_KINGS) else float(game.board.side)


@inline
def dice_stream(seed: int, index: int) -> int:
    """The dice of this pair of a duplicate batch."""
    return stream_for(stream_for(seed, index), 0)


@inline
def throw(game: GameInPlay, stream: HasRng) -> None:
    """Roll the dice, if they are awaited."""
    if game.phase == ROLL:
        thrown = random_below(stream, 36)
        game.dice[0], game.dice[1], game.phase = thrown // 6 + 1, thrown % 6 + 1, ACTION


@inner
def list_actions(game: GameInPlay, scratch: Scratch, pieces: int) -> int:
    """List these pieces' packed actions, and with `ALL_PIECES` the pass too."""
    board, first, second = game.board, game.dice[0], game.dice[1]
    thrown, count = ROLL_NUMBER[first, second], 0
    buying = board.v2 and board.banks[board.side] > 0
    movers = pieces & (-1 if buying else 1 << first | 1 << second)
    moves, actions = scratch.moves, scratch.actions
    legal, passing = list_legal(board, movers, scratch.move_set, moves)
    for index in range(legal):
        actions[count] = moves[index]
        count += rolls_allowing(board, moves[index]) >> thrown & 1
    if pieces == ALL_PIECES:
        actions[count] = PASS
        count += passing >> thrown & 1
    for index in range(legal if buying else 0):
        actions[count] = moves[index] | BUYS
        count += for_sale(board, moves[index])
    return count


@inline
def _settle(game: GameInPlay, move_set: MoveSet, overbid: bool) -> None:
    """Move the money and the men. No bank changes anywhere else."""
    board, us, move = game.board, game.board.side, game.move
    if game.bids:
        gain = game.standing if game.bids & 1 else -game.standing
        board.banks[us] += gain
        board.banks[us ^ 1] -= gain
        move = PASS if game.bids & 1 else move
    elif game.phase == AUCTION:
        board.banks[us] -= game.standing
    else:
        board.banks[us] = bank_after(board, move, game.dice[0], game.dice[1])
    if overbid:
        board.banks[decider(game)] = max(0, board.banks[decider(game)] - game.fine)
    game.ending = end_roll(board, move, game.dice[0] == game.dice[1], move_set)
    game.rolls_left -= 1
    game.move = game.standing = game.bids = game.dice[0] = game.dice[1] = 0
    game.phase = ROLL if game.ending == GOES_ON and game.rolls_left else OVER


@inner
def _hear(game: GameInPlay, move_set: MoveSet, action: int) -> None:
    """Take the decider's word. One that asks nothing more of anybody settles the roll."""
    board, overbid = game.board, False
    if game.phase == ACTION:
        game.move = action & ~BUYS
        if action & BUYS:
            game.phase, game.standing = AUCTION, price_of(board, game.move)
            return
        if action != PASS and board.v2 and not in_check(board, board.side):
            game.phase = OFFER
            return
    elif game.phase == ANSWER:
        game.bids = action
    elif game.phase == OFFER:
        if action != DECLINE:
            game.phase, game.standing = ANSWER, action
            return
    elif action > board.banks[decider(game)]:
        overbid = True
    elif action != DECLINE:
        game.standing = action
        game.bids += 1
        return
    _settle(game, move_set, overbid)


@inline
def decide(game: GameInPlay, move_set: MoveSet, action: int) -> None:
    """Play a legal action. Nobody is asked to bid or to offer whose bank does not allow it."""
    _hear(game, move_set, action)
    if AUCTION <= game.phase <= OFFER and game.board.banks[decider(game)] <= game.standing:
        _hear(game, move_set, DECLINE)


@inline
def advance(game: GameInPlay, scratch: Scratch, action: int) -> None:
    """Go on to the next decision, with the game's own dice."""
    decide(game, scratch.move_set, action)
    throw(game, game)


@inline
def begin(game: GameInPlay, seed: int, index: int) -> None:
    game.rng = dice_stream(seed, index)
    throw(game, game)


@jit
def begin_game(game: Structs[GameInPlay], seed: int, index: int) -> None:
    begin(game[0], seed, index)


@jit
def legal_actions(game: Structs[GameInPlay], scratch: Structs[Scratch]) -> int:
    return list_actions(game[0], scratch[0], ALL_PIECES)


@jit
def play_packed(game: Structs[GameInPlay], scratch: Structs[Scratch], action: int) -> None:
    advance(game[0], scratch[0], action)


@jit
def hear(game: Structs[GameInPlay], move_set: Structs[MoveSet], action: int) -> None:
    """One word at a real board, where anybody may speak: even to bid what he has not got."""
    _hear(game[0], move_set[0], action)


@jit
def deciding_side(game: Structs[GameInPlay]) -> int:
    return decider(game[0])
