"""The public values, as a notebook meets them."""

import subprocess
import sys
from typing import get_type_hints

import pytest

from podarki.solvers import khrest
from podarki.solvers.cards import card_named
from tests.solvers.khrest.positions import deal, stopped, table

STUCK = table("6D", "6H", "7H", "8H", "9H")
TRAP = khrest.read_seen("6H 7H 8H 9H 6D ?"), khrest.read_moves("6H-N 7H-E 8H-S 9H-W")
VALUES = {
    "<Move KH-W>": lambda: khrest.Move(card_named("KH"), khrest.WEST),
    "<Position N: KH AH; S: KC; centre: KD AS; stock: AD KS AC>": lambda: khrest.read_position(
        "N: KH AH; S: KC; centre: KD AS; stock: AD KS AC"
    ),
    "; Rules(aces='wild', sides=4)>": lambda: deal(1, 8, "wild"),
    "<Seen N: KH; centre: AS; unseen: AH AD AC KD KC KS>": lambda: khrest.read_seen(
        "N: KH; centre: AS; stock: ?", 8
    ),
    "<Answer solvable in 10 moves, optimal>": lambda: khrest.solve(deal(2, 8), optimal=True),
    "<Answer unsolvable: {'code': 'stuck'": lambda: khrest.solve(STUCK),
    "<Answer unknown: {'code': 'interrupted'}>": lambda: khrest.solve(STUCK, budget=stopped()),
    "<Hint safe: JD-": lambda: khrest.hint(deal(1)),
    "<Hint stuck: {'code': 'stuck'": lambda: khrest.hint(STUCK),
    "<Game lost after 0 moves>": lambda: khrest.play_blind(STUCK),
    "Odds(player='safe', win=": lambda: khrest.odds(STUCK),
    "Review(risk_at=": lambda: khrest.review(*TRAP),
    "Verification(valid=False, won=False, position=<": lambda: khrest.verify(STUCK, TRAP[1]),
}


@pytest.mark.parametrize("shown", VALUES)
def test_values_compare_hash_and_read_well(shown):
    value, again = VALUES[shown](), VALUES[shown]()
    assert shown in repr(value)
    assert len({value, again}) == 1
    assert getattr(khrest, type(value).__name__) is type(value)


def test_different_values_differ():
    assert len({make() for make in VALUES.values()}) == len(VALUES)


def test_the_places_make_moves():
    places = khrest.NORTH, khrest.EAST, khrest.SOUTH, khrest.WEST, khrest.CENTRE
    moves = [khrest.Move(card_named("KH"), place) for place in places]
    assert moves == list(khrest.read_moves("KH-N KH-E KH-S KH-W KH-C"))


def test_results_are_annotated_with_public_types():
    for name, result in {"odds": "Odds", "play_blind": "Game", "review": "Review"}.items():
        assert get_type_hints(getattr(khrest, name))["return"] is getattr(khrest, result)


def test_the_rules_and_the_notation_load_without_numba():
    code = (
        "import sys; from podarki.solvers.khrest import numbered_deal, read_seen, verify;"
        "sys.exit('numba' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
