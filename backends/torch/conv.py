"""Convolutions, and their gradients."""

from typing import Any

from torch import Tensor
from torch.nn import functional

from .counterparts import Counterparts, aten, lacking


def _prepared(
    x: Tensor, w: Tensor, strides: Any, pads: Any, algorithm: str, dilations: Any, groups: int, layout: str
) -> Any:
    """x as NCHW, with the padding that is not even; that padding; and the arguments of aten.convolution."""
    x, pads = x if layout == "NCHW" else x.movedim(3, 1), [each for each in pads for _ in range(4 // len(pads))]
    if not (x.shape[1] and len(w)):
        lacking("convolution without channels")
    if algorithm != "EXPLICIT":
        axes = zip(x.shape[2:], w.shape[2:], strides, strict=True)
        needs = [max(size - 1 - (extent - 1) % stride, 0) * (algorithm == "SAME") for extent, size, stride in axes]
        pads, dilations = (
            [each for n in needs for each in (n // 2, n - n // 2)],
            [1, 1] if algorithm == "SAME" else dilations,
        )
    even = [min(pads[:2]), min(pads[2:])]
    rest = [pads[2] - even[1], pads[3] - even[1], pads[0] - even[0], pads[1] - even[0]]
    return functional.pad(x, rest) if any(rest) else x, rest, (strides, even, dilations, False, [0, 0], groups)


def _conv2d(x: Tensor, w: Tensor, *attrs: Any) -> Tensor:
    x, _, settings = _prepared(x, w, *attrs)
    out = aten.convolution(x, w, None, *settings)
    return out if attrs[-1] == "NCHW" else out.movedim(1, 3)


def _conv2d_grad(x: Tensor, w: Tensor, up: Tensor, *attrs: Any) -> tuple[Tensor, Tensor]:
    (x, rest, settings), last = _prepared(x, w, *attrs), attrs[-1] == "NHWC"
    dx, dw, _ = aten.convolution_backward(up.movedim(3, 1) if last else up, x, w, None, *settings, [True, True, False])
    dx = functional.pad(dx, [-each for each in rest]) if any(rest) else dx
    return dx.movedim(1, 3) if last else dx, dw


COUNTERPARTS: Counterparts = {
    "conv2d": _conv2d,
    "conv2d_grad": _conv2d_grad,
    "depthwise_conv2d": lambda *each: _conv2d(*each[:-3], each[-2], each[-3], each[-1]),
    "depthwise_conv2d_grad": lambda *each: _conv2d_grad(*each[:-3], each[-2], each[-3], each[-1]),
}
