"""The split strategy, which wins every split position without looking at the stock.

half    two sides, and a red and a black suit that keep to them; no two of its cards clash
split   every face-up card but the turned one lies in its half, in falling order of rank
floor   with wild aces, an ace under a higher card: it takes any card, as an empty side does
run     the cards of a pile above its last floor, which lie in falling order
tower   all of a half's cards up to some rank, in one pile

With the centre between them, a half's sides are a Tower of Hanoi on three pegs in a row. With
wild aces the runs are, and gathering them on one side frees the other side's floor.
"""

from functools import cache
from itertools import combinations
from typing import NamedTuple

from podarki.solvers.cards import CLUBS, DIAMONDS, HEARTS, KING, SPADES, Card, rank_of, suit_of
from podarki.solvers.khrest.rules import CENTRE, LIFT, Pile, Place, Plan, Position, follow


class Half(NamedTuple):
    sides: tuple[Place, Place]
    suits: tuple[int, int]


Halves = tuple[Half, Half]

ALL_HALVES: tuple[Halves, ...] = tuple(
    (
        Half(sides, (HEARTS, black)),
        Half((min(others), max(others)), (DIAMONDS, CLUBS + SPADES - black)),
    )
    for black in (CLUBS, SPADES)
    for sides in sorted(combinations(range(4), 2), key=lambda sides: sides != (HEARTS, black))
    for others in [set(range(4)) - set(sides)]
)
"""The twelve ways to split the table. In the first, every suit's half holds its home."""


def split_halves(position: Position) -> Halves | None:
    """Halves that every card on a side keeps to. With wild aces, the piles may be out of order."""
    if position.rules.sides < 4 or len(position.piles[CENTRE]) > 1:
        return None
    lying = {(suit_of(card), side) for side in range(4) for card in position.piles[side]}
    for halves in ALL_HALVES:
        if all(side in _half_for(suit, halves).sides for suit, side in lying):
            return halves
    return None


def _run(pile: Pile) -> Pile:
    floors = (at for at in range(1, len(pile)) if rank_of(pile[at - 1]) < rank_of(pile[at]))
    return pile[max(floors, default=0) :]


def halves_of(position: Position) -> Halves | None:
    """Halves under which the position is split, if there are any."""
    in_order = all(_run(pile) == pile for pile in position.piles)
    return split_halves(position) if in_order else None


def _tower_steps(counts: tuple[int, ...], source: Place, target: Place) -> Plan:
    """Move a tower with this many cards of each rank, lowest first."""
    there, back = b"", b""
    for count in counts:
        there, back = (
            there + bytes([LIFT + source] * count) + back + bytes([target] * count) + there,
            back + bytes([LIFT + target] * count) + there + bytes([source] * count) + back,
        )
    return there


class _PlainPlayer:
    """Keeps the sides' runs, and writes down the steps."""

    def __init__(self, position: Position) -> None:
        self.piles = [list(_run(pile)) for pile in position.piles[:CENTRE]]
        self.steps = bytearray()
        self._tower_steps = cache(_tower_steps)

    def low_cards(self, side: Place, rank: int) -> list[Card]:
        return [card for card in self.piles[side] if rank_of(card) <= rank]

    def move_tower(self, rank: int, source: Place, target: Place) -> None:
        """Move the source's cards up to this rank; the target has none lower than any of them."""
        tower = self.low_cards(source, rank)
        if tower:
            ranks = [rank_of(card) for card in tower]
            counts = tuple(ranks.count(each) for each in sorted(set(ranks)))
            self.steps += self._tower_steps(counts, source, target)
            del self.piles[source][-len(tower) :]
            self.piles[target] += tower

    def lift(self, side: Place, count: int) -> list[Card]:
        self.steps += bytes([LIFT + side] * count)
        return [self.piles[side].pop() for _ in range(count)]

    def lay(self, cards: list[Card], side: Place) -> None:
        """Lay the centre's cards, given bottom first."""
        self.steps += bytes([side] * len(cards))
        self.piles[side] += reversed(cards)

    def gather(self, rank: int, source: Place, target: Place) -> None:
        """Bring both sides' cards up to this rank together on the target."""
        cards = self.low_cards(source, rank)
        if not cards:
            return
        highest = rank_of(cards[0])
        if not self.low_cards(target, highest - 1):
            self.move_tower(highest, source, target)
            return
        self.gather(highest - 1, source, target)
        lifted = self.lift(source, len(self.low_cards(source, highest)))
        self.move_tower(highest - 1, target, source)
        self.lay(lifted, target)
        self.move_tower(highest - 1, source, target)

    def lighter_first(self, half: Half, rank: int) -> tuple[Place, Place]:
        """The half's sides, the one that is cheaper to clear up to this rank first."""
        a, b = half.sides
        return (a, b) if self.low_cards(a, rank) <= self.low_cards(b, rank) else (b, a)

    def place(self, card: Card, half: Half) -> None:
        """Take the turned card off the centre."""
        cleared, other = self.lighter_first(half, rank_of(card) - 1)
        self.gather(rank_of(card) - 1, cleared, other)
        self.lay([card], cleared)

    def sort(self, half: Half, tower: Place) -> None:
        """Deal a whole tower, standing on one of its homes, out to both."""
        for rank in sorted({rank_of(card) for card in self.piles[tower]}, reverse=True):
            other = sum(half.suits) - tower
            pair = [card for card in self.piles[tower] if rank_of(card) == rank]
            suits = [suit_of(card) for card in pair]
            if other not in suits:
                continue
            self.move_tower(rank - 1, tower, other)
            lifted = self.lift(tower, len(pair) - suits.index(other))
            self.move_tower(rank - 1, other, tower)
            self.lay([lifted.pop()], other)
            if lifted:
                self.move_tower(rank - 1, tower, other)
                self.lay(lifted, tower)
                tower = other


def _half_for(card: Card, halves: Halves) -> Half:
    return halves[suit_of(card) not in halves[0].suits]


def sides_by_suit(halves: Halves) -> list[tuple[Place, Place]]:
    return [_half_for(suit, halves).sides for suit in range(4)]


def place_plainly(position: Position, halves: Halves) -> Plan:
    """The plan that takes the centre's one card off it, and leaves the position split."""
    player = _PlainPlayer(position)
    (card,) = position.piles[CENTRE]
    player.place(card, _half_for(card, halves))
    return bytes(player.steps)


def free_floors(position: Position, halves: Halves) -> Plan:
    """Puts every pile of a split position with no stock in falling order."""
    plan = place_plainly(position, halves) if position.piles[CENTRE] else b""
    position = follow(position, plan)
    for half in halves:
        for side, other in (half.sides, half.sides[::-1]):
            while _run(position.piles[side]) != position.piles[side]:
                player = _PlainPlayer(position)
                player.gather(KING, side, other)
                plan, position = plan + player.steps, follow(position, bytes(player.steps))
    return plan


def win_plainly(position: Position, halves: Halves) -> Plan:
    """The whole plan: about 100,000 moves for 36 cards, and ten million for 52."""
    player = _PlainPlayer(position)
    for card in position.piles[CENTRE] + position.stock:
        player.place(card, _half_for(card, halves))
    towers = []
    for half in halves:
        cleared, tower = player.lighter_first(half, KING)
        player.gather(KING, cleared, tower)
        towers.append(tower)
    for number, half in enumerate(halves):
        if towers[number] not in half.suits:
            home = next(side for side in half.suits if side not in towers)
            player.move_tower(KING, towers[number], home)
            towers[number] = home
    for half, tower in zip(halves, towers, strict=True):
        player.sort(half, tower)
    return bytes(player.steps)
