"""Duplicate play, the sequential test and tournaments: their options and their tables."""

import re
from typing import TYPE_CHECKING, Any

import click

from podarki.cli import formats
from podarki.cli.document import Bars, Block, Table
from podarki.cli.files import PLAYERS
from podarki.cli.formats import fill, interval, number, percent
from podarki.cli.language import N_, _
from podarki.cli.options import Decorator, bundled

if TYPE_CHECKING:
    from podarki.analysis.designs.tournament import Tournament
    from podarki.analysis.inference.sprt import Sprt
    from podarki.analysis.tally import Tally

_NUMBER = r"\s*([-+]?[0-9]{1,9}(?:\.[0-9]+)?)\s*"


def _hypotheses(ctx: click.Context, _option: click.Parameter, typed: str | None) -> "Sprt | None":
    if typed is None or ctx.resilient_parsing:
        return None
    from podarki.analysis.inference.sprt import Sprt

    if not (found := re.fullmatch(f"{_NUMBER}[,;]{_NUMBER}", typed)):
        message = _("{text:quoted} is not two leads in Elo, such as 0,10.")
        raise click.BadParameter(fill(message, text=typed[:60]))
    return Sprt(float(found[1]), float(found[2]))


def _in_duplicate(duplicate: bool) -> bool:
    return duplicate or click.get_current_context().params["sprt"] is not None


sprt_option: Decorator = click.option(
    "--sprt",
    metavar="ELO0,ELO1",
    callback=_hypotheses,
    help=N_(
        "Play in duplicate until a sequential test tells whether the first player leads by ELO0 "
        "or by ELO1. Either error has a chance of at most 5%."
    ),
)
duplicate_option = bundled(
    "duplicate",
    _in_duplicate,
    click.option(
        "--duplicate",
        is_flag=True,
        help=N_("Play each deck, or sequence of dice, from every seat, so that luck cancels."),
    ),
)
"""Passed as `duplicate`, which `sprt_option` turns on too."""


def _names(_ctx: click.Context, _option: click.Parameter, typed: str | None) -> tuple[str, ...]:
    return tuple(name.strip() for name in re.split("[,;]", typed or ""))


entrants_option: Decorator = click.option(
    "--players",
    type=PLAYERS,
    required=True,
    metavar="A,B,…",
    callback=_names,
    help=N_("Two or more different players, named as for batch."),
)


def duplicate_note(groups: int) -> str:
    text = _("Duplicate play: the intervals are over groups of games, n = {groups:number}.")
    return fill(text, groups=groups)


def sprt_table(test: dict[str, Any], finished: bool) -> Table:
    """`test` is the `sprt` of a run's summary."""
    null, other = (f"{elo:+g}" if elo else "0" for elo in test["elo"])
    if test["decision"] == "H1":
        verdict = _("H1, {other} Elo, is accepted: the first player's lead is above {null}.")
    elif test["decision"] == "H0":
        verdict = _("H0, {null} Elo, is accepted: the first player's lead is below {other}.")
    elif finished:
        verdict = _("The games ran out before the test could tell {null} Elo from {other}.")
    else:
        verdict = _("The test of {null} Elo against {other} has not ended.")
    caution = _("Stopping at a decision biases the estimates above a little in its favour.")
    rows = [
        [_("Log-likelihood ratio"), number(test["llr"], 2, sign=True)],
        [_("Its bounds"), " … ".join(number(bound, 2, sign=True) for bound in test["bounds"])],
    ]
    note = verdict.format(null=null, other=other) + f" {caution}" * bool(test["decision"])
    return Table(_("The sequential test"), [], rows, note)


def tournament_exhibits(tournament: "Tournament", tally: "Tally") -> list[Block]:
    tallies = tournament.tallies(tally)
    ratings, scores = tournament.ratings(tallies), tournament.crosstable(tallies)
    labels = {name: f"{place}. {name}" for place, name in enumerate(ratings, 1)}
    standings = [[labels[name], formats.amount(elo, sign=True)] for name, elo in ratings.items()]
    notes = [
        _(
            "Bradley-Terry ratings, with the 95% interval of each one's distance from the mean. To "
            "compare two players, see the crosstable."
        )
    ]
    if any(rating.half_width == float("inf") for rating in ratings.values()):
        notes.append(_("∞: after winning or losing every game, a rating has no bound that way."))

    crosstable = []
    for name in ratings:
        row = [scores.get((name, other)) for other in ratings]
        crosstable.append([labels[name], *(percent(one.value) if one else "" for one in row)])
        crosstable.append(["", *(interval(one.interval) if one else "" for one in row)])
    header = ["", *(f"{place}." for place in range(1, len(ratings) + 1))]
    note = _(
        "Each row's score against each column, and its 95% interval. Games for each pair, in "
        "duplicate: {games:number}."
    )
    return [
        Table("", [_("Player"), _("Elo rating")], standings, " ".join(notes)),
        Bars(_("The ratings"), _("Elo rating"), list(ratings.items()), percent=False),
        Table(_("Crosstable"), header, crosstable, fill(note, games=tallies[0].games)),
    ]
