"""Players of one's own: their imports, their arguments, and their processes."""

import json
import os
import sys
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pytest

from podarki.solvers import plugins
from podarki.solvers.budget import Budget
from podarki.solvers.games import Roster
from podarki.solvers.interface import Driver, illegal_action
from podarki.solvers.plugins import on_all_cores, own_player
from podarki.solvers.processes import players_apart
from podarki.solvers.records import PodarkiError

NOBODY = Roster((), {}, pytest.fail)
TROUBLE = """
import os, sys

def bot(view, rng, does="nothing"):
    if does == "write":
        os.write(1, b"noise")
    if does == "exit":
        os._exit(7)
    while does == "hang":
        pass
    return int(rng.integers(10**9))
"""


class View:
    def legal_actions(self):
        return ["first"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("trouble.py").write_text(TROUBLE)


def write(folder, files):
    for name, text in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_text(text)


def answer(name):
    return own_player(name, NOBODY)(None, None)


@pytest.mark.parametrize(
    ("top", "body"),
    [
        ("import settings", "return settings.WHO"),
        ("", "import settings; return settings.WHO"),
        ("import importlib", "return importlib.import_module('settings').WHO"),
        ("import pack", "from pack.inner import WHO; return WHO"),
        ("", "import loose.part; return loose.part.WHO"),
        ("import sys; sys.path.insert(0, __file__[:-6] + 'loose')", "import part; return part.WHO"),
    ],
)
def test_each_player_has_its_own_imports(top, body, monkeypatch):
    for who in "old", "new", "host":
        files = dict.fromkeys(["settings.py", "pack/base.py", "loose/part.py"], f"WHO = {who!r}")
        files |= {"pack/__init__.py": "", "pack/inner.py": "from .base import WHO"}
        write(who, {**files, "bot.py": f"{top}\ndef bot(view, rng):\n    {body}"})
    monkeypatch.syspath_prepend(os.path.abspath("host"))
    import settings

    path = list(sys.path)
    assert [answer(f"{who}/bot.py:bot") for who in ["old", "new"] * 2] == ["old", "new"] * 2
    assert (sys.modules.pop("settings"), sys.path) == (settings, path)
    assert not {"pack", "pack.inner", "loose", "part"} & set(sys.modules)


def test_a_players_modules_keep_their_state_and_hide_nothing_installed():
    source = (
        "def bot(view, rng):\n import memory, numpy, colorsys\n memory.N += 1\n return memory.N"
    )
    hiding = dict.fromkeys(["numpy.py", "colorsys.py"], "1 / 0")
    write(".", {"bot.py": source, "memory.py": "N = 0", **hiding})
    assert [answer("bot.py:bot") for _ in range(2)] == [1, 2]


def test_a_name_may_give_arguments():
    write("c:", {"bot.py": "def bot(view, rng, **arguments): return arguments"})
    given = answer("c:/bot.py:bot:depth=2:noise=0.5:style=wild:book=")
    assert given == {"depth": 2, "noise": 0.5, "style": "wild", "book": ""}


def test_stored_settings_are_json_and_come_back_untrusted():
    settings = {"cells": [{"players": [own_player("trouble.py:bot", NOBODY), "greedy"]}]}
    plugins.load_if_trusted(settings, trusted=True)
    restored = plugins.with_untrusted_players(
        json.loads(json.dumps(plugins.with_sources(settings)))
    )
    assert restored["cells"] == settings["cells"]
    with pytest.raises(PodarkiError, match="player-untrusted"):
        restored["cells"][0]["players"][0](None, None)
    Path("trouble.py").write_text(TROUBLE + "\n")
    with pytest.raises(PodarkiError, match="player-changed"):
        plugins.load_if_trusted(restored, trusted=True)


def ask(does, budget=None, times=1, play=repr):
    driver = Driver([own_player(f"trouble.py:bot:does={does}", NOBODY)], 1, 5, budget)
    return [driver.ask(0, View(), play) for _ in range(times)]


def test_apart_a_player_cannot_hang_end_or_spoil_this_process(capfd):
    def refuse(action):
        raise illegal_action(action)

    here = ask("nothing", times=2)
    with players_apart():
        assert ask("write", times=2) == here
        with pytest.raises(PodarkiError, match=f"player-illegal: .* game=5, action='{here[0]}'"):
            ask("nothing", play=refuse)
        assert ask("hang", Budget(seconds=0.1)) == ["'first'"]
        with pytest.raises(PodarkiError, match="player-died"):
            ask("exit")
    assert capfd.readouterr() == ("", "noisenoise")


def test_apart_a_file_that_hangs_as_it_loads_is_given_up():
    Path("slow.py").write_text("while True: pass")
    player, budget = own_player("slow.py:bot", NOBODY), Budget(seconds=0.1)
    with players_apart(), on_all_cores(lambda task, _: task, [player], 1, budget) as call:
        assert (call(1), len(player.digest)) == (None, 64)


@pytest.mark.parametrize(("setting", "is_here"), [(nullcontext, True), (players_apart, False)])
def test_one_job_runs_here_unless_players_are_kept_apart(setting, is_here):
    player = own_player("trouble.py:bot", NOBODY)

    def job(seed, budget):
        return os.getpid(), player(None, np.random.default_rng(seed))

    with setting(), on_all_cores(job, [player], 1, Budget()) as call:
        process, number = call(3)
    assert (process == os.getpid(), number) == (is_here, np.random.default_rng(3).integers(10**9))
