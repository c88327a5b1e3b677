"""`podarki khrest deal`."""

from dataclasses import replace

import click

from podarki.cli.commands import command
from podarki.cli.formats import cards_text
from podarki.cli.khrest.difficulty import (
    RATING_SECONDS,
    Difficulty,
    difficulty_option,
    with_difficulty,
)
from podarki.cli.khrest.start import Start, start_options
from podarki.cli.language import _
from podarki.cli.options import json_option, seed_option
from podarki.cli.render.terminal import emit_json, say, warn
from podarki.cli.searching import Limits, jobs_option, limit_options
from podarki.solvers.cards import card_names

_DEALS_OF_A_SEED = 1000
_LAST_SEED = 10**16


@command(
    "podarki khrest deal --deal 1",
    "podarki khrest deal --deal 32001 --deck 52",
    "podarki khrest deal --difficulty hard --seed 7",
)
@start_options
@difficulty_option
@seed_option
@jobs_option
@limit_options(seconds=RATING_SECONDS)
@json_option
def deal(
    start: Start, difficulty: Difficulty | None, seed: int, jobs: int, limits: Limits, as_json: bool
) -> None:
    if start.deal is None:
        if difficulty is None:
            raise click.UsageError(_("Say which deal, as --deal 1."))
        start = replace(start, deal=1 + (seed - 1) % _LAST_SEED * _DEALS_OF_A_SEED)
    start = with_difficulty(start, difficulty, limits, jobs)
    seen = start.seen(())
    seen.position()  # Refuses a deck that these rules have no sides for.
    if as_json:
        emit_json({"deal": card_names(seen.stock), "number": start.deal}, start.rules)
    else:
        say(cards_text(seen.stock))
        if difficulty is not None:
            warn(_("It is deal {n}.").format(n=start.deal))
