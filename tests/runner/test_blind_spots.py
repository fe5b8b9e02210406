"""What once passed unseen: memory that the harness did not allocate, large cases, and dtypes that it cannot judge."""

import ctypes

import numpy as np
import pytest

from phi_run.backends import Backend
from phi_run.conformance.files.case import Case, Generated
from phi_run.conformance.judge.trial import Settings, Trial
from phi_run.conformance.kernels import SPECS
from phi_run.reports.findings import message


def fault(function, **case):
    backend = Backend("mine")
    backend.kernel("relu", ["float32"])(function)
    case = Case("relu", "mine", {"x": Generated((301,))}, **case)
    finding = Trial(backend, SPECS["relu"], case, "float32", Settings()).run().finding
    return message(finding) if finding else ""


def write_past(array):
    """One element, which malloc's rounding leaves room for."""
    ctypes.memset(array.ctypes.data + array.nbytes, 0, 4)


def resized(count, dtype):
    array = np.empty(5, dtype)
    array.resize(count, refcheck=False)
    return array


@pytest.mark.parametrize("allocate", [np.empty, np.zeros, resized, lambda n, dtype: np.ones((1, n), dtype)[0]])
@pytest.mark.parametrize("wrong", [False, True])
def test_a_write_past_an_output_from_numpy_is_found(allocate, wrong):
    def relu(ctx, x):
        out = np.maximum(x, 0, out=allocate(x.size, x.dtype))
        if wrong:
            write_past(out)
        return out

    found = fault(relu)
    assert "4 bytes past" in found if wrong else not found


@pytest.fixture
def all_large(monkeypatch):
    for module in ("execute.subject", "judge.trial"):
        monkeypatch.setattr(f"phi_run.conformance.{module}.LEAN_BYTES", 100)


@pytest.mark.parametrize(
    ("damage", "words"), [(write_past, "past"), (lambda x: x.fill(0), "modified"), (lambda x: None, "")]
)
def test_a_large_cases_inputs_are_watched(all_large, damage, words):
    def relu(ctx, x):
        out = np.maximum(x, 0, out=ctx.empty(x.shape, x.dtype))
        damage(x)
        return out

    found = fault(relu)
    assert words in found and bool(found) == bool(words)


def test_a_large_case_is_repeated_as_often_as_it_asks(all_large):
    calls = []

    def relu(ctx, x):
        calls.append(None)
        return np.maximum(x, len(calls) == 3, out=ctx.empty(x.shape, x.dtype))

    assert "out[" in fault(relu, repeat=3)


def test_a_case_that_does_not_fit_leaves_no_verdict_unless_it_is_listed(phi, write, mv_backend):
    huge = "{name: huge, inputs: {x: {shape: [1, 16000000000]}}}"
    write("c.yaml", f"kernel: mv\ndtypes: [float32]\ncases: [{{name: small}}, {huge}]")
    # So that it is too large for any machine.
    starved = "import phi_run.conformance.inputs.footprint as footprint; footprint.free_bytes = lambda: 1 << 30"
    write("starved.py", f"{starved}\nfrom {mv_backend()[:-3]} import backend")
    words = ("check", "c.yaml", "--backend", "starved.py", "--jobs", 1)
    ran = phi(*words)
    assert ran.code == 2 and "did not fit in memory" in ran.out + ran.err
    assert phi(*words, "--known-failures", write("k.yaml", "- {case: huge, skip: true, reason: large}")).code == 0


def test_a_dtype_that_cannot_be_judged_is_named(phi, mv_backend, mv_cases):
    ran = phi("check", mv_cases(2), "--backend", mv_backend(dtypes=("float32", "bool")), "--jobs", 1)
    assert "no specification has the dtype: mv in bool on mine" in ran.out
