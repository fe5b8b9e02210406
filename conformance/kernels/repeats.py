"""Kernels that repeat or pad a tensor. They are compared bit for bit, and their gradients add up the copies."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from ..language import *
from .registered import EVERY, SMALL, WIDE


def _expanded(x: Any, shape: Ints) -> Shape:
    own = (None,) * (len(shape) - x.ndim) + x.shape
    pairs = list(zip(own, shape, strict=False))
    fits = all(to == mine or (to == -1 and mine is not None) or (to >= 0 and mine in (1, None)) for mine, to in pairs)
    if not (fits and x.ndim <= len(shape) <= MAX_RANK):
        raise InvalidArgument(f"shape {list(x.shape)} cannot be expanded to {list(shape)}")
    return tuple(mine if to == -1 else to for mine, to in pairs)  # type: ignore


_EXPANSIONS = [
    ("", ""),
    ("", "m n"),
    ("m n", "m n"),
    ("a 1 c", "-1 b -1"),
    ("1 n 1", "a b n c"),
    ("a 1 c 1 e 1", "a b c d e f"),
]
_USUAL_EXPANSIONS = [
    ("1 n", "m n"),
    ("1 b c", "a b c"),
    ("a b 1", "a b c"),
    ("a 1 1 d", "a b c d"),
    ("1 1 c d", "a b c d"),
]
_EXPAND = Family(
    _expanded,
    *(Form({"x": x, "shape": "m n"}) for x in ("n", "m 1")),
    *(Form({"x": x, "shape": shape}, role=Role.VARIANT) for x, shape in _USUAL_EXPANSIONS),
    *(Form({"x": x, "shape": shape}, role=Role.CORNER) for x, shape in [*_EXPANSIONS, ("3 1 67", "3 259 67")]),
)


@kernel(_EXPAND, EVERY, polynomial=True)
def expand(x: Value, shape: Ints) -> Value:
    """x, broadcast to `shape`, in which -1 keeps an extent."""
    return x.broadcast_to(_expanded(x, shape))


@gradient(expand, "in_grad", x=UNREAD)
def expand_grad(x: Value, out_grad: Value, shape: Ints) -> Value:
    """out_grad, summed over the axes that were broadcast."""
    return out_grad.sum_to(x.shape)


def _tiles(x: Any, repeat_times: Ints) -> list[tuple[int, int]]:
    """For each axis of the result, its repeats and x's extent."""
    rank = max(x.ndim, len(repeat_times))
    if min(repeat_times, default=0) < 0 or rank > MAX_RANK:
        raise InvalidArgument(f"repeat_times is {list(repeat_times)}; it takes up to {MAX_RANK} numbers, none negative")
    return list(zip(*((1,) * (rank - len(each)) + each for each in (repeat_times, x.shape)), strict=True))


_TILINGS = [("", ()), ("", (2, 3)), ("m n", (1, 1)), ("m n", (3,)), ("n", (2, 1, 3)), ("a 1 c", (1, 4, 1))]
_TILE = Family(
    lambda x, repeat_times: tuple(times * extent for times, extent in _tiles(x, repeat_times)),
    *(Form({"x": "m n", "repeat_times": "2 3"}), Form({"x": "n", "repeat_times": "r"})),
    *(
        Form({"x": x, "repeat_times": times}, role=Role.VARIANT)
        for x, times in (("a b c", "r 1 1"), ("a b c d", "1 r 1 1"))
    ),
    *corners("repeat_times", [*_TILINGS, ("a b c d e f", (2, 1, 3, 1, 1, 2))]),
)


@kernel(_TILE, (*WIDE, *SMALL, *COMPLEX, "float16"), polynomial=True)
def tile(x: Value, repeat_times: Ints) -> Value:
    """x, repeated whole along each axis. The shorter of its shape and `repeat_times` gets leading 1s."""
    return x.moved(lambda array: np.tile(array, repeat_times))


@gradient(tile, "x_grad", dtypes=WIDE + SMALL + COMPLEX, x=UNREAD)
def tile_grad(x: Value, out_grad: Value, repeat_times: Ints) -> Value:
    """The sum of out_grad's tiles."""
    apart = tuple(extent for pair in _tiles(x, repeat_times) for extent in pair)
    return out_grad.reshape(apart).sum(range(0, len(apart), 2)).reshape(x.shape)


_MODES = {"reflect": "reflect", "replicate": "edge", "circular": "wrap"}


def _widths(x: Any, paddings: Ints, mode: str, data_format: str) -> list[Any]:
    """The padding before and after each of x's axes."""
    if x.ndim != 5 or len(paddings) != 6 or min(paddings) < 0:
        raise InvalidArgument(
            f"x needs rank 5 and paddings 6 numbers, none negative, not {list(x.shape)} and {list(paddings)}"
        )
    first, spatial = 2 if data_format == "NCDHW" else 1, [paddings[4:], paddings[2:4], paddings[:2]]
    for extent, pads in zip(x.shape[first:], spatial, strict=False):
        if mode != "constant" and extent <= max(pads) * (mode == "reflect"):
            raise InvalidArgument(f"an extent of {extent} is too short to {mode} by {list(pads)}")
    return [*[(0, 0)] * first, *spatial, *[(0, 0)] * (2 - first)]


def _padded(x: Any, paddings: Ints, mode: str, data_format: str) -> Shape:
    return tuple(n + sum(pads) for n, pads in zip(x.shape, _widths(x, paddings, mode, data_format), strict=True))


def _inner(x: Value, widths: list[Any]) -> tuple[slice, ...]:
    return tuple(slice(before, before + extent) for extent, (before, _) in zip(x.shape, widths, strict=True))


_PAD = Family(
    _padded,
    Form({"x": "n 1 2 h w"}, {"paddings": (2, 1, 0, 1, 1, 0), "data_format": "NCDHW"}),
    Form({"x": "1 d 3 2 c"}, {"paddings": (0, 1, 2, 1, 1, 0), "data_format": "NDHWC"}),
    Form({"x": "n c 1 h w"}, {"paddings": (1, 1, 1, 1, 0, 0), "data_format": "NCDHW"}, Role.VARIANT),
    *(
        Form({"x": "2 2 d h w", "paddings": text}, role=Role.CORNER)
        for text in ("p q 1 0 0 1", "0 1 p q 1 0", "1 0 0 1 p q")
    ),
    *(
        Form({"x": "2 3 4 5 6"}, {"paddings": paddings, "mode": mode, "data_format": layout}, Role.CORNER)
        for layout in ("NCDHW", "NDHWC")
        for mode in ("constant", *_MODES)
        for paddings in ((0,) * 6, (4, 3, 1, 3, 2, 0), (1, 1, 2, 2, 0, 0), *[(7, 13, 0, 6, 9, 1)] * (mode != "reflect"))
    ),
)


@kernel(_PAD, (*REAL, *COMPLEX, "int32", "int64"), polynomial=True, pad_value=tries(-2.5, 0.1))
def pad3d(
    x: Value,
    paddings: Ints,
    mode: Literal["constant", "reflect", "replicate", "circular"] = "constant",
    pad_value: Double = 0.0,
    data_format: Literal["NCDHW", "NDHWC"] = "NCDHW",
) -> Value:
    """paddings is [left, right, top, bottom, front, back]. A reflection leaves out the edge, and is shorter than x."""
    widths, shape = _widths(x, paddings, mode, data_format), _padded(x, paddings, mode, data_format)
    if mode != "constant":
        return x.moved(lambda array: np.pad(array, widths, _MODES[mode]))  # type: ignore

    def surround(arrays: Sequence[np.ndarray]) -> np.ndarray:
        whole = np.full(shape, arrays[1], np.result_type(*arrays))
        whole[_inner(x, widths)] = arrays[0]
        return whole

    return joined(surround, [x, converted(pad_value.array)])


@gradient(pad3d, "x_grad", dtypes=REAL + COMPLEX, x=UNREAD, pad_value=INERT)
def pad3d_grad(x: Value, out_grad: Value, paddings: Ints, mode: str, pad_value: Double, data_format: str) -> Value:
    """Each element of out_grad is added to the element of x that was copied there."""
    widths = _widths(x, paddings, mode, data_format)
    if mode == "constant":
        return out_grad[_inner(x, widths)]
    places = np.pad(np.arange(x.size).reshape(x.shape), widths, _MODES[mode])  # type: ignore
    return out_grad.reshape((out_grad.size,)).added_at(places.ravel(), x.size).reshape(x.shape)
