"""Checks a certificate that a position cannot be won. It trusts the plain rules, and no search.

A certificate is a set of positions. It is a proof if the set holds the start, does not hold the
win, and no move leads out of it. The set is given in one of two ways.

positions   a list. Each is the five piles' cards, bottom first, parted by commas.
diagram     a set for each turn, of the cards of the highest ranks alone. With strict aces no move
            needs a lower card, so what these cannot do by themselves they cannot do at all.

turn        the moves until the turned card is laid. Its set leaves that card out. After the last
            card comes one more turn, which has none.
run         the suits of one rank on one place, bottom first. Piles are in falling order, so each
            rank's five runs fix the position.
node        a set of ways for the cards up to some rank to lie. It maps that rank's five runs to
            a node of the next lower rank. The highest rank has a node for each turn.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from podarki.solvers.cards import ACE, KING, RANKS, SUITS, Card, card_named, rank_of, suit_of
from podarki.solvers.khrest.rules import CENTRE, STANDARD, Move, Pile, Position, fits
from podarki.solvers.records import IllegalError, InvalidError, Record, record

FORMAT, VERSION = "khrest-certificate", 1

Runs = tuple[tuple[int, ...], ...]
Tops = tuple[Card | None, ...]
Node = int | None
"""Its number within its rank, or None for the empty set. Below the lowest rank there is only 0."""


def check_certificate(position: Position, certificate: Mapping[str, Any]) -> Record | None:
    """The first step that fails; None if it is proved that the position cannot be won."""
    if (certificate.get("format"), certificate.get("version")) != (FORMAT, VERSION):
        raise InvalidError("certificate-version", version=VERSION)
    try:
        if "diagram" in certificate:
            _Diagram(position, certificate["diagram"]).check()
        else:
            _check_list(position, certificate["positions"])
    except IllegalError as error:
        return error.reason
    except (AttributeError, LookupError, TypeError, ValueError):
        return record("certificate-form")
    return None


def _require(holds: bool, code: str, **fields: Any) -> None:
    if not holds:
        raise IllegalError(code, **fields)


def _check_list(start: Position, lines: Sequence[str]) -> None:
    listed = [
        tuple(tuple(map(card_named, pile.split())) for pile in line.split(",")) for line in lines
    ]
    known, size = set(listed), len(start.cards)
    _require(start.piles in known, "certificate-start")
    for piles in listed:
        turned = len(start.stock) + sum(map(len, piles)) - size
        position = Position(piles, start.stock[turned:], start.rules)
        _require(not position.won, "certificate-win")
        for move in position.legal_moves():
            stays = position.play(move).piles in known
            _require(stays, "certificate-move", turn=turned + 1, move=str(move))


@cache
def _read_runs(text: str) -> Runs:
    north, east, south, west, centre = (tuple(map(SUITS.index, run)) for run in text.split(","))
    return north, east, south, west, centre


def _with(runs: Runs, place: int, run: tuple[int, ...]) -> Runs:
    return (*runs[:place], run, *runs[place + 1 :])


def _fits(card: Card, top: Card | None) -> bool:
    return top is None or fits(card, top, STANDARD)


@cache
def _tops_over(tops: Tops, runs: Runs) -> Tops:
    """To the ranks that are still to move, any card beneath is as good as the king of its suit."""
    return tuple(4 * KING + run[-1] if run else top for top, run in zip(tops, runs, strict=True))


class _Diagram:
    """A level is a rank's place among those that are kept, from 0 for the lowest."""

    def __init__(self, start: Position, diagram: Mapping[str, Sequence[Mapping[str, int]]]) -> None:
        self.start, self.sides = start, range(start.rules.sides)
        self.ranks = sorted({rank_of(card) for card in start.cards})[-len(diagram) :]
        self.nodes = [
            [{_read_runs(text): node[text] for text in node} for node in diagram[RANKS[rank]]]
            for rank in self.ranks
        ]
        # Nodes are shared by very many positions, and each question about one is asked only once.
        self.move_out, self.laying_out = cache(self._move_out), cache(self._laying_out)
        self.clear_within = cache(self._clear_within)

    def check(self) -> None:
        start, highest, turns = self.start, len(self.ranks) - 1, len(self.nodes[-1])
        to_lay = start.piles[CENTRE][:1] + start.stock
        cards = [card for card in to_lay if rank_of(card) in self.ranks]
        if start.rules.aces == "wild":  # The game is the strict one until an ace is face up.
            unseen = to_lay[to_lay.index(cards[turns - 1]) + 1 :] if turns <= len(cards) else ()
            aces = [card for card in start.cards if rank_of(card) == ACE]
            _require(all(ace in unseen for ace in aces), "certificate-aces")
        piles = [*start.piles[:CENTRE], start.piles[CENTRE][1:]]
        _require(turns > 0 and self.holds(0, piles), "certificate-start")
        if turns > len(cards):
            homes = [tuple(c for c in start.cards if suit_of(c) == home) for home in range(5)]
            _require(not self.holds(len(cards), homes), "certificate-win")
        for turn, card in enumerate([*cards, None][:turns]):
            move = self.move_out(highest, turn, (None, None, None, None, card))
            later = turn + 1 if turn + 1 < turns else None
            for side in self.sides:
                if card is not None and self.laying_out(highest, turn, later, card, side, None):
                    move = move or Move(card, side)
            _require(move is None, "certificate-move", turn=turn + 1, move=str(move))

    def child(self, level: int, node: Node, runs: Runs) -> Node:
        return None if node is None else self.nodes[level][node].get(runs)

    def holds(self, node: Node, piles: Sequence[Pile]) -> bool:
        for level, rank in reversed(list(enumerate(self.ranks))):
            runs = tuple(tuple(suit_of(c) for c in pile if rank_of(c) == rank) for pile in piles)
            node = self.child(level, node, runs)
        return node is not None

    def moves(self, level: int, runs: Runs, tops: Tops) -> Iterator[tuple[Move, int, Runs]]:
        """This rank's moves, were no lower card in the way: each with its side and the new runs."""
        for side in self.sides:
            for source, target in (side, CENTRE), (CENTRE, side):
                for suit in runs[source][-1:]:
                    if _fits(card := 4 * self.ranks[level] + suit, tops[target]):
                        lifted = _with(runs, source, runs[source][:-1])
                        yield Move(card, target), side, _with(lifted, target, (*runs[target], suit))

    def _move_out(self, level: int, node: int, tops: Tops) -> Move | None:
        """A move that leads out of the node, where the higher cards leave these on top."""
        for runs, lower in self.nodes[level][node].items():
            showing = _tops_over(tops, runs)
            for move, side, after in self.moves(level, runs, showing):
                if not self.clear_within(level - 1, lower, self.child(level, node, after), side):
                    return move
            if level and (lower_move := self.move_out(level - 1, lower, showing)):
                return lower_move
        return None

    def _laying_out(
        self, level: int, node: int, later: Node, card: Card, side: int, top: Card | None
    ) -> bool:
        """Whether laying the turned card on the side can lead from the node to outside `later`."""
        for runs, lower in self.nodes[level][node].items():
            if runs[CENTRE]:
                continue
            showing = 4 * KING + runs[side][-1] if runs[side] else top
            if self.ranks[level] > rank_of(card):
                same = self.child(level, later, runs)
                if self.laying_out(level - 1, lower, same, card, side, showing):
                    return True
            elif _fits(card, showing):
                laid = self.child(level, later, _with(runs, side, (*runs[side], suit_of(card))))
                if not self.clear_within(level - 1, lower, laid, side):
                    return True
        return False

    def _clear_within(self, level: int, node: int, other: Node, side: int) -> bool:
        """Whether `other` holds all of the node's ways that leave the side and the centre clear."""
        if level < 0 or node == other:
            return other is not None
        return all(
            self.clear_within(level - 1, lower, self.child(level, other, runs), side)
            for runs, lower in self.nodes[level][node].items()
            if not runs[side] and not runs[CENTRE]
        )
