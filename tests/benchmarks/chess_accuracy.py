"""How far the chess engine's chance for one position is from rollouts of that position.

`python -m tests.benchmarks.chess_accuracy` writes these errors beside the weights, for `analyse`.
"""

import hashlib
import json
from dataclasses import replace
from itertools import count, islice, product

import chess as plain_chess
import numpy as np

from podarki.solvers import chess
from podarki.solvers.budget import Budget

PLAYERS = ("engine:2", "engine:2")
DEPTHS = (1, 2, 3)
Z95 = 1.96
_ENDGAME_MEN = 10


def _from_self_play(start, index, rng, most_rolls=1000):
    log = chess.Match(chess.Pairing(start, PLAYERS)).play_logged(index)[1][:most_rolls]
    return start.with_board_of(log[rng.integers(len(log))].board) if len(log) else start


def _thinned(position, rng):
    board = plain_chess.Board(position.fen)
    men = [square for square, man in board.piece_map().items() if man.piece_type != 6]
    for square in rng.permutation(men)[rng.integers(1, _ENDGAME_MEN - 1) :]:
        board.remove_piece_at(int(square))
    fen = f"{board.board_fen()} {'wb'[position.side]}"
    return chess.Position.from_fen(fen, position.banks, position.variant)


def positions(variant, kind, seed=1):
    """One from each game. Few games last until an endgame, so those begin with men taken off."""
    rng, start = np.random.default_rng(seed), chess.Position.from_fen(variant=variant)
    for index in count():
        if kind == "rich":
            banks = rng.permutation([10 ** rng.uniform(2, 5), 10 ** rng.uniform(0, 5)])
            start = replace(start, banks=(int(banks[0]), int(banks[1])))
        position = _from_self_play(start, index, rng)
        if kind == "endgame":
            position = _from_self_play(_thinned(position, rng), index, rng, most_rolls=30)
        if not position.ending and (kind != "rich" or max(position.banks) > 100):
            yield position


def _misses(variant, kind, games):
    """For each position, the squared miss at each depth, less the variance of the rollouts.

    Last comes the standard deviation of one game with that chance.
    """
    for index, position in enumerate(positions(variant, kind)):
        if not 0.1 < chess.analyse(position, depth=2).win < 0.9:
            continue
        wins = np.array([chess.analyse(position, depth=depth).win for depth in DEPTHS])
        if 0.1 < wins[-1] < 0.9:
            pairing = chess.Pairing(position, PLAYERS, swaps=False)
            outcomes = chess.Match(pairing, 1000 + index, luck_depth=0).play(range(games))
            scores = outcomes["score"] - outcomes["luck"]
            played = 1 - scores.mean() if position.side else scores.mean()
            misses = (wins - played) ** 2 - scores.var(ddof=1) / games
            yield [*misses, (wins[-1] * (1 - wins[-1])) ** 0.5]


def errors(variant, kind, how_many=200):
    """By depth, the root mean square and the two ends of its interval; and a game's spread."""
    found = np.array(
        list(islice(_misses(variant, kind, 400 if kind == "usual" else 150), how_many))
    )
    squares = found[:, :-1]
    mean, half_width = squares.mean(axis=0), Z95 * squares.std(axis=0, ddof=1) / how_many**0.5
    return np.sqrt(np.maximum(0, [mean, mean - half_width, mean + half_width])).T, found[
        :, -1
    ].mean()


def forward_pruning(variant, how_many, depth=4):
    """The selective search's share of the nodes, and what its moves lose by the exact one."""
    from podarki.solvers.chess.advice import SELECTIVE_MARGIN
    from podarki.solvers.chess.engine import Searcher, fitted_networks, new_table

    rng, nodes, losses = np.random.default_rng(1), np.zeros(2), []
    for position in islice(positions(variant, "usual"), how_many):
        dice = tuple(rng.integers(1, 7, 2).tolist())
        selective, exact = searchers = [
            Searcher(Budget()).prepare(fitted_networks(variant), new_table(depth, 64), True, margin)
            for margin in (SELECTIVE_MARGIN, 1.0)
        ]
        for searcher in searchers:
            searcher.set_root(position, depth)
        chosen, best = selective.best(dice)[0], exact.best(dice)[1]
        nodes += selective.node_count, exact.node_count
        losses.append(best - exact.action_value(chosen, dice))
    return nodes[0] / nodes[1], np.mean(losses), Z95 * np.std(losses, ddof=1) / how_many**0.5


def write_errors(how_many=200):
    from podarki.solvers.chess.engine import ERRORS, WEIGHTS

    measured = {"weights_sha256": hashlib.sha256(WEIGHTS.read_bytes()).hexdigest()}
    for variant, kind in product(("v1", "v2"), ("usual", "endgame", "rich")):
        found, spread = errors(variant, kind, how_many)
        figures = {"errors": found[:, 0].round(3).tolist(), "spread": round(spread, 2)}
        measured.setdefault(variant, {})[kind] = figures
    ERRORS.write_text(json.dumps(measured, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    write_errors()
