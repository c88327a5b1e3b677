"""What people type or dictate: players' names, actions, hands and scores, and positions."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from podarki.cli.language import N_, _
from podarki.cli.table.session import Verb
from podarki.cli.table.talk import (
    HUMAN,
    computer_name,
    in_digits,
    level_of,
    person_of,
    player_of,
    seat_named,
    sum_in_digits,
)
from podarki.solvers.card_reader import read_cards
from podarki.solvers.card_words import NOTHING_WORDS, RANK_WORDS, SUIT_WORDS, folded
from podarki.solvers.cards import JOKERS, SUITS, Card, card_name, rank_of
from podarki.solvers.interface import Entrant
from podarki.solvers.khrendiki import (
    Action,
    Deal,
    Position,
    Setup,
    read_action,
    read_position,
    score,
)
from podarki.solvers.khrendiki.notation import (
    LABELS,
    VERB_SPELLINGS,
    UnknownVerbError,
    refuse_hash_marks,
)
from podarki.solvers.khrendiki.rules import PAIR_BONUS
from podarki.solvers.khrendiki.simple_players import ROSTER
from podarki.solvers.records import IllegalError, InvalidError, Record

_LONGEST_NAME = 24

_ACTION_HELP = {
    "flip": (N_("CELL"), N_("turn a face-down card; the cell's number alone will do")),
    "take": ("", N_("take every line")),
    "beat": (N_("CELL CARD"), N_("make a line with a card of your hand, and take it")),
    "draw": ("", N_("take the stock's top card")),
    "pass": ("", N_("leave a line or a beat, or pass once the stock is empty")),
    "pair": (N_("CELL"), N_("with a drawn joker, take the other joker and this card")),
}
_ONTO = re.compile(r"(.+) (?:на|on|onto) (.+)")

NUMBERS = re.compile(r"-?[0-9]{1,9}(?:[ ,;]+-?[0-9]{1,9})*")
_BONUS = re.compile(rf"\s*\+\s*{PAIR_BONUS}$")
_SUM = re.compile(r"-?[0-9]{1,9}(?: ?\+ ?[0-9]{1,9})*")
_UNIT = re.compile(r" (?:очк\w+|points?)$")
_LONGEST_LINE = 2000
"""Room for eight long names, and for every card in words."""

_RANK_STEMS = (
    *("туз|aces?", "двое?й?к|twos", "трое?й?к|threes", "четвер|fours", "пятер|fives"),
    *("шестер|sixes", "семер|sevens", "восьмер|eights", "девят[ок]|nines", "десят[ок]|tens"),
    *("валет|вальт|хрендик|jacks?", "дам|мумулик|queens?", "корол|начайник|kings?"),
)
_COUNTS = {
    **dict.fromkeys(("пара", "пару", "pair"), "2"),
    **dict.fromkeys(("триада", "триаду", "triad"), "3"),
    "каре": "4",
}
_GROUP = re.compile(
    rf"(?<!\w)(\w+) (?:of )?(?:{'|'.join(f'({stem})' for stem in _RANK_STEMS)})[а-я]*\b"
)

_STOCK = "в колоде|колода|прикуп|stock|deck"
_KNOWN = "|".join(word for label, words in LABELS.items() for word in (label, *words))
_LABEL = re.compile(
    rf"(?<!\w)(?P<label>(?:{_KNOWN}|у соперника|{_STOCK})(?: \d(?= ?:))?)(?!\w) ?:?"
    r"|(?<![^\n;,])(?P<name> *[^\W\d_][\w .-]{0,23}):"
    r"|(?<=[\n;])(?P<bare> *[^\W\d_]{2,24})(?= )",
    re.IGNORECASE,
)
_COUNT = re.compile(
    r"(?:(?:и|ещ[её]|and) |\+ ?)*(?<!\w)(\w+) "
    r"(?:(?:закрыт|неизвестн|скрыт|unseen|hidden|more)\w* )?(?:карт[аыу]?|cards?)\b",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"\W*([0-9]{1,2})(?: (?:карт[аыу]?|cards?))?\W*", re.IGNORECASE)


def is_computer(name: Entrant) -> bool:
    if callable(name):
        return True
    try:
        ROSTER.parse(name)
    except InvalidError:
        return False
    return True


def people(names: Sequence[str]) -> list[str]:
    """The names, which must be told apart when they are typed."""
    for name in names:
        fits_a_line = 0 < len(name) <= _LONGEST_NAME and name.isprintable()
        if not fits_a_line or name.isdecimal() or ":" in name:
            raise InvalidError("khrendiki-name", name=name[:40], longest=_LONGEST_NAME)
        if name != HUMAN and sum(other.casefold() == name.casefold() for other in names) > 1:
            raise InvalidError("khrendiki-name-twice", name=name)
    return list(names)


def person(name: str) -> str:
    """A name that can stand among the players of `play`."""
    if is_computer(name):
        raise InvalidError("computers-name", name=name)
    return people([name])[0]


def people_and_players(names: Sequence[Entrant]) -> list[Entrant]:
    """A person's name has a capital letter first, so a mistyped player is not taken for one."""

    def is_name(typed: Entrant) -> bool:
        if callable(typed) or is_computer(typed) or person_of(typed) == HUMAN:
            return False
        return typed[:1].isupper() and ":" not in typed

    try:
        seated = [name if is_name(name) else player_of(name, ROSTER) for name in names]
    except InvalidError as error:
        raise InvalidError(error.reason.code, **error.reason.fields, people=True) from None
    people([str(name) for name in seated if not is_computer(name)])
    return seated


def levels(typed: Sequence[Entrant]) -> list[str | None]:
    """By seat, the level that a player was asked for by."""
    return [level_of(str(name)) for name in typed]


def labels(players: Sequence[Entrant], levels: Sequence[str | None] = ()) -> list[str]:
    """What each seat is called. Namesakes get their seats' numbers, from 1."""
    names = list(map(str, players))
    for seat, level in enumerate(levels):
        if is_computer(players[seat]):
            names[seat] = computer_name(players[seat], level)

    def label(number: int, name: str) -> str:
        if names.count(name) == 1:
            return _("You") if name == HUMAN else name
        return _("Player {n}").format(n=number) if name == HUMAN else f"{name} ({number})"

    return [label(number, name) for number, name in enumerate(names, 1)]


def action_verbs(understand: Callable[[str], Iterable[str]]) -> list[Verb]:
    """Each hands its line on with the verb in English."""

    def act(verb: str, rest: str) -> Iterable[str]:
        return understand(f"{verb} {rest}".strip())

    return [
        Verb(*VERB_SPELLINGS[verb], usage, purpose, partial(act, verb))
        for verb, (usage, purpose) in _ACTION_HELP.items()
    ]


def typed_action(line: str, deal: Deal) -> Action:
    """A cell alone is a flip, and a cell with a card is a beat."""
    verb = "" if not line[0].isdecimal() else "flip " if line.isdecimal() else "beat "
    try:
        return read_action(verb + line)
    except InvalidError as error:
        if beat := _spoken_beat(folded(line[:200]).removeprefix("beat "), deal):
            return beat
        if isinstance(error, UnknownVerbError):
            raise InvalidError("unknown-command", word=line.split()[0][:40]) from None
        raise


def _spoken_beat(text: str, deal: Deal) -> Action | None:
    """`Вк на 8`, `Вк на 6п`, `Вк 8`; or the card that lies there and one's own, as `6п Вк`."""
    if split := _ONTO.fullmatch(text) or re.fullmatch("(.+) ([1-9])", text):
        if re.fullmatch("[1-9]", split[2]):
            own = cards_in(split[1], deal)
            return Action("beat", int(split[2]), own[0]) if len(own) == 1 else None
        text = f"{split[2]} {split[1]}"
    cards = cards_in(text, deal)
    if len(cards) != 2:
        return None
    lying, own_card = cards if cards[0] in deal.field else cards[::-1]
    if lying not in deal.field:
        raise IllegalError("khrendiki-not-on-field", card=card_name(cards[0]))
    return Action("beat", deal.field.index(lying) + 1, own_card)


def _any_cards(text: str) -> list[Card]:
    try:
        return read_cards(text, jokers=True)
    except InvalidError:
        return []


def cards_in(text: str, deal: Deal) -> list[Card]:
    """Empty if it cannot be read. A joker without its number is the one in the player's hand."""
    cards = _any_cards(text)
    if cards == [JOKERS[0]] and "1" not in text and JOKERS[1] in deal.hands[deal.seat]:
        return [JOKERS[1]]
    return cards


class Hand(NamedTuple):
    points: int
    cards: Sequence[Card] = ()
    """Only if every one of them was named."""


def by_player(line: str, names: Sequence[str]) -> list[tuple[int, str]]:
    """The seats and hands of `Anna 84` or `Anna: 90, Boris: 30`; none if it opens with no name."""
    if len(line) > _LONGEST_LINE:
        raise InvalidError("khrendiki-long-line", most=_LONGEST_LINE)
    parts = _named_parts(line, names)
    if len(parts) > 1 or line.count(":") != 1:
        return parts
    label, hand = line.split(":")
    return [(seat_named(label.strip(), names), hand.strip())]


def _named_parts(line: str, names: Sequence[str]) -> list[tuple[int, str]]:
    line = folded(line)
    whole = "|".join(re.escape(folded(name)) for name in sorted(names, key=len, reverse=True))
    labels = []
    for word in re.finditer(rf"(?<!\w)({whole}|[^\W\d_]{{2,}}|\w+(?= ?:))(?!\w)( ?:)?", line):
        starts = [name for name in names if folded(name).startswith(word[1])]
        if word[2] or re.fullmatch(whole, word[1]) or (starts and not _is_card_talk(word[1])):
            labels.append((seat_named(word[1], names), *word.span()))
    if not labels or labels[0][1]:
        return []
    ends = [start for _seat, start, _end in labels[1:]] + [len(line)]
    return [
        (seat, re.sub(r"^[\s=—–]+|^- |(?: и| and|[\s,;])+$", "", line[start:end].strip()))
        for (seat, _label, start), end in zip(labels, ends, strict=True)
    ]


def _is_card_talk(word: str) -> bool:
    return word in RANK_WORDS or word in _COUNTS or bool(_any_cards(word))


def read_hand(typed: str, setup: Setup) -> Hand:
    """`84`, `20+11+9`, `JH JD JC 10S`, `три дамы и туз`; after cards, `+100` is a pair's bonus."""
    text = sum_in_digits(_UNIT.sub("", folded(typed)))
    if _SUM.fullmatch(text):
        return Hand(sum(map(int, text.split("+"))))
    if "+" in text and re.fullmatch("[0-9+ ]+", text):
        raise InvalidError("sum-unfinished", text=typed[:40])
    hand = _BONUS.sub("", typed)
    try:
        cards = read_cards(hand, jokers=True)
    except InvalidError:
        if (points := _points_in_words(text, setup)) is None:
            raise
        return Hand(points)
    if hand != typed and not setup.rules.jokers:
        raise IllegalError("khrendiki-no-jokers")
    if hand != typed and not set(JOKERS) <= set(cards):
        raise InvalidError("khrendiki-bonus")
    return Hand(score(cards, setup.rules).points + PAIR_BONUS * (hand != typed), cards)


def _points_in_words(text: str, setup: Setup) -> int | None:
    """Groups of a rank, single cards and plain points, in any order."""
    ranks: Counter[int] = Counter()

    def count_group(group: re.Match[str]) -> str:
        count = _COUNTS.get(group[1], in_digits(group[1]))
        if count not in ("1", "2", "3", "4"):
            return group[0]
        ranks[next(rank for rank, stem in enumerate(group.groups()[1:]) if stem)] += int(count)
        return ","

    points, jokers = 0, set[Card]()
    rest = _GROUP.sub(count_group, text)
    for part in filter(None, map(str.strip, re.split(r"[+,;]|\b(?:и|плюс|and|plus)\b", rest))):
        if re.fullmatch("[0-9]{1,9}", part):
            points += int(part)
        elif all(word in RANK_WORDS and len(word) > 2 for word in part.split()):
            ranks.update(RANK_WORDS[word] for word in part.split())
        else:
            try:
                cards = read_cards(part, jokers=True)
            except InvalidError:
                return None
            jokers.update(card for card in cards if card in JOKERS)
            ranks.update(rank_of(card) for card in cards if card not in JOKERS)
    cards = [4 * rank + suit for rank, count in ranks.items() for suit in range(count)]
    if not cards:
        return None
    if max(ranks.values()) > len(SUITS) or not jokers.union(cards) <= set(setup.cards):
        raise InvalidError("khrendiki-no-such-hand", deck=setup.deck)
    return points + score([*cards, *jokers], setup.rules).points


def dictated_position(
    text: str, deck: int, rules: Iterable[str], notices: list[Record]
) -> Position:
    """The written form is tried first, and its fault is told unless this one is plainly meant."""
    try:
        return read_position(text, deck, rules, notices)
    except InvalidError:
        lines = _labelled_lines(text)
        if not {"field", "me", "opponent"} <= {label for label, _body in lines}:
            raise
        written = "\n".join(f"{label}: {body}" for label, body in lines if label != "stock")
        try:
            position = read_position(written, deck, rules)
        except InvalidError as error:
            if "line" not in error.reason.fields:  # A place would be that of the rewritten text.
                raise
            position = None
        if position is None:
            raise
    for stock in (body.strip() for label, body in lines if label == "stock"):
        count = _NUMBER.fullmatch(in_digits(stock).replace("пусто", "0").replace("empty", "0"))
        if stock != "?" and (count is None or int(count[1]) != position.stock):
            raise InvalidError("khrendiki-stock-count", given=stock[:40], stock=position.stock)
    return position


def _labelled_lines(text: str) -> list[tuple[str, str]]:
    """Each label, as the written form has it, and what follows it. Empty if words come before."""
    refuse_hash_marks(text)
    text = re.sub("#.*", "", text)
    starts = [one for one in _LABEL.finditer(text) if not (one["bare"] and _is_card(one["bare"]))]
    if not starts or re.search(r"\w", text[: starts[0].start()].rpartition("\n")[2]):
        return []
    lines, ends = [], [*(each.start() for each in starts[1:]), len(text)]
    for found, end in zip(starts, ends, strict=True):
        label = _meaning(found["label"] or found["name"] or found["bare"])
        body = text[found.end() : end]
        body = _COUNT.sub(_unseen_cards, body) if label == "opponent" else body
        lines.append((label, body.strip(" \n;,")))
    return lines


def _meaning(label: str) -> str:
    """Any name but a label's is an opponent's."""
    word = folded(label).strip(" 0123456789")
    if re.fullmatch(_STOCK, word):
        return "stock"
    known = (name for name, words in LABELS.items() if word in (name, *map(folded, words)))
    return next(known, "opponent")


def _is_card(word: str) -> bool:
    plain = folded(word).strip()
    return plain in (*RANK_WORDS, *SUIT_WORDS, *NOTHING_WORDS) or bool(_any_cards(word))


def _unseen_cards(count: re.Match[str]) -> str:
    number = in_digits(count[1])
    return " ?" * int(number) if number.isdecimal() and len(number) < 3 else count[0]
