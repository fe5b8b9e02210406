"""`paddle` and `paddle:DEVICE`: Paddle's own PHI kernels, reached from Python. Nothing is emulated."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "No ccache found")
    import paddle
    from paddle.base import core

from ..protocol import Backend, Context
from . import add, addmm, empty_like, mv, reshape
from .device import VERSION, PaddleDevice
from .refusals import translated
from .registry import registered_dtypes
from .tensors import from_paddle, to_paddle

_KERNELS: dict[str, Callable[..., Any]] = {
    "add": add.add,
    "add_grad": add.add_grad,
    "add_double_grad": add.add_double_grad,
    "add_triple_grad": add.add_triple_grad,
    "mv": mv.mv,
    "mv_grad": mv.mv_grad,
    **{
        name.format(layout): function
        for name, function in {
            "addmm_{}_dense": addmm.addmm,
            "addmm_{}_dense_grad": addmm.addmm_grad,
            "reshape_{}": reshape.reshape,
            "reshape_{}_grad": reshape.reshape_grad,
            "empty_like_{}": empty_like.empty_like,
        }.items()
        for layout in ("coo", "csr")
    },
}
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
    for kernel, dtypes in registered_dtypes(_KERNELS, device.kind).items():
        register = backend.kernel(kernel, dtypes, inplace=_VIEWS.get(kernel), prepare=prepare, finish=finish)
        register(translated(_KERNELS[kernel]))
    return backend


def _prepare(device: PaddleDevice, ctx: Context, **arguments: Any) -> dict[str, Any]:
    device.select()
    core.set_num_threads(ctx.threads)
    return {name: to_paddle(value) for name, value in arguments.items()}
