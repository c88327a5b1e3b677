"""`stores/vN.sqlite` was written by the release that brought schema N, and is never made again."""

import shutil
from pathlib import Path

import pytest

from podarki.analysis import runner
from podarki.analysis.database import SCHEMA_VERSION
from podarki.analysis.store import Store
from tests.analysis.dice import Throws, expected_records

STORES = Path(__file__).parent / "stores"
UNSOLVABLE = "AD 3D 2D 4D 2H 3H 4H AH"


@pytest.mark.parametrize("version", range(1, SCHEMA_VERSION + 1))
def test_a_released_store_is_read_resumed_and_added_to(tmp_path, version):
    with Store(shutil.copy(STORES / f"v{version}.sqlite", tmp_path)) as store:
        eight = store.run("eight")
        rows = list(store.records(eight))
        assert [row["length"] for row in rows] == [8, 10, 12, 10, 14, 14]
        assert " ".join(rows[0]["moves"]) == "KD-E KC-S AD-E KH-N KS-W AS-W AH-N AC-S"
        assert eight.summary()["lengths"]["histogram"] == [[8, 1], [10, 2], [12, 1], [14, 2]]

        [row] = store.records(store.run("список"))
        assert (" ".join(row["deal"]), row["verdict"]) == (UNSOLVABLE, "unsolvable")

        graph = store.graph("graph").to_networkx()
        assert (len(graph), graph.size()) == (39, 74)

        assert not store.entry("a").finished
        assert list(store.records(runner.resume(store, "a"))) == expected_records(500, seed=5)
        assert runner.start(store, Throws(), 5).entry.finished
