import re
from types import SimpleNamespace

import pytest

from podarki.cli.khrendiki.faces import PlayFace
from podarki.cli.khrendiki.play import PlaySession, settings_of
from podarki.cli.khrendiki.terms import action_text
from podarki.cli.language import set_language
from podarki.solvers import khrendiki
from podarki.solvers.cards import card_names
from podarki.solvers.khrendiki import Match, Setup, read_action, shuffled_deck

SHEETS = {
    "en": (
        "Anna,Boris",
        "KH KD KC KS QH QD QC\n100\n300 200\nbor: 90\n400\n99 120\n40 0\n80 170\n0 300",
        ["Four of Nachainiki 160", "back to 577", "1 is left", "The winner of the match: Boris!"],
    ),
    "ru": (
        "Анна,Борис",
        "Кч Кб Кк Кп Дч Дб Дк\n100\n300 200\nбор: 90\n400\n99 120\n40 0\n80 170\n0 300",
        ["Каре Начайников 160", "205 очков", "осталась 1", "Победитель партии: Борис!"],
    ),
}


@pytest.mark.parametrize("lang", SHEETS)
def test_a_whole_match_on_the_sheet(cli, lang):
    players, script, phrases = SHEETS[lang]
    result = cli("khrendiki", "sheet", "--players", players, "--json", stdin=script, lang=lang)
    assert [deal["totals"] for deal in result.json["deals"]] == [
        [205, 100],
        [505, 300],
        [677, 390],
        [677, 510],
        [677, 510],
        [577, 677],
        [577, 777],
    ]
    assert result.json["winners"] == [1]
    assert [phrase for phrase in phrases if phrase not in result.err] == []


def test_mistakes_on_the_sheet_cost_nothing(cli):
    mistakes = ["KH 9S", "2H", "600", "-5", "1 2 3", "Vera: 5", "X1 X2 +100", "outright 1", "hm"]
    script = "\n".join(["KH KD", *mistakes, "30", "7 7", "undo"])
    result = cli("khrendiki", "sheet", "--json", "--save", "s.txt", "--keep-going", stdin=script)
    assert result.json["totals"] == [8, 30]
    resumed = cli("khrendiki", "sheet", "--json", "--resume", "s.txt", stdin="200 0").json
    assert resumed["totals"] == [208, 30]
    assert resumed["match"][0]["interval"][0] > 0.5


def test_jokers_on_the_sheet(cli):
    script = "joker joker 7H +100\n0\n0\noutright 3\n10 20 0\n5\nodds"
    options = ["--players", 3, "--deck", 38, "--json", "--keep-going"]
    result = cli("khrendiki", "sheet", *options, stdin=script)
    assert (result.json["totals"], result.json["winners"]) == ([119, 20, 777], [2])
    assert "The game is over" in result.err


@pytest.mark.parametrize(
    ("lang", "winner"), [("en", "winner of the match"), ("ru", "Победитель партии")]
)
def test_a_whole_match_between_people(cli, lang, winner):
    table = ["--deck", 38, "--seed", 3]
    row = cli(
        "khrendiki", "replay", "--players", "greedy,random", "--matches", *table, "--json"
    ).json
    set_language(lang)
    script = [action_text(read_action(text)) for deal in row["deals"] for text in deal["actions"]]
    script[20:20] = [
        "flop 5",
        "beat 0 ZZ",
        "pair 1",
        "help",
        "position",
        "sheet",
        script[20],
        "undo",
    ]
    result = cli(
        "khrendiki",
        "play",
        "--players",
        "Anna,Boris",
        *table,
        "--json",
        "--keep-going",
        stdin="\n".join(script),
        lang=lang,
    )
    assert [result.json[key] for key in ("deals", "totals", "winners")] == [
        row[key] for key in ("deals", "totals", "winners")
    ]
    assert winner in result.err


def test_a_search_at_a_table_is_cut_short_and_still_gives_an_action(cli, monkeypatch):
    reasons = []

    def decide(*arguments, budget, **options):
        action = khrendiki.decide(*arguments, budget=budget, **options)
        reasons.append(budget.reason and budget.reason.code)
        return action

    monkeypatch.setattr("podarki.cli.khrendiki.play.SEAT_SECONDS", 0.01)
    monkeypatch.setattr("podarki.cli.khrendiki.play.decide", decide)
    result = cli("khrendiki", "play", "--players", "me,mc:10000000", "--json", stdin="5")
    assert reasons == ["time-limit"]
    assert result.json["position"].count("?") == 7


def test_a_deal_against_mc_resumed_at_every_turn(cli):
    options = ["khrendiki", "play", "--players", "me,mc:20", "--one-deal", "--deck", 24]
    result, script = cli(*options, "--json", "--save", "game.txt"), []
    while result.json["position"]:
        advice = cli(
            "khrendiki",
            "hint",
            result.json["position"],
            "--deck",
            24,
            "--simulations",
            20,
            "--json",
        )
        script.append(advice.json["actions"][0]["action"])
        result = cli("khrendiki", "play", "--resume", "game.txt", "--json", stdin=script[-1])
    in_one_go = cli(*options, "--json", stdin="\n".join(["hint", "odds", *script]))
    assert in_one_go.json["deals"] == result.json["deals"] != []
    assert "Best: flip" in in_one_go.err
    assert "10,000 deals were played" in in_one_go.err


def test_the_table_and_its_page_keep_the_secrets(cli, tmp_path):
    script = "\n".join([*map(str, range(1, 10)), "pass", "draw", "pass"] * 3 + ["position"])
    options = ["--players", "passive,me", "--html", "deal.html", "--json", "--keep-going"]
    result = cli("khrendiki", "play", *options, stdin=script)
    assert "passive: draw" in result.err
    position = result.json["position"]
    assert re.search(r"opponent: \?", position)
    unseen = [card for card in card_names(shuffled_deck(Setup())) if card not in position]
    page = (tmp_path / "deal.html").read_text()
    (data,) = re.findall("const data = .*", page)
    assert [card for card in unseen if card in result.err + data] == []


def test_a_huge_number_of_players_is_not_taken_for_a_name(cli):
    result = cli("khrendiki", "sheet", "--players", 10**12)
    assert (result.status, "not 1000000000000" in result.err) == (2, True)


def test_a_stopped_computer_shows_none_of_its_cards():
    table = Setup.parse(2, 36, ["draw=any-time"])
    session = PlaySession(settings_of(["human", "greedy"], Match.at(table), 1, True))
    for event in (session.automatic(), "flip 1", "draw", "flip 2"):
        session.apply(event)
    (drawn,) = card_names(session.deal.secrets[1])
    face = PlayFace(SimpleNamespace(session=session))
    assert session.deal.seat == 1
    assert drawn not in f"{face.present()} {session.as_json()} {face.view()}"


def test_a_long_line_of_hands_is_read_whole(cli):
    ranks = "шестёрка семёрка восьмёрка девятка десятка валет дама король туз"
    anna, boris = (
        ", ".join(f"{rank} {suit}" for rank in ranks.split() for suit in suits)
        for suits in (["червей", "бубен"], ["крестей", "пик"])
    )
    options = ["khrendiki", "sheet", "--players", "Anna,Boris", "--json"]
    assert cli(*options, stdin=f"Anna: {anna}, Boris: {boris}").json["totals"] == [120, 120]
    assert "at most 2,000" in cli(*options, stdin="1+" * 1000 + "1").err


def test_an_outright_win_counts_as_a_deal_won(cli):
    options = ["--players", "Anna,Boris", "--deck", 38]
    text = cli("khrendiki", "sheet", *options, stdin="outright Anna\n10 50\nreview").out
    assert re.findall(r"(?m)^(Anna|Boris) +\d+ +(\d) ", text) == [("Anna", "1"), ("Boris", "0")]


def test_corrections_keep_the_deal_that_the_coach_follows(cli):
    script = [
        *("skip", "100 50", "1 7H", "2 8H", "correct 1 Anna 150", "mountain auto"),
        *("correct 0 Anna 657", "correct 1 Anna 20", "correct 8H 9S", "correct 0 Anna 600"),
    ]
    options = ["--players", "Anna,Boris", "--me", "Boris", "--json"]
    game = cli("khrendiki", "coach", *options, stdin="\n".join(script))
    assert "The winner of the match: Anna" in game.err
    assert (game.json["totals"], game.json["mountain"]) == ([620, 50], 120)
    assert game.json["position"].startswith("field: 7H 9S ?")
    assert cli("khrendiki", "coach", "--resume", "--json").json == game.json
