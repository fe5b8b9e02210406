"""Every command takes lists, index inputs, tensors with dtypes of their own, typed attributes and random outputs."""

import shlex

import ml_dtypes
import numpy as np
import pytest
from typer.testing import CliRunner

from phi_run.backends import Csr
from phi_run.backends.errors import UsageError
from phi_run.runner import call
from phi_run.runner.cli import app

HERE = "--backend cpu:numpy --jobs 0"
X = np.arange(-5.0, 7.0).reshape(3, 4)
IDS = np.array([[2, 0], [0, 1]], np.int32)


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.savez("in.npz", x=X, row=X[:1], ids=IDS, half=X.astype(ml_dtypes.bfloat16), image=X.reshape(1, 1, 3, 4))

    def invoke(line):
        result = CliRunner().invoke(app, shlex.split(line), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.output

    return invoke


@pytest.mark.parametrize(
    ("flags", "outputs", "shown"),
    [
        ("concat --input x[0]=in.npz:x --input x[1]=in.npz:row", "out", "x[1] [1, 4]"),
        (
            "concat_grad --shape x[0]=3x1 --shape x[1]=3x3 --input out_grad=in.npz:x --attr axis_scalar=-1",
            "x_grad",
            "x_grad[1] [3, 3]",
        ),
        ("embedding --input inputx=in.npz:ids --input weight=in.npz:x", "out", "inputx [2, 2] int32"),
        (
            "layer_norm --input x=in.npz:half --input scale=null --input bias=null --attr epsilon=1e-3",
            "out mean variance",
            "mean [3] float32",
        ),
        ("dropout --input x=in.npz:x --attr p=0.25 --attr mode=downgrade_in_infer", "out mask", "mask [3, 4] uint8"),
        (
            "pool2d --input x=in.npz:image --attr kernel_size=2,2 --attr pooling_type=avg --attr ceil_mode=true",
            "out",
            "out [1, 1, 2, 3]",
        ),
        ("relu_csr --input x=in.npz:x", "out", "out [3, 4] csr, nnz 11"),
        ("adamw --attr amsgrad=true --attr multi_precision=true", "", "skip_update absent"),
        ("pool2d", "", "kernel_size=[3, 3]"),
    ],
    ids=lambda text: text.partition(" ")[0],
)
def test_a_run_is_shown_saved_judged_replayed_and_compared(run, flags, outputs, shown):
    assert shown in run(f"kernel {flags} {HERE} --save out.npz --record run.yaml")
    assert "1 pass" in run(f"check run.yaml {HERE} --strict")
    run(f"diff {flags} {HERE} --dtype float32 --dtype float64")
    if outputs:
        assert "verdict: pass" in run(f"judge {flags} " + " ".join(f"--output {o}=out.npz" for o in outputs.split()))


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--input x[1]=in.npz:x", r"x\[0\] must be given"),
        ("--shape x=2 --shape x[0]=2", "both whole and"),
        ("--shape x[one]=2", "unknown input of concat"),
    ],
)
def test_a_list_has_no_gaps(run, flags, words):
    with pytest.raises(UsageError, match=words):
        run(f"kernel concat {flags} {HERE}")


def test_call():
    numpy = {"backend": "cpu:numpy"}
    assert call("concat", x=(X, X[:1]), **numpy).tolist() == [*X.tolist(), X[0].tolist()]
    parts = call("concat_grad", x=[X[:1], X[1:]], out_grad=X, **numpy)
    assert [part.tolist() for part in parts] == [X[:1].tolist(), X[1:].tolist()]
    assert call("embedding", inputx=IDS, weight=X, **numpy).tolist() == X[IDS].tolist()
    _, mean, _ = call("layer_norm", x=X.astype(ml_dtypes.bfloat16), **numpy)
    assert mean.dtype == np.float32 and mean.tolist() == [-3.5, 0.5, 4.5]
    assert call("pool2d", x=X[None, None], kernel_size=[3, 2], strides=(1, 2), **numpy).tolist() == [[[[4, 6]]]]
    out, mask = call("dropout", x=X, p=0.5, **numpy)
    assert out.tolist() == (2 * X * mask).tolist()
    assert call("relu_csr", x=Csr([0, 2], [0, 1], [-1.0, 2.0], (1, 2)), **numpy).values.tolist() == [0, 2]
