"""Random streams for kernels, by SplitMix64."""

from typing import Protocol

from podarki.solvers.kernels.bits import scramble, shift_right, signed, wrapping_add
from podarki.solvers.kernels.jit import inline

_STRIDE = signed(0x9E3779B97F4A7C15)


class HasRng(Protocol):
    """A struct that holds a random stream."""

    rng: int


@inline
def stream_for(seed: int, index: int) -> int:
    """The start of game `index`'s own random stream. Keep it in a struct's `rng` field."""
    return scramble(wrapping_add(scramble(wrapping_add(seed, _STRIDE)), index))


@inline
def random_bits(owner: HasRng) -> int:
    """The next 64 bits of the stream in `owner.rng`."""
    owner.rng = wrapping_add(owner.rng, _STRIDE)
    return scramble(owner.rng)


@inline
def random_below(owner: HasRng, limit: int) -> int:
    """A number from 0 to `limit` - 1, for a limit under 2**23; the bias is under limit / 2**40."""
    return (shift_right(random_bits(owner), 24) * limit) >> 40
