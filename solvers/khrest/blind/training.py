"""Trains the two networks of `judges` on their own games, starting from the strict beam's score.

The guide learns as that score does, to rank the way to the chosen exit first. The value learns by
TD(lambda), both for exits and for positions whose card is turned. The second tells how lucky each
card was, and taking that off leaves the targets far less noisy.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.budget import Budget
from podarki.solvers.cards import deck_of
from podarki.solvers.kernels.jit import jit
from podarki.solvers.kernels.structs import Ints, Structs
from podarki.solvers.khrest.beam.gradients import STRICT_NEGATIVES, follow_path
from podarki.solvers.khrest.beam.strict_features import Node, put, take
from podarki.solvers.khrest.beam.strict_network import PACE, Evaluator
from podarki.solvers.khrest.beam.strict_search import trained_network
from podarki.solvers.khrest.beam.training import Learner, shuffled_by_hand, spaced
from podarki.solvers.khrest.blind.hints import blinded
from podarki.solvers.khrest.blind.judges import STRETCH, StrictJudge, moves_to_come, prepare_turn
from podarki.solvers.khrest.blind.safety import SafetyProver
from podarki.solvers.khrest.blind.turns import Care, TurnChooser
from podarki.solvers.khrest.board import MOST_CARDS, Board, board_of, steps_of
from podarki.solvers.khrest.heuristics import QUICK, Heuristics, Widths
from podarki.solvers.khrest.rules import CENTRE, Position, follow
from podarki.solvers.learning import Checkpoint, Floats

_DECKS = (16, 24, 28, *[36] * 10, 44, 52, 52)
_BY_HAND, _MOST_BY_HAND = 0.25, 36  # the share of games, and their largest deck
_GAMES_A_STEP, _GAMES_KEPT, _GAMES_REJUDGED = 16, 3000, 32
_GUIDE_BATCHES, _VALUE_BATCHES, _GAMES_A_BATCH = 6, 20, 24
_TURN_SAMPLES, _ENDING_SAMPLES = 16, 4
_CARE = Care(600, 0.1, 4, width=32, proof_work=200)
_ENDING = QUICK._replace(strict=Widths((48, 96, 192)), large_strict=Widths((48, 96, 192)))
_LONGEST_GAME = 20_000
_LAMBDA = 0.7
_RATE, _WARM_UP_STEPS = 0.005, 8


@dataclass
class _Game:
    board: Board
    by_hand: bool
    ways: Ints
    """By the count of face-down cards."""
    path: Structs[Node]
    """The position after each move."""
    ends: Ints
    """The moves made by the end of each blind turn. The rest hides nothing."""
    ranked: Structs[Node]
    exits: Structs[Node] = field(init=False)
    exit_scores: Floats = field(init=False)
    path_scores: Floats = field(init=False)


@jit
def prepare_game(evaluator: Evaluator, board: Board, ways: Ints, sees: bool) -> None:
    for face_down in range(board.face_down + 1):
        # An exit was judged in the way of the turn that led to it.
        prepare_turn(evaluator, board, face_down, ways[face_down + 1 - sees], sees)


@jit
def _judge_exits(
    value: Evaluator, board: Board, ways: Ints, exits: Structs[Node], values: Floats, luck: Floats
) -> None:
    """Luck is the moves that a turned card costs beyond the mean. The exits lose those cards."""
    stock = board.pile[CENTRE]
    for each in range(len(exits)):
        node = exits[each]
        take(node, CENTRE)
        top = node.face_down
        prepare_turn(value, board, top, ways[top + 1], False)
        values[each] = moves_to_come(value, node)
        for level in range(top + 1):
            stock[level], stock[top] = stock[top], stock[level]
            prepare_turn(value, board, top, ways[top + 1], True)
            put(node, CENTRE, stock[top])
            luck[each] += moves_to_come(value, node) * ((level == top) - 1 / (top + 1))
            take(node, CENTRE)
            stock[level], stock[top] = stock[top], stock[level]


def _scores(moves: NDArray[Any]) -> Floats:
    """What the network should give for so many moves, in its units."""
    unstretched = STRETCH / 2 * (np.sqrt(1 + 4 * np.maximum(moves, 0) / STRETCH) - 1)
    return np.asarray(PACE * unstretched, np.float32)


def _set_targets(game: _Game, value: Evaluator) -> None:
    ends, game.exits = game.ends, game.path[game.ends - 1]
    values, luck, after_exits = np.zeros((3, len(ends)), np.float32)
    _judge_exits(value, game.board, game.ways, game.exits, values, luck)
    # The next card of a deck that was shuffled by hand is no matter of even chances.
    luck *= not game.by_hand
    # The game's whole length, as it looks from each position.
    totals = np.full(len(game.path), float(len(game.path)))
    for each in reversed(range(len(ends))):
        end = ends[each]
        after_exits[each] = totals[end - 1] - end - luck[each]
        totals[: end - 1] = end + _LAMBDA * after_exits[each] + (1 - _LAMBDA) * values[each]
    game.exit_scores = _scores(after_exits)
    game.path_scores = _scores(totals - np.arange(1, len(totals) + 1))


def _play(
    start: Position, by_hand: bool, judge: StrictJudge, heuristics: Heuristics
) -> _Game | None:
    workspace, board = heuristics.workspace, board_of(start)
    chooser = TurnChooser(workspace, SafetyProver(workspace), judge, _CARE)
    position, plan, ends, drawn = start, b"", [], []
    ways = np.zeros(MOST_CARDS + 1, np.int64)
    while len(position.stock) > 1:
        turn = chooser.choose(blinded(position))
        if turn is None or len(plan + turn.plan) > _LONGEST_GAME:
            return None
        ways[: len(position.stock) + 1] = turn.way or 0
        if turn.way in judge.drawn:
            drawn.append((len(plan), judge.drawn[turn.way][: len(turn.plan) - 1].copy()))
        position, plan = follow(position, turn.plan), plan + turn.plan
        ends.append(len(plan))
    if not (ending := heuristics.find(board_of(position), _ENDING)):
        return None
    path = Node.zeros(len(plan + ending.plan))
    follow_path(board, steps_of(plan + ending.plan), path)
    ranked = np.vstack([np.column_stack([path[at : at + len(rows)], rows]) for at, rows in drawn])
    game = _Game(board, by_hand, ways, path, np.array(ends), cast(Structs[Node], ranked))
    _set_targets(game, judge.value)
    return game


def _fit_value(value: Learner, game: _Game, rng: np.random.Generator) -> None:
    prepare_game(value.evaluator, game.board, game.ways, False)
    value.regress(game.board, game.exits, game.exit_scores)
    blind = game.ends[-1]
    ending = blind + spaced(_ENDING_SAMPLES, len(game.path) - blind, rng)
    chosen = np.concatenate([game.ends - 1, spaced(_TURN_SAMPLES, blind, rng), ending])
    prepare_game(value.evaluator, game.board, game.ways, True)
    value.regress(game.board, game.path[chosen], game.path_scores[chosen])


def _fit_guide(guide: Learner, game: _Game, _rng: np.random.Generator) -> None:
    if len(game.ranked):
        prepare_game(guide.evaluator, game.board, game.ways, True)
        guide.rank(game.board, game.ranked, blind=True)


def train(steps: int = 1200, seed: int = 1) -> Iterator[Checkpoint]:
    rng, games = np.random.default_rng(seed), deque[_Game](maxlen=_GAMES_KEPT)
    guide, value = (Learner(rng, trained_network()) for _ in range(2))
    judge = StrictJudge(guide.network, value.network, STRICT_NEGATIVES)
    heuristics = Heuristics(Budget())

    def recent(count: int, step: int) -> list[_Game]:
        among = min(len(games), _GAMES_A_STEP * (4 + step // 2))
        return [games[each] for each in rng.integers(-among, 0, count if among else 0)]

    for step in range(steps):
        # The decks grow, since at first the networks know nothing of the halves.
        for deck in np.minimum(rng.choice(_DECKS, _GAMES_A_STEP), 16 + step // 8 * 4).tolist():
            stock = rng.permutation(deck_of(deck)).tolist()
            if by_hand := deck <= _MOST_BY_HAND and rng.random() < _BY_HAND:
                stock = shuffled_by_hand(deck, rng)
            if game := _play(Position.of(stock), by_hand, judge, heuristics):
                games.append(game)
        for game in recent(_GAMES_REJUDGED, step):
            _set_targets(game, judge.value)
        rate = _RATE * min(1, (step + 1) / _WARM_UP_STEPS, 1.32 - 1.3 * step / steps)
        for learner, fit, batches in (
            (value, _fit_value, _VALUE_BATCHES),
            (guide, _fit_guide, _GUIDE_BATCHES),
        ):
            for _ in range(batches):
                for game in recent(_GAMES_A_BATCH, step):
                    fit(learner, game, rng)
                learner.descend(rate)
        yield Checkpoint(step + 1, steps, {"guide": guide.weights, "value": value.weights})
