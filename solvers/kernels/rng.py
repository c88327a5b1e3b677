"""Random streams for kernels, by SplitMix64."""

from podarki.solvers.kernels.bits import scramble, shift_right, signed, wrapping_add
from podarki.solvers.kernels.jit import Struct, inline

_STRIDE = signed(0x9E3779B97F4A7C15)


@inline
def stream_for(seed: int, index: int) -> int:
    """The start of game `index`'s own random stream. Keep it in a struct's `luck` field."""
    return scramble(wrapping_add(scramble(wrapping_add(seed, _STRIDE)), index))


@inline
def random_bits(owner: Struct) -> int:
    """The next 64 bits of the stream in `owner.luck`."""
    owner.luck = wrapping_add(owner.luck, _STRIDE)
    return scramble(owner.luck)


@inline
def random_below(owner: Struct, limit: int) -> int:
    """A number from 0 to `limit` - 1, for a limit under 2**23; the bias is under limit / 2**40."""
    return (shift_right(random_bits(owner), 24) * limit) >> 40
