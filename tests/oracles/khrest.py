"""Khrest from the written rules alone, on names of cards, and searches of it by brute force."""

from podarki.solvers.cards import card_names

ORDER = "A23456789TJQK"
CLASHES = {"HD", "DH", "CS", "SC"}


def state_of(position):
    """Five piles; the centre's has the stock beneath it, as on a real table."""
    *sides, centre = position.piles
    return tuple(tuple(card_names(pile)) for pile in (*sides, position.stock[::-1] + centre))


def may_lie(card, pile, rules):
    if not pile:
        return True
    onto = pile[-1]
    if card[1] + onto[1] in CLASHES:
        return False
    if rules.aces == "wild" and "A" in (card[0], onto[0]):
        return True
    return ORDER.index(card[0]) <= ORDER.index(onto[0])


def successors(state, rules):
    """Each legal move as it is written, and the state after it."""
    for side in range(rules.sides):
        for source, target in (4, side), (side, 4):
            if state[source] and may_lie(card := state[source][-1], state[target], rules):
                piles = list(state)
                piles[source], piles[target] = state[source][:-1], (*state[target], card)
                yield f"{card}-{'NESWC'[target]}", tuple(piles)


def is_won(state):
    return not state[4] and all(
        [card[1] for card in pile] == [suit] * len(pile)
        and list(pile) == sorted(pile, key=lambda card: -ORDER.index(card[0]))
        for suit, pile in zip("HDCS", state, strict=False)
    )


def fewest_moves(position, most_states=None):
    """The length of a shortest solution, or None if there is none."""
    layer = seen = {state_of(position)}
    moves = 0
    while layer and not any(map(is_won, layer)):
        layer = {after for state in layer for _, after in successors(state, position.rules)} - seen
        seen, moves = seen | layer, moves + 1
        assert most_states is None or len(seen) <= most_states
    return moves if layer else None


def reach(position, most_states):
    """Every state that can be reached, with how many cards are face down; None if too many."""
    layer = seen = {(state_of(position), len(position.stock))}
    while layer and len(seen) <= most_states:
        layer = {
            (after, min(face_down, max(0, len(after[4]) - 1)))
            for state, face_down in layer
            for _, after in successors(state, position.rules)
        } - seen
        seen = seen | layer
    return None if layer else seen


def wins(position, moves):
    state = state_of(position)
    for move in moves:
        state = dict(successors(state, position.rules))[str(move)]
    return is_won(state)
