"""`podarki khrendiki odds`."""

from typing import TYPE_CHECKING

import click

from podarki.cli.commands import command
from podarki.cli.files import INPUT
from podarki.cli.formats import chance, fill
from podarki.cli.khrendiki.agreement import (
    Agreement,
    Standing,
    agreement_options,
    players_option,
    standing_options,
)
from podarki.cli.khrendiki.text.terms import player_text, setup_text
from podarki.cli.language import N_, _, ngettext, pgettext
from podarki.cli.options import json_option, seed_option
from podarki.cli.render.terminal import emit_json, say, say_table, say_wrapped
from podarki.cli.searching import Limits, jobs_option, time_limit_option
from podarki.cli.status import Status

if TYPE_CHECKING:
    from podarki.solvers.khrendiki import Match, Odds

_USUAL_PLAYER = "shrewd"


@command(
    "podarki khrendiki odds --totals 540,677 --tries 0,1",
    "podarki khrendiki odds position.txt --players mc:100,greedy",
    details=N_(
        "The deal is a fresh one, or goes on from POSITION (see hint), where you are seat 0. The "
        "match is at its start, or at --totals and --tries."
    ),
)
@click.argument("source", type=INPUT, nargs=-1, metavar="[POSITION]")
@standing_options
@players_option(
    N_("Who plays in each seat (see batch), or one name for all; or the people's own names."),
    _USUAL_PLAYER,
)
@click.option("--one-deal", is_flag=True, help=N_("Play a single deal, not a match."))
@click.option(
    "-n",
    "--games",
    type=int,
    metavar="N",
    help=N_("How many games to play; by default enough for one point, or 400 with an mc player."),
)
@agreement_options
@time_limit_option(60)
@seed_option
@jobs_option
@json_option
def odds(
    source: tuple[str, ...],
    standing: Standing,
    players: tuple[str, ...],
    one_deal: bool,
    games: int | None,
    agreement: Agreement,
    time_limit: float,
    seed: int,
    jobs: int,
    as_json: bool,
) -> Status:
    from podarki.solvers import khrendiki

    position = agreement.position(source) if source else None
    seats = len(standing.totals) or len(standing.tries) or max(2, len(players))
    setup = position.setup if position else agreement.setup(seats)
    match = standing.match(setup)
    with Limits(time_limit).search() as budget:
        result = khrendiki.odds(
            position or setup,
            match if standing.given else None,
            [_USUAL_PLAYER if _is_person(name) else name for name in players],
            games=games,
            first=match.first,
            one_deal=one_deal,
            seed=seed,
            jobs=jobs,
            budget=budget,
        )
    if as_json:
        state = {"totals": match.totals, "tries": match.tries, "first": match.first}
        table = {"deck": setup.deck, "mountain": setup.mountain}
        no_match = {"match": None} if one_deal else {}
        emit_json({**result.as_json(), **no_match, **state, **table}, setup.rules)
    else:
        _say_odds(result, match, _labels(players, setup.seats, position is not None), one_deal)
    return Status.DONE if (result.deal if one_deal else result.match).games else Status.UNDECIDED


def _is_person(name: str) -> bool:
    from podarki.cli.khrendiki.interactive.seats import is_computer
    from podarki.cli.table.talk import HUMAN_WORDS

    named = name[:1].isupper() or not name.isascii() or name in HUMAN_WORDS
    return named and ":" not in name and not is_computer(name)


def _labels(players: tuple[str, ...], seats: int, first_is_me: bool) -> list[str]:
    labels = [_("Player {n}").format(n=seat + 1) for seat in range(seats)]
    if first_is_me:
        labels[0] = _("You")
    for seat, name in enumerate(players):
        if _is_person(name):
            labels[seat] = name
    return labels


def _say_odds(result: "Odds", match: "Match", labels: list[str], one_deal: bool) -> None:
    columns = [result.deal] if one_deal else [result.deal, result.match]
    games = columns[-1].games
    if not games:
        say(_("The search was stopped before it had any result."), "unsure")
        return
    rows = [
        [
            labels[seat],
            player_text(player),
            total,
            *(chance(column.seats[seat]) for column in columns),
        ]
        for seat, (player, total) in enumerate(zip(result.players, match.totals, strict=True))
    ]
    who = ["", _("Plays as"), pgettext("khrendiki", "Total")]
    headings = [*who, _("Wins the deal"), _("Wins the match")][: len(rows[0])]
    say_table(headings, rows, right=range(2, len(headings)))
    say()
    if one_deal:
        played = ngettext(
            "{n:number} deal was played; the intervals are at 95%.",
            "{n:number} deals were played; the intervals are at 95%.",
            games,
        )
    else:
        played = ngettext(
            "{n:number} match was played; the intervals are at 95%.",
            "{n:number} matches were played; the intervals are at 95%.",
            games,
        )
    notes = [
        fill(
            _("{table}; first to act: {name}."),
            table=setup_text(match.setup),
            name=labels[match.first],
        ),
        fill(played, n=games),
    ]
    if result.match.unfinished:
        text = _("Unfinished after 200 deals, and won by nobody: {share:percent}.")
        notes.append(fill(text, share=result.match.unfinished / games))
    if not result.complete:
        notes.append(_("The search was stopped early."))
    say_wrapped(" ".join(notes))
