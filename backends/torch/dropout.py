"""Dropout, and its gradient."""

from typing import Any

import torch
from torch import Tensor

from .counterparts import Counterparts, aten


def _dropout(x: Tensor, seeds: Any, p: float, is_test: bool, mode: str, seed: int, fix_seed: bool) -> tuple[Any, ...]:
    if is_test:
        return _dropout_grad(x, x, p, is_test, mode), None
    chosen = seed * fix_seed if seeds is None else int(seeds.item())
    with torch.random.fork_rng([] if x.is_cpu else [x.device], enabled=bool(chosen), device_type=x.device.type):
        if chosen:
            torch.manual_seed(chosen)
        out, mask = torch.native_dropout(x.contiguous(), p, True)
    # The mask of an empty x has its dtype.
    return out if mode == "upscale_in_train" else x * mask, mask.bool().view(torch.uint8)


def _dropout_grad(mask: Tensor, up: Tensor, p: float, is_test: bool, mode: str) -> Tensor:
    upscale = mode == "upscale_in_train"
    if is_test:
        return up if upscale else up * (1 - p)
    return aten.native_dropout_backward(up, mask.view(torch.bool), 1 / (1 - p) if upscale and p < 1 else 1.0)


COUNTERPARTS: Counterparts = {
    "dropout": _dropout,
    "dropout_grad": _dropout_grad,
}
