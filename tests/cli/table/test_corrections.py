"""An earlier entry is changed, and what follows is worked out again."""

import pytest

from podarki.solvers import khrest
from podarki.solvers.cards import card_names
from podarki.solvers.chess import read_pgn

MATCH = "300 10;400 20;90 30;110 40"


def played(cli, command, script):
    """The game, which must be the same once it is resumed."""
    game = cli(*command.split(), "--json", "--keep-going", stdin=script.replace(";", "\n")).json
    assert cli(*command.split()[:2], "--resume", "--json").json == game
    return game


@pytest.mark.parametrize(
    ("script", "totals", "deals"),
    [
        ("correct 2 Boris 105", [777, 185], 4),
        ("исправить 4 anna 99", [677, 100], 4),
        ("correct 3 Anna 100", [777, 60], 3),
        ("correct 3 Anna 100;correct 3 1 90", [777, 100], 4),
        ("correct 1 Anna 200;undo", [777, 100], 4),
        ("correct 0 Boris 500", [777, 600], 4),
        (
            "correct 5 Anna 1;correct 1 Boris 400;correct 1 Vera 1;correct 1 Anna;correct",
            [777, 100],
            4,
        ),
    ],
)
def test_a_score(cli, script, totals, deals):
    game = played(cli, "khrendiki sheet --players Anna,Boris", f"{MATCH};{script}")
    assert (game["totals"], len(game["deals"])) == (totals, deals)


@pytest.mark.parametrize("correction", ["correct QS KC", "исправить 2 Кк", "correct 2 KC"])
def test_a_turned_card_of_khrest(cli, correction):
    game = played(cli, "khrest coach --deck 12", f"KD;QS;AD;KH;QC;{correction}")
    assert game["cards"] == ["KD", "KC", "AD", "KH", "QC"]


@pytest.mark.parametrize("other", range(1, 8))
def test_the_coach_still_wins_after_two_cards_change_places(cli, other):
    cards = card_names(khrest.numbered_deal(1, 8))
    played(
        cli, "khrest coach --deck 8", ";".join([*cards[:-1], f"correct {cards[0]} {cards[other]}"])
    )
    cards[0], cards[other] = cards[other], cards[0]
    game = cli("khrest", "coach", "--resume", "--json", stdin=f"{cards[-1]}\ndone").json
    start = khrest.read_position(" ".join(cards))
    assert (
        game["cards"],
        khrest.verify(start, khrest.read_moves(" ".join(game["moves"]))).won,
    ) == (cards, True)


def test_a_card_of_khrendiki(cli):
    coach = "khrendiki coach --players Anna,Boris,Vera --me Vera"
    assert "field: 7H 9S ?" in played(cli, coach, "1 7H;2 8H;correct 8H 9S")["position"]
    game = played(cli, f"{coach} --first 1", "1 7H;2 8H;3 9H;take;1 KS;correct 8H 9S;skip;0 10 0")
    assert game["totals"] == [0, 10, 0]


@pytest.mark.parametrize(
    ("script", "banks", "actions"),
    [
        ("correct 1 1 6", [7, 2], "e2e4 e7e5 g1f3"),
        ("correct 1 1 6 d4", [7, 2], "d2d4 e7e5 g1f3"),
        ("correct 1 2 6;correct 9 1 1;correct 1 1 4 Nf3;correct", [5, 2], "e2e4 e7e5 g1f3"),
        ("correct Anna 12", [12, 2], "e2e4 e7e5 g1f3"),
        ("исправить банк чёрных 0;1 1 d6", [5, 0], "e2e4 e7e5 g1f3 d7d6"),
    ],
)
def test_a_roll_or_a_bank(cli, script, banks, actions):
    game = played(cli, "chess referee --names Anna,Boris", f"1 4 e4;1 4 e5;2 6 Nf3;{script}")
    assert (game["banks"], [roll["action"] for roll in game["rolls"]]) == (banks, actions.split())
    assert list(read_pgn(game["pgn"]).positions[-1].banks) == banks
