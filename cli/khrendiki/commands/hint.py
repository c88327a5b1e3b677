"""`podarki khrendiki hint`."""

from typing import TYPE_CHECKING

import click

from podarki.cli.commands import command
from podarki.cli.files import INPUT
from podarki.cli.formats import chance, fill, number, percent
from podarki.cli.khrendiki.agreement import (
    Agreement,
    Standing,
    agreement_options,
    players_option,
    standing_options,
)
from podarki.cli.khrendiki.text.terms import action_text, player_text
from podarki.cli.language import N_, _, ngettext
from podarki.cli.options import json_option, seed_option
from podarki.cli.render.terminal import emit_json, say, say_table, say_wrapped
from podarki.cli.searching import Limits, jobs_option, time_limit_option
from podarki.cli.status import Status

if TYPE_CHECKING:
    from podarki.solvers.khrendiki import Hint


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
@click.option(
    "--simulations",
    type=int,
    metavar="N",
    help=N_("Playouts of each action; by default, until every chance is within one point."),
)
@players_option(N_("Who plays on for you, and who for the others; or one name for all."), "shrewd")
@standing_options
@agreement_options
@time_limit_option(60)
@seed_option
@jobs_option
@json_option
def hint(
    source: tuple[str, ...],
    simulations: int | None,
    players: tuple[str, ...],
    standing: Standing,
    agreement: Agreement,
    time_limit: float,
    seed: int,
    jobs: int,
    as_json: bool,
) -> Status:
    from podarki.cli.khrendiki.text.drawing import say_position
    from podarki.solvers import khrendiki

    position = agreement.position(source)
    match = standing.match(position.setup)
    with Limits(time_limit).search() as budget:
        advice = khrendiki.hint(
            position,
            match if standing.given else None,
            players=players,
            simulations=simulations,
            seed=seed,
            jobs=jobs,
            budget=budget,
        )
    if as_json:
        understood = {"position": khrendiki.position_text(position), "deck": position.setup.deck}
        emit_json({**advice.as_json(), **understood}, position.setup.rules)
    else:
        say_position(position)
        say()
        say_hint(advice)
    return Status.DONE if advice.simulations else Status.UNDECIDED


def say_hint(advice: "Hint") -> None:
    if not advice.simulations:
        say(_("The search was stopped before it had any result."), "unsure")
        return
    rows = [
        [
            action_text(row.action),
            *([chance(row.match)] if row.match else []),
            percent(row.win.value, 0) if advice.exact else chance(row.win),
            *(number(points, 0 if advice.exact else 1) for points in (row.score, row.rival_score)),
        ]
        for row in advice.actions
    ]
    of_match = [_("Wins the match")] if advice.actions[0].match else []
    headings = [_("Action"), *of_match, _("Wins the deal"), _("My score"), _("Best rival's")]
    say_table(headings, rows, right=range(1, len(headings)))
    say()
    best = action_text(advice.best)
    say(fill(_("Best: {action}."), action=best), "unsure" if advice.too_close else "good")
    if advice.alike:
        alike = map(action_text, advice.alike)
        say_wrapped(fill(_("The same in effect: {actions:list}."), actions=alike))
    if advice.too_close:
        text = _("Its chance cannot be told apart from that of: {actions:list}.")
        say_wrapped(fill(text, actions=map(action_text, advice.too_close)))
    say_wrapped(" ".join(_assumptions(advice)))


def _assumptions(advice: "Hint") -> list[str]:
    in_match = advice.actions[0].match is not None
    notes = []
    if advice.exact:
        notes.append(_("Nothing is hidden, so the deal is solved exactly, for best play by both."))
    elif len(set(advice.players)) == 1:
        notes.append(
            fill(
                _("It assumes that everyone plays on as {player}."),
                player=player_text(advice.players[0]),
            )
        )
    else:
        me, others = map(player_text, advice.players)
        text = _("It assumes that you play on as {me}, and the others as {others}.")
        notes.append(fill(text, me=me, others=others))
    if in_match and (advice.exact or advice.later_players != advice.players):
        me, others = map(player_text, advice.later_players)
        text = _("In later deals, you play as {me}, and the others as {others}.")
        notes.append(fill(text, me=me, others=others))
    if in_match or not advice.exact:
        text = ngettext(
            "{n:number} playout of each action; the intervals are at 95%.",
            "{n:number} playouts of each action; the intervals are at 95%.",
            advice.simulations,
        )
        notes.append(fill(text, n=advice.simulations))
    if not advice.complete:
        notes.append(_("The search was stopped early."))
    return notes
