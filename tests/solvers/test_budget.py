import time

from podarki.solvers.budget import Budget, all_cores, thread_count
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


def test_the_threads_are_capped_by_the_cores(monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    assert [all_cores(), *map(thread_count, (None, 1, 2, 1024))] == [1, 1, 1, 2, 2]
