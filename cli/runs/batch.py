"""What every game's `batch` and `tournament` share: their options, sweeps, and playing a run.

A game's `batch.py` holds the command, which only says what to play, and two functions:

    @batch_command("podarki dice batch -n 1000")
    @rule_option(Rules)
    def batch(rules: Rules, plan: Plan) -> Batch:
        return Batch(Throws(rules))               # the seed and --keep-moves are added for it

    def exhibits(experiment: Throws, tally: Tally) -> Document: ...
    def headlines(experiment: Throws, tally: Tally) -> list[KeyFigure]: ...

`exhibits` serves `batch`, `runs show` and `runs report`, and `headlines` makes a row of a sweep.
Neither is ever asked about no games.
"""

import math
import re
import shlex
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import click
from click.core import ParameterSource

from podarki.analysis import runner
from podarki.analysis.database import StoreError, store_path
from podarki.analysis.designs.balance import Balance
from podarki.analysis.designs.cells import MOST_CELLS
from podarki.analysis.designs.sweep import Setting, Sweep
from podarki.analysis.experiment import Experiment
from podarki.analysis.games import part_of
from podarki.analysis.goal import Goal
from podarki.analysis.inference.sprt import Sprt
from podarki.analysis.store import Run, Store
from podarki.analysis.tally import Tally
from podarki.analysis.workers import ClusterError
from podarki.cli.commands import TYPED_ARGUMENTS, Command, Reply, command
from podarki.cli.files import StoreFile
from podarki.cli.formats import chance, fill, number
from podarki.cli.language import N_, _, can_show
from podarki.cli.options import (
    Decorator,
    bundled,
    games_option,
    json_wanted,
    option,
    player_names,
    players_option,
    seed_option,
)
from podarki.cli.progress import ProgressLine
from podarki.cli.render.terminal import emit_json, warn
from podarki.cli.rules import in_english
from podarki.cli.runs.present import present, standing
from podarki.cli.searching import jobs_option
from podarki.solvers.plugins import has_own_form, has_sources
from podarki.solvers.records import InvalidError, PodarkiError, record

# The options that say where and how the work is done, and cannot change its result.
_INCIDENTAL = ("jobs", "name", "scheduler", "store", "as_json", "output")
_FIRST_PLAYER = "player"
_BALANCE_GAMES = 2000
_NUMBER = r"\s*([-+]?[0-9]{1,9}(?:\.[0-9]+)?)\s*"

store_option: Decorator = option(
    "--store",
    N_("The store of runs; by default PODARKI_STORE, or else results/runs.sqlite."),
    StoreFile(store_path),
)
existing_store_option = bundled(
    "store",
    lambda store: click.get_current_context().with_resource(Store(store, create=False)),
    store_option,
)
"""Passes the `Store` itself, open until the command ends."""
scheduler_option: Decorator = option(
    "--scheduler",
    N_("Play on the workers of this Dask scheduler, on a network that you trust."),
    metavar="ADDRESS",
)
_OPTIONS: list[Decorator] = [
    games_option(),
    option(
        "--precision",
        N_("Play until the 95% interval is this narrow, end to end; for example 0.001."),
        float,
        metavar="WIDTH",
    ),
    seed_option,
    option("--keep-moves", N_("Store the moves of every game too."), bool),
    option("--name", N_("The run's name in the store."), metavar="NAME"),
    store_option,
    jobs_option,
    scheduler_option,
]


_vary_option: Decorator = option(
    "--vary",
    N_(
        "Play a batch for each value of this house rule, option or parameter of your own player, "
        "as one run. If repeated, for each combination."
    ),
    multiple=True,
    metavar="NAME=V1,V2",
)


def _hypotheses(ctx: click.Context, _option: click.Parameter, typed: str | None) -> Sprt | None:
    if typed is None or ctx.resilient_parsing:
        return None
    if not (found := re.fullmatch(f"{_NUMBER}[,;]{_NUMBER}", typed)):
        message = _("{text:quoted} is not two leads in Elo, such as 0,10.")
        raise click.BadParameter(fill(message, text=typed[:60]))
    return Sprt(float(found[1]), float(found[2]))


duplicate_options = bundled(
    "duplicate",
    lambda duplicate, sprt: duplicate or sprt is not None,
    option(
        "--duplicate",
        N_("Play each deck, or sequence of dice, from every seat, so that luck cancels."),
        bool,
    ),
    option(
        "--sprt",
        N_(
            "Play in duplicate until a sequential test tells whether the first player leads by "
            "ELO0 or by ELO1, in logistic Elo. Either error has a chance of at most 5%."
        ),
        metavar="ELO0,ELO1",
        callback=_hypotheses,
    ),
)
"""Passed as `duplicate`. The test itself is for `batch_command`."""
entrants_option = players_option(
    N_("Two or more different players, named as for batch."), required=True
)


class Batch(NamedTuple):
    """What a `batch` command asks to have played."""

    experiment: Experiment
    games: int | None = None
    """In place of -n, where the input says how many."""
    idle_rules: Collection[str] = ()
    """Those that cannot act in these games."""


@dataclass(frozen=True)
class Plan:
    """The options that every `batch` takes."""

    games: int | None
    precision: float | None
    seed: int
    keep_moves: bool
    name: str | None
    store: Path | None
    jobs: int
    scheduler: str | None

    def carry_out(self, experiment: Experiment, sprt: Sprt | None = None) -> Reply:
        """Play the experiment into the store."""
        experiment = replace(experiment, seed=self.seed, keep_moves=self.keep_moves)
        Goal(self.games, self.precision, sprt).check(experiment)  # Before a store is made for it.
        names: list[str] = []
        with (
            Store(self.store) as store,
            telling_how_to_resume(store, names),
            progress_bar(experiment) as progress,
        ):
            run = runner.start(
                store,
                experiment,
                self.games,
                precision=self.precision,
                sprt=sprt,
                name=self.name,
                command=command_to_repeat(),
                jobs=self.jobs,
                scheduler=self.scheduler,
                progress=progress,
                named=names.append,
            )
        return run_reply(run)


run_options = bundled("plan", Plan, *_OPTIONS)


def batch_command(
    *examples: str, details: str = "", design: type[Sweep] = Sweep
) -> Callable[[Callable[..., Batch]], Command]:
    """`command`, with `run_options` and `--vary`. A sweep calls the function for each cell."""

    def decorate(declare: Callable[..., Batch]) -> Command:
        @run_options
        @_vary_option
        def batch(vary: tuple[str, ...], plan: Plan, **values: Any) -> Reply:
            cells = [(varied, declare(plan=plan, **own)) for varied, own in _cells(vary, values)]
            experiment = cells[0][1].experiment
            for name in cells[0][0]:
                if all(name in cell.idle_rules for _varied, cell in cells):
                    warn(fill(_("The rule {name} changes nothing in these games."), name=name))
            if vary or design is not Sweep:
                experiment = design.of((varied, cell.experiment) for varied, cell in cells)
            games = min((cell.games for _varied, cell in cells if cell.games), default=plan.games)
            if games is None and plan.precision is None and design is Balance:
                games = _BALANCE_GAMES
            return replace(plan, games=games).carry_out(experiment, values.get("sprt"))

        vars(batch)["__click_params__"] += vars(declare)["__click_params__"]
        return command(*examples, name=declare.__name__, details=details)(batch)

    return decorate


balance_command = partial(
    batch_command,
    design=Balance,
    details=N_(
        "For each set of rules, the stronger player meets his own kind, and then the weaker one, "
        "in -n games each: 2,000 by default. `podarki runs report` makes a page of the result."
    ),
)


def meeting_option(usual: str) -> Decorator:
    """The `--players` of a balance."""

    def two_names(ctx: click.Context, option: click.Parameter, typed: str) -> tuple[str, ...]:
        if len(names := player_names(ctx, option, typed)) != 2:
            raise InvalidError("balance-players")
        return names

    help = N_("A stronger player and a weaker one, named as for batch.")
    return players_option(help, "A,B", default=usual, callback=two_names)


def _cells(
    varied: Sequence[str], values: dict[str, Any]
) -> Iterator[tuple[dict[str, Setting], dict[str, Any]]]:
    """Each cell's settings, and the command's `values` under them."""
    ctx = click.get_current_context()
    assert ctx.parent is not None
    if varied and "-" in values.values():
        raise InvalidError("sweep-standard-input")
    rules = part_of("solvers", ctx.parent.command.name or "").Rules.choices()
    options = {
        max(option.opts, key=len).removeprefix("--"): option
        for option in ctx.command.params
        if isinstance(option, click.Option) and option.name in values and not option.is_flag
    }
    single = [name for name, option in options.items() if not option.multiple and name != "sprt"]
    names = list(dict.fromkeys([*rules, *single, _FIRST_PLAYER]))
    axes = _axes(varied, names)
    if math.prod(map(len, axes.values())) > MOST_CELLS:
        raise InvalidError("sweep-cells", most=MOST_CELLS)
    if {_FIRST_PLAYER, "players"} <= axes.keys():
        raise InvalidError("sweep-twice", name=_FIRST_PLAYER)
    typed_rules = _as_typed(ctx).get(options["rule"].name or "")
    typed_rules = typed_rules if isinstance(typed_rules, list) else []

    for combination in product(*axes.values()):
        settings, typed = dict(zip(axes, combination, strict=True)), dict[str, Any]()
        for name, value in settings.items():
            if name in rules:
                typed["rule"] = (*typed.get("rule", typed_rules), f"{name}={value}")
            elif name in single:
                typed[name] = str(value)
            elif name == _FIRST_PLAYER:
                typed["players"] = ",".join([str(value), *values["players"][1:]])
        own = dict(values)
        for name, text in typed.items():
            # Through its option, so that a value is checked just as one that was typed.
            parameter = options[name].name or ""
            own[parameter] = options[name].process_value(ctx, text)
            ctx.set_parameter_source(parameter, ParameterSource.COMMANDLINE)
        for name in (name for name in settings if name not in names):
            own |= _with_parameter(own, name, settings[name], names)
        yield settings, own


def _with_parameter(
    values: dict[str, Any], key: str, value: Setting, names: list[str]
) -> dict[str, Any]:
    """What is neither a rule nor an option is a keyword for the first player of one's own."""
    players = list(values.get("players") or [values.get(_FIRST_PLAYER) or ""])
    seat = next((seat for seat, name in enumerate(players) if has_own_form(name)), None)
    if seat is None or not key.isidentifier() or key == "index":
        raise InvalidError("sweep-name", name=key, names=names)
    players[seat] = re.sub(f":{key}=[^:]*", "", players[seat]) + f":{key}={value}"
    return {"players": tuple(players)} if "players" in values else {_FIRST_PLAYER: players[0]}


def _axes(varied: Sequence[str], names: list[str]) -> dict[str, list[Setting]]:
    axes: dict[str, list[Setting]] = {}
    for typed in varied:
        typed_name, _equals, listed = typed.partition("=")
        settings = [in_english(f"{typed_name}={word.strip()}") for word in listed.split(",")]
        name = settings[0].partition("=")[0].strip().lstrip("-")[:60]
        name = name.lower() if name.lower() in names else name
        words = [setting.partition("=")[2] for setting in settings]
        if not all(words):
            raise InvalidError("sweep-form", name=name)
        values = [int(word) if word.isdecimal() and len(word) < 19 else word for word in words]
        if name in axes or len(set(values)) < len(values):
            raise InvalidError("sweep-twice", name=name)
        axes[name] = values
    return axes


def _as_typed(ctx: click.Context) -> dict[str, Any]:
    return ctx.command.make_parser(ctx).parse_args(list(ctx.meta[TYPED_ARGUMENTS]))[0]


def command_to_repeat() -> str:
    """The running command as it was typed, less the options that cannot change its result."""
    ctx = click.get_current_context()
    typed = _as_typed(ctx)
    words = ["podarki", ctx.parent.command.name or "" if ctx.parent else "", ctx.command.name or ""]
    for parameter in ctx.command.params:
        value = typed.get(parameter.name or "")
        flag = parameter.opts[:1] if isinstance(parameter, click.Option) else []
        if parameter.name in _INCIDENTAL:
            continue
        if isinstance(parameter, click.Option) and parameter.is_flag:
            words += flag if parameter.name in typed else []
        elif isinstance(value, str | list | tuple):
            for each in [value] if isinstance(value, str) else value:
                words += [*flag, each]
    return shlex.join(words)


@contextmanager
def progress_bar(experiment: Experiment, done_before: int = 0) -> Iterator[runner.Progress]:
    """The runner's `progress`: a bar on a terminal, and a line now and then in a log."""
    from tqdm import tqdm

    line = ProgressLine()

    def estimate(tally: Tally) -> str:
        return chance(experiment.estimate(tally), 2) if tally.games else "…"

    def to_log(tally: Tally, planned: int) -> None:
        line(record("playing", games=tally.games, planned=planned, estimate=estimate(tally)))

    if not sys.stderr.isatty():
        yield to_log
        return
    with tqdm(
        initial=done_before,
        leave=False,
        delay=0.5,
        miniters=0,
        smoothing=0.05,
        dynamic_ncols=True,
        ascii=not can_show("█"),
        bar_format="|{bar}| {n}/{total}  {elapsed}<{remaining}  {desc}",
    ) as bar:

        def to_bar(tally: Tally, planned: int) -> None:
            bar.total = planned
            bar.set_description_str(estimate(tally), refresh=False)
            bar.update(tally.games - bar.n)

        yield to_bar


@contextmanager
def telling_how_to_resume(store: Store, names: list[str]) -> Iterator[None]:
    """If the run stops early, say what is kept. `names` gets the run's name once it is stored."""
    try:
        yield
    except (KeyboardInterrupt, StoreError, ClusterError) as error:
        # Resuming would only meet any other error again.
        if names:
            with suppress(PodarkiError):
                run = store.run(names[0])
                if not run.entry.finished:
                    warn(f"{standing(run).text} {_how_to_resume(store, run)}")
                if json_wanted() and isinstance(error, KeyboardInterrupt):
                    emit_json(run.summary())
        raise


def _how_to_resume(store: Store, run: Run) -> str:
    name = run.entry.name
    words = ["podarki", "runs", "resume"]
    if has_sources(run.experiment.as_json()):
        words.append("--trust-players")
    if click.get_current_context().params.get("store"):
        words += ["--store", str(store.path)]
    words += ["--", name] if name.startswith("-") else [name]
    return fill(_("To go on: {command}"), command=shlex.join(words))


def run_reply(run: Run) -> Reply:
    width, precision = 2 * run.experiment.estimate(run.tally).half_width, run.goal.precision
    if run.entry.finished and precision is not None and width > precision:
        if run.tally.games == run.goal.last_stage(run.experiment):
            text = _("The games ran out while the interval was still {width} wide.")
        else:
            text = _("Undecided games keep the interval {width} wide; more games would not help.")
        warn(text.format(width=number(width, 6)))
    # Either may take a search, to rate the extreme games.
    return Reply([], run.summary()) if json_wanted() else Reply(present(run), {})
