"""A game in progress, under either face: its steps, undo and redo, and its file."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Generic, Self, TypeVar

from podarki.cli.language import N_, _
from podarki.cli.table.saves import GameFile, SavedGame, damaged, parse
from podarki.cli.table.session import CORRECT, Session, Settings, Verb, verb_of
from podarki.solvers.card_words import folded
from podarki.solvers.records import IllegalError, InvalidError, PodarkiError

S = TypeVar("S", bound=Session)

_EVERY_STEP = ("all", "все")
_SIGNS_OF_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError)


class UnconfirmedError(PodarkiError):
    """A line was held back by a caution, which is its field `text`."""


class Sitting(Generic[S]):
    def __init__(self, kind: type[S], game: SavedGame, file: GameFile) -> None:
        self.kind, self.game, self.file = kind, game, file
        self.session = kind(game.settings)
        self.news: list[str] = []
        """What the last step told."""

    @classmethod
    def new(cls, kind: type[S], settings: Settings, file: GameFile) -> Self:
        return cls(kind, SavedGame(kind.name, dict(settings)), file)

    @classmethod
    def resumed(cls, kind: type[S], path: Path, text: str, file: GameFile) -> Self:
        """The game that was read from `path`, to be saved in `file` from now on."""
        game, lines = parse(text, path, kind.name)
        line, event, event_lines = lines[0], "settings", iter(lines[1:])
        try:
            sitting = cls(kind, game, file)
            for step in game.steps:
                sitting.news = []
                for event in step:
                    line = next(event_lines)
                    sitting._apply(event)
        except _SIGNS_OF_DAMAGE as error:
            raise damaged(path, line, event) from error
        sitting.session.note_resumed()
        return sitting

    def verbs(self) -> list[Verb]:
        return [
            *self.session.verbs(),
            Verb("undo", "отмена назад отменить", "[N]", N_("take back the last step"), self._undo),
            Verb("redo", "вернуть повторить", "[N]", N_("make an undone step again"), self._redo),
        ]

    def play(self, line: str, *, heed: bool = False) -> bool:
        """Play a line, whole or not at all, and tell whether the game has changed.

        With `heed`, a caution raises `UnconfirmedError`; without it, it only joins the news.
        """
        verb, rest = verb_of(line, self.verbs())
        events = verb.act(rest) if verb else self.session.understand(line)
        if events is not None:
            if not (step := self._applied(events, lambda event: self._caution(event, heed))):
                return False
            self.game.steps.append(step)
            self.game.undone.clear()
        self.save()
        return True

    def go_on(self) -> Iterator[str | None]:
        """Play and save each automatic event, and yield what it told."""
        while not self.session.is_over() and (event := self.session.automatic()) is not None:
            told = self._apply(event)
            self.game.steps[-1].append(event)
            self.save()
            yield told

    def save(self) -> None:
        self.file.save(self.game)

    def rebuild(self) -> None:
        earlier, self.session = self.session, self.kind(self.game.settings)
        self.session.take_over(earlier)
        for step in self.game.steps:
            self.news = []
            for event in step:
                self._apply(event)

    def _apply(self, event: str) -> str | None:
        if told := self.session.apply(event):
            self.news.append(told)
        return told

    def _caution(self, event: str, heed: bool) -> None:
        if text := self.session.caution(event):
            if heed:
                raise UnconfirmedError("caution", text=text)
            self.news.append(text)

    def _applied(self, events: Iterable[str], check: Callable[[str], None]) -> list[str]:
        step, news, self.news = [], self.news, []
        try:
            for event in events:
                if self.session.is_over() and not event.startswith(CORRECT):
                    raise IllegalError("game-over")
                check(event)
                step.append(event)
                self._apply(event)
        except BaseException:
            if step:
                self.rebuild()
            self.news = news
            raise
        return step

    def _undo(self, rest: str) -> None:
        steps = self.game.steps
        count = _step_count(rest, len(steps) - 1)
        if not count:
            raise IllegalError("nothing-to-undo")
        self.game.undone[:0] = steps[-count:]
        del steps[-count:]
        self.rebuild()
        self.news = [_("Undone.")]

    def _redo(self, rest: str) -> None:
        undone = self.game.undone
        count = _step_count(rest, len(undone))
        if not count:
            raise IllegalError("nothing-to-redo")
        try:
            self._applied((event for step in undone[:count] for event in step), lambda _event: None)
        except _SIGNS_OF_DAMAGE:  # The file was edited by hand.
            raise IllegalError("nothing-to-redo") from None
        self.game.steps += undone[:count]
        del undone[:count]
        self.news.insert(0, _("Redone."))


def _step_count(typed: str, most: int) -> int:
    if folded(typed) in _EVERY_STEP:
        return most
    if typed and not (typed.isdecimal() and len(typed) < 20 and int(typed)):
        raise InvalidError("step-count", text=typed[:40])
    return min(int(typed or 1), most)
