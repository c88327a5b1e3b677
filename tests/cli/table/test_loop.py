"""The loop, on a game of counting to ten in which the computer answers every 1 with a 2."""

import io
import sys
from pathlib import Path

import pytest

from podarki.cli import main
from podarki.cli.commands import Subcommand, command
from podarki.cli.document import Prose
from podarki.cli.table import saves
from podarki.cli.table import terminal as loop
from podarki.cli.table.face import Face
from podarki.cli.table.saves import GameFile, NotSavedError, SavedGame
from podarki.cli.table.session import Session, Verb, correction, told
from podarki.cli.table.terminal import session_options
from podarki.solvers.records import InvalidError


class Counting(Session):
    name = "count"

    def __init__(self, settings):
        self.goal, self.added = settings["goal"], []

    def verbs(self):
        return [
            Verb("add", "плюс", "N", "add", self.understand),
            Verb("die", "х", "", "", die),
            correction("", "", lambda rest: [f"correct {rest}"]),
        ]

    def understand(self, line):
        return line.split()

    def apply(self, event):
        if not event.isdecimal():
            raise InvalidError("unknown-command", word=event)
        self.added.append(int(event))
        return told("added {n}", n=event)

    def correct(self, event, events, rewrite):
        _word, old, new = event.split()
        rewrite(new if each == old else each for each in events)
        return told("now {added}", added=str(self.added))

    def place(self, event):
        return f"Number {len(self.added) + 1}"

    def automatic(self):
        return "2" if self.added[-1:] == [1] else None

    def is_over(self):
        return sum(self.added) >= self.goal

    def caution(self, event):
        return "Seven is unlucky." if event == "7" else None

    def as_json(self):
        return {"added": self.added}


class CountingFace(Face):
    kind = Counting
    form = settings = view = summary = review = None

    def present(self):
        return [Prose(f"total {sum(self.session.added)}")]


def die(how):
    raise KeyboardInterrupt if how == "politely" else SystemError


@command("podarki count")
@session_options
def count(options):
    options.play(CountingFace, lambda: {"goal": 10})


@pytest.fixture
def play(cli, monkeypatch):
    monkeypatch.setattr(main, "count", count, raising=False)
    monkeypatch.setitem(main.podarki._by_word, "count", Subcommand("count", "счёт", "main", ""))
    return lambda script, *options, **how: cli("count", "--json", *options, stdin=script, **how)


@pytest.mark.parametrize(
    ("script", "added"),
    [
        ("3\n\n# a comment\nADD 4  # another\n", [3, 4]),
        ("1\n", [1, 2]),
        ("3\n1\nundo\n", [3]),
        ("3\n4\n1\nundo 2\n", [3]),
        ("undo\n3\n", [3]),
        ("3\n4\nundo all\n2\n", [2]),
        ("3\n4\nотмена всё\n", []),
        ("3\n4\nundo -3\nundo 0\nundo x\n", [3, 4]),
        ("3\n1\nundo 2\nredo\n", [3]),
        ("3\n1\nundo 2\nвернуть все\nundo\n", [3]),
        ("3\n1\nundo\nredo\nredo\n", [3, 1, 2]),
        ("3\nundo\n4\nredo\n", [4]),
        ("3\nundo\nx\nredo\n", [3]),
        ("3\n4\ncorrect 3 5\n", [5, 4]),
        ("3\n4\ncorrect 3 5\ncorrect 5 2\n2\n", [2, 4, 2]),
        ("3\n4\ncorrect 3 5\nundo\n", [3, 4]),
        ("3\n4\ncorrect 3 5\nundo\nredo\n", [5, 4]),
        ("3\n4\ncorrect 4 x\n2\n", [3, 4, 2]),
        ("6\n4\ncorrect 6 3\n2\n", [3, 4, 2]),
        ("7\n", [7]),
        ("3 4 x\n5\n", [5]),
        ("9 3 3\n", []),
        ("10\n3\nundo\n4\n", [4]),
        ("3\nquit\n4\n", [3]),
        ("плюс 3\nплюс 4\nОтмена\nвыход\n5", [3]),
    ],
)
def test_scripts(play, script, added):
    result = play(script, "--keep-going")
    assert (result.status, result.json["added"]) == (0, added)
    assert play("", "--resume").json.get("added", []) == added


def test_a_correction_names_the_step_that_it_breaks(play):
    assert "Number 2: this would then be impossible. 'x' is not" in play("3\n4\ncorrect 4 x").err


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("x", "unknown-command"),
        ("redo", "nothing-to-redo"),
        ("9 9", "game-over"),
        ("save .", "cannot-write"),
    ],
)
def test_a_script_stops_at_its_first_refused_line(play, line, why):
    result = play(f"# a comment\r\n3\r\n\r\n{line}\r\n4\r\n", "--save", "game.txt")
    error = result.json["error"]
    assert (result.status, error["line"], error["why"]["code"]) == (2, 4, why)
    assert f"stops at line 4, '{line}'" in result.err
    assert play("", "--resume", error["saved"]).json["added"] == [3]


def test_a_person_goes_on_past_a_refused_line(play, monkeypatch):
    monkeypatch.setattr(loop, "at_keyboard", lambda: True)
    assert play("3\nx\n4\n").json["added"] == [3, 4]


def test_a_typo_gives_no_score_to_the_wrong_player(cli):
    result = cli("khrendiki", "sheet", "--players", "Anna,Boris", stdin="10\n20\n3O\n40\n50\n")
    game = cli("khrendiki", "sheet", "--resume", "--json", stdin="30\n40").json
    assert (result.status, game["totals"]) == (2, [40, 60])


class _Pipe(io.RawIOBase):
    """Gives its pieces one at a time, and notes what had been answered before each."""

    def __init__(self, pieces):
        self.pieces, self.answered = list(pieces), []

    def readable(self):
        return True

    def readinto(self, buffer):
        self.answered.append(sys.stdout.buffer.getvalue().count(b"added"))
        piece = self.pieces.pop(0) if self.pieces else b""
        buffer[: len(piece)] = piece
        return len(piece)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "cp1251"])
def test_each_line_is_answered_before_the_next_is_read(play, monkeypatch, encoding):
    first, second = ("плюс 3\n".encode(encoding), "плюс 4\n".encode(encoding))
    pipe, from_script = _Pipe([first[:3], first[3:], second]), loop._from_script

    def from_pipe():
        sys.stdin = io.TextIOWrapper(io.BufferedReader(pipe))
        return from_script()

    monkeypatch.setattr(loop, "_from_script", from_pipe)
    assert (play("").json["added"], pipe.answered) == ([3, 4], [0, 0, 1, 2])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1251"])
def test_a_script_in_any_encoding(play, encoding):
    assert play("плюс 3\r\nплюс 4\r\n".encode(encoding)).json["added"] == [3, 4]


def test_a_mistyped_command_gets_a_suggestion(play):
    assert "Did you mean 'undo'?" in play("udno\n").err
    assert "«отмена»" in play("отмнеа\n", lang="ru").err


def test_help_lists_the_games_verbs_and_the_loops(play):
    assert all(word in play("help\n").err for word in ("add N", "save FILE"))
    assert all(word in play("помощь\n", lang="ru").err for word in ("плюс N", "сохранить ФАЙЛ"))


def test_the_saved_format(play):
    play("3 4\n1\n", "--save", "game.txt")
    assert Path("game.txt").read_text() == (
        'podarki-game 1\ntable: count\nsettings: {"goal": 10}\n> 3\n+ 4\n> 1\n+ 2\n'
    )


def test_a_crash_loses_nothing(play):
    with pytest.raises(SystemError):
        play("3\n1\ndie\n")
    assert play("", "--resume").json["added"] == [3, 1, 2]
    assert play("undo\n", "--resume").json["added"] == [3]


def test_the_computer_finishes_a_step_that_a_crash_cut_short(play):
    Path("game.txt").write_text('podarki-game 1\ntable: count\nsettings: {"goal": 10}\n> 1\n')
    assert play("", "--resume", "game.txt").json["added"] == [1, 2]


def test_ctrl_c_says_how_to_go_on(play):
    result = play("3\ndie politely\n", "--save", "my game.txt")
    assert result.status == 130
    assert "podarki count --resume 'my game.txt'" in result.err


def test_no_file_is_overwritten(play):
    Path("notes.txt").write_text("mine")
    assert play("3\n", "--save", "notes.txt").status == 2
    assert "already exists" in play("3\nsave notes.txt\n").err
    assert play("3\n", "--resume", "notes.txt").status == 2
    assert Path("notes.txt").read_text() == "mine"


def test_save_moves_the_game_to_a_new_name(play):
    assert "Saved in kept.txt." in play("3\nsave kept.txt\n4\n").err
    assert play("", "--resume", "kept.txt").json["added"] == [3, 4]


def test_two_games_in_one_second_get_two_files(play):
    assert play("3\n").json["saved"] != play("4\n").json["saved"]


def test_a_game_that_cannot_be_saved_goes_on(play):
    Path("games").write_text("a file where the folder should be")
    result = play("3\nsave\n4\n")
    assert "Saved in" not in result.err
    assert result.json == {"added": [3, 4], "saved": None, "rules": {}}
    assert result.err.count("not being saved") == 1
    Path("kept.txt").write_text(result.err.partition("into a file:")[2])
    assert play("", "--resume", "kept.txt").json["added"] == [3, 4]


@pytest.mark.parametrize("failures", [1, 2])
def test_saving_is_tried_again_at_each_step_and_on_leaving(play, monkeypatch, failures):
    write_file, tries = saves.write_file, iter([False, *[True] * failures])

    def write_or_fail(path, *content, **how):
        if next(tries, False):
            raise InvalidError("cannot-write", path=str(path), cause="the disk is full")
        write_file(path, *content, **how)

    monkeypatch.setattr(saves, "write_file", write_or_fail)
    assert play("2\n3\n4\n").json["saved"]
    assert play("", "--resume").json["added"] == [2, 3, 4]


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("", {"code": "not-a-saved-game"}),
        ("podarki-game 2\ntable: count\nsettings: {}", {"code": "save-too-new"}),
        ("podarki-game 1\ntable: chess play\nsettings: {}", {"code": "save-of-other-table"}),
        ("podarki-game 1\ntable: count\nsettings: {", {"code": "save-damaged", "line": 3}),
        ("podarki-game 1\ntable: count\nsettings: {}", {"code": "save-damaged", "line": 3}),
        ('podarki-game 1\ntable: count\nsettings: {"goal": 9}\n> 3\n\n> x', {"line": 6}),
        ('podarki-game 1\ntable: count\nsettings: {"goal": 9}\n> 3\n14', {"line": 5}),
    ],
)
def test_a_bad_save_is_refused_and_left_alone(play, text, error):
    Path("game.txt").write_text(text)
    result = play("3\n", "--resume", "game.txt")
    assert result.status == 2
    assert error.items() <= result.json["error"].items()
    assert Path("game.txt").read_text() == text


def test_a_stray_key_spoils_only_its_line(play):
    assert play("3\n\x1b[A\n4\n", "--keep-going").json["added"] == [3, 4]


def test_redo_outlives_the_sitting(play):
    play("3\n1\nundo all\n")
    assert play("redo 2\n", "--resume").json["added"] == [3, 1, 2]


@pytest.mark.parametrize(
    ("script", "added"), [("7\n", []), ("7\nда\n", [7]), ("7\n7\n", [7]), ("7\n2\nyes\n", [2])]
)
def test_at_a_keyboard_a_caution_waits_for_an_answer(play, monkeypatch, script, added):
    monkeypatch.setattr(loop, "at_keyboard", lambda: True)
    result = play(script)
    assert (result.json["added"], "Seven is unlucky." in result.err) == (added, True)


def test_a_game_that_is_being_played_is_not_opened_twice(play):
    play("3\n", "--save", "game.txt")
    Path("link.txt").symlink_to("game.txt")
    with GameFile(Path("game.txt")).held():
        refused = play("4\n", "--resume", "link.txt")
        assert (refused.status, refused.json["error"]["code"]) == (2, "save-in-use")
    assert play("5\n", "--resume", "game.txt").json["added"] == [3, 5]


def test_what_another_program_wrote_is_not_overwritten(play):
    play("3\n", "--save", "game.txt")
    file = GameFile(Path("game.txt"))
    theirs = file.read().as_text() + "> 4\n"
    Path("game.txt").write_text(theirs)
    with pytest.raises(NotSavedError, match="save-changed"):
        file.save(SavedGame("count", {"goal": 10}, [[], ["3"], ["5"]]))
    assert Path("game.txt").read_text() == theirs
