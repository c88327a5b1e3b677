import time

import pytest

from podarki.solvers.budget import Budget
from podarki.solvers.parallel import map_in_order, run_in_order
from podarki.solvers.records import record


def progress(done):
    return record("working", done=done)


def unevenly(worker, task):
    time.sleep(task % 3 / 1000)
    return None if task == 20 else task


@pytest.mark.parametrize("threads", [1, 2, 7])
def test_results_keep_their_order_and_end_at_the_first_given_up(threads):
    assert map_in_order(unevenly, range(99), range(threads), Budget(), progress) == [*range(20)]


@pytest.mark.parametrize("threads", [1, 2, 7])
def test_enough_comes_at_the_same_result_on_any_threads(threads):
    seen = []

    def collect(result):
        seen.append(result)
        return result == 9

    run_in_order(unevenly, range(10**9), range(threads), collect, Budget(), progress)
    assert seen == [*range(10)]
