"""The one interface of the three games: a state, a seat's view of it, and a player.

Each game's `interface/` implements it on the kernels of its rules. This loads without numba.
"""

import reprlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, Generic, Self, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels.structs import Struct, Structs
from podarki.solvers.records import IllegalError

A = TypeVar("A")
S = TypeVar("S", bound=Struct)

Observation = NDArray[np.float32]
Mask = NDArray[np.bool_]
Box: TypeAlias = Structs[S]
"""An array of one struct. Python passes it to a kernel eight times as fast as the struct alone."""


class View(ABC, Generic[A]):
    """All that the deciding seat can see. It holds nothing else, not even privately."""

    @property
    @abstractmethod
    def seat(self) -> int: ...

    @abstractmethod
    def legal_actions(self) -> Sequence[A]:
        """There is at least one. `str` gives an action in the game's notation."""

    @abstractmethod
    def sample(self, rng: np.random.Generator) -> "State[A]":
        """A state that looks like this, with the unseen cards or the coming dice drawn afresh."""

    @abstractmethod
    def observation(self) -> Observation:
        """A vector of numbers from 0 to 1, as the environments give it."""

    @abstractmethod
    def action_mask(self) -> Mask:
        """Which of the environments' numbered actions are legal."""

    @abstractmethod
    def action(self, number: int) -> A:
        """The legal action with this number; any other raises `IllegalError`."""


class State(ABC, Generic[A]):
    """A game with everything known, its chance included. It never changes: `play` gives another."""

    @property
    @abstractmethod
    def seats(self) -> int:
        """How many there are."""

    @property
    @abstractmethod
    def seat(self) -> int:
        """Who decides, unless the game is over."""

    @property
    @abstractmethod
    def over(self) -> bool: ...

    @property
    def unfinished(self) -> bool:
        """Whether the game is over only because it reached its limit of moves."""
        return False

    @abstractmethod
    def view(self) -> View[A]:
        """What the deciding seat sees. A game that is over raises `IllegalError`."""

    @abstractmethod
    def legal_actions(self) -> Sequence[A]:
        """None once the game is over."""

    @abstractmethod
    def play(self, action: A) -> Self:
        """The state after a legal action; anything else raises `IllegalError`."""

    @abstractmethod
    def result(self) -> tuple[float, ...]:
        """Each seat's share of the win, from 0 to 1. A game that goes on raises `IllegalError`."""

    @abstractmethod
    def observation(self, seat: int) -> Observation:
        """What any seat sees, at any time, encoded as in its view."""

    def _expect_over(self, over: bool) -> None:
        if self.over != over:
            raise IllegalError("state-goes-on" if over else "state-over")


Player: TypeAlias = Callable[[Any, np.random.Generator], Any]
"""Given a `View` and a random stream, it returns one of the view's legal actions."""


def thawed(kind: type[S], frozen: bytes) -> Box[S]:
    """A fresh struct from its bytes, which states keep since they compare and pickle."""
    return cast("Box[S]", np.frombuffer(bytearray(frozen), kind.layout))


def illegal_action(action: object) -> IllegalError:
    is_ours = type(action).__module__.startswith("podarki.")
    return IllegalError("illegal-action", action=str(action) if is_ours else reprlib.repr(action))


def checked_number(number: object, count: int) -> int:
    """The number of an action, as kernels may be given it."""
    if isinstance(number, np.ndarray | np.integer) and number.ndim == 0:
        number = number.item()
    if not isinstance(number, int) or not 0 <= number < count:
        raise illegal_action(number)
    return number
