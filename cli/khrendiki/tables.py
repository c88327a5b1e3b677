"""The commands `podarki khrendiki play`, `sheet`, `coach` and `puzzle`."""

from pathlib import Path
from typing import Any

from podarki.cli.commands import command
from podarki.cli.files import write_file
from podarki.cli.khrendiki import reviews
from podarki.cli.khrendiki.agreement import Agreement, Standing, agreement_options, standing_options
from podarki.cli.khrendiki.faces import CoachFace, KhrendikiPuzzleFace, PlayFace, SheetFace
from podarki.cli.khrendiki.play import settings_of
from podarki.cli.khrendiki.talk import people
from podarki.cli.language import N_
from podarki.cli.options import html_option, option, players_option
from podarki.cli.table.puzzles import puzzle_command
from podarki.cli.table.talk import HUMAN, person_of, seat_named
from podarki.cli.table.terminal import (
    SessionOptions,
    session_options,
    table_seed_option,
    tutor_option,
)
from podarki.solvers.khrendiki.simple_players import ROSTER
from podarki.solvers.plugins import own_player


@command(
    "podarki khrendiki play --players me,easy",
    "podarki khrendiki play --players Anna,Boris,greedy --deck 54 --one-deal --html deal.html",
    details=N_(
        "In --players, a person is human, or a name with a capital letter. The computer is "
        "level:1 to level:8; easy, normal or hard; or any player of batch."
    ),
)
@players_option(N_("Who plays in each seat: 2 to 8 names."), default="human,hard")
@option("--one-deal", N_("Play a single deal, not a match."), bool)
@tutor_option
@standing_options
@agreement_options
@table_seed_option
@html_option
@session_options
def play(
    players: tuple[str, ...],
    one_deal: bool,
    tutor: bool,
    standing: Standing,
    agreement: Agreement,
    seed: int,
    html: Path | None,
    options: SessionOptions,
) -> None:
    seated = [own_player(name, ROSTER) or name for name in players]
    table = options.play(
        PlayFace,
        lambda: settings_of(seated, standing.match(agreement.setup(len(players))), seed, one_deal),
        tutor,
    )
    if html is not None:
        write_file(html, reviews.page_of(table.session.game))


@command(
    "podarki khrendiki sheet --players Anna,Boris,Vera",
    "podarki khrendiki sheet --resume",
    details=N_(
        "Type each hand as cards or as points. The sheet keeps the mountain and the tries, and "
        "shows everyone's odds."
    ),
)
@players_option(N_("The players' names, in the order of play, or just their number."))
@standing_options
@agreement_options
@session_options
def sheet(
    players: tuple[str, ...], standing: Standing, agreement: Agreement, options: SessionOptions
) -> None:
    options.play(SheetFace, lambda: _settings(players, standing, agreement))


@command(
    "podarki khrendiki coach",
    "podarki khrendiki coach --players Anna,Boris,Vera --me Boris",
    "podarki khrendiki coach --resume",
    details=N_(
        "Type what changes on the table, a card or two a turn. You are told what to do in your "
        "turns, and each deal's scores go onto the sheet."
    ),
)
@players_option(N_("The players' names, in the order of play, or just their number."))
@option("--me", N_("Who is coached; by default the first player."), metavar="NAME")
@standing_options
@agreement_options
@session_options
def coach(
    players: tuple[str, ...],
    me: str | None,
    standing: Standing,
    agreement: Agreement,
    options: SessionOptions,
) -> None:

    def settings() -> dict[str, Any]:
        named = tuple(map(person_of, players))
        sheet = _settings(named, standing, agreement)
        seat = named.index(HUMAN) if HUMAN in named else 0
        return {**sheet, "me": seat if me is None else seat_named(me, sheet["players"])}

    options.play(CoachFace, settings)


puzzle = puzzle_command(KhrendikiPuzzleFace, "podarki khrendiki puzzle")


def _settings(players: tuple[str, ...], standing: Standing, agreement: Agreement) -> dict[str, Any]:
    counted = len(players) == 1 and players[0].isdecimal() and len(players[0]) < 100
    seats = int(players[0]) if counted else len(players or standing.totals) or 2
    match = standing.match(agreement.setup(seats))
    names = people(players) if players and not counted else [HUMAN] * seats
    return {"players": names, **match.as_json()}
