import numpy as np
import pytest

from podarki.solvers.budget import Budget
from podarki.solvers.kernels.jit import jit
from podarki.solvers.khrendiki import (
    Deal,
    Setup,
    decide,
    endings,
    read_position,
    shrewd,
    shuffled_deck,
    steps,
)
from podarki.solvers.khrendiki.search import choose, new_context
from podarki.solvers.khrendiki.simple_players import SHREWD
from tests.oracles import khrendiki as oracle
from tests.solvers.khrendiki.tables import oracle_of, random_walk
from tests.solvers.khrendiki.test_players import kernel_choice, reordered


def endings_of(setup, count, stocks):
    walks = (random_walk(setup, seed) for seed in range(count))
    found = (next((one for one in walk if one.stock in stocks), None) for walk in walks)
    return [deal for deal in found if deal and not deal.over]


@jit
def results(solver, deal):
    quick = endings.solve(solver, deal, deal.seat, endings.BY_RESULT)
    return quick, endings.solve(solver, deal, deal.seat, endings.BY_SCORE)


@pytest.mark.parametrize("rules", [[], ["ending=literal", "triad=1"]])
def test_alpha_beta_agrees_with_plain_minimax(rules):
    solver, won = endings.Solver.new(), set()
    for deal in endings_of(Setup.parse(2, 24, rules), 16, range(3)):
        quick, full = results(solver, deal.as_struct()[0].deal)
        share = round(2 * full) / 2
        lead = np.floor((full - share) / endings._TIE_BREAK + 1e-4)
        assert lead in oracle.leads_by_captures(oracle_of(deal), deal.seat)
        assert share == (np.sign(lead) + 1) / 2 == pytest.approx(quick, abs=0.001)
        won.add(share)
    assert won >= {0, 1}


@jit
def round_of_samples(deal, samples):
    steps.redeal_unseen(deal)
    for index in range(len(samples)):
        samples[index] = deal
        steps.rotate_unseen(deal)


def test_a_round_of_rotations_puts_each_unseen_card_in_each_place():
    setup = Setup.parse(2, 24, ["draw=any-time"])
    deal = Deal(setup, shuffled_deck(setup))
    deal = deal.play(deal.legal_actions()[-1])
    round_of_samples(deal.as_struct()[0].deal, samples := steps.DealState.zeros(24))
    drawn = np.log2(samples["hands"][:, :1]).astype(int)
    places = np.hstack([samples["field"], drawn, samples["deck"][:, 10:24]])
    for cards in (*places, *places.T):
        assert sorted(cards) == sorted(setup.cards)


def test_shrewds_search_sees_no_card_and_needs_no_seed():
    context, searched = new_context(Setup(), None), 0
    for seed in range(40):
        for deal in random_walk(Setup(), seed):
            if deal.stock <= endings.ENDING_STOCK and not deal.over:
                ours = kernel_choice("shrewd", deal, context, 1)
                assert ours == kernel_choice("shrewd", reordered(deal, seed), context, 2)
                searched += 1
    assert searched > 300


def test_shrewd_finds_the_only_last_flip_that_can_win():
    position = read_position(
        "field: ? 6S 8D / KH ? TH / 6H QH -; me: AD 6D 6C 7C 8C 9D TD TC JD QD QC QS KC; "
        "opponent: AH AC AS 7H 7S 8H 8S 9C 9S TS JH JC JS KD KS; turn: beat"
    )
    assert str(decide(position, "shrewd")) == "flip 1"


@jit
def against_the_network_alone(deal, context, shares, flag):
    for game in range(len(shares)):
        steps.deal_out(deal, 1, game // 2, 0, game % 2)
        while not deal.over:
            if deal.seat:
                steps.play(deal, shrewd.network_action(deal, context.choices, context.network))
            else:
                steps.play(deal, choose(SHREWD, deal, context.choices, context, flag))
        shares[game] = steps.share_of(deal, 0)


def test_the_search_of_endings_wins_deals():
    setup, shares = Setup(2, 24), np.zeros(30_000)
    deal = steps.new_table(setup)[0].deal
    against_the_network_alone(deal, new_context(setup, None), shares, Budget().flag)
    assert shares.mean() > 0.507
