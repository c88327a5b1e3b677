"""Workers on other machines, through a Dask scheduler."""

import importlib
import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from functools import partial
from importlib import metadata
from typing import Any, NamedTuple

from distributed import Client, KilledWorker

from podarki.analysis.execution.workers import Chunk, Workers, play_chunk
from podarki.analysis.experiment import Experiment, Json, load_experiment
from podarki.analysis.installation import product_version
from podarki.solvers.budget import Budget
from podarki.solvers.records import PodarkiError

TIMEOUT_SECONDS = 10.0
"""How long to wait for a scheduler, or for any worker: enough for a nanny to restart one."""

SILENT_SECONDS = 7.0
"""After this a process counts as frozen. With a poll before and the closing, a run ends in 10 s."""

_POLL_SECONDS = 1.0
_VERSION_SECONDS = 3.0
_CLOSING_SECONDS = 1.0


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
    return play_chunk(experiment, indices, keep_rows, Budget())


def _connect(address: str) -> Client:
    """On a thread, for Dask's own timeout does not cover the greeting of a frozen scheduler."""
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

    def __init__(self, experiment: Experiment, address: str) -> None:
        self._experiment = experiment
        self._address = address
        # Whatever goes wrong is raised as a record; Dask would log a traceback as well.
        for logger in ("distributed", "tornado.application"):
            logging.getLogger(logger).setLevel(logging.CRITICAL)
        if not address.strip():
            raise PodarkiError("scheduler-unreachable", address=address)
        try:
            self._client = _connect(address)
        except (OSError, ValueError, TypeError) as error:
            raise PodarkiError("scheduler-unreachable", address=address) from error
        self._executor = self._client.get_executor(pure=False)  # type: ignore[no-untyped-call]
        self._threads = 0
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
                raise PodarkiError("worker-not-installed", worker=worker)
            if isinstance(theirs, str) and theirs != product_version():
                raise PodarkiError("worker-version", theirs=theirs, ours=product_version())

    def _count_threads(self) -> int:
        try:
            if self._client.status != "running":
                raise ConnectionError
            self._threads = self._answering_threads()
        except (OSError, AttributeError, RuntimeError) as error:
            raise PodarkiError("scheduler-lost", address=self._address) from error
        self._counted = time.monotonic()
        # Dask itself would wait for a worker for ever.
        self._empty_counts = 0 if self._threads else self._empty_counts + 1
        if self._empty_counts * _POLL_SECONDS > TIMEOUT_SECONDS:
            raise PodarkiError("no-workers", address=self._address)
        return self._threads

    def _answering_threads(self) -> int:
        """Has a frozen worker's games played by the others. Dask would wait five minutes for it."""
        scheduler: Any = self._client.scheduler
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
            raise PodarkiError("no-workers", address=self._address)
        for address in frozen:
            drop = partial(scheduler.unregister, address=address, stimulus_id="frozen", close=False)
            self._within(SILENT_SECONDS, drop)
        return sum(
            worker["nthreads"] for address, worker in workers.items() if address not in frozen
        )

    def _within(self, seconds: float, request: Callable[[], Any]) -> Any:
        """The answer, or `TimeoutError`: a frozen process keeps its connections open."""
        return self._client.sync(request, callback_timeout=seconds)  # type: ignore[no-untyped-call]

    def threads(self) -> int:
        if time.monotonic() - self._counted >= _POLL_SECONDS:
            self._count_threads()
        return max(self._threads, 1)

    def submit(self, indices: range, keep_rows: bool) -> Future[Chunk]:
        part = self._experiment.narrowed(indices)
        task = (type(part).__module__, part.kind, part.as_json(), _full_version(part))
        try:
            future: Future[Chunk] = self._executor.submit(
                partial(_play_remotely, *task, indices, keep_rows)
            )
        except Exception as error:
            raise PodarkiError("scheduler-lost", address=self._address) from error
        return future

    def collect(self, future: Future[Chunk]) -> Chunk:
        try:
            answer: Chunk | str = future.result()
        except KilledWorker as error:
            raise PodarkiError("workers-keep-dying") from error
        except (CancelledError, ConnectionError) as error:
            raise PodarkiError("scheduler-lost", address=self._address) from error
        except Exception as error:
            if isinstance(error, PodarkiError) and error.reason.code.startswith("player-"):
                raise
            raise PodarkiError("worker-failed", detail=repr(error)) from error
        if isinstance(answer, str):
            raise PodarkiError(
                "worker-version", theirs=answer, ours=_full_version(self._experiment)
            )
        return answer

    def close(self) -> None:
        with suppress(TimeoutError):
            self._client.close(timeout=_CLOSING_SECONDS)  # type: ignore[no-untyped-call]
