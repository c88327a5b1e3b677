"""After the solver's lengths change: `python -m tests.solvers.khrest.test_rating 36:strict`."""

import json
import sys

import pytest

from podarki.solvers.budget import Budget
from podarki.solvers.cards import deck_of
from podarki.solvers.khrest import Position, Rules, find_deal, numbered_deal, rate, solve
from podarki.solvers.khrest import rating as lengths
from podarki.solvers.records import InvalidError
from tests.solvers.khrest.exact.test_symbolic import three_sided
from tests.solvers.khrest.positions import deal, deck, stopped


@pytest.fixture(autouse=True)
def own_cache(monkeypatch, tmp_path):
    monkeypatch.setattr(lengths, "cache_root", lambda: tmp_path)


@pytest.mark.parametrize(("size", "aces"), [(12, "wild"), (24, "strict"), (36, "strict")])
def test_the_shipped_samples_are_this_solvers(size, aces):
    sample = lengths.shipped_samples()[lengths.sample_name(deck_of(size), Rules(aces))]
    assert sample[2] == solve(deal(3, size, aces)).length


def test_the_percentile_counts_the_shorter_deals_and_half_the_equal():
    others = [solve(deal(number, 8)).length for number in range(1, 101)]
    rating = rate(deal(3, 8))
    assert (rating.length, rating.deals) == (12, 100)
    expected = sum(length < 12 for length in others) + others.count(12) / 2
    assert rating.percentile.value == pytest.approx(expected)
    assert rating.percentile.interval[0] < expected < rating.percentile.interval[1]


@pytest.mark.parametrize("first", [1, 5000, 10**20 - 1])
def test_a_deal_that_is_found_is_rated_so(first):
    easy, hard = (find_deal(kind, 12, first=first, jobs=2) for kind in ("easy", "hard"))
    assert rate(deal(easy, 12)).percentile.value <= 10
    assert rate(deal(hard, 12)).percentile.value >= 90
    assert easy == find_deal("easy", 12, first=first, jobs=1)


def test_another_deck_is_sampled_once(monkeypatch):
    start = Position.of(numbered_deal(1, deck("A23:HS")))
    rating = rate(start)
    solved, answer = [], lengths.rated_answer
    monkeypatch.setattr(lengths, "rated_answer", lambda *all_: solved.append(1) or answer(*all_))
    assert (rating.deals, rate(start), len(solved)) == (100, rating, 1)


def test_what_cannot_be_rated_says_why():
    assert (rate(three_sided(1)).verdict, rate(three_sided(1)).percentile) == ("unsolvable", None)
    hurried = rate(deal(1, 16), budget=stopped())
    assert (hurried.length, hurried.percentile, hurried.reason.code) == (None, None, "interrupted")
    with pytest.raises(InvalidError, match="rate-position"):
        rate(deal(1).play(deal(1).legal_moves()[0]))
    with pytest.raises(InvalidError, match="few-solvable"):
        find_deal("easy", deck("A2345678:HD"), Rules(sides=2))


def test_a_rating_says_when_its_sample_was_cut_short(monkeypatch):
    start, budget, measure = (
        Position.of(numbered_deal(1, deck("A23:HS"))),
        Budget(),
        lengths.rated_length,
    )
    last = numbered_deal(21, start.cards)

    def until_the_last(cards, *more):
        return budget.stop() if cards == last else measure(cards, *more)

    monkeypatch.setattr(lengths, "rated_length", until_the_last)
    rating = rate(start, jobs=1, budget=budget)
    assert (rating.deals, rating.reason.code) == (20, "interrupted")


def test_a_deal_found_by_a_smaller_sample_says_so(monkeypatch):
    notices = []
    find_deal("easy", 12, notices=notices)
    monkeypatch.setattr(lengths, "sample_of", lambda *_: list(range(20, 40)))
    find_deal("easy", 12, notices=notices)
    assert [notice.as_json() for notice in notices] == [{"code": "small-sample", "deals": 20}]


if __name__ == "__main__":
    samples = lengths.shipped_samples()
    for size, aces in (argument.split(":") for argument in sys.argv[1:]):
        cards, rules = deck_of(int(size)), Rules(aces)
        name = lengths.sample_name(cards, rules)
        numbers = range(1, 1 + len(samples.get(name, range(lengths.SAMPLE_DEALS))))
        samples[name] = [
            lengths.rated_answer(numbered_deal(each, cards), rules, Budget()).length
            for each in numbers
        ]
    lines = (f'"{name}": {json.dumps(sample)}' for name, sample in samples.items())
    lengths.SAMPLES_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="ascii")
