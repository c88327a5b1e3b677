"""The one interface of the three games: a state, a seat's view of it, a player, and their driver.

Each game implements it on the kernels of its rules. This loads without numba.
"""

import reprlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any, Generic, Protocol, Self, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.budget import Budget
from podarki.solvers.kernels.structs import Ints, Struct, Structs
from podarki.solvers.records import IllegalError, InvalidError, PodarkiError

A = TypeVar("A")
S = TypeVar("S", bound=Struct)
T = TypeVar("T")

_MOST_LISTED = 8
_PLAYOUTS_AT_ONCE = 128
"""So few that their games stay in the cache, and that Ctrl-C is soon heard."""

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
    def value(self) -> float:
        """Our network's estimate of this seat's result, from 0 to 1."""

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
    def outcomes(self, action: A) -> Sequence[tuple[float, "State[A]"]]:
        """What `play` might give, each with its chance, whatever card or dice are really next."""

    def playouts(
        self, n: int, player: "str | Player" = "random", seed: int = 1
    ) -> tuple[float, ...]:
        """Each seat's mean result in `n` endings, with this player in every seat.

        Each ending has the face-down cards or the dice drawn afresh. The hands stay as they are.
        """
        if n < 1:
            raise InvalidError("playouts", n=n)
        if self.over:
            return self.result()
        rng, totals = np.random.default_rng(int(seed) % 2**64), np.zeros(self.seats)
        for done in range(0, n, _PLAYOUTS_AT_ONCE):
            streams = rng.integers(2**63, size=min(_PLAYOUTS_AT_ONCE, n - done))
            if isinstance(player, str):
                totals += self._play_out(player, streams)
                continue
            for state in map(self._redrawn, streams.tolist()):
                while not state.over:
                    state = state.play(player(state.view(), rng))
                totals += state.result()
        return tuple((totals / n).tolist())

    @abstractmethod
    def _redrawn(self, stream: int) -> "State[A]":
        """With the chance to come drawn from this random stream."""

    @abstractmethod
    def _play_out(self, player: str, streams: Ints) -> float | Sequence[float] | NDArray[Any]:
        """By seat, the sum of the results of one of ours, in a game redrawn from each stream."""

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


class NamedPlayer(Protocol):
    """A `Player` whose `str` is its name. Its answer means nothing once the budget is spent."""

    def __call__(
        self, view: View[Any], rng: np.random.Generator, budget: Budget | None = None
    ) -> Any: ...


SEAT_SECONDS = 10.0
"""What one of our players may take over a decision at a table."""

Entrant: TypeAlias = str | NamedPlayer
"""Whoever has a seat: one of ours by its name, for the game's kernels to play, or a callable."""


class Driver:
    """Asks the Python players of one game. `index` is the game's in a batch, if it is in one."""

    def __init__(
        self,
        players: Sequence[Entrant],
        seed: int,
        index: int | None = None,
        budget: Budget | None = None,
    ) -> None:
        self._index, self._budget = index, budget or Budget()
        self._seats = {
            seat: (player, _stream_of(seed, index or 0, seat))
            for seat, player in enumerate(players)
            if callable(player)
        }

    def run(
        self,
        play_compiled: Callable[[], int | None],
        view: Callable[[], View[Any]],
        play: Callable[[Any], object],
    ) -> bool:
        """Play to the end. False if the budget was spent first.

        `play_compiled` plays our seats until a Python one must act, and gives it; None at the end.
        """
        while (seat := play_compiled()) is not None:
            if self._budget.spent():
                return False
            self.ask(seat, view(), play)
        return not self._budget.stopped

    def ask(self, seat: int, view: View[Any], play: Callable[[Any], T]) -> T:
        """Hand the seat's answer, which may be anything, to `play`, which raises `IllegalError`."""
        player, rng = self._seats[seat]
        try:
            action = player(view, rng, self._budget)
        except PodarkiError as error:
            fields = {**error.reason.fields, "game": self._index}
            raise type(error)(error.reason.code, **fields) from error.__cause__
        try:
            return play(action)
        except IllegalError as error:
            actions = view.legal_actions()
            legal = [*map(str, islice(actions, _MOST_LISTED))]
            legal += ["…"] * (len(actions) > _MOST_LISTED)
            fields = {"player": str(player), "game": self._index, **error.reason.fields}
            raise PodarkiError("player-illegal", **fields, legal=legal) from None


def _stream_of(seed: int, index: int, seat: int) -> np.random.Generator:
    # Not `[seed, index, seat]`: for seat 0 that is the very stream that shuffles a stock.
    key = np.random.SeedSequence(seed % 2**64, spawn_key=(index, seat))
    return np.random.Generator(np.random.PCG64(key))


def thawed(kind: type[S], frozen: bytes) -> Box[S]:
    """A fresh struct from its bytes, which states keep since they compare and pickle."""
    return cast("Box[S]", np.frombuffer(bytearray(frozen), kind.layout))


def is_ours(action: object) -> bool:
    return type(action).__module__.startswith("podarki.")


def illegal_action(action: object) -> IllegalError:
    shown = str(action) if is_ours(action) else reprlib.repr(action)
    return IllegalError("illegal-action", action=shown)


def checked_number(number: object, count: int) -> int:
    """The number of an action, as kernels may be given it."""
    if isinstance(number, np.ndarray | np.integer) and number.ndim == 0:
        number = number.item()
    if not isinstance(number, int) or not 0 <= number < count:
        raise illegal_action(number)
    return number
