"""Where a game went wrong. Moves that turn no card can be undone, so only turning moves count."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from podarki.solvers.budget import Budget
from podarki.solvers.cards import RANKS, card_name
from podarki.solvers.khrest.blind.answers import Better, Review
from podarki.solvers.khrest.blind.halves import split_halves
from podarki.solvers.khrest.blind.hint_search import HintSearch, first_turn
from podarki.solvers.khrest.exact.bfs import most_positions, what_ran_out
from podarki.solvers.khrest.heuristics import EFFORTS
from podarki.solvers.khrest.notation.positions import Seen
from podarki.solvers.khrest.plans import moves_of
from podarki.solvers.khrest.portfolio import Portfolio
from podarki.solvers.khrest.projection import from_rank
from podarki.solvers.khrest.rules import CENTRE, Move, MutablePosition, Position
from podarki.solvers.records import IllegalError, InvalidError, Record, record

_FIRST_NODES = 120_000  # every order gets a short try before any gets a long one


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


class Reviewer:
    """Works on one thread, while another may read `progress`."""

    def __init__(self, seen: Seen, moves: Sequence[Move], budget: Budget) -> None:
        self.stages, self.end = _stages(seen, moves)
        self.length, self.budget, self.hints = len(moves), budget, HintSearch(budget)
        self._move = 0

    def progress(self) -> Record:
        return record("reviewing", move=self._move)

    def _search(self, seen: Seen, budget: Budget) -> _Outcome:
        """Whether some order of the unseen cards can be won. High cards first is the kindest."""
        position = seen.position(seen.unseen[::-1])
        if position.won:
            return _Outcome("alive")
        portfolio = Portfolio(position, budget)
        portfolio.decide(EFFORTS["quick"])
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

    def _better(self, stage: _Stage, way_on: tuple[Move, ...] = ()) -> Better | None:
        position = stage.seen.position()
        hint = self.hints.hint(position)
        moves = hint.moves if hint.safe else way_on
        return Better(stage.moves + 1, position, moves, hint.safe) if moves else None

    def _risk(self) -> dict[str, Any]:
        for before, stage in zip(self.stages, self.stages[1:], strict=False):
            self._move = stage.moves
            prospect = self.hints.prospect(stage.seen.position())
            if self.budget.stopped:
                break
            if not prospect.safe:
                safer = self._better(before)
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
                rescue = self._better(stage, outcome.way_on) if lost_at else None
                return Review(**risk, lost_at=lost_at, rescue=rescue, proof=proof)
            lost_at, proof = stage.moves, outcome.proof
        return Review(lost_at=1 if self.length else None, lost_from_start=True, proof=proof)
