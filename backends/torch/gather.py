"""Kernels that read or write a tensor at given indices, and their gradients."""

from typing import Any

import torch
from torch import Tensor

from .counterparts import Counterparts, lacking, widened


def _forward(index: Tensor, extent: int) -> Tensor:
    return index.long().where(index >= 0, index + extent)


def _select(x: Tensor, index: Tensor, axis: int) -> Tensor:
    taken = x.index_select(int(axis), _forward(index, x.shape[int(axis)]).reshape(-1))
    return taken if index.ndim else taken.squeeze(int(axis))


def _select_grad(x: Tensor, index: Tensor, up: Tensor, axis: int) -> Tensor:
    places = _forward(index, x.shape[int(axis)]).reshape(-1)
    return up.new_zeros(x.shape).index_add_(int(axis), places, up if index.ndim else up.unsqueeze(int(axis) % x.ndim))


def _coordinates(index: Tensor) -> Any:
    return index.long().unbind(-1) or lacking("index of no coordinates")


def _scatter(x: Tensor, index: Tensor, updates: Tensor, overwrite: bool) -> Tensor:
    rows, updates = _forward(index, len(x)).reshape(-1), updates if index.ndim else updates[None]
    return x.index_copy(0, rows, updates) if overwrite else x.index_fill(0, rows, 0).index_add_(0, rows, updates)


COUNTERPARTS: Counterparts = {
    **dict.fromkeys(("gather", "index_select"), _select),
    **dict.fromkeys(("gather_grad", "index_select_grad"), widened(_select_grad)),
    "gather_nd": lambda x, index: x[_coordinates(index)],
    "gather_nd_grad": widened(lambda x, index, up: up.new_zeros(x.shape).index_put_(_coordinates(index), up, True)),
    "take_along_axis": lambda x, index, axis: torch.gather(x, axis, _forward(index, x.shape[axis])),
    "take_along_axis_grad": widened(
        lambda x, index, up, axis: up.new_zeros(x.shape).scatter_add_(axis, _forward(index, x.shape[axis]), up)
    ),
    "scatter": widened(_scatter),
    "scatter_grad": lambda index, updates, up, overwrite: (
        up.index_fill(0, _forward(index, len(up)).reshape(-1), 0),
        _select(up, index, 0),
    ),
}
