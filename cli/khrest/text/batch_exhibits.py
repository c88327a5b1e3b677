"""The tables and plots of a Khrest batch, whoever played its deals."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from podarki.cli.document import Block, Curve, Distribution, Table
from podarki.cli.formats import fill, interval, number, percent
from podarki.cli.language import _

if TYPE_CHECKING:
    from podarki.analysis.khrest.outcomes import DealExperiment
    from podarki.analysis.tally import Tally

Summary = dict[str, Any]

_DEALS_SHOWN = 5


def outcome_exhibits(
    experiment: "DealExperiment",
    tally: "Tally",
    verdicts: Sequence[str],
    note: str,
    length_note: str,
) -> list[Block]:
    """`verdicts` are the words for the experiment's own; the notes go under their tables."""
    summary = experiment.summary(tally)
    exhibits: list[Block] = [_verdicts(experiment, tally, summary, verdicts, note)]
    if summary["lengths"] is None:
        return exhibits
    lengths = tally.histograms["length"]
    steps = [(moves, experiment.share_of(tally, wins)) for moves, wins in lengths.cumulative()]
    return [
        *exhibits,
        _lengths(summary["lengths"], length_note),
        Distribution(_("Lengths of the wins"), _("Moves"), _("Deals"), {"": lengths}),
        _within(summary),
        Curve(_("The share won within so many moves"), _("Moves"), _("Share of deals"), steps),
        _extremes(summary, listed=experiment.series.cards is not None),
    ]


def _verdicts(
    experiment: "DealExperiment", tally: "Tally", summary: Summary, labels: Sequence[str], note: str
) -> Table:
    rows: list[list[str]] = []
    notes = [note]
    for verdict, label in zip(experiment.verdicts, labels, strict=True):
        count = summary[verdict]
        span = "" if rows else interval(summary["interval"], 2)
        rows.append([label, number(count), percent(count / tally.games, 2), span])
        if examples := summary["examples"].get(verdict):
            more = "…" if count > len(examples) else "."
            notes.append(f"{label}: {', '.join(map(str, examples))}{more}")
    if summary[experiment.verdicts[2]]:
        notes.append(
            _(
                "Undecided deals count against both ends of each interval. "
                "--node-limit and --memory-limit give the search more room."
            )
        )
    rules = " ".join(f"{name}={value}" for name, value in experiment.rules.as_json().items())
    title = fill(_("Deck of {size}, {rules}"), size=len(summary["deck"]), rules=rules)
    return Table(title, ["", _("Deals"), _("Share"), _("95% interval")], rows, "\n".join(notes))


def _span(ends: Sequence[float | None], digits: int = 0) -> str:
    """An end is None where the deals are too few to place it."""
    low, high = ends
    if low is None or high is None:
        return ""
    return f"{number(low, digits)}–{number(high, digits)}"


def _lengths(lengths: Summary, note: str) -> Table:
    quantiles = [
        [
            fill(_("{share} take at most"), share=percent(each["share"], 0)),
            number(each["length"]),
            _span(each["interval"]),
        ]
        for each in lengths["quantiles"]
    ]
    rows = [
        [_("On average"), number(lengths["mean"], 1), _span(lengths["interval"], 1)],
        [_("The shortest"), number(lengths["min"]), ""],
        *quantiles,
        [_("The longest"), number(lengths["max"]), ""],
    ]
    return Table(_("Moves in a win"), ["", _("Moves"), _("95% interval")], rows, note)


def _within(summary: Summary) -> Table:
    rows = [
        [
            number(each["moves"]),
            number(each["games"]),
            percent(each["share"], 2),
            interval(each["interval"], 2),
        ]
        for each in summary["within"]
    ]
    header = [_("Moves"), _("Deals"), _("Share"), _("95% interval")]
    return Table(_("Won within so many moves"), header, rows)


def _extremes(summary: Summary, listed: bool) -> Table:
    pairs = zip(summary["hardest"][:_DEALS_SHOWN], summary["easiest"], strict=False)
    rows = [
        [text for deal in pair for text in (str(deal["number"]), number(deal["length"]))]
        for pair in pairs
    ]
    if listed:
        note = _("Deals are counted from 1, in the order of the file.")
    else:
        note = _("These are the numbers that --deal takes.")
    header = [_("Hardest"), _("Moves"), _("Easiest"), _("Moves")]
    return Table(_("The hardest and the easiest deals"), header, rows, note)
