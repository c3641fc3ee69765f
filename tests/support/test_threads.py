import time
from functools import partial

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from earmark._support.threads import one_blas_thread, pipelined


def threads():
    return min(pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas")


def test_overlapping_users_leave_the_limit_as_they_found_it():
    with threadpool_limits(2):
        first, second = one_blas_thread(), one_blas_thread()
        first.__enter__(), second.__enter__()
        first.__exit__(None, None, None)
        assert threads() == 1
        second.__exit__(None, None, None)
        assert threads() == 2


@pytest.mark.parametrize("count", [1, 2, 8])
def test_each_stage_sees_the_items_in_order_and_one_at_a_time(count):
    pauses, seen = np.random.default_rng(0).exponential(2e-4, (3, 60)), [[], [], []]

    def stage(number, item):
        seen[number].append(item)
        time.sleep(pauses[number, item])
        seen[number].append(item)
        return item

    assert list(pipelined(range(60), [partial(stage, each) for each in range(3)], count)) == list(range(60))
    assert seen == [sorted(2 * list(range(60)))] * 3


def test_the_items_before_a_failure_still_come():
    results = pipelined([4, 2, 0, 1, 1, 1], [lambda item: 4 // item, str], 3)
    assert [next(results), next(results)] == ["1", "2"]
    with pytest.raises(ZeroDivisionError):
        next(results)
