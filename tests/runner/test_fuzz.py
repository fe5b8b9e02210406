import importlib
import math
import random

import pytest

from phi_run.conformance.claims.findings import Cause
from phi_run.conformance.inputs.suite import built_in_signatures
from phi_run.conformance.judge.records import Result, Verdict
from phi_run.runner.check import search


def searching(kernel, wrong, cause=Cause.VALUES):
    """A search of a backend that fails where `wrong` holds of the inputs' sources."""

    def execute(case):
        verdict = Verdict.FAIL if wrong(**case.inputs) else Verdict.PASS
        return Result(kernel, case.name, "b", "float32", verdict, "no good", cause if verdict.breaks else None)

    return search.Search(built_in_signatures()[kernel], ["float32"], {}, execute)


@pytest.mark.parametrize(
    ("kernel", "wrong", "shape", "nnz"),
    [
        ("mv", lambda x, vec: x.shape[0] % 48 == 47 and x.shape[1], (47, 1), None),
        ("mv", lambda x, vec: x.shape[0] > 5000, (5001, 0), None),
        ("mv", lambda x, vec: x.shape[0] == x.shape[1] > 2, (3, 3), None),
        ("empty_like_csr", lambda x: x.nnz % 7 == 5 and len(x.shape) == 2 and x.shape[0] > 4, (5, 1), 5),
    ],
)
def test_shrinking_reaches_the_smallest_case(kernel, wrong, shape, nnz):
    case, _ = searching(kernel, wrong).turn(1, 2000, math.inf, math.inf)
    assert (case.inputs["x"].shape, case.inputs["x"].nnz) == (shape, nnz)


def test_a_search_that_could_not_run_says_why():
    refused = searching("mv", lambda x, vec: True, Cause.BAD_CASE)
    assert refused.turn(0, 1, math.inf, 1) is None and refused.problem == "it drew no valid case: no good"


def test_a_seed_gives_the_same_cases_whatever_else_is_loaded(tmp_path, monkeypatch):
    def drawn(seed):
        cases = []
        searching("mv", lambda x, vec: cases.append((x, vec))).turn(seed, 50, math.inf, math.inf)
        return cases

    first = drawn(3)
    # A property-based library mixes the constants of the loaded modules into its draws.
    (tmp_path / "constants.py").write_text(f"SIZES = {list(range(700, 900))}")
    monkeypatch.syspath_prepend(tmp_path)
    importlib.import_module("constants")
    random.seed(99)
    assert drawn(3) == first != drawn(4) and len(first) == 50


@pytest.mark.parametrize(
    ("effect", "verdict"), [("out[-1] += 1", "fail"), pytest.param("os.abort()", "crash", marks=pytest.mark.sweep)]
)
def test_a_failure_is_shrunk_to_a_short_file_that_check_replays(phi, mv_backend, tmp_path, effect, verdict):
    backend = mv_backend(f"if len(x) > 1024: {effect}")
    assert phi("fuzz", "--backend", backend, "--cases", 120, "--out", "found").code == 1
    [path] = (tmp_path / "found").iterdir()
    assert len(path.read_text().splitlines()) < 30
    replayed = phi("check", "found", "--backend", backend, rows=True)
    assert [row["verdict"] for row in replayed.rows] == [verdict]
    assert phi("check", "found", "--backend", mv_backend()).code == 0


def test_a_right_backend_leaves_no_file(phi, mv_backend, tmp_path):
    ran = phi("fuzz", "--backend", mv_backend(), "--cases", 70)
    assert ran.code == 0 and ran.out.startswith("Tried 70 cases")
    assert [path.name for path in tmp_path.iterdir()] == ["mine.py"]


def test_a_skip_keeps_its_reason(phi, mv_backend):
    ran = phi("fuzz", "--backend", mv_backend("if len(x) % 2: raise Unsupported('odd heights')"), "--cases", 30)
    assert "skip on mine: odd heights" in ran.out


def test_a_dtype_that_was_never_drawn_is_a_skip(phi, mv_backend):
    ran = phi("fuzz", "--backend", mv_backend(dtypes=("float32", "float64")), "--cases", 1, rows=True)
    assert {row["dtype"]: row["verdict"] for row in ran.rows} == {"float32": "pass", "float64": "skip"}


def test_a_timed_search_ends_with_a_row_for_every_dtype(phi):
    ran = phi("fuzz", "mv", "--backend", "cpu:numpy", "--seconds", 0.5, rows=True)
    assert {row["dtype"] for row in ran.rows} == {"float16", "bfloat16", "float32", "float64"}
    assert {row["verdict"] for row in ran.rows} <= {"pass", "skip"}


def test_every_row_of_a_simulated_backend_says_so(phi, cuda_extra):
    ran = phi("fuzz", "mv", "--backend", "cuda:sim", "--cases", 1, rows=True)
    assert {(row["verdict"], row.get("simulated")) for row in ran.rows} == {("pass", True), ("skip", True)}
