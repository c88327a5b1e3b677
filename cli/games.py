"""What each game gives the command line. It declares that as `CLI` in its `__init__.py`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from podarki.analysis.games import Lazy

if TYPE_CHECKING:
    from podarki.analysis.reports.exhibits import Exhibit
    from podarki.analysis.tally import Tally
    from podarki.cli.framework.commands import Group
    from podarki.cli.results.sections import ClaimWords, Sections
    from podarki.cli.runs.sweeps import Headline
    from podarki.cli.text.records import Wording


class GameCli(NamedTuple):
    title: str
    russian: str
    """The Russian name of its group of commands."""
    group: "Group"
    words: Lazy["Wording"]
    exhibits: Lazy[Callable[[Any, "Tally"], Iterable["Exhibit"]]]
    """The tables and plots of a run, from its experiment and its tally."""
    headlines: Lazy[Callable[[Any, "Tally"], Sequence["Headline"]]]
    """The figures of a row in a sweep's table. The first that sets the rows apart is plotted."""
    replay: Lazy[Callable[[dict[str, Any], Path | None, bool], object]]
    """Checks an exported row that has its moves; then writes its page, and prints it, if asked."""
    claims: Lazy[Mapping[str, "ClaimWords"]]
    players: Lazy[Mapping[str, str]]
    """How each of them plays, for the page of results."""
    sections: Lazy["Sections"]


def cli_of(game: str) -> GameCli:
    # By name, so that no game imports another through this module.
    return Lazy[GameCli](f"podarki.cli.{game}:CLI").load()
