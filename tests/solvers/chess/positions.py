"""Positions for the tests: famous ones, and random ones."""

import random
from dataclasses import replace

import chess
from hypothesis import strategies as st

from podarki.solvers.chess import Position, Rules

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"


def v1(fen=chess.STARTING_FEN, banks=(0, 0), **rules):
    return Position.from_fen(fen, banks, "v1", Rules(**rules))


def v2(fen=chess.STARTING_FEN, banks=(0, 0), **rules):
    return Position.from_fen(fen, banks, "v2", Rules(**rules))


def scattered_fen(rng, men):
    """Men thrown on the board, with castling and en passant far more often than in play."""
    board = chess.Board(None)
    for square in rng.sample(range(64), men):
        pieces = "pppnbrq" if 8 <= square < 56 else "nbrq"
        board.set_piece_at(square, chess.Piece.from_symbol(rng.choice(pieces + pieces.upper())))
    kings = rng.sample([*range(8, 24), *range(40, 56)], 2)
    for colour, king, home in zip(chess.COLORS, kings, (chess.E1, chess.E8), strict=True):
        if rng.random() < 0.4:
            king = home
            for corner in (home - 4, home + 3):
                board.set_piece_at(corner, chess.Piece(chess.ROOK, colour))
                board.castling_rights |= 1 << corner
        board.set_piece_at(king, chess.Piece(chess.KING, colour))
    board.turn = rng.random() < 0.5
    stands, back = (rng.randrange(33, 39), 8) if board.turn else (rng.randrange(25, 31), -8)
    if rng.random() < 0.4 and not any(board.piece_at(stands + n * back) for n in (1, 2)):
        board.set_piece_at(stands, chess.Piece(chess.PAWN, not board.turn))
        board.set_piece_at(stands + rng.choice((-1, 1)), chess.Piece(chess.PAWN, board.turn))
        board.ep_square = stands + back
    return board.fen(en_passant="fen")


def random_position(seed, variant=None, most_men=24, most_bank=20):
    rng = random.Random(seed)
    rules = Rules(
        rng.choice(["extends", "extends", "castling-only"]),
        rng.choice(["restricted", "restricted", "free"]),
    )
    banks = tuple(rng.randint(0, rng.choice([2, most_bank])) for _ in range(2))
    fen = scattered_fen(rng, rng.randint(1, most_men))
    version = variant or rng.choice(["v1", "v2"])
    price = rng.choice([100, 100, 25, rng.randint(25, 400)])
    rules = replace(rules, doubles=rng.choice(["on", "on", "off"]), price=price)
    position = Position.from_fen(fen, banks, version, rules)
    return (
        random_position(seed + 10**9, variant, most_men, most_bank) if position.ending else position
    )


def positions(**limits):
    return st.integers(0, 10**6).map(lambda seed: random_position(seed, **limits))


dice = st.tuples(st.integers(1, 6), st.integers(1, 6))
