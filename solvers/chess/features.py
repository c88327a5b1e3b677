"""The network's inputs: what it knows of a position before the roll, read from attack maps.

A fact about the board selects one row of the first layer. Each table here gives that row by the
fact's values. A *role* is 0 for the side that rolls, and 1 for the other.
"""

import math

import numpy as np

from podarki.solvers.chess.board import (
    ALL_PIECES,
    BETWEEN,
    BISHOP,
    BY_DISTANCE,
    DARK_SQUARES,
    END_RANKS,
    KING,
    KING_ATTACKS,
    KNIGHT,
    PAWN,
    QUEEN,
    ROOK,
    SHORT_CASTLING,
    WHITE,
    WITHIN,
    BoardState,
    MoveGroup,
    MoveSet,
    ahead,
    attackers,
    distance,
    eastward,
    generate_moves,
    king_of,
    move_to,
    new_move,
    occupied_on,
    origin_of,
    own_rank,
    piece_attacks,
    piece_of,
    piece_on,
    price_of,
    promoting,
    promotions_in,
    shields_of,
    target_of,
    victim_of,
    westward,
    without_lowest,
)
from podarki.solvers.chess.steps import (
    ALL_ROLLS,
    ROLLS_GIVING,
    Trial,
    chance_of,
    credit,
    least_resource,
    rolls_allowing,
    twelfths_of,
    wins_at_once,
)
from podarki.solvers.kernels.bits import leading_zeros, lowest_bit, popcount, set_bits, shift_right
from podarki.solvers.kernels.jit import inline, inner
from podarki.solvers.kernels.structs import Float32, Ints, Struct, array
from podarki.solvers.learning import Floats

AMPLE_BANK = 12
"""Version 1's evaluation counts no more: it pays for two of the longest moves on the worst dice."""
NO_PRICE = 1 << 40

MIDDLEGAME, ENDGAME = range(2)
PHASES = {"v1": 1, "v2": 2}
"""Version 2's endgames have networks of their own: the banks decide their long races."""
ENDGAME_MEN = 10

# What a roll may allow. The first four are a gain of each of `_GAIN_STEPS` or more.
(
    CHECK,
    SAFE_CHECK,
    GAIN_OR_SAFE_CHECK,
    UNANSWERED_CHECK,  # in check, and with no move that ends it
    CHECKER_TAKEN,
    KING_FORCED_OUT,  # a six, when every step is into attack
    NO_MOVE,
    RESCUE,  # an attacked officer steps out of attack
    EVENT_COUNT,
) = range(4, 13)

NO_ROW = 0
"""Its weights are zero."""
_sizes = [1]


def _rows(*shape: int) -> Ints:
    _sizes.append(math.prod(shape))
    return np.arange(sum(_sizes[:-1]), sum(_sizes)).reshape(shape)


# The men on their squares, as each king sees them. A piece is counted from 0 here.
ON_SQUARE = _rows(2, 6, 64)  # the king's role, his own piece, its square
FROM_KING = _rows(2, 2, 6, 15, 8)  # his role, whether it is his enemy, the piece, ranks, files

HOUSE_RULES = _rows(2, 2)  # bank=extends, pass=free
MEN_LEFT = _rows(17)
WINNING_ROLLS = _rows(13)  # in twelfths, as are the other chances

# Each army, by its role.
PAWNS = _rows(2, 9)
MINOR_PIECES = _rows(2, 4, 4)  # knights, bishops
MAJOR_PIECES = _rows(2, 4, 4)  # rooks, queens
KINDS = _rows(2, 32)  # the set of pieces that it has
BISHOPS = _rows(2, 2, 2, 2)  # on the enemy king's colour, on the other, no other officer
PASSED_PAWN = _rows(2, 7, 2)  # the foremost one's rank, whether its way is clear
# Its rank; the enemy king's distance from where it promotes; whether he has no officer to help.
PAWN_RACE = _rows(2, 7, 8, 2)
MOBILITY = _rows(2, 6, 8)  # the piece, a step of `_MOBILITY_STEPS`
THREAT = _rows(2, 6, 6, 2)  # the attacker, the victim, whether it is defended
CAPTURING_ROLLS = _rows(2, 4, 13)  # the least victim: pawn, knight, rook, king
KING_ZONE = _rows(2, 7, 5)  # beside the enemy king: squares attacked, and by how many kinds
OPEN_DIAGONALS = _rows(2, 10)  # the squares from which the enemy king can be checked
OPEN_LINES = _rows(2, 12)
SHIELD = _rows(2, 2, 6)  # the one man between it and the enemy king: whether its own, the piece

# These are for the last roll's network alone.
BEST_CHECK = _rows(2, 5, 3, 3, 2, 2)  # piece; kinds that take it, or block; supported; captures
CHECKING_DICE = _rows(2, 3, 6)  # checks that any, one or no kind of piece can answer; the dice
STANDING_CHECK = _rows(2, 4, 3, 3)  # kinds that take the checker, or block; the king's flights
UNDEFENDED = _rows(2, 10)  # the pawns' worth that it attacks
EVENT_ROLLS = _rows(EVENT_COUNT, 13)

# These are for the endgame's networks alone.
BOTH_KINDS = _rows(32, 32)  # the roller's set of pieces, and the other's
# Each passed pawn's rank; whether its way is blocked, or barred; its next square attacked, guarded.
PAWNS_WAY = _rows(2, 7, 2, 2, 2, 2)
# Its rank; the enemy king's steps to where it promotes; half its own king's to its next square.
PAWNS_KINGS = _rows(2, 7, 8, 4)
# What a safe move could attack: the piece, the victim, whether defended; plain, a fork, a check.
NEXT_THREAT = _rows(2, 6, 5, 2, 3)

ROW_COUNT = sum(_sizes)
_MOST_ROWS = 640  # six threats and a shield on every square, and a hundred besides


# In doublings. A race turns on how many bids the richer side can answer, which goes by steps.
_RATIO_KNOTS = np.array([-5, -4, -3, -2.2, -1.6, -0.8, 0, 0.8, 1.6, 2.2, 3, 4, 5], np.float32)
_RATIO_SLOPES = 1 / np.diff(_RATIO_KNOTS)


class Money(Struct):
    """The inputs that depend on the banks. Each is scaled to about 0..1."""

    reserve: Float32
    # The rest are for version 2.
    their_reserve: Float32
    wealth: Float32
    their_wealth: Float32
    log_bank: Float32
    their_log_bank: Float32
    share: Float32
    ratio: Float32
    lead: Float32
    richer: Float32
    can_bid_for_win: Float32
    can_force_check: Float32
    escape_unaffordable: Float32
    escape_outbid: Float32
    # The rest are for its endgames.
    can_bid_for_check: Float32
    can_bid_for_prize: Float32
    can_force_prize: Float32
    can_bid_twice_for_prize: Float32  # and win, since the first block makes him the richer
    their_bid_for_prize: Float32
    their_forced_prize: Float32
    ratio_steps: Floats = array(len(_RATIO_KNOTS) - 1)


MONEY_INPUTS = (14, Money.layout.itemsize // 4)
"""By phase."""
MOST_MONEY_INPUTS = max(MONEY_INPUTS)


class Stakes(Struct):
    """What the roller could win outright, or could need to buy."""

    winning: int  # the rolls that take the king or give mate
    win_price: int  # of the cheapest such move
    check_price: int
    escape_price: int
    stranded: float  # the chance that he is in check, and the dice give no way out
    # In an endgame, by role: the root of the best capture's or promotion's gain, and its price.
    prizes: Floats = array(2)
    prize_prices: Ints = array(2)


class Features(Struct):
    """By side and piece, 0 standing for all the pieces."""

    move_set: MoveSet
    attacks: Ints = array(2, 7)
    reach: Ints = array(2, 7)  # where they could move, pins and lengths aside
    checking: Ints = array(2, 7)  # the squares from which they give check
    attacked_twice: Ints = array(2)
    shields: Ints = array(2)  # each alone between this side's line piece and the enemy king
    taking: Ints = array(7)  # by victim, the rolls that capture one
    events: Ints = array(EVENT_COUNT)  # the rolls that bring each
    stakes: Stakes
    money: Money
    trial: Trial
    static_count: int  # the rows before those of the last roll
    count: int
    rows: Ints = array(_MOST_ROWS)


@inline
def phase_of(board: BoardState) -> int:
    return ENDGAME if board.v2 and popcount(occupied_on(board)) <= ENDGAME_MEN else MIDDLEGAME


@inline
def note(features: Features, row: int) -> None:
    features.rows[features.count] = row
    features.count += 1


@inline
def note_if(features: Features, holds: bool, row: int) -> None:
    features.rows[features.count] = row
    features.count += holds


# The usual values in pawns. They only sort a roll's moves into steps, whose values are fitted.
_PIECE_VALUES = np.array([0, 1, 3, 3, 5, 9, 0])
_GAIN_STEPS = np.array([0.7, 1.8, 3.2, 6.0])
# An attacker comes up on 11 rolls of 36, so a man left in attack is about a third lost.
_EXPOSURE = 1 / 3
_PROMOTION, _DOOMED_PROMOTION = 8.0, 2.0
_NO_CHECK = 99
# By the count of unattacked squares to go to. Step 0 is no move at all, and so no forced one.
_MOBILITY_STEPS = np.searchsorted([0, 1, 2, 3, 4, 6, 9], np.arange(65), side="right")


@inline
def _posts(board: BoardState, side: int, piece: int, square: int) -> int:
    """The squares from which such a man of this side attacks that one."""
    return piece_attacks(piece, side ^ 1, square, occupied_on(board))


@inner
def _map_attacks(board: BoardState, side: int, features: Features) -> None:
    """What a side's pieces attack, where they can go, and from where they would give check."""
    own, enemy = board.sides[side], board.sides[side ^ 1]
    attacks, reach = features.attacks[side], features.reach[side]
    before = ahead(board.men[PAWN] & own, side)
    attacks[PAWN] = westward(before) | eastward(before)
    attacks[KING] = KING_ATTACKS[king_of(board, side)]
    steps = before & ~(own | enemy)
    steps |= ahead(steps, side) & own_rank(3, side) & ~(own | enemy)
    reach[PAWN], reach[KING] = steps | attacks[PAWN] & enemy, attacks[KING] & ~own
    once = attacks[PAWN] | attacks[KING]
    twice = westward(before) & eastward(before) | attacks[PAWN] & attacks[KING]
    # Through the enemy king, who cannot hide behind himself.
    occupied = own | enemy & ~board.men[KING]
    for piece in range(KNIGHT, KING):
        found = 0
        for square in set_bits(board.men[piece] & own):
            seen = piece_attacks(piece, side, square, occupied)
            found, once, twice = found | seen, once | seen, twice | once & seen
        attacks[piece], reach[piece] = found, found & ~own
    attacks[0], features.attacked_twice[side] = once, twice
    king, checking = king_of(board, side ^ 1), features.checking[side]
    for piece in range(PAWN, QUEEN):
        checking[piece] = _posts(board, side, piece, king)
    checking[QUEEN], checking[KING] = checking[BISHOP] | checking[ROOK], 0
    features.shields[side] = shields_of(board, king, side)


@inline
def _find_their_captures(board: BoardState, features: Features) -> None:
    for victim in range(PAWN, KING + 1):
        men, rolls = board.men[victim] & board.sides[board.side], 0
        for piece in range(PAWN, KING + 1):
            rolls |= ROLLS_GIVING[piece, 1] if features.attacks[board.side ^ 1, piece] & men else 0
        features.taking[victim] = rolls


@inline
def _note_gain(features: Features, gain: float, rolls: int) -> None:
    for step in range(len(_GAIN_STEPS)):
        features.events[step] |= rolls if gain >= _GAIN_STEPS[step] else 0


@inline
def _find_our_captures(board: BoardState, features: Features) -> None:
    """Fill `taking` and the gains, and put the captures of the king in `stakes`."""
    guarded, king_price = features.attacks[board.side ^ 1, 0], NO_PRICE
    for victim in range(7):
        features.taking[victim] = 0
    for step in range(len(_GAIN_STEPS)):
        features.events[step] = 0
    for index in range(features.move_set.count):
        group = features.move_set.groups[index]
        passant = board.passant if group.piece == PAWN else 0
        for target in set_bits(group.targets & (board.sides[board.side ^ 1] | passant)):
            move = move_to(board, group, target)
            rolls = rolls_allowing(board, move)
            features.taking[victim_of(move)] |= rolls
            if victim_of(move) == KING:
                king_price = min(king_price, price_of(board, move))
            shelter = (guarded >> origin_of(move) & 1) - (guarded >> target & 1)
            stake = _PIECE_VALUES[QUEEN] if group.piece == KING else _PIECE_VALUES[group.piece]
            gain = _PIECE_VALUES[victim_of(move)] + _EXPOSURE * shelter * stake
            _note_gain(features, gain, rolls)
    features.stakes.winning, features.stakes.win_price = features.taking[KING], king_price


@inline
def _leaves_a_flight(board: BoardState, move: int, flights: int, features: Features) -> bool:
    """A quick proof that a plain move is no mate."""
    us, piece, origin, target = board.side, piece_of(move), origin_of(move), target_of(move)
    occupied = occupied_on(board) & ~(board.men[KING] & board.sides[us ^ 1] | 1 << origin)
    flights &= ~piece_attacks(piece, us, target, occupied)
    if not flights:
        return False
    attacks = features.attacks[us]
    opens_a_line = (attacks[BISHOP] | attacks[ROOK] | attacks[QUEEN]) >> origin & 1
    return not opens_a_line or attackers(board, lowest_bit(flights), us, occupied) == 0


@inline
def _find_mates(board: BoardState, features: Features) -> None:
    us, stakes = board.side, features.stakes
    king, attacked = king_of(board, us ^ 1), features.attacks[us, 0]
    flights = KING_ATTACKS[king] & ~board.sides[us ^ 1] & ~attacked
    # A king that was left in check can be mated by any move.
    uncovering = -1 if attacked >> king & 1 else features.shields[us] & board.sides[us]
    for index in range(features.move_set.count):
        group = features.move_set.groups[index]
        piece, checking = group.piece, features.checking[us, group.piece]
        if piece == PAWN:
            special, movers = END_RANKS | board.passant, board.men[PAWN]
        else:
            special, movers = -(group.length >= SHORT_CASTLING), 1 << group.origin
        targets = group.targets & (-1 if uncovering & movers else checking | special) & ~(1 << king)
        for target in set_bits(targets):
            move = move_to(board, group, target)
            if checking >> target & 1:
                stakes.check_price = min(stakes.check_price, price_of(board, move))
            if not special >> target & 1 and _leaves_a_flight(board, move, flights, features):
                continue
            if piece == PAWN and END_RANKS >> target & 1:
                mates = wins_at_once(board, promoting(move, QUEEN), features.trial)
                mates = mates or wins_at_once(board, promoting(move, KNIGHT), features.trial)
            else:
                mates = wins_at_once(board, move, features.trial)
            if mates:
                stakes.winning |= rolls_allowing(board, move)
                stakes.win_price = min(stakes.win_price, price_of(board, move))


@inline
def _find_escapes(board: BoardState, features: Features) -> None:
    escapes, stakes = 0, features.stakes
    for index in range(features.move_set.count):
        group = features.move_set.groups[index]
        for target in set_bits(group.targets):
            move = move_to(board, group, target)
            escapes |= rolls_allowing(board, move)
            stakes.escape_price = min(stakes.escape_price, price_of(board, move))
    stakes.stranded = 1 - chance_of(escapes)


@inner
def _find_stakes(board: BoardState, features: Features) -> None:
    """Version 2's mates, checks and escapes. `stakes` must hold the captures of the king."""
    stakes = features.stakes
    stakes.check_price, stakes.escape_price, stakes.stranded = NO_PRICE, NO_PRICE, 0.0
    _find_mates(board, features)
    if features.move_set.checkers:
        _find_escapes(board, features)


@inline
def _count_answers(features: Features, defender: int, king: int, checker: int) -> tuple[int, int]:
    """How many kinds of piece could take a checker on this square, and how many more block it."""
    takers = blockers = 0
    for piece in range(PAWN, KING):
        takes = features.attacks[defender, piece] >> checker & 1
        takers += takes
        blockers += (features.reach[defender, piece] & BETWEEN[king, checker] != 0) > takes
    return takers, blockers


@inline
def _describe_standing_check(board: BoardState, side: int, features: Features) -> None:
    defender, king = side ^ 1, king_of(board, side ^ 1)
    checkers = attackers(board, king, side, occupied_on(board))
    takers, blockers = _count_answers(features, defender, king, lowest_bit(checkers))
    if without_lowest(checkers):
        takers = blockers = 0
    flights = popcount(features.reach[defender, KING] & ~features.attacks[side, 0])
    row = STANDING_CHECK[side ^ board.side, min(3, takers), min(2, blockers), min(2, flights)]
    note(features, row)


@inner
def _describe_checks(board: BoardState, side: int, features: Features) -> None:
    """The checks that a side has given or could give, and how many dice would answer each."""
    role, king = side ^ board.side, king_of(board, side ^ 1)
    dice = hard = unanswered = 0
    for piece in range(PAWN, KING):
        targets = features.reach[side, piece] & features.checking[side, piece]
        if not targets:
            continue
        support = features.attacks[side, 0] if piece == PAWN else features.attacked_twice[side]
        least, fewest, row = _NO_CHECK, _NO_CHECK, NO_ROW
        for target in set_bits(targets):
            takers, blockers = _count_answers(features, side ^ 1, king, target)
            supported, captures = support >> target & 1, board.sides[side ^ 1] >> target & 1
            risk = 6 * takers + 3 * blockers - 2 * captures - supported
            fewest = min(fewest, takers + blockers)
            rows = BEST_CHECK[role, piece - 1, min(2, takers), min(2, blockers)]
            # The row breaks a tie, since the order of the squares depends on the colour.
            if risk < least or (risk == least and rows[supported, captures] < row):
                least, row = risk, rows[supported, captures]
        note(features, row)
        dice, hard, unanswered = dice + 1, hard + (fewest <= 1), unanswered + (fewest == 0)
    for grade, count in enumerate((dice, hard, unanswered)):
        note_if(features, count > 0, CHECKING_DICE[role, grade, count])
    if features.attacks[side, 0] >> king & 1:
        _describe_standing_check(board, side, features)


@inline
def _shortest(group: MoveGroup, targets: int, at_least: int) -> int:
    """The length of the group's shortest move to these targets, or `at_least` if that is more."""
    if group.length != BY_DISTANCE:
        return int(group.length)
    length = min(at_least, 7)
    while not WITHIN[group.origin, length] & targets:
        length += 1
    return length


@inline
def _rolls_moving_to(board: BoardState, group: MoveGroup, squares: int) -> int:
    if not group.targets & squares:
        return 0
    length = _shortest(group, group.targets & squares, credit(board, group.piece) + 1)
    return int(ROLLS_GIVING[group.piece, least_resource(board, group.piece, length)])


@inline
def _describe_undefended(board: BoardState, side: int, features: Features) -> None:
    loose = board.sides[side ^ 1] & features.attacks[side, 0] & ~features.attacks[side ^ 1, 0]
    worth = 0
    for piece in range(PAWN, KING):
        worth += _PIECE_VALUES[piece] * popcount(loose & board.men[piece])
    note_if(features, worth > 0, UNDEFENDED[side ^ board.side, min(9, worth)])


@inner
def _describe_last_roll(board: BoardState, features: Features) -> None:
    """What the best move of each roll would do: gain, check, or answer a check."""
    us, checking = board.side, features.checking[board.side]
    king, safe = king_of(board, us), ~features.attacks[us ^ 1, 0]
    checkers = 0 if safe >> king & 1 else attackers(board, king, us ^ 1, occupied_on(board))
    parries = checkers | BETWEEN[king, lowest_bit(checkers)] if popcount(checkers) == 1 else 0
    moving = checks = safe_checks = answers = taking_checker = forced_out = rescues = 0
    for index in range(features.move_set.count):
        group = features.move_set.groups[index]
        piece = group.piece
        rolls = _rolls_moving_to(board, group, group.targets)
        if piece == KING and not group.targets & safe:
            forced_out = rolls & ~moving
        moving |= rolls
        if group.targets & checking[piece]:
            checks |= _rolls_moving_to(board, group, checking[piece])
            safe_checks |= _rolls_moving_to(board, group, checking[piece] & safe)
        if checkers:
            answers |= _rolls_moving_to(board, group, safe if piece == KING else parries)
            taking_checker |= _rolls_moving_to(board, group, checkers)
        if promotions_in(group):
            _note_gain(features, _PROMOTION, rolls)
        elif piece != PAWN and group.length < SHORT_CASTLING and not safe >> group.origin & 1:
            fleeing = _rolls_moving_to(board, group, safe)
            _note_gain(features, _EXPOSURE * _PIECE_VALUES[piece], fleeing)
            rescues |= fleeing if piece != KING else 0

    events = features.events
    events[CHECK], events[SAFE_CHECK] = checks, safe_checks
    events[GAIN_OR_SAFE_CHECK] = safe_checks | events[1]
    events[UNANSWERED_CHECK] = ALL_ROLLS & ~answers if checkers else 0
    events[CHECKER_TAKEN], events[RESCUE] = taking_checker, rescues
    events[KING_FORCED_OUT] = 0 if board.free_pass else forced_out
    events[NO_MOVE] = ALL_ROLLS & ~moving
    for event in range(EVENT_COUNT):
        rolls = events[event] & ~features.stakes.winning
        note_if(features, rolls != 0, EVENT_ROLLS[event, twelfths_of(rolls)])
    for side in range(2):
        _describe_checks(board, side, features)
        _describe_undefended(board, side, features)


@inline
def _in_front(squares: int, side: int) -> int:
    squares = ahead(squares, side)
    for places in (8, 16, 32):
        squares |= squares << places if side == WHITE else shift_right(squares, places)
    return squares


@inline
def _distance_to_promotion(pawns: int, side: int, king: int) -> int:
    """The king's steps to the farthest square on which one of these pawns promotes."""
    steps = 7 - (king >> 3 ^ 7 * side)
    for pawn in set_bits(pawns):
        steps = max(steps, abs((king & 7) - (pawn & 7)))
    return steps


@inline
def _kinds_of(board: BoardState, side: int) -> int:
    kinds = 0
    for piece in range(PAWN, KING):
        kinds |= (board.men[piece] & board.sides[side] != 0) << (piece - 1)
    return kinds


@inline
def _passed_pawns(board: BoardState, side: int) -> int:
    pawns, own = board.men[PAWN], board.sides[side]
    stopped = _in_front(pawns & ~own, side ^ 1)
    return int(pawns & own & ~(stopped | westward(stopped) | eastward(stopped)))


@inline
def _describe_men(board: BoardState, side: int, role: int, features: Features) -> None:
    men, own, enemy_king = board.men, board.sides[side], king_of(board, side ^ 1)
    knights, bishops = popcount(men[KNIGHT] & own), popcount(men[BISHOP] & own)
    rooks, queens = popcount(men[ROOK] & own), popcount(men[QUEEN] & own)
    note(features, PAWNS[role, min(8, popcount(men[PAWN] & own))])
    note(features, MINOR_PIECES[role, min(3, knights), min(3, bishops)])
    note(features, MAJOR_PIECES[role, min(3, rooks), min(3, queens)])
    note(features, KINDS[role, _kinds_of(board, side)])
    colour = DARK_SQUARES if men[KING] & ~own & DARK_SQUARES else ~DARK_SQUARES
    same, other = men[BISHOP] & own & colour != 0, men[BISHOP] & own & ~colour != 0
    note(features, BISHOPS[role, int(same), int(other), int(knights + rooks + queens == 0)])

    passed = _passed_pawns(board, side)
    if passed:
        square = 63 - leading_zeros(passed) if side == WHITE else lowest_bit(passed)
        rank = square >> 3 ^ 7 * side
        clear = passed & own_rank(rank, side) & ~_in_front(occupied_on(board), side ^ 1) != 0
        note(features, PASSED_PAWN[role, rank, int(clear)])
        distance = _distance_to_promotion(passed & own_rank(rank, side), side, enemy_king)
        alone = board.sides[side ^ 1] & ~(men[PAWN] | men[KING]) == 0
        note(features, PAWN_RACE[role, rank, distance, int(alone)])


@inline
def _describe_attacks(board: BoardState, side: int, role: int, features: Features) -> None:
    attacks, guarded = features.attacks[side], features.attacks[side ^ 1, 0]
    zone, zone_attackers = KING_ATTACKS[king_of(board, side ^ 1)], 0
    for piece in range(PAWN, KING + 1):
        reach = features.reach[side, piece]
        step = _MOBILITY_STEPS[popcount(reach & ~guarded)] * (reach != 0)
        note(features, MOBILITY[role, piece - 1, step])
        zone_attackers += attacks[piece] & zone != 0
        for square in set_bits(attacks[piece] & board.sides[side ^ 1]):
            victim, defended = piece_on(board, square), guarded >> square & 1
            note(features, THREAT[role, piece - 1, victim - 1, defended])
    squares = min(6, popcount(attacks[0] & zone))
    note(features, KING_ZONE[role, squares, min(4, zone_attackers)])
    checking, open_ = features.checking[side], ~board.sides[side ^ 1]
    note(features, OPEN_DIAGONALS[role, min(9, popcount(checking[BISHOP] & open_))])
    note(features, OPEN_LINES[role, min(11, popcount(checking[ROOK] & open_))])
    for square in set_bits(features.shields[side]):
        own = board.sides[side] >> square & 1
        note(features, SHIELD[role, own, piece_on(board, square) - 1])


@inner
def _describe_army(board: BoardState, side: int, features: Features) -> None:
    """Its captures must be in `taking`: exact for the roller, and of any length for the other."""
    role, taking = side ^ board.side, features.taking
    _describe_men(board, side, role, features)
    _describe_attacks(board, side, role, features)
    major = taking[KING] | taking[QUEEN] | taking[ROOK]
    minor = major | taking[BISHOP] | taking[KNIGHT]
    for least, rolls in enumerate((minor | taking[PAWN], minor, major, taking[KING])):
        note_if(features, rolls != 0, CAPTURING_ROLLS[role, least, twelfths_of(rolls)])


@inline
def _note_prize(board: BoardState, role: int, gain: float, move: int, stakes: Stakes) -> None:
    prize, price = np.float32(math.sqrt(max(0.0, gain)) / 2), price_of(board, move)
    if (prize, -price) > (stakes.prizes[role], -stakes.prize_prices[role]):
        stakes.prizes[role], stakes.prize_prices[role] = prize, price


@inline
def _describe_passed_pawns(board: BoardState, side: int, role: int, features: Features) -> None:
    pawns, occupied = _passed_pawns(board, side), occupied_on(board)
    guarded, attacked = features.attacks[side, 0], features.attacks[side ^ 1, 0]
    for square in set_bits(pawns):
        rank, step = square >> 3 ^ 7 * side, square + 8 - 16 * side
        way = _in_front(1 << square, side)
        rows = PAWNS_WAY[role, rank, int(way & occupied != 0), int(way & attacked & ~guarded != 0)]
        note(features, rows[attacked >> step & 1, guarded >> step & 1])
        theirs = distance(lowest_bit(way & END_RANKS), king_of(board, side ^ 1))
        note(features, PAWNS_KINGS[role, rank, theirs, distance(step, king_of(board, side)) >> 1])
        if (END_RANKS & ~occupied) >> step & 1:
            gain = _DOOMED_PROMOTION if attacked >> step & 1 else _PROMOTION
            _note_prize(board, role, gain, new_move(square, step, PAWN, 1, 0), features.stakes)


@inline
def _describe_hunt(board: BoardState, side: int, piece: int, features: Features) -> None:
    """What these men could take, and what they could attack next: a bank can buy either move."""
    role, guarded = side ^ board.side, features.attacks[side ^ 1, 0]
    victims = board.sides[side ^ 1] & ~board.men[KING]
    once = forks = 0
    for square in set_bits(victims):
        posts = _posts(board, side, piece, square)
        once, forks = once | posts, forks | once & posts
    for square in set_bits(victims):
        victim, defended = piece_on(board, square), guarded >> square & 1
        posts = _posts(board, side, piece, square)
        safe = posts & features.reach[side, piece] & ~guarded
        kind = max(2 * (safe & features.checking[side, piece] != 0), int(safe & forks != 0))
        note_if(features, safe != 0, NEXT_THREAT[role, piece - 1, victim - 1, defended, kind])
        if piece == KING and defended:
            continue
        for origin in set_bits(posts & board.men[piece] & board.sides[side]):
            length = 3 if piece == KNIGHT else distance(origin, square)
            move = new_move(origin, square, piece, length, victim)
            gain = _PIECE_VALUES[victim] - defended * _PIECE_VALUES[piece] / 2
            _note_prize(board, role, gain, move, features.stakes)


@inner
def _describe_endgame(board: BoardState, features: Features) -> None:
    note(features, BOTH_KINDS[_kinds_of(board, board.side), _kinds_of(board, board.side ^ 1)])
    for role in range(2):
        side = role ^ board.side
        features.stakes.prizes[role], features.stakes.prize_prices[role] = 0, NO_PRICE
        _describe_passed_pawns(board, side, role, features)
        for piece in range(PAWN, KING + 1):
            if board.men[piece] & board.sides[side]:
                _describe_hunt(board, side, piece, features)


@inline
def describe(board: BoardState, last_roll: bool, features: Features) -> None:
    """Fill `stakes`, and `rows` with all but the men's squares. A bank counts only up to 6."""
    us, features.count = board.side, 0
    generate_moves(board, ALL_PIECES, features.move_set)
    for side in range(2):
        _map_attacks(board, side, features)
    note(features, HOUSE_RULES[board.bank_extends, board.free_pass])
    note(features, MEN_LEFT[min(16, popcount(occupied_on(board)) >> 1)])
    _find_their_captures(board, features)
    _describe_army(board, us ^ 1, features)
    _find_our_captures(board, features)
    _describe_army(board, us, features)
    if board.v2:
        _find_stakes(board, features)
    note(features, WINNING_ROLLS[twelfths_of(features.stakes.winning)])
    if phase_of(board) == ENDGAME:
        _describe_endgame(board, features)
    features.static_count = features.count
    if last_roll:
        _describe_last_roll(board, features)


@inline
def reserve_of(board: BoardState, side: int) -> float:
    """The bank as a store of length, whose first points matter most."""
    bank = min(board.banks[side], AMPLE_BANK) if board.bank_extends or board.v2 else 0
    return float(bank / (bank + 4))


@inline
def _doublings(amount: float) -> float:
    """About log2(amount / 8), read from a float's bits: quick, and alike on every machine."""
    return float(np.float64(amount).view(np.int64)) * 2.0**-52 - 1026


@inline
def can_force(board: BoardState, price: int) -> bool:
    """Whether the roller can buy a move at this price, however the other side bids."""
    ours, theirs = board.banks[board.side], board.banks[board.side ^ 1]
    return bool(board.v2 and ours >= price and (ours > theirs or theirs <= price))


@inline
def _describe_races(board: BoardState, stakes: Stakes, money: Money) -> None:
    ours, theirs = board.banks[board.side], board.banks[board.side ^ 1]
    price, their_price = stakes.prize_prices[0], stakes.prize_prices[1]
    money.can_bid_for_check = ours >= stakes.check_price
    money.can_bid_for_prize = stakes.prizes[0] * (ours >= price)
    money.can_force_prize = stakes.prizes[0] * can_force(board, price)
    money.can_bid_twice_for_prize = money.can_bid_for_prize * (3 * ours > theirs)
    money.their_bid_for_prize = stakes.prizes[1] * (theirs >= their_price)
    money.their_forced_prize = money.their_bid_for_prize * (theirs > ours or ours <= their_price)
    ratio = np.float32(_doublings(ours + 1.5) - _doublings(theirs + 1.5))
    for step in range(len(_RATIO_SLOPES)):
        climbed = (ratio - _RATIO_KNOTS[step]) * _RATIO_SLOPES[step]
        money.ratio_steps[step] = max(0, min(1, climbed)) - 0.5


@inline
def describe_money(board: BoardState, stakes: Stakes, money: Money) -> None:
    money.reserve = reserve_of(board, board.side)
    if not board.v2:
        return
    bank, their_bank = board.banks[board.side], board.banks[board.side ^ 1]
    # A bank counts for what it would buy at the usual prices.
    buying_power = 100 / board.price_percent
    ours, theirs = bank * buying_power, their_bank * buying_power
    money.their_reserve = reserve_of(board, board.side ^ 1)
    money.wealth, money.their_wealth = 2 * ours / (ours + 50), 2 * theirs / (theirs + 50)
    money.log_bank, money.their_log_bank = 0.2 * _doublings(ours + 8), 0.2 * _doublings(theirs + 8)
    money.share = 2 * (ours - theirs) / (ours + theirs + 16)
    # Each bid that is answered in full doubles the poorer side's bank.
    money.ratio = 0.4 * max(-6.0, min(6.0, _doublings(ours + 8) - _doublings(theirs + 8)))
    money.lead = (ours - theirs) / (abs(ours - theirs) + 4)
    money.richer = 0.5 * max(-1, min(1, bank - their_bank))
    money.can_bid_for_win = bank >= stakes.win_price
    money.can_force_check = can_force(board, stakes.check_price)
    money.escape_unaffordable = stakes.stranded * (bank < stakes.escape_price)
    money.escape_outbid = stakes.stranded * (not can_force(board, stakes.escape_price))
    if phase_of(board) == ENDGAME:
        _describe_races(board, stakes, money)
