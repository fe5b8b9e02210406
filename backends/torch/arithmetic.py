"""Subtraction, multiplication, linear blends and sums of lists, and their gradients."""

from typing import Any

import torch
from torch import Tensor

from .counterparts import Counterparts, at_axis, backward, vjp, widened

_multiply_grad = backward(at_axis(torch.mul), operands=2)


def _multiply_double_grad(x: Tensor, y: Tensor, up: Tensor, ddx: Any, ddy: Any, axis: int) -> Any:
    return vjp(lambda *leaves: _multiply_grad(*leaves, axis), (ddx, ddy), x, y, up)


COUNTERPARTS: Counterparts = {
    "add_n": lambda x: torch.stack(x).sum(0),
    "subtract": torch.sub,
    "subtract_grad": backward(at_axis(torch.sub), operands=2),
    "multiply": torch.mul,
    "multiply_grad": _multiply_grad,
    "multiply_double_grad": widened(_multiply_double_grad),
    "lerp": torch.lerp,
    "lerp_grad": widened(lambda x, y, weight, out, up: vjp(lambda x, y: torch.lerp(x, y, weight), up, x, y)),
}
