"""A saved game that browsers have open, in one language.

The file is the truth. It is read again whenever another sitting has written it, and is locked only
while a step is played, so the terminal and the other language can take turns with this one.
"""

import tempfile
import threading
import zlib
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any

from podarki.cli.server.jobs import Job
from podarki.cli.table import saves
from podarki.cli.table.messages import error_view
from podarki.cli.table.page import Page, View
from podarki.cli.table.past_games import names_code, page_of
from podarki.cli.table.saves import GameFile
from podarki.cli.table.sitting import Sitting
from podarki.solvers.records import InvalidError, PodarkiError

_JOBS_REMEMBERED = 16
_MOST_WAITING = 8
_LINES_OF_NEWS = 40


class OpenGame:
    _sitting: Sitting[Any]
    _page: Page[Any]

    def __init__(self, path: Path, language: str) -> None:
        self._path, self._language, self._file = path, language, GameFile(path)
        self._loaded = self._paused = False
        self._shown: View | None = None
        """What every viewer gets. A job replaces it whole, so any thread may read it."""
        self._jobs: deque[Job] = deque(maxlen=_JOBS_REMEMBERED)
        self._turnstile = threading.Lock()
        self.replay: str | None = None
        """The page of the last review."""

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

    def _start(self, work: Callable[[], View | None], is_report: bool = False) -> Job:
        with self._turnstile:
            waiting = self.unfinished()
            if len(waiting) >= _MOST_WAITING:
                raise InvalidError("too-many-searches")
            for earlier in waiting:
                if earlier.is_report:  # Nobody should wait for advice that he has not waited for.
                    earlier.stop()
            job = Job(work, self._language, waiting, is_report=is_report)
            self._jobs.append(job)
        return job

    def _load(self) -> None:
        if self._loaded and not self._file.changed_by_another():
            return
        self._loaded, self._shown = False, None
        text = self._file.read()
        game, _lines = saves.parse(text, self._path)
        if names_code(game):
            raise InvalidError("own-player-in-browser")
        self._page = page_of(game, self._path)
        self._sitting = Sitting.resumed(self._page.kind, self._path, text, self._file)
        self._loaded, self._paused = True, False

    def _catch_up(self) -> None:
        """A game that the terminal holds can still be watched."""
        try:
            with self._file.held():
                self._load()
                self._go_on()
        except PodarkiError as error:
            if error.reason.code != "save-in-use":
                raise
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
            self._go_on()

    def _go_on(self) -> None:
        self._paused = True
        try:
            for _told in self._sitting.go_on():
                self._publish(thinking=True)
                if any(job.stopped and not job.is_report for job in self.unfinished()):
                    return
            self._paused = False
        finally:
            self._publish()

    def _report(self, name: str) -> View | None:
        self._load()
        session = self._sitting.session
        if name == "review":
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "replay.html")
                self._page.review(session, path)
                self.replay = path.read_text("utf-8") if path.exists() else None
            return {"replay": self.replay is not None}
        report = self._page.reports(session).get(name)
        if report is None:
            raise InvalidError("bad-request")
        return report()

    def _revision(self) -> str:
        """Made of nothing secret: a step's first event is the one that a person typed."""
        steps = self._sitting.game.steps
        typed = " ".join(event for step in steps[1:] for event in step[:1])
        return f"{sum(map(len, steps))}-{zlib.crc32(typed.encode()):x}"

    def _publish(self, thinking: bool = False) -> None:
        sitting, fault = self._sitting, self._file.fault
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
            "paused": self._paused and not thinking,
            "undo": len(sitting.game.steps) > 1,
            "redo": bool(sitting.game.undone),
            "unsaved": fault and error_view(fault)["error"],
        }
