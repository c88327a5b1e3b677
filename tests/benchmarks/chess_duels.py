"""The chess engine against the released one, in one process, on the same dice from both sides."""

import importlib
import shutil
import sys
from functools import cache
from pathlib import Path

import numpy as np

from podarki.solvers import chess
from podarki.solvers.budget import Budget
from podarki.solvers.chess.core.board import PASS, price_of
from podarki.solvers.chess.core.dice import BARE_KINGS, GOES_ON, ROLL_NUMBER, end_roll
from podarki.solvers.chess.play.live import ANNOUNCE, ANSWER_OFFER, BID, MAKE_OFFER, decide
from podarki.solvers.chess.play.policies import Turn
from podarki.solvers.chess.play.simulation import MAX_ROLLS, LoggedRoll, settle
from podarki.solvers.chess.search.searcher import Searcher, fitted_networks, new_table
from podarki.solvers.chess.search.state import set_root
from podarki.solvers.kernels.jit import address_of, call, inner, jit
from podarki.solvers.kernels.structs import Struct
from tests.benchmarks.harness import unpack
from tests.benchmarks.measuring import timed

RELEASED = "ddbc4e1"
Z95 = 1.96


@cache
def released(module):
    """A module of the released `solvers`, in a copy whose package is called `podarki1`."""
    folder = Path(unpack(RELEASED))
    if not (copy := folder / "podarki1").exists():
        shutil.copytree(folder / "podarki" / "solvers", folder / "partial" / "solvers")
        for path in (folder / "partial").rglob("*.py"):
            text = path.read_text(encoding="utf-8").replace("podarki.", "podarki1.")
            path.write_text(text.replace("podarki\\.", "podarki1\\."), encoding="utf-8")
        (folder / "partial").rename(copy)
    sys.path.append(str(folder))
    return importlib.import_module(f"podarki1.solvers.{module}")


def released_position(position):
    return released("chess").Position.from_fen(position.fen, position.banks, position.variant)


def mean_and_half_width(pairs):
    return pairs.mean(), Z95 * pairs.std(ddof=1) / len(pairs) ** 0.5


class Engine(Struct):
    """Both engines' `decide` kernels take a struct that begins as `Turn` does."""

    decide: int  # addresses
    state: int
    depth: int


@inner
def _ask(engine, turn, question, first, second):
    answer = call(engine.decide, (turn, engine.state, engine.depth, question, (first, second)))
    return np.float64(answer).view(np.int64)


@inner
def _trade(turn, entry, mover, opponent):
    entry.bid_count, standing = 0, price_of(turn.move)
    while turn.buys:
        bidder = mover if entry.bid_count & 1 else opponent
        entry.bids[entry.bid_count] = standing = _ask(bidder, turn, BID, standing, entry.bid_count)
        if not standing:
            return
        entry.bid_count += 1
    if turn.board.v2 and turn.move != PASS:
        entry.bids[0] = amount = _ask(opponent, turn, MAKE_OFFER, 0, 0)
        entry.bid_count = amount > 0 and _ask(mover, turn, ANSWER_OFFER, amount, 0) != 0


@jit
def _play(turn, entry, engines, judge, dice):
    """White's score, and his luck by the judge's guess."""
    board, luck = turn.board, 0.0
    for first, second in dice:
        us, turn.dice[0], turn.dice[1] = board.side, first, second
        set_root(judge, board, 1)
        expected = call(judge.guess_rolls, (judge,))
        luck += (judge.nodes[0].best[ROLL_NUMBER[first, second]] - expected) * (1 - 2 * us)
        _ask(engines[us], turn, ANNOUNCE, 0, 0)
        _trade(turn, entry, engines[us], engines[us ^ 1])
        ending = end_roll(board, settle(turn, entry), first == second, turn.move_set)
        if ending != GOES_ON:
            return 0.5 if ending == BARE_KINGS else 1.0 - us, luck
    return 0.5, luck


def _address(struct):
    return np.frombuffer(struct, np.uint8).ctypes.data


def _dice(seed, pair):
    return np.random.default_rng([seed, pair]).integers(1, 7, (MAX_ROLLS, 2))


def duel(variant, pairs, depth=2, seed=1, networks=None):
    """Our score less its luck, and the half-width of its interval, over pairs of games."""
    start = chess.Position.from_fen(variant=variant)
    networks = fitted_networks(variant) if networks is None else networks
    ours = Searcher(Budget()).prepare(networks, new_table(depth, 32)).struct
    seat = released("chess").Seat(f"engine:{depth}", released_position(start))
    theirs, their_decide = seat._thinker.struct, released("chess.core.live").decide
    turn, entry, engines = Turn.new(), LoggedRoll.new(), Engine.zeros(2)
    engines[0] = address_of(decide, turn, ours, 0, 0, (0, 0)), _address(ours), depth
    engines[1] = (
        address_of(their_decide, seat._table, theirs, 0, 0, (0, 0)),
        _address(theirs),
        depth,
    )
    scores, board = np.zeros((pairs, 2)), start.as_struct()
    for pair in range(pairs):
        dice = _dice(seed, pair)
        for side in range(2):
            turn.board = board
            score, luck = _play(turn, entry, engines[[side, 1 - side]], ours, dice)
            scores[pair, side] = 1 - (score - luck) if side else score - luck
    return mean_and_half_width(scores.mean(axis=1))


def time_ratio(variant, games, turns=9):
    """A roll of `engine:2` against itself, ours over the released one's, at the best of each."""
    matches = [
        game.Match(game.Pairing(game.Position.from_fen(variant=variant), ("engine:2",) * 2))
        for game in (chess, released("chess"))
    ]
    best = np.full(2, np.inf)
    for turn in range(turns):
        for index, match in enumerate(matches):
            outcomes, seconds = timed(match.play, range(turn * games, (turn + 1) * games))
            best[index] = min(best[index], seconds / outcomes["rolls"].sum())
    return best[0] / best[1]


def timed_game(variant, dice, players):
    """White's score less its luck. Each player takes a position and dice, and names an action.

    The auctions are those of our `engine:2`, for both sides.
    """
    position, luck = chess.Position.from_fen(variant=variant), 0.0
    for thrown in map(tuple, dice.tolist()):
        before = chess.analyse(position, depth=2)
        rolled = before.choices[ROLL_NUMBER[thrown]].win
        luck += (rolled - before.win) * (1 - 2 * position.side)
        actions = {str(action): action for action in position.actions(thrown)}
        name = players[position.side](position, thrown) if len(actions) > 1 else min(actions)
        roll = chess.Roll(thrown, actions[name])
        if roll.action.buys:
            choices = chess.analyse(position, thrown, depth=2).choices
            roll = next(one for one in choices if one.action == roll.action).as_roll()
        position = position.after(roll)
        if position.ending:
            return position.score - luck
    return 0.5 - luck


def timed_duel(variant, pairs, seconds, seed=1):
    """As `duel`, between the two `analyse`, each with so long for a move."""

    def ours(position, dice):
        return str(chess.analyse(position, dice, budget=Budget(seconds=seconds)).choices[0].action)

    def theirs(position, dice):
        budget = released("budget").Budget(seconds=seconds)
        found = released("chess").analyse(released_position(position), dice, budget=budget)
        return str(found.choices[0].action)

    scores = []
    for pair in range(pairs):
        dice = _dice(seed, pair)
        as_white = timed_game(variant, dice, (ours, theirs))
        scores.append((as_white + 1 - timed_game(variant, dice, (theirs, ours))) / 2)
    return mean_and_half_width(np.array(scores))
