"""Exponentials and logarithms. PyTorch has no kernel for a gradient from the output of exp."""

import torch

from .counterparts import Counterparts, orders

COUNTERPARTS: Counterparts = {
    "exp": torch.exp,
    "expm1": torch.expm1,
    **orders("log", torch.log, 2),
    **orders("log2", torch.log2),
    **orders("log10", torch.log10),
    **orders("log1p", torch.log1p),
}
