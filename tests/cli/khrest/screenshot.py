"""`python -m tests.cli.khrest.screenshot` takes docs/khrest.png: a desktop and a phone."""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from podarki.solvers import khrest
from tests.cli.running import run_in_process

PICTURE = Path(__file__).parents[3] / "docs" / "khrest.png"
DEAL = 1
SCREENS = """<body style="margin: 0; display: flex; gap: 16px">
<style>iframe { border: 0; border-radius: 16px; height: 760px }</style>
<iframe name="en" src="en.html" width="860"></iframe>
<iframe name="ru" src="ru.html" width="360"></iframe>"""


def fullest_step(moves):
    """A step at which there is a stock still, and the smallest pile is as large as it gets."""
    position, sizes = khrest.Position.of(khrest.numbered_deal(DEAL)), []
    for move in moves:
        position = position.play(move)
        if not position.stock:
            break
        sizes.append(sorted(map(len, position.piles)))
    return 1 + sizes.index(max(sizes))


def main():
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder = Path(name)
        for lang in ("en", "ru"):
            arguments = ["--deal", DEAL, "--html", folder / f"{lang}.html", "--json"]
            moves = khrest.read_moves(run_in_process("khrest", "solve", *arguments, lang=lang).out)
        (folder / "screens.html").write_text(SCREENS)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1236, "height": 760}, reduced_motion="reduce")
        page.goto((folder / "screens.html").as_uri())
        page.frame("en").evaluate(f"goTo({fullest_step(moves)})")
        page.frame("ru").evaluate(f"goTo({len(moves)})")
        page.screenshot(path=PICTURE, omit_background=True)


if __name__ == "__main__":
    main()
