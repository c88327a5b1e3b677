import time

from podarki.cli.table.saves import GameFile, saved_paths
from podarki.solvers.chess import Action
from podarki.solvers.chess.matches import Seat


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
    seen = server.ask(game)["game"]["revision"]
    server.ask(game, line="10 20", revision=seen)
    state = server.ask(game, line="10 20", revision=seen)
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
    state = server.request(f"/api/games/{slow}", {"line": "6 5"}).json
    assert state["ticket"]
    assert totals(server.ask(quick, line="3 4")) == [3, 4]
    assert server.request(f"/api/games/{slow}").json["busy"]["text"]
    state = server.ask(slow, stop=True)
    while state["busy"]:
        time.sleep(0.01)
        state = server.ask(slow)
    assert state["game"]["paused"]
    assert "error" in server.ask(slow, line="e5")["outcome"]
    assert not server.ask(slow, line="undo")["game"]["paused"]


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
