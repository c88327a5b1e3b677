"""Many games that step together in one kernel. Every environment stands on this."""

import inspect
from collections.abc import Callable, Mapping
from functools import cached_property, partial, update_wrapper
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from podarki.solvers import chess, khrendiki, khrest
from podarki.solvers.chess import encoding as chess_encoding
from podarki.solvers.chess import playouts as chess_playouts
from podarki.solvers.chess.fen import START
from podarki.solvers.house_rules import HouseRules
from podarki.solvers.interface import Mask, Observation, Player, State, View
from podarki.solvers.kernels.batched import BEGIN, NO_SEAT, PLAY, Batch, Request
from podarki.solvers.kernels.batched import Timestep as Timestep
from podarki.solvers.kernels.bits import signed
from podarki.solvers.kernels.structs import Ints
from podarki.solvers.khrendiki import encoding as khrendiki_encoding
from podarki.solvers.khrendiki import state as khrendiki_state
from podarki.solvers.khrest import steps as khrest_steps
from podarki.solvers.khrest.blind.state import usual_max_moves
from podarki.solvers.khrest.board import board_of
from podarki.solvers.records import IllegalError, InvalidError

R = TypeVar("R", bound=HouseRules)
RulesGiven = HouseRules | Mapping[str, str | int] | None

MOST_GAMES = 1 << 16
RENDER_MODES = ["ansi"]

Policy = Callable[[Observation, Mask, np.random.Generator], Any]


class Table(NamedTuple):
    """A game's arguments, turned into what every environment needs."""

    batch: Batch
    state_of: Callable[[Any], State[Any]]
    """From one game of the batch."""
    play_on: Callable[..., object] | None = None
    """Plays our seats, if the game has several."""


def _khrest(
    deck: int | str = 36,
    rules: RulesGiven = None,
    max_moves: int | None = None,
    shaped: bool = False,
) -> Table:
    start = khrest.Position.of(khrest.read_deck(str(deck)), rules=_rules(khrest.Rules, rules))
    limit = usual_max_moves(len(start.cards)) if max_moves is None else max_moves
    state = khrest.new_game(start, limit)
    batch = khrest_steps.batch_of(board_of(start), limit, shaped)
    return Table(batch, lambda game: state.holding(game.board, game.moves_left))


def _khrendiki(seats: int = 2, deck: int = 36, rules: RulesGiven = None) -> Table:
    if isinstance(rules, Mapping):
        setup = khrendiki.Setup.parse(seats, deck, [f"{name}={rules[name]}" for name in rules])
    else:
        setup = khrendiki.Setup(
            seats, deck, None if rules is None else _rules(khrendiki.Rules, rules)
        )
    return Table(
        khrendiki_encoding.batch_of(setup),
        lambda game: khrendiki.State(setup, game.tobytes()),
        partial(khrendiki_state.play_on, setup),
    )


def _chess(
    variant: str = "v1",
    fen: str | None = None,
    banks: tuple[int, int] = (0, 0),
    rules: RulesGiven = None,
) -> Table:
    start = chess.Position.from_fen(fen or START, banks, variant, _rules(chess.Rules, rules))
    if start.ending:
        raise InvalidError("state-over")
    return Table(
        chess_encoding.batch_of(start.in_play()[0]),
        lambda game: chess.State(start.rules, game.tobytes()),
        partial(chess_playouts.play_on, start),
    )


TABLES: dict[str, Callable[..., Table]] = {
    "khrest": _khrest,
    "khrendiki": _khrendiki,
    "chess": _chess,
}


def _rules(kind: type[R], given: RulesGiven) -> R:
    if given is None or isinstance(given, Mapping):
        return kind.from_json(given or {})
    if not isinstance(given, kind):
        raise InvalidError("rule-form", setting=repr(given), names=list(kind.choices()))
    return given


class Batched:
    """Games of `khrest`, `khrendiki` or `chess`. One that ends gives way to the next at once."""

    def __init__(self, game: str, games: int = 256, **table: Any) -> None:
        if game not in TABLES:
            raise InvalidError("no-such-game", name=game, names=list(TABLES))
        if not 1 <= games <= MOST_GAMES:
            raise InvalidError("batch-size", games=games, most=MOST_GAMES)
        self.table, self._again = TABLES[game](**table), partial(Batched, game, games, **table)
        batch = self.table.batch
        self.games, self.seats = games, batch.seats
        self.observation_size, self.action_count = batch.observation_size, batch.action_count
        self._memory = bytearray(batch.game.tobytes() * games)
        self._request: Request | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        """Kernels do not pickle, so the table is made again."""
        return self._again, (), {"_memory": self._memory, "_request": self._request}

    @cached_property
    def structs(self) -> Any:
        return np.frombuffer(self._memory, self.table.batch.game.layout)

    @property
    def is_seeded(self) -> bool:
        return self._request is not None

    def seed(self, seed: int) -> None:
        """Row `r` will play the games `r`, `r + games`, `r + 2 * games`… of this seed."""
        blanks = np.empty((3, self.games), np.int64)
        self._request = Request(signed(int(seed)), np.arange(-self.games, 0), *blanks)

    def reset(self, seed: int | None = None) -> Timestep:
        """With no seed, each row goes on to its next game; the first time, the seed is 1."""
        if seed is not None or not self.is_seeded:
            self.seed(1 if seed is None else seed)
        return self.carry_out(BEGIN)

    def step(self, actions: ArrayLike) -> Timestep:
        """One action's number for each game. A masked one raises, and no game then moves."""
        return self.carry_out(PLAY, self.checked(actions))

    def checked(self, actions: ArrayLike) -> Ints:
        numbers = np.asarray(actions)
        if numbers.shape != (self.games,) or numbers.dtype.kind not in "iu":
            shape, kind = list(numbers.shape), str(numbers.dtype)
            raise InvalidError("batch-actions", games=self.games, shape=shape, kind=kind)
        return numbers

    def carry_out(self, orders: Any, actions: Any = 0, viewers: Any = NO_SEAT) -> Timestep:
        """Each argument is that of a `Request`, or one value for all its rows."""
        if (request := self._request) is None:
            raise IllegalError("reset-first")
        games, batch = self.games, self.table.batch
        request.orders[:], request.actions[:], request.viewers[:] = orders, actions, viewers
        out = Timestep(
            np.empty((games, self.observation_size), np.float32),
            np.empty((games, self.action_count), np.bool_),
            np.zeros(games, np.int64),
            np.zeros((games, self.seats), np.float32),
            np.zeros(games, np.bool_),
            np.zeros(games, np.bool_),
        )
        if (refused := batch.step(self.structs, batch.scratch, request, out)) >= 0:
            raise IllegalError("illegal-action", action=str(actions[refused]), row=refused)
        return out

    def text(self, row: int) -> str:
        """What the deciding seat sees, or how the game ended."""
        if not self.is_seeded:
            raise IllegalError("reset-first")
        state = self.table.state_of(self.structs[row])
        return repr(state if state.over else state.view())


batched = Batched


def checked_mode(render_mode: str | None) -> str | None:
    if render_mode not in (None, *RENDER_MODES):
        raise InvalidError("render-mode", mode=render_mode, modes=RENDER_MODES)
    return render_mode


def refuse_options(options: Mapping[str, Any] | None, *known: str) -> None:
    if unknown := [name for name in options or () if name not in known]:
        raise InvalidError("reset-options", names=list(map(str, unknown)))


def _follow(policy: Policy, view: View[Any], rng: np.random.Generator) -> Any:
    return view.action(policy(view.observation(), view.action_mask(), rng))


def policy_player(policy: Policy) -> Player:
    """The player that plays the number which `policy(observation, mask, rng)` returns."""
    if not inspect.isfunction(policy) or policy.__globals__.get(policy.__name__) is policy:
        return partial(_follow, policy)
    # As a decorator's result it takes the policy's name, and only a function pickles by its name.
    return update_wrapper(lambda view, rng: _follow(policy, view, rng), policy, updated=())
