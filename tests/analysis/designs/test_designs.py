from itertools import count
from types import SimpleNamespace

import pytest

from podarki.analysis import runner, workers
from podarki.analysis.designs.sweep import Sweep
from podarki.analysis.designs.tournament import Tournament
from podarki.analysis.inference.sprt import Sprt
from podarki.analysis.khrendiki.experiments import Deals
from podarki.analysis.lab import Lab
from podarki.solvers.khrendiki import Setup
from podarki.solvers.records import InvalidError
from tests.analysis.dice import Throws
from tests.analysis.machines import Machines
from tests.analysis.test_runner import start_and_interrupt


def deals(*players):
    return Deals(Setup(len(players)), players, duplicate=True)


TOURNAMENT = Tournament.of(["random", "pips", "greedy"], deals, seed=3)
# Groups of two and of three games, which no chunk may split.
SWEEP = Sweep.of(({"seats": n}, deals("pips", *["greedy"] * (n - 1))) for n in (2, 3))
GOALS = [
    (TOURNAMENT, {"games": 150}),
    (SWEEP, {"games": None, "precision": 0.1}),
    (deals("greedy", "pips"), {"games": None, "sprt": Sprt(0, 10)}),
]


def results(store, run):
    return list(store.records(run)), run.summary() | {"run": None}


@pytest.mark.parametrize(("experiment", "goal"), GOALS)
def test_an_interrupted_run_ends_as_an_undisturbed_one(store, experiment, goal):
    start_and_interrupt(store, experiment, jobs=3, **goal)
    assert not store.run("a").summary()["finished"]
    resumed = runner.resume(store, "a", jobs=2)
    assert results(store, resumed) == results(
        store, runner.start(store, experiment, jobs=1, **goal)
    )


def test_dask_gives_the_same_results(store, tmp_path):
    with Machines(tmp_path) as machines:
        machines.add_workers(1)
        for experiment, goal in GOALS[:2]:
            remote = runner.start(store, experiment, scheduler=machines.address, **goal)
            assert results(store, remote) == results(store, runner.start(store, experiment, **goal))


def test_no_two_pairs_share_their_deals(store):
    rows = list(store.records(runner.start(store, TOURNAMENT, 4)))
    assert len({tuple(row["deck"]) for row in rows}) == len(rows) // 2 == 6


def test_a_ladder_is_rated_from_its_lowest_player():
    pips, greedy = Lab().ladder({"random": 0, "pips": 4000, "greedy": 2000}, deals)
    assert (pips["games"], greedy["games"], greedy["opponent"]) == (4000, 2000, "pips")
    assert 0 < pips["elo"].interval[0] < pips["elo"].interval[1] < greedy["elo"].interval[0]
    assert 0.5 < greedy["score"].value == greedy["against pips"].value
    assert greedy["score"].value < greedy["against random"].value


def test_a_test_and_a_tournament_need_duplicate_play():
    with pytest.raises(InvalidError, match="run-not-duplicate"):
        Tournament.of(["random", "greedy"], lambda *pair: Deals(Setup(), pair))
    with pytest.raises(InvalidError, match="run-not-duplicate"):
        runner.run(Deals(Setup(), ("random", "greedy")), sprt=Sprt(0, 10))


def test_the_chunks_of_many_cells_outgrow_their_setting_up(store, monkeypatch):
    """By a made-up clock, a chunk takes half a second whatever its size."""
    monkeypatch.setattr(workers, "clock", SimpleNamespace(now=count(0, 0.5).__next__))
    sweep = Sweep.of(({"copy": copy}, Throws()) for copy in range(20))
    assert len(list(store.chunks(runner.start(store, sweep, 200, jobs=1)))) < 50
