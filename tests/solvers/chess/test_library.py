import dataclasses
import inspect
import pickle
import typing

import pytest

from podarki.solvers import chess
from podarki.solvers.budget import Budget
from podarki.solvers.interface import NamedPlayer
from podarki.solvers.kernels.structs import Struct, Structs
from tests.solvers.chess.positions import v1, v2

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"


def classes_in(hint):
    inner = [found for argument in typing.get_args(hint) for found in classes_in(argument)]
    return [hint, *inner] if inspect.isclass(hint) else inner


def test_the_types_in_public_signatures_are_exported():
    public = [getattr(chess, name) for name in chess.__all__]
    annotated = [one for one in public if inspect.isfunction(one) or inspect.isclass(one)]
    for cls in filter(inspect.isclass, public):
        members = [one for name, one in vars(cls).items() if name[0] != "_" or name == "__init__"]
        annotated += filter(inspect.isfunction, (getattr(one, "fget", one) for one in members))
    hints = [hint for one in annotated for hint in typing.get_type_hints(one).values()]
    ours = {cls for hint in hints for cls in classes_in(hint) if "podarki" in cls.__module__}
    unexported = {
        cls for cls in ours if cls not in public and not issubclass(cls, Struct | Structs)
    }
    assert unexported == {Budget, NamedPlayer}


def values(bank, text):
    start = v2(banks=(bank, 3))
    move = chess.read_move(start, text)
    roll = chess.Roll((6, 1), chess.Action(move))
    game, after = chess.Game(start, [roll]), start.after(roll)
    analysis, review = chess.analyse(after, depth=1), chess.review(game, 1)
    return [
        *(move, roll.action, roll, start, after.board, game),
        *(analysis, analysis.choices[0], review, review.rolls[0]),
        chess.Pairing(after, ["greedy", "random"], player_banks=[bank, 0]),
        chess.blockade(v2("4k3/8/8/8/8/8/8/K3R3 b", (0, bank))),
    ]


def test_values_are_equal_when_they_are_the_same():
    for one, same, other in zip(values(9, "e4"), values(9, "e2e4"), values(8, "a3"), strict=True):
        assert one == same == pickle.loads(pickle.dumps(one)) != other
        assert len({one, same, other}) == 2
        assert len(repr(one)) < 250


def test_a_position_is_the_same_however_it_arose():
    played = v1().after(chess.Roll((6, 1), chess.Action(chess.read_move(v1(), "e4"))))
    assert {played} == {v1(played.fen, [4, 0])}
    assert played != dataclasses.replace(played, variant="v2")


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (chess.Move(12, 28, 1, 2, 0, 0), "<Move e2e4>"),
        (chess.Action(chess.Move(12, 28, 1, 2, 0, 0), buys=True), "<Action buy e2e4>"),
        (v1().board, f"<Board {START}>"),
        (
            v1(banks=(1, 2), fine=3),
            f"<Position {START}, v1, banks (1, 2), "
            "Rules(bank='extends', pass_='restricted', fine=3, doubles='on', price=100)>",
        ),
        (
            chess.Game(v1(), [chess.Roll((1, 1), chess.PASS)] * 2, "Ann", "Bob"),
            f"<Game Ann - Bob, 2 rolls from <Position {START}, v1, banks (0, 0)>>",
        ),
        (chess.Analysis(2 / 3, 2, 90, ()), "<Analysis win 0.6667, depth 2, 90 nodes, 0 choices>"),
    ],
)
def test_values_print_readably(value, shown):
    assert repr(value) == shown
