import shutil
from pathlib import Path

import pytest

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
    assert (result.status, "Actions reviewed: 0 of" in result.err) == (3, True)


def test_what_is_no_game_of_ours(cli):
    cli("khrest", "batch", "-n", 1, "--deck", 8, "--name", "patience")
    causes = {"patience": "not one of Khrendiki", "patiense": "patience", "gone.txt": "gone.txt"}
    for source, cause in causes.items():
        result = cli("khrendiki", "review", source)
        assert (result.status, cause in result.err) == (2, True)
