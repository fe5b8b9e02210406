"""Activations, and their gradients."""

import torch
from torch.nn import functional

from .counterparts import Counterparts, aten, vjp, widened


def _form(approximate: bool) -> str:
    return "tanh" if approximate else "none"


COUNTERPARTS: Counterparts = {
    "gelu": lambda x, approximate: functional.gelu(x, approximate=_form(approximate)),
    "gelu_grad": lambda x, up, approximate: aten.gelu_backward(up, x, approximate=_form(approximate)),
    "relu": torch.relu,
    "relu_grad": lambda out, up: aten.threshold_backward(up, out, 0),
    "tanh": torch.tanh,
    "tanh_grad": lambda out, up: aten.tanh_backward(up, out),
    "tanh_double_grad": widened(lambda out, up, ddx: vjp(COUNTERPARTS["tanh_grad"], ddx, out, up)),
}
