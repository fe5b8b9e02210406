"""Quotients and remainders, and their gradients."""

import torch

from .counterparts import Counterparts, at_axis, backward

COUNTERPARTS: Counterparts = {
    "divide": lambda x, y: torch.div(x, y, rounding_mode=None if x.is_floating_point() or x.is_complex() else "trunc"),
    "divide_grad": backward(at_axis(torch.div), operands=2, skipped=1),
    "floor_divide": torch.floor_divide,
    "remainder": torch.remainder,
    "remainder_grad": backward(torch.remainder, operands=2),
}
