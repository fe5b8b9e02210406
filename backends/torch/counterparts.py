"""What the tables of PyTorch's own kernels are written with. Each family's module has one, `COUNTERPARTS`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn

import torch
from torch import Tensor

from ..errors import Unsupported
from ..shapes import align

#: By kernel, a function that takes its arguments in order.
Counterparts = dict[str, Callable[..., Any]]
aten: Any = torch.ops.aten


@dataclass(frozen=True)
class Staged:
    """A counterpart that first does what PyTorch would have done already, untimed, and returns the work to time.

    With `consumes`, the work updates copies that the first stage made, and so is not repeated on them.
    """

    stage: Callable[..., Callable[[], Any]]
    consumes: bool = False

    def __call__(self, *arguments: Any) -> Any:
        return self.stage(*arguments)()


def vjp(function: Callable[..., Any], upstream: Any, *primals: Tensor | None) -> tuple[Any, ...]:
    """The gradients by autograd, which can be differentiated again. An absent upstream gradient counts as zero."""
    return recorded(function, upstream, *primals)()


def recorded(function: Callable[..., Any], upstream: Any, *primals: Tensor | None) -> Callable[[], tuple[Any, ...]]:
    """Runs the forward pass, and returns the backward one."""
    given = [each for each in primals if each is not None]
    if not (given[0].is_floating_point() or given[0].is_complex()):
        raise Unsupported("PyTorch has no gradients of integers")
    nested = any(each.requires_grad for each in given)
    leaves = [each if each is None or nested else each.detach().requires_grad_() for each in primals]
    outputs = function(*leaves)
    pairs = zip(outputs, upstream, strict=True) if isinstance(upstream, tuple) else [(outputs, upstream)]
    live = [(out, up) for out, up in pairs if up is not None and out.requires_grad]
    wanted = [each for each in leaves if each is not None]
    outs, ups = [out for out, _ in live], [up for _, up in live]

    def gradients() -> tuple[Any, ...]:
        found = iter(torch.autograd.grad(outs, wanted, ups, True, nested, materialize_grads=True))
        return tuple(None if each is None else next(found) for each in leaves)

    return gradients


def backward(function: Callable[..., Any], operands: int = 1, skipped: int = 0, wide: bool = True) -> Staged:
    """The gradient kernel that takes the operands, `skipped` other tensors, one upstream gradient, and attributes.

    Without `wide`, half precision is left as it is, for a gradient that rounds only once.
    """

    def stage(*arguments: Any) -> Callable[[], Any]:
        upstream, *attrs = arguments[operands + skipped :]
        # Autograd widens the upstream gradient itself, in the part that is timed.
        primals = map(wider, arguments[:operands]) if wide else arguments[:operands]
        gradients = recorded(lambda *leaves: function(*leaves, *attrs), upstream, *primals)
        return gradients if operands > 1 else lambda: gradients()[0]

    return Staged(stage)


def third(second: Callable[..., Any]) -> Callable[..., Any]:
    """The triple gradient of a function of one operand, from its double gradient."""

    def kernel(x: Tensor, dout: Any, ddx: Any, d_dx: Any, d_ddout: Any, *attrs: Any) -> Any:
        if dout is None or ddx is None:
            raise Unsupported("PyTorch has no gradient without its upstream one")
        return vjp(lambda *leaves: second(*leaves, *attrs), (d_dx, d_ddout), x, dout, ddx)

    return widened(kernel)


def orders(name: str, function: Callable[..., Any], highest: int = 1) -> Counterparts:
    """A function of one operand, with its gradients up to this order."""
    first = backward(function)
    second = backward(first, operands=2)
    kernels = {
        name: function,
        f"{name}_grad": first,
        f"{name}_double_grad": second,
        f"{name}_triple_grad": third(second),
    }
    return dict(list(kernels.items())[: highest + 1])


def widened(function: Callable[..., Any]) -> Callable[..., Any]:
    """For what takes several of PyTorch's kernels, each of which would round half precision again."""
    return lambda *arguments: function(*map(wider, arguments))


def wider(each: Any) -> Any:
    return each.float() if isinstance(each, Tensor) and each.dtype in (torch.float16, torch.bfloat16) else each


def lacking(mode: str) -> NoReturn:
    raise Unsupported(f"PyTorch's function has no such {mode}")


def at_axis(function: Callable[..., Any]) -> Callable[..., Any]:
    """A function of two operands, with the attribute that places the one of lower rank."""

    def placed(x: Tensor, y: Tensor, axis: int) -> Tensor:
        left, right, _ = align(tuple(x.shape), tuple(y.shape), axis)
        return function(x.reshape(left), y.reshape(right))

    return placed
