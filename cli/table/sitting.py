"""A game in progress, under either face: its steps, undo, redo and corrections, and its file.

The game changes only together with its file: a step that cannot be saved is taken back.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from typing import Generic, Self, TypeVar, cast

from podarki.cli.language import N_, _
from podarki.cli.table.saves import GameFile, SavedGame, Step, damaged
from podarki.cli.table.session import BrokenCorrectionError, Session, Settings, Verb, verb_of
from podarki.solvers.card_words import folded
from podarki.solvers.records import IllegalError, InvalidError, PodarkiError

S = TypeVar("S", bound=Session)

_EVERY_STEP = ("all", "все")
_SIGNS_OF_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError)


class UnconfirmedError(PodarkiError):
    """A line was held back by a caution, which is its field `text`."""


class Sitting(Generic[S]):
    news: list[str]
    """What the last step told."""
    _events: list[str]
    """The game's events, as its corrections have left them."""
    _applied: int
    """Counts the events that were applied, or begun."""

    def __init__(self, kind: type[S], game: SavedGame, file: GameFile) -> None:
        """A new game, or one that was read. It is saved in `file` from now on."""
        if game.table != kind.name:
            raise InvalidError("save-of-other-table", path=str(game.path), table=game.table)
        self.game, self.file, self._applied = game, file, 0
        try:
            self.session = kind(game.settings)
            self._replay()
        except _SIGNS_OF_DAMAGE as error:
            if not game.lines:
                raise
            entries = ["settings", *(event for step in game.steps for event in step)]
            raise damaged(game.path, game.lines[self._applied], entries[self._applied]) from error
        if game.lines:
            self.session.note_resumed()

    @classmethod
    def new(cls, kind: type[S], settings: Settings, file: GameFile) -> Self:
        return cls(kind, SavedGame(kind.name, settings), file)

    def verbs(self) -> list[Verb]:
        return [
            *self.session.verbs(),
            Verb("undo", "отмена назад отменить", "[N]", N_("take back the last step"), self._undo),
            Verb("redo", "вернуть повторить", "[N]", N_("make an undone step again"), self._redo),
        ]

    def play(self, line: str, *, heed: bool = False) -> bool:
        """Play and save a line, whole or not at all, and tell whether the game has changed.

        With `heed`, a caution raises `UnconfirmedError`; without it, it only joins the news.
        """
        verb, rest = verb_of(line, self.verbs())
        events = (
            cast(Iterable[str] | None, verb.act(rest)) if verb else self.session.understand(line)
        )
        if events is None:
            return True
        with self._whole_or_not_at_all():
            step, self.news = [], []
            for event in events:
                if self.session.is_over() and not event.startswith(self.session.corrections):
                    raise IllegalError("game-over")
                if caution := self.session.caution(event):
                    if heed:
                        raise UnconfirmedError("caution", text=caution)
                    self.news.append(caution)
                step.append(event)
                self._apply(event)
            if step:
                self._keep([*self.game.steps, step], undone=[])
        return bool(step)

    def go_on(self) -> Iterator[str | None]:
        """Play and save each automatic event, and yield what it told."""
        while not self.session.is_over() and (event := self.session.automatic()) is not None:
            *earlier, last = self.game.steps
            with self._whole_or_not_at_all():
                told = self._apply(event)
                self._keep([*earlier, [*last, event]], self.game.undone)
            yield told

    def save(self) -> None:
        self.file.save(self.game)

    def rewrite(self, events: Iterable[str]) -> None:
        """Begin the session again, in place, and apply these events instead of the game's own."""
        session, earlier = self.session, copy(self.session)
        type(session).__init__(session, self.game.settings)
        session.take_over(earlier)
        self._events = []
        for event in events:
            place = session.place()
            try:
                session.apply(event)
            except PodarkiError as error:
                fault = {"fitting": len(self._events), "place": place or event}
                why = error.reason.as_json()
                raise BrokenCorrectionError("correction-breaks", **fault, why=why) from None
            self._events.append(event)

    def _apply(self, event: str) -> str | None:
        session, events = self.session, self._events
        self._applied += 1
        if event.startswith(session.corrections):
            told = session.correct(event, events, self.rewrite)
        else:
            told = session.apply(event)
        events.append(event)  # After a rewrite, this list is no longer the game's.
        if told:
            self.news.append(told)
        return told

    def _replay(self) -> None:
        self._events = []
        for step in self.game.steps:
            self.news = []
            for event in step:
                self._apply(event)

    def _rebuild(self) -> None:
        earlier, self.session = self.session, type(self.session)(self.game.settings)
        self.session.take_over(earlier)
        self._replay()

    def _keep(self, steps: Sequence[Step], undone: Sequence[Step]) -> None:
        game = self.game._replace(steps=steps, undone=undone)
        self.file.save(game)
        self.game = game

    @contextmanager
    def _whole_or_not_at_all(self) -> Iterator[None]:
        news, applied = list(self.news), self._applied
        try:
            yield
        except BaseException:
            if self._applied != applied:
                self._rebuild()
            self.news = news
            raise

    def _undo(self, rest: str) -> None:
        steps = self.game.steps
        if not (count := _step_count(rest, len(steps) - 1)):
            raise IllegalError("nothing-to-undo")
        self._keep(steps[:-count], [*steps[-count:], *self.game.undone])
        self._rebuild()
        self.news = [_("Undone.")]

    def _redo(self, rest: str) -> None:
        undone = self.game.undone
        if not (count := _step_count(rest, len(undone))):
            raise IllegalError("nothing-to-redo")
        with self._whole_or_not_at_all():
            self.news = [_("Redone.")]
            try:
                for step in undone[:count]:
                    for event in step:
                        self._apply(event)
            except _SIGNS_OF_DAMAGE:  # The file was edited by hand.
                raise IllegalError("nothing-to-redo") from None
            self._keep([*self.game.steps, *undone[:count]], undone[count:])


def _step_count(typed: str, most: int) -> int:
    if folded(typed) in _EVERY_STEP:
        return most
    if typed and not (typed.isdecimal() and len(typed) < 20 and int(typed)):
        raise InvalidError("step-count", text=typed[:40])
    return min(int(typed or 1), most)
