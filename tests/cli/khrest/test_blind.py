import json
import re

import numpy as np
import pytest

from podarki.solvers import khrest
from podarki.solvers.cards import card_names
from podarki.solvers.khrest.beam.strict_search import trained_network
from podarki.solvers.khrest.blind import training
from podarki.solvers.khrest.blind.judges import WEIGHTS_FILE
from podarki.solvers.learning import load_weights
from tests.cli.khrest.lesson_pictures import pictures
from tests.oracles import khrest as oracle
from tests.oracles.khrest_by_hand import Hand
from tests.solvers.khrest.positions import deal

STUCK = "N: 6H; E: 7H; S: 8H; W: 9H; centre: 6D; stock: ?"
TRAP = ("6H 7H 8H 9H 6D ?", "6H-N 7H-E 8H-S 9H-W")
TRAPPED = (first := khrest.read_seen(TRAP[0])).stock + first.unseen
COACH = ("khrest", "coach", "--deck", 8)


def test_a_hints_statuses_and_keys(cli):
    safe, stuck = (cli("khrest", "hint", *start, "--json") for start in (["--deal", 1], [STUCK]))
    assert (safe.status, safe.json["verdict"], safe.json["safe"]) == (0, "go-on", True)
    assert (stuck.status, stuck.json["verdict"], stuck.json["moves"]) == (1, "stuck", [])
    spent = cli("khrest", "hint", STUCK, "--time-limit", 0, "--json")
    assert (spent.status, spent.json["verdict"], spent.json["safe"]) == (3, "unknown", False)
    assert cli("khrest", "hint", "N: 6H; stock: ?").status == 2


@pytest.mark.parametrize("lang", ["en", "ru"])
def test_a_printed_hint_can_be_typed_back(cli, lang):
    start = "N: QH AC; S: JH; E: KD; W: QS; centre: KC; stock: ?"
    printed = cli("khrest", "hint", start, lang=lang).out
    assert khrest.read_moves(printed) == list(khrest.hint(khrest.read_seen(start)).moves)


def test_odds(cli):
    assert cli("khrest", "odds", "--json").json["interval"] == [1, 1]
    assert cli("khrest", "odds", STUCK, "--json").json["win"] == 0
    arguments = ("khrest", "odds", "--deck", 20, "--player", "casual", "-n", 30)
    result = cli(*arguments, "--json").json
    assert (result["player"], result["games"]) == ("casual:10", 30)
    assert result["interval"][0] < result["win"] < result["interval"][1]
    assert f"{result['won']} из 30" in cli(*arguments, lang="ru").out
    assert cli(*arguments, "--time-limit", 0, "--json").json["win"] is None
    assert cli("khrest", "odds", "-n", 0).status == 2


def test_review(cli):
    result = cli("khrest", "review", *TRAP, "--json").json
    assert (result["risk_at"], result["lost_at"], result["proved"]) == (3, 4, True)
    assert "Ход 4, 9♥-запад, проиграл" in cli("khrest", "review", *TRAP, lang="ru").out
    illegal = cli("khrest", "review", TRAP[0], "6H-N 7H-N")
    assert illegal.status == 1
    assert "Move 2 is illegal. 7H does not fit on 6H" in illegal.err


@pytest.mark.parametrize(
    ("table", "script"),
    [(["coach"], "6H;n;7H;e;8H;s;9H;w;6D"), (["play", " ".join(card_names(TRAPPED))], "n;e;s;w")],
)
def test_a_saved_game_is_reviewed_by_what_was_seen(cli, table, script):
    assert cli("khrest", "review", "--json").json["error"]["code"] == "no-saved-game"
    saved = cli("khrest", *table, "--json", stdin=script.replace(";", "\n")).json["saved"]
    typed = cli("khrest", "review", *TRAP, "--json").json
    assert cli("khrest", "review", "--json").json == typed
    assert cli("khrest", "review", saved, "--json").json == typed


def test_a_saved_game_is_reviewed_by_its_own_rules(cli):
    cli(*COACH, "--rule", "aces=wild", stdin="KD\nAC")
    assert cli("khrest", "review", "--json").json["rules"]["aces"] == "wild"


@pytest.mark.parametrize("player", ["safe", "casual:10", "tidy:10"])
def test_a_blind_batch(cli, player):
    batch = ("khrest", "batch", "-n", 12, "--deck", 24, "--blind", "--player", player)
    result = cli(*batch, "--keep-moves", "--jobs", 1, "--json").json
    assert (result["won"] + result["lost"], result["player"]) == (12, player)
    assert (result["lost"] == 0) == (player == "safe")
    exported = cli("runs", "export", result["run"], "--format", "jsonl").out
    for row in map(json.loads, exported.splitlines()):
        assert oracle.wins(deal(row["index"] + 1, 24), row["moves"]) == (row["verdict"] == "won")
    assert cli(*batch, "--jobs", 2, "--json").json["lengths"] == result["lengths"]
    assert f"Игрок {player}" in cli("runs", "show", result["run"], lang="ru").out


@pytest.mark.parametrize(
    "options", [["--player", "safe"], ["--blind", "--optimal"], ["--blind", "--player", "x"]]
)
def test_a_batch_refuses_options_that_do_not_fit(cli, options):
    assert cli("khrest", "batch", "-n", 1, *options).status == 2


@pytest.mark.parametrize(("lang", "ending"), [("en", "Won in"), ("ru", "Сложилось за")])
def test_the_coach_wins_from_the_turned_cards_alone(cli, lang, ending):
    typed = cli("khrest", "deal", "--deal", 1, lang=lang).out.split()
    result = cli("khrest", "coach", "--json", stdin="\n".join(typed), lang=lang)
    assert ending in result.err
    assert result.json["won"]
    assert oracle.wins(deal(1), result.json["moves"])


@pytest.mark.parametrize(
    ("lang", "script", "lost"),
    [
        ("en", "6H;n;7H;e;8H;s;9H;w;6D;KS;review", "Move 4, 9H-W, lost"),
        ("ru", "6ч;север;7ч;в;8ч;юг;9ч;з;6б;Кп;разбор", "Ход 4, 9♥-запад, проиграл"),
    ],
)
def test_the_coach_reviews_moves_of_ones_own(cli, lang, script, lost):
    lines = script.replace(";", "\n")
    result = cli("khrest", "coach", "--json", "--keep-going", stdin=lines, lang=lang)
    assert lost in result.err
    assert result.json["cards"] == ["6H", "7H", "8H", "9H", "6D"]


@pytest.mark.parametrize(
    ("script", "said"),
    [
        ("KD;KD", "already face up"),
        ("KD;7C", "not in this deck"),
        ("KD;KC AD", "one card at a time"),
        ("KD-E;KD", "First type the card"),
        ("hint;moves;done;history;position;KD", "First type the card"),
        ("KD;KD-E AH-N", "First type the card"),
        ("KD;KC;undo", "Undone"),
    ],
)
def test_a_slip_with_the_coach_costs_nothing(cli, script, said):
    result = cli(*COACH, "--json", "--keep-going", stdin=script.replace(";", "\n"))
    assert said in result.err
    assert (result.json["cards"], result.json["moves"]) == (["KD"], [])


def test_the_coach_resumes_and_leaves_the_ending_to_one_who_asks(cli):
    *first, last = card_names(khrest.numbered_deal(2, 8))
    cli(*COACH, stdin="\n".join(first))
    assert not cli(*COACH, "--resume", "--json", stdin=f"done\n{last}").json["won"]
    assert oracle.wins(deal(2, 8), cli(*COACH, "--resume", "--json", stdin="done").json["moves"])


def test_the_coach_joins_a_game_that_has_begun(cli):
    result = cli(*COACH, "N: KH; E: KD; S: KC; W: KS AS; stock: ?", stdin="AH\nAD\nAC")
    assert "Won in 3 moves" in result.out


def test_a_hint_keeps_to_its_way_while_it_is_followed(cli):
    position = khrest.read_seen("N: QH AC; S: JH; E: KD; W: QS; centre: KC; stock: ?").position()
    moves = khrest.hint(position).moves
    script = f"hint\n{moves[0]} {moves[1]}\nhint\nall"
    shown = cli("khrest", "play", khrest.position_text(position), stdin=script).out
    gestures = re.findall(r"^ +\d+\. (.+)", shown.rpartition("> all")[2], re.MULTILINE)
    script = "\n".join([f"{moves[0]} {moves[1]}", *gestures])
    played = cli("khrest", "play", khrest.position_text(position), "--json", stdin=script).json
    assert played["moves"] == list(map(str, moves))


def test_play_says_stuck_while_there_are_still_moves(cli):
    position = khrest.read_seen("N: 6H AC; E: 7H; S: 8H; W: 9H; centre: 6D; stock: ?").position()
    shown = cli("khrest", "play", khrest.position_text(position), stdin="hint").out
    assert "Stuck: no moves turn another card" in shown
    assert "All that can be reached was searched" in shown


@pytest.mark.parametrize("size", [8, 12, 16, 20])
def test_the_method_that_is_taught_wins(size):
    assert all(Hand(deal(number, size)).win().won for number in range(1, 21))


def test_the_lessons_pictures_are_current():
    assert [path.name for path, drawing in pictures() if path.read_text("utf-8") != drawing] == []


def test_training_writes_weights_like_those_in_use(cli, monkeypatch):
    monkeypatch.setattr(training, "_GAMES_A_BATCH", 2)
    assert cli("khrest", "train", "--blind", "--steps", 1, "-o", "new.npz").status == 0
    with np.load("new.npz") as new:
        for name in "guide", "value":
            assert (new[name].shape, new[name].dtype) == (
                load_weights(WEIGHTS_FILE, name).shape,
                load_weights(WEIGHTS_FILE, name).dtype,
            )
            assert new[name].tobytes() != trained_network().tobytes()


def test_the_deck_that_was_assumed_is_named(cli):
    position, named = "N: KH; centre: AS; stock: ?", "The deck is taken to be of 36 cards"
    for arguments in ("hint", position), ("odds", position), ("review", *TRAP):
        assert named in cli("khrest", *arguments).out.splitlines()[1]
        assert named not in cli("khrest", *arguments, "--deck", 36).out
