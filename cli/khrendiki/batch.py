"""`podarki khrendiki batch`, and the tables and plots of its runs."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from podarki.cli.document import Bars, Block, Distribution, Table
from podarki.cli.formats import chance, fill, number
from podarki.cli.khrendiki.agreement import Agreement, agreement_options, players_option
from podarki.cli.khrendiki.text.terms import set_names, setup_text
from podarki.cli.language import N_, _, pgettext
from podarki.cli.runs.batch import Batch, Plan, batch_command, duplicate_option, sprt_option
from podarki.cli.runs.present import KeyFigure
from podarki.solvers.estimates import Estimate

if TYPE_CHECKING:
    from podarki.analysis.inference.sprt import Sprt
    from podarki.analysis.khrendiki.experiments import Games
    from podarki.analysis.tally import Tally

matches_option = click.option(
    "--matches", is_flag=True, help=N_("Play whole matches to 777, not single deals.")
)


@batch_command(
    "podarki khrendiki batch -n 1000 --players mc:100,greedy",
    "podarki khrendiki batch -n 10000 --players greedy,greedy,random --matches --deck 54",
    "podarki khrendiki batch -n 1000 --players mine.py:strategy,greedy",
    details=N_(
        "The players are random, greedy (takes the most points at once), pips (greedy, but blind "
        "to the sets), passive (never takes), hoarder (draws whenever it may), shrewd (asks a "
        "small network) and mc:N (N simulations a decision). The first seat moves on by one from "
        "game to game."
    ),
)
@players_option(N_("Who plays in each seat: 2 to 8 names."), "greedy,greedy")
@matches_option
@duplicate_option
@sprt_option
@agreement_options
def batch(
    players: tuple[str, ...],
    matches: bool,
    duplicate: bool,
    sprt: "Sprt | None",
    agreement: Agreement,
    plan: Plan,
) -> Batch:
    from podarki.analysis.khrendiki.experiments import Deals, Matches

    kind, setup = Matches if matches else Deals, agreement.setup(len(players))
    return Batch(kind(setup, players, duplicate=duplicate), sprt)


def headlines(experiment: "Games", tally: "Tally") -> list[KeyFigure]:
    from podarki.analysis.khrendiki import figures

    if experiment.whole_matches:
        label, mean = _("Deals in a match"), figures.mean_length(tally)
    else:
        label, mean = _("Score in a deal"), figures.mean_score(tally, 0, experiment.setup)
    wins = KeyFigure(_("First player's wins"), figures.win_rate(tally, 0))
    return [wins, KeyFigure(label, mean, is_share=False)]


def exhibits(experiment: "Games", tally: "Tally") -> list[Block]:
    labels = [f"{seat}: {name}" for seat, name in enumerate(experiment.players)]
    return [
        *_wins(experiment, tally, labels),
        *(_lengths(tally) if experiment.whole_matches else ()),
        *_scores(experiment, tally, labels),
        _sets(tally, labels),
    ]


def _mean_text(mean: Estimate, digits: int) -> str:
    value, low, high = (number(figure, digits) for figure in (mean.value, *mean.interval))
    return f"{value} ({low}–{high})"


def _wins(experiment: "Games", tally: "Tally", labels: list[str]) -> Iterator[Block]:
    from podarki.analysis.khrendiki import figures

    won = _("Matches won") if experiment.whole_matches else _("Deals won")
    by_player = [(label, figures.win_rate(tally, seat)) for seat, label in enumerate(labels)]
    notes = [_("A shared win is split. The intervals are at 95%.")]
    if unfinished := tally.counts["unfinished"]:
        text = _("Unfinished after 200 deals, and won by nobody: {share:percent}.")
        notes.append(fill(text, share=unfinished / tally.games))
    if outright := tally.counts["outright"]:
        notes.append(fill(_("Won outright, by jokers or sevens: {n:number}."), n=outright))
    rows = [[label, chance(rate, 2)] for label, rate in by_player]
    header = [pgettext("khrendiki", "Player"), won]
    yield Table(setup_text(experiment.setup), header, rows, " ".join(notes))
    yield Bars(_("Wins by player"), won, by_player)

    by_turn = [
        (str(turn + 1), figures.win_rate_by_turn(tally, turn)) for turn in range(len(labels))
    ]
    rows = [[label, chance(rate, 2)] for label, rate in by_turn]
    note = _("Place 1 begins the first deal. Every player takes each place in turn.")
    yield Table(_("Wins by place in the order of play"), [_("Place"), won], rows, note)
    yield Bars(_("Wins by place in the order of play"), won, by_turn)


def _lengths(tally: "Tally") -> Iterator[Block]:
    from podarki.analysis.khrendiki import figures

    lengths = tally.histograms["length"]
    row = [
        _mean_text(figures.mean_length(tally), 3),
        *(str(deals) for deals in (min(lengths), lengths.quantile(0.5), max(lengths))),
    ]
    header = [
        pgettext("khrendiki", "Mean"),
        _("Fewest"),
        pgettext("khrendiki", "Median"),
        _("Most"),
    ]
    note = _("An unfinished match counts as 200.") if tally.counts["unfinished"] else ""
    yield Table(_("Deals in a match"), header, [row], note)
    yield Distribution(
        _("Length of the matches"), _("Deals in a match"), _("Matches"), {"": lengths}
    )


def _scores(experiment: "Games", tally: "Tally", labels: list[str]) -> Iterator[Block]:
    from podarki.analysis.khrendiki import figures

    spreads = {label: figures.scores(tally, seat) for seat, label in enumerate(labels)}
    rows = [
        [
            label,
            _mean_text(figures.mean_score(tally, seat, experiment.setup), 1),
            *(str(spreads[label].quantile(part)) for part in figures.QUANTILES),
            str(max(spreads[label])),
        ]
        for seat, label in enumerate(labels)
    ]
    parts = [f"{part:.0%}" for part in figures.QUANTILES]
    header = [pgettext("khrendiki", "Player"), pgettext("khrendiki", "Mean"), *parts, _("Most")]
    note = _("Under each percentage is the score that this share of the deals do not exceed.")
    yield Table(_("Score in a deal"), header, rows, note)
    yield Distribution(
        _("The spread of scores"), _("Score in a deal"), pgettext("khrendiki", "Deals"), spreads
    )


def _sets(tally: "Tally", labels: list[str]) -> Table:
    from podarki.analysis.khrendiki import figures

    rows = [
        [words, *(chance(figures.set_rate(tally, seat, name)) for seat in range(len(labels)))]
        for name, words in set_names().items()
    ]
    return Table(_("Deals that end with the set in hand"), ["", *labels], rows)
