"""The shipped `threshold-*` cases stay on both sides of the constants that they are named for."""

import re
from math import prod
from pathlib import Path

import numpy as np
import pytest

from phi_run.backends import cpu
from phi_run.backends.cpu import add, addmm, blocks, grouping, memory, short_rows, sums, threads
from phi_run.backends.cpu.pointers import CACHE_LINE
from phi_run.cases import SHIPPED
from phi_run.conformance.files.casefile import case_files, read_cases
from phi_run.conformance.kernels import SPECS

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
#: Constants that a pair meets through the plan that it measures.
THROUGH_PLANS = {"FOLD_BYTES", "FOLD_ROWS", "RUN_COLUMNS"}
#: Met by the generated tails, or of no effect on which code runs.
NOT_THRESHOLDS = {"VECTOR_BYTES", "STREAMS", "CACHE_LINE", "HUGE_PAGE", "PREFETCH_BYTES", "LOOKAHEAD"}
#: Out of a case's reach on two threads, and met in test_paths.py.
OUT_OF_REACH = {"NARROW_SLOTS", "LEAST_COLUMNS"}


@pytest.fixture(scope="module")
def cases():
    signatures = {name: spec.signature for name, spec in SPECS.items()}
    found = (case for path in case_files(sorted(SHIPPED.glob("*.yaml"))) for case in read_cases(path, signatures))
    return {(case.kernel, case.name): case for case in found if case.name.startswith("threshold-")}


@pytest.mark.parametrize(("kernel", "name"), PAIRS)
def test_a_pair_lies_close_on_both_sides(cases, kernel, name):
    measure, first = PAIRS[kernel, name]
    under, over = (cases[kernel, f"threshold-{name}-{side}"] for side in ("under", "over"))
    assert list(under.dtypes) == list(over.dtypes) == ["float32"]
    assert measure(under) < first <= measure(over)
    assert all(prod(over.inputs[each].shape) <= 1.15 * prod(under.inputs[each].shape) for each in under.inputs)


def test_every_case_is_in_a_pair(cases):
    assert set(cases) == {(kernel, f"threshold-{name}-{side}") for kernel, name in PAIRS for side in ("under", "over")}


def test_every_constant_is_accounted_for():
    sources = "".join(path.read_text() for path in Path(cpu.__file__).parent.glob("*.py"))
    constants = set(re.findall(r"(?m)^([A-Z][A-Z_]+) = \(?\d", sources))
    paired = set(re.findall(r"\.([A-Z][A-Z_]+)\b", Path(__file__).read_text()))
    assert constants == paired | THROUGH_PLANS | NOT_THRESHOLDS | OUT_OF_REACH
