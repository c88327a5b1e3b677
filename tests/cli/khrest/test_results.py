"""The published sections take their numbers from their rows."""

from podarki.cli.khrest.results import SECTIONS
from podarki.solvers.estimates import share


def test_each_sample_of_fewer_sides_has_its_own_size_and_budget():
    rows = [
        {"sides": 3, "aces": aces, "ranks": 9, "unsolvable": share(1, games), "unknown": 0}
        | {"games": games, "nodes": nodes}
        for aces, games, nodes in (("strict", 70, 5000), ("wild", 30, 200))
    ]
    section = SECTIONS["sides"](rows)
    _plot, table = section.exhibits
    assert [
        n for n, heading in zip(table.rows[0], table.header, strict=True) if heading == "n"
    ] == ["70", "30"]
    assert "5,000 (strict aces); 200 (wild aces)" in section.method
