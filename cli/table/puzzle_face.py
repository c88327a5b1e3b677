"""Puzzles on the screen. Each game's own face of play draws the position."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar

import click

from podarki.cli.document import Document, Headline, Prose
from podarki.cli.files import INPUT
from podarki.cli.formats import fill
from podarki.cli.language import N_, _
from podarki.cli.options import bundled
from podarki.cli.render.page import page_blocks
from podarki.cli.searching import Limits, searching
from podarki.cli.table.face import Face, View, face_of
from podarki.cli.table.forms import Answers, Field
from podarki.cli.table.puzzles import PuzzleSession
from podarki.cli.table.saves import DraftFile, GameFile
from podarki.cli.table.session import Settings, Verb
from podarki.cli.table.sitting import Sitting
from podarki.cli.table.talk import HUMAN, HUMAN_WORDS
from podarki.cli.table.terminal import fresh_number, table_seed_option
from podarki.cli.table.tutoring import present_verdict
from podarki.solvers.records import IllegalError, InvalidError

PUZZLE_DETAILS = N_(
    "Those that you failed come first, then the mistakes of your saved games, and then fresh "
    "positions from the computer's games. Given a saved game, it poses just the mistakes of that."
)


class PuzzleFace(Face[PuzzleSession]):
    title, purpose = N_("Puzzles"), N_("your own mistakes, and fresh positions")
    play_face: ClassVar[type[Face[Any]]]
    task: ClassVar[str] = N_("Find the best action.")

    @classmethod
    def form(cls) -> Sequence[Field]:
        return []

    @classmethod
    def settings(cls, answers: Answers) -> Settings:
        return {"seed": fresh_number(), **answers}

    @classmethod
    def chosen(cls, choice: Settings) -> Settings:
        """The settings that a command's options ask for."""
        settings = dict(choice)
        if str(settings["player"]).lower() in HUMAN_WORDS:
            settings["player"] = HUMAN
        if (source := settings.pop("source")) is None:
            return settings
        game = GameFile(Path(source)).read()
        face = face_of(game)
        if game.table.split()[0] != cls.kind.name.split()[0]:
            raise InvalidError("save-of-other-table", path=source, table=game.table)
        with searching(Limits()) as budget:
            return face(Sitting(face.kind, game, GameFile())).retrying("", budget)[1]

    def _posed(self) -> Face[Any]:
        session = self.session
        sitting = Sitting.new(session.posed_kind, session.attempts[-1].position, DraftFile())
        sitting.session = session.posed
        return self.play_face(sitting)

    def how_to_type(self) -> str:
        return _("Type your move as in a game; answer, to give up; or next, for another puzzle.")

    def prompt(self) -> str:
        return _("next") if self._is_answered() and not self.session.is_over() else ""

    def meaning(self, line: str) -> str:
        return "next" if not line and self._is_answered() else line

    def own_verbs(self) -> Sequence[Verb]:
        return [Verb("why", "почему", "", N_("explain the answer"), self._explain)]

    def _is_answered(self) -> bool:
        return any(attempt.verdict for attempt in self.session.attempts[-1:])

    def _explain(self, _rest: str = "") -> Document:
        if not self._is_answered():
            raise IllegalError("puzzle-open")
        verdict = self.session.attempts[-1].verdict
        assert verdict is not None
        return present_verdict(verdict, self.session.posed)

    def _task(self) -> str:
        sources = {
            "own": _("From a game of yours."),
            "again": _("You missed this one before."),
            "review": _("Try it again."),
        }
        return f"{sources.get(self.session.attempts[-1].source, '')} {_(self.task)}".strip()

    def _title(self) -> str:
        return fill(_("Puzzle {n}"), n=len(self.session.attempts))

    def present(self) -> Document:
        if not self.session.attempts:
            return []
        if self._is_answered():
            return self._explain()
        return [Headline(f"{self._title()}. {self._task()}"), *self._posed().present()]

    def view(self) -> View:
        if not self.session.attempts:
            return {"puzzle": {}}
        posed, verdict = self._posed(), self.session.attempts[-1].verdict
        mark = verdict and posed.marked(verdict.best)
        puzzle = {
            "task": self._task(),
            "verdict": verdict and page_blocks(self._explain()),
            "mark": mark and mark.state,
        }
        title = f"{self._title()} · {posed.view()['title'] or ''}".strip(" ·")
        return {**posed.view(), "title": title, "replay": False, "puzzle": puzzle}

    def summary(self) -> str:
        answered = [attempt for attempt in self.session.attempts if attempt.verdict]
        solved = sum(attempt.solved for attempt in answered)
        return fill(_("Solved: {solved} of {n}."), solved=solved, n=len(answered))

    def review(self) -> Document:
        return [Prose(self.summary())]


puzzle_options = bundled(
    "choice",
    lambda source, player, seed: {"source": source, "player": player, "seed": seed},
    click.argument("source", type=INPUT, required=False, metavar="[FILE]"),
    click.option("--player", metavar="NAME", help=N_("Only this person's mistakes.")),
    table_seed_option,
)
