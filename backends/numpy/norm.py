"""Normalisations, and their gradients."""

from math import prod
from typing import Any

import numpy as np

Array = np.ndarray
Optional = Array | None
Axes = tuple[int, ...]


def _mean(x: Array, axes: Axes) -> Array:
    return x.sum(axes, keepdims=True) / prod(x.shape[at] for at in axes)


def _affine(h: Array, scale: Optional, bias: Optional) -> Array:
    """In place."""
    if scale is not None:
        h *= scale
    if bias is not None:
        h += bias
    return h


def _normalised(x: Array, axes: Axes, epsilon: float) -> tuple[Array, Array, Array]:
    mean = _mean(x, axes)
    h = x - mean
    variance = _mean(h * h, axes)
    h *= 1 / np.sqrt(variance + epsilon)
    return h, mean, variance


def _gradients(
    x: Array, scale: Optional, mean: Array, inverse: Array, upstream: Array, axes: Axes | None, others: Axes
) -> tuple[Array, Array, Array]:
    """The statistics were taken over `axes`, or are constants. scale and bias are broadcast along `others`."""
    h, g = (x - mean) * inverse, upstream if scale is None else upstream * scale
    x_grad = inverse * (g if axes is None else g - _mean(g, axes) - h * _mean(g * h, axes))
    return x_grad, (upstream * h).sum(others).ravel(), upstream.sum(others).ravel()


def _shaped(shape: Axes, *vectors: Optional) -> list[Any]:
    return [None if each is None else each.reshape(shape) for each in vectors]


def _rows(x: Array, begin_norm_axis: int) -> Array:
    return x.reshape(prod(x.shape[:begin_norm_axis]), prod(x.shape[begin_norm_axis:]))


def layer_norm(x: Array, scale: Optional, bias: Optional, epsilon: float, begin_norm_axis: int) -> tuple[Array, ...]:
    h, mean, variance = _normalised(_rows(x, begin_norm_axis), (1,), epsilon)
    return _affine(h, scale, bias).reshape(x.shape), *_shaped(x.shape[:begin_norm_axis], mean, variance)


def layer_norm_grad(
    x: Array,
    scale: Optional,
    bias: Optional,
    mean: Array,
    variance: Array,
    out_grad: Array,
    epsilon: float,
    begin_norm_axis: int,
) -> tuple[Array, ...]:
    mean, inverse = _shaped((-1, 1), mean, 1 / np.sqrt(variance + epsilon))
    rows, upstream = _rows(x, begin_norm_axis), _rows(out_grad, begin_norm_axis)
    x_grad, *others = _gradients(rows, scale, mean, inverse, upstream, (1,), (0,))
    return x_grad.reshape(x.shape), *others


def _channels(x: Array, data_layout: str) -> tuple[Axes, Axes]:
    """The other axes, and the shape in which a vector broadcasts along them."""
    axis = 1 if data_layout == "NCHW" else x.ndim - 1
    return tuple(at for at in range(x.ndim) if at != axis), (x.shape[axis], *[1] * (x.ndim - 1 - axis))


def batch_norm(
    x: Array,
    mean: Array,
    variance: Array,
    scale: Optional,
    bias: Optional,
    is_test: bool,
    momentum: float,
    epsilon: float,
    data_layout: str,
    use_global_stats: bool,
    trainable_statistics: bool,
) -> tuple[Optional, ...]:
    axes, beside = _channels(x, data_layout)
    if use_global_stats or (is_test and not trainable_statistics):
        m, v = mean, variance
        h = (x - m.reshape(beside)) * (1 / np.sqrt(v + epsilon)).reshape(beside)
    else:
        h, m, v = _normalised(x, axes, epsilon)
        m, v = m.ravel(), v.ravel()
        mean, variance = momentum * mean + (1 - momentum) * m, momentum * variance + (1 - momentum) * v
    return _affine(h, *_shaped(beside, scale, bias)), mean, variance, m, 1 / np.sqrt(v + epsilon), None


def batch_norm_grad(
    x: Array,
    scale: Optional,
    bias: Optional,
    mean: Any,
    variance: Any,
    saved_mean: Array,
    saved_variance: Array,
    reserve_space: Optional,
    y_grad: Array,
    momentum: float,
    epsilon: float,
    data_layout: str,
    is_test: bool,
    use_global_stats: bool,
    trainable_statistics: bool,
) -> tuple[Array, ...]:
    (axes, beside), frozen = _channels(x, data_layout), use_global_stats or (is_test and not trainable_statistics)
    statistics = (mean, 1 / np.sqrt(variance + epsilon)) if frozen else (saved_mean, saved_variance)
    scale, mean, inverse = _shaped(beside, scale, *statistics)
    return _gradients(x, scale, mean, inverse, y_grad, None if frozen else axes, axes)


def _grouped(x: Array, groups: int, data_layout: str) -> Array:
    """[image, group, channel, place]"""
    x = x if data_layout == "NCHW" else np.moveaxis(x, -1, 1)
    return x.reshape(len(x), groups, x.shape[1] // groups, prod(x.shape[2:]))


def _ungrouped(grouped: Array, like: Array, data_layout: str) -> Array:
    return (grouped if data_layout == "NCHW" else grouped.transpose(0, 3, 1, 2)).reshape(like.shape)


def group_norm(
    x: Array, scale: Optional, bias: Optional, epsilon: float, groups: int, data_layout: str
) -> tuple[Array, ...]:
    h, mean, variance = _normalised(_grouped(x, groups, data_layout), (2, 3), epsilon)
    y = _ungrouped(_affine(h, *_shaped((groups, -1, 1), scale, bias)), x, data_layout)
    return y, *_shaped((len(x), groups), mean, variance)


def group_norm_grad(
    x: Array,
    scale: Optional,
    bias: Optional,
    y: Array,
    mean: Array,
    variance: Array,
    d_y: Array,
    epsilon: float,
    groups: int,
    data_layout: str,
) -> tuple[Array, ...]:
    [scale], (mean, inverse) = (
        _shaped((groups, -1, 1), scale),
        _shaped((len(x), groups, 1, 1), mean, 1 / np.sqrt(variance + epsilon)),
    )
    grouped, upstream = _grouped(x, groups, data_layout), _grouped(d_y, groups, data_layout)
    d_x, *others = _gradients(grouped, scale, mean, inverse, upstream, (2, 3), (0, 3))
    return _ungrouped(d_x, x, data_layout), *others
