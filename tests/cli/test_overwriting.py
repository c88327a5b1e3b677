"""No option that writes a file can replace a store, a saved game or that command's input."""

import os
import subprocess
from pathlib import Path

import click
import pytest

from podarki.analysis.store import Store
from podarki.cli.files import OutputFile, write_file
from podarki.solvers.records import InvalidError
from tests.cli.test_main import COMMANDS, PROGRAM

SAVED_GAME = "podarki-game 1\ntable: khrest play\nsettings: {}\n"
WRITERS = [
    pytest.param(path, option, id=" ".join([*path, option.opts[-1]]))
    for path, command in COMMANDS.items()
    for option in command.params
    if isinstance(option.type, OutputFile) and option.name != "save"
]
INPUT_OPTIONS = ("--fen", "--from", "--moves", "--resume")
PLAUSIBLE = {"--players": "random,greedy", "--dice": "1,2"}


def least_line(path, word="x"):
    """The command with its arguments, and the options that it cannot do without."""
    line = list(path)
    for parameter in COMMANDS[path].params:
        if isinstance(parameter, click.Argument):
            line.append(word)
        elif parameter.required and not isinstance(parameter.type, OutputFile):
            line += [parameter.opts[-1], PLAUSIBLE.get(parameter.opts[-1], "1")]
    return line


def lines_that_read(path, file):
    parameters = COMMANDS[path].params
    if any(isinstance(each, click.Argument) and each.name != "name" for each in parameters):
        yield least_line(path, file)
    for option in INPUT_OPTIONS:
        if any(option in each.opts for each in parameters):
            yield [*least_line(path), option, file]


def names_of(file):
    os.symlink(file, f"{file}.soft")
    os.link(file, f"{file}.hard")
    return [file, f"{file}.soft", f"{file}.hard", os.path.abspath(file)]


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@pytest.mark.parametrize(("path", "option"), WRITERS)
def test_no_output_replaces_a_users_data(cli, path, option):
    Store("old.db").close()
    Path("game").write_text(SAVED_GAME)
    Path("resaved").write_text(f"# Friday\n{SAVED_GAME}", encoding="utf-16")
    Path("input").write_text("text")
    stores, games = [*names_of("old.db"), "old.db-wal"], [*names_of("game"), "resaved"]
    cases = [(least_line(path), name, "is the store itself") for name in stores]
    cases += [(least_line(path), name, "is a saved game") for name in games]
    for name in names_of("input"):
        cases += [(line, name, "command's input") for line in lines_that_read(path, "input")]
    before = contents()
    for line, output, words in cases:
        result = cli(*line, option.opts[-1], output)
        assert (result.status, result.out, words in result.err) == (2, "", True), (line, result)
    assert contents() == before


@pytest.mark.parametrize("path", COMMANDS, ids=" ".join)
def test_every_option_that_writes_is_guarded(path):
    for option in COMMANDS[path].params:
        writes = {"-o", "--output", "--html", "--pgn", "--save"} & set(option.opts)
        assert not writes or isinstance(option.type, OutputFile) or option.metavar == "FOLDER"


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("chess review x --html out --pgn ./out", "output-twice"),
        ("khrest play --deal 1 --html out --save out", "output-twice"),
        ("khrest graph --deal 1 --name g --store new.dot -o new.dot", "store-as-output"),
        ("khrendiki play --players human,mine.py:best --html mine.py", "input-as-output"),
        ("khrest solve --deal 1 -o loop", "cannot-write"),
    ],
)
def test_other_outputs_that_are_refused(cli, line, code):
    Path("mine.py").write_text("best = None")
    os.symlink("loop", "loop")
    assert cli(*line.split(), "--json").json["error"]["code"] == code
    assert contents() == {"mine.py": b"best = None"}


def test_no_game_is_saved_in_a_stores_log(cli):
    Store("old.db").close()
    result = cli("chess", "referee", "--save", "old.db-wal", "--json")
    assert result.json["error"]["code"] == "store-as-output"


def test_standard_input_is_an_input_too(tmp_path):
    (tmp_path / "deal").write_text("KH KD KC KS AH AD AC AS")
    with (tmp_path / "deal").open() as deal:
        line = [*PROGRAM, "khrest", "solve", "-", "-o", deal.name, "--json"]
        assert b"input-as-output" in subprocess.run(line, stdin=deal, capture_output=True).stdout


def test_an_ordinary_output_is_replaced(cli):
    Path("8").write_text("old")
    assert cli("khrest", "solve", "--deal", 8, "--deck", 12, "-o", "8").status == 0
    assert "-C" in Path("8").read_text()


def test_a_write_by_no_option_is_guarded_too(tmp_path):
    Store(tmp_path / "store").close()
    write_file(tmp_path / "game", SAVED_GAME)
    write_file(tmp_path / "game", f"{SAVED_GAME}> JD-N\n", with_game=True)
    for name, code in (("store", "store-as-output"), ("game", "saved-game-as-output")):
        with pytest.raises(InvalidError, match=code):
            write_file(tmp_path / name, "page")
    assert (tmp_path / "game").read_text().endswith("JD-N\n")


@pytest.mark.parametrize(
    "line",
    ["khrest solve --deal 1 --html x.svg", "khrest train -o x.json", "chess play --html x.PGN"],
)
def test_no_format_is_written_under_anothers_name(cli, line):
    result = cli(*line.split())
    assert (result.status, "promises another format" in result.err, contents()) == (2, True, {})
