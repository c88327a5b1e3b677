"""The commands `play`, `coach`, `puzzle` and `review`."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from podarki.cli.commands import Reply, command
from podarki.cli.document import Headline
from podarki.cli.files import INPUT, is_saved_game, write_file
from podarki.cli.khrest.advice import kept_review
from podarki.cli.khrest.faces import CoachFace, KhrestPuzzleFace, PlayFace
from podarki.cli.khrest.present import present_review, with_assumed_deck
from podarki.cli.khrest.sessions import CoachSession, KhrestSession, coach_settings, play_settings
from podarki.cli.khrest.start import (
    Difficulty,
    Start,
    deck_option,
    difficulty_option,
    moves_argument,
    start_options,
    with_difficulty,
)
from podarki.cli.language import N_, _
from podarki.cli.options import bundled, html_option, option
from podarki.cli.rules import rule_option
from podarki.cli.searching import Limits, limit_options, searching
from podarki.cli.table.past_games import saved_session
from podarki.cli.table.puzzles import puzzle_command
from podarki.cli.table.session import Settings
from podarki.cli.table.stats import Reviewed, are_several, review_several
from podarki.cli.table.terminal import (
    NumberOrRandom,
    SessionOptions,
    random_was_asked_for,
    session_options,
    tutor_option,
    usual_number,
)
from podarki.solvers import khrest
from podarki.solvers.budget import Budget
from podarki.solvers.khrest import Rules
from podarki.solvers.records import InvalidError

_TABLES = [KhrestSession, CoachSession]
_deal_option = option(
    "--deal", N_("Take the numbered deal N, or with the word random a fresh one."), NumberOrRandom()
)


@command(
    "podarki khrest play --deal 7 --deck 16",
    "podarki khrest play --difficulty easy",
    "podarki khrest play --resume",
    details=N_(
        "The deal is a random one, unless you give its number or cards of your own; in a script "
        "it is deal 1."
    ),
)
@click.argument("source", type=INPUT, nargs=-1, metavar="[DEAL-or-POSITION]")
@bundled("start", Start, _deal_option, deck_option, rule_option(Rules))
@difficulty_option
@tutor_option
@html_option
@session_options
def play(
    source: tuple[str, ...],
    start: Start,
    difficulty: Difficulty | None,
    tutor: bool,
    html: Path | None,
    options: SessionOptions,
) -> None:
    if source and difficulty is not None:
        raise click.UsageError(_("Give either cards or --difficulty, not both."))
    is_chosen = start.deal is not None and not random_was_asked_for()
    if not source and start.deal is None:
        start = replace(start, deal=usual_number())

    def new_game() -> Settings:
        chosen = with_difficulty(start, difficulty)
        return play_settings(chosen.position(source), chosen.deal, is_chosen)

    table = options.play(PlayFace, new_game, tutor)
    if html is not None:
        write_file(html, table.replay())


@command(
    "podarki khrest coach",
    "podarki khrest coach --deck 16 --rule aces=wild",
    "podarki khrest coach --resume",
    details=N_(
        "Type each card as you turn it, and make the moves that you are told, or type your own. "
        "From a fresh deck, the advice always wins. To join a game that has begun, give its "
        "POSITION (see hint)."
    ),
)
@click.argument("source", type=INPUT, nargs=-1, metavar="[POSITION]")
@deck_option
@rule_option(Rules)
@session_options
def coach(source: tuple[str, ...], deck: str | None, rules: Rules, options: SessionOptions) -> None:
    start = Start(None, deck, rules)
    options.play(
        CoachFace,
        lambda: coach_settings(start.seen(source) if source else start.unknown_deal()),
    )


puzzle = puzzle_command(KhrestPuzzleFace, "podarki khrest puzzle")


@command(
    'podarki khrest review "6H 7H 8H 9H 6D ?" "6H-N 7H-E 8H-S 9H-W"',
    "podarki khrest review --deal 1 my-moves.txt",
    details=N_(
        "Each argument is text, a file, or - for standard input. The deal may be just the cards "
        "that were seen, and then ?; the game counts as lost once no order of the others can be "
        "won. A saved game will do too, and without an argument it is the latest; or several of "
        "them, or a folder.\n\n"
        "The exit status is 0 if the answer is proved, 1 if a move is illegal, and 3 if a limit "
        "was reached first."
    ),
)
@click.argument("arguments", type=INPUT, nargs=-1, metavar="[DEAL-or-POSITION] [MOVES]")
@start_options
@limit_options(seconds=60)
def review(arguments: tuple[str, ...], start: Start, limits: Limits) -> Reply:
    names_games = any(os.path.isdir(one) or is_saved_game(Path(one)) for one in arguments)
    if names_games and are_several(arguments):
        return review_several(_TABLES, arguments, limits, _of_saved)
    # A saved game has its own deck and rules.
    session = None
    if start.deal is None and len(arguments) < 2:
        session = saved_session(_TABLES, next(iter(arguments), None))
    if session:
        seen, moves = session.seen(), session.moves
    else:
        source, typed_moves = start.split(arguments)
        seen, moves = start.seen(source), moves_argument(typed_moves)
    with searching(limits) as budget:
        found = _reviewed(seen, moves, budget)
    if not session:
        found = found._replace(document=with_assumed_deck(found.document, seen, start.deck))
    return found.reply()


def _of_saved(file: str, budget: Budget) -> Reviewed:
    if (session := saved_session(_TABLES, file)) is None:
        raise InvalidError("not-a-saved-game", path=file)
    return _reviewed(session.seen(), session.moves, budget)


def _reviewed(seen: khrest.Seen, moves: Sequence[khrest.Move], budget: Budget) -> Reviewed:
    found = kept_review(seen, moves, budget)
    document, fields = present_review(found, moves), {**found.as_json(), "rules": seen.rules}
    gist = [block for block in document if isinstance(block, Headline)]
    return Reviewed(document, fields, not found.reason, gist)
