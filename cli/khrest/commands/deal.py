"""`podarki khrest deal`."""

import click

from podarki.cli.framework.commands import command
from podarki.cli.framework.options import json_option
from podarki.cli.khrest.start import Start, start_options
from podarki.cli.text.formats import cards_text
from podarki.cli.text.language import N_, _
from podarki.cli.text.output import emit_json, say
from podarki.solvers.cards import card_names


@command(
    N_("List a numbered deal's cards, in the order that they are turned."),
    "podarki khrest deal --deal 1",
    "podarki khrest deal --deal 32001 --deck 52",
)
@start_options
@json_option
def deal(start: Start, as_json: bool) -> None:
    if start.deal is None:
        raise click.UsageError(_("Say which deal, as --deal 1."))
    seen = start.seen(())
    seen.position()  # Refuses a deck that these rules have no sides for.
    if as_json:
        emit_json({"deal": card_names(seen.stock), "number": start.deal}, start.rules)
    else:
        say(cards_text(seen.stock))
