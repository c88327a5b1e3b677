"""Commands and groups: loaded when asked for, translated when shown, each with an example.

A game's `__init__.py` lists each command's module and summary. That is the lazy boundary: the
module is imported only when its command is run, so it imports all that it needs at the top.
A command is a function that returns a `Reply`. It gets `--json` without asking:

    @command("podarki khrest solve --deal 1", details=N_("More about it."))
    @click.argument("source", type=INPUT, nargs=-1, metavar="DEAL")
    def solve(source: tuple[str, ...]) -> Reply:
        return Reply(present(answer), answer.as_json())

A `PodarkiError` that escapes is put into words: `IllegalError` exits with 1, any other with 2.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib import import_module
from typing import Any, NamedTuple, cast

import click
from click.shell_completion import CompletionItem

from podarki.cli import language
from podarki.cli.document import Block, Notation
from podarki.cli.files import check_outputs
from podarki.cli.formats import did_you_mean, fill, suggestion
from podarki.cli.language import N_, _, current_language, pgettext
from podarki.cli.options import json_option, json_wanted
from podarki.cli.render.terminal import emit_json, show
from podarki.cli.status import Status
from podarki.solvers.house_rules import HouseRules

TYPED_ARGUMENTS = "podarki.arguments"
"""The key of `Context.meta` that holds the running command's arguments, as they were typed."""

RUSSIAN_NAMES = {
    "analyse": "анализ",
    "balance": "баланс",
    "batch": "серия",
    "chess": "шахматы",
    "claims": "утверждения",
    "coach": "тренер",
    "compare": "сравнить",
    "completion": "дополнение",
    "deal": "расклад",
    "delete": "удалить",
    "exploit": "уязвимость",
    "export": "выгрузить",
    "extend": "дополнить",
    "games": "игры",
    "graph": "граф",
    "hint": "совет",
    "khrendiki": "хрендики",
    "khrest": "хрест",
    "list": "список",
    "moves": "ходы",
    "odds": "шансы",
    "perft": "перфт",
    "play": "играть",
    "puzzle": "задачи",
    "rate": "сложность",
    "referee": "банкир",
    "replay": "повтор",
    "report": "отчёт",
    "results": "итоги",
    "resume": "продолжить",
    "review": "разбор",
    "rules": "правила",
    "runs": "серии",
    "score": "очки",
    "serve": "сервер",
    "sheet": "счёт",
    "show": "показать",
    "solve": "решить",
    "stats": "успехи",
    "top": "рекорды",
    "tournament": "турнир",
    "train": "обучить",
    "verify": "проверить",
}
"""A command has one, in whichever group it stands."""


def translate_click() -> None:
    """Send click's own messages through our catalogues; it would look for compiled ones."""
    for name in ("core", "decorators", "exceptions", "formatting", "parser", "types"):
        module = vars(getattr(click, name))
        module.update(_=language._, ngettext=language.ngettext)


def _with_local_placeholders(text: str) -> str:
    """The text with FILE and the like in the language in force."""
    names = {
        "ADDRESS": pgettext("placeholder", "ADDRESS"),
        "ARGS": pgettext("placeholder", "ARGS"),
        "CARDS": pgettext("placeholder", "CARDS"),
        "COMMAND": pgettext("placeholder", "COMMAND"),
        "DEAL": pgettext("placeholder", "DEAL"),
        "DEAL-or-POSITION": pgettext("placeholder", "DEAL-or-POSITION"),
        "DECK": pgettext("placeholder", "DECK"),
        "DEPTH": pgettext("placeholder", "DEPTH"),
        "FILE": pgettext("placeholder", "FILE"),
        "FOLDER": pgettext("placeholder", "FOLDER"),
        "FORMAT": pgettext("placeholder", "FORMAT"),
        "MB": pgettext("placeholder", "MB"),
        "MOVES": pgettext("placeholder", "MOVES"),
        "NAME": pgettext("placeholder", "NAME"),
        "OPTIONS": pgettext("placeholder", "OPTIONS"),
        "POSITION": pgettext("placeholder", "POSITION"),
        "RADIUS": pgettext("placeholder", "RADIUS"),
        "ROLLS": pgettext("placeholder", "ROLLS"),
        "SECONDS": pgettext("placeholder", "SECONDS"),
        "VALUE": pgettext("placeholder", "VALUE"),
        "WIDTH": pgettext("placeholder", "WIDTH"),
    }
    return re.sub(r"\b[A-Z]+(?:-or-[A-Z]+)?\b", lambda word: names.get(word[0], word[0]), text)


def _option_help(option: click.Option, ctx: click.Context) -> str:
    """The option's purpose and default. Its range is told only to one who leaves it."""
    default = option.get_help_extra(ctx).get("default")
    if isinstance(option.show_default, str):
        default = _(option.show_default)
    notes = [_("[default: {default}]").format(default=default)] if default else []
    if option.required:
        notes.append(_("[required]"))
    return " ".join([_(option.help) if option.help else "", *notes])


def _show_help(ctx: click.Context, _option: click.Parameter, wanted: bool) -> None:
    if wanted and not ctx.resilient_parsing:
        show([Notation(ctx.get_help())])
        ctx.exit()


class Reply(NamedTuple):
    """A command's result: a document for people, and the same as `fields` for `--json`."""

    document: Iterable[Block]
    fields: Mapping[str, Any]
    rules: HouseRules | Mapping[str, Any] | None = None
    status: Status = Status.DONE


class Command(click.Command):
    """A command whose `help`, and its options', are messages marked by `N_`."""

    examples: Sequence[str] = ()
    summary = ""
    """Its line in its group's list, which begins its help."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta[TYPED_ARGUMENTS] = tuple(args)
        rest = super().parse_args(ctx, list(args))
        if not ctx.resilient_parsing:
            check_outputs(ctx)
        return rest

    def invoke(self, ctx: click.Context) -> Any:
        if not isinstance(reply := super().invoke(ctx), Reply):
            return reply
        if json_wanted():
            emit_json(reply.fields, reply.rules)
        else:
            show(reply.document)
        return reply.status

    def get_help_option(self, ctx: click.Context) -> click.Option | None:
        option = super().get_help_option(ctx)
        if option is not None:
            option.help, option.callback = N_("Show this message and exit."), _show_help
        return option

    def format_help_text(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        formatter.write_paragraph()
        with formatter.indentation():
            text = "\n\n".join(_(part) for part in (self.summary, self.help) if part)
            formatter.write_text(_with_local_placeholders(text))

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return list(map(_with_local_placeholders, super().collect_usage_pieces(ctx)))

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        rows = []
        for option in self.get_params(ctx):
            if isinstance(option, click.Option) and (row := option.get_help_record(ctx)):
                names, purpose = map(_with_local_placeholders, (row[0], _option_help(option, ctx)))
                rows.append((names, purpose))
        with formatter.section(_("Options")):
            formatter.write_dl(rows, col_max=24)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section(_("Examples") if len(self.examples) > 1 else _("Example")):
            for example in self.examples:
                formatter.write(f"  {example}\n")


def command(
    *examples: str, name: str | None = None, details: str = "", json: bool = True
) -> Callable[[Callable[..., Any]], Command]:
    def decorate(function: Callable[..., Any]) -> Command:
        made = click.command(name, cls=Command, help=details)(function)
        made.examples = examples
        return cast(Command, json_option(made)) if json else made

    return decorate


class Subcommand(NamedTuple):
    name: str
    russian: str
    module: str
    """Where it lives, within its group's package."""
    summary: str


class Group(Command, click.Group):
    """Commands that answer to both their names. Called alone, it shows its help."""

    def __init__(
        self,
        name: str,
        example: str,
        package: str,
        commands: Mapping[str, tuple[str, str]],
        **settings: Any,
    ) -> None:
        super().__init__(name, invoke_without_command=True, **settings)
        self.subcommand_metavar = "COMMAND [ARGS]..."
        self.callback = self.callback or self._enter
        self.examples, self._package = (example,), package
        self.entries = [Subcommand(one, RUSSIAN_NAMES[one], *commands[one]) for one in commands]
        self._by_word = {word: one for one in self.entries for word in (one.name, one.russian)}

    def _entry(self, typed: str) -> Subcommand | None:
        """Few keyboards, and fewer people, tell «ё» from «е»."""
        entries = {word.replace("ё", "е"): entry for word, entry in self._by_word.items()}
        return entries.get(typed.lower().replace("ё", "е"))

    def _enter(self) -> None:
        ctx = click.get_current_context()
        if ctx.invoked_subcommand is None:
            show([Notation(ctx.get_help())])

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [entry.name for entry in self.entries]

    def get_command(self, ctx: click.Context, cmd_name: str) -> Command | None:
        if (entry := self._entry(cmd_name)) is None:
            return None
        values = vars(import_module(f"{self._package}.{entry.module}")).values()
        [found] = {each for each in values if isinstance(each, Command) and each.name == entry.name}
        found.summary = entry.summary
        return found

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        word = args[0]
        if not self._entry(word) and not ctx.resilient_parsing:
            message = fill(_("There is no command {word:quoted}."), word=word)
            paths = self._paths_to(ctx, word)
            ctx.fail(message + (did_you_mean(paths) or suggestion(word, self._by_word)))
        return super().resolve_command(ctx, args)

    def _paths_to(self, ctx: click.Context, word: str) -> list[str]:
        """`khrest solve`, for one who typed `solve` and forgot the game."""
        groups = {name: self.get_command(ctx, name) for name in self.list_commands(ctx)}
        return [
            f"{name} {word}"
            for name, group in groups.items()
            if isinstance(group, Group) and group._entry(word)
        ]

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        rows = []
        for entry in self.entries:
            names = f"{entry.name}, {entry.russian}" if current_language() == "ru" else entry.name
            rows.append((names, _(entry.summary)))
        if rows:
            with formatter.section(_("Commands")):
                formatter.write_dl(rows)
        Command.format_options(self, ctx, formatter)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        words = self._by_word if incomplete else self.list_commands(ctx)
        items = [CompletionItem(word) for word in words if word.startswith(incomplete)]
        return items + click.Command.shell_complete(self, ctx, incomplete)
