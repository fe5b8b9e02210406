"""Faults of the kinds in public reports, each behind several conditions, fail the default check."""

import numpy as np
import pytest

from phi_run.backends.dtypes import DTYPES
from phi_run.conformance.numerics.allowances import Allowance

from .judging import failures, numpy_kernel


def deep(x, **_):
    return (x[0] if isinstance(x, list) else x).ndim >= 4


def many(x, **_):
    return x.size > 65_536


BEHIND = {
    "three tiles": (
        "matmul",
        "float32",
        lambda x, y, **_: min(x.ndim, y.ndim) > 1 and min(*x.shape[-2:], *y.shape[-2:]) >= 64,
    ),
    "a 3x3 filter of many channels": (
        "conv2d",
        "float32",
        lambda filter, **_: filter.shape[2:] == (3, 3) and min(filter.shape[:2]) >= 64,
    ),
    "a long filter": ("conv2d", "float32", lambda filter, **_: max(filter.shape[2:]) >= 256),
    **{f"deep {name}": (name, "bfloat16", deep) for name in ("softmax", "matmul", "concat")},
    **{f"large {name}": (name, "bfloat16", many) for name in ("gelu", "sum")},
    "many ids with padding": (
        "embedding_grad",
        "float32",
        lambda input, padding_idx, **_: input.size > 768 and (input == padding_idx).any(),
    ),
    "long rows": ("cumsum", "float32", lambda x, axis, **_: x.ndim and x.size > x.shape[axis] > 2**20),
    "a linear layer on rank 4": ("matmul", "float32", lambda x, y, **_: (x.ndim, y.ndim) == (4, 2)),
    "a strided depthwise layer": ("conv2d", "float32", lambda groups, strides, **_: groups > 32 and max(strides) > 1),
    "many images to join": ("concat", "float32", lambda x, **_: len(x) > 4 and x[0].ndim == 4),
    "a scalar of zero": ("maximum", "bfloat16", lambda x, y, **_: x.ndim == 0 and x == 0 and y.size > 1),
    "deep integers": ("add", "int16", lambda x, y, **_: x.ndim >= 4 and x.shape[-1] > 32),
}


@pytest.mark.parametrize("fault", BEHIND)
def test_a_fault_behind_several_conditions_fails(fault):
    name, dtype, holds = BEHIND[fault]
    right = numpy_kernel(name)

    def kernel(ctx, **arguments):
        out = right(ctx, **arguments)
        return np.zeros_like(out) if holds(**arguments) else out

    def may_show(case):
        return case.generated and (fault != "long rows" or "1048577" in case.name)

    assert "elements are off" in next(failures(name, kernel, dtype, may_show))[1]


@pytest.mark.parametrize("dtype", ["float32", "float64", "bfloat16"])
def test_a_softmax_whose_peak_starts_at_zero_fails(dtype):
    @np.errstate(all="ignore")
    def softmax(ctx, x, axis):
        rows = np.atleast_1d(x).astype(np.float64 if dtype == "float64" else np.float32)
        powers = np.exp(rows - rows.max(axis, keepdims=True, initial=0))
        return (powers / powers.sum(axis, keepdims=True)).astype(x.dtype).reshape(x.shape)

    assert "got nan" in next(failures("softmax", softmax, dtype, lambda case: case.name.startswith("minus")))[1]


@pytest.mark.parametrize("rounds", [True, False], ids=["carried into the sign", "cut to infinity"])
def test_a_cast_that_loses_a_nan_by_its_bits_fails(rounds):
    right = numpy_kernel("cast")

    def cast(ctx, x, out_dtype):
        out = right(ctx, x=x, out_dtype=out_dtype)
        if out_dtype == "bfloat16":
            bits = x.view(np.uint32).astype(np.uint64)
            lost = ((bits + (0x7FFF + (bits >> 16 & 1)) * rounds) >> 16).astype(np.uint16)
            odd = (bits & 0x7FFFFFFF) > 0x7FFF8000 if rounds else (bits & 0x7FFFFFFF) == 0x7F800001
            out[...] = np.where(odd, np.asarray(lost).view(DTYPES["bfloat16"]), out)
        return out

    assert "expected nan" in next(failures("cast", cast, "float32", lambda case: case.generated))[1]


def to_bfloat16(rounded, when):
    """A cast that takes the bits of a float32 through `rounded` where `when` holds of x."""
    right = numpy_kernel("cast")

    @np.errstate(all="ignore")
    def cast(ctx, x, out_dtype):
        out = right(ctx, x=x, out_dtype=out_dtype)
        if out_dtype == "bfloat16" and when(x):
            bits = x.astype(np.float32).view(np.uint32).astype(np.uint64)
            out[...] = rounded(bits, x, out.view(np.uint16)).astype(np.uint16).view(out.dtype)
        return out

    return cast


def test_a_vector_path_that_does_not_look_for_nan_fails():
    cast = to_bfloat16(
        lambda bits, *_: (bits + 0x7FFF + (bits >> 16 & 1)) >> 16, lambda x: x.size > 32 and x.size % 8 == 0
    )
    assert "expected nan" in next(failures("cast", cast, "float32", lambda case: case.generated))[1]


@pytest.mark.parametrize(("dtype", "allow"), [("float32", [Allowance.FLUSH_SUBNORMALS]), ("float64", [])])
def test_a_cast_that_rounds_ties_away_from_zero_fails(dtype, allow):
    def away(bits, x, right):
        return np.where((bits & 0xFFFF == 0x8000) & (x.astype(np.float32) == x), (bits >> 16) + 1, right)

    found = failures("cast", to_bfloat16(away, np.ndim), dtype, lambda case: case.generated, allow=frozenset(allow))
    assert "subnormals" not in next(found)[1]
