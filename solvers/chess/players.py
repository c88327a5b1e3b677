"""The computer players: their names, and how each decides.

To the kernels a player is a number. An engine's is its depth, and a level's adds `DEPTHS` times
its temperature.
"""

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.chess.board import (
    ALL_PIECES,
    BY_DISTANCE,
    KING,
    KNIGHT,
    MAX_MOVES,
    PASS,
    PAWN,
    WITHIN,
    BoardState,
    MoveSet,
    attackers,
    count_moves,
    distance,
    generate_moves,
    in_check,
    king_of,
    list_moves,
    make_move,
    move_to,
    moves_in,
    occupied_on,
    origin_of,
    piece_of,
    price_of,
    promoting,
    promotion_of,
    promotions_in,
    target_of,
    victim_of,
    without_lowest,
)
from podarki.solvers.chess.evaluation import SearchState, set_root
from podarki.solvers.chess.rules import BUYS
from podarki.solvers.chess.search import (
    ACCEPTS,
    BEST_OFFER,
    BUYER_LIMIT,
    OPPONENT_LIMIT,
    VALUE,
)
from podarki.solvers.chess.steps import (
    ACTION,
    AUCTION,
    DECLINE,
    OFFER,
    GameInPlay,
    Scratch,
    Trial,
    bank_after,
    credit,
    decider,
    for_sale,
    list_actions,
    wins_at_once,
)
from podarki.solvers.games import Numbered, Roster
from podarki.solvers.interface import Entrant
from podarki.solvers.kernels.bits import lowest_bit, popcount, random_below, stream_for
from podarki.solvers.kernels.jit import call, inline, inner, jit
from podarki.solvers.kernels.softmax import soft_choice
from podarki.solvers.kernels.structs import Ints, Struct, array
from podarki.solvers.records import InvalidError

RANDOM, GREEDY, CHECKER, BLOCKER, BEGINNER = 0, -1, -2, -3, -4
OUTSIDER = -5
"""A seat for which Python decides. N below it is the guide with its first N rules."""
DEPTHS = 8

# The guide's rules. Each only chooses among the moves that those before it find equally good.
WIN, GUARD, ATTACK, TAKE, ADVANCE = range(1, 6)
_GRADE_BITS = 6
_E_FILE = 4
_DEAREST, _GUIDES_WIN = 100, 1 << 40


DEEPEST_PLAYER = 6
"""In a middle game, one move at this depth already takes many minutes."""

_PLAIN = {
    "random": RANDOM,
    "greedy": GREEDY,
    "checker": CHECKER,
    "blocker": BLOCKER,
    "beginner": BEGINNER,
    "guide": OUTSIDER - ADVANCE,
}
# Each level's depth, and its temperature in an even game, in thousandths of the win chance.
_LEVELS = ((2, 110), (2, 83), (2, 62), (2, 46), (2, 33), (2, 22), (2, 12), (3, 0))
_NUMBERED = {
    "engine": Numbered(DEEPEST_PLAYER),
    "level": Numbered(len(_LEVELS)),
    "guide": Numbered(ADVANCE),
}


def _unknown_player(name: str, _kind: str) -> InvalidError:
    numbered = (f"{kind}:1..{kind}:{_NUMBERED[kind].most}" for kind in ("level", "engine"))
    return InvalidError("chess-player", name=name, names=[*_PLAIN, *numbered])


ROSTER = Roster(tuple(_PLAIN), _NUMBERED, _unknown_player)


def code_of(player: Entrant) -> int:
    """A player as the kernels know him."""
    if callable(player):
        return OUTSIDER
    kind, number = ROSTER.parse(player)
    if number is None:
        return _PLAIN[kind]
    if kind == "level":
        depth, temperature = _LEVELS[number - 1]
        return depth + DEPTHS * temperature
    return OUTSIDER - number if kind == "guide" else number


def depth_of(code: int) -> int:
    """0 for a player who does not search."""
    return max(0, code) % DEPTHS


class Chooser(Struct):
    """What the players need to make up their minds."""

    rng: int
    trial: Trial
    move_set: MoveSet
    moves: Ints = array(MAX_MOVES)
    scratch: Scratch
    values: NDArray[np.float64] = array(MAX_MOVES)
    # In this auction, for the opponent and the buyer: his own limit, and the other's as he sees it.
    limits: Ints = array(2, 2)
    knows_limits: Ints = array(2)


@inline
def _random_dice_move(game: GameInPlay, chooser: Chooser) -> int:
    """A uniform choice made by counting, without listing the moves."""
    board, move_set, first, second = game.board, chooser.move_set, game.dice[0], game.dice[1]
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
    number, index = random_below(chooser, count), 0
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
def _gives_check(board: BoardState, move: int, trial: Trial) -> bool:
    """It leaves the move made in `trial`."""
    if victim_of(move) == KING:
        return True
    trial.board = board
    make_move(trial.board, move)
    return in_check(trial.board, trial.board.side)


@inline
def _kinds_attacking_king(board: BoardState, side: int) -> int:
    found = attackers(board, king_of(board, side), side ^ 1, occupied_on(board))
    kinds = 0
    for piece in range(PAWN, KING + 1):
        kinds += found & board.men[piece] != 0
    return kinds


@inner
def _grade(board: BoardState, move: int, after: BoardState, last_rule: int) -> int:
    """How well a move that does not win suits the rules up to this one; at least 1."""
    us, target = board.side, target_of(move)
    safe = attackers(after, target, us ^ 1, occupied_on(after)) == 0
    attacked = attackers(board, origin_of(move), us ^ 1, occupied_on(board)) != 0
    is_attacked_piece = attacked and piece_of(move) != PAWN
    king = king_of(board, us ^ 1)
    nearer = distance(origin_of(move), king) - distance(target, king)
    is_e_pawn = piece_of(move) == PAWN and origin_of(move) & 7 == _E_FILE
    marks = (
        KING - _kinds_attacking_king(after, us),
        _kinds_attacking_king(after, us ^ 1),
        3 * (victim_of(move) + promotion_of(move)) + safe * (1 + is_attacked_piece),
        16 * is_e_pawn + (0 if piece_of(move) == KING else 8 + nearer),
    )
    total = 1
    for rule in range(GUARD, last_rule + 1):
        total = total << _GRADE_BITS | marks[rule - GUARD]
    return total


@inline
def _guide_priority(board: BoardState, chooser: Chooser, rule: int, move: int, buys: bool) -> int:
    """He buys only a win, or the cheapest way out of a check that the dice do not answer."""
    thrift = _DEAREST - price_of(board, move) * buys
    if wins_at_once(board, move, chooser.trial):
        return _GUIDES_WIN + thrift
    if buys:
        return thrift if chooser.move_set.checkers else -1
    return _DEAREST + _grade(board, move, chooser.trial.board, rule)


@inline
def _priority(board: BoardState, chooser: Chooser, player: int, move: int, buys: bool) -> int:
    """An action's priority for a simple player; below 0, he would rather pass."""
    if player < OUTSIDER:
        return _guide_priority(board, chooser, OUTSIDER - player, move, buys)
    wins, after = player != RANDOM and victim_of(move) == KING, chooser.trial.board
    checks = not wins and player <= CHECKER and _gives_check(board, move, chooser.trial)
    if checks and player == BEGINNER:
        generate_moves(after, ALL_PIECES, chooser.trial.move_set)
        wins = chooser.trial.move_set.count == 0
        checks = attackers(after, target_of(move), after.side, occupied_on(after)) == 0
    if wins:
        return 400 - price_of(board, move) if buys else 500
    if checks:
        return 200 - price_of(board, move) if buys else 300 + victim_of(move)
    if buys:
        return 0 if chooser.move_set.checkers else -1
    return 1 if player == RANDOM else 1 + victim_of(move)


@inner
def _act_simply(game: GameInPlay, chooser: Chooser, player: int) -> int:
    """Choose uniformly among the actions of the highest priority."""
    board, first, second = game.board, game.dice[0], game.dice[1]
    generate_moves(board, ALL_PIECES if board.v2 else 1 << first | 1 << second, chooser.move_set)
    action, best, ties = PASS, 0, 0
    for index in range(list_moves(board, chooser.move_set, chooser.moves)):
        move = chooser.moves[index]
        buys = bank_after(board, move, first, second) < 0
        if buys and not for_sale(board, move):
            continue
        priority = _priority(board, chooser, player, move, buys)
        if priority > best:
            best, ties = priority, 0
        if priority == best:
            ties += 1
            if random_below(chooser, ties) == 0:
                action = move | BUYS * buys
    return action


@inner
def _act_softly(game: GameInPlay, chooser: Chooser, state: SearchState, temperature: float) -> int:
    """A purchase counts only if it is the best action: there are too many to choose by lot."""
    first, second, count = game.dice[0], game.dice[1], 0
    best = call(state.choose, (state, first, second))
    for index in range(list_actions(game, chooser.scratch, ALL_PIECES)):
        action, value = chooser.scratch.actions[index], best
        if action != state.choice:
            if action & BUYS:
                continue
            value = call(state.query, (state, np.int64(VALUE), action, first, second, np.int64(0)))
        chooser.moves[count], chooser.values[count] = action, value
        count += 1
    # The values crowd together as the game is decided, and so must the errors.
    doubt = 4 * best * (1 - best)
    return int(chooser.moves[soft_choice(chooser, chooser.values, count, temperature * doubt)])


@inline
def _announce(game: GameInPlay, chooser: Chooser, state: SearchState, player: int) -> int:
    if player > 0:
        set_root(state, game.board, player % DEPTHS)
        if player >= DEPTHS:
            return _act_softly(game, chooser, state, player // DEPTHS / 1000)
        call(state.choose, (state, game.dice[0], game.dice[1]))
        return state.choice
    if player == RANDOM:
        move = _random_dice_move(game, chooser)
        if move != PASS or not chooser.move_set.checkers:
            return move
    return _act_simply(game, chooser, player)


@inner
def _query(game: GameInPlay, state: SearchState, player: int, question: int) -> int:
    """An engine's word about the announced move."""
    set_root(state, game.board, player % DEPTHS)
    first, second = game.dice[0], game.dice[1]
    return int(call(state.query, (state, question, game.move, first, second, game.standing)))


@inline
def _limits(game: GameInPlay, chooser: Chooser, state: SearchState, player: int) -> tuple[int, int]:
    """How high the player will bid for the announced move, and how high he expects the other to."""
    board, side = game.board, decider(game)
    if player > 0:
        buyer = _query(game, state, player, BUYER_LIMIT)
        opponent = _query(game, state, player, OPPONENT_LIMIT)
        return (buyer, opponent) if side == board.side else (opponent, buyer)
    if player < OUTSIDER:
        rule = GUARD if side == board.side else ATTACK
        bids_all = OUTSIDER - player >= rule and in_check(board, board.side)
        bids_all |= wins_at_once(board, game.move, chooser.trial)
    elif side == board.side:
        bids_all = player <= CHECKER and _gives_check(board, game.move, chooser.trial)
    else:
        bids_all = player <= BLOCKER and in_check(board, board.side)
    return board.banks[side] if bids_all else 0, board.banks[side ^ 1]


@inner
def _bid(game: GameInPlay, chooser: Chooser, state: SearchState, player: int) -> int:
    """The first bid is the least, in case the other side gives up at once.

    The next one goes straight to where the auction should end, and later ones double their step.
    When both would stake the same whole bank, the first to name it wins.
    """
    standing, bids, role = game.standing, game.bids, game.bids & 1
    if bids < 2 or not chooser.knows_limits[role]:
        chooser.limits[role, 0], chooser.limits[role, 1] = _limits(game, chooser, state, player)
        chooser.knows_limits[role] = True
    limit, their_limit = int(chooser.limits[role, 0]), int(chooser.limits[role, 1])
    if standing >= limit:
        return DECLINE
    if bids < 2 and not limit == their_limit == game.board.banks[decider(game)]:
        return standing + 1
    return min(limit, max(their_limit, standing + (1 << max(0, min(bids >> 1, 40) - 1))))


@inline
def choice_of(game: GameInPlay, chooser: Chooser, state: SearchState, player: int) -> int:
    """The deciding player's packed action."""
    if game.phase == ACTION:
        return _announce(game, chooser, state, player)
    if game.phase == AUCTION:
        return _bid(game, chooser, state, player)
    question = BEST_OFFER if game.phase == OFFER else ACCEPTS
    return _query(game, state, player, question) if player > 0 else DECLINE


@jit
def choose_once(
    game: GameInPlay, chooser: Chooser, state: SearchState, player: int, seed: int, index: int
) -> int:
    """One decision, by a fresh chooser. The seed and the index settle a simple player's ties."""
    chooser.rng = stream_for(seed, index)
    return choice_of(game, chooser, state, player)
