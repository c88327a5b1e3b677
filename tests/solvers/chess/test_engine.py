from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings

from podarki.solvers.budget import Budget, all_cores
from podarki.solvers.chess import Action, Roll, analyse, read_move
from podarki.solvers.chess.engine import Searcher, fitted_networks, make_searchers, new_table
from tests.oracles.stochastic_chess import DICE, auction_value
from tests.solvers.chess.positions import KIWIPETE, dice, positions, random_position, v1, v2


def searcher_at(position, depth):
    searcher = Searcher(Budget()).prepare(fitted_networks(position.variant), new_table(depth, 8))
    searcher.set_root(position, depth)
    return searcher


def searched(position, dice=None, *, depth, **options):
    """A search that gave up answers one half, which would agree with any other that did."""
    found = analyse(position, dice, depth=depth, **options)
    assert position.ending or found.depth == depth
    return found


def wins(analysis):
    return {(choice.dice, str(choice.action)): choice.win for choice in analysis.choices}


def value_by_analysis(position, roll, depth):
    after = position.after(roll)
    win = searched(after, depth=depth).win
    return win if after.side == position.side else 1 - win


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize(("variant", "depth", "men"), [("v1", 4, 2), ("v1", 3, 20), ("v2", 3, 8)])
def test_pruning_changes_no_value(seed, variant, depth, men):
    position = random_position(seed, variant, most_men=men, most_bank=40 if variant == "v1" else 12)
    roll = DICE[seed] if seed % 2 else None
    pruned = searched(position, roll, depth=depth, jobs=2)
    whole = searched(position, roll, depth=depth, pruning=False)
    assert pruned.win == pytest.approx(whole.win, abs=1e-12)
    if roll:
        assert wins(pruned) == pytest.approx(wins(whole), abs=1e-12)


@pytest.mark.parametrize(
    ("position", "depth"),
    [(v1("7k/6p1/8/8/8/8/1P6/K7 w", (1, 30)), 5), (v2("7k/6p1/8/8/8/8/1P6/K7 w", (4, 5)), 4)],
)
def test_pruning_changes_no_value_where_the_table_is_used(position, depth):
    pruned, whole = (searched(position, depth=depth, pruning=on) for on in (True, False))
    assert pruned.win == pytest.approx(whole.win, abs=1e-12)
    assert pruned.nodes < whole.nodes / 3


@given(positions(most_men=8, most_bank=10), dice)
@settings(max_examples=20)
def test_an_action_has_the_value_of_the_position_that_it_leads_to(position, roll):
    """So the inner search agrees with the root's, which goes through the actions one by one."""
    found = searched(position, roll, depth=3)
    assert {choice.action for choice in found.choices} == set(position.actions(roll))
    for choice in [choice for choice in found.choices if not choice.action.buys][:4]:
        expected = value_by_analysis(position, Roll(roll, choice.action), 2)
        assert choice.win == pytest.approx(expected, abs=1e-9)


@given(positions(most_men=8, most_bank=10))
@settings(max_examples=8)
def test_the_value_of_a_position_is_the_mean_of_its_rolls(position):
    mean = np.mean([searched(position, roll, depth=2).win for roll in DICE])
    assert searched(position, depth=2).win == pytest.approx(mean, abs=1e-9)


@given(positions(variant="v2", most_men=10, most_bank=30), dice)
def test_a_purchase_has_the_value_of_its_best_sequence_of_bids(position, roll):
    searcher, side = searcher_at(position, 2), position.side
    banks = position.banks[side], position.banks[1 - side]
    # With one point paid in advance, even a penniless opponent can be outbid.
    advanced = tuple(bank + (-1 if at == side else 1) for at, bank in enumerate(position.banks))
    lent = searcher_at(replace(position, banks=advanced), 2)
    for move in position.for_sale()[::5]:
        purchase = Action(move, buys=True)

        def value(*bids, purchase=purchase):
            return searcher.outcome_value(Roll(roll, purchase, bids))

        def paid(bid, purchase=purchase):
            return lent.outcome_value(Roll(roll, purchase, (1, bid - 1)))

        expected = auction_value(position.price_of(move), banks, value(), paid, value)
        assert searcher.action_value(purchase, roll) == pytest.approx(expected, abs=1e-6)
        limit = searcher.limit(purchase, roll, by_buyer=True)
        raises = range(position.price_of(move) + 2, banks[0] + 1)
        paying = [bid for bid in raises if paid(bid) > value(min(bid - 1, banks[1]))]
        assert limit == max(paying, default=None)


@pytest.mark.parametrize("banks", [(0, 0), (30, 2)])
@pytest.mark.parametrize("depth", [1, 2, 5])
def test_bare_kings_are_exact(banks, depth):
    assert searched(v1("8/8/8/3kK3/8/8/8/8 w", banks), depth=depth).win == pytest.approx(36 / 61)
    assert searched(v1("8/8/8/2k1K3/8/8/8/8 b", banks), depth=depth).win == pytest.approx(0.5)


@pytest.mark.parametrize("depth", [1, 2, 3, 4])
@pytest.mark.parametrize("version", [v1, v2])
def test_an_immediate_win_beats_every_later_one(version, depth):
    position = version("k7/8/1K6/8/8/8/7P/Q6R w", (40, 0))
    choices = searched(position, (5, 4), depth=depth).choices
    at_once = [bool(position.moved(choice.action.move).ending) for choice in choices]
    assert at_once == [choice.win == 1 for choice in choices] == sorted(at_once, reverse=True)
    assert at_once[0]
    assert not choices[0].action.buys


def test_a_mate_is_bought_and_both_sides_would_stake_all():
    position = v2("6k1/5ppp/8/8/8/8/8/R3K3 w", (30, 20))
    best = searched(position, (2, 3), depth=2).choices[0]
    assert best.action == Action(read_move(position, "Ra8"), buys=True)
    assert (best.win, best.buyer_limit, best.opponent_limit) == (1, 30, 20)
    assert searched(replace(position, banks=(20, 20)), (2, 3), depth=2).win < 1


@given(positions())
def test_colours_do_not_matter(position):
    men, side, castling, passant, *_ = position.fen.split()
    men = "/".join(reversed(men.swapcase().split("/")))
    passant = passant.translate(str.maketrans("36", "63"))
    fen = f"{men} {'w' if side == 'b' else 'b'} {castling.swapcase()} {passant}"
    mirrored = position.from_fen(fen, position.banks[::-1], position.variant, position.rules)
    for depth in (1, 2):
        assert searched(mirrored, depth=depth).win == pytest.approx(
            searched(position, depth=depth).win
        )


@given(positions(most_men=8, most_bank=14), dice)
@settings(max_examples=15)
def test_the_main_line_is_the_analysis_of_the_position_after_the_best_action(position, roll):
    found = searched(position, roll, depth=3)
    after = position.after(found.choices[0].as_roll())
    assert found.line == searched(after, depth=2).choices
    assert found.line_start == (None if after.ending else after)


def test_the_typical_error_depends_on_the_position_and_is_nothing_for_a_proved_win():
    assert 0 < searched(v1(), depth=3).error < searched(v2(banks=(500, 400)), depth=1).error < 0.2
    assert searched(v2("6k1/5ppp/8/8/8/8/8/R3K3 w", (30, 20)), depth=2).error < 1e-8


def test_only_a_search_without_a_depth_is_selective():
    position = v1("r3k3/pp3n2/8/8/8/8/PP3N2/R3K3 w", (30, 30))
    exact = searched(position, depth=5)
    selective = analyse(position, budget=Budget(nodes=exact.nodes * 3 // 4))
    assert selective.depth == 5
    assert selective.win == pytest.approx(exact.win, abs=0.01)


@pytest.mark.parametrize("version", [v1, v2])
def test_men_and_money_help(version):
    def win(fen, bank=0):
        return searched(version(fen, (bank, 0)), depth=2).win

    assert win(KIWIPETE.replace("2N2Q1p", "2N4p")) + 0.03 < win(KIWIPETE) < win(KIWIPETE, 10)


def test_more_jobs_than_the_cores_can_use_take_no_memory():
    assert len(make_searchers(Budget(), 1024)) == 2 * all_cores()


def test_a_budget_ends_the_search_at_a_finished_depth():
    found = analyse(v1(KIWIPETE), depth=9, budget=Budget(nodes=100_000))
    assert found.depth == 3
    assert found.win == analyse(v1(KIWIPETE), depth=3).win
    assert analyse(v2(KIWIPETE, (20, 20)), (6, 1), budget=Budget(seconds=0)).depth >= 2
