"""Where a Khrest command starts from: typed cards or `--deal`, with `--deck` and `--rule`.

@start_options
def solve(start: Start, source: tuple[str, ...]) -> None:
    position = start.position(source)       # or `start.seen(source)`, which allows `?`
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import click

from podarki.cli.files import read_input
from podarki.cli.language import N_, _
from podarki.cli.options import Decorator, bundled
from podarki.cli.render.terminal import telling_notices
from podarki.cli.rules import rule_option
from podarki.solvers.cards import Card
from podarki.solvers.khrest.rules import Rules
from podarki.solvers.records import InvalidError

if TYPE_CHECKING:
    from podarki.solvers.khrest import Move, Position, Rules, Seen


def _deck_cards(
    ctx: click.Context, _option: click.Parameter, text: str | None
) -> tuple[Card, ...] | None:
    from podarki.solvers.khrest import read_deck

    return None if text is None else read_deck(text)


deck_option: Decorator = click.option(
    "--deck",
    metavar="DECK",
    callback=_deck_cards,
    help=N_(
        "The deck: a size from 8 to 52, or ranks and suits, as A2345:HD. "
        "By default, the deck that the typed cards make, or else 36."
    ),
)
"""Passes `deck`: the cards in rising order, or None."""

_deal_option = click.option(
    "--deal",
    type=int,
    metavar="N",
    help=N_("Take the numbered deal N, as PySolFC shuffles it, instead of typed cards."),
)


def _names_no_stock(text: str) -> bool:
    from podarki.solvers.khrest import read_seen

    try:
        read_seen(f"{text}\nstock: ?")
    except InvalidError as error:
        return error.reason.code not in ("label-twice", "label-missing")
    return True


@dataclass(frozen=True)
class Start:
    deal: int | None
    deck: tuple[Card, ...] | None
    rules: "Rules"

    def seen(self, source: Sequence[str], *, whole: bool = False) -> "Seen":
        """`source` is the words of the input argument: none, if `--deal` stands for it.

        Unless it must be `whole`, a position that names no stock has the missing cards there.
        """
        from podarki.solvers.khrest import Seen, numbered_deal, read_seen
        from podarki.solvers.khrest.notation.positions import USUAL_DECK

        if (self.deal is None) == (not source):
            raise click.UsageError(
                _("Give either cards or --deal N, not both.")
                if source
                else _("Give the cards (as text, a file, or - for standard input), or --deal N.")
            )
        if self.deal is not None:
            return Seen(
                ((),) * 5, numbered_deal(self.deal, self.deck or USUAL_DECK), (), self.rules
            )
        with telling_notices() as notices:
            text = read_input(source)
            try:
                return read_seen(text, self.deck, self.rules, notices)
            except InvalidError as error:
                if whole or error.reason.code != "wrong-cards" or not _names_no_stock(text):
                    raise
            return read_seen(f"{text}\nstock: ?", self.deck, self.rules)

    def unknown_deal(self) -> "Seen":
        """A shuffled deck, of which no card has been seen."""
        from podarki.solvers.khrest import read_seen

        return read_seen("?", self.deck, self.rules)

    def position(self, source: Sequence[str]) -> "Position":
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


def moves_argument(words: Sequence[str]) -> list["Move"]:
    from podarki.solvers.khrest.notation.moves import MAX_MOVES_BYTES, read_moves

    with telling_notices() as notices:
        return read_moves(read_input(words, MAX_MOVES_BYTES), notices)
