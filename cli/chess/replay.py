"""A row of a run of stochastic chess, for `runs replay`."""

from pathlib import Path
from typing import Any

from podarki.analysis.chess.experiments import game_of_row
from podarki.analysis.exploration.single_games import reading_row
from podarki.cli.chess.text.drawing import say_board
from podarki.cli.chess.text.names import dice_text, outcome_text, version_text
from podarki.cli.chess.text.narration import settlement_text
from podarki.cli.chess.text.page import write_page
from podarki.cli.formats import fill
from podarki.cli.language import _
from podarki.cli.render.terminal import say
from podarki.cli.searching import Limits
from podarki.solvers.chess import review

# Enough for the page's curve of chances, and quick even for a thousand rolls.
_REVIEW_DEPTH = 2


def show_row(row: dict[str, Any], html: Path | None, as_text: bool) -> None:
    with reading_row():
        game = game_of_row(row)
    if html is not None:
        with Limits().search() as budget:
            write_page(html, review(game, _REVIEW_DEPTH, budget=budget))
    if as_text:
        players = fill(_("{first} against {second}"), first=game.white, second=game.black)
        say(f"{players}, {version_text(game.start)}", "heading")
        for number, (position, roll) in enumerate(zip(game.positions, game.rolls, strict=False), 1):
            say(f"{number:4}  {dice_text(roll.dice)}  {settlement_text(position, roll)}")
        say_board(game.positions[-1])
        say(outcome_text(game))
