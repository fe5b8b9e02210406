"""Convolutions and their gradients, as matrix products of the unfolded windows."""

from math import prod
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

Array = np.ndarray


def channels_second(layout: str, rank: int) -> tuple[int, ...]:
    """The order of axes that makes a tensor of this layout NCHW, or the like."""
    return (0, rank - 1, *range(1, rank - 1)) if layout.endswith("C") else tuple(range(rank))


def padding(extents: Any, sizes: Any, strides: list[int], paddings: list[int], algorithm: str) -> Array:
    """[axis, before or after]"""
    if algorithm == "SAME":
        needed = np.maximum(np.subtract(sizes, 1) - np.subtract(extents, 1) % strides, 0)
        return np.stack([needed // 2, needed - needed // 2], axis=1)
    return np.repeat(paddings, 2 * len(sizes) // len(paddings)).reshape(-1, 2) * (algorithm == "EXPLICIT")


class Unfolded:
    """The windows of one call, or the first `counts` of them along each axis."""

    def __init__(
        self,
        input: Array,
        filter: Array,
        strides: list[int],
        paddings: list[int],
        padding_algorithm: str,
        dilations: list[int],
        groups: int,
        data_format: str,
        counts: tuple[int, ...] = (),
    ) -> None:
        self.order, self._filter = channels_second(data_format, input.ndim), filter.shape
        images, sizes = input.transpose(self.order), filter.shape[2:]
        pads = padding(images.shape[2:], sizes, strides, paddings, padding_algorithm)
        dilations = [1] * len(sizes) if padding_algorithm == "SAME" else dilations
        self.inner = (..., *(slice(before, before + n) for (before, _), n in zip(pads, images.shape[2:], strict=True)))
        self.padded = np.zeros((*images.shape[:2], *(pads.sum(axis=1) + images.shape[2:])), input.dtype)
        self.padded[self.inner] = images
        self._reaches = [(size - 1) * step + 1 for size, step in zip(sizes, dilations, strict=True)]
        self._steps = (..., *(slice(None, None, step) for step in (*strides, *dilations)))
        self._kept = (..., *map(slice, counts))
        self.weights = filter.reshape(groups, len(filter) // groups, prod(filter.shape[1:]))
        self.counts = self.windows(self.padded).shape[input.ndim :]

    def windows(self, padded: Array) -> Array:
        """[image, channel, *tap, *window], as a view."""
        spatial = tuple(range(2, padded.ndim))
        view = sliding_window_view(padded, self._reaches, spatial, writeable=True)[self._steps]  # type: ignore
        return view.transpose(0, 1, *range(padded.ndim, view.ndim), *spatial)[self._kept]

    def columns(self) -> Array:
        """[image, group, channel and tap, window]"""
        return self.windows(self.padded).reshape(len(self.padded), *self.weights.shape[::2], prod(self.counts))

    def folded(self, columns: Array) -> Array:
        """The input's shape, with each element of the columns added where it came from."""
        padded = np.zeros_like(self.padded)
        windows = self.windows(padded)
        shares = columns.reshape(windows.shape)
        for tap in np.ndindex(self._filter[2:]):
            windows[:, :, *tap] += shares[:, :, *tap]
        return padded[self.inner].transpose(np.argsort(self.order))

    def _grouped(self, out: Array) -> Array:
        return out.transpose(self.order).reshape(len(out), *self.weights.shape[:2], prod(self.counts))

    def output(self) -> Array:
        out = (self.weights @ self.columns()).reshape(len(self.padded), self._filter[0], *self.counts)
        return out.transpose(np.argsort(self.order))

    def input_grad(self, out_grad: Array) -> Array:
        return self.folded(self.weights.mT @ self._grouped(out_grad))

    def filter_grad(self, out_grad: Array) -> Array:
        return (self._grouped(out_grad) @ self.columns().mT).sum(axis=0).reshape(self._filter)


def conv2d(input: Array, filter: Array, *attrs: Any) -> Array:
    return Unfolded(input, filter, *attrs).output()


def conv2d_grad(input: Array, filter: Array, out_grad: Array, *attrs: Any) -> tuple[Array, Array]:
    unfolded = Unfolded(input, filter, *attrs)
    return unfolded.input_grad(out_grad), unfolded.filter_grad(out_grad)


def depthwise_conv2d(*arguments: Any) -> Array:
    *others, groups, dilations, data_format = arguments
    return conv2d(*others, dilations, groups, data_format)


def depthwise_conv2d_grad(*arguments: Any) -> tuple[Array, Array]:
    *others, groups, dilations, data_format = arguments
    return conv2d_grad(*others, dilations, groups, data_format)
