"""Kernels that only move values."""

import torch

from .counterparts import Counterparts

COUNTERPARTS: Counterparts = {
    "concat": lambda x, axis: torch.cat(x, int(axis)),
    "concat_grad": lambda x, up, axis: up.split([each.shape[int(axis)] for each in x], int(axis)),
}
