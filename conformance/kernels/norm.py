"""Normalisations, and their gradients."""

from math import inf, prod
from typing import Any

from ...backends.dtypes import REAL
from ...backends.errors import InvalidArgument
from ...backends.prototype import DtypeRule
from ...backends.tensors import Shape
from ..spec.declare import gradient, kernel
from ..spec.families import Family
from ..spec.forms import Form, Role
from ..spec.functions import either, mistake, regrouped, settled, unspecified, where
from ..spec.library import sqrt
from ..spec.traits import UNREAD, tries
from ..spec.values import Value


def _layer_shapes(x: Any, begin_norm_axis: int) -> dict[str, Shape]:
    if not 0 <= begin_norm_axis < x.ndim:
        raise InvalidArgument(f"begin_norm_axis is {begin_norm_axis}, outside rank {x.ndim}")
    rows, width = x.shape[:begin_norm_axis], (prod(x.shape[begin_norm_axis:]),)
    return {"scale": width, "bias": width, "mean": rows, "variance": rows}


_LAYER = Family(
    _layer_shapes,
    Form({"x": "m n"}),
    Form({"x": "a b c"}, {"begin_norm_axis": 2}),
    *(Form({"x": x}, {"begin_norm_axis": at}, Role.VARIANT) for x, at in (("n", 0), ("a b c", 1), ("a b c d", 2))),
)
_STATISTIC = DtypeRule.ACCUMULATOR


def _inverse_deviation(variance: Value, epsilon: float) -> Value:
    if mistake("epsilon were added outside the square root"):
        return 1 / (sqrt(variance) + epsilon)
    return 1 / sqrt(variance + epsilon)


def _statistics(rows: Value) -> tuple[Value, Value]:
    count, mean = rows.shape[1], rows.mean(1, keepdims=True)
    divisor = count - 1 if mistake("the variance were divided by n − 1, and not by n") else count
    return mean, ((rows - mean) ** 2).sum(1, keepdims=True) / divisor


@kernel(_LAYER, REAL, "out mean variance", mean=_STATISTIC, variance=_STATISTIC, epsilon=tries(1e-12, 0.5))
def layer_norm(
    x: Value, scale: Value | None, bias: Value | None, epsilon: float = 1e-5, begin_norm_axis: int = 1
) -> tuple[Value, ...]:
    """out = (x − mean) / √(variance + epsilon) · scale + bias, over the axes from `begin_norm_axis` on.

    The variance is divided by n, not by n − 1. scale and bias are flat. A row of no elements has no statistics.
    """
    outer = x.shape[:begin_norm_axis]
    rows = x.reshape((prod(outer), prod(x.shape[begin_norm_axis:])))
    if not rows.shape[1]:
        return x, unspecified(outer), unspecified(outer)
    mean, variance = _statistics(rows)
    inverse = _inverse_deviation(variance, epsilon)
    # A kernel may also take x·inverse − mean·inverse. One that updates its statistics as it goes turns ∞ into NaN.
    out = regrouped(
        (rows - mean) * inverse, rows * settled(inverse) - settled(mean) * settled(inverse), settled(variance)
    )
    mean = where(abs(mean) == inf, unspecified(), mean)
    out = out if scale is None else out * scale
    return (out if bias is None else out + bias).reshape(x.shape), mean.reshape(outer), variance.reshape(outer)


@gradient(layer_norm, "x_grad scale_grad bias_grad", bias=UNREAD)
def layer_norm_grad(
    x: Value, scale: Value | None, bias: Value | None, mean: Value, variance: Value, out_grad: Value, **attrs: Any
) -> tuple[Value, ...]:
    """x_grad = r·(g − mean(g) − h·mean(g·h)), for r = 1/√(variance + epsilon), h = (x − mean)·r, g = out_grad·scale.

    scale_grad = Σ out_grad·h and bias_grad = Σ out_grad, over the rows. Each is made only if its input is given.
    """
    shape = (mean.size, prod(x.shape[attrs["begin_norm_axis"] :]))
    rows, upstream = x.reshape(shape), out_grad.reshape(shape)
    centre, spread = (
        either(a.reshape((shape[0], 1)), b) for a, b in zip((mean, variance), _statistics(rows), strict=True)
    )
    inverse = _inverse_deviation(spread, attrs["epsilon"])
    h, g = (rows - centre) * inverse, upstream if scale is None else upstream * scale
    x_grad = inverse * (g - g.mean(1, keepdims=True) - h * (g * h).mean(1, keepdims=True))
    # A kernel may also multiply the brackets out, so that it needs only the sums of g and of g·x.
    g, r, m = settled(g), settled(inverse), settled(centre)
    slope = (g.mean(1, keepdims=True) * m - (g * rows).mean(1, keepdims=True)) * r * r * r
    x_grad = regrouped(x_grad, slope * settled(rows - m), r * g + settled(slope) * rows - settled(slope) * m)
    return x_grad.reshape(x.shape), (upstream * regrouped(h, rows * r - m * r)).sum(0), upstream.sum(0)
