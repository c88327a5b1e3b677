"""The coach, who follows each deal of a match with real cards from one seat.

To the sheet's events it adds each action, with the card that it shows: `flip 5 7H`, `draw 9S`, or
`draw` for a card that another keeps to himself. `drew 9S` names that card after all, when he beats
with it at once. `correct 7H 8H` changes a card of this deal, and `skip` stops following the deal.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from podarki.cli.formats import cards_text, fill
from podarki.cli.khrendiki.sheet import SheetSession
from podarki.cli.khrendiki.talk import action_verbs, cards_in, typed_action
from podarki.cli.khrendiki.terms import action_text
from podarki.cli.language import N_, _
from podarki.cli.table.session import CORRECT, Rewrite, Settings, Told, Verb, correction, told
from podarki.cli.table.talk import HUMAN
from podarki.solvers.card_reader import read_cards
from podarki.solvers.card_words import SUIT_WORDS, folded
from podarki.solvers.cards import JOKERS, Card, card_name, card_named, rank_of
from podarki.solvers.khrendiki import Action, Match, Position, position_text, read_action, score
from podarki.solvers.khrendiki.rules import VERBS
from podarki.solvers.khrendiki.state import FollowedDeal
from podarki.solvers.records import IllegalError, InvalidError

_FLIP = re.compile(r"(?:flip )?([1-9])(?:[ :,=-]+(.+))?")
_SKIP = "skip"
_FOLLOWING = (*VERBS, "drew", _SKIP)


class Choice(NamedTuple):
    """An action of the coached player, with what he then knew."""

    deal: int
    seat: int
    position: Position
    match: Match
    action: Action


class CoachSession(SheetSession):
    name = "khrendiki coach"

    def __init__(self, settings: Settings) -> None:
        self.me = int(settings["me"])
        self.decisions: list[Choice] = []
        super().__init__(settings)
        self.setup.check_seat(self.me)

    @property
    def names(self) -> list[str]:
        unnamed = (
            _("You") if seat == self.me else _("Player {n}").format(n=seat + 1)
            for seat in range(len(self.players))
        )
        return [
            label if name == HUMAN else name
            for name, label in zip(self.players, unnamed, strict=True)
        ]

    def _begin_deal(self) -> None:
        super()._begin_deal()
        first = (self.board.opening.first + len(self._played)) % self.setup.seats
        self.deal = FollowedDeal(self.setup, self.me, first)
        self._before_draw: FollowedDeal | None = None
        self.skipped = False
        self._named: set[str] = set()

    @property
    def following(self) -> bool:
        """False while the sheet waits for the hands that could not be seen."""
        return not (self.deal.over or self.skipped or self.is_over())

    def open_questions(self) -> Collection[str]:
        return () if self.following else super().open_questions()

    def unnamed(self) -> list[Card]:
        """The cards that were neither seen in play nor typed in a hand."""
        typed = {card for hand in self.cards.values() for card in hand}
        return [card for card in self.deal.unseen if card not in typed]

    def check_typed_score(self, seat: int, points: int) -> None:
        if self.skipped or seat in self.scores:
            return
        possible = _possible_scores(self.deal, seat, self.unnamed())
        if points not in possible:
            nearest = sorted(sorted(possible, key=lambda other: abs(other - points))[:2])
            name = self.names[seat]
            raise IllegalError("score-impossible", name=name, points=points, nearest=nearest)

    def position(self) -> Position:
        if self.following and self.deal.seat == self.me:
            return self.deal.position()
        raise IllegalError("not-your-turn")

    def match_in_view(self) -> Match:
        return self.board.match.seen_from(self.me)

    def late_beats(self) -> list[Action]:
        """What the player who has just drawn may still do, with that card."""
        before = self._before_draw
        if before is None or any(action.verb == "beat" for action in before.legal_actions()):
            return []
        return [a for a in before.possible_actions(with_drawn_card=True) if a.verb == "beat"]

    @property
    def drawer(self) -> int | None:
        return None if self._before_draw is None else self._before_draw.seat

    def verbs(self) -> Sequence[Verb]:
        outright, _correct, mountain = super().verbs()
        late = N_("the player who has just drawn beats with that card")
        return [
            *action_verbs(self._action),
            Verb("drawn", "вытянутой", N_("CELL CARD"), late, self._beat_with_drawn),
            Verb(
                _SKIP, "очки", "", N_("stop following this deal, and type its scores"), self._skip
            ),
            correction(
                N_("CARD CARD"),
                N_("change a card of this deal; or, as 2 NAME 105, an earlier score"),
                self._correct,
            ),
            *([] if self.following else [outright]),
            mountain,
        ]

    def understand(self, line: str) -> Iterator[str]:
        return self._action(line) if self.following else super().understand(line)

    def _skip(self, _rest: str) -> list[str]:
        return [_SKIP]

    def _action(self, line: str) -> Iterator[str]:
        """A card alone is the flip of the only face-down cell, or else one's own draw."""
        deal, (verb, _space, rest) = self.deal, line.partition(" ")
        flip, lone = _FLIP.fullmatch(line), cards_in(line.removeprefix("flip "), deal)
        if flip and cards_in(flip[2] or "", deal):
            lone = []  # The reader took the cell for the number of a list.
        down = [cell for cell, face in enumerate(deal.field, 1) if face == "?"]
        if len(lone) == 1 and len(down) == 1:
            yield f"flip {down[0]} {self._shown(line.removeprefix('flip '))}"
        elif len(lone) == 1 and not down and deal.seat == self.me and verb != "flip":
            yield f"draw {self._shown(line)}"
        elif len(lone) == 1:
            raise InvalidError("khrendiki-name-the-card", verb="flip")
        elif flip and (verb == "flip" or int(flip[1]) in down):
            yield f"flip {flip[1]} {self._shown(flip[2] or '')}".strip()
        elif verb == "draw":
            yield f"draw {self._shown(rest)}".strip()
        else:
            action = typed_action(line, deal)
            if action not in deal.possible_actions() and action in self.late_beats():
                yield from self._beat_with_drawn(line.removeprefix("beat "))
            else:
                yield str(action)

    def _shown(self, text: str) -> str:
        """The name of a card that has just been seen. A joker is whichever has not been."""
        cards = read_cards(text, jokers=True) if text else []
        if len(cards) > 1:
            raise InvalidError("khrendiki-one-card")
        if cards == [JOKERS[0]] and JOKERS[0] not in self.deal.unseen and "1" not in text:
            cards = [JOKERS[1]]
        return "".join(map(card_name, cards))

    def _beat_with_drawn(self, rest: str) -> Iterator[str]:
        action = typed_action(f"beat {rest}", self.deal)
        if action.card is None or action not in self.late_beats():
            raise IllegalError("khrendiki-no-late-beat")
        yield f"drew {card_name(action.card)}"
        yield str(action)

    def _correct(self, rest: str) -> Iterator[str]:
        cards = cards_in(re.sub(r"\s(?:на|to)\s|-?>|→", " ", rest), self.deal)
        names_deal = re.fullmatch(r"[0-9]+ (\S+) .+", rest)
        if len(cards) == 2 and not (names_deal and folded(names_deal[1]) not in SUIT_WORDS):
            return iter([f"{CORRECT} {card_name(cards[0])} {card_name(cards[1])}"])
        return super()._correct(rest)

    def apply(self, event: str) -> Told | None:
        word, *rest = event.split()
        if word not in _FOLLOWING:
            return super().apply(event)
        if self.skipped or (self.deal.over and word != _SKIP):
            raise IllegalError("khrendiki-scores-wanted")
        self._named.update(rest)
        if word == _SKIP:
            self.skipped = True
            return None
        if word == "drew":
            if self._before_draw is None:
                raise IllegalError("khrendiki-no-late-beat")
            self.deal = self._before_draw.after(Action("draw"), card_named(rest[0]))
            self._before_draw = None
            return None
        shows = len(rest) == {"flip": 2, "draw": 1}.get(word)
        card = card_named(rest.pop()) if shows else None
        return self._follow(read_action(" ".join([word, *rest])), card)

    def _follow(self, action: Action, card: Card | None) -> Told:
        before, self.deal = self.deal, self.deal.after(action, card)
        unnamed_draw = action.verb == "draw" and card is None
        self._before_draw = before if unnamed_draw and not self.deal.over else None
        if before.seat == self.me and not self.is_over():
            known = before.position(), self.match_in_view()
            self.decisions.append(Choice(self.deal_number, self.me, *known, action))
        # Not the hand's growth, which may include cards that were only deduced.
        taken = [held for held in self.deal.hands[before.seat] if held in before.field]
        cards = taken if card is None else [card]
        entered = self._hand_over()

        def news(seats: Collection[int]) -> str:
            line = f"{self.names[before.seat]}: {action_text(action)}"
            line += f" → {cards_text(cards)}" * bool(cards)
            return "\n".join([line, *(hand(seats) for hand in entered)])

        return news

    def _hand_over(self) -> list[Told]:
        """At the deal's end, the sheet gets every hand that is known."""
        deal = self.deal
        if not deal.over:
            return []
        self.outright = deal.outright
        known = [seat for seat, hidden in enumerate(deal.hidden) if not hidden]
        return [self.enter_hand(seat, deal.scores[seat], list(deal.hands[seat])) for seat in known]

    def correct(self, event: str, events: Sequence[str], rewrite: Rewrite) -> Told:
        if len(cards := event.split()[1:]) != 2:
            return super().correct(event, events, rewrite)
        (old, new), number = cards, self.deal_number
        if old not in self._named:
            raise IllegalError("khrendiki-not-typed", card=old)

        def swapped() -> Iterator[str]:
            for words in map(str.split, events):
                if self.deal_number < number or words[0] in ("opening", "amended"):
                    yield " ".join(words)
                elif words[0] in _FOLLOWING:  # Hands that were typed after them are asked again.
                    yield " ".join({old: new, new: old}.get(word, word) for word in words)

        rewrite(swapped())
        return told(N_("Corrected: {new:card}, not {old:card}."), old=old, new=new)

    def place(self, event: str) -> str:
        step = len(self.deal.actions) + 1
        return fill(_("Deal {deal}, action {step}"), deal=self.deal_number, step=step)

    def as_json(self) -> Mapping[str, Any]:
        mine = self.following and self.deal.seat == self.me
        return {
            **super().as_json(),
            "me": self.me,
            "seat": self.deal.seat if self.following else None,
            "position": position_text(self.position()) if mine else None,
        }


def _possible_scores(deal: FollowedDeal, seat: int, unnamed: Sequence[Card]) -> set[int]:
    """Of the seat's hand, with its hidden cards out of these. Each rank scores by itself."""
    reached = {(0, deal.points(seat, ()))}
    for rank in set(map(rank_of, deal.setup.cards)):
        held, free = (
            [card for card in cards if rank_of(card) == rank]
            for cards in (deal.hands[seat], unnamed)
        )
        gains = [score(held + free[:n], deal.setup.rules).points for n in range(len(free) + 1)]
        reached = {
            (n + more, so_far + gain) for n, so_far in reached for more, gain in enumerate(gains)
        }
    return {points for n, points in reached if n == deal.hidden[seat]}
