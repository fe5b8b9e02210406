"""Functions of two operands that broadcast, and their gradients."""

import torch

from .counterparts import Counterparts, vjp

COUNTERPARTS: Counterparts = {
    "maximum": torch.maximum,
    "maximum_grad": lambda x, y, up: vjp(torch.maximum, up, x, y),
}
