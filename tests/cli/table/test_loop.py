"""The loop, on a game of counting to ten in which the computer answers every 1 with a 2."""

from pathlib import Path

import pytest

from podarki.cli import main
from podarki.cli.commands import Subcommand, command
from podarki.cli.document import Prose
from podarki.cli.table import terminal as loop
from podarki.cli.table.saves import GameFile, NotSavedError, SavedGame
from podarki.cli.table.session import Session, Verb
from podarki.cli.table.terminal import Screen, session_options
from podarki.solvers.records import InvalidError


class Counting(Session):
    name = "count"

    def __init__(self, settings):
        self.goal, self.added = settings["goal"], []

    def verbs(self):
        return [Verb("add", "плюс", "N", "add", self.understand), Verb("die", "х", "", "", die)]

    def understand(self, line):
        return line.split()

    def apply(self, event):
        if not event.isdecimal():
            raise InvalidError("unknown-command", word=event)
        self.added.append(int(event))
        return f"added {event}"

    def automatic(self):
        return "2" if self.added[-1:] == [1] else None

    def is_over(self):
        return sum(self.added) >= self.goal

    def caution(self, event):
        return "Seven is unlucky." if event == "7" else None

    def as_json(self):
        return {"added": self.added}


class CountingScreen(Screen):
    def present(self):
        return [Prose(f"total {sum(self.session.added)}")]


def die(how):
    raise KeyboardInterrupt if how == "politely" else SystemError


@command("podarki count")
@session_options
def count(options):
    options.play(Counting, CountingScreen, lambda: {"goal": 10})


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


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1251"])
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
