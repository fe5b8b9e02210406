"""A failure in a call of the design says what it depends on."""

import pytest

BACKEND = """
import numpy as np
from phi_run.backends import Backend
from phi_run.backends.numpy import kernels
from phi_run.conformance.kernels import SPECS

right, backend = next(kernels({{"{kernel}": SPECS["{kernel}"].prototype}}))[1], Backend("mine")

@backend.kernel("{kernel}", {dtypes})
def kernel(ctx, **arguments):
    out = right(ctx, **arguments)
    if eval("{condition}", arguments):
        out[...] = 7
    return out
"""
HALF = ["float32", "bfloat16"]


def conditions(phi, write, kernel, condition, dtypes=("float32",), *words):
    write("mine.py", BACKEND.format(kernel=kernel, condition=condition, dtypes=list(dtypes)))
    ran = phi("check", "--backend", "mine.py", "--kernel", kernel, "--jobs", 0, *words, rows=True)
    assert ran.code == 1
    said = {row["message"].partition("; fails when ")[2] for row in ran.rows if row["verdict"] == "fail"} - {""}
    assert len(said) <= 1 and all(each in " ".join(ran.out.split()) for each in said)
    return next(iter(said), "").partition("; it still fails")[0]


@pytest.mark.parametrize(
    ("kernel", "condition", "dtypes", "words"),
    [
        ("relu", "x.itemsize == 2 and x.size > 65536", HALF, "dtype is bfloat16 and x has more than 65,536 elements"),
        (
            "mv",
            "len(x) > 200 and x.shape[1] % 8 == 0 < x.shape[1]",
            ["float32"],
            "x.shape[0] is more than 200 and x.shape[1] is a multiple of 8",
        ),
        pytest.param(
            "softmax",
            "x.itemsize == 2 and x.ndim >= 4",
            HALF,
            "dtype is bfloat16 and x has rank 4 or more",
            marks=pytest.mark.sweep,
        ),
        pytest.param(
            "cumsum",
            "reverse and x.ndim and x.shape[axis] > 300",
            ["float32"],
            "reverse is True and x.shape[axis] is more than 300",
            marks=pytest.mark.sweep,
        ),
    ],
)
def test_the_conditions_are_said(phi, write, kernel, condition, dtypes, words):
    assert conditions(phi, write, kernel, condition, dtypes).removesuffix("; passes otherwise") == words


def test_one_case_alone_gets_them_too(phi, write):
    said = conditions(phi, write, "mv", "len(x) > 3000", ["float32"], "--case", "tail-4097x*")
    assert said == "x.shape[0] is more than 3,000; passes otherwise"


def test_two_faults_are_not_called_one(phi, write):
    said = conditions(phi, write, "mv", "len(x) > 3000 or x.shape[1] > 3000")
    assert "more than 3,000" in said and "passes otherwise" not in said


def test_a_fault_of_every_call_has_no_conditions(phi, write):
    assert conditions(phi, write, "mv", "True") == ""
