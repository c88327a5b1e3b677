import json
import re
from pathlib import Path

import pytest

from podarki.analysis.experiment import MOST_GAMES
from podarki.analysis.goal import FINEST_PRECISION
from podarki.cli.runs.present import KeyFigure
from podarki.solvers.estimates import Estimate, share

KHRENDIKI, CHESS = ("khrendiki", "batch"), ("chess", "batch", "--players", "greedy,random")


def exported(cli, name):
    return list(map(json.loads, cli("runs", "export", name).out.splitlines()))


@pytest.mark.parametrize(
    ("players", "more", "decision"),
    [
        ("greedy,pips", (), "H1"),
        ("pips,greedy,greedy", (), "H0"),
        ("greedy,greedy", (), "H0"),
        ("greedy,pips", ("-n", 10), None),
    ],
)
def test_a_sequential_test_is_kept_with_its_run(cli, players, more, decision):
    batch = cli(*KHRENDIKI, "--players", players, "--sprt", "0,20", *more, "--json").json
    assert (batch["sprt"]["decision"], batch["duplicate"]) == (decision, True)
    low, high = batch["sprt"]["bounds"]
    assert (low < batch["sprt"]["llr"] < high) == (decision is None)
    assert cli("runs", "show", batch["run"], "--json").json == batch
    assert (decision or "ran out") in cli("runs", "show", batch["run"]).out


@pytest.mark.parametrize(("game", "middle"), [("khrendiki", "pips"), ("chess", "greedy")])
def test_a_tournament_rates_the_players_by_the_games_that_it_exports(cli, game, middle):
    best = "greedy" if game == "khrendiki" else "checker"
    players = f"{middle},random,{best}"
    found = cli(game, "tournament", "--players", players, "-n", 400, "--name", "t", "--json").json
    assert [rating["name"] for rating in found["ratings"]] == [best, middle, "random"]
    assert all(r["interval"][0] < r["elo"] < r["interval"][1] for r in found["ratings"])
    assert cli("runs", "show", "t", "--json").json == found

    def first_players_score(row):
        if game == "khrendiki":
            return (0 in row["winners"]) / len(row["winners"])
        white = {"1-0": 1, "0-1": 0}.get(row["result"], 0.5)
        return white if row["white"] == middle else 1 - white

    rows = exported(cli, "t")
    assert [row["index"] for row in rows] == list(range(1200))
    score = sum(first_players_score(row) for row in rows if row["pair"] == 0) / 400
    assert found["crosstable"][middle]["random"]["score"] == pytest.approx(score)
    assert found["crosstable"]["random"][middle]["score"] == pytest.approx(1 - score)
    assert cli("runs", "report", "t", "-o", "t.html", lang="ru").status == 0


@pytest.mark.parametrize(
    ("batch", "vary", "alone"),
    [
        (KHRENDIKI, "deck=24,52 mountain=100,auto", "--deck 52 --rule mountain=auto"),
        ((*CHESS, "--duplicate"), "pass=restricted,free player=random,checker",
         "--rule pass=free --players checker,random"),
        (("khrest", "batch", "--deck", 8), "aces=strict,wild first=1,7",
         "--rule aces=wild --first 7"),
    ],
)  # fmt: skip
def test_a_cell_of_a_sweep_is_the_batch_with_its_settings(cli, batch, vary, alone):
    varied = [word for each in vary.split() for word in ("--vary", each)]
    sweep = cli(*batch, "-n", 4, "--seed", 5, *varied, "--name", "sweep", "--json").json
    single = cli(*batch, "-n", 4, "--seed", 5, *alone.split(), "--name", "one", "--json").json
    *_others, last = sweep["cells"]
    settings = last.pop("settings")
    assert (len(sweep["cells"]), sweep["games"]) == (4, 16)
    assert {**last, "run": "one", "kind": single["kind"], "finished": True} == single
    for row, own in zip(exported(cli, "sweep")[3::4], exported(cli, "one"), strict=True):
        assert row.items() >= settings.items()
        assert all(row.get(f"game_{key}", row[key]) == value for key, value in own.items())
    assert cli("runs", "report", "sweep", "-o", "sweep.html").status == 0
    assert "--vary" in cli("runs", "list", "--json").json["runs"][0]["command"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((*CHESS, "--duplicate", "--same-colours"), "leave out --same-colours"),
        ((*CHESS, "--sprt", "10"), "not two leads"),
        ((*CHESS, "--sprt", "10,0"), "less than ELO1"),
        ((*CHESS, "--sprt", "0,10", "--precision", 0.1), "not both"),
        ((*CHESS, "--sprt", "0,10", "--vary", "variant=v1,v2"), "not for a sweep"),
        ((*CHESS, "--vary", "seed=1,2"), "It can change: bank, pass"),
        ((*CHESS, "--vary", "variant"), "--vary variant=V1,V2"),
        ((*CHESS, "--vary", "variant=v1,v3"), "'v3'"),
        ((*KHRENDIKI, "--vary", "deck=24,24"), "repeats"),
        ((*KHRENDIKI, "--vary", "deck=24,25"), "25"),
        ((*KHRENDIKI, "--vary", f"deck={','.join(map(str, range(2000)))}"), "1,000"),
        (("chess", "tournament", "--players", "greedy"), "2 to 32"),
        (("chess", "tournament", "--players", "greedy,random,Greedy"), "twice"),
        (("khrendiki", "tournament", "--players", "greedy,nobody"), "nobody"),
    ],
)
def test_bad_options_are_refused_before_any_run_is_made(cli, arguments, words):
    result = cli(*arguments, "-n", 4)
    assert (result.status, words in result.err) == (2, True), result.err
    assert cli("runs", "list", "--json").json["runs"] == []


def test_a_sweep_shows_every_key_figure_in_its_table_and_its_plots(cli, monkeypatch):
    def headlines(experiment, _tally):
        deck = experiment.setup.deck
        return [
            KeyFigure("Even", Estimate(0.5, (0.4, 0.6)), about=experiment.players[1]),
            KeyFigure("Own", Estimate(deck, (deck - 2, deck + 2)), False, experiment.players[0]),
            *[KeyFigure("Proved", "3 of 10")] * (deck == 24),
        ]

    monkeypatch.setattr("podarki.cli.khrendiki.batch.headlines", headlines)
    varied = ("--vary", "deck=24,36", "--vary", "player=pips,random")
    lines = cli(*KHRENDIKI, "-n", 1, *varied, "--name", "s").out.splitlines()
    header, first, *_others, last = (re.split("  +", line) for line in lines[2:7])
    assert header == ["deck", "player", "Even, greedy", "Own", "Proved"]
    assert first == ["24", "pips", "50.0% (40.0%–60.0%)", "pips: 24 (22–26)", "3 of 10"]
    assert last[3:] == ["random: 36 (34–38)", "–"]
    cli("runs", "report", "s", "-o", "s.html")
    page = Path("s.html").read_text(encoding="utf-8")
    assert re.findall('<img alt="(.*?)"', page) == ["Own", "Even, greedy"]
    assert "<td>3 of 10</td>" in page


@pytest.mark.parametrize(
    ("batch", "heading", "key"),
    [
        ((*KHRENDIKI, "--vary", "draw=open-field,any-time"), "first to act", "by_turn"),
        ((*CHESS, "--vary", "variant=v1,v2"), "White", "white_score"),
        (("khrest", "batch", "--deck", 8, "--vary", "aces=strict,wild"), "Proved", "optimal"),
    ],
)
def test_a_sweep_gives_the_first_movers_advantage_or_the_lengths_proved(cli, batch, heading, key):
    assert heading in cli(*batch, "-n", 2, "--name", "s").out.splitlines()[2]
    assert all(key in cell for cell in cli("runs", "show", "s", "--json").json["cells"])
    cli("runs", "report", "s", "-o", "s.md")
    assert heading in Path("s.md").read_text(encoding="utf-8")


def test_the_finest_precision_is_within_the_most_games():
    assert 2 * share(MOST_GAMES // 2, MOST_GAMES).half_width <= FINEST_PRECISION
