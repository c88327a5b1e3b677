"""Runs the examples of the READMEs, of docs/ and of the source's docstrings.

In a page:

- `>>>` examples are doctests, which share their names from the top of the page down.
- A `console` block is a session. The page's sessions share one empty folder. A command follows
  `$ `, and may go on after `\\` or hold a here-document. Below it stands all that it prints, on
  standard output and error; `...` stands for anything, and the amount of white space is free.
  A command with nothing below it may print anything, but must exit with 0.
- Below `play`, `coach`, `sheet` or `referee`, what follows each prompt's `> ` is typed in.
- Other blocks, such as `sh`, are not run: use them for what is slow, or installs.
"""

import doctest
import importlib
import os
import re
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import click
import pytest

from podarki.cli.main import podarki
from podarki.solvers.games import GAMES
from tests.cli.running import run_in_process

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("results/*.md")])
MODULES = [
    ".".join(["podarki", *path.relative_to(ROOT).with_suffix("").parts]).removesuffix(".__init__")
    for layer in ("solvers", "analysis", "cli")
    for path in sorted((ROOT / layer).rglob("*.py"))
    if re.search(r"^\s*>>> ", path.read_text(encoding="utf-8"), re.MULTILINE)
]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE

SESSION = re.compile(r"^```console\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"[^\n]*<<-? ?'?(\w+)'?[^\n]*\n.*?^\1$|(?:[^\n]*\\\n)*[^\n]*", re.M | re.S)
INTERACTIVE = {"play", "coach", "sheet", "referee", "играть", "тренер", "счёт", "банкир"}
TYPED = re.compile(r"^(?:[^\s>][^>\n]*)?(?<![-=])> (.+)$", re.MULTILINE)
# Whether these lines come depends on the cache and on the machine's speed.
PASSING_LINES = re.compile(r"^(?:Compiling for|Идёт компиляция|\d+ [sс]: ).*\n", re.MULTILINE)


@dataclass
class Example:
    command: str
    shown: str

    def run(self):
        """The exit status and all the output. A bare `podarki` runs here, to load kernels once."""
        unquoted = re.sub(r"'[^']*'|\"[^\"$]*\"|\\\n", "", self.command)
        if self.command.startswith("podarki") and not re.search(r"[|<>;&$*\n]", unquoted):
            arguments = shlex.split(self.command.replace("\\\n", " "), comments=True)[1:]
            typed = TYPED.findall(self.shown) if INTERACTIVE & set(arguments) else []
            result = run_in_process(*arguments, stdin="\n".join(typed), merged=True)
            return result.status, result.out
        shell = subprocess.run(
            ["bash", "-o", "pipefail", "-c", self.command],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        return shell.returncode, shell.stdout

    def fault(self):
        status, output = self.run()
        output = PASSING_LINES.sub("", output)
        if self.shown.strip():
            right = doctest.OutputChecker().check_output(self.shown, output, FLAGS)
        else:
            right = status == 0
        if right and "Traceback (most recent" not in output:
            return None
        return (
            f"$ {self.command}\n--- shown:\n{self.shown}--- got, status {status}:\n{output[:4000]}"
        )


def examples_in(page):
    for session in SESSION.findall(page):
        before, *entries = re.split(r"^\$ ", session, flags=re.MULTILINE)
        assert not before.strip(), f"a console block starts with '$ ', not with {before[:40]!r}"
        for entry in entries:
            command = COMMAND.match(entry)[0]
            yield Example(command, entry[len(command) + 1 :])


def pages_with(mark):
    pages = [page for page in PAGES if mark in page.read_text(encoding="utf-8")]
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("PODARKI_GAMES", "games")
    monkeypatch.setenv("LANGUAGE", "en")
    monkeypatch.setenv("PYTHONUTF8", "1")
    monkeypatch.delenv("PODARKI_STORE", raising=False)


@pages_with("```console")
def test_console_sessions(page):
    faults = [example.fault() for example in examples_in(page.read_text(encoding="utf-8"))]
    if any(faults):
        pytest.fail("\n\n".join(filter(None, faults)), pytrace=False)


@pages_with(">>> ")
def test_doctests_of_pages(page):
    text = re.sub(r"^```.*", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE)
    test = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    assert doctest.DocTestRunner(optionflags=FLAGS, verbose=False).run(test).failed == 0


@pytest.mark.parametrize("name", MODULES)
def test_doctests_of_modules(name):
    results = doctest.testmod(importlib.import_module(name), optionflags=FLAGS, verbose=False)
    assert (results.failed, bool(results.attempted)) == (0, True)


def anchors_of(page):
    """The anchors that GitHub gives to the page's headings."""
    prose = re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)
    headings = re.findall(r"^#+ (.+)", prose, flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(link, page):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


@pages_with("](")
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!\w+:)([^)\s]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not leads_somewhere(link, page)] == []


def test_the_readme_lists_every_page():
    readmes = "".join(page.read_text(encoding="utf-8") for page in ROOT.glob("README*.md"))
    pages = [f"docs/{page.name}" for page in ROOT.glob("docs/*.md")]
    assert [page for page in pages if f"]({page})" not in readmes] == []


def test_the_index_lists_every_command():
    by_game, others = (ROOT / "docs/commands.md").read_text(encoding="utf-8").split("| For |")
    listed = set(re.findall(r"`([a-z ]+)`", others))
    for row in re.findall(r"^\| [a-z].*", by_game, flags=re.MULTILINE):
        for game, cell in zip(GAMES, row.split("|")[2:-1], strict=True):
            listed.update(f"{game} {name}" for name in re.findall(r"`(\w+)`", cell))
    context, commands = click.Context(podarki), set()
    for name in podarki.list_commands(context):
        command = podarki.get_command(context, name)
        within = command.list_commands(context) if isinstance(command, click.Group) else [""]
        commands.update(f"{name} {inner}".strip() for inner in within)
    assert listed == commands


@pytest.mark.parametrize(
    ("session", "right"),
    [
        ("$ podarki khrest deal --deal 1\nJD 9H ...\n", True),
        ("$ podarki khrest deal --deal 1\n9H JD ...\n", False),
        ("$ podarki khrest deal \\\n    --deal 1\n", True),
        ("$ podarki khrest deal\n", False),
        ("$ podarki khrest play --deck 8\n...\n1> e\nKD-E; KC is turned\n...\n", True),
        ("$ cat > note <<'END'\none\nEND\n$ cat note\none\n", True),
        ("$ echo one\ntwo\n", False),
    ],
)
def test_the_checker_tells_right_from_wrong(session, right):
    faults = [example.fault() for example in examples_in(f"```console\n{session}```")]
    assert (not any(faults)) == right
