"""The legal moves, which of them the dice and the bank allow, and how a roll ends.

The generator finds whole sets of targets, which can be counted or listed. A set of rolls has a
bit for each of the 21 distinct ones.
"""

import numpy as np

from podarki.solvers.chess.board import (
    ANTIDIAGONAL,
    BETWEEN,
    BISHOP,
    DIAGONAL,
    END_RANKS,
    EVERYWHERE,
    FILE,
    KING,
    KING_ATTACKS,
    KNIGHT,
    LONG_CASTLING,
    PASS,
    PAWN,
    QUEEN,
    RANK,
    ROOK,
    SHORT_CASTLING,
    BoardState,
    ahead,
    attackers,
    copy_board,
    distance,
    eastward,
    in_check,
    king_of,
    kings_are_bare,
    length_of,
    line_through,
    make_move,
    new_move,
    occupied_on,
    own_rank,
    pawn_attacks,
    piece_attacks,
    piece_of,
    piece_on,
    price_of,
    promoting,
    victim_of,
    westward,
    without_lowest,
)
from podarki.solvers.kernels.bits import lowest_bit, popcount
from podarki.solvers.kernels.jit import inline, inner, jit, raised
from podarki.solvers.kernels.structs import Ints, Struct, Structs, array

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
    while snipers:
        shield = BETWEEN[king, lowest_bit(snipers)] & occupied_on(board)
        if without_lowest(shield) == 0:
            pinned |= shield
        snipers = without_lowest(snipers)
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

    takers = pawn_attacks(board.passant, us ^ 1) & pawns
    while takers:
        origin, target = lowest_bit(takers), lowest_bit(board.passant)
        left = ~empty ^ 1 << origin ^ 1 << target ^ 1 << (target ^ 8)
        if not board.v2 or attackers(board, king, us ^ 1, left) == 0:
            _add(move_set, PAWN, target - origin, 1, board.passant)
        takers = without_lowest(takers)


@inline
def _add_officers(
    board: BoardState, move_set: MoveSet, piece: int, pinned: int, allowed: int
) -> None:
    us = board.side
    men, enemy_king = board.men[piece] & board.sides[us], board.men[KING] & board.sides[us ^ 1]
    while men:
        origin, free = lowest_bit(men), allowed
        if pinned >> origin & 1:
            free &= _pin_line(king_of(board, us), origin)
        targets = piece_attacks(piece, origin, occupied_on(board)) & (free | enemy_king)
        _add(move_set, piece, origin, 3 if piece == KNIGHT else BY_DISTANCE, targets)
        men = without_lowest(men)


@inner
def _unattacked(board: BoardState, squares: int, occupied: int) -> int:
    safe = 0
    while squares:
        square = lowest_bit(squares)
        if attackers(board, square, board.side ^ 1, occupied) == 0:
            safe |= 1 << square
        squares = without_lowest(squares)
    return safe


@inline
def _add_king(board: BoardState, move_set: MoveSet, king: int) -> None:
    occupied = occupied_on(board)
    steps = KING_ATTACKS[king] & ~board.sides[board.side]
    if board.v2:
        steps = steps & board.men[KING] | _unattacked(board, steps, occupied ^ 1 << king)
    _add(move_set, KING, king, 1, steps)
    corners = board.castling & own_rank(0, board.side)
    while corners:
        corner = lowest_bit(corners)
        if BETWEEN[king, corner] & occupied == 0:
            short = corner > king
            target = king + 2 if short else king - 2
            path = 7 << min(king, target)
            if _unattacked(board, path, occupied) == path:
                _add(move_set, KING, king, SHORT_CASTLING if short else LONG_CASTLING, 1 << target)
        corners = without_lowest(corners)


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
        targets, promotions = group.targets, promotions_in(group)
        while targets:
            target = lowest_bit(targets)
            move = move_to(board, group, target)
            if promotions >> target & 1:
                for piece in range(QUEEN, PAWN, -1):
                    moves[count] = promoting(move, piece)
                    count += 1
            else:
                moves[count] = move
                count += 1
            targets = without_lowest(targets)
    return count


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
    """The mover's bank after playing the move by these dice, or -1 if they do not allow it."""
    if not rolls_allowing(board, move) >> ROLL_NUMBER[first, second] & 1:
        return -1
    return int(board.banks[board.side]) + first + second - piece_of(move) - length_of(move)


@inline
def for_sale(board: BoardState, move: int) -> bool:
    return bool(board.v2 and price_of(board, move) <= board.banks[board.side])


@inner
def passing_rolls(board: BoardState, checked: bool, moves: Ints, count: int) -> int:
    """The rolls on which the mover, who has these legal moves, may pass."""
    binding = 0
    for index in range(count):
        move = moves[index]
        if checked:
            binding |= ALL_ROLLS if for_sale(board, move) else rolls_allowing(board, move)
        elif not board.free_pass:
            binding |= ROLLS_GIVING[piece_of(move), length_of(move)]
    return ALL_ROLLS & ~binding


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


class LegalMoves(Struct):
    move_set: MoveSet
    count: int
    moves: Ints = array(MAX_MOVES)
    rolls: Ints = array(MAX_MOVES)  # those that make each move a dice move
    passing_rolls: int
    attacked: Ints = array(2)  # whether each side's king is


@jit
def find_legal_moves(board: BoardState, legal: LegalMoves) -> None:
    generate_moves(board, ALL_PIECES, legal.move_set)
    legal.count = count = list_moves(board, legal.move_set, legal.moves)
    for index in range(count):
        legal.rolls[index] = rolls_allowing(board, legal.moves[index])
    legal.passing_rolls = passing_rolls(board, legal.move_set.checkers != 0, legal.moves, count)
    for side in range(2):
        legal.attacked[side] = in_check(board, side)


@jit
def play_move(board: BoardState, move: int, scratch: MoveSet) -> int:
    return end_roll(board, move, False, scratch)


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
        copy_board(ply.board, child.board)
        make_move(child.board, move)
        generate_moves(child.board, ALL_PIECES, stack.move_set)
        if height + 2 == depth:
            total += count_moves(stack.move_set)
        else:
            child.left = list_moves(child.board, stack.move_set, child.moves)
            height += 1
    return total
