"""A convolution and its two gradients. Each is one of three tensors, from the other two, joined by the same taps."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property, reduce
from math import prod
from typing import Any

import numpy as np

from ...backends.tensors import Shape
from .balls import Ball
from .contraction import SLAB, Widen, all_finite, contracted, few_of, times
from .terms import Block, block_shape
from .values import Value, widened
from .windows import Windows


class Side(IntEnum):
    INPUT = 0
    FILTER = 1
    OUTPUT = 2


@dataclass(frozen=True, eq=False)
class Convolution:
    """A Bilinear that gives the tensor of this `side`. Its operands are the other two, in the order of Side."""

    INPUT, FILTER, OUTPUT = Side

    side: Side
    #: Those of the three tensors. A filter is always [outputs, inputs of a group, *window].
    shapes: Sequence[Shape]
    windows: Sequence[Windows]
    groups: int
    channels_last: bool

    @property
    def shape(self) -> Shape:
        return self.shapes[self.side]

    def _order(self, side: Side) -> tuple[int, ...]:
        """The axes of a tensor that put its channels second."""
        rank = len(self.shape)
        return (0, rank - 1, *range(1, rank - 1)) if self.channels_last and side is not Side.FILTER else (*range(rank),)

    @property
    def _links(self) -> list[np.ndarray]:
        """For each spatial axis, a row for each side: the places that one product joins."""
        return [each.links for each in self.windows]

    @cached_property
    def _counts(self) -> np.ndarray:
        extents = [self.shape[at] for at in self._order(self.side)[2:]]
        along = (np.bincount(each[self.side], minlength=n) for each, n in zip(self._links, extents, strict=True))
        outputs, inputs = self.shapes[Side.FILTER][:2]
        each = (outputs // self.groups, self.shapes[Side.INPUT][0], inputs)[self.side]
        return (each * reduce(np.multiply.outer, along))[None, None].transpose(np.argsort(self._order(self.side)))

    @property
    def transformable(self) -> int:
        """A transform multiplies the padding too, and pads a small filter to a tile."""
        whole = int(self._counts.max(initial=0))
        channels = (self.shapes[Side.FILTER][0] // self.groups, self.shapes[Side.INPUT][0], self.shapes[Side.FILTER][1])
        return max(whole, 3 ** len(self.windows) * channels[self.side]) if whole else 0

    def count(self, block: Block) -> Any:
        return self._counts[
            tuple(part if n != 1 else slice(None) for part, n in zip(block, self._counts.shape, strict=True))
        ]

    @property
    def _images(self) -> int:
        """How many are computed at once."""
        return max(1, SLAB // 4 // max(1, *(prod(self.shapes[side][1:]) for side in (Side.INPUT, Side.OUTPUT))))

    def slab(self, block: Block) -> Block:
        whole, step = [slice(0, extent) for extent in self.shape], block[0].stop - block[0].start
        if self.side is not Side.FILTER:
            whole[0] = slice(block[0].start, min(block[0].start + step * max(1, self._images // step), self.shape[0]))
        return tuple(whole)

    @cached_property
    def _taps(self) -> list[tuple[Shape, Any, Any]]:
        """Each tap that some window has inside the input: where it lies there, and which windows those are."""
        pairs = (tuple(zip(*each, strict=True)) for each in itertools.product(*(each.runs for each in self.windows)))
        return [(tap, np.s_[:, :, *places], np.s_[:, :, *windows]) for tap, places, windows in pairs]

    def grouped(self, side: Side, array: np.ndarray) -> np.ndarray:
        """A view: [group, image, *place, channel], or for a filter [*tap, group, output, input]."""
        array, spatial = array.transpose(self._order(side)), range(3, array.ndim + 1)
        if side is Side.FILTER:
            return array.reshape(self.groups, len(array) // self.groups, *array.shape[1:]).transpose(*spatial, 0, 1, 2)
        split = array.reshape(len(array), self.groups, array.shape[1] // self.groups, *array.shape[2:])
        return split.transpose(1, 0, *spatial, 2)

    def apply(self, a: np.ndarray, b: np.ndarray, slab: Block | None, widen: Widen) -> np.ndarray:
        result = np.zeros(self.shape if slab is None else block_shape(slab), widen(a[:0]).dtype)
        tensors = dict(zip((side for side in Side if side is not self.side), (a, b), strict=True))
        if slab is not None and self.side is not Side.FILTER:
            tensors = {side: each if side is Side.FILTER else each[slab[0]] for side, each in tensors.items()}
        views = {side: self.grouped(side, each) for side, each in (tensors | {self.side: result}).items()}

        def taken(side: Side, view: np.ndarray) -> np.ndarray:
            return np.zeros(view.shape, result.dtype) if side is self.side else widen(np.ascontiguousarray(view))

        w = taken(Side.FILTER, views[Side.FILTER])
        for start in range(0, views[Side.INPUT].shape[1], self._images):
            some = np.s_[:, start : start + self._images]
            x, y = (taken(side, views[side][some]) for side in (Side.INPUT, Side.OUTPUT))
            for tap, places, windows in self._taps:
                if self.side is Side.OUTPUT:
                    y[windows] += _times(x[places], w[tap].mT)
                elif self.side is Side.INPUT:
                    x[places] += _times(y[windows], w[tap])
                else:
                    w[tap] += times(_matrix(y[windows]).mT, _matrix(x[places]))
            if self.side is not Side.FILTER:
                views[self.side][some] = x if self.side is Side.INPUT else y
        if self.side is Side.FILTER:
            views[Side.FILTER][...] = w
        return result

    def terms_at(self, a: np.ndarray, b: np.ndarray, index: Shape) -> np.ndarray:
        first, second, *place = (index[at] for at in self._order(self.side))
        links = [each[:, each[self.side] == at] for each, at in zip(self._links, place, strict=True)]
        outputs, inputs = self.shapes[Side.FILTER][0] // self.groups, self.shapes[Side.FILTER][1]
        # The image, the input channel and the output channel, of which one is summed over.
        if self.side is Side.OUTPUT:
            image, source, target = [first], second // outputs * inputs + np.arange(inputs), [second]
        elif self.side is Side.INPUT:
            image, source, target = [first], [second], second // inputs * outputs + np.arange(outputs)
        else:
            image, source, target = np.arange(self.shapes[Side.INPUT][0]), [first // outputs * inputs + second], [first]
        leading = [(image, source), (target, np.mod(source, max(inputs, 1))), (image, target)]
        others = zip((side for side in Side if side is not self.side), (a, b), strict=True)
        left, right = (
            widened(each.transpose(self._order(side))[np.ix_(*leading[side], *(link[side] for link in links))]).ravel()
            for side, each in others
        )
        return left * right

    def thinned(self, a: np.ndarray, b: np.ndarray) -> tuple["Convolution", np.ndarray, np.ndarray]:
        """The first images, for a filter, and otherwise the first channels."""
        channel, taps = self._order(Side.INPUT)[1], prod(self.shapes[Side.FILTER][2:])
        axes = ((0, channel), (0, 0), (channel, 1))[self.side]
        extent = a.shape[axes[0]]
        few = few_of(
            extent, prod(b.shape[at] for at in self._order(Side.OUTPUT)[2:]) if self.side is Side.FILTER else taps
        )
        if few == extent or (self.groups > 1 and self.side is not Side.FILTER):
            return self, a, b
        a, b = (each[(slice(None),) * axis + (slice(few),)] for each, axis in zip((a, b), axes, strict=True))
        shapes = [a.shape, b.shape]
        shapes.insert(self.side, self.shape)
        form = replace(self, shapes=shapes)
        vars(form)["_taps"] = self._taps
        return form, a, b

    def of(self, a: Value, b: Value) -> Value:
        """A kernel may multiply by the zeros of the padding, and so get NaN from a factor that is not finite."""
        result, padded = contracted(self, a, b), (a if self.side is Side.INPUT else b).array
        if all_finite(padded):
            return result
        wild, rank = ~np.isfinite(padded), len(self.windows)
        if self.side is Side.FILTER:
            channels = np.asarray(wild.any((0, *self._order(Side.OUTPUT)[2:]))).reshape(-1, 1, *[1] * rank)
        else:
            grouped = self.grouped(Side.FILTER, wild).any((*range(rank), -2 if self.side is Side.INPUT else -1))
            channels = grouped.reshape((-1,) if self.channels_last else (-1, *[1] * rank))
        ball = result.ball
        return Value.of_ball(Ball(ball.centre, ball.radius, ball.spill | channels))


def _matrix(images: np.ndarray) -> np.ndarray:
    return images.reshape(len(images), prod(images.shape[1:-1]), images.shape[-1])


def _times(images: np.ndarray, weights: np.ndarray) -> np.ndarray:
    if images.shape[-1] == 1:
        # As in a depthwise convolution, where a product of matrices takes five times as long.
        return images * np.expand_dims(weights, tuple(range(1, images.ndim - 2)))
    return times(_matrix(images), weights).reshape(*images.shape[:-1], weights.shape[-1])
