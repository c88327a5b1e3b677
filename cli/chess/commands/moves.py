"""`podarki chess moves` and `podarki chess perft`."""

from typing import TYPE_CHECKING, Any

import click

from podarki.cli.chess.start import dice_option, position_options
from podarki.cli.commands import command
from podarki.cli.formats import fill
from podarki.cli.language import N_, _, ngettext
from podarki.cli.options import SECONDS, json_option
from podarki.cli.render.terminal import emit_json, say
from podarki.cli.searching import Limits, jobs_option
from podarki.cli.status import Status

if TYPE_CHECKING:
    from podarki.solvers.chess import Position


@command(
    "podarki chess moves --dice 6,1", "podarki chess moves --dice 2,2 --variant v2 --banks 5,0"
)
@dice_option(required=True)
@position_options
@json_option
def moves(dice: tuple[int, int], position: "Position", as_json: bool) -> None:
    from podarki.cli.chess.text.drawing import say_board, say_options
    from podarki.cli.chess.text.names import dice_text, ending_text, side_name

    if as_json:
        emit_json(_moves_as_json(position, dice), position.rules)
        return
    say_board(position)
    if position.ending:
        say(ending_text(position))
    else:
        say(fill(_("{side} rolls {dice}."), side=side_name(position.side), dice=dice_text(dice)))
        say_options(position, dice)


def _moves_as_json(position: "Position", dice: tuple[int, int]) -> dict[str, Any]:
    fields: dict[str, Any] = {**position.as_json(), "dice": dice, "ending": position.ending.label}
    fields["moves"] = [
        {"uci": move.uci, "length": move.length, "bank": position.bank_after(move, dice)}
        for move in position.dice_moves(dice)
    ]
    fields["may_pass"] = not position.ending and position.may_pass(dice)
    if position.v2:
        fields["for_sale"] = [
            {"uci": move.uci, "price": move.price} for move in position.for_sale()
        ]
    return fields


@command(
    "podarki chess perft 5 --variant v2",
    details=N_(
        "Dice, banks and draws are ignored, and a king's capture can only be the last move. In "
        "version 2 the counts are those of ordinary chess."
    ),
)
@click.argument("depth", type=int)
@position_options
@click.option(
    "--time-limit",
    type=SECONDS,
    default=300,
    show_default=True,
    help=N_("Give up counting after this long."),
)
@jobs_option
@json_option
def perft(depth: int, position: "Position", time_limit: float, jobs: int, as_json: bool) -> Status:
    from podarki.solvers.chess import perft

    with Limits(time_limit).search() as budget:
        nodes = perft(position, depth, budget=budget, jobs=jobs)
    if as_json:
        emit_json({**position.as_json(), "depth": depth, "nodes": nodes}, position.rules)
    elif nodes is None:
        say(_("The count was not finished. Raise --time-limit, or lower the depth."), "unsure")
    else:
        say(fill(ngettext("{n:number} sequence", "{n:number} sequences", nodes), n=nodes))
    return Status.UNDECIDED if nodes is None else Status.DONE
