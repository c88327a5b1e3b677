"""The decisions about money in version 2."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, overload


class Trade(NamedTuple):
    """`bid 13`, `offer 5`, `accept` or `refuse`; `yield` makes no bid, or no offer."""

    verb: str
    amount: int = 0

    def __str__(self) -> str:
        return f"{self.verb} {self.amount}" if self.amount else self.verb

    def __repr__(self) -> str:
        return f"<Trade {self}>"


YIELD, REFUSE, ACCEPT = map(Trade, ("yield", "refuse", "accept"))


@dataclass(frozen=True)
class Sums(Sequence[Trade]):
    """`yield`, and then each sum that may be bid or offered. A list could be a million long."""

    verb: str
    amounts: range

    def __len__(self) -> int:
        return 1 + len(self.amounts)

    @overload
    def __getitem__(self, index: int) -> Trade: ...
    @overload
    def __getitem__(self, index: slice) -> list[Trade]: ...
    def __getitem__(self, index: int | slice) -> Trade | list[Trade]:
        place = range(len(self))[index]
        if isinstance(place, range):
            return [self[each] for each in place]
        return Trade(self.verb, self.amounts[place - 1]) if place else YIELD

    def __iter__(self) -> Iterator[Trade]:
        return (self[place] for place in range(len(self)))

    def __contains__(self, trade: object) -> bool:
        if not isinstance(trade, Trade):
            return False
        return trade == YIELD or (trade.verb == self.verb and trade.amount in self.amounts)
