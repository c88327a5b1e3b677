"""What a table of Khrendiki tells on request, in the terminal or in the browser."""

from podarki.cli.formats import chance, fill
from podarki.cli.khrendiki.interactive.play_session import PlaySession
from podarki.cli.khrendiki.interactive.scoreboard import Scoreboard
from podarki.cli.language import _, pgettext
from podarki.cli.render.terminal import say, say_table, say_wrapped
from podarki.cli.searching import Limits, searching
from podarki.solvers.khrendiki import Hint, Match, Position, hint, odds
from podarki.solvers.khrendiki.advice import quick_match_chances

_THINKING = Limits(seconds=60)
_COLUMNS = 80
_NARROW_NAME = 7  # Eight of them fit beside the deal's number.


def advice(position: Position, match: Match | None) -> Hint:
    with searching(_THINKING) as budget:
        return hint(position, match, budget=budget)


def say_sheet(board: Scoreboard) -> None:
    """A cell is the deal's score and then the total; if that is too wide, each has a row."""
    from rich.cells import cell_len

    names, heading = list(board.names), pgettext("khrendiki", "Deal")
    narrow = 7 + sum(2 + max(len("100 → 677"), cell_len(name)) for name in names) > _COLUMNS
    if narrow:
        room = max(_NARROW_NAME, (_COLUMNS - 8) // len(names) - 2)
        names = [_shortened(name, room) for name in names]
    rows = []
    if any(board.opening.totals) or not board.entries:
        rows.append(["", *map(str, board.opening.totals)])
    for number, (scores, _outright, after) in enumerate(board.entries, 1):
        if narrow:
            rows += [[str(number), *(f"+{n}" for n in scores)], ["", *map(str, after.totals)]]
        else:
            cells = zip(scores, after.totals, strict=True)
            rows.append([str(number), *(f"{score} → {total:>3}" for score, total in cells)])
    tries = [board.tries_left(seat) for seat in range(len(names))]
    if any(tries):
        rows.append([_("Tries"), *(str(left or "") for left in tries)])
    say_table([heading, *names], rows, right=range(1, len(names) + 1))
    if board.match.winners:
        say(board.outcome(), "good")


def _shortened(name: str, room: int) -> str:
    """A last digit may be all that tells it apart, as in «Player 2»."""
    from rich.cells import cell_len, set_cell_size

    ending = "…" + name[-1] * name[-1].isdigit()
    return name if cell_len(name) <= room else set_cell_size(name, room - len(ending)) + ending


def say_match_odds(board: Scoreboard) -> None:
    if not board.match.winners:
        rows = zip(board.names, map(chance, quick_match_chances(board.match).seats), strict=True)
        say_table(["", _("Wins the match")], rows, right=[1])


def say_deal_odds(session: PlaySession) -> None:
    position, seats = session.position(), session.setup.seats
    with searching(_THINKING) as budget:
        match = session.match_in_view()
        result = odds(position, match, games=10_000, one_deal=session.one_deal, budget=budget)
    columns = [result.deal] if session.one_deal else [result.deal, result.match]
    rows = [
        [name, *(chance(column.seats[(seat - session.deal.seat) % seats]) for column in columns)]
        for seat, name in enumerate(session.names)
    ]
    say_table(["", _("Wins the deal"), _("Wins the match")][: 1 + len(columns)], rows, [1, 2])
    say_wrapped(_("The odds are for players of equal strength."))


def say_match_review(board: Scoreboard) -> None:
    """Each player's match in a row, from the scores alone."""
    rows = []
    for seat, name in enumerate(board.names):
        scores = [entry.scores[seat] for entry in board.entries] or [0]
        won = sum(entry.scores[seat] == max(entry.scores) for entry in board.entries)
        mean = round(sum(scores) / len(scores))
        rows.append([name, board.match.totals[seat], won, mean, max(scores)])
    headings = ["", pgettext("khrendiki", "Total"), _("Deals won"), _("Mean score"), _("Best deal")]
    say_table(headings, rows, right=range(1, len(headings)))
    say(fill(_("Deals played: {n}."), n=len(board.entries)) + " " + board.outcome())
