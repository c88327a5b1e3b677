"""What to do in a position, and what its odds are: `decide`, `hint` and `odds`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.budget import Budget as Budget
from podarki.solvers.budget import thread_count
from podarki.solvers.cards import JOKERS
from podarki.solvers.estimates import Z95, sample_mean, share
from podarki.solvers.estimates import Estimate as Estimate
from podarki.solvers.interface import Driver, Entrant, Player
from podarki.solvers.kernels.bits import signed
from podarki.solvers.kernels.structs import Ints, Structs
from podarki.solvers.khrendiki.encoding import play_checked
from podarki.solvers.khrendiki.match import SAMPLED_DEALS, Match, Resampler, resample_matches
from podarki.solvers.khrendiki.position import Position
from podarki.solvers.khrendiki.reasons import reasons
from podarki.solvers.khrendiki.rollouts import OptionRollouts, Outcome
from podarki.solvers.khrendiki.rules import CELLS, MOST_SEATS, VACATED_SHIFT, Action, Setup
from podarki.solvers.khrendiki.search import choose_seeded, context_for
from podarki.solvers.khrendiki.shrewd import sampled_deals
from podarki.solvers.khrendiki.simple_players import ROSTER, asks_network, player_code
from podarki.solvers.khrendiki.simulation import WHOLE, Simulation, first_deals, shares_of
from podarki.solvers.khrendiki.state import view_of
from podarki.solvers.khrendiki.steps import ActionList
from podarki.solvers.parallel import run_in_order
from podarki.solvers.plugins import entrant, on_all_cores
from podarki.solvers.records import InvalidError, Record, json_fields, record

T = TypeVar("T")

_MOST_SAMPLES = 10**9

_PRECISION = 0.01
_ENOUGH = 10_000
"""Simulations that bring any chance within `_PRECISION`."""
_HINT_BLOCK, _ODDS_BLOCK = 500, 250
_SEARCHED, _SEARCHED_BLOCK = 400, 4
"""With an `mc` player, who is hundreds of times slower: within five points."""
_LIKE_FLIPS = (0, 1, 0, 1, 4, 1, 0, 1, 0)
"""While all nine cards are face down, the corners are alike, and so are the edges."""

Winners = NDArray[np.uint8]
"""By game, a bit for each seat that won it."""
_NO_GAMES: Winners = np.zeros(0, np.uint8)
_SETS = 1 << MOST_SEATS

_QUICK_GAMES = 40_000
"""Within half a point. Matches with a network, ten times slower, get only `_ENOUGH`."""
_GROUPS, _GROUP_MATCHES = 40, 2500


def decide(
    position: Position,
    player: str | Player = "mc:1000",
    match: Match | None = None,
    *,
    seed: int = 1,
    budget: Budget | None = None,
) -> Action:
    """What the player would do. Given a match, `mc:N` plays for it rather than for the deal."""
    if match is not None:
        match.check_open(position.setup)
    game, chooser, limits = position.as_struct(), entrant(player, ROSTER), budget or Budget()
    if callable(chooser):
        view, driver = view_of(game, position.setup, match), Driver([chooser], seed, budget=limits)
        return Action.unpacked(driver.ask(0, view, partial(play_checked, game)))
    code = player_code(chooser)
    if code > 0 and limits.nodes is not None:
        code = max(1, min(code, limits.nodes))
    state = game[0].deal, ActionList.new(), context_for([code], position.setup, match)
    packed = limits.run(lambda: choose_seeded(code, *state, signed(seed), limits.flag))
    return Action.unpacked(packed)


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
    players: tuple[str, ...]
    """Who plays on for me, and who for the others."""
    later_players: tuple[str, ...]
    """The same for the later deals of a match, where `shrewd` stands in for `mc:N`."""
    runner_up: Action | None
    """The best action that is clearly worse; failing that, the best with another effect."""
    why: tuple[Record, ...]
    """The facts that favour the best action over that one."""

    def __repr__(self) -> str:
        basis = "exact" if self.exact else f"{self.simulations} simulations"
        basis = basis if self.complete else f"stopped after {basis}"
        return "\n  ".join([f"<Hint, {basis}:", *map(repr, self.actions)]) + ">"

    @property
    def best(self) -> Action:
        return self.actions[0].action

    def as_json(self) -> dict[str, Any]:
        me, opponents = ("perfect", "perfect") if self.exact else self.players
        later_players = ",".join(dict.fromkeys(self.later_players))
        later = {"later_deals": later_players} if self.actions[0].match else {}
        measured = self.exact or self.simulations
        blanks: dict[str, Any] = {} if measured else dict.fromkeys(("win", "score", "rival_score"))
        if self.actions[0].match and not self.simulations:
            blanks["match"] = {"win": None, "interval": [0, 1]}
        best, *rest = (advice.as_json() | blanks for advice in self.actions)
        return {
            "actions": [best | json_fields(self, "why"), *rest],
            **json_fields(self, "runner_up", "alike", "too_close"),
            **json_fields(self, "exact", "simulations", "complete"),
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
    me, others = playing = tuple(map(_quick, names)) if exact else names
    searching = any(map(_is_slow, playing))
    later = playing if any(map(callable, playing)) else map(_quick, playing)
    usual, block = (_SEARCHED, _SEARCHED_BLOCK) if searching else (_ENOUGH, _HINT_BLOCK)
    planned = usual if simulations is None else simulations
    if exact and match is None:
        planned = min(planned, 1)
    seated = (me, *[others] * (position.setup.seats - 1))
    rollouts = OptionRollouts(position, match, [group[0] for group in groups], seated, seed)
    sums = _Sums(len(groups), exact, match is not None)

    def add(outcomes: Structs[Outcome]) -> bool:
        sums.add(outcomes)
        return simulations is None and sums.precise()

    with on_all_cores(rollouts.run, playing, thread_count(jobs), budget) as roll_out:
        _run_blocks(roll_out, add, planned, block, jobs, budget, nodes_each=len(groups))
    best, *rest = order = sums.ranking()
    named = [[Action.unpacked(packed) for packed in group] for group in groups]
    close = [other for other in rest if not sums.tells_apart(best, other)]
    worse = [other for other in rest if other not in close] or rest
    runner_up = named[worse[0]][0] if worse and sums.samples else None
    return Hint(
        actions=tuple(sums.advice(option, action) for option in order for action in named[option]),
        alike=tuple(named[best][1:]),
        too_close=tuple(action for option in close for action in named[option]),
        exact=exact and sums.samples > 0,
        simulations=sums.samples,
        complete=sums.samples == planned or (simulations is None and sums.precise()),
        players=tuple(map(str, names)),
        later_players=tuple(map(str, later)),
        runner_up=runner_up,
        why=reasons(position, named[best][0], runner_up, match) if runner_up else (),
    )


def _is_slow(player: Entrant) -> bool:
    """A player of one's own may be as slow as a search, and may play for the match as one does."""
    return callable(player) or player_code(player) > 0


def _quick(player: Entrant) -> Entrant:
    return "shrewd" if _is_slow(player) else player


def _me_and_others(players: str | Player | Sequence[str | Player]) -> tuple[Entrant, ...]:
    given = [players] if callable(players) else players
    names = given.split(",") if isinstance(given, str) else given
    if len(names) not in (1, 2):
        raise InvalidError("khrendiki-hint-players", given=len(names))
    return entrant(names[0], ROSTER), entrant(names[-1], ROSTER)


def alike_actions(position: Position) -> list[list[int]]:
    """The packed actions, grouped by effect. In a group, beats that show no secret card lead."""
    groups: dict[object, list[int]] = {}
    game = position.as_struct()
    for action in sorted(position.legal_actions(), key=lambda one: one.card in position.secret):
        packed = play_checked(game.copy(), action)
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
        """By McNemar's test: their difference sample by sample is steadier than either chance."""
        if self._exact and not self._in_match:
            return self.samples > 0
        products = self._aim_products
        squares = products[best, best] + products[other, other] - 2 * products[best, other]
        return bool(self._aims[best] - self._aims[other] > Z95 * np.sqrt(squares))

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


@dataclass(frozen=True)
class Chances:
    seats: tuple[Estimate, ...]
    """A shared win is split."""
    games: int
    unfinished: int
    """Matches that nobody had won after 200 deals."""

    def as_json(self) -> list[dict[str, Any]]:
        return [
            {"win": seat.value if self.games else None, "interval": list(seat.interval)}
            for seat in self.seats
        ]


@dataclass(frozen=True)
class Odds:
    players: tuple[str, ...]
    deal: Chances
    match: Chances
    """Of no games, if the deal was played alone."""
    complete: bool
    """False if the budget was spent before all the games were played."""

    def as_json(self) -> dict[str, Any]:
        return {
            **json_fields(self, "deal", "match", "players"),
            "deals": self.deal.games,
            "matches": self.match.games,
            "unfinished": self.match.unfinished,
            "complete": self.complete,
        }


def odds(
    start: Position | Setup,
    match: Match | None = None,
    players: Sequence[str | Player] = ("shrewd",),
    *,
    games: int | None = None,
    first: int = 0,
    one_deal: bool = False,
    seed: int = 1,
    jobs: int | None = None,
    budget: Budget | None = None,
) -> Odds:
    """The odds from a position, or from a fresh deal. One player's name stands for every seat.

    Without `match`, the deal is played for its own sake, and the match is one that `first` begins
    with it. With `match`, the deal is the one that `match.first` begins, or has begun. With
    `one_deal`, the match is not played out.
    """
    setup = start if isinstance(start, Setup) else start.setup
    names = tuple(entrant(player, ROSTER) for player in players)
    names *= setup.seats if len(names) == 1 else 1
    setup.check_count("players", len(names))
    standing = match or Match.at(setup, first=first)
    standing.check_open(setup)
    searching = any(map(_is_slow, names))
    if games is None:
        slow_matches = not one_deal and any(
            _is_slow(one) or asks_network(player_code(str(one))) for one in names
        )
        games = _SEARCHED if searching else _ENOUGH if slow_matches else _QUICK_GAMES
    position = None if isinstance(start, Setup) else start
    of_deal = Simulation(setup, names, seed, match, first=standing.first, start=position)
    of_match = replace(of_deal, match=standing, whole_match=True)
    budget, tallies = budget or Budget(), np.zeros((2, _SETS), np.int64)

    def work(indices: range, budget: Budget) -> tuple[Winners, Winners]:
        """Of the deals, and of the matches."""
        if one_deal:
            return of_deal.play(indices, budget)["deal_winners"], _NO_GAMES
        log = of_match.play(indices, budget)
        # A block that was cut short would favour the short matches.
        matches = log["winners"] if len(log["winners"]) == len(indices) else _NO_GAMES
        if searching and match is None:
            return of_deal.play(indices, budget)["deal_winners"], matches
        return log["deal_winners"][first_deals(log)], matches

    def add(winners: tuple[Winners, Winners]) -> None:
        tallies[:] += [np.bincount(masks, minlength=_SETS) for masks in winners]

    with on_all_cores(work, names, thread_count(jobs), budget) as play:
        _run_blocks(play, add, games, _SEARCHED_BLOCK if searching else _ODDS_BLOCK, jobs, budget)
    of_deals, of_matches = (_chances(tally, setup.seats) for tally in tallies)
    complete = of_deals.games == games and (one_deal or of_matches.games == games)
    return Odds(tuple(map(str, names)), of_deals, of_matches, complete)


def quick_match_chances(match: Match) -> Chances:
    """Between `shrewd` players, in a few milliseconds once the table's sample of deals is made."""
    match.check_open(match.setup)
    resampler, winners = Resampler.new(), np.zeros((_GROUPS, _GROUP_MATCHES), np.int64)
    deals, size = sampled_deals(match.setup, SAMPLED_DEALS), SAMPLED_DEALS // _GROUPS
    # Each group has its own part of the sample, so they are independent.
    for group in range(_GROUPS):
        resample_matches(resampler, match.as_struct(), deals[group * size :][:size], winners[group])
    seats = []
    for seat in range(match.setup.seats):
        spread = sample_mean(shares_of(winners, seat).mean(axis=1) / WHOLE, (0, 1))
        # Groups that agree, as when none has a win, do not make the chance certain.
        ends = (*spread.interval, *share(spread.value * winners.size, winners.size).interval)
        seats.append(Estimate(spread.value, (min(ends), max(ends))))
    return Chances(tuple(seats), winners.size, int(np.count_nonzero(winners == 0)))


def _chances(counts: Ints, seats: int) -> Chances:
    """From how many games each set of winners has had."""
    games, won = int(counts.sum()), counts @ shares_of(np.arange(_SETS)[:, None], np.arange(seats))
    return Chances(tuple(share(int(one) / WHOLE, games) for one in won), games, int(counts[0]))


def _run_blocks(
    work: Callable[[range], T | None],
    add: Callable[[T], bool | None],
    count: int,
    block: int,
    jobs: int | None,
    budget: Budget,
    nodes_each: int = 1,
) -> None:
    """When the budget is spent, `work` gives the samples that it has finished, and they count.

    A node of the budget is a playout, and a sample takes `nodes_each` of them.
    """
    if not 1 <= count <= _MOST_SAMPLES:
        raise InvalidError("khrendiki-samples", most=_MOST_SAMPLES)
    if budget.nodes is not None:
        count = min(count, budget.nodes // nodes_each)
    run_in_order(
        lambda _, start: None if budget.stopped else work(range(count)[start : start + block]),
        range(0, count, block),
        range(thread_count(jobs)),
        add,
        budget,
        lambda done: record("khrendiki-sampling", done=min(done * block, count), planned=count),
    )
