import math
import time

import pytest

from podarki.solvers import budget
from podarki.solvers.budget import Budget, all_cores, cpu_quota, thread_count
from podarki.solvers.records import record


def test_a_stop_reaches_every_descendant():
    whole = Budget()
    grandchild = whole.child().child()
    assert (grandchild.stopped, grandchild.reason) == (False, None)
    whole.stop()
    for part in grandchild, whole.child():
        assert (part.flag[0], part.reason) == (1, record("interrupted"))


def test_a_child_ends_alone():
    whole = Budget()
    part = whole.child(seconds=0)
    assert part.spent()
    assert part.reason == record("time-limit", seconds=0)
    assert not whole.spent()


def test_a_watched_child_ends_by_its_parents_clock():
    part = Budget(seconds=0.01).child(seconds=3600)

    def wait():
        while not part.stopped:
            time.sleep(0.001)

    part.watch([wait])
    assert part.reason == record("time-limit", seconds=0.01)


def test_a_child_has_no_more_nodes_than_its_parent():
    whole = Budget(nodes=10, memory_mb=64)
    assert [whole.child(nodes=n).nodes for n in (None, 5, 50)] == [10, 5, 10]
    assert (whole.child().memory_mb, Budget().child().nodes) == (64, None)


@pytest.mark.parametrize(
    ("groups", "files", "quota"),
    [
        ("0::/", {"cpu.max": "150000 100000"}, 1.5),
        ("0::/", {"cpu.max": "max 100000"}, math.inf),
        ("0::/a/b", {"a/cpu.max": "50000 100000", "a/b/cpu.max": "400000 100000"}, 0.5),
        ("3:cpu:/docker/1", {"cpu/cpu.cfs_quota_us": "300", "cpu/cpu.cfs_period_us": "100"}, 3),
        ("3:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100"}, math.inf),
        ("", {}, math.inf),
    ],
)
def test_a_containers_cpu_quota(tmp_path, groups, files, quota):
    texts = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in {**texts, "proc/self/cgroup": groups}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert cpu_quota(tmp_path) == quota


def test_the_threads_are_capped_by_the_quota(monkeypatch):
    monkeypatch.setattr(budget, "cpu_quota", lambda: 0.5)
    assert [all_cores(), *map(thread_count, (None, 1, 2, 1024))] == [1, 1, 1, 2, 2]
