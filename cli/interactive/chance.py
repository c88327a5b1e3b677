"""`random` for a seed or a deal. A person gets a new game each time, and a script the same one."""

import secrets
import sys
from typing import Any

import click
from click.core import ParameterSource

from podarki.cli.framework.options import Decorator
from podarki.cli.text.formats import fill
from podarki.cli.text.language import N_, _

_ASKED_FOR = "podarki.random"
_WORDS = ("random", "случайный", "случайно", "случайное")


def fresh_number() -> int:
    """Short enough to tell a friend, and too many to meet one twice."""
    return 1 + secrets.randbelow(999_999_999)


def at_keyboard() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def usual_number() -> int:
    return fresh_number() if at_keyboard() else 1


def random_was_asked_for() -> bool:
    return _ASKED_FOR in click.get_current_context().meta


class NumberOrRandom(click.types.IntParamType):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if str(value).lower() in _WORDS:
            if ctx is not None:
                ctx.meta[_ASKED_FOR] = True
            return fresh_number()
        try:
            return int(value)
        except ValueError:
            text = _("{value:quoted} is neither a whole number nor the word random.")
            self.fail(fill(text, value=value), param, ctx)


def _seed(ctx: click.Context, option: click.Parameter, seed: int) -> Any:
    if ctx.get_parameter_source("seed") is ParameterSource.DEFAULT:
        return usual_number()
    return click.IntRange(0, 2**63 - 1).convert(seed, option, ctx)


table_seed_option: Decorator = click.option(
    "--seed",
    type=NumberOrRandom(),
    default=1,
    metavar="N",
    callback=_seed,
    help=N_(
        "The same number gives the same cards or dice. By default it is random, or 1 in a script."
    ),
)
