import json
from pathlib import Path

import pytest

from podarki.solvers.cards import card_names, deck_of
from podarki.solvers.estimates import share
from podarki.solvers.khrest import numbered_deal
from podarki.solvers.khrest.shuffles import Shuffle

BATCH = ("khrest", "batch", "--jobs", 1)
TWO_SIDES = ("--deck", "A234:HD", "--rule", "sides=2")
UNSOLVABLE, EASY = "AD 3D 2D 4D 2H 3H 4H AH", "4H 3H 2H AH 4D 3D 2D AD"


def rows(cli, name):
    return [json.loads(line) for line in cli("runs", "export", name).out.splitlines()]


def test_numbered_deals_and_their_rows(cli):
    result = cli(*BATCH, "-n", 3, "--first", 2, "--deck", 8, "--optimal", "--keep-moves", "--json")
    summary = result.json
    assert result.status == 0
    assert [summary[key] for key in ("games", "solvable", "unsolvable", "unknown")] == [3, 3, 0, 0]
    assert summary["interval"] == list(share(3, 3).interval)
    assert summary["rules"] == {"aces": "strict", "sides": 4}
    assert summary["hardest"][0] == {"index": 1, "number": 3, "length": 12}
    assert cli("runs", "show", summary["run"], "--json", lang="ru").json == summary
    assert Path("results/runs.sqlite").exists()
    for row, length in zip(rows(cli, summary["run"]), (10, 12, 10), strict=True):
        assert row["deal"] == card_names(numbered_deal(row["index"] + 2, 8))
        assert (row["verdict"], row["length"]) == ("solvable", length)
        assert cli("khrest", "verify", *map(" ".join, (row["deal"], row["moves"])), "--json").json[
            "won"
        ]


@pytest.mark.parametrize(("lang", "words"), [("en", "Unsolvable: 2."), ("ru", "Не решаются: 2.")])
def test_deals_from_a_file(cli, lang, words):
    Path("мои.txt").write_text(f"Мои расклады\n1. {EASY}\n\n2. {UNSOLVABLE}\n", "utf-16")
    result = cli(*BATCH, *TWO_SIDES, "--from", "мои.txt", "--name", "a", lang=lang)
    assert result.status == 0
    assert words in result.out
    assert "Мои расклады" in result.err
    assert [row["verdict"] for row in rows(cli, "a")] == ["solvable", "unsolvable"]
    assert "moves" not in rows(cli, "a")[0]


@pytest.mark.parametrize("format", ["jsonl", "csv"])
def test_an_export_can_be_played_again(cli, format):
    cli(*BATCH, *TWO_SIDES, "-n", 12, "--keep-moves", "--name", "a")
    export = cli("runs", "export", "a", "--format", format).out
    cli(*BATCH, *TWO_SIDES, "--from", "-", "--keep-moves", "--name", "b", stdin=export)
    assert cli("runs", "export", "b", "--format", format).out == export


@pytest.mark.parametrize(
    ("bad", "words"), [(EASY[:-3], "Line 3: Missing"), ("4H 3X", "Line 3, column 4: '3X'")]
)
def test_a_bad_line_is_named_before_any_work(cli, bad, words):
    result = cli(*BATCH, *TWO_SIDES, "--from", "-", "--json", stdin=f"{EASY}\n\n{bad}\n{EASY}")
    assert (result.status, result.json["error"]["line"]) == (2, 3)
    assert words in result.err
    assert not Path("results").exists()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ((), "-n N"),
        (("-n", 0), "from 1 to"),
        (("-n", 1, "--first", 0), "no deal 0"),
        (("-n", 3, "--first", 10**20 - 2), f"no deal {10**20}"),
        (("-n", 1, "--from", "-"), "leave out"),
        (("--from", "deals"), "no file 'deals'"),
        (("--from", "-"), "no deals"),
        (("--precision", "nan"), "precision"),
        (("-n", 1, "--within", "9,x"), "'x'"),
        (("-n", 1, "--deck", "AK:HS", "--rule", "sides=3"), "no home"),
    ],
)
def test_bad_usage_stores_nothing(cli, options, words):
    result = cli(*BATCH, *options)
    assert (result.status, result.out) == (2, "")
    assert words in result.err
    assert not Path("results").exists()


def test_precision_and_the_share_within_a_length(cli):
    options = ("--precision", 0.07, "--within", "30,8", "--optimal", "--name", "a", "--json")
    summary = cli(*BATCH, "--deck", "A23:HD", "--rule", "sides=2", *options).json
    assert 0.05 < summary["interval"][1] - summary["interval"][0] <= 0.07
    lengths = [row["length"] for row in rows(cli, "a") if row["length"]]
    for limit, row in zip((8, 30), summary["within"], strict=True):
        wins = sum(length <= limit for length in lengths)
        assert (row["moves"], row["games"]) == (limit, wins)
        assert row["solvable_interval"] == list(share(wins, summary["games"]).interval)


def test_a_spent_budget_is_undecided(cli):
    result = cli(*BATCH, *TWO_SIDES, "--from", "-", "--node-limit", 5, stdin=UNSOLVABLE)
    assert "Undecided: 1." in result.out
    assert "0.00%–100.00%" in result.out


def test_asking_for_the_fewest_moves_gives_no_more_than_solve(cli):
    cli(*BATCH, "-n", 1, "--optimal", "--node-limit", 1000, "--name", "a")
    (row,) = rows(cli, "a")
    assert row["length"] == cli("khrest", "solve", "--deal", 1, "--json").json["length"] <= 220
    assert (row["optimal"], 36 < row["lower_bound"] < row["length"]) == (False, True)
    assert "Proved shortest: 0 of 1." in cli("runs", "show", "a").out


def test_a_sweep_says_how_many_lengths_are_proved(cli):
    result = cli(*BATCH, "-n", 2, "--optimal", "--node-limit", 1000, "--vary", "deck=8,24")
    heading, small, large = (line for line in result.out.splitlines() if "  " in line)
    assert all(words in heading for words in ("Moves found", "Lower bound", "Proved shortest"))
    assert ("2 of 2" in small, "0 of 2" in large) == (True, True)


def test_the_hardest_and_the_easiest_deals_are_those_of_rate(cli):
    summary = cli(*BATCH, "-n", 40, "--json").json
    assert (summary["hardest"][0]["number"], summary["easiest"][0]["number"]) == (23, 25)
    for deal, grade in (summary["hardest"][0], "Hard"), (summary["easiest"][0], "Easy"):
        rated = cli("khrest", "rate", "--deal", deal["number"]).out
        assert rated.startswith(f"{grade}: {deal['length']} moves.")


def test_listed_deals_are_rated_before_they_are_ranked(cli):
    deals = [" ".join(card_names(numbered_deal(number, 20))) for number in (1001, 1002, 1003)]
    summary = cli(*BATCH, "--from", "-", "--json", stdin="\n".join(deals)).json
    lengths = [cli("khrest", "rate", deal, "--json").json["length"] for deal in deals]
    assert [deal["length"] for deal in summary["easiest"]] == sorted(lengths)
    assert sorted(row["length"] for row in rows(cli, summary["run"])) != sorted(lengths)


def test_decks_as_people_shuffle_them(cli):
    def dealt(name, *options):
        result = cli(*BATCH, "-n", 2, "--deck", 12, "--name", name, *options)
        assert result.status == 0
        return [row["deal"] for row in rows(cli, name)]

    riffled = [card_names(Shuffle("riffle", 1).deal(deck_of(12), number)) for number in (1, 2)]
    assert dealt("a", "--shuffle", "riffle:1") == riffled
    assert dealt("b", "--shuffle", "riffle:1", "--seed", 2, "--blind") != riffled
    perfect = [card_names(numbered_deal(number, 12)) for number in (1, 2)]
    assert sorted(dealt("c", "--vary", "shuffle=riffle:1,perfect")) == sorted(riffled + perfect)
    assert "shuffle=riffle:1" in cli("runs", "show", "a").out
    assert {row["shuffle"] for row in rows(cli, "a")} == {"riffle:1"}
    for form in "csv", "parquet":
        assert cli("runs", "export", "c", "-o", f"c.{form}").status == 0
    assert "riffle:N" in cli(*BATCH, "-n", 1, "--shuffle", "pile").err
    assert cli(*BATCH, "--from", EASY, "--shuffle", "riffle:1").status == 2
