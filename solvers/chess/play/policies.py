"""How each kind of player acts, bids and treats offers. An engine's number is its depth."""

from podarki.solvers.chess.core.bitboards import KING, KNIGHT, WITHIN, without_lowest
from podarki.solvers.chess.core.board import (
    PASS,
    BoardState,
    copy_board,
    in_check,
    make_move,
    price_of,
    promoting,
    victim_of,
)
from podarki.solvers.chess.core.dice import bank_after, credit, for_sale
from podarki.solvers.chess.core.movegen import (
    ALL_PIECES,
    BY_DISTANCE,
    MAX_MOVES,
    MoveSet,
    count_moves,
    generate_moves,
    list_moves,
    move_to,
    moves_in,
    promotions_in,
)
from podarki.solvers.chess.search import root
from podarki.solvers.chess.search.state import SearchState, set_root
from podarki.solvers.kernels.bits import lowest_bit, popcount, random_below
from podarki.solvers.kernels.jit import call, inline, inner
from podarki.solvers.kernels.structs import Ints, Struct, array

RANDOM, GREEDY, CHECKER, BLOCKER = 0, -1, -2, -3


class Turn(Struct):
    board: BoardState
    rng: int
    dice: Ints = array(2)
    move: int  # the action announced
    buys: int
    trial: BoardState
    move_set: MoveSet
    moves: Ints = array(MAX_MOVES)


@inline
def _random_dice_move(turn: Turn) -> int:
    """A uniform choice made by counting, without listing the moves."""
    board, move_set, first, second = turn.board, turn.move_set, turn.dice[0], turn.dice[1]
    generate_moves(board, 1 << first | 1 << second, move_set)
    for index in range(move_set.count):
        group = move_set.groups[index]
        longest = first + second - group.piece + credit(board, group.piece)
        if longest < 7:
            near = WITHIN[group.origin, longest] if group.length == BY_DISTANCE else -1
            group.targets &= near if group.length <= longest else 0
    count = count_moves(move_set)
    if count == 0:
        return PASS
    number, index = random_below(turn, count), 0
    while number >= moves_in(move_set.groups[index]):
        number -= moves_in(move_set.groups[index])
        index += 1
    group = move_set.groups[index]
    targets, promotion = group.targets, 0
    if promotions_in(group):
        plain = popcount(targets ^ promotions_in(group))
        if number < plain:
            targets ^= promotions_in(group)
        else:
            targets, number = promotions_in(group), number - plain
            number, promotion = number >> 2, KNIGHT + (number & 3)
    for _ in range(number):
        targets = without_lowest(targets)
    return promoting(move_to(board, group, lowest_bit(targets)), promotion)


@inner
def _gives_check(turn: Turn, move: int) -> bool:
    if victim_of(move) == KING:
        return True
    copy_board(turn.board, turn.trial)
    make_move(turn.trial, move)
    return in_check(turn.trial, turn.trial.side)


@inline
def _priority(turn: Turn, player: int, move: int, buys: bool) -> int:
    """An action's priority for a simple player; below 0, he would rather pass."""
    if player != RANDOM and victim_of(move) == KING:
        return 400 - price_of(move) if buys else 500
    if player <= CHECKER and _gives_check(turn, move):
        return 200 - price_of(move) if buys else 300 + victim_of(move)
    if buys:
        return 0 if turn.move_set.checkers else -1
    return 1 if player == RANDOM else 1 + victim_of(move)


@inner
def _act_simply(turn: Turn, player: int) -> None:
    """Choose uniformly among the actions of the highest priority."""
    board, first, second = turn.board, turn.dice[0], turn.dice[1]
    generate_moves(board, ALL_PIECES if board.v2 else 1 << first | 1 << second, turn.move_set)
    best = ties = 0
    for index in range(list_moves(board, turn.move_set, turn.moves)):
        move = turn.moves[index]
        buys = bank_after(board, move, first, second) < 0
        priority = _priority(turn, player, move, buys) if not buys or for_sale(board, move) else -1
        if priority > best:
            best, ties = priority, 0
        if priority == best:
            ties += 1
            if random_below(turn, ties) == 0:
                turn.move, turn.buys = move, buys


@inline
def announce(turn: Turn, state: SearchState, player: int) -> None:
    """Leave the player's action for the turn's dice in `move` and `buys`."""
    turn.move, turn.buys = PASS, False
    if player > 0:
        set_root(state, turn.board, player)
        call(state.choose, (state, turn.dice[0], turn.dice[1]))
        turn.move, turn.buys = state.choice, state.buys
        return
    if player == RANDOM:
        turn.move = _random_dice_move(turn)
        if turn.move != PASS or not turn.move_set.checkers:
            return
    _act_simply(turn, player)


@inner
def _query(turn: Turn, state: SearchState, depth: int, question: int, amount: int) -> float:
    set_root(state, turn.board, depth)
    double = turn.dice[0] == turn.dice[1]
    return call(state.query, (state, question, turn.move, double, amount))


@inner
def limits(turn: Turn, state: SearchState, player: int, is_buyer: bool) -> tuple[int, int]:
    """How high the player will bid for the announced move, and how high he expects the other to."""
    board = turn.board
    if player > 0:
        buyer = int(_query(turn, state, player, root.BUYER_LIMIT, 0))
        opponent = int(_query(turn, state, player, root.OPPONENT_LIMIT, 0))
        return (buyer, opponent) if is_buyer else (opponent, buyer)
    if is_buyer:
        bids_all = player <= CHECKER and _gives_check(turn, turn.move)
    else:
        bids_all = player == BLOCKER and in_check(board, board.side)
    side = board.side if is_buyer else board.side ^ 1
    return board.banks[side] if bids_all else 0, board.banks[side ^ 1]


@inner
def next_bid(standing: int, bids: int, limit: int, their_limit: int, bank: int) -> int:
    """The answer to the standing price or bid, after so many bids; 0 yields.

    The first bid is the least, in case the other side gives up at once. The next one goes
    straight to where the auction should end, and later ones double their step. When both would
    stake the same whole bank, the first to name it wins.
    """
    if standing >= limit:
        return 0
    if bids < 2 and not limit == their_limit == bank:
        return standing + 1
    return min(limit, max(their_limit, standing + (1 << max(0, min(bids >> 1, 40) - 1))))


@inline
def _bank_left(turn: Turn) -> int:
    return bank_after(turn.board, turn.move, turn.dice[0], turn.dice[1])


@inner
def offer(turn: Turn, state: SearchState, player: int) -> int:
    """What the opponent offers for the announced dice move to be given up, or 0."""
    if player <= 0 or in_check(turn.board, turn.board.side):
        return 0
    return int(_query(turn, state, player, root.OFFER, _bank_left(turn)))


@inner
def accepts(turn: Turn, state: SearchState, player: int, amount: int) -> bool:
    if player <= 0 or in_check(turn.board, turn.board.side):
        return False
    played = _query(turn, state, player, root.MOVE_VALUE, _bank_left(turn))
    return _query(turn, state, player, root.OFFER_VALUE, amount) > played
