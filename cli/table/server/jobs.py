"""The work that phones ask for. Each piece has a thread, so it holds up no other.

A phone gives its request an id, and sends it again until the outcome comes. So waiting, a lost
answer and a double tap are all one case: a request that is known gets its first job again.
"""

import contextvars
import logging
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any

from podarki.cli.document import CutShort
from podarki.cli.language import _
from podarki.cli.messages import words, words_of_json
from podarki.cli.render.page import page_blocks
from podarki.cli.searching import Limits, supervisor
from podarki.cli.table.face import View
from podarki.cli.table.saves import InUseError, NotSavedError
from podarki.solvers.budget import Budget
from podarki.solvers.kernels import clock
from podarki.solvers.records import InvalidError, PodarkiError, Record

MOST_SEARCHES = 4
"""At all the tables together. Each may take a gigabyte, so the others wait."""
_MOST_UNFINISHED = 32
_REMEMBERED = 128
_PATIENCE_SECONDS = 0.3

searches = threading.BoundedSemaphore(MOST_SEARCHES)

Work = Callable[["Job"], Iterator[View]]
"""It yields its outcome, and may then go on, as the computer does after a person's step."""


class RequestError(InvalidError):
    """A refusal with an HTTP status of its own."""

    def __init__(self, status: int, code: str, /, **fields: Any) -> None:
        super().__init__(code, **fields)
        self.status = status


def refusal(error: PodarkiError) -> View:
    if isinstance(error, InUseError):
        text = _("This game is open in the terminal. Leave it there to play here.")
    elif isinstance(error, NotSavedError):
        text = _("The computer cannot save the game, so this step was not made. Try it again.")
    elif "path" in error.reason.fields:  # A damaged line might show the face-down cards.
        text = _("This saved game cannot be read. The terminal will tell why.")
    else:
        text = words_of_json(error.reason.as_json(), just_typed=True)
    return {"error": text, "code": error.reason.code}


class Job:
    """It runs in the language of its request, and supervises the searches that it makes."""

    def __init__(self, work: Work) -> None:
        self.done = threading.Event()
        self.outcome: View | None = None
        self.stopped = self.cut_short = False
        self._began = time.monotonic()
        self._budget: Budget | None = None
        self._progress: Record | None = None
        run = contextvars.copy_context().run
        threading.Thread(target=run, args=(self._run, work), daemon=True).start()

    def stop(self) -> None:
        self.stopped = True
        if (budget := self._budget) is not None:
            budget.stop()

    def report(self) -> View:
        """Its outcome, after a short wait for it; or else its progress."""
        self.done.wait(_PATIENCE_SECONDS)
        return {"progress": self.progress()} if self.outcome is None else {"outcome": self.outcome}

    def progress(self) -> View:
        if clock.in_progress():
            text = _("Compiling for this computer. It is done once; later runs start at once.")
        else:
            text = words(self._progress) if self._progress else _("thinking")
        return {"text": text, "seconds": int(time.monotonic() - self._began)}

    def _run(self, work: Work) -> None:
        supervisor.set(self._search)
        failure: View = {}
        try:
            for outcome in work(self):
                self.outcome = outcome
        except PodarkiError as error:
            failure = refusal(error)
        except KeyboardInterrupt:  # How a stopped search unwinds.
            failure = {"blocks": page_blocks([CutShort(_("Stopped, with no answer."))])}
        except Exception:
            logging.exception("A table failed")
            failure = refusal(InvalidError("server-fault"))
        finally:
            if self.outcome is None:  # A step that was answered stands, whatever came after it.
                self.outcome = failure
            self.done.set()

    @contextmanager
    def _search(self, limits: Limits) -> Iterator[Budget]:
        while not searches.acquire(timeout=_PATIENCE_SECONDS):
            if self.stopped:
                raise KeyboardInterrupt
        try:
            self._budget = budget = limits.budget(self._note)
            if self.stopped:
                budget.stop()
            yield budget
            self.cut_short |= budget.interrupted
        finally:
            self._budget = self._progress = None
            searches.release()

    def _note(self, progress: Record) -> None:
        self._progress = progress


class Jobs:
    def __init__(self) -> None:
        self._jobs: dict[Hashable, Job] = {}
        self._lock = threading.Lock()

    def job(self, key: Hashable, work: Work) -> Job:
        with self._lock:
            if key not in self._jobs:
                finished = [known for known, job in self._jobs.items() if job.done.is_set()]
                if len(self._jobs) - len(finished) >= _MOST_UNFINISHED:
                    raise RequestError(429, "too-many-searches")
                for oldest in finished[:-_REMEMBERED]:
                    del self._jobs[oldest]
                self._jobs[key] = Job(work)
            return self._jobs[key]
