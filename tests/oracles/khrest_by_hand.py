"""The method of docs/khrest-by-hand.md, word for word, on the plain rules.

The benchmark runs it on earlier commits too, so it uses only the public library.
"""

from podarki.solvers.khrest import Move

CENTRE = 4


def rank_of(card):
    return card // 4


def suit_of(card):
    return card % 4


class Hand:
    def __init__(self, position):
        self.position, self.moves = position, 0

    @property
    def piles(self):
        return self.position.piles

    def step(self, source, target):
        self.position = self.position.play(Move(self.piles[source][-1], target))
        self.moves += 1

    def lower(self, side, rank):
        return [card for card in self.piles[side] if rank_of(card) < rank]

    def gather(self, rank, side):
        """Bring the half's cards below this rank onto this side, the highest first."""
        while strays := self.lower(side ^ 2, rank):
            self.carry(strays[0], side ^ 2)

    def carry(self, card, side):
        """Take the card across, with any card of its rank that lies on it."""
        self.gather(rank_of(card), side ^ 2)
        count = len(self.piles[side]) - self.piles[side].index(card)
        for _ in range(count):
            self.step(side, CENTRE)
        self.gather(rank_of(card), side)
        for _ in range(count):
            self.step(CENTRE, side ^ 2)

    def lay(self):
        card = self.piles[CENTRE][-1]
        sides, rank = (suit_of(card), suit_of(card) ^ 2), rank_of(card)
        side = min(sides, key=lambda at: (len(self.lower(at, rank)), self.piles[at][-1:] or (99,)))
        self.gather(rank, side ^ 2)
        self.step(CENTRE, side)

    def win(self):
        while self.piles[CENTRE]:
            self.lay()
        while away := [
            (rank_of(card), -level, card, side)
            for side in range(4)
            for level, card in enumerate(self.piles[side])
            if suit_of(card) != side
        ]:
            self.carry(*max(away)[2:])
        return self.position
