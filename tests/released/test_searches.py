import pytest

from tests.released import pinned
from tests.released.searches import SEARCHES


@pytest.mark.parametrize(
    ("game", "name"), [(game, name) for game, searches in SEARCHES.items() for name in searches]
)
def test_a_search_does_the_same_work(game, name):
    found = pinned.as_plain_json(SEARCHES[game][name]())
    assert pinned.differences(pinned.read(f"fingerprints/{game}.json")[name], found) == []
