"""Kernels that repeat or pad a tensor, and their gradients."""

import torch
from torch import Tensor
from torch.nn import functional

from .counterparts import Counterparts, backward, lacking, orders


def _pad3d(x: Tensor, paddings: list[int], mode: str, value: float, layout: str) -> Tensor:
    x = x if layout == "NCDHW" else x.movedim(4, 1)
    if mode != "constant" and not x.shape[1]:
        lacking("padding of no channels")
    if mode == "circular" and any(pad > x.shape[4 - at // 2] for at, pad in enumerate(paddings)):
        lacking("padding that wraps twice")
    out = functional.pad(x, paddings, mode, value if mode == "constant" else None)
    return out if layout == "NCDHW" else out.movedim(1, 4)


COUNTERPARTS: Counterparts = {
    "expand": Tensor.expand,
    "expand_grad": lambda x, up, shape: up.sum_to_size(x.shape),
    "tile": torch.tile,
    "tile_grad": backward(torch.tile),
    **orders("pad3d", _pad3d),
}
