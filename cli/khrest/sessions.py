"""Khrest at the table: a deal played on the screen, the coach beside real cards, or puzzles.

An event is a move, as `9H-N`, or `ending`, before a win that is shown; `ending hurried`, if its
search was stopped; `unsolved` and a record, if it found none. The coach also has a turned card, as
`turn 9H`, and `correct 9H 9D`. The advice is no event until it is followed, so a saved game does
not depend on the solver; but after a correction, `keep MOVES` or `anew` says what became of it.
"""

import json
import random
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any, Self

from podarki.cli.document import CutShort, Document, Prose
from podarki.cli.formats import card_text, fill
from podarki.cli.khrest.advice import Adviser, layings, prospect_of
from podarki.cli.khrest.drawing import Walk, move_text
from podarki.cli.language import N_, _, ngettext
from podarki.cli.messages import words_of_json
from podarki.cli.searching import Limits, searching
from podarki.cli.table.puzzles import PuzzleSession
from podarki.cli.table.session import (
    CORRECT,
    BrokenCorrectionError,
    Rewrite,
    Session,
    Settings,
    Told,
    Verb,
    Verdict,
    correction,
    told,
)
from podarki.cli.table.talk import whole_number
from podarki.solvers import khrest
from podarki.solvers.card_reader import CardReader, Token, read_cards
from podarki.solvers.card_words import SUIT_WORDS, folded
from podarki.solvers.cards import Card, card_name, card_named, card_names
from podarki.solvers.khrest import (
    Hint,
    Move,
    Position,
    Rules,
    Seen,
    position_text,
    read_moves,
    read_position,
)
from podarki.solvers.khrest.blind.hints import blinded
from podarki.solvers.khrest.notation import (
    PLACE_SPELLINGS,
    numbered_deal,
    position_line,
    read_place,
)
from podarki.solvers.khrest.rules import CENTRE, PLACE_NAMES, MutablePosition, Place
from podarki.solvers.records import IllegalError, InvalidError, record

_ENDING, _HURRIED_ENDING = "ending", "ending hurried"
SEARCH_LIMITS = Limits(seconds=60)
_LONGEST_SOLUTION = 20_000  # Nobody follows more with real cards.

_TURN, _UNSOLVED, _KEEP, _ANEW = "turn ", "unsolved ", "keep ", "anew"
_LAY_OUT = N_("From move {n} on, the moves are new. Lay the cards out as they are shown.")

_GENITIVES = ("севера", "востока", "юга", "запада", "центра")
_PLACES = {
    word: place
    for place, words in enumerate(PLACE_SPELLINGS)
    for word in (*words, _GENITIVES[place])
}
_PLACE = f"(?:the )?({'|'.join(_PLACES)})"
_SPOKEN = re.compile(
    rf"(?:(?P<card>.+?):? )??(?:(?:(?:с|со|из|от|from) )?{_PLACE} )?(?:на|в|to|→) {_PLACE}"
)

_PUZZLE_DECK = 24
_LONGEST_ANSWER = 7


def play_settings(position: Position, deal: int | None, chosen: bool = False) -> Settings:
    """`chosen` says that the player gave the deal's number himself."""
    return {
        "deal": deal,
        "chosen": chosen,
        "deck": card_names(position.cards),
        "position": position_line(position),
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
        self.sit_down(read_position(settings["position"], deck, Rules.from_json(settings["rules"])))

    def sit_down(self, start: Position) -> None:
        self.start = self.position = start
        self.adviser = Adviser()
        self.moves: list[Move] = []
        self.rules, self.hurried = start.rules, False
        self.unsolved: dict[str, Any] = {}
        self.kept: tuple[Move, ...] = ()
        """Advice that has outlived a correction."""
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
        if self.awaits_card:
            raise InvalidError("khrest-card-first")
        return self.position

    def unseen(self) -> list[Card]:
        return sorted(self.position.stock + self.position.piles[CENTRE] * self.awaits_card)

    def visible(self) -> Position:
        """The table as it lies, without a card that has yet to be named."""
        if not self.awaits_card:
            return self.position
        piles = (*self.position.piles[:CENTRE], ())
        return Position(piles, tuple(self.unseen()), self.position.rules)

    def advice(self) -> Hint:
        return self.adviser.advice(self.shown())

    def advised_walk(self) -> Walk:
        return Walk(self.shown(), self.kept or self.advice().moves, len(self.moves) + 1)

    def ending(self) -> Walk | None:
        """The moves to the win, which were entered at once and are still to be made by hand."""
        if self._ending is None:
            return None
        position, made = self._ending
        return Walk(position, self.moves[made:], made + 1)

    def cut_short(self) -> CutShort:
        """For a `hurried` ending."""
        stopped = _("The search was stopped early.")
        return CutShort(stopped + " " + _("This is the shortest solution found until then."))

    def solvers_word(self) -> Document:
        """What `solve` had to say besides its moves. It stays until the next move."""
        if not self.unsolved:
            return [self.cut_short()] * self.hurried
        stopped = [CutShort(_("The search was stopped early."))] * self.unsolved["stopped"]
        is_lost = self.unsolved.get("verdict") == "unsolvable"
        return [*stopped, Prose(words_of_json(self.unsolved), "bad" if is_lost else "unsure")]

    def verbs(self) -> Sequence[Verb]:
        done = Verb("done ok", "готово сделано", "", N_("make the advised moves"), self.follow)
        solve = Verb("solve", "решить", "", N_("look at the stock, and win"), self._solve)
        return [done, solve] if self.solving else [done]

    def understand(self, line: str) -> Iterator[str]:
        return map(str, _typed_moves(line, self.position))

    def second_thought(self, event: str) -> str | None:
        is_move = not self._ending and not event.startswith((_ENDING, _UNSOLVED))
        return self.adviser.caution(self.shown(), read_moves(event)[0]) if is_move else None

    def verdict(self, event: str | None) -> Verdict | None:
        return self.adviser.verdict(self.shown(), read_moves(event)[0] if event else None)

    def worded(self, event: str) -> str:
        moves = read_moves(event) if event else []
        if len(moves) == 1:
            return move_text(moves[0])
        return "; ".join(map(str, Walk(self.position, moves, 1).gestures))

    def follow(self, _rest: str = "") -> Iterator[str]:
        if not self.kept and self.advice().verdict != "go-on":
            raise IllegalError("khrest-no-advice")
        return map(str, self.advised_walk().moves)

    def _solve(self, _rest: str) -> list[str]:
        with searching(SEARCH_LIMITS) as budget:
            answer = khrest.solve(self.position, budget=budget)
        if answer.length is None:
            why = answer.proof or answer.reason
            fault = record("khrest-unsolved", verdict=answer.verdict, why=why and why.as_json())
        elif answer.moves is None or answer.length > _LONGEST_SOLUTION:
            fault = record("khrest-solution-too-long", length=answer.length)
        else:
            return [_HURRIED_ENDING if answer.reason else _ENDING, *map(str, answer.moves)]
        return [_UNSOLVED + json.dumps({**fault.as_json(), "stopped": bool(answer.reason)})]

    def apply(self, event: str) -> Told | None:
        self.unsolved = {}
        if event.startswith(_UNSOLVED):
            self.unsolved = dict(json.loads(event.removeprefix(_UNSOLVED)))
            self.solvers_word()  # A damaged line fails here, where it can be named.
            return None
        if event in (_ENDING, _HURRIED_ENDING):
            self.hurried = event == _HURRIED_ENDING
            self._ending = self.shown(), len(self.moves)
            return None
        (move,) = read_moves(event)
        before, self.position = self.position, self.position.play(move)
        self.moves.append(move)
        self.kept = self.kept[1:] if self.kept[:1] == (move,) else ()
        if self.position.stock == before.stock or self._ending:
            return None
        return lambda _seats: _("{move}; {card} is turned").format(
            move=move_text(move), card=card_text(before.stock[0])
        )

    def is_over(self) -> bool:
        return self.position.won

    def outcome(self) -> str:
        n = len(self.moves)
        if self.position.won:
            return fill(ngettext("Won in {n:number} move!", "Won in {n:number} moves!", n), n=n)
        return _("The game is not finished.")

    def count(self) -> int:
        return len(self.moves)

    def as_json(self) -> Mapping[str, Any]:
        return {
            "won": self.position.won,
            "moves": [str(move) for move in self.moves],
            "position": position_text(self.position, hide_stock=True),
            "deal": self.deal,
            "rules": self.position.rules,
        }


def coach_settings(seen: Seen) -> Settings:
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
        self.turned: list[Card] = []
        self.awaits_card = bool(self._first.unseen) and not self._first.piles[CENTRE]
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
                N_("CARD CARD"),
                N_("change a card that was typed for the right one"),
                self._correction_events,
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
            return bool(list(_typed_moves(line, self.position)))
        except IllegalError:
            return True
        except InvalidError:
            return False

    def _after(self, rest: str) -> Iterator[str]:
        typed, _space, line = rest.partition(" ")
        if (count := whole_number(typed)) is None or not line:
            raise InvalidError("khrest-after-form")
        yield from map(str, self.advised_walk().moves[:count])
        yield from self.understand(line)

    def _name_card(self, card: Card) -> Iterator[str]:
        self._check_unseen(card)
        follows_advice = not self.awaits_card
        if follows_advice:
            yield from self.follow()
        yield _TURN + card_name(card)
        if follows_advice and not self.position.stock and self.advice().verdict == "go-on":
            yield _ENDING
            yield from self.follow()

    def _correction_events(self, rest: str) -> Iterator[str]:
        """The later cards stay; where the moves between them no longer fit, the advice is taken."""
        old, new = self._cards_to_correct(rest)
        swap = {old: new, new: old}
        turned = [swap.get(card, card) for card in self.turned]
        shown = self.ending() or (None if self.awaits_card else self.advised_walk())
        yield f"{CORRECT} {card_name(old)} {card_name(new)}"
        if shown and shown.moves and len(self.moves) == shown.first - 1:
            yield from self._keeping([Move(swap.get(card, card), to) for card, to in shown.moves])
        for card in turned[len(self.turned) :]:
            if not self.awaits_card and self.advice().verdict != "go-on":
                return
            yield from self._name_card(card)

    def _keeping(self, shown: list[Move]) -> Iterator[str]:
        """The moves that were shown may have been made, so they change only with a word."""
        if list(self.advice().moves) == shown:
            return
        checked = khrest.verify(self.position, shown)
        fit = checked.won or (checked.valid and bool(self.position.stock))
        if fit and not self.adviser.caution(self.position.play(*shown[:-1]), shown[-1]):
            yield _KEEP + " ".join(map(str, shown))
        else:
            yield _ANEW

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

    def _check_unseen(self, card: Card) -> None:
        if card not in self.position.cards:
            raise IllegalError("khrest-not-in-deck", card=card_name(card))
        if card not in self.unseen():
            raise IllegalError("khrest-card-seen", card=card_name(card))

    def caution(self, event: str) -> str | None:
        if event.startswith((_TURN, _ENDING, CORRECT, _KEEP, _ANEW)):
            return None
        return self.adviser.caution(self.shown(), read_moves(event)[0])

    def apply(self, event: str) -> Told | None:
        if event == _ANEW:
            return told(_LAY_OUT, n=len(self.moves) + 1)
        if event.startswith(_KEEP):
            self.kept = tuple(read_moves(event.removeprefix(_KEEP)))
        elif event.startswith(_TURN):
            self._turn(card_named(event.removeprefix(_TURN)))
        else:
            before = self.shown()
            super().apply(event)
            self.awaits_card = self.position.stock != before.stock
        return None

    def correct(self, event: str, events: Sequence[str], rewrite: Rewrite) -> Told:
        _word, old, new = event.split()
        if card_named(old) not in self.turned:
            raise IllegalError("khrest-not-typed", card=old)
        if card_named(new) not in self.turned:
            self._check_unseen(card_named(new))
        # An ending was advised for the old cards, and may not have been made by hand yet.
        swapped = [
            re.sub(f"{old}|{new}", lambda name: new if name[0] == old else old, earlier)
            for earlier in takewhile(_ENDING.__ne__, events)
        ]
        corrected = told(N_("Corrected: {new:card}, not {old:card}."), old=old, new=new)
        swapped = [earlier for earlier in swapped if not earlier.startswith(_KEEP)]
        try:
            rewrite(swapped)
        except BrokenCorrectionError as error:
            rewrite(swapped[: error.reason.fields["fitting"]])
            lay_out = told(_LAY_OUT, n=len(self.moves) + 1)
            return lambda seats: f"{corrected(seats)} {lay_out(seats)}"
        return corrected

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
        return replace(self._first, stock=tuple(self.turned), unseen=tuple(self.unseen()))

    def as_json(self) -> Mapping[str, Any]:
        return {
            "won": self.position.won,
            "cards": card_names(self.turned),
            "moves": [str(move) for move in self.moves],
            "rules": self.position.rules,
        }


def _typed_moves(line: str, position: Position) -> Iterator[Move]:
    """The moves of a typed line, played on from this position.

    Besides moves in full, one place takes the centre's card there, and two places take the top
    card from the first to the second. A move from side to side is made as its two moves.
    """
    try:
        moves = _written(line, position)
    except InvalidError:
        moves = _spoken(line, position)
        if not moves:
            raise
    for move in moves:
        on_other_side = move.to != CENTRE and any(
            pile[-1:] == (move.card,)
            for side, pile in enumerate(position.piles[:CENTRE])
            if side != move.to
        )
        steps = [Move(move.card, CENTRE), move] if on_other_side else [move]
        position = position.play(*steps)
        yield from steps


def _written(line: str, position: Position) -> list[Move]:
    words = list(re.finditer(r"[^\s,>→-]+", line))
    places = [read_place(Token(word[0], 1, word.start() + 1)) for word in words[:3]]
    named = [place for place in places if place is not None]
    if 1 <= len(named) == len(words) <= 2:
        source, to = [CENTRE, *named][-2:]
        return [_from_top(position, source, to)]
    return read_moves(line)


def _spoken(line: str, position: Position) -> list[Move]:
    """`на запад`, `с юга на север`, or a gesture as it is shown: `7♥: юг → север`."""
    said = _SPOKEN.fullmatch(" ".join(re.sub("-?>|→", " → ", folded(line[:200])).split()))
    if said is None:
        return []
    source, to = _PLACES.get(said[2]), _PLACES[said[3]]
    if said["card"] is None:
        return [_from_top(position, CENTRE if source is None else source, to)]
    cards = read_cards(said["card"])
    if len(cards) != 1:
        return []
    lies = MutablePosition(position).place_of(cards[0])
    if lies is not None and source not in (None, lies):
        raise IllegalError("khrest-lies-elsewhere", card=cards[0], place=PLACE_NAMES[lies])
    return [Move(cards[0], to)]


def _from_top(position: Position, source: Place, to: Place) -> Move:
    if not position.piles[source]:
        raise IllegalError("khrest-empty-pile", place=PLACE_NAMES[source])
    return Move(position.piles[source][-1], to)


def puzzle_of(position: Position) -> Settings:
    return play_settings(blinded(position), None)


class _Posed(KhrestSession):
    def has_clear_answer(self) -> bool:
        """A short way is safe, and of the card's own moves at most one is; another may be fatal."""
        position = self.position
        prospects = [prospect_of(position.play(move)) for move in layings(position)]
        if sum(one.safe for one in prospects) > 1 or not any(one.fatal for one in prospects):
            return False
        advice = Adviser().advice(position)
        return advice.safe and len(advice.plan) <= _LONGEST_ANSWER


class KhrestPuzzles(PuzzleSession):
    """To lay the turned card so that a win stays sure. The stock is blinded."""

    name, posed_kind = "khrest puzzle", _Posed

    def self_play(self, seed: int) -> Iterator[Settings]:
        """Of one who lays each card wherever it fits."""
        position, rng = Position.of(numbered_deal(seed, _PUZZLE_DECK)), random.Random(seed)
        while moves := layings(position):
            yield puzzle_of(position)
            position = position.play(rng.choice(moves))
