"""The options that set up a position, and those that name dice and players."""

from typing import Any

import click

from podarki.cli.files import INPUT, read_input
from podarki.cli.language import N_
from podarki.cli.options import Decorator, bundled, option, player_names
from podarki.cli.rules import rule_option
from podarki.solvers.chess import Position
from podarki.solvers.chess.fen import START
from podarki.solvers.chess.notation import read_banks, read_dice
from podarki.solvers.chess.rules import Rules
from podarki.solvers.records import InvalidError

variant_option: Decorator = option(
    "--variant",
    N_("Version 1, or version 2 with its checkmate, doubles and auction."),
    click.Choice(["v1", "v2"], case_sensitive=False),
    default="v1",
)
_OPTIONS: list[Decorator] = [
    variant_option,
    option(
        "--fen",
        N_("The position, or a file that holds it; by default the usual start."),
        INPUT,
        metavar="FEN",
    ),
    option(
        "--banks",
        N_("White's bank and Black's; by default 0."),
        default="0,0",
        metavar="W,B",
        show_default=False,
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
    return option(
        "--dice", N_("The roll, as 6,1."), metavar="A,B", required=required, callback=_dice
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
    return option(
        "--depth",
        N_("Look so many rolls ahead, this one included."),
        int,
        default=default,
        metavar="ROLLS",
    )
