"""A bias and an activation in one pass."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from ..protocol import Context
from .jit import Loop, Values, inline, share
from .lanes import Lanes, formula, where
from .mathematics import gelu, sigmoid
from .threads import split
from .vectors import FAR_BYTES, FOUR, LANES, draw, draw_four, put, put_four, take, take_four

#: Of the first half of a row and the second, or of the whole row twice.
_ACTIVATIONS: dict[str, Callable[[Lanes, Lanes], Lanes]] = {
    "gelu": lambda x, _: gelu(x),
    "geglu": lambda x, gate: gelu(x) * gate,
    "swiglu": lambda x, gate: x * sigmoid(x) * gate,
    "relu": lambda x, _: where(x < 0, 0, x),
}


@inline
def _biased(x: Values, bias: Values, at: int, left: int) -> Any:
    return draw(x, at, left) + take(bias, at, left) if bias else draw(x, at, left)


@inline
def _four_biased(x: Values, bias: Values, at: int) -> Any:
    return draw_four(x, at) + take_four(bias, at) if bias else draw_four(x, at)


@cache
def _loop(method: str) -> Loop:
    activate, gated = formula(_ACTIVATIONS[method]), method.endswith("glu")

    def loop(task: int, tasks: int, out: Values, x: Values, bias: Values, rows: int, width: int, far: bool) -> None:
        gap, whole = width if gated else 0, width - width % FOUR
        for row in range(*share(task, tasks, rows)):
            source, target = x + row * (width + gap), out + row * width
            for at in range(0, whole, FOUR):
                four = _four_biased(source, bias, at)
                four = activate(four, _four_biased(source, bias, gap + at) if gated else four)
                put_four(target, at, four, far)
            for at in range(whole, width, LANES):
                one = _biased(source, bias, at, width - at)
                one = activate(one, _biased(source, bias, gap + at, width - at) if gated else one)
                put(target, at, width - at, one, far)

    return Loop(loop, method)


def fused_bias_act(ctx: Context, x: np.ndarray, bias: np.ndarray | None, act_method: str, **others: Any) -> Any:
    if others["quant_scale"] > 0 or others["dequant_scales"] is not None or others["shift"] is not None:
        return NotImplemented
    out = ctx.empty(ctx.shape("out"), x.dtype)
    sizes = out.size // out.shape[-1], out.shape[-1], out.nbytes >= FAR_BYTES
    _loop(act_method)[x.dtype](*split(ctx.threads, 2 * x.nbytes), out, x, bias, *sizes)
    return out
