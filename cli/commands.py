"""Commands and groups: loaded when asked for, translated when shown, each with an example.

A game's `__init__.py` lists its commands, one line each:

    group = Group("khrest", N_("The patience."), "podarki khrest solve --deal 1", [
        Lazy("solve", "решить", "podarki.cli.khrest.solve:solve"),
    ])

and each command is a function that returns a `Status`, or None:

    @command(N_("Solve a deal.\\n\\nMore about it."), "podarki khrest solve --deal 1")
    @click.argument("source", nargs=-1, metavar="DEAL")
    @click.option("--optimal", is_flag=True, help=N_("Prove the fewest moves."))
    @json_option
    def solve(source: tuple[str, ...], optimal: bool, as_json: bool) -> Status:
        from podarki.solvers.khrest import solve     # numba is imported only here

A `PodarkiError` that escapes is put into words: `IllegalError` exits with 1, any other with 2.
`podarki GAME --help` imports every command's module, so those stay light.
"""

import copy
import pkgutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import click
from click.shell_completion import CompletionItem

from podarki.cli import language
from podarki.cli.formats import fill, suggestion
from podarki.cli.language import N_, _, current_language
from podarki.cli.output import say
from podarki.cli.wording import prefer_area

TYPED_ARGUMENTS = "podarki.arguments"
"""The key of `Context.meta` that holds the running command's arguments, as they were typed."""


def translate_click() -> None:
    """Send click's own messages through our catalogues; it would look for compiled ones."""
    for name in ("core", "decorators", "exceptions", "formatting", "parser", "types"):
        module = vars(getattr(click, name))
        module.update(_=language._, ngettext=language.ngettext)


def _translated(message: str | None) -> str:
    return _(message) if message else ""


def _show_help(ctx: click.Context, _option: click.Parameter, wanted: bool) -> None:
    if wanted and not ctx.resilient_parsing:
        say(ctx.get_help())
        ctx.exit()


class Command(click.Command):
    """A command whose `help`, and its options', are messages marked by `N_`."""

    examples: Sequence[str] = ()

    def summary(self) -> str:
        return _translated(self.help).partition("\n")[0]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta[TYPED_ARGUMENTS] = tuple(args)
        return super().parse_args(ctx, args)

    def get_help_option(self, ctx: click.Context) -> click.Option | None:
        option = super().get_help_option(ctx)
        if option is not None:
            option.help, option.callback = N_("Show this message and exit."), _show_help
        return option

    def format_help_text(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        formatter.write_paragraph()
        with formatter.indentation():
            formatter.write_text(_translated(self.help))

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        rows = []
        for option in self.get_params(ctx):
            if isinstance(option, click.Option):
                shown = copy.copy(option)
                shown.help = _translated(option.help)
                if isinstance(option.show_default, str):
                    shown.show_default = _(option.show_default)
                rows.append(shown.get_help_record(ctx))
        with formatter.section(_("Options")):
            formatter.write_dl([row for row in rows if row], col_max=24)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section(_("Examples") if len(self.examples) > 1 else _("Example")):
            for example in self.examples:
                formatter.write(f"  {example}\n")


def command(
    help: str, example: str, *more_examples: str, name: str | None = None
) -> Callable[[Callable[..., Any]], Command]:
    """Make a command. The first line of `help` stands in its group's list."""

    def decorate(function: Callable[..., Any]) -> Command:
        made = click.command(name, cls=Command, help=help)(function)
        made.examples = (example, *more_examples)
        return made

    return decorate


@dataclass(frozen=True)
class Lazy:
    """A command's name, its Russian name, and where it lives, as `module:attribute`."""

    name: str
    russian: str
    path: str


class Group(Command, click.Group):
    """Commands that answer to both their names. Called alone, it shows its help."""

    def __init__(
        self, name: str, help: str, example: str, commands: Sequence[Lazy], **settings: Any
    ) -> None:
        super().__init__(name, help=help, invoke_without_command=True, **settings)
        self.subcommand_metavar = "COMMAND [ARGS]..."
        self.callback = self.callback or self._enter
        self.examples = (example,)
        self.entries = commands
        self._by_word = {word: entry for entry in commands for word in (entry.name, entry.russian)}

    def _enter(self) -> None:
        prefer_area(self.name or "")
        ctx = click.get_current_context()
        if ctx.invoked_subcommand is None:
            say(ctx.get_help())

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [entry.name for entry in self.entries]

    def get_command(self, ctx: click.Context, cmd_name: str) -> Command | None:
        entry = self._by_word.get(cmd_name.lower())
        found: Command | None = pkgutil.resolve_name(entry.path) if entry else None
        return found

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        word = args[0]
        if word.lower() not in self._by_word and not ctx.resilient_parsing:
            message = fill(_("There is no command {word:quoted}."), word=word)
            ctx.fail(message + suggestion(word, [*self._by_word, *self._paths_to(ctx, word)]))
        return super().resolve_command(ctx, args)

    def _paths_to(self, ctx: click.Context, word: str) -> list[str]:
        """`khrest solve`, for one who typed `solve` and forgot the game."""
        groups = {name: self.get_command(ctx, name) for name in self.list_commands(ctx)}
        return [
            f"{name} {word}"
            for name, group in groups.items()
            if isinstance(group, Group) and word.lower() in group._by_word
        ]

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        rows = []
        for entry in self.entries:
            names = f"{entry.name}, {entry.russian}" if current_language() == "ru" else entry.name
            rows.append((names, pkgutil.resolve_name(entry.path).summary()))
        if rows:
            with formatter.section(_("Commands")):
                formatter.write_dl(rows)
        Command.format_options(self, ctx, formatter)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        words = self._by_word if incomplete else self.list_commands(ctx)
        items = [CompletionItem(word) for word in words if word.startswith(incomplete)]
        return items + click.Command.shell_complete(self, ctx, incomplete)
