"""instance_norm, its gradients, and the second gradient of batch_norm."""

from typing import Any

import numpy as np

from .norm import Array, Axes, Optional, _affine, _channels, _gradients, _mean, _normalised, _shaped


def _places(x: Array) -> tuple[Axes, Axes, Axes]:
    """The axes within an instance, and the shapes in which a vector and a statistic broadcast."""
    ones = (1,) * (x.ndim - 2)
    return tuple(range(2, x.ndim)), (x.shape[1], *ones), (*x.shape[:2], *ones)


def instance_norm(x: Array, scale: Optional, bias: Optional, epsilon: float) -> tuple[Array, ...]:
    axes, beside, _ = _places(x)
    h, mean, variance = _normalised(x, axes, epsilon)
    return _affine(h, *_shaped(beside, scale, bias)), mean.ravel(), 1 / np.sqrt(variance.ravel() + epsilon)


def instance_norm_grad(
    x: Array, scale: Optional, bias: Optional, mean: Array, inverse: Array, up: Array, _: float
) -> Any:
    axes, beside, outer = _places(x)
    [scale], (mean, inverse) = _shaped(beside, scale), _shaped(outer, mean, inverse)
    return _gradients(x, scale, mean, inverse, up, axes, (0, *axes))


def _second(
    x: Array, axes: Axes | None, others: Axes, dy: Array, ddx: Any, mean: Array, r: Array, *vectors: Any
) -> Any:
    scale, ddscale, ddbias = (absent if each is None else each for each, absent in zip(vectors, (1, 0, 0), strict=True))
    h, ddx = (x - mean) * r, np.zeros_like(x) if ddx is None else ddx
    if axes is None:
        return ddscale * (r * dy), (ddx * (r * dy)).sum(others), scale * (r * ddx) + h * ddscale + ddbias
    (u, a), (v, b) = ((each - _mean(each, axes), _mean(each * h, axes)) for each in (dy, ddx))
    bent = r * (h * (3 * a * b - _mean(u * v, axes)) - b * u - a * v)
    along = r * (u - h * a)
    return (
        ddscale * along + scale * r * bent,
        (ddx * along).sum(others),
        scale * (r * (v - h * b)) + h * ddscale + ddbias,
    )


def instance_norm_double_grad(x: Array, scale: Optional, mean: Array, inverse: Array, dy: Array, *others: Any) -> Any:
    (axes, beside, outer), (ddx, ddscale, ddbias, _) = _places(x), others
    return _second(
        x, axes, (0, *axes), dy, ddx, *_shaped(outer, mean, inverse), *_shaped(beside, scale, ddscale, ddbias)
    )


def batch_norm_double_grad(x: Array, scale: Optional, mean: Any, variance: Any, *others: Any) -> Any:
    *saved, dy, ddx, ddscale, ddbias, _, epsilon, layout, is_test, use_global_stats, trainable = others
    (axes, beside), frozen = _channels(x, layout), use_global_stats or (is_test and not trainable)
    vectors = _shaped(beside, *((mean, 1 / np.sqrt(variance + epsilon)) if frozen else saved), scale, ddscale, ddbias)
    return _second(x, None if frozen else axes, axes, dy, ddx, *vectors)
