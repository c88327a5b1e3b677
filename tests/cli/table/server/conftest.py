import pytest

from podarki.cli.chess import faces as chess_faces
from podarki.cli.khrendiki import faces as khrendiki_faces
from podarki.cli.khrest import faces as khrest_faces
from tests.cli.table.server.serving import serving


@pytest.fixture
def server(cli):
    """It shares its games folder with `cli`."""
    with serving() as client:
        yield client


@pytest.fixture
def seed_one(monkeypatch):
    for faces in (khrest_faces, khrendiki_faces, chess_faces):
        monkeypatch.setattr(faces, "fresh_number", lambda: 1)
