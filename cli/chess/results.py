"""Stochastic chess's sections of the page of results."""

from collections.abc import Sequence
from functools import partial

from podarki.analysis.results import Row
from podarki.cli.document import Bars
from podarki.cli.formats import amount, fill, share
from podarki.cli.language import N_, _
from podarki.cli.results.present import (
    SAMPLE,
    ClaimWords,
    Section,
    balance_section,
    grouped,
    ladder_section,
    table_of,
)

_ODDS = {
    "pawn": N_("a pawn"),
    "knight": N_("a knight"),
    "bishop": N_("a bishop"),
    "rook": N_("a rook"),
    "queen": N_("the queen"),
    "bank": N_("a point, in a bank of up to {amount}"),
}


CLAIMS = {
    "v1-is-luck": ClaimWords(
        "…в первой версии шансы обоих игроков почти равны, и сильный игрок не имеет возможности "
        "обыграть слабого безусловно…",
        N_("In version 1, strong and weak players have nearly equal chances."),
        N_(
            "The strong player, engine:2, looks two rolls ahead. The weak one, greedy, captures "
            "the biggest piece that he can, and otherwise moves at random. Colours alternate."
        ),
    ),
    "v2-rewards-skill": ClaimWords(
        "…во второй версии сильный игрок может своими ходами через аукцион обнулить счёт "
        "соперника, и сам за эти «очки» делать свои сильные ходы против него.",
        N_("Version 2 rewards skill more."),
        N_(
            "The same two players meet in both versions, and the stronger one's scores are "
            "compared. A draw or an unfinished game scores one half."
        ),
    ),
    "bank-beats-skill": ClaimWords(
        "Но даже начинающий игрок, если он обладает достаточным ресурсом, может выиграть через "
        "шахи у более опытного игрока.",
        N_("A beginner with a large bank can beat a stronger player by checks."),
        N_(
            "The beginner plays as greedy, but sees a mate in one, gives or buys a check wherever "
            "his piece cannot be taken, and bids against every escape. The stronger player starts "
            "with no bank. The essay says that he can win, not that he usually does: so the bank "
            "must win him games that he would not win without it."
        ),
    ),
    "blocking-is-too-dear": ClaimWords(
        "А выкупать каждый уход из-под шаха своего соперника, пока у вас не выпадет нужный ход… "
        "никакого ресурса не хватит.",
        N_("Buying off every escape from check costs more than any bank holds."),
        N_(
            "From each game of version 2, one check is drawn whose defender can afford an escape. "
            "The board is held still, and the attacker outbids every escape until his dice are 95% "
            "sure to have taken the king. Each bid goes to the defender, who raises with it."
        ),
    ),
}

PLAYERS = {
    "random": N_("Picks any move that the dice allow."),
    "greedy": N_("Captures the biggest piece that he can, or else moves at random."),
    "checker": N_("As greedy, but gives or buys a check whenever he can."),
    "blocker": N_("As checker, and bids against every escape from check."),
    "beginner": N_("As blocker, but sees a mate in one, and gives only safe checks."),
    "engine:D": N_("Searches D rolls deep, and judges by a trained network."),
}


def _white(rows: Sequence[Row]) -> Section:
    table = table_of(
        "",
        (row | {"players": f"{row['player']}, {row['variant']}"} for row in rows),
        (_("Both players"), "players", str),
        (_("White's score"), "white", share),
        (_("Rolls in a game"), "rolls", amount),
        (_("Drawn or unfinished"), "undecided", share),
        SAMPLE,
    )
    method = _(
        "Equal players play from the start. A draw scores one half, and so does a game cut off at "
        "1,000 rolls. Between engines the luck of the dice is subtracted, which narrows the "
        "interval and leaves the mean as it was."
    )
    return Section(_("White's advantage"), method, [table])


def _worth(rows: Sequence[Row]) -> Section:
    rows = [row | {"lead": fill(_(_ODDS[row["odds"]]), **row)} for row in rows]
    columns = (
        (_("A lead of"), "lead", str),
        (_("Worth in Elo"), "elo_each", partial(amount, sign=True)),
    )
    tables = [table_of(*group, *columns, SAMPLE) for group in grouped(rows, "variant").items()]
    bars = [
        (f"{row['lead']}, {row['variant']}", row["elo_each"])
        for row in rows
        if row["odds"] != "bank" and row["elo_each"]
    ]
    fitted = _(
        "One position is drawn from each game of {player} against itself, and the result is fitted "
        "to the roller's lead in each kind of piece and in the bank, by logistic regression. So a "
        "worth includes whatever usually goes with such a lead. In an even game, 7 Elo is one "
        "point of win chance."
    )
    at_start = _("These are older data, from games of {player} at odds from the start.")
    plot = Bars(
        _("The worth of the pieces and of the bank"), _("Worth in Elo"), bars, percent=False
    )
    method = fill(at_start if rows[0].get("at_odds") else fitted, **rows[0])
    return Section(plot.title, method, [plot, *tables])


def _ladder(rows: Sequence[Row]) -> Section:
    return ladder_section(grouped(rows, "variant"))


SECTIONS = {
    "white": _white,
    "worth": _worth,
    "ladder": _ladder,
    "rules": partial(balance_section, "chess"),
}
