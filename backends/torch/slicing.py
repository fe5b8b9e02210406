"""Kernels that read or write a box of a tensor, or a triangle."""

from typing import Any

import torch
from torch import Tensor

from .counterparts import Counterparts, aten, lacking


def _view(x: Tensor, axes: list[int], bounds: Any, dropped: list[int]) -> Tensor:
    for axis, *each in zip(axes, *bounds, strict=True):
        x = aten.slice(x, axis, *each)
    return x.squeeze(dropped)


def _slice_grad(x: Tensor, up: Tensor, axes: Any, starts: Any, ends: Any, flags: Any, dropped: Any) -> Tensor:
    whole = up.new_zeros(x.shape)
    _view(whole, axes, (starts, ends), dropped).copy_(up)
    return whole


def _set_value(
    x: Tensor, starts: Any, ends: Any, steps: Any, axes: Any, dropped: Any, added: Any, *given: Any
) -> Tensor:
    if min(steps, default=1) < 0 or added:
        lacking("step" if not added else "new axis")
    out, (shape, values) = x.clone(), given
    wide = torch.complex128 if x.is_complex() else torch.float64
    values = torch.tensor(values, dtype=torch.int64 if all(isinstance(each, int) for each in values) else wide)
    _view(out, axes, (starts, ends, steps), dropped)[...] = values.reshape(shape).to(x)
    return out


COUNTERPARTS: Counterparts = {
    "slice": lambda x, axes, starts, ends, flags, dropped: _view(x, axes, (starts, ends), dropped),
    "slice_grad": _slice_grad,
    "set_value": _set_value,
    **dict.fromkeys(("tril", "tril_grad"), torch.tril),
    **dict.fromkeys(("triu", "triu_grad"), torch.triu),
}
