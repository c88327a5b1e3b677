"""The saved games that browsers have open, and their work, which blocks no other table.

The file is the truth. It is read again whenever another sitting has written it, and is locked only
while a step is played, so the terminal and the other language can take turns with an open game.
"""

import contextvars
import hashlib
import logging
import os
import secrets
import threading
import time
import zlib
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from podarki.cli.document import CutShort
from podarki.cli.language import _, current_language
from podarki.cli.messages import words, words_of_json
from podarki.cli.render.page import page_blocks
from podarki.cli.searching import Limits, supervisor
from podarki.cli.table.page import Page, Report, View, page_of
from podarki.cli.table.saves import GameFile, InUseError, NotSavedError, saved_paths
from podarki.cli.table.sitting import Sitting, UnconfirmedError
from podarki.solvers.budget import Budget
from podarki.solvers.kernels import clock
from podarki.solvers.records import InvalidError, PodarkiError, Record

MOST_SEARCHES = 4
"""At all the tables together. Each may take a gigabyte."""
_MOST_OPEN = 64
_MOST_WAITING = 8
_JOBS_REMEMBERED = 16
_LINES_OF_NEWS = 40
_UNWINDING_SECONDS = 0.05

searches = threading.BoundedSemaphore(MOST_SEARCHES)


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
    """One piece of a table's work, on a thread of its own, in the language of its request."""

    def __init__(
        self, work: Callable[[], Report | None], after: Sequence["Job"], is_report: bool
    ) -> None:
        self.ticket, self.is_report = secrets.token_hex(8), is_report
        self.done = threading.Event()
        self.outcome: View = {}
        """For the one who asked: a report's `blocks` and `data`, or `caution`, or `error`."""
        self.stopped = self._cut_short = False
        self._began = time.monotonic()
        self._budget: Budget | None = None
        self._progress: Record | None = None
        run = contextvars.copy_context().run
        threading.Thread(target=run, args=(self._run, work, after), daemon=True).start()

    def stop(self) -> None:
        self.stopped = True
        if (budget := self._budget) is not None:
            budget.stop()

    def progress(self) -> View:
        if clock.in_progress():
            text = _("Compiling for this computer. It is done once; later runs start at once.")
        else:
            text = words(self._progress) if self._progress else _("thinking")
        seconds = int(time.monotonic() - self._began)
        return {"text": text, "seconds": seconds, "report": self.is_report}

    def _run(self, work: Callable[[], Report | None], after: Sequence["Job"]) -> None:
        for earlier in after:
            # A stopped report changes nothing, and may be caught in the compiler for a minute.
            earlier.done.wait(_UNWINDING_SECONDS if earlier.is_report else None)
        supervisor.set(self._search)
        try:
            if self.is_report and self.stopped:
                raise KeyboardInterrupt
            self.outcome = self._shown(work() or Report())
        except UnconfirmedError as error:
            self.outcome = {"caution": error.reason.fields["text"]}
        except PodarkiError as error:
            self.outcome = refusal(error)
        except KeyboardInterrupt:  # How a stopped search unwinds.
            self.outcome = {"blocks": page_blocks([CutShort(_("Stopped, with no answer."))])}
        except Exception:
            logging.exception("A table failed")
            self.outcome = refusal(InvalidError("server-fault"))
        finally:
            self.done.set()

    def _shown(self, report: Report) -> View:
        document = list(report.document)
        if self._cut_short and not any(isinstance(block, CutShort) for block in document):
            document.append(CutShort(_("Stopped early, so this answer is not final.")))
        return {"blocks": page_blocks(document), "data": report.data, "replay": bool(report.replay)}

    @contextmanager
    def _search(self, limits: Limits) -> Iterator[Budget]:
        if not searches.acquire(blocking=False):
            raise RequestError(429, "too-many-searches")
        try:
            self._budget = budget = Budget(
                seconds=limits.seconds,
                nodes=limits.nodes,
                memory_mb=limits.memory_mb,
                progress=self._note,
            )
            if self.stopped:
                budget.stop()
            yield budget
            self._cut_short |= budget.interrupted
        finally:
            self._budget = self._progress = None
            searches.release()

    def _note(self, progress: Record) -> None:
        self._progress = progress


class OpenGame:
    """In one language, since a session tells its news in words."""

    _sitting: Sitting[Any]
    _page: Page[Any]

    def __init__(self, path: Path) -> None:
        self.path, self._file, self._loaded = path, GameFile(path), False
        self._shown: View | None = None
        """What every viewer gets. A job replaces it whole, so any thread may read it."""
        self._jobs: deque[Job] = deque(maxlen=_JOBS_REMEMBERED)
        self._turnstile = threading.Lock()
        self.replay: str | None = None
        """The page of the last report that had one."""

    def unfinished(self) -> list[Job]:
        return [job for job in list(self._jobs) if not job.done.is_set()]

    def _awaited(self) -> list[Job]:
        return [job for job in self.unfinished() if not (job.is_report and job.stopped)]

    def state(self, job: Job | None) -> View:
        """With the outcome of this job, if it is done."""
        outcome = job.outcome if job and job.done.is_set() else None
        busy = self._awaited()
        return {
            "game": self._shown,
            "busy": busy[-1].progress() if busy else None,
            "ticket": job.ticket if job and outcome is None else None,
            "outcome": outcome,
        }

    def job(self, ticket: str) -> Job | None:
        return next((job for job in list(self._jobs) if job.ticket == ticket), None)

    def refresh(self) -> Job | None:
        if self._awaited() or (self._shown and not self._file.changed_by_another()):
            return None
        return self._start(self._catch_up)

    def play(self, line: str, revision: str | None, confirmed: bool) -> Job:
        """An empty line only lets the computer go on. `revision` is what the player saw."""
        return self._start(lambda: self._play(line, revision, confirmed))

    def report(self, name: str) -> Job:
        return self._start(lambda: self._report(name), is_report=True)

    def stop(self) -> None:
        for job in self.unfinished():
            job.stop()

    def _start(self, work: Callable[[], Report | None], is_report: bool = False) -> Job:
        with self._turnstile:
            waiting = self.unfinished()
            if len(waiting) >= _MOST_WAITING:
                raise RequestError(429, "too-many-searches")
            for earlier in waiting:
                if earlier.is_report:  # Nobody should wait for advice that he has not waited for.
                    earlier.stop()
            self._jobs.append(job := Job(work, waiting, is_report))
        return job

    def _load(self) -> None:
        if self._loaded and not self._file.changed_by_another():
            return
        self._loaded, self._shown = False, None
        game = self._file.read()
        if game.names_code():
            raise InvalidError("own-player-in-browser")
        self._page = page_of(game)
        self._sitting, self._loaded = Sitting(self._page.kind, game, self._file), True

    def _catch_up(self) -> None:
        try:
            self._play("", None, confirmed=False)
        except InUseError:  # A game that the terminal holds can still be watched.
            self._load()
            self._publish()

    def _play(self, line: str, revision: str | None, confirmed: bool) -> None:
        with self._file.held():
            self._load()
            if revision not in (None, self._revision()):
                self._publish()
                raise InvalidError("game-changed")
            if line:
                self._sitting.play(line, heed=not confirmed)
                self._publish()
            else:
                self._page.go_on(self._sitting.session)
            self._publish(paused=self._go_on())

    def _go_on(self) -> str | None:
        """Let the computer play, and tell why it paused. The person's step stands regardless."""
        try:
            for _told in self._sitting.go_on():
                self._publish()
                if any(job.stopped and not job.is_report for job in self.unfinished()):
                    raise KeyboardInterrupt
        except KeyboardInterrupt:
            return _("The computer was stopped.")
        except PodarkiError as error:
            if not any(self._sitting.game.steps):  # With no cards dealt, there is nothing to show.
                raise
            if isinstance(error, NotSavedError):
                return _("The computer cannot save its move, and waits.")
            return str(refusal(error)["error"])
        return None

    def _report(self, name: str) -> Report:
        self._load()
        make = self._page.reports(self._sitting.session).get(name)
        if make is None:
            raise InvalidError("bad-request")
        report = make()
        self.replay = report.replay or self.replay
        return report

    def _revision(self) -> str:
        """Made of nothing secret: a step's first event is the one that a person typed."""
        steps = self._sitting.game.steps
        typed = " ".join(event for step in steps[1:] for event in step[:1])
        return f"{sum(map(len, steps))}-{zlib.crc32(typed.encode()):x}"

    def _publish(self, paused: str | None = None) -> None:
        sitting = self._sitting
        try:
            view = self._page.view(sitting.session)
        except BaseException:
            self._shown = None
            raise
        self._shown = {
            "table": self._page.key,
            "revision": self._revision(),
            "view": view,
            "news": "\n".join(sitting.news).strip().split("\n")[-_LINES_OF_NEWS:],
            "over": sitting.session.is_over(),
            "paused": paused,
            "undo": len(sitting.game.steps) > 1,
            "redo": bool(sitting.game.undone),
        }


def id_of(path: Path) -> str:
    """A browser knows a game by this, and never by a file's name."""
    return hashlib.sha256(os.fsencode(path.name)).hexdigest()[:16]


class OpenGames:
    def __init__(self) -> None:
        self._games: dict[tuple[str, str], OpenGame] = {}
        """By id and language, the last one used last."""
        self._lock = threading.Lock()

    def open(self, game_id: str) -> OpenGame:
        key = game_id, current_language()
        with self._lock:
            game = self._games.pop(key, None)
            if game is None or not game.path.is_file():
                path = next((path for path in saved_paths() if id_of(path) == game_id), None)
                if path is None:
                    raise RequestError(404, "no-such-saved-game")
                game = OpenGame(path)
            idle = [key for key, other in self._games.items() if not other.unfinished()]
            for oldest in idle[: max(0, len(self._games) + 1 - _MOST_OPEN)]:
                del self._games[oldest]
            self._games[key] = game
        return game
