from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from podarki.analysis import runner
from podarki.analysis.experiment import load_experiment
from podarki.analysis.khrendiki import figures
from podarki.analysis.khrendiki.experiments import Deals, Matches
from podarki.solvers.budget import Budget
from podarki.solvers.estimates import t95
from podarki.solvers.khrendiki import Setup
from tests.oracles import khrendiki as oracle
from tests.solvers.khrendiki.tables import seeds, setups

SIMPLE = ("random", "greedy", "passive", "pips")


def records(experiment, indices):
    return list(experiment.records(indices, experiment.play(indices, Budget())))


def replayed(row, experiment):
    """The oracle's deal, each action being checked against what its player may choose."""
    setup = experiment.setup
    deal = oracle.Deal(row["deck"], setup.seats, row["first"], setup.rules.as_json())
    for action in row["actions"]:
        player = experiment.players[deal.seat]
        assert player not in SIMPLE or action in oracle.choices_of(player, deal)
        deal.play(action)
    assert deal.over
    assert (row["scores"], row["winners"]) == (deal.scores(), deal.winners())
    return deal


@settings(max_examples=60)
@given(setups, seeds, st.permutations([*SIMPLE, "greedy", "shrewd", "mc:12", "mc:1"]))
def test_the_rows_of_deals_replay_on_the_oracle(setup, seed, players):
    experiment = Deals(setup, tuple(players[: setup.seats]), seed=seed, keep_moves=True)
    for row in records(experiment, range(5, 9)):
        assert list(row) == list(experiment.columns())
        assert row["first"] == row["index"] % setup.seats
        replayed(row, experiment)


@settings(max_examples=12)
@given(setups.filter(lambda setup: setup.seats < 5 and setup.mountain < 200), seeds)
def test_the_rows_of_matches_replay_on_the_oracle(setup, seed):
    players = ("mc:8", "greedy", "random", "pips")[: setup.seats]
    experiment = Matches(setup, players, seed=seed, keep_moves=True)
    for row in records(experiment, range(1, 3)):
        totals, tries, winners = [0] * setup.seats, [0] * setup.seats, []
        for number, deal in enumerate(row["deals"]):
            assert (deal["first"], winners) == ((row["index"] + number) % setup.seats, [])
            outright = replayed(deal, experiment).outright
            totals, tries, winners = oracle.enter(
                totals, tries, deal["scores"], outright, setup.mountain, setup.rules.as_json()
            )
        assert (row["totals"], row["winners"]) == (totals, winners)


@pytest.mark.parametrize("kind", [Deals, Matches])
def test_a_game_depends_on_its_index_alone(kind):
    experiment = kind(Setup(3, 38), ("mc:5", "greedy", "random"), seed=4, keep_moves=True)
    whole = records(experiment, range(6))
    assert whole == records(experiment, range(2)) + records(experiment, range(2, 6))
    assert whole != records(replace(experiment, seed=5), range(6))
    assert load_experiment(experiment.kind, experiment.as_json()) == experiment


@pytest.mark.parametrize(("kind", "games"), [(Deals, 1100), (Matches, 40)])
def test_the_summary_is_that_of_the_rows(kind, games):
    experiment = kind(Setup(2, 26), ("greedy", "random"), keep_moves=True)
    rows, summary = (
        records(experiment, range(games)),
        experiment.summary(runner.run(experiment, games)),
    )
    deals = [deal for row in rows for deal in row.get("deals", [row])]

    def rate(seat_of):
        won = (1 / len(row["winners"]) for row in rows if seat_of(row) in row["winners"])
        return pytest.approx(sum(won) / games)

    player = summary["players"][1]
    assert player["win_rate"] == rate(lambda row: 1)
    assert summary["by_turn"][0]["win_rate"] == rate(lambda row: row["index"] % 2)
    assert player["mean_score"] == pytest.approx(
        sum(deal["scores"][1] for deal in deals) / len(deals)
    )
    assert summary["outright_wins"] == sum(deal["outright"] for deal in deals) > 0


def test_the_deals_of_a_match_are_one_sample():
    experiment = Matches(Setup(), ("greedy", "random"))
    scores = [
        [deal["scores"][0] for deal in row["deals"]] for row in records(experiment, range(40))
    ]
    deals = sum(map(len, scores))
    mean = sum(map(sum, scores)) / deals
    squares = sum((sum(match) - mean * len(match)) ** 2 for match in scores)
    found = figures.mean_score(runner.run(experiment, 40), 0, Setup())
    assert found.half_width == pytest.approx(t95(39) * (squares * 40 / 39) ** 0.5 / deals)


def test_the_sets_are_counted():
    experiment = Deals(Setup(), ("greedy", "random"), keep_moves=True)
    hands = [replayed(row, experiment).hands[0] for row in records(experiment, range(60))]
    sets = experiment.summary(runner.run(experiment, 60))["players"][0]["sets"]
    for rank, court in zip("JQK", ("khrendiki", "mumuliki", "nachainiki"), strict=True):
        held = Counter(sum(card[0] == rank for card in hand) for hand in hands)
        assert (sets[f"{court}-triad"]["rate"], sets[f"{court}-four"]["rate"]) == (
            held[3] / 60,
            held[4] / 60,
        )


def agrees(estimate, figure, error):
    """Within three standard errors of the two together."""
    return abs(estimate.value - figure) < 3 * (error**2 + (estimate.half_width / 1.96) ** 2) ** 0.5


@pytest.mark.parametrize(
    ("deck", "first_wins", "mean_score", "beats_random", "deals", "passive_wins"),
    [(36, 0.4328, 176.9, 0.8282, 4.930, 0), (54, 0.4813, 205.2, 0.8701, 4.216, 0.0338)],
)
def test_the_reference_figures(deck, first_wins, mean_score, beats_random, deals, passive_wins):
    setup = Setup(2, deck)
    even = runner.run(Deals(setup, ("greedy", "greedy")), 100_000)
    assert agrees(figures.win_rate_by_turn(even, 0), first_wins, 0.0008)
    assert agrees(figures.mean_score(even, 0, setup), mean_score, 0.1)
    uneven = runner.run(Deals(setup, ("greedy", "random")), 50_000)
    assert agrees(figures.win_rate(uneven, 0), beats_random, 0.0006)
    matches = runner.run(Matches(setup, ("greedy", "greedy")), 20_000)
    assert agrees(matches.histograms["length"].mean((1, 200)), deals, 0.004)
    idle = runner.run(Matches(setup, ("passive", "greedy")), 20_000)
    assert agrees(figures.win_rate(idle, 0), passive_wins, 0.0008 if passive_wins else 0)


def test_two_passive_players_finish_and_four_often_do_not():
    assert runner.run(Matches(Setup(2), ("passive",) * 2), 300).counts["unfinished"] == 0
    four = runner.run(Matches(Setup(4), ("passive",) * 4), 300)
    assert 110 < four.counts["unfinished"] < 190
    assert max(four.histograms["length"]) == 200


@pytest.mark.parametrize(
    ("player", "games", "least"), [("shrewd", 10_000, 0.8), ("mc:100", 1400, 0.78)]
)
def test_the_strong_players_are_strong(player, games, least):
    experiment = Deals(Setup(), (player, "greedy"))
    assert experiment.estimate(runner.run(experiment, games)).value > least
