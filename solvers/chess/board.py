"""Chess without the dice, as kernels hold it: sets of squares, the board, and its legal moves.

A set has 64 bits, from a1 = 0 to h8 = 63. A move is one number. The generator finds whole sets of
targets, which can be counted or listed.
"""

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels.bits import (
    leading_zeros,
    lowest_bit,
    popcount,
    scramble,
    set_bits,
    shift_right,
    signed,
    wrapping_add,
)
from podarki.solvers.kernels.jit import inline, inner, jit, raised
from podarki.solvers.kernels.structs import Ints, Struct, Structs, array

WHITE, BLACK = 0, 1
PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING = range(1, 7)

EVERYWHERE = -1
FILE_A = 0x0101010101010101
FILE_H = signed(FILE_A << 7)
END_RANKS = signed(0xFF000000000000FF)
DARK_SQUARES = signed(0xAA55AA55AA55AA55)
FILE, RANK, DIAGONAL, ANTIDIAGONAL = range(4)

_SQUARES = np.arange(64)
_RANKS, _FILES = np.divmod(_SQUARES, 8)
_LINES = np.stack([_FILES, _RANKS, _RANKS - _FILES, _RANKS + _FILES], axis=1)
"""By square, which line of each kind it lies on."""
_RANKS_APART, _FILES_APART = abs(_RANKS[:, None] - _RANKS), abs(_FILES[:, None] - _FILES)
_DISTANCES = np.maximum(_RANKS_APART, _FILES_APART)


def _sets(holds: NDArray[np.bool_]) -> Ints:
    """From flags whose last axis is the squares."""
    return np.asarray((holds << _SQUARES).sum(axis=-1), np.int64)


def _line_tables() -> tuple[Ints, Ints]:
    lines, is_lower = _sets(_LINES[:, :, None] == _LINES.T), np.tri(64, k=-1, dtype=np.bool_)
    lower, upper = lines & _sets(is_lower)[:, None], lines & _sets(is_lower.T)[:, None]
    upwards = (upper[:, None] & lower).sum(axis=-1)
    return np.stack([lower, upper], axis=-1), upwards | upwards.T


KNIGHT_ATTACKS = _sets(_RANKS_APART * _FILES_APART == 2)
KING_ATTACKS = _sets(_DISTANCES == 1)
HALF_LINES, BETWEEN = _line_tables()
"""By square and line, its lower and upper half; and the squares strictly between two squares."""
WITHIN = _sets(_DISTANCES[:, None] <= np.arange(8)[:, None])
"""By square and length, the squares no further away than that."""


@inline
def without_lowest(squares: int) -> int:
    return squares & wrapping_add(squares, -1)


@inline
def distance(origin: int, target: int) -> int:
    return max(abs((origin & 7) - (target & 7)), abs((origin >> 3) - (target >> 3)))


@inline
def line_through(square: int, line: int) -> int:
    return int(HALF_LINES[square, line, 0] | HALF_LINES[square, line, 1])


@inline
def _slide(square: int, line: int, occupied: int) -> int:
    # The obstruction difference: its 4 KB of tables compile far faster than magic bitboards' 800.
    lower, upper = HALF_LINES[square, line, 0], HALF_LINES[square, line, 1]
    above = upper & occupied
    minus_nearest_below = -1 << (63 - leading_zeros(lower & occupied | 1))
    return int((lower | upper) & (above ^ wrapping_add(above, minus_nearest_below)))


@inline
def bishop_attacks(square: int, occupied: int) -> int:
    return _slide(square, DIAGONAL, occupied) | _slide(square, ANTIDIAGONAL, occupied)


@inline
def rook_attacks(square: int, occupied: int) -> int:
    return _slide(square, FILE, occupied) | _slide(square, RANK, occupied)


@inline
def ahead(squares: int, side: int) -> int:
    return shift_right(squares, 8) if side == BLACK else squares << 8


@inline
def westward(squares: int) -> int:
    return shift_right(squares & ~FILE_A, 1)


@inline
def eastward(squares: int) -> int:
    return (squares & ~FILE_H) << 1


@inline
def pawn_attacks(pawns: int, side: int) -> int:
    return ahead(westward(pawns) | eastward(pawns), side)


@inline
def piece_attacks(piece: int, side: int, square: int, occupied: int) -> int:
    if piece == PAWN:
        return pawn_attacks(1 << square, side)
    if piece == KNIGHT:
        return int(KNIGHT_ATTACKS[square])
    if piece == KING:
        return int(KING_ATTACKS[square])
    attacks = bishop_attacks(square, occupied) if piece != ROOK else 0
    return attacks | (rook_attacks(square, occupied) if piece != BISHOP else 0)


@inline
def own_rank(rank: int, side: int) -> int:
    """The rank, from 0, as this side counts them."""
    return 0xFF << 8 * (rank ^ 7 * side)


class BoardState(Struct):
    men: Ints = array(7)  # by the piece's number; 0 takes the writes for "no victim"
    sides: Ints = array(2)
    side: int
    castling: int  # the corners whose rooks still may
    passant: int  # a set of one square, and only if a pawn attacks it
    banks: Ints = array(2)
    v2: int
    bank_extends: int
    free_pass: int
    doubles_roll_again: int  # never in version 1
    price_percent: int


PASS = 0
"""The move that moves nothing."""
SHORT_CASTLING, LONG_CASTLING = 4, 5
"""Their lengths."""


@inline
def new_move(origin: int, target: int, piece: int, length: int, victim: int) -> int:
    return origin | target << 6 | piece << 12 | length << 15 | victim << 18


@inline
def promoting(move: int, piece: int) -> int:
    return move | piece << 21


@inline
def origin_of(move: int) -> int:
    return move & 63


@inline
def target_of(move: int) -> int:
    return move >> 6 & 63


@inline
def piece_of(move: int) -> int:
    return move >> 12 & 7


@inline
def length_of(move: int) -> int:
    return move >> 15 & 7


@inline
def victim_of(move: int) -> int:
    return move >> 18 & 7


@inline
def promotion_of(move: int) -> int:
    return move >> 21 & 7


@inline
def price_in_hundredths(board: BoardState, move: int) -> int:
    return (piece_of(move) + length_of(move) + victim_of(move)) * board.price_percent


@inline
def price_of(board: BoardState, move: int) -> int:
    return (price_in_hundredths(board, move) + 99) // 100


@inline
def occupied_on(board: BoardState) -> int:
    return int(board.sides[0] | board.sides[1])


@inline
def planes_of(board: BoardState) -> tuple[int, int, int]:
    """Three sets that spell each square's piece in binary."""
    men = board.men
    ones, twos = men[PAWN] | men[BISHOP] | men[QUEEN], men[KNIGHT] | men[BISHOP] | men[KING]
    return ones, twos, men[ROOK] | men[QUEEN] | men[KING]


@inline
def piece_on(board: BoardState, square: int) -> int:
    """The piece's number, or 0, put together bit by bit so that nothing branches."""
    ones, twos, fours = planes_of(board)
    return ones >> square & 1 | (twos >> square & 1) << 1 | (fours >> square & 1) << 2


@inline
def king_of(board: BoardState, side: int) -> int:
    return lowest_bit(board.men[KING] & board.sides[side])


@inline
def kings_are_bare(board: BoardState) -> bool:
    return bool(occupied_on(board) == board.men[KING])


@inner
def attackers(board: BoardState, square: int, side: int, occupied: int) -> int:
    """This side's men that attack the square."""
    men = board.men
    found = pawn_attacks(1 << square, side ^ 1) & men[PAWN]
    found |= KNIGHT_ATTACKS[square] & men[KNIGHT] | KING_ATTACKS[square] & men[KING]
    found |= bishop_attacks(square, occupied) & (men[BISHOP] | men[QUEEN])
    found |= rook_attacks(square, occupied) & (men[ROOK] | men[QUEEN])
    return int(found & board.sides[side] & occupied)


@inline
def in_check(board: BoardState, side: int) -> bool:
    return attackers(board, king_of(board, side), side ^ 1, occupied_on(board)) != 0


@inline
def _toggle(board: BoardState, side: int, piece: int, squares: int) -> None:
    board.men[piece] ^= squares
    board.sides[side] ^= squares


@inner
def make_move(board: BoardState, move: int) -> None:
    """Move the men and hand the turn over. The banks are the caller's business."""
    us, piece = board.side, piece_of(move)
    origin, target = origin_of(move), target_of(move)
    taken, passant = 1 << target & board.sides[us ^ 1], 0
    if piece == PAWN:
        if 1 << target == board.passant:
            taken = 1 << (target ^ 8)
        elif length_of(move) == 2:
            enemy_pawns = board.men[PAWN] & board.sides[us ^ 1]
            passant = 1 << (target ^ 8) & pawn_attacks(enemy_pawns, us ^ 1)
    elif piece == KING:
        board.castling &= ~own_rank(0, us)
        if length_of(move) >= SHORT_CASTLING:
            corner = origin + 3 if target > origin else origin - 4
            _toggle(board, us, ROOK, 1 << corner | 1 << ((origin + target) >> 1))
    _toggle(board, us ^ 1, victim_of(move), taken)
    _toggle(board, us, piece, 1 << origin)
    _toggle(board, us, max(piece, promotion_of(move)), 1 << target)
    board.castling &= ~(1 << origin | 1 << target)
    board.passant, board.side = passant, us ^ 1


@inline
def board_key(board: BoardState) -> int:
    """A hash of all but the banks and the version."""
    ones, twos, fours = planes_of(board)
    # Each set is scrambled with its own offset, so that no two of them can change places.
    key = scramble(ones)
    key ^= scramble(wrapping_add(twos, 0x243F6A8885A308D3))
    key ^= scramble(wrapping_add(fours, 0x13198A2E03707344))
    key ^= scramble(wrapping_add(board.sides[0], 0x452821E638D01377))
    rights = board.castling | board.passant | board.side << 8
    rights |= board.bank_extends << 9 | board.free_pass << 10
    rights |= board.doubles_roll_again << 11 | board.price_percent << 24
    return key ^ scramble(wrapping_add(rights, 0x3F84D5B5B5470917))


ALL_PIECES = 0b1111110
"""A set of pieces has a bit for each one's number."""

MAX_MOVES = 768
"""Enough for any FEN: n men have at most min(27 n, 16 (64 - n)) moves, and 66 more promotions."""

BY_DISTANCE = 0


class MoveGroup(Struct):
    """One man's targets. Pawns that step the same way share one, whose `origin` is that step."""

    targets: int
    origin: int
    piece: int
    length: int


class MoveSet(Struct):
    count: int
    checkers: int  # 0 in version 1
    groups: Structs[MoveGroup] = array(72)  # in the order of the pieces' numbers


@inline
def _add(move_set: MoveSet, piece: int, origin: int, length: int, targets: int) -> None:
    group = move_set.groups[move_set.count]
    group.piece, group.origin, group.length, group.targets = piece, origin, length, targets
    move_set.count += targets != 0


@inline
def shields_of(board: BoardState, king: int, attacker: int) -> int:
    """The men, of either side, that each stand alone between this king and a line piece."""
    men, pinned = board.men, 0
    straight = (line_through(king, FILE) | line_through(king, RANK)) & (men[ROOK] | men[QUEEN])
    slanting = line_through(king, DIAGONAL) | line_through(king, ANTIDIAGONAL)
    snipers = (straight | slanting & (men[BISHOP] | men[QUEEN])) & board.sides[attacker]
    for sniper in set_bits(snipers):
        shield = BETWEEN[king, sniper] & occupied_on(board)
        if without_lowest(shield) == 0:
            pinned |= shield
    return pinned


@inline
def _pin_line(king: int, square: int) -> int:
    for line in range(3):
        if line_through(king, line) >> square & 1:
            return line_through(king, line)
    return line_through(king, 3)


@inline
def _add_pawns(board: BoardState, move_set: MoveSet, king: int, pinned: int, allowed: int) -> None:
    us, empty = board.side, ~occupied_on(board)
    pawns, enemy = board.men[PAWN] & board.sides[us], board.sides[us ^ 1]
    forward = 8 - 16 * us
    stepped = ahead(pawns & (~pinned | line_through(king, FILE)), us) & empty
    _add(move_set, PAWN, forward, 1, stepped & allowed)
    _add(move_set, PAWN, 2 * forward, 2, ahead(stepped, us) & empty & own_rank(3, us) & allowed)

    free_west = pawns & (~pinned | line_through(king, ANTIDIAGONAL - us))
    free_east = pawns & (~pinned | line_through(king, DIAGONAL + us))
    enemy_king = enemy & board.men[KING]
    west = ahead(westward(free_west), us) & enemy & allowed
    east = ahead(eastward(free_east), us) & enemy & allowed
    _add(move_set, PAWN, forward - 1, 1, west | ahead(westward(pawns), us) & enemy_king)
    _add(move_set, PAWN, forward + 1, 1, east | ahead(eastward(pawns), us) & enemy_king)

    for origin in set_bits(pawn_attacks(board.passant, us ^ 1) & pawns):
        target = lowest_bit(board.passant)
        left = ~empty ^ 1 << origin ^ 1 << target ^ 1 << (target ^ 8)
        if not board.v2 or attackers(board, king, us ^ 1, left) == 0:
            _add(move_set, PAWN, target - origin, 1, board.passant)


@inline
def _add_officers(
    board: BoardState, move_set: MoveSet, piece: int, pinned: int, allowed: int
) -> None:
    us = board.side
    men, enemy_king = board.men[piece] & board.sides[us], board.men[KING] & board.sides[us ^ 1]
    for origin in set_bits(men):
        free = allowed
        if pinned >> origin & 1:
            free &= _pin_line(king_of(board, us), origin)
        targets = piece_attacks(piece, us, origin, occupied_on(board)) & (free | enemy_king)
        _add(move_set, piece, origin, 3 if piece == KNIGHT else BY_DISTANCE, targets)


@inner
def _unattacked(board: BoardState, squares: int, occupied: int) -> int:
    safe = 0
    for square in set_bits(squares):
        if attackers(board, square, board.side ^ 1, occupied) == 0:
            safe |= 1 << square
    return safe


@inline
def _add_king(board: BoardState, move_set: MoveSet, king: int) -> None:
    occupied = occupied_on(board)
    steps = KING_ATTACKS[king] & ~board.sides[board.side]
    if board.v2:
        steps = steps & board.men[KING] | _unattacked(board, steps, occupied ^ 1 << king)
    _add(move_set, KING, king, 1, steps)
    for corner in set_bits(board.castling & own_rank(0, board.side)):
        if BETWEEN[king, corner] & occupied == 0:
            short = corner > king
            target = king + 2 if short else king - 2
            path = 7 << min(king, target)
            if _unattacked(board, path, occupied) == path:
                _add(move_set, KING, king, SHORT_CASTLING if short else LONG_CASTLING, 1 << target)


@inner
def generate_moves(board: BoardState, pieces: int, move_set: MoveSet) -> None:
    """Every legal move of these pieces, whatever its length."""
    us = board.side
    king, pinned, allowed = king_of(board, us), 0, EVERYWHERE
    move_set.count = move_set.checkers = 0
    if board.v2:
        pinned = shields_of(board, king, us ^ 1)
        move_set.checkers = checkers = attackers(board, king, us ^ 1, occupied_on(board))
        if checkers:
            alone = without_lowest(checkers) == 0
            allowed = checkers | BETWEEN[king, lowest_bit(checkers)] if alone else 0
    allowed &= ~board.sides[us]
    if pieces >> PAWN & 1:
        _add_pawns(board, move_set, king, pinned, allowed)
    for piece in range(KNIGHT, KING):
        if pieces >> piece & 1:
            _add_officers(board, move_set, piece, pinned, allowed)
    if pieces >> KING & 1:
        _add_king(board, move_set, king)


@inline
def promotions_in(group: MoveGroup) -> int:
    return int(group.targets & END_RANKS) if group.piece == PAWN else 0


@inline
def moves_in(group: MoveGroup) -> int:
    return popcount(group.targets) + 3 * popcount(promotions_in(group))


@inline
def count_moves(move_set: MoveSet) -> int:
    total = 0
    for index in range(move_set.count):
        total += moves_in(move_set.groups[index])
    return total


@inline
def move_to(board: BoardState, group: MoveGroup, target: int) -> int:
    """The group's move to this target, short of a promotion."""
    origin, victim = group.origin, piece_on(board, target)
    if group.piece == PAWN:
        origin = target - origin
        victim |= board.passant >> target & PAWN
    length = group.length if group.length != BY_DISTANCE else distance(origin, target)
    return new_move(origin, target, group.piece, length, victim)


@inner
def list_moves(board: BoardState, move_set: MoveSet, moves: Ints) -> int:
    """Write out the moves of a set, and return their number."""
    count = 0
    for index in range(move_set.count):
        group = move_set.groups[index]
        promotions = promotions_in(group)
        for target in set_bits(group.targets):
            move = move_to(board, group, target)
            if promotions >> target & 1:
                for piece in range(QUEEN, PAWN, -1):
                    moves[count] = promoting(move, piece)
                    count += 1
            else:
                moves[count] = move
                count += 1
    return count


MAX_PERFT_DEPTH = 20


class _Ply(Struct):
    board: BoardState
    left: int
    moves: Ints = array(MAX_MOVES)


class PerftStack(Struct):
    move_set: MoveSet
    plies: Structs[_Ply] = array(MAX_PERFT_DEPTH)


@jit
def count_sequences(stack: PerftStack, first_move: int, depth: int, flag: Ints) -> int:
    """Sequences of `depth` moves, 2 or more, that start with this one; -1 if the flag rises."""
    stack.plies[0].moves[0], stack.plies[0].left = first_move, 1
    total = height = 0
    while height >= 0:
        ply, child = stack.plies[height], stack.plies[height + 1]
        if ply.left == 0:
            height -= 1
            if raised(flag):
                return -1
            continue
        ply.left -= 1
        move = ply.moves[ply.left]
        if victim_of(move) == KING:
            continue
        child.board = ply.board
        make_move(child.board, move)
        generate_moves(child.board, ALL_PIECES, stack.move_set)
        if height + 2 == depth:
            total += count_moves(stack.move_set)
        else:
            child.left = list_moves(child.board, stack.move_set, child.moves)
            height += 1
    return total
