"""Interpolations and their gradients, as a sparse matrix for each spatial axis."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import scipy

Array = np.ndarray


def _keys(d: Array, a: float) -> Array:
    return np.select([d < 1, d < 2], [((a + 2) * d - (a + 3)) * d * d + 1, (((d - 5) * d + 8) * d - 4) * a])


def _taps(n: int, at: Array, step: float, method: str, antialias: bool) -> tuple[Array, Array]:
    """[output, tap]: places and weights."""
    if method == "nearest":
        return at.astype(int)[:, None].clip(0, n - 1), np.ones((len(at), 1))
    stretch, cubic = max(step, 1) if antialias else 1, method == "bicubic"
    at, reach = at if cubic or antialias else at.clip(0, n - 1), int(np.ceil(stretch * (1 + cubic)))
    places = np.floor(at).astype(int)[:, None] + np.arange(1 - reach, reach + 1)
    d = np.abs(places - at[:, None]) / stretch
    weights = _keys(d, -0.5 if antialias else -0.75) if cubic else np.maximum(1 - d, 0)
    if antialias:
        weights *= (places >= 0) & (places < n)
        weights /= weights.sum(axis=1, keepdims=True)
    return places.clip(0, n - 1), weights


def _axes(antialias: bool, x: Array, out_size: Any, size_tensor: Any, scale_tensor: Any, *attrs: Any) -> Iterator[Any]:
    """Each spatial axis, with its taps."""
    layout, *sizes, scale, method, corners, mode = attrs
    axes = range(2, x.ndim) if layout == "NCHW" else range(1, x.ndim - 1)
    extents = np.take(x.shape, axes)
    scale = np.asarray(scale if scale_tensor is None else scale_tensor, np.float64)
    scale = np.broadcast_to(scale, len(axes)) if scale.size and scale.min() > 0 and not size_tensor else None
    sizes = sizes[-len(axes) :] if scale is None else (extents * scale).astype(int)
    sizes = [each.item() for each in size_tensor] if size_tensor else sizes if out_size is None else out_size
    for i, (axis, n, size) in enumerate(zip(axes, extents, sizes, strict=True)):
        top, bottom = (n, size) if scale is None or (extents == sizes).all() else (1, scale[i])
        top, bottom = (n - 1, size - 1) if corners and size > 1 else (0, 1) if corners else (top, bottom)
        half = 0.5 * (antialias or (not corners and (method == "bicubic" or (mode == 0 and method != "nearest"))))
        at = (np.arange(size) + half) * top / bottom - half + 0.5 * (corners and method == "nearest")
        yield axis, *_taps(n, at, top / bottom, method, antialias)


def _product(x: Array, axis: int, matrix: Any) -> Array:
    x = np.moveaxis(x, axis, 0)
    product = matrix.astype(x.dtype) @ x.reshape(len(x), x[0].size)
    return np.moveaxis(product.reshape(len(product), *x.shape[1:]), 0, axis)


def _matrix(places: Array, weights: Array, extent: int) -> Any:
    rows, taps = np.nonzero(weights)
    return scipy.sparse.csr_array((weights[rows, taps], (rows, places[rows, taps])), (len(places), extent))


def rounded_to(dtype: np.dtype, x: Array) -> Array:
    """Saturated, if it is an integer dtype."""
    if dtype.kind not in "iu":
        return x
    return np.rint(x).clip(np.iinfo(dtype).min, np.nextafter(np.iinfo(dtype).max + 1.0, 0)).astype(dtype)


def _forward(antialias: bool, x: Array, *rest: Any) -> Array:
    nearest = "nearest" in rest[3:]
    out = x if nearest or x.dtype.kind == "f" else x.astype(np.float64)
    for axis, places, weights in sorted(_axes(antialias, x, *rest), key=lambda each: len(each[1]) / x.shape[each[0]]):
        out = out.take(places[:, 0], axis) if nearest else _product(out, axis, _matrix(places, weights, x.shape[axis]))
    return out if nearest else rounded_to(x.dtype, out)


def _backward(antialias: bool, x: Array, out_size: Any, sizes: Any, scales: Any, dout: Array, *attrs: Any) -> Array:
    axes = _axes(antialias, x, out_size, sizes, scales, *attrs)
    for axis, places, weights in sorted(axes, key=lambda each: x.shape[each[0]] / len(each[1])):
        dout = _product(dout, axis, _matrix(places, weights, x.shape[axis]).T)
    return dout


_METHODS = ("linear", "bilinear", "trilinear", "nearest", "bicubic", "legacy_bilinear", "legacy_nearest")
FORMULAS = {
    name + suffix: partial(function, name == "interp_antialias")
    for name in ("interp_antialias", *(f"{method}_interp" for method in _METHODS))
    for suffix, function in (("", _forward), ("_grad", _backward))
}
