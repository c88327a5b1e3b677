"""The score sheet of a match, as `sheet`, `play` and `replay` all keep it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from podarki.cli.formats import fill
from podarki.cli.language import _, ngettext
from podarki.solvers.khrendiki import Match
from podarki.solvers.khrendiki.rules import TRIES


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

    def standing(self) -> str:
        """`Anna 120, Boris 95`."""
        totals = zip(self.names, self.match.totals, strict=True)
        return ", ".join(f"{name} {total}" for name, total in totals)

    def tries_left(self, seat: int) -> int | None:
        """None below the foot of the mountain."""
        match = self.match
        climbs = match.totals[seat] == match.setup.foot and not match.winners
        return TRIES - match.tries[seat] if climbs else None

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
