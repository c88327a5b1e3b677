"""A row for each action of a game of chess, and for each word of an auction or a bargain."""

from collections.abc import Iterator

from podarki.analysis.chess.experiments import game_of_row
from podarki.analysis.experiment import Column, Json
from podarki.solvers.chess.rules import ACCEPT, SIDE_NAMES, YIELD, Roll, Trade
from podarki.solvers.chess.state import Decision, State

COLUMNS: dict[str, Column] = {"roll": int, "phase": str}
COLUMNS |= dict.fromkeys(("high_die", "low_die", "bank", "other_bank"), int)


def decisions(row: Json) -> Iterator[Json]:
    game = game_of_row(row)
    white_score = 0.5 if game.score is None else game.score
    for number, (position, roll) in enumerate(zip(game.positions, game.rolls, strict=False)):
        state = State(position.rules, position.in_play(roll.dice).tobytes())
        for action in _words_of(roll):
            if action is YIELD and state.phase != "auction":  # His bank left him no choice.
                break
            seat = state.seat
            yield {
                "seat": seat,
                "player": row[SIDE_NAMES[seat]],
                "position": position.fen,
                "choices": len(state.legal_actions()),
                "action": str(action),
                "result": 1 - white_score if seat else white_score,
                "roll": number,
                "phase": state.phase,
                "high_die": max(roll.dice),
                "low_die": min(roll.dice),
                "bank": position.banks[seat],
                "other_bank": position.banks[1 - seat],
            }
            state = state.play(action)


def _words_of(roll: Roll) -> list[Decision]:
    """A run keeps an offer only if it was accepted."""
    if roll.action.buys:
        return [roll.action, *(Trade("bid", bid) for bid in roll.bids), YIELD]
    return [roll.action, Trade("offer", roll.bids[0]), ACCEPT] if roll.bids else [roll.action]
