import json
import threading
from dataclasses import dataclass

import pytest

from podarki.analysis import runner
from podarki.analysis.experiment import load_experiment
from podarki.analysis.khrest.experiments import DealExperiment, Outcome, SolvedDeals
from podarki.analysis.khrest.series import Series
from podarki.analysis.store import Store
from podarki.analysis.tally import Tally
from podarki.analysis.upgrade import upgraded_settings
from podarki.solvers.budget import Budget
from podarki.solvers.cards import card_named, card_names
from podarki.solvers.estimates import share
from podarki.solvers.khrest import Move, Position, Rules, numbered_deal, verify
from podarki.solvers.records import InvalidError

UNSOLVABLE, EASY = (
    [card_named(name) for name in text.split()]
    for text in ("AD 3D 2D 4D 2H 3H 4H AH", "4H 3H 2H AH 4D 3D 2D AD")
)


@dataclass(frozen=True)
class Scripted(DealExperiment):
    """Of every ten games one is lost and one undecided; the others take 100 + index moves."""

    verdicts = ("won", "lost", "unknown")

    def outcome(self, position, index, budget):
        if index % 10 >= 8:
            return Outcome(self.verdicts[index % 10 - 7], None, None)
        return Outcome("won", 100 + index, None, lower_bound=100)


def summary_of(experiment, games):
    summary = experiment.summary(runner.run(experiment, games) if games else Tally())
    return json.loads(json.dumps(summary, allow_nan=False))


def test_the_statistics():
    summary = summary_of(Scripted(Series.numbered(8, first=1001), within=(99, 109)), 100)
    assert [summary[key] for key in ("won", "lost", "unknown", "optimal")] == [80, 10, 10, 1]
    assert summary["interval"] == [share(80, 100).interval[0], share(90, 100).interval[1]]
    lengths = summary["lengths"]
    assert (lengths["min"], lengths["max"], lengths["mean"]) == (100, 197, 148.5)
    assert {each["share"]: each["length"] for each in lengths["quantiles"]}[0.5] == 147
    assert [(each["moves"], each["games"]) for each in summary["within"]] == [(99, 0), (109, 8)]
    assert summary["hardest"][0] == {"index": 97, "number": 1098, "length": 197}
    assert summary["easiest"][0] == {"index": 0, "number": 1001, "length": 100}
    assert summary["examples"]["lost"][:2] == [1009, 1019]


def test_a_longer_solution_leaves_open_whether_a_short_one_exists():
    tally = runner.run(Scripted(Series.numbered(8)), 100)
    tally.counts["unsolvable"] = tally.counts["lost"]
    solved = SolvedDeals(Series.numbered(8))
    assert solved.solvable_within(tally, 99) == share(0, 100, undecided=10)
    assert solved.solvable_within(tally, 109) == share(8, 100, undecided=82)


def test_round_lengths_are_chosen_when_none_is_asked_for():
    within = summary_of(Scripted(Series.numbered(8)), 100)["within"]
    assert [each["moves"] for each in within] == [100, 120, 140, 160, 180, 200]


@pytest.mark.parametrize(("deal", "games"), [(EASY, 0), (EASY, 1), (UNSOLVABLE, 1)])
def test_no_game_and_one_game_give_no_nan(deal, games):
    summary = summary_of(SolvedDeals(Series.listed([deal]), Rules(sides=2)), games)
    assert summary["solvable"] == games * (deal is EASY)
    assert summary["unsolvable"] == games * (deal is UNSOLVABLE)
    assert 0 <= summary["interval"][0] < summary["interval"][1] <= 1


def test_rows_hold_optimal_lengths_and_moves_that_win(tmp_path):
    experiment = SolvedDeals(Series.numbered(8, first=2), optimal=True, keep_moves=True)
    with Store(tmp_path / "runs.sqlite") as store:
        records = list(store.records(runner.start(store, experiment, 5)))
    assert [record["length"] for record in records] == [10, 12, 10, 14, 14]
    for number, record in enumerate(records, 2):
        assert list(record) == list(experiment.columns())
        assert record["deal"] == card_names(numbered_deal(number, 8))
        moves = [Move(card_named(name[:2]), "NESWC".index(name[3])) for name in record["moves"]]
        assert verify(Position.of(numbered_deal(number, 8)), moves).won
        assert (record["optimal"], len(moves)) == (True, record["length"])


def test_a_spent_budget_is_unknown_and_not_unsolvable():
    experiment = SolvedDeals(Series.listed([UNSOLVABLE]), Rules(sides=2), nodes=5)
    assert summary_of(experiment, 1)["unknown"] == 1


@pytest.mark.parametrize(
    "series", [Series.numbered(UNSOLVABLE, 10**19), Series.listed([EASY, UNSOLVABLE] * 3)]
)
def test_settings_survive_json_and_narrowing(series):
    experiment = SolvedDeals(series, Rules("wild", 2), 9, 8, (7,), "normal", True, seed=5)
    assert load_experiment(experiment.kind, json.loads(json.dumps(experiment.as_json()))) == (
        experiment
    )
    part = load_experiment(experiment.kind, experiment.narrowed(range(3, 5)).as_json()).series
    assert [part.deal(3), part.deal(4)] == [series.deal(3), series.deal(4)]
    assert len(part.cards or b"") <= 16


def test_impossible_series_are_refused():
    with pytest.raises(InvalidError, match="khrest-suit-without-side"):
        SolvedDeals(Series.numbered(8), Rules(sides=3))
    with pytest.raises(InvalidError, match="khrest-mixed-decks"):
        Series.listed([EASY, numbered_deal(1, 8)])
    with pytest.raises(InvalidError, match="khrest-too-few-deals"):
        runner.run(Scripted(Series.listed([EASY])), 2)


def test_an_interruption_reaches_the_game_in_hand():
    whole, heard = Budget(), threading.Event()

    class Endless(Scripted):
        def outcome(self, position, index, budget):
            budget.watch([lambda: heard.wait(30)], lambda: budget.flag[0] and heard.set())
            return Outcome("unknown", None, None)

    threading.Timer(0.05, whole.stop).start()
    Endless(Series.numbered(8)).play(range(1), whole)
    assert heard.is_set()


def test_a_run_from_before_the_bounds_exports_none():
    today = SolvedDeals(Series.numbered(8), optimal=True)
    stored = {name: value for name, value in today.as_json().items() if name != "with_bounds"}
    old = load_experiment(today.kind, upgraded_settings(today.kind, stored))
    played = today.play(range(1), Budget())
    (row,), (old_row,) = (each.records(range(1), played) for each in (today, old))
    assert row == {**old_row, "lower_bound": 8}
    assert (list(old_row), list(row)) == (list(old.columns()), list(today.columns()))
    assert "lower_bound" not in old_row
