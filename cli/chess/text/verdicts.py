"""A reviewed game as text, as JSON and as PGN."""

from typing import Any

from podarki.cli.chess.text.names import (
    action_text,
    dice_text,
    outcome_text,
    side_name,
    version_text,
)
from podarki.cli.formats import fill, percent, points
from podarki.cli.language import _, pgettext
from podarki.cli.render.terminal import say, say_table, say_wrapped
from podarki.solvers.chess import Position, Review, Roll
from podarki.solvers.chess.notation.pgn_annotation import WrittenGame
from podarki.solvers.chess.reviews import Loss, ReviewedRoll
from podarki.solvers.chess.rules import SIDE_NAMES
from podarki.solvers.marks import MARKS


def remarks(position: Position, reviewed: ReviewedRoll) -> str:
    """On a roll's marked mistakes, if it has any."""
    found, bidding = [], reviewed.bidding_loss
    if reviewed.loss.mark:
        best = action_text(position, reviewed.best)
        found.append(fill(_("{mark} better: {best}"), mark=reviewed.loss.mark, best=best))
    if bidding is not None and bidding.mark:
        text = _("{mark} {side} lost {loss} in the bidding")
        side, loss = side_name(bidding.side), points(bidding.amount)
        found.append(fill(text, mark=bidding.mark, side=side, loss=loss))
    return "; ".join(found)


def say_review(review: Review) -> None:
    game = review.game
    names = "" if game.white == game.black == "?" else f"{game.white} – {game.black}, "
    say(f"{names}{version_text(game.start)}: {game.result}", "heading")
    headings = ["", "", _("Dice"), pgettext("chess", "Action"), _("Luck"), _("Loss")]
    rows = [_row(review, index) for index in range(len(review.rolls))]
    say_table([*headings, _("White's chance"), ""], rows, right=[0, 4, 5, 6])
    say(f"{outcome_text(game)}\n")
    losses = review.losses(0), review.losses(1)
    totals = [
        [_("Luck"), *(points(review.luck(side), sign=True) for side in (0, 1))],
        [_("Lost by mistakes"), *(points(review.lost(side)) for side in (0, 1))],
        *([mark, *(str(_count(own, mark)) for own in losses)] for mark in reversed(MARKS)),
    ]
    say_table(["", side_name(0), side_name(1)], totals, right=[1, 2])
    text = _("Luck and losses are in points of win chance, by the engine at depth {depth}.")
    say_wrapped(fill(text, depth=review.depth))
    if any(max(abs(review.luck(side)), review.lost(side)) >= 1 for side in (0, 1)):
        text = _("A total can pass 100: the same chances can be lost, given back and lost again.")
        say_wrapped(text)
    if review.adjusted_score is not None:
        say(_adjusted_text(review.adjusted_score), "heading")
    if review.decided_by == "luck":
        say(_("The winner owes more to the dice than to the other side's mistakes."))
    elif review.decided_by == "skill":
        say(_("The winner owes more to the other side's mistakes than to the dice."))


def _adjusted_text(score: float) -> str:
    if 0 <= score <= 1:
        return fill(_("With the luck taken out, White's score is {score}%."), score=points(score))
    text = _("With the luck taken out, {side} earned the whole game.")
    return fill(text, side=side_name(int(score < 0)))


def decisive_text(review: Review) -> str:
    return {"luck": _("the dice"), "skill": _("mistakes"), None: ""}[review.decided_by]


def roll_text(position: Position, roll: Roll) -> str:
    """The action, with its bids and any fine."""
    text = action_text(position, roll.action)
    bids = [*map(str, roll.bids)]
    if roll.overbid is not None:
        bids.append(fill(_("overbid {bid}"), bid=roll.overbid))
    if bids:
        text += f" [{' '.join(bids)}]"
    if roll.action.move and not roll.played:
        text += " " + _("not played")
    if roll.overbid is not None:
        offender = position.side ^ (roll.played is not None)
        unfined = position.banks_after(roll._replace(overbid=None))
        fine = unfined[offender] - position.banks_after(roll)[offender]
        text += ", " + fill(_("{side} fined {fine:number}"), side=side_name(offender), fine=fine)
    return text


def _row(review: Review, index: int) -> list[str]:
    position, reviewed = review.game.positions[index], review.rolls[index]
    roll = reviewed.roll
    after = review.chances[index + 1 : index + 2]
    return [
        str(index + 1),
        side_name(reviewed.side),
        dice_text(roll.dice),
        roll_text(position, roll),
        points(reviewed.luck, sign=True),
        points(reviewed.loss.amount) if reviewed.loss.amount else "",
        percent(after[0]) if after else "",
        remarks(position, reviewed),
    ]


def _count(losses: list[Loss], mark: str) -> int:
    return sum(loss.mark == mark for loss in losses)


def review_as_json(review: Review) -> dict[str, Any]:
    game = review.game
    sides = {
        name: {
            "name": player,
            "luck": review.luck(side),
            "loss": review.lost(side),
            "marks": {mark: _count(review.losses(side), mark) for mark in MARKS},
        }
        for side, (name, player) in enumerate(
            zip(SIDE_NAMES, (game.white, game.black), strict=True)
        )
    }
    return {
        **game.start.as_json(),
        "result": game.result,
        "depth": review.depth,
        "complete": review.complete,
        "rolls": [_roll_as_json(reviewed) for reviewed in review.rolls],
        "chances": review.chances,
        **sides,
        "adjusted_score": review.adjusted_score,
        "decided_by": review.decided_by,
    }


def _roll_as_json(reviewed: ReviewedRoll) -> dict[str, Any]:
    def as_json(loss: Loss) -> dict[str, Any]:
        return {"side": SIDE_NAMES[loss.side], "loss": loss.amount, "mark": loss.mark}

    return {
        **reviewed.roll.as_json(),
        **as_json(reviewed.loss),
        "best": str(reviewed.best),
        "luck": reviewed.luck,
        "bidding": reviewed.bidding_loss and as_json(reviewed.bidding_loss),
    }


def annotated_pgn(review: Review, written: WrittenGame) -> str:
    notes = [
        f"[%luck {roll.luck:+z.4f}] [%loss {roll.loss.amount:.4f}] {remarks(position, roll)}"
        for position, roll in zip(review.game.positions, review.rolls, strict=False)
    ]
    return written.annotated({"Annotator": f"podarki engine:{review.depth}"}, notes)
