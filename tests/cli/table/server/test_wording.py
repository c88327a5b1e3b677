"""What a table tells its people, where a wrong word would mislead them."""

import pytest

from podarki.cli.table.saves import saved_paths
from podarki.cli.table.server import rehearsal
from podarki.solvers import khrest
from podarki.solvers.cards import card_names


def after(server, table, *lines, **answers):
    game = server.begin(table, **answers)
    return game, [server.ask(game, line=line) for line in lines][-1]


def listed(server):
    game = server.request("/api/games").json["games"][0]
    return game["over"], game["summary"]


@pytest.mark.parametrize(
    ("table", "line"),
    [("chess-referee", line) for line in ("help", "hint", "history", "pgn", "разбор", "rules")]
    + [("khrest-play", "moves"), ("khrendiki-play", "position"), ("khrendiki-sheet", "help")],
)
def test_the_terminals_commands_are_taken(server, table, line):
    assert after(server, table, line)[1]["outcome"]["blocks"]


def test_a_solution_that_is_being_followed_is_not_won(server):
    game, state = after(server, "khrest-solve", "solve", deal=1, deck=12)
    last, question = state["game"]["view"]["ending"]["last"], state["game"]["question"]
    server.ask(game, bookmark=9, question=question)
    assert listed(server) == (False, f"12 cards, deal 1. Following the solution: move 9 of {last}.")
    server.ask(game, bookmark=last + 1, question=question)
    assert listed(server) == (True, f"12 cards, deal 1. Won in {last} moves!")


def test_a_fresh_deals_number_is_told_at_the_end(server, seed_one):
    game, state = after(server, "khrest-play", "done", deck=8)
    assert "deal 1" not in "".join(server.heard) + listed(server)[1]
    while not state["game"]["over"]:
        state = server.ask(game, line="done")
    assert state["game"]["view"]["title"] == "deal 1"


def test_an_easy_deal_is_the_terminals(server, cli, seed_one):
    server.begin("khrest-play", deck=12, difficulty="easy")
    number = cli("khrest", "deal", "--deck", 12, "--deal", 1, "--difficulty", "easy", "--json").json
    assert f'"deal": {number["number"]},' in saved_paths()[0].read_text()


@pytest.mark.parametrize("deal", range(1, 9))
@pytest.mark.parametrize("wrong_at", [2, 4])
def test_a_corrected_card_changes_no_made_move_in_silence(server, deal, wrong_at):
    def shown(game):
        blocks = server.ask(game, line="hint")["outcome"]["blocks"]
        return [block["state"]["gestures"] for block in blocks if block.get("state")]

    cards = card_names(khrest.numbered_deal(deal, 12))
    wrong, right = cards[-1], cards[wrong_at]
    game, _state = after(
        server, "khrest-coach", *(wrong if card == right else card for card in cards[:8]), deck=12
    )
    made = [line for line in saved_paths()[0].read_text().splitlines() if line[0] in ">+"]
    advised = str(shown(game)).replace(wrong, right)
    state = server.ask(game, line=f"correct {wrong} {right}")
    if "Lay the cards out as they are shown" not in " ".join(state["game"]["news"]):
        assert state["game"]["view"]["move"] - 1 == sum("turn" not in line for line in made)
        assert str(shown(game)) == advised


def test_a_stopped_solve_says_that_it_was_stopped(server):
    game = server.begin("khrest-solve", deal=1, deck=52)
    verdict = server.ask(game, line="solve", stop=True)["game"]["view"]["verdict"]
    assert verdict[0]["text"].startswith("The search was stopped early.")


def test_a_draw_keeps_the_move_that_an_offer_was_made_for(server):
    _game, state = after(
        server, "chess-referee", "6 1 e4", "offer 3", "draw", variant="v2", banks=9
    )
    assert (state["game"]["over"], state["game"]["view"]["last"]) == (True, [12, 28])


def test_dice_that_left_no_move_are_corrected(server):
    _game, state = after(server, "chess-referee", "6 5", "correct 1 6 1")
    assert (state["outcome"], state["game"]["view"]["asked"]) == ({}, "action")


def test_a_refused_correction_names_the_roll_that_breaks(server):
    lines = "6 1 e4", "1 3 e5", "5 1 Qh5", "correct 1 2 1"
    assert after(server, "chess-referee", *lines)[1]["outcome"]["error"].startswith("Roll 3:")


def test_a_correction_tells_of_a_fine(server):
    lines = "6 1 e4", "1 6 e5", "6 6 buy Nf3", "bid 13", "correct 2 1 2"
    game, state = after(server, "chess-referee", *lines, variant="v2", banks=10)
    assert "On roll 3 a bid is now above the bank" in state["game"]["news"][-1]
    assert "the fine is lifted" in server.ask(game, line="correct 2 1 6")["game"]["news"][-1]


def test_an_unfinished_sum(server):
    assert "lacks a number" in after(server, "khrendiki-sheet", "84+")[1]["outcome"]["error"]


def test_an_outright_win_gives_its_reason(server):
    _game, state = after(server, "khrendiki-sheet", "outright 1", "5 9", deck=38)
    assert "outright win" in state["game"]["view"]["outcome"]


def test_the_coach_refuses_an_impossible_score(server):
    game = server.begin("khrendiki-coach", players=[["human", ""]] * 3, deck=24, draw="any-time")
    unseen = iter(server.ask(game)["game"]["view"]["unseen"])
    while not (view := server.ask(game)["game"]["view"])["sheet"]:
        action = view["deal"]["actions"][-1]
        names = action["verb"] == "flip" or (action["verb"], view["deal"]["seat"]) == ("draw", 0)
        assert (
            server.ask(game, line=f"{action['line']} {next(unseen) if names else ''}")["outcome"]
            == {}
        )
    assert server.ask(game, line="2: 1")["outcome"]["code"] == "score-impossible"


def test_the_rehearsal_plays_each_game_and_saves_none(cli, monkeypatch):
    monkeypatch.setattr(rehearsal, "PodarkiError", ())  # So a refused line fails.
    rehearsal.rehearse()
    assert saved_paths() == []
