"""`podarki khrendiki batch`, `balance` and `tournament`, and the tables and plots of their runs."""

from collections.abc import Iterator

import click

from podarki.analysis.designs.tournament import Tournament
from podarki.analysis.khrendiki import figures
from podarki.analysis.khrendiki.experiments import Deals, Games, Matches
from podarki.analysis.tally import Tally
from podarki.cli.commands import Reply, command
from podarki.cli.document import Bars, Block, Distribution, Table
from podarki.cli.formats import chance, fill
from podarki.cli.khrendiki.agreement import Agreement, agreement_options
from podarki.cli.khrendiki.terms import set_names, setup_text
from podarki.cli.language import N_, _, pgettext
from podarki.cli.options import option, players_option
from podarki.cli.runs.batch import (
    Batch,
    Plan,
    balance_command,
    batch_command,
    duplicate_options,
    entrants_option,
    meeting_option,
    run_options,
)
from podarki.cli.runs.present import KeyFigure, mean_text
from podarki.solvers.khrendiki.rules import SEATS

_RULES_OF_THE_MATCH = {"mountain", "leap", "target", "tries"}

_matches_option = option("--matches", N_("Play whole matches, not single deals."), bool)


@batch_command(
    "podarki khrendiki batch -n 1000 --players mc:100,greedy",
    "podarki khrendiki batch -n 10000 --players greedy,greedy,random --matches --deck 54",
    "podarki khrendiki batch -n 1000 --players mine.py:strategy,greedy",
    details=N_(
        "The players are random, greedy (takes the most points at once), pips (greedy, but blind "
        "to the sets), passive (never takes), hoarder (draws whenever it may), shrewd (asks a "
        "small network), mc:N (N simulations a decision), guide (follows four rules of thumb) and "
        "level:1 to level:8. The first seat moves on by one from game to game."
    ),
)
@players_option(N_("Who plays in each seat: 2 to 8 names."), default="greedy,greedy")
@_matches_option
@duplicate_options
@agreement_options
def batch(
    players: tuple[str, ...],
    matches: bool,
    duplicate: bool,
    agreement: Agreement,
    plan: Plan,
) -> Batch:
    kind, setup = Matches if matches else Deals, agreement.setup(len(players))
    idle_rules = () if matches else _RULES_OF_THE_MATCH
    return Batch(kind(setup, players, duplicate=duplicate), idle_rules=idle_rules)


@balance_command(
    "podarki khrendiki balance --vary draw=open-field,any-time",
    "podarki khrendiki balance --vary target=333,777 --vary seats=2,4",
)
@meeting_option("shrewd,greedy")
@option(
    "--seats",
    N_("How many play. The weaker player takes all the seats but one."),
    click.IntRange(SEATS[0], SEATS[-1]),
    default=2,
)
@option(
    "--matches", N_("Play whole matches, not single deals. Any rule of the match implies it."), bool
)
@agreement_options
def balance(
    players: tuple[str, str], seats: int, matches: bool, agreement: Agreement, plan: Plan
) -> Batch:
    named = {rule.partition("=")[0].strip().lower() for rule in agreement.rules}
    kind = Matches if matches or named & _RULES_OF_THE_MATCH else Deals
    seated = (players[0], *[players[1]] * (seats - 1))
    return Batch(kind(agreement.setup(seats), seated))


@command(
    "podarki khrendiki tournament --players random,pips,greedy,shrewd -n 2000",
    details=N_(
        "Each pair plays -n games at a table for two, in duplicate: each deck is begun once by "
        "either player."
    ),
)
@entrants_option
@_matches_option
@agreement_options
@run_options
def tournament(players: tuple[str, ...], matches: bool, agreement: Agreement, plan: Plan) -> Reply:
    kind, setup = Matches if matches else Deals, agreement.setup(2)
    return plan.carry_out(Tournament.of(players, lambda *pair: kind(setup, pair, duplicate=True)))


def headlines(experiment: Games, tally: Tally) -> list[KeyFigure]:
    name = str(experiment.players[0])
    player = name if list(map(str, experiment.players)).count(name) == 1 else _labels(experiment)[0]
    if experiment.whole_matches:
        size = KeyFigure(_("Deals in a match"), figures.mean_length(tally), is_share=False)
    else:
        mean = figures.mean_score(tally, 0, experiment.setup)
        size = KeyFigure(_("Score in a deal"), mean, is_share=False, about=player)
    return [
        KeyFigure(_won(experiment), figures.win_rate(tally, 0), about=player),
        KeyFigure(_("The first to act wins"), figures.win_rate_by_turn(tally, 0)),
        size,
    ]


def exhibits(experiment: Games, tally: Tally) -> list[Block]:
    labels = _labels(experiment)
    return [
        *_wins(experiment, tally, labels),
        *(_lengths(tally) if experiment.whole_matches else ()),
        *_scores(experiment, tally, labels),
        _sets(tally, labels),
    ]


def _labels(experiment: Games) -> list[str]:
    return [f"{seat}: {name}" for seat, name in enumerate(experiment.players)]


def _won(experiment: Games) -> str:
    return _("Matches won") if experiment.whole_matches else _("Deals won")


def _wins(experiment: Games, tally: Tally, labels: list[str]) -> Iterator[Block]:
    won = _won(experiment)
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


def _lengths(tally: Tally) -> Iterator[Block]:
    lengths = tally.histograms["length"]
    row = [
        mean_text(figures.mean_length(tally), 3),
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


def _scores(experiment: Games, tally: Tally, labels: list[str]) -> Iterator[Block]:
    spreads = {label: figures.scores(tally, seat) for seat, label in enumerate(labels)}
    rows = [
        [
            label,
            mean_text(figures.mean_score(tally, seat, experiment.setup), 1),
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


def _sets(tally: Tally, labels: list[str]) -> Table:
    rows = [
        [words, *(chance(figures.set_rate(tally, seat, name)) for seat in range(len(labels)))]
        for name, words in set_names().items()
    ]
    return Table(_("Deals that end with the set in hand"), ["", *labels], rows)
