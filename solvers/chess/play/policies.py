"""How each kind of player acts, bids and treats offers. An engine's number is its depth."""

import numpy as np

from podarki.solvers.chess.core.bitboards import KING, KNIGHT, WITHIN, without_lowest
from podarki.solvers.chess.core.board import (
    BOARD,
    PASS,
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
    REACH,
    count_moves,
    find_reach,
    list_moves,
    move_to,
    moves_in,
    promotions_in,
)
from podarki.solvers.chess.search.root import (
    BUYER_LIMIT,
    OFFER,
    OPPONENT_LIMIT,
    WEIGH_MOVE,
    WEIGH_OFFER,
)
from podarki.solvers.chess.search.state import set_root
from podarki.solvers.kernels.bits import lowest_bit, popcount
from podarki.solvers.kernels.jit import Struct, inline, inner
from podarki.solvers.kernels.pointers import call
from podarki.solvers.kernels.rng import random_below

RANDOM, GREEDY, CHECKER, BLOCKER = 0, -1, -2, -3

TABLE = np.dtype(
    [
        ("board", BOARD),
        ("rng", np.int64),
        ("dice", np.int64, 2),
        ("move", np.int64),  # the action announced
        ("buys", np.int64),
        ("trial", BOARD),
        ("reach", REACH),
        ("moves", np.int64, MAX_MOVES),
    ],
    align=True,
)


@inline
def _random_dice_move(table: Struct) -> int:
    """A uniform choice made by counting, without listing the moves."""
    board, reach, first, second = table.board, table.reach, table.dice[0], table.dice[1]
    find_reach(board, 1 << first | 1 << second, reach)
    for index in range(reach.count):
        group = reach.groups[index]
        longest = first + second - group.piece + credit(board, group.piece)
        if longest < 7:
            near = WITHIN[group.origin, longest] if group.length == BY_DISTANCE else -1
            group.targets &= near if group.length <= longest else 0
    count = count_moves(reach)
    if count == 0:
        return PASS
    number, index = random_below(table, count), 0
    while number >= moves_in(reach.groups[index]):
        number -= moves_in(reach.groups[index])
        index += 1
    group = reach.groups[index]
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
def _gives_check(table: Struct, move: int) -> bool:
    if victim_of(move) == KING:
        return True
    copy_board(table.board, table.trial)
    make_move(table.trial, move)
    return in_check(table.trial, table.trial.side)


@inline
def _liking(table: Struct, player: int, move: int, buys: bool) -> int:
    """How much a simple player likes an action; below 0, he would rather pass."""
    if player != RANDOM and victim_of(move) == KING:
        return 400 - price_of(move) if buys else 500
    if player <= CHECKER and _gives_check(table, move):
        return 200 - price_of(move) if buys else 300 + victim_of(move)
    if buys:
        return 0 if table.reach.checkers else -1
    return 1 if player == RANDOM else 1 + victim_of(move)


@inner
def _act_simply(table: Struct, player: int) -> None:
    """Choose uniformly among the actions that the player likes best."""
    board, first, second = table.board, table.dice[0], table.dice[1]
    find_reach(board, ALL_PIECES if board.v2 else 1 << first | 1 << second, table.reach)
    best = ties = 0
    for index in range(list_moves(board, table.reach, table.moves)):
        move = table.moves[index]
        buys = bank_after(board, move, first, second) < 0
        liking = _liking(table, player, move, buys) if not buys or for_sale(board, move) else -1
        if liking > best:
            best, ties = liking, 0
        if liking == best:
            ties += 1
            if random_below(table, ties) == 0:
                table.move, table.buys = move, buys


@inline
def announce(table: Struct, thinker: Struct, player: int) -> None:
    """Leave the player's action for the table's dice in `move` and `buys`."""
    table.move, table.buys = PASS, False
    if player > 0:
        set_root(thinker, table.board, player)
        call(thinker.choose, (thinker, table.dice[0], table.dice[1]))
        table.move, table.buys = thinker.choice, thinker.buys
        return
    if player == RANDOM:
        table.move = _random_dice_move(table)
        if table.move != PASS or not table.reach.checkers:
            return
    _act_simply(table, player)


@inner
def _ask(table: Struct, thinker: Struct, depth: int, question: int, amount: int) -> float:
    set_root(thinker, table.board, depth)
    double = table.dice[0] == table.dice[1]
    return call(thinker.consult, (thinker, question, table.move, double, amount))


@inner
def limits(table: Struct, thinker: Struct, player: int, is_buyer: bool) -> tuple[int, int]:
    """How high the player will bid for the announced move, and how high he expects the other to."""
    board = table.board
    if player > 0:
        buyer = int(_ask(table, thinker, player, BUYER_LIMIT, 0))
        opponent = int(_ask(table, thinker, player, OPPONENT_LIMIT, 0))
        return (buyer, opponent) if is_buyer else (opponent, buyer)
    if is_buyer:
        keen = player <= CHECKER and _gives_check(table, table.move)
    else:
        keen = player == BLOCKER and in_check(board, board.side)
    side = board.side if is_buyer else board.side ^ 1
    return board.banks[side] if keen else 0, board.banks[side ^ 1]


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
def _bank_left(table: Struct) -> int:
    return bank_after(table.board, table.move, table.dice[0], table.dice[1])


@inner
def offer(table: Struct, thinker: Struct, player: int) -> int:
    """What the opponent offers for the announced dice move to be given up, or 0."""
    if player <= 0 or in_check(table.board, table.board.side):
        return 0
    return int(_ask(table, thinker, player, OFFER, _bank_left(table)))


@inner
def accepts(table: Struct, thinker: Struct, player: int, amount: int) -> bool:
    if player <= 0 or in_check(table.board, table.board.side):
        return False
    played = _ask(table, thinker, player, WEIGH_MOVE, _bank_left(table))
    return _ask(table, thinker, player, WEIGH_OFFER, amount) > played
