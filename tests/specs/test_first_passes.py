"""The cheap first passes admit nothing that the real bound does not."""

import numpy as np
import pytest

from phi_run.backends.dtypes import is_floating
from phi_run.backends.errors import InvalidArgument
from phi_run.conformance.files.case import Case, Draw, Generated
from phi_run.conformance.inputs.arguments import Binder
from phi_run.conformance.judge import piecewise
from phi_run.conformance.judge.judge import Judge
from phi_run.conformance.judge.screening import ScreeningJudge
from phi_run.conformance.kernels import SPECS
from phi_run.conformance.numerics.allowances import Allowance
from phi_run.conformance.numerics.contraction import times
from phi_run.conformance.numerics.glance import surely_right
from phi_run.conformance.spec import pieces

DRAWS = [Draw.RANDOM, Draw.EDGES, Draw.SPECIAL, Draw.EXACT, Draw.WIDE, Draw.TINY, Draw.PLUS_300, Draw.MASKED]
ALLOWED = [frozenset(), frozenset(), frozenset(Allowance)]
CONV = {"input": (9, 40, 5, 6), "filter": (36, 40, 3, 3)}
NHWC = {"input": (9, 5, 6, 40), "filter": (36, 40, 3, 3)}
LONG = [
    ("matmul_grad", {"x": (2, 90, 300), "y": (300, 80)}, {}),
    *((name, CONV, {"paddings": (1, 1)}) for name in ("conv2d", "conv2d_grad")),
    *((name, NHWC, {"data_format": "NHWC", "strides": (1, 2)}) for name in ("conv2d", "conv2d_grad")),
    ("sum", {"x": (3, 5000)}, {"dims": (1,)}),
]
CUT = [
    ("softmax", {"x": (3, 7, 20)}, {"axis": 1}),
    ("layer_norm_grad", {"x": (20, 16), "scale": (16,), "bias": (16,)}, {}),
    ("group_norm_grad", {"x": (1, 32, 3, 3), "scale": (32,), "bias": (32,)}, {"groups": 16}),
    ("batch_norm", {"x": (4, 9, 3, 3), "scale": (9,), "bias": (9,)}, {}),
    ("cross_entropy_with_softmax", {"logits": (40, 10)}, {}),
    ("adamw", {"param": (400,)}, {}),
    ("divide_grad", {"x": (70, 6), "y": (6,)}, {}),
    ("silu", {"x": (300,)}, {}),
]


@pytest.fixture(autouse=True)
def quietly():
    with np.errstate(all="ignore"):
        yield


def probe(spec, dtype, draw, shapes=None, attrs=None):
    inputs = {each.name: Generated(draw=draw) for each in spec.signature.inputs if not (each.optional or each.listed)}
    inputs |= {name: Generated(shape, draw) for name, shape in (shapes or {}).items()}
    return Binder(spec, Case(spec.name, "first", inputs, attrs or {}, generated=True), dtype, 0).first()


def candidates(window, dtype):
    """Values on both sides of the bound, and those that only a special case admits."""
    bound = np.where(np.isfinite(window.bound), window.bound, 1.0)
    near = [window.value + share * bound for share in (0, 0.7, -0.99, 1.02, -1.02, 1.3, -2)]
    step = 2.0 ** -(8 if dtype.itemsize == 2 else 23 if dtype.itemsize == 4 else 52)
    odd = [np.full(window.value.shape, each) for each in (0.0, np.inf, -np.inf, np.nan)]
    return [each.astype(dtype) for each in (*near, window.value * (1 + step), window.value * (1 - step), *odd)]


def hold_to_the_real_bound(spec, arguments, allow):
    real = Judge(spec, arguments, allow)
    # A judge of its own, since a product that has its whole Σ|t| is no longer thinned.
    first = real.narrowed() or Judge(spec, arguments, allow)
    for name in arguments.leaves:
        for part, quick in zip(real.parts(name), first.parts(name), strict=True):
            dtype = np.real(np.zeros((), part.bound.dtype)).dtype
            for block, window in part.windows() if is_floating(dtype) and not part.verbatim else ():
                for values in candidates(window, dtype):
                    got = np.zeros(part.bound.shape, dtype)
                    got[block] = values
                    passed = surely_right(values, quick.bound, block)
                    if first.rules.narrow:
                        passed |= quick.compare(got, block, quick.window(block))[0]
                    assert not (passed & ~part.compare(got, block, window)[0]).any(), (name, arguments.dtype)


def test_no_first_pass_admits_more_than_the_bound(sampled, sweep):
    spec, dtypes = sampled, sampled.signature.dtypes
    tried = [(dtype, draw) for dtype in dtypes for draw in DRAWS] if sweep else zip(dtypes * 4, DRAWS[:4], strict=False)
    for turn, (dtype, draw) in enumerate(tried):
        arguments = probe(spec, dtype, draw)
        if not isinstance(arguments.shapes, InvalidArgument):
            hold_to_the_real_bound(spec, arguments, ALLOWED[turn % 3])


@pytest.mark.parametrize(
    ("name", "dtype", "draw"), [("conv2d", "float16", Draw.EDGES), ("divide", "float64", Draw.TINY)]
)
def test_nor_does_it_at_the_ends_of_the_range(name, dtype, draw):
    hold_to_the_real_bound(
        SPECS[name], probe(SPECS[name], dtype, draw), frozenset(Allowance if draw is Draw.EDGES else ())
    )


@pytest.mark.parametrize(("name", "shapes", "attrs"), LONG)
@pytest.mark.parametrize(
    ("dtype", "draw"), [("float32", Draw.RANDOM), ("float64", Draw.POSITIVE), ("bfloat16", Draw.WIDE)]
)
def test_nor_does_it_for_a_long_sum(name, shapes, attrs, dtype, draw):
    hold_to_the_real_bound(SPECS[name], probe(SPECS[name], dtype, draw, shapes, attrs), frozenset())


@pytest.mark.parametrize(("name", "shapes", "attrs"), CUT)
@pytest.mark.parametrize(("dtype", "draw"), [("float32", Draw.RANDOM), ("float64", Draw.SPECIAL)])
def test_a_screened_probe_gets_the_verdict_of_the_whole(name, shapes, attrs, dtype, draw, monkeypatch):
    monkeypatch.setattr(piecewise, "_SCREENED", 1)
    monkeypatch.setattr(pieces, "_PIECE", 64)
    spec, rng = SPECS[name], np.random.default_rng(0)
    arguments = probe(spec, dtype, draw, shapes, attrs)
    whole, screening = Judge(spec, arguments), piecewise.judge_for(spec, arguments, frozenset())
    windows = {output: next(whole.parts(output)[0].windows())[1] for output in arguments.leaves}
    right = {key: windows[key].value.astype(leaf.dtype).reshape(leaf.shape) for key, leaf in arguments.leaves.items()}
    assert isinstance(screening, ScreeningJudge) and screening.assess(right) is None
    for output, window in windows.items():
        bounded = np.flatnonzero(np.isfinite(window.value + window.bound) & (window.bound > 0))
        for at in rng.permutation(bounded)[:2]:
            for share, fails in ((0.5, False), (1.6, True)):
                got = right[output].copy()
                got.flat[at] = window.value.flat[at] + share * window.bound.flat[at]
                assert bool(screening.assess({**right, output: got})) == fails, (output, at)


@pytest.mark.parametrize("dtype", [np.int8, np.int32, np.int64])
def test_integer_products_by_blas_wrap_as_numpys_do(dtype):
    rng, limits = np.random.default_rng(0), np.iinfo(dtype)
    a, b = (rng.integers(limits.min, limits.max, s, endpoint=True) for s in ((2, 64, 127), (127, 65)))
    a[0, 0], b[:, 0] = limits.min, limits.min
    assert np.array_equal(times(a, b), a @ b)
