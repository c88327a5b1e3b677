"""A balance, and the rows for a frame, each against a plain count from the exported games."""

import csv
import io
import json
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow.parquet
import pytest

from podarki.analysis.chess.experiments import game_of_row
from podarki.analysis.designs.balance import fairest
from podarki.analysis.designs.cells import cell_record
from podarki.analysis.khrendiki.experiments import deals_of
from podarki.analysis.store import Store
from podarki.solvers import khrendiki, khrest
from podarki.solvers.estimates import Estimate
from tests.cli.runs.test_explore import every_batch, play, rows_of

NUMBERS = {letter: number for number, letter in enumerate("pnbrq", 1)}


def course_of(row):
    """The standings, the shares of the win, and who began."""
    if "rolls" in row:
        game = game_of_row(row)
        boards = [position.fen.split()[0] for position in game.positions[:-1]]
        sides = [(board.swapcase(), board) for board in boards]
        material = [[sum(NUMBERS.get(man, 0) for man in men) for men in both] for both in sides]
        white = 0.5 if game.score is None else game.score
        return material, [white, 1 - white], game.start.side
    deals, winners = deals_of(row, ()), row["winners"]
    standings = [after.scores for _, _, after in deals[0].steps()]
    if "deals" in row:
        match, standings = khrendiki.Match.at(deals[0].setup), []
        for deal in deals:
            match = match.after(deal.scores, deal.outright)
            standings.append(match.totals)
    shares = [(seat in winners) / len(winners) for seat in range(deals[0].seats)]
    return standings, shares, deals[0].first


@pytest.mark.parametrize(
    "command",
    [
        "khrendiki balance --players greedy,random --vary seats=2,3 --deck 26",
        "khrendiki balance --players greedy,pips --vary цель=777,333 --deck 24",
        "chess balance --players greedy,random --vary variant=v1,v2 --rule price=50",
    ],
)
def test_a_balance_says_what_its_games_do(cli, command):
    bare = play(cli, command, "bare", 6)
    found = play(cli, command, "kept", 6, "--keep-moves")
    assert bare["cells"] == found["cells"]
    rows = list(map(cell_record, rows_of(cli, "kept")))
    for at, cell in enumerate(found["cells"]):
        plain = {"first_to_act": [], "length": [], "draws": [], "lead_changes": [], "skill": []}
        for row in rows[2 * at :: 4]:
            assert (row["meeting"], len(set(row["players"]))) == ("equal", 1)
            standings, shares, first = course_of(row)
            led = [now for now in [*standings, shares] if list(now).count(max(now)) == 1]
            changes = sum(before != after for before, after in pairwise(map(np.argmax, led)))
            assert row["lead_changes"] == changes
            figures = shares[first], len(standings), max(shares) < 1, changes
            for values, figure in zip(plain.values(), figures, strict=False):
                values.append(figure)
        for row in rows[2 * at + 1 :: 4]:
            plain["skill"].append(course_of(row)[1][row.get("black") == "greedy"])
        for name, values in plain.items():
            low, high = cell[name]["interval"]
            assert low <= cell[name]["value"] == pytest.approx(np.mean(values))
            assert cell[name]["value"] <= high
    assert (cell["unit"] == "deals") == ("target" in cell["settings"]) == ("цель" in command)
    assert cli("runs", "extend", "bare", "-n", 8, "--json").json["cells"][0]["games"] == 8
    assert cli("runs", "replay", "bare", "--index", 3).status == 0


def test_a_balance_of_one_set_of_rules_has_its_page(cli):
    shown = cli("khrendiki", "balance", "--players", "greedy,random", "--name", "a", lang="ru")
    assert (shown.status, "4\xa0000" in shown.out) == (0, True)
    assert cli("runs", "show", "a", "--json").json["cells"][0]["settings"] == {}
    assert cli("runs", "report", "a", "-o", "a.html").status == 0
    assert Path("a.html").read_text(encoding="utf-8").count("<img") == 5
    assert "two players" in cli("chess", "balance", "--players", "greedy").err


def test_the_fairest_is_nearest_to_an_equal_share():
    def profile(seats, first):
        return {
            "players": [""] * seats,
            "first_to_act": Estimate(first, (first - 0.01, first + 0.01)),
        }

    profiles = [profile(2, 0.42), profile(2, 0.52), profile(4, 0.245), profile(4, 0.5)]
    assert fairest(profiles) == [2, 1]


@every_batch
def test_flat_rows_and_decisions_hold_what_the_games_do(cli, batch):
    play(cli, batch, "run", 1, "--keep-moves")
    games = rows_of(cli, "run")
    sheets = {}
    for rows in "flat", "decisions":
        export = ("runs", "export", "run", "--rows", rows)
        sheets[rows] = sheet = list(map(json.loads, cli(*export).out.splitlines()))
        lines = list(csv.DictReader(io.StringIO(cli(*export, "--format", "csv").out)))
        assert cli(*export, "-o", "rows.parquet").status == 0
        table = pyarrow.parquet.read_table("rows.parquet")
        with Store() as store:
            frame = store.frame("run", rows)
        assert set(sheet[0]) == set(lines[0]) == set(table.column_names) == set(frame)
        assert len(sheet) == len(lines) == len(table) == len(frame)
    for game, flat in zip(games, sheets["flat"], strict=True):
        for name in {"scores", "totals", "players", "end_banks"} & set(game):
            assert [flat[f"{name}_{seat}"] for seat in range(len(game[name]))] == game[name]
        assert [seat for seat in range(8) if flat.get(f"won_{seat}")] == game.get("winners", [])
        assert all(flat[f"rules_{name}"] == value for name, value in game["rules"].items())
        decisions = [each for each in sheets["decisions"] if each["index"] == game["index"]]
        assert [each["decision"] for each in decisions] == list(range(len(decisions)))
        actions = [each["action"] for each in decisions if each.get("phase", "action") == "action"]
        played = [
            action for deal in game.get("deals", [game]) for action in deal.get("actions", [])
        ]
        played += [roll["action"] for roll in game.get("rolls", [])] + game.get("moves", [])
        assert actions == played
        bids = [bid for roll in game.get("rolls", []) for bid in roll["bids"]]
        sums = [each["action"].split() for each in decisions]
        assert [int(words[1]) for words in sums if words[0] in ("bid", "offer")] == bids


def test_flat_rows_name_the_rules_that_an_export_implies(cli):
    play(cli, "khrendiki batch --players greedy,random --vary triad=5,7", "run", 1)
    with Store() as store:
        frame = store.frame("run", "flat")
    assert (frame.rules_triad.tolist(), frame.rules_target.tolist()) == ([5, 7], [777, 777])


def test_a_decision_shows_only_what_its_seat_saw(cli):
    play(cli, "khrendiki batch --players greedy,random", "deal", 1, "--keep-moves")
    play(cli, "blind", "blind", 1, "--keep-moves")
    with Store() as store:
        deal, blind = (store.frame(name, "decisions") for name in ("deal", "blind"))
    for decision in deal.itertuples():
        actions = list(map(str, khrendiki.read_position(decision.position).legal_actions()))
        assert (decision.action in actions, len(actions)) == (True, decision.choices)
    assert deal.groupby("seat").gain.sum().tolist() == rows_of(cli, "deal")[0]["scores"]
    assert len(khrest.read_seen(blind.position[0], 16).unseen) == 15


def test_decisions_need_the_moves(cli):
    play(cli, "chess", "bare", 2)
    refused = cli("runs", "export", "bare", "--rows", "decisions", "-o", "rows.csv")
    assert (refused.status, "--keep-moves" in refused.err) == (2, True)
    assert not Path("rows.csv").exists()


@pytest.mark.parametrize(
    ("command", "is_idle"),
    [
        ("khrendiki batch --vary target=333,777", True),
        ("khrendiki batch --vary target=333,777 --matches", False),
        ("chess batch --players greedy,random --vary price=50,200", True),
        ("chess batch --players greedy,random --vary price=50,200 --vary variant=v1,v2", False),
    ],
)
def test_a_varied_rule_that_cannot_act_is_named(cli, command, is_idle):
    result = cli(*command.split(), "-n", 2)
    assert (result.status, "changes nothing" in result.err) == (0, is_idle)
