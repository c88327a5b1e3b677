"""The parts of the published results, and their data files."""

import json
import math
import zlib
from dataclasses import dataclass
from typing import Any, Self

from podarki.analysis.claims import examine
from podarki.analysis.games import part_of
from podarki.analysis.lab import Lab
from podarki.analysis.upgrade import upgraded_results
from podarki.solvers.estimates import Estimate
from podarki.solvers.games import GAMES
from podarki.solvers.records import InvalidError, misshapen_as

Row = dict[str, Any]
"""Plain values and `Estimate`s."""

PARTS = (
    "claims",
    *(f"{game}-{topic}" for game in GAMES for topic in part_of("analysis", game, "results").TOPICS),
)
"""In the order of the page."""

FORMAT = 1
"""Raise it only for a change that `upgrade` cannot tell by a row's keys."""

# Far finer than any interval, and far coarser than the last bit, in which machines may differ.
_DIGITS = 6


@dataclass(frozen=True)
class Part:
    name: str
    seed: int
    rows: list[Row]

    def as_text(self) -> str:
        """JSON with a row on each line. The checksum tells a measured file from an edited one."""
        rows = _lines(_plain(self.rows))
        head = {"format": FORMAT, "part": self.name, "seed": self.seed, "checksum": _sum(rows)}
        return f'{json.dumps(head).removesuffix("}")}, "rows": [\n{rows}\n]}}\n'

    @classmethod
    def from_text(cls, name: str, text: str) -> Self:
        with misshapen_as(damaged := InvalidError("results-damaged", part=name)):
            stored = json.loads(text)
            if stored["format"] != FORMAT:
                raise InvalidError("results-format", part=name, ours=FORMAT)
            if (stored["part"], stored["checksum"]) != (name, _sum(_lines(stored["rows"]))):
                raise damaged
            rows = upgraded_results(name, stored["rows"])
            return cls(name, int(stored["seed"]), list(map(_with_estimates, rows)))


def measure(name: str, lab: Lab) -> Part:
    game, _dash, topic = name.partition("-")
    rows = part_of("analysis", game, "results").TOPICS[topic](lab) if topic else examine(lab)
    return Part(name, lab.seed, list(rows))


def _plain(value: Any) -> Any:
    """What JSON can hold. An infinite end of an interval becomes null."""
    match value:
        case Estimate():
            return _plain({"estimate": value.value, "interval": value.interval})
        case dict():
            return {key: _plain(item) for key, item in value.items()}
        case list() | tuple():
            return list(map(_plain, value))
        case float():
            return float(f"{value:z.{_DIGITS}g}") if math.isfinite(value) else None
    return value


def _with_estimates(row: Row) -> Row:
    def revived(value: Any) -> Any:
        if not (isinstance(value, dict) and "interval" in value):
            return value
        if value["estimate"] is None:
            return None
        low, high = value["interval"]
        ends = (-math.inf if low is None else low, math.inf if high is None else high)
        return Estimate(value["estimate"], ends)

    return {key: revived(value) for key, value in dict(row).items()}


def _lines(rows: list[Row]) -> str:
    return ",\n".join(json.dumps(row, allow_nan=False) for row in rows)


def _sum(text: str) -> str:
    return f"{zlib.crc32(text.encode()):08x}"
