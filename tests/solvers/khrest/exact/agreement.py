"""Holds the symbolic search and the projections to the plain oracle, on small positions."""

import random

from podarki.solvers.budget import Budget
from podarki.solvers.cards import rank_of
from podarki.solvers.khrest import Position, Rules
from podarki.solvers.khrest.exact.prover import Prover, cards_to_lay, projected
from podarki.solvers.khrest.exact.symbolic import UNLIMITED
from podarki.solvers.khrest.rules import follow
from podarki.solvers.khrest.split import halves_of
from tests.oracles import khrest as oracle
from tests.solvers.khrest.positions import deck, wander

DECKS = {
    2: ["A23:H", "A234:HD", "2345:HD", "A23456:HD"],
    3: ["A234:H", "A2:HDC", "A23:HD", "A23:HC", "A234:HD", "JQK:HD"],
    4: ["K:HDCS", "AK:HD", "AK:HDS", "AQK:CS"],
}
_LONG_DECKS = {3: "A23456:HDC", 4: "A89TJQK:HDCS"}


def small_position(rng, aces="strict"):
    """A deal, or a position after random moves, which often leave cards on the centre."""
    sides = rng.choice([2, 2, 3, 3, 3, 3, 4])
    stock = deck(rng.choice(DECKS[sides]))
    rng.shuffle(stock)
    return wander(Position.of(stock, rules=Rules(aces, sides)), rng.choice([0, 2, 5, 30]), rng)


def crowded_position(rng, aces="strict"):
    """Of a longer deck, each card laid where it fits until one does not. Many are soon lost."""
    sides = rng.choice([3, 4])
    stock = deck(_LONG_DECKS[sides])
    stock.sort(key=lambda card: rng.gauss(-rank_of(card), 4))
    position = Position.of(stock, rules=Rules(aces, sides))
    while position.stock and (lays := [move for move in position.legal_moves() if move.to < 4]):
        position = position.play(rng.choice(lays))
    return wander(position, rng.choice([0, 1, 2]), rng)


def cards_turned(position, states):
    return len(position.stock) - min(face_down for _, face_down in states)


def check_loss(position, loss, states):
    """`states` are all that the oracle reaches."""
    assert not any(oracle.is_won(state) for state, _ in states)
    turned = min(loss.turn, len(position.stock))
    if loss.projected:
        assert cards_turned(position, states) <= turned
    else:
        assert (loss.positions, turned) == (len(states), cards_turned(position, states))
    if loss.turn < len(cards_to_lay(position)):
        assert all(len(state[4]) >= len(cards_to_lay(position)) - loss.turn for state, _ in states)


def check_strict(position, states):
    """Gives whether the position is solvable."""
    prover = Prover(position, Budget(memory_mb=64))
    prover.play_rounds(UNLIMITED)
    if loss := prover.loss():
        check_loss(position, loss, states)
        alone = oracle.reach(projected(position, loss.group.lowest), most_states=20_000)
        assert alone is None or len(alone) == loss.group.positions
        return False
    assert any(oracle.is_won(state) for state, _ in states)
    end = follow(position, prover.whole.plan_to_goal())
    assert end.won or halves_of(end)
    return True


def check_wild(position, states):
    """Gives whether a loss is proved."""
    prover = Prover(position, Budget(memory_mb=64))
    prover.play_rounds(UNLIMITED)
    if loss := prover.loss():
        check_loss(position, loss, states)
    elif prover.whole.solvable:
        assert any(oracle.is_won(state) for state, _ in states)
    return loss is not None


def sample(make, count, aces="strict", most_states=3000, seed=1):
    """So many positions, each with all its states; those with more are passed over."""
    rng = random.Random(seed)
    while count:
        position = make(rng, aces)
        if (states := oracle.reach(position, most_states)) is not None:
            count -= 1
            yield position, states
