"""Plays an experiment to its goal, in chunks, with or without a store."""

import math
import shlex
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from contextlib import suppress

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

# Keeps memory flat, here and in an export, however cheap the games.
_LARGEST_CHUNK = 1 << 15
# Each cell is set up anew for each chunk, which must leave time for more than that.
_CELL_SECONDS, _LONGEST_CHUNK_SECONDS = 0.125, 2.0
_POLL_SECONDS = 0.1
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
    with make_workers(experiment, jobs, scheduler, budget) as workers, suppress(CancelledError):
        dispatcher = _Dispatcher(workers, experiment, keep_rows=False)
        while (planned := goal.next_stage(experiment, tally)) > tally.games:
            for chunks in _in_order(dispatcher, range(tally.games, planned)):
                _merge_chunks(chunks, tally, planned, progress)
                if budget is not None and budget.spent():
                    return tally
    return tally


def _in_order(dispatcher: "_Dispatcher", indices: range) -> Iterator[list[Chunk]]:
    waiting: dict[int, Chunk] = {}
    start = indices.start
    for chunks in dispatcher.play([indices]):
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
    with make_workers(experiment, jobs, scheduler) as workers:
        name = store.add_run(experiment, goal, name, command)
        if named is not None:
            named(name)
        _play_sitting(store, store.begin_sitting(name), workers, progress)
    return store.run(name)


def resume(
    store: Store,
    name: str,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    trust_players: bool = False,
) -> Run:
    """Finish a stored run, unless today's solver would answer differently.

    A player of one's own is code that the store names, so it runs only with `trust_players`.
    """
    stored = store.run(name)
    load_if_trusted(stored.experiment.settings(), trust_players)
    if stored.entry.finished:
        return stored
    return _go_on(store, stored, None, jobs, scheduler, progress)


def extend(
    store: Store,
    name: str,
    games: int,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    trust_players: bool = False,
) -> Run:
    """Play on until a stored run has `games` games, in each cell, or until its test decides."""
    stored = store.run(name)
    load_if_trusted(stored.experiment.settings(), trust_players)
    goal = Goal(games, sprt=stored.goal.sprt)
    if games > (most := stored.experiment.most_games):
        raise InvalidError("extend-too-many", name=name, n=most)
    if stored.entry.finished and goal.last_stage(stored.experiment) == stored.tally.games:
        return stored
    if goal.sprt is not None and stored.summary()["sprt"]["decision"]:
        raise InvalidError("extend-decided", name=name)
    return _go_on(store, stored, goal, jobs, scheduler, progress)


def _with_games(command: str, games: int | None) -> str:
    """The command that makes a run, with this goal in place of its own."""
    if not command.startswith("podarki ") or " --from " in command:
        return command
    words = shlex.split(command)
    for option in ("-n", "--precision"):
        if option in words:
            del words[words.index(option) : words.index(option) + 2]
    return shlex.join([*words, "-n", str(games)])


def _go_on(
    store: Store,
    stored: Run,
    goal: Goal | None,
    jobs: int | None,
    scheduler: str | None,
    progress: Progress | None,
) -> Run:
    name = stored.entry.name
    if stored.revision != stored.experiment.revision:
        raise PodarkiError("run-other-revision", name=name, version=stored.entry.version)
    with make_workers(stored.experiment, jobs, scheduler) as workers:
        _check_by_replay(store, stored, workers)
        if goal is not None:
            store.set_goal(stored, goal, _with_games(stored.entry.command, goal.games))
        _play_sitting(store, store.begin_sitting(name), workers, progress)
    return store.run(name)


def _check_by_replay(store: Store, stored: Run, workers: Workers) -> None:
    """Catches a player that is not repeatable, or a solver changed under the same revision."""
    records, began = stored.experiment.records, clock.now()
    for indices, rows in store.chunks(stored):
        future = workers.submit(indices, keep_rows=True)
        while not wait([future], _POLL_SECONDS).done:
            workers.threads()
        fresh = unpack(workers.collect(future).packed_rows)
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
    planned, missing = sitting.planned, sitting.missing
    dispatcher = _Dispatcher(workers, experiment, keep_rows=True)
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
            for chunks in dispatcher.play(missing):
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


class _Dispatcher:
    """Cuts ranges into chunks that take the workers a steady time, and keeps them supplied."""

    def __init__(self, workers: Workers, experiment: Experiment, *, keep_rows: bool) -> None:
        self._workers = workers
        self._group_size = experiment.group_size
        for_cells = min(_CELL_SECONDS * experiment.cell_count, _LONGEST_CHUNK_SECONDS)
        self._chunk_seconds = max(workers.chunk_seconds, for_cells)
        self._keep_rows = keep_rows
        self._recent_games = 0.0
        self._recent_seconds = 0.0

    def play(self, ranges: Iterable[range]) -> Iterator[list[Chunk]]:
        """The chunks as they finish, in any order. While none does, an empty list now and then."""
        waiting = deque(indices for indices in ranges if indices)
        pending: set[Future[Chunk]] = set()
        while waiting or pending:
            # One chunk waits for each thread, so that none is idle during a commit.
            supply = 2 * self._workers.threads()
            while waiting and len(pending) < supply:
                size = self._chunk_size(sum(map(len, waiting)), supply)
                indices = waiting.popleft()
                if len(indices) > size:
                    waiting.appendleft(indices[size:])
                pending.add(self._workers.submit(indices[:size], self._keep_rows))
            done, pending = wait(pending, _POLL_SECONDS, FIRST_COMPLETED)
            chunks = [self._workers.collect(future) for future in done]
            for chunk in chunks:
                # A fading average: it forgets the loading of the kernels, but not one slow game.
                self._recent_games = 0.75 * self._recent_games + len(chunk.indices)
                self._recent_seconds = 0.75 * self._recent_seconds + chunk.seconds
            yield chunks

    def _chunk_size(self, games_left: int, supply: int) -> int:
        timely = self._chunk_seconds * self._recent_games / max(self._recent_seconds, 1e-9)
        # A few quick games say little about many; and towards the end chunks shrink, so that the
        # threads finish together.
        trusted = 2 * self._recent_games
        fair = max(games_left / supply, timely / 16)
        groups = math.floor(min(timely, trusted, fair, _LARGEST_CHUNK) / self._group_size)
        return max(1, groups) * self._group_size
