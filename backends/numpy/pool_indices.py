"""Pooling with places, one axis at a time from the last, so that the first largest element wins; and unpooling."""

from math import prod
from typing import Any

import numpy as np

from . import pool

Array = np.ndarray


def largest(x: Array, edges: Any) -> tuple[Array, Array]:
    """`edges` has the starts and the stops along each spatial axis. An empty window has the place −1."""
    places = np.broadcast_to(np.arange(prod(x.shape[2:])).reshape(x.shape[2:]), x.shape)
    for axis, (starts, stops) in reversed(list(enumerate(edges, 2))):
        taps = np.minimum(starts[:, None] + np.arange((stops - starts).max(initial=1)), stops[:, None] - 1)
        x, places = (each.take(taps, axis, mode="clip") for each in (x, places))
        first = x.argmax(axis + 1, keepdims=True)
        x, places = (np.take_along_axis(each, first, axis + 1).squeeze(axis + 1) for each in (x, places))
        places[(slice(None),) * axis + (stops <= starts,)] = -1
    return x, places


def _with_index(x: Array, size: Any, strides: Any, pads: Any, whole: bool, adaptive: bool, ceil: bool) -> Any:
    pooling = pool._Pooling(x, size, strides, pads, ceil, True, "NCHW", "max", whole, adaptive, "EXPLICIT")
    return largest(x, [(each.starts, each.stops) for each in pooling.axes])


def _fractional(x: Array, output_size: Any, kernel_size: Any, random_u: float, return_mask: bool) -> Any:
    edges, drawn = [], random_u or np.random.default_rng().random()
    for extent, count, size in zip(x.shape[2:], output_size, kernel_size, strict=True):
        alpha, base = (extent - size) / max(count - 1, 1) if size else extent / count, extent // count
        u = drawn if size else drawn * min((base + 2) / alpha - 1, (extent + 1 - base) / alpha - (count - 1))
        starts = ((np.arange(count + 1) + u) * alpha).astype(int) - int(u * alpha)
        edges.append((starts[:-1], (starts[:-1] + size if size else starts[1:]).clip(max=extent)))
    return largest(x, edges)


def _planes(x: Array) -> Array:
    return x.reshape(prod(x.shape[:2]), prod(x.shape[2:]))


def _masked_grad(x: Array, mask: Array, dout: Array, *attrs: Any) -> Array:
    # A place of −1 falls in a spare column.
    dx = np.zeros(np.add(_planes(x).shape, (0, 1)), dout.dtype)
    np.add.at(dx, (np.arange(len(dx))[:, None], _planes(mask)), _planes(dout))
    return dx[:, :-1].reshape(x.shape)


def _unpool(x: Array, indices: Array, ksize: Any, strides: Any, paddings: Any, output_size: Any, layout: str) -> Array:
    out = np.zeros((*x.shape[:2], *output_size), x.dtype)
    np.put_along_axis(_planes(out), _planes(indices), _planes(x), 1)
    return out


def _unpool_grad(x: Array, indices: Array, out: Array, out_grad: Array, *attrs: Any) -> Array:
    return _planes(out_grad)[np.arange(prod(x.shape[:2]))[:, None], _planes(indices)].reshape(x.shape)


FORMULAS = {
    name + suffix: function
    for names, functions in (
        (("max_pool2d_with_index", "max_pool3d_with_index"), (_with_index, _masked_grad)),
        (("fractional_max_pool2d", "fractional_max_pool3d"), (_fractional, _masked_grad)),
        (("unpool", "unpool3d"), (_unpool, _unpool_grad)),
    )
    for name in names
    for suffix, function in zip(("", "_grad"), functions, strict=True)
}
