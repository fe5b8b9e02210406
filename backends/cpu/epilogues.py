"""A bias and an activation in one pass."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from ..protocol import Context
from .jit import Loop, Values, share
from .lanes import Lanes, formula, where
from .mathematics import normal, sigmoid
from .threads import split
from .vectors import FAR_BYTES, LANES, draw, put, take

_ACTIVATIONS: dict[str, Callable[[Lanes], Lanes]] = {
    **dict.fromkeys(("gelu", "geglu"), lambda x: x * normal(x)[0]),
    "swiglu": lambda x: x * sigmoid(x),
    "relu": lambda x: where(x < 0, 0, x),
}


@cache
def _loop(method: str) -> Loop:
    activate, gated = formula(_ACTIVATIONS[method]), method.endswith("glu")

    def loop(task: int, tasks: int, out: Values, x: Values, bias: Values, rows: int, width: int, far: bool) -> None:
        for row in range(*share(task, tasks, rows)):
            source = x + row * width * (1 + gated)
            for at in range(0, width, LANES):
                left = width - at
                value = activate(draw(source, at, left) + take(bias, at, left) if bias else draw(source, at, left))
                if gated:
                    gate = draw(source, width + at, left)
                    value = value * (gate + take(bias, width + at, left) if bias else gate)
                put(out, row * width + at, left, value, far)

    return Loop(loop, method)


def fused_bias_act(ctx: Context, x: np.ndarray, bias: np.ndarray | None, act_method: str, **others: Any) -> Any:
    if others["quant_scale"] > 0 or others["dequant_scales"] is not None or others["shift"] is not None:
        return NotImplemented
    out = ctx.empty(ctx.shape("out"), x.dtype)
    sizes = out.size // out.shape[-1], out.shape[-1], out.nbytes >= FAR_BYTES
    _loop(act_method)[x.dtype](*split(ctx.threads, 2 * x.nbytes), out, x, bias, *sizes)
    return out
