"""A right kernel of each model passes under its allowance and fails without it, with that hint."""

import numpy as np
import pytest

from phi_run.backends import Backend
from phi_run.backends.dtypes import DTYPES
from phi_run.conformance.files.case import Case, Draw, Generated
from phi_run.conformance.judge.trial import Settings, Trial
from phi_run.conformance.kernels import SPECS
from phi_run.conformance.numerics.allowances import Allowance, allowances, enough_for, flag_text
from phi_run.reports.findings import message

from . import deliberate
from .judging import cases_of, elements, failures, plain

#: The kernel, its dtype, the right implementation and what it needs.
MODELS = {
    "tf32": ("matmul", "float32", deliberate.tf32_matmul, "tf32"),
    "split-tf32": ("matmul", "float32", deliberate.split_tf32_matmul, "split-tf32"),
    "flushed": ("multiply", "float32", deliberate.flushed_multiply, "flush-subnormals"),
    "hardware-tanh": ("tanh", "float32", deliberate.hardware_tanh, "fast-math"),
    "winograd": ("conv2d", "float32", deliberate.winograd, "transforms"),
    "fft-conv": ("conv2d", "float32", deliberate.fft_convolution, "transforms"),
    "silu-then-product": ("swiglu", "bfloat16", deliberate.swiglu_in_steps, "half-intermediates"),
    "norm-then-scale": ("layer_norm", "float16", deliberate.norm_then_scale, "half-intermediates"),
    "split-k": ("matmul", "bfloat16", deliberate.split_k, "half-intermediates"),
    "half-dot": ("mv", "float16", deliberate.half_mv, "half-accumulation"),
    "half-softmax": ("softmax", "bfloat16", deliberate.half_softmax, "half-accumulation"),
}


def outcomes(name, kernel, dtype, cases, allow=frozenset()):
    backend = Backend("under-test")
    backend.kernel(name, [dtype])(kernel)
    trials = (Trial(backend, SPECS[name], case, dtype, Settings(allow=allow)) for case in cases)
    return [(trial.case.name, outcome) for trial in trials if (outcome := trial.run()).verdict.breaks]


def sample(name, dtype, sweep):
    cases = [case for case in cases_of(name) if case.generated and dtype in (case.dtypes or [dtype])]
    cheap, step = [case for case in cases if elements(case) < 20_000], max(1, len(cases) // 70)
    return cases if sweep else [case for at, case in enumerate(cheap) if at % step == 0 or "subnormal" in case.name]


@pytest.mark.parametrize("model", MODELS)
def test_it_passes_only_under_its_allowance(model, sweep):
    name, dtype, function, needed = MODELS[model]
    kernel, cases = deliberate.kernel_of(name, function, dtype), sample(name, dtype, sweep)
    left = outcomes(name, kernel, dtype, cases, allowances([needed]))
    assert not [(case, message(each.finding)) for case, each in left]
    failed = outcomes(name, kernel, dtype, cases)
    assert failed and not [(case, message(each.finding)) for case, each in failed if not each.passes_with]
    assert flag_text(enough_for([each.passes_with for _, each in failed])) == needed
    assert all("passes with --allow" in message(each.finding) for _, each in failed)
    assert not any("would give" in message(each.finding) for _, each in failed if model == "winograd")


@pytest.mark.parametrize("depth", [4096, 16384])
@pytest.mark.parametrize(("block", "guard_bits"), [(16, 2), (8, 1), (4, 0)], ids=["H100", "A100", "V100"])
def test_tensor_cores_need_no_flag(depth, block, guard_bits):
    inputs = {"x": Generated((16, depth), Draw.POSITIVE), "y": Generated((depth, 16), Draw.POSITIVE)}
    kernel = plain("matmul", lambda x, y, *_: deliberate.truncating_product(x, y, block, guard_bits))
    assert not outcomes("matmul", kernel, "float16", [Case("matmul", "long", inputs, generated=True)])


def test_split_tf32_does_not_admit_tf32():
    kernel = deliberate.kernel_of("matmul", deliberate.tf32_matmul, "float32")
    assert next(failures("matmul", kernel, "float32", allow=allowances(["split-tf32"])), None)


def _without_last_term(x, vec):
    keep = len(vec) - (len(vec) > 2100)
    return x[:, :keep] @ vec[:keep]


def _shifted_filter(input, filter, *attrs):
    return deliberate.direct_convolution(input, np.roll(filter, 1, -1), *attrs)


FAULTS = {
    "the last term of a long sum": ("mv", _without_last_term),
    "a wrong index": ("conv2d", _shifted_filter),
    "a wrong attribute": ("layer_norm", lambda x, s, b, _, axis: deliberate.norm_then_scale(x, s, b, 1e-5, axis)),
    "a wrong formula": ("swiglu", lambda x, y: deliberate.swiglu_in_steps(x, y) * 1.25),
    "an element left out": (
        "softmax",
        lambda x, axis: np.exp(x) / np.maximum(np.exp(x).sum(axis, keepdims=True) - 1, 1),
    ),
}


@pytest.mark.parametrize("dtype", ["float32", "float16", "bfloat16"])
@pytest.mark.parametrize("fault", FAULTS)
def test_faults_fail_under_every_allowance(fault, dtype):
    name, function = FAULTS[fault]
    wanted = (lambda case: elements(case) > 2100) if name == "mv" else (lambda case: True)
    _, words = next(failures(name, plain(name, function), dtype, wanted, allow=frozenset(Allowance)))
    assert "elements are off" in words


def test_a_wrong_value_is_not_blamed_on_flushing():
    kernel = plain("pow", lambda x, factor: np.where(x == 0, 7.67e-20, np.power(x, factor, dtype=np.float32)))
    case = Case("pow", "zero", {"x": Generated((5,), fill=0)}, {"factor": 0.5})
    [(_, outcome)] = outcomes("pow", kernel, "float32", [case])
    assert "allow" not in message(outcome.finding)


def test_a_decay_of_zero_may_make_nan_of_an_infinite_weight():
    from phi_run.backends.numpy import optimizer

    def adamw(param, *rest):
        new, *others = optimizer.adamw(param, *rest)
        return (new - 0 * param, *others)

    inputs = {"param": Generated((40,), Draw.INFINITE)}
    cases = [Case("adamw", "infinite", inputs, {"with_decay": decay}, generated=True) for decay in (False, True)]
    assert not outcomes("adamw", plain("adamw", adamw), "float32", cases)


DECLARING = """
    import numpy as np
    from phi_run.backends import Backend
    backend = Backend("steps")

    @backend.kernel("multiply", ["float32", "float64"]{})
    def multiply(ctx, x, y):
        with np.errstate(all="ignore"):
            return np.asarray(np.where(abs(x * y) < np.finfo(np.float32).tiny, 0, x * y), x.dtype)
"""
FLUSHING = ("check", "--case", "*subnormal*", "--dtype", "float32", "--jobs", 1, "--backend")


def test_a_backend_declares_its_arithmetic(phi, write):
    undeclared = phi(*FLUSHING, write("plain.py", DECLARING.format("")))
    assert undeclared.code == 1
    assert "every failure of multiply in float32 on steps passes with --allow flush-subnormals" in undeclared.out
    ran = phi(*FLUSHING, write("says.py", DECLARING.format(', allow={"float32": "flush-subnormals"}')), rows=True)
    assert ran.code == 0 and {row.get("declared") for row in ran.rows if row["verdict"] == "pass"} == {
        "flush-subnormals"
    }
    assert phi(*FLUSHING, write("other.py", DECLARING.format(', allow={"float64": "flush-subnormals"}'))).code == 1
    typo = phi(*FLUSHING, write("typo.py", DECLARING.format(', allow="tf23"')))
    assert typo.code == 2 and "did you mean 'tf32'" in typo.err


@pytest.mark.parametrize(
    ("entry", "code"),
    [
        ('{kernel: "mul*", dtype: fp32, allow: [flush-subnormals], reason: by design}', 0),
        ("{kernel: matmul, allow: flush-subnormals}", 1),
        ("{kernel: multiply, dtype: float64, allow: flush-subnormals}", 1),
        ("{kernel: multiply, allow: flush}", 2),
        ("{allow: tf32}", 2),
    ],
)
def test_a_file_declares_it(phi, write, entry, code):
    path = write("arithmetic.yaml", f"- {entry}\n")
    ran = phi(*FLUSHING, write("plain.py", DECLARING.format("")), "--allow", path)
    assert ran.code == code and (code < 2 or "arithmetic.yaml:1" in ran.err)


def test_each_dtype_of_the_table_rounds_as_it_says():
    from phi_run.backends.dtypes import format_of

    wide = np.array([np.inf, -1e9, 460, 0.3])
    assert format_of("e4m3").rounded(wide).astype(float).tolist() == [448, -448, 448, 0.3125]
    assert format_of("e5m2").rounded(wide).astype(float).tolist() == [57344, -57344, 448, 0.3125]
    assert format_of(DTYPES["int4"]).rounded(np.array([7, 8, -9])).astype(int).tolist() == [7, -8, 7]
