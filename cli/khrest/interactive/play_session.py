"""Khrest at the table. An event is one move, as `9H-N`, or `ending`, before a win that is shown."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Self

from podarki.cli.formats import card_text, fill
from podarki.cli.khrest.interactive.advice import Adviser
from podarki.cli.khrest.interactive.talk import typed_moves
from podarki.cli.khrest.interactive.walk import Walk
from podarki.cli.khrest.text.places import move_text
from podarki.cli.language import N_, _, ngettext
from podarki.cli.searching import Limits, searching
from podarki.cli.table.session import Session, Settings, Verb
from podarki.solvers import khrest
from podarki.solvers.cards import card_named, card_names
from podarki.solvers.khrest import (
    Hint,
    Move,
    Position,
    Review,
    Rules,
    Seen,
    position_text,
    read_moves,
    read_position,
)
from podarki.solvers.records import IllegalError

ENDING = "ending"
_SEARCH_LIMITS = Limits(seconds=60)
_LONGEST_SOLUTION = 20_000  # Nobody follows more with real cards.


def settings_of(position: Position, deal: int | None) -> Settings:
    return {
        "deal": deal,
        "deck": card_names(position.cards),
        "position": position_text(position).replace("\n", "; "),
        "rules": position.rules.as_json(),
    }


class KhrestSession(Session):
    name = "khrest play"
    deal: int | None = None
    awaits_card = False
    """Whether the centre's card has yet to be named, which only the coach needs."""
    solving = False
    """Whether the player gave every card in order to be shown a solution."""

    def __init__(self, settings: Settings) -> None:
        deck = [card_named(name) for name in settings["deck"]]
        self.deal, self.solving = settings["deal"], bool(settings.get("solving"))
        self.adviser = Adviser()
        self.sit_down(read_position(settings["position"], deck, Rules.from_json(settings["rules"])))

    def sit_down(self, start: Position) -> None:
        self.start = self.position = start
        self.moves: list[Move] = []
        self._ending: tuple[Position, int] | None = None

    def take_over(self, earlier: Self) -> None:
        self.adviser = earlier.adviser

    def seen(self) -> Seen:
        """The start, with the cards that have been turned since."""
        turned = len(self.start.stock) - len(self.position.stock)
        unseen = tuple(sorted(self.position.stock))
        return Seen(self.start.piles, self.start.stock[:turned], unseen, self.start.rules)

    def shown(self) -> Position:
        """The position, for a verb that needs to know the centre's card."""
        return self.position

    def advice(self) -> Hint:
        return self.adviser.advice(self.shown())

    def advised_walk(self) -> Walk:
        advice = self.advice()
        return Walk(advice.position, advice.moves, len(self.moves) + 1)

    def ending(self) -> Walk | None:
        """The moves to the win, which were entered at once and are still to be made by hand."""
        if self._ending is None:
            return None
        position, made = self._ending
        return Walk(position, self.moves[made:], made + 1)

    def review(self) -> Review:
        with searching(_SEARCH_LIMITS) as budget:
            return khrest.review(self.seen(), self.moves, budget=budget)

    def verbs(self) -> Sequence[Verb]:
        done = Verb("done ok", "готово сделано", "", N_("make the advised moves"), self.follow)
        solve = Verb("solve", "решить", "", N_("look at the stock, and win"), self._solve)
        return [done, solve] if self.solving else [done]

    def understand(self, line: str) -> Iterator[str]:
        return map(str, typed_moves(line, self.position))

    def follow(self, _rest: str = "") -> Iterator[str]:
        advice = self.advice()
        if advice.verdict != "go-on":
            raise IllegalError("khrest-no-advice")
        return map(str, advice.moves)

    def _solve(self, _rest: str) -> list[str]:
        with searching(_SEARCH_LIMITS) as budget:
            answer = khrest.solve(self.position, budget=budget)
        if answer.length is None:
            why = answer.proof or answer.reason
            raise IllegalError("khrest-unsolved", verdict=answer.verdict, why=why and why.as_json())
        if answer.moves is None or answer.length > _LONGEST_SOLUTION:
            raise IllegalError("khrest-solution-too-long", length=answer.length)
        return [ENDING, *map(str, answer.moves)]

    def apply(self, event: str) -> str | None:
        if event == ENDING:
            self._ending = self.shown(), len(self.moves)
            return None
        (move,) = read_moves(event)
        before, self.position = self.position, self.position.play(move)
        self.moves.append(move)
        if self.position.stock == before.stock or self._ending:
            return None
        turned = card_text(before.stock[0])
        return _("{move}; {card} is turned").format(move=move_text(move), card=turned)

    def is_over(self) -> bool:
        return self.position.won

    def title(self) -> str:
        return _("Khrest") if self.deal is None else _("Khrest, deal {n}").format(n=self.deal)

    def outcome(self) -> str:
        n = len(self.moves)
        if self.position.won:
            return fill(ngettext("Won in {n:number} move!", "Won in {n:number} moves!", n), n=n)
        return _("The game is not finished.")

    def summary(self) -> str:
        if self.is_over():
            return self.outcome()
        text = _("Cards face down: {stock} of {deck}")
        return fill(text, stock=len(self.seen().unseen), deck=len(self.position.cards))

    def as_json(self) -> Mapping[str, Any]:
        return {
            "won": self.position.won,
            "moves": [str(move) for move in self.moves],
            "position": position_text(self.position, hide_stock=True),
            "deal": self.deal,
            "rules": self.position.rules,
        }
