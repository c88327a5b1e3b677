"""One step of many games at once, written once for the kernels of any game."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels.jit import inline
from podarki.solvers.kernels.structs import Ints, Structs

RUNNING, TERMINATED, TRUNCATED = range(3)
PLAY, BEGIN, WAIT = range(3)
ILLEGAL = -1
"""In place of a packed action."""
NO_SEAT = -1


class Timestep(NamedTuple):
    """Each array has a row for each game.

    A game that has just ended shows in the last three; the first three are then its successor's.
    """

    observations: NDArray[np.float32]
    """Of the deciding seat."""
    masks: NDArray[np.bool_]
    seats: Ints
    """Who decides."""
    rewards: NDArray[np.float32]
    """A column for each seat."""
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]


class Request(NamedTuple):
    """What is asked of each row of a batch."""

    seed: int
    indices: Ints
    """Of the games in hand. Beginning the next one adds the number of rows."""
    orders: Ints
    actions: Ints
    """For the rows that play. The kernel overwrites them."""
    viewers: Ints
    """Whose observation. `NO_SEAT` asks for the decider's, and for no pause between games."""


class Batch(NamedTuple):
    """A game's side of a batch."""

    game: Any
    """A struct that holds the rules, from which every game is restarted."""
    scratch: Structs[Any]
    """Of one struct, which is passed faster so."""
    step: Callable[..., int]
    """The game's compiled `batched_step`."""
    seats: int
    observation_size: int
    action_count: int


def reward_of(share: float, seats: int) -> float:
    """1 for a win. With several seats the rewards add up to 0."""
    return share if seats == 1 else (share * seats - 1) / (seats - 1)


_reward_of = inline(reward_of)


@inline
def squashed(amount: int, typical: int) -> float:
    """An amount of any size as a feature: 0 is 0, `typical` is a half, and none reaches 1."""
    return amount / (amount + typical)


@inline
def _clear(row: NDArray[Any]) -> None:
    # Row by row, so that each is still in the cache when it is filled.
    for at in range(len(row)):
        row[at] = 0


@inline
def _no_potential(_game: Any) -> float:
    return 0.0


def batched_step(
    restart: Callable[[Any, Any, int, int], None],
    decode: Callable[[Any, Any, int], int],
    advance: Callable[[Any, Any, int], None],
    status: Callable[[Any], int],
    share: Callable[[Any, int], float],
    seat_of: Callable[[Any], int],
    observe: Callable[[Any, int, Any], None],
    mark_legal: Callable[[Any, Any, Any], None],
    potential: Callable[[Any], float] = _no_potential,
) -> Callable[..., int]:
    """The step for these kernels, whose first arguments are a game and its scratch.

    A change in `potential` is added to the first seat's reward.
    Wrap it in a `jit` function of the game's module, so that the cache knows its sources.
    """

    @inline
    def step(games: Structs[Any], scratch: Any, request: Request, out: Timestep) -> int:
        """Returns a row whose action is illegal, or -1."""
        seed, indices, orders, actions, viewers = request
        # All are checked before any is played, so that a refusal changes nothing.
        for row in range(len(games)):
            if orders[row] == PLAY:
                actions[row] = decode(games[row], scratch, actions[row])
                if actions[row] == ILLEGAL:
                    return row
        seats = out.rewards.shape[1]
        for row in range(len(games)):
            game, viewer = games[row], viewers[row]
            if orders[row] == PLAY:
                before = potential(game)
                advance(game, scratch, actions[row])
                out.rewards[row, 0] = potential(game) - before
            ended = RUNNING if orders[row] == BEGIN else status(game)
            if ended != RUNNING:
                out.terminated[row], out.truncated[row] = ended == TERMINATED, ended == TRUNCATED
                for seat in range(seats):
                    out.rewards[row, seat] += _reward_of(share(game, seat), seats)
            if orders[row] == BEGIN or (ended != RUNNING and viewer == NO_SEAT):
                indices[row], ended = indices[row] + len(games), RUNNING
                restart(game, scratch, seed, indices[row])
            decider = out.seats[row] = seat_of(game)
            viewer = decider if viewer == NO_SEAT else viewer
            _clear(out.observations[row])
            _clear(out.masks[row])
            observe(game, viewer, out.observations[row])
            if ended == RUNNING and viewer == decider:
                mark_legal(game, scratch, out.masks[row])
        return -1

    return step
