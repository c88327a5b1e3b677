"""Khrendiki-Mumuliki in plain Python, on cards' names, written from the rules alone."""

import copy
import itertools

LINES = [(1, 2, 3), (4, 5, 6), (7, 8, 9), (1, 4, 7), (2, 5, 8), (3, 6, 9), (1, 5, 9), (3, 5, 7)]
PIPS = {"A": 11, "K": 4, "Q": 3, "J": 2, "X": 1, "T": 10, **{str(n): n for n in range(2, 10)}}


def is_joker(card):
    return card[0] == "X"


def pips(cards):
    return sum(PIPS[card[0]] for card in cards)


def points(cards, rules):
    multipliers = {3: rules.get("triad", 5), 4: rules.get("four", 10)}
    total = pips(cards)
    for rank in "JQK":
        same = [card for card in cards if card[0] == rank]
        total += pips(same) * (multipliers.get(len(same), 1) - 1)
    return total


def lined(face_up):
    """The cells of all lines, given the face-up cards by cell."""
    cells = set()
    for line in LINES:
        if all(cell in face_up for cell in line):
            plain = [face_up[cell] for cell in line if not is_joker(face_up[cell])]
            if len({card[0] for card in plain}) == 1 or len({card[1] for card in plain}) == 1:
                cells.update(line)
    return cells


def touch(a, b):
    return a != b and abs((a - 1) // 3 - (b - 1) // 3) < 2 and abs((a - 1) % 3 - (b - 1) % 3) < 2


class Deal:
    def __init__(self, deck, seats, first, rules):
        self.rules, self.seats, self.seat = rules, seats, first
        self.down, self.up, self.stock = dict(enumerate(deck[:9], 1)), {}, list(deck[9:])
        self.hands = [set() for _ in range(seats)]
        self.secrets = [set() for _ in range(seats)]
        self.bonus = [0] * seats
        self.turn = []  # (verb, card) for each action of this turn
        self.asked = None  # "line", or the drawn card
        self.passes, self.outright, self.over = 0, None, False

    def scores(self):
        hands = zip(self.hands, self.bonus, strict=True)
        return [points(hand, self.rules) + bonus for hand, bonus in hands]

    def winners(self):
        if self.outright is not None:
            return [self.outright]
        return [seat for seat, score in enumerate(self.scores()) if score == max(self.scores())]

    def beats(self, cards):
        if self.down or lined(self.up):
            return []
        return [
            f"beat {cell} {card}"
            for cell in self.up
            for card in sorted(cards)
            if lined({**self.up, cell: card})
        ]

    def legal(self):
        if self.over:
            return []
        if self.asked:
            return [*(["take"] if self.asked == "line" else self.beats([self.asked])), "pass"]
        actions = [f"flip {cell}" for cell in self.down] + self.beats(self.hands[self.seat])
        if lined(self.up):
            actions.append("take")
        if self.stock and (not self.down or self.rules["draw"] == "any-time"):
            actions.append("draw")
        if not self.stock and not self.down:
            actions.append("pass")
        if any(map(is_joker, self.secrets[self.seat])):
            for joker in (cell for cell, card in self.up.items() if is_joker(card)):
                actions += [f"pair {cell}" for cell in self.up if touch(cell, joker)]
        return actions

    def cleared(self, action):
        verb, *words = action.split()
        if verb == "beat":
            return lined({**self.up, int(words[0]): words[1]})
        if verb == "pair":
            return {int(words[0]), *(cell for cell, card in self.up.items() if is_joker(card))}
        return lined(self.up) if verb == "take" else set()

    def play(self, action):
        assert action in self.legal(), action
        verb, *words = action.split()
        asked, self.asked = self.asked, None
        if verb == "flip":
            again = self._flip(int(words[0]))
        elif verb == "draw":
            again = self._draw()
        elif verb == "pass":
            again = asked == "line" and is_joker(self.turn[-1][1])
            self.turn.append(("pass", None))
        else:
            again = self._capture(action)
        self.passes = self.passes + 1 if self.turn == [("pass", None)] else 0
        if not again:
            self.seat, self.turn = (self.seat + 1) % self.seats, []
        ran_out = not (self.stock or self.down or lined(self.up))
        self.over = (
            self.outright is not None
            or self.passes == self.seats
            or (ran_out and self.rules["ending"] == "literal")
        )

    def after(self, action):
        deal = copy.deepcopy(self)
        deal.play(action)
        return deal

    def _flip(self, cell):
        card = self.up[cell] = self.down.pop(cell)
        self.turn.append(("flip", card))
        last_two = [step for step in self.turn if step[0] != "pass"][-2:]
        if sorted(last_two, key=str) == [("flip", "X1"), ("flip", "X2")]:
            self.outright = self.seat
        ranks = [card[0] for verb, card in self.turn if verb == "flip"]
        if self.rules["four-sevens"] != "off" and ranks[-4:] == ["7"] * 4:
            self.outright = self.seat
        if self.rules["four-sevens"] == "field" and {"7H", "7D", "7C", "7S"} <= {*self.up.values()}:
            self.outright = self.seat
        self.asked = "line" if lined(self.up) else None
        return self.asked or is_joker(card)

    def _draw(self):
        card = self.stock.pop(0)
        self.turn.append(("draw", card))
        if not self.beats(self.hands[self.seat]) and self.beats([card]):
            self.asked = card
        self.hands[self.seat].add(card)
        self.secrets[self.seat].add(card)
        return self.asked

    def _capture(self, action):
        verb, *words = action.split()
        self.turn.append((verb, None))
        for cell in sorted(self.cleared(action)):
            self.hands[self.seat].add(self.up.pop(cell))
            if self.stock:
                self.down[cell] = self.stock.pop(0)
        if verb == "beat":
            self.secrets[self.seat].discard(words[1])
        if verb == "pair":
            self.secrets[self.seat] -= {"X1", "X2"}
            self.bonus[self.seat] += 100
        return True


def choices_of(player, deal):
    """The actions among which a reference player, or `pips`, chooses uniformly."""
    legal = deal.legal()
    if player == "random":
        return legal

    def having(*verbs):
        return [action for action in legal if action.split()[0] in verbs]

    if player == "passive":
        return having("draw") or having("flip") or ["pass"]

    if player == "guide":
        return having("take") or _guide_choices(deal, having) or having("draw") or ["pass"]

    def gain(action):
        hand = deal.hands[deal.seat] | {deal.up[cell] for cell in deal.cleared(action)}
        worth = pips(hand) if player == "pips" else points(hand, deal.rules)
        return worth + 100 * action.startswith("pair")

    gains = {action: gain(action) for action in having("beat", "pair")}
    best = [action for action, gain in gains.items() if gain == max(gains.values())]
    return having("take") or best or having("flip") or having("draw") or ["pass"]


def known_hand(deal, owner):
    """As the player to act knows it."""
    return deal.hands[owner] - (set() if owner == deal.seat else deal.secrets[owner])


def unseen(deal):
    hidden = (deal.hands[owner] - known_hand(deal, owner) for owner in range(deal.seats))
    return {*deal.down.values(), *deal.stock}.union(*hidden)


def outs(up, cell, cards):
    """Each of the cards that would be in a line on this cell, with all the cards of its lines."""
    found = {}
    for card in cards:
        shown = {**up, cell: card}
        through = [line for line in LINES if cell in line and set(line) <= set(shown)]
        if cells := set().union(*(lined({at: shown[at] for at in line}) for line in through)):
            found[card] = {shown[at] for at in cells}
    return found


def lines_set_up(deal, cell):
    """Those that the flip would leave with two cards showing, and one face down."""
    others = [set(line) - {cell} for line in LINES if cell in line]
    return sum(bool(pair & set(deal.up) and pair & set(deal.down)) for pair in others)


def _guide_choices(deal, having):
    def factor(rank):
        hands = (known_hand(deal, owner) for owner in range(deal.seats))
        wanted = any(sum(card[0] == rank for card in hand) >= 2 for hand in hands)
        return 1 if rank not in "JQK" else 14 if wanted else 7

    def merit(action):
        if action.startswith("flip"):
            cell = int(action.split()[1])
            return len(outs(deal.up, cell, unseen(deal))), -lines_set_up(deal, cell)
        cards = [deal.up[cell] for cell in deal.cleared(action)]
        return sum(factor(card[0]) * pips([card]) for card in cards) + 100 * ("pair" in action)

    merits = {action: merit(action) for action in having("beat", "pair") or having("flip")}
    return [action for action in merits if merits[action] == max(merits.values())]


def best_lead(deal, seat):
    """The seat's final lead over the other, when each makes his own lead the greatest."""
    if deal.over:
        return deal.scores()[seat] - deal.scores()[1 - seat]
    # Beats that clear the same cells differ only in a card that goes back to the hand.
    distinct = {(action[:4], *sorted(deal.cleared(action))): action for action in deal.legal()}
    leads = [best_lead(deal.after(action), seat) for action in distinct.values()]
    return max(leads) if deal.seat == seat else min(leads)


def leads_by_captures(deal, seat):
    """Every lead that best play can give, if nobody declines a capture and both see every card.

    Flips go by their outs, and there is a lead for each way to break their ties.
    """
    if deal.over:
        return {deal.scores()[seat] - deal.scores()[1 - seat]}
    order = ("take", "flip", "beat", "draw", "pass")
    verb = min((action.split()[0] for action in deal.legal()), key=order.index)
    actions = [action for action in deal.legal() if action.startswith(verb)]
    if verb == "flip":
        counts = {one: len(outs(deal.up, int(one[-1]), unseen(deal))) for one in actions}
        actions = [one for one in actions if counts[one] == max(counts.values())]
    distinct = {frozenset(deal.cleared(action)) or action: action for action in actions}
    leads = [leads_by_captures(deal.after(action), seat) for action in distinct.values()]
    if verb == "flip":
        return set().union(*leads)
    return set(map(max if deal.seat == seat else min, itertools.product(*leads)))


def enter(totals, tries, scores, outright, mountain, rules):
    """The totals, tries and winners after a deal."""
    target, leap = rules.get("target", 777), rules["leap"] == "on"
    foot, totals, tries, climbed = target - mountain, list(totals), list(tries), []
    for seat, score in enumerate(scores):
        if totals[seat] < foot:
            if leap and totals[seat] + score >= target:
                climbed.append(seat)
            totals[seat] = min(foot, totals[seat] + score)
        elif score >= mountain:
            climbed.append(seat)
        elif tries[seat] + 1 == rules.get("tries", 3):
            totals[seat], tries[seat] = foot - mountain, 0
        else:
            tries[seat] += 1
    winners = [seat for seat in climbed if scores[seat] == max(scores[i] for i in climbed)]
    winners = winners if outright is None else [outright]
    for seat in winners:
        totals[seat], tries[seat] = target, 0
    return totals, tries, winners
