"""The replay page of a deal, or of the deals of a match, with its review if it has one."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from podarki.cli.formats import card_face, fill, percent, points
from podarki.cli.khrendiki.interactive.scoreboard import Scoreboard
from podarki.cli.khrendiki.text.story import action_line, opening_line, verdict
from podarki.cli.khrendiki.text.terms import setup_text
from podarki.cli.khrendiki.text.verdicts import aim_text, remark
from podarki.cli.language import _
from podarki.cli.pages.replay import write_replay
from podarki.solvers.cards import card_name
from podarki.solvers.khrendiki import Deal, Review


def write_page(
    path: Path,
    deals: Sequence[Deal],
    names: Sequence[str],
    board: Scoreboard | None,
    review: Review | None = None,
) -> None:
    """An unfinished deal is shown as an onlooker saw it, so the page gives no game away."""
    captions, frames = [], []
    for number, deal in enumerate(deals):
        for caption, frame, ended in _steps(deal, number + 1, names):
            captions.append(caption)
            frames.append({**frame, "entered": number + ended})
    if review:
        for frame, judgement in zip(frames, _judgements(review), strict=False):
            frame.update(judgement)
    totals = (
        [board.opening.totals, *(entry.after.totals for entry in board.entries)] if board else None
    )
    if board and board.match.winners and deals[-1].outright is None:
        captions[-1] += " " + board.outcome()
    write_replay(
        path,
        "khrendiki",
        title=_("Khrendiki-Mumuliki"),
        subtitle=setup_text(deals[0].setup),
        captions=captions,
        data={"frames": frames, "totals": totals},
        names=names,
        aim=aim_text(review) if review else None,
    )


def write_review_page(path: Path, review: Review, names: Sequence[str]) -> None:
    """The replay, with the curve of chances and the mistakes."""
    board = Scoreboard(names, review.match) if review.match else None
    for deal in review.deals:
        if board and deal.over:
            board.enter(deal.scores, deal.outright)
    write_page(path, review.deals, names, board, review)


def _judgements(review: Review) -> Iterator[dict[str, Any]]:
    """One for each frame that was reviewed. A deal opens with the chances that the last left."""

    def shown(chances: Sequence[float]) -> dict[str, Any]:
        rounded = [round(chance, 4) for chance in chances]
        return {"chances": rounded, "labels": list(map(percent, chances))}

    chances, number = review.opening, None
    for reviewed in review.actions:
        if reviewed.deal != number:
            yield shown(chances)
        chances, number = reviewed.chances, reviewed.deal
        luck = fill(_("Luck of the card: {luck}"), luck=points(reviewed.luck, sign=True))
        yield {
            **shown(chances),
            "luck": luck if reviewed.action.verb in ("flip", "draw") else "",
            "remark": remark(reviewed, card_face),
        }


def _steps(
    played: Deal, number: int, names: Sequence[str]
) -> Iterator[tuple[str, dict[str, Any], bool]]:
    start = Deal(played.setup, played.deck, played.first)
    yield opening_line(start, number, names), _frame(start, start.seat, (), played.over), False
    for before, action, deal in played.steps():
        caption = action_line(before, action, deal, names, tell_draw=played.over, show=card_face)
        cells = before.cells_cleared_by(action) or ((action.cell,) if action.cell else ())
        if deal.over:
            caption += ". " + verdict(deal, names)
        yield caption, _frame(deal, before.seat, cells, played.over), deal.over


def _frame(deal: Deal, actor: int, cells: Sequence[int], open_hands: bool) -> dict[str, Any]:
    hands = [(hand, 0) for hand in deal.hands] if open_hands else deal.known_hands(None)
    return {
        "field": " ".join(
            cell if isinstance(cell, str) else card_name(cell) for cell in deal.field
        ),
        "hands": [" ".join([*map(card_name, known), *"?" * hidden]) for known, hidden in hands],
        "scores": [deal.points(seat, known) for seat, (known, _hidden) in enumerate(hands)],
        "stock": deal.stock,
        "actor": actor,
        "cells": cells,
        "winners": deal.winners,
    }
