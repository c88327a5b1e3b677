"""The program `podarki`: its groups, its language, and how it ends."""

import gc
import os
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any, NoReturn

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

from podarki.analysis.games import part_of
from podarki.cli.commands import Group, command, translate_click
from podarki.cli.document import Notation, Prose, Table
from podarki.cli.files import cause_of
from podarki.cli.language import (
    LANGUAGES,
    N_,
    _,
    language_of_locale,
    make_streams_forgiving,
    set_language,
)
from podarki.cli.messages import words
from podarki.cli.options import JSON_WANTED, RULES_READ
from podarki.cli.progress import announcing_compilation
from podarki.cli.render.terminal import emit_json, show, warn
from podarki.cli.status import Status, interrupted, leave_interrupted, on_interrupt
from podarki.solvers.games import GAMES
from podarki.solvers.processes import players_apart
from podarki.solvers.records import IllegalError, PodarkiError

COMMANDS = {
    **{game: (game, part_of("cli", game).SUMMARY) for game in GAMES},
    "serve": ("table.server", N_("Open every table in a browser, or on the phones at your table.")),
    "games": ("table.games", N_("The games that the tables have saved.")),
    "runs": ("runs", N_("The stored runs of `batch`, and stored graphs.")),
    "claims": ("results.commands", N_("Test what the essay claims about its games.")),
    "results": ("results.commands", N_("Measure the published results again.")),
    "completion": ("main", N_("Print the script that makes Tab complete commands in a shell.")),
}
FIRST_STEPS = [
    ("podarki serve", N_("open every game in a browser; with --lan, on a phone")),
    ("podarki khrest rules", N_("how the patience Khrest is played")),
    ("podarki khrest solve --deal 1", N_("solve a deal; or type your own cards instead")),
    ("podarki khrest play", N_("play it here")),
    ("podarki khrendiki play", N_("play the card game Khrendiki against the computer")),
    ("podarki khrendiki sheet", N_("keep the score of a match at a real table")),
    ("podarki chess play", N_("play chess with dice against the computer")),
    ("podarki chess referee", N_("be given a banker for a game at a real board")),
    ("podarki --help", N_("all the commands")),
]

_DEBUG_PLAYERS = "--debug-players"
_SHELLS = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}


@command(
    'eval "$(podarki completion bash)"',
    'eval "$(podarki completion zsh)"',
    "podarki completion fish | source",
    details=N_("Put the example's line for your shell into its start-up file."),
    json=False,
)
@click.argument("shell", type=click.Choice(list(_SHELLS)))
def completion(shell: str) -> None:
    print(_SHELLS[shell](podarki, {}, "podarki", "_PODARKI_COMPLETE").source())


def _show_version(ctx: click.Context, _option: click.Parameter, wanted: bool) -> None:
    if wanted and not ctx.resilient_parsing:
        from importlib.metadata import version

        show([Notation(f"podarki {version('podarki')}")])
        ctx.exit()


def _enter() -> None:
    if click.get_current_context().invoked_subcommand is None:
        steps = [(line, _(purpose)) for line, purpose in FIRST_STEPS]
        other_language = Prose(_("По-русски: podarki --lang ru"))
        show([Prose(_(podarki.summary)), Table(_("Try these first:"), [], steps), other_language])


podarki = Group(
    "podarki",
    "podarki khrest solve --deal 1",
    __package__,
    COMMANDS,
    callback=_enter,
    context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 100},
    params=[
        click.Option(
            ["--lang"],
            type=click.Choice(LANGUAGES, case_sensitive=False),
            expose_value=False,
            help=N_("The language of the text; by default the locale's."),
        ),
        click.Option(
            [_DEBUG_PLAYERS],
            is_flag=True,
            expose_value=False,
            help=N_("Run the players of your own in this process, for a debugger; with --jobs 1."),
        ),
        click.Option(
            ["--version"],
            is_flag=True,
            is_eager=True,
            expose_value=False,
            callback=_show_version,
            help=N_("Show the version and exit."),
        ),
    ],
)
podarki.summary = N_("Solvers and table companions for the three games of the essay «Подарки».")


def _language_asked(arguments: Sequence[str]) -> str:
    """Read ahead of click, so that even help and usage errors come in that language."""
    language = language_of_locale()
    for argument, following in zip(arguments, [*arguments[1:], ""], strict=False):
        name, _equals, value = argument.partition("=")
        if name == "--lang" and (value or following).lower() in LANGUAGES:
            language = (value or following).lower()
    return language


def _own_options_first(arguments: Sequence[str]) -> list[str]:
    """People put the program's options anywhere."""
    first: list[str] = []
    others, words = list[str](), iter(arguments)
    for word in words:
        if word == "--lang":
            first += [word, next(words, "")]
        elif word == "--":
            others += [word, *words]
        else:
            (first if word.startswith("--lang=") or word == _DEBUG_PLAYERS else others).append(word)
    return first + others


def _complain(message: str) -> None:
    warn(_("Error: {message}").format(message=message))


def _report_usage(error: click.ClickException) -> None:
    _complain(error.format_message())
    if isinstance(error, click.UsageError) and error.ctx is not None:
        hint = _("Try '{command} {option}' for help.")
        warn(hint.format(command=error.ctx.command_path, option="--help"))


def _dispatch(arguments: Sequence[str]) -> int:
    shared: dict[str, Any] = {}

    def report_as_json(reason: object) -> None:
        # An unknown option stops click before it has seen any other.
        if shared.get(JSON_WANTED, "--json" in arguments):
            emit_json({"error": reason}, shared.get(RULES_READ))

    try:
        with podarki.make_context("podarki", _own_options_first(arguments), obj=shared) as ctx:
            return int(podarki.invoke(ctx) or Status.DONE)
    except click.exceptions.Exit as leaving:
        return leaving.exit_code
    except click.ClickException as error:
        _report_usage(error)
        report_as_json({"code": "usage"})
        return Status.BAD_INPUT
    except PodarkiError as error:
        _complain(words(error.reason))
        report_as_json(error.reason)
        return Status.NO if isinstance(error, IllegalError) else Status.BAD_INPUT
    except MemoryError:
        _complain(_("The computer ran out of memory. Set a lower limit, or ask for less."))
        report_as_json({"code": "out-of-memory"})
        return Status.UNDECIDED


def run(arguments: Sequence[str]) -> int:
    """Run one command line, and give its exit status."""
    make_streams_forgiving()
    translate_click()
    set_language(_language_asked(arguments))
    interrupted.clear()
    players = nullcontext() if _DEBUG_PLAYERS in arguments else players_apart()
    try:
        with on_interrupt(), announcing_compilation(), players:
            status = _dispatch(arguments)
            sys.stdout.flush()
    except (KeyboardInterrupt, click.Abort):
        warn("\n" + _("Interrupted."))
        return Status.INTERRUPTED
    return Status.INTERRUPTED if interrupted.is_set() else status


def main() -> NoReturn:
    if "_PODARKI_COMPLETE" in os.environ:
        podarki.main(prog_name="podarki")
    # Collecting among numba's many objects, as it loads and at exit, costs a third of a second.
    gc.set_threshold(250_000)
    try:
        status = run(sys.argv[1:])
        if status == Status.INTERRUPTED:
            # A plain exit would wait for a batch's threads, which may be about to compile.
            sys.stdout.flush()
            sys.stderr.flush()
            leave_interrupted()
    except OSError as error:
        if interrupted.is_set():  # Ctrl-C ends the reader of a pipe too.
            leave_interrupted()
        # Python would fail again on flushing standard output at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            sys.exit(Status.BROKEN_PIPE)
        _complain(f"{error.filename}: {cause_of(error)}" if error.filename else cause_of(error))
        status = Status.BAD_INPUT
    gc.freeze()
    sys.exit(int(status))
