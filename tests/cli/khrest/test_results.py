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


def test_enough_shuffles_are_those_past_the_last_long_deck():
    long = {("riffle", 1): 9, ("riffle", 2): 0, ("riffle", 3): 1, ("riffle", 4): 0}
    rows = [
        {"shuffle": kind, "passes": passes, "long": share(count, 50), "long_from": 700}
        | {"length": share(1, 2), "median": 300, "games": 10, "counted": 50}
        for (kind, passes), count in (long | {("overhand", 8): 2, ("perfect", 0): 0}).items()
    ]
    method = SECTIONS["shuffles"](rows).method
    assert "over 700 moves" in method
    assert "riffles, 4; overhand, > 8." in method
