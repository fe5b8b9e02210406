"""One kernel, called in this process with the shape check and no probes."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from ..backends.device import HOST
from ..backends.discovery import load_backend
from ..backends.dtypes import NAMES
from ..backends.errors import InvalidArgument, Unsupported, UsageError, unknown
from ..backends.protocol import Backend, Context, Kernel
from ..backends.tensors import Coo, Csr, Layout, map_arrays
from ..conformance.execute.loading import check_backend, specs_for
from ..conformance.execute.subject import invoke
from ..conformance.kernels import SPECS
from ..conformance.spec.definition import Spec
from .workers.process import cores

_TYPES = {Layout.DENSE: np.ndarray, Layout.COO: Coo, Layout.CSR: Csr}
_CORES = cores()
_PLAIN = frozenset((int, float, bool, str, type(None)))
# Sparse arrays up to this size have their indices compared with checked ones, which is quicker than checking again.
_COMPARED_BYTES = 4 << 10
_REMEMBERED_CALLS = 256

#: Calls that passed the checks, by all that the checks saw. Checking costs more than a small kernel does.
_passed: dict[tuple[Any, ...], tuple[Kernel, Context, dict[str, Any]]] = {}

_named = lru_cache(maxsize=None)(load_backend)


@lru_cache(maxsize=32)
def _checked(backend: Backend, registered: int) -> dict[str, Spec]:
    """`registered` makes a backend that has gained a kernel be checked again."""
    specs = specs_for(backend)
    check_backend(backend, specs)
    return specs


def call(
    kernel: str,
    /,
    backend: str | Backend = "cpu",
    outputs: Sequence[str] | None = None,
    threads: int | None = None,
    **arguments: Any,
) -> Any:
    """Run `kernel` on host tensors, and return on the host what it returns. `outputs` defaults to all.

    Raises InvalidArgument for arguments that break the kernel's rules, and Unsupported if the backend lacks the kernel
    in their dtype.
    """
    outline = _outline(arguments)
    outputs = outputs if outputs is None else (outputs,) if isinstance(outputs, str) else tuple(outputs)
    key = (kernel, backend, outputs, threads, outline)
    if known := _passed.get(key):
        registered, ctx, filled = known
        return invoke(registered, ctx, arguments | filled, HOST)

    given = dict(arguments)
    loaded = backend if isinstance(backend, Backend) else _named(str(backend))
    specs = _checked(loaded, len(loaded.kernels))
    spec = specs.get(kernel)
    if spec is None:
        raise UsageError(unknown("kernel", kernel, specs))
    signature = spec.signature
    dtype, contiguous = _complete(spec, arguments)
    registered = loaded.kernels.get((kernel, NAMES.get(dtype, "")))
    if registered is None:
        raise Unsupported(f"{loaded.name} has no {kernel} for {dtype}")
    try:
        shapes: Any = spec.validate(arguments)
    except InvalidArgument:
        if not loaded.validates:
            raise
        shapes = dict.fromkeys(signature.output_names)
    device = loaded.device
    if device is not HOST or not (contiguous or registered.strided):
        for name in signature.input_names:
            arguments[name] = map_arrays(lambda array: device.upload(np.asarray(array, order="C")), arguments[name])
    wanted = signature.wanted(outputs)
    ctx = Context(shapes, wanted, np.empty if device is HOST else device.empty, threads or _CORES)
    # Another's specification may check values too, which an outline leaves out.
    if outline and device is HOST and spec is SPECS.get(kernel):
        _remember(key, registered, ctx, spec, given, arguments)
    returned = invoke(registered, ctx, arguments, device)
    if device is HOST:
        return returned
    if len(signature.outputs) == 1:
        return map_arrays(device.download, returned)
    return tuple(map_arrays(device.download, output) for output in returned)


def _outline(arguments: dict[str, Any]) -> tuple[Any, ...] | None:
    """Everything about the arguments but their tensors' values, or None where that is not quick to tell."""
    parts = []
    for name, value in arguments.items():
        kind = type(value)
        if kind is np.ndarray:
            parts.append((name, value.shape, value.strides, value.dtype))
        elif kind is Coo or kind is Csr:
            parts.append((name, kind, value.shape))
            for array in (value.values, value.indices) if kind is Coo else (value.values, value.crows, value.cols):
                if type(array) is not np.ndarray or array.nbytes > _COMPARED_BYTES:
                    return None
                parts.append((array.shape, array.strides, array.dtype))
            parts.append(value.indices.tobytes() if kind is Coo else value.crows.tobytes() + value.cols.tobytes())
        elif kind in _PLAIN or ((kind is list or kind is tuple) and all(type(item) is int for item in value)):
            parts.append((name, repr(value)))
        else:
            return None
    return tuple(parts)


def _remember(
    key: tuple[Any, ...], kernel: Kernel, ctx: Context, spec: Spec, given: dict[str, Any], arguments: dict[str, Any]
) -> None:
    """Keep a checked call with its attributes and absent inputs, unless a tensor had to be converted."""
    tensors = {name for name in spec.signature.input_names if arguments[name] is not None}
    if all(arguments[name] is given[name] for name in tensors):
        if len(_passed) >= _REMEMBERED_CALLS:
            _passed.clear()
        _passed[key] = kernel, ctx, {name: value for name, value in arguments.items() if name not in tensors}


def _complete(spec: Spec, arguments: dict[str, Any]) -> tuple[Any, bool]:
    """Fill in the defaults. Returns the tensors' one dtype, and whether all dense ones are contiguous."""
    signature = spec.signature
    dtype, contiguous = None, True
    for each in signature.inputs:
        tensor = arguments.setdefault(each.name, None)
        if tensor is None:
            continue
        kind = _TYPES[each.layout]
        if type(tensor) is not kind:
            if kind is not np.ndarray or isinstance(tensor, Coo | Csr):
                raise InvalidArgument(f"{each.name} must be a {kind.__name__}, not a {type(tensor).__name__}")
            tensor = arguments[each.name] = np.asarray(tensor)
        if kind is np.ndarray:
            contiguous = contiguous and tensor.flags.c_contiguous
        else:
            arguments[each.name] = tensor = _contiguous(tensor)
        if dtype is None:
            dtype = tensor.dtype
        elif tensor.dtype != dtype:
            raise InvalidArgument(f"{each.name} is {tensor.dtype}, but the inputs before it are {dtype}")
    for name, default in signature.defaults.items():
        if name in arguments:
            arguments[name] = signature.attribute(name, arguments[name])
        elif default is None:
            raise InvalidArgument(f"{spec.name} needs the attribute {name}")
        else:
            arguments[name] = default
    if len(arguments) > len(signature.inputs) + len(signature.attrs):
        names = [*signature.input_names, *signature.attrs]
        raise TypeError(
            unknown(f"argument of {spec.name}", next(name for name in arguments if name not in names), names)
        )
    if dtype is None:
        raise InvalidArgument(f"{spec.name} needs the inputs {', '.join(signature.input_names)}")
    return dtype, contiguous


def _contiguous(tensor: Any) -> Any:
    arrays = (tensor.indices, tensor.values) if type(tensor) is Coo else (tensor.crows, tensor.cols, tensor.values)
    for array in arrays:
        if type(array) is not np.ndarray or not array.flags.c_contiguous:
            return map_arrays(lambda array: np.asarray(array, order="C"), tensor)
    return tensor
