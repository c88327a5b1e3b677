"""`--difficulty`, which picks a numbered deal for `deal` and `play`."""

from dataclasses import replace
from typing import Literal

import click

from podarki.cli.khrest.start import Start
from podarki.cli.language import N_
from podarki.cli.options import Decorator
from podarki.cli.searching import Limits

Difficulty = Literal["easy", "hard"]

RATING_SECONDS = 120
_USUAL_LIMITS = Limits(RATING_SECONDS)

difficulty_option: Decorator = click.option(
    "--difficulty",
    type=click.Choice(["easy", "hard"]),
    help=N_("Take a deal from the easiest or the hardest tenth: the first such, from --deal N on."),
)


def with_difficulty(
    start: Start,
    difficulty: Difficulty | None,
    limits: Limits = _USUAL_LIMITS,
    jobs: int | None = None,
) -> Start:
    """The start of the first such deal, from the given one on."""
    from podarki.solvers import khrest
    from podarki.solvers.khrest.notation.positions import USUAL_DECK

    if difficulty is None or start.deal is None:
        return start
    deck, rules = start.deck or USUAL_DECK, start.rules
    with limits.search() as budget:
        number = khrest.find_deal(
            difficulty, deck, rules, first=start.deal, jobs=jobs, budget=budget
        )
    return replace(start, deal=number)
