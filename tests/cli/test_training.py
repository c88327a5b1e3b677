"""`train` writes what the players read. Khrest's is tested with its other commands."""

from functools import partial

import numpy as np

from podarki.solvers.chess import training as chess
from podarki.solvers.chess.engine import WEIGHTS
from podarki.solvers.khrendiki import training as khrendiki
from podarki.solvers.khrendiki.shrewd import WEIGHTS_FILE


def layout(path):
    with np.load(path) as weights:
        return {name: (array.shape, array.dtype) for name, array in weights.items()}


def test_khrendiki(cli, monkeypatch):
    monkeypatch.setattr(khrendiki, "train", partial(khrendiki.train, steps=400))
    assert cli("khrendiki", "train", "-o", "new.npz").status == 0
    assert layout("new.npz") == layout(WEIGHTS_FILE)


def test_chess(cli, monkeypatch):
    monkeypatch.setattr(chess, "train", partial(chess.train, steps=1))
    monkeypatch.setattr(chess, "ROUND_SAMPLES", {"v1": 600, "v2": 600})
    assert cli("chess", "train", "-o", "new.npz").status == 0
    assert layout("new.npz") == layout(WEIGHTS)
