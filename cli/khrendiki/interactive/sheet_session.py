"""The score sheet at the interactive table.

An event is `hand SEAT POINTS`, followed by the cards if they were typed, or `outright SEAT`.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from podarki.cli.interactive.session import Session, Settings, Verb
from podarki.cli.khrendiki.interactive.scoreboard import Scoreboard, match_odds
from podarki.cli.khrendiki.interactive.seats import labels, people
from podarki.cli.khrendiki.text.story import hand_line
from podarki.cli.khrendiki.text.terms import setup_text
from podarki.cli.text.formats import fill
from podarki.cli.text.language import N_, _
from podarki.solvers.card_reader import check_deck, read_cards
from podarki.solvers.cards import JOKERS, Card, card_named, card_names
from podarki.solvers.khrendiki import Match, score
from podarki.solvers.khrendiki.scoring import PAIR_BONUS
from podarki.solvers.records import IllegalError, InvalidError

_POINTS = re.compile(r"-?[0-9]{1,9}(?:[ ,;]+-?[0-9]{1,9})*")
_BONUS = re.compile(rf"\s*\+\s*{PAIR_BONUS}$")


class SheetSession(Session):
    name = "khrendiki sheet"

    def __init__(self, settings: Settings) -> None:
        match = Match.from_json(settings)
        self.setup, self.players = match.setup, people(settings["players"])
        self.setup.check_count("players", len(self.players))
        self.board = Scoreboard(labels(self.players), match)
        self._begin_deal()

    def _begin_deal(self) -> None:
        self.scores: dict[int, int] = {}
        self.cards: dict[int, list[Card]] = {}
        self.outright: int | None = None

    @property
    def next_seat(self) -> int:
        return next(seat for seat in range(self.setup.seats) if seat not in self.scores)

    def introduction(self) -> str:
        title = fill(_("The score sheet: {table}."), table=setup_text(self.setup))
        how = _(
            "After each deal, type each hand as points (84) or as cards (JH JD JC 10S), or all "
            "the scores in one line. Out of order, put the name first, with a colon."
        )
        jokers = _("For a pair of jokers, add +100 after the hand.")
        return "\n".join([title, how, *[jokers] * bool(self.setup.rules.jokers)])

    def verbs(self) -> Sequence[Verb]:
        return [
            Verb(
                "outright jokers sevens",
                "сразу джокеры семерки",
                N_("NAME"),
                N_("this player flipped both jokers or four sevens; then type the hands"),
                self._declare_outright,
            ),
            Verb(
                "odds sheet", "шансы счет", "", N_("show the sheet and the odds"), self._say_sheet
            ),
        ]

    def prompt(self) -> str:
        if self.is_over():
            return ""
        text = _("Deal {n}, {name}")
        return fill(text, n=len(self.board.entries) + 1, name=self.board.names[self.next_seat])

    def is_over(self) -> bool:
        return bool(self.board.match.winners)

    def understand(self, line: str) -> Iterator[str]:
        name, colon, typed = (part.strip() for part in line.rpartition(":"))
        seat = self._seat_named(name) if colon else self.next_seat
        hand = _BONUS.sub("", typed)
        bonus = PAIR_BONUS * (hand != typed)
        if bonus and not self.setup.rules.jokers:
            raise IllegalError("khrendiki-no-jokers")
        if not _POINTS.fullmatch(hand):
            cards = read_cards(hand, jokers=True)
            if bonus and not set(JOKERS) <= set(cards):
                raise InvalidError("khrendiki-bonus")
            yield " ".join(
                ["hand", str(seat), str(score(cards).points + bonus), *card_names(cards)]
            )
            return
        scores = [int(word) for word in re.split("[ ,;]+", hand)]
        if len(scores) == 1:
            yield f"hand {seat} {scores[0] + bonus}"
            return
        waiting = [seat for seat in range(self.setup.seats) if seat not in self.scores]
        if len(scores) != len(waiting) or colon or bonus:
            raise InvalidError("khrendiki-scores-in-line", waiting=len(waiting))
        yield from (f"hand {seat} {points}" for seat, points in zip(waiting, scores, strict=True))

    def apply(self, event: str) -> str:
        kind, seat_word, *rest = event.split()
        seat = int(seat_word)
        self.setup.check_seat(seat)
        if kind == "outright":
            if not self.setup.rules.jokers and self.setup.rules.four_sevens == "off":
                raise IllegalError("khrendiki-no-outright")
            self.outright = seat
            text = _("{name}: an outright win. Now type the hands as they stand.")
            return fill(text, name=self.board.names[seat])
        if kind != "hand":
            raise ValueError(kind)
        return self._enter_hand(seat, int(rest[0]), [card_named(name) for name in rest[1:]])

    def _enter_hand(self, seat: int, points: int, cards: list[Card]) -> str:
        most = self.setup.most_points
        self.scores[seat], self.cards[seat] = points, cards
        check_deck(
            [card for hand in self.cards.values() for card in hand], self.setup.cards, whole=False
        )
        if not 0 <= points <= most:
            raise InvalidError("khrendiki-score", score=points, most=most)
        if sum(self.scores.values()) > most:
            raise InvalidError("khrendiki-scores-sum", sum=sum(self.scores.values()), most=most)
        said = [hand_line(self.board.names[seat], points, cards)]
        if len(self.scores) == self.setup.seats:
            scores = [points for _seat, points in sorted(self.scores.items())]
            said += self.board.enter(scores, self.outright)
            self._begin_deal()
        return "\n".join(said)

    def show(self) -> None:
        if not self.scores and self.outright is None:
            self._say_sheet()

    def as_json(self) -> Mapping[str, Any]:
        match = self.board.match
        deals = [
            {"scores": entry.scores, "outright": entry.outright, "totals": entry.after.totals}
            for entry in self.board.entries
        ]
        chances = None if match.winners else match_odds(match).match.as_json()
        return {
            "players": self.players,
            "deals": deals,
            "match": chances,
            "odds_assume": "greedy",
            **self.board.as_json(),
        }

    def _say_sheet(self, _rest: str = "") -> None:
        self.board.say(with_odds=True)

    def _declare_outright(self, name: str) -> list[str]:
        return [f"outright {self._seat_named(name) if name else self.next_seat}"]

    def _seat_named(self, typed: str) -> int:
        """By the name, the start of only one name, or the number from 1."""
        names, word = [name.casefold() for name in self.board.names], typed.casefold()
        seats = [seat for seat, name in enumerate(names) if word in (name, str(seat + 1))]
        seats = seats or [seat for seat, name in enumerate(names) if name.startswith(word)]
        if len(seats) != 1:
            raise InvalidError("khrendiki-who", name=typed[:40], names=list(self.board.names))
        return seats[0]
