"""A verdict follows from the games, and from nothing else."""

from dataclasses import replace

import pytest

from podarki.analysis import runner
from podarki.analysis.chess import results as chess
from podarki.analysis.claims import Criterion, finding
from podarki.analysis.khrendiki import results as khrendiki
from podarki.analysis.khrest import results as khrest
from podarki.analysis.khrest.results import deals
from podarki.analysis.lab import Lab
from podarki.analysis.tally import Tally
from podarki.solvers.estimates import Estimate
from podarki.solvers.khrendiki.rules import Setup
from podarki.solvers.khrendiki.simulation import WHOLE
from tests.analysis.dice import Throws

CLAIMS = {claim.name: claim for game in (khrest, khrendiki, chess) for claim in game.CLAIMS}
GAMES = 10_000


@pytest.mark.parametrize(
    ("criterion", "interval", "verdict"),
    [
        (Criterion(above=0.5), (0.51, 0.6), "holds"),
        (Criterion(above=0.5), (0.5, 0.6), "undecided"),
        (Criterion(above=0.5), (0.4, 0.5), "fails"),
        (Criterion(above=0), (-0.1, 0.1), "undecided"),
        (Criterion(above=0), (-0.2, -0.1), "fails"),
        (Criterion(below=0.05), (0, 0.04), "holds"),
        (Criterion(below=0.05), (0, 0.06), "undecided"),
        (Criterion(below=0.05), (0.06, 0.1), "fails"),
        (Criterion(0.4, 0.6), (0.45, 0.55), "holds"),
        (Criterion(0.4, 0.6), (0.3, 0.7), "undecided"),
        (Criterion(0.4, 0.6), (0.55, 0.65), "undecided"),
        (Criterion(0.4, 0.6), (0.1, 0.3), "fails"),
        (Criterion(0.4, 0.6), (0.7, 0.9), "fails"),
    ],
)
def test_the_whole_interval_decides(criterion, interval, verdict):
    assert criterion.verdict(Estimate(sum(interval) / 2, interval)) == verdict


class Invented:
    """A lab in which each experiment comes out at the level that `outcome` gives it."""

    seed = 1

    def __init__(self, outcome):
        self.outcome = outcome

    def play(self, experiment, games):
        level, tally = self.outcome(experiment), Tally(GAMES)
        wins = round(GAMES * min(level, 1))
        tally.counts.update(dict.fromkeys(("solvable", "won", "wins", "raises"), wins))
        tally.counts.update({"won:0": wins * WHOLE, "losses": GAMES - wins, "checks": GAMES})
        tally.observe("length", [round(level), round(level) + 1] * 50)
        return tally


def _match_length(fixed, auto):
    def outcome(matches):
        setup: Setup = matches.setup
        return 5 if setup.seats == 2 else auto if setup.rules.mountain == "auto" else fixed

    return outcome


# What would bear each claim out, and what would refute it.
SCENARIOS = {
    "won-with-strict-aces": (lambda e: 0.9, lambda e: 0.1),
    "hard-with-strict-aces": (
        lambda e: 0.01 if e.rules.aces == "strict" else 0.5,
        lambda e: 0.5 if e.rules.aces == "strict" else 0.01,
    ),
    "advice-helps": (
        lambda e: 0.3 if e.player == "tidy:10" else 0.2,
        lambda e: 0.1 if e.player == "tidy:10" else 0.2,
    ),
    "passive-cannot-win": (lambda e: 0, lambda e: 0.01),
    "hunting-pays": (lambda e: 0.55, lambda e: 0.45),
    "mountain-by-players": (_match_length(20, 15), _match_length(15, 20)),
    "v1-is-luck": (lambda e: 0.55, lambda e: 0.9),
    "v2-rewards-skill": (
        lambda e: 0.9 if e.pairing.start.v2 else 0.8,
        lambda e: 0.7 if e.pairing.start.v2 else 0.8,
    ),
    "bank-beats-skill": (
        lambda e: 0.6 if e.pairing.player_banks[0] else 0.1,
        lambda e: 0.05 if e.pairing.player_banks[0] else 0.1,
    ),
    "blocking-is-too-dear": (lambda e: 0.99, lambda e: 0.5),
}


@pytest.mark.parametrize("name", CLAIMS)
def test_contrary_games_change_the_verdict(name):
    claim = CLAIMS[name]
    found = [finding("", claim, claim.experiment(Invented(each))) for each in SCENARIOS[name]]
    assert [each["verdict"] for each in found] == ["holds", "fails"]


def test_a_lab_is_the_ordinary_runner_at_its_seed_and_scale():
    told = []
    lab, throws = Lab(7, 0.1, 1, lambda *progress: told.append(progress)), Throws()
    tally = lab.play(throws, 1010)
    assert tally.as_json() == runner.run(replace(throws, seed=7), 102).as_json()
    assert told[-1] == (102, 102)
    assert lab.play(throws, 1010) is tally
    assert lab.play(throws, 1010, stream=1).as_json() != tally.as_json()
    assert lab.play(throws, 1).games == 2


def test_each_seed_has_its_own_deals_of_khrest():
    firsts = [deals(Lab(seed), 36).first for seed in (1, 2, 0, 2**63 - 1)]
    assert firsts[:2] == [1, 1_000_001]
    assert len(set(firsts)) == 4
