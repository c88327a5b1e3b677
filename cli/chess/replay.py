"""A game stepped through: its replay page with the curve of White's chance, and a run's row."""

from pathlib import Path
from typing import Any

from chess.svg import PIECES

from podarki.analysis.chess.experiments import game_of_row
from podarki.analysis.experiment import reading_row
from podarki.cli.chess.names import (
    board_state,
    dice_text,
    history,
    outcome_text,
    side_name,
    version_text,
)
from podarki.cli.chess.present import present_board
from podarki.cli.chess.reviews import remarks, review_cut_short, roll_text
from podarki.cli.document import CutShort, Document, Headline, Notation, Prose
from podarki.cli.files import write_file
from podarki.cli.formats import fill, number, percent, points
from podarki.cli.language import _
from podarki.cli.searching import searching
from podarki.cli.table.replay import replay_page
from podarki.solvers.chess import Review, review

# Enough for the page's curve of chances, and quick even for a thousand rolls.
_REVIEW_DEPTH = 2


def present_row(row: dict[str, Any], html: Path | None) -> Document:
    with reading_row():
        game = game_of_row(row)
    if html is not None:
        with searching() as budget:
            write_file(html, review_page(review(game, _REVIEW_DEPTH, budget=budget)))
    players = fill(_("{first} against {second}"), first=game.white, second=game.black)
    rolls = (f"{number:4}  {text}" for number, text in enumerate(history(game), 1))
    return [
        Headline(f"{players}, {version_text(game.start)}"),
        Notation("\n".join(rolls)),
        present_board(game.positions[-1]),
        Prose(outcome_text(game)),
    ]


def review_page(review: Review) -> str:
    game = review.game
    players = [
        side_name(side) if name == "?" else name
        for side, name in enumerate((game.white, game.black))
    ]
    captions = [_("The start"), *history(game)]
    return replay_page(
        "chess",
        title=_("Stochastic chess"),
        subtitle=f"{version_text(game.start)} · {outcome_text(game)}",
        captions=captions,
        data=[_step(review, step) for step in range(len(captions))],
        players=players,
        figures=PIECES,
        depth=review.depth,
        cut_short=None if review.complete else CutShort(review_cut_short(review)),
    )


def _step(review: Review, step: int) -> dict[str, Any]:
    """The position after so many rolls, and the last of them."""
    position = review.game.positions[step]
    shown: dict[str, Any] = {
        **board_state(position),
        "banks": [number(bank) for bank in position.banks],
    }
    if step < len(review.chances):
        shown |= {"chance": round(review.chances[step], 4), "label": percent(review.chances[step])}
    if step:
        before, roll = review.game.positions[step - 1], review.game.rolls[step - 1]
        move = roll.action.move
        shown |= {"side": before.side, "dice": roll.dice, "played": roll.played is not None}
        shown["text"] = f"{dice_text(roll.dice)} {roll_text(before, roll)}"
        shown["squares"] = [move.origin, move.target] if move else []
        if step <= len(review.rolls):
            reviewed = review.rolls[step - 1]
            shown["luck"] = fill(_("Luck of the roll: {luck}"), luck=points(reviewed.luck, True))
            shown["remark"], shown["mark"] = remarks(before, reviewed), reviewed.loss.mark
            if reviewed.loss.mark and (better := reviewed.best.move):
                shown["better"] = [better.origin, better.target]
    return shown
