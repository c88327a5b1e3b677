"""The replay frame and Khrest's page, in a real browser."""

import pytest

from podarki.cli.khrest.replay import game_page
from podarki.solvers import khrest
from podarki.solvers.cards import card_names
from tests.cli.conftest import VIEWPORTS

START = khrest.Position.of(khrest.numbered_deal(1, 8))
# The cards that show, from the lowest layer up, and where they are.
CARDS_SEEN = """() => [...document.querySelectorAll("#cross > .card")]
    .filter(card => card.checkVisibility({visibilityProperty: true}))
    .sort((one, other) => one.style.zIndex - other.style.zIndex)
    .map(card => [card.dataset.card, card.getBoundingClientRect().toJSON()])"""


def step(page):
    return int(page.get_attribute("body", "data-step"))


def piles(page):
    return [page.get_attribute(f"#place-{place}", "data-pile").split() for place in range(5)]


def names(position):
    return [card_names(pile) for pile in position.piles]


@pytest.fixture
def long_page(tmp_path, open_page):
    moves = khrest.read_moves("KD-E " + "KD-C KD-N KD-C KD-E " * 1250)
    (tmp_path / "long.html").write_text(game_page(START, moves, "<b>Long</b>"), "utf-8")
    return open_page(tmp_path / "long.html")


@pytest.mark.parametrize(("viewport", "lang"), [("desktop", "en"), ("phone", "ru")])
def test_a_solution_is_replayed_to_the_win(cli, open_page, tmp_path, viewport, lang):
    arguments = ("--deal", 1, "--effort", "quick", "--html", "page.html", "--json")
    moves = khrest.read_moves(cli("khrest", "solve", *arguments, lang=lang).out)
    start = khrest.Position.of(khrest.numbered_deal(1))
    page = open_page(tmp_path / "page.html", viewport)
    page.emulate_media(reduced_motion="reduce")
    assert page.inner_text("h1") == {"en": "Khrest, deal 1", "ru": "Хрест, расклад 1"}[lang]
    for made in (0, 7, len(moves) // 2, 3, len(moves)):
        page.fill("#slider", str(made))
        expected = names(start.play(*moves[:made]))
        assert piles(page) == expected
        seen = dict(page.evaluate(CARDS_SEEN))
        assert [[card for card in seen if card in pile] for pile in expected] == expected
        assert len(seen.keys() - {"?"}) == sum(map(len, expected))
        assert all(
            0 <= box["left"] <= box["right"] <= VIEWPORTS[viewport]["width"]
            for box in seen.values()
        )
    north, east, south, west = (seen[ace] for ace in ("AH", "AD", "AC", "AS"))
    assert west["right"] <= north["left"] < north["right"] <= east["left"]
    assert north["bottom"] <= south["top"]


def test_buttons_and_keys(long_page):
    for button, expected in [
        ("back", 0),
        ("next", 1),
        ("last", 5001),
        ("next", 5001),
        ("first", 0),
    ]:
        long_page.click(f"#{button}", force=True)
        assert step(long_page) == expected
    for key, expected in [("PageDown", 10), ("ArrowLeft", 9), ("End", 5001), ("Home", 0)]:
        long_page.keyboard.press(key)
        assert step(long_page) == expected
    long_page.keyboard.press("ArrowRight")
    assert long_page.inner_text("#caption") == "K♦ → east; K♣ is turned"


def test_autoplay_runs_pauses_and_stops_at_the_end(long_page):
    long_page.clock.install(time=0)
    long_page.clock.pause_at(1000)
    long_page.keyboard.press(" ")
    long_page.clock.run_for(2000)
    long_page.click("#play")
    long_page.clock.run_for(5000)
    assert step(long_page) == 3
    long_page.fill("#slider", "4990")
    long_page.select_option("#speed", "50")
    long_page.click("#play")
    long_page.clock.run_for(5000)
    assert step(long_page) == 5001


def test_the_page_does_not_grow_with_the_moves_shown(long_page):
    elements = long_page.locator("*").count()
    long_page.keyboard.press("End")
    assert piles(long_page) == [[], ["KD"], [], [], ["KC"]]
    assert long_page.locator("*").count() == elements


def test_text_stays_text(long_page):
    assert long_page.inner_text("header p") == "<b>Long</b>"


def test_a_lost_game_on_two_sides_shows_its_start(cli, open_page, tmp_path):
    start = ("--deck", "A234:HD", "--rule", "sides=2", "AD 3D 2D 4D 2H 3H 4H AH")
    assert cli("khrest", "solve", *start, "--html", "page.html").status == 1
    page = open_page(tmp_path / "page.html")
    assert page.inner_text("header p") == "Unsolvable. · sides=2"
    assert page.locator(".place").count() == 3
