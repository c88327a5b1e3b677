"""The game's only state machine: the dice, an action, and then bids, or an offer and its answer.

A packed action is a move and `BUYS`; in the other phases it is a sum, and 0 declines.
"""

from podarki.solvers.chess.board import PASS, BoardState, in_check, price_of
from podarki.solvers.chess.movegen import (
    ALL_PIECES,
    BARE_KINGS,
    GOES_ON,
    MAX_MOVES,
    ROLL_NUMBER,
    MoveSet,
    bank_after,
    end_roll,
    for_sale,
    generate_moves,
    list_moves,
    passing_rolls,
    rolls_allowing,
)
from podarki.solvers.kernels.bits import HasRng, random_below, stream_for
from podarki.solvers.kernels.jit import inline, inner, jit
from podarki.solvers.kernels.structs import Ints, Struct, Structs, array

ACTION, AUCTION, OFFER, ANSWER, OVER, ROLL = range(6)
BUYS = 1 << 24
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
    generate_moves(board, pieces & (-1 if buying else 1 << first | 1 << second), scratch.move_set)
    moves, actions = scratch.moves, scratch.actions
    legal = list_moves(board, scratch.move_set, moves)
    for index in range(legal):
        actions[count] = moves[index]
        count += rolls_allowing(board, moves[index]) >> thrown & 1
    if pieces == ALL_PIECES:
        actions[count] = PASS
        count += passing_rolls(board, scratch.move_set.checkers != 0, moves, legal) >> thrown & 1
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
    elif move != PASS:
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
