"""The options that say what was agreed before play, and how a match stands."""

import re
from dataclasses import dataclass

import click

from podarki.cli.formats import fill
from podarki.cli.language import N_, _
from podarki.cli.options import bundled, option
from podarki.cli.rules import rule_option
from podarki.solvers import khrendiki
from podarki.solvers.khrendiki import Rules, Setup


@dataclass(frozen=True)
class Agreement:
    deck: int
    rules: tuple[str, ...]

    def setup(self, seats: int, *, jokers: bool = False) -> Setup:
        return Setup.parse(seats, self.deck, self.rules, jokers=jokers)


agreement_options = bundled(
    "agreement",
    Agreement,
    option(
        "--deck",
        N_("The number of cards: 24 to 52 in steps of 4, or 2 more with the jokers."),
        int,
        default=36,
    ),
    # As typed: whether there are jokers depends on what was left unsaid.
    rule_option(Rules, as_typed=True),
)


def _numbers(ctx: click.Context, option: click.Parameter, text: str | None) -> tuple[int, ...]:
    words = () if text is None else re.split(r"\s*[,;:]\s*|\s+", text.strip())
    if not all(re.fullmatch("-?[0-9]{1,9}", word) for word in words):
        message = _("{text:quoted} is not a list of whole numbers, such as 540,677.")
        raise click.BadParameter(fill(message, text=text), ctx, option)
    return tuple(map(int, words))


@dataclass(frozen=True)
class Standing:
    totals: tuple[int, ...]
    tries: tuple[int, ...]
    first: int

    @property
    def given(self) -> bool:
        return bool(self.totals or self.tries)

    def match(self, setup: Setup) -> "khrendiki.Match":  # Looked up late, since it loads numba.
        return khrendiki.Match.at(setup, self.totals, self.tries, self.first)


standing_options = bundled(
    "standing",
    Standing,
    option(
        "--totals",
        N_("Each seat's total in the match before this deal."),
        metavar="N,N,…",
        callback=_numbers,
    ),
    option(
        "--tries",
        N_("How many tries at the mountain each seat has failed so far."),
        metavar="N,N,…",
        callback=_numbers,
    ),
    option("--first", N_("The seat that begins this deal. Seats count from 0."), int, default=0),
)
