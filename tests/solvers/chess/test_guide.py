"""The player `guide` against the words of docs/chess-by-hand.md, on the plain oracle."""

import random
import re
from pathlib import Path

import chess
import pytest

from podarki.solvers.chess import Roll, Seat, analyse, read_move
from podarki.solvers.chess.rules import RUSSIAN_LETTERS
from tests.oracles.stochastic_chess import DICE, Oracle
from tests.solvers.chess.positions import random_position, v1, v2
from tests.solvers.chess.test_tutor import does, named

DOCS = Path(__file__).parents[3] / "docs"


def kinds_attacking(board, colour):
    return len({board.piece_type_at(at) for at in board.attackers(not colour, board.king(colour))})


def merits(oracle, uci):
    """By each rule after the first, in their order."""
    move, board = chess.Move.from_uci(uci), oracle.board
    us, piece, victim = board.turn, oracle.piece(move), oracle.victim(move)
    before, after = (
        chess.square_distance(at, board.king(not us)) for at in (move.from_square, move.to_square)
    )
    in_danger = piece != chess.PAWN and board.is_attacked_by(not us, move.from_square)
    board.push(move)
    safe = not board.is_attacked_by(not us, move.to_square)
    guard, attack = -kinds_attacking(board, us), kinds_attacking(board, not us)
    board.pop()
    is_e_pawn, is_king = piece == chess.PAWN and uci[0] == "e", piece == chess.KING
    advance = is_e_pawn, not is_king, 0 if is_king else before - after
    return guard, attack, (victim + (move.promotion or 0), safe and in_danger, safe), advance


def by_the_page(oracle, dice):
    """The actions that it allows."""

    def winning(moves):
        return [uci for uci in moves if does(oracle, chess.Move.from_uci(uci), "win")]

    def cheapest(moves):
        least = min(prices[uci] for uci in moves)
        return {f"buy {uci}" for uci in moves if prices[uci] == least}

    moves, prices = oracle.dice_moves(dice), oracle.for_sale()
    if winning(moves):
        return set(winning(moves))
    if winning(prices):
        return cheapest(winning(prices))
    if moves:
        best = max(merits(oracle, uci) for uci in moves)
        return {uci for uci in moves if merits(oracle, uci) == best}
    return cheapest(prices) if prices and oracle.attacked(oracle.board.turn) else {"pass"}


def test_the_player_does_what_the_page_says():
    for seed in range(200):
        position, dice = random_position(seed), random.Random(seed).choice(DICE)
        action = Seat("guide", position).announce(dice, seed)
        assert str(action) in by_the_page(Oracle.of(position), dice), (position, dice)


@pytest.mark.parametrize(
    ("fen", "purchase", "bids"),
    [
        ("6k1/5ppp/8/8/8/8/8/3R2K1 w", "buy d1d8", True),
        ("6k1/5ppp/8/8/8/8/8/3R2K1 w", "buy d1d7", False),
        ("6k1/5ppp/8/8/8/8/8/r5K1 w", "buy g1g2", True),
    ],
)
def test_he_bids_only_for_a_win_or_in_a_check(fen, purchase, bids):
    position = v2(fen, (30, 20))
    action, seat = named(position, (2, 3), purchase), Seat("guide", position)
    price = position.price_of(action.move)
    assert bool(seat.bid(Roll((2, 3), action), price)) == bids
    assert bool(seat.bid(Roll((2, 3), action, (20,)), 20)) == bids


@pytest.mark.parametrize("page", ["chess-by-hand.md", "chess-by-hand.ru.md"])
def test_the_first_moves_are_the_engines(page):
    text = (DOCS / page).read_text(encoding="utf-8").replace(RUSSIAN_LETTERS["N"], "N")
    rows = re.findall(r"^\| ((?:\d:\d,? )+)\| (\w+) \| (\w+) \|$", text, re.MULTILINE)
    for column, start in enumerate((v1(), v2()), 1):
        advised = {
            (int(high), int(low)): read_move(start, row[column])
            for row in rows
            for high, low in re.findall(r"(\d):(\d)", row[0])
        }
        for dice in (dice for dice in DICE if dice[0] >= dice[1] and start.dice_moves(dice)):
            choices = analyse(start, dice, depth=3).choices
            (win,) = (one.win for one in choices if one.action.move == advised[dice])
            assert win > choices[0].win - 0.005
