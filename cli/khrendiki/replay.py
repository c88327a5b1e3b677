"""The commands that take a past game: `podarki khrendiki replay` and `review`."""

from pathlib import Path
from typing import Any

import click

from podarki.analysis.designs.cells import cell_record
from podarki.analysis.experiment import Json
from podarki.analysis.khrendiki.experiments import Deals, Matches
from podarki.analysis.khrendiki.rows import deals_of, players_of
from podarki.cli.commands import command
from podarki.cli.document import Notation
from podarki.cli.files import INPUT, read_input, write_file
from podarki.cli.khrendiki import reviews
from podarki.cli.khrendiki.agreement import Agreement, agreement_options, players_option
from podarki.cli.khrendiki.coach import CoachSession
from podarki.cli.khrendiki.play import PlaySession
from podarki.cli.khrendiki.present import present_sheet
from podarki.cli.khrendiki.sheet import SheetSession
from podarki.cli.khrendiki.story import PlayedGame
from podarki.cli.khrendiki.talk import labels
from podarki.cli.language import N_, _
from podarki.cli.options import html_option, json_option, seed_option, trust_option
from podarki.cli.render.terminal import emit_json, show
from podarki.cli.runs.batch import store_option
from podarki.cli.searching import Limits, jobs_option, time_limit_option
from podarki.cli.status import Status
from podarki.cli.table.past_games import (
    LARGEST_EXPORT,
    PastRow,
    exported_row,
    past_game,
)
from podarki.cli.table.talk import HUMAN
from podarki.solvers.khrendiki import Match
from podarki.solvers.plugins import load_if_trusted


@command(
    "podarki khrendiki replay --players mc:1000,greedy --html deal.html",
    "podarki khrendiki replay rows.jsonl --index 17",
    details=N_(
        "Without FILE, it is the game that a batch with the same options has at --index. FILE "
        "holds rows as runs export writes them; they carry their players and rules. Every action "
        "is checked."
    ),
)
@click.argument("source", type=INPUT, required=False, metavar="[FILE]")
@players_option(N_("Who plays in each seat; by default mc:1000,greedy."))
@click.option("--matches", is_flag=True, help=N_("A whole match, not a single deal."))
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

    if source is None:
        row = _played_row(players or ("mc:1000", "greedy"), matches, index or 0, agreement, seed)
    else:
        exported = exported_row(read_input(source, LARGEST_EXPORT), index, trust=False).row
        row = cell_record(exported) | {"index": exported.get("index", 0)}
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

    game = _game_of(row, rules, players)
    lines, board = game.told()
    if html is not None:
        write_file(html, reviews.page_of(game))
    if as_text:
        show([Notation("\n".join(lines).rstrip()), *(present_sheet(board) if board else [])])
    rows = [{"index": number, **deal.as_json()} for number, deal in enumerate(game.deals)]
    checked = {"deals": rows, **board.as_json()} if board else rows[0]
    return {**checked, "rules": game.deals[0].setup.rules.as_json()}


def _game_of(row: Json, rules: tuple[str, ...], players: tuple[str, ...] = ()) -> PlayedGame:
    deals = deals_of(row, rules)
    setup = deals[0].setup
    names = labels(players or players_of(row) or [HUMAN] * setup.seats)
    setup.check_count("players", len(names))
    return PlayedGame(
        deals, names, Match.at(setup, first=deals[0].first) if "deals" in row else None
    )


def _played_row(
    players: tuple[str, ...], matches: bool, index: int, agreement: Agreement, seed: int
) -> dict[str, Any]:

    kind, indices = Matches if matches else Deals, range(index, index + 1)
    games = kind(agreement.setup(len(players)), players, seed=seed, keep_moves=True)
    with Limits().search() as budget:
        load_if_trusted(games.players, True, budget)
        (rows,) = budget.watch([lambda: games.play(indices, budget)])
    if budget.interrupted:
        raise KeyboardInterrupt
    return next(games.records(indices, rows)) | games.provenance()[0]


@command(
    "podarki khrendiki review --html review.html",
    "podarki khrendiki review sets --index 17",
    details=N_(
        "GAME is a saved game, by default the latest; or the name of a stored batch; or a file of"
        " its exported rows. Each action is judged by what its player could see."
    ),
)
@click.argument("source", type=INPUT, required=False, metavar="[GAME]")
@click.option(
    "--index",
    type=click.IntRange(0, 10**12),
    metavar="N",
    help=N_("Which game, counting from 0; by default the first."),
)
@click.option(
    "--simulations",
    type=int,
    default=1000,
    show_default=True,
    metavar="N",
    help=N_("Playouts of each action."),
)
@agreement_options
@store_option
@trust_option
@html_option
@time_limit_option(300)
@seed_option
@jobs_option
@json_option
def review(
    source: str | None,
    index: int | None,
    simulations: int,
    agreement: Agreement,
    store: Path | None,
    trust_players: bool,
    html: Path | None,
    time_limit: float,
    seed: int,
    jobs: int,
    as_json: bool,
) -> Status:

    kinds: list[type[PlaySession | SheetSession]] = [PlaySession, CoachSession, SheetSession]
    past = past_game(kinds, source, index, store, trust_players)
    search: dict[str, Any] = {"simulations": simulations, "seed": seed, "jobs": jobs}
    if isinstance(past, SheetSession):
        if html is not None:
            raise click.UsageError(_("A game with real cards has no page: its deck is not known."))
        with Limits(time_limit).search() as budget:
            sheet = reviews.review_sheet(past, budget, **search)
        if as_json:
            emit_json(sheet.as_json())
        else:
            show(reviews.present_sheet_review(sheet))
        return Status.DONE if sheet.complete else Status.UNDECIDED
    game = (
        _game_of(cell_record(past.row), agreement.rules) if isinstance(past, PastRow) else past.game
    )
    with Limits(time_limit).search() as budget:
        found = reviews.review_of(game, budget, **search)
    if as_json:
        setup = game.deals[0].setup
        emit_json({**found.as_json(), "players": game.names, "deck": setup.deck}, setup.rules)
    else:
        show(reviews.present_review(found, game))
    if html is not None:
        write_file(html, reviews.page_of(game, found))
    return Status.DONE if found.complete else Status.UNDECIDED
