"""`podarki khrest rules`, `deal` and `verify`, which need no search, and start without numba."""

from dataclasses import replace

import click

from podarki.cli.commands import Reply, command
from podarki.cli.document import Notation
from podarki.cli.files import INPUT, read_input
from podarki.cli.formats import cards_text
from podarki.cli.khrest.present import present_check, present_verification
from podarki.cli.khrest.start import (
    RATING_SECONDS,
    Difficulty,
    Start,
    difficulty_option,
    start_options,
    with_difficulty,
)
from podarki.cli.language import N_, _
from podarki.cli.options import json_wanted, seed_option
from podarki.cli.render.terminal import telling_notices, warn
from podarki.cli.rules import Section, rules_command
from podarki.cli.searching import Limits, jobs_as_typed_option, limit_options
from podarki.cli.status import Status
from podarki.solvers import khrest, typed_text
from podarki.solvers.cards import card_names
from podarki.solvers.khrest import Rules
from podarki.solvers.khrest.checker import FORMAT
from podarki.solvers.khrest.notation import MAX_MOVES_BYTES, position_line
from podarki.solvers.records import InvalidError

SECTIONS = [
    Section(
        N_("The cross"),
        N_(
            "Khrest is a patience: a Tower of Hanoi played with cards. Shuffle a deck of 36 "
            "and lay it face down in the centre. Around it are four empty sides: north, east, "
            "south and west. Whenever the centre's top card is face down, turn it."
        ),
        {
            N_("Three cards are laid, and the fourth is turned."): {
                "piles": [["KH", "7H"], [], [], ["9S"], ["JD"]],
                "stock": 32,
            }
        },
    ),
    Section(
        N_("How cards move"),
        N_(
            "- A move takes a top card from the centre to a side, or from a side to the "
            "centre. From side to side is two moves, and both must be legal.\n"
            "- A card fits on an empty place, or on a card of equal or higher rank. "
            "The ace is the lowest.\n"
            "- The two suits of one colour clash: hearts never lie directly on diamonds, nor "
            "clubs on spades, nor the other way round.\n"
            "- The centre is an empty place only when the stock is gone too.\n"
            "So 7♥ fits on 7♠ and on K♥, but not on 7♦ or 6♠."
        ),
        {
            N_("These fit: the top card is no higher, and does not clash."): {
                "cards": ["7S 7H", "KH 7H", "6C AD"]
            },
            N_("These do not: the suits clash, or the top card is higher."): {
                "cards": ["7D 7H", "KC 8S", "6S 7H"]
            },
        },
    ),
    Section(
        N_("How it is won"),
        N_(
            "Gather hearts in the north, diamonds in the east, clubs in the south and spades "
            "in the west, each from the king at the bottom to the ace on top. Until then, any "
            "suit may use any side. There is no redeal: if no moves can turn another card or "
            "win, the game is stuck."
        ),
        {
            N_("A won game, on a deck of twelve."): {
                "piles": [*([rank + suit for rank in "KQA"] for suit in "HDCS"), []],
                "stock": 0,
            }
        },
    ),
]

rules = rules_command(
    "khrest",
    Rules,
    SECTIONS,
    departures=N_(
        "Only in adding to it: the essay has one deck and four sides, and we allow any "
        "deck from 8 to 52 cards, and fewer sides. Its easier game is aces=wild."
    ),
    house_rules={
        "aces": N_(
            "With wild aces, rank does not matter when either card is an ace, so a pile may read "
            "6, A, K. Suits still clash."
        ),
        "sides": N_(
            "For research: 3 removes the west, and 2 the south too. The deck then lacks their "
            "suits: the usual one has 27 cards, or 18."
        ),
    },
)

_DEALS_OF_A_SEED = 1000
_LAST_SEED = 10**16


@command(
    "podarki khrest deal --deal 1",
    "podarki khrest deal --deal 32001 --deck 52",
    "podarki khrest deal --difficulty hard --seed 7",
)
@start_options
@difficulty_option
@seed_option
@jobs_as_typed_option
@limit_options(seconds=RATING_SECONDS)
def deal(
    start: Start, difficulty: Difficulty | None, seed: int, jobs: int | None, limits: Limits
) -> Reply:
    if start.deal is None:
        if difficulty is None:
            raise click.UsageError(_("Say which deal, as --deal 1."))
        start = replace(start, deal=1 + (seed - 1) % _LAST_SEED * _DEALS_OF_A_SEED)
    start = with_difficulty(start, difficulty, limits, jobs)
    seen = start.seen(())
    seen.position()  # Refuses a suit that these rules have no side for.
    if difficulty is not None and not json_wanted():
        warn(_("It is deal {n}.").format(n=start.deal))
    fields = {"deal": card_names(seen.stock), "number": start.deal}
    return Reply([Notation(cards_text(seen.stock))], fields, start.rules)


@command(
    'podarki khrest verify --deal 1 "JD-E 9H-N JC-S"',
    "podarki khrest solve --deal 1 | podarki khrest verify --deal 1 -",
    details=N_(
        "Each argument is text, a file, or - for standard input. MOVES are written as 9H-N 9H-C, "
        "or are whatever solve printed.\n\n"
        "The exit status is 0 if every move is legal, won or not, and 1 if one is not.\n\n"
        "In place of MOVES, give the file that solve -o wrote for an unsolvable position. The "
        "status is then 0 if it is a proof, and 1 if it is not."
    ),
)
@click.argument("arguments", type=INPUT, nargs=-1, metavar="[DEAL-or-POSITION] MOVES")
@start_options
def verify(arguments: tuple[str, ...], start: Start) -> Reply:
    source, typed_moves = start.split(arguments)
    position = start.position(source)
    text = read_input(typed_moves, MAX_MOVES_BYTES)
    if FORMAT in text:
        return _verify_certificate(position, text)
    if not text.strip() and not position.won:  # Status 0 could be taken for a proof.
        raise InvalidError("nothing-to-verify")
    with telling_notices() as notices:
        moves = khrest.read_moves(text, notices)
    outcome = khrest.verify(position, moves)
    fault = {} if outcome.valid else {"move": outcome.move, "reason": outcome.reason}
    verdict = {"valid": outcome.valid, "won": outcome.won, **fault, "length": len(moves)}
    fields = {**verdict, "position": khrest.position_text(outcome.position)}
    status = Status.DONE if outcome.valid else Status.NO
    return Reply(present_verification(outcome, moves), fields, start.rules, status)


def _verify_certificate(position: khrest.Position, text: str) -> Reply:
    if not isinstance(certificate := typed_text.as_json(text), dict):
        raise InvalidError("certificate-broken")
    fault = khrest.check_certificate(position, certificate)
    its_own = certificate.get("position"), certificate.get("rules")
    document = present_check(fault, its_own == (position_line(position), position.rules.as_json()))
    fields = {"proved": fault is None, "reason": fault}
    return Reply(document, fields, position.rules, Status.NO if fault else Status.DONE)
