"""`paddle` and `paddle:DEVICE`: Paddle's own PHI kernels, reached from Python. Nothing is emulated."""

import warnings
from collections.abc import Mapping
from functools import partial
from typing import Any

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "No ccache found")
    import paddle
    from paddle.base import core

from ..plain import core_table, served
from ..protocol import Backend, Context
from ..prototype import Prototype
from .device import VERSION, PaddleDevice
from .empty_like import UNREACHABLE
from .refusals import translated
from .registry import registered_dtypes
from .tensors import from_paddle, to_paddle

# PHI's COO reshape is a view: the result takes its input's values. Declaring that lets the rest be judged.
_VIEWS = {"reshape_coo": {"out": "x"}, "reshape_coo_grad": {"dx": "dout"}}


def load(variant: str) -> Backend:
    device = PaddleDevice(variant or "cpu")
    # Left on, a kernel that the device lacks would run on the CPU, and pass.
    paddle.set_flags({"FLAGS_enable_api_kernel_fallback": False})
    # After heap corruption Paddle's handler hangs, which turns a crash into a timeout.
    paddle.disable_signal_handler()
    name = "paddle" if variant in ("", "cpu") else f"paddle:{variant}"
    backend = Backend(name, device=device, validates=True, versions={"paddle": VERSION})
    prepare, finish = translated(partial(_prepare, device)), translated(partial(from_paddle, device))

    def adapt(prototypes: Mapping[str, Prototype]) -> None:
        functions = {prototype.name: function for prototype, function in served(prototypes, core_table(__name__))}
        for kernel, dtypes in registered_dtypes(functions, device.kind).items():
            register = backend.kernel(kernel, dtypes, inplace=_VIEWS.get(kernel), prepare=prepare, finish=finish)
            register(translated(functions[kernel]))
        own = registered_dtypes(functions, device.kind, own=True)
        backend.borrowed = {(kernel, dtype) for kernel, dtype in backend.kernels if dtype not in own.get(kernel, ())}

    backend.adapter, backend.unjudged = adapt, list(registered_dtypes(UNREACHABLE, device.kind))
    return backend


def _prepare(device: PaddleDevice, ctx: Context, **arguments: Any) -> dict[str, Any]:
    device.select()
    core.set_num_threads(ctx.threads)
    return {name: to_paddle(value) for name, value in arguments.items()}
