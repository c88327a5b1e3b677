"""The commands that take a past game: `podarki khrendiki replay` and `review`."""

from pathlib import Path
from typing import Any

import click

from podarki.analysis.designs.cells import cell_record
from podarki.analysis.experiment import Json
from podarki.analysis.khrendiki.experiments import Deals, Matches, deals_of, players_of
from podarki.cli.commands import Reply, command
from podarki.cli.document import Document, Notation, Prose
from podarki.cli.files import INPUT, read_input, write_file
from podarki.cli.khrendiki import reviews
from podarki.cli.khrendiki.agreement import Agreement, agreement_options
from podarki.cli.khrendiki.coach import CoachSession
from podarki.cli.khrendiki.play import PlaySession
from podarki.cli.khrendiki.present import present_sheet
from podarki.cli.khrendiki.sheet import SheetSession
from podarki.cli.khrendiki.story import PlayedGame
from podarki.cli.khrendiki.talk import labels
from podarki.cli.language import N_, _
from podarki.cli.options import (
    html_option,
    index_option,
    option,
    players_option,
    seed_option,
    trust_option,
)
from podarki.cli.runs.batch import store_option
from podarki.cli.searching import Limits, jobs_option, limit_options, searching, whole_search
from podarki.cli.table.past_games import LARGEST_EXPORT, PastRow, exported_row, past_game
from podarki.cli.table.reviews import present_leads
from podarki.cli.table.stats import Reviewed, are_several, review_several
from podarki.cli.table.talk import HUMAN
from podarki.solvers.budget import Budget
from podarki.solvers.khrendiki import Match, Review
from podarki.solvers.plugins import load_if_trusted

_TABLES: list[type[PlaySession | SheetSession]] = [PlaySession, CoachSession, SheetSession]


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
@option("--matches", N_("A whole match, not a single deal."), bool)
@index_option(10**12)
@agreement_options
@seed_option
@html_option
def replay(
    source: str | None,
    players: tuple[str, ...],
    matches: bool,
    index: int | None,
    agreement: Agreement,
    seed: int,
    html: Path | None,
) -> Reply:
    if source is None:
        row = _played_row(players or ("mc:1000", "greedy"), matches, index or 0, agreement, seed)
    else:
        exported = exported_row(read_input(source, LARGEST_EXPORT), index, trust=False).row
        row = cell_record(exported) | {"index": exported.get("index", 0)}
    game = _game_of(row, agreement.rules, players)
    deals = [{"index": number, **deal.as_json()} for number, deal in enumerate(game.deals)]
    checked = {"deals": deals, **board.as_json()} if (board := game.told()[1]) else deals[0]
    fields = {**row, **checked, "index": row["index"]}
    return Reply(_present(game, html), fields, game.deals[0].setup.rules)


def present_row(row: Json, html: Path | None) -> Document:
    return _present(_game_of(row, ()), html)


def _present(game: PlayedGame, html: Path | None) -> Document:
    if html is not None:
        write_file(html, reviews.page_of(game))
    lines, board = game.told()
    return [Notation("\n".join(lines).rstrip()), *(present_sheet(board) if board else [])]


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
    with whole_search() as budget:
        load_if_trusted(games.players, True, budget)
        rows = budget.run(lambda: games.play(indices, budget))
    return next(games.records(indices, rows)) | games.provenance()


@command(
    "podarki khrendiki review --html review.html",
    "podarki khrendiki review sets --index 17",
    details=N_(
        "GAME is a saved game, by default the latest; or the name of a stored batch; or a file of"
        " its exported rows. Each action is judged by what its player could see. Several games,"
        " or a folder, get a few lines each, and their players' totals."
    ),
)
@click.argument("sources", type=INPUT, nargs=-1, metavar="[GAME]...")
@index_option(10**12)
@option("--simulations", N_("Playouts of each action."), int, default=1000)
@agreement_options
@store_option
@trust_option
@html_option
@limit_options(300, None)
@seed_option
@jobs_option
def review(
    sources: tuple[str, ...],
    index: int | None,
    agreement: Agreement,
    store: Path | None,
    trust_players: bool,
    html: Path | None,
    limits: Limits,
    **search: Any,
) -> Reply:
    def past(source: str | None) -> PlaySession | SheetSession | PastRow:
        return past_game(_TABLES, source, index, store, trust_players)

    def reviewed(game: PlaySession | SheetSession | PastRow, budget: Budget) -> Reviewed:
        if isinstance(game, SheetSession):
            return _of_sheet(reviews.review_sheet(game, budget, **search))
        if isinstance(game, PastRow):
            played = _game_of(cell_record(game.row), agreement.rules)
            players = players_of(cell_record(game.row)) or played.names
        else:
            played, players = game.game, game.players
        found = reviews.review_of(played, budget, **search)
        if html is not None:
            write_file(html, reviews.page_of(played, found))
        return _of_game(found, played, list(map(str, players)))

    if are_several(sources):
        if html is not None:
            raise click.UsageError(_("--html is for one game."))
        return review_several(_TABLES, sources, limits, lambda file, on: reviewed(past(file), on))
    game = past(next(iter(sources), None))
    if isinstance(game, SheetSession) and html is not None:
        raise click.UsageError(_("A game with real cards has no page: its deck is not known."))
    with searching(limits) as budget:
        return reviewed(game, budget).reply()


def _of_sheet(found: reviews.SheetReview) -> Reviewed:
    gist: Document = [Prose(found.session.board.summary())]
    return Reviewed(reviews.present_sheet_review(found), found.as_json(), found.complete, gist)


def _of_game(found: Review, game: PlayedGame, players: list[str]) -> Reviewed:
    setup, story = game.deals[0].setup, reviews.story_of(found, game)._replace(players=players)
    fields = {**found.as_json(), "players": game.names, "deck": setup.deck, "rules": setup.rules}
    document = reviews.present_review(found, game)
    return Reviewed(document, fields, found.complete, present_leads(story), story)
