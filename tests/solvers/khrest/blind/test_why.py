"""Each fact of a hint's and a review's why, against the plain oracle."""

from dataclasses import replace

from hypothesis import given, settings

from podarki.solvers.cards import card_named
from podarki.solvers.khrest import hint, read_moves, read_seen, review
from tests.oracles import khrest as oracle
from tests.oracles.khrest_blind import exits_of
from tests.solvers.khrest.positions import small_positions, table


def check(fact, position, length):
    if fact.code == "quickest-turn":
        assert min(exits_of(position, nearest=True).values()) == length
    for name in fact.fields.get("cards", ()):
        card = card_named(name)
        stock = (card, *(other for other in position.stock if other != card))
        after = replace(position, stock=stock).play(*read_moves(" ".join(fact.fields["moves"])))
        assert after.piles[-1] == (card,)
        assert not exits_of(after, nearest=True) if after.stock else not oracle.fewest_moves(after)


@settings(max_examples=30)
@given(small_positions())
def test_a_hints_facts_are_true(position):
    advice = hint(position)
    assert bool(advice.why) == bool(advice.moves and position.stock)
    for fact in advice.why:
        check(fact, position, len(advice.moves))


def test_a_hint_says_why_not_the_tempting_side():
    position = table("9H", "6H", "7H", "8H", "")
    fact = hint(position).why[0]
    assert (fact.code, fact.fields["moves"]) == ("would-be-stuck", ["9H-W"])
    assert "6D" in fact.fields["cards"]
    check(fact, position, 0)


def test_a_reviews_moments_come_costliest_first():
    found = review(read_seen("6H 7H 8H 9H 6D ?"), read_moves("6H-N 7H-E 8H-S 9H-W"))
    first = found.as_json()["moments"][0]
    assert (first["index"], first["loss"], first["action"]) == (3, 1, "9H-W")
    assert first["best"] == " ".join(map(str, found.rescue.moves))
    assert [fact["code"] for fact in first["why"]] == ["would-be-stuck", "stuck"]
    check(found.rescue.why[0], found.rescue.position, 0)


def test_a_risk_loses_its_share_of_fatal_cards():
    found = review(read_seen("N: 6H; E: 7H; S: 8H; centre: 9H; stock: ?"), read_moves("9H-W"))
    (moment,) = found.moments
    assert (moment.index, moment.loss) == (0, len(found.fatal) / 32)
