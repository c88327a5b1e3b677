"""Which phone holds which seat, and what one person asks of the others.

The holders are a note in the saved game, so they outlive a restart. A phone is known there by a
digest of its cookie.
"""

import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from secrets import token_hex
from typing import Any

from podarki.cli.formats import fill
from podarki.cli.language import _
from podarki.cli.messages import words_of_json
from podarki.cli.table.face import View
from podarki.cli.table.sitting import Sitting
from podarki.solvers.records import Record

PHONES = "phones"
_FREE = "-"
_AWAY_SECONDS = 10


class Seating:
    def __init__(self, sitting: Sitting[Any]) -> None:
        self.people: Sequence[int] = sitting.session.people
        noted = zip(self.people, sitting.game.notes.get(PHONES, ()), strict=False)
        self._holders = {seat: phone for seat, phone in noted if phone != _FREE}

    def of(self, phone: str) -> list[int]:
        """The lone person of a game from the terminal is whoever opens it."""
        if len(self.people) == 1 and not self._holders:
            return list(self.people)
        return [seat for seat, holder in self._holders.items() if holder == phone]

    def of_others(self, phone: str) -> set[int]:
        return {seat for seat, holder in self._holders.items() if holder != phone}

    def after(self, phone: str, seats: Collection[int]) -> list[str]:
        """The note, once the phone holds these seats and no others."""
        kept = {seat: self._holders[seat] for seat in self.of_others(phone)}
        return [phone if seat in seats else kept.get(seat, _FREE) for seat in self.people]

    def judges(self, phone: str, seats: Collection[int], seen: dict[str, float]) -> set[int]:
        """One of these must agree before the phone takes the seats. `seen` is when each looked.

        A holder who is at the table speaks for his seat. If his phone is lost, any player may.
        """
        others, since = self.of_others(phone), time.monotonic() - _AWAY_SECONDS
        taken = others.intersection(seats)
        if present := {seat for seat in taken if seen.get(self._holders[seat], since) > since}:
            return present
        return others if len(self.people) > 1 and (taken or self.of(phone)) else set()

    def view(self, phone: str, names: Sequence[str]) -> list[View]:
        own, others = self.of(phone), self.of_others(phone)
        return [
            {"seat": seat, "name": names[seat], "mine": seat in own, "taken": seat in others}
            for seat in self.people
        ]


@dataclass
class Petition:
    """What a phone may do only once others have agreed."""

    phone: str
    reason: Record
    seats: Collection[int]
    """Those that it is about: the asker's own, or the ones that he wants."""
    awaited: list[set[int]]
    """One seat of each set must agree."""
    grant: Callable[[], object]
    question: str | None = None
    """With one, it lapses when the game moves on."""
    refused: bool = False
    id: str = field(default_factory=lambda: token_hex(4))

    def awaits(self, seats: Collection[int]) -> bool:
        return not self.refused and any(group.intersection(seats) for group in self.awaited)

    def view(self, phone: str, seats: Collection[int], names: Sequence[str]) -> View | None:
        if phone == self.phone:
            asked = [names[seat] for group in self.awaited for seat in sorted(group)]
            waiting = fill(_("Waiting for the consent of: {names:list}."), names=asked)
            return {"id": self.id, "text": _("The answer is no.") if self.refused else waiting}
        if not self.awaits(seats):
            return None
        text = words_of_json(self.reason.as_json(), names=[names[seat] for seat in self.seats])
        return {"id": self.id, "text": text, "asks": True}
