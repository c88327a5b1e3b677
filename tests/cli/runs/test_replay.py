import json
from itertools import product
from pathlib import Path

import pytest

from tests.cli.runs.test_explore import every_batch, play, rows_of


@every_batch
def test_a_game_replays_from_the_store_and_from_its_export(cli, batch):
    play(cli, batch, "bare", 4)
    play(cli, batch, "kept", 4, "--keep-moves")
    expected = rows_of(cli, "kept")[3]
    for name in ("bare", "kept"):
        cli("runs", "export", name, "-o", "rows.jsonl")
        for source in ([name], ["--from", "rows.jsonl"]):
            found = cli("runs", "replay", *source, "--index", 3, "--json").json
            assert (found.pop("played_again"), found.pop("run")) in {
                (name == "bare", run) for run in (name, None)
            }
            assert found == expected
    shown = cli("runs", "replay", "bare", "--index", 3, "--html", "game.html", lang="ru")
    assert (shown.status, shown.out.count("\n") > 3) == (0, True)
    assert "<html" in Path("game.html").read_text(encoding="utf-8")
    assert "no game with index 99" in cli("runs", "replay", "bare", "--index", 99).err


# These keys only name the players, or say how the game came about.
NAMES = {"players", "player", "white", "black"}
PROVENANCE = {"index", "seed", "duplicate", "node_limit", "memory_limit", "optimal", "lower_bound"}
PROVENANCE |= {"effort", "optimal_asked"}


@pytest.mark.parametrize(
    "batch", ["solved", "blind", "deals", "chess batch --players greedy,checker"]
)
@pytest.mark.parametrize("kept", [(), ("--keep-moves",)])
def test_a_damaged_row_is_refused_in_words(cli, batch, kept):
    def replay(**damage):
        return cli("runs", "replay", "--from", "-", stdin=json.dumps(row | damage))

    play(cli, batch, "run", 2, *kept)
    row = rows_of(cli, "run")[0]
    sound = replay()
    assert sound.status == 0
    needless = PROVENANCE | NAMES if kept else {"duplicate", "players"}
    for key, value in product(row, (None, "mine.py:play", -1, [[]], {"a": 1})):
        result = replay(**{key: value})
        if result.status == 0 and (key in needless or value == row[key]):
            assert result.out == sound.out or key in NAMES, (key, value)
        else:
            assert (result.status in (1, 2), result.err[:7]) == (True, "Error: "), (key, value)
    if not kept and batch not in ("solved", "blind"):  # These draw no lots.
        assert "differently" in replay(seed=8).err


def test_khrendikis_own_replay_needs_no_rules_retyped(cli):
    play(cli, "deals", "run", 3, "--keep-moves")
    cli("runs", "export", "run", "-o", "rows.jsonl")
    result = cli("khrendiki", "replay", "rows.jsonl", "--index", 2)
    assert (result.status, "pips" in result.out) == (0, True)


def test_a_file_cannot_have_a_player_loaded(cli):
    Path("mine.py").write_text("open('ran', 'w').close()\nplay = print\n")
    play(cli, "deals", "run", 1)
    row = json.dumps(rows_of(cli, "run")[0] | {"players": ["mine.py:play", "greedy", "pips"]})
    result = cli("runs", "replay", "--from", "-", "--trust-players", stdin=row)
    assert (result.status, "never trusted" in result.err, Path("ran").exists()) == (2, True, False)


PLAYERS = """
import random

def steady(view, rng):
    return view.legal_actions()[0]

def wayward(view, rng):
    return random.SystemRandom().choice(view.legal_actions())
"""


@pytest.mark.parametrize("command", ["replay run", "extend run -n 9 --jobs 1"])
def test_a_game_that_differs_is_blamed_on_the_player_that_is_not_repeatable(cli, command):
    Path("mine.py").write_text(PLAYERS)
    play(cli, "khrendiki batch --players mine.py:steady,mine.py:wayward --matches", "run", 1)
    result = cli("runs", *command.split(), "--trust-players")
    assert (result.status, "mine.py:wayward does not play as before" in result.err) == (2, True)
    assert "steady" not in result.err
    assert "solver" not in result.err
