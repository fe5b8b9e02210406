"""The shipped `threshold-*` cases stay on both sides of the constants that they are named for, and pass."""

from math import prod

import pytest

from phi_run.backends.cpu import blocks, grouping, memory, short_rows, threads
from phi_run.cases import SHIPPED
from phi_run.conformance.files.case import LARGE
from phi_run.conformance.files.casefile import read_cases
from phi_run.conformance.inputs.suite import built_in_signatures
from phi_run.conformance.judge.records import Verdict
from phi_run.conformance.judge.trial import Settings
from phi_run.runner.workers.executor import Executor, Job

ITEM = 4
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


#: For each pair of cases: what is measured, and its least value on the far side.
PAIRS = {
    ("add", "fresh"): (lambda case: ITEM * rows(case) * case.inputs["y"].shape[0], memory.FRESH_BYTES),
    ("add_grad", "row-sum"): (row_bytes, blocks.ROW_SUM_BYTES + 1),
    ("add_grad", "short-width"): (row_bytes, short_rows.SHORT_ROW_BYTES + 1),
    ("add_grad", "tasks"): (dense_bytes, THREADED * threads.TASKS_PER_THREAD),
    ("addmm_coo_dense_grad", "slices"): (lambda case: grouping.SORT_BYTES * entries(case), THREADED),
    ("addmm_csr_dense_grad", "slice-entries"): (lambda case: entries(case) / columns(case), 2 * grouping.SLICE_ENTRIES),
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
