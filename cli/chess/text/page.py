"""The replay page of a game of stochastic chess, with its curve of White's chance."""

from pathlib import Path
from typing import Any

from podarki.cli.chess.text.names import dice_text, outcome_text, side_name, version_text
from podarki.cli.chess.text.narration import settlement_text
from podarki.cli.chess.text.verdicts import remarks, roll_text
from podarki.cli.formats import fill, number, percent, points
from podarki.cli.language import _
from podarki.cli.pages.replay import write_replay
from podarki.solvers.chess import Review


def write_page(path: Path, review: Review) -> None:
    from chess.svg import PIECES

    game = review.game
    players = [
        side_name(side) if name == "?" else name
        for side, name in enumerate((game.white, game.black))
    ]
    captions = [_("The start")] + [
        f"{dice_text(roll.dice)} · {settlement_text(position, roll)}"
        for position, roll in zip(game.positions, game.rolls, strict=False)
    ]
    write_replay(
        path,
        "chess",
        title=_("Stochastic chess"),
        subtitle=f"{version_text(game.start)} · {outcome_text(game)}",
        captions=captions,
        data=[_step(review, step) for step in range(len(captions))],
        players=players,
        figures=PIECES,
        depth=review.depth,
    )


def _step(review: Review, step: int) -> dict[str, Any]:
    """The position after so many rolls, and the last of them."""
    position = review.game.positions[step]
    shown: dict[str, Any] = {
        "men": position.fen.partition(" ")[0],
        "banks": [number(bank) for bank in position.banks],
        "checks": "".join(king for side, king in enumerate("Kk") if position.in_check(side)),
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
