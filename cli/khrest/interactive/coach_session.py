"""The coach at a real table.

An event is a move, as `9H-N`; a turned card, as `turn 9H`; `ending`, before the advised win; or
`correct 9H 9D`. The advice is never an event until it is followed, so a saved game does not depend
on the solver.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any

from podarki.cli.formats import fill
from podarki.cli.khrest.interactive.advice import Adviser
from podarki.cli.khrest.interactive.play_session import ENDING, KhrestSession
from podarki.cli.khrest.interactive.talk import typed_moves
from podarki.cli.language import N_, _
from podarki.cli.table.session import CORRECT, Settings, Verb, correction
from podarki.solvers.card_reader import CardReader, read_cards
from podarki.solvers.card_words import SUIT_WORDS, folded
from podarki.solvers.cards import Card, card_name, card_named, card_names
from podarki.solvers.khrest import Position, Rules, Seen, read_moves
from podarki.solvers.khrest.rules import CENTRE
from podarki.solvers.records import IllegalError, InvalidError

_TURN = "turn "


def settings_of(seen: Seen) -> Settings:
    """Only what lies face up is kept."""
    known = seen.piles[CENTRE] or seen.stock
    piles = seen.position().piles if known else seen.piles
    return {
        "deck": card_names(seen.position().cards),
        "piles": [card_names(pile) for pile in piles],
        "rules": seen.rules.as_json(),
    }


class CoachSession(KhrestSession):
    """Until a card is typed, some unseen card stands in its place in `position`."""

    name = "khrest coach"

    def __init__(self, settings: Settings) -> None:
        piles = tuple(tuple(map(card_named, pile)) for pile in settings["piles"])
        unseen = sorted(set(map(card_named, settings["deck"])) - set(sum(piles, ())))
        self._first = Seen(piles, (), tuple(unseen), Rules.from_json(settings["rules"]))
        self.adviser = Adviser()
        self._begin()

    def _begin(self) -> None:
        self.turned: list[Card] = []
        self.awaits_card = bool(self._first.unseen) and not self._first.piles[CENTRE]
        self._events: list[str] = []
        self.sit_down(self._first.position())

    def verbs(self) -> Sequence[Verb]:
        return [
            Verb(
                "done ok",
                "готово сделано",
                "",
                N_("say that the moves shown are made"),
                self.follow,
            ),
            Verb(
                "after",
                "после",
                N_("N MOVE"),
                N_("make your own move after N of the moves shown"),
                self._after,
            ),
            correction(
                N_("CARD CARD"), N_("change a card that was typed for the right one"), self._correct
            ),
        ]

    def understand(self, line: str) -> Iterator[str]:
        try:
            reader = CardReader(line)
            cards = reader.cards(reader.body())
        except InvalidError:
            if not self.awaits_card:
                return super().understand(line)
            if self.is_a_move(line):
                raise InvalidError("khrest-card-first") from None
            raise
        if len(cards) != 1:
            raise InvalidError("khrest-one-card")
        return self._name_card(cards[0])

    def is_a_move(self, line: str) -> bool:
        try:
            return bool(list(typed_moves(line, self.position)))
        except IllegalError:
            return True
        except InvalidError:
            return False

    def _after(self, rest: str) -> Iterator[str]:
        count, _space, line = rest.partition(" ")
        if not (count.isdecimal() and len(count) < 9 and line):
            raise InvalidError("khrest-after-form")
        yield from map(str, self.advice().moves[: int(count)])
        yield from self.understand(line)

    def _name_card(self, card: Card) -> Iterator[str]:
        self._check_unseen(card)
        follows_advice = not self.awaits_card
        if follows_advice:
            yield from self.follow()
        yield _TURN + card_name(card)
        if follows_advice and not self.position.stock and self.advice().verdict == "go-on":
            yield ENDING
            yield from self.follow()

    def _correct(self, rest: str) -> Iterator[str]:
        """The later cards stay; where the moves between them no longer fit, the advice is taken."""
        old, new = self._cards_to_correct(rest)
        turned = [{old: new, new: old}.get(card, card) for card in self.turned]
        yield f"{CORRECT} {card_name(old)} {card_name(new)}"
        for card in turned[len(self.turned) :]:
            if not self.awaits_card and self.advice().verdict != "go-on":
                return
            yield from self._name_card(card)

    def _cards_to_correct(self, rest: str) -> tuple[Card, Card]:
        """`9H 9D`; `3 9D`, for the third card; or `9D` alone, for the last."""
        rest = re.sub(r"\s(?:на|to)\s|-?>|→", " ", rest)
        numbered = re.fullmatch(r"([0-9]{1,2}) +((\S+).*)", rest)
        index = len(self.turned)
        if numbered and folded(numbered[3]) not in (*SUIT_WORDS, "of"):
            index, rest = int(numbered[1]), numbered[2]
        cards = read_cards(rest) if rest else []
        if len(cards) == 1 and 1 <= index <= len(self.turned):
            cards.insert(0, self.turned[index - 1])
        if len(cards) != 2:
            raise InvalidError("khrest-correct-form")
        return cards[0], cards[1]

    def unseen(self) -> list[Card]:
        return sorted(self.position.stock + self.position.piles[CENTRE] * self.awaits_card)

    def visible(self) -> Position:
        """The table as it lies: without the card that has yet to be named."""
        if not self.awaits_card:
            return self.position
        piles = (*self.position.piles[:CENTRE], ())
        return Position(piles, tuple(self.unseen()), self.position.rules)

    def _check_unseen(self, card: Card) -> None:
        if card not in self.position.cards:
            raise IllegalError("khrest-not-in-deck", card=card_name(card))
        if card not in self.unseen():
            raise IllegalError("khrest-card-seen", card=card_name(card))

    def caution(self, event: str) -> str | None:
        if event.startswith((_TURN, ENDING, CORRECT)):
            return None
        return self.adviser.caution(self.shown(), read_moves(event)[0])

    def apply(self, event: str) -> str | None:
        if event.startswith(CORRECT):
            _word, old, new = event.split()
            return self._swap(old, new)
        if event.startswith(_TURN):
            self._turn(card_named(event.removeprefix(_TURN)))
        else:
            before = self.shown()
            super().apply(event)
            self.awaits_card = self.position.stock != before.stock
        self._events.append(event)
        return None

    def _swap(self, old: str, new: str) -> str:
        if card_named(old) not in self.turned:
            raise IllegalError("khrest-not-typed", card=old)
        if card_named(new) not in self.turned:
            self._check_unseen(card_named(new))
        # An ending was advised for the old cards, and may not have been made by hand yet.
        events = list(takewhile(ENDING.__ne__, self._events))
        told = fill(_("Corrected: {new:card}, not {old:card}."), old=old, new=new)
        self._begin()
        for event in events:
            swapped = re.sub(f"{old}|{new}", lambda name: new if name[0] == old else old, event)
            try:
                self.apply(swapped)
            except IllegalError:
                text = _(
                    "From move {n} on, the moves are new. Lay the cards out as they are shown."
                )
                return f"{told} {fill(text, n=len(self.moves) + 1)}"
        return told

    def _turn(self, card: Card) -> None:
        self._check_unseen(card)
        if not self.awaits_card:
            raise IllegalError("khrest-face-down", card=card_name(card))
        stock = [card, *(other for other in self.unseen() if other != card)]
        self.position = Position.of(stock, self.visible().piles, self.position.rules)
        self.turned.append(card)
        self.awaits_card = False
        self.start = self.seen().position()

    def seen(self) -> Seen:
        unseen = tuple(card for card in self._first.unseen if card not in self.turned)
        return replace(self._first, stock=tuple(self.turned), unseen=unseen)

    def shown(self) -> Position:
        if self.awaits_card:
            raise InvalidError("khrest-card-first")
        return self.position

    def as_json(self) -> Mapping[str, Any]:
        return {
            "won": self.position.won,
            "cards": card_names(self.turned),
            "moves": [str(move) for move in self.moves],
            "rules": self.position.rules,
        }
