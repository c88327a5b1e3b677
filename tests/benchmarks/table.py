"""The tables in the browser: taps, and the server's answer to a step that needs no search."""

import json
import os
import secrets
import shutil
import statistics
import subprocess
import tempfile
import time
from contextlib import contextmanager
from urllib.request import Request, urlopen

import psutil

from podarki.solvers import chess, khrest
from tests.benchmarks.harness import main
from tests.benchmarks.measuring import PODARKI, Figure, measurement


@contextmanager
def served():
    """Its address and process, once it has done what it does on starting."""
    command = [*PODARKI, "serve", "--port", "0", "--no-browser", "--json"]
    with tempfile.TemporaryDirectory() as folder:
        settings = {"env": {**os.environ, "PODARKI_GAMES": folder}, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, stdout=subprocess.PIPE, **settings) as process:
            try:
                url, server = (
                    json.loads(process.stdout.readline())["url"],
                    psutil.Process(process.pid),
                )
                while server.cpu_percent(1) > 2 or server.children():
                    pass
                yield url.rstrip("/"), server
            finally:
                process.terminate()


def post(url, **body):
    """The outcome, from any version: they differ in how one waits for it."""
    headers = {"Content-Type": "application/json", "Cookie": "podarki-phone=benchmark"}
    request = Request(url, json.dumps({"id": secrets.token_hex(8), **body}).encode(), headers)
    while True:
        with urlopen(request) as response:
            answer = json.load(response)
        if answer.get("ticket"):
            request = f"{url}?ticket={answer['ticket']}"
        elif "progress" not in answer:
            return answer.get("outcome", answer)


def chess_lines(rolls):
    """Quiet moves, so that the game lasts."""
    position = chess.Position.from_fen()
    for roll in range(rolls):
        dice = (1 + roll % 3, 6)
        quiet = [move for move in position.dice_moves(dice) if not move.victim]
        action = chess.Action(quiet[roll % len(quiet)]) if quiet else position.actions(dice)[0]
        position = position.after(chess.Roll(dice, action))
        yield f"{dice[0]} {dice[1]} {action}"


@measurement
def steps(quick):
    """By the wall clock, from the request to its answer, with the saving."""
    count = 20 if quick else 100
    moves = khrest.solve(khrest.Position.of(khrest.numbered_deal(1)), effort="quick").moves
    tables = {
        "a move of Khrest": ("khrest-play", {"deal": 1}, map(str, moves[:count])),
        "a score": ("khrendiki-sheet", {}, (str(n % 9) for n in range(count))),
        "a chess move": ("chess-referee", {}, chess_lines(count)),
    }
    with served() as (url, server):
        for name, (table, answers, lines) in tables.items():
            game, seconds = post(f"{url}/api/games", table=table, answers=answers)["id"], []
            cpu_before = sum(server.cpu_times()[:2])
            for line in [*lines, "undo", "redo"]:
                began = time.perf_counter()
                outcome = post(f"{url}/api/games/{game}", line=line)
                seconds.append(time.perf_counter() - began)
                assert "error" not in outcome, outcome
            note = f"(at most {1000 * max(seconds[1:]):.0f} ms after the first)"
            yield Figure(f"{name}, median", 1000 * statistics.median(seconds), "{:.1f} ms", note)
            cpu = (sum(server.cpu_times()[:2]) - cpu_before) / len(seconds)
            yield Figure(f"{name}, the server's mean CPU time", 1000 * cpu, "{:.1f} ms")


@measurement
def taps(quick):
    """The clicks that the page hears."""
    from playwright.sync_api import sync_playwright

    from tests.cli.table.server.visitor import visiting

    deeds = {
        "a coached card": ("khrest-coach", lambda visitor: visitor.card("9H")),
        "a score of three digits": ("khrendiki-sheet", lambda visitor: visitor.score(105)),
        "a chess move with its dice": (
            "chess-referee",
            lambda visitor: (visitor.dice(1, 4), visitor.move("e2e4")),
        ),
    }
    counts = {}
    with served() as (url, _server), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, (table, deed) in deeds.items():
            with visiting(browser, url) as visitor:
                visitor.begin(table)
                visitor.page.evaluate(
                    "window.taps = 0, addEventListener('pointerup', () => taps++)"
                )
                deed(visitor)
                counts[name] = visitor.page.evaluate("taps")
    yield from (Figure(f"taps for {name}", count) for name, count in counts.items())


if __name__ == "__main__":
    main("table")
