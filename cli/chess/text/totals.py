"""The totals of a file of reviewed games, as text and as JSON."""

from collections.abc import Mapping
from typing import Any

from podarki.cli.chess.text.names import side_name
from podarki.cli.chess.text.verdicts import decisive_text, review_as_json
from podarki.cli.formats import fill, number, points
from podarki.cli.language import _, pgettext
from podarki.cli.render.terminal import say, say_table, say_wrapped
from podarki.solvers.chess import Review
from podarki.solvers.chess.review_totals import PlayerTotals, player_totals
from podarki.solvers.chess.rules import SIDE_NAMES
from podarki.solvers.marks import MARKS


def say_totals(reviews: Mapping[int, Review], depth: int) -> None:
    """The reviews are by their games' numbers in the file."""
    games = [
        (
            number(index),
            f"{review.game.white} – {review.game.black}",
            review.game.result,
            points(review.luck(0) - review.luck(1), sign=True),
            *(points(review.lost(side)) for side in (0, 1)),
            decisive_text(review),
        )
        for index, review in reviews.items()
    ]
    headings = [_("White's net luck"), _("White lost"), _("Black lost"), _("Decided by")]
    say_table(["", "", "", *headings], games, right=[0, 3, 4, 5])
    say()
    players = player_totals(reviews.values())
    labels = [
        pgettext("chess", "Games"),
        pgettext("chess", "Score"),
        _("Score without luck"),
        _("Luck, a game"),
        _("Lost by mistakes, a game"),
        _("Lost by mistakes, a roll"),
        *reversed(MARKS),
    ]
    names = [one.name if one.side is None else side_name(one.side) for one in players]
    columns = [_figures(one) for one in players]
    if len(players) <= 4:
        say_table(["", *names], list(zip(labels, *columns, strict=True)), right=range(1, 5))
    else:
        rows = [[name, *column] for name, column in zip(names, columns, strict=True)]
        say_table(["", *labels], rows, right=range(1, len(labels) + 1))
    text = _(
        "Luck and losses are in points of win chance, by the engine at depth {depth}. They add up "
        "over the rolls, so they can pass 100. An unfinished game scores its last chance."
    )
    say_wrapped(fill(text, depth=depth))


def _figures(totals: PlayerTotals) -> list[str]:
    return [
        number(totals.games),
        number(totals.score, 1),
        number(min(totals.games, max(0, totals.adjusted_score)), 1),
        points(totals.luck / totals.games, sign=True),
        points(totals.loss / totals.games),
        points(totals.loss / max(1, totals.rolls)),
        *(number(totals.marks[mark]) for mark in reversed(MARKS)),
    ]


def totals_as_json(reviews: Mapping[int, Review]) -> dict[str, Any]:
    players = [
        {
            **vars(totals),
            "side": None if totals.side is None else SIDE_NAMES[totals.side],
            "marks": {mark: totals.marks[mark] for mark in MARKS},
        }
        for totals in player_totals(reviews.values())
    ]
    games = [
        {"game": index, **review_as_json(review), "rules": review.game.start.rules.as_json()}
        for index, review in reviews.items()
    ]
    return {"games": games, "players": players}
