"""The benchmarks' machinery, on a toy area. Nothing here is timed."""

import ast
import importlib
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.benchmarks import harness
from tests.benchmarks.__main__ import AREAS
from tests.benchmarks.harness.worker import ROOT

TOY_AREA = """
import os
from podarki import solvers
from tests.benchmarks.measuring import Figure, measurement, podarki

VERSION = getattr(solvers, "TOY_VERSION", 6)

@measurement
def turns(quick):
    for _ in range(3):
        with open(os.environ["TOY_LOG"], "a") as log:
            log.write(str(VERSION))
        yield
    yield Figure("version", VERSION)

@measurement
def command(quick):
    yield Figure("toy command", podarki("--help") == "toy\\n")

@measurement
def newer_module(quick):
    import podarki.solvers.records
    yield Figure("newer", 1)

@measurement
def crash(quick):
    os._exit(1)
    yield
"""


@pytest.fixture
def measure(tmp_path, monkeypatch, capsys):
    """Runs the toy area against a toy commit: whether ours ran, and the words of each line."""
    repository = tmp_path / "repository"
    for layer in harness.LAYERS:
        (repository / layer).mkdir(parents=True)
        (repository / layer / "__init__.py").write_text("TOY_VERSION = 4")
    (repository / "cli" / "__main__.py").write_text("print('toy')")
    for command in "init", "add .", "-c user.name=toy -c user.email=toy commit -m toy":
        subprocess.run(["git", *command.split()], cwd=repository, capture_output=True, check=True)
    monkeypatch.setenv("PODARKI_CACHE", str(tmp_path / "cache"))
    unpacked = harness.unpack("HEAD", repository)
    (tmp_path / "toy_area.py").write_text(TOY_AREA)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("TOY_LOG", str(tmp_path / "log"))

    def run(*names):
        ran = harness.measure_area("toy_area", names, True, {"ours": None, "old": unpacked})
        return ran, [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]

    return run


def test_the_commits_take_turns_each_on_its_own_code(measure, tmp_path):
    assert measure("turns", "command") == (True, ["version 6 4 1.500", "toy command 0 1 0.000"])
    assert (tmp_path / "log").read_text() == "644664"


def test_an_earlier_commit_never_borrows_a_module_that_it_lacks(measure):
    ran, (figure, failure) = measure("newer-module")
    assert (ran, figure) == (True, "newer 1 -")
    assert re.match(r"newer-module failed on old: .*podarki\.solvers\.", failure)


def test_a_crash_is_reported(measure):
    ran, lines = measure("crash", "turns")
    assert not ran
    assert "turns failed on ours: its process has ended" in lines


def test_an_unknown_commit_is_refused():
    command = [sys.executable, "-m", "tests.benchmarks", "--against", "no-such-commit"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 2
    assert "cannot unpack no-such-commit" in done.stderr


def imports_in(source):
    return {
        (node.module, alias.name)
        for node in ast.parse(source).body
        if isinstance(node, ast.ImportFrom) and node.module.startswith(("podarki", "tests"))
        for alias in node.names
    }


def test_the_areas_that_compare_commits_load_with_only_public_names():
    """A measurement of something newer imports that by itself, and so fails alone."""
    manual = (ROOT / "docs" / "library.md").read_text(encoding="utf-8")
    public = imports_in("\n".join(re.findall(r"^>>> (from .*)", manual, re.MULTILINE)))
    for game in "khrest", "khrendiki", "chess":
        package = importlib.import_module(f"podarki.solvers.{game}")
        public |= {("podarki.solvers", game), *((package.__name__, n) for n in package.__all__)}
    # These simulate the statistics or judge the teaching, and time nothing.
    areas = set(AREAS) - {"comparisons", "tutor", "chess_tutor", "khrendiki_tutor"}
    paths = [ROOT / f"tests/benchmarks/{area}.py" for area in areas]
    used = set()
    for path in paths:  # The list grows by the other test modules that these import.
        for module, name in imports_in(path.read_text(encoding="utf-8")):
            if module.startswith("podarki"):
                used.add((module, name))
            elif (helper := Path(find_spec(module).origin)) not in paths:
                paths.append(helper)
    assert used
    assert used - public == set()
