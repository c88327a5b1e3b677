import pytest

from podarki.solvers.games import Numbered, Roster
from podarki.solvers.records import InvalidError

ROSTER = Roster(
    ["greedy"],
    {"mc": Numbered(500), "tidy": Numbered(99, default=10)},
    lambda name, kind: InvalidError("player", name=name, kind=kind),
)


@pytest.mark.parametrize(
    ("typed", "stored"), [(" Greedy ", "greedy"), ("MC:007", "mc:7"), ("tidy", "tidy:10")]
)
def test_a_name_has_one_spelling(typed, stored):
    assert str(ROSTER.parse(typed)) == stored


@pytest.mark.parametrize(
    "name", ["", "mc", "mc:0", "mc:501", "tidy:", "greedy:1", "mc:" + "9" * 9999]
)
def test_any_other_name_is_refused(name):
    with pytest.raises(InvalidError) as refusal:
        ROSTER.parse(name)
    assert refusal.value.reason.fields["name"] == name[:40]
