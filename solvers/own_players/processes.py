"""Python players hold the GIL, so each thread hands its games to a process of its own.

These are plain children on pipes. Unlike a pool of `multiprocessing`, they do not run the user's
script again, are killed in the middle of an endless loop, and do not outlive a killed parent.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout, suppress
from queue import Empty, SimpleQueue
from typing import IO, Any, Generic, TypeVar, cast

from podarki.solvers.budget import Budget
from podarki.solvers.own_players.player import OwnPlayer
from podarki.solvers.records import PodarkiError

Task = TypeVar("Task")
Result = TypeVar("Result")

_POLL_SECONDS = 0.05
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


@contextmanager
def running_players(players: Iterable[OwnPlayer]) -> Iterator[None]:
    """Loads them. What those given by name print goes to standard error, away from any JSON."""
    players = list(players)
    by_name = any(player.given is None for player in players)
    with redirect_stdout(sys.stderr) if by_name else nullcontext():
        for player in players:
            player.load()
        yield


@contextmanager
def on_all_cores(
    job: Callable[[Task, Budget], Result], players: Iterable[OwnPlayer], jobs: int, budget: Budget
) -> Iterator[Callable[[Task], Result | None]]:
    """The job, for `jobs` threads to call. It gives None if the budget ended it in a process."""
    players = list(players)
    with running_players(players):
        if jobs == 1 or not players:
            yield lambda task: job(task, budget)
            return
        pool = _Pool[Task, Result](pickled(job, players), players, budget)
        try:
            yield pool.call
        finally:
            pool.close()


def pickled(value: object, players: Iterable[OwnPlayer]) -> bytes:
    """A value that holds these players, for another process."""
    import cloudpickle

    try:
        return cast(bytes, cloudpickle.dumps(value))
    except Exception as error:
        raise _not_portable(players, error) from error


def _not_portable(players: Iterable[OwnPlayer], error: BaseException) -> PodarkiError:
    return PodarkiError("player-not-portable", players=_names(players), error=repr(error)[:300])


def _names(players: Iterable[OwnPlayer]) -> list[str]:
    return sorted(set(map(str, players)))


class _Pool(Generic[Task, Result]):
    def __init__(self, job: bytes, players: list[OwnPlayer], budget: Budget) -> None:
        self._job, self._players, self._budget = job, players, budget
        self._idle: SimpleQueue[subprocess.Popen[bytes]] = SimpleQueue()
        self._children: list[subprocess.Popen[bytes]] = []
        self._closed, self._lock = threading.Event(), threading.Lock()
        threading.Thread(target=self._close_when_stopped, daemon=True).start()

    def call(self, task: Task) -> Result | None:
        child, messages = None, list[Any]([task])
        with suppress(Empty):
            child = self._idle.get_nowait()
        if child is None:
            messages[:0] = [(sys.path, self._job)]
            if (child := self._start()) is None:
                return None
        try:
            for message in messages:
                _send(message, cast(IO[bytes], child.stdin))
            result, error = pickle.load(cast(IO[bytes], child.stdout))
        except (OSError, ValueError, EOFError, pickle.UnpicklingError):
            if self._closed.is_set():
                return None
            names = _names(self._players)
            raise PodarkiError("player-died", players=names, status=child.wait()) from None
        self._idle.put(child)
        if isinstance(error, pickle.UnpicklingError):
            raise _not_portable(self._players, error)
        if error is not None:
            raise error
        return cast(Result, result)

    def close(self) -> None:
        with self._lock:
            self._closed.set()
            while self._children:
                child = self._children.pop()
                child.kill()
                child.wait()
                for pipe in child.stdin, child.stdout:
                    with suppress(OSError):
                        cast(IO[bytes], pipe).close()

    def _start(self) -> subprocess.Popen[bytes] | None:
        with self._lock:
            if self._closed.is_set():
                return None
            child = subprocess.Popen(
                [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=_ONE_THREAD | os.environ,
                start_new_session=True,  # Ctrl-C is for the parent to hear.
            )
            self._children.append(child)
            return child

    def _close_when_stopped(self) -> None:
        while not self._closed.wait(_POLL_SECONDS):
            if self._budget.stopped:
                self.close()


def _send(message: object, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def serve() -> None:
    """A child's life: it is sent the job and then tasks, and ends with its parent's pipe."""
    requests, replies = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    inbox: SimpleQueue[Any] = SimpleQueue()

    def listen() -> None:
        try:
            while True:
                inbox.put(pickle.load(requests))
        finally:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    sys.path[:], job = inbox.get()
    work = None
    while True:
        task, result, error = inbox.get(), None, None
        try:
            work = work or _unpickled(job)
            result = work(task, Budget())
        except Exception as raised:
            error = raised
        with suppress(OSError):
            _send((result, error), replies)


def _unpickled(job: bytes) -> Callable[[Any, Budget], Any]:
    try:
        return cast(Callable[[Any, Budget], Any], pickle.loads(job))
    except Exception as error:
        raise pickle.UnpicklingError(str(error)) from None
