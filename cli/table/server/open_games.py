"""The saved games that phones have open: one copy of each, whatever their languages and seats.

A step names the question that was on the screen when its person began to answer, and is refused if
the game has moved on. It has an id too, which is saved with it, so it counts once even over a
restart. It is answered only once it is saved.

The file is the truth. It is read again whenever the terminal has written it, and is locked only
while a step is played, so the two can take turns with an open game.
"""

import hashlib
import os
import threading
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from secrets import token_hex
from typing import Any, NamedTuple, cast

from podarki.cli.document import CutShort, Document
from podarki.cli.formats import fill
from podarki.cli.language import N_, _
from podarki.cli.messages import words_of_json
from podarki.cli.render.page import page_blocks
from podarki.cli.table.face import Face, View, face_of
from podarki.cli.table.saves import (
    GameFile,
    InUseError,
    NotSavedError,
    SavedGame,
    delete_game,
    saved_paths,
)
from podarki.cli.table.server.jobs import Job, RequestError, refusal
from podarki.cli.table.session import Verb, verb_of
from podarki.cli.table.sitting import Author, ConsentError, Sitting, UnconfirmedError
from podarki.solvers.records import IllegalError, InvalidError, PodarkiError, Record, record

PHONES = "phones"
_FREE = "-"
_AWAY_SECONDS = 10

_MOST_OPEN = 64
_LINES_OF_NEWS = 40
_NEWS_OF_OTHERS = 6
_GLANCE_SECONDS = 0.02


class Seating:
    """Which phone holds which seat.

    The holders are a note in the saved game, so they outlive a restart. A phone is known there by a
    digest of its cookie.
    """

    def __init__(self, sitting: Sitting[Any]) -> None:
        self.people: Sequence[int] = sitting.session.people
        noted = zip(self.people, sitting.game.notes.get(PHONES, ()), strict=False)
        self._holders = {seat: phone for seat, phone in noted if phone != _FREE}

    def of(self, phone: str) -> list[int]:
        """The lone person of a game from the terminal is whoever opens it."""
        if len(self.people) == 1 and not self._holders:
            return list(self.people)
        return [seat for seat, holder in self._holders.items() if holder == phone]

    def of_others(self, phone: str) -> set[int]:
        return {seat for seat, holder in self._holders.items() if holder != phone}

    def after(self, phone: str, seats: Collection[int]) -> list[str]:
        """The note, once the phone holds these seats and no others."""
        kept = {seat: self._holders[seat] for seat in self.of_others(phone)}
        return [phone if seat in seats else kept.get(seat, _FREE) for seat in self.people]

    def judges(self, phone: str, seats: Collection[int], seen: dict[str, float]) -> set[int]:
        """One of these must agree before the phone takes the seats. `seen` is when each looked.

        A holder who is at the table speaks for his seat. If his phone is lost, any player may.
        """
        others, since = self.of_others(phone), time.monotonic() - _AWAY_SECONDS
        taken = others.intersection(seats)
        if present := {seat for seat in taken if seen.get(self._holders[seat], since) > since}:
            return present
        return others if len(self.people) > 1 and (taken or self.of(phone)) else set()

    def view(self, phone: str, names: Sequence[str]) -> list[View]:
        own, others = self.of(phone), self.of_others(phone)
        return [
            {"seat": seat, "name": names[seat], "mine": seat in own, "taken": seat in others}
            for seat in self.people
        ]


@dataclass
class Petition:
    """What a phone may do only once others have agreed."""

    phone: str
    reason: Record
    seats: Collection[int]
    """Those that it is about: the asker's own, or the ones that he wants."""
    awaited: list[set[int]]
    """One seat of each set must agree."""
    grant: Callable[[], object]
    question: str | None = None
    """With one, it lapses when the game moves on."""
    refused: bool = False
    id: str = field(default_factory=lambda: token_hex(4))

    def awaits(self, seats: Collection[int]) -> bool:
        return not self.refused and any(group.intersection(seats) for group in self.awaited)

    def view(self, phone: str, seats: Collection[int], names: Sequence[str]) -> View | None:
        if phone == self.phone:
            asked = [names[seat] for group in self.awaited for seat in sorted(group)]
            waiting = fill(_("Waiting for the consent of: {names:list}."), names=asked)
            return {"id": self.id, "text": _("The answer is no.") if self.refused else waiting}
        if not self.awaits(seats):
            return None
        text = words_of_json(self.reason.as_json(), names=[names[seat] for seat in self.seats])
        return {"id": self.id, "text": text, "asks": True}


class Reader(NamedTuple):
    phone: str
    uncovered: int | None = None
    """On a phone that several share, the seat that has asked to see its cards."""


class Line(NamedTuple):
    text: str
    step_id: str
    question: str | None
    confirmed: bool


class OpenGame:
    _face: type[Face[Any]]

    def __init__(self, path: Path) -> None:
        self.path, self._file = path, GameFile(path)
        self._sitting: Sitting[Any] | None = None
        self._in_hand = threading.Lock()
        """Held by whoever touches the sitting."""
        self._working: Job | None = None
        """The job that holds it."""
        self._still: Sitting[Any] | None = None
        self._stilling = threading.Lock()
        self._catching_up: Job | None = None
        self._paused: Callable[[], str] | None = None
        self._petition: Petition | None = None
        self._seen: dict[str, float] = {}

    @property
    def is_idle(self) -> bool:
        return self._working is None

    def look(self, reader: Reader) -> View:
        """The state, once the file has been read if it has to be."""
        job = self._catching_up
        stale = self._sitting is None or self._file.changed_by_another()
        if job is None and stale and self.is_idle:
            job = self._catching_up = Job(self._catch_up)
        report = job.report() if job else {}
        if "outcome" in report:
            self._catching_up = None
        return {**self.state(reader), **report.get("outcome", {})}

    def state(self, reader: Reader) -> View:
        self._seen[reader.phone] = time.monotonic()
        working = self._working  # Taken first: if none is, the view below is the last word.
        with self._steady() as sitting:
            view = sitting and self._view(sitting, reader)
        return {"game": view, "busy": working and working.progress()}

    def obey(self, reader: Reader, line: Line, job: Job) -> Iterator[View]:
        """An empty line only lets the computer go on."""
        verb, _rest = verb_of(line.text, self._face_for(self._loaded(job), reader).verbs())
        if verb is not None:
            yield self._report(reader, verb, line.text, job)
            return
        with self._changing(job) as sitting:
            yield self._step(sitting, reader, line) if line.text else {}
            self._go_on(sitting, job)

    def sit(self, phone: str, seats: Sequence[int], job: Job) -> Iterator[View]:
        with self._changing(job) as sitting:
            if not seats or any(seat not in sitting.session.people for seat in seats):
                raise InvalidError("bad-request")

            def grant() -> None:
                sitting.note(PHONES, Seating(sitting).after(phone, seats))

            if judges := Seating(sitting).judges(phone, seats, self._seen):
                self._petition = Petition(phone, record("consent-seat"), seats, [judges], grant)
            else:
                grant()
        yield {}

    def answer(self, phone: str, petition_id: str, agrees: bool, job: Job) -> Iterator[View]:
        """The asker's own answer withdraws it."""
        with self._changing(job) as sitting:
            petition, own = self._standing_petition(sitting), Seating(sitting).of(phone)
            if petition is None or petition.id != petition_id:
                raise InvalidError("petition-lapsed")
            if phone == petition.phone:
                self._petition = None
            elif petition.awaits(own) and not agrees:
                petition.refused = True
            elif petition.awaits(own):
                awaited = [group for group in petition.awaited if group.isdisjoint(own)]
                if not awaited:
                    petition.grant()
                    self._petition = None
                petition.awaited = awaited
            yield {}
            self._go_on(sitting, job)

    def bookmark(self, number: int, question: str | None, job: Job) -> Iterator[View]:
        with self._changing(job) as sitting:
            if question == sitting.game.question:
                sitting.set_bookmark(number)
        yield {}

    def stop(self, _job: Job) -> Iterator[View]:
        """Stop the computer's thinking. Nobody but its asker stops a hint or a review."""
        if (working := self._working) is not None:
            working.stop()
        yield {}

    def delete(self, phone: str, job: Job) -> Iterator[View]:
        seating = None
        with suppress(PodarkiError):  # A damaged game can be deleted too.
            seating = Seating(self._loaded(job))
        if seating and len(seating.of_others(phone)) > 1 and not seating.of(phone):
            raise IllegalError("take-a-seat")
        next(self.stop(job))
        with self._in_hand:
            delete_game(self.path)
        yield {}

    def replay(self, reader: Reader, job: Job) -> Iterator[View]:
        yield {"page": self._face_for(self._still_of(self._loaded(job)), reader).replay()}

    @contextmanager
    def _holding(self, job: Job) -> Iterator[None]:
        with self._in_hand:
            self._working = job
            try:
                yield
            finally:
                self._working = None

    @contextmanager
    def _changing(self, job: Job) -> Iterator[Sitting[Any]]:
        with self._holding(job), self._file.held():
            yield self._load()

    def _loaded(self, job: Job) -> Sitting[Any]:
        if (sitting := self._sitting) is not None:
            return sitting
        with self._holding(job):
            return self._load()

    def _load(self) -> Sitting[Any]:
        if self._sitting is not None and not self._file.changed_by_another():
            return self._sitting
        self._sitting = self._still = self._petition = None
        game = self._file.read()
        if game.names_code():
            raise InvalidError("own-player-in-browser")
        self._face = face_of(game)
        self._sitting = Sitting(self._face.kind, game, self._file)
        return self._sitting

    def _catch_up(self, job: Job) -> Iterator[View]:
        try:
            with self._changing(job) as sitting:
                self._go_on(sitting, job)
        except InUseError:  # A game that the terminal holds can still be watched.
            with self._holding(job):
                self._load()
        yield {}

    @contextmanager
    def _steady(self) -> Iterator[Sitting[Any] | None]:
        """The sitting, to be read at once; or its still, while a long step holds it."""
        if not self._in_hand.acquire(timeout=_GLANCE_SECONDS):
            sitting = self._sitting
            yield sitting and self._still_of(sitting)
            return
        try:
            yield self._sitting
        finally:
            self._in_hand.release()

    def _still_of(self, sitting: Sitting[Any]) -> Sitting[Any]:
        """The game as it was last saved, which later steps leave alone. Its readers share it."""
        with self._stilling:
            game, still = sitting.game, self._still
            if still is None or still.game.question != game.question:
                still = self._still = Sitting(self._face.kind, game)
                still.session.take_over(sitting.session)
            still.game = game
            return still

    def _face_for(self, sitting: Sitting[Any], reader: Reader) -> Face[Any]:
        seats = Seating(sitting).of(reader.phone)
        return self._face(sitting, [seat for seat in seats if seat == reader.uncovered] or seats)

    def _report(self, reader: Reader, verb: Verb, line: str, job: Job) -> View:
        rest = line.partition(" ")[2]
        if verb.local:
            return {"verb": verb.name, "rest": rest}
        (sitting := self._loaded(job)).note_verb(verb)
        still = self._still_of(sitting)
        face = self._face_for(still, reader)
        document = cast(Document, cast(Verb, verb_of(line, face.verbs())[0]).act(rest))
        if face.detour is not None:
            other, settings = face.detour
            return {"verb": verb.name, "id": begun(SavedGame(other.kind.name, settings))}
        if job.cut_short and not any(isinstance(block, CutShort) for block in document):
            document = [CutShort(_("Stopped early, so this answer is not final.")), *document]
        return {"verb": verb.name, "blocks": page_blocks(document), "of": still.game.question}

    def _step(self, sitting: Sitting[Any], reader: Reader, line: Line) -> View:
        game, session = sitting.game, sitting.session
        if game.has_answered(line.step_id):
            return {}
        seats = Seating(sitting).of(reader.phone)
        if session.people and not seats:
            raise IllegalError("take-a-seat")
        if line.question not in (None, game.question, *session.open_questions()):
            meanwhile = _lines(news(seats) for news in sitting.log[-1:])[:2]
            raise InvalidError("game-changed", meanwhile=" ".join(meanwhile))
        try:
            author = Author(seats or None, line.step_id)
            sitting.play(line.text, heed=not line.confirmed, author=author)
        except UnconfirmedError as error:
            return {"caution": error.reason.fields["text"]}
        except ConsentError as error:
            awaited = [{seat} for seat in error.reason.fields["seats"]]
            grant = partial(sitting.play, line.text, author=Author(None, line.step_id))
            self._petition = Petition(
                reader.phone, error.reason, seats, awaited, grant, game.question
            )
            return {"waiting": True}
        return {}

    def _go_on(self, sitting: Sitting[Any], job: Job) -> None:
        """Let the computer play, and note why it paused. The person's step stands regardless."""
        self._paused = None
        try:
            for _news in sitting.go_on():
                if job.stopped:
                    raise KeyboardInterrupt
        except KeyboardInterrupt:
            self._paused = partial(_, N_("The computer was stopped."))
        except NotSavedError:
            self._paused = partial(_, N_("The computer cannot save its move, and waits."))
        except PodarkiError as error:
            self._paused = partial(lambda why: str(refusal(why)["error"]), error)

    def _standing_petition(self, sitting: Sitting[Any]) -> Petition | None:
        petition = self._petition
        return petition if petition and petition.question in (None, sitting.game.question) else None

    def _view(self, sitting: Sitting[Any], reader: Reader) -> View:
        face, seating = self._face_for(sitting, reader), Seating(sitting)
        session, petition = sitting.session, self._standing_petition(sitting)
        # Between several people, one may have looked away for a few steps.
        news = sitting.log[-_NEWS_OF_OTHERS:] if len(session.people) > 1 else sitting.news
        names = session.names
        return {
            "table": face.key,
            "question": sitting.game.question,
            "view": face.view(),
            "names": names,
            "seats": seating.view(reader.phone, names),
            "petition": petition and petition.view(reader.phone, seating.of(reader.phone), names),
            "news": _lines(each(face.seats) for each in news)[-_LINES_OF_NEWS:],
            "over": face.has_ended(),
            "paused": self._paused and self._paused(),
            "undo": len(sitting.game.steps) > 1,
            "redo": bool(sitting.game.undone),
        }


def _lines(texts: Iterator[str]) -> list[str]:
    return [line.strip() for text in texts for line in text.split("\n") if line]


def id_of(path: Path) -> str:
    """A browser knows a game by this, and never by a file's name."""
    return hashlib.sha256(os.fsencode(path.name)).hexdigest()[:16]


def begun(game: SavedGame) -> str:
    """Save a new game, and give its id."""
    with (file := GameFile()).held():
        file.save(game)
    assert file.path is not None
    return id_of(file.path)


class OpenGames:
    def __init__(self) -> None:
        self._games: dict[str, OpenGame] = {}
        """By id, the last one used last."""
        self._lock = threading.Lock()

    def open(self, game_id: str) -> OpenGame:
        with self._lock:
            game = self._games.pop(game_id, None)
            if game is None or not game.path.is_file():
                path = next((path for path in saved_paths() if id_of(path) == game_id), None)
                if path is None:
                    raise RequestError(404, "no-such-saved-game")
                game = OpenGame(path)
            idle = [key for key, other in self._games.items() if other.is_idle]
            for oldest in idle[: max(0, len(self._games) + 1 - _MOST_OPEN)]:
                del self._games[oldest]
            self._games[game_id] = game
        return game
