"""`hint`, `odds`, `play_blind` and `review`: plain functions over the blind searches.

Each imports its search late: `deal` and `verify` need not wait half a second for numba.
"""

from collections.abc import Sequence

from podarki.solvers.budget import Budget, thread_count
from podarki.solvers.interface import Player
from podarki.solvers.khrest.blind.answers import Game, Odds, Review
from podarki.solvers.khrest.blind.hints import Hint
from podarki.solvers.khrest.notation.positions import Seen
from podarki.solvers.khrest.rules import Move, Position
from podarki.solvers.own_players.player import own_player
from podarki.solvers.records import InvalidError

HINT_SECONDS = 20
DEFAULT_SECONDS = 60
USUAL_GAMES = 1000
MOST_GAMES = 1_000_000


def _as_seen(start: Position | Seen) -> Seen:
    return start if isinstance(start, Seen) else Seen(start.piles, start.stock, (), start.rules)


def _face_up(start: Position | Seen) -> Seen:
    """What lies face up, with the first card turned if it is known. The rest is forgotten."""
    seen = _as_seen(start)
    if not seen.piles[-1] and not seen.stock and len(seen.unseen) > 1:
        return seen
    position = seen.position()
    return Seen(position.piles, (), tuple(sorted(position.stock)), seen.rules)


def hint(start: Position | Seen, *, budget: Budget | None = None) -> Hint:
    """The next moves for a player who sees only the face-up cards.

    The default budget is 20 seconds and 1 GB. Progress records are those of `solve`.
    """
    from podarki.solvers.khrest.blind.hint_search import HintSearch

    seen = _face_up(start)
    if seen.unseen and not seen.piles[-1]:
        raise InvalidError("khrest-turned-card-missing")
    limits = budget or Budget(seconds=HINT_SECONDS)
    hints = HintSearch(limits)
    limits.spent()
    return limits.watch(
        [lambda: hints.hint(seen.position())],
        lambda: limits.report(hints.progress()),
    )[0]


def play_blind(
    start: Position,
    player: str | Player = "safe",
    *,
    seed: int = 1,
    index: int = 0,
    budget: Budget | None = None,
) -> Game:
    """One game by `safe`, `casual:N`, `tidy:N` or a player of one's own.

    Its choices come from `seed` and `index`.
    """
    import numpy as np

    from podarki.solvers.khrest.blind.hint_search import HintSearch
    from podarki.solvers.khrest.blind.players import PLAYERS, play_out

    limits = budget or Budget(seconds=DEFAULT_SECONDS)
    limits.spent()
    if own := own_player(player, PLAYERS):
        from podarki.solvers.khrest.interface.own_games import play_own_game

        return play_own_game(start, own, seed, index, limits)
    who, rng = PLAYERS.parse(str(player)), np.random.default_rng([seed, index])
    return limits.watch([lambda: play_out(start, who, HintSearch(limits), rng)])[0]


def odds(
    start: Position | Seen,
    player: str | Player = "safe",
    *,
    games: int = USUAL_GAMES,
    seed: int = 1,
    jobs: int | None = None,
    budget: Budget | None = None,
) -> Odds:
    """The player's chance, from games on random orders of the stock, unless it can be proved.

    The default budget is a minute. Progress records are `playing-orders` (done, games).
    """
    from podarki.solvers.khrest.blind.chances import odds_of
    from podarki.solvers.khrest.blind.players import PLAYERS

    if not 1 <= games <= MOST_GAMES:
        raise InvalidError("khrest-game-count", games=games, most=MOST_GAMES)
    limits = budget or Budget(seconds=DEFAULT_SECONDS)
    limits.spent()
    if own := own_player(player, PLAYERS):
        from podarki.solvers.khrest.interface.own_games import own_odds

        return own_odds(_face_up(start), own, games, seed, thread_count(jobs), limits)
    who = PLAYERS.parse(str(player))
    return odds_of(_face_up(start), who, games, seed, thread_count(jobs), limits)


def review(
    start: Position | Seen, moves: Sequence[Move], *, budget: Budget | None = None
) -> Review:
    """The move that first took a risk, the move that lost, and what to play instead.

    The stock need be known only as far as the moves go. The default budget is a minute and 1 GB.
    Progress records are `reviewing` (move).
    """
    from podarki.solvers.khrest.blind.reviews import Reviewer

    limits = budget or Budget(seconds=DEFAULT_SECONDS)
    reviewer = Reviewer(_as_seen(start), moves, limits)
    limits.spent()
    return limits.watch([reviewer.review], lambda: limits.report(reviewer.progress()))[0]
