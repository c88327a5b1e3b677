"""A table of puzzles: those that were failed, then one's own mistakes, then fresh ones.

An event is `puzzle` or `answer` with its JSON, or else a move that settles nothing yet. The saved
tables of puzzles are the only memory of what was posed and what was failed.
"""

import json
import random
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import click

from podarki.cli.commands import Command, command
from podarki.cli.document import Document, Headline, Prose
from podarki.cli.files import INPUT
from podarki.cli.formats import fill
from podarki.cli.language import N_, _
from podarki.cli.options import Decorator, option
from podarki.cli.render.page import page_blocks
from podarki.cli.searching import Limits, searching, whole_search
from podarki.cli.table.face import Face, View, saved_tables, table_of
from podarki.cli.table.forms import Answers, Field
from podarki.cli.table.saves import GameFile, saved_paths
from podarki.cli.table.session import Session, Settings, Verb, Verdict
from podarki.cli.table.sitting import Sitting
from podarki.cli.table.talk import person_of
from podarki.cli.table.terminal import (
    SessionOptions,
    fresh_number,
    session_options,
    table_seed_option,
)
from podarki.cli.table.tutoring import present_verdict
from podarki.solvers.records import IllegalError, InvalidError

WEAK_PLAYER = "level:3"
"""Whose blunders make the fresh puzzles."""

_PUZZLE, _ANSWER = "puzzle ", "answer "
_PUZZLES_BETWEEN = 3
"""Before one that was failed comes back at the same table."""
_GAMES_SEARCHED = 20
_REVIEW_LIMITS = Limits(seconds=60)


class Attempt(NamedTuple):
    position: Settings
    source: str
    """`own`, `fresh`, `again`, or `review` for one that was asked for."""
    verdict: Verdict | None = None

    @property
    def key(self) -> str:
        return json.dumps(self.position, sort_keys=True)

    @property
    def solved(self) -> bool:
        return bool(self.verdict and self.verdict.counts)

    def as_json(self) -> dict[str, Any]:
        verdict = self.verdict and self.verdict._asdict()
        return {"position": self.position, "source": self.source, "verdict": verdict}


class PuzzleSession(Session):
    """Its settings are `seed`, `rules` and perhaps `player`; or `given`, the only ones to pose."""

    posed_kind: ClassVar[type[Session]]
    """A table of play whose settings are a puzzle's position."""
    answer_verbs: ClassVar[Sequence[str]] = ()
    """Those of that table's verbs that make an action."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.given = settings, settings.get("given")
        self.attempts: list[Attempt] = []
        self._seed = 0 if self.given else int(settings["seed"])
        self._posed: Session | None = None
        for position in self.given or ():  # A damaged one fails here, where it can be named.
            self.posed_kind(position)

    @abstractmethod
    def self_play(self, seed: int) -> Iterator[Settings]:
        """The positions of a fresh game at which a weak player goes wrong."""

    @property
    def posed(self) -> Session:
        """The puzzle in hand, after any moves towards its answer."""
        if self._posed is None:
            raise IllegalError("puzzle-none")
        return self._posed

    @property
    def answer(self) -> Verdict | None:
        """On the puzzle in hand, once it is answered."""
        return self.attempts[-1].verdict if self.attempts else None

    @property
    def rules(self) -> Any:  # type: ignore[override]
        return self.posed.rules

    @property
    def names(self) -> Sequence[str]:
        return self.posed.names if self.attempts else ()

    def verbs(self) -> Sequence[Verb]:
        own = self.posed.verbs() if self.attempts else []
        actions = [
            replace(verb, act=partial(self._answer, verb.name))
            for verb in own
            if verb.name in self.answer_verbs
        ]
        return [
            *actions,
            Verb("answer hint", "ответ совет подсказка", "", N_("give up, and see"), self._give_up),
            Verb("next skip", "дальше далее ещё", "", N_("go on to another puzzle"), self._next),
        ]

    def understand(self, line: str) -> Iterator[str]:
        return self._answer("", line)

    def _answer(self, verb: str, rest: str) -> Iterator[str]:
        self._expect_open()
        for event in self.posed.events_of(f"{verb} {rest}".strip()):
            if verdict := self.posed.verdict(event):
                yield _ANSWER + json.dumps(verdict._asdict())
                return
            yield event

    def _give_up(self, _rest: str) -> list[str]:
        self._expect_open()
        verdict = self.posed.verdict(None)
        assert verdict is not None
        return [_ANSWER + json.dumps(verdict._replace(played="", counts=False)._asdict())]

    def _expect_open(self) -> None:
        if self.answer:
            raise IllegalError("puzzle-answered")

    def _next(self, _rest: str = "") -> list[str]:
        attempt = next(self._candidates(), None)
        if attempt is None:
            raise IllegalError("puzzle-last")
        return [_PUZZLE + json.dumps({"position": attempt.position, "source": attempt.source})]

    def automatic(self) -> str | None:
        return None if self.attempts else self._next()[0]

    def apply(self, event: str) -> None:
        if event.startswith(_PUZZLE):
            self.attempts.append(Attempt(**json.loads(event.removeprefix(_PUZZLE))))
            self._posed = self.posed_kind(self.attempts[-1].position)
        elif event.startswith(_ANSWER):
            verdict = Verdict(**json.loads(event.removeprefix(_ANSWER)))
            self.attempts[-1] = self.attempts[-1]._replace(verdict=verdict)
        else:
            self.posed.apply(event)

    def is_over(self) -> bool:
        is_last = self.given is not None and len(self.attempts) == len(self.given)
        return is_last and self.answer is not None

    def as_json(self) -> Mapping[str, Any]:
        puzzles = [attempt.as_json() for attempt in self.attempts]
        solved = sum(attempt.solved for attempt in self.attempts)
        return {"puzzles": puzzles, "solved": solved, "rules": self.rules}

    def _candidates(self) -> Iterator[Attempt]:
        if self.given is not None:
            yield from (Attempt(one, "review") for one in self.given[len(self.attempts) :])
            return
        earlier = [*self._earlier_attempts(), *self.attempts]
        answered = {attempt.key: attempt for attempt in earlier if attempt.verdict}
        recent = {attempt.key for attempt in self.attempts[-_PUZZLES_BETWEEN:]}
        passed_over = {attempt.key for attempt in self.attempts if not attempt.verdict}
        for key, attempt in answered.items():
            if not attempt.solved and key not in recent | passed_over:
                yield Attempt(attempt.position, "again")
        seeds = random.Random(f"{self._seed} {len(self.attempts)}")
        games = (self.self_play(1 + seeds.randrange(10**9)) for _game in count())
        fresh = (position for game in games for position in game)
        for source, positions in (("own", self._own_mistakes()), ("fresh", fresh)):
            for attempt in (Attempt(position, source) for position in positions):
                is_new = attempt.key not in answered and attempt.key not in passed_over
                if is_new and self.posed_kind(attempt.position).has_clear_answer():
                    yield attempt

    def _earlier_attempts(self) -> Iterator[Attempt]:
        """The same person's, the oldest first."""
        for table in saved_tables(reversed(saved_paths([f"{self.name} "]))):
            earlier = table.session
            if isinstance(earlier, type(self)) and self._is_mine(earlier.settings.get("player")):
                yield from earlier.attempts

    def _is_mine(self, player: str | None) -> bool:
        wanted = self.settings.get("player")
        return not (wanted and player) or str(wanted).casefold() == str(player).casefold()

    def _own_mistakes(self) -> Iterator[Settings]:
        game = self.name.split()[0]
        paths = [path for path in saved_paths([f"{game} "]) if "-puzzle-" not in path.name]
        for table in saved_tables(paths[:_GAMES_SEARCHED]):
            with whole_search(_REVIEW_LIMITS) as budget:
                mistakes = table.mistakes(budget)
            yield from (one.puzzle for one in mistakes if one.player and self._is_mine(one.player))


class PuzzleFace(Face[PuzzleSession]):
    """Each game's own face of play draws the position."""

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
        settings["player"] = settings["player"] and person_of(settings["player"])
        if (source := settings.pop("source")) is None:
            return settings
        table = table_of(game := GameFile(Path(source)).read())
        if game.table.split()[0] != cls.kind.name.split()[0]:
            raise InvalidError("save-of-other-table", path=source, table=game.table)
        with searching(Limits()) as budget:
            return table.retrying("", budget)[1]

    def _posed(self) -> Face[Any]:
        session = self.session
        sitting = Sitting.new(session.posed_kind, session.attempts[-1].position)
        sitting.session = session.posed
        return self.play_face(sitting)

    def how_to_type(self) -> str:
        return _("Type your move as in a game; answer, to give up; or next, for another puzzle.")

    def prompt(self) -> str:
        return _("next") if self.session.answer and not self.session.is_over() else ""

    def meaning(self, line: str) -> str:
        return "next" if not line and self.session.answer else line

    def own_verbs(self) -> Sequence[Verb]:
        return [Verb("why", "почему", "", N_("explain the answer"), self._explain)]

    def _explain(self, _rest: str = "") -> Document:
        if (verdict := self.session.answer) is None:
            raise IllegalError("puzzle-open")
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
        if self.session.answer:
            return self._explain()
        return [Headline(f"{self._title()}. {self._task()}"), *self._posed().present()]

    def view(self) -> View:
        if not self.session.attempts:
            return {"puzzle": {}}
        posed, verdict = self._posed(), self.session.answer
        mark = verdict and posed.marked(verdict.best)
        puzzle = {
            "task": self._task(),
            "verdict": verdict and page_blocks(self._explain()),
            "mark": mark and mark.state,
        }
        view = posed.view()
        title = f"{self._title()} · {view['title'] or ''}".strip(" ·")
        return {**view, "title": title, "replay": False, "puzzle": puzzle}

    def summary(self) -> str:
        answered = [attempt for attempt in self.session.attempts if attempt.verdict]
        solved = sum(attempt.solved for attempt in answered)
        return fill(_("Solved: {solved} of {n}."), solved=solved, n=len(answered))

    def review(self) -> Document:
        return [Prose(self.summary())]


def puzzle_command(
    face: type[PuzzleFace], *examples: str, own: Decorator = lambda function: function
) -> Command:
    """The game's `own` options join the table's settings."""

    @command(
        *examples,
        details=N_(
            "Those that you failed come first, then the mistakes of your saved games, and then "
            "fresh positions from the computer's games. Given a saved game, it poses just the "
            "mistakes of that."
        ),
    )
    @click.argument("source", type=INPUT, required=False, metavar="[FILE]")
    @option("--player", N_("Only this person's mistakes."), metavar="NAME")
    @table_seed_option
    @own
    @session_options
    def puzzle(options: SessionOptions, **choice: Any) -> None:
        options.play(face, lambda: face.chosen(choice))

    return puzzle
