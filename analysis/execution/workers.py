"""Who plays a run's games: threads here, or the machines of `cluster`."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import ClassVar, Self, cast

from podarki.analysis.experiment import Experiment
from podarki.analysis.installation import needs_extra
from podarki.analysis.storage.packing import pack
from podarki.analysis.tally import Tally
from podarki.solvers.budget import Budget, thread_count
from podarki.solvers.kernels import clock
from podarki.solvers.own_players.player import own_players_in
from podarki.solvers.own_players.processes import on_all_cores, pickled, running_players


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


def _play_task(experiment: Experiment, task: tuple[range, bool], budget: Budget) -> Chunk:
    return play_chunk(experiment, *task, budget)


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
    """The kernels release the GIL, so threads fill the cores, and share one compiled copy.

    With a player of one's own, each thread waits for a process instead.
    """

    chunk_seconds = 0.25

    def __init__(self, experiment: Experiment, jobs: int | None = None) -> None:
        self._jobs = thread_count(jobs)
        self._budget = Budget()
        self._closing = ExitStack()
        job, players = partial(_play_task, experiment), own_players_in(experiment.settings())
        play = self._closing.enter_context(on_all_cores(job, players, self._jobs, self._budget))
        # It gives None only after `close`.
        self._play = cast(Callable[[tuple[range, bool]], Chunk], play)
        self._pool = ThreadPoolExecutor(self._jobs)

    def threads(self) -> int:
        return self._jobs

    def submit(self, indices: range, keep_rows: bool) -> Future[Chunk]:
        return self._pool.submit(self._play, (indices, keep_rows))

    def close(self) -> None:
        self._budget.stop()
        self._pool.shutdown(wait=False, cancel_futures=True)
        self._closing.close()


def make_workers(
    experiment: Experiment, jobs: int | None = None, scheduler: str | None = None
) -> Workers:
    """The workers of the Dask scheduler at this address, or else `jobs` threads."""
    if scheduler is None:
        return Threads(experiment, jobs)
    with needs_extra("dask"):
        from podarki.analysis.execution.cluster import Cluster
    players = list(own_players_in(experiment.settings()))
    with running_players(players):
        pickled(players, players)  # Dask would blame the connection for one that cannot be sent.
    return Cluster(experiment, scheduler)
