"""`podarki khrest batch`."""

import math
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import click

from podarki.cli.document import Block
from podarki.cli.files import INPUT, read_file, read_input
from podarki.cli.formats import fill
from podarki.cli.khrest.commands.odds import player_option
from podarki.cli.khrest.commands.solve import effort_options
from podarki.cli.khrest.start import deck_option
from podarki.cli.khrest.text.batch_exhibits import outcome_exhibits
from podarki.cli.language import N_, _, pgettext
from podarki.cli.progress import ProgressLine
from podarki.cli.render.terminal import telling_notices
from podarki.cli.rules import rule_option
from podarki.cli.runs.batch import Batch, Plan, batch_command
from podarki.cli.runs.present import KeyFigure
from podarki.solvers.cards import Card
from podarki.solvers.khrest.rules import Rules
from podarki.solvers.records import record

if TYPE_CHECKING:
    from podarki.analysis.khrest.experiments import BlindDeals, SolvedDeals
    from podarki.analysis.khrest.series import Series
    from podarki.analysis.tally import Tally
    from podarki.solvers.khrest import Rules


def _lengths(_ctx: click.Context, _option: click.Parameter, typed: tuple[str, ...]) -> Any:
    words = " ".join(typed).replace(",", " ").split()
    for word in words:
        if not re.fullmatch("(?!0[0-9]{2})[0-9]{1,12}", word):  # 1,000 is not 1 and 0.
            raise click.BadParameter(
                fill(_("{value:quoted} is not a number of moves."), value=word)
            )
    return tuple(sorted(set(map(int, words))))


@batch_command(
    "podarki khrest batch -n 1000",
    "podarki khrest batch -n 100 --deck 12 --optimal --name twelve",
    "podarki khrest batch --from my-deals.txt --keep-moves",
    "podarki khrest batch -n 1000 --deck 16 --blind --player casual:10",
    "podarki khrest batch -n 100 --deck 12 --blind --player mine.py:strategy",
    details=N_(
        "The deals are numbered ones (-n, --precision), or those of a file with one deal a line "
        "(--from). Each deal's search is limited in positions and memory, never in seconds, so "
        "the results are the same on every machine. After an interruption, `podarki runs resume` "
        "goes on."
    ),
)
@click.option("--first", type=int, metavar="N", help=N_("The first deal's number; 1 by default."))
@click.option(
    "--from",
    "source",
    type=INPUT,
    metavar="FILE",
    help=N_("Take the deals of this file, one a line; - is standard input."),
)
@deck_option
@rule_option(Rules)
@effort_options(default="quick")
@click.option("--blind", is_flag=True, help=N_("Play with the stock face down, and do not solve."))
@player_option
@click.option(
    "--within",
    multiple=True,
    metavar="L,L,...",
    callback=_lengths,
    help=N_("Give the share won within each of these numbers of moves."),
)
@click.option(
    "--node-limit",
    type=click.IntRange(1, 10**15),
    default=20_000_000,
    show_default=True,
    metavar="N",
    help=N_("The most positions that one deal's search may visit."),
)
@click.option(
    "--memory-limit",
    type=click.IntRange(1, 2**24),
    default=1024,
    show_default=True,
    metavar="MB",
    help=N_("The most memory that each job's search may take."),
)
def batch(
    first: int | None,
    source: str | None,
    deck: tuple[Card, ...] | None,
    rules: "Rules",
    effort: Literal["quick", "normal"],
    optimal: bool,
    blind: bool,
    player: str | None,
    within: tuple[int, ...],
    node_limit: int,
    memory_limit: int,
    plan: Plan,
) -> Batch:
    from podarki.analysis.khrest.experiments import BlindDeals, SolvedDeals

    if player is not None and not blind:
        raise click.UsageError(_("--player goes with --blind."))
    if blind and (optimal or effort != "quick"):
        raise click.UsageError(_("--effort and --optimal are the solver's: leave out --blind."))
    if source is None:
        series = _numbered(deck, 1 if first is None else first, plan)
    elif first is None and plan.games is None:
        series = _listed(source, deck, rules)
    else:
        raise click.UsageError(_("--from takes every deal of its file: leave out -n and --first."))
    # What any way of playing the deals takes: the fields of `DealExperiment`.
    deals = (series, rules, node_limit, memory_limit, within)
    games = None if source is None else series.size
    if blind:
        return Batch(BlindDeals(*deals, player=player or "safe"), games=games)
    return Batch(SolvedDeals(*deals, effort=effort, optimal=optimal), games=games)


def _numbered(deck: tuple[Card, ...] | None, first: int, plan: Plan) -> "Series":
    from podarki.analysis.khrest.series import Series
    from podarki.solvers.khrest.notation.positions import USUAL_DECK

    if plan.games is None and plan.precision is None:
        raise click.UsageError(
            _("Say which deals to play: -n N, --precision WIDTH or --from FILE.")
        )
    series = Series.numbered(deck or USUAL_DECK, first)
    if plan.games is not None and plan.games > 0:
        series.deal(plan.games - 1)  # Refuses a run that would pass the last deal.
    return series


def _listed(source: str, deck: tuple[Card, ...] | None, rules: "Rules") -> "Series":
    from podarki.analysis.khrest.series import Series
    from podarki.solvers.khrest.notation.deal_lists import MAX_LIST_BYTES, read_deals

    line = ProgressLine()

    def counted(count: int, deal: tuple[Card, ...]) -> tuple[Card, ...]:
        line(record("reading-deals", count=count))
        return deal

    # A lone word is a file's name, even if there is no such file.
    if source == "-" or " " in source or "\n" in source:
        text = read_input(source, MAX_LIST_BYTES)
    else:
        text = read_file(Path(source), MAX_LIST_BYTES)
    with telling_notices() as notices:
        try:
            deals = read_deals(text, deck, rules, notices)
            return Series.listed(counted(count, deal) for count, deal in enumerate(deals))
        finally:
            line.clear()


def headlines(experiment: "SolvedDeals | BlindDeals", tally: "Tally") -> list[KeyFigure]:
    from podarki.analysis.khrest.experiments import BlindDeals

    lengths, share = tally.histograms["length"], experiment.estimate(tally)
    mean = lengths.mean((0, math.inf)) if lengths else None
    length = KeyFigure(_("Moves in a win"), mean, is_share=False)
    if isinstance(experiment, BlindDeals):
        return [KeyFigure(pgettext("khrest", "Won"), share), length]
    return [length, KeyFigure(_("Solvable"), share)]


def exhibits(experiment: "SolvedDeals | BlindDeals", tally: "Tally") -> list[Block]:
    """Each experiment brings the words for its three verdicts, and says who played."""
    from podarki.analysis.khrest.experiments import BlindDeals

    if isinstance(experiment, BlindDeals):
        verdicts = (pgettext("khrest", "Won"), pgettext("khrest", "Lost"), _("Undecided"))
        note = _("The player, {player}, sees only the face-up cards.")
        return outcome_exhibits(
            experiment, tally, verdicts, note.format(player=experiment.player), ""
        )
    verdicts = (_("Solvable"), _("Unsolvable"), _("Undecided"))
    note = _("The solver knows the order of the stock.")
    if tally.counts["optimal"] == tally.counts["solvable"]:
        length_note = _("Every length is proved to be the shortest.")
    else:
        text = _(
            "These are the solutions found with --effort {effort}; shorter ones may exist. "
            "Proved shortest: {n:number}."
        )
        length_note = fill(text, effort=experiment.effort, n=tally.counts["optimal"])
    return outcome_exhibits(experiment, tally, verdicts, note, length_note)
