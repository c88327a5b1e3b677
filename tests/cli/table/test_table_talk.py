"""What people type at a table. Each case stands for a kind."""

import pytest

from podarki.cli.khrendiki.coach import CoachSession
from podarki.cli.rules import in_english, in_russian
from podarki.cli.table.saves import GameFile
from podarki.cli.table.sitting import Sitting
from podarki.solvers import chess, khrendiki, khrest


def test_a_command_without_its_yo_and_the_language_last(cli):
    result = cli("хрендики", "счет", "--players", "Пётр,Аня", "--lang", "ru", stdin="петр 5")
    assert "Пётр: 5 очков" in result.out


@pytest.mark.parametrize("rules", [khrest.Rules, khrendiki.Rules, chess.Rules])
def test_every_rule_has_a_russian_name(rules):
    for name, values in rules.choices().items():
        for value in values:
            russian = in_russian(name, [value])
            assert not any("a" <= letter <= "z" for letter in russian)
            assert in_english(russian.upper().replace("Ё", "Е")) == f"{name}={value}"


def test_options_in_russian(cli):
    assert cli("хрест", "играть", "--rule", "тузы=дикие", "--json").json["rules"]["aces"] == "wild"
    game = cli("хрендики", "играть", "--players", "я,компьютер,лёгкий,Hard", "--json").json
    assert game["players"] == ["human", "level:4", "level:1", "Hard"]
    assert (
        '[Black "level:4"]'
        in cli("шахматы", "играть", "--players", "я,компьютер", "--json").json["pgn"]
    )


@pytest.mark.parametrize(
    ("typed", "scores"),
    [
        ("Борис 84;7", [7, 84]),
        ("аня мария 84 очка;бор 7", [84, 7]),
        ("Борис: 90, Аня Мария: 30", [30, 90]),
        ("Аня 90 и Борис 30", [90, 30]),
        ("2: 90, 1: 30", [30, 90]),
        ("Борис Кч Кб Кк;0", [0, 60]),
        ("три дамы;каре королей", [45, 160]),
        ("3 вальта и туз;две десятки + 7", [41, 27]),
        ("триада мумуликов, дама пик;four of kings", [120, 160]),
        ("Борис три короля, Аня каре тузов", [44, 60]),
        ("20+11+9;сорок два", [40, 42]),
        ("каре дам и дама;три двойки;Вера 5;20+;Борис 1 2;1 2", [1, 2]),
    ],
)
def test_the_sheet(cli, typed, scores):
    script = typed.replace(";", "\n")
    result = cli(
        "khrendiki", "sheet", "--players", "Аня Мария,Борис", "--json", "--keep-going", stdin=script
    )
    assert [deal["scores"] for deal in result.json["deals"]] == [scores]


@pytest.mark.parametrize(
    ("typed", "moves"),
    [
        ("на запад", "KD-W"),
        ("to the south;с юга на север", "KD-S KD-C KD-N"),
        ("ю;из центра на восток;с юга в центр", "KD-S KC-E"),
        ("ю;К♦: юг → север", "KD-S KD-C KD-N"),
        ("ю;король бубей с юга на запад", "KD-S KD-C KD-W"),
        ("s;KD: east -> north;from south to centre", "KD-S KD-C"),
        ("в;в центр", "KD-E KD-C"),
    ],
)
def test_khrest(cli, typed, moves):
    result = cli(
        "khrest", "play", "--deck", 8, "--json", "--keep-going", stdin=typed.replace(";", "\n")
    )
    assert result.json["moves"] == moves.split()


def test_a_khrest_position_without_its_stock(cli):
    position = "север: 9ч; восток: Вб; центр: Кч"
    whole = cli("khrest", "hint", f"{position}; колода: ?", "--json").json
    assert cli("khrest", "hint", position, "--json").json == whole
    assert cli("khrest", "solve", position).status == 2
    assert cli("khrest", "hint", f"{position}; колода: 6п").status == 2


FIELD = "7ч ? Кп / 9б 9к ? / 8п Дч 6п"


@pytest.mark.parametrize(
    "typed",
    [
        f"поле {FIELD} я Дп Дб соперник Вк ? ?",
        f"поле {FIELD}\nу меня Дп Дб\nБоря Вк и ещё две карты",
        f"поле: {FIELD}; я: Дп Дб; Дядя Боря: Вк ? ?",
        f"поле: {FIELD}; я: Дп Дб; соперник: Вк, 2 карты; колода: 22",
        f"field {FIELD}; me QS QD; Bob: JC and 2 unseen cards; stock 22 cards",
    ],
)
def test_a_khrendiki_position(cli, typed):
    def advice(position):
        return cli("khrendiki", "hint", position, "--simulations", 5, "--json").json

    assert advice(typed) == advice(f"поле: {FIELD}; я: Дп Дб; соперник: Вк ? ?")


def test_the_count_of_the_stock_is_checked(cli):
    result = cli(
        "khrendiki", "hint", f"поле: {FIELD}; я: Дп; соперник: 5 карт; колода: 15", "--json"
    )
    assert result.json["error"] == {"code": "khrendiki-stock-count", "given": "15", "stock": 21}


@pytest.mark.parametrize(
    "typed", ["Вч на 3", "бить Вч на 3", "бить 6п Вч", "Вч на 6п", "Вч 3", "JH on 6S"]
)
def test_a_beat(cli, typed):
    cards = "7H 8H 6S 9S TD QC KD AC 7D"
    flips = [f"{cell} {card}" for cell, card in enumerate(cards.split(), 1)]
    settings = {
        "players": ["Anna", "Boris"],
        "me": 0,
        **khrendiki.Match.at(khrendiki.Setup()).as_json(),
    }
    sitting = Sitting.new(CoachSession, settings, GameFile())
    for line in [*flips, "тянуть", "тянуть Вч", typed]:
        sitting.play(line)
    assert sitting.game.steps[-1] == ["beat 3 JH"]


@pytest.mark.parametrize(
    ("typed", "roll"),
    [
        ("два шесть;Кф3", ("g1f3", [])),
        ("two six knight to f3", ("g1f3", [])),
        ("2 6;конь f3", ("g1f3", [])),
        ("выпало два три;конём на цэ три", ("b1c3", [])),
        ("один шесть;е два е четыре", ("e2e4", [])),
        ("1 6;пешка д4;предлагаю 3;принимаю", ("d2d4", [3])),
        ("3 4;выкупаю d3;ставлю 11;двенадцать;уступаю", ("buy d2d3", [11, 12])),
    ],
)
def test_chess(cli, typed, roll):
    options = ["--variant", "v2", "--banks", "20,20", "--json"]
    (played,) = cli("chess", "referee", *options, stdin=typed.replace(";", "\n")).json["rolls"]
    assert (played["action"], played["bids"]) == roll


def test_a_refusal_names_a_move_as_people_write_it(cli):
    options = ["--fen", "4k3/5P2/8/8/8/8/8/4K3 b"]
    assert "Для хода Кр:f7" in cli("chess", "referee", *options, stdin="1 2 Кр:f7", lang="ru").out
