"""Who plays a run's games: threads here, or other machines through a Dask scheduler."""

import importlib
import logging
import math
import threading
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from importlib import metadata
from typing import Any, ClassVar, NamedTuple

from podarki.analysis.database import pack
from podarki.analysis.experiment import Experiment, Json, load_experiment
from podarki.analysis.installation import needs_extra, product_version
from podarki.analysis.tally import Tally
from podarki.solvers.budget import Budget, thread_count
from podarki.solvers.kernels import clock
from podarki.solvers.plugins import on_all_cores, own_players_in, pickled
from podarki.solvers.records import PodarkiError

TIMEOUT_SECONDS = 10.0
"""How long to wait for a scheduler, or for any worker: enough for a nanny to restart one."""

SILENT_SECONDS = 7.0
"""After this a process counts as frozen. With a poll before and the closing, a run ends in 10 s."""

# Keeps memory flat, here and in an export, however cheap the games.
_LARGEST_CHUNK = 1 << 15
# Each cell is set up anew for each chunk, which must leave time for more than that.
_CELL_SECONDS, _LONGEST_CHUNK_SECONDS = 0.125, 2.0
_WAIT_SECONDS = 0.1
_POLL_SECONDS = 1.0
_VERSION_SECONDS = 3.0
_CLOSING_SECONDS = 1.0


@dataclass(frozen=True)
class Chunk:
    """A range of games, played."""

    indices: range
    tally: Tally
    packed_rows: bytes
    seconds: float


def play_chunk(experiment: Experiment, indices: range, budget: Budget, keep_rows: bool) -> Chunk:
    began = clock.now()
    rows = experiment.play(indices, budget)
    if budget.spent():
        raise CancelledError
    tally = experiment.tally(indices, rows)
    return Chunk(indices, tally, pack(rows) if keep_rows else b"", clock.now() - began)


class Workers(ABC):
    """Plays one experiment in chunks that take a steady time. Closing abandons those in hand."""

    chunk_seconds: ClassVar[float]
    """How long a chunk should take: well under the 5 s of work that a crash may cost."""

    def __init__(self, experiment: Experiment) -> None:
        self._experiment = experiment
        self._recent_games = self._recent_seconds = 0.0

    @abstractmethod
    def _threads(self) -> int:
        """How many chunks can be played at once, now. Raises if none ever will be."""

    @abstractmethod
    def _submit(self, indices: range) -> Future[Any]: ...

    @abstractmethod
    def _collect(self, future: Future[Any]) -> Chunk: ...

    @abstractmethod
    def close(self) -> None: ...

    def play(self, ranges: Iterable[range]) -> Iterator[list[Chunk]]:
        """The chunks as they finish, in any order. While none does, an empty list now and then."""
        waiting = deque(indices for indices in ranges if indices)
        pending: set[Future[Any]] = set()
        while waiting or pending:
            # One chunk waits for each thread, so that none is idle during a commit.
            supply = 2 * self._threads()
            while waiting and len(pending) < supply:
                size = self._chunk_size(sum(map(len, waiting)), supply)
                indices = waiting.popleft()
                if len(indices) > size:
                    waiting.appendleft(indices[size:])
                pending.add(self._submit(indices[:size]))
            done, pending = wait(pending, _WAIT_SECONDS, FIRST_COMPLETED)
            chunks = [self._collect(future) for future in done]
            for chunk in chunks:
                # A fading average: it forgets the loading of the kernels, but not one slow game.
                self._recent_games = 0.75 * self._recent_games + len(chunk.indices)
                self._recent_seconds = 0.75 * self._recent_seconds + chunk.seconds
            yield chunks

    def play_whole(self, indices: range) -> Chunk:
        future = self._submit(indices)
        while not wait([future], _WAIT_SECONDS).done:
            self._threads()
        return self._collect(future)

    def _chunk_size(self, games_left: int, supply: int) -> int:
        for_cells = min(_CELL_SECONDS * self._experiment.cell_count, _LONGEST_CHUNK_SECONDS)
        seconds, group_size = max(self.chunk_seconds, for_cells), self._experiment.group_size
        timely = seconds * self._recent_games / max(self._recent_seconds, 1e-9)
        # A few quick games say little about many; and towards the end chunks shrink, so that the
        # threads finish together.
        trusted = 2 * self._recent_games
        fair = max(games_left / supply, timely / 16)
        groups = math.floor(min(timely, trusted, fair, _LARGEST_CHUNK) / group_size)
        return max(1, groups) * group_size


class Threads(Workers):
    """The kernels release the GIL, so threads fill the cores, and share one compiled copy.

    With a player of one's own, each thread waits for a process instead.
    """

    chunk_seconds = 0.25

    def __init__(self, experiment: Experiment, jobs: int, budget: Budget, keep_rows: bool) -> None:
        """Once `budget` is spent, playing raises `CancelledError`."""
        super().__init__(experiment)
        self._jobs, self._budget, self._closing = jobs, budget.child(), ExitStack()
        job, players = partial(play_chunk, experiment, keep_rows=keep_rows), experiment.settings()
        self._play = self._closing.enter_context(on_all_cores(job, players, jobs, self._budget))
        self._pool = ThreadPoolExecutor(jobs)

    def _threads(self) -> int:
        return self._jobs

    def _submit(self, indices: range) -> Future[Chunk | None]:
        return self._pool.submit(self._play, indices)

    def _collect(self, future: Future[Chunk | None]) -> Chunk:
        if (chunk := future.result()) is None:
            raise CancelledError
        return chunk

    def close(self) -> None:
        self._budget.stop()
        self._pool.shutdown(wait=False, cancel_futures=True)
        self._closing.close()


class ClusterError(PodarkiError):
    """The scheduler or a worker failed."""


def _full_version(experiment: Experiment) -> str:
    return f"{product_version()} (r{experiment.revision})"


def _play_remotely(
    module: str, kind: str, settings: Json, version: str, indices: range, keep_rows: bool
) -> Chunk | str:
    """The chunk, or this worker's own version if it differs: it may have joined at any time."""
    if not version.startswith(f"{product_version()} "):
        return product_version()
    importlib.import_module(module)
    experiment = load_experiment(kind, settings)
    if _full_version(experiment) != version:
        return _full_version(experiment)
    return play_chunk(experiment, indices, Budget(), keep_rows)


def _connect(address: str) -> Any:
    """On a thread, for Dask's own timeout does not cover the greeting of a frozen scheduler."""
    with needs_extra("dask"):
        from distributed import Client

    connected: Future[Client] = Future()

    def connect() -> None:
        try:
            client = Client(address, timeout=TIMEOUT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
        except Exception as error:
            connected.set_exception(error)
        else:
            connected.set_result(client)

    threading.Thread(target=connect, daemon=True).start()
    return connected.result(SILENT_SECONDS)


class _Heartbeat(NamedTuple):
    time: float
    """By the scheduler's clock, which may differ from ours."""
    polls_since: int


class Cluster(Workers):
    # Dask spends up to 14 ms on a task.
    chunk_seconds = 1.0

    def __init__(self, experiment: Experiment, address: str, keep_rows: bool) -> None:
        super().__init__(experiment)
        self._address, self._keep_rows = address, keep_rows
        # Whatever goes wrong is raised as a record; Dask would log a traceback as well.
        for logger in ("distributed", "tornado.application"):
            logging.getLogger(logger).setLevel(logging.CRITICAL)
        if not address.strip():
            raise ClusterError("scheduler-unreachable", address=address)
        try:
            self._client = _connect(address)
        except (OSError, ValueError, TypeError) as error:
            raise ClusterError("scheduler-unreachable", address=address) from error
        self._executor = self._client.get_executor(pure=False)
        self._answering = 0
        self._counted = 0.0
        self._empty_counts = 0
        self._heartbeats: dict[str, _Heartbeat] = {}
        try:
            while not self._count_threads():
                time.sleep(_POLL_SECONDS)
            self._refuse_other_versions()
        except BaseException:
            self.close()
            raise

    def _refuse_other_versions(self) -> None:
        # By the standard library's function, which a worker without Podarki can answer too.
        ask = partial(self._client.run, metadata.version, "podarki", on_error="return")
        try:
            versions = self._within(_VERSION_SECONDS, ask)
        except OSError:
            return  # A worker is slow or frozen. Each chunk's version is checked too.
        for worker, theirs in versions.items():
            if isinstance(theirs, ImportError):
                raise ClusterError("worker-not-installed", worker=worker)
            if isinstance(theirs, str) and theirs != product_version():
                raise ClusterError("worker-version", theirs=theirs, ours=product_version())

    def _count_threads(self) -> int:
        try:
            if self._client.status != "running":
                raise ConnectionError
            self._answering = self._answering_threads()
        except (OSError, AttributeError, RuntimeError) as error:
            raise ClusterError("scheduler-lost", address=self._address) from error
        self._counted = time.monotonic()
        # Dask itself would wait for a worker for ever.
        self._empty_counts = 0 if self._answering else self._empty_counts + 1
        if self._empty_counts * _POLL_SECONDS > TIMEOUT_SECONDS:
            raise ClusterError("no-workers", address=self._address)
        return self._answering

    def _answering_threads(self) -> int:
        """Has a frozen worker's games played by the others. Dask would wait five minutes for it."""
        scheduler = self._client.scheduler
        workers = self._within(SILENT_SECONDS, scheduler.identity)["workers"]
        earlier, self._heartbeats = self._heartbeats, {}
        frozen = []
        for address, worker in workers.items():
            last = earlier.get(address)
            polls = last.polls_since + 1 if last and last.time == worker["last_seen"] else 0
            self._heartbeats[address] = _Heartbeat(worker["last_seen"], polls)
            if polls * _POLL_SECONDS >= SILENT_SECONDS:
                frozen.append(address)
        if frozen and len(frozen) == len(workers):
            raise ClusterError("no-workers", address=self._address)
        for address in frozen:
            drop = partial(scheduler.unregister, address=address, stimulus_id="frozen", close=False)
            self._within(SILENT_SECONDS, drop)
        return sum(
            worker["nthreads"] for address, worker in workers.items() if address not in frozen
        )

    def _within(self, seconds: float, request: Callable[[], Any]) -> Any:
        """The answer, or `TimeoutError`: a frozen process keeps its connections open."""
        return self._client.sync(request, callback_timeout=seconds)

    def _threads(self) -> int:
        if time.monotonic() - self._counted >= _POLL_SECONDS:
            self._count_threads()
        return max(self._answering, 1)

    def _submit(self, indices: range) -> Any:
        part = self._experiment.narrowed(indices)
        settings = part.as_json() | part.settings()  # With the players themselves, not their names.
        task = (type(part).__module__, part.kind, settings, _full_version(part))
        try:
            return self._executor.submit(partial(_play_remotely, *task, indices, self._keep_rows))
        except Exception as error:
            raise ClusterError("scheduler-lost", address=self._address) from error

    def _collect(self, future: Future[Chunk | str]) -> Chunk:
        from distributed import KilledWorker

        try:
            answer = future.result()
        except KilledWorker as error:
            raise ClusterError("workers-keep-dying") from error
        except (CancelledError, ConnectionError) as error:
            raise ClusterError("scheduler-lost", address=self._address) from error
        except PodarkiError:
            raise
        except Exception as error:
            raise ClusterError("worker-failed", detail=repr(error)) from error
        if isinstance(answer, str):
            ours = _full_version(self._experiment)
            raise ClusterError("worker-version", theirs=answer, ours=ours)
        return answer

    def close(self) -> None:
        with suppress(TimeoutError):
            self._client.close(timeout=_CLOSING_SECONDS)


def make_workers(
    experiment: Experiment,
    jobs: int | None,
    scheduler: str | None,
    budget: Budget | None = None,
    keep_rows: bool = True,
) -> Workers:
    """The workers of the Dask scheduler at this address, or else `jobs` threads."""
    if scheduler is None:
        return Threads(experiment, thread_count(jobs), budget or Budget(), keep_rows)
    for player in own_players_in(experiment.settings()):
        player.load(budget)
        pickled(player, player)  # Dask would blame the connection for one that cannot be sent.
    return Cluster(experiment, scheduler, keep_rows)
