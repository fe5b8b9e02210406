"""unfold and fold, which are the two halves of a convolution's columns."""

from math import prod
from typing import Any

import numpy as np

from . import conv

Array = np.ndarray


def _windows(
    x: Array, sizes: list[int], strides: list[int], paddings: list[int], dilations: list[int]
) -> conv.Unfolded:
    no_filters, (top, left, bottom, right) = np.empty((0, x.shape[1], *sizes)), paddings
    return conv.Unfolded(x, no_filters, strides, [top, bottom, left, right], "EXPLICIT", dilations, 1, "NCHW")


def unfold(x: Array, *attrs: Any) -> Array:
    return _windows(x, *attrs).columns()[:, 0]


def unfold_grad(x: Array, out_grad: Array, *attrs: Any) -> Array:
    return _windows(x, *attrs).folded(out_grad)


def fold(x: Array, output_sizes: list[int], sizes: list[int], *attrs: Any) -> Array:
    return unfold_grad(np.zeros((len(x), x.shape[1] // prod(sizes), *output_sizes), x.dtype), x, sizes, *attrs)


def fold_grad(x: Array, out_grad: Array, output_sizes: list[int], *attrs: Any) -> Array:
    return unfold(out_grad, *attrs)
