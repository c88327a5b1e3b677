"""Expectiminimax over the 21 rolls, with Star1 and Star2 pruning, and the auctions within it.

A node is a position before the roll. It goes through its moves once, and each move raises the
best value of the rolls that allow it. The mean of those bests is a lower bound at every moment.
At the root, where the roll is known, `choose` and `query` answer for the engine.
"""

import numpy as np

from podarki.solvers.chess.board import (
    ALL_PIECES,
    KING,
    PASS,
    PAWN,
    board_key,
    length_of,
    piece_of,
    price_of,
    promotion_of,
    victim_of,
)
from podarki.solvers.chess.evaluation import (
    ABOVE,
    BELOW,
    LEAVES,
    NOTHING_TRIED,
    UNKNOWN,
    Node,
    SearchState,
    exact_value,
    network_of,
)
from podarki.solvers.chess.features import AMPLE_BANK, reserve_of
from podarki.solvers.chess.rules import BUYS
from podarki.solvers.chess.steps import (
    ALL_ROLLS,
    BARE_KINGS,
    CHANCES,
    DOUBLES,
    GOES_ON,
    ROLL_NUMBER,
    ROLLS_GIVING,
    bank_after,
    chance_of,
    end_roll,
    for_sale,
    least_resource,
    list_legal,
    rolls_allowing,
)
from podarki.solvers.kernels.bits import scramble, set_bits
from podarki.solvers.kernels.jit import call, inline, inner, jit, peek, poke
from podarki.solvers.kernels.softmax import exp

ENTRY_BYTES = 24
"""In the transposition table, which all threads share without a lock: a check and two bounds.

The check is the key mixed with both bounds, so an entry that two threads wrote at once matches
nothing. The key includes the depth, so a value never depends on what was searched before.
"""

DISCOUNT = 1 - 1e-10
"""Each roll draws a value towards one half, by far more than rounding: a quick win is better."""

# Windows are widened by more than rounding, so that a bound is never taken for an exact value.
_SLACK = 1e-14

_TIE = 1e-13
"""Values this close differ by rounding alone."""

# An offer is made for a move that gains a tenth of the game, or it would come at every roll.
_LEAST_GAIN_FOR_OFFER = 0.1

VALUE, BUYER_LIMIT, OPPONENT_LIMIT, BEST_OFFER, ACCEPTS = range(5)


@inline
def _entry(state: SearchState, key: int) -> int:
    return int(state.table + ENTRY_BYTES * (key & state.table_mask))


@inline
def _probe(state: SearchState, key: int) -> tuple[float, float]:
    """What is known of a value: its lower and upper bound."""
    entry = _entry(state, key)
    lower, upper = peek(entry + 8), peek(entry + 16)
    if peek(entry) != key ^ lower ^ scramble(upper):
        return 0.0, 1.0
    return np.int64(lower).view(np.float64), np.int64(upper).view(np.float64)


@inline
def _store(state: SearchState, key: int, lower: float, upper: float) -> None:
    entry = _entry(state, key)
    low, high = int(np.float64(lower).view(np.int64)), int(np.float64(upper).view(np.int64))
    poke(entry, key ^ low ^ scramble(high))
    poke(entry + 8, low)
    poke(entry + 16, high)


@inline
def _effective_bank(state: SearchState, node: Node, bank: int) -> int:
    """The least bank that plays like this one: in version 1, a roll can drain no more than 6."""
    if node.board.v2 or not state.pruning:
        return bank
    return min(bank, AMPLE_BANK + 6 * (node.depth >> 1))


@inline
def _position_key(node: Node, ours: int, theirs: int) -> int:
    return node.key ^ scramble(ours << 36 | theirs << 8 | node.depth + 1)


@inline
def _leaf_value(state: SearchState, height: int) -> float:
    node = state.nodes[height]
    board = node.board
    ours, theirs = board.banks[board.side], board.banks[board.side ^ 1]
    key = _position_key(node, _effective_bank(state, node, ours), theirs if board.v2 else 0)
    slot = key & (LEAVES - 1)
    leaf = state.leaves[slot]
    if leaf.key != key:
        call(state.evaluate, (state, height, slot))
        leaf.key = key
    reserve = network_of(state, node).their_reserve * reserve_of(board, board.side ^ 1)
    return float(1 - (1 - leaf.wins / 36) / (1 + exp(leaf.log_odds + reserve)))


@jit
def child_value(
    state: SearchState,
    height: int,
    move: int,
    double: bool,
    banks: tuple[int, int],
    window: tuple[float, float],
) -> float:
    """The mover's win chance after a move or a pass that leaves these banks, his own first.

    Outside the window, the answer is only a bound.
    """
    node, child = state.nodes[height], state.nodes[height + 1]
    board, us = child.board, node.board.side
    state.node_count += 1
    # One board serves all the banks that a move can leave.
    action = 2 * move + (double and node.board.doubles_roll_again != 0)
    if node.tried != action:
        child.board = node.board
        node.tried, node.ending = action, end_roll(board, move, double, state.move_set)
        child.key = board_key(board)
    if node.ending != GOES_ON:
        return 0.5 if node.ending == BARE_KINGS else 1.0
    board.banks[us], board.banks[us ^ 1] = banks
    child.depth, child.tried = node.depth - 1, NOTHING_TRIED
    scale = DISCOUNT if board.side == us else -DISCOUNT
    value = exact_value(board)
    if value == UNKNOWN and child.depth <= 1:
        value = _leaf_value(state, height + 1)
    elif value == UNKNOWN:
        one, other = 0.5 + (window[0] - 0.5) / scale, 0.5 + (window[1] - 0.5) / scale
        alpha, beta = min(one, other) - _SLACK, max(one, other) + _SLACK
        if not state.pruning:
            alpha, beta = BELOW, ABOVE
        value = call(state.search, (state, height + 1, alpha, beta))
    return 0.5 + scale * (value - 0.5)


@inline
def _banks(state: SearchState, height: int) -> tuple[int, int]:
    board = state.nodes[height].board
    return board.banks[board.side], board.banks[board.side ^ 1]


@inner
def _unopposed(
    state: SearchState, height: int, move: int, double: bool, bank: int, floor: float
) -> float:
    """The value of an action that leaves the mover this bank; only a bound if below the floor."""
    banks = (bank, _banks(state, height)[1])
    return call(state.child_value, (state, height, move, double, banks, (floor, ABOVE)))


@inner
def _paid_for(state: SearchState, height: int, move: int, double: bool, bid: int) -> float:
    ours, theirs = _banks(state, height)
    banks = (ours - bid, theirs + bid)
    return call(state.child_value, (state, height, move, double, banks, (BELOW, ABOVE)))


@inline
def _blocked(state: SearchState, height: int, double: bool, bid: int) -> float:
    """The mover's chance when he loses the roll and receives this sum."""
    return _paid_for(state, height, PASS, double, -bid)


@inner
def _purchase_value(
    state: SearchState, height: int, move: int, double: bool, floor: float
) -> float:
    """The value of announcing a move when both sides bid well; only a bound if below the floor.

    Facing a bid, the mover yields or raises by one, whichever is better. The opponent lets the
    move go, or picks the bid that makes that choice worst. A higher bid makes yielding better
    and raising worse, so bisection finds it. Most moves are settled by the lowest bid.
    """
    ours, theirs = _banks(state, height)
    price = price_of(state.nodes[height].board, move)
    value = _unopposed(state, height, move, double, ours - price, floor)
    bid = low = price + 1
    high = theirs
    while low <= high and value > floor:
        yielding = _blocked(state, height, double, bid)
        raising = _paid_for(state, height, move, double, bid + 1) if bid < ours else BELOW
        value = min(value, max(yielding, raising))
        if yielding >= raising:
            high = bid - 1
        else:
            low = bid + 1
        bid = (low + high) >> 1
    return value


@inline
def _bid_pays(state: SearchState, move: int, double: bool, by_buyer: bool, bid: int) -> bool:
    """Whether winning with this bid beats yielding to the one below, or to the other's all."""
    ours, theirs = _banks(state, 0)
    if by_buyer:
        yielding = _blocked(state, 0, double, min(bid - 1, theirs))
        return _paid_for(state, 0, move, double, bid) > yielding
    below = min(bid - 1, ours)
    if below == price_of(state.nodes[0].board, move):
        played = _unopposed(state, 0, move, double, ours - below, BELOW)
    else:
        played = _paid_for(state, 0, move, double, below)
    return _blocked(state, 0, double, bid) < played


@inner
def _bid_limit(state: SearchState, move: int, double: bool, by_buyer: bool) -> int:
    """One side's highest bid that still pays, at the root; 0 if none does."""
    limit = 0
    bid = low = price_of(state.nodes[0].board, move) + 1 + by_buyer
    high = _banks(state, 0)[0 if by_buyer else 1]
    while low <= high:
        if _bid_pays(state, move, double, by_buyer, bid):
            limit, low = bid, bid + 1
        else:
            high = bid - 1
        bid = (low + high) >> 1
    return limit


@inline
def _sort_moves(node: Node, start: int, end: int) -> None:
    """A stable insertion sort by falling score: the lists are short."""
    moves, scores = node.moves, node.scores
    for index in range(start + 1, end):
        move, value, place = moves[index], scores[index], index
        while place > start and scores[place - 1] < value:
            moves[place], scores[place] = moves[place - 1], scores[place - 1]
            place -= 1
        moves[place], scores[place] = move, value


@inner
def _shallow_value(state: SearchState, height: int, move: int) -> float:
    """A move's value by the last roll's evaluation, whatever the node's depth."""
    node = state.nodes[height]
    depth, node.depth = node.depth, 2
    value = _unopposed(state, height, move, False, node.board.banks[node.board.side], BELOW)
    node.depth = depth
    return value


@inline
def _drop_unpromising(state: SearchState, node: Node, start: int, end: int, place: int) -> int:
    """Forward pruning: move one piece's sorted moves to `place`, less those far below its best.

    A move stays if it is the best that some roll allows. Return where they now end.
    """
    least, served = node.scores[start] - state.margin, 0
    for index in range(start, end):
        rolls = rolls_allowing(node.board, node.moves[index])
        if node.scores[index] >= least or rolls & ~served:
            node.moves[place], node.scores[place] = node.moves[index], node.scores[index]
            place, served = place + 1, served | rolls
    return place


@inner
def _order_moves(state: SearchState, height: int, count: int) -> None:
    """Sort each piece's moves, and note in `ends` where they end."""
    node, end = state.nodes[height], 0
    for piece in range(PAWN, KING + 1):
        start = end
        while end < count and piece_of(node.moves[end]) == piece:
            move = node.moves[end]
            if node.depth > 2:
                node.scores[end] = _shallow_value(state, height, move)
            else:
                # Above the leaves a shallow value would be the search itself. A sibling's best move
                # ranks with the capture of a knight.
                killer = 2.5 if move == node.killers[piece] else 0.0
                king = 20.0 if victim_of(move) == KING else 0.0
                node.scores[end] = victim_of(move) + promotion_of(move) + killer + king
            end += 1
        _sort_moves(node, start, end)
        node.ends[piece] = end
        if state.margin < 1 and node.depth > 2:
            node.ends[piece] = _drop_unpromising(state, node, start, end, node.ends[piece - 1])


@inline
def _span(node: Node, rolls: int) -> tuple[float, float]:
    """The least and the greatest of these rolls' best values."""
    least, greatest = 1.0, 0.0
    for roll in set_bits(rolls):
        least, greatest = min(least, node.best[roll]), max(greatest, node.best[roll])
    return least, greatest


@inline
def _raise_rolls(node: Node, rolls: int, value: float) -> None:
    for roll in set_bits(rolls):
        if value > node.best[roll]:
            node.lower_bound += CHANCES[roll] * (value - node.best[roll])
            node.best[roll] = value


@inline
def _try_action(
    state: SearchState, height: int, move: int, bank: int, rolls: int, beta: float
) -> None:
    """Search the one child that these rolls share, just as exactly as it can matter."""
    node = state.nodes[height]
    floor, top = _span(node, rolls)
    if rolls == 0 or node.lower_bound >= beta or (floor >= 1 and state.pruning):
        return
    enough = top + (beta - node.lower_bound) / chance_of(rolls)
    banks, double = (bank, node.board.banks[node.board.side ^ 1]), rolls & DOUBLES != 0
    value = call(state.child_value, (state, height, move, double, banks, (floor, enough)))
    if value > floor:
        node.killers[piece_of(move)] = move
        _raise_rolls(node, rolls, value)
        if value >= enough:
            node.lower_bound = max(node.lower_bound, beta)


@inner
def _try_dice_move(state: SearchState, height: int, move: int, beta: float) -> None:
    node, piece, length = state.nodes[height], piece_of(move), length_of(move)
    spare = node.board.banks[node.board.side] - length
    for resource in range(least_resource(node.board, piece, length), 7):
        bank = spare + resource
        if _effective_bank(state, node, bank + 1) <= bank:
            _try_action(state, height, move, bank, ROLLS_GIVING[piece, resource], beta)
            return
        _try_action(state, height, move, bank, 1 << ROLL_NUMBER[piece, resource], beta)


@inner
def _try_ignoring_dice(state: SearchState, height: int, passing: int, beta: float) -> None:
    """The pass and the purchases, which depend only on whether the roll is a double."""
    node = state.nodes[height]
    board = node.board
    special = DOUBLES * board.doubles_roll_again
    for kind in range(1 + board.doubles_roll_again):
        rolls = special if kind else ALL_ROLLS & ~special
        _try_action(state, height, PASS, board.banks[board.side], rolls & passing, beta)
        for index in range(node.ends[KING] if board.v2 else 0):
            move = node.moves[index]
            if for_sale(board, move) and node.lower_bound < beta:
                floor = _span(node, rolls)[0] if state.pruning else BELOW
                _raise_rolls(node, rolls, _purchase_value(state, height, move, kind == 1, floor))


@inline
def _upper_bound(node: Node, next_piece: int) -> float:
    """The value if every roll that names this piece or a later one turned out to win."""
    total = 0.0
    for roll in range(21):
        total += CHANCES[roll] * (1.0 if roll >= ROLL_NUMBER[next_piece, 1] else node.best[roll])
    return total


@inline
def _bounds(state: SearchState, height: int, alpha: float, beta: float) -> tuple[float, float]:
    node = state.nodes[height]
    count, passing = list_legal(node.board, ALL_PIECES, state.move_set, node.moves)
    _order_moves(state, height, count)
    node.lower_bound = 0.0
    for roll in range(21):
        node.best[roll] = 0.0

    # 1. Star2: probe every roll with one move, in the hope that this already reaches beta.
    for piece in range(PAWN, KING + 1):
        if node.ends[piece - 1] < node.ends[piece]:
            _try_dice_move(state, height, node.moves[node.ends[piece - 1]], beta)
    # 2. What every roll may do.
    _try_ignoring_dice(state, height, passing, beta)
    # 3. The other moves. Star1: stop once the unfinished rolls cannot lift the mean above alpha.
    for piece in range(PAWN, KING + 1):
        if alpha > node.lower_bound and _upper_bound(node, piece) <= alpha:
            return node.lower_bound, _upper_bound(node, piece)
        for index in range(node.ends[piece - 1] + 1, node.ends[piece]):
            if node.lower_bound < beta:
                _try_dice_move(state, height, node.moves[index], beta)
    if node.lower_bound >= beta:
        return node.lower_bound, 1.0
    # 4. Add up afresh, so that the order of the moves leaves no trace in the rounding.
    mean = 0.0
    for roll in range(21):
        mean += CHANCES[roll] * node.best[roll]
    return mean, mean


@jit
def search(state: SearchState, height: int, alpha: float, beta: float) -> float:
    """The roller's win chance; only a bound if it is not between alpha and beta.

    At the root, with the whole window, it also leaves each roll's exact value in `best`.
    """
    if state.node_count > state.node_limit or peek(state.flag):
        state.stopped = True
        return 0.5
    node = state.nodes[height]
    banks, us = node.board.banks, node.board.side
    ours, theirs = _effective_bank(state, node, banks[us]), banks[us ^ 1]
    key = _position_key(node, ours, _effective_bank(state, node, theirs))
    tabled = height > 0 and state.pruning
    lower, upper = _probe(state, key) if tabled else (0.0, 1.0)
    if lower < upper and lower < beta and upper > alpha:
        lower, upper = _bounds(state, height, alpha, beta)
        if tabled and not state.stopped:
            _store(state, key, lower, upper)
    return upper if upper <= alpha else lower


@inner
def _action_value(state: SearchState, action: int, first: int, second: int, floor: float) -> float:
    """Of a packed action at the root; only a bound if below the floor."""
    if action & BUYS:
        return _purchase_value(state, 0, action ^ BUYS, first == second, floor)
    bank = bank_after(state.nodes[0].board, action, first, second)
    return _unopposed(state, 0, action, first == second, bank, floor)


@inline
def _keep_better(state: SearchState, action: int, first: int, second: int, best: float) -> float:
    value = _action_value(state, action, first, second, best if state.pruning else BELOW)
    if value <= best + _TIE:
        return best
    state.choice = action
    return value


@jit
def choose(state: SearchState, first: int, second: int) -> float:
    """Leave the root's best action for these dice in `choice`, and return its value."""
    root = state.nodes[0]
    board, double = root.board, first == second
    pieces = ALL_PIECES if board.v2 else 1 << first | 1 << second
    count, passing = list_legal(board, pieces, state.move_set, root.moves)
    if root.depth > 2:
        for index in range(count):
            root.scores[index] = _shallow_value(state, 0, root.moves[index])
        _sort_moves(root, 0, count)

    best = BELOW
    for index in range(count):
        if bank_after(board, root.moves[index], first, second) >= 0:
            best = _keep_better(state, root.moves[index], first, second, best)
    if passing >> ROLL_NUMBER[first, second] & 1:
        best = _keep_better(state, PASS, first, second, best)
    for index in range(count):
        move = root.moves[index]
        if not for_sale(board, move):
            continue
        # The evaluation never finds money a burden, so what the dice give is not worth buying.
        left = board.banks[board.side] - price_of(board, move)
        is_free = root.depth <= 2 and not double and bank_after(board, move, first, second) >= left
        if not (is_free and state.pruning):
            best = _keep_better(state, move | BUYS, first, second, best)
    return best


@inner
def _offer(state: SearchState, played: float, double: bool) -> int:
    """The sum that gives back half of what the move would gain, if that gain is large."""
    gain = played - _blocked(state, 0, double, 0)
    if gain < _LEAST_GAIN_FOR_OFFER:
        return 0
    low, high = 0, _banks(state, 0)[1]
    while low < high:
        offer = (low + high + 1) >> 1
        if _blocked(state, 0, double, offer) < played - gain / 2:
            low = offer
        else:
            high = offer - 1
    return low


@jit
def query(
    state: SearchState, question: int, action: int, first: int, second: int, offer: int
) -> float:
    """Answer one question about an action at the root. One entry for all of them compiles once."""
    double = first == second
    if question in (BUYER_LIMIT, OPPONENT_LIMIT):
        return float(_bid_limit(state, action & ~BUYS, double, question == BUYER_LIMIT))
    value = _action_value(state, action, first, second, BELOW)
    if question == ACCEPTS:
        return 1.0 if _blocked(state, 0, double, offer) > value else 0.0
    return float(_offer(state, value, double)) if question == BEST_OFFER else value
