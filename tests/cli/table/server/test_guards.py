import json
import stat
import threading
from pathlib import Path
from unittest import mock

import pytest

from podarki.cli.table import server as command
from podarki.cli.table.saves import games_folder, saved_paths
from podarki.cli.table.server import guard, jobs
from podarki.cli.table.server.app import MAX_REQUEST_BYTES
from podarki.cli.table.server.guard import Admission
from podarki.solvers import khrest
from podarki.solvers.cards import card_name, card_names
from podarki.solvers.khrendiki import Setup, shuffled_deck
from tests.cli.table.server.serving import serving

SHEET = {"table": "khrendiki-sheet"}


@pytest.mark.parametrize(("lan", "host"), [((), "127.0.0.1"), (("--lan",), "0.0.0.0")])
def test_only_lan_listens_beyond_the_loopback(cli, monkeypatch, lan, host):
    asked, listen = [], command.listen
    monkeypatch.setattr(
        command, "listen", lambda at, port: asked.append(at) or listen("127.0.0.1", port)
    )
    monkeypatch.setattr(command, "_own_addresses", lambda: ["192.0.2.7"])
    monkeypatch.setattr(command, "Job", lambda _rehearsal: None)
    monkeypatch.setattr("uvicorn.Server.run", lambda *_arguments: None)
    result = cli("serve", "--port", 0, "--no-browser", "--json", *lan)
    assert asked == [host]
    assert result.json["url"].startswith("http://192.0.2.7:" if lan else "http://127.0.0.1:")
    assert ("?token=" in result.json["url"], "▀" in result.err) == (bool(lan), bool(lan))


@pytest.mark.parametrize(("routed", "first"), [("10.0.0.5", "10.0.0.5"), (None, "192.168.122.1")])
def test_the_default_routes_address_comes_first(routed, first):
    addresses = ["127.0.0.1", "172.17.0.1", "192.168.122.1", "169.254.3.3", "10.0.0.5"]
    adapters = [mock.Mock(ips=[mock.Mock(ip=address)]) for address in addresses]
    with (
        mock.patch.object(command.ifaddr, "get_adapters", return_value=adapters),
        mock.patch.object(command, "socket") as sockets,
    ):
        probe = sockets.socket.return_value.__enter__.return_value
        probe.getsockname.return_value = routed, 1234
        probe.connect.side_effect = None if routed else OSError("Network is unreachable")
        found = command._own_addresses()
    assert (found[0], len(found)) == (first, 3)
    sockets.socket.assert_called_once_with(type=sockets.SOCK_DGRAM)


def test_a_port_in_use_is_named(cli, server):
    result = cli("serve", "--port", server.port, "--no-browser", "--json")
    assert (result.status, result.json["error"]["code"]) == (2, "port-in-use")


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.invalid"},
        {"Host": "127.0.0.1.example.invalid"},
        {"Host": "localhost:1"},
        {"Origin": "http://example.invalid"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec_Fetch_Site": "cross-site"},
    ],
)
def test_another_host_or_origin_is_refused(server, headers):
    assert server.request("/api/games", **headers).status == 403
    assert server.request("/api/games", SHEET, **headers).status == 403
    assert saved_paths() == []


def test_its_own_page_is_let_in(server):
    host = f"localhost:{server.port}"
    assert server.request("/api/games", SHEET, Host=host, Origin=f"http://{host}").status == 200
    assert "default-src 'self'" in server.request("/").headers["content-security-policy"]


def test_on_the_lan_the_link_buys_a_pass_that_outlives_a_restart(cli, monkeypatch):
    admission = Admission()
    with serving(admission) as server:
        for path in ("/", "/api/games", "/static/server/app.js", "/?token=", "/?token=%D1%8F"):
            assert server.request(path).status == 403
        assert server.request("/api/games", SHEET, Cookie="podarki=9999999999.0").status == 403
        server.request(f"/?token={admission.token}")
        cookie = f"podarki={server.cookies['podarki']}"
    with serving(Admission()) as server:
        assert server.request(f"/?token={admission.token}").status == 403
        assert server.request("/api/games", SHEET, Cookie=cookie).status == 200
        monkeypatch.setattr(guard, "_PASS_SECONDS", -1)
        assert server.request("/", Cookie=f"podarki={admission.new_pass()}").status == 403
    assert stat.S_IMODE((games_folder() / ".phones").stat().st_mode) == 0o600


def test_a_large_request_is_refused_whether_or_not_it_says_so(server):
    body = json.dumps({**SHEET, "padding": "x" * MAX_REQUEST_BYTES}).encode()
    for sent in (body, iter([body])):
        assert server.request("/api/games", sent, Content_Type="application/json").status == 413


@pytest.mark.parametrize(
    "body",
    [
        b"table=khrendiki-sheet",
        json.dumps(SHEET).encode(),  # As a form's plain text.
        {"table": ["x"]},
        {**SHEET, "answers": []},
        {**SHEET, "answers": {"players": [["human", "Anna"], 5]}},
        {**SHEET, "answers": {"players": [["human", "Anna"], ["human", "A\u2028\x1b"]]}},
        {**SHEET, "answers": {"deck": 37}},
        {"table": "khrest-play", "answers": {"deal": -1}},
        {"table": "chess-play", "answers": {"banks": 10**30}},
        {"table": "chess-play", "answers": {"players": [["human", ""], ["mine.py:play", ""]]}},
        {"table": "khrendiki-play", "answers": {"players": [["human", "os:getcwd"], ["easy", ""]]}},
    ],
)
def test_a_bad_form_begins_no_game(server, body):
    if isinstance(body, dict):
        answer = server.finish("/api/games", **body)["outcome"]
    else:
        answer = server.request("/api/games", body).json
    assert (answer["code"] != "server-fault", saved_paths()) == (True, [])


def test_no_path_is_taken(server):
    Path("deal.txt").write_text(" ".join(card_names(khrest.numbered_deal(1))))
    solve = {"table": "khrest-solve", "answers": {"layout": "deal.txt"}}
    assert server.finish("/api/games", **solve)["outcome"]["code"] == "unknown-card"
    game = server.begin("chess-referee")
    server.ask(game, line="save out.txt")
    assert server.ask(game, line="pgn out.pgn")["outcome"]["code"] == "only-in-terminal"
    assert list(Path().glob("out.*")) == []
    for path in (
        f"/api/games/{saved_paths()[0].name}",
        "/static/../server/app.py",
        "/static/server/index.html",
    ):
        assert server.request(path).status == 404


def test_a_game_that_names_code_is_not_opened(server):
    Path("mine.py").write_text("open('ran', 'w')")
    server.begin("chess-play")
    (path,) = saved_paths()
    path.write_text(path.read_text().replace("level:4", "mine.py:play"))
    assert server.ask(server.latest())["code"] == "own-player-in-browser"
    assert not Path("ran").exists()


def test_the_searches_under_way_are_limited(server, monkeypatch):
    game = server.begin("khrest-play", deck=8)
    monkeypatch.setattr(jobs, "searches", threading.BoundedSemaphore(1))
    with jobs.searches:
        assert server.request(f"/api/games/{game}", {"id": "a", "line": "hint"}).json["progress"]
        assert server.ask(game, line="n")["game"]["undo"]
    assert server.ask(game, id="a", line="hint")["outcome"]["blocks"]


def test_no_face_down_card_is_sent(server, seed_one):
    game = server.begin("khrest-play")
    server.ask(game, line="n")
    assert "error" in server.ask(game, line="solve")["outcome"]
    for verb in ("hint", "review"):
        assert "blocks" in server.ask(game, line=verb)["outcome"]
    server.request(f"/api/games/{game}/replay")
    server.latest()
    assert server.cards_heard() == {"JD", "9H"}


def test_no_other_seats_hand_is_sent(server, cli):
    cli("khrendiki", "play", "--players", "me,passive", "--rule", "draw=any-time", stdin="draw")
    game, mine = server.latest(), card_name(shuffled_deck(Setup())[9])
    server.ask(game)
    assert server.ask(game, line="review")["outcome"]["blocks"]
    server.request(f"/api/games/{game}/replay")
    assert (server.cards_heard(), "seed" in "".join(server.heard)) == ({mine}, False)


def test_a_damaged_game_gives_away_neither_its_cards_nor_its_path(server):
    game = server.begin("khrest-play")
    (path,) = saved_paths()
    path.write_text(path.read_text().replace("{", "", 1))
    assert server.ask(game)["error"].startswith("This saved game cannot be read.")
