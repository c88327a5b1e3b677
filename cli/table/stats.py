"""`podarki games stats`: how well each person plays, over his saved games."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import click

from podarki.analysis.games import part_of
from podarki.analysis.progress import Showing, level_like, mean_loss, trend
from podarki.analysis.statistics import scaled
from podarki.cli.commands import command
from podarki.cli.document import CutShort, Document, Prose, Table
from podarki.cli.formats import NOTHING, amount, number
from podarki.cli.language import N_, _, pgettext
from podarki.cli.options import json_option
from podarki.cli.render.terminal import emit_json, show
from podarki.cli.searching import Limits, time_limit_option
from podarki.cli.status import Status
from podarki.cli.table.face import saved_tables
from podarki.cli.table.saves import saved_paths
from podarki.cli.table.story import Story
from podarki.cli.table.talk import HUMAN, HUMAN_WORDS, computer_name
from podarki.solvers.budget import Budget
from podarki.solvers.records import InvalidError
from podarki.solvers.tutor import Decision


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
    wanted = player and (HUMAN if player.lower() in HUMAN_WORDS else player.casefold())
    for table in saved_tables(reversed(saved_paths())):
        story = table.story(budget)
        if budget.spent():
            stats.complete = False
            break
        if story is not None:
            everyone = range(len(story.players))
            named = [seat for seat in everyone if story.players[seat].casefold() == wanted]
            seats = named if wanted else story.people or everyone
            stats.add(table.kind.name.split()[0], story, seats)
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
        course = f"{word}: {amount(scaled(change, 100), sign=True)}"
    return [
        _("You") if name == HUMAN else computer_name(name, None) if ":" in name else name,
        _(part_of("cli", game).TITLE),
        number(len(games)),
        number(sum(one.decisions for one in games)),
        amount(scaled(loss, 100)) if len(games) > 1 else number(100 * loss.value, 2),
        f"{level} ({low}–{high})",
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
@click.option("--player", metavar="NAME", help=N_("Only this person, or this computer player."))
@time_limit_option(600)
@json_option
def stats(player: str | None, time_limit: float, as_json: bool) -> Status:
    with Limits(time_limit).search() as budget:
        found = saved_stats(player, budget)
    if as_json:
        emit_json(found.as_json())
    else:
        show(present_stats(found))
    return Status.DONE if found.complete else Status.UNDECIDED
