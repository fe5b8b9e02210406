"""A training step's trace is whole, and says what was wrong in it."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from phi_run.backends.native.cache import built
from phi_run.backends.phi.toolchain import kernel_command

WRONG = Path(__file__).with_name("wrong.cc")
#: Paddle's log gives a sparse kernel the name of its API.
SPARSE = {"to_sparse_coo": "dense_to_coo", "to_dense": "coo_to_dense", "relu": "relu_coo"}
SPARSE |= {f"{api}_grad": f"{kernel}_grad" for api, kernel in SPARSE.items()} | {"to_sparse_coo_grad": "coo_to_dense"}
ATTRS = {
    "transformer": {
        "adamw": {"beta1": 0.75, "coeff": 0.125},
        "dropout_grad": {"p": 0.25, "mode": "upscale_in_train"},
        "layer_norm_grad": {"epsilon": 1e-3, "begin_norm_axis": 2},
        "embedding_grad": {"padding_idx": 2},
        "cross_entropy_with_softmax_grad": {"ignore_index": 5},
    },
    "graph": {"send_u_recv_grad": {"reduce_op": "MEAN"}, "leaky_relu_grad": {"alpha": 0.25}, "adam": {"epsilon": 1e-6}},
    "resnet": {
        "momentum": {"mu": 0.85, "use_nesterov": True, "regularization_coeff": 1e-3},
        "conv2d_grad": {"strides": [2, 2], "paddings": [3, 3]},
    },
}


def logged(script):
    """The kernels in Paddle's own log, and what the script printed."""
    done = subprocess.run([sys.executable, script], env=os.environ | {"GLOG_v": "6"}, capture_output=True, text=True)
    sparse = re.findall(r"\] (\w+) api sparse kernel key", done.stderr)
    dense = re.findall(r"\] (\w+?)_? API kernel key", done.stderr)
    return {*dense, *map(SPARSE.get, sparse)}, done.stdout


@pytest.mark.parametrize("name", ["transformer", "graph", pytest.param("resnet", marks=pytest.mark.sweep)])
def test_a_step_is_traced_whole_and_passes(name, phi, models, cases, root):
    kernels, printed = logged(models / f"{name}.py")
    ran = phi("trace", models / f"{name}.py", "--out", "step.yaml", "--values")
    assert ran.code == 0 and printed.startswith("loss") and printed in ran.out
    found = cases()
    assert len(kernels) > 20 and kernels == set(found)
    for kernel, attrs in ATTRS[name].items():
        assert any(attrs.items() <= case["attrs"].items() for case in found[kernel]), kernel
    judged = phi("judge", "step.yaml", rows=True)
    assert judged.code == 0 and {row["verdict"] for row in judged.rows} == {"pass"}
    known = root / "known-failures/phi.yaml"
    checked = phi("check", "step.yaml", "--backend", "cpu:numpy", "--backend", "phi", "--known-failures", known)
    assert checked.code == 0, checked.out


@pytest.mark.sweep
def test_a_wrong_kernel_is_named_and_no_other(phi, models):
    assert phi("trace", models / "transformer.py", "--out", "step.yaml", "--values", "--load", WRONG).code == 0
    first, every = (phi("judge", "step.yaml", *flags, rows=True) for flags in ([], ["--keep-going"]))
    for ran in (first, every):
        assert ran.code == 1 and [row["kernel"] for row in ran.rows if row["verdict"] != "pass"] == ["gelu_grad"]
    assert len(first.rows) < len(every.rows) and "(and 1 more)" in every.out
    number = re.search(r"first wrong call: launch (\d+), gelu_grad", first.out)[1]
    assert f"phi-run judge step.yaml --launch {number}" in first.out
    assert [phi("judge", "step.yaml", "--launch", int(number) + step).code for step in (-1, 0)] == [0, 1]


@pytest.mark.parametrize("loader", ["ctypes.CDLL", "paddle.base.core.load_op_meta_info_and_register_op"])
def test_a_kernel_that_the_script_loads_is_seen_at_its_first_launch(loader, phi, write):
    script = f"""
    import ctypes, paddle
    x = paddle.linspace(-2, 2, 9)
    x.stop_gradient = False
    y, up = paddle.nn.functional.gelu(x), paddle.ones([9])
    {loader}({str(built(kernel_command(WRONG, ())))!r})
    paddle._C_ops.gelu_grad(x, up, False)
    """
    assert phi("trace", write("late.py", script), "--out", "step.yaml", "--values").code == 0
    assert re.search(r"first wrong call: launch \d+, gelu_grad", phi("judge", "step.yaml").out)


def test_a_static_program_is_traced(phi, write, cases):
    script = """
    import paddle

    @paddle.jit.to_static(full_graph=True, backend=None)
    def f(x):
        return (x * 2.5).reshape([3, 2]).sum(1)

    f(paddle.ones([2, 3]))
    """
    assert phi("trace", write("static.py", script), "--out", "step.yaml").code == 0
    assert cases()["scale"][0]["attrs"]["scale"] == 2.5 and cases()["sum"][0]["attrs"]["dims"] == [1]
