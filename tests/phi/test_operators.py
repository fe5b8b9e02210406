"""Files of custom operators."""

from pathlib import Path

import pytest

RELU = Path(__file__).parents[2] / "examples/custom_op/relu_op.cc"
PRODUCT = Path(__file__).with_name("operators.cu")
OWN = """
from phi_run.conformance.language import *


@kernel("... -> ...", REAL)
def my_relu(x: Value) -> Value:
    \"\"\"Not what the operator computes.\"\"\"
    return x * x
"""


def test_an_operator_and_its_gradient_are_judged_in_the_dtypes_that_they_have(phi):
    ran = phi("check", "--backend", f"{RELU}:my_relu=relu", "--case", "shape-*", "--case", "empty-*", rows=True)
    verdicts = {(row["kernel"], row["dtype"], row["verdict"]) for row in ran.rows}
    assert ran.code == 0 and "my_relu is judged as relu, with X as x, Out as out" in ran.out, ran.out + ran.err
    assert {("relu_grad", "float64", "pass"), ("relu", "float32", "pass"), ("relu", "float16", "skip")} < verdicts
    assert ("relu", "float32", "skip") not in verdicts and ("relu_grad", "float32", "skip") not in verdicts


def test_an_operator_is_judged_by_the_users_specification_of_its_name(phi, write):
    ran = phi("check", "--backend", f"{RELU}+{write('own.py', OWN)}", "--dtype", "float32", "--case", "shape-*")
    assert ran.code == 1 and "FAIL my_relu on relu_op.cc" in ran.out, ran.err


@pytest.mark.parametrize(
    ("suffix", "words"),
    [("", "relu_op.cc:my_relu=KERNEL"), (":my_relu=mv", "my_relu(X; ) -> (Out) does not fit mv(x, vec; ) -> (out)")],
)
def test_an_operator_that_fits_no_specification_says_what_to_do(phi, suffix, words):
    ran = phi("check", "--backend", f"{RELU}{suffix}")
    assert ran.code == 2 and words in " ".join(ran.err.split())


@pytest.mark.sweep
def test_an_operator_for_a_gpu(cuda_extra, phi, mv_cases, write):
    gradient = write(
        "grad.yaml", "kernel: mv_grad\ndtypes: [float32]\ncases: [{name: both, inputs: {x: {shape: [4, 3]}}}]"
    )
    ran = phi("check", mv_cases(2, 3), gradient, "--backend", f"{PRODUCT}:sim,product=mv,mode=3", rows=True)
    found = {row["case"]: (row["verdict"], row["message"]) for row in ran.rows}
    assert found["rows-3"] == found["both"] == ("pass", ""), ran.out + ran.err
    assert "operators.cu:8, block (0, 0, 0), thread (0, 0, 0): it reads out where it was never" in found["rows-2"][1]
