"""How each computer player decides, and the driver that plays their games.

A player is a number. An engine's is its depth, and a level's adds `DEPTHS` times its temperature.
"""

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.chess import guide
from podarki.solvers.chess.board import (
    KING,
    KNIGHT,
    PASS,
    WHITE,
    WITHIN,
    BoardState,
    attackers,
    copy_board,
    in_check,
    make_move,
    occupied_on,
    price_of,
    promoting,
    target_of,
    victim_of,
    without_lowest,
)
from podarki.solvers.chess.evaluation import ABOVE, BELOW, SearchState, set_root
from podarki.solvers.chess.movegen import (
    ALL_PIECES,
    BY_DISTANCE,
    MAX_MOVES,
    ROLL_NUMBER,
    MoveSet,
    bank_after,
    count_moves,
    credit,
    for_sale,
    generate_moves,
    list_moves,
    move_to,
    moves_in,
    promotions_in,
)
from podarki.solvers.chess.search import (
    BEST_OFFER,
    BUYER_LIMIT,
    MOVE_VALUE,
    OFFER_VALUE,
    OPPONENT_LIMIT,
)
from podarki.solvers.chess.steps import (
    ACTION,
    ANSWER,
    AUCTION,
    BUYS,
    DECLINE,
    MAX_ROLLS,
    OFFER,
    OVER,
    ROLL,
    GameInPlay,
    Scratch,
    decide,
    decider,
    dice_stream,
    list_actions,
    throw,
    white_score,
)
from podarki.solvers.kernels.bits import lowest_bit, popcount, random_below, stream_for
from podarki.solvers.kernels.jit import call, inline, inner, jit, peek
from podarki.solvers.kernels.softmax import soft_choice
from podarki.solvers.kernels.structs import Ints, Struct, Structs, array

RANDOM, GREEDY, CHECKER, BLOCKER, BEGINNER = 0, -1, -2, -3, -4
OUTSIDER = -5
"""A seat for which Python decides. N below it is the guide with its first N rules."""
DEPTHS = 8
NO_ANSWER = -1
_MOST_BIDS = 96  # Each side's steps double, and no bank nears 2**40.
_DEAREST, _GUIDES_WIN = 100, 1 << 40


class Chooser(Struct):
    """What the players need to make up their minds."""

    rng: int
    trial: BoardState
    move_set: MoveSet
    trial_moves: MoveSet
    moves: Ints = array(MAX_MOVES)
    scratch: Scratch
    values: NDArray[np.float64] = array(MAX_MOVES)
    # In this auction, for the opponent and the buyer: his own limit, and the other's as he sees it.
    limits: Ints = array(2, 2)
    knows_limits: Ints = array(2)


class LoggedRoll(Struct):
    board: BoardState
    expected: float  # White's chance before the roll, if luck is measured
    rolled: float  # and after it


class MatchState(Struct):
    game: GameInPlay
    chooser: Chooser
    starts: Structs[GameInPlay] = array(2)  # for even and odd games
    players: Ints = array(2, 2)  # the same, and by side
    seed: int
    duplicate: int  # 1 if games come in pairs with the same dice
    has_outsider: int
    luck_depth: int  # 0 guesses, and -1 leaves luck unmeasured
    luck: float
    keeps_log: int
    log: Structs[LoggedRoll] = array(MAX_ROLLS)  # of the last game played
    word_count: int
    words: NDArray[np.int32] = array(MAX_ROLLS * (1 + _MOST_BIDS))  # as `unpack_rolls` reads it


class Outcome(Struct):
    score: float  # White's
    luck: float  # White's, summed over the rolls
    ending: int
    rolls: int
    board: BoardState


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
def _gives_check(board: BoardState, chooser: Chooser, move: int) -> bool:
    """It leaves the move made in `trial`."""
    if victim_of(move) == KING:
        return True
    copy_board(board, chooser.trial)
    make_move(chooser.trial, move)
    return in_check(chooser.trial, chooser.trial.side)


@inline
def _guide_priority(board: BoardState, chooser: Chooser, rule: int, move: int, buys: bool) -> int:
    """He buys only a win, or the cheapest way out of a check that the dice do not answer."""
    thrift = _DEAREST - price_of(board, move) * buys
    if guide.wins_at_once(board, move, chooser.trial, chooser.trial_moves):
        return _GUIDES_WIN + thrift
    if buys:
        return thrift if chooser.move_set.checkers else -1
    return _DEAREST + guide.grade(board, move, chooser.trial, rule)


@inline
def _priority(board: BoardState, chooser: Chooser, player: int, move: int, buys: bool) -> int:
    """An action's priority for a simple player; below 0, he would rather pass."""
    if player < OUTSIDER:
        return _guide_priority(board, chooser, OUTSIDER - player, move, buys)
    wins = player != RANDOM and victim_of(move) == KING
    checks = not wins and player <= CHECKER and _gives_check(board, chooser, move)
    if checks and player == BEGINNER:
        trial = chooser.trial
        generate_moves(trial, ALL_PIECES, chooser.trial_moves)
        wins = chooser.trial_moves.count == 0
        checks = attackers(trial, target_of(move), trial.side, occupied_on(trial)) == 0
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
    board, first, second = game.board, game.dice[0], game.dice[1]
    best = call(state.choose, (state, first, second))
    best_action, count = state.choice | BUYS * state.buys, 0
    for index in range(list_actions(game, chooser.scratch, ALL_PIECES)):
        action, value = chooser.scratch.actions[index], best
        if action != best_action:
            if action & BUYS:
                continue
            bank = bank_after(board, action, first, second) if action else board.banks[board.side]
            value = call(state.query, (state, np.int64(MOVE_VALUE), action, first == second, bank))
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
        return state.choice | BUYS * state.buys
    if player == RANDOM:
        move = _random_dice_move(game, chooser)
        if move != PASS or not chooser.move_set.checkers:
            return move
    return _act_simply(game, chooser, player)


@inner
def _query(game: GameInPlay, state: SearchState, player: int, question: int, amount: int) -> float:
    set_root(state, game.board, player % DEPTHS)
    double = game.dice[0] == game.dice[1]
    return call(state.query, (state, question, game.move, double, amount))


@inline
def _limits(game: GameInPlay, chooser: Chooser, state: SearchState, player: int) -> tuple[int, int]:
    """How high the player will bid for the announced move, and how high he expects the other to."""
    board, side = game.board, decider(game)
    if player > 0:
        buyer = int(_query(game, state, player, BUYER_LIMIT, 0))
        opponent = int(_query(game, state, player, OPPONENT_LIMIT, 0))
        return (buyer, opponent) if side == board.side else (opponent, buyer)
    if player < OUTSIDER:
        rule = guide.GUARD if side == board.side else guide.ATTACK
        bids_all = OUTSIDER - player >= rule and in_check(board, board.side)
        bids_all |= guide.wins_at_once(board, game.move, chooser.trial, chooser.trial_moves)
    elif side == board.side:
        bids_all = player <= CHECKER and _gives_check(board, chooser, game.move)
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


@inner
def _bargain(game: GameInPlay, state: SearchState, player: int) -> int:
    """An engine's offer for the announced dice move to be given up, or its answer to one."""
    bank_left = bank_after(game.board, game.move, game.dice[0], game.dice[1])
    if game.phase == OFFER:
        return int(_query(game, state, player, BEST_OFFER, bank_left))
    played = _query(game, state, player, MOVE_VALUE, bank_left)
    return int(_query(game, state, player, OFFER_VALUE, game.standing) > played)


@inline
def choice_of(game: GameInPlay, chooser: Chooser, state: SearchState, player: int) -> int:
    """The deciding player's packed action."""
    if game.phase == ACTION:
        return _announce(game, chooser, state, player)
    if game.phase == AUCTION:
        return _bid(game, chooser, state, player)
    return _bargain(game, state, player) if player > 0 else DECLINE


@jit
def choose_once(
    game: GameInPlay, chooser: Chooser, state: SearchState, player: int, seed: int, index: int
) -> int:
    """One decision, by a fresh chooser. The seed and the index settle a simple player's ties."""
    chooser.rng = stream_for(seed, index)
    return choice_of(game, chooser, state, player)


@inner
def luck_of_roll(game: GameInPlay, state: SearchState, depth: int, entry: LoggedRoll) -> float:
    """White's chance with these dice, less his chance before they were thrown."""
    set_root(state, game.board, max(1, depth))
    if depth:
        expected = call(state.search, (state, np.int64(0), BELOW, ABOVE))
    else:
        expected = call(state.guess_rolls, (state,))
    rolled = state.nodes[0].best[ROLL_NUMBER[game.dice[0], game.dice[1]]]
    white = game.board.side == WHITE
    entry.expected, entry.rolled = (expected, rolled) if white else (1 - expected, 1 - rolled)
    luck: float = entry.rolled - entry.expected
    return luck


@inner
def _log(match: MatchState, action: int) -> None:
    """A word for each roll, followed by its bids, negated."""
    game = match.game
    if game.phase == ACTION:
        copy_board(game.board, match.log[MAX_ROLLS - game.rolls_left].board)
        word = action | game.dice[0] << 25 | game.dice[1] << 28
    elif game.phase == OFFER or action == DECLINE:
        return
    else:
        word = -game.standing if game.phase == ANSWER else -action
    match.words[match.word_count] = word
    match.word_count += 1


@inline
def _might_accept(mover: int, offerer: int) -> bool:
    """Of ours only an engine does, and never what an equally deep one is glad to pay."""
    return mover == OUTSIDER or (mover > 0 and mover % DEPTHS != max(0, offerer) % DEPTHS)


@inline
def _play_on(match: MatchState, state: SearchState, index: int, answer: int) -> None:
    """To the game's end, or until an outsider must act. `answer` is his action, if he has."""
    game, chooser, players = match.game, match.chooser, match.players[index & 1]
    while game.phase != OVER and not state.stopped:
        if game.phase == ROLL:
            # In a pair or against an outsider, no player's random choice may shift the dice.
            if match.duplicate or match.has_outsider:
                throw(game, game)
            else:
                throw(game, chooser)
            if match.has_outsider:  # As at a table, each roll's ties have a stream of their own.
                chooser.rng = stream_for(match.seed, ~(index * MAX_ROLLS + game.rolls_left))
            if match.luck_depth >= 0:
                entry = match.log[MAX_ROLLS - game.rolls_left]
                match.luck += luck_of_roll(game, state, match.luck_depth, entry)
        mover, player = players[game.board.side], players[decider(game)]
        if player == OUTSIDER:
            if answer == NO_ANSWER:
                return
            action, answer = answer, NO_ANSWER
        elif game.phase == OFFER and not _might_accept(mover, player):
            action = DECLINE
        else:
            action = choice_of(game, chooser, state, player)
        if match.keeps_log:
            _log(match, action)
        decide(game, chooser.move_set, action)


@jit
def play_games(
    match: MatchState, state: SearchState, first_index: int, outcomes: Structs[Outcome], answer: int
) -> int:
    """Play a game for each outcome, and return how many ended.

    That is fewer if the flag rises, or if an outsider must act in `game`. Called again with his
    `answer`, it goes on with that game.
    """
    for done in range(len(outcomes)):
        index, outcome = first_index + done, outcomes[done]
        if answer == NO_ANSWER:
            match.game, match.luck, match.word_count = match.starts[index & 1], 0.0, 0
            match.chooser.rng = stream_for(match.seed, index >> match.duplicate)
            match.game.rng = dice_stream(match.seed, index >> match.duplicate)
        _play_on(match, state, index, answer)
        game, answer = match.game, NO_ANSWER
        if game.phase != OVER or state.stopped or peek(state.flag):
            return done
        outcome.score, outcome.luck = white_score(game), match.luck
        outcome.ending, outcome.rolls = game.ending, MAX_ROLLS - game.rolls_left
        copy_board(game.board, outcome.board)
    return len(outcomes)
