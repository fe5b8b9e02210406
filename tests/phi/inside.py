"""The shim, on each kind of argument. test_registry.py runs this in a process of its own, since it imports Paddle."""

from dataclasses import replace

import numpy as np
import pytest

from phi_run.backends import Backend, Context, Coo, Csr, InvalidArgument, Unsupported
from phi_run.backends.device import HOST
from phi_run.backends.paddle.registry import registered_dtypes
from phi_run.backends.phi import load
from phi_run.backends.phi.adapter import bindings, register
from phi_run.backends.phi.registry import stock_table
from phi_run.backends.prototype import Attr, Input, Kind, Output, Prototype
from phi_run.backends.tensors import Layout
from phi_run.conformance.execute.subject import invoke
from phi_run.conformance.inputs.suite import built_in_signatures

from .declarations import disagreement

X = np.float32([[1, 2, 3], [5, 7, 12]])
REGISTERED = registered_dtypes(built_in_signatures(), "cpu")
KINDS = {bool: Kind.BOOL, int: Kind.INT, float: Kind.FLOAT, str: Kind.STRING, list: Kind.INTS}


@pytest.fixture(scope="module", autouse=True)
def _loaded():
    load("")


def run(name, inputs, attrs, outputs, dtype="float32", absent=(), wanted=None):
    """`attrs` has a value, or a kind and a value. `outputs` has each Output's shape and dtype, or None for none."""
    attrs = {key: value if isinstance(value, tuple) else (KINDS[type(value)], value) for key, value in attrs.items()}
    layouts = {Coo: Layout.COO, Csr: Layout.CSR}
    declared = tuple(
        Input(key, layouts.get(type(value), Layout.DENSE), value is None or key in absent, listed=type(value) is list)
        for key, value in inputs.items()
    )
    kinds = {key: Attr(kind) for key, (kind, _) in attrs.items()}
    backend, prototype = Backend("test"), Prototype(name, "", declared, kinds, tuple(outputs), (dtype,), ())
    register(backend, bindings(stock_table(), prototype, HOST, ["CPU"])[dtype])
    shapes = {output.name: form and form[0] for output, form in outputs.items()}
    dtypes = {output.name: np.dtype(form[1]) for output, form in outputs.items() if form}
    ctx = Context(shapes, wanted or list(dtypes), np.empty, 1, dtypes)
    return invoke(backend.kernels[name, dtype], ctx, inputs | {key: value for key, (_, value) in attrs.items()}, HOST)


@pytest.mark.parametrize("signature", built_in_signatures().values(), ids=built_in_signatures())
def test_a_signature_is_the_registrys(signature):
    found = bindings(stock_table(), signature, HOST, ["CPU"])
    if signature.name not in REGISTERED and not found:
        assert disagreement(signature) is None
        return
    # A few dtypes have only a kernel that makes a strided view, which is never called.
    assert found and set(found) <= set(signature.native) == set(REGISTERED.get(signature.name, found))
    for binding in found.values():
        assert [each.disagreement(signature) for each in binding.registrations] == [None] * len(binding.registrations)
        assert len(binding.registrations[-1].attrs) == sum(not each.implicit for each in signature.attrs.values())


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"inputs": (Input("x"), Input("y"))}, "it has 3 inputs, not 2"),
        ({"inputs": (Input("x", Layout.COO), Input("y"), Input("dout"))}, "its x is a phi::DenseTensor, not a Sparse"),
        ({"inputs": (Input("x"), Input("y", optional=True), Input("dout"))}, "not an optional DenseTensor"),
        ({"attrs": {"axis": Attr(Kind.FLOAT)}}, "its axis is of type int, not float"),
        ({"outputs": (Output("dx", listed=True), Output("dy"))}, "not a vector of DenseTensor"),
    ],
)
def test_a_wrong_signature_is_not(change, reason):
    kernel = stock_table().find("add_grad", ["CPU"])["float32"]
    assert reason in kernel.disagreement(replace(built_in_signatures()["add_grad"], **change))


@pytest.mark.parametrize("name", ["rms_norm", "rms_norm_grad"])
def test_nor_is_a_wrong_one_of_a_kernel_that_only_a_gpu_has(name):
    right = built_in_signatures()[name]
    assert disagreement(replace(right, inputs=right.inputs[::-1]))
    assert disagreement(replace(right, attrs={**right.attrs, "epsilon": Attr(Kind.FLOAT)}))
    assert disagreement(replace(right, outputs=right.outputs[:1]))
    assert "declares no" in disagreement(replace(right, name="no_such_kernel"))


def test_optional_inputs_and_a_subset_of_the_outputs():
    inputs, attrs = {"x": X, "scale": None, "bias": np.float32([10, 20, 30])}, {"epsilon": 0.0, "begin_norm_axis": 1}
    outputs = {Output("out"): (X.shape, "f4")} | {Output(n, optional=False): ((2,), "f4") for n in ("mean", "variance")}
    out, mean, variance = run("layer_norm", inputs, attrs, outputs, absent=["bias"], wanted=["out", "mean"])
    np.testing.assert_allclose(out, (X - [[2], [8]]) / X.std(1, keepdims=True) + [10, 20, 30], rtol=1e-6)
    assert mean.tolist() == [2, 8] and variance is None


def test_lists_in_and_out():
    outputs = {Output("x_grad", listed=True): ([(2, 1), (2, 2)], "f4")}
    inputs = {"x": [X[:, :1].copy(), X[:, 1:].copy()], "out_grad": X}
    parts = run("concat_grad", inputs, {"axis": (Kind.SCALAR, 1)}, outputs)
    assert [part.tolist() for part in parts] == [[[1], [5]], [[2, 3], [7, 12]]]


def test_an_optimizer_updates_its_inputs():
    values = {"param": 2, "grad": 3, "learning_rate": 0.5, "moment1": 0, "moment2": 0, "moment2_max": None}
    values |= {"beta1_pow": 0.5, "beta2_pow": 0.75, "master_param": None, "skip_update": None}
    inputs = {name: None if value is None else np.float32([value]) for name, value in values.items()}
    attrs = {"beta1": (Kind.SCALAR, 0.5), "beta2": (Kind.SCALAR, 0.75), "epsilon": (Kind.SCALAR, 0.0)}
    attrs |= {"lr_ratio": 1.0, "coeff": 0.25, "with_decay": True, "lazy_mode": False, "rows": 1000}
    attrs |= dict.fromkeys(["multi_precision", "use_global_beta_pow", "amsgrad"], False)
    updated = ["param", "moment1", "moment2", "moment2_max", "beta1_pow", "beta2_pow", "master_param"]
    outputs = {Output(f"{n}_out", updates=n): None if values[n] is None else ((1,), "f4") for n in updated}
    results = run("adamw", inputs, attrs, outputs)
    assert all(result is inputs[name] for name, result in zip(updated, results, strict=True))
    assert [inputs[name].item() for name in ("param", "moment1", "moment2", "beta1_pow")] == [1.25, 1.5, 2.25, 0.25]


@pytest.mark.parametrize("is_test", [False, True])
def test_an_output_that_may_not_exist(is_test):
    attrs = {"p": (Kind.SCALAR, 0.5), "is_test": is_test, "mode": "upscale_in_train", "seed": 3, "fix_seed": True}
    outputs = {Output("out"): (X.shape, "f4"), Output("mask", optional=False): None if is_test else (X.shape, "u1")}
    out, mask = run("dropout", {"x": X, "seed_tensor": None}, attrs, outputs)
    assert (mask is None) == is_test and (out == (X if is_test else 2 * X * mask)).all()


def test_sparse_outputs_whose_size_depends_on_the_data():
    dense = np.float32([[0, -4, 0], [6, 0, 0]])
    csr = run("dense_to_csr", {"x": dense}, {}, {Output("out", layout=Layout.CSR): (dense.shape, "f4")})
    out = run("relu_csr", {"x": csr}, {}, {Output("out", layout=Layout.CSR): (dense.shape, "f4")})
    assert [out.crows.tolist(), out.cols.tolist(), out.values.tolist()] == [[0, 1, 2], [1, 0], [0, 6]]
    assert out.shape == dense.shape


def test_a_view_is_returned_in_memory_of_its_own():
    x = Coo(np.array([[0, 2]]), np.float32([4, 5]), (3,))
    out = run("values_coo", {"x": x}, {}, {Output("out"): ((2,), "f4")})
    assert out.tolist() == [4, 5] and not np.shares_memory(out, x.values)


def test_dtypes_as_attributes():
    out = run("cast", {"x": X}, {"out_dtype": (Kind.DTYPE, "int16")}, {Output("out"): (X.shape, "i2")})
    assert out.dtype == np.int16 and (out == X).all()
    attrs = {"dims": [1], "out_dtype": (Kind.DTYPE, None), "keep_dim": False}
    assert run("sum", {"x": X}, attrs, {Output("out"): ((2,), "f4")}).tolist() == [6, 24]


@pytest.mark.parametrize(("dtype", "value"), [("int64", 2**62 + 1), ("complex128", 0.1 - 2j), ("bool", True)])
def test_no_inputs_and_a_scalar_that_keeps_every_bit(dtype, value):
    attrs = {"shape": [2], "val": (Kind.SCALAR, value), "dtype": (Kind.DTYPE, dtype)}
    assert run("full", {}, attrs, {Output("out"): ((2,), dtype)}, dtype).tolist() == [value] * 2


def test_a_list_of_scalars():
    attrs = {name: [value] for name, value in {"starts": 1, "ends": 2, "steps": 1, "axes": 0}.items()}
    attrs |= {"decrease_axes": [], "none_axes": [], "shape": [3], "values": [0.5, 1.5, 2.5]}
    out = run("set_value", {"x": X}, attrs, {Output("out"): (X.shape, "f4")})
    assert out.tolist() == [[1, 2, 3], [0.5, 1.5, 2.5]]


def test_refusals():
    outputs = {Output("out"): ((3, 2), "f4")}
    with pytest.raises(Unsupported, match="PHI's axis is of type vector<int>, which cannot hold"):
        run("transpose", {"x": X}, {"axis": [2**32 + 1, 0]}, outputs)
    with pytest.raises(InvalidArgument, match="expected >= 0 and < 2, but got 7"):
        run("embedding", {"ids": np.array([0, 1, 7]), "weight": X}, {"pad": -1}, {Output("out"): ((3, 3), "f4")})
