from pathlib import Path

import numpy as np
import pytest

from phi_run.backends.discovery import load_backend
from phi_run.backends.errors import InvalidArgument, UsageError
from phi_run.conformance.execute.loading import describe, specs_for

SOURCE = Path(__file__).with_name("released_specs.py")
CHECK = ("check", "--kernel", "spmm_grad,refold*,shift_grad", "--dtype", "float32", "--jobs", 1, "--backend")


def edited(write, old, new):
    assert old in SOURCE.read_text()
    return write("edited.py", SOURCE.read_text().replace(old, new).encode())


def test_a_right_backend_passes(phi, sweep):
    ran = phi(*CHECK, SOURCE, "--strict", *["--shard", "1/3"] * (not sweep), rows=True)
    assert ran.code == 0, ran.out + ran.err
    assert {row["kernel"] for row in ran.rows} == {"spmm_grad", "refold", "refold_grad", "shift_grad"}


def test_a_spec_can_be_asked_directly():
    spec = next(each for each in load_backend(str(SOURCE)).specs if each.name == "shift_grad")
    arguments = {"bias": np.ones(3), "dout": np.ones((2, 3))}
    assert spec.signature.input_names == ("bias", "dout") and spec.validate(arguments) == {"dbias": (3,)}
    assert spec.expected(arguments)["dbias"].longest == 2
    with pytest.raises(InvalidArgument):
        spec.validate(arguments | {"bias": np.ones(2)})


def test_a_kernel_that_ignores_a_bool_fails(phi, write):
    path = edited(write, "x.reshape(shape) * factor(**attrs)", "x.reshape(shape) * factor(**attrs | {'negate': False})")
    ran = phi("check", "--backend", path, "--case", "*negate=True*", rows=True)
    assert ran.code == 1 and {row["kernel"] for row in ran.rows if row["verdict"] == "fail"} == {"refold"}


@pytest.mark.parametrize(
    ("kernel", "old", "new"),
    [
        ("spmm_grad", "Rows(dout, x.indices[0]), alpha, shape=y.shape", "Rows(dout, x.indices[0]), 2.0, shape=y.shape"),
        ("refold_grad", "terms(dout.reshape(x.shape),", "terms(dout.T.reshape(x.shape),"),
        ("shift_grad", "terms(dout, shape=bias.shape)", "terms(dout, 2.0, shape=bias.shape)"),
    ],
)
def test_a_wrong_gradient_is_refused(write, kernel, old, new):
    backend = load_backend(str(edited(write, old, new)))
    with pytest.raises(UsageError, match=f"{kernel} fails its gradient check"):
        describe(backend, specs_for(backend))
