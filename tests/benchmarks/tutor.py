"""Puzzles and `games stats`: whether an answer holds, and whether a level is recognised."""

import os
import tempfile
from functools import partial
from itertools import chain, count, islice

from podarki.analysis.progress import level_like, mean_loss
from podarki.cli.chess.reviews import ChessPuzzles
from podarki.cli.khrendiki.play import KhrendikiPuzzles
from podarki.cli.table.stats import showing_of
from podarki.solvers import khrendiki
from podarki.solvers.estimates import share
from podarki.solvers.tutor import LEVELS
from tests.benchmarks import chess_tutor, khrendiki_tutor
from tests.benchmarks.harness import main
from tests.benchmarks.measuring import share_figure, slow_measurement

GAMES = 20
FIRST_INDEX = 10_000
"""Past the deals from which Khrendiki's levels' losses were taken."""


def _answers(kind, puzzles, **settings):
    """Of the first fresh puzzle of each seed."""
    os.environ["PODARKI_GAMES"], held = tempfile.mkdtemp(), 0
    for seed in range(puzzles):
        table = kind({"seed": seed, **settings})
        table.apply(table.automatic())
        posed = table.posed
        values = posed.tutor.action_values(posed.deciding(), effort=10)
        held += values[next(iter(posed.losses()))] == max(values.values())
        yield
    name = " ".join([kind.name, *settings.values()])
    yield share_figure(f"{name}: of {puzzles} answers, still the best", share(held, puzzles))


@slow_measurement
def khrendiki_answers(quick):
    yield from _answers(KhrendikiPuzzles, 2 if quick else 60)


@slow_measurement
def chess_answers(quick):
    yield from _answers(ChessPuzzles, 2 if quick else 100, variant="v1")
    yield from _answers(ChessPuzzles, 2 if quick else 30, variant="v2")


def _trials(game, decisions_of, trials):
    """By level. A trial is 20 seats of its own, in games between two players of that level."""

    def showings(level):
        for index in count():
            real = [one for one in decisions_of(level, index) if one.real]
            by_seat = ([one for one in real if one.view.seat == seat] for seat in (0, 1))
            yield from (showing_of(game, own) for own in by_seat if own)

    streams = {level: showings(level) for level in LEVELS}
    return {n: [list(islice(streams[n], GAMES)) for _ in range(trials)] for n in LEVELS}


def placings(name, trials):
    placed = {
        level: [level_like(mean_loss(games).value, games) for games in own]
        for level, own in trials.items()
    }
    near = [abs(found - level) <= 1 for level in LEVELS for found in placed[level]]
    note = " ".join("".join(map(str, found)) for found in placed.values())
    title = f"{name}: of {len(near)} trials, within one level"
    return share_figure(title, share(sum(near), len(near)), note)


def held_out(trials):
    """The chess's levels were measured on these very games, so each trial is left out of them."""

    def losses(without):
        rest = {n: own[:without] + own[without + 1 :] for n, own in trials.items()}
        return {level: mean_loss(list(chain(*own))).value for level, own in rest.items()}

    return {
        level: [
            [one._replace(level_losses=losses(at)) for one in games] for at, games in enumerate(own)
        ]
        for level, own in trials.items()
    }


def khrendiki_decisions(level, index):
    deals = khrendiki_tutor.deals_of(level, FIRST_INDEX + index)
    return khrendiki.review(list(deals), jobs=1).decisions


@slow_measurement
def khrendiki_placings(quick):
    yield placings("khrendiki", _trials("khrendiki", khrendiki_decisions, 1 if quick else 2))


@slow_measurement
def chess_placings(quick):
    trials = _trials("chess", partial(chess_tutor.decisions_of, "v1"), 2)
    yield placings("chess v1", held_out(trials))


if __name__ == "__main__":
    main("tutor")
