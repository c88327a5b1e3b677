"""What a blind player is told to do next. `split` and `exits` have the words.

sure       a turn, found by a bounded search, after which the hints must win
prospect   what each unseen card would bring after some exit

A hint depends on the blinded position alone, and is safe wherever `sure` finds a turn. So
once `sure` has answered every card that could come next, it is proved that the later hints will
do so too.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Literal, NamedTuple, TypeVar

from podarki.solvers.budget import Budget
from podarki.solvers.cards import SUITS, Card, card_name, card_names
from podarki.solvers.khrest.blind.exits import Turn, shortlist
from podarki.solvers.khrest.blind.judges import Judge, trained_judge
from podarki.solvers.khrest.blind.safety import ALL_RANKS, SafetyProver, TurnPlanner
from podarki.solvers.khrest.blind.turns import HASTY, THOROUGH, Care, TurnChooser, find_ending
from podarki.solvers.khrest.board import board_of
from podarki.solvers.khrest.exact.bfs import (
    ALL_EXITS,
    NEAREST_EXITS,
    Scope,
    SearchTree,
    bfs,
    most_positions,
    what_ran_out,
)
from podarki.solvers.khrest.exact.prover import (
    SMALL_SEARCH,
    Loss,
    Prover,
    is_plainly_stuck,
    loss_by_exhaustion,
    turn_prover,
)
from podarki.solvers.khrest.exact.symbolic import UNLIMITED
from podarki.solvers.khrest.heuristics import NORMAL, QUICK, Found, Heuristics
from podarki.solvers.khrest.notation import Seen
from podarki.solvers.khrest.planner.insertion import new_workspace
from podarki.solvers.khrest.planner.planner import until_drop
from podarki.solvers.khrest.portfolio import Portfolio
from podarki.solvers.khrest.rules import CENTRE, PLACE_NAMES, Move, Plan, Position, follow, moves_of
from podarki.solvers.khrest.split import ALL_HALVES, split_halves
from podarki.solvers.records import InvalidError, Record, json_fields, record

HINT_SECONDS = 20
NO_REASON = record("no-simple-reason")

_MOST_SHOWN = 12

T = TypeVar("T")

_LARGE_SEARCH = 200_000  # positions
_GROWTH = 8
_FREE_TRIES = 12
_SYMBOLIC_EXITS = 3
_LAST_TURN_WIDTHS = {HASTY: 48, THOROUGH: 250}
_FEW_UNSEEN = 2  # so few that every order can be solved within a hint's time
_UNSURE = 0.5  # the guessed chance after a card that can be laid, but not safely
_REMEMBERED = 4096
_RIVALS = 4


def blinded(position: Position) -> Position:
    """The position with its stock in rising order: all that a blind player knows of it."""
    return Position(position.piles, tuple(sorted(position.stock)), position.rules)


@dataclass(frozen=True)
class Hint:
    position: Position
    """Blinded."""
    verdict: Literal["go-on", "stuck", "unknown"]
    plan: Plan = b""
    safe: bool = False
    """Whether it is proved that following the hints wins, whatever the order of the stock."""
    purpose: Record | None = None
    """For `go-on`: `won`, `finish`, or with the turned card and its side `keep-split` (halves),
    `restore-split` (halves), `every-card-answered` or `best-chance` (unseen, answered)."""
    fatal: tuple[Card, ...] = ()
    """The cards that, if turned next, are proved to leave the player stuck."""
    proof: Record | None = None
    """For `stuck`: `stuck`, as in `Answer`."""
    reason: Record | None = None
    """For `unknown`, what ran out, as in `Answer`; for a risky hint, what cut its search short."""
    why: tuple[Record, ...] = ()
    """For a turn: `would-be-stuck` (moves, cards, unseen), `quickest-turn`, or else
    `no-simple-reason`."""

    def __repr__(self) -> str:
        if why := self.verdict != "go-on" and (self.proof or self.reason):
            return f"<Hint {self.verdict}: {why.as_json()}>"
        shown = [str(move) for move in islice(moves_of(self.position, self.plan), _MOST_SHOWN)]
        more = [f"and {len(self.plan) - len(shown)} more"] * (len(self.plan) > len(shown))
        return f"<Hint {' '.join(['safe:' if self.safe else 'risky:', *shown, *more])}>"

    @property
    def moves(self) -> tuple[Move, ...]:
        """Up to the one that turns a card, or to the win; each is checked on the plain rules."""
        return tuple(moves_of(self.position, self.plan))

    def as_json(self) -> dict[str, Any]:
        return {
            **json_fields(self, "verdict", "moves", "safe", "purpose"),
            "fatal": card_names(self.fatal),
            **json_fields(self, "proof", "reason", "why"),
            "rules": self.position.rules.as_json(),
        }


class Prospect(NamedTuple):
    answered: tuple[Card, ...]
    fatal: tuple[Card, ...]
    chance: float
    """A guess, good only for comparing exits; it is 1 exactly if every card is answered."""

    @property
    def safe(self) -> bool:
        return self.chance == 1


def first_turn(position: Position, plan: Plan) -> Plan:
    """The plan up to the move that turns a card; all of it, if none does."""
    return until_drop(plan, len(position.piles[CENTRE])) if position.stock else plan


def _remembered(known: dict[Position, T], find: Callable[[Position], T], position: Position) -> T:
    if position not in known:
        found = find(position)
        if len(known) >= _REMEMBERED:
            known.clear()
        known[position] = found
    return known[position]


class HintSearch:
    """Works on one thread, and ends its searches when the budget is stopped."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self._workspace = new_workspace(1 + budget.memory_mb // 4, budget.flag)
        self._safety = SafetyProver(self._workspace)
        self._judges: dict[int, Judge] = {}
        # Not `lru_cache` on a method, whose cycle would keep the workspace until a collection.
        self._turns: dict[Position, Turn | None] = {}
        self._hints: dict[Position, Hint] = {}
        self._positions = 0
        self._prover: Prover | None = None

    def progress(self) -> Record:
        prover = self._prover
        return prover.progress() if prover else record("searching", positions=self._positions)

    def hint(self, position: Position) -> Hint:
        return _remembered(self._hints, self._find_hint, blinded(position))

    def sure(self, position: Position) -> Turn | None:
        """Far quicker than the hint, for an ending. None proves nothing."""
        return _remembered(self._turns, self._find_sure, blinded(position))

    def prospect(self, after: Position, to_beat: float = -1) -> Prospect:
        """Judge the exit that led to `after`, without looking at the card that it turned.

        It stops short once the chance is sure to be no more than `to_beat`.
        """
        count, lost = len(after.stock) + 1, 0.0
        answered: list[Card] = []
        fatal: list[Card] = []
        if split_halves(after) or self._safety.is_safe(board_of(after)):
            return Prospect(tuple(sorted(after.piles[CENTRE] + after.stock)), (), 1)
        for card, position in _next_positions(after):
            if 1 - lost / count <= to_beat or self.budget.stopped:
                return Prospect(tuple(answered), tuple(fatal), 0)
            if self.sure(position):
                answered.append(card)
            elif is_plainly_stuck(position, self.budget):
                fatal.append(card)
                lost += 1
            elif 0 < len(position.stock) <= _FEW_UNSEEN and self.hint(position).safe:
                answered.append(card)
            else:
                lost += 1 - _UNSURE
        return Prospect(tuple(answered), tuple(fatal), 1 - lost / count)

    def _explore(self, position: Position, limit: int, scope: Scope) -> SearchTree:
        search = bfs(board_of(position), limit, self.budget.flag, scope)
        self._positions = max(self._positions, search.positions)
        return search

    def _chooser(self, position: Position, care: Care = HASTY) -> TurnChooser:
        if (board := board_of(position)).wild not in self._judges:
            self._judges[board.wild] = trained_judge(board)
        return TurnChooser(self._workspace, self._safety, self._judges[board.wild], care)

    def _find_sure(self, position: Position) -> Turn | None:
        if not position.stock:
            board, flag = board_of(position), self.budget.flag
            if not split_halves(position) and bfs(board, SMALL_SEARCH, flag).exhausted:
                return None
            plan = find_ending(position, self.budget, self._safety)
            return None if plan is None else Turn(plan)
        return self._safe_turn(position, HASTY)

    def _safe_turn(self, position: Position, care: Care) -> Turn | None:
        if len(position.stock) == 1 and (last := self._last_turn(position, care)):
            return last
        return self._chooser(position, care).choose(position)

    def _last_turn(self, position: Position, care: Care) -> Turn | None:
        """The last card is known by elimination, so the beam may plan to the win."""
        board = board_of(position)
        if win := Heuristics(self.budget).beam(board, [_LAST_TURN_WIDTHS[care]]):
            plan = first_turn(position, win)
            # The next hint starts afresh, and must find a win of its own.
            if self.sure(follow(position, plan)):
                return Turn(plan)
        return None

    def _shortened(self, position: Position, ending: Turn) -> Turn:
        """A quick ending shows that there is one. Only one that is to be played needs more."""
        heuristics, found = Heuristics(self.budget), Found(ending.plan, "beam")
        return Turn(heuristics.improve(board_of(position), found, NORMAL).plan)

    def _find_hint(self, position: Position) -> Hint:
        # 1. Most positions are won, split, or safe with a few strays.
        if position.won:
            return Hint(position, "go-on", safe=True, purpose=record("won"))
        if position.stock and (turn := self._safe_turn(position, THOROUGH)):
            return _safe_hint(position, turn)
        if turn := self.sure(position):
            return _safe_hint(position, turn if position.stock else self._shortened(position, turn))
        # 2. With no stock nothing is hidden, and the solver has the last word.
        if not position.stock:
            return self._solved_hint(position)
        # 3. A wider search may reach a split exit.
        most = most_positions(position, self.budget)
        search = self._explore(position, min(most, _LARGE_SEARCH), ALL_EXITS)
        if turn := self._chooser(position).choose_distant(search):
            return _safe_hint(position, turn)
        # 4. Find any exit at all, or prove that there is none.
        planned = self._any_turns(position, search)
        if not (planned or len(search.exits) or search.exhausted):
            loss, planned = self._search_sets(position)
            if loss:
                return Hint(position, "stuck", proof=loss.as_record(position))
        while not (planned or len(search.exits) or search.exhausted):
            if search.positions >= most or self.budget.stopped:
                return Hint(position, "unknown", reason=what_ran_out(position, self.budget))
            search = self._explore(position, min(most, _GROWTH * search.positions), NEAREST_EXITS)
        if not planned and not len(search.exits):
            loss = loss_by_exhaustion(position, search, self.budget)
            return Hint(position, "stuck", proof=loss.as_record(position))
        # 5. Take the exit with the best prospect.
        return self._best_chance(position, shortlist(search, planned))

    def _any_turns(self, position: Position, search: SearchTree) -> list[Plan]:
        planner = TurnPlanner(self._workspace, search.start)
        tries = ((0, ALL_RANKS, attempt) for attempt in range(_FREE_TRIES))
        plans = [] if search.exhausted else planner.plans(tries)
        if len(position.stock) == 1 and (len(search.exits) or not search.exhausted):
            # The last card is known by elimination.
            portfolio = Portfolio(position, self.budget.child(nodes=_LARGE_SEARCH))
            portfolio.decide(QUICK)
            plans += [first_turn(position, portfolio.found.plan)] if portfolio.found else []
        return plans

    def _search_sets(self, position: Position) -> tuple[Loss | None, list[Plan]]:
        """A proof that there is no exit, or some turns; or neither, as wild aces may leave it."""
        if (prover := turn_prover(position, self.budget)) is None:
            return None, []
        self._prover = prover
        prover.play_rounds(UNLIMITED)
        self._prover, sets, heuristics = None, prover.whole, Heuristics(self.budget)
        if len(sets.entries) < 2:
            return prover.loss(), []
        board, ends = board_of(position), sets.near_to_split(1, heuristics.rng)[:_SYMBOLIC_EXITS]
        plans = filter(None, (sets.plan_to_entry(1, end) for end in ends))
        # The last move stays last: after it, the planner would know a card that is face down.
        return None, [heuristics.tighten(board, plan[:-1]) + plan[-1:] for plan in plans]

    def _best_chance(self, position: Position, plans: list[Plan]) -> Hint:
        best_plan, best = plans[0], self.prospect(follow(position, plans[0]))
        for plan in plans[1:]:
            prospect = self.prospect(follow(position, plan), best.chance)
            if prospect.chance > best.chance:
                best_plan, best = plan, prospect
        if best.safe:
            return _safe_hint(position, Turn(best_plan))
        counts = {"unseen": len(position.stock), "answered": len(best.answered)}
        purpose = record("best-chance", **_laying(position, best_plan), **counts)
        return Hint(position, "go-on", best_plan, False, purpose, best.fatal)

    def _solved_hint(self, position: Position) -> Hint:
        portfolio = Portfolio(position, self.budget)
        portfolio.decide(NORMAL)
        if portfolio.found:
            return _safe_hint(position, Turn(portfolio.found.plan))
        if portfolio.disproof:
            return Hint(position, "stuck", proof=portfolio.disproof)
        return Hint(position, "unknown", reason=portfolio.why_undecided())


def _laying(position: Position, plan: Plan) -> dict[str, str]:
    return {"card": card_name(position.piles[CENTRE][0]), "place": PLACE_NAMES[plan[-1]]}


def _safe_hint(position: Position, turn: Turn) -> Hint:
    if not position.stock:
        purpose = record("finish")
    elif turn.way is None or turn.strays:
        purpose = record("every-card-answered", **_laying(position, turn.plan))
    else:
        halves = [
            {
                "sides": [PLACE_NAMES[side] for side in half.sides],
                "suits": [SUITS[suit] for suit in half.suits],
            }
            for half in ALL_HALVES[turn.way]
        ]
        fields = {**_laying(position, turn.plan), "halves": halves}
        was_split = split_halves(position) is not None
        purpose = record("keep-split", **fields) if was_split else record("restore-split", **fields)
    return Hint(position, "go-on", turn.plan, True, purpose)


def as_seen(start: Position | Seen) -> Seen:
    return start if isinstance(start, Seen) else Seen(start.piles, start.stock, (), start.rules)


def face_up(start: Position | Seen) -> Seen:
    """What lies face up, with the first card turned if it is known. The rest is forgotten."""
    seen = as_seen(start)
    if not seen.piles[-1] and not seen.stock and len(seen.unseen) > 1:
        return seen
    position = seen.position()
    return Seen(position.piles, (), tuple(sorted(position.stock)), seen.rules)


def _next_positions(after: Position) -> Iterator[tuple[Card, Position]]:
    """`after` has just turned a card; these are all that it might have been."""
    unseen = sorted(after.piles[CENTRE] + after.stock)
    for card in unseen:
        stock = tuple(other for other in unseen if other != card)
        yield card, Position((*after.piles[:CENTRE], (card,)), stock, after.rules)


def _fatal(position: Position, turn: Plan, budget: Budget) -> set[Card]:
    after = follow(position, turn)
    if split_halves(after):
        return set()
    return {card for card, each in _next_positions(after) if is_plainly_stuck(each, budget)}


def stuck_after(position: Position, better: Plan, worse: Plan, budget: Budget) -> Record | None:
    """The next cards that are proved to leave the table stuck after the worse turn alone."""
    if not (fatal := _fatal(position, worse, budget)):
        return None
    cards = card_names(sorted(fatal - _fatal(position, better, budget)))
    moves = [str(move) for move in moves_of(position, worse)]
    fact = record("would-be-stuck", moves=moves, cards=cards, unseen=len(position.stock))
    return fact if cards else None


def _why_this_turn(position: Position, turn: Plan, budget: Budget) -> tuple[Record, ...]:
    """Against the quickest ways to lay the turned card, which a person would try first."""
    search = bfs(board_of(position), SMALL_SEARCH, budget.flag, NEAREST_EXITS)
    quickest = [search.plan_to(number) for number in search.exits[:_RIVALS]]
    facts = (stuck_after(position, turn, rival, budget) for rival in quickest if rival != turn)
    found = sorted(filter(None, facts), key=lambda fact: -len(fact.fields["cards"]))[:1]
    if quickest and len(quickest[0]) == len(turn):
        found.append(record("quickest-turn"))
    return tuple(found) or (NO_REASON,)


def _explained(found: Hint, budget: Budget) -> Hint:
    if not (found.plan and found.position.stock):
        return found
    return replace(found, why=_why_this_turn(found.position, found.plan, budget))


def hint(start: Position | Seen, *, budget: Budget | None = None) -> Hint:
    """The next moves for a player who sees only the face-up cards.

    The default budget is 20 seconds and 1 GB. Progress records are those of `solve`.
    """
    seen = face_up(start)
    if seen.unseen and not seen.piles[-1]:
        raise InvalidError("khrest-turned-card-missing")
    limits = budget or Budget(seconds=HINT_SECONDS)
    hints = HintSearch(limits)
    found = limits.run(lambda: _explained(hints.hint(seen.position()), limits), hints.progress)
    is_risky = found.verdict == "go-on" and not found.safe
    return replace(found, reason=limits.reason) if is_risky else found
