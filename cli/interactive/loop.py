"""The one interactive loop. See `session` for how a game plugs into it."""

import os
import shlex
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

import click

from podarki.cli.framework import interrupts
from podarki.cli.framework.files import cause_of, write_file
from podarki.cli.framework.options import OUTPUT_FILE, bundled, json_option
from podarki.cli.interactive import saved_game
from podarki.cli.interactive.saved_game import SavedGame
from podarki.cli.interactive.session import Session, Settings, Verb
from podarki.cli.interactive.typed_lines import typed_lines
from podarki.cli.text.encoding import as_shown
from podarki.cli.text.formats import fill, suggestion
from podarki.cli.text.language import N_, _, current_language
from podarki.cli.text.output import emit_json, say, say_table, say_wrapped, warn
from podarki.cli.text.records import words
from podarki.solvers.records import IllegalError, InvalidError, PodarkiError, record

T = TypeVar("T", bound=Session)

_LATEST = "latest"


@dataclass(frozen=True)
class SessionOptions:
    """The options that every interactive command has."""

    save: Path | None = None
    resume: str | None = None
    as_json: bool = False

    def play(self, kind: type[T], settings: Callable[[], Settings]) -> T:
        """Play until `quit` or the end of input, and give the session as it then stands.

        `settings` is called only for a new game; a resumed one has its own.
        """
        if self.save is not None and self.save.is_file() and not self._resumes(self.save):
            raise InvalidError("save-exists", path=str(self.save))
        with redirect_stdout(sys.stderr if self.as_json else sys.stdout):
            if self.resume is None:
                game = SavedGame(kind.name, dict(settings()))
                loop = _Loop(kind, game, kind(game.settings), self.save)
            else:
                loop = self._resumed(kind, self.resume)
            loop.run()
        if self.as_json:
            emit_json({**loop.session.as_json(), "saved": str(loop.path) if loop.written else None})
        return loop.session

    def _resumes(self, path: Path) -> bool:
        return self.resume is not None and Path(self.resume).resolve() == path.resolve()

    def _resumed(self, kind: type[T], resume: str) -> "_Loop[T]":
        path = saved_game.latest_path(kind.name) if resume == _LATEST else Path(resume)
        game, lines = saved_game.load(path, kind.name)
        line, text = lines[0], "settings"
        try:
            session = kind(game.settings)
            for line, text in zip(lines[1:], _events(game), strict=True):  # noqa: B007
                session.apply(text)
        except (PodarkiError, ValueError, LookupError, TypeError, AttributeError) as error:
            raise saved_game.damaged(path, line, text) from error
        say(fill(_("Resuming the game in {path}."), path=path))
        loop = _Loop(kind, game, session, self.save or path)
        loop.save()
        return loop


session_options = bundled(
    "options",
    SessionOptions,
    click.option(
        "--save",
        type=OUTPUT_FILE,
        metavar="FILE",
        help=N_("Save the game here after every step, and not in the usual folder."),
    ),
    click.option(
        "--resume",
        type=click.Path(),
        is_flag=False,
        flag_value=_LATEST,
        metavar="[FILE]",
        help=N_("Go on with a saved game, under its own settings; without FILE, the latest."),
    ),
    json_option,
)


def _events(game: SavedGame) -> Iterator[str]:
    return (event for step in game.steps for event in step)


class _Loop(Generic[T]):
    def __init__(self, kind: type[T], game: SavedGame, session: T, path: Path | None) -> None:
        self.kind = kind
        self.game = game
        self.session = session
        self.path = path
        self.written = False
        self._save_failed = False
        self._leaving = False

    def run(self) -> None:
        if introduction := self.session.introduction():
            say_wrapped(introduction)
        say(_("Type help for the commands, undo to take a step back, quit to leave."))
        try:
            self._go_on()
            for line in typed_lines(lambda: f"{self.session.prompt()}> "):
                try:
                    self._obey(line)
                except PodarkiError as error:
                    reason = record(error.reason.code, **error.reason.fields, just_typed=True)
                    say(words(reason) + self._suggestion(line, error), "bad")
                if self._leaving:
                    break
                interrupts.heard.clear()  # Ctrl-C during a hint ended only the hint.
        except KeyboardInterrupt:
            self._rebuild()  # It may have come in the middle of an event.
            raise
        finally:
            if self.written:
                again = f"podarki {self.game.table} --resume {shlex.quote(str(self.path))}"
                warn(_("The game is saved. To go on: {command}").format(command=again))
            self.session.leave()

    def _verbs(self) -> list[Verb]:
        return [
            *self.session.verbs(),
            Verb("show table", "стол показать", "", N_("draw the table again"), self._show),
            Verb("undo", "отмена назад отменить", "", N_("take back the last step"), self._undo),
            Verb("save", "сохранить", N_("FILE"), N_("save the game under this name"), self._move),
            Verb("help ?", "помощь справка", "", N_("show this list"), self._help),
            Verb("quit exit", "выход выйти", "", N_("leave; the game stays saved"), self._quit),
        ]

    def _by_word(self) -> dict[str, Verb]:
        verbs = reversed(self._verbs())  # The game's own verbs win.
        return {
            word: verb
            for verb in verbs
            # A terminal without Cyrillic shows the Russian names in Latin letters.
            for word in f"{verb.english} {verb.russian} {as_shown(verb.russian)}".split()
        }

    def _obey(self, line: str) -> None:
        word, *rest = line.split(maxsplit=1)
        verb = self._by_word().get(word.lower().replace("ё", "е"))
        events = verb.act("".join(rest)) if verb else self.session.understand(line)
        if events is not None:
            self._step(events)

    def _suggestion(self, line: str, error: PodarkiError) -> str:
        word = line.split()[0].lower()
        if isinstance(error, IllegalError) or word in self._by_word():
            return ""
        return suggestion(word, self._by_word())

    def _step(self, events: Iterable[str]) -> None:
        """Apply all of a line's events, or none."""
        step, narration = [], []
        try:
            for event in events:
                if self.session.is_over():
                    raise IllegalError("game-over")
                step.append(event)
                narration.append(self.session.apply(event))
        except PodarkiError:
            if step:
                self._rebuild()
            raise
        if step:
            self.game.steps.append(step)
            self.save()
            for sentence in filter(None, narration):
                say(sentence)
            self._go_on()

    def _go_on(self) -> None:
        while not self.session.is_over() and (event := self.session.automatic()) is not None:
            if interrupts.heard.is_set():
                raise KeyboardInterrupt
            sentence = self.session.apply(event)
            self.game.steps[-1].append(event)
            self.save()
            if sentence:
                say(sentence)
        self.session.show()

    def _rebuild(self) -> None:
        self.session = self.kind(self.game.settings)
        for event in _events(self.game):
            self.session.apply(event)

    def save(self) -> None:
        """A game that cannot be saved goes on, with one warning."""
        try:
            try:
                self.path = self.path or saved_game.fresh_path(self.game.table)
            except OSError as error:
                folder = str(saved_game.games_folder())
                raise InvalidError("cannot-write", path=folder, cause=cause_of(error)) from None
            write_file(self.path, self.game.as_text())
        except PodarkiError as error:
            if not self._save_failed:
                warn(words(error.reason) + " " + _("The game is not being saved; try: save FILE"))
            self.written, self._save_failed = False, True
        else:
            self.written, self._save_failed = True, False

    def _show(self, _rest: str) -> None:
        self.session.show()

    def _undo(self, rest: str) -> None:
        wanted = int(rest) if rest.isdecimal() and len(rest) < 9 else 1
        steps = self.game.steps
        if len(steps) == 1:
            raise IllegalError("nothing-to-undo")
        del steps[max(1, len(steps) - wanted) :]
        self._rebuild()
        self.save()
        say(_("Undone."))
        self._go_on()

    def _move(self, name: str) -> None:
        if name:
            path = Path(os.path.expanduser(name.strip("'\"")))
            if path.is_file() and (self.path is None or path.resolve() != self.path.resolve()):
                raise InvalidError("save-exists", path=str(path))
            write_file(path, self.game.as_text())
            self.path = path
        self.save()
        if self.written:
            say(fill(_("Saved in {path}."), path=self.path))

    def _help(self, _rest: str) -> None:
        if introduction := self.session.introduction():
            say_wrapped(introduction)
        rows = []
        for verb in self._verbs():
            names = verb.russian if current_language() == "ru" else verb.english
            usage = _(verb.usage) if verb.usage else ""
            rows.append((f"  {names.split()[0]} {usage}", _(verb.purpose)))
        say_table([], rows)

    def _quit(self, _rest: str) -> None:
        self._leaving = True
