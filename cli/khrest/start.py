"""Where a command starts: typed cards, `--deal` or `--difficulty`, with `--deck` and `--rule`.

@start_options
def solve(start: Start, source: tuple[str, ...]) -> None:
    position = start.position(source)       # or `start.seen(source)`, which allows `?`
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import click

from podarki.cli.files import read_input
from podarki.cli.language import N_, _
from podarki.cli.options import Decorator, bundled, option
from podarki.cli.render.terminal import telling_notices
from podarki.cli.rules import rule_option
from podarki.cli.searching import Limits, searching
from podarki.solvers import khrest
from podarki.solvers.cards import Card
from podarki.solvers.khrest import Move, Position, Rules, Seen, numbered_deal, read_deck, read_seen
from podarki.solvers.khrest.notation import MAX_MOVES_BYTES, deck_for, read_moves
from podarki.solvers.records import InvalidError

deck_option: Decorator = option(
    "--deck",
    N_(
        "The deck: a number of cards, or ranks and suits, as A2345:HD. By default, the deck that "
        "the typed cards make, or else nine cards of a suit for each side: 36."
    ),
    metavar="DECK",
)
"""Passes `deck` as it was typed, since a size means other cards on fewer sides."""

_deal_option = option(
    "--deal", N_("Take the numbered deal N, as PySolFC shuffles it, instead of typed cards."), int
)


def _names_no_stock(text: str) -> bool:
    try:
        read_seen(f"{text}\nstock: ?")
    except InvalidError as error:
        return error.reason.code not in ("label-twice", "label-missing")
    return True


@dataclass(frozen=True)
class Start:
    deal: int | None
    deck: str | None
    rules: Rules

    @property
    def cards(self) -> tuple[Card, ...] | None:
        """Those of `--deck`, in rising order."""
        return None if self.deck is None else read_deck(self.deck, self.rules)

    @property
    def whole_deck(self) -> tuple[Card, ...]:
        return deck_for(self.cards, self.rules)

    def seen(self, source: Sequence[str], *, whole: bool = False) -> Seen:
        """`source` is the words of the input argument: none, if `--deal` stands for it.

        Unless it must be `whole`, a position that names no stock has the missing cards there.
        """
        if (self.deal is None) == (not source):
            raise click.UsageError(
                _("Give either cards or --deal N, not both.")
                if source
                else _("Give the cards (as text, a file, or - for standard input), or --deal N.")
            )
        if self.deal is not None:
            return Seen(((),) * 5, numbered_deal(self.deal, self.whole_deck), (), self.rules)
        with telling_notices() as notices:
            text = read_input(source)
            try:
                return read_seen(text, self.cards, self.rules, notices)
            except InvalidError as error:
                if whole or error.reason.code != "wrong-cards" or not _names_no_stock(text):
                    raise
            return read_seen(f"{text}\nstock: ?", self.cards, self.rules)

    def unknown_deal(self) -> Seen:
        """A shuffled deck, of which no card has been seen."""
        return read_seen("?", self.cards, self.rules)

    def position(self, source: Sequence[str]) -> Position:
        return self.seen(source, whole=True).known_position()

    def split(self, arguments: Sequence[str]) -> tuple[Sequence[str], Sequence[str]]:
        """`DEAL MOVES` as its two parts; after `--deal`, all is moves."""
        source, moves = ((), arguments) if self.deal is not None else (arguments[:1], arguments[1:])
        if not moves:
            raise click.UsageError(
                _("Give the deal or position (or --deal N), and then the moves.")
            )
        if [*source, *moves] == ["-", "-"]:
            raise click.UsageError(_("Only one argument can come from standard input."))
        return source, moves


start_options = bundled("start", Start, _deal_option, deck_option, rule_option(Rules))


def moves_argument(words: Sequence[str]) -> list[Move]:
    with telling_notices() as notices:
        return read_moves(read_input(words, MAX_MOVES_BYTES), notices)


Difficulty = Literal["easy", "hard"]

RATING_SECONDS = 120
_USUAL_LIMITS = Limits(RATING_SECONDS)

difficulty_option: Decorator = option(
    "--difficulty",
    N_("Take a deal from the easiest or the hardest tenth: the first such, from --deal N on."),
    click.Choice(["easy", "hard"]),
)


def with_difficulty(
    start: Start,
    difficulty: Difficulty | None,
    limits: Limits = _USUAL_LIMITS,
    jobs: int | None = None,
) -> Start:
    """The start of the first such deal, from the given one on."""
    if difficulty is None or start.deal is None:
        return start
    deck, rules = start.whole_deck, start.rules
    with telling_notices() as notices, searching(limits) as budget:
        number = khrest.find_deal(
            difficulty, deck, rules, first=start.deal, jobs=jobs, budget=budget, notices=notices
        )
    return replace(start, deal=number)


def effort_options(default: str | None) -> Decorator:
    """`--effort` and `--optimal`."""
    effort_option = option(
        "--effort",
        N_("How hard to look for a short solution."),
        click.Choice(["quick", "normal"]),
        default=default,
        show_default=True if default else N_("quick, or normal with --optimal"),
    )
    optimal_option = option(
        "--optimal",
        N_("Look for the fewest moves, and prove it. This is for small decks and endgames."),
        bool,
    )
    return lambda function: effort_option(optimal_option(function))
