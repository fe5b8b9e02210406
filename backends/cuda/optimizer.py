"""AdamW in one pass, and the unscaling of gradients. The host reads no value, so neither waits for the device."""

from typing import Any

import numpy as np

from ..protocol import Context
from .arithmetic import divide, maximum
from .copies import clear
from .formulas import sqrt, where
from .launch import Launcher
from .operands import view
from .templates import pointwise, summed

_TENSORS = ("param_out", "moment1_out", "moment2_out", "moment2_max_out", "master_param_outs")


def _adamw(param: Any, grad: Any, first: Any, second: Any, peak: Any, weight: Any, *rest: Any) -> Any:
    rate, power1, power2, skip, beta1, beta2, rest1, rest2, epsilon, ratio, coeff, decays, amsgrad = rest
    mean, square = beta1 * first + rest1 * grad, beta2 * second + rest2 * (grad * grad)
    top = where(amsgrad != 0, maximum(square, peak), square)
    rate, correction = rate * ratio, sqrt(1 - power2)
    moved = where(decays != 0, weight - rate * coeff * weight, weight)
    moved = moved - rate * correction / (1 - power1) * (mean / (sqrt(top) + epsilon * correction))
    changes = ((param, moved), (first, mean), (second, square), (peak, top), (weight, moved))
    return tuple(where(skip, old, new) for old, new in changes)


def _powers(power1: Any, power2: Any, skip: Any, beta1: Any, beta2: Any) -> Any:
    return where(skip, power1, power1 * beta1), where(skip, power2, power2 * beta2)


def adamw(gpu: Launcher, ctx: Context, param: Any, grad: Any, moment1: Any, moment2: Any, **others: Any) -> Any:
    def output(name: str) -> Any:
        return ctx.empty(ctx.shape(name), ctx.dtype(name)) if ctx.wants(name) else None

    outputs, powers = list(map(output, _TENSORS)), [output(f"beta{n}_pow_out") for n in (1, 2)]
    others["skip_update"] = others["skip_update"] or gpu.constant((False,), np.bool_)
    single = [view(others[name], ()) for name in ("learning_rate", "beta1_pow", "beta2_pow", "skip_update")]
    peak = others["moment2_max"] if others["amsgrad"] else moment2
    inputs = [param, grad, moment1, moment2, peak, others["master_param"] if others["multi_precision"] else param]
    betas = others["beta1"], others["beta2"]
    numbers = (
        *betas,
        1 - betas[0],
        1 - betas[1],
        *(others[name] for name in ("epsilon", "lr_ratio", "coeff", "with_decay", "amsgrad")),
    )
    pointwise(gpu, _adamw, param.shape, outputs, [*inputs, *single], *numbers)
    pointwise(gpu, _powers, (1,), powers, single[1:], *((1, 1) if others["use_global_beta_pow"] else betas))
    return *outputs[:4], *powers, outputs[4]


def _wild(x: Any, earlier: Any) -> Any:
    return (x - x != 0) | earlier


def check_finite_and_unscale(gpu: Launcher, ctx: Context, xs: list[Any], scale: Any) -> Any:
    outs = [ctx.empty(x.shape, x.dtype) for x in xs] if ctx.wants("outs") else None
    for x, out in zip(xs, outs or (), strict=False):
        pointwise(gpu, divide, x.shape, [out], [x, view(scale, ())])
    if not ctx.wants("found_infinite"):
        return outs, None
    found, earlier, filled = ctx.empty((1,), np.bool_), gpu.constant((False,), np.bool_), [x for x in xs if x.size]
    clear(gpu, found)
    for at, x in enumerate(filled, 1):
        flag = found if at == len(filled) else gpu.scratch((1,), np.bool_)
        summed(gpu, _wild, x.shape, range(len(x.shape)), flag, [x, view(earlier, ())])
        earlier = flag
    return outs, found


KERNELS = {"adamw": adamw, "check_finite_and_unscale": check_finite_and_unscale}
