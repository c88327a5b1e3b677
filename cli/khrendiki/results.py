"""Khrendiki's sections of the page of results."""

from collections.abc import Sequence
from functools import partial

from podarki.analysis.results import Row
from podarki.analysis.statistics import difference, scaled
from podarki.cli.document import Lines, Table
from podarki.cli.formats import amount, fill, in_points, number, percent, share, share_difference
from podarki.cli.language import N_, _
from podarki.cli.results.present import (
    ClaimWords,
    Column,
    Section,
    balance_section,
    grouped,
    ladder_section,
    rule_text,
    table_of,
)
from podarki.solvers.estimates import Estimate
from podarki.solvers.khrendiki.rules import CELLS

_EVEN = Estimate(0.5, (0.5, 0.5))

CLAIMS = {
    "passive-cannot-win": ClaimWords(
        "Можно просто сидеть и в свой ход переворачивать карту на поле. Или пропускать ход, взяв "
        "карточку из колоды… Только вот получить 777 так не получится.",
        N_("A player who never takes or beats cannot reach 777."),
        N_(
            "The player passive only draws and flips. He plays matches against greedy, who takes "
            "all he can. A sample cannot show that a thing never happens, only that it is rare."
        ),
    ),
    "hunting-pays": ClaimWords(
        "Имеет смысл поохотиться за Хрендиками, Мумуликами и Начайниками!!!",
        N_("Hunting jacks, queens and kings pays."),
        N_(
            "Both players beat so as to gain the most at once. They differ in one thing: greedy "
            "counts the worth of triads and fours, and pips counts each card alone."
        ),
    ),
    "mountain-by-players": ClaimWords(
        "…размер «горы» нужно высчитывать от суммы очков в колоде, делённой на число игроков.",
        N_("The mountain should be the deck's points over the players."),
        N_(
            "The rule is meant to fit the game to the table. So it should bring the length of a "
            "match of eight players closer to that of two than a mountain of 100 does."
        ),
    ),
}

PLAYERS = {
    "random": N_("Picks any legal action."),
    "passive": N_("Never takes or beats."),
    "greedy": N_("Takes every line, and beats so as to gain the most at once."),
    "pips": N_("As greedy, but counts no triads or fours."),
    "hoarder": N_("As greedy, but draws whenever it may."),
    "shrewd": N_("Looks one action ahead, and judges by a network that learned by self-play."),
    "mc:N": N_("Plays out the deal N times before each decision."),
}


def _by_wins(rows: Sequence[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: row["wins"].value)


def _seats(rows: Sequence[Row]) -> Section:
    tables, series, tenth_is_best = [], {}, []
    for player, its_rows in grouped(rows, "player").items():
        by_seats = grouped(its_rows, "seats")
        lines = []
        for turn, group in grouped(its_rows, "turn").items():
            absent = [""] * (len(by_seats) - len(group))
            lines.append([str(turn), *absent, *(share(row["wins"]) for row in group)])
        header = [_("Place in turn"), *(f"{seats} × {player}" for seats in by_seats)]
        tables.append(Table(fill("{player}, n = {games:number}", **its_rows[0]), header, lines))
        for label, at in ((_("{player}, the best place"), -1), (_("{player}, the worst place"), 0)):
            series[label.format(player=player)] = [
                (seats, scaled(_by_wins(group)[at]["wins"], seats))
                for seats, group in by_seats.items()
            ]
        tenth_is_best += [
            _by_wins(group)[-1]["turn"] == CELLS % seats + 1 for seats, group in by_seats.items()
        ]
    method = _(
        "Equal players play single deals of 36 cards. The tables give the share of deals won from "
        "each place in the order of play; a shared win is split. In {count} of the {all} columns, "
        "the best place is the one that gets the tenth turn, the first after nine flips."
    ).format(count=sum(tenth_is_best), all=len(tenth_is_best))
    title = _("The advantage of a seat")
    plot = Lines(title, _("Players at the table"), _("Wins, of an equal share"), series, "percent")
    return Section(title, method, [plot, *tables])


def _mountain(rows: Sequence[Row]) -> Section:
    columns: list[Column] = [
        (_("Players at the table"), "seats", str),
        (_("Deals, mountain 100"), "fixed_length", amount),
        (_("Deals, `auto`"), "length", amount),
        (_("Height of `auto`"), "mountain", str),
        (_("Reaches 100"), "fixed_climbs", share),
        (_("Reaches `auto`"), "climbs", share),
    ]
    tables, series = [], {}
    for deck, its_rows in grouped(rows, "deck").items():
        title = _("Deck of {deck}").format(deck=deck)
        lines = [
            auto | {"fixed_length": fixed["length"], "fixed_climbs": fixed["climbs"]}
            for fixed, auto in grouped(its_rows, "seats").values()
        ]
        tables.append(table_of(title, lines, *columns))
        for rule, group in grouped(its_rows, "rule").items():
            series[f"{title}, mountain={rule}"] = [(row["seats"], row["length"]) for row in group]
    method = fill(
        _(
            "All the players are {player}. The tables give the deals in a match (n = "
            "{games:number}), and how often a player's score in one deal reaches the mountain (n = "
            "{deals:number}). Matches cut off at 200 deals: {unfinished:number}."
        ),
        **{**rows[0], "unfinished": sum(row["unfinished"] for row in rows)},
    )
    title = _("The mountain and the length of a match")
    plot = Lines(title, _("Players at the table"), _("Deals in a match"), series)
    return Section(title, method, [plot, *tables])


def _ladder(rows: Sequence[Row]) -> Section:
    return ladder_section({_("Two players, single deals of 36 cards"): rows})


def _calibration(rows: Sequence[Row]) -> Section:
    columns: list[Column] = [
        (_("Forecast"), "tenth", lambda tenth: f"{10 * tenth}–{10 * tenth + 10}%"),
        (_("Their mean"), "forecast", percent),
        ("n", "forecasts", number),
    ]
    for key in (key for key in rows[0] if key.startswith("miss of ")):
        text = _("Won by {player}, less the forecast")
        columns.append((text.format(player=key.removeprefix("miss of ")), key, share_difference))
    tables = [
        table_of(fill(_("`{command}`, seats: {seats}"), **tenths[0]), tenths, *columns)
        for its_rows in grouped(rows, "seats").values()
        for tenths in grouped(its_rows, "command").values()
    ]
    method = fill(
        _(
            "For each table, {positions:number} positions come from fresh deals of 36 cards "
            "between {played_by} players, at most one from each deal, chosen so that a rough hint "
            "puts as many in each tenth. `hint` forecasts the deal for its best action and `odds` "
            "for every seat, from what the player to act can see, with {simulations:number} "
            "playouts. The deal is then finished many times from the true hands. The forecasts "
            "are grouped by tenths."
        ),
        **rows[0],
    )
    return Section(_("Whether the chances come true"), method, tables)


def _exploitability(rows: Sequence[Row]) -> Section:
    played_out, responses = ([row for row in rows if key in row] for key in ("given_away", "wins"))
    rule = _("House rule"), "rule", rule_text
    response = table_of(
        _("A best response"),
        responses,
        rule,
        (_("The best response wins"), "wins", share),
        (_("Deals in training"), "trained", number),
        ("n", "decks", number),
    )
    tables = [response]
    method = _(
        "A copy of shrewd goes on learning, only to beat shrewd, with two players and 36 cards. "
        "Then they play n fresh decks, each from both seats. This is what one way of learning "
        "finds, so the best possible opponent wins at least as much. `podarki khrendiki exploit` "
        "does this for any table."
    )
    if played_out:
        own_choices = table_of(
            _("Its own choices, played out"),
            played_out,
            rule,
            (_("Points given away"), "given_away", in_points),
            (_("By its flips"), "by_flips", in_points),
            (_("Playouts"), "playouts", number),
            ("n", "deals", number),
        )
        tables.insert(0, own_choices)
        gains = played_out[0]["given_away"], difference(responses[0]["wins"], _EVEN)
        text = _(
            "At least {gain} points of chance are left to gain in a deal, by the larger of two "
            "measures. The first plays out the choices of shrewd in n deals: the best action is "
            "chosen on one sample, and its gain is scored on another. The second is a best "
            "response."
        )
        larger = max(gains, key=lambda gain: gain.value)
        method = fill(text, gain=in_points(larger)) + " " + method
    return Section(_("How far shrewd can be exploited"), method, tables)


SECTIONS = {
    "seats": _seats,
    "mountain": _mountain,
    "ladder": _ladder,
    "rules": partial(balance_section, "khrendiki"),
    "calibration": _calibration,
    "exploitability": _exploitability,
}
