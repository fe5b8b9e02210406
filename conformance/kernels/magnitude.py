"""Norms of vectors, logsumexp, and their gradients."""

from math import inf
from typing import Any

import numpy as np

from ..language import *
from .slopes import passed


@kernel(Family(lambda x: (1,), *of_any_rank(FIRST)), REAL, polynomial=True)
def squared_l2_norm(x: Value) -> Value:
    """Σ x² over all elements, of shape [1]."""
    return (x * x).sum().reshape((1,))


@gradient(squared_l2_norm, "dx")
def squared_l2_norm_grad(x: Value, dout: Value) -> Value:
    """2·x·dout."""
    return 2 * (x * dout.reshape(()))


@kernel(Reducing("axis"), REAL + COMPLEX)
def frobenius_norm(x: Value, axis: Ints = (), keep_dim: bool = False, reduce_all: bool = False) -> Value:
    """√(Σ |x|²) over `axis`, or over all axes if there are none. The squares may overflow or underflow."""
    return sqrt((abs(x) ** 2).sum(axis, keepdims=True))


@gradient(frobenius_norm, "dx", keep_dim=INERT)
def frobenius_norm_grad(x: Value, out: Value, dout: Value, axis: Ints, **attrs: Any) -> Value:
    """Re(dout)·x / out, and 0 where every element is 0."""
    norm, upstream = either(out.moved(np.real), frobenius_norm.reference(x, axis)), dout.moved(np.real)
    slope = either(upstream * (x / norm), x * (upstream / norm), upstream * x / norm)
    return passed(Over(axis).any(x.array != 0), slope, dout).broadcast_to(x.shape)


@kernel(
    Reducing("axis", "keepdim", "asvector", single=True),
    REAL,
    porder=tries(0.0, 1.0, 3.0, 0.5, -1.5, inf, -inf),
    epsilon=(INERT, tries(1e-6)),
)
def p_norm(
    x: Value, porder: float = 2.0, axis: int = -1, epsilon: float = 1e-12, keepdim: bool = False, asvector: bool = False
) -> Value:
    """(Σ |x|^p)^(1/p) along `axis`, or with `asvector`, over all elements. The powers may overflow or underflow.

    p = 0 counts the elements that are not 0. p = ∞ is the largest |x| and p = −∞ the smallest, where NaN wins. No
    elements give 0, or for a negative p, an unspecified value.
    """
    return _p_norm(x, porder, axis)  # type: ignore


def _p_norm(x: Value, p: float, axes: Ints) -> Value:
    if not x.size:
        return (unspecified if p < 0 else zeros)(x.sum(axes, keepdims=True).shape)
    if p == 0:
        return summed(value((x.array != 0) * 1.0), Over(axes))
    if abs(p) == inf:
        return value(Over(axes)(np.maximum if p > 0 else np.minimum, np.abs(x.numbers)).astype(x.array.dtype))
    total = power(abs(x), p).sum(axes, keepdims=True)
    norm = power(total, 1 / p)
    return norm if p > 0 else where(total.may_overflow(), either(norm, 0), norm)


@gradient(p_norm, "x_grad", keepdim=INERT)
def p_norm_grad(x: Value, out: Value, out_grad: Value, porder: float, axis: Any, epsilon: float, **attrs: Any) -> Value:
    """out_grad·sign(x)·|x|^(p−1) / out^(p−1). A kernel may add epsilon to the divisor, as PHI's does.

    For p = 0 it is 0. For p = ±∞, each element with |x| = out gets all of out_grad·sign(x), however many tie. It is
    unspecified in a row that is not finite, at x = 0 for 0 < p < 1, and in a row with a 0 for any other p < 0.
    """
    if porder == 0:
        return zeros(x.shape)
    zero, signed = x.array == 0, out_grad * np.sign(x.numbers)
    undefined = Over(axis).any(~np.isfinite(x.numbers) | (zero & (-inf < porder < 0)))
    if abs(porder) == inf:
        return where(undefined, unspecified(), passed((np.abs(x.numbers) == out.numbers) & ~zero, signed, out_grad))
    norm = either(out, _p_norm(x, porder, axis))
    rise, run = power(abs(x), porder - 1), power(norm, porder - 1)
    ratio = either(power(abs(x) / norm, porder - 1), rise / either(run, run + epsilon))
    slope = either(signed * ratio, rise * (signed / run))
    return where(undefined | (zero & (porder < 1)), unspecified(), passed(~zero, slope, out_grad))


@kernel(Reducing("axis", "keepdim"), REAL)
def logsumexp(x: Value, axis: Ints = (), keepdim: bool = False, reduce_all: bool = False) -> Value:
    """log Σ exp(x) over `axis`, or over all axes if there are none. No elements or only −∞ give −∞, and +∞ gives +∞."""
    if mistake("exp overflowed or underflowed, because the peak was not subtracted first"):
        return log(exp(x).sum(axis, keepdims=True))
    return log_summed(x, Over(axis))


@gradient(logsumexp, "in_grad", names={"in_": "x"}, keepdim=INERT)
def logsumexp_grad(in_: Value, out: Value, out_grad: Value, axis: Ints, **attrs: Any) -> Value:
    """out_grad·exp(in − out). It is unspecified where out is not finite."""
    share = exp(in_ - either(out, log_summed(in_, Over(axis))))
    return where(np.isfinite(out.numbers), out_grad * share, unspecified())
