"""Puzzles and `games stats`: whether an answer holds, and whether a level is recognised."""

import os
import tempfile
from functools import partial
from itertools import count, islice

from podarki.analysis.progress import level_like, mean_loss
from podarki.cli.chess.reviews import ChessPuzzles
from podarki.cli.khrendiki.play import KhrendikiPuzzles
from podarki.cli.table.stats import showing_of
from podarki.solvers.estimates import share
from podarki.solvers.tutor import LEVELS
from tests.benchmarks import chess_tutor, khrendiki_tutor
from tests.benchmarks.harness import main
from tests.benchmarks.measuring import share_figure, slow_measurement

GAMES = 20
FIRST_INDEX = 10_000
"""Past the games from which the levels' losses were taken."""


def _answers(kind, puzzles, **settings):
    """Of the first fresh puzzle of each seed."""
    os.environ["PODARKI_GAMES"], held = tempfile.mkdtemp(), 0
    for seed in range(puzzles):
        table = kind({"seed": seed, **settings})
        table.apply(table.automatic())
        posed = table.posed
        values = posed.tutor.action_values(posed.deciding(), effort=10)
        held += values[posed.ranking()[0][0]] == max(values.values())
        yield
    name = " ".join([kind.name, *settings.values()])
    yield share_figure(f"{name}: of {puzzles} answers, still the best", share(held, puzzles))


@slow_measurement
def khrendiki_answers(quick):
    yield from _answers(KhrendikiPuzzles, 2 if quick else 100)


@slow_measurement
def chess_answers(quick):
    yield from _answers(ChessPuzzles, 2 if quick else 100, variant="v1")
    yield from _answers(ChessPuzzles, 2 if quick else 30, variant="v2")


def _showings(game, decisions_of, level):
    for index in count(FIRST_INDEX):
        real = [one for one in decisions_of(level, index) if one.real]
        by_seat = ([one for one in real if one.view.seat == seat] for seat in (0, 1))
        yield from (showing_of(game, own) for own in by_seat if own)


def _placings(name, decisions_of, trials):
    """A trial is 20 seats of its own, in games between two players of one level."""
    placed = {}
    for level in LEVELS:
        showings = _showings(name.split()[0], decisions_of, level)
        samples = [list(islice(showings, GAMES)) for _trial in range(trials)]
        placed[level] = [level_like(mean_loss(games).value, games) for games in samples]
        yield
    near = sum(abs(found - level) <= 1 for level in LEVELS for found in placed[level])
    note = " ".join("".join(map(str, found)) for found in placed.values())
    title = f"{name}: of {trials * len(LEVELS)} trials, within one level"
    yield share_figure(title, share(near, trials * len(LEVELS)), note)


@slow_measurement
def khrendiki_placings(quick):
    yield from _placings("khrendiki deals", khrendiki_tutor.decisions_of, 1 if quick else 6)


@slow_measurement
def match_placings(quick):
    yield from _placings(
        "khrendiki matches", partial(khrendiki_tutor.decisions_of, in_match=True), 1
    )


@slow_measurement
def chess_placings(quick):
    yield from _placings("chess v1", partial(chess_tutor.decisions_of, "v1"), 1 if quick else 6)


@slow_measurement
def v2_placings(quick):
    yield from _placings("chess v2", partial(chess_tutor.decisions_of, "v2"), 1 if quick else 2)


if __name__ == "__main__":
    main("tutor")
