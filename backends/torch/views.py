"""Kernels that give the same elements another shape or another order of axes."""

from functools import reduce

import torch

from ..shapes import resolve_reshape
from .counterparts import Counterparts

COUNTERPARTS: Counterparts = {
    "reshape": lambda x, shape: x.reshape(resolve_reshape(tuple(x.shape), shape)),
    "flatten": torch.flatten,
    "unsqueeze": lambda x, axes: reduce(torch.unsqueeze, axes, x),
    **dict.fromkeys(("reshape_grad", "flatten_grad", "unsqueeze_grad"), lambda x, up: up.reshape(x.shape)),
    "squeeze": lambda x, axes: x.squeeze(sorted({axis % max(x.ndim, 1) for axis in axes})) if axes else x.squeeze(),
    "squeeze_grad": lambda x, up, axes: up.reshape(x.shape),
    "transpose": torch.permute,
    "transpose_grad": lambda up, axis: up.movedim(list(range(up.ndim)), axis),
}
