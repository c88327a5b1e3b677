"""The score sheet of a match with real cards.

The events are `hand SEAT POINTS`, with the cards if they were typed, and `outright SEAT`.
`mountain VALUE` and `correct DEAL SEAT POINTS`, where deal 0 is the opening total, play the match
again behind one more event: `opening MOUNTAIN TOTAL...` or `amended DEAL SEAT POINTS`.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from podarki.cli.formats import fill
from podarki.cli.khrendiki.story import Scoreboard, hand_line
from podarki.cli.khrendiki.talk import NUMBERS, by_player, labels, people, read_hand
from podarki.cli.language import N_, _
from podarki.cli.table.session import (
    CORRECT,
    Rewrite,
    Session,
    Settings,
    Told,
    Verb,
    correction,
    told,
)
from podarki.cli.table.talk import seat_named
from podarki.solvers.card_reader import check_deck
from podarki.solvers.cards import Card, card_named, card_names
from podarki.solvers.khrendiki import Match, Rules, Setup
from podarki.solvers.khrendiki.advice import quick_match_chances
from podarki.solvers.records import IllegalError, InvalidError


def _with_mountain(setup: Setup, mountain: int | str) -> Setup:
    return Setup(setup.seats, setup.deck, replace(setup.rules, mountain=mountain))


class SheetSession(Session):
    name = "khrendiki sheet"
    corrections = (CORRECT, "mountain")
    has_names = True

    def __init__(self, settings: Settings) -> None:
        match = Match.from_json(settings)
        self.players = people(settings["players"])
        match.setup.check_count("players", len(self.players))
        self.board, self.rules = Scoreboard(lambda: self.names, match), match.setup.rules
        self.last_hands: list[list[Card]] = []
        """Of the last deal on the sheet, as far as their cards were named."""
        self._played: list[list[int]] = []
        """Each deal's scores, even after a win that a correction brought."""
        self._amended: dict[tuple[int, int], int] = {}
        """The right points, by deal and seat."""
        self._begin_deal()

    @property
    def names(self) -> list[str]:
        return labels(self.players)

    def renamed(self, settings: Settings, seat: int, name: str) -> Settings:
        players = [name if at == seat else old for at, old in enumerate(self.players)]
        return {**settings, "players": people(players)}

    def _begin_deal(self) -> None:
        self.scores: dict[int, int] = {}
        self.cards: dict[int, list[Card]] = {}
        self.outright: int | None = None

    @property
    def setup(self) -> Setup:
        return self.board.opening.setup

    @property
    def deal_number(self) -> int:
        return len(self._played) + 1

    @property
    def waiting(self) -> list[int]:
        """The seats whose hands are still wanted."""
        return [seat for seat in range(self.setup.seats) if seat not in self.scores]

    @property
    def allows_outright(self) -> bool:
        return bool(self.setup.rules.jokers) or self.setup.rules.four_sevens != "off"

    def essay_mountain(self) -> int | None:
        """The essay's mountain for this table, while it is worth offering."""
        mountain, untouched = self.setup.auto_mountain, Rules().mountain
        if mountain > self.setup.rules.target // 2:
            return None
        fresh = not self._played and not any(self.board.opening.totals)
        return mountain if fresh and self.setup.rules.mountain == untouched != mountain else None

    def verbs(self) -> Sequence[Verb]:
        return [
            Verb(
                "outright jokers sevens",
                "сразу джокеры семерки",
                N_("NAME"),
                N_("this player flipped both jokers or four sevens; then type the hands"),
                self._declare_outright,
            ),
            correction(N_("DEAL NAME SCORE"), N_("change an earlier score"), self._correct),
            Verb(
                "mountain", "гора", "N", N_("set the mountain; auto is the essay's"), self._mountain
            ),
        ]

    def is_over(self) -> bool:
        return bool(self.board.match.winners)

    def question_to(self, seat: int) -> str | None:
        """None once his score is in."""
        return None if seat in self.scores else f"deal {self.deal_number}, seat {seat}"

    def open_questions(self) -> Collection[str]:
        return list(filter(None, map(self.question_to, self.waiting)))

    def check_typed_score(self, seat: int, points: int) -> None:
        """Refuse one that what is known of the deal rules out."""

    def understand(self, line: str) -> Iterator[str]:
        hands, numbers = by_player(line, self.names), re.split("[ ,;]+", line)
        if not hands and len(numbers) > 1 and NUMBERS.fullmatch(line):
            if len(numbers) != len(self.waiting):
                raise InvalidError("khrendiki-scores-in-line", waiting=len(self.waiting))
            hands = list(zip(self.waiting, numbers, strict=True))
        deal = self.deal_number
        for seat, typed in hands or [(self.waiting[0], line)]:
            if self.deal_number != deal or (" " in typed and NUMBERS.fullmatch(typed)):
                raise InvalidError("khrendiki-scores-in-line", waiting=len(self.waiting))
            points, cards = read_hand(typed, self.setup)
            self.check_typed_score(seat, points)
            yield " ".join(["hand", str(seat), str(points), *card_names(cards)])

    def _declare_outright(self, name: str) -> list[str]:
        return [f"outright {seat_named(name, self.names) if name else self.waiting[0]}"]

    def _mountain(self, typed: str) -> list[str]:
        value = "auto" if typed.lower() in ("", "авто") else typed
        return [f"mountain {Rules.parse([f'mountain={value}']).mountain}"]

    def _correct(self, rest: str) -> Iterator[str]:
        typed = re.fullmatch(r"([0-9]{1,6}),? (.+)", rest)
        if typed is None:
            raise InvalidError("khrendiki-correct-form")
        hands = by_player(typed[2], self.names)
        if not hands:
            name, _space, hand = typed[2].partition(" ")
            hands = [(seat_named(name, self.names), hand)]
        for seat, hand in hands:
            if not hand:
                raise InvalidError("khrendiki-correct-form")
            yield f"{CORRECT} {int(typed[1])} {seat} {read_hand(hand, self.setup).points}"

    def apply(self, event: str) -> Told | None:
        match event.split():
            case ["hand", seat, points, *cards]:
                return self.enter_hand(int(seat), int(points), list(map(card_named, cards)))
            case ["outright", seat]:
                return self._enter_outright(int(seat))
            case ["amended", deal, seat, points]:
                self._amended.setdefault((int(deal), int(seat)), int(points))  # The latest leads.
                return None
            case ["opening", mountain, *totals]:
                self.board.opening = self._opening(mountain, list(map(int, totals)))
                self.rules = self.setup.rules
                self._begin_deal()
                return None
        raise ValueError(event)

    def _opening(self, mountain: str, totals: Sequence[int]) -> Match:
        setup = _with_mountain(self.setup, int(mountain) if mountain.isdecimal() else mountain)
        return Match.at(setup, totals, self.board.opening.tries, self.board.opening.first)

    def _enter_outright(self, seat: int) -> Told:
        self.setup.check_seat(seat)
        if not self.allows_outright:
            raise IllegalError("khrendiki-no-outright")
        self.outright = seat
        text = N_("{name}: an outright win. Now type the hands as they stand.")
        return lambda _seats: fill(_(text), name=self.names[seat])

    def enter_hand(self, seat: int, points: int, cards: list[Card]) -> Told:
        self.setup.check_seat(seat)
        self.scores[seat], self.cards[seat] = points, cards
        check_deck(
            [card for hand in self.cards.values() for card in hand], self.setup.cards, whole=False
        )
        self._check_scores(points, sum(self.scores.values()))
        board, number, rules = self.board, self.deal_number, self.setup.rules
        if is_last := not self.waiting:
            scores = [
                self._amended.get((number, at), typed) for at, typed in sorted(self.scores.items())
            ]
            self._played.append(scores)
            if not self.is_over():
                board.enter(scores, self.outright)
                self.last_hands = [cards for _seat, cards in sorted(self.cards.items())]
            self._begin_deal()
        return lambda _seats: "\n".join(
            [hand_line(self.names[seat], points, cards, rules), *board.news(number) * is_last]
        )

    def _check_scores(self, points: int, together: int) -> None:
        most = self.setup.most_points
        if not 0 <= points <= most:
            raise InvalidError("khrendiki-score", score=points, most=most)
        if together > most:
            raise InvalidError("khrendiki-scores-sum", sum=together, most=most)

    def correct(self, event: str, events: Sequence[str], rewrite: Rewrite) -> Told:
        match event.split():
            case ["correct", deal, seat, points]:
                return self._change_score(int(deal), int(seat), int(points), events, rewrite)
            case ["mountain", value]:
                rewrite(self._reopened(value, self.board.opening.totals, events))
                text = N_("The mountain is {mountain}, and its foot is at {foot}.")
                return told(text, mountain=self.setup.mountain, foot=self.setup.foot)
        raise ValueError(event)

    def _reopened(self, mountain: str, totals: Sequence[int], events: Sequence[str]) -> list[str]:
        self._opening(mountain, totals)  # Refuses an impossible one in its own words.
        later = (event for event in events if not event.startswith("opening"))
        return [" ".join(["opening", mountain, *map(str, totals)]), *later]

    def _change_score(
        self, deal: int, seat: int, points: int, events: Sequence[str], rewrite: Rewrite
    ) -> Told:
        self.setup.check_seat(seat)
        if deal == self.deal_number and seat in self.scores and not self.is_over():
            said = self.enter_hand(seat, points, [])
            rewrite([*events, f"hand {seat} {points}"])
            return said
        if not 0 <= deal <= len(self._played):
            raise InvalidError("khrendiki-no-such-deal", deal=deal, deals=len(self._played))
        row = list(self._played[deal - 1] if deal else self.board.opening.totals)
        before, row[seat] = row[seat], points
        if deal:
            self._check_scores(points, sum(row))
            rewrite([f"amended {deal} {seat} {points}", *events])
        else:
            rewrite(self._reopened(str(self.setup.rules.mountain), row, events))
        counted, played = len(self.board.entries), len(self._played)

        def news(_seats: Collection[int]) -> str:
            text = _("Corrected: {name} has {points} in deal {deal}, not {before}.")
            said = fill(text, name=self.names[seat], points=points, deal=deal, before=before)
            text = _("The match then ends in deal {deal}, and the later deals do not count.")
            return said + f" {fill(text, deal=counted)}" * (counted < played)

        return news

    def as_json(self) -> Mapping[str, Any]:
        match = self.board.match
        deals = [
            {"scores": entry.scores, "outright": entry.outright, "totals": entry.after.totals}
            for entry in self.board.entries
        ]
        return {
            "players": self.players,
            "deals": deals,
            "first": match.first,
            "match": None if match.winners else quick_match_chances(match).as_json(),
            "odds_assume": "shrewd",
            **self.board.as_json(),
        }
