"""The review of a game of Khrendiki, at the table where it was played."""

from pathlib import Path

from podarki.cli.framework.progress import Limits
from podarki.cli.interactive.searching import searching
from podarki.cli.khrendiki.interactive.coach_session import CoachSession
from podarki.cli.khrendiki.interactive.play_session import PlaySession
from podarki.cli.khrendiki.interactive.reports import say_match_review
from podarki.cli.khrendiki.text.page import write_review_page
from podarki.cli.khrendiki.text.terms import action_text
from podarki.cli.khrendiki.text.verdicts import say_review
from podarki.cli.text.formats import fill, points
from podarki.cli.text.language import _, pgettext
from podarki.cli.text.output import say, say_table, say_wrapped
from podarki.solvers.khrendiki import hint, review
from podarki.solvers.records import IllegalError, record

_LIMITS = Limits(seconds=60)
_SIMULATIONS = 1000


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


def say_coach_review(session: CoachSession) -> None:
    """The coached player's choices, judged by what he knew. The others' hands were never seen."""
    choices = [each for each in session.decisions if len(each[1].legal_actions()) > 1]
    rows, judged = [], 0
    with searching(_LIMITS) as budget:
        for number, position, match, action in choices:
            advice = hint(position, match, simulations=_SIMULATIONS, budget=budget.child())
            if budget.spent():
                break
            judged += 1
            budget.report(record("khrendiki-reviewing", done=judged, total=len(choices)))
            if action not in (advice.best, *advice.alike, *advice.too_close):
                chances = {row.action: (row.match or row.win).value for row in advice.actions}
                loss = points(chances[advice.best] - chances[action])
                rows.append([number, action_text(action), action_text(advice.best), loss])
    say_match_review(session.board)
    text = _("Your choices judged: {judged} of {total}. Clearly worse than the best: {worse}.")
    say_wrapped(fill(text, judged=judged, total=len(choices), worse=len(rows)))
    if rows:
        headings = [pgettext("khrendiki", "Deal"), _("Action"), _("Better"), _("Loss")]
        say_table(headings, rows, right=[3])
        say_wrapped(_("A loss is in points of your chance in the match."))
