"""`podarki chess analyse`."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from podarki.cli.chess.start import dice_option, position_options
from podarki.cli.commands import command
from podarki.cli.formats import fill, percent
from podarki.cli.language import N_, _, ngettext
from podarki.cli.options import SECONDS, json_option
from podarki.cli.render.terminal import emit_json, say, say_table, warn
from podarki.cli.searching import Limits, jobs_option, limit_options
from podarki.cli.status import Status

if TYPE_CHECKING:
    from podarki.solvers.chess import Analysis, Choice, Position


@command(
    "podarki chess analyse --dice 6,1",
    "podarki chess analyse --dice 2,2 --variant v2 --banks 20,20 --depth 3",
    details=N_(
        "A win chance is the expected score of the side to move, a draw counting one half, if "
        "both sides play as the engine does. In version 2, each move for sale comes with its "
        "price, and with the highest bid that still pays each side."
    ),
)
@dice_option(required=False)
@position_options
@click.option(
    "--depth", type=int, metavar="ROLLS", help=N_("Look so many rolls ahead, this one included.")
)
@click.option(
    "--time", type=SECONDS, help=N_("Look as deep as this time allows; by default 2 seconds.")
)
@click.option(
    "--no-pruning",
    is_flag=True,
    help=N_("Search everything: slower, with the same values at any --depth."),
)
@limit_options(seconds=300, memory_mb=256)
@jobs_option
@json_option
def analyse(
    dice: tuple[int, int] | None,
    position: "Position",
    depth: int | None,
    time: float | None,
    no_pruning: bool,
    limits: Limits,
    jobs: int,
    as_json: bool,
) -> Status:
    from podarki.solvers.chess import analyse
    from podarki.solvers.chess.engine import DEFAULT_SECONDS

    if depth is not None and time is not None:
        raise click.UsageError(_("Give --depth or --time, not both. --time-limit caps a --depth."))
    if depth is None:
        usual = min(DEFAULT_SECONDS, limits.seconds or 0)
        limits = replace(limits, seconds=usual if time is None else time)
    with limits.search() as budget:
        found = analyse(
            position, dice, depth=depth, budget=budget, jobs=jobs, pruning=not no_pruning
        )
    if as_json:
        emit_json(_as_json(position, dice, found), position.rules)
    else:
        _say_analysis(position, dice, found)
    if depth is not None and found.depth < depth and not position.ending:
        warn(fill(_("The search stopped before depth {depth} was finished."), depth=depth))
        return Status.UNDECIDED
    return Status.DONE


def _as_json(
    position: "Position", dice: tuple[int, int] | None, found: "Analysis"
) -> dict[str, Any]:
    from podarki.solvers.chess.rules import SIDE_NAMES

    fields = {**position.as_json(), "win": found.win, "depth": found.depth, "nodes": found.nodes}
    fields |= {"king_risk": position.king_risk(), "ending": position.ending.label}
    fields |= {"error": found.error, "line": []}
    if found.line_start is not None:
        side = SIDE_NAMES[found.line_start.side]
        fields["line"] = [{**_answer(choice), "side": side} for choice in found.line]
    if dice is not None:
        return {**fields, "dice": dice, "actions": [_ranked(choice) for choice in found.choices]}
    return {**fields, "rolls": [_answer(choice) for choice in found.choices]}


def _answer(choice: "Choice") -> dict[str, Any]:
    return {"dice": choice.dice, "action": str(choice.action), "win": choice.win}


def _ranked(choice: "Choice") -> dict[str, Any]:
    fields: dict[str, Any] = {"action": str(choice.action), "win": choice.win}
    if choice.action.buys and choice.action.move is not None:
        fields["price"] = choice.action.move.price
        fields |= {"buyer_limit": choice.buyer_limit, "opponent_limit": choice.opponent_limit}
    return fields


def _say_analysis(position: "Position", dice: tuple[int, int] | None, found: "Analysis") -> None:
    from podarki.cli.chess.text.drawing import say_board, say_choices
    from podarki.cli.chess.text.main_line import say_error, say_main_line
    from podarki.cli.chess.text.names import action_text, dice_text, ending_text, side_name

    say_board(position)
    if position.ending:
        say(ending_text(position))
        return
    side = side_name(position.side)
    if dice is None:
        text = fill(_("{side} to roll. Win chance: {win:percent}."), side=side, win=found.win)
    else:
        text = _("{side} rolls {dice}. Win chance: {win:percent}.")
        text = fill(text, side=side, dice=dice_text(dice), win=found.win)
    say(text, "heading")
    effort = ngettext(
        "The engine's estimate at depth {depth}, from {n:number} position.",
        "The engine's estimate at depth {depth}, from {n:number} positions.",
        found.nodes,
    )
    say(fill(effort, depth=found.depth, n=found.nodes))
    say_error(position, found)
    say()
    if dice is not None:
        say_choices(position, found.choices)
        say_main_line(position, found)
        return
    rows = [
        (dice_text(choice.dice), action_text(position, choice.action), percent(choice.win))
        for choice in sorted(found.choices, key=lambda choice: -choice.win)
    ]
    say_table([_("Dice"), _("Best action"), _("Win chance")], rows, right=[2])
