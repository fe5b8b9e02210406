"""Results depend on the thread count alone, and the pool is left as it was found."""

import os
import subprocess
import sys
import textwrap

import numba
import pytest

from phi_run.backends.cpu import threads
from phi_run.conformance.judge.explanation import identical

SPARSE = "inputs: {x: {shape: [900, 700], nnz: 70001, pattern: %s}, y: {shape: [700, 19]}}"
THREADED = {
    "add": ("add", "inputs: {x: {shape: [7, 331, 401]}, y: {shape: [331, 1]}}"),
    "bias": ("add_grad", "inputs: {x: {shape: [1301, 701]}, y: {shape: [701]}}"),
    "outer": ("add_grad", "inputs: {x: {shape: [1301, 1]}, y: {shape: [1, 701]}}"),
    "channels": ("add_grad", "inputs: {x: {shape: [9, 37, 2801]}, y: {shape: [37, 1]}}, outputs: [dy]"),
    "short-rows": ("add_grad", "inputs: {x: {shape: [150001, 6]}, y: {shape: [150001, 1]}}, outputs: [dy]"),
    "everything": ("add_grad", "inputs: {x: {shape: [900001]}, y: {shape: [1]}}"),
    "mv": ("mv", "inputs: {x: {shape: [11, 90001]}}"),
    "tall": ("mv_grad", "inputs: {x: {shape: [70001, 13]}}"),
    "wide": ("mv_grad", "inputs: {x: {shape: [13, 70001]}}"),
    "addmm": ("addmm_csr_dense", SPARSE % "power-law"),
    "addmm-coo": ("addmm_coo_dense_grad", SPARSE % "repeated"),
    "addmm-csr": ("addmm_csr_dense_grad", SPARSE % "long-column"),
    "addmm-batched": ("addmm_coo_dense_grad", "inputs: {x: {shape: [3, 300, 200], nnz: 70001, pattern: shuffled}}"),
    "reshape-coo": ("reshape_coo", "inputs: {x: {shape: [900, 700], nnz: 150001}}, attrs: {shape: [30, 21, -1]}"),
    "reshape-csr": ("reshape_csr", "inputs: {x: {shape: [900, 700], nnz: 150001}}, attrs: {shape: [30, 210, -1]}"),
    "reshape-unsorted": (
        "reshape_csr",
        "inputs: {x: {shape: [900, 700], nnz: 150001, pattern: shuffled}}, attrs: {shape: [2100, -1]}",
    ),
}
PRELUDE = """
import numpy as np
from phi_run.runner import call

dout = np.ones((2048, 512), np.float32)

def right(_=None):
    return bool((call("add_grad", outputs=["dy"], threads=2, x=dout, y=dout[0], dout=dout)[1] == 2048).all())
"""


@pytest.mark.parametrize("name", THREADED)
def test_each_thread_count_is_right_and_repeats_bit_for_bit(bind, name):
    bound = bind(*THREADED[name])
    for count in (1, 2, 3, 7):
        first = bound.run(count)
        assert bound.fault(first) is None
        assert all(identical(first, bound.run(count)) for _ in range(3))
        with threads._pool:
            assert identical(first, bound.run(count))


def test_numbas_thread_count_is_left_alone(bind):
    before = numba.get_num_threads()
    numba.set_num_threads(1)
    try:
        bind(*THREADED["bias"]).run(threads=2)
        assert numba.get_num_threads() == 1
    finally:
        numba.set_num_threads(before)


def test_one_thread_never_starts_the_pool(bind, monkeypatch):
    monkeypatch.setattr(threads, "_team", None)
    bind(*THREADED["bias"]).run(threads=1)


def succeeds(script, **variables):
    command = [sys.executable, "-c", PRELUDE + textwrap.dedent(script)]
    variables = {**os.environ, "NUMBA_NUM_THREADS": "2", **variables}
    done = subprocess.run(command, env=variables, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr


def test_callers_in_several_threads_can_share_the_fallback_pool():
    script = """
        from concurrent.futures import ThreadPoolExecutor
        assert right() and all(ThreadPoolExecutor(4).map(right, range(100)))
    """
    succeeds(script, NUMBA_THREADING_LAYER="workqueue")


def test_a_forked_child_can_call_a_kernel():
    succeeds("""
        import os
        assert right()
        if os.fork() == 0:
            os._exit(not right())
        assert os.wait()[1] == 0
    """)
