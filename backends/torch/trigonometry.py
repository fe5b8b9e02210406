"""Circular and hyperbolic functions, their inverses and their gradients."""

import torch

from .counterparts import Counterparts, backward, orders

_FIRST_ORDER = ("tan", "asin", "acos", "atan", "sinh", "cosh", "asinh", "acosh", "atanh")
COUNTERPARTS: Counterparts = {
    **orders("sin", torch.sin, 3),
    **orders("cos", torch.cos, 3),
    **{kernel: each for name in _FIRST_ORDER for kernel, each in orders(name, getattr(torch, name)).items()},
    "atan2": torch.atan2,
    "atan2_grad": backward(torch.atan2, operands=2),
}
