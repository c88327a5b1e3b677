"""Games in which a side is a player of one's own. Ours decide as they do at a live table."""

from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np

from podarki.solvers.chess.interface import steps
from podarki.solvers.chess.interface.states import game_at, packed_if_legal, view_of
from podarki.solvers.chess.interface.steps import (
    ACTION,
    ANSWER,
    AUCTION,
    BUYS,
    OFFER,
    OVER,
    GameInPlay,
    Scratch,
)
from podarki.solvers.chess.play import live
from podarki.solvers.chess.play.policies import Turn
from podarki.solvers.chess.play.simulation import MAX_ROLLS, LoggedRoll, Outcome
from podarki.solvers.chess.players import Player
from podarki.solvers.chess.position import Ending, Position
from podarki.solvers.chess.rules import Roll
from podarki.solvers.chess.search.searcher import Searcher
from podarki.solvers.kernels.structs import Ints, Structs
from podarki.solvers.own_players.player import OwnPlayer
from podarki.solvers.own_players.seated import Seated

if TYPE_CHECKING:
    from podarki.solvers.chess.matches import Pairing

_QUESTIONS = {
    ACTION: live.ANNOUNCE,
    AUCTION: live.BID,
    OFFER: live.MAKE_OFFER,
    ANSWER: live.ANSWER_OFFER,
}


class _Entry(NamedTuple):
    before: GameInPlay
    action: int
    bids: list[int]


class OwnGames:
    """Numbered games on one thread. The dice always have a stream of their own."""

    def __init__(self, pairing: "Pairing", seed: int, searcher: Searcher, flag: Ints) -> None:
        self._pairing, self._seed, self._searcher, self._flag = pairing, seed, searcher, flag
        self._turn, self._scratch = Turn.new(), Scratch.zeros(1)
        self._entries: list[_Entry] = []

    def play(self, indices: range, keep_log: bool) -> Structs[Outcome]:
        """Fewer outcomes come back if the flag rises."""
        outcomes = Outcome.zeros(len(indices))
        for done, index in enumerate(indices):
            if not self._play_game(index, outcomes[done], keep_log):
                return outcomes[:done]
        return outcomes

    def _play_game(self, index: int, outcome: Outcome, keep_log: bool) -> bool:
        start, players = self._pairing.start_of(index), self._pairing.white_and_black(index)
        box, self._entries = game_at(start), []
        game = box[0]
        steps.begin_game(box, self._seed, index >> self._pairing.duplicate)
        check = partial(packed_if_legal, box, self._scratch)
        sides = [
            Seated(one, self._seed, index, side)
            if isinstance(one, OwnPlayer)
            else Player.named(one).code
            for side, one in enumerate(players)
        ]
        while game.phase != OVER:
            player = sides[steps.deciding_side(box)]
            if isinstance(player, Seated):
                action = player.act(view_of(box, start.rules), check)
            else:
                action = self._decide(game, player, index)
                if player > 0 and self._searcher.stopped:
                    return False
            if self._flag[0]:
                return False
            if keep_log:
                self._log(game, action)
            steps.play_packed(box, self._scratch, action)
        decisive = game.ending not in (Ending.GOES_ON, Ending.BARE_KINGS)
        outcome.score = game.board.side if decisive else 0.5
        outcome.ending, outcome.board = game.ending, game.board
        outcome.rolls = MAX_ROLLS - game.rolls_left
        return True

    def last_log(self) -> Structs[LoggedRoll]:
        """With room for its longest auction: a player of one's own may raise by 1 for ever."""
        room = max((len(entry.bids) for entry in self._entries), default=0)
        fields = [(name, LoggedRoll.layout[name]) for name in LoggedRoll.layout.names or ()]
        wider: Any = [field for field in fields if field[0] != "bids"] + [
            ("bids", np.int64, (room,))
        ]
        log = np.zeros(len(self._entries), wider)
        for row, (before, action, bids) in zip(log, self._entries, strict=True):
            row["board"], row["dice"], row["bid_count"] = before.board, before.dice, len(bids)
            row["move"], row["buys"], row["bids"][: len(bids)] = (
                action & ~BUYS,
                action >= BUYS,
                bids,
            )
        return cast(Structs[LoggedRoll], log)

    def _log(self, game: GameInPlay, action: int) -> None:
        if game.phase == ACTION:
            self._entries.append(_Entry(game.copy(), action, []))
        elif action and game.phase != OFFER:
            self._entries[-1].bids.append(action if game.phase == AUCTION else game.standing)

    def _decide(self, game: GameInPlay, player: int, index: int) -> int:
        turn, phase = self._turn, game.phase
        turn.board, turn.dice[:] = game.board, game.dice
        turn.move, turn.buys = game.move, phase == AUCTION
        details = game.standing, game.bids
        if phase == ACTION:
            details = self._seed, ~(index * MAX_ROLLS + game.rolls_left)
        answer = live.decide(turn, self._searcher.struct, player, _QUESTIONS[phase], details)
        return answer | BUYS if phase == ACTION and turn.buys else answer


def decide_own(
    player: OwnPlayer, position: Position, question: int, roll: Roll, details: tuple[int, int]
) -> tuple[int, bool]:
    """What `live.decide` answers for one of ours, and whether an action buys its move."""
    box = game_at(position)
    game = box[0]
    game.phase = next(phase for phase in _QUESTIONS if _QUESTIONS[phase] == question)
    game.dice[:], game.move = roll.dice, roll.action.code
    side = position.side
    if game.phase != ACTION:
        game.standing, game.bids = details
        side = steps.deciding_side(box)
        cannot_pay = game.phase != ANSWER and position.banks[side] <= game.standing
        if cannot_pay or (game.phase != AUCTION and position.in_check()):
            return steps.DECLINE, False
    seed = hash((*details, *position.banks, game.move, *roll.dice))
    check = partial(packed_if_legal, box, Scratch.zeros(1))
    answer = Seated(player, seed, None, side).act(view_of(box, position.rules), check)
    return (answer & ~BUYS, answer >= BUYS) if game.phase == ACTION else (answer, False)
