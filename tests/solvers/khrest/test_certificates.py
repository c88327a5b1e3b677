"""Certificates: each loss has one, and none proves a position that can be won."""

import ast
import copy
import json
from functools import cache
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from podarki.solvers.budget import Budget
from podarki.solvers.khrest import (
    Position,
    Rules,
    certificate,
    check_certificate,
    checker,
    read_deck,
    read_position,
    solve,
)
from podarki.solvers.records import InvalidError
from tests.oracles import khrest as oracle
from tests.solvers.khrest.exact.test_symbolic import three_sided
from tests.solvers.khrest.positions import cards, deck, small_positions, table
from tests.solvers.khrest.test_verdicts import FOUR_CLUBS

CRAMPED = [("A234:HD", 2), ("A23:HD", 2), ("2345:HD", 2)]


def written(position):
    return json.loads(json.dumps(certificate(solve(position, effort="quick"))))


@given(small_positions())
def test_every_loss_has_a_certificate(position):
    if solve(position, effort="quick").verdict == "unsolvable":
        assert check_certificate(position, written(position)) is None


@pytest.mark.parametrize("position", [FOUR_CLUBS, three_sided(11), three_sided(69)])
def test_a_huge_set_is_checked(position):
    assert check_certificate(position, written(position)) is None


@cache
def lost_and_solvable(seed):
    """Two deals that differ by one swap, so that the one's proof nearly serves for the other."""
    rng = Random(seed)
    while True:
        name, sides = rng.choice(CRAMPED)
        rules, stock = Rules(rng.choice(["strict", "wild"]), sides), deck(name)
        rng.shuffle(stock)
        lost, at = Position.of(stock, rules=rules), rng.randrange(len(stock) - 1)
        stock[at : at + 2] = stock[at + 1], stock[at]
        solvable = Position.of(stock, rules=rules)
        if oracle.fewest_moves(lost) is None and oracle.fewest_moves(solvable) is not None:
            return lost, solvable, written(lost)


def parts(value):
    """Each list or object within, with each of its keys."""
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from parts(value[key])


def damage(proof, rng):
    (holder, key), (other, other_key) = rng.choices(list(parts(proof)), k=2)
    kind = rng.randrange(4)
    if kind == 0:
        del holder[key]
    elif kind == 1:
        holder[key] = rng.choice([0, 1, -1, 99, None, True, 0.5, "", ",,,,", [], {}])
    elif kind == 2 and isinstance(holder, dict):
        holder[str(other_key)] = holder.pop(key)
    else:
        holder[key] = copy.deepcopy(other[other_key])


def accepted(position, proof):
    try:
        return check_certificate(position, proof) is None
    except InvalidError:
        return False


@given(st.integers(1, 16), st.randoms(use_true_random=True))
def test_no_damage_proves_a_solvable_position(seed, rng):
    lost, solvable, whole = lost_and_solvable(seed)
    assert accepted(lost, whole)
    assert not accepted(solvable, whole)
    for _ in range(10):
        proof = copy.deepcopy(whole)
        for _ in range(rng.randint(1, 3)):
            damage(proof, rng)
        assert not accepted(solvable, proof)


def listing(position, keep):
    """All that can be reached is closed, so only what `keep` leaves out can give it away."""
    lines = [
        ",".join(" ".join(pile) for pile in (*state[:4], state[4][face_down:]))
        for state, face_down in oracle.reach(position, 10_000)
        if keep(state)
    ]
    return {"format": checker.FORMAT, "version": checker.VERSION, "positions": lines}


def test_each_of_the_three_conditions_is_checked():
    position = Position.of(cards("2H AH 2D AD"), rules=Rules(sides=2))
    start = oracle.state_of(position)
    faults = {
        "certificate-win": lambda _: True,
        "certificate-start": lambda state: state != start,
        "certificate-move": lambda state: not oracle.is_won(state),
    }
    for code, keep in faults.items():
        assert check_certificate(position, listing(position, keep)).code == code


def test_a_diagram_that_holds_the_win_is_no_proof():
    position = Position.of(cards("KH"), rules=Rules(sides=2))
    turns = [{",,,,": 0}, {"H,,,,": 0, ",H,,,": 0, ",,,,H": 0}]
    proof = {"format": checker.FORMAT, "version": checker.VERSION, "diagram": {"K": turns}}
    assert check_certificate(position, proof).code == "certificate-win"


def test_a_diagram_needs_every_edge():
    position = Position.of(cards("AD 3D 2D 4D 2H 3H 4H AH"), rules=Rules(sides=2))
    proof = written(position)
    for nodes in proof["diagram"].values():
        for node in nodes:
            for runs in list(node):
                child = node.pop(runs)
                assert not accepted(position, proof)
                node[runs] = child


def test_a_strict_proof_fails_where_a_wild_ace_helps():
    stock = cards("AD AH 2D 2H 3D 3H")
    strict, wild = (Position.of(stock, rules=Rules(aces, 2)) for aces in ("strict", "wild"))
    assert check_certificate(wild, written(strict)).code == "certificate-aces"


def test_a_stopped_search_writes_nothing():
    budget = Budget()
    answer = solve(three_sided(11), effort="quick")
    budget.stop()
    with pytest.raises(InvalidError, match="certificate-stopped"):
        certificate(answer, budget=budget)


@pytest.mark.parametrize("position", [three_sided(69), table("9S", "KC 8H", "QC", "JC", "TC AH")])
def test_a_lost_group_is_a_position_that_is_lost(position):
    group = solve(position, effort="quick").proof.fields["group"]
    alone = read_position(group["position"], rules=position.rules)
    assert alone.cards == read_deck(group["deck"], position.rules) != position.cards
    assert solve(alone, effort="quick").verdict == "unsolvable"
    dealt = sum(position.piles, ()) + position.stock
    assert cards(" ".join(group["cards"])) == sorted(
        cards(" ".join(group["cards"])), key=dealt.index
    )


def test_the_checker_trusts_only_the_rules():
    tree = ast.parse(Path(checker.__file__).read_text("utf-8"))
    imported = {node.module for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)}
    ours = {name.removeprefix("podarki.solvers.") for name in imported if "podarki" in name}
    assert ours == {"cards", "khrest.rules", "records"}
