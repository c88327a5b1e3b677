"""`stores/vN.sqlite` was written by the release that brought schema N, and is never made again.

When `SCHEMA_VERSION` rises, add its store: `python -m tests.released.test_stores`.
"""

import shutil
from pathlib import Path

import pytest

from podarki.analysis import runner
from podarki.analysis.storage.database import SCHEMA_VERSION
from podarki.analysis.store import Store
from tests.analysis.dice import Throws, expected_records
from tests.analysis.test_runner import start_and_interrupt
from tests.cli.running import run_in_process

STORES = Path(__file__).parent / "stores"
TWO_SIDES = ("--deck", "A234:HD", "--rule", "sides=2")
UNSOLVABLE = "AD 3D 2D 4D 2H 3H 4H AH"


def write_store(path):
    batch = ("khrest", "batch", "--optimal", "--keep-moves", "--store", path)
    run_in_process(*batch, "-n", 6, "--deck", 8, "--name", "eight")
    run_in_process(*batch, *TWO_SIDES, "--from", "-", "--name", "список", stdin=UNSOLVABLE)
    run_in_process("khrest", "graph", UNSOLVABLE, *TWO_SIDES, "--name", "graph", "--store", path)
    with Store(path) as store:
        start_and_interrupt(store, Throws(seed=5), games=500, jobs=1)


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


if __name__ == "__main__":
    newest = STORES / f"v{SCHEMA_VERSION}.sqlite"
    if newest.exists():
        raise SystemExit(f"{newest.name} is released, and must stay as it is")
    write_store(newest)
