"""The driver of the computer players' games, for a `Match`, a `State` and an environment."""

import threading
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.budget import Budget
from podarki.solvers.chess.board import WHITE, BoardState, MoveSet
from podarki.solvers.chess.engine import Searcher, searcher_for
from podarki.solvers.chess.evaluation import (
    SearchState,
    guess_rolls,
    value_rolls,
)
from podarki.solvers.chess.game import Position
from podarki.solvers.chess.players import (
    DEPTHS,
    OUTSIDER,
    Chooser,
    choice_of,
    choose_once,
    code_of,
    depth_of,
)
from podarki.solvers.chess.rules import Rules
from podarki.solvers.chess.steps import (
    ACTION,
    ANSWER,
    DECLINE,
    MAX_ROLLS,
    OFFER,
    OVER,
    ROLL,
    ROLL_NUMBER,
    GameInPlay,
    decide,
    decider,
    deciding_side,
    dice_stream,
    hear,
    throw,
    white_score,
)
from podarki.solvers.kernels.bits import stream_for
from podarki.solvers.kernels.jit import inline, inner, jit, peek
from podarki.solvers.kernels.structs import Ints, Struct, Structs, array

NO_ANSWER = -1
_MOST_BIDS = 96  # Each side's steps double, and no bank nears 2**40.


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


@inner
def luck_of_roll(game: GameInPlay, state: SearchState, depth: int, entry: LoggedRoll) -> float:
    """White's chance with these dice, less his chance before they were thrown."""
    expected = value_rolls(state, game.board, depth)
    rolled = state.nodes[0].best[ROLL_NUMBER[game.dice[0], game.dice[1]]]
    white = game.board.side == WHITE
    entry.expected, entry.rolled = (expected, rolled) if white else (1 - expected, 1 - rolled)
    return float(entry.rolled - entry.expected)


@inner
def _log(match: MatchState, action: int) -> None:
    """A word for each roll, followed by its bids, negated."""
    game = match.game
    if game.phase == ACTION:
        match.log[MAX_ROLLS - game.rolls_left].board = game.board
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
        outcome.board = game.board
    return len(outcomes)


@jit
def _play_each(
    games: Structs[GameInPlay], outsiders: Ints, player: int, match: MatchState, state: SearchState
) -> float:
    white, chooser = 0.0, match.chooser
    for row in range(len(games)):
        match.game = games[row]
        chooser.rng = stream_for(match.game.rng, match.game.rolls_left)
        for side in range(2):
            match.players[0, side] = OUTSIDER if side == outsiders[row] else player
            chooser.knows_limits[side] = False
        _play_on(match, state, 0, NO_ANSWER)
        games[row] = match.game
        white += white_score(match.game)
    return white


@lru_cache(8)
def _seated(
    player: str, variant: str, _rules: Rules, _thread: int
) -> tuple[int, MatchState, Searcher]:
    """Kept, since a searcher takes as long to make as many playouts. It serves these rules."""
    code, match = code_of(player), MatchState.new()
    match.duplicate, match.luck_depth = True, -1
    return code, match, searcher_for(depth_of(code), variant, Budget())


def play_on(start: Position, player: str, games: Structs[GameInPlay], outsiders: Ints) -> float:
    """Play each game until its outsider must act. Gives White's points, if they all end."""
    code, match, searcher = _seated(player, start.variant, start.rules, threading.get_ident())
    return _play_each(games, outsiders, code, match, searcher.struct)


def value_of(start: Position, game: Structs[GameInPlay]) -> float:
    """The deciding side's: `engine:1` settles the roll in hand, and the network judges the rest."""
    seat, move_set = deciding_side(game), MoveSet.zeros(1)
    code, _match, searcher = _seated("engine:1", start.variant, start.rules, threading.get_ident())
    while game[0].phase not in (ROLL, OVER):
        hear(game, move_set, choose_once(game[0], Chooser.new(), searcher.struct, code, 0, 0))
    position = Position.held_in(game[0].board, start.rules, game[0].ending)
    if game[0].phase == OVER:
        return 0.5 if position.score is None else abs(seat - position.score)
    searcher.set_root(position, 1)
    rollers = min(1.0, guess_rolls(searcher.struct))
    return rollers if position.side == seat else 1 - rollers
