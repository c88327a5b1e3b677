"""`review` over several files, or a folder."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from podarki.cli.document import Document, Headline
from podarki.cli.files import cause_of
from podarki.cli.formats import fill
from podarki.cli.language import _
from podarki.cli.messages import words
from podarki.cli.render.terminal import emit_json, show, warn
from podarki.cli.status import Status
from podarki.cli.table.saves import GameFile
from podarki.cli.table.stats import Stats, present_stats
from podarki.cli.table.story import Story
from podarki.solvers.budget import Budget
from podarki.solvers.records import InvalidError, PodarkiError


class Reviewed(NamedTuple):
    """A game's review, and what it adds to a list of them."""

    document: Document
    fields: Mapping[str, Any]
    complete: bool
    gist: Document
    story: Story | None = None
    damaged: Sequence[str] = ()

    def tell(self, as_json: bool) -> Status:
        if as_json:
            emit_json(self.fields)
        else:
            show(self.document)
        if not self.complete:
            return Status.UNDECIDED
        return Status.BAD_INPUT if self.damaged else Status.DONE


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
    try:
        paths = [path for path in folder.iterdir() if path.is_file() and path.name[0] != "."]
    except OSError as error:
        raise InvalidError("cannot-read", path=str(folder), cause=cause_of(error)) from None
    games = []
    for path in sorted(paths, key=lambda path: (path.stat().st_mtime_ns, path)):
        with suppress(PodarkiError):
            if path.suffix.lower() == ending or GameFile(path).read().table in tables:
                games.append(str(path))
    return games


def leave_out(file: str, error: PodarkiError) -> None:
    warn(fill(_("{path} is left out. {reason}"), path=file, reason=words(error.reason)))


def review_several(
    game: str, files: Sequence[str], review: Callable[[str], Reviewed], budget: Budget
) -> Reviewed:
    """Each game's gist, and then its players' progress. A damaged file is named and left out."""
    document: Document = []
    games, damaged, stats = [], [], Stats()
    for file in files:
        try:
            found = review(file)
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
            stats.add(game, found.story, range(len(found.story.players)))
    if stats.showings or not stats.complete:
        document += present_stats(stats)
    fields = {**stats.as_json(), "games": games, "damaged": damaged}
    return Reviewed(document, fields, stats.complete, [], damaged=damaged)
