"""Each player's luck and mistakes over several reviewed games."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from podarki.solvers.chess.reviews import Review
from podarki.solvers.chess.rules import Side


@dataclass
class PlayerTotals:
    name: str
    side: Side | None
    """The colour that stands for a player who has no name."""
    games: int = 0
    score: float = 0.0
    """An unfinished game counts as his last chance in it."""
    adjusted_score: float = 0.0
    rolls: int = 0
    luck: float = 0.0
    loss: float = 0.0
    marks: Counter[str] = field(default_factory=Counter)


def player_totals(reviews: Iterable[Review]) -> list[PlayerTotals]:
    """In the order in which the players appear. Reviews that were cut short do not count."""
    players: dict[tuple[str, Side | None], PlayerTotals] = {}
    for review in reviews:
        if (adjusted := review.adjusted_score) is None:
            continue
        game = review.game
        score = review.chances[-1] if game.score is None else game.score
        for side, name in enumerate((game.white, game.black)):
            key = name, side if name == "?" else None
            totals = players.setdefault(key, PlayerTotals(*key))
            totals.games += 1
            totals.score += 1 - score if side else score
            totals.adjusted_score += 1 - adjusted if side else adjusted
            totals.rolls += sum(roll.side == side for roll in review.rolls)
            totals.luck += review.luck(side)
            totals.loss += review.lost(side)
            totals.marks.update(loss.mark for loss in review.losses(side))
    return list(players.values())
