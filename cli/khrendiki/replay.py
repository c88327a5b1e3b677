"""`podarki khrendiki replay`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from podarki.cli.commands import command
from podarki.cli.files import INPUT, read_input
from podarki.cli.khrendiki.agreement import Agreement, agreement_options, players_option
from podarki.cli.language import N_
from podarki.cli.options import html_option, json_option, seed_option
from podarki.cli.render.terminal import emit_json, say
from podarki.cli.searching import Limits

if TYPE_CHECKING:
    from podarki.cli.khrendiki.interactive.scoreboard import Scoreboard
    from podarki.solvers.khrendiki import Deal

_MOST_BYTES = 50_000_000
"""An export of some fifty thousand deals."""


@command(
    "podarki khrendiki replay --players mc:1000,greedy --html deal.html",
    "podarki khrendiki replay rows.jsonl --index 17",
    details=N_(
        "Without FILE, it is the game that a batch with the same options has at --index. FILE "
        "holds rows as runs export writes them for a batch with --keep-moves; they carry their "
        "players and rules. Every action is checked."
    ),
)
@click.argument("source", type=INPUT, required=False, metavar="[FILE]")
@players_option(N_("Who plays in each seat; by default mc:1000,greedy."))
@click.option("--matches", "--match", is_flag=True, help=N_("A whole match, not a single deal."))
@click.option(
    "--index",
    type=click.IntRange(0, 10**12),
    metavar="N",
    help=N_("Which game, counting from 0; by default the first."),
)
@agreement_options
@seed_option
@html_option
@json_option
def replay(
    source: str | None,
    players: tuple[str, ...],
    matches: bool,
    index: int | None,
    agreement: Agreement,
    seed: int,
    html: Path | None,
    as_json: bool,
) -> None:
    from podarki.analysis.khrendiki.rows import find_row

    if source is None:
        row = _played_row(players or ("mc:1000", "greedy"), matches, index or 0, agreement, seed)
    else:
        row = find_row(read_input(source, _MOST_BYTES), index)
    game = show_row(row, html, not as_json, players, agreement.rules)
    if as_json:
        emit_json({**row, **game, "index": row["index"]})


def show_row(
    row: dict[str, Any],
    html: Path | None,
    as_text: bool,
    players: tuple[str, ...] = (),
    rules: tuple[str, ...] = (),
) -> dict[str, Any]:
    """Returns the game as it was checked. `players` and `rules` override the row's own."""
    from podarki.analysis.khrendiki.rows import deals_of, players_of
    from podarki.cli.khrendiki.interactive.reports import say_sheet
    from podarki.cli.khrendiki.interactive.scoreboard import Scoreboard
    from podarki.cli.khrendiki.interactive.seats import labels
    from podarki.cli.khrendiki.text.page import write_page
    from podarki.cli.table.talk import HUMAN
    from podarki.solvers.khrendiki import Match

    deals = deals_of(row, rules)
    setup = deals[0].setup
    names = labels(players or players_of(row) or [HUMAN] * setup.seats)
    setup.check_count("players", len(names))
    board = Scoreboard(names, Match.at(setup, first=deals[0].first)) if "deals" in row else None
    story = _story(deals, names, board)
    if html is not None:
        write_page(html, deals, names, board)
    if as_text:
        say("\n".join(story))
        if board:
            say_sheet(board)
    rows = [{"index": number, **deal.as_json()} for number, deal in enumerate(deals)]
    game = {"deals": rows, **board.as_json()} if board else rows[0]
    return {**game, "rules": setup.rules.as_json()}


def _played_row(
    players: tuple[str, ...], matches: bool, index: int, agreement: Agreement, seed: int
) -> dict[str, Any]:
    from podarki.analysis.khrendiki.experiments import Deals, Matches
    from podarki.solvers.own_players.player import own_players_in
    from podarki.solvers.own_players.processes import running_players

    kind, indices = Matches if matches else Deals, range(index, index + 1)
    games = kind(agreement.setup(len(players)), players, seed=seed, keep_moves=True)
    with running_players(own_players_in(games.players)), Limits().search() as budget:
        (rows,) = budget.watch([lambda: games.play(indices, budget)])
    if budget.interrupted:
        raise KeyboardInterrupt
    return next(games.records(indices, rows)) | games.provenance()[0]


def _story(deals: list["Deal"], names: list[str], board: "Scoreboard | None") -> list[str]:
    """The lines of text. The deals are entered on the board as they are told."""
    from podarki.cli.khrendiki.text.story import action_line, opening_line, result_lines

    lines = []
    for number, played in enumerate(deals, 1):
        lines.append(opening_line(played, number, names))
        lines += [action_line(*step, names, tell_draw=True) for step in played.steps()]
        lines += result_lines(played, names)
        if board:
            lines += [*board.enter(played.scores, played.outright), ""]
    return lines
