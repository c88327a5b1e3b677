"""The symbolic search and the projections, as `solve`, `hint` and `review` use them."""

import pytest

from podarki.solvers.budget import Budget
from podarki.solvers.khrest import Position, Seen, hint, read_moves, review, solve
from podarki.solvers.khrest.blind import hints
from podarki.solvers.khrest.exact.prover import quick_stuck_proof
from podarki.solvers.khrest.heuristics import Heuristics
from podarki.solvers.khrest.rules import Rules
from tests.oracles import khrest as oracle
from tests.solvers.khrest.exact.test_symbolic import three_sided
from tests.solvers.khrest.positions import cards, table

# The low cards can lie in millions of ways, but no club takes a spade.
LOW_CARDS = "8H 8S 7H 7S", "8D 8C 7D 7C", "6H 6S AH AS", "6D 6C AD AC"
CLUBS = "KC", "QC", "JC", "TC"
FOUR_CLUBS = table("9S", *(f"{club} {low}" for club, low in zip(CLUBS, LOW_CARDS, strict=True)))


def test_a_few_high_cards_prove_a_loss():
    group = {"lowest_rank": "9", "cards": [*CLUBS, "9S"], "positions": 1, "whole": False}
    proof = {"code": "stuck", "positions": 1, "projected": True, "card": "9S", "group": group}
    for found in solve(FOUR_CLUBS).proof, hint(FOUR_CLUBS).proof, quick_stuck_proof(FOUR_CLUBS):
        written = found.as_json()
        assert written | {"group": {key: written["group"][key] for key in group}} == proof


def test_a_deal_is_exhausted_however_many_its_positions():
    proof = solve(three_sided(11), effort="quick").proof.fields
    assert (proof["positions"], proof["turned"], proof["card"]) == (228_144_134_174, 23, "TH")


def test_the_group_is_the_smallest_that_is_lost():
    position = three_sided(69)
    proof = solve(position, effort="quick").proof.fields
    assert (proof["card"], proof["group"]["lowest_rank"]) == ("KH", "J")

    def lays_the_king(ranks):
        part = three_sided(69, ranks)
        under = part.stock[::-1].index(cards("KH")[0])
        return any(len(state[4]) <= under for state, _ in oracle.reach(part, 50_000))

    assert (lays_the_king("JQK"), lays_the_king("QK")) == (False, True)


@pytest.mark.parametrize("effort", ["quick", "normal"])
def test_a_win_that_the_heuristics_miss_gets_its_moves(effort, monkeypatch):
    monkeypatch.setattr(Heuristics, "beam", lambda *_, **__: None)
    answer = solve(three_sided(29), effort=effort)
    assert answer.method == "symbolic"
    assert oracle.wins(answer.position, answer.moves)


def test_on_four_sides_the_moves_lead_to_a_split_position_and_on(monkeypatch):
    monkeypatch.setattr(Heuristics, "find", lambda *_: None)
    piles = [cards(pile) for pile in ("KH JC AH", "QH TS", "KD TC AD", "JD AS", "QS")]
    position = Position.of(cards("KC KS QD QC JH JS TH TD AC"), piles)
    answer = solve(position, effort="quick")
    assert answer.method == "symbolic"
    assert oracle.wins(position, answer.moves)


def test_a_hint_gets_its_turn_from_the_sets_when_all_else_fails(monkeypatch):
    monkeypatch.setattr(hints, "_LARGE_SEARCH", 100)
    monkeypatch.setattr(hints, "_FREE_TRIES", 0)
    monkeypatch.setattr(hints, "_GROWTH", None)  # No larger search may be needed.
    position = table("KH", "KC QC JH JS TH", "8D 7S 7D 6C 6H", "QD TS AS AD", "JC TC")
    assert len(position.play(*hint(position).moves).stock) == len(position.stock) - 1


def test_with_wild_aces_a_loss_before_the_first_ace_is_proved():
    low = [pile.split(" A")[0] for pile in LOW_CARDS]
    strict = table("9S", *(f"{club} {pile}" for club, pile in zip(CLUBS, low, strict=True)))
    answer = solve(Position(strict.piles, strict.stock, Rules("wild")), budget=Budget(nodes=50_000))
    assert (answer.verdict, answer.proof.fields["card"]) == ("unsolvable", "9S")


def test_review_proves_the_very_move():
    moves = read_moves(
        "KC-N QC-E JC-S TC-W 8H-N 8S-N 7H-N 7S-N 8D-E 8C-E 7D-E 7C-E "
        "6H-S 6S-S AH-S AS-S 6D-W 6C-W AD-W AC-W"
    )
    seen = (*(move.card for move in moves), *cards("9S"))
    unseen = tuple(sorted(set(FOUR_CLUBS.cards) - set(seen)))
    result = review(Seen(((),) * 5, seen, unseen), moves)
    assert (result.lost_at, result.proved, result.proof.fields["card"]) == (4, True, "9S")
