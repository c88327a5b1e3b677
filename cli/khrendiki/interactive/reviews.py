"""The review of a game of Khrendiki, at the table where it was played."""

from pathlib import Path
from typing import Any, NamedTuple

from podarki.cli.formats import fill, points
from podarki.cli.khrendiki.interactive.coach_session import CoachSession, Decision
from podarki.cli.khrendiki.interactive.play_session import PlaySession
from podarki.cli.khrendiki.interactive.reports import say_match_review
from podarki.cli.khrendiki.interactive.sheet_session import SheetSession
from podarki.cli.khrendiki.text.page import write_review_page
from podarki.cli.khrendiki.text.terms import action_text
from podarki.cli.khrendiki.text.verdicts import say_review
from podarki.cli.language import _, pgettext
from podarki.cli.render.terminal import emit_json, say, say_table, say_wrapped
from podarki.cli.searching import Limits, searching
from podarki.cli.status import Status
from podarki.solvers.khrendiki import Action, Hint, hint, review
from podarki.solvers.marks import mark_of
from podarki.solvers.records import IllegalError, record

_LIMITS = Limits(seconds=60)
_SIMULATIONS = 1000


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


def say_play_review(session: PlaySession, page: Path | None = None) -> None:
    """Only of the finished deals, since it shows every hand."""
    deals = [deal for deal in session.deals if deal.over]
    if not deals:
        raise IllegalError("khrendiki-review-too-soon")
    with searching(_LIMITS) as budget:
        found = review(deals, None if session.one_deal else session.board.opening, budget=budget)
    say_review(found, session.names)
    if not found.complete:
        say(_("The search was stopped early."), "unsure")
    if page is not None and found.actions:
        write_review_page(page, found, session.names)


def review_real_cards(
    session: SheetSession,
    limits: Limits = _LIMITS,
    simulations: int = _SIMULATIONS,
    as_json: bool = False,
) -> Status:
    """The scores; and a coached player's choices, since the others' hands were never seen."""
    decisions = session.decisions if isinstance(session, CoachSession) else []
    choices = [each for each in decisions if len(each.position.legal_actions()) > 1]
    judged = []
    with searching(limits) as budget:
        for choice in choices:
            advice = hint(
                choice.position, choice.match, simulations=simulations, budget=budget.child()
            )
            if budget.spent():
                break
            judged.append(_judged(choice, advice))
            budget.report(record("khrendiki-reviewing", done=len(judged), total=len(choices)))
    complete = len(judged) == len(choices)
    if as_json:
        emit_json(
            {
                **session.as_json(),
                "complete": complete,
                "actions": [each.as_json() for each in judged],
            }
        )
    else:
        say_match_review(session.board)
        if choices:
            _say_choices(judged, len(choices))
    return Status.DONE if complete else Status.UNDECIDED


def _judged(choice: Decision, advice: Hint) -> _Judged:
    if choice.action in (advice.best, *advice.alike, *advice.too_close):
        return _Judged(choice, choice.action, 0.0)
    chances = {row.action: (row.match or row.win).value for row in advice.actions}
    return _Judged(choice, advice.best, chances[advice.best] - chances[choice.action])


def _say_choices(judged: list[_Judged], total: int) -> None:
    rows = [
        [choice.deal, action_text(choice.action), action_text(best), points(loss)]
        for choice, best, loss in judged
        if loss
    ]
    text = _("Your choices judged: {judged} of {total}. Clearly worse than the best: {worse}.")
    say_wrapped(fill(text, judged=len(judged), total=total, worse=len(rows)))
    if rows:
        headings = [pgettext("khrendiki", "Deal"), _("Action"), _("Better"), _("Loss")]
        say_table(headings, rows, right=[3])
        say_wrapped(_("A loss is in points of your chance in the match."))
