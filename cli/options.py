"""Options that commands share. Those of searches are in `searching`, and `--rule` in `rules`."""

import functools
import inspect
import math
import re
from collections.abc import Callable
from typing import Any

import click

from podarki.cli.files import OutputFile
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


def _note_json(ctx: click.Context, _option: click.Parameter, wanted: bool) -> bool:
    ctx.ensure_object(dict)[JSON_WANTED] = wanted
    return wanted


json_option: Decorator = click.option(
    "--json",
    "as_json",
    is_flag=True,
    is_eager=True,
    callback=_note_json,
    help=N_("Print one JSON object instead of text."),
)
seed_option: Decorator = click.option(
    "--seed",
    type=click.IntRange(0, 2**63 - 1),
    default=1,
    show_default=True,
    metavar="N",
    help=N_("The same seed gives the same random choices."),
)
trust_option: Decorator = click.option(
    "--trust-players",
    is_flag=True,
    help=N_("Run the code of the players of your own that it names."),
)
html_option: Decorator = click.option(
    "--html",
    type=OutputFile("html", "htm"),
    metavar="FILE",
    help=N_("Also write a page that replays the game in a browser."),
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
