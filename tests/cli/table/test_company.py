"""What makes a table good company: new games, short advice, cautions, names and reviews."""

import re

import pytest

from podarki.cli.table import terminal as chance
from podarki.cli.table import terminal as loop
from podarki.solvers import khrest
from podarki.solvers.cards import card_names
from podarki.solvers.chess import read_pgn
from podarki.solvers.chess.rules import MAX_BANK

GESTURE = re.compile(r"^ +(\d+)\. (\S+: \w+ → \w+)$", re.MULTILINE)


@pytest.mark.parametrize(
    ("game", "key"), [("khrest", "deal"), ("khrendiki", "seed"), ("chess", "seed")]
)
def test_a_person_gets_a_new_game_and_a_script_the_first(cli, monkeypatch, game, key):
    assert cli(game, "play", "--json").json[key] == 1
    fresh = cli(game, "play", f"--{key}", "random", "--json")
    assert str(fresh.json[key]) in fresh.err
    assert cli(game, "play", "--resume", "--json").json == fresh.json
    monkeypatch.setattr(chance, "at_keyboard", lambda: True)
    assert cli(game, "play", "--json").json[key] not in (1, fresh.json[key])
    assert cli(game, "play", f"--{key}", 1, "--json").json[key] == 1


def test_the_ending_comes_a_few_moves_at_a_time(cli):
    cards = card_names(khrest.numbered_deal(2, 16))
    script = "\n".join([*cards, "all", "next", "next", "prev", "goto 60", "goto 1"])
    *_before, first, whole, second, third, back, sixty, refused = (
        GESTURE.findall(answer)
        for answer in re.split(r"\w+> ", cli("khrest", "coach", "--deck", 16, stdin=script).out)
    )
    assert (first, second, third, back) == (whole[:8], whole[8:16], whole[16:24], whole[8:16])
    assert (int(sixty[0][0]) in (59, 60), refused) == (True, [])


def test_the_gestures_can_be_typed_back_and_win(cli):
    cards = card_names(khrest.numbered_deal(2, 16))
    shown = cli("khrest", "coach", "--deck", 16, "--json", stdin="\n".join([*cards, "all"]))
    gestures = GESTURE.findall(shown.err.rpartition("> all")[2])
    made = shown.json["moves"][: int(gestures[0][0]) - 1]
    script = "\n".join([*made, *(gesture for _number, gesture in gestures)])
    assert (
        cli("khrest", "play", " ".join(cards), "--json", stdin=script).json["moves"]
        == shown.json["moves"]
    )
    assert len(gestures) < len(shown.json["moves"]) - len(made)


def test_the_coach_warns_only_before_the_sure_win_is_given_up(cli, monkeypatch):
    script = "6H\nn\n7H\ne\n8H\ns\n9H\nw"
    assert "Careful" not in cli("khrest", "coach", stdin="6H\nw").out
    assert cli("khrest", "coach", "--json", stdin=script).json["moves"][-1] == "9H-W"
    monkeypatch.setattr(loop, "at_keyboard", lambda: True)
    warned = cli("khrest", "coach", "--json", stdin=script.replace("\n9H", "\nyes\n9H"))
    assert ("after 9H-W no sure way" in warned.err, warned.json["moves"][-1]) == (True, "8H-S")


def test_the_sheet_of_eight_fits_a_terminal_and_says_who_begins(cli):
    names = ",".join(f"Александра Петровна {n}" for n in range(8))
    options = ["--players", names, "--totals", ",".join(["677"] * 8)]
    shown = cli("khrendiki", "sheet", *options, stdin="99 " * 4 + "10 " * 4, lang="ru").out
    sheet = shown.partition("«выход»")[2].splitlines()
    assert max(len(line) for line in sheet if not line.startswith("Кон 1,")) <= 80
    assert "Кон 2. Первый ход: Александра Петровна 1." in sheet


def test_the_sheet_offers_the_essays_mountain(cli):
    result = cli("khrendiki", "sheet", "--players", 3, "--json", stdin="mountain auto")
    assert ("mountain of 80" in result.err, result.json["mountain"]) == (True, 80)


def test_odds_between_named_people(cli):
    result = cli(
        "khrendiki", "odds", "--players", "Аня,Борис,Вера", "-n", 50, "--first", 1, lang="ru"
    )
    assert ("первый ход: Борис" in result.out, "greedy" in result.out) == (True, False)


def test_the_banker_uses_names_and_tells_of_an_attack(cli):
    shown = cli(
        "chess", "referee", "--names", "Anna,Boris", stdin="1 4 e4\n1 4 f6\n5 6 Qh5\n1 1 a6"
    ).out
    assert (
        "Black (Boris): the king is attacked! The chance that the next roll can take it is 30.6%"
        in shown
    )
    assert "Boris, dice> 1 4 f6" in shown


def test_no_name_spoils_a_saved_game_or_its_pgn(cli):
    cli("chess", "referee", "--names", "An\u2028na,\x1b[31mBo\x1bb", stdin="1 4 e4")
    game = read_pgn(cli("chess", "referee", "--resume", "--json").json["pgn"])
    assert (game.white, game.black, len(game.rolls)) == ("An na", "Bo b", 1)


def test_fen_prints_a_bank_that_other_commands_take(cli):
    shown = cli("chess", "referee", "--banks", f"{MAX_BANK},0", stdin="1 6 e4\nfen").out
    assert f"--banks {MAX_BANK},0" in shown


@pytest.mark.parametrize(
    ("table", "script", "key", "count"),
    [
        ("chess referee", "1 4 e4\n1 4 e5", "rolls", 2),
        ("khrendiki coach", "5 7H\n1 8H\n2 KS", "actions", 2),
        ("khrendiki sheet", "10 20", "deals", 1),
    ],
)
def test_a_saved_game_is_reviewed(cli, table, script, key, count):
    game = table.split()[0]
    assert cli(game, "review", "--json").json["error"]["code"] == "no-saved-game"
    saved = cli(*table.split(), "--json", stdin=script).json["saved"]
    latest = cli(game, "review", "--json").json
    assert (len(latest[key]), cli(game, "review", saved, "--json").json) == (count, latest)


def test_the_review_comes_by_itself_only_at_a_keyboard(cli, monkeypatch):
    assert "Type review" in cli("chess", "referee", stdin="1 4 e4\nresign").out
    monkeypatch.setattr(loop, "at_keyboard", lambda: True)
    assert "Lost by mistakes" in cli("chess", "referee", stdin="1 4 e4\nresign").out
