"""Sizes and signs, and their gradients."""

import torch

from .counterparts import Counterparts, backward, orders

COUNTERPARTS: Counterparts = {
    **orders("abs", torch.abs),
    "sign": torch.sgn,
    "copysign": lambda x, y: torch.copysign(x, y),
    "copysign_grad": backward(torch.copysign, operands=2),
    "heaviside": torch.heaviside,
}
