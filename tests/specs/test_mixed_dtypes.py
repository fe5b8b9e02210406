"""Inputs that may have another dtype than their kernel's, and the scratch that a gradient is handed."""

import numpy as np
import pytest

from phi_run.backends import Backend
from phi_run.backends.errors import InvalidArgument, UsageError
from phi_run.conformance.files.case import CannotHold, Case, Generated
from phi_run.conformance.files.casefile import case_text, read_cases
from phi_run.conformance.inputs.arguments import Binder
from phi_run.conformance.inputs.suite import built_in_signatures
from phi_run.conformance.judge.trial import Settings, Trial
from phi_run.conformance.kernels import SPECS
from phi_run.runner.direct import call
from phi_run.runner.trace.cases import _case, _named
from phi_run.runner.trace.log import Kind, Seen

from .judging import cases_of, failures, numpy_kernel, small

AMP = {"x": Generated((3, 5)), "scale": Generated(), "bias": Generated()}


def bound(name, dtype, inputs, attrs=None, **input_dtypes):
    return Binder(SPECS[name], Case(name, "a", inputs, attrs or {}, input_dtypes=input_dtypes), dtype, 0).first()


@pytest.mark.parametrize(
    ("name", "tensor"),
    [("layer_norm", "scale"), ("layer_norm", "bias"), ("layer_norm_grad", "scale"), ("momentum", "grad")],
)
def test_a_kernel_that_rounds_a_float32_input_fails_only_where_it_gets_one(name, tensor):
    def kernel(ctx, **arguments):
        rounded = None if arguments[tensor] is None else arguments[tensor].astype(ctx.kernel_dtype)
        with np.errstate(all="ignore"):
            return numpy_kernel(name)(ctx, **arguments | {tensor: rounded})

    found = [case for case, _ in failures(name, kernel, "bfloat16", lambda case: small(case) and len(case.name) % 2)]
    assert found and all("=float32" in case for case in found)


def test_partners_and_gradients_follow():
    mixed, pure = bound("layer_norm_grad", "float16", AMP, scale="float32"), bound("layer_norm_grad", "float16", AMP)
    assert mixed.values["bias"].dtype == np.float32
    assert [each.name for each in mixed.dtypes.values()] == ["float16", "float32", "float32"]
    assert [each.name for each in pure.dtypes.values()] == ["float16"] * 3


@pytest.mark.parametrize(("precise", "dtype"), [(False, "float16"), (True, "float32")])
def test_a_velocity_follows_multi_precision(precise, dtype):
    inputs = {"param": Generated((4,)), "master_param": Generated()}
    arguments = bound("momentum", "float16", inputs, {"multi_precision": precise})
    assert arguments.values["velocity"].dtype == arguments.dtypes["velocity_out"] == dtype


def test_other_mixtures_are_refused():
    with pytest.raises(CannotHold, match="scale cannot be float32 in the float64 kernel"):
        bound("layer_norm", "float64", AMP, scale="float32")
    x, wide = np.ones((2, 3), np.float16), np.ones(3, np.float32)
    assert call("layer_norm", "cpu:numpy", x=x, scale=wide, bias=wide)[0].dtype == np.float16
    with pytest.raises(InvalidArgument, match="scale and bias must have one dtype"):
        call("layer_norm", "cpu:numpy", x=x, scale=wide, bias=x[0])


def test_a_traced_launch_keeps_its_dtypes_through_a_case_file(tmp_path):
    inputs = ((Seen((2, 3), "float16"),), *[(Seen((3,), "float32"),)] * 2)
    case = _named(_case("layer_norm", "float16", Kind(0, "layer_norm", "float16", inputs, (1e-5, 1), (True,) * 3)))
    (path := tmp_path / "a.yaml").write_text(case_text(case, tmp_path, ""))
    [read] = read_cases(path, built_in_signatures())
    assert read.name == "2x3+3,scale+bias=float32"
    assert Binder(SPECS["layer_norm"], read, "float16", 0).first().values["scale"].dtype == np.float32
    path.write_text(path.read_text().replace("scale: float32", "x: float32"))
    with pytest.raises(UsageError, match="x of layer_norm has only its usual dtype"):
        read_cases(path, built_in_signatures())


def test_a_gradient_gets_its_reserve_space_even_if_empty():
    """As cuDNN's, it is empty but for channels last."""
    sizes = set()

    def forward(ctx, **arguments):
        *outputs, _ = numpy_kernel("batch_norm")(ctx, **arguments)
        return *outputs, np.full(7 * (arguments["data_layout"] == "NHWC"), 3, np.uint8)

    def gradient(ctx, **arguments):
        space = arguments["reserve_space"]
        assert space.tolist() == [3] * 7 * (arguments["data_layout"] == "NHWC")
        sizes.add(space.size)
        return numpy_kernel("batch_norm_grad")(ctx, **arguments)

    backend, spec = Backend("device"), SPECS["batch_norm_grad"]
    backend.kernel("batch_norm", ["float32"])(forward)
    backend.kernel("batch_norm_grad", ["float32"])(gradient)
    cases = [case for case in cases_of(spec.name) if small(case) and "float32" in (case.dtypes or ["float32"])][::4]
    trials = [Trial(backend, spec, case, "float32", Settings(), partner=SPECS["batch_norm"]) for case in cases]
    broken = [trial.case.name for trial in trials if trial.run().verdict.breaks]
    assert not broken
    assert sizes == {0, 7}
