"""Sampling at given coordinates, a corner of each cell at a time; affine grids; and their gradients."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import prod
from typing import Any

import numpy as np

Array = np.ndarray


class Samples:
    """Of x [image, channel, *cell], at coordinates [image, sample] along each axis. Outside x they are zero."""

    def __init__(self, x: Array, coordinates: Sequence[Array], nearest: bool = False) -> None:
        self._x, self._nearest = np.moveaxis(x, 1, -1), nearest
        self._at = [np.nan_to_num(at, nan=-2).clip(-2, n + 1) for at, n in zip(coordinates, x.shape[2:], strict=True)]

    def _corners(self, sloped: int = -1) -> Iterator[tuple[Any, Any, Array]]:
        """The samples that have this corner inside x, its cells, and its weights or their slopes along one axis."""
        lows = [np.rint(at) if self._nearest else np.floor(at) for at in self._at]
        for steps in product(range(2 - self._nearest), repeat=len(lows)):
            cells = [low.astype(int) + step for low, step in zip(lows, steps, strict=True)]
            some = np.nonzero(
                np.all([(at >= 0) & (at < n) for at, n in zip(cells, self._x.shape[1:], strict=False)], 0)
            )
            weights = np.ones(len(some[0]), self._x.dtype)
            for axis, step in enumerate(() if self._nearest else steps):
                share = (self._at[axis] - lows[axis])[some]
                weights *= 2 * step - 1 if axis == sloped else share if step else 1 - share
            yield some, (some[0], *(at[some] for at in cells)), weights[:, None]

    def values(self, sloped: int = -1) -> Array:
        """[image, sample, channel]"""
        out = np.zeros((*self._at[0].shape, self._x.shape[-1]), self._x.dtype)
        for some, cells, weights in self._corners(sloped):
            out[some] += weights * self._x[cells]
        return out

    def spread(self, dout: Array) -> Array:
        """The gradient of x, from that of the values."""
        dx = np.zeros(self._x.shape, self._x.dtype)
        for some, cells, weights in self._corners():
            np.add.at(dx, cells, weights * dout[some])
        return np.moveaxis(dx, -1, 1)


def _samples(x: Array, grid: Array, mode: str, padding: str, corners: bool) -> tuple[Samples, list[Any]]:
    """With the slope of each coordinate by the grid."""
    coordinates, slopes, points = [], [], grid.reshape(len(grid), prod(grid.shape[1:-1]), grid.shape[-1])
    for axis, n in enumerate(x.shape[2:]):
        at, slope = points[..., -1 - axis], np.full(points.shape[:2], (n - corners) / 2, x.dtype)
        if padding == "reflection":
            phase = (at + 1) % 4
            at, slope = np.where(phase < 2, phase - 1, 3 - phase), np.where(phase < 2, slope, -slope)
        at = at * ((n - corners) / 2) + (n - 1) / 2
        coordinates.append(at if padding == "zeros" else at.clip(0, n - 1))
        slopes.append(slope if padding == "zeros" else slope * ((at > 0) & (at < n - 1)))
    return Samples(x, coordinates, mode == "nearest"), slopes


def grid_sample(x: Array, grid: Array, *attrs: Any) -> Array:
    return _samples(x, grid, *attrs)[0].values().mT.reshape(*x.shape[:2], *grid.shape[1:-1])


def grid_sample_grad(x: Array, grid: Array, out_grad: Array, mode: str, *attrs: Any) -> tuple[Array, Array]:
    (samples, slopes), dout = _samples(x, grid, mode, *attrs), out_grad.reshape(*x.shape[:2], prod(grid.shape[1:-1])).mT
    if mode == "nearest":
        return samples.spread(dout), np.zeros_like(grid)
    parts = [(samples.values(axis) * dout).sum(axis=2) * slope for axis, slope in enumerate(slopes)]
    return samples.spread(dout), np.stack(parts[::-1], axis=2).reshape(grid.shape)


def _points(extents: Sequence[int], corners: bool, dtype: np.dtype) -> Array:
    cells = np.indices(extents).reshape(len(extents), -1)
    rows = [(2 * at + 1 - n) / max(n - corners, 1) for at, n in zip(cells, extents, strict=True)]
    return np.array([*rows[::-1], np.ones(prod(extents))], dtype)


def affine_grid(input: Array, shape: list[int], corners: bool) -> Array:
    return (input @ _points(shape[2:], corners, input.dtype)).mT.reshape(len(input), *shape[2:], len(shape) - 2)


def affine_grid_grad(dout: Array, shape: list[int], corners: bool) -> Array:
    return (_points(shape[2:], corners, dout.dtype) @ dout.reshape(len(dout), prod(shape[2:]), len(shape) - 2)).mT


def affine_channel(x: Array, scale: Array, bias: Array, layout: str) -> Array:
    axis = 1 if layout == "NCHW" else -1
    return (x.swapaxes(axis, -1) * scale + bias).swapaxes(axis, -1)


def affine_channel_grad(x: Array, scale: Array, bias: Array, dout: Array, layout: str) -> tuple[Array, ...]:
    axis, others = 1 if layout == "NCHW" else -1, tuple(range(x.ndim - 1))
    x, dout = x.swapaxes(axis, -1), dout.swapaxes(axis, -1)
    return (dout * scale).swapaxes(axis, -1), (dout * x).sum(others), dout.sum(others)
