"""Why, the story of a review, trying again, the tutor, puzzles and progress, in all three games."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

from podarki.analysis.progress import Showing, level_like, mean_loss, trend
from podarki.cli.khrendiki.play import PlaySession
from podarki.cli.khrendiki.reviews import review_of
from podarki.cli.table.past_games import saved_session
from podarki.solvers import chess, khrendiki
from podarki.solvers.budget import Budget
from podarki.solvers.cards import card_names
from podarki.solvers.khrendiki import Setup, shuffled_deck
from podarki.solvers.tutor import LEVELS
from tests.cli.table.server.serving import serving

# White's rook can take the queen on 4:6, and little else matters.
HANGING = ["--fen", "q5k1/5ppp/8/8/8/R7/5PPP/6K1 w - - 0 1", "--own-dice"]
TRAP = "N: JH; E: QC; S: KD TS; W: AD AS; C: 9S; stock: {}"
TRAP_STOCK = "KC 9H TH QH KH AH 9D TD JD QD 9C TC JC AC JS QS KS"


def blunder_in_chess(cli, *options, then=""):
    people = ["--players", "human,human", "--names", "Anna,Boris"]
    return cli("chess", "play", *HANGING, *people, *options, stdin=f"4 6\nRb3\n{then}")


def test_why_explains_the_hint_and_judges_a_move(cli):
    out = cli("chess", "play", *HANGING, stdin="4 6\nhint\nwhy\nwhy Rb3\nwhy Rxa8").out
    hint, why, worse, best = re.split(r"(?m)^.*> .*\n", out)[2:]
    assert "queen" in why
    assert why.strip() in hint
    assert re.match(r"Rb3 loses \d+\.\d points of win chance\. Better: Rxa8\+?\.\n- .*queen", worse)
    assert re.match(r"Rxa8\+? is the best", best)


@pytest.mark.parametrize("lang", ["en", "ru"])
def test_why_in_khrendiki_is_the_hints(cli, lang):
    out = cli("khrendiki", "play", "--one-deal", stdin="5\nhint\nпочему", lang=lang).out
    *_earlier, hint, why = re.split(r"(?m)^.*> .*\n", out)
    facts = re.findall(r"(?m)^- (.*)", why)
    assert facts
    assert all(fact in hint for fact in facts)


def test_why_in_khrest_names_the_fatal_cards_without_a_look_at_the_stock(cli):
    def said(stock):
        return cli("khrest", "play", TRAP.format(stock), "--deck", 24, stdin="why\nwhy n").out

    assert "these next cards would leave the game stuck: " in said(TRAP_STOCK)
    assert "9S-N takes a risk. Better: " in said(TRAP_STOCK)
    assert said(TRAP_STOCK) == said(" ".join(reversed(TRAP_STOCK.split())))


def test_why_uses_no_hidden_card_of_khrendiki(cli):
    cli("khrendiki", "play", "--one-deal", "--save", "game.txt", stdin="5")
    first, *_others, last = card_names(shuffled_deck(Setup()))[20:]
    swap, saved = {first: last, last: first}, Path("game.txt").read_text()
    Path("twin.txt").write_text(re.sub(f"{first}|{last}", lambda card: swap[card[0]], saved))
    lines = "".join(f"why {cell}\n" for cell in (1, 2, 3))
    ours, twins = (
        cli("khrendiki", "play", "--resume", name, "--keep-going", stdin=lines).out.split("\n", 1)[
            1
        ]
        for name in ("game.txt", "twin.txt")
    )
    assert "the best" in ours or "loses" in ours
    assert ours == twins


def test_the_tutor_holds_a_blunder_back_until_it_is_meant(cli):
    held = blunder_in_chess(cli, "--tutor", "--json")
    assert (held.json["rolls"], "Think again: Rb3" in held.err) == ([], True)
    assert "Rxa8" not in held.err.partition("> Rb3")[2]
    assert len(blunder_in_chess(cli, "--tutor", "--json", then="yes").json["rolls"]) == 1
    assert len(blunder_in_chess(cli, "--tutor", "--json", then="Rxa8").json["rolls"]) == 1
    assert "Think again" not in blunder_in_chess(cli).out


def test_the_tutor_of_khrest(cli):
    start = TRAP.format(TRAP_STOCK), "--deck", 24
    result = cli("khrest", "play", *start, "--tutor", "--json", stdin="n")
    assert (result.json["moves"], "stuck: KC" in result.err) == ([], True)


def test_a_review_leads_with_the_story_and_its_mistake_can_be_tried_again(cli):
    result = blunder_in_chess(cli, "--json", then="review\ntry 1\nRxa8\ntry\nRa4\nhistory")
    said = [
        "mistakes cost: Anna",
        "1. White 4:6 Rb3 ??",
        "Better: Rxa8",
        "queen",
        "type: try 1",
        "White's chance",
        "is the best",
        "Back to the game.",
        "Ra4 loses",
        "Back to the game.",
        "plays Rb3",
    ]
    assert re.search(".*".join(map(re.escape, said)), result.err, re.DOTALL)
    assert len(result.json["rolls"]) == 1
    assert "These can be tried: 1." in blunder_in_chess(cli, then="try 7").out


def test_an_even_game_that_was_resigned_has_no_cause(cli):
    out = cli("chess", "review", "1. e4 {[%dice 6,1]} e5 {[%dice 1,4]} 0-1").out
    assert "The play was about even. The luck was about even." in out
    assert "owes" not in out


def test_a_risk_in_khrest_can_be_tried_again(cli):
    lines = "n\ntry\nAS-C AS-S\nAD-C AD-S 9S-W"
    assert (
        "9S-W is safe."
        in cli("khrest", "play", TRAP.format(TRAP_STOCK), "--deck", 24, stdin=lines).out
    )


def test_own_mistakes_come_first_and_failed_ones_come_back(cli):
    def sources(*options, stdin=""):
        found = cli("chess", "puzzle", "--json", *options, stdin=stdin).json
        return [one["source"] for one in found["puzzles"]]

    blunder_in_chess(cli)
    assert sources("--player", "Boris") == ["fresh"]
    assert sources("--player", "anna", stdin="Ra4\nnext") == ["own", "fresh"]
    assert sources(stdin="answer" + "\nnext" * 4) == ["again", "fresh", "fresh", "fresh", "again"]
    assert sources(stdin="Rxa8") == ["again"]
    assert sources() == ["fresh"]


@pytest.mark.parametrize("game", ["chess", "khrendiki", "khrest"])
def test_a_fresh_puzzle_is_solved_by_its_answer(cli, game):
    shown = cli(game, "puzzle", "--seed", 5, "--save", "a.txt", "--json", stdin="answer")
    (puzzle,) = shown.json["puzzles"]
    assert (shown.json["solved"], bool(puzzle["verdict"]["why"])) == (0, True)
    lines = f"undo\nwhy\n{puzzle['verdict']['best']}\nwhy"
    again = cli(game, "puzzle", "--resume", "a.txt", "--keep-going", "--json", stdin=lines)
    assert (again.json["solved"], "Answer first" in again.err) == (1, True)


def test_a_puzzle_of_khrendiki_holds_only_what_its_seat_saw(cli):
    cli("khrendiki", "play", "--players", "easy,easy", "--one-deal", "--save", "game.txt")
    (moment, *_others) = cli("khrendiki", "review", "game.txt", "--json").json["moments"]
    lines = f"try {moment['index'] + 1}\n{moment['best']}"
    assert (
        " best"
        in cli("khrendiki", "play", "--resume", "game.txt", stdin=lines).out.split("Back")[0][-400:]
    )
    (file,) = Path("games").glob("khrendiki-puzzle-*")
    (given,) = json.loads(file.read_text().splitlines()[2].removeprefix("settings:"))["given"]
    assert set(given) == {
        "position",
        "one_deal",
        "seats",
        "deck",
        "rules",
        "totals",
        "tries",
        "first",
    }


def test_stats_follow_a_correction_and_new_weights(cli, monkeypatch):
    reviews = []
    monkeypatch.setattr(
        chess,
        "review",
        lambda *game, real=chess.review, **how: reviews.append(1) or real(*game, **how),
    )

    def annas():
        (row,) = cli("games", "stats", "--player", "anna", "--json").json["players"]
        assert (row["name"], row["game"], row["games"], row["decisions"]) == ("Anna", "chess", 1, 1)
        return row["loss"] > 0.08, row["level"], len(reviews)

    blunder_in_chess(cli)
    assert annas() == annas() == (True, 1, 1)
    cli("chess", "play", "--resume", stdin="correct 1 4 6 Rxa8")
    assert annas() == (False, 8, 2)
    monkeypatch.setattr("podarki.cli.table.reviews._weights", lambda _game: ["new"])
    assert annas() == (False, 8, 3)
    assert "Anna, Boris" in cli("games", "stats", "--player", "Vera").err


def test_a_match_is_reviewed_deal_by_deal_as_it_would_be_whole(cli):
    cli("khrendiki", "play", "--players", "easy,easy", "--deck", 24, "--save", "game.txt")
    game = saved_session([PlaySession], "game.txt").game
    for deals in (2, 3):
        begun = game._replace(deals=game.deals[:deals])
        whole = khrendiki.review(begun.deals, game.match, simulations=20)
        assert review_of(begun, Budget(), simulations=20).as_json() == whole.as_json()


@pytest.mark.parametrize(
    ("lines", "counted"),
    [
        ("Rxa8", 1),
        ("moves\nRxa8", 1),
        ("hint\nRxa8", 0),
        ("why Rb3\nRxa8", 0),
        ("Rb3\nundo\nRxa8", 0),
    ],
)
def test_stats_count_only_a_person_s_own_choices(cli, lines, counted):
    cli("chess", "play", *HANGING, "--players", "human,human", stdin=f"4 6\n{lines}")
    assert (
        sum(row["decisions"] for row in cli("games", "stats", "--json").json["players"]) == counted
    )


def test_stats_leave_out_a_hint_on_the_page(cli):
    with serving() as phone:
        for lines in (["6 1", "hint", "a3"], ["6 1", "a3"]):
            game = phone.begin("chess-referee")
            for line in lines:
                phone.ask(game, line=line)
    assert [row["games"] for row in cli("games", "stats", "--json").json["players"]] == [1]


def test_a_side_that_has_had_no_choice_has_not_played_better(cli):
    assert "Played better" not in blunder_in_chess(cli, then="review").out
    assert "Played better: Boris." in blunder_in_chess(cli, then="5 6\nQa2\nreview").out


def test_stats_pass_over_what_is_not_a_game(cli):
    assert "Play a game" in cli("games", "stats").out
    blunder_in_chess(cli)
    Path("games/chess-play-torn.txt").write_text("podarki-game 1\ntable: chess play\nsettings: {}")
    assert [row["name"] for row in cli("games", "stats", "--json").json["players"]] == ["Anna"]
    Path("games/cut.txt").write_text('podarki-game 1\ntable: chess play\nsettings: {"va')
    for command in (["games", "stats"], ["chess", "review", "games"]):
        assert all(name in cli(*command).err for name in ("torn.txt", "cut.txt"))


def test_several_files_or_a_folder_are_reviewed_together(cli):
    for seed in (1, 2):
        cli(
            "khrendiki",
            "play",
            "--players",
            "easy,normal",
            "--one-deal",
            "--deck",
            24,
            "--seed",
            seed,
        )
        cli("khrest", "play", "--deck", 8, "--deal", seed, stdin="n")
    blunder_in_chess(cli, "--pgn", "games/club.pgn")
    Path("notes.txt").write_text("no game")
    for game, count in ("khrendiki", 2), ("khrest", 2), ("chess", 1):
        assert len(cli(game, "review", "games", "--json").json["games"]) == count
        result = cli(game, "review", "games", "notes.txt")
        assert (result.status, "notes.txt" in result.err) == (2, True)
    players = cli("khrendiki", "review", "games", "--json").json["players"]
    assert [(row["name"], row["games"]) for row in players] == [("level:1", 2), ("level:4", 2)]
    Path("empty").mkdir()
    assert "holds no saved game" in cli("chess", "review", "empty").err


def test_the_interval_of_a_loss_covers_it_though_games_differ():
    rng, covered = np.random.default_rng(1), 0
    for _player in range(400):
        sizes, closeness = rng.integers(5, 40, 30), rng.uniform(0, 2, 30)
        losses = rng.gamma(sizes, 0.02 * closeness)
        low, high = mean_loss(
            [Showing(*game, {}) for game in zip(losses, sizes, strict=True)]
        ).interval
        covered += low <= 0.02 <= high
    assert 0.91 < covered / 400 < 0.98


def test_a_trend_and_a_level_over_two_kinds_of_game():
    tight, loose = ({level: scale * (8 - level) for level in LEVELS} for scale in (0.001, 0.01))
    games = [Showing(10 * table[3], 10, table) for table in (loose, loose, tight, tight)]
    assert level_like(mean_loss(games).value, games) == 3
    assert trend(games).interval[1] < 0
    assert trend(games[:3]) is None
