"""The options that say what was agreed before play, and how a match stands."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import click

from podarki.cli.files import PLAYERS
from podarki.cli.formats import fill
from podarki.cli.language import N_, _
from podarki.cli.options import Decorator, bundled, player_names
from podarki.cli.rules import rule_option
from podarki.solvers import khrendiki
from podarki.solvers.khrendiki import Rules, Setup


class _TypedRules:
    """Keeps `--rule` as typed: whether there are jokers depends on what was left unsaid."""

    @staticmethod
    def parse(settings: Iterable[str]) -> tuple[str, ...]:
        return tuple(settings)

    @staticmethod
    def choices() -> dict[str, list[str]]:

        return Rules.choices()


@dataclass(frozen=True)
class Agreement:
    deck: int
    rules: tuple[str, ...]

    def setup(self, seats: int, *, jokers: bool = False) -> Setup:

        return Setup.parse(seats, self.deck, self.rules, jokers=jokers)


agreement_options = bundled(
    "agreement",
    Agreement,
    click.option(
        "--deck",
        type=int,
        default=36,
        show_default=True,
        metavar="N",
        help=N_("The number of cards: 24 to 52 in steps of 4, or 2 more with the jokers."),
    ),
    rule_option(_TypedRules),
)


def _numbers(ctx: click.Context, option: click.Parameter, text: str | None) -> tuple[int, ...]:
    words = () if text is None else re.split(r"\s*[,;:]\s*|\s+", text.strip())
    if not all(re.fullmatch("-?[0-9]{1,9}", word) for word in words):
        message = _("{text:quoted} is not a list of whole numbers, such as 540,677.")
        raise click.BadParameter(fill(message, text=text), ctx, option)
    return tuple(map(int, words))


def players_option(help: str, default: str | None = None) -> Decorator:
    """`--players A,B`, passed as a tuple of names."""
    settings: dict[str, Any] = {"default": default, "show_default": True} if default else {}
    return click.option(
        "--players",
        type=PLAYERS,
        metavar="A,B,…",
        callback=player_names,
        help=help,
        **settings,
    )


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
    click.option(
        "--totals",
        metavar="N,N,…",
        callback=_numbers,
        help=N_("Each seat's total in the match before this deal."),
    ),
    click.option(
        "--tries",
        metavar="N,N,…",
        callback=_numbers,
        help=N_("How many tries at the mountain each seat has failed so far."),
    ),
    click.option(
        "--first",
        type=int,
        default=0,
        show_default=True,
        metavar="N",
        help=N_("The seat that begins this deal. Seats count from 0."),
    ),
)
