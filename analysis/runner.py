"""Plays an experiment to its goal, in chunks, with or without a store."""

import shlex
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import closing, suppress
from typing import Any

from podarki.analysis.database import unpack
from podarki.analysis.experiment import Experiment
from podarki.analysis.exploration.single_games import unrepeatable
from podarki.analysis.goal import Goal
from podarki.analysis.inference.sprt import Sprt
from podarki.analysis.store import Run, Sitting, Store
from podarki.analysis.tally import Tally
from podarki.analysis.workers import Chunk, Workers, make_workers
from podarki.solvers.budget import Budget
from podarki.solvers.kernels import clock
from podarki.solvers.plugins import load_if_trusted
from podarki.solvers.records import InvalidError, PodarkiError

Progress = Callable[[Tally, int], None]
"""Told several times a second of the games finished, and of how many are planned."""

_COMMIT_SECONDS = 0.5
# `resume` replays stored games until it has had this many, or has spent this long.
_REPLAYED_GAMES, _REPLAY_SECONDS = 1000, 1.0


def run(
    experiment: Experiment,
    games: int | None = None,
    *,
    precision: float | None = None,
    sprt: Sprt | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    budget: Budget | None = None,
) -> Tally:
    """Play the games from index 0, and keep only their tally. See `Goal` for when it ends.

    Once `budget` is spent, it ends sooner. The tally is then of the games before the first
    unfinished one, as is all that `progress` hears: any other sample would favour short games.
    """
    goal, tally = Goal(games, precision, sprt), Tally()
    goal.check(experiment)
    workers = make_workers(experiment, jobs, scheduler, budget, keep_rows=False)
    with closing(workers), suppress(CancelledError):
        while (planned := goal.next_stage(experiment, tally)) > tally.games:
            for chunks in _in_order(workers, range(tally.games, planned)):
                _merge_chunks(chunks, tally, planned, progress)
                if budget is not None and budget.spent():
                    return tally
    return tally


def _in_order(workers: Workers, indices: range) -> Iterator[list[Chunk]]:
    waiting: dict[int, Chunk] = {}
    start = indices.start
    for chunks in workers.play([indices]):
        waiting |= {chunk.indices.start: chunk for chunk in chunks}
        ready = []
        while start in waiting:
            ready.append(waiting.pop(start))
            start = ready[-1].indices.stop
        yield ready


def start(
    store: Store,
    experiment: Experiment,
    games: int | None = None,
    *,
    precision: float | None = None,
    sprt: Sprt | None = None,
    name: str | None = None,
    command: str = "",
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    named: Callable[[str], None] | None = None,
) -> Run:
    """Like `run`, and keeps every game in the store. `named` hears the name once it is there."""
    goal = Goal(games, precision, sprt)
    goal.check(experiment)
    if name is not None:
        store.check_name(name)
    with closing(make_workers(experiment, jobs, scheduler)) as workers:
        name = store.add_run(experiment, goal, name, command)
        if named is not None:
            named(name)
        _play_sitting(store, store.begin_sitting(name), workers, progress)
    return store.run(name)


def resume(
    store: Store,
    name: str,
    games: int | None = None,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    trust_players: bool = False,
) -> Run:
    """Finish a stored run, unless today's solver would answer differently.

    With `games`, it plays on until it has so many in each cell, or until its test decides.
    A player of one's own is code that the store names, so it runs only with `trust_players`.
    """
    stored = store.run(name)
    experiment, entry = stored.experiment, stored.entry
    load_if_trusted(experiment.settings(), trust_players)
    goal = None if games is None else _further_goal(stored, games)
    if entry.finished and goal is None:
        return stored
    if stored.revision != experiment.revision:
        raise PodarkiError("run-other-revision", name=name, version=entry.version)
    with closing(make_workers(experiment, jobs, scheduler)) as workers:
        _check_by_replay(store, stored, workers)
        if goal is not None:
            store.set_goal(name, goal, _with_games(entry.command, games))
        _play_sitting(store, store.begin_sitting(name), workers, progress)
    return store.run(name)


def extend(store: Store, name: str, games: int, **how: Any) -> Run:
    """Play on to so many games. The keywords are those of `resume`."""
    return resume(store, name, games, **how)


def _further_goal(stored: Run, games: int) -> Goal | None:
    """None if the run has finished with just these games."""
    goal, name = Goal(games, sprt=stored.goal.sprt), stored.entry.name
    if games > (most := stored.experiment.most_games):
        raise InvalidError("extend-too-many", name=name, n=most)
    if stored.entry.finished and goal.last_stage(stored.experiment) == stored.tally.games:
        return None
    if goal.sprt is not None and stored.summary()["sprt"]["decision"]:
        raise InvalidError("extend-decided", name=name)
    return goal


def _with_games(command: str, games: int | None) -> str:
    """The command that makes a run, with this goal in place of its own."""
    if not command.startswith("podarki ") or " --from " in command:
        return command
    words = shlex.split(command)
    for option in ("-n", "--precision"):
        if option in words:
            del words[words.index(option) : words.index(option) + 2]
    return shlex.join([*words, "-n", str(games)])


def _check_by_replay(store: Store, stored: Run, workers: Workers) -> None:
    """Catches a player that is not repeatable, or a solver changed under the same revision."""
    records, began = stored.experiment.records, clock.now()
    for indices, rows in store.chunks(stored):
        fresh = unpack(workers.play_whole(indices).packed_rows)
        for old, new in zip(records(indices, rows), records(indices, fresh), strict=True):
            if old != new:
                index = old["index"]
                if players := unrepeatable(*stored.experiment.locate(index), Budget()):
                    raise PodarkiError("player-unrepeatable", players=players, index=index)
                raise PodarkiError("run-other-answers", name=stored.entry.name, index=index)
        if indices.stop >= _REPLAYED_GAMES or clock.now() - began > _REPLAY_SECONDS:
            return


def _play_sitting(
    store: Store, sitting: Sitting, workers: Workers, progress: Progress | None
) -> None:
    experiment, goal, tally = sitting.run.experiment, sitting.run.goal, sitting.run.tally
    planned, missing = sitting.run.entry.planned or 0, sitting.missing
    unsaved: list[Chunk] = []
    saved_at = time.monotonic()

    def save(finished: bool = False) -> None:
        nonlocal unsaved, saved_at
        # Handed over first: Ctrl-C just after the commit must not have them saved again.
        chunks, unsaved = unsaved, []
        store.add_chunks(sitting, chunks, planned, finished)
        saved_at = time.monotonic()

    try:
        while missing:
            for chunks in workers.play(missing):
                unsaved += chunks
                _merge_chunks(chunks, tally, planned, progress)
                if unsaved and time.monotonic() - saved_at >= _COMMIT_SECONDS:
                    save()
            planned = goal.next_stage(experiment, tally)
            missing = [range(tally.games, planned)] if planned > tally.games else []
            # A stage is planned only after all the games before it are safe.
            save(finished=not missing)
    finally:
        if unsaved:
            # Whatever stopped the run is the error to report.
            with suppress(PodarkiError):
                save()


def _merge_chunks(
    chunks: list[Chunk], tally: Tally, planned: int, progress: Progress | None
) -> None:
    for chunk in chunks:
        tally.merge(chunk.tally)
    if progress is not None:
        progress(tally, planned)
