"""What one rank meets at each time step, and what the rest of the way must cost it.

See `workspace` for the words.
"""

from podarki.solvers.cards import rank_of, suit_of
from podarki.solvers.kernels.bits import popcount, shift_right
from podarki.solvers.kernels.jit import inline, inner
from podarki.solvers.khrest.board import (
    NO_CARD,
    PLACES,
    Board,
    shift_card,
    side_of,
    source_of,
    target_of,
    top_of,
)
from podarki.solvers.khrest.planner.arrangements import ABSENT, NO_SUIT
from podarki.solvers.khrest.planner.workspace import (
    MOVE,
    NEVER,
    Planning,
    Task,
    TimeStep,
    Workspace,
)
from podarki.solvers.khrest.rules import CENTRE

_RED, _BLACK = 0b0011, 0b1100


@inline
def _tower_cost(planning: Planning, cards: int) -> int:
    """Far less than moving a real tower: the lower cards are spread out, and most stay put."""
    cost: int = cards * (20 + cards) * MOVE * planning.tower_weight // 2800
    return cost


@inline
def _dead_end_suits(lower_cards: int, rank: int) -> int:
    """The suits that clash with a high card of the tower that has nothing else to ride on."""
    bare = 0
    for each in range(rank - 1, -1, -1):
        suits = bare | shift_right(lower_cards, 4 * each) & 15
        if suits & _RED and suits & _BLACK:
            break
        bare = suits
    return (bare & 0b0101) << 1 | (bare & 0b1010) >> 1


@inline
def _lower_cards_on(board: Board, place: int, rank: int) -> int:
    cards = 0
    for level in range(board.height[place]):
        card = board.pile[place, level]
        cards |= (rank_of(card) < rank) << card
    return cards


@inline
def gathering_cost(planning: Planning, board: Board, rank: int, side: int) -> int:
    """The cost of bringing the other sides' lower cards to this side, or of the reverse."""
    cards = 0
    for other in range(4):
        cards += popcount(_lower_cards_on(board, other, rank)) if other != side else 0
    return _tower_cost(planning, cards)


@inner
def _replay_base_plan(workspace: Workspace, task: Task, planning: Planning, rank: int) -> None:
    """Replay the base plan on the higher cards alone, and uncover the stock as it goes."""
    start, higher = task.start, workspace.scratch
    lower_cards = 0
    for side in range(4):
        lower_cards |= _lower_cards_on(start, side, rank)
        height = 0
        while height < start.height[side] and rank_of(start.pile[side, height]) > rank:
            higher.pile[side, height] = start.pile[side, height]
            height += 1
        higher.height[side] = height
    higher.height[CENTRE] = 0
    stock, uncovered = start.height[CENTRE], True
    for time in range(planning.length + 1):
        now = workspace.time_steps[time]
        exposures = 0
        if uncovered:
            covered = stock
            while stock > task.floor and rank_of(start.pile[CENTRE, stock - 1]) <= rank:
                stock -= 1
            for level in range(stock, covered):
                card = start.pile[CENTRE, level]
                if rank_of(card) == rank:
                    now.exposed[exposures] = suit_of(card)
                    exposures += 1
                else:
                    lower_cards |= 1 << card
            now.tower_cost = _tower_cost(planning, popcount(lower_cards))
            now.dead_end_suits = _dead_end_suits(lower_cards, rank)
        else:
            last = workspace.time_steps[time - 1]
            now.tower_cost, now.dead_end_suits = last.tower_cost, last.dead_end_suits
        now.exposures, now.stock, now.shut, now.busy = exposures, stock, 0, 0
        for place in range(PLACES):
            top = top_of(higher, place)
            now.base[place] = NO_SUIT if top == NO_CARD else suit_of(top)
        on_stock = not higher.height[CENTRE]
        if on_stock and stock:
            turned = start.pile[CENTRE, stock - 1]
            now.base[CENTRE], now.shut = suit_of(turned), rank_of(turned) < rank
        if on_stock and stock == task.floor and task.sealed:
            now.shut = 1
        if time < planning.length:
            step = workspace.plan[time]
            now.busy = 1 << CENTRE | 1 << side_of(step)
            uncovered = on_stock and source_of(step) == CENTRE
            if uncovered:
                stock -= 1
                higher.pile[CENTRE, 0], higher.height[CENTRE] = start.pile[CENTRE, stock], 1
            shift_card(higher, source_of(step), target_of(step))


@inner
def _cost_of_goal(task: Task, planning: Planning, end: TimeStep, rank: int) -> None:
    goal = task.goal
    for suit in range(4):
        for place in range(PLACES):
            allowed = not task.exact and task.allowed[suit] >> place & 1
            end.to_go[suit, place] = 0 if allowed else NEVER
        end.to_go[suit, ABSENT] = 0
    for side in range(4):
        end.tower_to_go[side] = task.exact * gathering_cost(planning, goal, rank, side) // 2
    for place in range(PLACES if task.exact else 0):
        for level in range(goal.height[place]):
            if rank_of(goal.pile[place, level]) == rank:
                end.to_go[suit_of(goal.pile[place, level]), place] = 0
    end.exposures = 0


@inner
def _back_up_costs(sides: int, planning: Planning, now: TimeStep, later: TimeStep) -> None:
    """Each card's cost to come if nothing clashed with it, and the tower's likewise."""
    penalties = planning.penalties[now.stock]
    for suit in range(4):
        to_go = now.to_go[suit]
        for place in range(PLACES + 1):
            to_go[place] = NEVER if now.busy >> place & 1 else later.to_go[suit, place]
        for side in range(sides):
            to_go[CENTRE] = min(to_go[CENTRE], to_go[side] + MOVE + penalties[side])
        for side in range(sides):
            to_go[side] = min(to_go[side], to_go[CENTRE] + MOVE + penalties[side])
    moved = NEVER
    for side in range(sides):
        now.tower_to_go[side] = NEVER if now.busy >> side & 1 else later.tower_to_go[side]
        moved = min(moved, now.tower_to_go[side] + now.tower_cost + penalties[side])
    for side in range(sides):
        now.tower_to_go[side] = min(now.tower_to_go[side], moved)


@inner
def fill_time_steps(workspace: Workspace, task: Task, planning: Planning, rank: int) -> None:
    """Fill in every time step of the base plan, and one more that stands for the goal."""
    time_steps = workspace.time_steps
    _replay_base_plan(workspace, task, planning, rank)
    _cost_of_goal(task, planning, time_steps[planning.length + 1], rank)
    for time in range(planning.length, -1, -1):
        _back_up_costs(task.start.sides, planning, time_steps[time], time_steps[time + 1])
