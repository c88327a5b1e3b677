"""Workers on other machines, through a Dask scheduler."""

import importlib
import logging
import time
from concurrent.futures import CancelledError, Future
from functools import partial
from importlib import metadata

from distributed import Client, KilledWorker

from podarki.analysis.execution.workers import Chunk, Workers, play_chunk
from podarki.analysis.experiment import Experiment, Json, load_experiment
from podarki.analysis.installation import product_version
from podarki.solvers.budget import Budget
from podarki.solvers.records import PodarkiError

TIMEOUT_SECONDS = 10.0
"""How long to wait for a scheduler, or for any worker: enough for a nanny to restart one."""

_POLL_SECONDS = 1.0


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


class Cluster(Workers):
    # Dask spends up to 14 ms on a task.
    chunk_seconds = 1.0

    def __init__(self, experiment: Experiment, address: str) -> None:
        self._experiment = experiment
        self._address = address
        # Whatever goes wrong is raised as a record; Dask would log a traceback as well.
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        if not address.strip():
            raise PodarkiError("scheduler-unreachable", address=address)
        try:
            self._client = Client(address, timeout=TIMEOUT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError, TypeError) as error:
            raise PodarkiError("scheduler-unreachable", address=address) from error
        self._executor = self._client.get_executor(pure=False)  # type: ignore[no-untyped-call]
        self._threads = 0
        self._counted = 0.0
        self._empty_counts = 0
        try:
            while not self._count_threads():
                time.sleep(_POLL_SECONDS)
            self._refuse_other_versions()
        except BaseException:
            self.close()
            raise

    def _refuse_other_versions(self) -> None:
        # By the standard library's function, which a worker without Podarki can answer too.
        versions = self._client.run(metadata.version, "podarki", on_error="return")
        for worker, theirs in versions.items():
            if isinstance(theirs, ImportError):
                raise PodarkiError("worker-not-installed", worker=worker)
            if isinstance(theirs, str) and theirs != product_version():
                raise PodarkiError("worker-version", theirs=theirs, ours=product_version())

    def _count_threads(self) -> int:
        try:
            if self._client.status != "running":
                raise ConnectionError
            self._threads = sum(self._client.nthreads().values())  # type: ignore[no-untyped-call]
        except (OSError, AttributeError, RuntimeError) as error:
            raise PodarkiError("scheduler-lost", address=self._address) from error
        self._counted = time.monotonic()
        # Dask itself would wait for a worker for ever.
        self._empty_counts = 0 if self._threads else self._empty_counts + 1
        if self._empty_counts * _POLL_SECONDS > TIMEOUT_SECONDS:
            raise PodarkiError("no-workers", address=self._address)
        return self._threads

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
        self._client.close()  # type: ignore[no-untyped-call]
