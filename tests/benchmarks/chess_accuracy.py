"""How far the chess engine's chance for one position is from rollouts of that position.

`python -m tests.benchmarks.chess_accuracy` writes these errors beside the weights, for `analyse`.
"""

import hashlib
import json
from collections import defaultdict
from dataclasses import replace
from itertools import count, islice
from typing import NamedTuple

import chess as plain_chess
import numpy as np

from podarki.solvers import chess
from podarki.solvers.budget import Budget

PLAYERS = ("engine:2", "engine:2")
DEPTHS = (1, 2, 3)
Z95 = 1.96
SOURCES = ("self-play", "plain chess", "composed", "odds", "rich", "house", "endgame")
HOUSE_RULES = {
    "v1": ("bank=castling-only", "pass=free"),
    "v2": (
        "doubles=off",
        "price=25",
        "price=200",
        "pass=free",
        "doubles=off price=50",
        "price=400",
        "bank=castling-only",
    ),
}
_ENDGAME_MEN = 10


def _from_self_play(start, rng, most_rolls=1000):
    match = chess.Match(chess.Pairing(start, PLAYERS), int(rng.integers(2**62)))
    reached = match.game(0).positions[:-1][:most_rolls]
    return reached[rng.integers(len(reached))] if reached else start


def _without(position, choose):
    """`choose` picks the squares to empty, from each man but the kings by his square."""
    board = plain_chess.Board(position.fen)
    for square in choose({at: man for at, man in board.piece_map().items() if man.piece_type != 6}):
        board.remove_piece_at(int(square))
    fen = f"{board.board_fen()} {'wb'[position.side]}"
    return chess.Position.from_fen(fen, position.banks, position.variant, position.rules)


def _thinned(position, rng):
    return _without(
        position, lambda men: rng.permutation([*men])[rng.integers(1, _ENDGAME_MEN - 1) :]
    )


def _at_odds(position, rng):
    side, taken = rng.random() < 0.5, rng.integers(2, 6)
    return _without(
        position, lambda men: rng.permutation([at for at in men if men[at].color == side])[:taken]
    )


def _lopsided_banks(rng):
    return tuple(rng.permutation([rng.integers(16), rng.integers(60, 301)]).tolist())


def random_ending(rng, variant="v2"):
    """One to three white men and up to three black ones, on the inner ranks; no king in check."""
    men = ["K", "k", *rng.choice([*"PPPNBRQ"], rng.integers(1, 4))]
    men += [*rng.choice([*"pppnbr"], rng.integers(4))]
    board = plain_chess.Board(None)
    for square, man in zip(8 + rng.permutation(48), men, strict=False):
        board.set_piece_at(int(square), plain_chess.Piece.from_symbol(man))
    banks = (
        tuple(rng.integers(31, size=2).tolist()) if rng.random() < 1 / 3 else _lopsided_banks(rng)
    )
    position = chess.Position.from_fen(f"{board.board_fen()} {rng.choice([*'wb'])}", banks, variant)
    return random_ending(rng, variant) if any(map(position.in_check, (0, 1))) else position


def _with_small_banks(board, rng, variant):
    return chess.Position.from_fen(board.fen(), rng.integers(40, size=2).tolist(), variant)


def _from_plain_chess(rng, variant):
    """Random moves without dice, which favour good captures, and then pawns and minor pieces."""
    board = plain_chess.Board()
    worth = board.piece_type_at
    for _ in range(rng.integers(6, 70)):
        moves = [*board.legal_moves]
        gains = [move for move in moves if (worth(move.to_square) or 0) >= worth(move.from_square)]
        minor = [move for move in moves if worth(move.from_square) < plain_chess.ROOK]
        if moves := gains * (rng.random() < 0.8) or minor * (rng.random() < 0.6) or moves:
            board.push(moves[rng.integers(len(moves))])
    return _with_small_banks(board, rng, variant)


def _composed(rng, variant):
    """Two armies of 6 to 16 men, some mostly pawns, strewn over their own ends of the board."""
    board, army = plain_chess.Board(None), np.array([*"ppppppppnnbbrrq"])
    count = rng.choice([5, 5, 6, 6, 7, 7, *range(8, 15)])
    for is_white in True, False:
        odds = np.where(army == "p", rng.choice([1, 5]), 1)
        for man in "k", *rng.choice(army, count + rng.integers(2), False, odds / odds.sum()):
            ranks = [1, 1, 2, 2, 3, 3, 4, 5] if man == "p" else [0, 0, 1, 1, 2, 3, 4]
            squares = [8 * rank + file ^ 56 * (not is_white) for rank in ranks for file in range(8)]
            free = [square for square in squares if not board.piece_at(square)]
            piece = plain_chess.Piece.from_symbol(man.upper() if is_white else man)
            board.set_piece_at(int(rng.choice(free)), piece)
    board.turn = rng.random() < 0.5
    if board.is_check() or board.was_into_check():
        return _composed(rng, variant)
    return _with_small_banks(board, rng, variant)


def positions(variant, source, seed=1):
    """Only those of self-play and of house rules are as a game left them; one from each game."""
    rng, usual = np.random.default_rng(seed), chess.Position.from_fen(variant=variant)
    for index in count():
        start = usual
        if source == "house":
            rules = HOUSE_RULES[variant][index % len(HOUSE_RULES[variant])]
            start = replace(usual, rules=chess.Rules.parse(rules.split()))
        position = _from_self_play(start, rng)
        if source == "plain chess":
            position = _from_plain_chess(rng, variant)
        elif source == "composed":
            position = _composed(rng, variant)
        elif source == "odds":
            position = _at_odds(position, rng)
        elif source == "rich" and index % 2:
            position = position.with_banks(_lopsided_banks(rng))
        elif source == "rich":
            banks = rng.permutation([10 ** rng.uniform(2, 5), 10 ** rng.uniform(0, 5)])
            position = position.with_banks(banks.astype(int).tolist())
        elif source == "endgame" and index % 2:
            position = random_ending(rng, variant)
        elif source == "endgame":
            position = _from_self_play(_thinned(position, rng), rng, most_rolls=30)
        if not position.ending:
            yield position


class Judged(NamedTuple):
    position: chess.Position
    wins: list[float]
    """By depth."""
    played: float
    noise: float
    """The variance of `played`."""


def judged(candidates, games):
    """Those with chances of 10 to 90%, each with the mover's score in fresh games."""
    for index, position in enumerate(candidates):
        if not 0.05 < chess.analyse(position, depth=2).win < 0.95:
            continue
        wins = [chess.analyse(position, depth=depth).win for depth in DEPTHS]
        if 0.1 < wins[-1] < 0.9:
            pairing = chess.Pairing(position, PLAYERS, swaps=False)
            outcomes = chess.Match(pairing, 1000 + index, luck_depth=0).play(range(games))
            scores = outcomes["score"] - outcomes["luck"]
            played = abs(position.side - scores.mean())
            yield Judged(position, wins, played, scores.var(ddof=1) / games)


def root_mean_square(wins, sample):
    """Of the gaps, net of the games' noise; and the two ends of its interval."""
    squares = np.array(
        [(win - one.played) ** 2 - one.noise for win, one in zip(wins, sample, strict=True)]
    )
    half_width = Z95 * squares.std(ddof=1) / len(squares) ** 0.5
    return np.sqrt(np.maximum(0, squares.mean() + half_width * np.array([0, -1, 1])))


def covered(analyses, sample):
    """How many gaps are within twice the printed error, which the games' own noise widens."""
    pairs = zip(analyses, sample, strict=True)
    return sum(
        (found.win - one.played) ** 2 <= 4 * (found.error**2 + one.noise) for found, one in pairs
    )


def forward_pruning(variant, how_many, depth=4):
    """The selective search's share of the nodes, and what its moves lose by the exact one."""
    from podarki.solvers.chess.advice import SELECTIVE_MARGIN
    from podarki.solvers.chess.engine import Searcher, fitted_networks, new_table

    rng, nodes, losses = np.random.default_rng(1), np.zeros(2), []
    for position in islice(positions(variant, "self-play"), how_many):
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


def sample_of(variant, source, how_many, seed=1):
    games = 400 if variant == "v1" else 150
    return list(islice(judged(positions(variant, source, seed), games), how_many))


def error_when_even(sample, depth, usual=None):
    """The root mean square; or more, if twice that would leave over 3% of the gaps outside.

    A kind pools its sources, and the worst of them is to stay under 10%. Given the `usual` error,
    this is what house rules add to it, which they do from the first roll.
    """
    from podarki.solvers.chess.corrections import share_of_error

    wins = np.array([one.wins[DEPTHS.index(depth)] for one in sample])
    shares = np.array([share_of_error(one.position) for one in sample])
    squares, doubt = (wins - [one.played for one in sample]) ** 2, 4 * wins * (1 - wins)
    explained = np.array([one.noise for one in sample]) + doubt * (shares * (usual or 0)) ** 2
    scale = doubt if usual else doubt * shares**2
    covering = np.quantile((squares / 4 - explained) / scale, 0.97)
    return round(max(0, covering, np.sum(squares - explained) / scale.sum()) ** 0.5, 3)


def write_errors(how_many=200):
    from podarki.solvers.chess.corrections import ERRORS, kind_of
    from podarki.solvers.chess.engine import WEIGHTS

    measured = {"weights_sha256": hashlib.sha256(WEIGHTS.read_bytes()).hexdigest()}
    for variant in HOUSE_RULES:
        by_kind, errors = defaultdict(list), defaultdict(list)
        for source in SOURCES:
            for one in sample_of(variant, source, how_many):
                by_kind["house" if source == "house" else kind_of(one.position)].append(one)
        for depth in DEPTHS:
            usual = error_when_even(by_kind["usual"], depth)
            errors["usual"].append(usual)
            # Only self-play gives the rich ones, and money makes no other position easier.
            errors["rich"].append(max(usual, error_when_even(by_kind["rich"], depth)))
            errors["endgame"].append(error_when_even(by_kind["endgame"], depth))
            errors["house"].append(error_when_even(by_kind["house"], depth, usual))
        measured[variant] = errors
    ERRORS.write_text(json.dumps(measured, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    write_errors()
