"""The score sheet of a match, as `sheet`, `play` and `replay` all keep and draw it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from podarki.cli.framework.progress import Limits
from podarki.cli.text.formats import chance, fill
from podarki.cli.text.language import _, ngettext, pgettext
from podarki.cli.text.output import say, say_table, say_wrapped
from podarki.solvers.khrendiki import Match, Odds, odds
from podarki.solvers.khrendiki.rules import GOAL, TRIES

_MATCHES_FOR_ODDS = 10_000
"""Within a point, and within a second or so even for eight players."""
_SECONDS_FOR_ODDS = 3
"""Only a mountain that can hardly be climbed takes so long. The intervals then show it."""


class Entry(NamedTuple):
    scores: tuple[int, ...]
    outright: int | None
    after: Match


class Scoreboard:
    def __init__(self, names: Sequence[str], match: Match) -> None:
        self.names, self.opening = names, match
        self.entries: list[Entry] = []

    @property
    def match(self) -> Match:
        return self.entries[-1].after if self.entries else self.opening

    def enter(self, scores: Sequence[int], outright: int | None = None) -> list[str]:
        """Enter a deal. Returns what has happened on the mountain, in sentences."""
        before = self.match
        self.entries.append(Entry(tuple(scores), outright, before.after(scores, outright)))
        if self.match.winners:
            return []
        return [news for seat in range(len(scores)) if (news := self._news(before, seat))]

    def _news(self, before: Match, seat: int) -> str:
        setup, total = before.setup, self.match.totals[seat]
        if before.totals[seat] == setup.foot > total:
            text = _("{name}: the third try has failed; back to {total}.")
        elif self.match.tries[seat]:
            text = ngettext(
                "{name}: the try has failed; {n} is left.",
                "{name}: the try has failed; {n} are left.",
                TRIES - self.match.tries[seat],
            )
        elif total == setup.foot:
            text = _("{name}: at the foot of the mountain. To win, score {mountain} in one deal.")
        else:
            return ""
        left = TRIES - self.match.tries[seat]
        return fill(text, name=self.names[seat], total=total, n=left, mountain=setup.mountain)

    def outcome(self) -> str:
        winners = [self.names[seat] for seat in self.match.winners]
        if not winners:
            return _("The match is not finished.")
        if len(winners) > 1:
            return fill(_("The match is shared: {names:list}!"), names=winners)
        return fill(_("The winner of the match: {name}!"), name=winners[0])

    def say(self, *, with_odds: bool) -> None:
        match = self.match
        rows = (
            [["", *map(str, self.opening.totals)]]
            if any(self.opening.totals) or not self.entries
            else []
        )
        for number, (scores, _outright, after) in enumerate(self.entries, 1):
            cells = (
                f"{score} → {total:>3}" for score, total in zip(scores, after.totals, strict=True)
            )
            rows.append([str(number), *cells])
        if match.setup.foot in match.totals and not match.winners:
            left = (TRIES - failed for failed in match.tries)
            at_foot = (total == match.setup.foot for total in match.totals)
            rows.append(
                [_("Tries left"), *(str(n) * there for n, there in zip(left, at_foot, strict=True))]
            )
        with_odds = with_odds and not match.winners
        if with_odds:
            rows.append([_("Odds"), *(chance(seat) for seat in match_odds(match).match.seats)])
        say_table(
            [pgettext("khrendiki", "Deal"), *self.names], rows, right=range(1, len(self.names) + 1)
        )
        if with_odds:
            say_wrapped(
                fill(_("The odds of reaching {goal} first assume greedy players."), goal=GOAL)
            )
        if match.winners:
            say(self.outcome(), "good")

    def as_json(self) -> dict[str, Any]:
        match = self.match
        return {
            "totals": match.totals,
            "tries": match.tries,
            "winners": match.winners,
            "deck": match.setup.deck,
            "mountain": match.setup.mountain,
            "rules": match.setup.rules,
        }


@lru_cache(maxsize=4)
def match_odds(match: Match) -> Odds:
    with Limits(_SECONDS_FOR_ODDS).search() as budget:
        result = odds(match.setup, match, games=_MATCHES_FOR_ODDS, budget=budget)
    if budget.interrupted:
        raise KeyboardInterrupt
    return result
