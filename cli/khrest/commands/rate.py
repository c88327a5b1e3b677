"""`podarki khrest rate`."""

from typing import TYPE_CHECKING

import click

from podarki.cli.commands import command
from podarki.cli.files import INPUT
from podarki.cli.formats import fill
from podarki.cli.khrest.difficulty import RATING_SECONDS
from podarki.cli.khrest.start import Start, start_options
from podarki.cli.language import N_, _, ngettext
from podarki.cli.messages import words
from podarki.cli.options import json_option
from podarki.cli.render.terminal import emit_json, say, say_wrapped
from podarki.cli.searching import Limits, jobs_option, limit_options
from podarki.cli.status import Status

if TYPE_CHECKING:
    from podarki.solvers.khrest import Rating

_GRADES = [(10, N_("Easy")), (35, N_("Fairly easy")), (65, N_("Middling")), (90, N_("Fairly hard"))]


@command(
    "podarki khrest rate --deal 1",
    "podarki khrest rate my-deal.txt --rule aces=wild",
    details=N_(
        "The first time that an unusual deck is rated, a hundred of its deals are solved.\n\n"
        "The exit status is 0 if it is rated, 1 if it is proved that it cannot be won, and 3 if a"
        " limit was reached first."
    ),
)
@click.argument("source", type=INPUT, nargs=-1, metavar="[DEAL]")
@start_options
@jobs_option
@limit_options(seconds=RATING_SECONDS)
@json_option
def rate(source: tuple[str, ...], start: Start, jobs: int, limits: Limits, as_json: bool) -> Status:
    from podarki.solvers import khrest

    deal = start.position(source)
    with limits.search() as budget:
        rating = khrest.rate(deal, jobs=jobs, budget=budget)
    if as_json:
        emit_json(rating.as_json(), start.rules)
    else:
        _say_rating(rating)
    if rating.percentile is not None:
        return Status.DONE
    return Status.NO if rating.verdict == "unsolvable" else Status.UNDECIDED


def _say_rating(rating: "Rating") -> None:
    n, place = rating.length or 0, rating.percentile
    moves = fill(ngettext("{n:number} move", "{n:number} moves", n), n=n)
    if rating.verdict == "unsolvable":
        say(_("Unsolvable."), "bad")
    elif place is None:
        say(_("Not rated: {moves}.").format(moves=moves) if n else _("Not rated."), "unsure")
    else:
        grade = next((name for most, name in _GRADES if place.value <= most), N_("Hard"))
        say(f"{_(grade)}: {moves}.", "good")
        text = _(
            "Percentile {value:number} ({low:number}–{high:number}, at 95%), where 0 is the "
            "easiest and 100 the hardest. Solvable deals of this deck and rules that it was "
            "compared with: {deals:number}."
        )
        low, high = place.interval
        say_wrapped(fill(text, value=place.value, low=low, high=high, deals=rating.deals))
    for reason in filter(None, (rating.proof, rating.reason)):
        say_wrapped(words(reason))
