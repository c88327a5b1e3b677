"""Estimates that are not plain chances, as text: means, gains and ratings, with their intervals."""

import math

from podarki.cli.text.formats import chance, number
from podarki.cli.text.language import _
from podarki.solvers.estimates import Estimate

NOTHING = "–"


def _digits(estimate: Estimate) -> int:
    """As many as the interval can vouch for, and one more where it is narrow."""
    return next((n for n in (0, 1) if estimate.half_width >= 1.5 / 10**n), 2)


def _number(value: float, digits: int, sign: bool) -> str:
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    return number(value, digits, sign)


def amount(estimate: Estimate | None, sign: bool = False) -> str:
    """`4.93 (4.91–4.95)`, or `+35 (-2…+72)`."""
    if estimate is None:
        return NOTHING
    value, low, high = (
        _number(each, _digits(estimate), sign) for each in (estimate.value, *estimate.interval)
    )
    return f"{value} ({low}{'…' if sign else '–'}{high})"


def share(estimate: Estimate) -> str:
    """As `chance`, with a second decimal where one would hide the interval."""
    return chance(estimate, 2 if estimate.half_width < 0.001 else 1)


def share_difference(estimate: Estimate) -> str:
    """`+3.1 (+2.0…+4.2) pp`."""
    low, high = estimate.interval
    points = Estimate(100 * estimate.value, (100 * low, 100 * high))
    return _("{points} pp").format(points=amount(points, sign=True))
