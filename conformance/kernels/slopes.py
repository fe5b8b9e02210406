"""The ways in which right kernels differ when they form a gradient."""

import numpy as np

from ..language import *


def over(x: Value, y: Value) -> Value:
    """x/y, which a gradient may compute as x·(1/y)."""
    return either(x / y, x * (1 / y))


def unbent(dout: Value, ddx: Value) -> Value:
    """dout·ddx·f″ on a straight piece: 0, or the NaN that PHI and PyTorch both give where dout·ddx is not finite."""
    product = dout * ddx
    return about(0.0, wild=product.may_overflow(regrouped=True) | ~np.isfinite(product.numbers))


def passed(holds: np.ndarray, share: Value, upstream: Value) -> Value:
    """`share` where it `holds`. Elsewhere 0, or the NaN that 0 times an `upstream` which is not finite gives."""
    return where(holds, share, about(zeros(upstream.shape).numbers, wild=~np.isfinite(upstream.numbers)))


def chained(slope: Value, x: Value, upstream: Value, axes: Shape) -> Value:
    """A product's gradient, with room for a kernel that starts from `upstream` and takes one factor at a time."""
    limits, sizes = arithmetic().accumulator, np.abs(x.numbers)
    gain = Over(axes)(np.multiply, np.where(np.isfinite(sizes), np.maximum(sizes, 1), 1))
    reach = gain * np.maximum(Over(axes)(np.add, np.abs(upstream.numbers)), 1)
    radius = slope.radius + np.where(np.isfinite(slope.numbers), limits.smallest_normal * gain, 0.0)
    return about(slope.numbers, radius, slope.wild | (reach > limits.largest / 2))
