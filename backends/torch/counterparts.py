"""The kernels that PyTorch has itself, a line each. Each takes the kernel's arguments in order."""

import warnings
from collections.abc import Callable
from math import prod
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from ..errors import Unsupported
from ..plain import on_values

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


def _form(approximate: bool) -> str:
    return "tanh" if approximate else "none"


def _layer_norm(x: Tensor, scale: Any, bias: Any, epsilon: float, axis: int) -> tuple[Tensor, ...]:
    """PyTorch returns 1/√(variance + epsilon), from which a small variance cannot be had."""
    rows = x.reshape(*x.shape[:axis], prod(x.shape[axis:]))
    with warnings.catch_warnings(action="ignore"):  # It warns of rows of no elements.
        variance, mean = torch.var_mean(rows.to(torch.promote_types(x.dtype, torch.float32)), -1, correction=0)
    return functional.layer_norm(rows, rows.shape[-1:], scale, bias, epsilon).reshape(x.shape), mean, variance


def _layer_norm_grad(
    x: Tensor, scale: Any, bias: Any, mean: Tensor, variance: Tensor, up: Tensor, epsilon: float, axis: int
) -> Any:
    shape, wanted = (mean.numel(), prod(x.shape[axis:])), [True, scale is not None, bias is not None]
    # With statistics of float32, the parameters must be float32 too.
    scale, bias = (each if each is None else each.to(mean.dtype) for each in (scale, bias))
    scale = torch.ones(shape[1:], dtype=mean.dtype, device=x.device) if scale is None else scale
    statistics = mean.reshape(-1, 1).contiguous(), torch.rsqrt(variance.reshape(-1, 1) + epsilon)
    dx, *others = aten.native_layer_norm_backward(
        up.reshape(shape), x.reshape(shape), shape[1:], *statistics, scale, bias, wanted
    )
    return dx.reshape(x.shape), *others


def _embedding(ids: Tensor, weight: Tensor, padding: int) -> Tensor:
    """PyTorch expects the padding row to hold zeros, where PHI writes them."""
    if padding == -1:
        return functional.embedding(ids, weight)
    return functional.embedding(ids.where(ids != padding, len(weight)), functional.pad(weight, (0, 0, 0, 1)))


def _pool2d(
    x: Tensor, size: Any, strides: Any, pads: Any, ceil: bool, exclusive: bool, layout: str, kind: str, *modes: Any
) -> Tensor:
    whole, adaptive, algorithm = modes
    x, pads = x.permute(0, 3, 1, 2) if layout == "NHWC" else x, [0, 0] if algorithm == "VALID" else pads
    if 0 in x.shape[1:]:
        raise Unsupported("PyTorch pools no tensor without channels")
    if whole or adaptive:
        out = (functional.adaptive_max_pool2d if kind == "max" else functional.adaptive_avg_pool2d)(
            x, 1 if whole else size
        )
    elif algorithm == "SAME" or len(pads) > 2 or any(2 * pad > extent for pad, extent in zip(pads, size, strict=True)):
        raise Unsupported("PyTorch pads both sides alike, by at most half a window")
    elif ceil and any(
        (n + 2 * p - k + s - 1) // s * s >= n + p for n, k, s, p in zip(x.shape[2:], size, strides, pads, strict=True)
    ):
        raise Unsupported("PyTorch makes no window that starts past the input")
    elif kind == "max":
        out = functional.max_pool2d(x, size, strides, pads, ceil_mode=ceil)
    else:
        out = functional.avg_pool2d(x, size, strides, pads, ceil, count_include_pad=not exclusive)
    return out.permute(0, 2, 3, 1) if layout == "NHWC" else out


def _adamw(*arguments: Any) -> tuple[Any, ...]:
    """The steps of torch.optim.AdamW, which itself takes a count of steps where PHI takes the powers."""
    param, grad, rate, first, second, peak, power1, power2, master, skip = arguments[:10]
    beta1, beta2, epsilon, ratio, coeff, decay, _, _, mixed, shared, amsgrad = arguments[10:]
    if skip is not None and skip.item():
        return param, first, second, peak, power1, power2, master
    weights, grad, lr = (master if mixed else param).to(first.dtype), grad.to(first.dtype), rate.item() * ratio
    first, second = first.lerp(grad, 1 - beta1), (second * beta2).addcmul(grad, grad, value=1 - beta2)
    peak = torch.maximum(peak, second) if amsgrad else second
    deviation = peak.sqrt() / (1 - power2.item()) ** 0.5 + epsilon
    weights = (weights * (1 - lr * coeff * decay)).addcdiv(first, deviation, value=-lr / (1 - power1.item()))
    return weights, first, second, peak, *((power1, power2) if shared else (power1 * beta1, power2 * beta2)), weights


def _dropout(x: Tensor, seeds: Any, p: float, is_test: bool, mode: str, seed: int, fix_seed: bool) -> tuple[Any, ...]:
    if is_test:
        return _dropout_grad(x, x, p, is_test, mode), None
    chosen = seed * fix_seed if seeds is None else int(seeds.item())
    with torch.random.fork_rng([] if x.is_cpu else [x.device], enabled=bool(chosen), device_type=x.device.type):
        if chosen:
            torch.manual_seed(chosen)
        out, mask = torch.native_dropout(x.contiguous(), p, True)
    return out if mode == "upscale_in_train" else x * mask, mask


def _dropout_grad(mask: Tensor, up: Tensor, p: float, is_test: bool, mode: str) -> Tensor:
    upscale = mode == "upscale_in_train"
    if is_test:
        return up if upscale else up * (1 - p)
    return aten.native_dropout_backward(up, mask.bool(), 1 / (1 - p) if upscale and p < 1 else 1.0)


COUNTERPARTS: dict[str, Callable[..., Any]] = {
    "adamw": _adamw,
    "concat": lambda x, axis: torch.cat(x, int(axis)),
    "concat_grad": lambda x, up, axis: up.split([each.shape[int(axis)] for each in x], int(axis)),
    "dropout": _dropout,
    "dropout_grad": _dropout_grad,
    "embedding": _embedding,
    "embedding_grad": lambda ids, weight, up, padding: aten.embedding_dense_backward(
        up, ids, len(weight), padding, False
    ),
    "gelu": lambda x, approximate: functional.gelu(x, approximate=_form(approximate)),
    "gelu_grad": lambda x, up, approximate: aten.gelu_backward(up, x, approximate=_form(approximate)),
    "layer_norm": _layer_norm,
    "layer_norm_grad": _layer_norm_grad,
    "maximum": torch.maximum,
    "maximum_grad": lambda x, y, up: vjp(torch.maximum, up, x, y),
    "pool2d": _pool2d,
    "pool2d_grad": lambda x, out, up, *attrs: vjp(lambda x: _pool2d(x, *attrs), up, x)[0],
    "relu": torch.relu,
    "relu_grad": lambda out, up: aten.threshold_backward(up, out, 0),
    "softmax": torch.softmax,
    "softmax_grad": lambda out, up, axis: aten._softmax_backward_data(up, out, axis, out.dtype),
    "tanh": torch.tanh,
    "tanh_grad": lambda out, up: aten.tanh_backward(up, out),
    "tanh_double_grad": widened(lambda out, up, ddx: vjp(COUNTERPARTS["tanh_grad"], ddx, out, up)),
}
COUNTERPARTS |= {"relu_sparse": on_values(torch.relu), "relu_sparse_grad": on_values(COUNTERPARTS["relu_grad"], 2)}
