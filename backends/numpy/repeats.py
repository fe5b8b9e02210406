"""Kernels that repeat or pad a tensor, and their gradients."""

from typing import Any

import numpy as np

from .orders import unbroadcast

_MODES: dict[str, Any] = {"reflect": "reflect", "replicate": "edge", "circular": "wrap"}


def expand(x: np.ndarray, shape: list[int]) -> np.ndarray:
    return np.broadcast_to(x, [x.shape[at] if n == -1 else n for at, n in enumerate(shape, -len(shape))])


def expand_grad(x: np.ndarray, out_grad: np.ndarray, shape: list[int]) -> np.ndarray:
    return unbroadcast(out_grad, x)


def tile(x: np.ndarray, repeat_times: list[int]) -> np.ndarray:
    return np.tile(x, repeat_times)


def tile_grad(x: np.ndarray, out_grad: np.ndarray, repeat_times: list[int]) -> np.ndarray:
    repeats, extents = ([1] * (out_grad.ndim - len(each)) + list(each) for each in (repeat_times, x.shape))
    tiles = out_grad.reshape([n for pair in zip(repeats, extents, strict=True) for n in pair])
    return tiles.sum(tuple(range(0, tiles.ndim, 2)), out_grad.dtype).reshape(x.shape)


def _spatial(paddings: list[int], data_format: str) -> dict[int, tuple[int, int]]:
    """By axis, the padding before and after."""
    width = 4 if data_format == "NCDHW" else 3
    return {width - at: (paddings[2 * at], paddings[2 * at + 1]) for at in range(3)}


def pad3d(x: np.ndarray, paddings: list[int], mode: str, pad_value: float, data_format: str) -> np.ndarray:
    widths = [_spatial(paddings, data_format).get(axis, (0, 0)) for axis in range(5)]
    return np.pad(x, widths, constant_values=pad_value) if mode == "constant" else np.pad(x, widths, _MODES[mode])


def pad3d_grad(
    x: np.ndarray, out_grad: np.ndarray, paddings: list[int], mode: str, pad_value: float, data_format: str
) -> np.ndarray:
    for axis, (before, after) in _spatial(paddings, data_format).items():
        padded, extent = np.moveaxis(out_grad, axis, 0), x.shape[axis]
        folded = padded[before : before + extent].copy()
        if mode != "constant":
            sources = np.pad(np.arange(extent), (before, after), _MODES[mode])
            for at in (*range(before), *range(before + extent, len(padded))):
                folded[sources[at]] += padded[at]
        out_grad = np.moveaxis(folded, 0, axis)
    return out_grad
