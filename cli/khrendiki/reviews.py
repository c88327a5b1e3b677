"""A game looked back on: its review as a document, and its replay page."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate, islice
from typing import Any, NamedTuple

from podarki.cli.document import Board, Chances, CutShort, Document, Headline, Moment, Prose, Table
from podarki.cli.formats import card_face, card_text, fill, percent, points
from podarki.cli.khrendiki.coach import CoachSession, Decision
from podarki.cli.khrendiki.sheet import SheetSession
from podarki.cli.khrendiki.story import PlayedGame, Scoreboard, opening_line, verdict
from podarki.cli.khrendiki.terms import action_text, player_text, setup_text
from podarki.cli.language import _, pgettext
from podarki.cli.table.moments import marks_legend, turning_points
from podarki.cli.table.replay import replay_page
from podarki.solvers.budget import Budget
from podarki.solvers.cards import Card, card_name
from podarki.solvers.khrendiki import Action, Deal, Hint, Review, ReviewedAction, hint, review
from podarki.solvers.records import record
from podarki.solvers.tutor import MARKS, mark_of


def review_of(game: PlayedGame, budget: Budget, **search: Any) -> Review:
    return review(game.deals, game.match, audience=game.people, budget=budget, **search)


def _remark(reviewed: ReviewedAction, show: Callable[[Card], str] = card_text) -> str:
    """On a marked mistake."""
    if not reviewed.mark:
        return ""
    best = action_text(reviewed.best, show)
    return fill(_("{mark} better: {best}"), mark=reviewed.mark, best=best)


def _aim_text(found: Review) -> str:
    return _("Wins the match") if found.match else _("Wins the deal")


def _stopped(done: int, total: int) -> CutShort | None:
    text = _("Stopped early. Actions reviewed: {done:number} of {total:number}.")
    return CutShort(fill(text, done=done, total=total)) if done < total else None


def _by_step(found: Review | None) -> dict[tuple[int, int], ReviewedAction]:
    return {(each.deal, each.step): each for each in found.actions} if found else {}


def present_review(found: Review, game: PlayedGame) -> Document:
    stopped = _stopped(len(found.actions), found.planned)
    document: Document = [stopped] if stopped else []
    if stopped and not found.actions:
        return document
    document += [Headline(setup_text(game.deals[0].setup)), *_course(found, game)]
    document.append(_totals(found, game.names))
    header = ["#", _("Action"), _("Luck"), _("Loss"), _aim_text(found), _("Remark")]
    judged = _by_step(found)
    last = max(judged) if stopped else (len(game.deals), 0)
    for number, deal in enumerate(game.deals[: last[0] + 1]):
        rows = [
            [str(step + 1), game.line(deal, *played), *_figures(judged.get((number, step)))]
            for step, played in enumerate(deal.steps())
            if (number, step) <= last
        ]
        title = opening_line(deal, number + 1, game.names)
        document.append(Table(title, header, rows, verdict(deal, game.names), [0, 2, 3, 4]))
    return document


def _course(found: Review, game: PlayedGame) -> Document:
    """The curve, which is level over an action that was not judged, and its moments."""
    earlier = [0, *accumulate(len(deal.actions) for deal in game.deals)]
    judged = {earlier[each.deal] + each.step + 1: each for each in found.actions}
    if not judged:
        return []
    steps = [found.opening]
    for number in range(1, max(judged) + 1):
        steps.append(judged[number].chances if number in judged else steps[-1])
    numbers = turning_points({at: (each.loss, each.luck) for at, each in judged.items()})
    moments = (_moment(number, judged[number], game) for number in numbers)
    return [Chances(_aim_text(found), game.names, steps), *moments]


def _moment(number: int, each: ReviewedAction, game: PlayedGame) -> Moment:
    """With the table before the action, as its readers may know it."""
    deal = game.deals[each.deal]
    before, action, after = next(islice(deal.steps(), each.step, None))
    state = _frame(game, each.deal, before, each.seat, [action.cell] if action.cell else [])
    state |= {"names": game.names, "better": each.best.cell if each.mark else None}
    luck = fill(_("Luck of the card: {luck}"), luck=points(each.luck, sign=True))
    remark = f"{_remark(each)} (−{points(each.loss)})" if each.mark else luck
    title = f"{number}. {game.line(deal, before, action, after)} · {remark}"
    return Moment(title, number, [Board("", state)], "bad" if each.mark else "")


def _figures(each: ReviewedAction | None) -> list[str]:
    if each is None:
        return [""] * 4
    return [
        points(each.luck, sign=True) if each.action.verb in ("flip", "draw") else "",
        points(each.loss) if each.loss else "",
        percent(each.chances[each.seat]),
        _remark(each),
    ]


def _totals(found: Review, names: Sequence[str]) -> Table:
    rows = [
        [
            name,
            points(found.luck(seat), sign=True),
            points(found.lost(seat)),
            *(str(found.marks(seat)[mark]) for mark in reversed(MARKS)),
        ]
        for seat, name in enumerate(names)
    ]
    header = [pgettext("khrendiki", "Player"), _("Luck"), _("Lost by mistakes"), *reversed(MARKS)]
    text = _(
        "Each action is judged by what its player could see, and the chance is his. Luck and "
        "losses are in points of that chance, each within {error} at 95%. It assumes that "
        "everyone plays on as {player}."
    )
    ends = (ends for each in found.actions for ends in (each.loss_interval, each.luck_interval))
    error = points(max((high - low for low, high in ends), default=0) / 2)
    note = fill(text, error=error, player=player_text("shrewd")) + "\n" + marks_legend()
    if found.withheld:
        text = _("Actions left out until the deal ends, not to betray a drawn card: {n}.")
        note += "\n" + fill(text, n=found.withheld)
    return Table(
        "" if found.complete else _("In the actions that were reviewed"), header, rows, note
    )


class _Judged(NamedTuple):
    choice: Decision
    best: Action
    """The action itself, unless another is better at 95%."""
    loss: float

    def as_json(self) -> dict[str, Any]:
        choice = self.choice
        place = {"deal": choice.deal - 1, "seat": choice.seat}
        verdict = {"best": str(self.best), "loss": self.loss, "mark": mark_of(self.loss)}
        return {**place, "action": str(choice.action), **verdict, "luck": None}


@dataclass(frozen=True)
class SheetReview:
    """Of real cards: the scores, and a coached player's choices. No other hand was seen."""

    session: SheetSession
    judged: list[_Judged]
    choices: int

    @property
    def complete(self) -> bool:
        return len(self.judged) == self.choices

    def as_json(self) -> dict[str, Any]:
        actions = [each.as_json() for each in self.judged]
        return {**self.session.as_json(), "complete": self.complete, "actions": actions}


def review_sheet(
    session: SheetSession, budget: Budget, simulations: int = 1000, **search: Any
) -> SheetReview:
    decisions = session.decisions if isinstance(session, CoachSession) else []
    choices = [each for each in decisions if len(each.position.legal_actions()) > 1]
    judged = []
    for choice in choices:
        advice = hint(
            choice.position, choice.match, simulations=simulations, budget=budget.child(), **search
        )
        if budget.spent():
            break
        judged.append(_judged(choice, advice))
        budget.report(record("khrendiki-reviewing", done=len(judged), total=len(choices)))
    return SheetReview(session, judged, len(choices))


def _judged(choice: Decision, advice: Hint) -> _Judged:
    if choice.action in (advice.best, *advice.alike, *advice.too_close):
        return _Judged(choice, choice.action, 0.0)
    chances = {row.action: (row.match or row.win).value for row in advice.actions}
    return _Judged(choice, advice.best, chances[advice.best] - chances[choice.action])


def present_sheet_review(found: SheetReview) -> Document:
    document: Document = [_match_table(found.session.board)]
    if stopped := _stopped(len(found.judged), found.choices):
        document.insert(0, stopped)
    if not found.choices:
        return document
    rows = [
        [str(choice.deal), action_text(choice.action), action_text(best), points(loss)]
        for choice, best, loss in found.judged
        if loss
    ]
    text = _("Your choices judged: {judged} of {total}. Clearly worse than the best: {worse}.")
    header = [pgettext("khrendiki", "Deal"), _("Action"), _("Better"), _("Loss")]
    return [
        *document,
        Prose(fill(text, judged=len(found.judged), total=found.choices, worse=len(rows))),
        Table("", header, rows, _("A loss is in points of your chance in the match."), [3]),
    ]


def _match_table(board: Scoreboard) -> Table:
    """Each player's match in a row, from the scores alone."""
    rows = []
    for seat, name in enumerate(board.names):
        scores = [entry.scores[seat] for entry in board.entries] or [0]
        won = sum(seat in entry.winners for entry in board.entries)
        mean = round(sum(scores) / len(scores))
        rows.append([name, *map(str, (board.match.totals[seat], won, mean, max(scores)))])
    header = ["", pgettext("khrendiki", "Total"), _("Deals won"), _("Mean score"), _("Best deal")]
    note = fill(_("Deals played: {n}."), n=len(board.entries)) + " " + board.outcome()
    return Table("", header, rows, note)


def page_of(game: PlayedGame, found: Review | None = None) -> str:
    """The replay; with a review, also its curve of chances and its mistakes."""
    captions, frames, judged = [], [], _by_step(found)
    for number, deal in enumerate(game.deals):
        start = Deal(deal.setup, deal.deck, deal.first)
        captions.append(opening_line(deal, number + 1, game.names))
        frames.append(_frame(game, number, start, start.seat, ()))
        for step, (before, action, after) in enumerate(deal.steps()):
            caption = game.line(deal, before, action, after, card_face)
            captions.append(f"{caption}. {verdict(deal, game.names)}" if after.over else caption)
            cells = before.cells_cleared_by(action) or ((action.cell,) if action.cell else ())
            frames.append(_frame(game, number, after, before.seat, cells))
            if (number, step) in judged:
                frames[-1].update(_judgement(judged[number, step]))
    if found and found.actions:
        frames[0].update(_chances(found.opening))
    _lines, board = game.told()
    totals = board and [board.opening.totals, *(entry.after.totals for entry in board.entries)]
    if board and board.match.winners and game.deals[-1].outright is None:
        captions[-1] += " " + board.outcome()
    return replay_page(
        "khrendiki",
        title=_("Khrendiki-Mumuliki"),
        subtitle=setup_text(game.deals[0].setup),
        captions=captions,
        data={"frames": frames, "totals": totals},
        names=game.names,
        aim=_aim_text(found) if found and found.actions else None,
        cut_short=_stopped(len(found.actions), found.planned) if found else None,
    )


def _chances(chances: Sequence[float]) -> dict[str, Any]:
    rounded = [round(chance, 4) for chance in chances]
    return {"chances": rounded, "labels": list(map(percent, chances))}


def _judgement(reviewed: ReviewedAction) -> dict[str, Any]:
    luck = fill(_("Luck of the card: {luck}"), luck=points(reviewed.luck, sign=True))
    return {
        **_chances(reviewed.chances),
        "luck": luck if reviewed.action.verb in ("flip", "draw") else "",
        "remark": _remark(reviewed, card_face),
    }


def _frame(
    game: PlayedGame, number: int, deal: Deal, actor: int, cells: Sequence[int]
) -> dict[str, Any]:
    played = game.deals[number]
    hands = [
        deal.known_hands(seat if played.shows_secrets(seat, game.people) else None)[seat]
        for seat in range(deal.seats)
    ]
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
        "entered": number + deal.over,
    }
