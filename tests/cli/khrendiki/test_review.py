import re
import shutil
from pathlib import Path

import pytest

from podarki.cli.document import CutShort
from podarki.cli.khrendiki import reviews
from podarki.cli.khrendiki.reviews import page_of, present_review, review_of
from podarki.cli.khrendiki.story import PlayedGame
from podarki.solvers.budget import Budget
from podarki.solvers.cards import card_names
from podarki.solvers.khrendiki import Deal, Setup, decide, read_action, shuffled_deck
from tests.solvers.khrendiki.tables import random_walk

SAVED = Path(__file__).parents[2] / "released/saved_games/khrendiki-play.txt"
QUICK = ("--simulations", 20)


@pytest.mark.parametrize("kept", [["--keep-moves"], []])
def test_a_stored_game_and_its_export(cli, kept):
    options = ["--players", "greedy,random", "--rule", "ending=literal"]
    cli("khrendiki", "batch", "-n", 3, *options, *kept, "--name", "a")
    row = cli("khrendiki", "replay", *options, "--index", 2, "--json")
    found = cli("khrendiki", "review", "a", "--index", 2, *QUICK, "--json").json
    assert [each["action"] for each in found["actions"]] == row.json["actions"]
    assert found["actions"][0].keys() >= {"seat", "action", "best", "loss", "mark", "luck"}
    assert (found["aim"], found["players"]) == ("deal", ["greedy", "random"])
    assert found["seats"][1]["loss"] > 0
    assert cli("khrendiki", "review", "-", *QUICK, "--json", stdin=row.out).json == found


def test_the_latest_saved_game_by_default(cli):
    assert cli("khrendiki", "review").status == 2
    cli("khrendiki", "play", "--players", "Anna,greedy", "--one-deal", stdin="5\n")
    text = cli("khrendiki", "review", *QUICK).out
    assert "Anna: flip 5" in text
    assert "Wins the deal" in text


@pytest.mark.parametrize(("viewport", "lang"), [("desktop", "en"), ("phone", "ru")])
def test_the_page_of_a_released_match(cli, open_page, tmp_path, viewport, lang):
    shutil.copy(SAVED, "game.txt")
    found = cli("khrendiki", "review", "game.txt", *QUICK, "--html", "a.html", "--json", lang=lang)
    assert (found.json["aim"], found.json["players"][0]) == ("match", "Аня")
    assert Path("game.txt").read_bytes() == SAVED.read_bytes()
    page = open_page(tmp_path / "a.html", viewport)
    assert page.locator("#curve polygon").count() == 3
    page.click("#curve")
    step = int(page.get_attribute("body", "data-step"))
    shown = page.locator(".chance").all_inner_texts()[1].replace(",", ".").strip("<>%\u00a0 ")
    assert float(shown) / 100 == pytest.approx(
        found.json["actions"][step - 1]["chances"][1], abs=2e-3
    )
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_time_limit_is_owned_up_to(cli):
    row = cli("khrendiki", "replay", "--players", "greedy,greedy", "--json").out
    slow = ["--simulations", 100_000, "--time-limit", 0.05, "--html", "a.html"]
    result = cli("khrendiki", "review", "-", *slow, stdin=row)
    assert (result.status, result.out.startswith("Stopped early.")) == (3, True)
    assert "Lost by mistakes" not in result.out
    assert "Actions reviewed: 0 of" in Path("a.html").read_text()


def test_a_review_that_got_part_of_the_way_says_so_first():
    deal = list(random_walk(Setup(), 1))[-1]
    game = PlayedGame([deal], ["Anna", "Boris"], None)
    found = reviews.review_of(game, Budget(nodes=300), simulations=10)
    stopped, *_course, totals, actions = reviews.present_review(found, game)
    assert stopped == CutShort(
        f"Stopped early. Actions reviewed: {len(actions.rows)} of {len(deal.actions)}."
    )
    assert totals.title == "In the actions that were reviewed"


def test_an_unfinished_deal_shows_only_what_the_person_has_seen(cli):
    options = ["--players", "me,passive", "--rule", "draw=any-time", "--save", "game.txt"]
    cli("khrendiki", "play", *options, stdin="draw\n5")
    mine, first, second = card_names(shuffled_deck(Setup())[9:12])
    saved = Path("game.txt").read_text()
    last = card_names(shuffled_deck(Setup()))[-1]
    swap = {first: last, last: first}
    Path("twin.txt").write_text(re.sub(f"{first}|{last}", lambda card: swap[card[0]], saved))

    def shown(game):
        text = cli("khrendiki", "review", game, *QUICK, "--html", "a.html").out
        found = cli("khrendiki", "review", game, *QUICK, "--json").json
        table = cli("khrendiki", "play", "--resume", game, stdin="review").out.split("\n", 1)[1]
        return text, found, Path("a.html").read_text(), table

    text, found, _page, table = ours = shown("game.txt")
    assert ours == shown("twin.txt")
    assert f"You: draw → {mine}" in text
    assert "drawn card: 2." in table
    assert (second in text, found["withheld"], found["complete"]) == (False, 2, True)


def test_what_is_no_game_of_ours(cli):
    cli("khrest", "batch", "-n", 1, "--deck", 8, "--name", "patience")
    causes = {"patience": "another game", "patiense": "patience", "gone.txt": "gone.txt"}
    for source, cause in causes.items():
        result = cli("khrendiki", "review", source)
        assert (result.status, cause in result.err) == (2, True)


def test_a_pass_on_a_drawn_card_is_not_told_to_the_others():
    for seed in range(1, 50):
        deal = Deal(Setup(), shuffled_deck(Setup(), seed))
        while not deal.over and [step.verb for step in deal.position().turn[-1:]] != ["draw"]:
            deal = deal.play(decide(deal.position(), "passive" if deal.seat else "greedy"))
        if not deal.over:
            break
    passed = deal.play(read_action("pass"))

    def last_line(reader):
        return PlayedGame([passed], ["A", "B"], None, [reader]).told()[0][-1][3:]

    assert (last_line(deal.seat), last_line(1 - deal.seat)) == ("pass", "draw")

    # The next player acts, and reviews the deal: no number may skip the pass.
    later = passed.play(passed.legal_actions()[0])
    game = PlayedGame([later], ["A", "B"], None, [1 - deal.seat])
    found, told = review_of(game, Budget(), 2), len(later.actions) - 1
    assert [int(row[0]) for row in present_review(found, game)[-1].rows] == [*range(1, told + 1)]
    assert (found.withheld + len(found.actions), found.complete) == (told, True)
    assert page_of(game).count('"actor":') == told + 1


def test_the_rules_begin_with_the_changed_ones(cli):
    assert "The match goes to: 333" in cli("khrendiki", "rules", "--rule", "target=333").out[:99]


def test_a_game_cut_short_in_its_settings_is_still_listed(cli, monkeypatch):
    monkeypatch.setenv("PODARKI_GAMES", ".")
    Path("cut.txt").write_bytes(SAVED.read_bytes()[:90])
    listing = cli("games", "list").out
    assert re.search("cut.txt +The file is damaged", listing)
    assert "--resume" not in listing
