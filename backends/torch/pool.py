"""Pooling, and its gradient."""

from typing import Any

from torch import Tensor
from torch.nn import functional

from ..errors import Unsupported
from .counterparts import Counterparts, backward


def _pool2d(
    x: Tensor, size: Any, strides: Any, pads: Any, ceil: bool, exclusive: bool, layout: str, kind: str, *modes: Any
) -> Tensor:
    whole, adaptive, algorithm = modes
    x, pads = x.permute(0, 3, 1, 2) if layout == "NHWC" else x, [0, 0] if algorithm == "VALID" else pads
    if 0 in x.shape[1:]:
        raise Unsupported("PyTorch pools no tensor without channels")
    if whole or adaptive:
        out = (functional.adaptive_max_pool2d if kind == "max" else functional.adaptive_avg_pool2d)(
            x, 1 if whole else size
        )
    elif algorithm == "SAME" or len(pads) > 2 or any(2 * pad > extent for pad, extent in zip(pads, size, strict=True)):
        raise Unsupported("PyTorch pads both sides alike, by at most half a window")
    elif ceil and any(
        (n + 2 * p - k + s - 1) // s * s >= n + p for n, k, s, p in zip(x.shape[2:], size, strides, pads, strict=True)
    ):
        raise Unsupported("PyTorch makes no window that starts past the input")
    elif kind == "max":
        out = functional.max_pool2d(x, size, strides, pads, ceil_mode=ceil)
    else:
        out = functional.avg_pool2d(x, size, strides, pads, ceil, count_include_pad=not exclusive)
    return out.permute(0, 2, 3, 1) if layout == "NHWC" else out


COUNTERPARTS: Counterparts = {
    "pool2d": _pool2d,
    "pool2d_grad": backward(_pool2d, skipped=1, wide=False),
}
