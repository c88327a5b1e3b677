import pytest

from podarki.cli.chess.replay import review_page
from podarki.solvers.chess import PASS, Game, Match, Pairing, Review, Roll, write_pgn
from tests.solvers.chess.positions import v1, v2

HOSTILE = "</script><img src=x onerror=alert(1)>"


@pytest.mark.parametrize(("viewport", "lang"), [("desktop", "en"), ("phone", "ru")])
def test_the_page_steps_to_the_last_position(cli, tmp_path, open_page, viewport, lang):
    played = Match(Pairing(v2(), ("engine:1", "greedy"))).game(0)
    pgn = write_pgn(Game(played.start, played.rolls, HOSTILE, "Б"))
    cli("chess", "review", "-", "--depth", 2, "--html", "game.html", stdin=pgn, lang=lang)
    page, last = open_page(tmp_path / "game.html", viewport), played.positions[-1]
    assert page.locator("#board use").count() == 32
    assert page.locator(".name").last.text_content() == HOSTILE
    page.keyboard.press("End")
    assert page.get_attribute("#board", "data-men") == last.fen.split()[0]
    assert [page.text_content(f"#bank-{side}") for side in (0, 1)] == list(map(str, last.banks))
    assert page.text_content("#chance").startswith("100" if played.score else "0")
    page.click("#curve")
    assert abs(int(page.get_attribute("body", "data-step")) - len(played.rolls) / 2) <= 1


def test_the_list_of_moves_leads_to_an_arrow_for_the_better_one(cli, tmp_path, open_page):
    pgn = '[FEN "r3k3/8/8/8/8/8/8/R2KR3 w"] [Banks "1,9"] Ra2 {[%dice 4,6]} Rb8 {[%dice 4,4]}'
    cli("chess", "review", pgn, "--html", "game.html")
    page = open_page(tmp_path / "game.html")
    assert page.locator("#moves button").count() == 2
    assert page.locator("#better path").count() == 0
    page.get_by_text("1. 4:6 Ra2 ??").click()
    assert page.get_attribute("body", "data-step") == "1"
    # From e1, straight up.
    assert page.get_attribute("#better path", "transform") == "translate(202.5 337.5) rotate(-90)"


def test_a_game_of_5000_rolls(tmp_path, open_page):
    game = Game(v1(), (Roll((2, 2), PASS),) * 5000)
    (tmp_path / "game.html").write_text(
        review_page(Review(game, 1, (), (0.4, 0.6) * 2500 + (0.4,))), "utf-8"
    )
    page = open_page(tmp_path / "game.html")
    page.keyboard.press("End")
    assert page.get_attribute("body", "data-step") == "5000"


def test_a_table_writes_its_page_even_with_no_rolls(cli, tmp_path, open_page):
    cli("chess", "referee", "--html", "game.html")
    assert open_page(tmp_path / "game.html").text_content("#chance").endswith("%")
