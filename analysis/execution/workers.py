"""Who plays a run's games: threads here, or the machines of `cluster`."""

from abc import ABC, abstractmethod
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import ClassVar, Self

from podarki.analysis.experiment import Experiment
from podarki.analysis.installation import needs_extra
from podarki.analysis.storage.packing import pack
from podarki.analysis.tally import Tally
from podarki.solvers.budget import Budget, thread_count
from podarki.solvers.kernels import clock


@dataclass(frozen=True)
class Chunk:
    """A range of games, played."""

    indices: range
    tally: Tally
    packed_rows: bytes
    seconds: float


def play_chunk(experiment: Experiment, indices: range, keep_rows: bool, budget: Budget) -> Chunk:
    began = clock.now()
    rows = experiment.play(indices, budget)
    if budget.spent():
        raise CancelledError
    tally = experiment.tally(indices, rows)
    return Chunk(indices, tally, pack(rows) if keep_rows else b"", clock.now() - began)


class Workers(ABC):
    """Plays chunks of one experiment. Leaving its `with` block abandons those in hand."""

    chunk_seconds: ClassVar[float]
    """How long a chunk should take: well under the 5 s of work that a crash may cost."""

    @abstractmethod
    def threads(self) -> int:
        """How many chunks can be played at once, now. Raises if none ever will be."""

    @abstractmethod
    def submit(self, indices: range, keep_rows: bool) -> Future[Chunk]: ...

    def collect(self, future: Future[Chunk]) -> Chunk:
        return future.result()

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Threads(Workers):
    """The kernels release the GIL, so threads fill the cores, and share one compiled copy."""

    chunk_seconds = 0.25

    def __init__(self, experiment: Experiment, jobs: int | None = None) -> None:
        self._experiment = experiment
        self._jobs = thread_count(jobs)
        self._budget = Budget()
        self._pool = ThreadPoolExecutor(self._jobs)

    def threads(self) -> int:
        return self._jobs

    def submit(self, indices: range, keep_rows: bool) -> Future[Chunk]:
        return self._pool.submit(play_chunk, self._experiment, indices, keep_rows, self._budget)

    def close(self) -> None:
        self._budget.stop()
        self._pool.shutdown(wait=False, cancel_futures=True)


def make_workers(
    experiment: Experiment, jobs: int | None = None, scheduler: str | None = None
) -> Workers:
    """The workers of the Dask scheduler at this address, or else `jobs` threads."""
    if scheduler is None:
        return Threads(experiment, jobs)
    with needs_extra("dask"):
        from podarki.analysis.execution.cluster import Cluster
    return Cluster(experiment, scheduler)
