"""The score sheet.

An event is `hand SEAT POINTS`, followed by the cards if they were typed; `outright SEAT`;
`correct DEAL SEAT POINTS`, where deal 0 is the opening total; or `mountain VALUE`.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from podarki.cli.formats import fill
from podarki.cli.khrendiki.interactive.scoreboard import Scoreboard
from podarki.cli.khrendiki.interactive.seats import labels, people
from podarki.cli.khrendiki.interactive.typed_scores import NUMBERS, by_player, read_hand
from podarki.cli.khrendiki.text.story import hand_line
from podarki.cli.language import N_, _
from podarki.cli.table.session import CORRECT, Session, Settings, Verb, correction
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

    def __init__(self, settings: Settings) -> None:
        match = Match.from_json(settings)
        self.players = people(settings["players"])
        match.setup.check_count("players", len(self.players))
        self.names = self._labels()
        self.board = Scoreboard(self.names, match)
        self._played: list[tuple[list[int], int | None]] = []
        """Each deal's scores and outright winner, even after a win that a correction brought."""
        self._begin_deal()

    def _labels(self) -> list[str]:
        return labels(self.players)

    def _begin_deal(self) -> None:
        self.scores: dict[int, int] = {}
        self.cards: dict[int, list[Card]] = {}
        self.outright: int | None = None

    @property
    def setup(self) -> Setup:
        return self.board.opening.setup

    @property
    def deal_number(self) -> int:
        return len(self.board.entries) + 1

    @property
    def waiting(self) -> list[int]:
        """The seats whose hands are still wanted."""
        return [seat for seat in range(self.setup.seats) if seat not in self.scores]

    @property
    def allows_outright(self) -> bool:
        return bool(self.setup.rules.jokers) or self.setup.rules.four_sevens == "on"

    def essay_mountain(self) -> int | None:
        """The essay's mountain for this table, while it is worth offering."""
        mountain, untouched = _with_mountain(self.setup, "auto").mountain, Rules().mountain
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

    def summary(self) -> str:
        return self.board.standing()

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

    def apply(self, event: str) -> str:
        match event.split():
            case ["hand", seat, points, *cards]:
                return self.enter_hand(int(seat), int(points), list(map(card_named, cards)))
            case ["outright", seat]:
                return self._enter_outright(int(seat))
            case ["correct", deal, seat, points]:
                return self._change_score(int(deal), int(seat), int(points))
            case ["mountain", value]:
                setup = _with_mountain(self.setup, int(value) if value.isdecimal() else value)
                opening = self.board.opening
                self._recount(Match.at(setup, opening.totals, opening.tries, opening.first))
                text = _("The mountain is {mountain}, and its foot is at {foot}.")
                return fill(text, mountain=setup.mountain, foot=setup.foot)
        raise ValueError(event)

    def _enter_outright(self, seat: int) -> str:
        self.setup.check_seat(seat)
        if not self.allows_outright:
            raise IllegalError("khrendiki-no-outright")
        self.outright = seat
        text = _("{name}: an outright win. Now type the hands as they stand.")
        return fill(text, name=self.names[seat])

    def enter_hand(self, seat: int, points: int, cards: list[Card]) -> str:
        self.setup.check_seat(seat)
        self.scores[seat], self.cards[seat] = points, cards
        check_deck(
            [card for hand in self.cards.values() for card in hand], self.setup.cards, whole=False
        )
        self._check_scores(points, sum(self.scores.values()))
        said = [hand_line(self.names[seat], points, cards)]
        if not self.waiting:
            self._played.append(([self.scores[at] for at in sorted(self.scores)], self.outright))
            said += self.board.enter(*self._played[-1])
            self._begin_deal()
        return "\n".join(said)

    def _check_scores(self, points: int, together: int) -> None:
        most = self.setup.most_points
        if not 0 <= points <= most:
            raise InvalidError("khrendiki-score", score=points, most=most)
        if together > most:
            raise InvalidError("khrendiki-scores-sum", sum=together, most=most)

    def _change_score(self, deal: int, seat: int, points: int) -> str:
        self.setup.check_seat(seat)
        opening = self.board.opening
        if deal == self.deal_number and seat in self.scores and not self.is_over():
            return self.enter_hand(seat, points, [])
        if not 0 <= deal <= len(self._played):
            raise InvalidError("khrendiki-no-such-deal", deal=deal, deals=len(self._played))
        row = self._played[deal - 1][0] if deal else list(opening.totals)
        before, row[seat] = row[seat], points
        if deal:
            self._check_scores(points, sum(row))
        else:
            opening = Match.at(self.setup, row, opening.tries, opening.first)
        self._recount(opening)
        text = _("Corrected: {name} has {points} in deal {deal}, not {before}.")
        said = fill(text, name=self.names[seat], points=points, deal=deal, before=before)
        if len(self.board.entries) < len(self._played):
            text = _("The match then ends in deal {deal}, and the later deals do not count.")
            said += " " + fill(text, deal=len(self.board.entries))
        return said

    def _recount(self, opening: Match) -> None:
        self.board = Scoreboard(self.names, opening)
        for scores, outright in self._played:
            if not self.is_over():
                self.board.enter(scores, outright)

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
