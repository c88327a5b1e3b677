"""Every game at several tables, each beside the older, plainer rules that must agree with it."""

from dataclasses import replace

import numpy as np

from podarki.solvers import chess, khrendiki, khrest


def anything(view, rng):
    actions = view.legal_actions()
    return actions[rng.integers(len(actions))]


class KhrestOracle:
    def __init__(self, deck, **rules):
        self.deck, self.rules = khrest.read_deck(deck), khrest.Rules(**rules)

    def begin(self, index):
        cards = khrest.numbered_deal(index + 1, self.deck)
        self.position, self.moves = khrest.Position.of(cards, rules=self.rules), 0
        return khrest.new_game(self.position, max_moves=120)

    def legal_actions(self, state):
        return [] if self.position.won or self.moves == 120 else self.position.legal_moves()

    def check(self, view):
        unseen = tuple(sorted(self.position.stock))
        assert view.position == khrest.Seen(self.position.piles, (), unseen, self.rules)

    def play(self, action):
        self.position, self.moves = self.position.play(action), self.moves + 1

    def result(self):
        return (float(self.position.won),)


class KhrendikiOracle:
    def __init__(self, seats, deck, *rules):
        self.setup = khrendiki.Setup.parse(seats, deck, rules)

    def begin(self, index):
        deck = khrendiki.shuffled_deck(self.setup, 5, index)
        self.deal = khrendiki.Deal(self.setup, deck, index % self.setup.seats)
        return khrendiki.new_game(self.setup, 5, index)

    def legal_actions(self, state):
        assert state.scores == self.deal.scores
        return self.deal.legal_actions()

    def check(self, view):
        assert (view.seat, view.position) == (self.deal.seat, self.deal.position())

    def play(self, action):
        self.deal = self.deal.play(action)

    def result(self):
        winners = self.deal.winners
        return tuple((seat in winners) / len(winners) for seat in range(self.setup.seats))


class ChessOracle:
    """The referee makes a dice move at once, and takes it back for an offer."""

    def __init__(self, *fen, rules=(), **start):
        self.start = chess.Position.from_fen(*fen, **start, rules=chess.Rules.parse(rules))

    def begin(self, index):
        self.referee, self.pending = chess.Referee(self.start), None
        return chess.new_game(self.start, 5, index)

    def legal_actions(self, state):
        referee, position = self.referee, self.referee.position
        if referee.phase == "auction":
            self.seat = referee.speaker
            bids = range(referee.standing + 1, position.banks[self.seat] + 1)
            return [chess.Trade("yield"), *(chess.Trade("bid", bid) for bid in bids)]
        self.seat = position.side ^ (self.pending is not None)
        if referee.phase == "offer":
            return [chess.Trade("refuse"), chess.Trade("accept")]
        if self.pending is not None:
            offers = range(1, position.banks[self.seat] + 1)
            return [chess.Trade("yield"), *(chess.Trade("offer", amount) for amount in offers)]
        if referee.phase == "over" or len(referee.rolls) == 1000:
            return []
        referee.roll(state.dice)
        return position.actions(state.dice)

    def check(self, view):
        assert (view.seat, view.position) == (self.seat, self.referee.position)
        if view.phase in ("auction", "answer"):
            assert view.standing == self.referee.standing
            assert view.announced == self.referee.current.action.move

    def play(self, action):
        referee, position = self.referee, self.referee.position
        if isinstance(action, chess.Action):
            may_offer = (
                position.v2 and position.banks[1 - position.side] and not position.in_check()
            )
            if action.move and not action.buys and may_offer:
                self.pending = action
            else:
                referee.announce(action)
        elif self.pending is not None:
            referee.announce(self.pending)
            self.pending = None
            if action.amount:
                if referee.phase == "over":  # An offer for a winning move comes before the win.
                    referee.phase = "roll"
                    referee.positions[-1] = replace(referee.position, ending=chess.Ending.GOES_ON)
                referee.offer(action.amount)
        elif referee.phase == "offer":
            referee.answer(action.verb == "accept")
        elif action.amount:
            referee.bid(action.amount)
        else:
            referee.give_way()
        if referee.phase == "auction" and position.banks[referee.speaker] <= referee.standing:
            referee.give_way()

    def result(self):
        white = self.referee.position.score
        return (0.5, 0.5) if white is None else (white, 1 - white)


PROMOTIONS = "r3k2r/1P4P1/8/3p4/4P3/8/1p4p1/R3K2R b KQkq -"
ORACLES = {
    "khrest": (KhrestOracle("36"), 6),
    "khrest, 8 cards": (KhrestOracle("8"), 4),
    "khrest, wild": (KhrestOracle("16", aces="wild"), 3),
    "khrest, one suit": (KhrestOracle("A7:H", sides=2), 4),
    "khrendiki": (KhrendikiOracle(2, 36), 4),
    "khrendiki, jokers": (KhrendikiOracle(3, 26, "draw=any-time"), 12),
    "khrendiki, eight": (KhrendikiOracle(8, 54, "ending=literal", "four-sevens=on"), 2),
    "chess": (ChessOracle(), 2),
    "chess, promotions": (ChessOracle(PROMOTIONS, banks=(5, 5), rules=["pass=free"]), 4),
    "chess v2": (ChessOracle(variant="v2", banks=(150, 90)), 1),
    "chess v2, promotions": (ChessOracle(PROMOTIONS, variant="v2"), 2),
}


def rng_of(*seed):
    return np.random.default_rng(seed)
