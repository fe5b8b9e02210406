"""Pooling, and its gradient, one tap of all windows at a time, or a window at a time where those are fewer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import product
from math import prod
from typing import Any

import numpy as np

from .conv import channels_second


@dataclass(frozen=True)
class _Axis:
    """Where each window starts and stops within the input, and its length with the padding."""

    starts: np.ndarray
    stops: np.ndarray
    padded: np.ndarray


class _Pooling:
    """The windows of one call, over x with its channels second."""

    def __init__(
        self,
        x: np.ndarray,
        kernel_size: Sequence[int],
        strides: Sequence[int],
        paddings: Sequence[int],
        ceil_mode: bool,
        exclusive: bool,
        data_format: str,
        pooling_type: str,
        global_pooling: bool,
        adaptive: bool,
        padding_algorithm: str,
    ) -> None:
        self.order, self.largest = channels_second(data_format, x.ndim), pooling_type == "max"
        self.x, self.axes = x.transpose(self.order), []
        for at, (extent, size, stride) in enumerate(zip(self.x.shape[2:], kernel_size, strides, strict=True)):
            before, after = paddings[2 * at : 2 * at + 2] if len(paddings) > len(strides) else [paddings[at]] * 2
            if padding_algorithm != "EXPLICIT":
                total = max(size - (extent - 1) % stride - 1, 0) if padding_algorithm == "SAME" else 0
                before, after = total // 2, total - total // 2
            if global_pooling or adaptive:
                count = 1 if global_pooling else size
                edges, after = np.arange(count + 1) * extent, 0
                starts, stops = edges[:-1] // count, (edges[1:] + count - 1) // count
            else:
                starts = np.arange(-before, extent + after - size + (stride if ceil_mode else 1), stride)
                stops = starts + size
            padded = np.minimum(stops, extent + after) - starts
            self.axes.append(_Axis(starts.clip(0, extent), stops.clip(0, extent), padded))
        self.divisor = reduce(np.multiply.outer, (a.stops - a.starts if exclusive else a.padded for a in self.axes))
        self.divisor = self.divisor.clip(1).astype(x.dtype)
        self.shape = (*self.x.shape[:2], *self.divisor.shape)
        self.few = self.divisor.size < prod(int((each.stops - each.starts).max()) for each in self.axes)

    def windows(self) -> Iterator[tuple[Any, Any]]:
        """Each window's place in the output, and its part of x."""
        for at in np.ndindex(self.divisor.shape):
            box = (slice(each.starts[i], each.stops[i]) for each, i in zip(self.axes, at, strict=True))
            yield (..., *(slice(i, i + 1) for i in at)), (..., *box)

    def taps(self) -> Iterator[tuple[Any, Any]]:
        """In row-major order: the windows that have this tap, and its places in x."""
        for offsets in product(*(range((each.stops - each.starts).max()) for each in self.axes)):
            having = [
                np.flatnonzero(each.starts + at < each.stops) for each, at in zip(self.axes, offsets, strict=True)
            ]
            places = [each.starts[some] + at for each, some, at in zip(self.axes, having, offsets, strict=True)]
            yield (..., *np.ix_(*having)), (..., *np.ix_(*places))


def pool2d(x: np.ndarray, *attrs: Any) -> np.ndarray:
    pooling = _Pooling(x, *attrs)
    combine, start = (np.maximum, -np.inf) if pooling.largest else (np.add, 0)
    out = np.full(pooling.shape, start, x.dtype)
    if pooling.few:
        for window, box in pooling.windows():
            out[window] = combine.reduce(pooling.x[box], tuple(range(2, x.ndim)), keepdims=True, initial=start)
    else:
        for windows, places in pooling.taps():
            out[windows] = combine(out[windows], pooling.x[places])
    return (out if pooling.largest else out / pooling.divisor).transpose(np.argsort(pooling.order))


def pool2d_grad(x: np.ndarray, out: np.ndarray, dout: np.ndarray, *attrs: Any) -> np.ndarray:
    pooling = _Pooling(x, *attrs)
    out, dout = out.transpose(pooling.order), dout.transpose(pooling.order)
    dx, waiting = np.zeros(pooling.x.shape, x.dtype), np.ones(pooling.shape, bool)
    shares = dout if pooling.largest else dout / pooling.divisor
    for window, box in pooling.windows() if pooling.few else ():
        taking = pooling.x[box] == out[window] if pooling.largest else np.ones(pooling.x[box].shape, bool)
        if pooling.largest:
            taking &= taking.reshape(*taking.shape[:2], prod(taking.shape[2:])).cumsum(2).reshape(taking.shape) == 1
        dx[box] += np.where(taking, shares[window], 0)
    for windows, places in () if pooling.few else pooling.taps():
        taking = waiting[windows]
        if pooling.largest:
            taking &= pooling.x[places] == out[windows]
            waiting[windows] &= ~taking
        np.add.at(dx, places, np.where(taking, shares[windows], 0))
    return dx.transpose(np.argsort(pooling.order))
