"""Players of one's own in stored runs: on every kind of worker, and never run unasked."""

import json
import os
import sqlite3
import sys
import time
from functools import partial
from pathlib import Path

import pytest

from podarki.analysis import runner
from podarki.analysis.khrendiki.experiments import Deals
from podarki.analysis.store import Store
from podarki.solvers import khrendiki
from podarki.solvers.records import PodarkiError
from tests.analysis.machines import Machines
from tests.cli.runs.test_disturbed_runs import exports, games_kept, playing
from tests.solvers.interface.tables import anything

SOURCE = """
import os, pathlib, time
pathlib.Path("loaded").touch()
print("loading")

def Play(view, rng):
    if os.path.exists("slowly"):
        pathlib.Path(f"{os.getpid()}.pid").touch()
        time.sleep(0.002)
    actions = view.legal_actions()
    return actions[rng.integers(len(actions))]

def raises(view, rng):
    return {}["key"]

def cheats(view, rng):
    return "resign"

def dies(view, rng):
    os._exit(7)

def hangs(view, rng):
    time.sleep(3600)

def writes(view, rng):
    os.write(1, b"noise")
    return Play(view, rng)

def nth(view, rng, place):
    return view.legal_actions()[place]
"""
DEALS = ("khrendiki", "batch", "--keep-moves", "--duplicate", "--players")
ONE_JOB = ("--jobs", 1)


@pytest.fixture(autouse=True)
def mine(cli):
    Path("Mine.py").write_text(SOURCE)


def is_running(pid):
    try:
        return "\nState:\tZ" not in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return False


@pytest.mark.skipif(sys.platform != "linux", reason="sends signals, and reads /proc")
def test_one_job_two_jobs_dask_and_kill_9_export_the_same_bytes(cli, tmp_path):
    batch = (*DEALS, "Mine.py:Play,greedy", "-n", 200)
    Path("slowly").touch()
    with playing(*batch, "--jobs", 2, "--name", "disturbed") as process:
        process.kill()
    children = [int(path.stem) for path in Path().glob("*.pid")]
    assert children
    assert process.pid not in children
    deadline = time.monotonic() + 30
    while any(map(is_running, children)):
        assert time.monotonic() < deadline, "a process outlived its parent"
        time.sleep(0.05)
    Path("slowly").unlink()
    assert 0 < games_kept() < 200
    assert cli("runs", "resume", "disturbed", "--trust-players", *ONE_JOB).status == 0

    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    with Machines(elsewhere) as machines:
        machines.add_workers(1)
        ways = {"a": ONE_JOB, "b": ("--jobs", 2), "c": ("--scheduler", machines.address)}
        for name, way in ways.items():
            assert cli(*batch, "--name", name, *way, "--json").json["games"] == 200
        failed = cli(*DEALS, "Mine.py:raises,greedy", "-n", 2, *ways["c"], "--json")
    assert exports(cli, "a") == exports(cli, "b") == exports(cli, "c") == exports(cli, "disturbed")
    assert (failed.status, failed.json["error"]["code"]) == (2, "player-raised")


@pytest.mark.parametrize(
    "command",
    [
        "khrendiki batch --players Mine.py:Play,greedy,Mine.py:Play --matches --deck 26",
        "khrendiki batch --vary player=Mine.py:Play,random --vary deck=24,28",
        "khrendiki tournament --players greedy,Mine.py:Play,random",
        "chess batch --variant v2 --duplicate --players greedy,Mine.py:Play",
        "khrest batch --blind --deck 8 --player Mine.py:Play",
    ],
)
def test_a_store_runs_no_code_unasked(cli, command):
    assert cli(*command.split(), "-n", 2, "--name", "a", *ONE_JOB, "--json").json["games"]
    # A changed file would be run anew, and leave its mark again.
    Path("loaded").unlink()
    Path("Mine.py").write_text(SOURCE + "\n")
    for reading in "show a", "export a -o rows.csv", "top a --by length", "compare a a", "list":
        assert "player" not in cli("runs", *reading.split()).err
    for going_on in "resume a", "extend a -n 4", "replay a --index 0":
        for flags, code in ([], "player-untrusted"), (["--trust-players"], "player-changed"):
            refused = cli("runs", *going_on.split(), *flags, "--json")
            assert (refused.status, refused.json["error"]["code"]) == (2, code)
    assert not Path("loaded").exists()

    Path("Mine.py").write_text(SOURCE)
    assert cli("runs", "replay", "a", "--index", 0, "--trust-players").status == 0
    assert cli("runs", "extend", "a", "-n", 4, "--trust-players", *ONE_JOB).status == 0
    assert cli(*command.split(), "-n", 4, "--name", "b", *ONE_JOB).status == 0
    assert exports(cli, "a") == exports(cli, "b")


@pytest.mark.parametrize("players", [[" Mine.py:Play", "greedy"], {"Mine.py:Play": 0, "greedy": 0}])
def test_a_name_written_into_a_store_is_not_run(cli, players):
    cli(*DEALS, "greedy,greedy", "-n", 2, "--name", "a", *ONE_JOB)
    with Store() as store:
        path, settings = store.path, store.run("a").experiment.as_json()
    database = sqlite3.connect(path)
    with database:
        database.execute(
            "UPDATE entries SET settings = ?", [json.dumps(settings | {"players": players})]
        )
    database.close()
    assert cli("runs", "show", "a").status == 0
    for going_on in "extend a -n 4", "resume a":
        assert "--trust-players" in cli("runs", *going_on.split()).err
    assert not Path("loaded").exists()


@pytest.mark.parametrize(
    ("name", "jobs", "message"),
    [
        ("Mine.py:raises", 1, "The player Mine.py:raises failed: KeyError: 'key' (line 14)."),
        ("Mine.py:cheats", 2, "Mine.py:cheats returned 'resign', which is not a legal action"),
        ("Mine.py:dies", 1, "The process that ran Mine.py:dies ended suddenly, with status 7."),
        ("Mine.py:play", 1, "Did you mean"),
        ("Mine.py:os", 1, "Mine.py has no function"),
        ("Mine.py", 1, "FILE.py:NAME"),
        ("other.py:Play", 1, "other.py is missing"),
        ("broken.py:Play", 1, "cannot be loaded: SyntaxError: '(' was never closed (line 2)."),
        ("no_such_module:Play", 1, "No module named 'no_such_module'"),
        ("mc:many", 1, "a number of simulations"),
    ],
)
def test_a_fault_stops_the_run_and_names_the_player(cli, name, jobs, message):
    Path("broken.py").write_text("\nprint(")
    result = cli(*DEALS, f"{name},greedy", "-n", 2, "--jobs", jobs)
    assert (result.status, result.out) == (2, "")
    assert message in " ".join(result.err.split())


def test_a_module_in_the_current_folder_will_do(cli, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("my_strategies.py").write_text(SOURCE)
    by_module, by_file = (
        cli(*DEALS, f"{place}:Play,greedy", "-n", 20, *ONE_JOB, "--json").json["players"][0]
        for place in ("my_strategies", "Mine.py")
    )
    assert by_module == by_file | {"name": "my_strategies:Play"}


def test_a_moved_folder_is_resumed(cli, tmp_path, monkeypatch):
    os.renames("Mine.py", "old/Mine.py")
    monkeypatch.chdir("old")
    cli(*DEALS, "Mine.py:Play,greedy", "-n", 2, "--name", "a", *ONE_JOB)
    (tmp_path / "old").rename(tmp_path / "new")
    assert cli("runs", "extend", "a", "-n", 4, "--trust-players", *ONE_JOB).status == 0


@pytest.mark.parametrize(
    "command",
    [
        "khrendiki odds --players Mine.py:Play,greedy -n 10",
        "khrendiki hint position.txt --players Mine.py:Play,greedy --simulations 5",
        "chess odds --players Mine.py:Play,greedy -n 10",
        "khrest odds --player Mine.py:Play --deck 8 -n 3",
    ],
)
def test_odds_and_hints_take_a_player_of_ones_own(cli, command):
    Path("position.txt").write_text("field: 7H 7D 7C / ? ? ? / ? ? ?; me: -; opponent: -")
    answer = cli(*command.split(), *ONE_JOB, "--json")
    assert answer.status == 0
    assert "Mine.py:Play" in json.dumps(answer.json)
    assert Path("loaded").exists()
    if command.startswith("khrendiki odds"):
        assert cli(*command.split(), "--jobs", 2, "--json").json == answer.json


def test_the_library_takes_callables():
    def nth(view, rng, place):
        return view.legal_actions()[place]

    setup, players = khrendiki.Setup(), (partial(nth, place=0), partial(nth, place=-1))
    with Store("runs.sqlite") as store:
        runs = [runner.start(store, Deals(setup, players), 9, jobs=jobs) for jobs in (1, 2)]
        assert list(store.records(runs[0])) == list(store.records(runs[1]))
        assert len(set(runs[0].experiment.players)) == 2
        with pytest.raises(PodarkiError, match="player-nameless"):
            runner.extend(store, runs[0].entry.name, 10, trust_players=True)

        named = runner.start(store, Deals(setup, (anything, "greedy")), 9, name="a", jobs=1)
        assert str(named.experiment.players[0]) == "tests.solvers.interface.tables:anything"
        assert runner.extend(store, "a", 10, jobs=1, trust_players=True).tally.games == 10


@pytest.mark.parametrize("table", ["khrendiki play --one-deal", "chess play --variant v2"])
def test_a_saved_game_runs_no_code_unasked(cli, table):
    begun = cli(*table.split(), "--players", "Mine.py:Play,human", "--save", "game.txt", "--json")
    assert begun.status == 0
    assert "--resume game.txt --trust-players" in begun.err
    resume = (*table.split()[:2], "--resume", "game.txt", "--json")
    assert cli(*resume, "--trust-players").json == begun.json

    Path("loaded").unlink()
    Path("Mine.py").write_text(SOURCE + "\n")
    assert cli(*resume).json["error"]["code"] == "player-untrusted"
    assert cli(*resume, "--trust-players").json["error"]["code"] == "player-changed"
    saved = Path("game.txt").read_text()
    Path("game.txt").write_text(saved.replace('"own_players"', '"forgotten"'))
    cli(*resume, stdin="undo")
    assert not Path("loaded").exists()


@pytest.mark.parametrize("table", ["khrendiki play --one-deal", "chess play --variant v2"])
def test_a_player_of_ones_own_plays_a_table_out_or_stops_it(cli, table):
    played = cli(*table.split(), "--players", "greedy,Mine.py:Play", "--json").json
    assert played.get("winners") or played["result"] != "*"
    failed = cli(*table.split(), "--players", "greedy,Mine.py:cheats")
    assert (failed.status, "Mine.py:cheats returned" in failed.err) == (2, True)


def test_two_versions_of_a_player_keep_their_own_settings(cli):
    source = "import settings\ndef bot(view, rng): return view.legal_actions()[settings.PLACE]"
    for folder, place in ("old", 0), ("new", -1):
        Path(folder).mkdir()
        Path(folder, "bot.py").write_text(source)
        Path(folder, "settings.py").write_text(f"PLACE = {place}")

    def wins(players):
        report = cli(*DEALS, players, "-n", 10, *ONE_JOB, "--json").json
        return [player["win_rate"] for player in report["players"]]

    in_one_file = wins("Mine.py:nth:place=0,Mine.py:nth:place=-1")
    assert wins("old/bot.py:bot,new/bot.py:bot") == in_one_file != [0.5, 0.5]


@pytest.mark.parametrize(
    "command",
    [
        "khrendiki odds -n 2 --players Mine.py:{},greedy --jobs 1 --time-limit 0.5",
        "chess odds -n 2 --players Mine.py:{},greedy --jobs 1 --time-limit 0.5",
        "khrest odds -n 2 --player Mine.py:{} --deck 8 --jobs 1 --time-limit 0.5",
    ],
)
def test_a_hanging_player_is_ended_by_the_time_limit(cli, command):
    answer = cli(*command.format("hangs").split(), "--json").json
    assert (answer["complete"], answer.get("games", answer.get("deals"))) == (False, 0)


@pytest.mark.parametrize(
    "command",
    [
        "khrendiki batch -n 2 --jobs 1 --players Mine.py:{},greedy",
        "khrest odds -n 1 --deck 8 --jobs 1 --player Mine.py:{}",
        "khrendiki play --one-deal --players Mine.py:{},greedy",
        "chess play --players Mine.py:{},greedy",
    ],
)
def test_a_player_can_neither_end_the_command_nor_spoil_its_output(cli, capfd, command):
    assert cli(*command.format("writes").split(), "--json").status == 0
    written = capfd.readouterr()
    assert (written.out, "noise" in written.err) == ("", True)
    ended = cli(*command.format("dies").split(), "--json")
    assert (ended.status, ended.json["error"]["code"]) == (2, "player-died")


def test_for_a_debugger_a_player_runs_in_this_process(cli):
    Path("slowly").touch()
    answer = cli(*DEALS, "Mine.py:Play,greedy", "-n", 2, *ONE_JOB, "--debug-players", "--json")
    assert answer.json["games"] == 2
    assert [path.stem for path in Path().glob("*.pid")] == [str(os.getpid())]


@pytest.mark.parametrize(
    "command",
    [
        "khrendiki batch --players greedy,Mine.py:nth:place=5",
        "khrest batch --blind --deck 8 --player Mine.py:nth",
    ],
)
def test_a_sweep_varies_a_players_parameter(cli, command):
    batch = (*command.split(), "-n", 1, *ONE_JOB, "--json")
    cells = cli(*batch, "--vary", "place=0,-1").json["cells"]
    names = [cell.get("player") or cell["players"][1]["name"] for cell in cells]
    assert names == ["Mine.py:nth:place=0", "Mine.py:nth:place=-1"]
    assert "unexpected keyword argument 'plaice'" in cli(*batch, "--vary", "plaice=0,1").err
    assert len(cli("runs", "list", "--json").json["runs"]) == 1
