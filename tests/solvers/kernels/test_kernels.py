from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from podarki.solvers.kernels import cache
from podarki.solvers.kernels.bits import (
    leading_zeros,
    lowest_bit,
    popcount,
    scramble,
    shift_right,
    signed,
)
from podarki.solvers.kernels.jit import jit, new_struct
from podarki.solvers.kernels.rng import random_below, random_bits, stream_for

OWNER = np.dtype([("luck", "i8")])


@jit
def bit_tricks(bits, places):
    return popcount(bits), lowest_bit(bits), leading_zeros(bits), shift_right(bits, places)


@jit
def first_bits(owner):
    return random_bits(owner), random_bits(owner)


@jit
def first_throws(owner, seed, throws):
    for index in range(len(throws)):
        owner.luck = stream_for(seed, index)
        throws[index] = 6 * random_below(owner, 6) + random_below(owner, 6)


@given(st.integers(0, 2**64 - 1), st.integers(0, 63))
def test_bit_tricks(bits, places):
    lowest = (bits & -bits).bit_length() - 1 if bits else 64
    expected = bits.bit_count(), lowest, 64 - bits.bit_length(), signed(bits >> places)
    assert bit_tricks(signed(bits), places) == expected


def test_a_stream_is_splitmix64():
    assert first_bits(new_struct(OWNER)) == (signed(0xE220A8397B1DCDAF), 0x6E789E6AA1B965F4)


def test_neighbouring_games_throw_fair_dice():
    throws = np.empty(36_000, np.int64)
    first_throws(new_struct(OWNER), 1, throws)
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
