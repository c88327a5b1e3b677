"""A reviewed game and the totals of a file, as documents, JSON and PGN; and mistakes as puzzles."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, cast

from podarki.cli.chess.names import (
    action_text,
    board_state,
    corrections,
    decision_text,
    dice_text,
    outcome_text,
    side_name,
    version_text,
)
from podarki.cli.chess.session import ChessSession, settings_of
from podarki.cli.document import Board, Chances, CutShort, Document, Headline, Prose, Table
from podarki.cli.formats import fill, number, percent, points
from podarki.cli.language import _, pgettext
from podarki.cli.table.puzzles import WEAK_PLAYER, PuzzleSession
from podarki.cli.table.reviews import LEAST_LEAD, Sketch, Story, kept, marks_legend, present_story
from podarki.cli.table.session import Settings
from podarki.cli.table.talk import HUMAN
from podarki.solvers import chess
from podarki.solvers.budget import Budget
from podarki.solvers.chess import Action, Game, Position, Review, Roll, tutor
from podarki.solvers.chess.pgn import WrittenGame
from podarki.solvers.chess.reviews import (
    DEFAULT_DEPTH,
    Loss,
    PlayerTotals,
    ReviewedRoll,
    player_totals,
)
from podarki.solvers.chess.rules import SIDE_NAMES
from podarki.solvers.chess.state import View
from podarki.solvers.tutor import MARKS, Decision, moments

_MOST_COLUMNS = 4


class ReviewedGame(NamedTuple):
    file: str | None
    """None if there is but one."""
    number: int
    review: Review
    decisions: Sequence[Decision]


@dataclass
class ReviewedFiles:
    games: list[ReviewedGame] = field(default_factory=list)
    damaged: list[int] = field(default_factory=list)
    """Numbers of games in their files."""
    damaged_files: list[str] = field(default_factory=list)
    complete: bool = True


def remarks(position: Position, reviewed: ReviewedRoll) -> str:
    """On a roll's marked mistakes, if it has any."""
    found, bidding = [], reviewed.bidding_loss
    if reviewed.loss.mark:
        best = action_text(position, reviewed.best)
        found.append(fill(_("{mark} better: {best}"), mark=reviewed.loss.mark, best=best))
    if bidding is not None and bidding.mark:
        text = _("{mark} {side} lost {loss} in the bidding")
        side, loss = side_name(bidding.side), points(bidding.amount)
        found.append(fill(text, mark=bidding.mark, side=side, loss=loss))
    return "; ".join(found)


def review_cut_short(review: Review) -> str:
    """Empty for a whole review."""
    text = _("Stopped early. Rolls reviewed: {done:number} of {total:number}.")
    stopped = fill(text, done=len(review.rolls), total=len(review.game.rolls))
    return "" if review.complete else stopped


def study(
    game: Game, budget: Budget, depth: int = DEFAULT_DEPTH, jobs: int = 1
) -> tuple[Review, Sequence[Decision]]:
    def find() -> tuple[Review, Sequence[Decision]]:
        found = chess.review(game, depth, budget=budget, jobs=jobs)
        return found, tutor.decisions(found)

    rolls = [roll.as_json() for roll in game.rolls]
    played = game.start.as_json(), game.start.rules.as_json(), rolls, depth
    found, decisions = kept(tutor.decisions, played, budget, find)
    return replace(found, game=game), decisions


def present_review(review: Review, decisions: Sequence[Decision]) -> Document:
    game = review.game
    names = "" if game.white == game.black == "?" else f"{game.white} – {game.black}, "
    title = f"{names}{version_text(game.start)}: {game.result}"
    header = ["", pgettext("chess", "Side"), _("Dice"), pgettext("chess", "Action")]
    header += [_("Luck"), _("Loss"), _("White's chance"), ""]
    rows = [_row(review, index) for index in range(len(review.rolls))]
    course = Chances(_("Win chance"), [side_name(0)], [[chance] for chance in review.chances])
    document: Document = [
        Headline(title),
        *_decided_by(review),
        *present_story(story_of(review, decisions), course if review.rolls else None),
        Table("", header, rows, figures=[0, 4, 5, 6]),
        Prose(outcome_text(game)),
        _sums(review),
    ]
    if review.adjusted_score is None:
        return [CutShort(review_cut_short(review)), *document]
    return [*document, Headline(_adjusted_text(review.adjusted_score))]


def _decided_by(review: Review) -> Document:
    causes = {
        "luck": _("The winner owes more to the dice than to the other side's mistakes."),
        "skill": _("The winner owes more to the other side's mistakes than to the dice."),
    }
    leads = review.lost(0) - review.lost(1), review.luck(0) - review.luck(1)
    is_even = all(abs(lead) < LEAST_LEAD for lead in leads)
    return [Prose(causes[review.decided_by])] if review.decided_by and not is_even else []


def story_of(review: Review, decisions: Sequence[Decision]) -> Story:
    game, sides = review.game, (0, 1)
    given = game.white, game.black
    return Story(
        [
            side_name(side) if name in ("?", given[1 - side]) else name
            for side, name in enumerate(given)
        ],
        [HUMAN if name == "?" else name for name in given],
        sides,
        [review.lost(side) for side in sides],
        [review.luck(side) for side in sides],
        decisions,
        _sketch,
    )


def _sketch(decision: Decision) -> Sketch:
    view = cast(View, decision.view)
    position, actions = view.position, (decision.played, decision.best)
    played, better = (decision_text(position, str(action)) for action in actions)
    moves = [one.move if isinstance(one, Action) else view.announced for one in actions]
    arrows = {"played": moves[0] and moves[0][:2]}
    if moves[1] != moves[0]:
        arrows["better"] = moves[1] and moves[1][:2]
    board = Board("", {**board_state(position), **arrows, "dice": view.dice})
    deed = f"{side_name(view.seat)} {dice_text(view.dice)} {played}"
    return Sketch(decision.index + 1, deed, better, board, puzzle_of(view))


def _sums(review: Review) -> Table:
    rows = [
        [_("Luck"), *(points(review.luck(side), sign=True) for side in (0, 1))],
        [_("Lost by mistakes"), *(points(review.lost(side)) for side in (0, 1))],
        *([mark, *(str(review.marks(side)[mark]) for side in (0, 1))] for mark in reversed(MARKS)),
    ]
    text = _("Luck and losses are in points of win chance, by the engine at depth {depth}.")
    note = fill(text, depth=review.depth) + "\n" + marks_legend()
    if any(max(abs(review.luck(side)), review.lost(side)) >= 1 for side in (0, 1)):
        note += "\n" + _(
            "A total can pass 100: the same chances can be lost, given back and lost again."
        )
    title = "" if review.complete else _("Only the rolls that were reviewed")
    return Table(title, ["", side_name(0), side_name(1)], rows if review.rolls else [], note)


def _adjusted_text(score: float) -> str:
    if 0 <= score <= 1:
        return fill(_("With the luck taken out, White's score is {score}%."), score=points(score))
    text = _("With the luck taken out, {side} earned the whole game.")
    return fill(text, side=side_name(int(score < 0)))


def roll_text(position: Position, roll: Roll) -> str:
    """The action, with its bids and any fine."""
    text = action_text(position, roll.action)
    bids = [*map(str, roll.bids)]
    if roll.overbid is not None:
        bids.append(fill(_("overbid {bid}"), bid=roll.overbid))
    if bids:
        text += f" [{' '.join(bids)}]"
    if roll.action.move and not roll.played:
        text += " " + _("not played")
    if roll.overbid is not None:
        offender = position.side ^ (roll.played is not None)
        fine = position.fine_for(roll)
        text += ", " + fill(_("{side} fined {fine:number}"), side=side_name(offender), fine=fine)
    return text


def _row(review: Review, index: int) -> list[str]:
    position, reviewed = review.game.positions[index], review.rolls[index]
    roll = reviewed.roll
    after = review.chances[index + 1 : index + 2]
    return [
        str(index + 1),
        side_name(reviewed.side),
        dice_text(roll.dice),
        roll_text(position, roll),
        points(reviewed.luck, sign=True),
        points(reviewed.loss.amount) if reviewed.loss.amount else "",
        percent(after[0]) if after else "",
        " ".join(filter(None, [remarks(position, reviewed), *corrections(position, roll)])),
    ]


def review_as_json(review: Review, decisions: Sequence[Decision]) -> dict[str, Any]:
    game = review.game
    sides = {
        SIDE_NAMES[side]: {
            "name": player,
            "luck": review.luck(side),
            "loss": review.lost(side),
            "marks": review.marks(side),
        }
        for side, player in enumerate((game.white, game.black))
    }
    return {
        "complete": review.complete,
        **game.start.as_json(),
        "result": game.result,
        "depth": review.depth,
        "moments": [
            {**moment.as_json(), "side": SIDE_NAMES[moment.view.seat]}
            for moment in moments(decisions)
        ],
        "rolls": _rolls_as_json(review, decisions),
        "chances": review.chances,
        **sides,
        "adjusted_score": review.adjusted_score,
        "decided_by": review.decided_by,
    }


def _rolls_as_json(review: Review, decisions: Sequence[Decision]) -> list[dict[str, Any]]:
    rolls = [_roll_as_json(reviewed) for reviewed in review.rolls]
    for decision in decisions:
        roll, fields = rolls[decision.index], decision.as_json()
        if isinstance(decision.played, Action):
            roll["why"] = fields["why"]
        else:
            roll["bidding"] |= {key: fields[key] for key in ("action", "best", "why")}
    return rolls


def _roll_as_json(reviewed: ReviewedRoll) -> dict[str, Any]:
    def as_json(loss: Loss) -> dict[str, Any]:
        return {"side": SIDE_NAMES[loss.side], "loss": loss.amount, "mark": loss.mark}

    return {
        **reviewed.roll.as_json(),
        **as_json(reviewed.loss),
        "best": str(reviewed.best),
        "luck": reviewed.luck,
        "bidding": reviewed.bidding_loss and as_json(reviewed.bidding_loss),
    }


def annotated_pgn(review: Review, written: WrittenGame) -> str:
    notes = [
        f"[%luck {roll.luck:+z.4f}] [%loss {roll.loss.amount:.4f}] {remarks(position, roll)}"
        for position, roll in zip(review.game.positions, review.rolls, strict=False)
    ]
    return written.annotated(
        {"Annotator": f"podarki engine:{review.depth}"}, notes, review_cut_short(review)
    )


def present_totals(found: ReviewedFiles, depth: int) -> Document:
    reviews = [game.review for game in found.games]
    stopped = fill(_("Stopped early. Games reviewed: {done:number}."), done=len(reviews))
    document: Document = [] if found.complete else [CutShort(stopped)]
    if not reviews:
        return document
    causes = {"luck": _("the dice"), "skill": _("mistakes"), None: ""}
    games = [
        (
            f"{Path(file).name}: {index}" if file else number(index),
            f"{review.game.white} – {review.game.black}",
            review.game.result,
            points(review.luck(0) - review.luck(1), sign=True),
            *(points(review.lost(side)) for side in (0, 1)),
            causes[review.decided_by],
        )
        for file, index, review, _decisions in found.games
    ]
    headings = [_("White's net luck"), _("White lost"), _("Black lost"), _("Decided by")]
    players = player_totals(reviews)
    labels = [
        pgettext("chess", "Games"),
        pgettext("chess", "Score"),
        _("Score without luck"),
        _("Luck, a game"),
        _("Lost by mistakes, a game"),
        _("Lost by mistakes, a roll"),
        *reversed(MARKS),
    ]
    names = [one.name if one.side is None else side_name(one.side) for one in players]
    rows: list[Sequence[str]] = [
        ["", *labels],
        *([name, *_figures(one)] for name, one in zip(names, players, strict=True)),
    ]
    if len(players) <= _MOST_COLUMNS:
        rows = list(zip(*rows, strict=True))
    text = _(
        "Luck and losses are in points of win chance, by the engine at depth {depth}. They add up "
        "over the rolls, so they can pass 100. An unfinished game scores its last chance."
    )
    return [
        *document,
        Table("", ["", "", "", *headings], games, figures=[0, 3, 4, 5]),
        Table("", rows[0], rows[1:], fill(text, depth=depth)),
    ]


def _figures(totals: PlayerTotals) -> list[str]:
    return [
        number(totals.games),
        number(totals.score, 1),
        number(min(totals.games, max(0, totals.adjusted_score)), 1),
        points(totals.luck / totals.games, sign=True),
        points(totals.loss / totals.games),
        points(totals.loss / max(1, totals.rolls)),
        *(number(totals.marks[mark]) for mark in reversed(MARKS)),
    ]


def totals_as_json(found: ReviewedFiles, depth: int) -> dict[str, Any]:
    reviews = [game.review for game in found.games]
    players = [
        {**vars(totals), "side": None if totals.side is None else SIDE_NAMES[totals.side]}
        for totals in player_totals(reviews)
    ]
    games = [
        {
            **({"file": file} if file else {}),
            "game": index,
            **review_as_json(review, decisions),
            "rules": review.game.start.rules.as_json(),
        }
        for file, index, review, decisions in found.games
    ]
    state = {"complete": found.complete, "depth": depth, "damaged": found.damaged}
    return {**state, "damaged_files": found.damaged_files, "games": games, "players": players}


def puzzle_of(view: View) -> Settings | None:
    """A position and its dice. Bids and offers make none."""
    position = view.position
    puzzle = {**position.as_json(), "dice": sorted(view.dice), "rules": position.rules.as_json()}
    return puzzle if view.phase == "action" else None


class _Posed(ChessSession):
    def __init__(self, settings: Settings) -> None:
        position = Position.from_json(settings)
        super().__init__(settings_of(position, None, 1, (HUMAN, HUMAN), own_dice=False))
        self.people = [position.side]
        self.referee.roll(tuple(settings["dice"]))


class ChessPuzzles(PuzzleSession):
    name, posed_kind, answer_verbs = "chess puzzle", _Posed, ("pass", "buy")

    def self_play(self, seed: int) -> Iterator[Settings]:
        start = Position.from_fen(variant=str(self.settings.get("variant", "v1")))
        game = ChessSession(settings_of(start, None, seed, (WEAK_PLAYER,) * 2, own_dice=False))
        return filter(None, map(puzzle_of, game.blunders()))
