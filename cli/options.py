"""Options that commands share. Those of searches are in `searching`, and `--rule` in `rules`."""

import functools
import inspect
import math
import re
from collections.abc import Callable
from typing import Any

import click

from podarki.cli.files import PLAYERS, Input, OutputFile
from podarki.cli.formats import fill
from podarki.cli.language import N_, _

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

JSON_WANTED = "podarki.json"
"""The key of `Context.obj` that tells `main` to report an error as JSON too."""
RULES_READ = "podarki.rules"
"""The key of `Context.obj` that holds the house rules for that report, once they are read."""


class _Seconds(click.types.FloatParamType):
    name = "seconds"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            seconds = float(str(value).replace(",", "."))
        except ValueError:
            seconds = math.nan
        if not 0 <= seconds < math.inf:
            self.fail(
                fill(_("{value:quoted} is not a number of seconds."), value=value), param, ctx
            )
        return seconds


SECONDS = _Seconds()


def option(names: str, help: str, type: Any = None, **settings: Any) -> Decorator:
    """`click.option`, as all our commands write it.

    `bool` makes a flag. The help shows any default, a whole number as N, and a file as FILE.
    """
    usual: dict[str, Any] = {"show_default": settings.get("default") is not None}
    usual |= {"is_flag": True} if type is bool else {"type": type}
    if type is int or isinstance(type, click.types.IntParamType):
        usual["metavar"] = "N"
    elif isinstance(type, click.Path | Input):
        usual["metavar"] = "FILE"
    return click.option(*names.split(), help=help, **usual | settings)


def _note_json(ctx: click.Context, _option: click.Parameter, wanted: bool) -> None:
    ctx.ensure_object(dict)[JSON_WANTED] = wanted


def json_wanted() -> bool:
    return bool(click.get_current_context().obj.get(JSON_WANTED))


json_option: Decorator = option(
    "--json as_json",
    N_("Print one JSON object instead of text."),
    bool,
    is_eager=True,
    expose_value=False,
    callback=_note_json,
)
seed_option: Decorator = option(
    "--seed",
    N_("The same seed gives the same random choices."),
    click.IntRange(0, 2**63 - 1),
    default=1,
)
trust_option: Decorator = option(
    "--trust-players", N_("Run the code of the players of your own that it names."), bool
)
html_option: Decorator = option(
    "--html", N_("Also write a page that replays the game in a browser."), OutputFile("html", "htm")
)


def bundled(name: str, make: Callable[..., object], *options: Decorator) -> Decorator:
    """Options that reach a command as the one parameter `name`, which `make` builds from them."""

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def with_bundle(**values: Any) -> Any:
            parts = {part: values.pop(part) for part in inspect.signature(make).parameters}
            return function(**values, **{name: make(**parts)})

        decorated: Callable[..., Any] = with_bundle
        for option in reversed(options):
            decorated = option(decorated)
        return decorated

    return decorate


def player_names(
    _ctx: click.Context, _option: click.Parameter, text: str | None
) -> tuple[str, ...]:
    """The callback of `--players`."""
    return () if text is None else tuple(name.strip() for name in re.split("[,;]", text))


def players_option(help: str, metavar: str = "A,B,…", **settings: Any) -> Decorator:
    """`--players`, passed as a tuple of names."""
    settings.setdefault("callback", player_names)
    return option("--players", help, PLAYERS, metavar=metavar, **settings)


def games_option(default: int | None = None) -> Decorator:
    return option("-n --games", N_("How many games to play, at most."), int, default=default)


def index_option(most: int) -> Decorator:
    help = N_("Which game, counting from 0; by default the first.")
    return option("--index", help, click.IntRange(0, most))
