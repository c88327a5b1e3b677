import pytest

from podarki.cli.chess import pages as chess_pages
from podarki.cli.khrendiki import pages as khrendiki_pages
from podarki.cli.khrest import pages as khrest_pages
from tests.cli.table.server.serving import serving


@pytest.fixture
def server(cli):
    """It shares its games folder with `cli`."""
    with serving() as client:
        yield client


@pytest.fixture
def seed_one(monkeypatch):
    for pages in (khrest_pages, khrendiki_pages, chess_pages):
        monkeypatch.setattr(pages, "fresh_number", lambda: 1)
