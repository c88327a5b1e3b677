"""What is known about a set of games, in whole numbers.

Whole numbers add up to the same in any order, so no figure depends on how a run was cut up.
Scale a real number to a whole one first, such as a chance to millionths.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import accumulate
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from podarki.solvers import estimates
from podarki.solvers.estimates import Estimate, Interval

EXTREMES_KEPT = 10


class Histogram(Counter[int]):
    """How often each whole number came up."""

    def mean(self, bounds: Interval) -> Estimate:
        """The mean and its interval. `bounds` are the least and the most that it could be."""
        total = sum(value * times for value, times in self.items())
        squares = sum(value * value * times for value, times in self.items())
        return estimates.mean(total, squares, self.total(), bounds)

    def cumulative(self) -> list[tuple[int, int]]:
        """Each value in rising order, with how many were that or less."""
        values = sorted(self)
        return list(zip(values, accumulate(self[value] for value in values), strict=True))

    def at_most(self, limit: int) -> int:
        return sum(times for value, times in self.items() if value <= limit)

    def above(self, limit: int) -> int:
        return self.total() - self.at_most(limit)

    def quantile(self, share: float) -> int | None:
        """The least value that this share of all do not exceed; None if there are none."""
        return self._at_rank(math.ceil(Fraction(str(share)) * self.total()))

    def quantile_interval(self, share: float) -> tuple[int | None, int | None]:
        """The order statistics around a quantile, at 95%; None where the sample is too small."""
        count = self.total()
        spread = estimates.Z95 * math.sqrt(count * share * (1 - share))
        low, high = math.floor(count * share - spread), math.ceil(count * share + spread) + 1
        return self._at_rank(low) if low >= 1 else None, self._at_rank(high)

    def _at_rank(self, rank: int) -> int | None:
        return next((value for value, so_far in self.cumulative() if so_far >= rank), None)


@dataclass
class Tally:
    """Named counts, histograms and extremes. A name never used reads as zero, or as empty."""

    games: int = 0
    counts: Counter[str] = field(default_factory=Counter)
    histograms: defaultdict[str, Histogram] = field(default_factory=lambda: defaultdict(Histogram))
    extremes: defaultdict[str, list[tuple[int, int]]] = field(
        default_factory=lambda: defaultdict(list)
    )
    """The highest values, each with its game's index. Of equal ones, the earlier comes first."""

    def count(self, name: str, amounts: ArrayLike) -> None:
        """Add a whole number, or the sum of an array of whole numbers or booleans."""
        self.counts[name] += int(np.sum(amounts, dtype=np.int64))

    def observe(self, name: str, values: ArrayLike) -> None:
        """Add to a histogram. It grows with the distinct values, so keep them to thousands."""
        distinct, times = np.unique(values, return_counts=True)
        self.histograms[name].update(dict(zip(map(int, distinct), times.tolist(), strict=True)))

    def measure(self, name: str, values: ArrayLike) -> None:
        """Add to the sums behind `mean`, for values too varied for a histogram."""
        numbers = np.asarray(values, np.int64).ravel()
        if len(numbers) * int(np.abs(numbers).max(initial=0)) ** 2 >= 2**63:
            numbers = numbers.astype(object)
        self.counts[f"{name}:count"] += len(numbers)
        self.counts[f"{name}:sum"] += int(numbers.sum())
        self.counts[f"{name}:squares"] += int((numbers * numbers).sum())

    def sums(self, name: str, scale: int = 1) -> tuple[float, float, int]:
        """Of what was measured, divided by `scale`: the sum, the sum of squares and the count."""
        total, squares = self.counts[f"{name}:sum"], self.counts[f"{name}:squares"]
        return total / scale, squares / scale**2, self.counts[f"{name}:count"]

    def mean(self, name: str, bounds: Interval) -> Estimate:
        return estimates.mean(*self.sums(name), bounds)

    def rank(self, name: str, values: ArrayLike, indices: ArrayLike) -> None:
        """Keep the games with the highest values. For the lowest, negate signed values."""
        numbers, games = np.asarray(values, np.int64), np.asarray(indices, np.int64)
        best = np.lexsort((games, -numbers))[:EXTREMES_KEPT]
        self._keep(name, list(zip(numbers[best].tolist(), games[best].tolist(), strict=True)))

    def _keep(self, name: str, rivals: list[tuple[int, int]]) -> None:
        ranked = sorted(self.extremes[name] + rivals, key=lambda pair: (-pair[0], pair[1]))
        self.extremes[name] = ranked[:EXTREMES_KEPT]

    def merge(self, other: "Tally") -> None:
        """Add in the tally of other games."""
        self.games += other.games
        self.counts.update(other.counts)
        for name, histogram in other.histograms.items():
            self.histograms[name].update(histogram)
        for name, rivals in other.extremes.items():
            self._keep(name, rivals)

    def repeated(self, times: int) -> "Tally":
        """The counts and histograms of these same games, played over so many times."""
        tally = Tally(self.games * times)
        tally.counts.update({name: count * times for name, count in self.counts.items()})
        for name, histogram in self.histograms.items():
            tally.histograms[name].update({value: n * times for value, n in histogram.items()})
        return tally

    @classmethod
    def joined(cls, parts: Sequence["Tally"]) -> Self:
        """Tallies of equally many games each as one, with their names kept apart."""
        whole = cls(sum(part.games for part in parts))
        for number, part in enumerate(parts):
            for named, into in zip(part._named(), whole._named(), strict=True):
                for name, value in named.items():
                    into[f"{number}/{name}"] = value
        return whole

    def split(self, count: int) -> list["Tally"]:
        """The inverse of `joined`."""
        parts = [Tally(self.games // count) for _ in range(count)]
        for kind, named in enumerate(self._named()):
            for key, value in named.items():
                number, _slash, name = key.partition("/")
                parts[int(number)]._named()[kind][name] = value
        return parts

    def _named(self) -> tuple[dict[str, Any], ...]:
        return self.counts, self.histograms, self.extremes

    def as_json(self) -> dict[str, Any]:
        """The same for equal games, whatever their order."""
        return {
            "games": self.games,
            "counts": {name: count for name, count in sorted(self.counts.items()) if count},
            "histograms": {
                name: sorted(map(list, histogram.items()))
                for name, histogram in sorted(self.histograms.items())
                if histogram
            },
            "extremes": {
                name: list(map(list, best)) for name, best in sorted(self.extremes.items()) if best
            },
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        tally = cls(stored["games"], Counter(stored["counts"]))
        for name, pairs in stored["histograms"].items():
            tally.histograms[name] = Histogram(dict(pairs))
        for name, pairs in stored["extremes"].items():
            tally.extremes[name] = [(value, index) for value, index in pairs]
        return tally
