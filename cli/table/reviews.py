"""What the games' reviews share: how they are kept, and what they lead with.

That is who played better, who was luckier, and the moments that decided.
"""

import hashlib
import inspect
import pickle
from collections.abc import Callable, Collection, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar, cast

from podarki.analysis.installation import product_version
from podarki.cli.document import Board, Chances, Document, Headline, Moment, Prose
from podarki.cli.formats import fill, points
from podarki.cli.language import _, reader_has_browser
from podarki.cli.messages import words
from podarki.cli.table.saves import games_folder
from podarki.cli.table.session import Settings
from podarki.solvers.budget import Budget
from podarki.solvers.kernels.cache import folder_for, read_entry, write_entry
from podarki.solvers.tutor import MARKS, Decision, mark_of, moments

T = TypeVar("T")

LEAST_LEAD = min(MARKS.values())


def kept(
    engine: Callable[..., object], subject: object, budget: Budget, find: Callable[[], T]
) -> T:
    """What `find` makes of a subject, whose `repr` must say all that was played and asked.

    `engine` is a function of a game's solvers, whose module imports all the code that judges it.
    It is kept in the cache under all that it depends on, so that it is never stale.
    Nothing is kept if the budget cut the work short.
    """
    source = Path(inspect.getfile(engine))
    if (folder := folder_for(source)) is None:
        return find()
    game = next(parent for parent in source.parents if parent.parent.name == "solvers")
    key = repr([str(games_folder()), product_version(), _weights(game), subject, budget.nodes])
    entry = folder / hashlib.sha256(key.encode()).hexdigest()[:32]
    if (stored := read_entry(entry)) is not None:
        return cast(T, pickle.loads(stored))
    found = find()
    if not budget.spent():
        write_entry(entry, pickle.dumps(found))
    return found


@cache
def _weights(game: Path) -> list[str]:
    """As they were when this process first asked, since it loads them once too."""
    files = sorted([*game.rglob("*.npz"), *game.rglob("*.json")])
    return [hashlib.sha256(file.read_bytes()).hexdigest() for file in files]


class Sketch(NamedTuple):
    """A decision as its game words and draws it."""

    number: int
    """From 1, as the review counts."""
    deed: str
    better: str
    board: Board
    puzzle: Settings | None = None
    """Its position, if it can be posed again."""


class Mistake(NamedTuple):
    number: int
    puzzle: Settings
    player: str | None
    """The person who made it, as in `Story.players`; None for the computer."""


class Story(NamedTuple):
    names: Sequence[str]
    players: Sequence[str]
    """By seat, a name that is the same in every game and language."""
    people: Collection[int]
    lost: Sequence[float]
    luck: Sequence[float]
    """Empty if it is not known."""
    decisions: Sequence[Decision]
    sketch: Callable[[Decision], Sketch]

    def without(self, numbers: Collection[str]) -> "Story":
        own = [
            one
            for one in self.decisions
            if not numbers or str(self.sketch(one).number) not in numbers
        ]
        return self._replace(decisions=own)

    def mistakes(self) -> list[Mistake]:
        """Those that can be tried again, the costliest first."""
        marked = (one for one in self.decisions if mark_of(one.loss))
        drawn = ((one, self.sketch(one)) for one in sorted(marked, key=lambda one: -one.loss))
        people = {seat: self.players[seat] for seat in self.people}
        return [
            Mistake(sketch.number, sketch.puzzle, people.get(one.view.seat))
            for one, sketch in drawn
            if sketch.puzzle
        ]


def present_story(story: Story, course: Chances | None = None) -> Document:
    return [*present_leads(story), *filter(None, [course]), *_moments(story)]


def present_leads(story: Story) -> Document:
    if not story.decisions or not story.luck:
        return []

    def listed(sums: Sequence[float], sign: bool) -> str:
        named = zip(story.names, sums, strict=True)
        return "; ".join(f"{name} {points(total, sign)}" for name, total in named)

    # One who has had nothing to get wrong has not played better.
    deciders = {one.view.seat for one in story.decisions if one.real}
    better = _leader([(-story.lost[seat], story.names[seat]) for seat in deciders])
    luckier = _leader(list(zip(story.luck, story.names, strict=True)))
    play = _("Played better: {name}.") if better else _("The play was about even.")
    luck = _("Luckier: {name}.") if luckier else _("The luck was about even.")
    verdicts = [fill(play, name=better)] * (len(deciders) > 1) + [fill(luck, name=luckier)]
    sums = _("In points of win chance, mistakes cost: {lost}. Luck gave: {luck}.")
    return [
        Headline(" ".join(verdicts), "good"),
        Prose(fill(sums, lost=listed(story.lost, False), luck=listed(story.luck, True))),
    ]


def _leader(sums: Sequence[tuple[float, str]]) -> str:
    (most, name), *others = sorted(sums, reverse=True) or [(0, "")]
    return name if others and most - others[0][0] >= LEAST_LEAD else ""


def _moments(story: Story) -> Document:
    decisive = moments(story.decisions)
    if not decisive:
        return [Prose(_("No action lost enough to be called a mistake."))] * bool(story.decisions)
    document: Document = [Headline(_("The moments that mattered most"))]
    for decision in decisive:
        sketch = story.sketch(decision)
        title = f"{sketch.number}. {sketch.deed} {mark_of(decision.loss)} −{points(decision.loss)}"
        better = fill(_("Better: {action}."), action=sketch.better)
        why = Prose("\n- ".join([better, *map(words, decision.why)]))
        # A phone has room for one board.
        is_open = decision is decisive[0] or not reader_has_browser()
        inside, may_retry = (why, sketch.board), bool(sketch.puzzle)
        document.append(Moment(title, sketch.number, inside, "bad", is_open, may_retry))
    return document


def marks_legend() -> str:
    text = _("?! is a slip that lost {a} points or more; ? a mistake, {b}; ?? a blunder, {c}.")
    slip, mistake, blunder = sorted(round(100 * least) for least in MARKS.values())
    return text.format(a=slip, b=mistake, c=blunder)
