"""A game in progress: its steps and who made them, undo, redo and corrections, and its file.

The game changes only together with its file: a step that cannot be saved is taken back.
"""

import threading
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from functools import partial
from typing import Any, Generic, NamedTuple, Self, TypeVar, cast

from podarki.cli.language import N_
from podarki.cli.searching import Limits, searching
from podarki.cli.table.saves import DraftFile, GameFile, SavedGame, Step, damaged
from podarki.cli.table.session import (
    BrokenCorrectionError,
    Session,
    Settings,
    Told,
    Verb,
    told,
    verb_of,
)
from podarki.cli.table.talk import seat_named, whole_number
from podarki.cli.table.upgrade import upgrade
from podarki.solvers.budget import Budget
from podarki.solvers.card_words import folded
from podarki.solvers.records import MISSHAPEN, IllegalError, InvalidError, PodarkiError

S = TypeVar("S", bound=Session)
T = TypeVar("T")

_HELPED, _HELPING_VERBS = "helped", ("hint", "why")
_EVERY_STEP = ("all", "все")


class UnconfirmedError(PodarkiError):
    """A line was held back by a caution, which is its field `text`."""


class ConsentError(PodarkiError):
    """A line needs the consent of other people, whose seats are its field `seats`."""


class Author(NamedTuple):
    """Who sends a line. By default he speaks for everyone, as at a terminal."""

    seats: Collection[int] | None = None
    step_id: str = ""
    """It is saved with the step, so that the step can be known if it comes again."""


_ANYONE = Author()


class _Start(NamedTuple):
    """Of a step."""

    moves_before: int
    concerns: set[int]
    """The seats that must agree to its being taken back."""


class Sitting(Generic[S]):
    news: list[Told]
    """What the last step told."""
    log: list[Told]
    """What every step told."""
    _starts: list[_Start]
    events: list[str]
    """The game's events, as its corrections have left them."""
    _applied: int
    """Counts the events that were applied, or begun."""

    def __init__(self, kind: type[S], game: SavedGame, file: GameFile | None = None) -> None:
        """A new game, or one that was read. It is saved in `file` from now on."""
        if game.table != kind.name:
            raise InvalidError("save-of-other-table", path=str(game.path), table=game.table)
        self.game = upgrade(game, partial(Sitting, kind)) if game.lines else game
        self.file, self._applied, self._author = file or DraftFile(), 0, _ANYONE
        self.helped = set(game.notes.get(_HELPED, ()))
        """The numbers of the moves that were made after a hint, or again after an undo."""
        self._found: dict[Hashable, Any] = {}
        self._finders: dict[Hashable, threading.Lock] = {}
        try:
            self.session = kind(self.game.settings)
            self._replay()
        except MISSHAPEN as error:
            if not game.lines:
                raise
            entries = ["settings", *(event for step in game.steps for event in step)]
            raise damaged(game.path, game.lines[self._applied], entries[self._applied]) from error

    @classmethod
    def new(cls, kind: type[S], settings: Settings, file: GameFile | None = None) -> Self:
        return cls(kind, SavedGame(kind.name, settings), file)

    @property
    def has_tutor(self) -> bool:
        return bool(self.game.settings.get("tutor"))

    def verbs(self) -> list[Verb]:
        rewind, rename = N_("go back to before move N"), N_("give a player another name")
        return [
            *self.session.verbs(),
            Verb("undo", "отмена назад отменить", "[N]", N_("take back the last step"), self._undo),
            Verb("redo", "вернуть повторить", "[N]", N_("make an undone step again"), self._redo),
            Verb("rewind", "отмотать", "N", rewind, self._rewind),
            *[Verb("rename", "переименовать", N_("NAME NAME"), rename, self._rename)]
            * self.session.has_names,
        ]

    def play(self, line: str, *, heed: bool = False, author: Author = _ANYONE) -> bool:
        """Play and save a line, whole or not at all, and tell whether the game has changed.

        With `heed`, a caution raises `UnconfirmedError`; without it, it only joins the news.
        """
        verb, rest = verb_of(line, self.verbs())
        with self._whole_or_not_at_all(author):
            events = verb.act(rest) if verb else self.session.understand(line)
            if events is None:
                return True
            step: list[str] = []
            for event in cast(Iterable[str], events):
                self._check(event)
                caution = self.session.caution(event)
                if heed and self.has_tutor:  # Never in the news, which the other seats read.
                    caution = caution or self.session.second_thought(event)
                if caution and heed:
                    raise UnconfirmedError("caution", text=caution)
                if not step:
                    self._begin_step(event)
                self._tell(told("{text}", text=caution) if caution else None)
                step.append(event)
                self._apply(event)
            if step:
                self._keep(steps=[*self.game.steps, step], undone=[])
        return bool(step)

    def go_on(self) -> Iterator[Told | None]:
        """Play and save each automatic event, and yield what it told."""
        while not self.session.is_over() and (event := self.session.automatic()) is not None:
            *earlier, last = self.game.steps
            with self._whole_or_not_at_all():
                news = self._apply(event)
                self._keep(steps=[*earlier, [*last, event]])
            yield news

    def save(self) -> None:
        self.file.save(self.game)

    def note_verb(self, verb: Verb) -> None:
        """Of a face, before it acts. It is saved with the next step."""
        if verb.name in _HELPING_VERBS:
            self.helped.add(str(self.session.count() + 1))

    def note(self, name: str, words: Sequence[str]) -> None:
        """Save something beside the game, which stays as it is."""
        self.file.save(game := self.game.noting(name, words))
        self.game = game

    @property
    def bookmark(self) -> int:
        """The move that a person has reached, in those that the last step gave him; or 0."""
        question, number, *_more = *self.game.notes.get("bookmark", ()), "", ""
        return (whole_number(number) or 0) if question == self.game.question else 0

    def set_bookmark(self, number: int) -> None:
        self.note("bookmark", [self.game.question, str(number)])

    def once(self, key: Hashable, limits: Limits, search: Callable[[Budget], T]) -> T:
        """A search about the game as it stands. All who ask share it, unless it was stopped."""
        with self._finders.setdefault(key, threading.Lock()):
            if key not in self._found:
                with searching(limits) as budget:
                    found = search(budget)
                if budget.interrupted:
                    return found
                self._found[key] = found
            return cast(T, self._found[key])

    def rewrite(self, events: Iterable[str]) -> None:
        """Begin the session again, in place, and apply these events instead of the game's own."""
        session, earlier = self.session, copy(self.session)
        type(session).__init__(session, self.game.settings)
        session.take_over(earlier)
        self.events = []
        for event in events:
            place = session.place(event)
            try:
                session.apply(event)
            except PodarkiError as error:
                fault = {"fitting": len(self.events), "place": place or event}
                why = error.reason.as_json()
                raise BrokenCorrectionError("correction-breaks", **fault, why=why) from None
            self.events.append(event)

    def _check(self, event: str) -> None:
        if self.session.is_over() and not event.startswith(self.session.corrections):
            raise IllegalError("game-over")
        if self._author.seats is not None and (whose := self.session.whose(event)):
            if set(whose).isdisjoint(self._author.seats):
                raise IllegalError("not-your-turn")
            self._need_consent(whose, event.split()[0])

    def _need_consent(self, seats: Iterable[int], deed: str, **fields: int) -> None:
        if self._author.seats is None:
            return
        if others := sorted(set(seats).intersection(self.session.people) - {*self._author.seats}):
            raise ConsentError(f"consent-{deed}", seats=others, **fields)

    def _begin_step(self, event: str) -> None:
        session, self.news = self.session, []
        peeks = event.startswith(session.peeks)
        self._starts.append(_Start(session.count(), set(session.people if peeks else ())))

    def _apply(self, event: str) -> Told | None:
        session, events = self.session, self.events
        self._applied += 1
        if self._starts:
            self._starts[-1].concerns.update(session.whose(event))
        if event.startswith(session.corrections):
            news = session.correct(event, events, self.rewrite)
        else:
            news = session.apply(event)
        events.append(event)  # After a rewrite, this list is no longer the game's.
        self._tell(news)
        return news

    def _tell(self, news: Told | None) -> None:
        if news is not None:
            self.news.append(news)
            self.log.append(news)

    def _replay(self) -> None:
        self.events, self._starts, self.news, self.log = [], [], [], []
        for event in self.game.steps[0]:
            self._apply(event)
        self._repeat(self.game.steps[1:])

    def _repeat(self, steps: Iterable[Step]) -> None:
        for step in steps:
            self._begin_step(step[0])
            for event in step:
                self._apply(event)

    def _rebuild(self, remark: Told | None = None) -> None:
        earlier, self.session = self.session, type(self.session)(self.game.settings)
        self.session.take_over(earlier)
        self._replay()
        self.news = []
        self._tell(remark)

    def _keep(self, **changes: Any) -> None:
        game = self.game._replace(**changes).answering(self._author.step_id)
        game = game.noting(_HELPED, sorted(self.helped)) if self.helped else game
        self.file.save(game)
        self.game, self._found = game, {}

    @contextmanager
    def _whole_or_not_at_all(self, author: Author = _ANYONE) -> Iterator[None]:
        news, applied, self._author = list(self.news), self._applied, author
        try:
            yield
        except BaseException:
            if self._applied != applied:
                self._rebuild()
            self.news = news
            raise

    def _undo(self, rest: str) -> None:
        self._take_back(_step_count(rest, len(self._starts)))

    def _rewind(self, rest: str) -> None:
        if (number := whole_number(rest)) is None:
            raise InvalidError("rewind-form")
        counts = [*(start.moves_before for start in self._starts), self.session.count()]
        kept = max((at for at, count in enumerate(counts) if count < number), default=0)
        self._take_back(len(self._starts) - kept)

    def _take_back(self, count: int) -> None:
        if not count:
            raise IllegalError("nothing-to-undo")
        self._need_consent(self._concerned(count), "undo", steps=count)
        steps, first = self.game.steps, self._starts[-count].moves_before + 1
        self.helped.update(map(str, range(first, self.session.count() + 1)))
        self._keep(steps=steps[:-count], undone=[*steps[-count:], *self.game.undone])
        self._rebuild(told(N_("Undone.")))

    def _redo(self, rest: str) -> None:
        undone = self.game.undone
        if not (count := _step_count(rest, len(undone))):
            raise IllegalError("nothing-to-redo")
        since = len(self.log)
        try:
            self._repeat(undone[:count])
        except MISSHAPEN:  # The file was edited by hand.
            raise IllegalError("nothing-to-redo") from None
        self._need_consent(self._concerned(count), "redo", steps=count)
        self._keep(steps=[*self.game.steps, *undone[:count]], undone=undone[count:])
        self.news = [told(N_("Redone.")), *self.log[since:]]

    def _concerned(self, steps: int) -> Iterable[int]:
        if self.session.is_over():
            return self.session.people
        return (seat for start in self._starts[-steps:] for seat in start.concerns)

    def _rename(self, rest: str) -> None:
        old, _space, new = rest.partition(" ")
        if not new:
            raise InvalidError("rename-form")
        seat, own = seat_named(old, self.session.names), self._author.seats
        if own is not None and seat in self.session.people and seat not in own:
            raise IllegalError("not-your-seat")
        self._keep(settings=self.session.renamed(self.game.settings, seat, new))
        self._rebuild(told(N_("The name is now {name}."), name=self.session.names[seat]))


def _step_count(typed: str, most: int) -> int:
    if folded(typed) in _EVERY_STEP:
        return most
    if typed and not (typed.isdecimal() and len(typed) < 20 and int(typed)):
        raise InvalidError("step-count", text=typed[:40])
    return min(int(typed or 1), most)
