"""The coach at a real table.

An event is a move, as `9H-N`; a turned card, as `turn 9H`; or `ending`, before the advised win.
The advice is never an event until it is followed, so a saved game does not depend on the solver.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from podarki.cli.interactive.session import Settings, Verb
from podarki.cli.khrest.commands.hint import say_numbered
from podarki.cli.khrest.interactive.play_session import KhrestSession
from podarki.cli.khrest.text.drawing import table_text
from podarki.cli.text.language import N_, _
from podarki.cli.text.output import say, say_wrapped
from podarki.cli.text.records import words
from podarki.solvers.card_reader import CardReader
from podarki.solvers.cards import Card, card_name, card_named, card_names
from podarki.solvers.khrest import Hint, Position, Rules, Seen, read_moves
from podarki.solvers.khrest.rules import CENTRE
from podarki.solvers.records import IllegalError, InvalidError, record

_TURN = "turn "
_ENDING = "ending"


def settings_of(seen: Seen) -> Settings:
    """Only what lies face up is kept."""
    known = seen.piles[CENTRE] or seen.stock
    piles = seen.position().piles if known else seen.piles
    return {
        "deck": card_names(seen.position().cards),
        "piles": [card_names(pile) for pile in piles],
        "rules": seen.rules.as_json(),
    }


def _is_a_move(line: str) -> bool:
    try:
        return bool(read_moves(line))
    except InvalidError:
        return False


class CoachSession(KhrestSession):
    """Until a card is typed, some unseen card stands in its place in `position`."""

    name = "khrest coach"

    def __init__(self, settings: Settings) -> None:
        piles = tuple(tuple(map(card_named, pile)) for pile in settings["piles"])
        unseen = sorted(set(map(card_named, settings["deck"])) - set(sum(piles, ())))
        self._first = Seen(piles, (), tuple(unseen), Rules.from_json(settings["rules"]))
        self._turned: list[Card] = []
        self._ending: tuple[Position, int] | None = None
        self._awaits_card = bool(unseen) and not piles[CENTRE]
        self.sit_down(self._first.position())

    def introduction(self) -> str:
        return _(
            "The Khrest coach. Type each card as you turn it, as 9H, and make the moves shown. "
            "Typing the next card says that you have made them. For a move of your own, type "
            "9H-N, or only the place: n, e, s or w. Piles are drawn bottom card first."
        )

    def verbs(self) -> Sequence[Verb]:
        done = Verb(
            "done ok", "готово сделано", "", N_("say that the moves shown are made"), self._done
        )
        return [done, *super().verbs()]

    def understand(self, line: str) -> Iterator[str]:
        try:
            reader = CardReader(line)
            cards = reader.cards(reader.body())
        except InvalidError:
            if not self._awaits_card:
                return super().understand(line)
            if _is_a_move(line):
                raise InvalidError("khrest-card-first") from None
            raise
        if len(cards) != 1:
            raise InvalidError("khrest-one-card")
        return self._name_card(cards[0])

    def _name_card(self, card: Card) -> Iterator[str]:
        self._check_unseen(card)
        follows_advice = not self._awaits_card
        if follows_advice:
            yield from self._done("")
        yield _TURN + card_name(card)
        if follows_advice and not self.position.stock and self._advice().verdict == "go-on":
            yield _ENDING
            yield from self._done("")

    def _advice(self) -> Hint:
        return self.adviser.advice(self.shown())

    def _done(self, _rest: str) -> Iterator[str]:
        advice = self._advice()
        if advice.verdict != "go-on":
            raise IllegalError("khrest-no-advice")
        return map(str, advice.moves)

    def _unseen(self) -> list[Card]:
        return sorted(self.position.stock + self.position.piles[CENTRE] * self._awaits_card)

    def _before_turning(self) -> Position:
        piles = (*self.position.piles[:CENTRE], ())
        return Position(piles, tuple(self._unseen()), self.position.rules)

    def _check_unseen(self, card: Card) -> None:
        if card not in self.position.cards:
            raise IllegalError("khrest-not-in-deck", card=card_name(card))
        if card not in self._unseen():
            raise IllegalError("khrest-card-seen", card=card_name(card))

    def apply(self, event: str) -> str | None:
        if event.startswith(_TURN):
            self._turn(card_named(event.removeprefix(_TURN)))
            return None
        before = self.shown()
        if event == _ENDING:
            self._ending = before, len(self.moves)
            return None
        super().apply(event)
        self._awaits_card = self.position.stock != before.stock
        return None

    def _turn(self, card: Card) -> None:
        self._check_unseen(card)
        if not self._awaits_card:
            raise IllegalError("khrest-face-down", card=card_name(card))
        stock = [card, *(other for other in self._unseen() if other != card)]
        self.position = Position.of(stock, self._before_turning().piles, self.position.rules)
        self._turned.append(card)
        self._awaits_card = False
        self.start = self.seen().position()

    def seen(self) -> Seen:
        unseen = tuple(card for card in self._first.unseen if card not in self._turned)
        return replace(self._first, stock=tuple(self._turned), unseen=unseen)

    def prompt(self) -> str:
        return _("card") if self._awaits_card else super().prompt()

    def show(self) -> None:
        if self._awaits_card:
            say(table_text(self._before_turning()))
            say(_("Turn the top card of the stock, and type it."))
            return
        if self._ending is not None:
            position, made = self._ending
            say(table_text(position))
            say_wrapped(words(record("finish")))
            say_numbered(self.moves[made:], made + 1)
        say(table_text(self.position))
        if self.position.won:
            say(self.outcome(), "good")
            return
        self.say_advice("")
        if self._advice().verdict != "go-on":
            say(_("Type review to see where it went wrong, or undo to take a step back."))
        elif not self.position.stock:
            say(_("Type done when you have made them."))

    def shown(self) -> Position:
        if self._awaits_card:
            raise InvalidError("khrest-card-first")
        return self.position

    def as_json(self) -> Mapping[str, Any]:
        return {
            "won": self.position.won,
            "cards": card_names(self._turned),
            "moves": [str(move) for move in self.moves],
            "rules": self.position.rules,
        }
