"""The commands that play or map many games: `batch` with its tables and plots, `graph`, `train`."""

import math
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, Literal

import click

from podarki.analysis.graphs import MoveGraph
from podarki.analysis.khrest.experiments import BlindDeals, SolvedDeals
from podarki.analysis.khrest.graphs import move_graph, neighbourhood
from podarki.analysis.khrest.series import Series
from podarki.analysis.tally import Tally
from podarki.cli.commands import Reply, command
from podarki.cli.document import Curve, Distribution, Document, Table
from podarki.cli.files import INPUT, read_file, read_input
from podarki.cli.formats import fill, interval, number, percent
from podarki.cli.khrest.solving import player_option
from podarki.cli.khrest.start import (
    Start,
    deck_option,
    effort_options,
    moves_argument,
    start_options,
)
from podarki.cli.language import N_, _, pgettext
from podarki.cli.messages import words
from podarki.cli.options import json_wanted, option, seed_option
from podarki.cli.progress import ProgressLine
from podarki.cli.render.terminal import telling_notices, warn
from podarki.cli.rules import rule_option
from podarki.cli.runs.batch import Batch, Plan, batch_command
from podarki.cli.runs.graphs import GraphPlan, NoWinError, graph_options
from podarki.cli.runs.present import KeyFigure
from podarki.cli.searching import memory_option, whole_search
from podarki.cli.training import run_training, weights_option
from podarki.solvers.budget import Budget
from podarki.solvers.cards import Card
from podarki.solvers.khrest import Move, Position, Rules, solve, verify
from podarki.solvers.khrest.beam.training import train as train_beam
from podarki.solvers.khrest.blind.training import train as train_blind
from podarki.solvers.khrest.deal_lists import MAX_LIST_BYTES, read_deals
from podarki.solvers.khrest.exact.graph import most_nodes
from podarki.solvers.khrest.shuffles import Shuffle
from podarki.solvers.records import IllegalError, PodarkiError, record

Summary = dict[str, Any]

_DEALS_SHOWN = 5
_PERFECT = "perfect"

# Up to this deck, proving the shortest solution takes seconds at most.
_PROVED_CARDS = 12


def _typed_lengths(_ctx: click.Context, _option: click.Parameter, typed: tuple[str, ...]) -> Any:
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
    "podarki khrest batch -n 100 --vary shuffle=riffle:1,riffle:3,perfect",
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
@option("--first", N_("The first deal's number; 1 by default."), int)
@option("--from source", N_("Take the deals of this file, one a line; - is standard input."), INPUT)
@option(
    "--shuffle",
    N_("Deal sorted decks after so many riffles or overhand passes, not perfect shuffles."),
    default=_PERFECT,
    metavar="riffle:N|overhand:N",
    show_default=False,
)
@deck_option
@rule_option(Rules)
@effort_options(default=None)
@option("--blind", N_("Play with the stock face down, and do not solve."), bool)
@player_option
@option(
    "--within",
    N_("Give the share won within each of these numbers of moves."),
    multiple=True,
    metavar="L,L,...",
    callback=_typed_lengths,
)
@option(
    "--node-limit",
    N_("The most positions that one deal's search may visit."),
    click.IntRange(1, 10**15),
    default=20_000_000,
)
@memory_option(1024, N_("The most memory that each job's search may take."))
def batch(
    first: int | None,
    source: str | None,
    shuffle: str,
    deck: str | None,
    rules: Rules,
    effort: Literal["quick", "normal"] | None,
    optimal: bool,
    blind: bool,
    player: str | None,
    within: tuple[int, ...],
    node_limit: int,
    memory_limit: int,
    plan: Plan,
) -> Batch:
    if player is not None and not blind:
        raise click.UsageError(_("--player goes with --blind."))
    if blind and (optimal or effort == "normal"):
        raise click.UsageError(_("--effort and --optimal are the solver's: leave out --blind."))
    start = Start(None, deck, rules)
    by_hand = None if shuffle.lower() == _PERFECT else Shuffle.parse(shuffle, plan.seed)
    if source is None:
        series = _numbered(start.whole_deck, 1 if first is None else first, by_hand, plan)
    elif by_hand:
        raise click.UsageError(_("--from takes its deals as they are: leave out --shuffle."))
    elif first is None and plan.games is None:
        series = _listed(source, start.cards, rules)
    else:
        raise click.UsageError(_("--from takes every deal of its file: leave out -n and --first."))
    # What any way of playing the deals takes: the fields of `DealExperiment`.
    deals = (series, rules, node_limit, memory_limit, within)
    games = None if source is None else series.size
    if blind:
        return Batch(BlindDeals(*deals, player=player or "safe"), games=games)
    return Batch(SolvedDeals(*deals, effort=effort, optimal=optimal), games=games)


def _numbered(deck: tuple[Card, ...], first: int, shuffle: Shuffle | None, plan: Plan) -> Series:
    if plan.games is None and plan.precision is None:
        raise click.UsageError(
            _("Say which deals to play: -n N, --precision WIDTH or --from FILE.")
        )
    series = Series.numbered(deck, first, shuffle)
    if plan.games is not None and plan.games > 0:
        series.deal(plan.games - 1)  # Refuses a run that would pass the last deal.
    return series


def _listed(source: str, deck: tuple[Card, ...] | None, rules: Rules) -> Series:
    def counted(count: int, deal: tuple[Card, ...]) -> tuple[Card, ...]:
        line(record("reading-deals", count=count))
        return deal

    # A lone word is a file's name, even if there is no such file.
    if source == "-" or " " in source or "\n" in source:
        text = read_input(source, MAX_LIST_BYTES)
    else:
        text = read_file(Path(source), MAX_LIST_BYTES)
    with telling_notices() as notices, ProgressLine() as line:
        deals = read_deals(text, deck, rules, notices)
        return Series.listed(counted(count, deal) for count, deal in enumerate(deals))


def headlines(experiment: SolvedDeals | BlindDeals, tally: Tally) -> list[KeyFigure]:
    def mean(label: str, name: str) -> KeyFigure:
        lengths = tally.histograms[name]
        return KeyFigure(label, lengths.mean((0, math.inf)) if lengths else None, is_share=False)

    share = experiment.estimate(tally)
    if isinstance(experiment, BlindDeals):
        return [KeyFigure(pgettext("khrest", "Won"), share), mean(_("Moves in a win"), "length")]
    proved, solvable = tally.counts["optimal"], tally.counts["solvable"]
    return [
        mean(_("Moves found"), "length"),
        *[mean(_("Lower bound"), "lower_bound")] * experiment.optimal,
        KeyFigure(
            _("Proved shortest"), fill(_("{n:number} of {all:number}"), n=proved, all=solvable)
        ),
        KeyFigure(_("Solvable"), share),
    ]


def exhibits(experiment: SolvedDeals | BlindDeals, tally: Tally) -> Document:
    # Rating the extreme deals takes a while. The summary then finds their lengths in the cache.
    with whole_search() as budget:
        experiment.extremes(tally, budget)
    summary = experiment.summary(tally)
    document: Document = [_verdicts(experiment, tally, summary)]
    if summary["lengths"] is None:
        return document
    lengths, proved = tally.histograms["length"], _proved(experiment, tally)
    steps = [(moves, experiment.share_of(tally, wins)) for moves, wins in lengths.cumulative()]
    return [
        *document,
        _lengths(summary["lengths"], proved),
        Distribution(_("Lengths of the wins"), _("Moves"), _("Deals"), {"": lengths}),
        _within(summary, proved),
        Curve(_("The share won within so many moves"), _("Moves"), _("Share of deals"), steps),
        _extremes(experiment, summary),
    ]


def _proved(experiment: SolvedDeals | BlindDeals, tally: Tally) -> str:
    if isinstance(experiment, BlindDeals):
        return ""
    proved, solvable = tally.counts["optimal"], tally.counts["solvable"]
    if proved == solvable:
        return _("Every length is proved to be the shortest.")
    text = _(
        "These are the solutions found with --effort {effort}; shorter ones may exist. "
        "Proved shortest: {n:number} of {all:number}."
    )
    return fill(text, effort=experiment.effort, n=proved, all=solvable)


def _verdicts(experiment: SolvedDeals | BlindDeals, tally: Tally, summary: Summary) -> Table:
    if isinstance(experiment, BlindDeals):
        labels = (pgettext("khrest", "Won"), pgettext("khrest", "Lost"), _("Undecided"))
        text = _("The player, {player}, sees only the face-up cards.")
        notes = [text.format(player=experiment.player)]
    else:
        labels = (_("Solvable"), _("Unsolvable"), _("Undecided"))
        notes = [_("The solver knows the order of the stock.")]
    rows: list[list[str]] = []
    for verdict, label in zip(experiment.verdicts, labels, strict=True):
        count = summary[verdict]
        span = "" if rows else interval(summary["interval"], 2)
        rows.append([label, number(count), percent(count / tally.games, 2), span])
        if examples := summary["examples"].get(verdict):
            more = "…" if count > len(examples) else "."
            notes.append(f"{label}: {', '.join(map(str, examples))}{more}")
    if summary[experiment.verdicts[2]]:
        notes.append(
            _(
                "Undecided deals count against both ends of each interval. "
                "--node-limit and --memory-limit give the search more room."
            )
        )
    settings = {**experiment.rules.as_json(), "shuffle": summary["shuffle"]}
    rules = " ".join(f"{name}={value}" for name, value in settings.items() if value)
    title = fill(_("Deck of {size}, {rules}"), size=len(summary["deck"]), rules=rules)
    return Table(title, ["", _("Deals"), _("Share"), _("95% interval")], rows, "\n".join(notes))


def _span(ends: Sequence[float | None], digits: int = 0) -> str:
    """An end is None where the deals are too few to place it."""
    low, high = ends
    if low is None or high is None:
        return ""
    return f"{number(low, digits)}–{number(high, digits)}"


def _lengths(lengths: Summary, note: str) -> Table:
    quantiles = [
        [
            fill(_("{share} take at most"), share=percent(each["share"], 0)),
            number(each["length"]),
            _span(each["interval"]),
        ]
        for each in lengths["quantiles"]
    ]
    rows = [
        [_("On average"), number(lengths["mean"], 1), _span(lengths["interval"], 1)],
        [_("The shortest"), number(lengths["min"]), ""],
        *quantiles,
        [_("The longest"), number(lengths["max"]), ""],
    ]
    return Table(_("Moves in a win"), ["", _("Moves"), _("95% interval")], rows, note)


def _within(summary: Summary, note: str) -> Table:
    rows = [
        [
            number(each["moves"]),
            number(each["games"]),
            percent(each["share"], 2),
            interval(each["interval"], 2),
        ]
        for each in summary["within"]
    ]
    header = [_("Moves"), _("Deals"), _("Share"), _("95% interval")]
    return Table(_("Won within so many moves"), header, rows, note)


def _extremes(experiment: SolvedDeals | BlindDeals, summary: Summary) -> Table:
    pairs = zip(summary["hardest"][:_DEALS_SHOWN], summary["easiest"], strict=False)
    name = "index" if experiment.series.shuffle else "number"
    rows = [
        [text for deal in pair for text in (str(deal[name]), number(deal["length"]))]
        for pair in pairs
    ]
    if experiment.series.shuffle:
        note = _("Decks go by their index, as in the rows of podarki runs export.")
    elif experiment.series.cards is None:
        note = _("These are the numbers that --deal takes.")
    else:
        note = _("Deals are counted from 1, in the order of the file.")
    if isinstance(experiment, BlindDeals):
        header = [_("The longest"), _("Moves"), _("The shortest"), _("Moves")]
        return Table(_("The longest and the shortest wins"), header, rows, note)
    if summary["optimal"] < summary["solvable"]:
        text = _("The {n} longest and the {n} shortest were solved again, with more effort.")
        note = f"{fill(text, n=len(summary['hardest']))} {note}"
    header = [_("Hardest"), _("Moves"), _("Easiest"), _("Moves")]
    return Table(_("The hardest and the easiest deals"), header, rows, note)


@command(
    "podarki khrest graph --deal 1 --deck 8",
    "podarki khrest graph --deal 1 --deck 8 --around 2 -o near.svg",
    "podarki khrest graph --deal 1 --around 3 --name first -o first.graphml",
    details=N_(
        "A node is one exact position, and an edge is one legal move. The nearest positions come "
        "first. A full deal has far too many: map those --around its solution instead.\n\n"
        "The extension of -o names the format: graphml, gexf, json (node-link), dot, or svg, a "
        "picture of up to 3,000 positions."
    ),
)
@click.argument("source", type=INPUT, nargs=-1, metavar="[DEAL-or-POSITION]")
@start_options
@option(
    "--around",
    N_("Solve first, and map only the positions within so many moves of the solution."),
    click.IntRange(0, 10**9),
    metavar="RADIUS",
)
@option(
    "--moves",
    N_("Map around these moves instead of a solution; the radius is 1 by default."),
    INPUT,
    metavar="MOVES",
)
@graph_options(max_nodes=1_000_000)
def graph(
    source: tuple[str, ...], start: Start, around: int | None, moves: str | None, plan: GraphPlan
) -> Reply:
    position = start.position(source)
    path = None if moves is None else _legal_moves(position, moves)
    reply = plan.carry_out(partial(_map, position, plan.max_nodes, around, path), start.rules)
    is_short = reply.fields.get("complete") is False and reply.fields["won_distance"] is None
    if is_short and around is None and moves is None and not json_wanted():
        warn(_("To map the way to the win, add --around 1."))
    return reply


def _legal_moves(position: Position, typed: str) -> list[Move]:
    moves = moves_argument([typed])
    outcome = verify(position, moves)
    if outcome.reason is not None:
        raise IllegalError("graph-illegal-move", move=outcome.move, cause=outcome.reason.as_json())
    return moves


def _map(
    position: Position, max_nodes: int, radius: int | None, moves: list[Move] | None, budget: Budget
) -> MoveGraph:
    limit = min(max_nodes, most_nodes(position, budget))
    if moves is not None:
        radius = 1 if radius is None else radius
        mapped = neighbourhood(position, moves, radius, limit, budget=budget)
    elif radius is None:
        mapped = move_graph(position, limit, budget=budget)
    else:
        answer = solve(position, optimal=len(position.cards) <= _PROVED_CARDS, budget=budget)
        if answer.length is None:
            why = answer.proof or answer.reason or record("graph-stopped")
            raise (NoWinError if answer.proof else PodarkiError)(why.code, **why.fields)
        win, shortest = answer.all_moves(), answer.optimal
        mapped = neighbourhood(position, win, radius, limit, shortest=shortest, budget=budget)
    if mapped.summary["nodes"] == limit < max_nodes and not mapped.summary["complete"]:
        warn(words(record("memory-limit", megabytes=budget.memory_mb)))
    return mapped


@command(
    "podarki khrest train -o beam_weights.npz",
    details=N_(
        "This is for developers. The defaults take half an hour, and make weights like those that"
        " come with the program."
    ),
    json=False,
)
@option(
    "--steps",
    N_("Steps of training for each ace rule."),
    click.IntRange(1, 1_000_000),
    default=1200,
)
@option("--blind", N_("Train the weights of blind play instead, for strict aces."), bool)
@seed_option
@weights_option
def train(steps: int, blind: bool, seed: int, output: Path) -> Reply:
    return run_training((train_blind if blind else train_beam)(steps, seed), output)
