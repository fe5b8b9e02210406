"""Direct convolution, and its gradients. The multipliers bound it.

A few images at a time are turned to channels last, and padded. Each pass is then one product, whose vectors run along
channels and whose other operand is read in place, at a pixel's offset plus a tap's. A filter of one tap needs no
turning: its vectors run along the pixels.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import gcd, prod
from typing import Any, NamedTuple

import numpy as np

from ..numpy.conv import padding
from ..protocol import Context
from ..tensors import Shape
from .boxes import Left, Right, contract, offsets, steps, transpose
from .jit import Int64s, Loop, Sums
from .memory import floats
from .products import rounded_up
from .vectors import FAR_BYTES, LANES, put, take

Array = np.ndarray
#: Images are taken together until they have so many pixels, which then share each reading of the filter.
_PIXELS = 1024


@Loop
def _fold(
    task: int,
    tasks: int,
    sums: Sums,
    shares: Sums,
    pixels: Int64s,
    count: int,
    pitch: int,
    step: int,
    lines: int,
    run: int,
) -> None:
    """Adds each pixel's row of `shares` to its window, which is `lines` runs."""
    for pixel in range(count):
        for line in range(lines):
            target, source = sums + (pixels[pixel] + line * step), shares + (pixel * pitch + line * run)
            for at in range(0, run, LANES):
                put(target, at, run - at, take(target, at, run - at) + take(source, at, run - at), False)


class _Phase(NamedTuple):
    """Along one axis, the positions of the input that are a stride apart, and so meet the same taps."""

    places: range
    taps: range
    #: The output that the first of each meet, and how far before it the next tap's lies.
    output: int
    back: int


@dataclass
class _Convolution:
    ctx: Context
    #: Both as [image, channel, row, column], whatever their layout.
    input: Shape
    output: Shape
    filter: Array
    strides: list[int]
    dilations: list[int]
    #: For each axis, before and after.
    pads: list[list[int]]
    last: bool

    @cached_property
    def pixels(self) -> int:
        return prod(self.output[2:])

    @cached_property
    def together(self) -> int:
        count = -(-self.input[0] // -(-_PIXELS // self.pixels))
        return -(-self.input[0] // count)

    @cached_property
    def is_flat(self) -> bool:
        """Whether each image is a plain matrix product in float32, with a few vectors of pixels."""
        plain = self.filter.shape[2:] == (1, 1) and max(self.strides) == 1 and not np.any(self.pads)
        return plain and not self.last and self.pixels >= 3 * LANES and self.filter.dtype == np.float32

    def batches(self) -> Iterator[tuple[slice, int]]:
        for first in range(0, self.input[0], self.together):
            yield slice(first, first + self.together), min(self.together, self.input[0] - first)

    def room(
        self, shape: Shape, pads: Any = ((0, 0), (0, 0)), whole: bool = False, planar: bool = False
    ) -> tuple[Array, Array]:
        """Scratch for a batch with channels last, and the part of it inside the padding. `whole` pads channels."""
        (top, bottom), (left, right), (_, channels, high, wide) = *pads, shape
        depth = rounded_up(channels, LANES) if whole else channels
        # An odd count of cache lines, so that neighbouring pixels fall in different sets of the cache.
        depth |= LANES * (depth % (8 * LANES) == 0)
        padded = floats(self.ctx, self.together, top + high + bottom, left + wide + right, depth)
        padded = padded.reshape(len(padded), depth, *padded.shape[1:3]).transpose(0, 2, 3, 1) if planar else padded
        padded[:, :top] = padded[:, top + high :] = padded[:, :, :left] = padded[:, :, left + wide :] = 0
        return padded, padded[:, top : top + high, left : left + wide, :channels]

    def padded_input(self) -> tuple[Array, Array]:
        """It is only broadcast, so a few channels, which would not fill a block of the transpose, stay in planes."""
        return self.room(self.input, self.pads, planar=not self.last and 2 * self.input[1] < LANES)

    def exchange(self, room: Array, whole: Array, batch: slice, inward: bool) -> None:
        images = whole[batch]
        room = room[: len(images)]
        if self.last or room.strides[3] > room.itemsize:
            images = images if self.last else images.transpose(0, 2, 3, 1)
            np.copyto(*((room, images) if inward else (images, room)), casting="unsafe")
            return
        if room.strides[1] == room.shape[2] * room.strides[2]:
            room, images = room.reshape(len(room), -1, room.shape[3]), images.reshape(*images.shape[:2], -1)
        else:
            images = images.swapaxes(1, 2)
        transpose(
            self.ctx, *((room, images) if inward else (images, room)), not inward and 4 * whole.nbytes >= FAR_BYTES
        )

    def windows(self, padded: Array, count: int) -> tuple[Any, Any]:
        """The axes of the first pixel of each window, and of a window's elements in the filter's order."""
        image, row, column, channel = steps(padded)
        pixels = (count, image), (self.output[2], row * self.strides[0]), (self.output[3], column * self.strides[1])
        taps = channel, row * self.dilations[0], column * self.dilations[1]
        return pixels, tuple(zip(self.filter.shape[1:], taps, strict=True))

    def flat(self, weights: Array, images: Array, out: Array) -> None:
        """A matrix times each image. The pixels past the last whole vector of each go through one more product."""
        (rows, terms), whole = weights.shape[:2], self.pixels - self.pixels % LANES
        left = Left(weights, offsets((rows, terms), tiled=True), offsets((terms, 1)))
        right = Right(images, offsets((terms, self.pixels)), whole)
        contract(self.ctx, out, offsets((rows, self.pixels), tiled=True), left, right, stacked=True)
        if count := len(images) * (self.pixels - whole):
            ends, results = (each.reshape(*each.shape[:2], -1)[..., whole:].swapaxes(0, 1) for each in (images, out))
            sums = floats(self.ctx, rows, rounded_up(count, LANES))
            right = Right(ends.copy(), offsets((terms, count)), count)
            contract(self.ctx, sums, offsets((rows, sums.shape[1]), tiled=True), left, right)
            results[...] = sums[:, :count].reshape(results.shape)

    def forward(self, images: Array, out: Array) -> None:
        filters, terms = len(self.filter), self.filter[0].size
        if self.is_flat:
            return self.flat(self.filter, images, out)
        (padded, inner), (sums, results) = self.padded_input(), self.room(self.output, whole=True)
        weights = Right(self.filter, offsets((terms, 1)), filters, terms, terms)
        for batch, count in self.batches():
            self.exchange(inner, images, batch, inward=True)
            pixels, taps = self.windows(padded, count)
            rows = offsets((count * self.pixels, sums.shape[3]), tiled=True)
            contract(self.ctx, sums, rows, Left(padded, offsets(*pixels, tiled=True), offsets(*taps)), weights)
            self.exchange(results, out, batch, inward=False)

    def filter_gradient(self, images: Array, upstream: Array, dw: Array) -> None:
        (filters, channels, *sizes), terms, area = self.filter.shape, self.filter[0].size, self.pixels
        sums = floats(self.ctx, terms, rounded_up(filters, LANES) | LANES)
        # Neighbouring rows are neighbouring channels, which share a cache line.
        rows = offsets((prod(sizes), sums.shape[1]), (channels, prod(sizes) * sums.shape[1]), tiled=True)
        room = None if self.is_flat else self.padded_input()
        for batch, count in self.batches():
            if room:
                self.exchange(room[1], images, batch, inward=True)
                pixels, taps = self.windows(room[0], count)
                left = Left(room[0], offsets(*taps[1:], taps[0], tiled=True), offsets(*pixels))
            else:
                pixels = offsets((count, channels * area), (area, 1))
                left = Left(images[batch], offsets((channels, area), tiled=True), pixels)
            lines = offsets((count, filters * area), (area, filters if self.last else 1))
            right = Right(upstream[batch], lines, filters, *(() if self.last else (area, area)))
            contract(self.ctx, sums, rows, left, right, adds=batch.start > 0)
        transpose(self.ctx, dw.reshape(filters, terms), sums[:, :filters])

    def input_gradient(self, upstream: Array, dx: Array) -> None:
        filters, channels, high, wide = self.filter.shape
        if self.is_flat:
            turned = floats(self.ctx, channels, filters)
            transpose(self.ctx, turned, self.filter.reshape(filters, channels))
            self.flat(turned, upstream, dx)
            return
        weights = self.filter
        if high * wide > 1:
            weights = floats(self.ctx, filters, high * wide, channels)
            transpose(self.ctx, weights, self.filter.reshape(filters, channels, -1))
        (self._scattered if 2 * channels < LANES and self.dilations[1] == 1 else self._gathered)(weights, upstream, dx)

    def _scattered(self, weights: Array, upstream: Array, dx: Array) -> None:
        """Too few channels to fill a vector: a whole window's shares fill them, and are then added in their places."""
        (filters, channels, high, wide), terms = self.filter.shape, self.filter[0].size
        (ups, inner), (sums, results) = self.room(self.output), self.room(self.input, self.pads)
        shares = floats(self.ctx, _PIXELS // 2, rounded_up(terms, LANES))
        right, (_, pitch) = Right(weights, offsets((filters, terms)), terms), shares.shape
        for batch, count in self.batches():
            self.exchange(inner, upstream, batch, inward=True)
            sums.fill(0)
            axes, taps = self.windows(sums, count)
            for first in range(0, count * self.pixels, len(shares)):
                pixels = offsets(*axes)[first : first + len(shares)]
                rows = (offsets((len(pixels), each), tiled=True) for each in (pitch, ups.shape[3]))
                own = ups.reshape(-1, ups.shape[3])[first:]
                contract(self.ctx, shares, next(rows), Left(own, next(rows), offsets((filters, 1))), right)
                _fold[sums.dtype](1, 1, sums, shares, pixels, len(pixels), pitch, taps[1][1], high, wide * channels)
            self.exchange(results, dx, batch, inward=False)

    def _phases(self, axis: int) -> Iterator[_Phase]:
        stride, dilation, before = self.strides[axis], self.dilations[axis], self.pads[axis][0]
        size, period = self.filter.shape[2 + axis], stride // gcd(stride, dilation)
        for first in range(min(stride, self.input[2 + axis])):
            tap = next((at for at in range(min(size, period)) if not (first + before - at * dilation) % stride), size)
            places, output = range(first, self.input[2 + axis], stride), (first + before - tap * dilation) // stride
            yield _Phase(places, range(tap, size, period), output, period * dilation // stride)

    def _gathered(self, weights: Array, upstream: Array, dx: Array) -> None:
        """A convolution of the padded upstream gradient for each pair of phases."""
        (filters, channels, high, wide), phases = self.filter.shape, [list(self._phases(axis)) for axis in (0, 1)]
        pads = [
            (
                max([0, *((len(each.taps) - 1) * each.back - each.output for each in own if each.taps)]),
                max([0, *(each.output + len(each.places) - extent for each in own if each.taps)]),
            )
            for own, extent in zip(phases, self.output[2:], strict=True)
        ]
        (padded, inner), (sums, results) = self.room(self.output, pads), self.room(self.input, whole=True)
        (image, row, column, _), (own_image, own_row, own_column, _) = steps(padded), steps(sums)
        for batch, count in self.batches():
            self.exchange(inner, upstream, batch, inward=True)
            for (ys, y_taps, top, up), (xs, x_taps, left, back) in product(*phases):
                own = (count, own_image), (len(ys), ys.step * own_row), (len(xs), xs.step * own_column)
                rows = offsets(*own, start=ys.start * own_row + xs.start * own_column, tiled=True)
                start = (top + pads[0][0]) * row + (left + pads[1][0]) * column
                pixels = offsets((count, image), (len(ys), row), (len(xs), column), start=start, tiled=True)
                terms = offsets((filters, 1), (len(y_taps), -up * row), (len(x_taps), -back * column))
                taps = (len(y_taps), y_taps.step * wide * channels), (len(x_taps), x_taps.step * channels)
                start = (y_taps.start * wide + x_taps.start) * channels
                lines = offsets((filters, high * wide * channels), *taps, start=start)
                contract(self.ctx, sums, rows, Left(padded, pixels, terms), Right(weights, lines, channels))
            self.exchange(results, dx, batch, inward=False)


def _convolution(ctx: Context, input: Array, filter: Array, out: Shape, attrs: dict[str, Any]) -> _Convolution:
    last, strides, algorithm = attrs["data_format"] == "NHWC", attrs["strides"], attrs["padding_algorithm"]
    own, made = ((each[0], each[3], *each[1:3]) if last else each for each in (input.shape, out))
    pads = padding(own[2:], filter.shape[2:], strides, attrs["paddings"], algorithm).tolist()
    return _Convolution(
        ctx, own, made, filter, strides, [1, 1] if algorithm == "SAME" else attrs["dilations"], pads, last
    )


def _met(filter: Array, attrs: dict[str, Any]) -> tuple[Any, ...] | None:
    """The pixels that a strided filter of one tap meets, on which it is a plain product."""
    if filter.shape[2:] != (1, 1) or max(attrs["strides"]) == 1 or any(attrs["paddings"]):
        return None
    return (
        ...,
        *(slice(None, None, each) for each in attrs["strides"]),
        *[slice(None)] * (attrs["data_format"] == "NHWC"),
    )


def conv2d(ctx: Context, input: Array, filter: Array, groups: int, **attrs: Any) -> Any:
    if groups > 1 or 0 in ctx.shape("out"):
        return NotImplemented
    if met := _met(filter, attrs):
        input, attrs = input[met].copy(), {**attrs, "strides": [1, 1]}
    out = ctx.empty(ctx.shape("out"), input.dtype)
    _convolution(ctx, input, filter, out.shape, attrs).forward(input, out)
    return out


def conv2d_grad(ctx: Context, input: Array, filter: Array, out_grad: Array, groups: int, **attrs: Any) -> Any:
    if groups > 1:
        return NotImplemented
    dx, dw = (
        ctx.empty(ctx.shape(name), input.dtype) if ctx.wants(name) else None for name in ("input_grad", "filter_grad")
    )
    if met := _met(filter, attrs):
        input, attrs = input[met].copy(), {**attrs, "strides": [1, 1]}
    convolution = _convolution(ctx, input, filter, out_grad.shape, attrs)
    if dw is not None:
        convolution.filter_gradient(input, out_grad, dw)
    if dx is not None:
        convolution.input_gradient(out_grad, input if met else dx)
        if met:
            dx.fill(0)
            dx[met] = input
    return dx, dw
