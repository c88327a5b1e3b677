"""A match with real cards: its score sheet, and the coach who follows each deal from one seat.

The sheet's events are `hand SEAT POINTS`, with the cards if they were typed, and `outright SEAT`.
`mountain VALUE` and `correct DEAL SEAT POINTS`, where deal 0 is the opening total, play the match
again behind one more event: `opening MOUNTAIN TOTAL...` or `amended DEAL SEAT POINTS`.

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
from podarki.cli.table.session import CORRECT, Rewrite, Session, Settings, Verb, correction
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
from podarki.solvers.records import IllegalError, InvalidError

_FLIP = re.compile(r"(?:flip )?([1-9])(?:[ :,=-]+(.+))?")
_SKIP = "skip"
_FOLLOWING = (*VERBS, "drew", _SKIP)
_SIMULATIONS = 2000
_GLANCE = Limits(seconds=2)


def _with_mountain(setup: Setup, mountain: int | str) -> Setup:
    return Setup(setup.seats, setup.deck, replace(setup.rules, mountain=mountain))


class SheetSession(Session):
    name = "khrendiki sheet"
    corrections = (CORRECT, "mountain")

    def __init__(self, settings: Settings) -> None:
        match = Match.from_json(settings)
        self.players = people(settings["players"])
        match.setup.check_count("players", len(self.players))
        self.names = self._labels()
        self.board = Scoreboard(self.names, match)
        self._played: list[list[int]] = []
        """Each deal's scores, even after a win that a correction brought."""
        self._amended: dict[tuple[int, int], int] = {}
        """The right points, by deal and seat."""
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
            case ["amended", deal, seat, points]:
                self._amended.setdefault((int(deal), int(seat)), int(points))  # The latest leads.
                return ""
            case ["opening", mountain, *totals]:
                self.board = Scoreboard(self.names, self._opening(mountain, list(map(int, totals))))
                self._begin_deal()
                return ""
        raise ValueError(event)

    def _opening(self, mountain: str, totals: Sequence[int]) -> Match:
        setup = _with_mountain(self.setup, int(mountain) if mountain.isdecimal() else mountain)
        return Match.at(setup, totals, self.board.opening.tries, self.board.opening.first)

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
        said = [hand_line(self.names[seat], points, cards, self.setup.rules)]
        if not self.waiting:
            scores = [
                self._amended.get((self.deal_number, at), typed)
                for at, typed in sorted(self.scores.items())
            ]
            self._played.append(scores)
            said += [] if self.is_over() else self.board.enter(scores, self.outright)
            self._begin_deal()
        return "\n".join(said)

    def _check_scores(self, points: int, together: int) -> None:
        most = self.setup.most_points
        if not 0 <= points <= most:
            raise InvalidError("khrendiki-score", score=points, most=most)
        if together > most:
            raise InvalidError("khrendiki-scores-sum", sum=together, most=most)

    def correct(self, event: str, events: Sequence[str], rewrite: Rewrite) -> str:
        match event.split():
            case ["correct", deal, seat, points]:
                return self._change_score(int(deal), int(seat), int(points), events, rewrite)
            case ["mountain", value]:
                rewrite(self._reopened(value, self.board.opening.totals, events))
                text = _("The mountain is {mountain}, and its foot is at {foot}.")
                return fill(text, mountain=self.setup.mountain, foot=self.setup.foot)
        raise ValueError(event)

    def _reopened(self, mountain: str, totals: Sequence[int], events: Sequence[str]) -> list[str]:
        self._opening(mountain, totals)  # Refuses an impossible one in its own words.
        later = (event for event in events if not event.startswith("opening"))
        return [" ".join(["opening", mountain, *map(str, totals)]), *later]

    def _change_score(
        self, deal: int, seat: int, points: int, events: Sequence[str], rewrite: Rewrite
    ) -> str:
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
        text = _("Corrected: {name} has {points} in deal {deal}, not {before}.")
        said = fill(text, name=self.names[seat], points=points, deal=deal, before=before)
        if len(self.board.entries) < len(self._played):
            text = _("The match then ends in deal {deal}, and the later deals do not count.")
            said += " " + fill(text, deal=len(self.board.entries))
        return said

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
        first = (self.board.opening.first + len(self._played)) % self.setup.seats
        self.deal = FollowedDeal(self.setup, self.me, first)
        self._before_draw: FollowedDeal | None = None
        self._skipped = False
        self._named: set[str] = set()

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
        if word not in _FOLLOWING:
            return super().apply(event)
        if self.deal.over or self._skipped:
            raise IllegalError("khrendiki-scores-wanted")
        self._named.update(rest)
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
        if before.seat == self.me and not self.is_over():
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

    def correct(self, event: str, events: Sequence[str], rewrite: Rewrite) -> str:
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
        return fill(_("Corrected: {new:card}, not {old:card}."), old=old, new=new)

    def place(self) -> str:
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
