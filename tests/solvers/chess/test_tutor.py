"""Each fact of a reason is counted again by the plain oracle."""

import copy
import random
from collections import Counter

import chess
import pytest

from podarki.solvers.budget import Budget
from podarki.solvers.chess import Match, Pairing, Roll, Trade, analyse, read_pgn, review, tutor
from podarki.solvers.chess.rules import ACCEPT, PASS, REFUSE, YIELD
from podarki.solvers.chess.state import view_of
from podarki.solvers.tutor import LEVELS, moments
from tests.oracles.stochastic_chess import DICE, SCORES, Oracle
from tests.solvers.chess.positions import random_position, v1, v2

MATE_FOR_SALE = v2("6k1/5ppp/8/7q/8/8/5PPP/3R2K1 w", (11, 40))


def view_at(position, dice, action=None, *bids):
    if action is None:
        return view_of(position.in_play(dice), position.rules)
    return view_of(position.during(Roll(dice, named(position, dice, action), bids)), position.rules)


def named(position, dice, text):
    return next(action for action in position.actions(dice) if str(action) == text)


def played(position, dice, action):
    oracle = Oracle.of(position)
    oracle.play(dice, str(action))
    return oracle


def to_roll(oracle, colour):
    oracle = copy.deepcopy(oracle)
    if oracle.board.turn != colour:
        oracle.board.push(chess.Move.null())
    return oracle


def does(oracle, move, deed):
    if deed == "move":
        return True
    if deed == "promote":
        return move.promotion == chess.QUEEN
    if deed in chess.PIECE_NAMES:
        return oracle.victim(move) == chess.PIECE_NAMES.index(deed)
    if oracle.victim(move) == chess.KING:
        return deed in ("win", "escape")
    us = oracle.board.turn
    oracle.board.push(move)
    if deed == "escape":
        found = not oracle.attacked(us)
    elif not oracle.attacked(not us):
        found = False
    elif deed == "win":
        found = oracle.v2 and not oracle.legal_moves()
    else:
        found = all(reply.to_square != move.to_square for reply in oracle.legal_moves())
    oracle.board.pop()
    return found


def rolls_that(oracle, deed):
    moves = {move.uci() for move in oracle.legal_moves() if does(oracle, move, deed)}
    return sum(bool(moves & oracle.dice_moves(dice).keys()) for dice in DICE)


def cheapest_win(oracle):
    sales = oracle.for_sale().items()
    prices = (price for uci, price in sales if does(oracle, chess.Move.from_uci(uci), "win"))
    return min(prices, default=None)


def check_fact(position, dice, better, worse, fact):
    start, fields = Oracle.of(position), fact.fields
    us, good, bad = start.board.turn, played(position, dice, better), played(position, dice, worse)
    high, low, roller = (bad, good, not us) if "danger" in fact.code else (good, bad, us)
    match fact.code.removeprefix("chess-"):
        case "wins":
            assert good.result == SCORES[us] != bad.result
        case "draws" | "only-draws":
            drawn, other = (good, bad) if fact.code == "chess-draws" else (bad, good)
            assert (drawn.result, other.result) == ("1/2-1/2", "*")
        case "gains":
            ours, other = (chess.Move.from_uci(str(a.move or "0000")) for a in (better, worse))
            assert does(start, ours, fields["deed"])
            assert not (other and does(start, other, fields["deed"]))
        case "threat" | "danger":
            counts = [rolls_that(to_roll(each, roller), fields["deed"]) for each in (high, low)]
            assert counts == [fields["rolls"], fields["other_rolls"]]
            assert counts[0] > counts[1]
        case "threat-for-sale" | "danger-for-sale":
            prices = [cheapest_win(to_roll(each, roller)) for each in (high, low)]
            assert prices == [fields["price"], None]
        case "bank":
            assert fields["bank"] == good.banks[us] > bad.banks[us] == fields["other_bank"]
        case code:
            assert code == "no-simple-reason"


def test_every_fact_is_true_whichever_action_is_called_the_better():
    seen = Counter()
    for seed in range(300):
        rng, position = random.Random(seed), random_position(seed, most_men=12)
        dice = rng.choice(DICE)
        if len(actions := position.actions(dice)) > 1:
            better, worse = rng.sample(actions, 2)
            facts = tutor.why(view_at(position, dice), better, worse)
            assert 1 <= len(facts) <= 2
            for fact in facts:
                check_fact(position, dice, better, worse, fact)
                seen[fact.code.removeprefix("chess-")] += 1
    kinds = {"wins", "gains", "threat", "danger", "threat-for-sale", "bank"}
    assert kinds | {"no-simple-reason"} <= seen.keys()


@pytest.mark.parametrize(("pawn", "is_cited"), [("p7", True), ("3p4", False)])
def test_a_man_that_the_main_line_takes_makes_no_threat(pawn, is_cited):
    position, dice = v2(f"3q3k/{pawn}/8/8/3N4/8/PP6/K7 w"), (2, 4)
    better, worse = (named(position, dice, move) for move in ("d4e6", "d4b3"))
    facts = tutor.why(view_at(position, dice), better, worse)
    assert any(fact.code == "chess-threat" for fact in facts) == is_cited


def test_taking_the_last_man_saves_a_draw():
    position, dice = v2("8/8/8/8/8/k7/6r1/7K w", pass_="free"), (6, 1)
    better, worse = named(position, dice, "h1g2"), PASS
    (fact,) = tutor.why(view_at(position, dice), better, worse)
    assert fact.code == "chess-draws"
    check_fact(position, dice, better, worse, fact)


def test_a_mate_that_the_opponent_could_buy_is_a_danger():
    position, dice = v2("6k1/5ppp/8/8/8/8/5PPP/3R2K1 b", (11, 0)), (6, 1)
    better, worse = named(position, dice, "h7h6"), named(position, dice, "g8h8")
    facts = tutor.why(view_at(position, dice), better, worse)
    assert facts[0].code == "chess-danger-for-sale"
    check_fact(position, dice, better, worse, facts[0])


def test_a_bid_that_stops_a_mate_or_a_capture_says_so():
    (fact,) = tutor.why(view_at(MATE_FOR_SALE, (2, 3), "buy d1d8"), Trade("bid", 12), YIELD)
    assert fact.code == "chess-loses"
    queen_en_prise = v2("6k1/5pp1/7p/3q4/8/8/5PPP/3R2K1 w", (13, 40))
    facts = tutor.why(view_at(queen_en_prise, (2, 3), "buy d1d5"), Trade("bid", 14), YIELD)
    assert ("chess-prevents", "queen") in [(one.code, one.fields.get("deed")) for one in facts]


@pytest.mark.parametrize("banks", [(11, 40), (30, 25), (30, 30), (14, 12)])
def test_the_best_bid_is_worth_what_the_search_gives_the_purchase(banks):
    position, dice = v2("6k1/5pp1/7p/3n4/8/8/5PPP/3R2K1 w", banks), (2, 3)
    view = view_at(position, dice, "buy d1d5")
    values = tutor.action_values(view)
    assert set(values) == set(view.legal_actions())
    wins = {str(one.action): one.win for one in analyse(position, dice, depth=3).choices}
    assert max(values.values()) == pytest.approx(1 - wins["buy d1d5"], abs=1e-9)


def test_an_offer_is_taken_only_if_it_pays_for_the_move():
    position, dice = v2("6k1/5pp1/7p/3q4/8/8/5PPP/3R2K1 w", (0, 40)), (4, 6)
    values = tutor.action_values(view_at(position, dice, "d1d5", 1))
    assert values[REFUSE] > values[ACCEPT] + 0.2


def test_a_spent_budget_gives_no_values():
    budget = Budget()
    budget.stop()
    for view in view_at(v1(), (1, 2)), view_at(MATE_FOR_SALE, (2, 3), "buy d1d8"):
        assert tutor.action_values(view, budget=budget) == {}


def test_the_decisions_are_the_reviews_with_their_reasons():
    found = review(Match(Pairing(v1(), ("greedy", "random"))).game(0))
    decisions = tutor.decisions(found)
    assert [one.loss for one in decisions] == [roll.loss.amount for roll in found.rolls]
    assert [bool(one.why) for one in decisions] == [bool(roll.loss.mark) for roll in found.rolls]
    for one in decisions:
        assert {one.played, one.best} <= set(one.view.legal_actions())
        assert one.real or one.loss < 0.005
    assert moments(decisions)[0].loss == max(one.loss for one in decisions)


def test_a_mistake_in_the_bidding_is_a_decision_of_its_own():
    found = review(read_pgn("Rd8# {[%dice 2,3] [%buy]}", MATE_FOR_SALE))
    mistake = tutor.decisions(found)[-1]
    assert (mistake.view.seat, mistake.view.phase, mistake.played) == (1, "auction", YIELD)
    assert (mistake.best, mistake.why[0].code) == (Trade("bid", 12), "chess-loses")


@pytest.mark.parametrize("start", [v1(), v2()])
def test_each_level_loses_less_than_the_one_below(start):
    losses = tutor.level_losses(view_at(start, (1, 2)))
    assert [*losses] == [*LEVELS]
    assert [*losses.values()] == sorted(losses.values(), reverse=True)
