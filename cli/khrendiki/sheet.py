"""A match with real cards: its score sheet, and the coach who follows each deal from one seat.

The sheet's events are `hand SEAT POINTS`, with the cards if they were typed; `outright SEAT`;
`correct DEAL SEAT POINTS`, where deal 0 is the opening total; and `mountain VALUE`.

The coach adds each action, with the card that it shows: `flip 5 7H`, `draw 9S`, or `draw` for a
card that another keeps to himself. `drew 9S` names that card after all, when he beats with it at
once. `correct 7H 8H` changes a card of this deal, and `skip` stops following the deal.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from podarki.cli.formats import cards_text, fill
from podarki.cli.khrendiki.story import Scoreboard, hand_line
from podarki.cli.khrendiki.talk import (
    NUMBERS,
    action_verbs,
    by_player,
    cards_in,
    labels,
    people,
    read_hand,
    typed_action,
)
from podarki.cli.khrendiki.terms import action_text
from podarki.cli.language import N_, _
from podarki.cli.searching import Limits, searching
from podarki.cli.table.session import CORRECT, Session, Settings, Verb, correction
from podarki.cli.table.talk import HUMAN, seat_named
from podarki.solvers.card_reader import check_deck, read_cards
from podarki.solvers.card_words import SUIT_WORDS, folded
from podarki.solvers.cards import JOKERS, Card, card_name, card_named, card_names
from podarki.solvers.khrendiki import (
    Action,
    Match,
    Position,
    Rules,
    Setup,
    hint,
    position_text,
    read_action,
)
from podarki.solvers.khrendiki.advice import quick_match_chances
from podarki.solvers.khrendiki.deal import FollowedDeal
from podarki.solvers.khrendiki.rules import VERBS
from podarki.solvers.records import IllegalError, InvalidError, PodarkiError

_FLIP = re.compile(r"(?:flip )?([1-9])(?:[ :,=-]+(.+))?")
_SKIP = "skip"
_SIMULATIONS = 2000
_GLANCE = Limits(seconds=2)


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


class Decision(NamedTuple):
    """An action of the coached player, with what he then knew."""

    deal: int
    seat: int
    position: Position
    match: Match
    action: Action


class Glance(NamedTuple):
    best: Action
    complete: bool

    def text(self) -> str:
        best = fill(_("Best: {action}."), action=action_text(self.best))
        return best if self.complete else _("The search was stopped early.") + " " + best


class CoachSession(SheetSession):
    name = "khrendiki coach"

    def __init__(self, settings: Settings) -> None:
        self.me = int(settings["me"])
        self.decisions: list[Decision] = []
        super().__init__(settings)
        self.setup.check_seat(self.me)

    def _labels(self) -> list[str]:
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
        self.deal = FollowedDeal(self.setup, self.me, self.board.match.first)
        self._events: list[str] = []
        self._before_draw: FollowedDeal | None = None
        self._skipped = False

    @property
    def following(self) -> bool:
        """False while the sheet waits for the hands that could not be seen."""
        return not (self.deal.over or self._skipped or self.is_over())

    def position(self) -> Position:
        if self.following and self.deal.seat == self.me:
            return self.deal.position()
        raise IllegalError("not-your-turn")

    def match_in_view(self) -> Match:
        return self.board.match.seen_from(self.me)

    def glance(self) -> Glance | None:
        """Quick advice, since it is given in every turn. None if a person stopped the search."""
        position = self.position()
        first, *others = position.legal_actions()
        if not others:
            return Glance(first, True)
        with searching(_GLANCE) as budget:
            advice = hint(position, self.match_in_view(), simulations=_SIMULATIONS, budget=budget)
        found = advice.simulations and not budget.interrupted
        return Glance(advice.best, advice.complete) if found else None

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

    def apply(self, event: str) -> str:
        word, *rest = event.split()
        if word == CORRECT and len(rest) == 2:
            return self._swap(*rest)
        if word not in (*VERBS, "drew", _SKIP):
            return super().apply(event)
        if not self.following:
            raise IllegalError("khrendiki-scores-wanted")
        self._events.append(event)
        if word == _SKIP:
            self._skipped = True
            return ""
        if word == "drew":
            if self._before_draw is None:
                raise IllegalError("khrendiki-no-late-beat")
            self.deal = self._before_draw.after(Action("draw"), card_named(rest[0]))
            self._before_draw = None
            return ""
        shows = len(rest) == {"flip": 2, "draw": 1}.get(word)
        card = card_named(rest.pop()) if shows else None
        return self._follow(read_action(" ".join([word, *rest])), card)

    def _follow(self, action: Action, card: Card | None) -> str:
        before, self.deal = self.deal, self.deal.after(action, card)
        unnamed_draw = action.verb == "draw" and card is None
        self._before_draw = before if unnamed_draw and not self.deal.over else None
        if before.seat == self.me:
            known = before.position(), self.match_in_view()
            self.decisions.append(Decision(self.deal_number, self.me, *known, action))
        # Not the hand's growth, which may include cards that were only deduced.
        taken = [held for held in self.deal.hands[before.seat] if held in before.field]
        cards = taken if card is None else [card]
        told = f"{self.names[before.seat]}: {action_text(action)}"
        told += f" → {cards_text(cards)}" * bool(cards)
        return "\n".join([told, *self._hand_over()])

    def _hand_over(self) -> list[str]:
        """At the deal's end, the sheet gets every hand that is known."""
        deal = self.deal
        if not deal.over:
            return []
        self.outright = deal.outright
        known = [seat for seat, hidden in enumerate(deal.hidden) if not hidden]
        return [self.enter_hand(seat, deal.scores[seat], list(deal.hands[seat])) for seat in known]

    def _swap(self, old: str, new: str) -> str:
        if not any(old in event.split() for event in self._events):
            raise IllegalError("khrendiki-not-typed", card=old)
        events, number = self._events, self.deal_number
        self.decisions = [decision for decision in self.decisions if decision.deal != number]
        self._begin_deal()
        told = fill(_("Corrected: {new:card}, not {old:card}."), old=old, new=new)
        for event in events:
            try:
                self.apply(" ".join({old: new, new: old}.get(word, word) for word in event.split()))
            except PodarkiError as error:
                why = error.reason.as_json()
                raise IllegalError("correction-breaks", why=why) from None
        return told

    def as_json(self) -> Mapping[str, Any]:
        mine = self.following and self.deal.seat == self.me
        return {
            **super().as_json(),
            "me": self.me,
            "seat": self.deal.seat if self.following else None,
            "position": position_text(self.position()) if mine else None,
        }
