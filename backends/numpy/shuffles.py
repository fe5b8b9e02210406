"""Shuffles of pixels, channels and frames, by slices. Each function of one layout serves both."""

from collections.abc import Callable
from typing import Any

import numpy as np

Array = np.ndarray


def _either_layout(move: Callable[..., Array]) -> Callable[..., Array]:
    def kernel(x: Array, *attrs: Any) -> Array:
        if attrs[-1] == "NCHW":
            return move(x, *attrs[:-1])
        return np.moveaxis(move(np.moveaxis(x, 3, 1), *attrs[:-1]), 1, 3)

    return kernel


def _to_space(x: Array, r: int) -> Array:
    n, c, h, w = x.shape
    rows, columns = np.ogrid[: h * r, : w * r]
    return x.reshape(n, c // r**2, r * r, h, w)[:, :, rows % r * r + columns % r, rows // r, columns // r]


def _to_depth(x: Array, r: int) -> Array:
    _, c, h, w = x.shape
    channels, rows, columns = np.ogrid[: c * r * r, :h:r, :w:r]
    return x[:, channels // r**2, rows + channels // r % r, columns + channels % r]


def _dealt(x: Array, groups: int) -> Array:
    return x.reshape(len(x), groups, x.shape[1] // groups, *x.shape[2:]).swapaxes(1, 2).reshape(x.shape)


def _collected(x: Array, groups: int) -> Array:
    return np.concatenate([x[:, group::groups] for group in range(groups)], axis=1)


def _shifted(x: Array, frames: int, ratio: float, back: bool = False) -> Array:
    clips, share = x.reshape(len(x) // frames, frames, *x.shape[1:]), np.float32(x.shape[1]) * np.float32(ratio)
    later, earlier = (slice(int(share)), slice(int(share), int(2 * share)))[:: -1 if back else 1]
    out = clips.copy()
    out[:, 1:, later], out[:, 0, later] = clips[:, :-1, later], 0
    out[:, :-1, earlier], out[:, -1, earlier] = clips[:, 1:, earlier], 0
    return out.reshape(x.shape)


FORMULAS = {
    "pixel_shuffle": _either_layout(_to_space),
    "pixel_shuffle_grad": _either_layout(_to_depth),
    "pixel_unshuffle": _either_layout(_to_depth),
    "pixel_unshuffle_grad": _either_layout(_to_space),
    "channel_shuffle": _either_layout(_dealt),
    "channel_shuffle_grad": _either_layout(_collected),
    "shuffle_channel": _dealt,
    "shuffle_channel_grad": _collected,
    "temporal_shift": _either_layout(_shifted),
    "temporal_shift_grad": _either_layout(lambda dout, frames, ratio: _shifted(dout, frames, ratio, back=True)),
}
