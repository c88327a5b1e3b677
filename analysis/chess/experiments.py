"""The batch of stochastic chess, a match between two players, and what is read from its rows."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from podarki.analysis import statistics
from podarki.analysis.designs.balance import Course
from podarki.analysis.experiment import Column, Experiment, Json, Rows
from podarki.analysis.statistics import as_fields, mean_score
from podarki.analysis.tally import Tally
from podarki.solvers.budget import Budget
from podarki.solvers.chess import Ending, Game, Match, Pairing, Position, Roll, Rules, write_pgn
from podarki.solvers.chess.board import KING, PAWN
from podarki.solvers.chess.game import RESULTS
from podarki.solvers.chess.matches import unpack_rolls
from podarki.solvers.chess.players import ROSTER
from podarki.solvers.chess.playouts import Outcome
from podarki.solvers.chess.rules import SIDE_NAMES, YIELD, board_from, write_fen
from podarki.solvers.chess.state import Decision, State
from podarki.solvers.chess.steps import MAX_ROLLS
from podarki.solvers.estimates import Estimate, elo
from podarki.solvers.kernels.structs import Structs
from podarki.solvers.records import InvalidError

_BOARD_FIELDS = ("men", "sides", "side", "castling", "passant")

DECISION_COLUMNS: dict[str, Column] = {"roll": int, "phase": str}
DECISION_COLUMNS |= dict.fromkeys(("high_die", "low_die", "bank", "other_bank"), int)


@dataclass(frozen=True)
class Duel(Experiment):
    """The tally counts the first player's `wins`, `losses`, `draws` and `unfinished` games.

    It counts the same under `white:` and `black:` for his games with each colour, and each
    ending by its label. It observes the `rolls`, and measures the last `bank` of either side.
    """

    kind = "chess.duel"
    revision = 6

    pairing: Pairing

    @property
    def group_size(self) -> int:
        return 2 if self.pairing.duplicate else 1

    def settings(self) -> Json:
        pairing = self.pairing
        others = [{"fen": start.fen, "banks": list(start.banks)} for start in pairing.other_starts]
        return {
            **({"other_starts": others} if others else {}),
            **pairing.start.as_json(),
            "players": list(pairing.players),
            "player_banks": pairing.player_banks and list(pairing.player_banks),
            "swaps": pairing.swaps,
            "duplicate": pairing.duplicate,
            "rules": pairing.start.rules.as_json(),
        }

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> Self:
        rules, banks = Rules.from_json(settings["rules"]), settings["player_banks"]
        start, *others = (
            Position.from_fen(each["fen"], each["banks"], settings["variant"], rules)
            for each in (settings, *settings.get("other_starts", ()))
        )
        players, in_pairs = tuple(settings["players"]), settings["duplicate"]
        banks = banks and tuple(banks)
        return cls(Pairing(start, players, settings["swaps"], banks, in_pairs, tuple(others)))

    def match(self, budget: Budget) -> Match:
        return Match(self.pairing, self.seed, budget=budget)

    def play(self, indices: range, budget: Budget) -> Rows:
        match = self.match(budget)
        if not self.keep_moves:
            return self.rows_of(match.play(indices))
        outcomes, logs = Outcome.zeros(len(indices)), []
        for at, index in enumerate(indices):
            outcome, log = match.play_packed(index)
            if not len(outcome):
                return {}
            outcomes[at] = outcome[0]
            logs.append(np.array(log, np.int32))
        words = np.array([*map(len, logs)], np.int32)
        return self.rows_of(outcomes) | {"log": np.concatenate(logs), "words": words}

    def rows_of(self, outcomes: Structs[Outcome]) -> Rows:
        return {
            "halves": (2 * outcomes["score"]).astype(np.int8),  # White's
            "ending": outcomes["ending"].astype(np.int8),
            "rolls": outcomes["rolls"].astype(np.int16),
            "banks": outcomes["board"]["banks"].astype(np.int32),
            **{name: outcomes["board"][name].copy() for name in _BOARD_FIELDS},
        }

    def _as_black(self, indices: range) -> NDArray[np.bool_]:
        """The games in which the first player has Black."""
        return np.asarray((np.arange(indices.start, indices.stop) % 2 == 1) & self.pairing.swaps)

    def tally(self, indices: range, rows: Rows) -> Tally:
        tally, as_black = Tally(len(indices)), self._as_black(indices)
        scores, ending = self.compared(indices, rows), rows["ending"]
        results = {
            "wins": scores == 1,
            "losses": scores == 0,
            "draws": ending == Ending.BARE_KINGS,
            "unfinished": ending == Ending.GOES_ON,
        }
        for name, these in results.items():
            tally.count(name, these)
            tally.count(f"white:{name}", these & ~as_black)
            tally.count(f"black:{name}", these & as_black)
        for each in Ending:
            if each.label:
                tally.count(each.label, ending == each)
        tally.observe("rolls", rows["rolls"])
        tally.measure("bank", rows["banks"])
        if self.pairing.duplicate:
            pairs = np.full(len(indices) // 2, 2)
            statistics.observe_scores(tally, scores, 2)
            statistics.measure_by_group(tally, "white", rows["halves"], pairs)
            statistics.measure_by_group(tally, "rolls", rows["rolls"], pairs)
        return tally

    def estimate(self, tally: Tally) -> Estimate:
        return self.score(tally)

    def results(self, tally: Tally, colour: str = "") -> dict[str, int]:
        """The first player's: in all the games, or in those with `white` or with `black`."""
        prefix = f"{colour}:" if colour else ""
        names = ("wins", "losses", "draws", "unfinished")
        return {name: tally.counts[prefix + name] for name in names}

    def score(self, tally: Tally, colour: str = "") -> Estimate:
        if statistics.group_scores(tally) and not colour:
            return statistics.duplicate_score(tally)
        wins, losses, draws, unfinished = self.results(tally, colour).values()
        return _score(wins, draws + unfinished, losses)

    def white_score(self, tally: Tally) -> Estimate:
        """Whoever played White."""
        if statistics.is_grouped(tally, "white"):
            return statistics.group_share(tally, "white", whole=2)
        counts = tally.counts
        wins = counts["white:wins"] + counts["black:losses"]
        halves = counts["draws"] + counts["unfinished"]
        return _score(wins, halves, tally.games - wins - halves)

    def mean_rolls(self, tally: Tally) -> Estimate:
        return statistics.mean_of(tally, "rolls", (0, MAX_ROLLS))

    def summary(self, tally: Tally) -> Json:
        score = self.score(tally)
        return {
            **self.results(tally),
            **as_fields("score", score),
            "elo": elo(score.value),
            "elo_interval": [elo(end) for end in score.interval],
            **as_fields("white_score", self.white_score(tally), "white_interval"),
            **as_fields("mean_rolls", self.mean_rolls(tally), "rolls_interval"),
            "endings": {each.label: tally.counts[each.label] for each in Ending if each.label},
            **{name: value for name, value in self.settings().items() if name != "rules"},
            "players": [*map(str, self.pairing.players)],
        }

    def columns(self) -> dict[str, Column]:
        columns: dict[str, Column] = {"index": int, "white": str, "black": str, "fen": str}
        columns |= {"banks": [int], "result": str, "ending": str, "length": int}
        columns |= {"end_fen": str, "end_banks": [int]}
        if self.keep_moves:
            columns["rolls"] = [{"dice": [int], "action": str, "bids": [int]}]
        return columns

    def records(self, indices: range, rows: Rows) -> Iterator[Json]:
        """`fen` and `banks` are those at the start of the game, as in its PGN."""
        lists = {name: array.tolist() for name, array in rows.items() if name != "log"}
        fen_of, word = cache(write_fen), 0
        for at, index in enumerate(indices):
            men, sides, side, *rights = (lists[name][at] for name in _BOARD_FIELDS)
            ending = Ending(lists["ending"][at])
            white, black = map(str, self.pairing.white_and_black(index))
            start = self.pairing.start_of(index)
            record = {
                "index": index,
                "white": white,
                "black": black,
                "fen": fen_of(start.board),
                "banks": list(start.banks),
                "result": RESULTS[lists["halves"][at] / 2 if ending else None],
                "ending": ending.label,
                "length": lists["rolls"][at],
                "end_fen": write_fen(board_from(men, sides, side, rights)),
                "end_banks": lists["banks"][at],
            }
            if self.keep_moves:
                words = rows["log"][word : word + lists["words"][at]].tolist()
                record["rolls"] = [roll.as_json() for roll in unpack_rolls(words)]
                word += len(words)
            yield record

    def provenance(self) -> Json:
        pairing = self.pairing
        own = {"variant": pairing.start.variant, "players": [*map(str, pairing.players)]}
        return super().provenance() | own | {"duplicate": pairing.duplicate}

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> Self:
        white, black = (str(ROSTER.parse(row[colour])) for colour in ("white", "black"))
        return cls(
            Pairing(Position.from_json(row), (white, black), False, None, bool(row["duplicate"]))
        )

    def measures(self, indices: range, rows: Rows) -> Rows:
        return {"length": rows["rolls"], "end_banks": rows["banks"].max(axis=1)}

    def compared(self, indices: range, rows: Rows) -> NDArray[Any]:
        return np.where(self._as_black(indices), 2 - rows["halves"], rows["halves"]) / 2

    def luck(self, indices: range) -> Iterable[Hashable]:
        return ((self.pairing.duplicate, dice) for dice in super().luck(indices))

    def pgn(self, record: Json) -> str:
        if not self.keep_moves:
            raise InvalidError("chess-no-moves-kept")
        game = game_of_row(record | self.provenance())
        return write_pgn(game, {"Round": str(record["index"] + 1), "Seed": str(self.seed)})


def game_of_row(row: Mapping[str, Any]) -> Game:
    """The game of an exported row that has its rolls. Each is checked, and so is the outcome."""
    start = position = Position.from_json(row)
    rolls = []
    for kept in row["rolls"]:
        dice = tuple(kept["dice"])
        action = {str(one): one for one in position.actions(dice)}[kept["action"]]
        rolls.append(Roll(dice, action, tuple(kept["bids"])))
        position = position.after(rolls[-1])
    outcome = {
        "result": RESULTS[position.score],
        "ending": position.ending.label,
        "length": len(rolls),
        "end_fen": position.fen,
        "end_banks": list(position.banks),
    }
    if any(row[name] != value for name, value in outcome.items()):
        raise InvalidError("export-row")
    return Game(start, tuple(rolls), str(row["white"]), str(row["black"]))


def _score(wins: int, halves: int, losses: int) -> Estimate:
    return mean_score(wins + halves / 2, wins + halves / 4, wins + halves + losses)


def decisions(row: Json) -> Iterator[Json]:
    """A row for each action, and for each word of an auction or a bargain."""
    game = game_of_row(row)
    white_score = 0.5 if game.score is None else game.score
    for number, (position, roll) in enumerate(zip(game.positions, game.rolls, strict=False)):
        state = State(position.rules, position.in_play(roll.dice).tobytes())
        words: list[Decision] = [roll.action, *roll.trades]
        for action in words:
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


UNITS = {Duel.kind: "rolls"}


def follow(duel: Duel, indices: range, budget: Budget) -> Course | None:
    """Whoever has more material leads, a man counting his number."""
    match, outcomes, material = duel.match(budget), Outcome.zeros(len(indices)), []
    for at, index in enumerate(indices):
        outcome, log = match.play_logged(index)
        if not len(outcome):
            return None
        men = log["board"]["sides"][:, :, None] & log["board"]["men"][:, None, PAWN:KING]
        outcomes[at] = outcome[0]
        material.append(np.bitwise_count(men.view(np.uint64)) @ np.arange(PAWN, KING))
    return Course(
        duel.play(indices, budget) if duel.keep_moves else duel.rows_of(outcomes),
        np.concatenate(material),
        outcomes["rolls"],
        np.column_stack([outcomes["score"], 1 - outcomes["score"]]),
        np.array([duel.pairing.start_of(index).side for index in indices]),
    )
