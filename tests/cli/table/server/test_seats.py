import json
import threading

import pytest

from podarki.cli.chess import faces as chess_faces
from podarki.cli.table.saves import saved_paths
from podarki.cli.table.server import open_games
from podarki.solvers.cards import card_names
from podarki.solvers.khrendiki import Setup, shuffled_deck
from tests.cli.table.server.serving import Client, serving

PLAYERS = [["human", "Anna"], ["human", "Boris"]]
ANNAS, BORISS = card_names(shuffled_deck(Setup(), 1)[9:11])


def seated(server, table="khrendiki-play", **answers):
    game, phones = server.begin(table, players=PLAYERS, **answers), [server, server.another()]
    for seat, phone in enumerate(phones):
        phone.ask(game, sit=[seat])
    return game, *phones


@pytest.fixture
def both_have_drawn(server, seed_one):
    game, anna, boris = seated(server, draw="any-time")
    for phone in (anna, boris):
        assert phone.ask(game, line="draw")["outcome"] == {}
    return game, anna, boris


def hands(state):
    return [hand["cards"] for hand in state["game"]["view"]["deal"]["hands"]]


def agree(phone, game, agrees=True):
    return phone.ask(game, petition=phone.ask(game)["game"]["petition"]["id"], agrees=agrees)


def test_each_phone_sees_its_own_cards_and_an_onlooker_none(both_have_drawn):
    game, anna, boris = both_have_drawn
    onlooker = anna.another()
    assert [hands(phone.ask(game)) for phone in (anna, boris, onlooker)] == [
        [[ANNAS], []],
        [[], [BORISS]],
        [[], []],
    ]
    for phone, secrets in ((boris, [ANNAS]), (anna, [BORISS]), (onlooker, [ANNAS, BORISS])):
        for verb in ("hint", "position", "odds", "review", "show", "sheet"):
            phone.ask(game, line=verb)
        for place in ("?seat=0", "?seat=1", "/replay"):
            phone.request(f"/api/games/{game}{place}")
        assert phone.cards_heard().isdisjoint(secrets)
    assert ANNAS in anna.cards_heard()


def test_a_phone_acts_only_for_its_seat(both_have_drawn):
    game, anna, boris = both_have_drawn
    assert boris.ask(game, line="5")["outcome"]["code"] == "not-your-turn"
    assert anna.another().ask(game, line="5")["outcome"]["code"] == "take-a-seat"
    assert anna.ask(game, line="rename Boris Bob")["outcome"]["code"] == "not-your-seat"
    assert boris.ask(game, line="rename Boris Bob")["game"]["names"] == ["Anna", "Bob"]
    assert anna.another().finish(f"/api/games/{game}", delete=True)["outcome"]["error"]


def test_a_seat_outlives_a_restart(both_have_drawn):
    game, _anna, boris = both_have_drawn
    with serving() as restarted:
        restarted.cookies = boris.cookies
        assert hands(restarted.ask(game)) == [[], [BORISS]]
    assert not any(cookie in saved_paths()[0].read_text() for cookie in boris.cookies.values())


def test_taking_back_anothers_move_needs_his_consent(server):
    game, anna, boris = seated(server, draw="any-time")
    anna.ask(game, line="1")
    moved = boris.ask(game, line="2")["game"]["question"]
    assert anna.ask(game, line="undo")["game"]["question"] == moved
    assert boris.ask(game)["game"]["petition"]["text"].startswith("Anna: may I take back")
    assert agree(boris, game, agrees=False)["game"]["question"] == moved
    assert anna.ask(game)["game"]["petition"]["text"] == "The answer is no."
    anna.ask(game, line="undo")
    assert agree(anna, game)["game"]["question"] == moved  # Her own answer only withdraws it.
    anna.ask(game, line="undo")
    assert agree(boris, game)["game"]["view"]["deal"]["field"].count("?") == 8
    assert anna.ask(game, line="undo")["game"]["view"]["deal"]["field"].count("?") == 9


def test_so_does_taking_back_ones_own_draw(both_have_drawn):
    game, anna, boris = both_have_drawn
    assert boris.ask(game, line="undo")["outcome"] == {"waiting": True}
    petition = anna.ask(game)["game"]["petition"]["id"]
    anna.ask(game, line="5")
    assert anna.ask(game, petition=petition, agrees=True)["outcome"]["code"] == "petition-lapsed"


@pytest.mark.parametrize("one_deal", [False, True])
def test_so_does_taking_back_the_pass_that_showed_the_hands(server, one_deal):
    game, *phones = seated(server, deck=24, one_deal=one_deal)
    state = phones[0].ask(game)
    while "result" not in state["game"]["view"]:
        phone = phones[state["game"]["view"]["deal"]["seat"]]
        last = phone.ask(game)["game"]["view"]["deal"]["actions"][-1]
        state = phone.ask(game, line=last["line"])
    assert phone.ask(game, line="undo")["outcome"] == {"waiting": True}


def test_so_does_taking_back_a_move_that_the_other_has_rolled_after(server, seed_one):
    game, anna, _boris = seated(server, "chess-play", variant="v2", banks=20, doubles="off")
    view = anna.ask(game)["game"]["view"]
    anna.ask(game, line=next((move["line"] for move in view["moves"] if not move["price"]), "pass"))
    assert anna.ask(game, line="undo")["outcome"] == {"waiting": True}


def test_a_held_seat_is_given_only_by_its_holder_unless_he_is_away(both_have_drawn, monkeypatch):
    game, anna, boris = both_have_drawn
    new_phone = boris.another()
    assert hands(new_phone.ask(game, sit=[1])) == [[], []]
    assert anna.ask(game)["game"]["petition"] is None
    assert boris.ask(game)["game"]["petition"]["asks"]
    monkeypatch.setattr(open_games, "_AWAY_SECONDS", 0)
    new_phone.ask(game, sit=[1])
    agree(anna, game)
    assert (hands(new_phone.ask(game)), hands(boris.ask(game))) == ([[], [BORISS]], [[], []])


def test_a_shared_phone_covers_the_cards(server, seed_one):
    game = server.begin("khrendiki-play", players=PLAYERS, shared=True, draw="any-time")
    server.ask(game, line="draw")
    assert server.ask(game, line="draw")["game"]["view"]["covered"]
    assert server.cards_heard() == set()
    assert hands(server.request(f"/api/games/{game}?seat=0").json) == [[ANNAS], []]


def test_a_draw_is_offered_and_a_move_is_its_movers(server):
    game, anna, boris = seated(server, "chess-play", own_dice=True)
    assert boris.ask(game, line="6 1")["outcome"]["code"] == "not-your-turn"
    assert boris.ask(game, line="resign white")["outcome"]["code"] == "not-your-turn"
    anna.ask(game, line="6 1 e4")
    assert not anna.ask(game, line="draw")["game"]["over"]
    assert agree(boris, game)["game"]["over"]


def test_a_score_is_for_the_question_that_was_seen(server):
    game, other = server.begin("khrendiki-sheet", players=PLAYERS), server.another()
    annas, boriss = server.ask(game)["game"]["view"]["sheet"]["questions"]
    other.ask(game, line="1: 84", question=annas)
    refusal = server.ask(game, line="1: 84", question=annas)["outcome"]["error"]
    assert refusal.endswith("moved on meanwhile. Anna: 84 points")
    for _answer_lost in range(2):
        state = server.ask(game, id="last", line="2: 31", question=boriss)
    assert (state["outcome"], state["game"]["view"]["sheet"]["scores"]) == ({}, [None, None])


def test_begin_makes_one_game_even_over_a_restart(server):
    request = {"id": "once", "table": "khrendiki-sheet"}
    with serving() as restarted:
        begun = [phone.finish("/api/games", **request) for phone in (server, server, restarted)]
    assert (begun, len(saved_paths())) == ([begun[0]] * 3, 1)


def test_phones_share_one_review_and_none_stops_anothers(server, monkeypatch):
    game, other, study = server.begin("chess-referee"), Client(server.port), chess_faces.study
    server.ask(game, line="6 1 e4")
    calls, may_end = [], threading.Event()

    def slow_review(played, budget):
        calls.append(may_end.wait())
        return study(played, budget, depth=1)

    monkeypatch.setattr(chess_faces, "study", slow_review)
    request = {"id": "same", "line": "review"}
    assert server.request(f"/api/games/{game}", request).json["progress"]
    assert other.request(f"/api/games/{game}", {**request, "stop": True}).json["progress"]
    other.ask(game, pause=True)
    may_end.set()
    first, second = (phone.ask(game, **request)["outcome"] for phone in (server, other))
    assert (first, len(calls)) == (second, 1)
    assert "CutShort" not in json.dumps(first)


def test_a_game_is_deleted(server, cli):
    server.finish(f"/api/games/{server.begin('khrendiki-sheet')}", delete=True)
    assert saved_paths() == []
    game = server.begin("khrest-play")
    assert cli("games", "delete", saved_paths()[0].name).status == 0
    assert (saved_paths(), server.ask(game)["code"]) == ([], "no-such-saved-game")
    assert server.request(f"/api/games/{game}/replay").status == 303
