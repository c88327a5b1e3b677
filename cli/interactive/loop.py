"""The terminal's loop over a table. See `session` for a game's logic, `screen` for its face."""

import os
import shlex
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Generic

import click

from podarki.cli.framework import interrupts
from podarki.cli.framework.options import OUTPUT_FILE, bundled, json_option, trust_option
from podarki.cli.interactive import saved_game
from podarki.cli.interactive.chance import at_keyboard, random_was_asked_for
from podarki.cli.interactive.game_file import GameFile
from podarki.cli.interactive.screen import Screen
from podarki.cli.interactive.session import Settings, Verb, verb_of
from podarki.cli.interactive.sitting import S, Sitting, UnconfirmedError
from podarki.cli.interactive.typed_lines import typed_lines
from podarki.cli.text.formats import fill, suggestion
from podarki.cli.text.language import N_, _, current_language
from podarki.cli.text.output import emit_json, say, say_table, say_wrapped, warn
from podarki.cli.text.records import words
from podarki.solvers.card_words import folded
from podarki.solvers.records import IllegalError, InvalidError, PodarkiError, record

_LATEST = "latest"
_YES = ("yes", "y", "да")


@dataclass(frozen=True)
class SessionOptions:
    """The options that every interactive command has."""

    save: Path | None = None
    resume: str | None = None
    as_json: bool = False
    trust_players: bool = False

    def play(
        self,
        kind: type[S],
        screen: Callable[[Sitting[S]], Screen[S]],
        settings: Callable[[], Settings],
    ) -> S:
        """Play until `quit` or the end of input, and give the session as it then stands.

        `settings` is called only for a new game; a resumed one has its own.
        """
        from podarki.analysis.storage.own_players import load_if_trusted, with_sources

        source = self._source(kind.name)
        in_place = source is not None and source.resolve() == (self.save or source).resolve()
        if self.save is not None and self.save.is_file() and not in_place:
            raise InvalidError("save-exists", path=str(self.save))
        file = GameFile(self.save or source)
        with file.held(), redirect_stdout(sys.stderr if self.as_json else sys.stdout):
            if source is None:
                load_if_trusted(typed := settings(), trusted=True)
                sitting = Sitting.new(kind, with_sources(typed), file)
                if random_was_asked_for():
                    sitting.save()
            else:
                text = file.read() if in_place else saved_game.read_text(source)
                sitting = Sitting.resumed(kind, source, text, file)
                load_if_trusted(sitting.game.settings, self.trust_players)
                say(fill(_("Resuming the game in {path}."), path=source))
                sitting.save()
            _Loop(sitting, screen(sitting)).run()
        if self.as_json:
            saved = str(file.path) if file.written else None
            emit_json({**sitting.session.as_json(), "saved": saved})
        return sitting.session

    def _source(self, table: str) -> Path | None:
        if self.resume is None:
            return None
        return saved_game.latest_path(table) if self.resume == _LATEST else Path(self.resume)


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
    trust_option,
    json_option,
)


class _Loop(Generic[S]):
    def __init__(self, sitting: Sitting[S], screen: Screen[S]) -> None:
        self.sitting, self.screen, self.file = sitting, screen, sitting.file
        self._held_back: str | None = None
        """The line that was just answered by a caution."""
        self._fault_told = False
        self._leaving = False

    def run(self) -> None:
        from podarki.analysis.storage.own_players import has_sources

        if introduction := self.screen.introduction():
            say_wrapped(introduction)
        say(_("Type help for the commands, undo to take a step back, quit to leave."))
        try:
            self._go_on()
            for line in typed_lines(lambda: f"{self.screen.prompt()}> "):
                try:
                    self._obey(line)
                except PodarkiError as error:
                    if error.reason.code.startswith("player-"):  # No line could mend it.
                        raise
                    reason = record(error.reason.code, **error.reason.fields, just_typed=True)
                    say(words(reason) + self._suggestion(line, error), "bad")
                if self._leaving:
                    break
                interrupts.heard.clear()  # Ctrl-C during a hint ended only the hint.
        finally:
            if self.file.written:
                table, path = self.sitting.game.table, shlex.quote(str(self.file.path))
                trust = " --trust-players" * has_sources(self.sitting.game.settings)
                again = f"podarki {table} --resume {path}{trust}"
                warn(_("The game is saved. To go on: {command}").format(command=again))

    def _printing_verbs(self) -> list[Verb]:
        return [
            *self.screen.verbs(),
            Verb("show table", "стол показать", "", N_("draw the table again"), self._show),
            Verb("save", "сохранить", N_("FILE"), N_("save the game under this name"), self._move),
            Verb("help ?", "помощь справка", "", N_("show this list"), self._help),
            Verb("quit exit", "выход выйти", "", N_("leave; the game stays saved"), self._quit),
        ]

    def _verbs(self) -> list[Verb]:
        return [*self.sitting.verbs(), *self._printing_verbs()]

    def _obey(self, typed: str) -> None:
        held_back, self._held_back = self._held_back, None
        line = self.screen.meaning(typed)
        if held_back is not None and folded(typed) in _YES:
            line = held_back
        verb, rest = verb_of(line, self._printing_verbs())
        if verb is not None:
            verb.act(rest)
        elif line:
            # A script cannot answer a question, so it is only told.
            self._play(line, heed=at_keyboard() and line != held_back)

    def _play(self, line: str, heed: bool) -> None:
        had_ended = self.screen.has_ended()
        try:
            changed = self.sitting.play(line, heed=heed)
        except UnconfirmedError as error:
            say_wrapped(error.reason.fields["text"])
            say(_("Nothing is played yet. To go ahead, type yes."), "unsure")
            self._held_back = line
            return
        if changed:
            for told in self.sitting.news:
                say(told)
            self._go_on()
            if self.screen.has_ended() and not had_ended:
                self._review()

    def _review(self) -> None:
        verb, _rest = verb_of("review", self.screen.verbs())
        if verb is not None and at_keyboard():
            say()
            verb.act("")
        elif verb is not None:
            say(_("Type review to look back over the game."))

    def _suggestion(self, line: str, error: PodarkiError) -> str:
        word = folded(line.partition(" ")[0])
        known = [name for verb in self._verbs() for name in verb.words]
        return "" if isinstance(error, IllegalError) or word in known else suggestion(word, known)

    def _go_on(self) -> None:
        for told in self.sitting.go_on():
            if told:
                say(told)
            if interrupts.heard.is_set():
                raise KeyboardInterrupt
        self._tell_fault()
        self.screen.show()

    def _tell_fault(self) -> None:
        """A game that cannot be saved goes on, with one warning."""
        fault = self.file.fault
        if fault is not None and not self._fault_told:
            warn(words(fault) + " " + _("The game is not being saved; try: save FILE"))
        self._fault_told = fault is not None

    def _show(self, _rest: str) -> None:
        self.screen.show()

    def _move(self, name: str) -> None:
        if name:
            self.file.move(Path(os.path.expanduser(name.strip("'\""))), self.sitting.game)
        else:
            self.sitting.save()
        self._tell_fault()
        if self.file.written:
            say(fill(_("Saved in {path}."), path=self.file.path))

    def _help(self, _rest: str) -> None:
        if introduction := self.screen.introduction():
            say_wrapped(introduction)
        rows = []
        for verb in self._verbs():
            names = verb.russian if current_language() == "ru" else verb.english
            usage = _(verb.usage) if verb.usage else ""
            rows.append((f"  {names.split()[0]} {usage}", _(verb.purpose)))
        say_table([], rows)

    def _quit(self, _rest: str) -> None:
        self._leaving = True
