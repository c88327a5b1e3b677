"""The program as a whole: finding one's way, terminals and pipes, and how it ends."""

import os
import re
import shlex
import signal
import subprocess
import sys

import click
import pytest

from podarki.cli import main
from podarki.cli.commands import Group, Subcommand, command
from podarki.cli.document import Prose
from podarki.cli.language import _catalogue
from podarki.cli.main import FIRST_STEPS
from podarki.cli.render.terminal import show
from podarki.cli.searching import searching
from podarki.solvers.kernels import clock
from podarki.solvers.records import record

PROGRAM = [sys.executable, "-m", "podarki.cli"]
ENGLISH = {**os.environ, "LANGUAGE": "en"}
ILLEGAL = ("khrest", "verify", "--deal", 1, "JD-N 9H-N")


def commands_under(group, path=()):
    yield path, group
    for name in group.list_commands(None) if isinstance(group, Group) else ():
        yield from commands_under(group.get_command(None, name), (*path, name))


COMMANDS = dict(commands_under(main.podarki))
every_command = pytest.mark.parametrize("path", COMMANDS, ids=lambda path: " ".join(path))


def parse_names(line):
    """Fail unless the line names a command, and only options that it has."""
    words = shlex.split(re.split(r"\s[|<>]|\)", line.rpartition("podarki ")[2])[0])
    words = words[2:] if words[0] == "--lang" else words
    found = main.podarki
    while isinstance(found, Group) and words and not words[0].startswith("-"):
        found = found.get_command(None, words.pop(0))
        assert found is not None, line
    known = {"--help", *(name for option in found.params for name in option.opts)}
    assert {word for word in words if re.fullmatch("--?[a-z][a-z-]*", word)} <= known, line


@pytest.fixture
def run_function(cli, monkeypatch):
    """Runs a function as a command."""

    def run(function, **how):
        trial = command("podarki trial", name="trial")(function)
        monkeypatch.setattr(main, "trial", trial, raising=False)
        monkeypatch.setitem(main.podarki._by_word, "trial", Subcommand("trial", "", "main", ""))
        return cli("trial", **how)

    return run


def test_the_program_alone_shows_what_to_try(cli):
    assert "podarki khrest solve --deal 1" in cli().out
    assert "С чего начать" in cli("--lang", "ru").out


@pytest.mark.parametrize("line", [line for line, _purpose in FIRST_STEPS])
def test_the_first_steps_exist(line):
    parse_names(line)


@every_command
def test_help_has_a_true_example(cli, path):
    result = cli(*path, "--help")
    assert result.status == 0
    assert COMMANDS[path].examples
    for example in COMMANDS[path].examples:
        assert example in result.out
        parse_names(example)


@every_command
def test_help_is_all_in_russian(cli, path):
    found = COMMANDS[path]
    options = [option for option in found.params if isinstance(option, click.Option)]
    texts = [
        found.summary,
        *filter(None, [found.help]),
        *(option.help for option in options if not option.hidden),
    ]
    russian = _catalogue("ru")
    assert [text for text in texts if russian.gettext(text) == text] == []
    assert cli("--lang", "ru", *path, "-h").out.startswith("Вызов:")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("khrset", "Did you mean 'khrest'?"),
        ("khrest slove", "Did you mean 'solve'?"),
        ("solve", "Did you mean 'khrest solve'?"),
        ("khrest solve --optimla", "--optimal"),
        ("khrest rules --lang ru --jsno", "Может быть"),
        ("--lang ru хрест решыть", "Может быть, «решить»?"),
        ("--lang ru khrest solve --effort x", "не подходит"),
        ("--lang ru khrest solve --deal", "нужно значение"),
        ("--lang ru khrest solve --jobs 0", "выходит за пределы"),
        ("--lang ru khrest solve --optimla", "Может быть"),
        ("--lang fr", "'en', 'ru'"),
    ],
)
def test_a_mistyped_command_line_is_helped(cli, arguments, said):
    result = cli(*arguments.split())
    assert (result.status, result.out) == (2, "")
    assert said in result.err


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("khre", ["khrest", "khrendiki"]),
        ("хрест ре", ["решить"]),
        ("khrest solve --opt", ["--optimal"]),
        ("khrest solve --rule aces", ["aces=strict", "aces=wild"]),
    ],
)
def test_completion_in_bash(typed, offered):
    script = f"""eval "$(podarki completion bash)"
        COMP_WORDS=(podarki {typed}); COMP_CWORD={len(typed.split())}
        _podarki_completion podarki; echo "${{COMPREPLY[@]}}" """
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    shell = subprocess.run(
        ["bash", "-c", script], env={**ENGLISH, "PATH": path}, capture_output=True, encoding="utf-8"
    )
    assert shell.stdout.split() == offered


@pytest.mark.parametrize("language", ["en", "ru"])
def test_help_imports_nothing_heavy(language):
    script = (
        "import sys; from podarki.cli.main import run\n"
        "for group in [], ['khrest'], ['khrendiki'], ['chess'], ['runs']: run([*group, '--help'])\n"
        "print(*sys.modules, file=sys.stderr)"
    )
    environment = {**os.environ, "LANGUAGE": language}
    result = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, env=environment, check=True
    )
    loaded = set(result.stderr.split())
    assert loaded & {"numba", "numpy", "networkx", "matplotlib", "chess", "babel"} == set()


def test_commands_with_no_search_import_nothing_heavy():
    script = (
        "import sys; from podarki.cli.main import run\n"
        "for line in sys.argv[1:]: assert not run(line.split()) + run([*line.split(), '--json'])\n"
        "print(*sys.modules, file=sys.stderr)"
    )
    lines = "khrest deal --deal 1", "khrest verify --deal 1 JD-N", "khrest rules", "chess rules"
    done = subprocess.run([sys.executable, "-c", script, *lines], capture_output=True, check=True)
    assert {"numba", "numpy"}.isdisjoint(done.stderr.decode().split())


def test_colour_only_on_a_terminal_that_wants_it(cli, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[31mJ♦" in cli(*ILLEGAL, terminal=True).out
    assert "39mJ♣" in cli("khrest", "verify", "--deal", 1, "JC-N", terminal=True).out
    assert "\x1b" not in cli(*ILLEGAL).out
    for name, value in (("NO_COLOR", "1"), ("TERM", "dumb")):
        with monkeypatch.context() as patch:
            patch.setenv(name, value)
            assert "\x1b" not in cli(*ILLEGAL, terminal=True).out


@pytest.mark.parametrize(
    ("encoding", "said"),
    [("ascii", "9H ne kladyotsya na JD"), ("koi8-r", "9H не кладётся на JD"), ("cp866", "Ход 2")],
)
def test_russian_on_a_terminal_without_utf8(cli, encoding, said):
    assert said in cli(*ILLEGAL, lang="ru", encoding=encoding).out
    assert "?" not in cli("khrest", "rules", lang="ru", encoding=encoding).out


def test_russian_in_latin_letters_keeps_its_columns_and_can_be_typed(cli):
    shown = cli("khrest", "play", stdin="e\notmena", lang="ru", encoding="ascii").out
    assert "Otmeneno" in shown
    assert {len(line) for line in shown.splitlines() if line.startswith(("+", "|"))} == {78}


def test_a_closed_output_is_no_crash(monkeypatch):
    monkeypatch.setattr(sys, "stdout", None)
    assert main.run(["--lang", "en", "khrest", "rules"]) == 0


def test_typed_text_cannot_command_the_terminal(cli):
    assert "\x1b" not in cli("\x1b[2J").err


def test_a_reader_that_goes_away_gets_no_traceback():
    reading_end, writing_end = os.pipe()
    os.close(reading_end)
    with os.fdopen(writing_end) as pipe:
        result = subprocess.run([*PROGRAM, "khrest", "rules"], stdout=pipe, stderr=subprocess.PIPE)
    assert (result.returncode, result.stderr) == (141, b"")


def test_ctrl_c_at_the_table_keeps_the_game(tmp_path):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    arguments = [*PROGRAM, "khrest", "play", "--save", tmp_path / "game.txt"]
    with subprocess.Popen(arguments, **pipes, env=ENGLISH, encoding="utf-8") as game:
        print("e", file=game.stdin, flush=True)
        next(line for line in game.stdout if "is turned" in line)
        game.send_signal(signal.SIGINT)
        assert game.wait(60) == 130
        assert "--resume" in game.stderr.read()
    assert (tmp_path / "game.txt").read_text().endswith("> JD-E\n")


@pytest.mark.parametrize(("presses", "printed"), [(1, "stopped: True\n"), (2, "")])
def test_the_first_ctrl_c_stops_the_search_and_the_second_the_program(
    run_function, presses, printed
):
    def search():
        with searching() as budget:
            for _press in range(presses):
                signal.raise_signal(signal.SIGINT)
        show([Prose(f"stopped: {budget.spent()}")])

    result = run_function(search)
    assert (result.status, result.out) == (130, printed)


def test_compiling_is_announced_once(run_function):
    def compile_twice():
        for _kernel in range(2):
            with clock.compiling():
                pass

    result = run_function(compile_twice)
    assert (result.out, result.err.count("Compiling")) == ("", 1)


@pytest.mark.parametrize(("terminal", "lines"), [(False, 2), (True, 0)])
def test_progress_is_rewritten_on_a_terminal_and_sparse_in_a_log(
    run_function, monkeypatch, terminal, lines
):
    now = [0]
    monkeypatch.setattr(clock, "now", lambda: now[0])

    def search():
        with searching() as budget:
            for now[0] in range(20):
                budget.report(record("searching", positions=1000 * now[0]))

    result = run_function(search, terminal=terminal)
    assert "13 s: searching, 13,000 positions" in result.err
    assert (result.out, result.err.count("\n")) == ("", lines)


@pytest.mark.parametrize(
    ("line", "status", "code", "aces"),
    [
        ("khrest review --deal 1 JD-N,9H-N --rule aces=wild", 1, "khrest-illegal-move", "wild"),
        ("khrest solve", 2, "usage", "strict"),
        ("khrest solve --no-such-option", 2, "usage", None),
        ("runs list", 0, None, None),
    ],
)
def test_json_is_always_one_object_with_the_rules(cli, line, status, code, aces):
    result = cli(*line.split(), "--json")
    assert (result.status, result.json.get("error", {}).get("code")) == (status, code)
    assert result.json["rules"].get("aces") == aces
