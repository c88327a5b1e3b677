"""A tested claim, from its JSON, as text for the terminal and for the page of results."""

from collections.abc import Mapping
from typing import Any, cast

from podarki.analysis.games import part_of
from podarki.cli import formats
from podarki.cli.formats import fill, number, percent
from podarki.cli.language import N_, _
from podarki.cli.messages import words_of_json
from podarki.cli.results.sections import ClaimWords
from podarki.solvers.estimates import Estimate

Finding = Mapping[str, Any]

_VERDICTS = {"holds": N_("holds"), "fails": N_("fails"), "undecided": N_("undecided")}


def claim_words(finding: Finding) -> ClaimWords:
    return cast(ClaimWords, part_of("cli", finding["game"], "results").CLAIMS[finding["claim"]])


def how_verdicts_are_reached() -> str:
    return _(
        "A claim holds if the whole 95% interval of its figure meets the criterion, fails if none "
        "of it does, and is otherwise undecided. The first figure decides. Those after it that "
        "have a verdict put the same criterion to other players or rules. pp are percentage points."
    )


def verdict_text(finding: Finding) -> str:
    """The verdict, and a warning if other players or rules overturn it."""
    verdicts = {finding["verdict"], *(variant["verdict"] for variant in finding["variants"])}
    text = _(_VERDICTS[finding["verdict"]])
    if finding["verdict"] != "undecided" and {"holds", "fails"} <= verdicts:
        return _("{verdict}, with exceptions").format(verdict=text)
    return text


def criterion_text(finding: Finding) -> str:
    def shown(bound: float) -> str:
        if finding["unit"] == "share":
            return percent(bound, 0 if round(100 * bound, 6).is_integer() else 1)
        return number(bound)

    ends = {end: shown(bound) for end, bound in finding["criterion"].items() if bound is not None}
    if len(ends) == 2:
        return fill(_("between {above} and {below}"), **ends)
    return fill(_("above {above}") if "above" in ends else _("below {below}"), **ends)


def criterion_sentence(finding: Finding) -> str:
    return _("Criterion: {criterion}.").format(criterion=criterion_text(finding))


def figure_text(figure: Finding) -> str:
    estimate = Estimate(figure["estimate"], tuple(figure["interval"]))
    if figure["unit"] == "number":
        return formats.amount(estimate, sign=estimate.interval[0] < 0)
    return (formats.share if figure["unit"] == "share" else formats.share_difference)(estimate)


def measure_text(figure: Finding) -> str:
    return words_of_json(figure["measure"])


def all_figures(finding: Finding) -> list[Finding]:
    return [finding, *finding["variants"], *finding["context"]]


def own_verdict(figure: Finding) -> str:
    """Nothing for a figure that is only context."""
    return _(_VERDICTS[figure["verdict"]]) if "verdict" in figure else ""
