"""Products by BLAS, and calls that are judged in pieces."""

import json
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from phi_run.backends import Backend
from phi_run.backends.dtypes import DTYPES
from phi_run.conformance.claims import randomness
from phi_run.conformance.claims.laws import uniform
from phi_run.conformance.execute.loading import check_backend
from phi_run.conformance.files.case import Case, Generated
from phi_run.conformance.inputs.arguments import Binder
from phi_run.conformance.judge import piecewise
from phi_run.conformance.judge.judge import Judge
from phi_run.conformance.judge.trial import Settings, Trial
from phi_run.conformance.kernels import SPECS
from phi_run.conformance.numerics import contraction, convolution
from phi_run.conformance.numerics.allowances import Allowance
from phi_run.conformance.numerics.arithmetic import Origin
from phi_run.conformance.numerics.terms import blocks
from phi_run.reports.findings import message
from phi_run.reports.saved import read_run
from phi_run.runner import call

PRODUCTS = [
    ("matmul", {"x": (2, 1, 5, 7), "y": (3, 4, 7)}, {"transpose_y": True}),
    ("matmul_grad", {"x": (2, 1, 7, 5), "y": (3, 7, 4)}, {"transpose_x": True}),
    *(
        (
            name,
            {"input": (3, 6, 7, 4), "filter": (6, 2, 2, 3)},
            {"strides": (2, 1), "paddings": (1, 0, 2, 3), "dilations": (1, 2), "groups": 2, "data_format": "NHWC"},
        )
        for name in ("conv2d", "conv2d_grad")
    ),
]
PIECES = [
    ("softmax", {"x": (3, 700, 200)}, {"axis": 1}),
    ("log_softmax", {"x": (90_000, 2)}, {}),
    ("layer_norm_grad", {"x": (2000, 256), "scale": (256,), "bias": (256,)}, {}),
    ("group_norm_grad", {"x": (1, 32, 110, 110), "scale": (32,), "bias": (32,)}, {"groups": 16}),
    ("cross_entropy_with_softmax", {"logits": (400, 1000)}, {}),
    ("adamw", {"param": (400_000,)}, {}),
    ("divide_grad", {"x": (700, 600), "y": (600,)}, {}),
    ("topk", {"x": (400, 1000)}, {"k_scalar": 5}),
    ("dropout", {"x": (700, 600)}, {}),
]


def bound(name, shapes, attrs, dtype="float32"):
    case = Case(name, "large", {key: Generated(shape) for key, shape in shapes.items()}, attrs)
    return Binder(SPECS[name], case, dtype, 0).first()


def outputs_of(name, arguments):
    signature = SPECS[name].signature
    outputs = call(name, backend="cpu:numpy", **arguments.values)
    found = zip(signature.output_names, outputs if signature.outputs[1:] else [outputs], strict=True)
    return {key: each for key, each in found if key in arguments.leaves}


@pytest.mark.parametrize(("name", "shapes", "attrs"), PRODUCTS)
def test_slabs_agree_with_each_elements_own_terms(name, shapes, attrs, monkeypatch):
    for module in (contraction, convolution):
        monkeypatch.setattr(module, "SLAB", 16)
    for terms in (each.terms for each in Judge(SPECS[name], bound(name, shapes, attrs, "float64")).expected.values()):
        for block in blocks(terms.shape, 8):
            total, counts = terms.evaluate(block, True), terms.count(block)
            for inner in np.ndindex(total.high.shape):
                own = terms.terms_at(tuple(at + part.start for at, part in zip(inner, block, strict=True)))
                assert len(own) == np.broadcast_to(counts, total.high.shape)[inner]
                assert total.magnitude[inner] == pytest.approx(np.abs(own).sum())
                assert abs(total.high[inner] - sum(map(Fraction, own))) <= len(own) * 2**-53 * np.abs(own).sum()


def test_tf32_is_allowed_only_when_asked_for():
    arguments = bound("matmul", {"x": (40, 300), "y": (300, 50)}, {})
    x, y = ((arguments.values[name].view(np.uint32) & 0xFFFFE000).view(np.float32) for name in "xy")
    assert Judge(SPECS["matmul"], arguments).assess({"out": x @ y})
    assert not Judge(SPECS["matmul"], arguments, frozenset([Allowance.TF32])).assess({"out": x @ y})


def test_a_long_product_of_a_users_values_shows_one_dropped_term():
    arguments = replace(bound("matmul", {"x": (8, 50_000), "y": (50_000, 8)}, {}), origin=Origin.ANY)
    x, y, judge = arguments.values["x"], arguments.values["y"], Judge(SPECS["matmul"], arguments)
    assert not judge.assess({"out": x @ y}) and not judge.undecided
    assert judge.assess({"out": x[:, 1:] @ y[1:]})


@pytest.mark.parametrize(("name", "shapes", "attrs"), PIECES)
def test_a_call_in_pieces_shows_one_wrong_element_anywhere(name, shapes, attrs):
    arguments = bound(name, shapes, attrs)
    judge, right = piecewise.judge_for(SPECS[name], arguments, frozenset()), outputs_of(name, arguments)
    assert judge.assess(right) is None
    for output in (each for each in right if right[each].dtype == DTYPES["float32"]):
        wrong = right[output].copy()
        at = tuple(extent * 5 // 11 for extent in wrong.shape)
        wrong[at] += 0.02 * (np.abs(wrong).max() + 1)
        assert message(judge.assess({**right, output: wrong})).startswith(f"{output}{list(at)}: got")


def test_small_values_that_are_lost_in_one_row_of_a_large_dump_fail(phi, tmp_path):
    x = 4 * np.random.default_rng(0).standard_normal((2048, 2048), np.float32)
    out = call("softmax", backend="cpu:numpy", x=x)
    out[1000][out[1000] < 1e-10] = 0
    np.save(tmp_path / "x.npy", x)
    np.save(tmp_path / "out.npy", out)
    ran = phi("judge", "softmax", "--input", f"x={tmp_path}/x.npy", "--output", f"out={tmp_path}/out.npy")
    assert ran.code == 1 and "out[1000, " in ran.out


def test_a_result_that_was_stored_as_sampled_opens(tmp_path):
    stored = json.loads((Path(__file__).parents[1] / "reports/released/baseline.json").read_text())
    stored["results"][0]["sampled"] = 0.375
    (tmp_path / "old.json").write_text(json.dumps(stored))
    assert len(read_run(tmp_path / "old.json").results) == len(stored["results"])


@pytest.mark.parametrize(
    ("where", "spoilt", "words"),
    [
        (np.s_[1::5], lambda values: values[1::5] / 2, "should be"),
        (np.s_[-3000:], lambda values: np.repeat(values[-1500:], 2), "are 1 apart"),
        (np.s_[9000:], lambda values: values[:7000], "are 9000 apart"),
    ],
    ids=["one-lane", "late-neighbours", "restart"],
)
def test_every_value_of_a_large_random_output_is_tested(where, spoilt, words, monkeypatch):
    monkeypatch.setattr(randomness, "_TESTED", 4096)
    values, law = np.random.default_rng(0).random(16_000, np.float32), uniform(0, 1)
    assert randomness.improbable("out", values, law) is None
    values[where] = spoilt(values)
    assert words in message(randomness.improbable("out", values, law))


def test_a_call_too_large_to_guard_may_still_update_its_inputs(monkeypatch):
    monkeypatch.setattr("phi_run.conformance.execute.subject.LEAN_BYTES", 0)
    backend = Backend("in-place")

    @backend.kernel("add", ["float32"], inplace={"out": "x"})
    def add(ctx, x, y, axis):
        x += y
        return x

    check_backend(backend, SPECS)
    case = Case("add", "t", {"x": Generated((5, 7)), "y": Generated((7,))})
    assert Trial(backend, SPECS["add"], case, "float32", Settings()).run(thorough=False).verdict == "pass"


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_a_large_sparse_product_agrees_with_each_elements_own_terms(dtype):
    inputs = {"x": Generated((900, 700), nnz=9000), "y": Generated((700, 40))}
    spec, case = SPECS["addmm_coo_dense_grad"], Case("addmm_coo_dense_grad", "large", inputs, {"alpha": -0.5})
    expected = Judge(spec, Binder(spec, case, dtype, 0).first()).expected
    for terms in (expected["dx"].terms, expected["dy"].terms):
        for block in blocks(terms.shape, 8000):
            total = terms.evaluate(block, dtype == "float64")
            for inner in list(np.ndindex(total.high.shape))[::97]:
                own = terms.terms_at(tuple(at + part.start for at, part in zip(inner, block, strict=True)))
                assert total.magnitude[inner] == pytest.approx(np.abs(own).sum())
                assert total.high[inner] == pytest.approx(own.sum(), abs=1e-12)
