"""What every game's `batch` shares: its options, the progress bar, and the summary.

A game's `commands/batch.py` holds the command, and the function `exhibits`:

    @command(N_("Throw many dice."), "podarki dice batch -n 1000")
    @rule_option(Rules)
    @batch_options
    def batch(rules: Rules, plan: Plan) -> None:
        from podarki.analysis.dice.experiments import Throws

        plan.carry_out(Throws(rules))          # adds the seed and --keep-moves itself

    def exhibits(experiment: Throws, tally: Tally) -> list[Block]:
        return [Table(_("Throws"), [], [[_("Sixes"), chance(experiment.estimate(tally))]])]

`exhibits` serves `batch`, `runs show` and `runs report`, and is never asked about no games.
A command that needs no store, such as `odds`, shows the same bar:

    with progress_bar(experiment) as progress:
        tally = runner.run(experiment, games, jobs=jobs, progress=progress)
"""

import functools
import shlex
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from podarki.analysis.games import part_of
from podarki.analysis.storage.database import store_path
from podarki.cli.commands import TYPED_ARGUMENTS
from podarki.cli.document import Block, Table
from podarki.cli.files import StoreFile
from podarki.cli.formats import chance, fill, number
from podarki.cli.language import N_, _, can_show, ngettext
from podarki.cli.options import Decorator, bundled, json_option, seed_option
from podarki.cli.progress import ProgressLine
from podarki.cli.render.terminal import emit_json, say, say_table, say_wrapped, warn
from podarki.cli.runs.contests import duplicate_note, sprt_table, tournament_exhibits
from podarki.cli.runs.sweeps import cell_arguments, sweep_exhibits, vary_option
from podarki.cli.searching import jobs_option
from podarki.solvers.records import InvalidError, PodarkiError, record

if TYPE_CHECKING:
    from podarki.analysis.experiment import Experiment
    from podarki.analysis.inference.sprt import Sprt
    from podarki.analysis.runner import Progress
    from podarki.analysis.store import Run, Store
    from podarki.analysis.tally import Tally

# The options that say where and how the work is done, and cannot change its result.
_INCIDENTAL = ("jobs", "name", "scheduler", "store", "as_json", "output")
_NOTED_CELLS = "podarki.cells"

store_option: Decorator = click.option(
    "--store",
    type=StoreFile(store_path),
    metavar="FILE",
    help=N_("The store of runs; by default PODARKI_STORE, or else results/runs.sqlite."),
)
scheduler_option: Decorator = click.option(
    "--scheduler",
    metavar="ADDRESS",
    help=N_("Play on the workers of this Dask scheduler, on a network that you trust."),
)
_OPTIONS: list[Decorator] = [
    click.option(
        "-n", "--games", type=int, metavar="N", help=N_("How many games to play, at most.")
    ),
    click.option(
        "--precision",
        type=float,
        metavar="WIDTH",
        help=N_("Play until the 95% interval is this narrow, end to end; for example 0.001."),
    ),
    seed_option,
    click.option("--keep-moves", is_flag=True, help=N_("Store the moves of every game too.")),
    click.option("--name", metavar="NAME", help=N_("The run's name in the store.")),
    store_option,
    jobs_option,
    scheduler_option,
    json_option,
]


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
    as_json: bool

    def carry_out(self, experiment: "Experiment", sprt: "Sprt | None" = None) -> None:
        """Play the experiment into the store, and print its summary."""
        from podarki.analysis import runner
        from podarki.analysis.execution.goal import Goal
        from podarki.analysis.store import Store

        experiment = replace(experiment, seed=self.seed, keep_moves=self.keep_moves)
        goal = Goal(self.games, self.precision, sprt)
        goal.check(experiment)
        names: list[str] = []
        with (
            Store(self.store) as store,
            telling_how_to_resume(store, names, self.as_json),
            progress_bar(experiment) as progress,
        ):
            run = runner.start(
                store,
                experiment,
                goal.games,
                precision=goal.precision,
                sprt=sprt,
                name=self.name,
                command=command_to_repeat(),
                jobs=self.jobs,
                scheduler=self.scheduler,
                progress=progress,
                named=names.append,
            )
        show_run(run, self.as_json)


@dataclass(frozen=True)
class _CellPlan(Plan):
    """Notes down what a command would play, for a sweep to play it."""

    noted: list[tuple[Plan, "Experiment"]]

    def carry_out(self, experiment: "Experiment", sprt: "Sprt | None" = None) -> None:
        if sprt is not None:
            raise InvalidError("sprt-cells")
        self.noted.append((self, experiment))


run_options = bundled("plan", Plan, *_OPTIONS)


def batch_options(function: Callable[..., Any]) -> Callable[..., Any]:
    """`run_options`, and `--vary`, for which the command is called once for each cell."""

    @functools.wraps(function)
    def sweeping(vary: tuple[str, ...], plan: Plan, **values: Any) -> Any:
        ctx = click.get_current_context()
        if _NOTED_CELLS in ctx.meta:
            plan = _CellPlan(**vars(plan), noted=ctx.meta[_NOTED_CELLS])
        elif vary:
            return _sweep(ctx, vary, plan)
        return function(plan=plan, **values)

    return run_options(vary_option(sweeping))


def _sweep(ctx: click.Context, vary: tuple[str, ...], plan: Plan) -> None:
    from podarki.analysis.designs.sweep import Sweep

    if "-" in ctx.params.values():
        raise InvalidError("sweep-standard-input")
    typed, fixed = ctx.meta[TYPED_ARGUMENTS], ["sprt", *(each.name for each in fields(Plan))]
    noted: list[tuple[Plan, Experiment]] = ctx.meta.setdefault(_NOTED_CELLS, [])
    cells = []
    for settings, arguments in cell_arguments(ctx, vary, fixed):
        # Parsed as if typed last, so a value is checked just as the option's own is.
        with ctx.command.make_context(ctx.info_name, [*typed, *arguments], ctx.parent) as cell:
            ctx.command.invoke(cell)
        cells.append((settings, noted[-1][1]))
    ctx.meta[TYPED_ARGUMENTS] = typed
    games = min((each.games for each, _cell in noted if each.games is not None), default=None)
    replace(plan, games=games).carry_out(Sweep.of(cells))


def command_to_repeat() -> str:
    """The running command as it was typed, less the options that cannot change its result."""
    ctx = click.get_current_context()
    typed, _rest, _order = ctx.command.make_parser(ctx).parse_args(list(ctx.meta[TYPED_ARGUMENTS]))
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
def progress_bar(experiment: "Experiment", done_before: int = 0) -> Iterator["Progress"]:
    """The runner's `progress`: a bar on a terminal, and a line now and then in a log."""
    from tqdm import tqdm

    line = ProgressLine()

    def estimate(tally: "Tally") -> str:
        return chance(experiment.estimate(tally), 2) if tally.games else "…"

    def to_log(tally: "Tally", planned: int) -> None:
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

        def to_bar(tally: "Tally", planned: int) -> None:
            bar.total = planned
            bar.set_description_str(estimate(tally), refresh=False)
            bar.update(tally.games - bar.n)

        yield to_bar


@contextmanager
def telling_how_to_resume(store: "Store", names: list[str], as_json: bool) -> Iterator[None]:
    """If the run stops early, say what is kept. `names` gets the run's name once it is stored."""
    try:
        yield
    except (KeyboardInterrupt, PodarkiError) as error:
        code = error.reason.code if isinstance(error, PodarkiError) else ""
        # Resuming would only meet these again.
        if names and not code.startswith(("run-", "player-")):
            with suppress(PodarkiError):
                run = store.run(names[0])
                if not run.entry.finished:
                    warn(f"{standing(run)} {_how_to_resume(store, run)}")
                if as_json and isinstance(error, KeyboardInterrupt):
                    emit_json(run.summary())
        raise


def _how_to_resume(store: "Store", run: "Run") -> str:
    from podarki.analysis.storage.own_players import has_sources

    name = run.entry.name
    words = ["podarki", "runs", "resume"]
    if has_sources(run.experiment.as_json()):
        words.append("--trust-players")
    if click.get_current_context().params.get("store"):
        words += ["--store", str(store.path)]
    words += ["--", name] if name.startswith("-") else [name]
    return fill(_("To go on: {command}"), command=shlex.join(words))


def standing(run: "Run") -> str:
    """`Run 'a': 500 games.`, and whether that is all."""
    games, planned = run.tally.games, run.entry.planned or 0
    if run.entry.finished:
        text = ngettext(
            "Run {name:quoted}: {n:number} game.", "Run {name:quoted}: {n:number} games.", games
        )
    elif run.goal.precision is None and run.goal.sprt is None:
        text = _("Run {name:quoted} is unfinished. Games kept: {n:number} of {planned:number}.")
    else:
        text = _("Run {name:quoted} is unfinished. Games kept: {n:number}.")
    return fill(text, name=run.entry.name, n=games, planned=planned)


def exhibits_of(run: "Run") -> list[Block]:
    from podarki.analysis.designs.sweep import Sweep
    from podarki.analysis.designs.tournament import Tournament

    experiment, tally = run.experiment, run.tally
    if not tally.games:
        return []
    if isinstance(experiment, Sweep):
        return sweep_exhibits(experiment, tally)
    if isinstance(experiment, Tournament):
        return tournament_exhibits(experiment, tally)
    first, *others = part_of("cli", experiment.game, "batch").exhibits(experiment, tally)
    if experiment.group_size > 1 and isinstance(first, Table):
        note = duplicate_note(tally.games // experiment.group_size)
        first = replace(first, note=f"{first.note} {note}")
    if run.goal.sprt is not None:
        others.append(sprt_table(run.summary()["sprt"], run.entry.finished))
    return [first, *others]


def say_exhibits(exhibits: Iterable[Block]) -> None:
    """The tables alone: plots are for `runs report`."""
    for table in exhibits:
        if isinstance(table, Table) and table.rows:
            say()
            if table.title:
                say(table.title, "heading")
            right = range(1, len(table.header))
            say_table(table.header, table.rows, right=right)
            if table.note:
                say_wrapped(table.note)


def show_run(run: "Run", as_json: bool) -> None:
    width, precision = 2 * run.experiment.estimate(run.tally).half_width, run.goal.precision
    if as_json:
        emit_json(run.summary())
    else:
        say(standing(run))
        say_exhibits(exhibits_of(run))
    if run.entry.finished and precision is not None and width > precision:
        if run.tally.games == run.goal.last_stage(run.experiment):
            text = _("The games ran out while the interval was still {width} wide.")
        else:
            text = _("Undecided games keep the interval {width} wide; more games would not help.")
        warn(text.format(width=number(width, 6)))
