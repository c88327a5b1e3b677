"""Where a game went wrong. Moves that turn no card can be undone, so only turning moves count."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from podarki.solvers.budget import Budget
from podarki.solvers.cards import RANKS, Card, card_name, card_names
from podarki.solvers.khrest.blind.hints import (
    NO_REASON,
    HintSearch,
    as_seen,
    first_turn,
    stuck_after,
)
from podarki.solvers.khrest.blind.state import new_game
from podarki.solvers.khrest.exact.bfs import most_positions, what_ran_out
from podarki.solvers.khrest.exact.prover import from_rank
from podarki.solvers.khrest.heuristics import QUICK
from podarki.solvers.khrest.notation import Seen
from podarki.solvers.khrest.portfolio import Portfolio
from podarki.solvers.khrest.rules import CENTRE, Move, MutablePosition, Position, moves_of, plan_of
from podarki.solvers.khrest.split import split_halves
from podarki.solvers.records import IllegalError, InvalidError, Record, json_fields, record
from podarki.solvers.tutor import Decision, moments

REVIEW_SECONDS = 60

_FIRST_NODES = 120_000  # every order gets a short try before any gets a long one


class Better(NamedTuple):
    """What to play in place of a turn's moves."""

    first: int
    """The number of the first move that it replaces."""
    position: Position
    """The table before that move."""
    moves: tuple[Move, ...]
    safe: bool
    """Whether a blind player could be sure of it; otherwise it takes hindsight."""
    why: tuple[Record, ...] = ()
    """`would-be-stuck` (moves, cards, unseen), for the moves made; or `no-simple-reason`."""

    def as_json(self) -> dict[str, Any]:
        return {"from": self.first, **json_fields(self, "moves", "safe", "why")}


@dataclass(frozen=True)
class Review:
    won: bool = False
    risk_at: int | None = None
    """The first move, from 1, after which no blind win could be proved."""
    fatal: tuple[Card, ...] = ()
    """The cards that are proved to leave the player stuck, if that move turns them."""
    safer: Better | None = None
    lost_at: int | None = None
    """The first move after which no order of the unseen cards could be won."""
    lost_from_start: bool = False
    rescue: Better | None = None
    proved: bool = True
    """Whether `lost_at` is exact. If not, a loss there is still proved, but it may be earlier."""
    reason: Record | None = None
    """What cut the review short. A risk, or a better move, may then be missing too."""
    proof: Record | None = None
    """Of the loss, as in `Answer`; None if the orders of the unseen cards needed several."""
    moments: tuple[Decision, ...] = field(default=(), compare=False)
    """The losing move loses 1. The first risk loses the share of the unseen cards in its `why`."""

    def as_json(self) -> dict[str, Any]:
        return {
            **json_fields(self, "lost_at", "proved", "lost_from_start", "won", "risk_at"),
            "fatal": card_names(self.fatal),
            **json_fields(self, "moments", "safer", "rescue", "reason", "proof"),
        }

    def __repr__(self) -> str:
        """Leaves out what is as usual, and names the cards."""
        names = [
            each.name
            for each in fields(self)
            if each.compare and getattr(self, each.name) != each.default
        ]
        values = {**vars(self), "fatal": card_names(self.fatal)}
        return f"Review({', '.join(f'{name}={values[name]!r}' for name in names)})"


class _Stage(NamedTuple):
    """The game at its start, or just after a turning move."""

    moves: int
    seen: Seen


class _Outcome(NamedTuple):
    verdict: Literal["alive", "lost", "unknown"]
    way_on: tuple[Move, ...] = ()
    proof: Record | None = None
    """Of a loss, if one proof serves for every order of the unseen cards."""

    @property
    def lost(self) -> bool:
        return self.verdict == "lost"


def _group_alone(seen: Seen, disproof: Record) -> Seen | None:
    """The projection that a proof names. It has far fewer orders to try than the whole."""
    group = disproof.fields["group"]
    if group is None or group["whole"] or seen.rules.aces == "wild":
        return None
    lowest = RANKS.index(group["lowest_rank"])
    *piles, stock, unseen = (
        from_rank(each, lowest) for each in (*seen.piles, seen.stock, seen.unseen)
    )
    return Seen(tuple(piles), stock, unseen, seen.rules)


def _stages(seen: Seen, moves: Sequence[Move]) -> tuple[list[_Stage], Position]:
    """Also gives the last position. Refuses an illegal move, or one made on an unknown card."""
    table, stages = MutablePosition(seen.position()), [_Stage(0, seen)]
    known = seen.stock + seen.unseen * (len(seen.unseen) == 1)
    unseen = () if len(seen.unseen) == 1 else seen.unseen
    for number, move in enumerate(moves, 1):
        if table.piles[CENTRE] and table.piles[CENTRE][0] in unseen:
            raise InvalidError("khrest-review-unseen", move=number, card=card_name(move.card))
        try:
            turned = table.play(move)
        except IllegalError as error:
            why = error.reason.as_json()
            raise IllegalError("khrest-illegal-move", move=number, reason=why) from None
        if turned is not None:
            sides = table.position().piles[:CENTRE]
            stock = known[known.index(turned) :] if turned in known else ()
            stages.append(_Stage(number, Seen((*sides, ()), stock, unseen, seen.rules)))
    return stages, table.position()


class _Reviewer:
    """Works on one thread, while another may read `progress`."""

    def __init__(self, seen: Seen, moves: Sequence[Move], budget: Budget) -> None:
        self.stages, self.end = _stages(seen, moves)
        self.moves, self.budget, self.hints = moves, budget, HintSearch(budget)
        self._move = 0

    def progress(self) -> Record:
        return record("reviewing", move=self._move)

    def _search(self, seen: Seen, budget: Budget) -> _Outcome:
        """Whether some order of the unseen cards can be won. High cards first is the kindest."""
        position = seen.position(seen.unseen[::-1])
        if position.won:
            return _Outcome("alive")
        portfolio = Portfolio(position, budget)
        portfolio.decide(QUICK)
        if portfolio.found:
            turn = first_turn(position, portfolio.found.plan)
            return _Outcome("alive", tuple(moves_of(position, turn)))
        if portfolio.disproof is None:
            return _Outcome("unknown")
        cards_met = portfolio.disproof.fields.get("turned", 0) + (not seen.piles[CENTRE])
        if cards_met <= len(seen.stock) or len(seen.unseen) < 2:
            return _Outcome("lost", proof=portfolio.disproof)
        outcome = _Outcome("lost")
        if (high := _group_alone(seen, portfolio.disproof)) and self._search(high, budget).lost:
            return outcome
        for card in reversed(seen.unseen):
            rest = tuple(other for other in seen.unseen if other != card)
            each = self._search(Seen(seen.piles, (*seen.stock, card), rest, seen.rules), budget)
            if each.verdict == "alive" or budget.stopped:
                return each if each.verdict == "alive" else _Outcome("unknown")
            outcome = each if each.verdict == "unknown" else outcome
        return outcome

    def _outcome(self, stage: _Stage) -> _Outcome:
        self._move, position = stage.moves, stage.seen.position()
        if position.won or split_halves(position):
            return _Outcome("alive")
        outcome = self._search(stage.seen, self.budget.child(nodes=_FIRST_NODES))
        if outcome.verdict == "unknown" and most_positions(position, self.budget) > _FIRST_NODES:
            return self._search(stage.seen, self.budget)
        return outcome

    def _better(self, stage: _Stage, until: int, way_on: tuple[Move, ...] = ()) -> Better | None:
        position = stage.seen.position()
        hint = self.hints.hint(position)
        moves = hint.moves if hint.safe else way_on
        if not moves:
            return None
        better, made = (
            plan_of(position, each) for each in (moves, self.moves[stage.moves : until])
        )
        fact = stuck_after(position, better, made, self.budget) or NO_REASON
        return Better(stage.moves + 1, position, moves, hint.safe, (fact,))

    def _decision(self, move: int, better: Better, loss: float, *facts: Record | None) -> Decision:
        why = tuple(fact for fact in (*better.why, *facts) if fact and fact != NO_REASON)
        view, best = new_game(better.position).view(), " ".join(map(str, better.moves))
        return Decision(move - 1, view, self.moves[move - 1], best, loss, True, why or better.why)

    def with_moments(self, found: Review) -> Review:
        mistakes, safer = [], found.safer
        if found.lost_at and found.rescue:
            mistakes.append(self._decision(found.lost_at, found.rescue, 1.0, found.proof))
        if found.risk_at and safer and not (mistakes and found.risk_at == found.lost_at):
            share = len(safer.why[0].fields.get("cards", ())) / len(safer.position.stock)
            mistakes.append(self._decision(found.risk_at, safer, share))
        return replace(found, moments=tuple(moments(mistakes)))

    def _risk(self) -> dict[str, Any]:
        for before, stage in pairwise(self.stages):
            self._move = stage.moves
            prospect = self.hints.prospect(stage.seen.position())
            if self.budget.stopped:
                break
            if not prospect.safe:
                safer = self._better(before, stage.moves)
                return {"risk_at": stage.moves, "fatal": prospect.fatal, "safer": safer}
        return {}

    def review(self) -> Review:
        risk = self._risk()
        if self.end.won and not self.budget.stopped:
            return Review(won=True, **risk)
        # A lost game stays lost, so go back from the end to the last stage that is not.
        lost_at: int | None = None
        proof: Record | None = None
        for stage in reversed(self.stages):
            outcome = self._outcome(stage)
            if outcome.verdict == "unknown" or self.budget.stopped:
                reason = what_ran_out(self.end, self.budget)
                return Review(
                    self.end.won, **risk, lost_at=lost_at, proved=False, reason=reason, proof=proof
                )
            if outcome.verdict == "alive":
                rescue = self._better(stage, lost_at, outcome.way_on) if lost_at else None
                return Review(**risk, lost_at=lost_at, rescue=rescue, proof=proof)
            lost_at, proof = stage.moves, outcome.proof
        return Review(lost_at=1 if self.moves else None, lost_from_start=True, proof=proof)


def review(
    start: Position | Seen, moves: Sequence[Move], *, budget: Budget | None = None
) -> Review:
    """The move that first took a risk, the move that lost, and what to play instead.

    The stock need be known only as far as the moves go. The default budget is a minute and 1 GB.
    Progress records are `reviewing` (move).
    """
    limits = budget or Budget(seconds=REVIEW_SECONDS)
    reviewer = _Reviewer(as_seen(start), moves, limits)
    found = limits.run(reviewer.review, reviewer.progress)
    return replace(reviewer.with_moments(found), reason=found.reason or limits.reason)
