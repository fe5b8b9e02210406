"""Convolutions of volumes, and the second gradients of convolutions."""

from typing import Any

import numpy as np

from . import conv

Array = np.ndarray


def conv2d_double_grad(x: Array, w: Array, dout: Array, ddx: Any, ddw: Any, *attrs: Any) -> tuple[Array, ...]:
    dx, dw, ddout = np.zeros_like(x), np.zeros_like(w), np.zeros_like(dout)
    if ddx is not None:
        unfolded = conv.Unfolded(ddx, w, *attrs)
        dw, ddout = unfolded.filter_grad(dout), unfolded.output()
    if ddw is not None:
        unfolded = conv.Unfolded(x, ddw, *attrs)
        dx, ddout = unfolded.input_grad(dout), ddout + unfolded.output()
    return dx, dw, ddout


def conv3d_double_grad(*arguments: Any) -> tuple[Array, ...]:
    *others, groups, dilations, data_format = arguments
    return conv2d_double_grad(*others, dilations, groups, data_format)


# These take their attributes in conv3d's order.
FORMULAS = {"conv3d": conv.depthwise_conv2d, "conv3d_grad": conv.depthwise_conv2d_grad}
