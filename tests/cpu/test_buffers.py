"""The pool of large outputs."""

import numpy as np
import pytest

from phi_run.backends.cpu.buffers import LEAST_BYTES, Pool
from phi_run.runner import call


def test_a_block_that_was_let_go_is_used_again():
    pool = Pool()
    for _ in range(20):
        pool.empty(LEAST_BYTES, np.uint8)
    assert LEAST_BYTES <= pool.nbytes < 2 * LEAST_BYTES


@pytest.mark.parametrize(
    "hold", [lambda a: a, lambda a: a[3:9], lambda a: a.view(np.int8)[::-1], memoryview, np.from_dlpack]
)
def test_a_block_that_is_held_in_any_way_is_not(hold):
    pool = Pool()
    first = pool.empty(LEAST_BYTES, np.uint8)
    first[:] = 1
    held = hold(first)
    del first
    for _ in range(3):
        pool.empty(LEAST_BYTES, np.uint8)[:] = 2
    assert (np.asarray(held) == 1).all()


def test_the_pool_keeps_no_more_than_its_bound():
    pool = Pool(8 * LEAST_BYTES)
    held = [pool.empty(LEAST_BYTES * (1 + at % 5), np.uint8) for at in range(20)]
    assert pool.nbytes <= 8 * LEAST_BYTES < sum(each.nbytes for each in held)


def test_the_results_of_earlier_calls_stay():
    results = [call("relu", x=np.full(LEAST_BYTES, value, np.float32)) for value in range(4)]
    assert [set(np.unique(each)) for each in results] == [{0}, {1}, {2}, {3}]
