"""The shipped `threshold-*` cases stay on both sides of the constants that they are named for, and pass."""

from math import prod

import numpy as np
import pytest

from phi_run.backends.cpu import add, addmm, blocks, grouping, memory, short_rows, sums, threads
from phi_run.backends.cpu.pointers import CACHE_LINE
from phi_run.cases import SHIPPED
from phi_run.conformance.files.case import LARGE
from phi_run.conformance.files.casefile import read_cases
from phi_run.conformance.inputs.suite import built_in_signatures
from phi_run.conformance.judge.records import Verdict
from phi_run.conformance.judge.trial import Settings
from phi_run.runner.workers.executor import Executor, Job

ITEM, INDEX = 4, 8
THREADED = 2 * threads.THREAD_BYTES


def rows(case):
    return case.inputs["x"].shape[0]


def columns(case):
    return case.inputs["x"].shape[1]


def row_bytes(case):
    return ITEM * columns(case)


def dense_bytes(case):
    return ITEM * prod(case.inputs["x"].shape)


def entries(case):
    return case.inputs["x"].nnz


def folds(case):
    return sums.plan_pass(((rows(case), True), (columns(case), False)), np.dtype("f4"), 1).width > columns(case)


def dot_runs(case):
    n = case.inputs["y"].shape[1]
    *_, breadth = addmm._plan(1, entries(case), columns(case), n, np.dtype("f4"), True)[-1]
    return -(-(n - n % 8) // breadth)


#: For each pair of cases: what is measured, and its least value on the far side.
PAIRS = {
    ("add", "stretch"): (rows, blocks.stretch_rows(257 * ITEM) + 1),
    ("add", "stretch-row"): (row_bytes, blocks.STRETCH_BYTES + 1),
    ("add", "threads"): (dense_bytes, THREADED),
    ("add", "fresh"): (lambda case: ITEM * rows(case) * case.inputs["y"].shape[0], memory.FRESH_BYTES),
    ("add_grad", "fuse"): (rows, add.FUSE_EXTENT),
    ("add_grad", "fold-width"): (lambda case: not folds(case), True),
    ("add_grad", "fold-rows"): (folds, True),
    ("add_grad", "sum-rows"): (rows, blocks.SUM_ROWS + 1),
    ("add_grad", "row-sum"): (row_bytes, blocks.ROW_SUM_BYTES + 1),
    ("add_grad", "column-sum"): (row_bytes, blocks.COLUMN_SUM_BYTES + 1),
    ("add_grad", "short-rows"): (rows, short_rows.SHORT_ROWS),
    ("add_grad", "short-width"): (row_bytes, short_rows.SHORT_ROW_BYTES + 1),
    ("add_grad", "threads"): (lambda case: 2 * dense_bytes(case), THREADED),
    ("add_grad", "tasks"): (dense_bytes, THREADED * threads.TASKS_PER_THREAD),
    ("add_grad", "least-rows"): (rows, 2 * blocks.LEAST_ROWS),
    ("mv", "row-sum"): (row_bytes, blocks.ROW_SUM_BYTES + 1),
    ("mv_grad", "sum-rows"): (rows, blocks.SUM_ROWS + 1),
    ("mv_grad", "column-sum"): (row_bytes, blocks.COLUMN_SUM_BYTES + 1),
    ("mv_grad", "threads"): (lambda case: 2 * dense_bytes(case), THREADED),
    ("addmm_csr_dense", "run-entries"): (entries, addmm.RUN_ENTRIES),
    ("addmm_coo_dense_grad", "threads"): (lambda case: CACHE_LINE * (entries(case) + columns(case)), THREADED),
    ("addmm_coo_dense_grad", "slices"): (lambda case: grouping.SORT_BYTES * entries(case), THREADED),
    ("addmm_csr_dense_grad", "run-entries"): (entries, addmm.RUN_ENTRIES),
    ("addmm_csr_dense_grad", "run-columns"): (dot_runs, 2),
    ("addmm_csr_dense_grad", "slice-entries"): (lambda case: entries(case) / columns(case), 2 * grouping.SLICE_ENTRIES),
    ("reshape_coo_grad", "threads"): (lambda case: case.inputs["dout"].nnz * 2 * (2 * INDEX + ITEM), THREADED),
    ("reshape_csr_grad", "threads"): (lambda case: case.inputs["dout"].nnz * 2 * (INDEX + ITEM), THREADED),
}


@pytest.fixture(scope="module")
def cases():
    found = read_cases(SHIPPED / "cpu/thresholds.yaml", built_in_signatures())
    return {(case.kernel, case.name): case for case in found}


@pytest.mark.parametrize(("kernel", "name"), PAIRS)
def test_a_pair_lies_close_on_both_sides(cases, kernel, name):
    measure, first = PAIRS[kernel, name]
    under, over = (cases[kernel, f"threshold-{name}-{side}"] for side in ("under", "over"))
    assert list(under.dtypes) == list(over.dtypes) == ["float32"]
    assert measure(under) < first <= measure(over)
    assert all(prod(over.inputs[each].shape) <= 1.15 * prod(under.inputs[each].shape) for each in under.inputs)


def test_every_case_is_in_a_pair(cases):
    assert set(cases) == {(kernel, f"threshold-{name}-{side}") for kernel, name in PAIRS for side in ("under", "over")}


@pytest.mark.parametrize("kernel", dict.fromkeys(kernel for kernel, _ in PAIRS))
def test_both_sides_are_right(cases, kernel, sweep):
    """Those tagged large take seconds each, and are left to `make sweep`."""
    executor = Executor("cpu:full")
    for case in (case for case in cases.values() if case.kernel == kernel and (sweep or LARGE not in case.tags)):
        row = executor.check(Job(case, "float32", Settings(threads=2))).result
        assert row.verdict is Verdict.PASS, f"{case.name}: {row.message}"
