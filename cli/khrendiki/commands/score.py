"""`podarki khrendiki score`."""

import click

from podarki.cli.commands import command
from podarki.cli.files import INPUT, read_input
from podarki.cli.formats import cards_text
from podarki.cli.khrendiki.agreement import Agreement, agreement_options
from podarki.cli.khrendiki.text.terms import points_text, set_names
from podarki.cli.language import N_
from podarki.cli.options import json_option
from podarki.cli.render.terminal import emit_json, say, say_table, telling_notices
from podarki.solvers.cards import JOKERS


@command(
    'podarki khrendiki score "JH JD JC QH QD QC QS KH KD AS 10S"',
    details=N_("Any card of the 54 is accepted, unless --deck is given."),
)
@click.argument("source", type=INPUT, nargs=-1, required=True, metavar="CARDS")
@agreement_options
@json_option
def score(source: tuple[str, ...], agreement: Agreement, as_json: bool) -> None:
    from podarki.solvers import khrendiki
    from podarki.solvers.card_reader import check_deck, read_cards

    text = read_input(source)
    with telling_notices() as notices:
        cards = read_cards(text, jokers=True, notices=notices)
    deck_source = click.get_current_context().get_parameter_source("deck")
    if deck_source is click.core.ParameterSource.DEFAULT:
        agreement = Agreement(52, agreement.rules)
    setup = agreement.setup(2, jokers=not set(JOKERS).isdisjoint(cards))
    check_deck(cards, setup.cards, whole=False)
    hand_score = khrendiki.score(cards)
    if as_json:
        emit_json(hand_score.as_json(), setup.rules)
        return
    rows = [
        [
            cards_text(item.cards),
            item.points,
            f"{set_names()[item.set]}, ×{item.multiplier}" if item.set else "",
        ]
        for item in hand_score.items
    ]
    say_table([], rows, right=[1])
    say(points_text(hand_score.points), "heading")
