"""What the tables of PyTorch's own kernels are written with. Each family's module has one, `COUNTERPARTS`."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from ..errors import Unsupported

#: By kernel, a function that takes its arguments in order.
Counterparts = dict[str, Callable[..., Any]]
aten: Any = torch.ops.aten


def vjp(function: Callable[..., Any], upstream: Any, *primals: Tensor) -> tuple[Tensor, ...]:
    """The gradients by autograd."""
    if not (primals[0].is_floating_point() or primals[0].is_complex()):
        raise Unsupported("PyTorch has no gradients of integers")
    leaves = [each.detach().requires_grad_() for each in primals]
    return torch.autograd.grad(function(*leaves), leaves, upstream, materialize_grads=True)


def widened(function: Callable[..., Any]) -> Callable[..., Any]:
    """For what takes several of PyTorch's kernels, each of which would round half precision again."""

    def wide(each: Any) -> Any:
        return each.float() if isinstance(each, Tensor) and each.dtype in (torch.float16, torch.bfloat16) else each

    return lambda *arguments: function(*map(wide, arguments))
