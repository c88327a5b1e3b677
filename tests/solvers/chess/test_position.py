import pytest
from hypothesis import given, settings

from podarki.solvers.budget import Budget
from podarki.solvers.chess import PASS, Action, Ending, Position, Roll, perft, read_move
from podarki.solvers.chess.fen import START
from podarki.solvers.chess.game import RESULTS
from podarki.solvers.records import IllegalError, InvalidError
from tests.oracles.stochastic_chess import DICE, Oracle
from tests.solvers.chess.positions import KIWIPETE, dice, positions, v1, v2

PINNED_PASSANT = "8/8/8/K2pP2r/8/8/8/7k w - d6 0 1"
BACK_RANK = "4k3/8/8/8/8/8/3N1PPP/r5K1 w - - 0 1"


def play(position, roll, text, bids=(), overbid=None):
    move = None if text == "pass" else read_move(position, text.removeprefix("buy "))
    return position.after(Roll(roll, Action(move, text.startswith("buy ")), bids, overbid))


def allowed(position, roll):
    moves = {move.uci: position.bank_after(move, roll) for move in position.dice_moves(roll)}
    return (
        moves,
        {move.uci: position.price_of(move) for move in position.for_sale()},
        position.may_pass(roll),
    )


@pytest.mark.parametrize(
    ("position", "counts"),
    [
        (v1(), [1, 20, 400, 8902, 197742, 4897256]),
        (v1(KIWIPETE), [1, 48, 2044, 98515]),
        (v2(), [1, 20, 400, 8902, 197281, 4865609, 119060324]),
        (v2(KIWIPETE), [1, 48, 2039, 97862, 4085603, 193690690]),
    ],
)
def test_perft(position, counts):
    assert [perft(position, depth, jobs=2) for depth in range(len(counts))] == counts


def test_perft_gives_no_partial_count():
    assert perft(v1(), 12, budget=Budget(seconds=0)) is None


@given(positions(most_men=12))
@settings(max_examples=25)
def test_perft_agrees_with_the_oracle(position):
    assert perft(position, 2) == Oracle.of(position).perft(2)


@given(positions(), dice)
@settings(max_examples=300)
def test_every_action_agrees_with_the_oracle(position, roll):
    oracle = Oracle.of(position)
    expected = oracle.dice_moves(roll), oracle.for_sale(), oracle.may_pass(roll)
    assert allowed(position, roll) == expected
    for action in position.actions(roll)[::4]:
        oracle, after = Oracle.of(position), position.after(Roll(roll, action))
        oracle.play(roll, str(action))
        assert (after.fen.removesuffix(" 0 1"), after.banks) == oracle.state()
        assert RESULTS[after.score] == oracle.result


@given(positions(most_men=14))
@settings(max_examples=30)
def test_king_risk_agrees_with_the_oracle(position):
    assert position.king_risk() == Oracle.of(position).king_risk()


def test_the_first_roll():
    counts = [len(v1().dice_moves(roll)) for roll in [(6, 1), (1, 1), (2, 3), (2, 2)]]
    assert counts == [16, 8, 4, 0]
    assert sum(not v1().dice_moves(roll) for roll in DICE) == 17
    assert play(v1(), (6, 1), "e4").banks == (4, 0)


KING_STEPS = dict.fromkeys(["e1d1", "e1d2", "e1e2", "e1f1", "e1f2"], 4)
KNIGHT_MOVES = dict.fromkeys(["b1a3", "b1c3", "g1f3", "g1h3"], 0)
TAKING_KING = [f"d7e8{piece}" for piece in "qrbn"]


@pytest.mark.parametrize(
    ("position", "roll", "moves", "for_sale", "may_pass"),
    [
        (v1("4kr2/8/8/8/8/8/8/R3K2R w KQ", (4, 0)), (6, 1), {"e1c1": 0, **KING_STEPS}, {}, False),
        (v1(banks=(1, 0)), (2, 2), KNIGHT_MOVES, {}, True),
        (v1(banks=(1, 0), bank="castling-only"), (2, 2), {}, {}, True),
        (v1(PINNED_PASSANT, (3, 0)), (1, 1), {"e5d6": 3, "e5e6": 3}, {}, False),
        (v2(PINNED_PASSANT, (3, 0)), (1, 1), {"e5e6": 3}, {"e5e6": 2}, False),
        (
            v2("4k3/3P4/8/8/8/8/8/r3K3 w", (8, 0)),
            (1, 2),
            dict.fromkeys(TAKING_KING, 9),
            dict.fromkeys(TAKING_KING, 8) | dict.fromkeys(["e1d2", "e1e2", "e1f2"], 7),
            False,
        ),
        (v2(BACK_RANK, (5, 0), pass_="free"), (3, 4), {}, {"d2b1": 5, "d2f1": 5}, False),
        (v2(BACK_RANK, (4, 0)), (3, 4), {}, {}, True),
        (v2("8/8/R7/6pk/6Pp/7K/8/8 b - g3", (0, 3)), (2, 3), {}, {"h4g3": 3}, False),
    ],
)
def test_worked_examples(position, roll, moves, for_sale, may_pass):
    assert allowed(position, roll) == (moves, for_sale, may_pass)
    assert not position.ending


@pytest.mark.parametrize(
    ("bids", "overbid", "banks", "played"),
    [
        ((), None, (8, 20), True),
        ((13,), None, (33, 7), False),
        ((13, 14), None, (6, 34), True),
        ((), 21, (8, 10), True),
        ((13,), 21, (23, 7), False),
        ((13, 20), 21, (0, 30), True),
    ],
)
def test_the_auction(bids, overbid, banks, played):
    after = play(v2("8/7k/8/8/8/8/7K/Q7 w", (20, 20)), (1, 2), "buy a1h8", bids, overbid)
    assert (after.banks, after.fen.startswith("7Q")) == (banks, played)


def test_a_fine_stops_at_nothing():
    assert play(v2(banks=(3, 2)), (2, 4), "buy e4", overbid=4).banks == (0, 0)


def test_doubles_roll_again_unless_the_move_leaves_a_check():
    rook = v2("4k3/8/8/8/8/8/8/R3K3 w", (9, 12))
    assert play(rook, (4, 4), "Ra2").side == 0
    assert play(rook, (1, 1), "pass").side == 0
    assert play(rook, (4, 4), "Ra8", bids=(2,)).side == 0
    assert play(rook, (4, 4), "Ra8").side == 1
    assert play(v2("R3k3/8/8/8/8/8/8/4K3 w"), (6, 6), "Ke2").side == 1
    assert play(v1(rook.fen), (4, 4), "Ra2").side == 1
    assert play(v2(rook.fen, doubles="off"), (4, 4), "Ra2").side == 1
    assert play(v2(rook.fen, doubles="off"), (1, 1), "pass").side == 1


@pytest.mark.parametrize(("price", "paid"), [(25, 1), (34, 2), (100, 3), (101, 4), (400, 12)])
def test_a_price_is_a_percentage_rounded_up(price, paid):
    assert play(v2(banks=(paid, 0), price=price), (2, 4), "buy e4").banks == (0, 0)
    with pytest.raises(IllegalError, match="chess-too-dear"):
        play(v2(banks=(paid - 1, 0), price=price), (2, 4), "buy e4")


def test_rights_end_with_a_pass_and_with_the_rook():
    assert " d6 " not in play(v1(PINNED_PASSANT), (2, 2), "pass").fen
    assert " Kk " in play(v1("r3k2r/8/8/8/8/8/8/R3K2R w KQkq", (9, 0)), (4, 4), "Rxa8").fen


def test_endings():
    mating = "6k1/5ppp/8/8/8/8/8/R3K3 w"
    assert play(v2(mating, (1, 99)), (4, 6), "Ra8").ending == Ending.CHECKMATE
    assert play(v1(mating, (1, 99)), (4, 6), "Ra8").score is None
    assert play(v2("7k/8/8/8/8/8/r7/K7 w"), (6, 1), "Kxa2").score == 0.5
    assert v2("R5k1/5ppp/8/8/8/8/8/4K3 b").score == 1
    assert v2("7k/5Q2/8/8/8/8/8/K7 b").actions((6, 6)) == [PASS]


@pytest.mark.parametrize(
    ("position", "roll", "text", "bids", "code"),
    [
        (v1(), (2, 3), "e4", (), "chess-wrong-die"),
        (v1(), (1, 1), "e4", (), "chess-too-long"),
        (v1(), (1, 1), "pass", (), "chess-must-move"),
        (v1(banks=(9, 9)), (1, 1), "buy e4", (), "chess-no-trade"),
        (v2(banks=(2, 9)), (1, 1), "buy e4", (), "chess-too-dear"),
        (v2(banks=(9, 9)), (1, 1), "buy e4", (3,), "chess-bid-low"),
        (v2(banks=(9, 9)), (1, 1), "buy e4", (4, 10), "chess-bid-high"),
        (v2(banks=(9, 9)), (1, 1), "e4", (4, 5), "chess-no-auction"),
        (v2(BACK_RANK, (5, 9)), (3, 4), "pass", (), "chess-must-escape"),
        (v2(BACK_RANK, (5, 9)), (2, 4), "Nf1", (3,), "chess-offer-in-check"),
        (v2(BACK_RANK), (1, 4), "h3", (), "chess-king-exposed"),
    ],
)
def test_illegal_rolls_are_refused_with_the_reason(position, roll, text, bids, code):
    with pytest.raises(IllegalError, match=code):
        play(position, roll, text, bids)


@pytest.mark.parametrize(
    ("fen", "code"),
    [
        ("", "fen-fields"),
        ("8/8/8 w", "fen-ranks"),
        ("4k3/8/8/8/8/8/8/4K4 w", "fen-rank-length"),
        ("4k3/8/8/8/8/8/8/4K2x w", "fen-letter"),
        ("4k3/8/8/8/8/8/8/8 w", "fen-kings"),
        ("3kk3/8/8/8/8/8/8/4K3 w", "fen-kings"),
        ("4k2P/8/8/8/8/8/8/4K3 w", "fen-pawn"),
        ("4k3/8/8/8/8/8/8/4K3 x", "fen-side"),
        ("4k3/8/8/8/8/8/8/4K2R w KK", "fen-castling"),
        ("4k3/8/8/8/8/8/8/4K2r w K", "fen-false-castling"),
        ("4k3/8/8/8/8/8/8/3K3R w K", "fen-false-castling"),
        ("4k3/8/8/4P3/8/8/8/4K3 w - d6", "fen-passant"),
        ("4k3/8/8/3pP3/8/8/8/4K3 b - d6", "fen-passant"),
        ("4k3/8/8/8/8/8/8/4K3 w - - x 1", "fen-counter"),
    ],
)
def test_impossible_fens(fen, code):
    with pytest.raises(InvalidError) as raised:
        Position.from_fen(fen)
    assert raised.value.reason.code == code


def test_both_en_passant_conventions_give_one_position():
    board = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq"
    assert v1(f"{board} e3 0 1") == v1(f"{board} - 0 1")
    assert v1().fen == START


def test_a_board_full_of_queens_fits_the_kernels():
    position = v1("QQQQQQQk/Q6Q/Q6Q/Q6Q/Q6Q/Q6Q/Q6Q/KQQQQQQQ w")
    assert len(position.legal_moves()) == len(Oracle.of(position).legal_moves()) > 256
