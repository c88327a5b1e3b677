import pytest

from podarki.solvers.chess import (
    PASS,
    Action,
    Referee,
    Roll,
    Seat,
    blockade,
    read_move,
    read_pgn,
    write_pgn,
)
from podarki.solvers.records import IllegalError, InvalidError
from tests.solvers.chess.positions import v1, v2


def announced(position, dice, text, buys=False):
    referee = Referee(position)
    referee.roll(dice)
    referee.announce(Action(read_move(position, text), buys))
    return referee


def test_an_auction_goes_by_turns():
    referee = announced(v2(banks=(20, 20)), (3, 4), "e4", buys=True)
    assert (referee.phase, referee.speaker, referee.standing) == ("auction", 1, 3)
    with pytest.raises(IllegalError, match="bid-low"):
        referee.bid(3)
    referee.bid(4)
    assert (referee.speaker, referee.standing) == (0, 4)
    with pytest.raises(IllegalError, match="not-now"):
        referee.announce(PASS)
    referee.bid(21)
    assert (referee.phase, referee.position.banks, referee.rolls[0].played) == (
        "roll",
        (14, 16),
        None,
    )


@pytest.mark.parametrize(("accepts", "banks"), [(True, (5, 4)), (False, (4, 9))])
def test_an_offer_reopens_the_last_move(accepts, banks):
    referee = announced(v2(banks=(0, 9)), (6, 1), "e4")
    with pytest.raises(IllegalError, match="bid-high"):
        referee.offer(10)
    referee.offer(5)
    referee.answer(accepts)
    assert (referee.position.banks, referee.open_to_offers) == (banks, not accepts)
    assert referee.game().positions[-1] == referee.position


def test_the_engine_makes_and_answers_offers():
    position = v2("4k3/pppp4/8/3q4/4P3/8/PPP5/4K3 w", (10, 60))
    seat, taking = Seat("engine:2", position), Roll((1, 2), Action(read_move(position, "exd5")))
    quiet = Roll((1, 2), Action(read_move(position, "a3")))
    assert 0 < seat.offer(taking) <= 60
    assert seat.offer(quiet) is None
    assert not seat.accepts(taking, 1)
    assert seat.accepts(quiet, 40)


def test_the_cost_of_buying_off_every_escape():
    found = blockade(v2("4k3/8/8/8/8/8/8/K3R3 b", (50, 10)))
    assert (found.dice_escape, found.capture, found.prices) == (11 / 36, 11 / 36, (7,))
    assert found.bids(4) == [10, 20, 40, 80]
    assert found.bids(4, defender_raises=False) == [8, 8, 8, 8]
    assert [found.blocks_needed(chance) for chance in (11 / 36, 0.5, 0.95)] == [1, 2, 9]
    assert (found.cost(0.5), found.cost(0.95)) == (30, 5110)
    assert found.cost_of_buying_king() == 10 + 21


def test_a_poor_defender_costs_nothing_and_a_far_king_is_out_of_reach():
    found = blockade(v2("4k3/8/8/8/8/8/8/K3R3 b", (0, 6)))
    assert (found.bids(2), found.cost(), found.cost_of_buying_king()) == ([0, 0], None, 17)
    for position in (v2(), v1("4k3/8/8/8/8/8/8/K3R3 b")):
        with pytest.raises(InvalidError):
            blockade(position)


def test_a_correction_keeps_every_roll_and_reads_back():
    referee = announced(v2(banks=(0, 2)), (6, 1), "e4")
    referee.correct(0, 3)
    game = referee.game()
    assert (game.start.banks, game.rolls[0].corrected) == ((0, 2), (3, 2))
    assert read_pgn(write_pgn(game)) == game
    assert read_pgn(write_pgn(game)).positions == game.positions
    assert '[PodarkiFormat "2"]' in write_pgn(game)
    referee.correct(0, 4)
    assert '[PodarkiFormat "1"]' in write_pgn(referee.game())


def test_an_offer_draws_on_a_bank_corrected_since_the_move():
    referee = announced(v2(banks=(0, 2)), (6, 1), "e4")
    referee.correct(1, 12)
    referee.offer(5)
    referee.answer(accepts=True)
    assert referee.position.banks == read_pgn(write_pgn(referee.game())).positions[-1].banks
    assert referee.position.banks == (5, 7)


def test_a_correction_in_an_auction_must_cover_the_bids():
    referee = announced(v2(banks=(20, 20)), (3, 4), "e4", buys=True)
    referee.bid(9)
    with pytest.raises(IllegalError, match="bid-high"):
        referee.correct(1, 8)
    referee.correct(1, 10)
    referee.give_way()
    assert referee.position.banks == (29, 1)


@pytest.mark.parametrize(("bank", "fine"), [(8, 8), (15, 10)])
def test_a_fine_takes_no_more_than_the_bank(bank, fine):
    referee = announced(v2(banks=(20, bank)), (3, 4), "e4", buys=True)
    referee.bid(99)
    assert referee.positions[0].fine_for(referee.rolls[0]) == fine
    assert referee.position.banks == (17, bank - fine)
