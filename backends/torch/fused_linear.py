"""A linear layer with its bias and activation in the product's epilogue, and its gradients."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from .counterparts import Counterparts, aten, wider


def activated(z: Tensor, activation: str) -> Tensor:
    return functional.gelu(z, approximate="tanh") if activation == "gelu" else z.relu() if activation == "relu" else z


def _multipliable(*tensors: Tensor) -> list[Tensor]:
    """On a CPU without half precision, PyTorch's own loops took 6 to 60 times as long as widening does."""
    slow = tensors[0].is_cpu and not torch.ops.mkldnn._is_mkldnn_bf16_supported()
    return [wider(each) if slow else each for each in tensors]


def _linear(x: Tensor, y: Tensor, bias: Tensor, trans_x: bool, trans_y: bool, activation: str) -> tuple[Tensor, Tensor]:
    x, y, bias = _multipliable(x.T if trans_x else x, y.T if trans_y else y, bias)
    z = torch.addmm(bias, x.flatten(0, -2), y).reshape(*x.shape[:-1], len(bias))
    return activated(z, activation), z


def _linear_grad(x: Tensor, y: Tensor, z: Any, up: Tensor, trans_x: bool, trans_y: bool, activation: str) -> Any:
    rows, y, up = _multipliable(x.T if trans_x else x.flatten(0, -2), y, up.flatten(0, -2))
    dx, dy = up @ (y if trans_y else y.T), rows.T @ up
    dx = dx.T if trans_x else dx.reshape(x.shape)
    return (
        dx if activation == "none" else aten.gelu_backward(dx, z.to(dx.dtype), approximate="tanh"),
        dy.T if trans_y else dy,
        up.sum(0),
    )


def _param_grad_add(x: Tensor, up: Tensor, dweight: Any, dbias: Any, multi_precision: bool, _: bool) -> Any:
    x, up = ((wider(each) if multi_precision else each).flatten(0, -2) for each in (x, up))
    weight = x.T @ up if dweight is None else torch.addmm(dweight, x.T, up)
    return weight, up.sum(0) if dbias is None else dbias + up.sum(0)


COUNTERPARTS: Counterparts = {
    "fused_gemm_epilogue": _linear,
    "fused_gemm_epilogue_grad": _linear_grad,
    "fused_linear_param_grad_add": _param_grad_add,
}
