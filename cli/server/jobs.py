"""One piece of a table's work, on a thread of its own, so that it blocks no other table."""

import logging
import secrets
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from podarki.cli.language import _, writing_for_page
from podarki.cli.messages import words
from podarki.cli.searching import Limits, supervisor
from podarki.cli.table.messages import error_view
from podarki.cli.table.page import View
from podarki.cli.table.sitting import UnconfirmedError
from podarki.solvers.budget import Budget
from podarki.solvers.kernels import clock
from podarki.solvers.records import InvalidError, PodarkiError, Record

MOST_SEARCHES = 4
"""At all the tables together. Each may take a gigabyte."""
_UNWINDING_SECONDS = 0.05

searches = threading.BoundedSemaphore(MOST_SEARCHES)


class Job:
    def __init__(
        self,
        work: Callable[[], View | None],
        language: str,
        after: Sequence["Job"],
        *,
        is_report: bool,
    ) -> None:
        self.ticket, self.is_report = secrets.token_hex(8), is_report
        self.done = threading.Event()
        self.outcome: View = {}
        """For the one who asked: `blocks` and `data`, or `caution`, or `error`."""
        self.stopped = False
        self._began = time.monotonic()
        self._budget: Budget | None = None
        self._progress: Record | None = None
        threading.Thread(target=self._run, args=(work, language, after), daemon=True).start()

    def stop(self) -> None:
        self.stopped = True
        if (budget := self._budget) is not None:
            budget.stop()

    def progress(self) -> View:
        if clock.in_progress():
            text = _("Compiling for this computer. It is done once; later runs start at once.")
        else:
            text = words(self._progress) if self._progress else _("thinking")
        return {
            "text": text,
            "seconds": int(time.monotonic() - self._began),
            "report": self.is_report,
        }

    def _run(self, work: Callable[[], View | None], language: str, after: Sequence["Job"]) -> None:
        for earlier in after:
            # A stopped report changes nothing, and may be caught in the compiler for a minute.
            earlier.done.wait(_UNWINDING_SECONDS if earlier.is_report else None)
        supervisor.set(self._search)
        with writing_for_page(language) as page:
            try:
                if not (self.is_report and self.stopped):
                    self.outcome = {"data": work(), "blocks": page.blocks}
            except UnconfirmedError as error:
                self.outcome = {"caution": error.reason.fields["text"]}
            except PodarkiError as error:
                self.outcome = error_view(error.reason)
            except KeyboardInterrupt:  # How a stopped search unwinds.
                self.outcome = {}
            except Exception:
                logging.exception("A table failed")
                self.outcome = error_view(InvalidError("server-fault").reason)
            finally:
                self.done.set()

    @contextmanager
    def _search(self, limits: Limits) -> Iterator[Budget]:
        if not searches.acquire(blocking=False):
            raise InvalidError("too-many-searches")
        try:
            self._budget = Budget(
                seconds=limits.seconds,
                nodes=limits.nodes,
                memory_mb=limits.memory_mb,
                progress=self._note,
            )
            if self.stopped:
                self._budget.stop()
            yield self._budget
        finally:
            self._budget = self._progress = None
            searches.release()

    def _note(self, progress: Record) -> None:
        self._progress = progress
