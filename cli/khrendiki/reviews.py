"""A game looked back on: its review as a document, and its replay page."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate, islice
from typing import Any, cast

from podarki.cli.document import Board, Chances, CutShort, Document, Headline, Prose, Table
from podarki.cli.formats import card_face, card_text, fill, percent, points
from podarki.cli.khrendiki.coach import Choice, CoachSession
from podarki.cli.khrendiki.play import puzzle_of
from podarki.cli.khrendiki.sheet import SheetSession
from podarki.cli.khrendiki.story import PlayedGame, Scoreboard, opening_line, verdict
from podarki.cli.khrendiki.terms import action_text, player_text, setup_text
from podarki.cli.language import _, pgettext
from podarki.cli.table.replay import replay_page
from podarki.cli.table.reviews import Sketch, Story, kept, marks_legend, present_story
from podarki.solvers.budget import Budget
from podarki.solvers.cards import Card, card_name
from podarki.solvers.khrendiki import (
    Deal,
    Hint,
    Review,
    ReviewedAction,
    hint,
    position_text,
    review,
    tutor,
)
from podarki.solvers.khrendiki.position import cell_names
from podarki.solvers.khrendiki.reviews import USUAL_SIMULATIONS
from podarki.solvers.khrendiki.state import View, view_of
from podarki.solvers.records import InvalidError, Record, record
from podarki.solvers.tutor import MARKS, Decision, mark_of, moments


def review_of(
    game: PlayedGame,
    budget: Budget,
    simulations: int = USUAL_SIMULATIONS,
    seed: int = 1,
    jobs: int | None = None,
) -> Review:
    """Each deal's is kept on its own, so a match that goes on is not reviewed anew."""
    if not game.deals:
        raise InvalidError("khrendiki-nothing-to-review")
    found = Review(tuple(game.deals), game.match, simulations, (), (), tuple(game.people))
    match, planned = game.match, found.planned
    for number, deal in enumerate(game.deals):
        asked: dict[str, Any] = {"simulations": simulations, "seed": seed + (number << 40)}
        asked["audience"] = () if deal.over else tuple(game.people)
        played = deal.setup.as_json(), deal.as_json(), match and match.as_json(), asked
        part = budget.child()
        part.progress = partial(_report, budget, len(found.actions), planned)
        ask = partial(review, deal, match, **asked, jobs=jobs, budget=part)
        latest = kept(tutor.decisions, played, budget, ask)
        actions = (*found.actions, *(replace(each, deal=number) for each in latest.actions))
        found = replace(found, opening=found.opening or latest.opening, actions=actions)
        if not (latest.complete and deal.over):
            break
        match = match and match.after(deal.scores, deal.outright)
    return found


def _report(budget: Budget, earlier: int, total: int, progress: Record) -> None:
    budget.report(record(progress.code, done=earlier + progress.fields["done"], total=total))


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
    document += [
        Headline(setup_text(game.deals[0].setup)),
        *present_story(story_of(found, game), _course(found, game)),
    ]
    document.append(_totals(found, game.names))
    header = ["#", _("Action"), _("Luck"), _("Loss"), _aim_text(found), _("Remark")]
    judged, numbers = _by_step(found), _numbers(game)
    last = max(judged) if stopped else (len(game.deals), 0)
    for number, deal in enumerate(game.deals[: last[0] + 1]):
        rows = [
            [
                str(numbers[number][step]),
                game.line(deal, *played),
                *_figures(judged.get((number, step))),
            ]
            for step, played in enumerate(deal.steps(game.people))
            if (number, step) <= last
        ]
        title = opening_line(deal, number + 1, game.names)
        document.append(Table(title, header, rows, verdict(deal, game.names), [0, 2, 3, 4]))
    return document


def _numbers(game: PlayedGame) -> list[list[int]]:
    """By deal and step: among all the actions of the game, from 1."""
    starts = accumulate((deal.count for deal in game.deals), initial=0)
    return [
        [earlier + after.count for _before, _action, after in deal.steps(game.people)]
        for earlier, deal in zip(starts, game.deals, strict=False)
    ]


def _course(found: Review, game: PlayedGame) -> Chances | None:
    """It is level over an action that was not judged."""
    numbers = _numbers(game)
    judged = {numbers[each.deal][each.step]: each for each in found.actions}
    steps = [found.opening]
    for number in range(1, max(judged, default=0) + 1):
        steps.append(judged[number].chances if number in judged else steps[-1])
    return Chances(_aim_text(found), game.names, steps) if judged else None


def story_of(found: Review, game: PlayedGame) -> Story:
    def sketch(decision: Decision) -> Sketch:
        """With the table before the action, as its readers may know it."""
        each, view = found.actions[decision.index], cast(View, decision.view)
        deal = game.deals[each.deal]
        before, action, after = next(islice(deal.steps(game.people), each.step, None))
        state = _frame(game, each.deal, before, each.seat, [action.cell] if action.cell else [])
        board = Board("", {**state, "names": game.names, "better": each.best.cell})
        # Anyone may open a table of puzzles.
        puzzle = puzzle_of(view) if deal.over or not view.position.secret else None
        deed = game.line(deal, before, action, after)
        number = sum(earlier.count for earlier in game.deals[: each.deal]) + after.count
        return Sketch(number, deed, action_text(each.best), board, puzzle)

    seats = range(len(game.names))
    lost, luck = [*map(found.lost, seats)], [*map(found.luck, seats)]
    return Story(game.names, game.names, seats, lost, luck, tutor.decisions(found), sketch)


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


@dataclass(frozen=True)
class SheetReview:
    """Of real cards: the scores, and a coached player's choices. No other hand was seen."""

    session: SheetSession
    choices: list[Choice]
    judged: list[Decision]
    """Of the first choices, or of all."""

    @property
    def complete(self) -> bool:
        return len(self.judged) == len(self.choices)

    def as_json(self) -> dict[str, Any]:
        actions = [
            {"deal": choice.deal - 1, "seat": choice.seat, "luck": None, "mark": mark_of(one.loss)}
            | one.as_json()
            for choice, one in zip(self.choices, self.judged, strict=False)
        ]
        found = {"actions": actions, "moments": [one.as_json() for one in moments(self.judged)]}
        return {**self.session.as_json(), "complete": self.complete, **found}

    def sketch(self, decision: Decision) -> Sketch:
        choice = self.choices[decision.index]
        deed = f"{_('Deal {n}').format(n=choice.deal)}: {action_text(choice.action)}"
        field = " ".join(cell_names(choice.position.field))
        board = Board(
            "", {"field": field, "cells": [choice.action.cell], "better": decision.best.cell}
        )
        puzzle = puzzle_of(cast(View, decision.view))
        return Sketch(decision.index + 1, deed, action_text(decision.best), board, puzzle)

    def story(self) -> Story:
        """Its one seat is the coached player's."""
        me = self.choices[0].seat if self.choices else 0
        names, players = [self.session.names[me]], [self.session.players[me]]
        return Story(names, players, [0], [], [], self.judged, self.sketch)


def review_sheet(
    session: SheetSession, budget: Budget, simulations: int = 1000, **search: Any
) -> SheetReview:
    decisions = session.decisions if isinstance(session, CoachSession) else []
    choices = [each for each in decisions if len(each.position.legal_actions()) > 1]
    judged: list[Decision] = []
    for choice in choices:
        asked = (
            position_text(choice.position),
            choice.match.as_json(),
            simulations,
            search.get("seed", 1),
        )
        ask = partial(hint, choice.position, choice.match, simulations=simulations, **search)
        advice = kept(hint, asked, budget, partial(ask, budget=budget.child()))
        if budget.spent():
            break
        judged.append(_judged(len(judged), choice, advice))
        budget.report(record("khrendiki-reviewing", done=len(judged), total=len(choices)))
    return SheetReview(session, choices, judged)


def _judged(index: int, choice: Choice, advice: Hint) -> Decision:
    """Its best is the action itself, unless another is better at 95%."""
    played = choice.action
    view = view_of(choice.position.as_struct(), choice.position.setup, choice.match)
    if played in (advice.best, *advice.alike, *advice.too_close):
        return Decision(index, view, played, played, 0.0, True)
    chances = {row.action: (row.match or row.win).value for row in advice.actions}
    loss = chances[advice.best] - chances[played]
    why = tutor.why(view, advice.best, played) if mark_of(loss) else ()
    return Decision(index, view, played, advice.best, loss, True, why)


def present_sheet_review(found: SheetReview) -> Document:
    document: Document = [*present_story(found.story()), _match_table(found.session.board)]
    if stopped := _stopped(len(found.judged), len(found.choices)):
        document.insert(0, stopped)
    if not found.choices:
        return document
    rows = [
        [str(choice.deal), action_text(one.played), action_text(one.best), points(one.loss)]
        for choice, one in zip(found.choices, found.judged, strict=False)
        if one.loss
    ]
    text = _("Your choices judged: {judged} of {total}. Clearly worse than the best: {worse}.")
    header = [pgettext("khrendiki", "Deal"), _("Action"), _("Better"), _("Loss")]
    return [
        *document,
        Prose(fill(text, judged=len(found.judged), total=len(found.choices), worse=len(rows))),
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
        for step, (before, action, after) in enumerate(deal.steps(game.people)):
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
        "field": " ".join(cell_names(deal.field)),
        "hands": [" ".join([*map(card_name, known), *"?" * hidden]) for known, hidden in hands],
        "scores": [deal.points(seat, known) for seat, (known, _hidden) in enumerate(hands)],
        "stock": deal.stock,
        "actor": actor,
        "cells": cells,
        "winners": deal.winners,
        "entered": number + deal.over,
    }
