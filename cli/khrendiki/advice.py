"""The commands that take a position: `podarki khrendiki hint`, `odds` and `graph`."""

from typing import Any

import click

from podarki.analysis.khrendiki.graphs import ending_graph
from podarki.cli.commands import Reply, command
from podarki.cli.files import INPUT, read_input
from podarki.cli.khrendiki.agreement import Agreement, Standing, agreement_options, standing_options
from podarki.cli.khrendiki.present import present_hint, present_odds, present_position
from podarki.cli.khrendiki.talk import dictated_position, is_computer
from podarki.cli.language import N_, _
from podarki.cli.options import option, players_option, seed_option
from podarki.cli.render.terminal import telling_notices
from podarki.cli.runs.graphs import GraphPlan, graph_options
from podarki.cli.searching import Limits, jobs_option, limit_options, searching
from podarki.cli.status import done_if
from podarki.cli.table.talk import HUMAN_WORDS
from podarki.solvers import khrendiki

_USUAL_PLAYER = "shrewd"


@command(
    'podarki khrendiki hint "field: 7H ? KS / 9D 9C ? / 8S QH 6S; me: QS QD 8H; opponent: JC ?"',
    "podarki khrendiki hint position.txt --totals 677,540 --tries 2,0",
    details=N_(
        "POSITION has the lines field, me and opponent (one for each, in turn order); ? is a "
        "face-down or unseen card, and - an empty cell. A * marks a card that you drew and have "
        "not shown. Optional lines: turn (what you have done in this turn, as in: flip 7H), "
        "passes (how many have just passed) and bonus (who played a pair).\n\n"
        "With --totals, yours first, the actions are ranked by your chance in the match."
    ),
)
@click.argument("source", type=INPUT, nargs=-1, required=True, metavar="POSITION")
@option(
    "--simulations",
    N_("Playouts of each action; by default, until every chance is within one point."),
    int,
)
@players_option(
    N_("Who plays on for you, and who for the others; or one name for all."), default=_USUAL_PLAYER
)
@standing_options
@agreement_options
@limit_options(60, None)
@seed_option
@jobs_option
def hint(
    source: tuple[str, ...], standing: Standing, agreement: Agreement, limits: Limits, **how: Any
) -> Reply:
    position = _position(source, agreement)
    match = standing.match(position.setup)
    with searching(limits) as budget:
        advice = khrendiki.hint(position, match if standing.given else None, budget=budget, **how)
    understood = {"position": khrendiki.position_text(position), "deck": position.setup.deck}
    document, status = (
        present_position(position) + present_hint(advice),
        done_if(advice.simulations),
    )
    return Reply(document, advice.as_json() | understood, position.setup.rules, status)


@command(
    "podarki khrendiki odds --totals 540,677 --tries 0,1",
    "podarki khrendiki odds position.txt --players mc:100,greedy",
    details=N_(
        "The deal is a fresh one, or goes on from POSITION (see hint), where you are seat 0. The "
        "match is at its start, or at --totals and --tries."
    ),
)
@click.argument("source", type=INPUT, nargs=-1, metavar="[POSITION]")
@standing_options
@players_option(
    N_("Who plays in each seat (see batch), or one name for all; or the people's own names."),
    default=_USUAL_PLAYER,
)
@option("--one-deal", N_("Play a single deal, not a match."), bool)
@option(
    "-n --games",
    N_("How many games to play; by default enough for one point, or 400 with an mc player."),
    int,
)
@agreement_options
@limit_options(60, None)
@seed_option
@jobs_option
def odds(
    source: tuple[str, ...],
    standing: Standing,
    players: tuple[str, ...],
    one_deal: bool,
    agreement: Agreement,
    limits: Limits,
    **how: Any,
) -> Reply:
    position = _position(source, agreement) if source else None
    seats = len(standing.totals) or len(standing.tries) or max(2, len(players))
    setup = position.setup if position else agreement.setup(seats)
    match = standing.match(setup)
    with searching(limits) as budget:
        result = khrendiki.odds(
            position or setup,
            match if standing.given else None,
            [_USUAL_PLAYER if _is_person(name) else name for name in players],
            first=match.first,
            one_deal=one_deal,
            budget=budget,
            **how,
        )
    state = {"totals": match.totals, "tries": match.tries, "first": match.first}
    table = {"deck": setup.deck, "mountain": setup.mountain}
    fields = {**result.as_json(), **({"match": None} if one_deal else {}), **state, **table}
    document = present_odds(result, match, _labels(players, setup.seats, bool(position)), one_deal)
    played = (result.deal if one_deal else result.match).games
    return Reply(document, fields, setup.rules, done_if(played))


def _is_person(name: str) -> bool:
    named = name[:1].isupper() or not name.isascii() or name in HUMAN_WORDS
    return named and ":" not in name and not is_computer(name)


def _labels(players: tuple[str, ...], seats: int, first_is_me: bool) -> list[str]:
    labels = [_("Player {n}").format(n=seat + 1) for seat in range(seats)]
    if first_is_me:
        labels[0] = _("You")
    for seat, name in enumerate(players):
        if _is_person(name):
            labels[seat] = name
    return labels


@command(
    'podarki khrendiki graph --deck 24 "field: 9H TH QS / 9D KC JS / - AD -; '
    'me: 9C TD JH JD QH KH AS AH; opponent: ? ? ? ? ? ? ? ? ?" -o ending.svg',
    details=N_(
        "POSITION is written as for hint. The stock must be empty, and every player must be able "
        "to work out the hands. Each plays to win the deal, and then for the largest lead.\n\n"
        "The extension of -o names the format: graphml, gexf, json (node-link), dot, or svg, a "
        "picture of up to 3,000 nodes."
    ),
)
@click.argument("source", type=INPUT, nargs=-1, required=True, metavar="POSITION")
@agreement_options
@graph_options(max_nodes=100_000)
def graph(source: tuple[str, ...], agreement: Agreement, plan: GraphPlan) -> Reply:
    position = _position(source, agreement)
    return plan.carry_out(
        lambda budget: ending_graph(position, plan.max_nodes, budget=budget), position.setup.rules
    )


def _position(source: tuple[str, ...], agreement: Agreement) -> khrendiki.Position:
    with telling_notices() as notices:
        return dictated_position(read_input(source), agreement.deck, agreement.rules, notices)
