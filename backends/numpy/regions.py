"""Pooling of boxes, a box at a time."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import scipy

from .interpolation import rounded_to
from .pool_indices import largest

Array = np.ndarray


def _each(boxes: Array, counts: Array) -> Iterator[tuple[int, tuple[Any, Array]]]:
    """Each box's number, its image, and its corners as [axis of x, near or far]."""
    corners = boxes.astype(np.float64).reshape(-1, 2, 2).mT[:, ::-1]
    return enumerate(zip(np.repeat(np.arange(len(counts)), counts), corners, strict=True))


def _means(ends: Array, extent: int, bins: int, scale: float, ratio: int, aligned: bool) -> Array:
    """[bin, cell], along one axis."""
    start, end = ends * scale - 0.5 * aligned
    size = end - start if aligned else max(end - start, 1)
    count = ratio if ratio > 0 else max(int(np.ceil(size / bins)), 0)
    at = start + (np.arange(bins * count) + 0.5) * size / max(bins * count, 1)
    (kept,), weights = np.nonzero((at >= -1) & (at <= extent)), np.zeros((bins, extent + 1))
    low, share = np.divmod(at[kept].clip(0, extent - 1), 1)
    np.add.at(weights, (kept // max(count, 1), low.astype(int) + np.array([[0], [1]])), [1 - share, share])
    return weights[:, :-1] / max(count, 1)


def _between(rows: Array, x: Array, columns: Array) -> Array:
    """rows @ x @ columnsᵀ for each channel, in which a weight of 0 meets no NaN."""
    if np.isfinite(x).all():
        return rows @ x @ columns.T
    for weights in (rows, columns):
        product = scipy.sparse.csr_array(weights) @ x.transpose(1, 0, 2).reshape(x.shape[1], -1)
        x = product.reshape(len(weights), len(x), -1).transpose(1, 2, 0)
    return x


def roi_align(x: Array, boxes: Array, counts: Array, height: int, width: int, *attrs: Any) -> Array:
    out = np.zeros((len(boxes), x.shape[1], height, width))
    for at, (image, corners) in _each(boxes, counts):
        rows, columns = (_means(*each, *attrs) for each in zip(corners, x.shape[2:], (height, width), strict=True))
        out[at] = _between(rows, x[image], columns)
    return rounded_to(x.dtype, out)


def roi_align_grad(x: Array, boxes: Array, counts: Array, dout: Array, height: int, width: int, *attrs: Any) -> Array:
    dx = np.zeros(x.shape)
    for at, (image, corners) in _each(boxes, counts):
        rows, columns = (_means(*each, *attrs) for each in zip(corners, x.shape[2:], (height, width), strict=True))
        dx[image] += _between(rows.T, dout[at], columns.T)
    return rounded_to(x.dtype, dx)


def _round(x: Array) -> Array:
    return np.sign(x) * np.floor(np.abs(x) + 0.5)


def roi_pool(x: Array, boxes: Array, counts: Array, height: int, width: int, scale: float) -> tuple[Array, Array]:
    out, places = (np.zeros((len(boxes), x.shape[1], height, width), dtype) for dtype in (x.dtype, np.int64))
    for at, (image, corners) in _each(boxes, counts):
        edges = []
        for (start, end), extent, bins in zip(
            _round(corners * scale).astype(int), x.shape[2:], (height, width), strict=True
        ):
            steps = np.arange(bins + 1) * max(end - start + 1, 1)
            edges.append(np.clip([start + steps[:-1] // bins, start - -steps[1:] // bins], 0, extent))
        out[at], places[at] = largest(x[image, None], edges)
    return np.where(places < 0, 0, out), places


def roi_pool_grad(x: Array, boxes: Array, counts: Array, arg_max: Array, dout: Array, *attrs: Any) -> Array:
    dx, images = np.zeros(x.shape, dout.dtype), np.repeat(np.arange(len(counts)), counts)
    box, channel, *_ = some = np.nonzero(arg_max >= 0)
    np.add.at(dx, (images[box], channel, *np.divmod(arg_max[some], x.shape[3])), dout[some])
    return dx


def _cells(x: Array, corners: Array, bins: tuple[int, int], scale: float) -> tuple[Array, Array]:
    """[row, column, *cell]: whether the cell is in that bin; and [row, column]: how many are."""
    masks = []
    for (start, end), extent, count in zip(
        (_round(corners) + np.array([0, 1])) * scale, x.shape[2:], bins, strict=True
    ):
        edges, cells = np.arange(count + 1)[:, None] * (max(end - start, 0.1) / count) + start, np.arange(extent)
        masks.append((cells >= np.floor(edges[:-1])) & (cells < np.ceil(edges[1:])))
    inside = masks[0][:, None, :, None] & masks[1][:, None]
    return inside, inside.sum((2, 3)).clip(1)


def psroi_pool(x: Array, rois: Array, counts: Array, height: int, width: int, channels: int, scale: float) -> Array:
    out, planes = (
        np.zeros((len(rois), channels, height, width)),
        x.reshape(len(x), channels, height, width, *x.shape[2:]),
    )
    for at, (image, corners) in _each(rois, counts):
        inside, count = _cells(x, corners, (height, width), scale)
        out[at] = planes[image].sum((3, 4), np.float64, where=inside) / count
    return out


def psroi_pool_grad(x: Array, rois: Array, counts: Array, dout: Array, *attrs: Any) -> Array:
    dx = np.zeros((len(x), *dout.shape[1:], *x.shape[2:]))
    for at, (image, corners) in _each(rois, counts):
        inside, count = _cells(x, corners, attrs[:2], attrs[3])
        np.add(dx[image], (dout[at] / count)[..., None, None], out=dx[image], where=inside)
    return dx.reshape(x.shape)
