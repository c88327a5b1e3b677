"""What the evaluation knows of a position before the roll, all of it read from attack maps."""

from podarki.solvers.chess.core.bitboards import (
    KING,
    KING_ATTACKS,
    KNIGHT,
    PAWN,
    ahead,
    distance,
    own_rank,
    pawn_attacks,
    piece_attacks,
    without_lowest,
)
from podarki.solvers.chess.core.board import BoardState, king_of, occupied_on, price_of
from podarki.solvers.chess.core.dice import chance_of, rolls_allowing
from podarki.solvers.chess.core.movegen import ALL_PIECES, generate_moves, move_to
from podarki.solvers.chess.network.captures import find_our_captures, find_their_captures
from podarki.solvers.chess.network.inputs import NO_PRICE, Army, Features, reserve_of
from podarki.solvers.chess.network.last_roll import describe_last_roll
from podarki.solvers.kernels.bits import lowest_bit, popcount
from podarki.solvers.kernels.jit import inline, inner
from podarki.solvers.kernels.structs import Ints


@inline
def _map_attacks(board: BoardState, side: int, attacks: Ints) -> None:
    # Through the enemy king, who cannot hide behind himself.
    occupied = occupied_on(board) ^ board.men[KING] & board.sides[side ^ 1]
    attacks[PAWN] = pawn_attacks(board.men[PAWN] & board.sides[side], side)
    attacks[KING] = KING_ATTACKS[king_of(board, side)]
    every = attacks[PAWN] | attacks[KING]
    for piece in range(KNIGHT, KING):
        men, found = board.men[piece] & board.sides[side], 0
        while men:
            found |= piece_attacks(piece, lowest_bit(men), occupied)
            men = without_lowest(men)
        attacks[piece] = found
        every |= found
    attacks[0] = every


@inline
def _describe_army(board: BoardState, side: int, features: Features, army: Army) -> None:
    """All but the captures, which are exact for the roller and ignore length for the other."""
    own, attacks = board.sides[side], features.attacks[side]
    pawns, king = board.men[PAWN] & own, king_of(board, side)
    ring, zone_attackers = KING_ATTACKS[king_of(board, side ^ 1)], 0
    for piece in range(PAWN, KING):
        army.men[piece - 1] = popcount(board.men[piece] & own) * (0.25 if piece == PAWN else 0.5)
    for piece in range(PAWN, KING + 1):
        free = ahead(pawns, side) & ~occupied_on(board) if piece == PAWN else attacks[piece] & ~own
        army.mobility[piece - 1] = popcount(free) * 0.1
        zone_attackers += attacks[piece] & ring != 0
    advance = 0
    for rank in range(3, 6):
        advance += popcount(pawns & own_rank(rank, side)) << (rank - 3)
    army.pawn_advance = advance * 0.1
    army.pawns_on_seventh = popcount(pawns & own_rank(6, side))
    army.king_advance = (king >> 3 ^ 7 * side) * 0.25
    army.king_flights = (
        min(4, popcount(attacks[KING] & ~own & ~features.attacks[side ^ 1, 0])) * 0.25
    )
    army.king_room = (min(king & 7, ~king & 7) + min(king >> 3, ~king >> 3 & 7)) * 0.25
    army.king_zone_squares = popcount(attacks[0] & ring) * 0.25
    army.king_zone_attackers = zone_attackers * 0.5


@inline
def _describe_captures(taking: Ints, army: Army) -> None:
    better = 0
    for victim in range(KING, 0, -1):
        army.best_capture[victim - 1] = 2 * chance_of(taking[victim] & ~better)
        better |= taking[victim]


@inner
def describe_trade(board: BoardState, features: Features, king_price: int) -> None:
    ours, theirs = board.banks[board.side], board.banks[board.side ^ 1]
    banks = features.inputs.banks
    banks.their_reserve = reserve_of(board, board.side ^ 1)
    banks.wealth, banks.their_wealth = 2 * ours / (ours + 50), 2 * theirs / (theirs + 50)
    banks.share = 2 * (ours - theirs) / (ours + theirs + 16)
    banks.lead = (ours - theirs) / (abs(ours - theirs) + 4)
    banks.richer = 0.5 * max(-1, min(1, ours - theirs))
    banks.can_bid_for_king = ours >= king_price
    escapes, price = 0, NO_PRICE
    checked = features.move_set.checkers != 0
    for index in range(features.move_set.count if checked else 0):
        group = features.move_set.groups[index]
        targets = group.targets
        while targets:
            move = move_to(board, group, lowest_bit(targets))
            escapes, price = escapes | rolls_allowing(board, move), min(price, price_of(move))
            targets = without_lowest(targets)
    stranded = 1 - chance_of(escapes) if checked else 0.0
    banks.dice_escape = chance_of(escapes)
    banks.escape_unaffordable = stranded * (ours < price)
    banks.escape_outbid = stranded * (ours < price or (ours <= theirs and price < theirs))


@inline
def describe(board: BoardState, last_roll: bool, features: Features) -> float:
    """Fill `features.inputs`, and return the exact chance that this roll takes the enemy king."""
    us, inputs = board.side, features.inputs
    generate_moves(board, ALL_PIECES, features.move_set)
    for side in range(2):
        _map_attacks(board, side, features.attacks[side])
    for side in range(2):
        _describe_army(board, side, features, inputs.armies[side ^ us])
    find_their_captures(board, features)
    _describe_captures(features.taking, inputs.armies[1])
    king_price = find_our_captures(board, features)
    _describe_captures(features.taking, inputs.armies[0])
    inputs.kings_apart = distance(king_of(board, us), king_of(board, us ^ 1)) * 0.2
    inputs.banks.reserve = reserve_of(board, us)
    if last_roll:
        describe_last_roll(board, features)
    if board.v2:
        describe_trade(board, features, king_price)
        ours, theirs = board.banks[us], board.banks[us ^ 1]
        if ours >= king_price and (ours > theirs or theirs <= king_price):
            return 1.0
    return chance_of(features.taking[KING])
