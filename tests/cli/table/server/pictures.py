"""`python -m tests.cli.table.server.pictures` makes the manual's pictures of the page again.

Given a folder, and perhaps tours' names, it draws every screen there instead: small, in Russian.
"""

import os
import shutil
import sys
import tempfile
from io import BytesIO
from pathlib import Path
from unittest import mock

from PIL import Image
from playwright.sync_api import sync_playwright

from podarki.cli.khrendiki import faces
from podarki.solvers import khrest
from podarki.solvers.cards import card_names
from tests.cli.table.server.screens import TOURS
from tests.cli.table.server.serving import serving
from tests.cli.table.server.visitor import visiting

DOCS = Path(__file__).parents[4] / "docs"
NAMES = {"en": ["Anna", "Boris", "Vera"], "ru": ["Аня", "Борис", "Вера"]}
GAP, IN_A_ROW = 24, 5


def coach(visitor, _names):
    visitor.begin("khrest-coach")
    for card in card_names(khrest.numbered_deal(1))[:14]:
        visitor.card(card)
    visitor.page.wait_for_selector(".gesture")


def sheet(visitor, names):
    visitor.begin("khrendiki-sheet", names)
    for points in (184, 120, 31, 210, 145, 66, 95, 180, 140, 201, 77, 122, 64):
        visitor.score(points)
    visitor.page.wait_for_selector(".chance:not(:empty)")


def deal(visitor, _names):
    with mock.patch.object(faces, "fresh_number", return_value=4):
        visitor.begin("khrendiki-play")
    while not (visitor.sees(".beatable") and visitor.page.locator(".mine .card").count() > 4):
        visitor.take_a_turn()
        visitor.tap(*[".dismiss"] * visitor.sees(".dismiss"))


def banker(visitor, names):
    visitor.begin("chess-referee", names[:2], variant=1, banks="4")
    for dice, move in (((1, 4), "e2e4"), ((1, 6), "c7c5"), ((2, 5), "g1f3"), ((1, 3), "d7d6")):
        visitor.dice(*dice)
        visitor.move(move)
    visitor.dice(3, 1)
    visitor.tap('.squares [aria-label="f1"]')


def picture(visitor, scene, language):
    scene(visitor, NAMES[language])
    return screenshot(visitor)


def screenshot(visitor):
    visitor.wait_for_layout()
    visitor.page.mouse.move(0, 0)
    return Image.open(BytesIO(visitor.page.screenshot())).convert("RGBA")


def side_by_side(shots):
    width, height = shots[0].size
    row = Image.new("RGBA", (len(shots) * (width + GAP) - GAP, height))
    for at, shot in enumerate(shots):
        row.paste(shot, (at * (width + GAP), 0))
    return row


def for_the_manual(browser, url):
    for language, name in (("en", "phone.png"), ("ru", "phone.ru.png")):
        with visiting(browser, url, "phone", language) as visitor:
            shots = [picture(visitor, scene, language) for scene in (coach, sheet, deal, banker)]
        side_by_side(shots).save(DOCS / name, optimize=True)
    with visiting(browser, url, "desktop") as visitor:
        picture(visitor, banker, "en").save(DOCS / "desktop.png", optimize=True)


def of_every_screen(browser, url, folder, *names):
    Path(folder).mkdir(parents=True, exist_ok=True)
    for tour in (tour for tour in TOURS if tour.__name__ in names or not names):
        with visiting(browser, url, "small phone", "ru") as visitor:
            shots = []
            for _name in tour(visitor, "ru"):
                first = len(shots) - len(shots) % IN_A_ROW
                shots.append(screenshot(visitor))
                side_by_side(shots[first:]).save(Path(folder, f"{tour.__name__}-{first}.png"))


def main():
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        os.environ["PODARKI_GAMES"] = folder
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with serving() as server:
            (of_every_screen if sys.argv[1:] else for_the_manual)(
                browser, server.url, *sys.argv[1:]
            )


if __name__ == "__main__":
    main()
