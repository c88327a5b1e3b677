"""The options that commands share. Each is a decorator; its parameter's name is given here.

    json_option                                     as_json: bool
    rule_option(ANALYSIS.rules)                     rules: Rules
    seed_option                                     seed: int
    jobs_option                                     jobs: int
    limit_options(seconds=60, memory_mb=1024)       limits: Limits (see `progress`)
    html_option                                     html: Path | None
    trust_option                                    trust_players: bool

`OUTPUT_FILE` and `SECONDS` are types for options of your own.
"""

import functools
import inspect
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from podarki.analysis.games import Lazy
from podarki.cli.framework.files import check_writable
from podarki.cli.framework.overwriting import OutputFile
from podarki.cli.framework.progress import Limits
from podarki.cli.text.formats import fill
from podarki.cli.text.language import N_, _
from podarki.cli.text.output import warn
from podarki.cli.text.records import words
from podarki.solvers.typed_text import contradictions

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

JSON_WANTED = "podarki.json"
"""The key of `Context.obj` that tells `main` to report an error as JSON too."""
RULES_READ = "podarki.rules"
"""The key of `Context.obj` that holds the house rules for that report, once they are read."""


class _WritableFile(OutputFile):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        path = Path(value)
        check_writable(path)
        return path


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


OUTPUT_FILE = _WritableFile(dir_okay=False)
"""A `Path` that can be written, and loses nothing (see `overwriting`), checked before the work."""
SECONDS = _Seconds()


def _note_json(ctx: click.Context, _option: click.Parameter, wanted: bool) -> bool:
    ctx.ensure_object(dict)[JSON_WANTED] = wanted
    return wanted


def _thread_count(_ctx: click.Context, _option: click.Parameter, jobs: int | None) -> int:
    from podarki.solvers.budget import thread_count

    return thread_count(jobs)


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
jobs_option: Decorator = click.option(
    "--jobs",
    type=click.IntRange(1, 1024),
    metavar="N",
    callback=_thread_count,
    help=N_("How many cores to use; all of them by default."),
)
trust_option: Decorator = click.option(
    "--trust-players",
    is_flag=True,
    help=N_("Run the code of the players of your own that it names."),
)
html_option: Decorator = click.option(
    "--html",
    type=OUTPUT_FILE,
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


def rule_option(rules_class: Lazy[Any]) -> Decorator:
    """`--rule NAME=VALUE`."""

    def parse(ctx: click.Context, _option: click.Parameter, settings: tuple[str, ...]) -> Any:
        if ctx.resilient_parsing:
            return None
        from podarki.cli.text.rule_words import in_english

        settings = tuple(map(in_english, settings))
        rules = rules_class.load().parse(settings)
        for contradiction in contradictions(settings):
            warn(words(contradiction) + " " + _("The last one holds."))
        ctx.ensure_object(dict)[RULES_READ] = rules
        return rules

    def complete(_ctx: click.Context, _option: click.Parameter, typed: str) -> list[str]:
        choices = rules_class.load().choices()
        settings = (f"{name}={value}" for name, values in choices.items() for value in values)
        return [
            setting for setting in settings if setting.startswith(typed) and ".." not in setting
        ]

    return click.option(
        "--rule",
        "rules",
        multiple=True,
        metavar="NAME=VALUE",
        callback=parse,
        shell_complete=complete,
        help=N_("Set a house rule; may be repeated. The command `rules` lists them."),
    )


def time_limit_option(seconds: float) -> Decorator:
    """`--time-limit` alone, passed as `time_limit`, for work whose memory is fixed."""
    return click.option(
        "--time-limit",
        type=SECONDS,
        default=seconds,
        show_default=True,
        help=N_("Stop searching after this long, with the best so far."),
    )


def limit_options(seconds: float, memory_mb: int = 1024) -> Decorator:
    """`--time-limit` and `--memory-limit`, with these defaults."""
    memory_option = click.option(
        "--memory-limit",
        type=click.IntRange(1, 2**24),
        default=memory_mb,
        show_default=True,
        metavar="MB",
        help=N_("The most memory that the search may take."),
    )

    def limits(time_limit: float, memory_limit: int) -> Limits:
        return Limits(time_limit, memory_limit)

    return bundled("limits", limits, time_limit_option(seconds), memory_option)
