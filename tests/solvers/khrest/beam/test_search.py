import pytest
from hypothesis import given

from podarki.solvers.budget import Budget
from podarki.solvers.khrest import Position, Rules, numbered_deal, solve
from podarki.solvers.khrest.beam.strict_search import attempts, trained_network
from podarki.solvers.khrest.board import board_of
from podarki.solvers.khrest.heuristics import Heuristics, beam_kernels
from podarki.solvers.khrest.rules import follow
from tests.solvers.khrest.positions import NO_STOP, deal, deck, whole_deals, wins


def beam(position, width, longest=2000, retries=0, threads=1):
    widths = [width << retry for retry in range(1 + retries)]
    return Heuristics(Budget(), threads=threads).beam(board_of(position), widths, longest)


@given(whole_deals())
def test_the_beam_wins_small_decks(position):
    assert wins(position, beam(position, 200))
    assert beam(position, 200, len(position.cards) - 1) is None


@pytest.mark.parametrize("side", range(4))
def test_a_game_under_way_keeps_its_sides(side):
    position = follow(deal(5, 20), bytes([side]))
    assert wins(position, beam(position, 50))


@pytest.mark.parametrize(("cards", "sides"), [("AK:HS", 4), ("AQK:D", 2), ("AK:HC", 3)])
def test_fewer_suits_end_on_their_own_sides(cards, sides):
    for number in range(1, 6):
        position = Position.of(numbered_deal(number, deck(cards)), rules=Rules(sides=sides))
        assert wins(position, beam(position, 50))


def test_threads_change_nothing():
    alone, *shared = (beam(deal(1, 24), 600, threads=threads) for threads in (1, 2, 3))
    assert wins(deal(1, 24), alone)
    assert shared == [alone, alone]


def test_a_stalled_beam_goes_back_and_widens():
    stalled = [number for number in range(1, 21) if beam(deal(number, 36), 4) is None]
    assert stalled
    for position in (deal(number, 36) for number in stalled[:3]):
        first, second, *_ = attempts(board_of(position), trained_network(), [4, 40], 2000, NO_STOP)
        assert len(second.opening) < len(first.plan)
        assert first.plan.startswith(second.opening)
        assert wins(position, beam(position, 4, retries=4))


def test_the_beam_wins_a_whole_deck():
    answer = solve(deal(1, 52), effort="quick")
    assert (answer.method, answer.length < 1500) == ("beam", True)


@pytest.mark.parametrize("aces", ["strict", "wild"])
def test_what_is_compiled_ahead_is_what_runs(aces):
    from podarki.solvers.kernels.ahead import _signature

    beam(deal(1, 12, aces), 10)
    assert all(
        _signature(kernel) in kernel.signatures for kernel in beam_kernels(deal(1, 12, aces))
    )
