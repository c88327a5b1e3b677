"""`podarki khrest hint`, and a hint in words for the tables too."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from podarki.cli.commands import command
from podarki.cli.files import INPUT
from podarki.cli.formats import fill
from podarki.cli.khrest.start import Start, start_options
from podarki.cli.khrest.text.places import move_text, spells_places
from podarki.cli.language import N_, _, ngettext
from podarki.cli.messages import words
from podarki.cli.options import json_option
from podarki.cli.render.terminal import emit_json, say, say_wrapped
from podarki.cli.searching import Limits, limit_options
from podarki.cli.status import Status

if TYPE_CHECKING:
    from podarki.solvers.khrest import Hint, Move

HINT_LIMITS = Limits(seconds=20)

_STATUSES = {"go-on": Status.DONE, "stuck": Status.NO, "unknown": Status.UNDECIDED}


@command(
    'podarki khrest hint "N: 9H; E: JD; S: 7C; centre: KH; stock: ?"',
    "podarki khrest hint position.txt --rule aces=wild",
    details=N_(
        "A position has the lines N:, E:, S:, W: and centre:, each bottom card first, and stock: "
        "?. The moves go as far as the one that turns a card, or to the win. A hint is safe if it"
        " is proved that following the hints wins, whatever the order of the stock.\n\n"
        "The exit status is 0 if there are moves, 1 if it is proved that the game is stuck, and 3"
        " if a limit was reached first."
    ),
)
@click.argument("source", type=INPUT, nargs=-1, metavar="[POSITION]")
@start_options
@limit_options(seconds=20)
@json_option
def hint(source: tuple[str, ...], start: Start, limits: Limits, as_json: bool) -> Status:
    from podarki.solvers import khrest

    seen = start.seen(source)
    with limits.search() as budget:
        advice = khrest.hint(seen, budget=budget)
    if as_json:
        emit_json(advice.as_json())
    else:
        say_hint(advice)
    return _STATUSES[advice.verdict]


def say_hint(advice: "Hint") -> None:
    say_verdict(advice)
    say_numbered(advice.moves, 1)


def say_verdict(advice: "Hint") -> None:
    """All of a hint but its moves."""
    if advice.verdict == "stuck":
        say(_("Stuck."), "bad")
    elif advice.verdict == "unknown":
        say(_("Unknown: no way on was found, and no proof that there is none."), "unsure")
    elif n := len(advice.plan):
        moves = fill(ngettext("{n:number} move", "{n:number} moves", n), n=n)
        if advice.safe:
            say(_("Safe: {moves}.").format(moves=moves), "good")
        else:
            say(_("At a risk: {moves}.").format(moves=moves), "unsure")
    for reason in filter(None, (advice.purpose, advice.proof, advice.reason)):
        say_wrapped(words(reason))
    say_fatal(advice.fatal)


def say_fatal(cards: Sequence[int]) -> None:
    if cards:
        say_wrapped(fill(_("Next cards that leave the game stuck: {cards:cards}."), cards=cards))


def say_numbered(moves: Sequence["Move"], first: int) -> None:
    """Rows as `solve` prints them, which can be typed back."""
    width, per_row = (11, 5) if spells_places() else (6, 10)
    for at in range(0, len(moves), per_row):
        cells = (move_text(move).ljust(width) for move in moves[at : at + per_row])
        say(f"{first + at:6} | {''.join(cells)}".rstrip())
