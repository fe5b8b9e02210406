"""Smooth activations, and their gradients."""

import torch
from torch.nn import functional

from .counterparts import Counterparts, aten, backward, lacking, orders, third, widened


def _form(approximate: bool) -> str:
    return "tanh" if approximate else "none"


def _from_out(name: str) -> Counterparts:
    def first(out: torch.Tensor, up: torch.Tensor) -> torch.Tensor:
        return getattr(aten, f"{name}_backward")(up, out)

    second = backward(first, operands=2)
    gradients = {"grad": first, "double_grad": second, "triple_grad": third(second)}
    return {name: getattr(torch, name)} | {f"{name}_{order}": each for order, each in gradients.items()}


def _swiglu(x: torch.Tensor, y: torch.Tensor | None) -> torch.Tensor:
    gate, up = x.tensor_split(2, -1) if y is None else (x, y)
    return functional.silu(gate) * up


def _swiglu_grad(x: torch.Tensor, y: torch.Tensor | None, dz: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    gate, up = x.tensor_split(2, -1) if y is None else (x, y)
    dx, dy = aten.silu_backward(dz * up, gate), functional.silu(gate).mul_(dz)
    return torch.cat([dx, dy], -1) if y is None else dx, dy


COUNTERPARTS: Counterparts = {
    "swiglu": widened(_swiglu),
    "swiglu_grad": widened(_swiglu_grad),
    "gelu": lambda x, approximate: functional.gelu(x, approximate=_form(approximate)),
    "gelu_grad": lambda x, up, approximate: aten.gelu_backward(up, x, approximate=_form(approximate)),
    **_from_out("tanh"),
    **_from_out("sigmoid"),
    **orders("tanh_shrink", widened(functional.tanhshrink)),
    **orders("logsigmoid", functional.logsigmoid),
    **orders("logit", widened(lambda x, eps: torch.logit(x, eps or None))),
    "silu": functional.silu,
    "silu_grad": lambda x, out, up: aten.silu_backward(up, x),
    **orders("swish", functional.silu),
    **orders("softplus", functional.softplus, 2),
    **orders("mish", lambda x, threshold: functional.mish(x) if threshold >= 20 else lacking("threshold")),
    **orders("softsign", widened(functional.softsign)),
}
