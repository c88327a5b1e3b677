import math
import re
from dataclasses import replace
from pathlib import Path

import chess
import numpy as np
import pytest
from hypothesis import given

from podarki.solvers.budget import Budget
from podarki.solvers.chess import Match, Pairing, analyse, evaluation
from podarki.solvers.chess.board import board_key
from podarki.solvers.chess.corrections import is_endgame
from podarki.solvers.chess.engine import Searcher, fitted_networks, new_table
from podarki.solvers.chess.evaluation import evaluate
from podarki.solvers.kernels.jit import jit
from podarki.solvers.kernels.softmax import exp
from tests.solvers.chess.positions import positions, random_position, v2


@jit
def _key(board):
    return board_key(board)


def new_searcher(variant):
    return Searcher(Budget()).prepare(fitted_networks(variant), new_table(2, 1))


def evaluated(position, depth, searcher):
    searcher.set_root(position, depth)
    searcher.struct.nodes[0].key = _key(position.as_struct())
    evaluate(searcher.struct, 0, 0)
    leaf = searcher.struct.leaves[0].copy()
    searcher.struct.leaves[0].key = 0
    return leaf


def chance_to_win_at_once(position):
    """By trying every move."""
    winning = [move for move in position.legal_moves() if position.moved(move).score in (0, 1)]
    ours, theirs = position.bank, position.banks[1 - position.side]
    prices = map(position.price_of, winning)
    bought = (price <= ours and (theirs < ours or theirs <= price) for price in prices)
    return 1 if position.v2 and any(bought) else position.chance_of(winning)


def test_every_win_in_one_move_is_seen():
    searchers, mates = {variant: new_searcher(variant) for variant in ("v1", "v2")}, 0
    for seed in range(500):
        position = random_position(seed, "v2" if seed % 10 else "v1", most_men=30, most_bank=12)
        expected = chance_to_win_at_once(position)
        assert evaluated(position, 1, searchers[position.variant]).wins == round(36 * expected)
        mates += position.king_risk() < expected < 1
    assert mates > 30


@pytest.mark.parametrize(
    "fen",
    [
        "6k1/5ppp/8/8/8/8/8/R3K3 w",
        "6rk/6pp/8/6N1/8/8/8/4K3 w",
        "6nb/5Ppk/7p/8/8/8/8/4K1R1 w",  # by promoting to a knight alone
        "4rkr1/4p1p1/8/8/8/8/8/4K2R w K",  # by castling
        "k7/2K5/8/N7/8/8/8/R7 w",  # by uncovering the rook
    ],
)
def test_a_mate_in_one_is_seen(fen):
    position = v2(fen, (3, 0))
    expected = chance_to_win_at_once(position)
    assert evaluated(position, 1, new_searcher("v2")).wins == round(36 * expected) > 0


def random_endgame(seed):
    position = random_position(seed, "v2", most_men=6)
    return v2(" ".join(position.fen.split()[:2]), position.banks)


def plain_prize(board, colour):
    """The best gain of a capture or of a passed pawn's promotion, and its price, negated."""
    worths, prizes = [0, 1, 3, 3, 5, 9, 0], [(0, 0)]
    unkinged = board.copy()
    unkinged.remove_piece_at(board.king(colour))
    for origin, man in board.piece_map(mask=board.occupied_co[colour]).items():
        piece = man.piece_type
        for target in board.attacks(origin) & board.occupied_co[not colour] & ~board.kings:
            victim = board.piece_type_at(target)
            defended = unkinged.is_attacked_by(not colour, target)
            length = 3 if piece == chess.KNIGHT else chess.square_distance(origin, target)
            if not (defended and piece == chess.KING):
                gain = worths[victim] - defended * worths[piece] / 2
                prizes.append((gain, -piece - length - victim))
        step = origin + (8 if colour else -8)
        if piece == chess.PAWN and not 8 <= step < 56 and not board.piece_at(step):
            prizes.append((2 if unkinged.is_attacked_by(not colour, step) else 8, -2))
    return max(prizes)


def test_an_endgames_prizes_are_the_best_captures_and_promotions():
    searcher, found = new_searcher("v2"), 0
    for seed in range(300):
        position = random_endgame(seed)
        if not is_endgame(position):
            continue
        evaluated(position, 1, searcher)
        stakes, board = searcher.struct.features.stakes, chess.Board(position.fen)
        for role, colour in enumerate((board.turn, not board.turn)):
            gain, price = plain_prize(board, colour)
            assert stakes.prizes[role] == pytest.approx(gain**0.5 / 2)
            assert not gain or stakes.prize_prices[role] == -price
            found += gain > 0
    assert found > 100


def test_an_endgames_value_is_the_same_in_a_mirror_and_with_the_colours_changed():
    searcher = new_searcher("v2")
    for seed in range(100):
        position = random_endgame(seed)
        if not is_endgame(position):
            continue
        board = chess.Board(position.fen).mirror().transform(chess.flip_horizontal)
        twin = v2(board.fen(), position.banks[::-1])
        values = (evaluated(one, 1, searcher) for one in (position, twin))
        assert len({(leaf.log_odds, leaf.wins) for leaf in values}) == 1


def test_engine_2_sees_a_mate_in_reply():
    position = v2("r3k3/8/8/8/8/7R/5PPP/6K1 w", (0, 30))
    wins = {str(choice.action): choice.win for choice in analyse(position, (4, 1), depth=2).choices}
    assert wins["h3h4"] < 1e-9 < 0.01 < wins["g2g3"]


@given(positions(), positions())
def test_a_value_does_not_depend_on_what_was_valued_before(position, other):
    used = new_searcher(position.variant)
    evaluated(replace(other, variant=position.variant), 1, used)
    evaluated(replace(position, banks=position.banks[::-1]), 1, used)
    fresh = evaluated(position, 1, new_searcher(position.variant))
    assert evaluated(position, 1, used).tobytes() == fresh.tobytes()


@pytest.mark.parametrize("variant", ["v1", "v2"])
def test_the_guessed_luck_averages_nothing_and_narrows_the_spread(variant):
    pairing = Pairing(replace(v2(), variant=variant), ("engine:2", "engine:2"))
    outcomes = Match(pairing, luck_depth=0).play(range(200))
    assert abs(outcomes["luck"].mean()) < 3 * outcomes["luck"].std() / np.sqrt(200)
    assert (outcomes["score"] - outcomes["luck"]).var() < 0.5 * outcomes["score"].var()


@jit
def exponentials(powers):
    return [exp(power) for power in powers]


def test_our_exponential_is_the_true_one():
    powers = np.append(np.random.default_rng(1).uniform(-40, 40, 2000), [0, 1e-300, -700, 700])
    assert exponentials(powers) == pytest.approx(list(map(math.exp, powers)), rel=2e-13, abs=0)
    assert exponentials(np.array([0.0, -1e30])) == [1, pytest.approx(0)]


def test_no_kernel_calls_the_systems_mathematics():
    sources = (path.read_text("utf-8") for path in Path(evaluation.__file__).parent.glob("*.py"))
    kernels = [
        kernel
        for text in sources
        for kernel in re.findall(r"@(?:jit|inner|inline)\n(?:.+\n|\n(?= ))+", text)
    ]
    assert len(kernels) > 100
    assert not re.findall(r"(?:math|np)\.(?:exp|log|pow|tanh?|sin|cos)\w*", "".join(kernels))
