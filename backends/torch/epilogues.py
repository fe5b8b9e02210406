"""What follows a matrix product in one pass: a bias, an activation, quantisation, dropout and a residual."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from .counterparts import Counterparts, aten

_WORKING = {"bf16": torch.bfloat16, "fp16": torch.float16, "fp32": torch.float32}
_ACTIVATIONS = {"gelu": functional.gelu, "geglu": functional.gelu, "swiglu": functional.silu, "relu": torch.relu}


def quantized(x: Tensor, scale: float, _: int, most: float, least: float) -> Tensor:
    if scale <= 0:
        return x
    x = x.float() * (most * scale)
    return (x.round() if most == 127 else x).clamp(least, most)


def _bias_act(
    x: Tensor, bias: Any, scales: Any, shift: Any, smooth: Any, method: str, dtype: str, *rest: Any
) -> Tensor:
    """Each step rounds, as in PHI's kernel."""
    z = x if scales is None else (x * scales).to(_WORKING[dtype])
    z, act = z if bias is None else z + bias, _ACTIVATIONS[method]
    out = act(z.chunk(2, -1)[0]).mul_(z.chunk(2, -1)[1]) if method.endswith("glu") else act(z)
    return quantized(out if shift is None else (out + shift) * smooth, *rest)


def _dropout_add(x: Tensor, y: Tensor, seeds: Any, p: float, is_test: bool, mode: str, seed: int, fixed: bool) -> Any:
    chosen = seed * fixed if seeds is None else int(seeds.item())
    state = torch.tensor([chosen, 0], device=x.device) if chosen else torch.randint(1 << 31, (2,), device=x.device)
    return _dropout_add_grad(state, x, p, is_test, mode, fixed)[0] + y, state


def _dropout_add_grad(state: Tensor, up: Tensor, p: float, is_test: bool, mode: str, _: bool) -> tuple[Tensor, Tensor]:
    upscale = mode == "upscale_in_train"
    if is_test:
        return up if upscale else up * (1 - p), up
    generator = torch.Generator(up.device).manual_seed(int(state.sum()))
    mask = torch.rand(up.shape, generator=generator, device=up.device) >= p
    return aten.native_dropout_backward(up, mask, 1 / (1 - p) if upscale and p < 1 else 1.0), up


COUNTERPARTS: Counterparts = {
    "fused_bias_act": _bias_act,
    "fused_dropout_add": _dropout_add,
    "fused_dropout_add_grad": _dropout_add_grad,
}
