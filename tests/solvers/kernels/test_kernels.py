import errno
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numba import njit

from podarki.solvers.cards import CLUBS, QUEEN, card_named, rank_of, suit_of
from podarki.solvers.kernels import cache
from podarki.solvers.kernels.bits import (
    leading_zeros,
    lowest_bit,
    popcount,
    random_below,
    random_bits,
    scramble,
    set_bits,
    shift_right,
    signed,
    stream_for,
)
from podarki.solvers.kernels.jit import inline, jit
from podarki.solvers.kernels.structs import Struct


class Owner(Struct):
    rng: int


@jit
def bit_tricks(bits, places):
    return popcount(bits), lowest_bit(bits), leading_zeros(bits), shift_right(bits, places)


@jit
def first_bits(owner):
    return random_bits(owner), random_bits(owner)


@jit
def first_throws(owner, seed, throws):
    for index in range(len(throws)):
        owner.rng = stream_for(seed, index)
        throws[index] = 6 * random_below(owner, 6) + random_below(owner, 6)


class LongerOwner(Struct):
    rng: int
    more: int


@pytest.mark.filterwarnings("error")
def test_a_struct_may_begin_as_another_does():
    bits = inline(lambda owner: owner.rng + 1)
    both = njit(lambda short, longer: (bits(short), bits(longer)))
    assert both(Owner.new(), LongerOwner.new()) == (1, 1)


@given(st.integers(0, 2**64 - 1), st.integers(0, 63))
def test_bit_tricks(bits, places):
    lowest = (bits & -bits).bit_length() - 1 if bits else 64
    expected = bits.bit_count(), lowest, 64 - bits.bit_length(), signed(bits >> places)
    assert bit_tricks(signed(bits), places) == expected


def test_a_stream_is_splitmix64():
    assert first_bits(Owner.new()) == (signed(0xE220A8397B1DCDAF), 0x6E789E6AA1B965F4)


def test_neighbouring_games_throw_fair_dice():
    throws = np.empty(36_000, np.int64)
    first_throws(Owner.new(), 1, throws)
    counts = Counter(throws.tolist())
    assert sorted(counts) == list(range(36))
    assert sum((count - 1000) ** 2 / 1000 for count in counts.values()) < 67  # chi-squared, 99.9%


def test_python_cannot_call_an_inner_function():
    with pytest.raises(TypeError, match="only from a kernel"):
        scramble(1)


def test_the_cache_notices_a_change_in_a_callees_file(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "_SOLVERS", tmp_path)
    for name, text in ("a", "from podarki.solvers.b import f"), ("b", "f = 1"), ("c", ""):
        (tmp_path / f"{name}.py").write_text(text)
    first = cache.fingerprint(tmp_path / "a.py")
    (tmp_path / "c.py").write_text("unrelated = 1")
    assert cache.fingerprint(tmp_path / "a.py") == first
    (tmp_path / "b.py").write_text("f = 2")
    second = cache.fingerprint(tmp_path / "a.py")
    monkeypatch.setenv("NUMBA_BOUNDSCHECK", "other")
    assert len({first, second, cache.fingerprint(tmp_path / "a.py")}) == 3


@pytest.mark.parametrize("edited", ["game/__init__.py", "game/rules.py"])
def test_the_cache_follows_a_callee_through_its_package(tmp_path, monkeypatch, edited):
    monkeypatch.setattr(cache, "_SOLVERS", tmp_path)
    (tmp_path / "game").mkdir()
    (tmp_path / "caller.py").write_text("from podarki.solvers.game import fits")
    (tmp_path / "game/__init__.py").write_text("from podarki.solvers.game.rules import fits")
    (tmp_path / "game/rules.py").write_text("fits = 1")
    before = cache.fingerprint(tmp_path / "caller.py")
    with (tmp_path / edited).open("a") as file:
        file.write("\nfits = 2")
    assert cache.fingerprint(tmp_path / "caller.py") != before


def test_no_cache_where_nothing_can_be_written(tmp_path, monkeypatch):
    (tmp_path / "file.py").touch()
    monkeypatch.setenv("PODARKI_CACHE", str(tmp_path / "file.py" / "cache"))
    assert cache.folder_for(tmp_path / "file.py") is None


def add_one(number):
    return number + 1


@pytest.fixture
def compilations(tmp_path, monkeypatch):
    """Calls a fresh copy of a kernel, and counts how often that had to compile."""
    monkeypatch.setattr("podarki.solvers.kernels.jit.folder_for", lambda source: tmp_path)

    def call():
        kernel = jit(add_one)
        assert kernel(1) == 2
        return sum(kernel.stats.cache_misses.values())

    return call


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[:-9], lambda data: bytes(len(data)), lambda data: data[:999] + data[1000:]],
)
def test_a_damaged_entry_is_a_miss_and_is_mended(tmp_path, compilations, damage):
    assert [compilations(), compilations()] == [1, 0]
    [entry] = tmp_path.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert [compilations(), compilations()] == [1, 0]


def test_an_entry_of_another_numba_is_a_miss(compilations, monkeypatch):
    compilations()
    monkeypatch.setattr("numba.__version__", "0.1")
    assert compilations() == 1


def test_a_full_disk_only_costs_the_cache(tmp_path, compilations, monkeypatch):
    def write_half(path, data):
        path.touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("pathlib.Path.write_bytes", write_half)
    assert [compilations(), compilations()] == [1, 1]
    assert list(tmp_path.iterdir()) == []


@jit
def rank_and_suit(card):
    return rank_of(card), suit_of(card)


def test_kernels_read_a_card_as_python_does():
    assert rank_and_suit(card_named("QC")) == (QUEEN, CLUBS)


@jit
def pairs_of_set_bits(bits):
    return [(first, second) for first in set_bits(bits) for second in set_bits(bits >> 60 & 15)]


@given(st.integers(0, 2**64 - 1))
def test_nested_loops_meet_every_set_bit_in_order(bits):
    ones = [index for index in range(64) if bits >> index & 1]
    assert pairs_of_set_bits(signed(bits)) == [(a, b - 60) for a in ones for b in ones if b >= 60]
