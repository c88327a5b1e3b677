"""What the evaluation knows of a position before the roll, all of it read from attack maps."""

import numpy as np

from podarki.solvers.chess.core.bitboards import (
    BETWEEN,
    BISHOP,
    KING,
    KING_ATTACKS,
    KNIGHT,
    KNIGHT_ATTACKS,
    PAWN,
    QUEEN,
    ROOK,
    WITHIN,
    ahead,
    bishop_attacks,
    distance,
    own_rank,
    pawn_attacks,
    piece_attacks,
    rook_attacks,
    without_lowest,
)
from podarki.solvers.chess.core.board import (
    SHORT_CASTLING,
    attackers,
    king_of,
    occupied_on,
    origin_of,
    price_of,
    victim_of,
)
from podarki.solvers.chess.core.dice import (
    ALL_ROLLS,
    ROLLS_GIVING,
    chance_of,
    credit,
    least_resource,
    rolls_allowing,
)
from podarki.solvers.chess.core.reach import (
    ALL_PIECES,
    BY_DISTANCE,
    REACH,
    find_reach,
    move_to,
    promotions_in,
)
from podarki.solvers.kernels import Ints, Struct, inline, inner, lowest_bit, popcount

AMPLE_BANK = 12
"""Version 1's evaluation counts no more: it pays for two of the longest moves on the worst dice."""

# Every input is scaled to about 0..1.
_ARMY = np.dtype(
    [
        ("men", np.float32, 5),
        ("mobility", np.float32, 6),  # by die
        ("best_capture", np.float32, 6),  # the chance that a roll's best victim is each piece
        ("pawn_advance", np.float32),
        ("pawns_on_seventh", np.float32),
        ("king_advance", np.float32),
        ("king_flights", np.float32),
        ("king_room", np.float32),  # its distance from the edges
        ("siege_squares", np.float32),  # beside the enemy king, and attacked
        ("siege_dice", np.float32),  # the kinds of piece that attack them
    ]
)
_PURSE = np.dtype(
    [
        ("reserve", np.float32),
        # The rest are for version 2.
        ("their_reserve", np.float32),
        ("wealth", np.float32),
        ("their_wealth", np.float32),
        ("share", np.float32),
        ("lead", np.float32),
        ("richer", np.float32),
        ("can_bid_for_king", np.float32),
        ("dice_escape", np.float32),
        ("escape_unaffordable", np.float32),
        ("escape_outbid", np.float32),
    ]
)
_LAST_ROLL = np.dtype(
    [
        ("gain", np.float32, 4),  # the chance of gaining each of `_GAIN_STEPS` or more
        ("check", np.float32),
        ("safe_check", np.float32),
        ("gain_or_safe_check", np.float32),
        ("unanswered_check", np.float32),  # in check, and with no move that ends it
        ("checker_taken", np.float32),
        ("king_forced_out", np.float32),  # a six, when every step is into attack
        ("no_move", np.float32),
        ("their_check", np.float32),
        ("their_safe_check", np.float32),
        ("undefended", np.float32),
    ]
)
INPUTS = np.dtype(
    [
        ("armies", _ARMY, 2),
        ("kings_apart", np.float32),
        ("purse", _PURSE),
        ("last_roll", _LAST_ROLL),
    ]
)
"""The roller's army comes first."""
INPUT_COUNT = INPUTS.itemsize // 4
STATIC_INPUT_COUNT = INPUT_COUNT - _LAST_ROLL.itemsize // 4

SIGHT = np.dtype(
    [
        ("reach", REACH),
        ("attacks", np.int64, (2, 7)),  # by side and piece; 0 holds them all
        ("taking", np.int64, 7),  # by victim, the rolls that capture one
        ("checking", np.int64, 7),  # by piece, the squares from which it gives check
        ("gaining", np.int64, 4),
        ("inputs", INPUTS),
    ],
    align=True,
)

# The usual values in pawns. They only sort a roll's moves into steps, whose worth is fitted.
_WORTH = np.array([0, 1, 3, 3, 5, 9, 0])
_GAIN_STEPS = np.array([0.7, 1.8, 3.2, 6.0])
# An attacker comes up on 11 rolls of 36, so a man left in attack is about a third lost.
_EXPOSURE = 1 / 3
_NO_PRICE = 1 << 40


@inline
def reserve_of(board: Struct, side: int) -> float:
    """The bank as a store of length, whose first points matter most."""
    bank = min(board.banks[side], AMPLE_BANK) if board.bank_extends or board.v2 else 0
    return float(bank / (bank + 4))


@inline
def _map_attacks(board: Struct, side: int, attacks: Ints) -> None:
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
def _describe_army(board: Struct, side: int, sight: Struct, army: Struct) -> None:
    """All but the captures, which are exact for the roller and ignore length for the other."""
    own, attacks = board.sides[side], sight.attacks[side]
    pawns, king = board.men[PAWN] & own, king_of(board, side)
    ring, besiegers = KING_ATTACKS[king_of(board, side ^ 1)], 0
    for piece in range(PAWN, KING):
        army.men[piece - 1] = popcount(board.men[piece] & own) * (0.25 if piece == PAWN else 0.5)
    for piece in range(PAWN, KING + 1):
        free = ahead(pawns, side) & ~occupied_on(board) if piece == PAWN else attacks[piece] & ~own
        army.mobility[piece - 1] = popcount(free) * 0.1
        besiegers += attacks[piece] & ring != 0
    advance = 0
    for rank in range(3, 6):
        advance += popcount(pawns & own_rank(rank, side)) << (rank - 3)
    army.pawn_advance = advance * 0.1
    army.pawns_on_seventh = popcount(pawns & own_rank(6, side))
    army.king_advance = (king >> 3 ^ 7 * side) * 0.25
    army.king_flights = min(4, popcount(attacks[KING] & ~own & ~sight.attacks[side ^ 1, 0])) * 0.25
    army.king_room = (min(king & 7, ~king & 7) + min(king >> 3, ~king >> 3 & 7)) * 0.25
    army.siege_squares = popcount(attacks[0] & ring) * 0.25
    army.siege_dice = besiegers * 0.5


@inline
def _describe_captures(taking: Ints, army: Struct) -> None:
    better = 0
    for victim in range(KING, 0, -1):
        army.best_capture[victim - 1] = 2 * chance_of(taking[victim] & ~better)
        better |= taking[victim]


@inline
def _find_their_captures(board: Struct, sight: Struct) -> None:
    for victim in range(PAWN, KING + 1):
        men, rolls = board.men[victim] & board.sides[board.side], 0
        for piece in range(PAWN, KING + 1):
            rolls |= ROLLS_GIVING[piece, 1] if sight.attacks[board.side ^ 1, piece] & men else 0
        sight.taking[victim] = rolls


@inline
def _note_gain(sight: Struct, gain: float, rolls: int) -> None:
    for step in range(len(_GAIN_STEPS)):
        sight.gaining[step] |= rolls if gain >= _GAIN_STEPS[step] else 0


@inline
def _find_our_captures(board: Struct, sight: Struct) -> int:
    """Fill `taking` and `gaining`, and return the price of the cheapest capture of the king."""
    guarded, king_price = sight.attacks[board.side ^ 1, 0], _NO_PRICE
    for victim in range(7):
        sight.taking[victim] = 0
    for step in range(len(_GAIN_STEPS)):
        sight.gaining[step] = 0
    for index in range(sight.reach.count):
        group = sight.reach.groups[index]
        passant = board.passant if group.piece == PAWN else 0
        targets = group.targets & (board.sides[board.side ^ 1] | passant)
        while targets:
            target = lowest_bit(targets)
            move = move_to(board, group, target)
            rolls = rolls_allowing(board, move)
            sight.taking[victim_of(move)] |= rolls
            if victim_of(move) == KING:
                king_price = min(king_price, price_of(move))
            shelter = (guarded >> origin_of(move) & 1) - (guarded >> target & 1)
            stake = _WORTH[QUEEN] if group.piece == KING else _WORTH[group.piece]
            _note_gain(sight, _WORTH[victim_of(move)] + _EXPOSURE * shelter * stake, rolls)
            targets = without_lowest(targets)
    return king_price


@inline
def _shortest(group: Struct, targets: int, at_least: int) -> int:
    """The length of the group's shortest move to these targets, or `at_least` if that is more."""
    if group.length != BY_DISTANCE:
        return int(group.length)
    length = min(at_least, 7)
    while not WITHIN[group.origin, length] & targets:
        length += 1
    return length


@inline
def _rolls_reaching(board: Struct, group: Struct, squares: int) -> int:
    if not group.targets & squares:
        return 0
    length = _shortest(group, group.targets & squares, credit(board, group.piece) + 1)
    return int(ROLLS_GIVING[group.piece, least_resource(board, group.piece, length)])


@inner
def _describe_trade(board: Struct, sight: Struct, king_price: int) -> None:
    ours, theirs = board.banks[board.side], board.banks[board.side ^ 1]
    purse = sight.inputs.purse
    purse.their_reserve = reserve_of(board, board.side ^ 1)
    purse.wealth, purse.their_wealth = 2 * ours / (ours + 50), 2 * theirs / (theirs + 50)
    purse.share = 2 * (ours - theirs) / (ours + theirs + 16)
    purse.lead = (ours - theirs) / (abs(ours - theirs) + 4)
    purse.richer = 0.5 * max(-1, min(1, ours - theirs))
    purse.can_bid_for_king = ours >= king_price
    escapes, price = 0, _NO_PRICE
    checked = sight.reach.checkers != 0
    for index in range(sight.reach.count if checked else 0):
        group = sight.reach.groups[index]
        targets = group.targets
        while targets:
            move = move_to(board, group, lowest_bit(targets))
            escapes, price = escapes | rolls_allowing(board, move), min(price, price_of(move))
            targets = without_lowest(targets)
    stranded = 1 - chance_of(escapes) if checked else 0.0
    purse.dice_escape = chance_of(escapes)
    purse.escape_unaffordable = stranded * (ours < price)
    purse.escape_outbid = stranded * (ours < price or (ours <= theirs and price < theirs))


@inline
def _find_checking_squares(board: Struct, side: int, checking: Ints) -> None:
    king, occupied = king_of(board, side ^ 1), occupied_on(board)
    checking[PAWN], checking[KNIGHT] = pawn_attacks(1 << king, side ^ 1), KNIGHT_ATTACKS[king]
    checking[BISHOP] = bishop_attacks(king, occupied)
    checking[ROOK] = rook_attacks(king, occupied)
    checking[QUEEN], checking[KING] = checking[BISHOP] | checking[ROOK], 0


@inline
def _describe_their_chances(board: Struct, sight: Struct, roll: Struct) -> None:
    us, them = board.side, board.side ^ 1
    _find_checking_squares(board, them, sight.checking)
    steps = ahead(board.men[PAWN] & board.sides[them], them) & ~occupied_on(board)
    loose = board.sides[us] & sight.attacks[them, 0] & ~sight.attacks[us, 0]
    checks = safe_checks = undefended = 0
    for piece in range(PAWN, KING):
        targets = sight.attacks[them, piece] & ~board.sides[them]
        if piece == PAWN:
            targets = targets & board.sides[us] | steps
        targets &= sight.checking[piece]
        checks |= ROLLS_GIVING[piece, 1] if targets else 0
        safe_checks |= ROLLS_GIVING[piece, 1] if targets & ~sight.attacks[us, 0] else 0
        undefended += _WORTH[piece] * popcount(loose & board.men[piece])
    roll.their_check, roll.their_safe_check = 2 * chance_of(checks), 2 * chance_of(safe_checks)
    roll.undefended = undefended * 0.2


@inner
def _describe_last_roll(board: Struct, sight: Struct) -> None:
    """What the best move of each roll would do: gain, check, or answer a check."""
    us, roll = board.side, sight.inputs.last_roll
    king, safe = king_of(board, us), ~sight.attacks[us ^ 1, 0]
    checkers = 0 if safe >> king & 1 else attackers(board, king, us ^ 1, occupied_on(board))
    parries = checkers | BETWEEN[king, lowest_bit(checkers)] if popcount(checkers) == 1 else 0
    _find_checking_squares(board, us, sight.checking)
    moving = checks = safe_checks = answers = taking_checker = forced_out = 0
    for index in range(sight.reach.count):
        group = sight.reach.groups[index]
        piece = group.piece
        rolls = _rolls_reaching(board, group, group.targets)
        if piece == KING and not group.targets & safe:
            forced_out = rolls & ~moving
        moving |= rolls
        if group.targets & sight.checking[piece]:
            checks |= _rolls_reaching(board, group, sight.checking[piece])
            safe_checks |= _rolls_reaching(board, group, sight.checking[piece] & safe)
        if checkers:
            answers |= _rolls_reaching(board, group, safe if piece == KING else parries)
            taking_checker |= _rolls_reaching(board, group, checkers)
        if promotions_in(group):
            _note_gain(sight, float(_WORTH[QUEEN] - _WORTH[PAWN]), rolls)
        elif piece != PAWN and group.length < SHORT_CASTLING and not safe >> group.origin & 1:
            _note_gain(sight, _EXPOSURE * _WORTH[piece], _rolls_reaching(board, group, safe))

    still_open = ~sight.taking[KING]
    for step in range(len(_GAIN_STEPS)):
        roll.gain[step] = 2 * chance_of(sight.gaining[step] & still_open)
    roll.check = 2 * chance_of(checks & still_open)
    roll.safe_check = 2 * chance_of(safe_checks & still_open)
    roll.gain_or_safe_check = 2 * chance_of((safe_checks | sight.gaining[1]) & still_open)
    roll.unanswered_check = chance_of(ALL_ROLLS & ~answers & still_open) if checkers else 0.0
    roll.checker_taken = 2 * chance_of(taking_checker & still_open)
    roll.king_forced_out = 0.0 if board.free_pass else 4 * chance_of(forced_out)
    roll.no_move = 2 * chance_of(ALL_ROLLS & ~moving)
    _describe_their_chances(board, sight, roll)


@inline
def describe(board: Struct, last_roll: bool, sight: Struct) -> float:
    """Fill `sight.inputs`, and return the exact chance that this roll takes the enemy king."""
    us, inputs = board.side, sight.inputs
    find_reach(board, ALL_PIECES, sight.reach)
    for side in range(2):
        _map_attacks(board, side, sight.attacks[side])
    for side in range(2):
        _describe_army(board, side, sight, inputs.armies[side ^ us])
    _find_their_captures(board, sight)
    _describe_captures(sight.taking, inputs.armies[1])
    king_price = _find_our_captures(board, sight)
    _describe_captures(sight.taking, inputs.armies[0])
    inputs.kings_apart = distance(king_of(board, us), king_of(board, us ^ 1)) * 0.2
    inputs.purse.reserve = reserve_of(board, us)
    if last_roll:
        _describe_last_roll(board, sight)
    if board.v2:
        _describe_trade(board, sight, king_price)
        ours, theirs = board.banks[us], board.banks[us ^ 1]
        if ours >= king_price and (ours > theirs or theirs <= king_price):
            return 1.0
    return chance_of(sight.taking[KING])
