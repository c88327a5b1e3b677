"""What the evaluation knows of a position before the roll, all of it read from attack maps."""

import numpy as np

from podarki.solvers.chess import network
from podarki.solvers.chess.board import (
    BETWEEN,
    BISHOP,
    DARK_SQUARES,
    END_RANKS,
    KING,
    KING_ATTACKS,
    KNIGHT,
    KNIGHT_ATTACKS,
    PAWN,
    QUEEN,
    ROOK,
    SHORT_CASTLING,
    WHITE,
    WITHIN,
    BoardState,
    ahead,
    attackers,
    bishop_attacks,
    copy_board,
    eastward,
    king_of,
    occupied_on,
    origin_of,
    own_rank,
    pawn_attacks,
    piece_attacks,
    piece_of,
    piece_on,
    price_of,
    promoting,
    rook_attacks,
    target_of,
    victim_of,
    westward,
    without_lowest,
)
from podarki.solvers.chess.movegen import (
    ALL_PIECES,
    ALL_ROLLS,
    BY_DISTANCE,
    CHECKMATE,
    ROLLS_GIVING,
    MoveGroup,
    chance_of,
    credit,
    end_roll,
    generate_moves,
    least_resource,
    move_to,
    promotions_in,
    rolls_allowing,
    shields_of,
    twelfths_of,
)
from podarki.solvers.chess.network import NO_PRICE, Features, note, note_if
from podarki.solvers.kernels.bits import leading_zeros, lowest_bit, popcount, shift_right
from podarki.solvers.kernels.jit import inline, inner

# The usual values in pawns. They only sort a roll's moves into steps, whose values are fitted.
_PIECE_VALUES = np.array([0, 1, 3, 3, 5, 9, 0])
_GAIN_STEPS = np.array([0.7, 1.8, 3.2, 6.0])
# An attacker comes up on 11 rolls of 36, so a man left in attack is about a third lost.
_EXPOSURE = 1 / 3
_NO_CHECK = 99
# By the count of unattacked squares to go to. Step 0 is no move at all, and so no forced one.
_MOBILITY_STEPS = np.searchsorted([0, 1, 2, 3, 4, 6, 9], np.arange(65), side="right")


@inline
def _map_checks(board: BoardState, side: int, features: Features) -> None:
    king, occupied = king_of(board, side ^ 1), occupied_on(board)
    checking, before = features.checking[side], ahead(1 << king, side ^ 1)
    checking[PAWN], checking[KNIGHT] = westward(before) | eastward(before), KNIGHT_ATTACKS[king]
    checking[BISHOP] = bishop_attacks(king, occupied)
    checking[ROOK] = rook_attacks(king, occupied)
    checking[QUEEN], checking[KING] = checking[BISHOP] | checking[ROOK], 0
    features.shields[side] = shields_of(board, king, side)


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
        men, found = board.men[piece] & own, 0
        while men:
            seen = piece_attacks(piece, lowest_bit(men), occupied)
            found, once, twice = found | seen, once | seen, twice | once & seen
            men = without_lowest(men)
        attacks[piece], reach[piece] = found, found & ~own
    attacks[0], features.attacked_twice[side] = once, twice
    _map_checks(board, side, features)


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
        targets = group.targets & (board.sides[board.side ^ 1] | passant)
        while targets:
            target = lowest_bit(targets)
            move = move_to(board, group, target)
            rolls = rolls_allowing(board, move)
            features.taking[victim_of(move)] |= rolls
            if victim_of(move) == KING:
                king_price = min(king_price, price_of(board, move))
            shelter = (guarded >> origin_of(move) & 1) - (guarded >> target & 1)
            stake = _PIECE_VALUES[QUEEN] if group.piece == KING else _PIECE_VALUES[group.piece]
            _note_gain(
                features, _PIECE_VALUES[victim_of(move)] + _EXPOSURE * shelter * stake, rolls
            )
            targets = without_lowest(targets)
    features.stakes.winning, features.stakes.win_price = features.taking[KING], king_price


@inner
def _mates(board: BoardState, move: int, features: Features) -> bool:
    copy_board(board, features.trial)
    return end_roll(features.trial, move, False, features.trial_moves) == CHECKMATE


@inline
def _leaves_a_flight(board: BoardState, move: int, flights: int, features: Features) -> bool:
    """A quick proof that a plain move is no mate."""
    us, piece, origin, target = board.side, piece_of(move), origin_of(move), target_of(move)
    occupied = occupied_on(board) & ~(board.men[KING] & board.sides[us ^ 1] | 1 << origin)
    if piece == PAWN:
        flights &= ~pawn_attacks(1 << target, us)
    else:
        flights &= ~(
            KING_ATTACKS[target] if piece == KING else piece_attacks(piece, target, occupied)
        )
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
        while targets:
            target = lowest_bit(targets)
            move, targets = move_to(board, group, target), without_lowest(targets)
            if checking >> target & 1:
                stakes.check_price = min(stakes.check_price, price_of(board, move))
            if not special >> target & 1 and _leaves_a_flight(board, move, flights, features):
                continue
            if piece == PAWN and END_RANKS >> target & 1:
                mates = _mates(board, promoting(move, QUEEN), features)
                mates = mates or _mates(board, promoting(move, KNIGHT), features)
            else:
                mates = _mates(board, move, features)
            if mates:
                stakes.winning |= rolls_allowing(board, move)
                stakes.win_price = min(stakes.win_price, price_of(board, move))


@inline
def _find_escapes(board: BoardState, features: Features) -> None:
    escapes, stakes = 0, features.stakes
    for index in range(features.move_set.count):
        group = features.move_set.groups[index]
        targets = group.targets
        while targets:
            move, targets = move_to(board, group, lowest_bit(targets)), without_lowest(targets)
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
    row = network.STANDING_CHECK[
        side ^ board.side, min(3, takers), min(2, blockers), min(2, flights)
    ]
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
        least, fewest, row = _NO_CHECK, _NO_CHECK, network.NO_ROW
        while targets:
            target, targets = lowest_bit(targets), without_lowest(targets)
            takers, blockers = _count_answers(features, side ^ 1, king, target)
            supported, captures = support >> target & 1, board.sides[side ^ 1] >> target & 1
            risk = 6 * takers + 3 * blockers - 2 * captures - supported
            fewest = min(fewest, takers + blockers)
            rows = network.BEST_CHECK[role, piece - 1, min(2, takers), min(2, blockers)]
            # The row breaks a tie, since the order of the squares depends on the colour.
            if risk < least or (risk == least and rows[supported, captures] < row):
                least, row = risk, rows[supported, captures]
        note(features, row)
        dice, hard, unanswered = dice + 1, hard + (fewest <= 1), unanswered + (fewest == 0)
    for grade, count in enumerate((dice, hard, unanswered)):
        note_if(features, count > 0, network.CHECKING_DICE[role, grade, count])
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
    note_if(features, worth > 0, network.UNDEFENDED[side ^ board.side, min(9, worth)])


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
            _note_gain(features, float(_PIECE_VALUES[QUEEN] - _PIECE_VALUES[PAWN]), rolls)
        elif piece != PAWN and group.length < SHORT_CASTLING and not safe >> group.origin & 1:
            fleeing = _rolls_moving_to(board, group, safe)
            _note_gain(features, _EXPOSURE * _PIECE_VALUES[piece], fleeing)
            rescues |= fleeing if piece != KING else 0

    events = features.events
    events[network.CHECK], events[network.SAFE_CHECK] = checks, safe_checks
    events[network.GAIN_OR_SAFE_CHECK] = safe_checks | events[1]
    events[network.UNANSWERED_CHECK] = ALL_ROLLS & ~answers if checkers else 0
    events[network.CHECKER_TAKEN], events[network.RESCUE] = taking_checker, rescues
    events[network.KING_FORCED_OUT] = 0 if board.free_pass else forced_out
    events[network.NO_MOVE] = ALL_ROLLS & ~moving
    for event in range(network.EVENT_COUNT):
        rolls = events[event] & ~features.stakes.winning
        note_if(features, rolls != 0, network.EVENT_ROLLS[event, twelfths_of(rolls)])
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
    while pawns:
        steps, pawns = max(steps, abs((king & 7) - (lowest_bit(pawns) & 7))), without_lowest(pawns)
    return steps


@inline
def _describe_men(board: BoardState, side: int, role: int, features: Features) -> None:
    men, own, enemy_king = board.men, board.sides[side], king_of(board, side ^ 1)
    knights, bishops = popcount(men[KNIGHT] & own), popcount(men[BISHOP] & own)
    rooks, queens = popcount(men[ROOK] & own), popcount(men[QUEEN] & own)
    note(features, network.PAWNS[role, min(8, popcount(men[PAWN] & own))])
    note(features, network.MINOR_PIECES[role, min(3, knights), min(3, bishops)])
    note(features, network.MAJOR_PIECES[role, min(3, rooks), min(3, queens)])
    kinds = 0
    for piece in range(PAWN, KING):
        kinds |= (men[piece] & own != 0) << (piece - 1)
    note(features, network.KINDS[role, kinds])
    colour = DARK_SQUARES if men[KING] & ~own & DARK_SQUARES else ~DARK_SQUARES
    same, other = men[BISHOP] & own & colour != 0, men[BISHOP] & own & ~colour != 0
    note(features, network.BISHOPS[role, int(same), int(other), int(knights + rooks + queens == 0)])

    stopped = _in_front(men[PAWN] & ~own, side ^ 1)
    passed = men[PAWN] & own & ~(stopped | westward(stopped) | eastward(stopped))
    if passed:
        square = 63 - leading_zeros(passed) if side == WHITE else lowest_bit(passed)
        rank = square >> 3 ^ 7 * side
        clear = passed & own_rank(rank, side) & ~_in_front(occupied_on(board), side ^ 1) != 0
        note(features, network.PASSED_PAWN[role, rank, int(clear)])
        distance = _distance_to_promotion(passed & own_rank(rank, side), side, enemy_king)
        alone = board.sides[side ^ 1] & ~(men[PAWN] | men[KING]) == 0
        note(features, network.PAWN_RACE[role, rank, distance, int(alone)])


@inline
def _describe_attacks(board: BoardState, side: int, role: int, features: Features) -> None:
    attacks, guarded = features.attacks[side], features.attacks[side ^ 1, 0]
    zone, zone_attackers = KING_ATTACKS[king_of(board, side ^ 1)], 0
    for piece in range(PAWN, KING + 1):
        reach = features.reach[side, piece]
        step = _MOBILITY_STEPS[popcount(reach & ~guarded)] * (reach != 0)
        note(features, network.MOBILITY[role, piece - 1, step])
        zone_attackers += attacks[piece] & zone != 0
        victims = attacks[piece] & board.sides[side ^ 1]
        while victims:
            square = lowest_bit(victims)
            victim, defended = piece_on(board, square), guarded >> square & 1
            note(features, network.THREAT[role, piece - 1, victim - 1, defended])
            victims = without_lowest(victims)
    squares = min(6, popcount(attacks[0] & zone))
    note(features, network.KING_ZONE[role, squares, min(4, zone_attackers)])
    checking, open_ = features.checking[side], ~board.sides[side ^ 1]
    note(features, network.OPEN_DIAGONALS[role, min(9, popcount(checking[BISHOP] & open_))])
    note(features, network.OPEN_LINES[role, min(11, popcount(checking[ROOK] & open_))])
    shields = features.shields[side]
    while shields:
        square = lowest_bit(shields)
        own = board.sides[side] >> square & 1
        note(features, network.SHIELD[role, own, piece_on(board, square) - 1])
        shields = without_lowest(shields)


@inner
def _describe_army(board: BoardState, side: int, features: Features) -> None:
    """Its captures must be in `taking`: exact for the roller, and of any length for the other."""
    role, taking = side ^ board.side, features.taking
    _describe_men(board, side, role, features)
    _describe_attacks(board, side, role, features)
    major = taking[KING] | taking[QUEEN] | taking[ROOK]
    minor = major | taking[BISHOP] | taking[KNIGHT]
    for least, rolls in enumerate((minor | taking[PAWN], minor, major, taking[KING])):
        note_if(features, rolls != 0, network.CAPTURING_ROLLS[role, least, twelfths_of(rolls)])


@inline
def describe(board: BoardState, last_roll: bool, features: Features) -> None:
    """Fill `stakes`, and `rows` with all but the men's squares. A bank counts only up to 6."""
    us, features.count = board.side, 0
    generate_moves(board, ALL_PIECES, features.move_set)
    for side in range(2):
        _map_attacks(board, side, features)
    note(features, network.HOUSE_RULES[board.bank_extends, board.free_pass])
    note(features, network.MEN_LEFT[min(16, popcount(occupied_on(board)) >> 1)])
    _find_their_captures(board, features)
    _describe_army(board, us ^ 1, features)
    _find_our_captures(board, features)
    _describe_army(board, us, features)
    if board.v2:
        _find_stakes(board, features)
    note(features, network.WINNING_ROLLS[twelfths_of(features.stakes.winning)])
    features.static_count = features.count
    if last_roll:
        _describe_last_roll(board, features)
