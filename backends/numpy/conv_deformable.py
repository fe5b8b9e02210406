"""The deformable convolution and its gradient, as matrix products of sampled columns."""

from math import prod
from typing import Any

import numpy as np

from .warps import Samples

Array = np.ndarray


def _sampled(x: Array, offset: Array, filter: Array, mask: Any, *attrs: Any) -> tuple[Samples, Any, Array, Any]:
    """The taps, their mask, the filter as a matrix for each group, and the shape of the columns."""
    strides, paddings, dilations, parts, groups, _ = attrs
    (n, c, *cells), sizes, counts = x.shape, filter.shape[2:], offset.shape[2:]
    places, moves = np.indices((*sizes, *counts)), offset.reshape(n * parts, *sizes, 2, *counts)
    starts = (places[axis] * dilations[axis] + places[2 + axis] * strides[axis] - paddings[axis] for axis in (0, 1))
    at = [(start + moves[:, :, :, axis]).reshape(n * parts, start.size) for axis, start in enumerate(starts)]
    samples = Samples(x.reshape(n * parts, c // parts, *cells), [np.where(each == -1, -2, each) for each in at])
    weights = filter.reshape(groups, len(filter) // groups, prod(filter.shape[1:]))
    return (
        samples,
        1 if mask is None else mask.reshape(*at[0].shape, 1),
        weights,
        (n, *weights.shape[::2], prod(counts)),
    )


def deformable_conv(x: Array, offset: Array, filter: Array, *rest: Any) -> Array:
    samples, mask, weights, columns = _sampled(x, offset, filter, *rest)
    return (weights @ (samples.values() * mask).mT.reshape(columns)).reshape(len(x), len(filter), *offset.shape[2:])


def deformable_conv_grad(
    x: Array, offset: Array, filter: Array, mask: Any, dout: Array, *attrs: Any
) -> tuple[Any, ...]:
    samples, factor, weights, columns = _sampled(x, offset, filter, mask, *attrs)
    values, dout = samples.values(), dout.reshape(len(x), *weights.shape[:2], columns[3])
    shares = (weights.mT @ dout).reshape(values.mT.shape).mT
    by_tap = (len(x), offset.shape[1] // 2, columns[3])
    slopes = [(samples.values(axis) * factor * shares).sum(axis=2).reshape(by_tap) for axis in (0, 1)]
    return (
        samples.spread(shares * factor).reshape(x.shape),
        np.stack(slopes, axis=2).reshape(offset.shape),
        (dout @ (values * factor).mT.reshape(columns).mT).sum(axis=0).reshape(filter.shape),
        None if mask is None else (values * shares).sum(axis=2).reshape(mask.shape),
    )
