"""`judge DIR` says of a kernel's files what `check` says of the kernel."""

from pathlib import Path

import pytest

from . import python_board

AWKWARD = Path(__file__).with_name("awkward.yaml")
# Each kernel of NumPy's, with some high bits of its first output's last element turned over.
BROKEN = """
import functools
import numpy as np
from phi_run.backends import Backend, numpy

backend = Backend("mine")

def broken(kernel):
    @functools.wraps(kernel)
    def run(ctx, **arguments):
        first = made = kernel(ctx, **arguments)
        while first is None or isinstance(first, tuple | list):
            first = next(each for each in first if each is not None)
        values = getattr(first, "values", first)
        if values.size and values.flags.c_contiguous:
            values.reshape(-1).view(np.uint8)[-1] ^= 0x23
        return made
    return run

def register(prototypes):
    for prototype, kernel in numpy.kernels(prototypes):
        backend.kernel(prototype.name, prototype.dtypes)(broken(kernel))

backend.adapter = register
"""
SUBTLE = """
import numpy as np
from phi_run.backends import Backend, Unsupported

backend = Backend("mine")

@backend.kernel("mv", dtypes=["float32"])
def mv(ctx, x, vec):
    if x.shape[0] == 0:
        raise Unsupported("no rows")
    with np.errstate(all="ignore"):
        out = (x.astype(np.float64) * vec).sum(axis=1).astype(np.float32)
        # Only a series has this size, and only exact values show one ulp.
        out += x.shape[0] == 77
        return np.nextafter(out, np.inf) if x.shape[1] > 2 and (x == np.round(x)).all() else out

@backend.kernel("relu", dtypes=["float16"])
def relu(ctx, x):
    return np.where((x < 0) | (x == 1000), np.float16(0), x)
"""


@pytest.fixture
def compared(phi, tmp_path):
    """The results of both ways, once they are seen to agree."""

    def compare(backend, *selection):
        checked = phi("check", "--backend", backend, "--jobs", 0, *selection, rows=True)
        assert (ran := phi("export", *selection, "--out", "calls")).code == 0, ran.err
        python_board.run(tmp_path / "calls", backend)
        judged = phi("judge", "calls", "--name", checked.rows[0]["backend"], rows=True)

        def told(rows):
            rows = (row for row in rows if row.get("cause") != "refused" and not row["case"].startswith("concurrent"))
            rows = (row for row in rows if row["verdict"] != "skip" or row.get("cause") == "declined")
            # In a series, `check` goes on to a call with fewer sizes changed, and shows that one.
            rows = (row | {"mismatch": None} if row["case"].startswith("every") else row for row in rows)
            fields = ("verdict", "cause", "mismatch", "trivial", "worst_ulps")
            return {(r["kernel"], r["case"], r["dtype"]): [r.get(each) for each in fields] for r in rows}

        assert told(judged.rows) == told(checked.rows)
        assert judged.code == checked.code
        return judged.rows

    return compare


def test_right_kernels_on_awkward_arguments(compared):
    rows = compared("cpu:numpy", AWKWARD)
    assert len(rows) == 17 and {row["verdict"] for row in rows} == {"pass"}


def test_wrong_kernels_on_awkward_arguments(compared, write):
    rows = compared(write("mine.py", BROKEN), AWKWARD)
    assert {row["case"] for row in rows if row["verdict"] == "pass"} <= {"empty", "none", "infinite"}


def test_series_second_draws_and_sweeps(compared, write, phi):
    backend, cases = write("mine.py", SUBTLE), ("every-m-n-mxn+n", "shape*", "empty*", "all-values")
    selection = ["--kernel", "mv,relu", "--seed", 3, *(word for case in cases for word in ("--case", case))]
    rows = {(row["kernel"], row["case"]): row for row in compared(backend, *selection, "--dtype", "f32,f16")}
    assert "where m is 77" in rows["mv", "every-m-n-mxn+n"]["message"]
    assert rows["relu", "all-values"]["verdict"] == "fail"
    assert any(name.startswith("shape") and row["verdict"] == "fail" for (_, name), row in rows.items())
    assert any(row["message"] == "no rows" for row in rows.values())

    phi("check", "--backend", backend, "--jobs", 0, *selection, "--write-known-failures", "known.yaml")
    listed = phi("judge", "calls", "--name", "mine", "--known-failures", "known.yaml", rows=True)
    assert {row["verdict"] for row in listed.rows} == {"pass", "skip", "xfail"}


def test_an_expected_error_and_an_allowance(compared, write, mv_backend, tmp_path):
    fault = "if len(x) == 1:\n    raise Unimplemented('no body')\nout[np.abs(out) < 1e-38] = 0"
    cases = """
    kernel: mv
    dtypes: [float32]
    cases:
      - {name: raises, inputs: {x: [[1]]}, expect: {error: unimplemented, message: body}}
      - {name: returns, inputs: {x: [[1], [2]]}, expect: {error: unimplemented}}
      - {name: flushed, inputs: {x: [[1e-40], [1]], vec: [1]}}
    """
    rows = compared(tmp_path / mv_backend(fault), write("cases.yaml", cases), "--allow", "flush-subnormals")
    assert {r["case"]: r["verdict"] for r in rows} == {"raises": "unimplemented", "returns": "fail", "flushed": "pass"}


@pytest.mark.sweep
def test_a_specification_of_ones_own(phi, root, tmp_path):
    own = root / "examples/bias_gelu.py"
    assert phi("export", "--backend", own, "--kernel", "bias_gelu", "--max-elements", 50, "--out", "calls").code == 0
    python_board.run(tmp_path / "calls", own)
    assert phi("judge", "calls", "--backend", own).code == 0
    assert "name the file that specifies it with --backend" in phi("judge", "calls").err


@pytest.mark.sweep
@pytest.mark.parametrize("wrong", [False, True])
@pytest.mark.parametrize(
    "kernel", ["nonzero", "concat_grad", "dropout", "topk", "reshape_csr", "coalesce_coo", "uniform", "adamw"]
)
def test_the_probes_of_awkward_kernels(compared, write, kernel, wrong):
    backend = write("mine.py", BROKEN) if wrong else "cpu:numpy"
    cases = ("--case", "shape*", "--case", "empty*")
    assert len(compared(backend, "--kernel", kernel, "--dtype", "float32", *cases)) > 1
