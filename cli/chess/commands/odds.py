"""`podarki chess odds`."""

from typing import TYPE_CHECKING

import click

from podarki.cli.chess.start import position_options, two_names
from podarki.cli.commands import command
from podarki.cli.files import PLAYERS
from podarki.cli.formats import chance, fill, percent
from podarki.cli.language import N_, _, ngettext, pgettext
from podarki.cli.options import SECONDS, json_option, seed_option
from podarki.cli.render.terminal import emit_json, say, say_table, say_wrapped, warn
from podarki.cli.runs.batch import progress_bar
from podarki.cli.searching import Limits, jobs_option
from podarki.cli.status import Status

if TYPE_CHECKING:
    from podarki.analysis.chess.odds import Rollouts
    from podarki.analysis.tally import Tally
    from podarki.solvers.chess import Position


class _StoppedError(Exception):
    def __init__(self, tally: "Tally") -> None:
        self.tally = tally


@command(
    "podarki chess odds",
    'podarki chess odds --fen "4k3/8/8/8/8/8/8/3QK3 w" --players engine:2,greedy',
    details=N_(
        "Between engines, the luck of every roll is subtracted from each game's result. That "
        "leaves the mean as it is, and narrows the interval."
    ),
)
@position_options
@click.option(
    "--players",
    type=PLAYERS,
    default="engine:1,engine:1",
    show_default=True,
    metavar="A,B",
    callback=two_names,
    help=N_("White and Black: random, greedy, checker, blocker or engine:DEPTH."),
)
@click.option(
    "-n",
    "--games",
    type=int,
    default=2000,
    show_default=True,
    metavar="N",
    help=N_("How many games to play, at most."),
)
@click.option("--plain", is_flag=True, help=N_("Count the results, and leave the luck in."))
@click.option(
    "--time-limit",
    type=SECONDS,
    default=600,
    show_default=True,
    help=N_("Stop after this long, with the games finished so far."),
)
@seed_option
@jobs_option
@json_option
def odds(
    position: "Position",
    players: tuple[str, str],
    games: int,
    plain: bool,
    time_limit: float,
    seed: int,
    jobs: int,
    as_json: bool,
) -> Status:
    from podarki.analysis.chess.odds import rollouts

    experiment = rollouts(position, players, seed=seed, plain=plain)
    tally = _roll_out(experiment, games, time_limit, jobs)
    if as_json:
        emit_json({**experiment.summary(tally), "games": tally.games, "seed": seed}, position.rules)
    elif tally.games:
        _say_odds(experiment, tally)
    if tally.games < games:
        text = _("Stopped early. Games finished: {done:number} of {games:number}.")
        warn(fill(text, done=tally.games, games=games))
    return Status.DONE if tally.games == games else Status.UNDECIDED


def _roll_out(experiment: "Rollouts", games: int, seconds: float, jobs: int) -> "Tally":
    from podarki.analysis import runner

    with Limits(seconds).search() as budget, progress_bar(experiment) as show:

        def progress(tally: "Tally", planned: int) -> None:
            show(tally, planned)
            if budget.spent():
                raise _StoppedError(tally)

        try:
            return runner.run(experiment, games, jobs=jobs, progress=progress)
        except _StoppedError as stopped:
            return stopped.tally


def _say_odds(experiment: "Rollouts", tally: "Tally") -> None:
    from podarki.cli.chess.text.drawing import say_board
    from podarki.cli.chess.text.main_line import say_dead_draw
    from podarki.cli.chess.text.names import ending_text, side_name
    from podarki.solvers.chess.core.queries import known_value

    position, (white, black) = experiment.pairing.start, experiment.pairing.players
    say_board(position)
    if position.ending:
        say(ending_text(position))
        return
    say(fill(_("White's score: {score}"), score=chance(experiment.estimate(tally))), "heading")
    labels = _("White wins"), _("Black wins"), _("Drawn"), pgettext("chess", "Unfinished")
    shares = map(percent, experiment.shares(tally).values())
    say_table([], list(zip(labels, shares, strict=True)), right=[1])
    text = ngettext(
        "From {n:number} game, with {white} as White and {black} as Black, at 95% confidence.",
        "From {n:number} games, with {white} as White and {black} as Black, at 95% confidence.",
        tally.games,
    )
    say_wrapped(fill(text, n=tally.games, white=white, black=black))
    if experiment.luck_depth is not None:
        say(fill(_("With the luck left in: {score}."), score=chance(experiment.score(tally))))
    if position.v2 and known_value(position.as_struct()) == 0.5:
        say_dead_draw()
    if risk := position.king_risk():
        text = _("{side} can capture the king on this roll: {n}/36, or {risk:percent}.")
        say(fill(text, side=side_name(position.side), n=round(36 * risk), risk=risk))
