"""`podarki chess batch`."""

from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from podarki.cli.chess.start import position_options, two_names
from podarki.cli.document import Bars, Block, Distribution, Table
from podarki.cli.files import INPUT, PLAYERS, read_input
from podarki.cli.formats import chance, fill, number
from podarki.cli.language import N_, _, pgettext
from podarki.cli.runs.batch import Batch, Plan, batch_command, duplicate_option, sprt_option
from podarki.cli.runs.present import KeyFigure

if TYPE_CHECKING:
    from podarki.analysis.chess.experiments import Duel
    from podarki.analysis.inference.sprt import Sprt
    from podarki.analysis.tally import Tally
    from podarki.solvers.chess import Position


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
@click.option(
    "--players",
    type=PLAYERS,
    required=True,
    metavar="A,B",
    callback=two_names,
    help=N_("Two of random, greedy, checker, blocker and engine:DEPTH."),
)
@click.option(
    "--player-banks",
    metavar="A,B",
    help=N_("Each player's bank at the start, whichever colour he has."),
)
@click.option(
    "--positions",
    type=INPUT,
    metavar="FILE",
    help=N_(
        "Start the games from these positions in turn: a FEN on each line, as `FEN banks 4,1`."
    ),
)
@click.option("--same-colours", is_flag=True, help=N_("Give the first player White in every game."))
@duplicate_option
@sprt_option
@position_options
def batch(
    players: tuple[str, str],
    player_banks: str | None,
    positions: str | None,
    same_colours: bool,
    duplicate: bool,
    sprt: "Sprt | None",
    position: "Position",
    plan: Plan,
) -> Batch:
    from podarki.analysis.chess.experiments import Duel
    from podarki.solvers.chess import Pairing
    from podarki.solvers.chess.notation.amounts import read_banks
    from podarki.solvers.chess.notation.position_lists import read_positions

    if player_banks is not None and any(position.banks):
        raise click.UsageError(_("Give --banks or --player-banks, not both."))
    if duplicate and same_colours:
        raise click.UsageError(_("Duplicate play swaps the colours: leave out --same-colours."))
    banks = None if player_banks is None else read_banks(player_banks)
    starts: tuple[Position, ...] = (position,)
    if positions is not None:
        if click.get_current_context().get_parameter_source("fen") is ParameterSource.COMMANDLINE:
            raise click.UsageError(_("Give --fen or --positions, not both."))
        starts = read_positions(read_input(positions), position)
        if banks is not None and any(any(start.banks) for start in starts):
            raise click.UsageError(_("Give --player-banks, or banks with the positions, not both."))
    pairing = Pairing(starts[0], players, not same_colours, banks, duplicate, starts[1:])
    return Batch(Duel(pairing), sprt)


def headlines(duel: "Duel", tally: "Tally") -> list[KeyFigure]:
    return [
        KeyFigure(_("First player's score"), duel.score(tally)),
        KeyFigure(_("White's score"), duel.white_score(tally)),
        KeyFigure(_("Mean rolls"), duel.mean_rolls(tally), is_share=False),
    ]


def exhibits(duel: "Duel", tally: "Tally") -> list[Block]:
    from podarki.cli.chess.text.names import version_text

    first, second = duel.pairing.players
    title = fill(_("{first} against {second}"), first=first, second=second)
    results = ("wins", "losses", "draws", "unfinished")
    rows, bars = [], []
    for label, colour in ((_("All games"), ""), (_("As White"), "white"), (_("As Black"), "black")):
        counts = [tally.counts[f"{colour}:{name}".lstrip(":")] for name in results]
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


def _figures(duel: "Duel", tally: "Tally") -> list[list[str]]:
    score, rolls = duel.score(tally), duel.mean_rolls(tally)
    low, high = (number(end, 1) for end in rolls.interval)
    rows = [
        [_("Lead in Elo"), "{} ({} … {})".format(*map(_elo_text, (score.value, *score.interval)))],
        [_("White's score"), chance(duel.white_score(tally))],
        [_("Mean rolls"), f"{number(rolls.value, 1)} ({low}–{high})"],
    ]
    if others := duel.pairing.other_starts:
        rows.append([_("Starting positions"), number(1 + len(others))])
    if duel.pairing.start.v2:
        rows.append([_("Checkmates"), number(tally.counts["checkmate"])])
        rows.append([_("Kings captured"), number(tally.counts["king-captured"])])
    return rows


def _elo_text(score: float) -> str:
    from podarki.solvers.estimates import elo

    lead = elo(score)
    return number(lead, sign=True) if lead is not None else "+∞" if score else "-∞"
