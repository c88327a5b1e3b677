import csv
import io
import shlex
from pathlib import Path

import pytest

from podarki.analysis.khrendiki.experiments import Deals
from podarki.analysis.store import Store
from podarki.solvers.khrendiki import Setup
from tests.analysis.dice import Throws
from tests.analysis.test_runner import start_and_interrupt

BATCH = ("khrest", "batch", "--deck", "A23:HD", "--rule", "sides=2", "-n", 20, "--jobs", 1)
HOSTILE = '=1+1 <script>alert("x")</script>\'; DROP TABLE runs; --'


def test_list_show_and_delete(cli):
    assert "no runs" in cli("runs", "list").out
    assert list(Path().iterdir()) == []
    shown = cli(*BATCH).out
    cli(*BATCH, "--name", "второй")
    listed = cli("runs", "list", "--json").json["runs"]
    assert [(run["name"], run["games"]) for run in listed] == [("khrest-1", 20), ("второй", 20)]
    assert cli("runs", "show", "khrest-1").out == cli("runs", "resume", "khrest-1").out == shown
    assert cli("runs", "delete", "khrest-1").status == 0
    assert "khrest-1" not in cli("runs", "list").out
    assert "второй" in cli("серии", "список", lang="ru").out


def test_the_store_is_named_by_the_option_or_the_environment(cli, monkeypatch):
    monkeypatch.setenv("PODARKI_STORE", "theirs.db")
    cli(*BATCH, "--name", "a")
    cli(*BATCH, "--name", "b", "--store", "own/mine.db")
    assert [run["name"] for run in cli("runs", "list", "--json").json["runs"]] == ["a"]
    assert cli("runs", "show", "b", "--store", "own/mine.db").status == 0


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ((*BATCH, "--name", "first"), "is in use"),
        (("runs", "show", "frist"), "Did you mean 'first'?"),
        (("runs", "export", "first", "--format", "pgn", "-o", "notes.txt"), "PGN is for chess"),
        (("runs", "export", "first", "--format", "svg"), "jsonl, csv"),
        (("runs", "export", "first", "-o", "notes.txt"), "names no format"),
        (("runs", "report", "first", "-o", "results/runs.sqlite"), "the store itself"),
        (("runs", "export", "first", "--format", "csv", "-o", "/dev/full"), "the disk is full"),
        ((*BATCH, "--store", "notes.txt"), "not a store"),
    ],
)
def test_a_refusal_loses_nothing(cli, command, words):
    if "/dev/full" in command and not Path("/dev/full").exists():
        pytest.skip("this system has no /dev/full")
    Path("notes.txt").write_text("my notes")
    cli(*BATCH, "--name", "first")
    before = cli("runs", "export", "first").out
    result = cli(*command)
    assert result.status == 2
    assert words in result.err
    assert cli("runs", "export", "first").out == before
    assert Path("notes.txt").read_text() == "my notes"


def test_an_unfinished_run_is_shown_and_exported_as_such(cli):
    with Store() as store:
        start_and_interrupt(store, Throws(pause=0.0001))
    summary, export = cli("runs", "show", "a", "--json").json, cli("runs", "export", "a")
    assert not summary["finished"]
    assert len(export.out.splitlines()) == summary["games"]
    assert "unfinished" in export.err


def test_a_name_stays_text_in_a_spreadsheet(cli):
    cli(*BATCH, "--name", HOSTILE)
    [row] = csv.DictReader(io.StringIO(cli("runs", "list", "--csv").out))
    assert row["name"] == f"'{HOSTILE}"


@pytest.mark.parametrize(("lang", "viewport"), [("en", "desktop"), ("ru", "phone")])
def test_the_report_and_the_command_in_it(cli, open_page, lang, viewport):
    cli(*BATCH, "--name", HOSTILE, "--keep-moves", "--first=7")
    assert cli("runs", "report", HOSTILE, "-o", "report.html", lang=lang).status == 0
    page = open_page(Path("report.html"), viewport)
    assert page.inner_text("h1") == HOSTILE
    assert page.locator("script").count() == 0
    assert page.evaluate("[...document.images].map(plot => plot.naturalWidth > 0)") == [True] * 2
    assert cli(*shlex.split(page.inner_text("pre"))[1:], "--name", "again").status == 0
    assert cli("runs", "export", "again").out == cli("runs", "export", HOSTILE).out


def test_an_unfinished_run_says_so_first_wherever_it_is_shown(cli):
    with Store() as store:
        start_and_interrupt(store, Deals(Setup(2, 24), ("greedy", "pips")), 10**9, 1, jobs=1)
    cli("khrendiki", "batch", "-n", 4, "--deck", 24, "--name", "b")
    for command in ("show a", "top a", "compare b a", "export a"):
        shown = cli("runs", *command.split(), merged=True).out
        assert shown.startswith("Run 'a' is unfinished."), command
    assert not cli("runs", "top", "a", "--json").json["finished"]
    compared = cli("runs", "compare", "b", "a", "--json").json["runs"]
    assert [each["finished"] for each in compared] == [True, False]
    for format, later in {"html": "<table", "md": "|", "tex": "tabular"}.items():
        cli("runs", "report", "a", "-o", f"a.{format}")
        text = Path(f"a.{format}").read_text(encoding="utf-8")
        assert text.index("is unfinished") < text.index(later)
    cli("runs", "report", "a", "-o", "a.svg")
    assert "is unfinished" in Path("a.svg").read_text(encoding="utf-8")
