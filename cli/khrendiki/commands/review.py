"""`podarki khrendiki review`."""

from pathlib import Path

import click

from podarki.cli.commands import command
from podarki.cli.files import INPUT
from podarki.cli.formats import fill
from podarki.cli.khrendiki.agreement import Agreement, agreement_options
from podarki.cli.language import N_, _
from podarki.cli.options import html_option, json_option, seed_option, trust_option
from podarki.cli.render.terminal import emit_json, warn
from podarki.cli.runs.batch import store_option
from podarki.cli.searching import Limits, jobs_option, time_limit_option
from podarki.cli.status import Status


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
    from podarki.cli.khrendiki.interactive.coach_session import CoachSession
    from podarki.cli.khrendiki.interactive.play_session import PlaySession
    from podarki.cli.khrendiki.interactive.reviews import review_real_cards
    from podarki.cli.khrendiki.interactive.sheet_session import SheetSession
    from podarki.cli.khrendiki.past_games import find_game
    from podarki.cli.khrendiki.text.page import write_review_page
    from podarki.cli.khrendiki.text.verdicts import say_review
    from podarki.cli.table.past_games import saved_session
    from podarki.cli.table.saves import latest_path
    from podarki.cli.table.session import Session
    from podarki.solvers import khrendiki

    kinds: list[type[Session]] = [PlaySession, CoachSession, SheetSession]
    source = source or str(latest_path(*(kind.name for kind in kinds)))
    if isinstance(session := saved_session(kinds, source), SheetSession):
        if html is not None:
            raise click.UsageError(_("A game with real cards has no page: its deck is not known."))
        return review_real_cards(session, Limits(time_limit), simulations, as_json)
    deals, names, match = find_game(source, index, agreement, store, trust_players)
    with Limits(time_limit).search() as budget:
        found = khrendiki.review(
            deals, match, simulations=simulations, seed=seed, jobs=jobs, budget=budget
        )
    if as_json:
        setup = deals[0].setup
        emit_json({**found.as_json(), "players": names, "deck": setup.deck}, setup.rules)
    else:
        say_review(found, names)
    if html is not None:
        write_review_page(html, found, names)
    if not found.complete:
        text = _("Stopped early. Actions reviewed: {done:number} of {total:number}.")
        warn(fill(text, done=len(found.actions), total=sum(len(deal.actions) for deal in deals)))
    return Status.DONE if found.complete else Status.UNDECIDED
