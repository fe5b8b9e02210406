"""Reductions and scans pass in any honest order, and the generated cases alone find the well-known faults."""

from math import prod

import numpy as np
import pytest
from scipy import special

from phi_run.backends import InvalidArgument
from phi_run.backends.dtypes import DTYPES
from phi_run.backends.numpy import magnitude, reduction, scan
from phi_run.backends.numpy.reduction import axes_of, kept
from phi_run.conformance.kernels import SPECS

from .judging import failures, of_values, plain


def rows_of(x, axes):
    moved = np.moveaxis(x, axes, range(len(axes)))
    return moved.reshape(prod(moved.shape[: len(axes)]), prod(moved.shape[len(axes) :]))


def reducing(combine):
    """`combine` reduces the first axis of a matrix."""

    def kernel(x, dims, keep_dim, reduce_all=False):
        axes = axes_of(x, dims, reduce_all)
        out = kept(np.asarray(combine(rows_of(x, axes))), x, axes)
        return out if keep_dim else out.squeeze(axes)

    return kernel


def summing(combine):
    def kernel(x, dims, out_dtype, keep_dim):
        return reduction.sum_(x, dims, out_dtype, keep_dim) if out_dtype else reducing(combine)(x, dims, keep_dim)

    return kernel


def locating(combine):
    return lambda x, axis, keepdims, flatten, dtype: reducing(combine)(x, [axis], keepdims, flatten)


def scanning(combine, identity):
    """`combine` is an inclusive scan of the first axis."""

    def kernel(x, axis, *modes):
        *flatten, exclusive, reverse = modes
        x, step = x.ravel() if any(flatten) else x, -1 if reverse else 1
        rows = np.moveaxis(np.atleast_1d(x), axis, 0)[::step]
        rows = np.concatenate([np.full_like(rows[:1], identity), rows[:-1]]) if exclusive else rows.copy()
        return np.moveaxis(combine(rows)[::step], 0, axis).reshape(x.shape)

    return kernel


def in_sequence(rows, dtype=None):
    return np.cumsum(rows.astype(dtype or rows.dtype), 0)[-1] if len(rows) else rows.sum(0)


def in_lanes(rows):
    return in_sequence(np.stack([in_sequence(rows[lane::32]) for lane in range(32)]))


def in_pairs(combine):
    def reduce(rows):
        while len(rows) > 1:
            half = len(rows) // 2
            rows = np.concatenate([combine(rows[:half], rows[half : 2 * half]), rows[2 * half :]])
        return combine.reduce(rows, 0)

    return reduce


def by_doubling(combine):
    def inclusive(rows):
        for span in (1 << bit for bit in range(len(rows).bit_length())):
            rows[span:] = combine(rows[:-span], rows[span:])
        return rows

    return inclusive


def in_blocks(rows, carries=True):
    for start in range(0, len(rows), 1024):
        carry = rows[start - 1] if start and carries else 0
        rows[start : start + 1024] = np.cumsum(rows[start : start + 1024], 0) + carry
    return rows


def online(rows):
    peak, total = np.full(rows.shape[1:], np.finfo(rows.dtype).min), np.zeros(rows.shape[1:], rows.dtype)
    for start in range(0, len(rows), 8 + len(rows) // 64):
        block = rows[start : start + 8 + len(rows) // 64]
        higher = np.maximum(peak, np.nan_to_num(block.max(0)))
        peak, total = higher, total * np.exp(peak - higher) + np.exp(block - higher).sum(0)
    return peak + np.log(total)


def scaled_norm(rows):
    peak = np.abs(rows).max(0, initial=0)
    peak = np.where(np.isfinite(peak) & (peak > 0), peak, 1)
    return peak * np.sqrt(np.square(rows / peak).sum(0))


def divided(x, out, up, dims, keep_dim, reduce_all):
    axes = axes_of(x, dims, reduce_all)
    return kept(up, x, axes) * (kept(out, x, axes) / x)


def divided_unless_zero(x, *others):
    return divided(x, *others) if x.all() else reduction.prod_grad(x, *others)


def running_quotient(x, out, up, dim, exclusive, reverse):
    return scan.cumsum(up * out, dim, False, exclusive, not reverse) / x


def by_softmax(x, out, up, axis, keepdim, reduce_all):
    axes = axes_of(x, axis, reduce_all)
    return kept(up, x, axes) * special.softmax(x, axes) if x.size else x


def unshared(x, out, up, dims, keep_dim, reduce_all):
    axes = axes_of(x, dims, reduce_all)
    return np.where(x == kept(out, x, axes), kept(up, x, axes), 0)


def tailless(combine):
    """Loses the last element of a row that is long and odd."""
    return lambda rows: combine(rows[: len(rows) - (len(rows) > 1024 and len(rows) % 2)], 0)


HONEST = {
    "sum in sequence": ("sum", summing(in_sequence)),
    "sum in lanes": ("sum", summing(in_lanes)),
    "sum in pairs": ("sum", summing(in_pairs(np.add))),
    "mean in sequence": ("mean", reducing(lambda rows: in_sequence(rows) / len(rows))),
    "mean of scaled terms": ("mean", reducing(lambda rows: in_sequence(rows / len(rows)) + np.float32(0) / len(rows))),
    "prod in pairs": ("prod", reducing(in_pairs(np.multiply))),
    "prod_grad by division": ("prod_grad", divided_unless_zero),
    "norm scaled by its peak": ("frobenius_norm", reducing(scaled_norm)),
    "logsumexp online": ("logsumexp", reducing(online)),
    "logsumexp a pair at a time": ("logsumexp", reducing(np.logaddexp.reduce)),
    "logsumexp_grad by softmax": ("logsumexp_grad", by_softmax),
    "cumsum by doubling": ("cumsum", scanning(by_doubling(np.add), 0)),
    "cumsum in blocks": ("cumsum", scanning(in_blocks, 0)),
    "cumprod by doubling": ("cumprod", scanning(by_doubling(np.multiply), 1)),
    "cumprod_grad by division": (
        "cumprod_grad",
        lambda x, *others: (running_quotient if x.all() else scan.cumprod_grad)(x, *others),
    ),
    "logcumsumexp by doubling": ("logcumsumexp", scanning(by_doubling(np.logaddexp), -np.inf)),
}

WRONG = {
    "sum in float16": ("sum", "float16", summing(lambda rows: in_sequence(rows, np.float16))),
    "sum without its tail": ("sum", "bfloat16", summing(tailless(np.sum))),
    "sum that skips NaN": ("sum", "float32", summing(lambda rows: np.nansum(rows, 0))),
    "mean without its tail": ("mean", "float32", reducing(lambda rows: tailless(np.sum)(rows) / len(rows))),
    "mean that floors": ("mean", "int32", reducing(lambda rows: rows.sum(0) // max(len(rows), 1))),
    "prod in bfloat16": ("prod", "bfloat16", reducing(lambda rows: rows.astype(DTYPES["bfloat16"]).prod(0))),
    "prod without its tail": ("prod", "float32", reducing(tailless(np.prod))),
    "prod of integers without its tail": ("prod", "int32", reducing(tailless(np.prod))),
    "prod_grad divided by zero": ("prod_grad", "float32", divided),
    "max from zero": ("max", "float32", reducing(lambda rows: rows.max(0, initial=0))),
    "max that skips NaN": ("max", "float32", reducing(np.fmax.reduce)),
    "min without its tail": ("min", "float32", reducing(tailless(np.min))),
    "max_grad unshared": ("max_grad", "float32", unshared),
    "argmax of the last tie": ("argmax", "float32", locating(lambda rows: len(rows) - 1 - rows[::-1].argmax(0))),
    "argmin without its tail": ("argmin", "float32", locating(tailless(np.argmin))),
    "all without its tail": ("all", "bool", reducing(tailless(np.all))),
    "any without its tail": ("any", "float32", reducing(tailless(np.any))),
    "any of a sum": ("any", "float32", reducing(lambda rows: rows.sum(0) > 0)),
    "norm without its tail": ("frobenius_norm", "float32", reducing(tailless(lambda rows, _: scaled_norm(rows)))),
    "p_norm with epsilon": ("p_norm", "float32", lambda x, p, at, e, *more: magnitude.p_norm(x, p, at, e, *more) + e),
    "logsumexp without the peak": ("logsumexp", "float32", reducing(lambda rows: np.log(np.exp(rows).sum(0)))),
    "logsumexp without its tail": ("logsumexp", "float32", reducing(tailless(np.logaddexp.reduce))),
    "cumsum in float16": ("cumsum", "float16", scanning(lambda rows: np.cumsum(rows.astype(np.float16), 0), 0)),
    "cumsum without a carry": ("cumsum", "float32", scanning(lambda rows: in_blocks(rows, carries=False), 0)),
    "cumprod_grad divided by zero": ("cumprod_grad", "float32", running_quotient),
    "logcumsumexp from zero": ("logcumsumexp", "float32", scanning(np.logaddexp.accumulate, 0)),
    "logcumsumexp without the peak": (
        "logcumsumexp",
        "float32",
        scanning(lambda rows: np.log(np.cumsum(np.exp(rows), 0)), -np.inf),
    ),
}


@pytest.mark.parametrize("order", HONEST)
def test_an_honest_order_passes(order, sweep):
    def wanted(case):
        plain_mode = not any(word in case.name for word in ("keep", "reduce_all", "out_dtype", "flatten", "x2x"))
        return sweep or (plain_mode and of_values(case))

    name, function = HONEST[order]
    for dtype in ("float32", "float64", "bfloat16") if sweep else ["float32"]:
        assert not list(failures(name, plain(name, function), dtype, wanted))


@pytest.mark.parametrize("fault", WRONG)
def test_a_generated_case_finds_the_fault(fault):
    name, dtype, function = WRONG[fault]
    _, message = next(failures(name, plain(name, function), dtype, lambda case: case.generated), (None, "it passed"))
    assert "elements are off" in message


@pytest.mark.parametrize(
    ("name", "shape", "attrs", "words"),
    [
        ("sum", (2, 3), {"dims": (1, -1)}, "repeats an axis"),
        ("prod", (2, 3), {"dims": (2,), "reduce_all": True}, "outside rank 2"),
        ("amin", (0, 3), {}, "axis 0 has extent 0"),
        ("argmax", (2, 3), {"axis": 0.5}, "axis is 0.5"),
        ("argmax", (2, 3), {"dtype": "int16"}, "not int32 or int64"),
        ("logcumsumexp", (2, 3), {"axis": 1, "flatten": True}, "outside rank 1"),
    ],
)
def test_a_refusal_says_why(name, shape, attrs, words):
    with pytest.raises(InvalidArgument, match=words):
        SPECS[name].validate({"x": np.zeros(shape), **SPECS[name].signature.defaults, **attrs})
