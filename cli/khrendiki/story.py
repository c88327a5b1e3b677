"""A game in words: a line for each action, each deal's result, and the match's score sheet."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from podarki.cli.formats import card_text, fill
from podarki.cli.khrendiki.terms import action_text, points_text, set_names
from podarki.cli.language import _, ngettext
from podarki.solvers.cards import Card
from podarki.solvers.khrendiki import Action, Deal, Match, score
from podarki.solvers.khrendiki.rules import PAIR_BONUS, Rules


def opening_line(deal: Deal, number: int, names: Sequence[str]) -> str:
    return fill(_("Deal {n}. First to act: {name}."), n=number, name=names[deal.first])


def verdict(deal: Deal, names: Sequence[str]) -> str:
    winners = [names[seat] for seat in deal.winners]
    if not winners:
        return _("The deal is not finished.")
    if deal.outright is not None:
        return fill(_("An outright win, of the deal and the match: {name}!"), name=winners[0])
    if len(winners) > 1:
        return fill(_("The deal is shared: {names:list}."), names=winners)
    return fill(_("The winner of the deal: {name}."), name=winners[0])


def hand_line(name: str, points: int, cards: Sequence[Card], rules: Rules) -> str:
    """`Anna: 84 points (Triad of Mumuliki 45)`."""
    items = score(cards, rules).items
    sets = [f"{set_names()[item.set]} {item.points}" for item in items if item.set]
    return f"{name}: {points_text(points)}" + f" ({', '.join(sets)})" * bool(sets)


def result_lines(deal: Deal, names: Sequence[str]) -> list[str]:
    hands = zip(names, deal.scores, deal.hands, strict=True)
    return [*("  " + hand_line(*hand, deal.setup.rules) for hand in hands), verdict(deal, names)]


class Entry(NamedTuple):
    scores: tuple[int, ...]
    outright: int | None
    after: Match

    @property
    def winners(self) -> list[int]:
        if self.outright is not None:
            return [self.outright]
        return [seat for seat, points in enumerate(self.scores) if points == max(self.scores)]


class Scoreboard:
    def __init__(self, names: Callable[[], Sequence[str]], match: Match) -> None:
        """`names` gives them in the language in force."""
        self._names, self.opening = names, match
        self.entries: list[Entry] = []

    @property
    def names(self) -> Sequence[str]:
        return self._names()

    @property
    def match(self) -> Match:
        return self.entries[-1].after if self.entries else self.opening

    def enter(self, scores: Sequence[int], outright: int | None = None) -> None:
        self.entries.append(Entry(tuple(scores), outright, self.match.after(scores, outright)))

    def news(self, deal: int) -> list[str]:
        """What happened on the mountain in this deal, from 1, in sentences."""
        matches = [self.opening, *(entry.after for entry in self.entries)]
        if deal >= len(matches) or matches[deal].winners:
            return []
        before, after = matches[deal - 1 : deal + 1]
        return [
            news for seat in range(len(self.names)) if (news := self._news(before, after, seat))
        ]

    def _news(self, before: Match, after: Match, seat: int) -> str:
        setup, total = before.setup, after.totals[seat]
        if before.totals[seat] == setup.foot > total:
            text = _("{name}: the last try has failed; back to {total}.")
        elif after.tries[seat]:
            text = ngettext(
                "{name}: the try has failed; {n} is left.",
                "{name}: the try has failed; {n} are left.",
                setup.rules.tries - after.tries[seat],
            )
        elif total == setup.foot:
            text = _("{name}: at the foot of the mountain. To win, score {mountain} in one deal.")
        else:
            return ""
        left = setup.rules.tries - after.tries[seat]
        return fill(text, name=self.names[seat], total=total, n=left, mountain=setup.mountain)

    def outcome(self) -> str:
        winners = [self.names[seat] for seat in self.match.winners]
        if not winners:
            return _("The match is not finished.")
        if len(winners) > 1:
            return fill(_("The match is shared: {names:list}!"), names=winners)
        text = fill(_("The winner of the match: {name}!"), name=winners[0])
        reason = _("It is an outright win, by both jokers or four sevens.")
        return text if self.entries[-1].outright is None else f"{text} {reason}"

    def summary(self) -> str:
        played = fill(_("Deals played: {n}."), n=len(self.entries))
        return f"{self.standing()}. {self.outcome() if self.match.winners else played}"

    def standing(self) -> str:
        """`Anna 120, Boris 95`."""
        totals = zip(self.names, self.match.totals, strict=True)
        return ", ".join(f"{name} {total}" for name, total in totals)

    def tries_left(self, seat: int) -> int | None:
        """None below the foot of the mountain."""
        match = self.match
        climbs = match.totals[seat] == match.setup.foot and not match.winners
        return match.setup.rules.tries - match.tries[seat] if climbs else None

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


class PlayedGame(NamedTuple):
    """One deal, or the deals of a match. The last may be unfinished."""

    deals: Sequence[Deal]
    names: Sequence[str]
    match: Match | None
    """As it stood before the first deal, if they were played for one."""
    people: Sequence[int] = ()
    """The seats of its readers. They must not learn each other's drawn cards, or anyone else's."""

    def told(self) -> tuple[list[str], Scoreboard | None]:
        """Its lines of text, and the sheet after it."""
        lines, board = [], Scoreboard(lambda: self.names, self.match) if self.match else None
        for number, deal in enumerate(self.deals, 1):
            lines.append(opening_line(deal, number, self.names))
            lines += (self.line(deal, *step) for step in deal.steps(self.people))
            lines += result_lines(deal, self.names) if deal.over else []
            if board and deal.over:
                board.enter(deal.scores, deal.outright)
                lines += [*board.news(number), ""]
        return lines, board

    def line(
        self,
        played: Deal,
        before: Deal,
        action: Action,
        after: Deal,
        show: Callable[[Card], str] = card_text,
    ) -> str:
        """Who did what in the deal `played`, and the cards that it turned or gained.

        It is empty for another's pass on his drawn card, which would tell that the card can beat.
        """
        seat, is_open = before.seat, played.shows_secrets(before.seat, self.people)
        if played.hides_action(before, self.people):
            return ""
        if action.verb == "flip":
            cards = [card for card in {*after.field} - {*before.field} if isinstance(card, int)]
        else:
            cards = sorted({*after.hands[seat]} - {*before.hands[seat]})
        line = f"{self.names[seat]}: {action_text(action, show)}"
        if cards and (action.verb != "draw" or is_open):
            line += " → " + " ".join(map(show, cards))
        return line + f" +{PAIR_BONUS}" * (action.verb == "pair")
