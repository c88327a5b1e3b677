"""The options that set up a position, and those that name dice and players."""

from typing import Any

import click

from podarki.cli.files import INPUT, read_input
from podarki.cli.language import N_
from podarki.cli.options import Decorator, bundled, player_names
from podarki.cli.rules import rule_option
from podarki.solvers.chess import Position
from podarki.solvers.chess.fen import START, read_banks, read_dice
from podarki.solvers.chess.rules import Rules
from podarki.solvers.records import InvalidError

variant_option: Decorator = click.option(
    "--variant",
    type=click.Choice(["v1", "v2"], case_sensitive=False),
    default="v1",
    show_default=True,
    help=N_("Version 1, or version 2 with its checkmate, doubles and auction."),
)
_OPTIONS: list[Decorator] = [
    variant_option,
    click.option(
        "--fen",
        type=INPUT,
        metavar="FEN",
        help=N_("The position, or a file that holds it; by default the usual start."),
    ),
    click.option(
        "--banks", default="0,0", metavar="W,B", help=N_("White's bank and Black's; by default 0.")
    ),
    rule_option(Rules),
]


def _position(variant: str, fen: str | None, banks: str, rules: Rules) -> Position:
    text = START if fen is None else read_input(fen)
    return Position.from_fen(text, read_banks(banks), variant, rules)


position_options = bundled("position", _position, *_OPTIONS)


def _dice(ctx: click.Context, _option: click.Parameter, typed: str | None) -> Any:
    if typed is None or ctx.resilient_parsing:
        return None
    return read_dice(typed)


def dice_option(required: bool) -> Decorator:
    return click.option(
        "--dice", metavar="A,B", required=required, callback=_dice, help=N_("The roll, as 6,1.")
    )


def two_names(ctx: click.Context, option: click.Parameter, typed: str | None) -> Any:
    """The callback of an option that names two players."""
    if typed is None or ctx.resilient_parsing:
        return None
    names = player_names(ctx, option, typed)
    if len(names) != 2 or not all(names):
        raise InvalidError("chess-two-players", text=typed[:60])
    return names


def depth_option(default: int | None) -> Decorator:
    return click.option(
        "--depth",
        type=int,
        default=default,
        show_default=default is not None,
        metavar="ROLLS",
        help=N_("Look so many rolls ahead, this one included."),
    )
