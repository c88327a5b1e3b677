import pytest

from tests.released import pinned, surface


@pytest.mark.parametrize("part", surface.PARTS)
def test_what_was_released_is_still_offered(part):
    released = pinned.read_corrected(f"signatures/{part}.json")
    assert surface.breaks(released, surface.PARTS[part]()) == []


@pytest.mark.parametrize(
    ("later", "compatible"),
    [
        (lambda a, b=1, *, c=2: 0, True),
        (lambda a, b=1, d=0, *, e=0, c=2: 0, True),
        (lambda a=0, b=1, c=2, **more: 0, True),
        (lambda a, b=1: 0, False),
        (lambda x, b=1, *, c=2: 0, False),
        (lambda a, d=0, b=1, *, c=2: 0, False),
        (lambda a, *, b=1, c=2: 0, False),
        (lambda a, /, b=1, *, c=2: 0, False),
        (lambda a, b, *, c=2: 0, False),
        (lambda a, b=5, *, c=2: 0, False),
        (lambda a, b=1, *, c=2, d: 0, False),
        (7, False),
    ],
)
def test_a_signature_may_only_grow(later, compatible):
    released = {"f": surface.describe(lambda a, b=1, *, c=2: 0)}
    assert (surface.breaks(released, {"f": surface.describe(later), "g": {}}) == []) == compatible


def test_a_command_may_not_lose_an_option_or_require_a_new_one():
    released = {"go": {}, "go -n": {"required": False, "default": 1}}
    assert not surface.breaks(released, released | {"go -m": {"required": False}})
    assert surface.breaks(released, released | {"go -m": {"required": True}})
    assert surface.breaks(released, released | {"go -n": {"required": False, "default": 2}})
    assert surface.breaks(released, {"go": {}})
