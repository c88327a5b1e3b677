import csv
import io
import json

import numpy as np
import pyarrow.parquet
import pytest
from scipy import stats

from podarki.analysis.exploration import differences
from podarki.analysis.store import Store
from podarki.solvers.estimates import Estimate
from tests.analysis.inference.simulations import paired_coverage

BATCHES = {
    "solved": "khrest batch --deck 8 --first 5 --rule aces=wild --optimal",
    "blind": "khrest batch --deck 16 --blind --player casual:4",
    "deals": "khrendiki batch --players greedy,random,pips --deck 38 --rule ending=literal",
    "matches": "khrendiki batch --players greedy,pips --matches --rule mountain=auto --duplicate",
    "chess": "chess batch --players checker,greedy --variant v2 --player-banks 30,0 --duplicate",
    "tournament": "chess tournament --players greedy,random,checker --rule pass=free",
    "sweep": "khrendiki batch --vary deck=24,36 --vary mountain=60,auto --vary player=pips,random",
}
every_batch = pytest.mark.parametrize("batch", BATCHES)


def play(cli, batch, name, games, *more):
    words = BATCHES.get(batch, batch).split()
    result = cli(*words, "-n", games, "--name", name, "--json", "--seed", 7, *more)
    assert result.status == 0, result.err
    return result.json


def rows_of(cli, name):
    return list(map(json.loads, cli("runs", "export", name).out.splitlines()))


@every_batch
def test_an_extended_run_is_the_longer_run(cli, batch):
    play(cli, batch, "short", 3)
    whole = play(cli, batch, "long", 8)
    for _again in range(2):
        assert cli("runs", "extend", "short", "-n", 8, "--json").json == whole | {"run": "short"}
    assert rows_of(cli, "short") == rows_of(cli, "long")
    assert cli("runs", "list", "--json").json["runs"][0]["command"].endswith(" -n 8")
    fewer = cli("runs", "extend", "short", "-n", 2)
    assert (fewer.status, "already reached 8" in fewer.err) == (2, True)
    assert cli("runs", "show", "short", "--json").json["finished"]


def test_a_test_is_extended_until_it_decides_and_no_further(cli):
    play(cli, "khrendiki batch --players greedy,pips --sprt 0,20", "test", 10)
    extended = cli("runs", "extend", "test", "-n", 10**6, "--json").json
    assert (extended["sprt"]["decision"], extended["games"] < 10**4) == ("H1", True)
    assert "is decided" in cli("runs", "extend", "test", "-n", 10**7).err


def test_a_list_of_deals_cannot_be_extended_past_its_end(cli):
    cli("khrest", "batch", "--from", "-", "--name", "list", stdin="KD KC AD KH KS AS AH AC")
    assert "no more deals than 1" in cli("runs", "extend", "list", "-n", 2).err
    assert cli("runs", "show", "list", "--json").json["finished"]


@pytest.mark.parametrize(
    ("batch", "by", "measure"),
    [
        ("solved", "length", lambda row: row["length"]),
        ("blind", "length", lambda row: row["length"]),
        ("deals", "scores.1", lambda row: row["scores"][1]),
        ("matches", "scores", lambda row: max(max(deal["scores"]) for deal in row["deals"])),
        ("matches", "length", lambda row: len(row["deals"])),
        ("tournament", "length", lambda row: row["length"]),
        ("sweep", "margin", lambda row: abs(row["scores"][0] - row["scores"][1])),
    ],
)
def test_top_is_the_export_sorted(cli, batch, by, measure):
    play(cli, batch, "run", 20)
    rows = [row for row in rows_of(cli, "run") if measure(row) is not None]
    for sign, more in ((-1, ()), (1, ("--lowest",))):
        expected = sorted(rows, key=lambda row: sign * measure(row))[:5]
        found = cli("runs", "top", "run", "--by", by, "-n", 5, *more, "--json").json["games"]
        assert found == [{"value": measure(row), **row} for row in expected]
    assert cli("runs", "top", "run", "--by", by).status == 0
    assert "They can by: length" in cli("runs", "top", "run", "--by", "luck").err


def test_runs_of_khrest_are_paired_by_their_deals(cli):
    play(cli, "khrest batch --deck 8 --optimal", "seen", 12)
    play(cli, "khrest batch --deck 8 --first 5 --blind", "blind", 12)
    play(cli, "khrest batch --deck 8 --optimal --first 100", "others", 12)
    seen, blind = ([row["length"] for row in rows_of(cli, name)] for name in ("seen", "blind"))
    found = cli("runs", "compare", "seen", "blind", "--json").json
    expected = stats.ttest_rel(seen[4:], blind[:8]).confidence_interval()
    assert (found["paired"], found["interval"]) == (True, pytest.approx(tuple(expected)))
    assert found["difference"] == pytest.approx(np.mean(seen[4:]) - np.mean(blind[:8]))
    assert (
        found["difference"]
        < 0
        < cli("runs", "compare", "seen", "seen", "--json").json["interval"][1]
    )
    assert not cli("runs", "compare", "seen", "others", "--json").json["paired"]


@pytest.mark.parametrize(
    ("game", "strong", "weak"), [("khrendiki", "greedy", "pips"), ("chess", "greedy", "random")]
)
def test_the_difference_is_of_the_first_players_scores(cli, game, strong, weak):
    def score(name, player, *more):
        batch = f"{game} batch --players {player},greedy --duplicate"
        found = play(cli, batch, name, 2000, *more)
        return found["score"] if game == "chess" else found["players"][0]["win_rate"]

    gap = score("a", strong) - score("b", weak)
    score("c", weak, "--seed", 8)
    paired, apart = (cli("runs", "compare", "a", other, "--json").json for other in "bc")
    assert (paired["paired"], apart["paired"]) == (True, False)
    assert 0 < paired["interval"][0] < paired["difference"] == pytest.approx(gap)
    assert "may be nought" in cli("runs", "compare", "a", "a").out


def test_what_cannot_be_compared_is_named(cli):
    for batch in ("deals", "chess", "sweep"):
        play(cli, batch, batch, 2)
    assert "different games" in cli("runs", "compare", "deals", "chess").err
    assert "is a sweep" in cli("runs", "compare", "deals", "sweep").err


@pytest.mark.parametrize(("games", "better", "worse"), [(30, 0.06, 0.0), (500, 0.15, 0.1)])
def test_paired_intervals_cover(games, better, worse):
    assert paired_coverage(np.random.default_rng(1), 4000, games, better, worse) > 0.94


@pytest.mark.parametrize("batch", ["blind", "chess", "sweep"])
def test_every_format_and_the_frame_say_how_the_games_were_played(cli, batch):
    summary = play(cli, batch, "run", 6)
    cell = summary.get("cells", [summary])[0]
    rows = rows_of(cli, "run")
    assert (rows[0]["seed"], rows[0]["rules"]) == (7, cell["rules"])
    table = list(csv.DictReader(io.StringIO(cli("runs", "export", "run", "--format", "csv").out)))
    assert (list(table[0]), json.loads(table[0]["rules"])) == (list(rows[0]), cell["rules"])
    assert cli("runs", "export", "run", "-o", "run.parquet").status == 0
    assert pyarrow.parquet.read_table("run.parquet").column_names == list(rows[0])
    with Store() as store:
        frame = store.frame("run")
    assert frame.to_dict("records") == rows


@pytest.mark.parametrize(
    ("high", "end", "verdict"),
    [(-0.04, "-0.04)", "is not nought"), (0.04, "+0.04)", "may be nought")],
)
def test_the_ends_that_are_printed_agree_with_the_verdict(cli, monkeypatch, high, end, verdict):
    play(cli, "solved", "a", 2)
    mean, gap = Estimate(10, (5, 15)), Estimate(-4, (-8, high))
    found = differences.Comparison("length", mean, mean, gap, True, (2, 2), (0, 0))
    monkeypatch.setattr(differences, "compare", lambda *_: found)
    shown = cli("runs", "compare", "a", "a").out
    assert (end in shown, verdict in shown) == (True, True)
