"""`torch` and `torch:DEVICE`: the fastest idiomatic PyTorch for each kernel, and the device that they run on."""

import os
import warnings
from collections import ChainMap
from collections.abc import Callable, Iterable, Mapping
from functools import partial, wraps
from typing import Any

import numpy as np
import torch

from ..errors import Unsupported
from ..plain import as_kernel, core_table, modules_in, served, takes_context
from ..protocol import Backend, Context
from ..prototype import Prototype
from ..tensors import Layout
from . import addmm
from .counterparts import Staged
from .device import TorchDevice
from .dtypes import offered
from .functional import of_attention, of_rms_norm

__all__ = ["TorchDevice", "backend_of", "load"]


def load(variant: str) -> Backend:
    # Huge pages, as NumPy's arrays have. Without them most of a large call's time is page faults.
    os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
    device = TorchDevice(variant or "cpu")
    # Both come once per process, and would be attached to whichever case came first.
    warnings.filterwarnings("ignore", "Sparse (CSR tensor support is in beta|invariant checks are implicitly disabled)")
    name = "torch" if variant in ("", "cpu") else f"torch:{variant}"
    backend = Backend(name, device=device, versions={"torch": str(torch.__version__)})

    def register(prototypes: Mapping[str, Prototype]) -> None:
        table = core_table(__name__)
        tables = (getattr(module, "COUNTERPARTS", {}) for module in modules_in(__name__))
        for prototype, function in served(prototypes, ChainMap(table, *tables)):
            kernel = function if takes_context(function) else as_kernel(function, prototype, lambda x: x, _output)
            dense = all(each.layout is Layout.DENSE for each in prototype.inputs)
            hooks: dict[str, Any] = {"prepare": addmm.prepare} if function in (addmm.addmm, addmm.addmm_grad) else {}
            if isinstance(function, Staged):
                kernel, hooks = _staged(function, prototype)
            dtypes = device.storable(offered(prototype))
            backend.kernel(prototype.name, dtypes, strided=dense, **hooks)(_threaded(kernel))

    backend.adapter = register
    return backend


def backend_of(
    name: str,
    *,
    attention: Callable[..., torch.Tensor] | None = None,
    rms_norm: Callable[..., torch.Tensor] | None = None,
    device: str = "cpu",
    dtypes: Iterable[str] = ("float16", "bfloat16", "float32"),
    allow: Iterable[str] = (),
) -> Backend:
    """A backend of functions that are called as torch.nn.functional's scaled_dot_product_attention and rms_norm are.

    They are judged as flash_attn and rms_norm, and autograd gives the gradients. To decline a call, raise
    NotImplementedError.
    """
    backend, dtypes = (
        Backend(name, device=TorchDevice(device), versions={"torch": str(torch.__version__)}),
        [dtypes] if isinstance(dtypes, str) else list(dtypes),
    )
    for kernel, function, hooks in (
        *(of_attention(attention) if attention else ()),
        *(of_rms_norm(rms_norm) if rms_norm else ()),
    ):
        hooks |= {"prepare": _threaded(hooks["prepare"])} if "prepare" in hooks else {}
        backend.kernel(kernel, dtypes, allow=allow, **hooks)(_threaded(function))
    return backend


def _staged(function: Staged, prototype: Prototype) -> tuple[Callable[..., Any], dict[str, Any]]:
    def prepare(ctx: Context, **arguments: Any) -> dict[str, Any]:
        work = function.stage(*(arguments[name] for name in (*prototype.input_names, *prototype.attrs)))
        return {"work": partial(as_kernel(lambda *_: work(), prototype, lambda x: x, _output), **arguments)}

    inplace = {each.name: each.updates for each in prototype.outputs if each.updates and function.consumes}
    return lambda ctx, work: work(ctx), {"prepare": _threaded(prepare), "inplace": inplace}


def _output(ctx: Context, result: torch.Tensor, dtype: np.dtype, others: list[torch.Tensor]) -> torch.Tensor:
    owned = all(result.untyped_storage().data_ptr() != each.untyped_storage().data_ptr() for each in others)
    if owned and result.is_contiguous() and result.dtype == getattr(torch, dtype.name):
        return result
    return ctx.empty(tuple(result.shape), dtype).copy_(result)


def _threaded(function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def kernel(ctx: Context, **arguments: Any) -> Any:
        # Asked on every call: any other user of OpenMP in the process, such as Numba, can change the count.
        if torch.get_num_threads() != ctx.threads:
            torch.set_num_threads(ctx.threads)
        try:
            return function(ctx, **arguments)
        except NotImplementedError as error:
            raise Unsupported(str(error).partition("\n")[0]) from None

    return kernel
