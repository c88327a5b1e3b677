import time
from contextlib import contextmanager
from unittest import mock

import pytest

from podarki.cli.document import CutShort, Prose
from podarki.cli.searching import Limits, searching, whole_search
from podarki.cli.table import games, saves
from podarki.cli.table.face import tables_of
from podarki.cli.table.saves import GameFile, saved_paths
from podarki.solvers.chess import Action
from podarki.solvers.chess.matches import Seat
from podarki.solvers.records import InvalidError


def totals(state):
    return state["game"]["view"]["board"]["totals"]


def test_the_browser_and_the_terminal_take_turns(server, cli):
    game = server.begin("khrendiki-sheet")
    server.ask(game, line="10 20")
    cli("khrendiki", "sheet", "--resume", stdin="1 2")
    assert totals(server.ask(game)) == [11, 22]
    with GameFile(saved_paths()[0]).held():
        assert server.ask(game, line="5 5")["outcome"]["code"] == "save-in-use"
    assert totals(server.ask(game, line="undo")) == [10, 20]
    assert cli("khrendiki", "sheet", "--resume", "--json", stdin="redo").json["totals"] == [11, 22]


def test_a_tap_on_a_stale_screen_is_not_played(server):
    game = server.begin("khrendiki-sheet")
    seen = server.ask(game)["game"]["question"]
    server.ask(game, line="10 20", question=seen)
    state = server.ask(game, line="10 20", question=seen)
    assert (state["outcome"]["code"], totals(state)) == ("game-changed", [10, 20])


def test_each_request_has_its_own_language(server):
    game = server.begin("khrendiki-sheet")
    server.ask(game, line="21")
    news = [server.ask(game, lang)["game"]["news"] for lang in ("ru", "en")]
    assert news == [["Игрок 1: 21 очко"], ["Player 1: 21 points"]]


def test_a_caution_is_played_only_once_it_is_confirmed(server):
    game = server.begin("chess-referee", variant="v2", banks=20)
    server.ask(game, line="1 4")
    held_back = server.ask(game, line="buy e4")
    assert "The dice allow e4" in held_back["outcome"]["caution"]
    assert held_back["game"]["view"]["asked"] == "action"
    assert server.ask(game, line="buy e4", confirmed=True)["game"]["view"]["asked"] == "auction"


def test_long_work_blocks_no_other_table_and_can_be_stopped(server, cli, monkeypatch):
    def think_until_stopped(seat, *_):
        while not seat._budget.stopped:
            time.sleep(0.01)
        return Action()

    cli("chess", "play", "--players", "human,greedy", "--own-dice", stdin="6 1\ne4")
    monkeypatch.setattr(Seat, "announce", think_until_stopped)
    slow, quick = server.latest(), server.begin("khrendiki-sheet")
    server.ask(slow)
    assert server.finish(f"/api/games/{slow}", line="6 5")["busy"]["text"]
    assert totals(server.ask(quick, line="3 4")) == [3, 4]
    state = server.ask(slow, pause=True)
    assert state["game"]["paused"]
    assert "error" in server.ask(slow, line="e5")["outcome"]
    assert not server.ask(slow, line="undo")["game"]["paused"]


@contextmanager
def disk_full(after=0):
    write_file, room = saves.write_file, iter(range(after))

    def write_or_fail(path, *content, **how):
        if next(room, None) is None:
            raise InvalidError("cannot-write", path=str(path), cause="the disk is full")
        write_file(path, *content, **how)

    with mock.patch.object(saves, "write_file", write_or_fail):
        yield


@pytest.mark.parametrize(
    ("line", "after"),
    [("3 4", [13, 24]), ("undo", [0, 0]), ("redo", [11, 22]), ("correct 1 1 7", [7, 20])],
)
def test_a_step_that_cannot_be_saved_is_refused_and_can_be_sent_again(server, cli, line, after):
    cli("khrendiki", "sheet", stdin="10 20\n1 2\nundo")
    game = server.latest()
    before = server.ask(game)["game"]
    with disk_full():
        refused = server.ask(game, line=line, question=before["question"])
    assert (refused["outcome"]["code"], refused["game"]) == ("cannot-write", before)
    assert totals(server.ask(game, line=line, question=before["question"])) == after
    assert cli("khrendiki", "sheet", "--resume", "--json").json["totals"] == after


def test_the_computer_waits_with_a_move_that_cannot_be_saved(server, cli):
    cli("khrendiki", "play", "--players", "me,passive")
    game = server.latest()
    server.ask(game)

    def face_down(state):
        return state["game"]["view"]["deal"]["field"].count("?")

    with disk_full(after=1):
        state = server.ask(game, line="5")
    assert ("error" in state["outcome"], face_down(state)) == (False, 8)
    assert "cannot save its move" in state["game"]["paused"]
    state = server.ask(game, line="")
    assert (state["game"]["paused"], face_down(state)) == (None, 7)
    assert saved_paths()[0].read_text().count("flip") == 2


def test_a_game_whose_deal_cannot_be_saved_opens_later(server):
    with disk_full():
        assert "error" in server.finish("/api/games", table="khrendiki-play")["outcome"]
    assert saved_paths() == []
    game = server.finish("/api/games", table="khrendiki-play")["outcome"]["id"]
    with disk_full():
        assert "cannot save" in server.ask(game)["game"]["paused"]
    assert server.ask(game, line="")["game"]["view"]["deal"]["stock"] == 27


@pytest.mark.parametrize(
    ("document", "texts"),
    [
        ([Prose("Totals")], ["Stopped early, so this answer is not final.", "Totals"]),
        ([Prose("Totals"), CutShort("3 of 9")], ["3 of 9", "Totals"]),
        (None, ["Stopped, with no answer."]),
    ],
)
def test_a_stopped_report_says_so_first(server, monkeypatch, document, texts):
    def review(_face):
        with (searching if document is not None else whole_search)(Limits()) as budget:
            while not budget.stopped:
                time.sleep(0.01)
        return document

    game = server.begin("khrendiki-sheet")
    monkeypatch.setattr(tables_of("khrendiki").faces[0], "review", review)
    assert server.request(f"/api/games/{game}", {"id": "a", "line": "review"}).json["progress"]
    blocks = server.ask(game, id="a", line="review", stop=True)["outcome"]["blocks"]
    assert (blocks[0]["kind"], [block["text"] for block in blocks]) == ("CutShort", texts)


def test_the_list_plays_through_only_what_has_changed(cli):
    for name in ("Anna", "Vera"):
        cli("khrendiki", "sheet", "--players", f"{name},Boris", stdin="10 20")
    cli("games", "list")
    cli("khrendiki", "sheet", "--resume", stdin="1 2")
    with mock.patch.object(games, "table_of", wraps=games.table_of) as opened:
        shown = cli("games", "list").out
    assert opened.call_count == 1
    assert ("Anna 10, Boris 20" in shown, "Vera 11, Boris 22" in shown) == (True, True)


def test_the_list_of_saved_games(cli):
    assert cli("games", "list", "--json").json["games"] == []
    cli("khrendiki", "sheet", "--players", "Anna,Boris", stdin="10 20")
    cli("khrest", "play", "--deck", 8, stdin="n")
    (saved_paths()[0].parent / "notes.txt").write_text("mine")
    games = cli("games", "list", "--json").json["games"]
    assert [(game["table"], game["over"]) for game in games] == [
        ("khrest play", False),
        ("khrendiki sheet", False),
    ]
    assert "Anna 10, Boris 20" in cli("игры", "список", lang="ru").out
