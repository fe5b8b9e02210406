"""Distances, tensors that are scaled by their own norms, and their gradients."""

from math import inf, prod
from typing import Any

import numpy as np

from ..language import *
from .slopes import over, passed

_WHOLE = Family(lambda x: (), *of_any_rank(FIRST))


@kernel(_WHOLE, ["float32"], also=["float64"])
def l1_norm(x: Value) -> Value:
    """Σ |x| over all elements, of rank 0."""
    return abs(x).sum()


@gradient(l1_norm, "x_grad")
def l1_norm_grad(x: Value, out_grad: Value) -> Value:
    """out_grad·sign(x). It is unspecified where x is NaN."""
    return open_at(isnan(x), passed(x.numbers != 0, out_grad * np.sign(x.numbers), out_grad))


def _p_norm(x: Value, p: float, axes: Shape | None = None) -> Value:
    total = power(abs(x), p).sum(axes, keepdims=axes is not None)
    norm = power(total, 1 / p)
    return norm if p > 0 else where(total.may_overflow(), either(norm, 0), norm)


def _distance_shape(x: Any, y: Any) -> Shape:
    align(x.shape, y.shape, -1)
    return ()


_PAIRS = Family(_distance_shape, lambda: Broadcast("x", "y"), work=lambda x, y: prod(align(x.shape, y.shape, -1)[2]))


@kernel(_PAIRS, REAL, p=tries(0.0, 1.0, 3.0, 0.5, -1.5, inf, -inf))
def dist(x: Value, y: Value, p: float = 2.0) -> Value:
    """p_norm of all of x − y, of rank 0. The two broadcast."""
    apart = x - y
    if not apart.size:
        return (unspecified if p < 0 else zeros)(())
    if p == 0:
        return summed(value((apart.numbers != 0).ravel() * 1.0), Over((0,))).reshape(())
    if abs(p) == inf:
        return abs(apart).reshape((-1,))[(np.argmax if p > 0 else np.argmin)(np.abs(apart.numbers))]
    return _p_norm(apart, p)


@gradient(dist, "x_grad y_grad")
def dist_grad(x: Value, y: Value, out: Value, out_grad: Value, p: float) -> tuple[Value, Value]:
    """p_norm_grad of x − y, and its negative, each summed to its operand's shape. Its epsilon is 1e-12."""
    apart = x - y
    sizes, signed = np.abs(apart.numbers), out_grad * np.sign(apart.numbers)
    if p == 0 or not apart.size:
        return zeros(x.shape), zeros(y.shape)
    if not np.isfinite(sizes).all() or apart.may_overflow().any() or (-inf < p < 0 and not sizes.all()):
        return unspecified(x.shape), unspecified(y.shape)
    if abs(p) == inf:
        # Differences may tie only once they are rounded.
        ties = sizes == (sizes.max() if p > 0 else sizes.min()), format_of(out.array.dtype).rounded(sizes) == out.array
        slope = either(*(passed(each & (sizes > 0), signed, out_grad) for each in ties))
    else:
        norm = either(out, _p_norm(apart, p))
        rise, run = power(abs(apart), p - 1), power(norm, p - 1)
        ratio = either(power(abs(apart) / norm, p - 1), rise / either(run, run + 1e-12))
        slope = passed(sizes > 0, either(signed * ratio, rise * (signed / run)), out_grad)
        slope = where((sizes == 0) & (p < 1), unspecified(), slope)
    return slope.sum_to(x.shape), (-slope).sum_to(y.shape)


def _axis(x: Any, axis: int) -> int:
    if not x.ndim:
        raise InvalidArgument("x needs an axis")
    return axis_of(axis, x.ndim)


def _norm_shapes(x: Any, axis: int, is_test: bool = False) -> list[Shape | None]:
    at = _axis(x, axis)
    return [x.shape, None if is_test else (*x.shape[:at], 1, *x.shape[at + 1 :])]


_ALONG = [
    *(Form({"x": x}, {"axis": at}) for x, at in [("m n", 1), ("m n", 0), ("a b c", 1)]),
    *(Form({"x": text.format("n")}, {"axis": at}, role) for text, at, role in each_axis()),
]


@kernel(Family(_norm_shapes, *_ALONG), REAL, "out norm", epsilon=tries(0.5))
def norm_(x: Value, axis: int = 1, epsilon: float = 1e-10, is_test: bool = False) -> tuple[Value, Value]:
    """out = x / norm, where norm = √(Σ x² + epsilon) along `axis`. With `is_test`, norm is not made."""
    length = sqrt((x * x).sum(axis, keepdims=True) + epsilon)
    return over(x, length), length


_TRAINING = Family(lambda x, axis: _norm_shapes(x, axis), *_ALONG)


@gradient(norm_.restricted(_TRAINING), "x_grad", epsilon=INERT, is_test=INERT)
def norm_grad(x: Value, norm: Value, out_grad: Value, axis: int, epsilon: float, is_test: bool) -> Value:
    """(out_grad − x·Σ(x·out_grad) / norm²) / norm."""
    length, inner = either(norm, norm_.reference(x, axis, epsilon)[1]), (x * out_grad).sum(axis, keepdims=True)
    return over(out_grad - either(x * inner / (length * length), x / length * (inner / length)), length)


def _limited_shape(x: Any, max_norm: float) -> Shape:
    if not max_norm > 0:
        raise InvalidArgument(f"max_norm is {max_norm}, which is not positive")
    return x.shape


def _limited(x: Value, length: Value, max_norm: float) -> Value:
    return where(length > max_norm, either(x * (max_norm / length), x * max_norm / length), x)


@kernel(Family(_limited_shape, *of_any_rank(FIRST)), ["float32"], also=["float64"], max_norm=tries(0.3, 40.0))
def clip_by_norm(x: Value, max_norm: float = 1.0) -> Value:
    """x, scaled down so that √(Σ x²) is at most `max_norm`. A NaN spreads to all. The squares may overflow."""
    length = sqrt((x * x).sum())
    return where(isnan(length), np.nan, _limited(x, length, max_norm))


def _renorm_shape(x: Any, p: float, axis: int, max_norm: float) -> Shape:
    if not 0 < p < inf:
        raise InvalidArgument(f"p is {p}, which is not positive and finite")
    _axis(x, axis)
    return _limited_shape(x, max_norm)


def _across(x: Value, axis: int) -> Shape:
    return tuple(at for at in range(x.ndim) if at != axis % x.ndim)


@kernel(Family(_renorm_shape, *_ALONG), REAL, p=tries(1.0, 3.0, 0.5), max_norm=tries(0.3, 40.0, usual=2.0))
def renorm(x: Value, p: float = 2.0, axis: int = -1, max_norm: float = 1.0) -> Value:
    """Each slice at an index of `axis`, scaled down so that its p-norm is at most `max_norm`.

    A slice with a NaN is left as it is. The powers may overflow or underflow.
    """
    return _limited(x, _p_norm(x, p, _across(x, axis)), max_norm)


@gradient(renorm, "dx")
def renorm_grad(x: Value, dout: Value, p: float, axis: int, max_norm: float) -> Value:
    """dout, or in a slice that was scaled, max_norm/norm·(dout − Σ(x·dout)·sign(x)·|x|^(p−1) / norm^p).

    It is unspecified in a slice where x or that sum is not finite, and for p ≤ 1 where x is 0.
    """
    axes = _across(x, axis)
    total, inner = power(abs(x), p).sum(axes, keepdims=True), (x * dout).sum(axes, keepdims=True)
    length, rise = power(total, 1 / p), power(abs(x), p - 1) * np.sign(x.numbers)
    slope = either(
        max_norm / length * (dout - inner * rise / total),
        max_norm / length * dout - inner * (power(total, -1 - 1 / p) * max_norm) * rise,
    )
    undefined = ~np.isfinite(inner.numbers) | inner.may_overflow() | ((x.numbers == 0) & (p <= 1))
    return where(undefined, unspecified(), where(length > max_norm, slope, dout))
