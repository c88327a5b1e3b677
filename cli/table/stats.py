"""Many games reviewed at once: `podarki games stats`, and `review` over files or a folder."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from podarki.analysis.games import part_of
from podarki.analysis.progress import Showing, level_like, mean_loss, trend
from podarki.cli.commands import Reply, command
from podarki.cli.document import Block, CutShort, Document, Headline, Prose, Table
from podarki.cli.files import explaining, is_saved_game
from podarki.cli.formats import NOTHING, fill, in_points, number
from podarki.cli.language import N_, _, pgettext
from podarki.cli.messages import words
from podarki.cli.options import option
from podarki.cli.render.terminal import warn
from podarki.cli.searching import Limits, limit_options, searching
from podarki.cli.status import Status, done_if
from podarki.cli.table.face import saved_tables
from podarki.cli.table.reviews import Story
from podarki.cli.table.saves import GameFile, saved_paths
from podarki.cli.table.session import Session
from podarki.cli.table.talk import HUMAN, computer_name, person_of
from podarki.solvers.budget import Budget
from podarki.solvers.records import InvalidError, PodarkiError
from podarki.solvers.tutor import LEVELS, Decision


def showing_of(game: str, decisions: Sequence[Decision]) -> Showing:
    levels = part_of("solvers", game, "tutor").level_losses(decisions[0].view)
    return Showing(sum(one.loss for one in decisions), len(decisions), levels)


@dataclass
class Stats:
    showings: dict[tuple[str, str], list[Showing]] = field(default_factory=dict)
    """By player and game, the oldest first."""
    complete: bool = True

    def add(self, game: str, story: Story, seats: Iterable[int]) -> None:
        """Seats that bear one name count as one player."""
        spellings = {name.casefold(): name for name, _game in self.showings}
        names = {seat: story.players[seat] for seat in seats}
        by_name = defaultdict(list)
        for one in story.decisions:
            if one.real and (name := names.get(one.view.seat)):
                by_name[spellings.get(name.casefold(), name)].append(one)
        for name, own in by_name.items():
            self.showings.setdefault((name, game), []).append(showing_of(game, own))

    def as_json(self) -> dict[str, Any]:
        players = []
        for (name, game), games in sorted(self.showings.items()):
            loss, change = mean_loss(games), trend(games)
            players.append(
                {
                    "name": name,
                    "game": game,
                    "games": len(games),
                    "decisions": sum(one.decisions for one in games),
                    "loss": loss.value,
                    "interval": loss.interval,
                    "level": level_like(loss.value, games),
                    "levels": [level_like(end, games) for end in reversed(loss.interval)],
                    "trend": change and {"value": change.value, "interval": change.interval},
                }
            )
        return {"complete": self.complete, "players": players}


def saved_stats(player: str | None, budget: Budget) -> Stats:
    """Of people, and of computers where no person played; or else of this one player."""
    stats, names = Stats(), set[str]()
    wanted = player and person_of(player).casefold()
    for table in saved_tables(reversed(saved_paths()), leave_out):
        story = table.story(budget)
        if budget.spent():
            stats.complete = False
            break
        if story is not None:
            everyone = range(len(story.players))
            named = [seat for seat in everyone if story.players[seat].casefold() == wanted]
            seats = named if wanted else story.people or everyone
            stats.add(table.kind.name.split()[0], story.without(table.sitting.helped), seats)
            names.update(story.players)
    if names and wanted and stats.complete and wanted not in map(str.casefold, names):
        raise InvalidError("no-such-player", name=str(player)[:40], names=sorted(names))
    return stats


def present_stats(stats: Stats) -> Document:
    stopped = _("Stopped early. The games that were reviewed are kept: ask again to go on.")
    document: Document = [] if stats.complete else [CutShort(stopped)]
    if not stats.showings:
        text = _("Play a game of Khrendiki or of chess, and your progress will be shown here.")
        return document or [Prose(text)]
    header = [
        "",
        pgettext("stats", "Game"),
        pgettext("chess", "Games"),
        _("Decisions"),
        pgettext("stats", "Loss"),
        pgettext("stats", "Level"),
        _("Trend"),
    ]
    note = _(
        "The loss is in points of win chance, for each decision that could have gone wrong. The "
        "level is the computer's that loses as much. The trend is the change in the loss, from the "
        "earlier half of the games to the later. In brackets are the intervals, at 95%."
    )
    rows = [_row(*key, games) for key, games in sorted(stats.showings.items())]
    return [*document, Table("", header, rows, note, figures=[2, 3, 4, 5])]


def _row(name: str, game: str, games: Sequence[Showing]) -> list[str]:
    loss, change = mean_loss(games), trend(games)
    level, high, low = (level_like(one, games) for one in (loss.value, *loss.interval))
    course = NOTHING
    if change is not None:
        word = _("better") if change.interval[1] < 0 else _("unclear")
        word = _("worse") if change.interval[0] > 0 else word
        course = f"{word}: {in_points(change, sign=True)}"
    return [
        _("You") if name == HUMAN else computer_name(name, None) if ":" in name else name,
        _(part_of("cli", game).TITLE),
        number(len(games)),
        number(sum(one.decisions for one in games)),
        in_points(loss) if len(games) > 1 else number(100 * loss.value, 2),
        NOTHING if (low, high) == (LEVELS[0], LEVELS[-1]) else f"{level} ({low}–{high})",
        course,
    ]


@command(
    "podarki games stats",
    "podarki games stats --player me",
    details=N_(
        "It reviews the saved games of Khrendiki and of chess. The reviews are kept, so only new "
        "games take time. People who gave no name count as one."
    ),
)
@option("--player", N_("Only this person, or this computer player."), metavar="NAME")
@limit_options(600, None)
def stats(player: str | None, limits: Limits) -> Reply:
    with searching(limits) as budget:
        found = saved_stats(player, budget)
    return Reply(present_stats(found), found.as_json(), status=done_if(found.complete))


class Reviewed(NamedTuple):
    """A game's review, and what it adds to a list of them."""

    document: Document
    fields: Mapping[str, Any]
    complete: bool
    gist: Sequence[Block] = ()
    story: Story | None = None
    damaged: Sequence[object] = ()

    def reply(self) -> Reply:
        status = Status.BAD_INPUT if self.damaged and self.complete else done_if(self.complete)
        return Reply(self.document, self.fields, status=status)


def are_several(sources: Sequence[str]) -> bool:
    return len(sources) > 1 or any(map(os.path.isdir, sources))


def files_in(sources: Sequence[str], tables: Sequence[str], ending: str | None = None) -> list[str]:
    """A folder stands for its saved games of these tables, and its files with this ending."""
    files = []
    for source in sources:
        found = _games_in(Path(source), tables, ending) if os.path.isdir(source) else [source]
        if not found:
            raise InvalidError("nothing-to-review", path=source)
        files += found
    return list({os.path.realpath(file): file for file in files}.values())


def _games_in(folder: Path, tables: Sequence[str], ending: str | None) -> list[str]:
    """The oldest first."""
    with explaining("cannot-read", folder):
        paths = [path for path in folder.iterdir() if path.is_file() and path.name[0] != "."]
    games = []
    for path in sorted(paths, key=lambda path: (path.stat().st_mtime_ns, path)):
        try:
            is_wanted = path.suffix.lower() == ending or GameFile(path).read().table in tables
        except PodarkiError:
            is_wanted = is_saved_game(path)  # So that its damage is told.
        if is_wanted:
            games.append(str(path))
    return games


def leave_out(file: str, error: PodarkiError) -> None:
    warn(fill(_("{path} is left out. {reason}"), path=file, reason=words(error.reason)))


def review_several(
    kinds: Sequence[type[Session]],
    sources: Sequence[str],
    limits: Limits,
    review: Callable[[str, Budget], Reviewed],
) -> Reply:
    """Each game's gist, and then its players' progress. A damaged file is named and left out."""
    document: Document = []
    games, damaged, stats = [], [], Stats()
    files = files_in(sources, [kind.name for kind in kinds])
    with searching(limits) as budget:
        for file in files:
            try:
                found = review(file, budget)
            except PodarkiError as error:
                leave_out(file, error)
                damaged.append(file)
                continue
            if not found.complete and budget.spent():
                stats.complete = False
                break
            games.append({"file": file, **found.fields})
            document += [Headline(file), *found.gist]
            if found.story is not None:
                stats.add(kinds[0].name.split()[0], found.story, range(len(found.story.players)))
    if stats.showings or not stats.complete:
        document += present_stats(stats)
    fields = {**stats.as_json(), "games": games, "damaged": damaged}
    return Reviewed(document, fields, stats.complete, damaged=damaged).reply()
