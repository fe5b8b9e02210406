"""Pooling, and its gradient."""

from collections.abc import Mapping, Sequence
from functools import reduce
from math import prod
from typing import Any, Literal

import numpy as np

from ..language import *

#: For each layout, the order of axes that puts the channels second.
_ORDERS = {"NCHW": (0, 1, 2, 3), "NHWC": (0, 3, 1, 2), "NCDHW": (0, 1, 2, 3, 4), "NDHWC": (0, 4, 1, 2, 3)}


def _windows(shape: Shape, attrs: Mapping[str, Any]) -> list[Windows]:
    order, sizes, strides = _ORDERS[attrs["data_format"]], attrs["kernel_size"], attrs["strides"]
    if len(shape) != len(order):
        raise InvalidArgument(f"x must have rank {len(order)}, not the shape {list(shape)}")
    extents = [shape[at] for at in order[2:]]
    pads = Windows.pads(attrs["paddings"], attrs["padding_algorithm"], extents, sizes, strides)
    if attrs["global_pooling"] or attrs["adaptive"]:
        return [
            Windows.adaptive(n, 1 if attrs["global_pooling"] else size) for n, size in zip(extents, sizes, strict=True)
        ]
    return [Windows.sliding(*each, attrs["ceil_mode"]) for each in zip(extents, sizes, strides, pads, strict=True)]


def _shape(x: Any, **attrs: Any) -> Shape:
    counts = [each.count for each in _windows(x.shape, attrs)]
    return (x.shape[0], *counts, x.shape[-1]) if attrs["data_format"].endswith("C") else (*x.shape[:2], *counts)


def _cells(windows: Sequence[Windows], extents: Shape) -> tuple[np.ndarray, np.ndarray]:
    """[*window, tap]: the flat place of each tap in one channel of one image, and whether it is inside."""
    places, inside = np.zeros(1, np.int64), np.ones(1, bool)
    for each, extent in zip(windows, extents, strict=True):
        shape = (*places.shape[:-1], each.count, places.shape[-1] * each.taps.shape[1])
        places = (places[..., None, :, None] * extent + each.places[:, None]).reshape(shape)
        inside = (inside[..., None, :, None] & each.inside[:, None]).reshape(shape)
    return places, inside


def _taps(x: Value, attrs: Mapping[str, Any]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each output: the flat place in x of each tap, which taps are inside x, and an average's divisor."""
    windows, order = _windows(x.shape, attrs), _ORDERS[attrs["data_format"]]
    places = np.arange(x.size).reshape(x.shape).transpose(order)
    cells, inside = _cells(windows, places.shape[2:])
    places = places.reshape(*places.shape[:2], prod(places.shape[2:]))[:, :, cells]
    places, inside = (each.transpose(*np.argsort(order), x.ndim) for each in np.broadcast_arrays(places, inside))
    padded = reduce(np.multiply.outer, (each.padded for each in windows))[None, None].transpose(np.argsort(order))
    exclusive = attrs["exclusive"] and not mistake("the padding were counted in the average")
    return places, inside, inside.sum(axis=-1) if exclusive else np.broadcast_to(padded, places.shape[:-1])


def _work(x: Any, **attrs: Any) -> int:
    return prod(_shape(x, **attrs)) * prod(each.taps.shape[1] for each in _windows(x.shape, attrs)) // 2


def _cuts(data_format: str) -> list[dict[str, int]]:
    return [dict.fromkeys(("x", "out"), axis) for axis in _ORDERS[data_format][:2]]


def _form(x: str, size: Ints, strides: Ints, paddings: Ints, role: Role = Role.CORNER, /, **attrs: Any) -> Form:
    return Form({"x": x}, {"kernel_size": size, "strides": strides, "paddings": paddings, **attrs}, role)


_POOLING = Family(
    _shape,
    _form("n c h w", (3, 3), (2, 2), (1, 1), Role.MAIN),
    _form("n h w c", (2, 3), (2, 1), (1, 2), Role.MAIN, pooling_type="avg", data_format="NHWC"),
    *(
        _form("n c 7 10", size, strides, paddings, pooling_type=kind, **attrs)
        for kind in ("max", "avg")
        for size, strides, paddings, attrs in (
            ((2, 2), (2, 2), (0, 0), {}),
            ((1, 2), (3, 4), (0, 0), {"ceil_mode": True}),
            ((3, 2), (1, 2), (0, 2, 1, 0), {"exclusive": False}),
            ((2, 2), (1, 3), (2, 3), {"exclusive": False}),
            ((9, 4), (1, 1), (0, 0), {"adaptive": True}),
        )
    ),
    _form("n c h w", (2, 2), (2, 2), (0, 0), Role.VARIANT),
    _form("n c h w", (1, 1), (1, 1), (0, 0), Role.VARIANT, adaptive=True),
    Form({"x": "2 c 2*i 3*j", "kernel_size": "i j", "strides": "i 1"}, role=Role.CORNER),
    Form({"x": "2 c 2*s 3*t", "strides": "s t"}, {"kernel_size": (2, 3)}, Role.CORNER),
    Form({"x": "2 c 2*p 2*q", "kernel_size": "3*p 2*q", "paddings": "p q"}, role=Role.CORNER),
    Form({"x": "1 c 3 2", "kernel_size": "2*p 2", "paddings": "p 1"}, role=Role.CORNER),
    work=_work,
    cuts=_cuts,
)


@kernel(_POOLING, (*REAL, "float16"))
def pool2d(
    x: Value,
    kernel_size: Ints,
    strides: Ints = (1, 1),
    paddings: Ints = (0, 0),
    ceil_mode: bool = False,
    exclusive: bool = True,
    data_format: Literal["NCHW", "NHWC"] = "NCHW",
    pooling_type: Literal["max", "avg"] = "max",
    global_pooling: bool = False,
    adaptive: bool = False,
    padding_algorithm: Literal["EXPLICIT", "SAME", "VALID"] = "EXPLICIT",
) -> Value:
    """The largest or the average of each window. NaN wins. A window with nothing to count is unspecified.

    paddings is [h, w] or [top, bottom, left, right]. An average counts the padding unless `exclusive`, and never what
    `ceil_mode` lets hang over it. With `adaptive`, kernel_size is the size of the output.
    """
    places, inside, divisor = _taps(x, locals())
    windows = x.reshape((x.size,))[places]
    if pooling_type == "max":
        return where(inside.any(axis=-1), where(inside, windows, -np.inf).max(-1), unspecified())
    return where(divisor > 0, where(inside, windows, 0).sum(-1) / divisor, unspecified())


@gradient(pool2d, "dx")
def pool2d_grad(x: Value, out: Value, dout: Value, **attrs: Any) -> Value:
    """Each window's dout goes to its first largest element, or evenly to all. Windows that overlap add up.

    In a window with a NaN, the gradient of the largest is unspecified.
    """
    places, inside, divisor = _taps(x, attrs)
    if attrs["pooling_type"] == "avg":
        shares = (dout / np.maximum(divisor, 1))[..., None].broadcast_to(places.shape)
        return shares[inside].added_at(places[inside], x.size).reshape(x.shape)
    windows = where(inside, x.reshape((x.size,))[places], -np.inf)
    peaks = inside & (windows == windows.max(-1, keepdims=True)).holds
    first = np.take_along_axis(places, peaks.argmax(axis=-1)[..., None], axis=-1)[..., 0]
    dx = dout[peaks.any(axis=-1)].added_at(first[peaks.any(axis=-1)], x.size)
    spoilt = places[inside & isnan(windows).holds.any(axis=-1, keepdims=True)]
    return where(np.isin(np.arange(x.size), spoilt), unspecified(), dx).reshape(x.shape)
