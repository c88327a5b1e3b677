import inspect
import pickle
from dataclasses import replace
from typing import get_args, get_type_hints

import pytest

from podarki.solvers import khrendiki
from podarki.solvers.khrendiki import Deal, Match, Setup, hint, odds, read_action, read_position
from tests.solvers.khrendiki.tables import ENDGAME, MIDDLE, cards, played, stacked


def classes_in(annotation):
    if inspect.isclass(annotation):
        yield annotation
    for argument in get_args(annotation):
        yield from classes_in(argument)


def test_the_types_of_public_functions_are_exported():
    exported = [getattr(khrendiki, name) for name in khrendiki.__all__]
    own = [each for each in exported if each.__module__.startswith(khrendiki.__name__)]
    methods = [
        method
        for each in own
        for name, method in inspect.getmembers(each, inspect.isfunction)
        if not name.startswith("_") and name != "as_struct"
    ]
    hints = [hint for each in own + methods for hint in get_type_hints(each).values()]
    used = {kind for hint in hints for kind in classes_in(hint) if "podarki" in kind.__module__}
    assert khrendiki.Estimate in used
    assert used <= set(exported)


MAKERS = {
    "action": lambda n: read_action(f"flip {n}"),
    "deal, by its actions": lambda n: played(stacked("7H", Setup()), f"flip {n}"),
    "deal, by its deck": lambda n: Deal(Setup(), khrendiki.shuffled_deck(Setup(), n)),
    "deal, by who begins": lambda n: Deal(Setup(3), Setup().cards, n),
    "position": lambda n: read_position(MIDDLE + " ?" * n),
    "match": lambda n: Match.at(Setup(), [n, 0]),
    "score": lambda n: khrendiki.score([n]),
    "hint": lambda n: hint(read_position(MIDDLE), simulations=n),
    "odds": lambda n: odds(Setup(), games=n),
}


@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
def test_values_are_equal_when_they_are_the_same(make):
    assert make(1) == make(1) == pickle.loads(pickle.dumps(make(1))) != make(2)
    assert len({make(1), make(1), make(2)}) == 2


def test_a_pickled_deal_plays_on():
    deal = stacked("7H", Setup())
    assert played(pickle.loads(pickle.dumps(deal)), "flip 1").field == played(deal, "flip 1").field


def test_the_order_of_a_hand_makes_no_other_position():
    position = read_position(MIDDLE)
    assert {replace(position, hands=[hand[::-1] for hand in position.hands])} == {position}


def test_values_can_be_read():
    assert repr(played(stacked("7H", Setup()), "flip 1")) == (
        "<Deal, seat 1 to act; field: 7H ? ? / ? ? ? / ? ? ?; scores: (0, 0)>"
    )
    assert repr(read_position(MIDDLE)) == (
        "<Position of 36 cards; field: 7H 6D KS / 9D 9C AH / 8S QH 6S; "
        "me: 8H QD QS; opponent: TH JD JC ? ?>"
    )
    assert repr(Match.at(Setup(), [540, 677], [0, 1])) == (
        "<Match, seat 0 begins; totals: (540, 677); tries: (0, 1)>"
    )
    assert repr(read_action("beat 5 QH")) == "<Action beat 5 QH>"
    assert "<ScoreItem QH QD QC: 45>" in repr(khrendiki.score(cards("QH QD QC")))
    assert repr(hint(read_position(ENDGAME))).startswith(
        "<Hint, exact:\n  <Advice beat 4 QC: deal 100.0% (100.0% to 100.0%), score 142.0>\n"
    )
