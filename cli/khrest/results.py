"""Khrest's sections of the page of results."""

from collections.abc import Sequence
from itertools import chain
from statistics import fmean

from podarki.analysis.results import Row
from podarki.cli.document import Lines, Table
from podarki.cli.formats import amount, fill, number, share
from podarki.cli.language import N_, _, pgettext
from podarki.cli.results.messages import ACES
from podarki.cli.results.present import (
    SAMPLE,
    ClaimWords,
    Column,
    Section,
    grouped,
    table_of,
)

CLAIMS = {
    "won-with-strict-aces": ClaimWords(
        "Но, уверяю вас, что можно сложить и так. Проверено.",
        N_("It can be won without wild aces."),
        N_(
            "The solver, which knows the order of the stock, plays numbered deals, and each "
            "solution is replayed on the rules. The player safe sees only the face-up cards."
        ),
    ),
    "hard-with-strict-aces": ClaimWords(
        "Без них сложить «Хрест» крайне затруднительно.",
        N_("Without wild aces it is extremely hard."),
        N_(
            "The player casual:10 stands for a person without a system: he lays each turned card "
            "by a shortest way, and gives up if that takes more than ten moves."
        ),
    ),
    "advice-helps": ClaimWords(
        "Надо стараться складывать парами или даже четвёрками все равные карты друг на друга… "
        "А некоторые пустые ячейки экономить и оставлять прозапас.",
        N_("It helps to stack equal ranks and to keep a side empty."),
        N_(
            "The player tidy:10 looks as far ahead as casual:10, but chooses the way that stacks "
            "the most equal ranks and keeps a side empty. The essay gives this advice for the game "
            "with wild aces."
        ),
    ),
}

PLAYERS = {
    "solve": N_("The solver. It knows the order of the stock; the others play blind."),
    "safe": N_("Follows the hints, which never lose a whole deal."),
    "casual:10": N_("Lays each turned card by a shortest way; gives up past ten moves."),
    "tidy:10": N_("Looks as far, but stacks equal ranks and keeps a side empty."),
}


def _by_aces(rows: Sequence[Row]) -> dict[str, list[Row]]:
    return {_(ACES[aces]).capitalize(): group for aces, group in grouped(rows, "aces").items()}


def _lengths(rows: Sequence[Row]) -> Section:
    columns: list[Column] = [
        (_("Cards"), "deck", str),
        ("`--effort`", "effort", "`{}`".format),
        (_("Moves found"), "length", amount),
        ("n", "solved", number),
        (_("Lower bound"), "lower_bound", amount),
        ("n", "bounded", number),
        (_("Proved shortest"), "optimal", number),
    ]
    tables, series = [], {}
    for aces, group in _by_aces(rows).items():
        bounded = [row for row in group if row["bounded"]]
        series[aces] = [(row["deck"], row["length"]) for row in bounded]
        bounds = [(row["deck"], row["lower_bound"]) for row in bounded]
        series[_("{aces}: lower bound").format(aces=aces)] = bounds
        tables.append(table_of(aces, sorted(group, key=lambda row: row["deck"]), *columns))
    method = fill(
        _(
            "The solver plays numbered deals, and then looks for a shortest solution for as long "
            "as its budget lasts. The mean of the fewest moves lies between the two means shown; "
            "where every solution is proved shortest, they are the same. "
            "Deals solved: {solved:number} of {games:number}."
        ),
        **{key: sum(row[key] for row in rows) for key in ("solved", "games")},
    )
    plot = Lines(_("How many moves a deal takes"), _("Cards"), _("Mean moves"), series, "log")
    return Section(plot.title, method, [plot, *tables])


def _shuffles(rows: Sequence[Row]) -> Section:
    def name(row: Row) -> str:
        return f"`{row['shuffle']}:{row['passes']}`" if row["passes"] else f"`{row['shuffle']}`"

    def enough(kind: str) -> str:
        passes = [row["passes"] for row in rows if row["shuffle"] == kind]
        failed = [row["passes"] for row in rows if row["shuffle"] == kind and row["long"].value]
        more = [each for each in passes if each > max(failed, default=0)]
        return str(min(more)) if more else f"> {max(passes)}"

    table = table_of(
        "",
        (row | {"name": name(row)} for row in rows),
        ("`--shuffle`", "name", str),
        (_("Mean moves"), "length", amount),
        (_("Median moves"), "median", number),
        SAMPLE,
        (_("Long decks"), "long", share),
        ("n", "counted", number),
    )
    method = fill(
        _(
            "A deck of 36 starts sorted by suit, and is riffled or shuffled overhand so many "
            "times. The moves are those found at normal effort. A deck counts as long if quick "
            "effort proves that it needs over {moves:number} moves; these few make the mean "
            "uncertain. The fewest passes, of those tried, from which on no deck was long: "
            "riffles, {riffle}; overhand, {overhand}."
        ),
        moves=rows[0]["long_from"],
        **{kind: enough(kind) for kind in ("riffle", "overhand")},
    )
    return Section(_("How many shuffles are enough"), method, [table])


def _worst_deal(rows: Sequence[Row]) -> Section:
    groups = _by_aces(rows)
    counts = {aces: {row["moves"]: row["deals"] for row in group} for aces, group in groups.items()}
    spread = [
        [str(moves), *(number(count.get(moves, 0)) for count in counts.values())]
        for moves in sorted(grouped(rows, "moves"))
    ]
    worst = []
    for aces, count in counts.items():
        mean, hardest = fmean(count.keys(), count.values()), groups[aces][-1]
        deal = " ".join(hardest["deal"])
        worst.append([aces, number(mean, 3), str(hardest["moves"]), f"`{deal}`"])
    text = _(
        "All {deals:number} deals of the aces and kings are solved in the fewest moves, with a "
        "proof, so these figures are exact. Renaming the suits with their sides keeps the length, "
        "so one deal is solved for each eight."
    )
    last = rows[-1]
    return Section(
        fill(_("The worst deal of {size} cards"), size=len(last["deal"])),
        fill(text, deals=sum(row["deals"] for row in rows if row["aces"] == last["aces"])),
        [
            Table("", ["", _("Mean moves"), _("Most moves"), _("A deal that needs them")], worst),
            Table(_("Deals by their fewest moves"), [_("Fewest moves"), *counts], spread),
        ],
    )


def _blind(rows: Sequence[Row]) -> Section:
    columns: list[Column] = [
        (_("Player"), "player", str),
        (_("Cards"), "deck", str),
        (pgettext("khrest", "Deals won"), "won", share),
        (_("Moves in a won game"), "length", amount),
    ]
    tables = [table_of(aces, group, *columns, SAMPLE) for aces, group in _by_aces(rows).items()]
    method = _(
        "The players see only the face-up cards. Once the stock is gone, the solver finishes the "
        "game for all of them."
    )
    return Section(_("Playing blind"), method, tables)


def _sides(rows: Sequence[Row]) -> Section:
    groups = {
        f"{aces}, `sides={sides}`": its_rows
        for sides, group in grouped(rows, "sides").items()
        for aces, its_rows in _by_aces(group).items()
    }
    lines = []
    for size, group in grouped(rows, "ranks").items():
        pairs = ((share(row["unsolvable"]), number(row["games"])) for row in group)
        lines.append([str(size), *chain.from_iterable(pairs)])
    budgets = dict.fromkeys(f"{number(row['nodes'])} ({_(ACES[row['aces']])})" for row in rows)
    series = {
        label.replace("`", ""): [(row["ranks"], row["unsolvable"]) for row in group]
        for label, group in groups.items()
    }
    method = fill(
        _(
            "Three sides take hearts, diamonds and clubs; two, hearts and diamonds. A deal counts "
            "as unsolvable only when the solver has been through all its positions. Deals left "
            "undecided raise the top of the interval; there are {unknown:number} of them in all. "
            "The most positions that one search may visit: {budgets}."
        ),
        budgets="; ".join(budgets),
        unknown=sum(row["unknown"] for row in rows),
    )
    ranks = _("Cards in a suit")
    plot = Lines(
        _("Unsolvable deals on fewer sides"), ranks, _("Proved unsolvable"), series, "percent"
    )
    header = [ranks, *(heading for label in groups for heading in (label, "n"))]
    return Section(plot.title, method, [plot, Table("", header, lines)])


SECTIONS = {
    "lengths": _lengths,
    "shuffles": _shuffles,
    "worst-deal": _worst_deal,
    "blind": _blind,
    "sides": _sides,
}
