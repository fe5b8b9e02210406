"""Transposed convolutions and their gradients, from the windows of their outputs."""

from typing import Any

import numpy as np

from . import conv

Array = np.ndarray


def _unfolded(x: Array, filter: Array, out: Array | None, *attrs: Any) -> conv.Unfolded:
    strides, paddings, output_padding, output_size, algorithm, groups, dilations, layout = attrs
    order, sizes = conv.channels_second(layout, x.ndim), filter.shape[2:]
    extents, dilations = x.transpose(order).shape[2:], [1] * len(sizes) if algorithm == "SAME" else dilations
    pads = conv.padding(extents, sizes, strides, paddings, algorithm)
    if out is None:
        least = np.subtract(extents, 1) * strides + np.subtract(sizes, 1) * dilations + 1 - pads.sum(axis=1)
        shape = (len(x), filter.shape[1] * groups, *(output_size or least + (output_padding or 0)))
        out = np.zeros(shape, x.dtype).transpose(np.argsort(order))
    return conv.Unfolded(out, filter, strides, pads.ravel().tolist(), "EXPLICIT", dilations, groups, layout, extents)


def _forward(x: Array, filter: Array, *attrs: Any) -> Array:
    return _unfolded(x, filter, None, *attrs).input_grad(x)


def _backward(x: Array, filter: Array, dout: Array, *attrs: Any) -> tuple[Array, Array]:
    unfolded = _unfolded(x, filter, dout, *attrs)
    return unfolded.output(), unfolded.filter_grad(x)


FORMULAS = {
    f"{name}_transpose{suffix}": function
    for name in ("conv2d", "depthwise_conv2d", "conv3d")
    for suffix, function in (("", _forward), ("_grad", _backward))
}
