"""How the terminal draws a document, and figures whose text must agree with their value."""

import pytest

from podarki.cli.document import CutShort, Distribution, Headline, Notation, Prose, Table
from podarki.cli.formats import amount, share
from podarki.cli.render.terminal import show
from podarki.solvers.estimates import Estimate


def test_a_result_that_was_cut_short_says_so_first(capsys):
    totals = Table("Totals", ["Player", "Loss"], [["Anna", "3"]], note="In points.")
    plot = Distribution("Lengths", "", "", {})
    show([Headline("Review"), totals, plot, Notation("JD-N"), CutShort("Stopped early.")])
    assert capsys.readouterr().out.split("\n\n") == [
        "Stopped early.",
        "Review",
        "Totals\nPlayer  Loss\nAnna       3\nIn points.",
        "JD-N\n",
    ]


@pytest.mark.parametrize(("terminal", "lines"), [(False, 2), (True, 4)])
def test_only_prose_is_folded_and_only_on_a_terminal(capsys, monkeypatch, terminal, lines):
    monkeypatch.setattr("sys.stdout.isatty", lambda: terminal)
    monkeypatch.setenv("COLUMNS", "50")
    monkeypatch.setenv("NO_COLOR", "1")
    show([Prose("word " * 25), Notation("JD-N " * 25)])
    assert capsys.readouterr().out.count("\n") == lines


@pytest.mark.parametrize(
    ("value", "interval", "shown"),
    [
        (-4, (-7.8, -0.2), "-4.0 (-7.8…-0.2)"),
        (4, (0.004, 7.996), "+4.000 (+0.004…+7.996)"),
        (35, (-2.2, 72.2), "+35 (-2…+72)"),
        (4, (0, 8), "+4 (+0…+8)"),
    ],
)
def test_only_nought_looks_like_nought(value, interval, shown):
    assert amount(Estimate(value, interval), sign=True) == shown


def test_a_share_just_above_its_criterion_looks_so():
    estimate = Estimate(0.51, (0.5002, 0.5198))
    assert share(estimate) == "51.0% (50.0%–52.0%)"
    assert share(estimate, apart_from=[0.5]) == "51.00% (50.02%–51.98%)"
