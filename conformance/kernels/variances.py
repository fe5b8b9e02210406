"""Variances and standard deviations over any set of axes, and their gradients."""

from collections.abc import Mapping, Sequence
from math import prod
from typing import Any

import numpy as np

from ..language import *


class _Corrected(Reducing):
    """The reference gets `correction` as a plain number."""

    def evaluate(self, run: Any, values: Mapping[str, Any], shapes: Sequence[Any]) -> Sequence[Any]:
        return super().evaluate(run, {**values, "correction": float(values.get("correction", 0))}, shapes)


_AXES = _Corrected("axis", "keepdim")
_TRAITS: dict[str, Any] = {"unbiased": INERT, "correction": tries(0.0, 2.5)}


def _freedom(x: Value, axis: Ints, correction: float) -> float:
    return max(prod(x.shape[at] for at in axis) - correction, 0.0)


def _centred(x: Value, axis: Ints) -> Value:
    return x - x.mean(axis, keepdims=True)


@kernel(_AXES, REAL, **_TRAITS)
def var(x: Value, axis: Ints = (), keepdim: bool = False, unbiased: bool = True, correction: Double = 1.0) -> Value:
    """Σ (x − mean)² / max(n − correction, 0) over `axis`, or over all axes if there are none. No elements give NaN.

    Only `correction` counts: Paddle's API sets it from `unbiased`.
    """
    squares = (_centred(x, axis) ** 2).sum(axis, keepdims=True)
    if not x.size:
        return value(np.full(squares.shape, np.nan))
    spread = squares / _freedom(x, axis, correction)
    # Welford's method squares the distance from a running mean, which may overflow where that from the mean does not.
    return about(spread.numbers, spread.radius, spread.wild | squares.may_overflow(regrouped=True))


@gradient(var, "x_grad", keepdim=INERT)
def var_grad(x: Value, out_grad: Value, axis: Ints, **attrs: Any) -> Value:
    """2·out_grad·(x − mean) / (n − correction). It is unspecified unless that divisor is positive."""
    freedom, centred = _freedom(x, axis, attrs["correction"]), _centred(x, axis)
    return (
        either(2 / freedom * out_grad * centred, 2 * out_grad * centred / freedom) if freedom else unspecified(x.shape)
    )


@kernel(_AXES, REAL, **_TRAITS)
def std(x: Value, axis: Ints = (), keepdim: bool = False, unbiased: bool = True, correction: Double = 1.0) -> Value:
    """The square root of var. The squares may overflow or underflow."""
    return sqrt(var.reference(x, axis, correction=correction))


@gradient(std, "x_grad", keepdim=INERT)
def std_grad(x: Value, out: Value, out_grad: Value, axis: Ints, **attrs: Any) -> Value:
    """var_grad of out_grad / (2·out), which counts as 0 where out is 0."""
    deviation = either(out, std.reference(x, axis, correction=attrs["correction"]))
    return var_grad.reference(x, where(out.numbers == 0, 0, out_grad / (2 * deviation)), axis, **attrs)


variance = alias(var, "variance(x, dims:axis, keep_dim:keepdim)", "var, divided by n.", fixed={"correction": 0.0})
