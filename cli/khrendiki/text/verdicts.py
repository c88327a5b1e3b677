"""A reviewed game as text."""

from collections.abc import Callable, Sequence
from itertools import groupby

from podarki.cli.formats import card_text, fill, percent, points
from podarki.cli.khrendiki.text.story import action_line, opening_line, verdict
from podarki.cli.khrendiki.text.terms import action_text, setup_text
from podarki.cli.language import _, pgettext
from podarki.cli.render.terminal import say, say_table, say_wrapped
from podarki.solvers.cards import Card
from podarki.solvers.khrendiki import Review, ReviewedAction
from podarki.solvers.marks import MARKS


def remark(reviewed: ReviewedAction, show: Callable[[Card], str] = card_text) -> str:
    """On a marked mistake."""
    if not reviewed.mark:
        return ""
    best = action_text(reviewed.best, show)
    return fill(_("{mark} better: {best}"), mark=reviewed.mark, best=best)


def aim_text(review: Review) -> str:
    return _("Wins the match") if review.match else _("Wins the deal")


def say_review(review: Review, names: Sequence[str]) -> None:
    say(setup_text(review.deals[0].setup), "heading")
    headings = ["", _("Action"), _("Luck"), _("Loss"), aim_text(review), ""]
    for number, reviewed in groupby(review.actions, lambda each: each.deal):
        deal = review.deals[number]
        steps = zip(deal.steps(), reviewed, strict=False)
        rows = [
            [
                str(count),
                action_line(before, each.action, after, names, tell_draw=True),
                points(each.luck, sign=True) if each.action.verb in ("flip", "draw") else "",
                points(each.loss) if each.loss else "",
                percent(each.chances[each.seat]),
                remark(each),
            ]
            for count, ((before, _action, after), each) in enumerate(steps, 1)
        ]
        say(opening_line(deal, number + 1, names))
        say_table(headings, rows, right=[0, 2, 3, 4])
        say(f"{verdict(deal, names)}\n")
    totals = [
        [
            name,
            points(review.luck(seat), sign=True),
            points(review.lost(seat)),
            *(str(review.marks(seat)[mark]) for mark in reversed(MARKS)),
        ]
        for seat, name in enumerate(names)
    ]
    headings = [pgettext("khrendiki", "Player"), _("Luck"), _("Lost by mistakes"), *reversed(MARKS)]
    say_table(headings, totals, right=range(1, len(headings)))
    text = _(
        "Each action is judged by what its player could see, and the chance is his. Luck and "
        "losses are in points of that chance, each within {error} at 95%. It assumes that "
        "everyone plays on as shrewd."
    )
    ends = (ends for each in review.actions for ends in (each.loss_interval, each.luck_interval))
    widest = max((high - low for low, high in ends), default=0)
    say_wrapped(fill(text, error=points(widest / 2)))
