"""The commands that play or map many games: `batch`, `balance`, `tournament` and the rest."""

from functools import partial
from pathlib import Path

import click
from click.core import ParameterSource

from podarki.analysis import runner
from podarki.analysis.chess.experiments import Duel
from podarki.analysis.chess.graphs import search_graph
from podarki.analysis.chess.odds import Rollouts, rollouts
from podarki.analysis.designs.tournament import Tournament
from podarki.analysis.tally import Tally
from podarki.cli.chess.names import ending_text, side_name, version_text
from podarki.cli.chess.options import depth_option, dice_option, position_options, two_names
from podarki.cli.chess.present import DEAD_DRAW, present_board
from podarki.cli.commands import Reply, command
from podarki.cli.document import Bars, CutShort, Distribution, Document, Prose, Table
from podarki.cli.files import INPUT, read_source
from podarki.cli.formats import chance, fill, number, percent
from podarki.cli.language import N_, _, ngettext, pgettext
from podarki.cli.options import (
    games_option,
    option,
    players_option,
    seed_option,
)
from podarki.cli.runs.batch import (
    Batch,
    Plan,
    balance_command,
    batch_command,
    duplicate_options,
    entrants_option,
    meeting_option,
    progress_bar,
    run_options,
)
from podarki.cli.runs.graphs import GraphPlan, graph_options
from podarki.cli.runs.present import KeyFigure, mean_text
from podarki.cli.searching import Limits, jobs_option, limit_options, searching
from podarki.cli.status import done_if
from podarki.cli.training import run_training, weights_option
from podarki.solvers.chess import Pairing, Position, training
from podarki.solvers.chess.evaluation import known_value
from podarki.solvers.chess.notation import read_banks
from podarki.solvers.chess.pgn import PgnFile
from podarki.solvers.chess.pgn_syntax import MAX_PGN_BYTES
from podarki.solvers.estimates import elo


@batch_command(
    "podarki chess batch -n 1000 --players engine:2,greedy",
    "podarki chess batch -n 500 --variant v2 --players checker,engine:1 --player-banks 200,0",
    "podarki chess batch -n 1000 --players mine.py:strategy,greedy",
    details=N_(
        "The first player has White in even games. A draw scores one half, and so does a game "
        "that is unfinished after 1,000 rolls. With --keep-moves, `podarki runs export` can write"
        " the games as PGN."
    ),
)
@players_option(
    N_("Two of random, greedy, checker, blocker, beginner, guide, level:N and engine:DEPTH."),
    "A,B",
    required=True,
    callback=two_names,
)
@option(
    "--player-banks", N_("Each player's bank at the start, whichever colour he has."), metavar="A,B"
)
@option(
    "--positions",
    N_(
        "Start the games from these positions in turn: a FEN on each line, as `FEN banks 4,1`, "
        "or the ends of a PGN's games."
    ),
    INPUT,
)
@option("--same-colours", N_("Give the first player White in every game."), bool)
@duplicate_options
@position_options
def batch(
    players: tuple[str, str],
    player_banks: str | None,
    positions: str | None,
    same_colours: bool,
    duplicate: bool,
    position: Position,
    plan: Plan,
) -> Batch:
    if player_banks is not None and any(position.banks):
        raise click.UsageError(_("Give --banks or --player-banks, not both."))
    if duplicate and same_colours:
        raise click.UsageError(_("Duplicate play swaps the colours: leave out --same-colours."))
    banks = None if player_banks is None else read_banks(player_banks)
    starts: tuple[Position, ...] = (position,)
    if positions is not None:
        if click.get_current_context().get_parameter_source("fen") is ParameterSource.COMMANDLINE:
            raise click.UsageError(_("Give --fen or --positions, not both."))
        starts = PgnFile(read_source(positions, MAX_PGN_BYTES), position).positions()
        if banks is not None and any(any(start.banks) for start in starts):
            raise click.UsageError(_("Give --player-banks, or banks with the positions, not both."))
    pairing = Pairing(starts[0], players, not same_colours, banks, duplicate, starts[1:])
    return Batch(Duel(pairing), idle_rules=_idle_rules(position))


def _idle_rules(position: Position) -> tuple[str, ...]:
    return () if position.v2 else ("doubles", "fine", "price")


@balance_command(
    "podarki chess balance --vary variant=v1,v2",
    "podarki chess balance --variant v2 --vary doubles=on,off --vary price=50,100",
)
@meeting_option("engine:1,greedy")
@position_options
def balance(players: tuple[str, str], position: Position, plan: Plan) -> Batch:
    return Batch(Duel(Pairing(position, players)), idle_rules=_idle_rules(position))


def headlines(duel: Duel, tally: Tally) -> list[KeyFigure]:
    return [
        KeyFigure(
            pgettext("chess", "Score"), duel.score(tally), about=str(duel.pairing.players[0])
        ),
        KeyFigure(_("White's score"), duel.white_score(tally)),
        KeyFigure(_("Mean rolls"), duel.mean_rolls(tally), is_share=False),
    ]


def exhibits(duel: Duel, tally: Tally) -> Document:
    first, second = map(str, duel.pairing.players)
    title = fill(_("{first} against {second}"), first=first, second=second)
    rows, bars = [], []
    for label, colour in ((_("All games"), ""), (_("As White"), "white"), (_("As Black"), "black")):
        counts = duel.results(tally, colour).values()
        if any(counts):
            rows.append([label, *map(number, counts), chance(duel.score(tally, colour))])
            bars.append((label, duel.score(tally, colour)))
    score, unfinished = pgettext("chess", "Score"), pgettext("chess", "Unfinished")
    header = ["", pgettext("chess", "Wins"), _("Losses"), _("Draws"), unfinished, score]
    note = fill(_("The results are those of {first}; intervals are at 95%."), first=first)
    lengths = {title: tally.histograms["rolls"]}
    return [
        Table(f"{title}, {version_text(duel.pairing.start)}", header, rows, note),
        Table("", [], _figures(duel, tally)),
        Bars(fill(_("The score of {first}"), first=first), score, bars),
        Distribution(_("The length of the games"), _("Rolls"), pgettext("chess", "Games"), lengths),
    ]


def _figures(duel: Duel, tally: Tally) -> list[list[str]]:
    score = duel.score(tally)
    rows = [
        [_("Lead in Elo"), "{} ({} … {})".format(*map(_elo_text, (score.value, *score.interval)))],
        [_("White's score"), chance(duel.white_score(tally))],
        [_("Mean rolls"), mean_text(duel.mean_rolls(tally), 1)],
    ]
    if others := duel.pairing.other_starts:
        rows.append([_("Starting positions"), number(1 + len(others))])
    if duel.pairing.start.v2:
        rows.append([_("Checkmates"), number(tally.counts["checkmate"])])
        rows.append([_("Kings captured"), number(tally.counts["king-captured"])])
    return rows


def _elo_text(score: float) -> str:
    lead = elo(score)
    return number(lead, sign=True) if lead is not None else "+∞" if score else "-∞"


@command(
    "podarki chess tournament --players random,greedy,engine:1 -n 200",
    details=N_(
        "Each pair plays -n games in duplicate: the same dice twice, with the colours swapped."
    ),
)
@entrants_option
@position_options
@run_options
def tournament(players: tuple[str, ...], position: Position, plan: Plan) -> Reply:
    def meeting(first: str, second: str) -> Duel:
        return Duel(Pairing(position, (first, second), duplicate=True))

    return plan.carry_out(Tournament.of(players, meeting))


@command(
    "podarki chess odds",
    'podarki chess odds --fen "4k3/8/8/8/8/8/8/3QK3 w" --players engine:2,greedy',
    details=N_(
        "Between engines, the luck of every roll is subtracted from each game's result. That "
        "leaves the mean as it is, and narrows the interval."
    ),
)
@position_options
@players_option(
    N_("White and Black: any two players of batch."),
    "A,B",
    default="engine:1,engine:1",
    callback=two_names,
)
@games_option(2000)
@option("--plain", N_("Count the results, and leave the luck in."), bool)
@limit_options(600, None, N_("Stop after this long, with the games finished so far."))
@seed_option
@jobs_option
def odds(
    position: Position,
    players: tuple[str, str],
    games: int,
    plain: bool,
    limits: Limits,
    seed: int,
    jobs: int,
) -> Reply:
    experiment = rollouts(position, players, seed=seed, plain=plain)
    with searching(limits) as budget, progress_bar(experiment) as progress:
        tally = runner.run(experiment, games, jobs=jobs, progress=progress, budget=budget)
    complete = tally.games == games
    text = _("Stopped early. Games finished: {done:number} of {games:number}.")
    document: Document = [] if complete else [CutShort(fill(text, done=tally.games, games=games))]
    document += _present_odds(experiment, tally) if tally.games else []
    fields = {"complete": complete, **experiment.summary(tally), "games": tally.games, "seed": seed}
    return Reply(document, fields, position.rules, done_if(complete))


def _present_odds(experiment: Rollouts, tally: Tally) -> Document:
    position, (white, black) = experiment.pairing.start, experiment.pairing.players
    if position.ending:
        return [present_board(position), Prose(ending_text(position))]
    text = ngettext(
        "From {n:number} game, with {white} as White and {black} as Black, at 95% confidence.",
        "From {n:number} games, with {white} as White and {black} as Black, at 95% confidence.",
        tally.games,
    )
    notes = [fill(text, n=tally.games, white=str(white), black=str(black))]
    if experiment.luck_depth is not None:
        plain = chance(experiment.score(tally))
        notes.append(fill(_("With the luck left in: {score}."), score=plain))
    if position.v2 and known_value(position.as_struct()) == 0.5:
        notes.append(_(DEAD_DRAW))
    if risk := position.king_risk():
        text = _("{side} can capture the king on this roll: {n}/36, or {risk:percent}.")
        notes.append(fill(text, side=side_name(position.side), n=round(36 * risk), risk=risk))
    title = fill(_("White's score: {score}"), score=chance(experiment.estimate(tally)))
    labels = _("White wins"), _("Black wins"), _("Drawn"), pgettext("chess", "Unfinished")
    rows = list(zip(labels, map(percent, experiment.shares(tally).values()), strict=True))
    return [present_board(position), Table(title, [], rows, "\n".join(notes), figures=[1])]


@command(
    "podarki chess graph --dice 2,3 --depth 3 -o search.svg",
    "podarki chess graph --depth 3 --name start -o start.graphml",
    details=N_(
        "The values are those of analyse at the same depth. Above depth 1, the last roll is not "
        "played out, but valued as a whole.\n\n"
        "The extension of -o names the format: graphml, gexf, json (node-link), dot, or svg, a "
        "picture of up to 3,000 nodes."
    ),
)
@dice_option(required=False)
@depth_option(3)
@position_options
@graph_options(max_nodes=100_000)
def graph(dice: tuple[int, int] | None, depth: int, position: Position, plan: GraphPlan) -> Reply:
    search = partial(search_graph, position, dice, depth=depth, max_nodes=plan.max_nodes)
    return plan.carry_out(lambda budget: search(budget=budget), position.rules)


@command(
    "podarki chess train -o weights.npz",
    details=N_(
        "This is for developers. It takes about two hours, and makes weights like those that come"
        " with the program."
    ),
    json=False,
)
@seed_option
@weights_option
def train(seed: int, output: Path) -> Reply:
    return run_training(training.train(seed=seed), output)
