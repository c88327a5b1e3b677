"""Every legal action of a position, ranked by what comes of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from podarki.solvers.budget import Budget, thread_count
from podarki.solvers.cards import JOKERS
from podarki.solvers.estimates import Estimate, mean, share
from podarki.solvers.interface import Player
from podarki.solvers.kernels.structs import Structs
from podarki.solvers.khrendiki.actions import VACATED_SHIFT, Action
from podarki.solvers.khrendiki.core import queries
from podarki.solvers.khrendiki.interface.own_options import roll_out_options
from podarki.solvers.khrendiki.match import Match
from podarki.solvers.khrendiki.players.names import ROSTER, is_search
from podarki.solvers.khrendiki.position import Position
from podarki.solvers.khrendiki.rollouts.blocks import run_blocks
from podarki.solvers.khrendiki.rollouts.options import OptionRollouts, Outcome
from podarki.solvers.khrendiki.rollouts.shares import WHOLE, shares_of
from podarki.solvers.khrendiki.rules import CELLS
from podarki.solvers.own_players.player import OwnPlayer, own_players_in, player_name
from podarki.solvers.own_players.processes import on_all_cores
from podarki.solvers.records import InvalidError

_PRECISION = 0.01
_ENOUGH = 10_000
"""Simulations that bring any chance within `_PRECISION`."""
_BLOCK = 500
_SEARCHED, _SEARCHED_BLOCK = 400, 4
"""With an `mc` player, who is hundreds of times slower: within five points."""
_LIKE_FLIPS = (0, 1, 0, 1, 4, 1, 0, 1, 0)
"""While all nine cards are face down, the corners are alike, and so are the edges."""


@dataclass(frozen=True)
class Advice:
    action: Action
    win: Estimate
    """Of this deal, ties shared."""
    score: float
    """My mean final score."""
    rival_score: float
    """The mean of the best final score among the others."""
    match: Estimate | None

    def __repr__(self) -> str:
        match = f", match {_percent(self.match)}" if self.match else ""
        return f"<Advice {self.action}: deal {_percent(self.win)}{match}, score {self.score:.1f}>"

    def as_json(self) -> dict[str, Any]:
        match = self.match and {"win": self.match.value, "interval": list(self.match.interval)}
        return {
            "action": str(self.action),
            "win": self.win.value,
            "interval": list(self.win.interval),
            "score": self.score,
            "rival_score": self.rival_score,
            **({"match": match} if match else {}),
        }


@dataclass(frozen=True)
class Hint:
    actions: tuple[Advice, ...]
    """Best first: by the chance in the match, if one was given, or else in the deal."""
    alike: tuple[Action, ...]
    """The other actions that have the very effect of the best."""
    too_close: tuple[Action, ...]
    """The actions with another effect whose chance cannot be told from the best one's, at 95%."""
    exact: bool
    """Whether the deal was solved, for best play by both. Otherwise `players` play on."""
    simulations: int
    """Of each action."""
    complete: bool
    """False if the budget was spent first."""
    players: tuple[str, str] = ("shrewd", "shrewd")
    """Who plays on for me, and who for the others."""

    def __repr__(self) -> str:
        basis = "exact" if self.exact else f"{self.simulations} simulations"
        return "\n  ".join([f"<Hint, {basis}:", *map(repr, self.actions)]) + ">"

    @property
    def best(self) -> Action:
        return self.actions[0].action

    @property
    def later_players(self) -> tuple[str, ...]:
        """As `players`, for the later deals of a match, where `shrewd` stands in for `mc:N`."""
        played_on_by_own = not self.exact and any(own_players_in(self.players))
        return self.players if played_on_by_own else tuple(map(_quick, self.players))

    def as_json(self) -> dict[str, Any]:
        me, opponents = ("perfect", "perfect") if self.exact else self.players
        later_players = ",".join(dict.fromkeys(self.later_players))
        later = {"later_deals": later_players} if self.actions[0].match else {}
        measured = self.exact or self.simulations
        blanks = {} if measured else dict.fromkeys(("win", "score", "rival_score"))
        return {
            "actions": [advice.as_json() | blanks for advice in self.actions],
            "alike": list(map(str, self.alike)),
            "too_close": list(map(str, self.too_close)),
            "exact": self.exact,
            "simulations": self.simulations,
            "complete": self.complete,
            "players": {"me": me, "opponents": opponents, **later},
        }


def hint(
    position: Position,
    match: Match | None = None,
    *,
    players: str | Player | Sequence[str | Player] = "shrewd",
    simulations: int | None = None,
    seed: int = 1,
    jobs: int | None = None,
    budget: Budget | None = None,
) -> Hint:
    """Each action gets `simulations`; by default, enough to bring each chance within one point.

    `players` are who plays on for me, and who for the others; one name serves for all.
    """
    if match is not None:
        match.check_open(position.setup)
    budget, groups = budget or Budget(), alike_actions(position)
    names, exact = _me_and_others(players), position.is_endgame
    me, others = map(_quick, names) if exact else names
    own = list(own_players_in([me, others]))
    searching = bool(own) or is_search(me) or is_search(others)
    usual, block = (_SEARCHED, _SEARCHED_BLOCK) if searching else (_ENOUGH, _BLOCK)
    planned = usual if simulations is None else simulations
    if exact and match is None:
        planned = min(planned, 1)
    seated = (me, *[others] * (position.setup.seats - 1))
    rollouts = OptionRollouts(position, match, [group[0] for group in groups], seated, seed)
    sums = _Sums(len(groups), exact, match is not None)

    def add(outcomes: Structs[Outcome]) -> bool:
        sums.add(outcomes)
        return simulations is None and sums.precise()

    work = partial(roll_out_options, rollouts) if own else rollouts.run
    with on_all_cores(work, own, thread_count(jobs), budget) as roll_out:
        run_blocks(roll_out, add, planned, block, jobs, budget, nodes_each=len(groups))
    best, *rest = order = sums.ranking()
    named = [[Action.unpacked(packed) for packed in group] for group in groups]
    close = [other for other in rest if not sums.tells_apart(best, other)]
    return Hint(
        actions=tuple(sums.advice(option, action) for option in order for action in named[option]),
        alike=tuple(named[best][1:]),
        too_close=tuple(action for option in close for action in named[option]),
        exact=exact and sums.samples > 0,
        simulations=sums.samples,
        complete=sums.samples == planned or (simulations is None and sums.precise()),
        players=names,
    )


def _quick(name: str) -> str:
    return "shrewd" if isinstance(name, OwnPlayer) or is_search(name) else name


def _me_and_others(players: str | Player | Sequence[str | Player]) -> tuple[str, str]:
    given = [players] if callable(players) or isinstance(players, OwnPlayer) else players
    names = given.split(",") if isinstance(given, str) else given
    if len(names) not in (1, 2):
        raise InvalidError("khrendiki-hint-players", given=len(names))
    return player_name(names[0], ROSTER), player_name(names[-1], ROSTER)


def alike_actions(position: Position) -> list[list[int]]:
    """The packed actions, grouped by effect. In a group, beats that show no secret card lead."""
    groups: dict[object, list[int]] = {}
    legal = queries.legal_actions(position.as_struct())
    for packed in sorted(legal, key=lambda packed: Action.unpacked(packed).card in position.secret):
        action = Action.unpacked(packed)
        effect: object = action
        if action.verb == "beat":
            spends_joker = action.card in JOKERS and action.card in position.secret
            effect = (packed >> VACATED_SHIFT, spends_joker)
        elif action.verb == "flip" and action.cell and position.field.count("?") == CELLS:
            effect = _LIKE_FLIPS[action.cell - 1]
        groups.setdefault(effect, []).append(packed)
    return list(groups.values())


class _Sums:
    """Of the rollouts so far, by option. The *aim* is the match, if any, or else the deal."""

    def __init__(self, options: int, exact: bool, in_match: bool) -> None:
        self.samples, self._exact, self._in_match = 0, exact, in_match
        self._wins, self._aims, self._mine, self._theirs = np.zeros((4, options), np.int64)
        self._aim_products = np.zeros((options, options), np.int64)

    def add(self, outcomes: Structs[Outcome]) -> None:
        aims = shares_of(outcomes["match_winners" if self._in_match else "deal_winners"], 0)
        self.samples += len(outcomes)
        self._wins += shares_of(outcomes["deal_winners"], 0).sum(axis=0)
        self._aims += aims.sum(axis=0)
        self._mine += outcomes["my_score"].sum(axis=0)
        self._theirs += outcomes["rival_score"].sum(axis=0)
        self._aim_products += aims.T @ aims

    def precise(self) -> bool:
        sampled = (*(() if self._exact else self._wins), *self._aims)
        return all(_margin(self._share(won)) <= _PRECISION for won in sampled)

    def ranking(self) -> list[int]:
        keys = (self._mine, self._mine - self._theirs, self._wins, self._aims)
        return [int(option) for option in np.lexsort([-key for key in keys])]

    def tells_apart(self, best: int, other: int) -> bool:
        """By their difference sample by sample, which is far steadier than either chance."""
        if self._exact and not self._in_match:
            return self.samples > 0
        products = self._aim_products
        squares = products[best, best] + products[other, other] - 2 * products[best, other]
        lead = int(self._aims[best] - self._aims[other])
        return mean(lead / WHOLE, int(squares) / WHOLE**2, self.samples, (-1, 1)).interval[0] > 0

    def advice(self, option: int, action: Action) -> Advice:
        win = self._share(self._wins[option])
        if self._exact and self.samples:
            win = Estimate(win.value, (win.value, win.value))
        mine, theirs = (
            int(sums[option]) / max(1, self.samples) for sums in (self._mine, self._theirs)
        )
        match = self._share(self._aims[option]) if self._in_match else None
        return Advice(action, win, mine, theirs, match)

    def _share(self, won: int) -> Estimate:
        return share(int(won) / WHOLE, self.samples)


def _percent(estimate: Estimate) -> str:
    return "{:.1%} ({:.1%} to {:.1%})".format(estimate.value, *estimate.interval)


def _margin(estimate: Estimate) -> float:
    return max(abs(end - estimate.value) for end in estimate.interval)
