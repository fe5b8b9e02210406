"""Convolutions and their gradients, as matrix products of the unfolded windows."""

from math import prod
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

Array = np.ndarray


class _Unfolded:
    """The windows of one call."""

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
    ) -> None:
        self.order = (0, 1, 2, 3) if data_format == "NCHW" else (0, 3, 1, 2)
        images, sizes = input.transpose(self.order), filter.shape[2:]
        pads = np.repeat(paddings, 4 // len(paddings)).reshape(2, 2) * (padding_algorithm == "EXPLICIT")
        if padding_algorithm == "SAME":
            needed = np.maximum(np.subtract(sizes, 1) - np.subtract(images.shape[2:], 1) % strides, 0)
            pads, dilations = np.stack([needed // 2, needed - needed // 2], axis=1), [1, 1]
        self.inner = (..., *(slice(before, before + n) for (before, _), n in zip(pads, images.shape[2:], strict=True)))
        self.padded = np.zeros((*images.shape[:2], *(pads.sum(axis=1) + images.shape[2:])), input.dtype)
        self.padded[self.inner] = images
        self._reaches = [(size - 1) * step + 1 for size, step in zip(sizes, dilations, strict=True)]
        self._steps = (..., *(slice(None, None, step) for step in (*strides, *dilations)))
        self.weights = filter.reshape(groups, len(filter) // groups, prod(filter.shape[1:]))

    def windows(self, padded: Array) -> Array:
        """[image, channel, tap's row, tap's column, row, column], as a view."""
        return sliding_window_view(padded, self._reaches, (2, 3), writeable=True)[self._steps].transpose(
            0, 1, 4, 5, 2, 3
        )  # type: ignore

    def columns(self) -> Array:
        """[image, group, channel and tap, window]"""
        windows = self.windows(self.padded)
        return windows.reshape(len(windows), *self.weights.shape[::2], prod(windows.shape[4:]))


def conv2d(input: Array, filter: Array, *attrs: Any) -> Array:
    unfolded = _Unfolded(input, filter, *attrs)
    out = unfolded.weights @ unfolded.columns()
    return out.reshape(len(input), len(filter), *unfolded.windows(unfolded.padded).shape[4:]).transpose(
        np.argsort(unfolded.order)
    )


def conv2d_grad(input: Array, filter: Array, out_grad: Array, *attrs: Any) -> tuple[Array, Array]:
    unfolded = _Unfolded(input, filter, *attrs)
    columns, padded_grad = unfolded.columns(), np.zeros_like(unfolded.padded)
    upstream = out_grad.transpose(unfolded.order).reshape(len(input), *unfolded.weights.shape[:2], columns.shape[3])
    windows = unfolded.windows(padded_grad)
    shares = (unfolded.weights.mT @ upstream).reshape(windows.shape)
    for row, column in np.ndindex(filter.shape[2:]):
        windows[:, :, row, column] += shares[:, :, row, column]
    filter_grad = (upstream @ columns.mT).sum(axis=0).reshape(filter.shape)
    return padded_grad[unfolded.inner].transpose(np.argsort(unfolded.order)), filter_grad


def depthwise_conv2d(*arguments: Any) -> Array:
    *others, groups, dilations, data_format = arguments
    return conv2d(*others, dilations, groups, data_format)


def depthwise_conv2d_grad(*arguments: Any) -> tuple[Array, Array]:
    *others, groups, dilations, data_format = arguments
    return conv2d_grad(*others, dilations, groups, data_format)
