"""The options that set up a position, and those that name dice and players."""

import functools
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from podarki.cli.framework.files import read_input
from podarki.cli.framework.options import Decorator, rule_option
from podarki.cli.text.language import N_
from podarki.solvers.records import InvalidError

if TYPE_CHECKING:
    from podarki.solvers.chess import Rules

RULES_CLASS = "podarki.solvers.chess:Rules"

_OPTIONS: list[Decorator] = [
    click.option(
        "--variant",
        type=click.Choice(["v1", "v2"], case_sensitive=False),
        default="v1",
        show_default=True,
        help=N_("Version 1, or version 2 with its checkmate, doubles and auction."),
    ),
    click.option(
        "--fen",
        metavar="FEN",
        help=N_("The position, or a file that holds it; by default the usual start."),
    ),
    click.option(
        "--banks", default="0,0", metavar="W,B", help=N_("White's bank and Black's; by default 0.")
    ),
    rule_option(RULES_CLASS),
]


def position_options(function: Callable[..., Any]) -> Callable[..., Any]:
    """`--variant`, `--fen`, `--banks` and `--rule`, which arrive as one parameter, `position`."""

    @functools.wraps(function)
    def with_position(
        *, variant: str, fen: str | None, banks: str, rules: "Rules", **others: Any
    ) -> Any:
        from podarki.solvers.chess import Position
        from podarki.solvers.chess.notation.amounts import read_banks
        from podarki.solvers.chess.notation.fen import START

        text = START if fen is None else read_input(fen)
        position = Position.from_fen(text, read_banks(banks), variant, rules)
        return function(position=position, **others)

    decorated: Callable[..., Any] = with_position
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


def _dice(ctx: click.Context, _option: click.Parameter, typed: str | None) -> Any:
    if typed is None or ctx.resilient_parsing:
        return None
    from podarki.solvers.chess.notation.amounts import read_dice

    return read_dice(typed)


def dice_option(required: bool) -> Decorator:
    return click.option(
        "--dice", metavar="A,B", required=required, callback=_dice, help=N_("The roll, as 6,1.")
    )


def two_names(ctx: click.Context, _option: click.Parameter, typed: str | None) -> Any:
    """The callback of an option that names two players."""
    if typed is None or ctx.resilient_parsing:
        return None
    names = tuple(name.strip() for name in re.split("[,;]", typed))
    if len(names) != 2 or not all(names):
        raise InvalidError("chess-two-players", text=typed[:60])
    return names
