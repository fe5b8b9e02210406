"""One kernel, called in this process with the shape check and no probes."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np

from ..backends.device import HOST
from ..backends.discovery import load_backend
from ..backends.dtypes import DTYPES, NAMES, PACKED, dtype_name
from ..backends.errors import InvalidArgument, Unsupported, UsageError, unknown
from ..backends.packing import pack, packing
from ..backends.protocol import Backend, Context
from ..backends.prototype import DtypeRule, Input
from ..backends.tensors import Coo, Csr, Layout, arrays_of, map_arrays
from ..conformance.execute.loading import check_backend, specs_for
from ..conformance.execute.returned import is_index
from ..conformance.execute.subject import invoke, known_shapes
from ..conformance.spec.catalogue import Catalogue
from ..conformance.spec.definition import Definition
from .workers.process import cores

_named = cache(load_backend)


@lru_cache(maxsize=32)
def _checked(backend: Backend, registered: int) -> Catalogue:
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

    A kernel with neither inputs nor a dtype attribute, such as arange, takes `dtype` all the same.

    Raises InvalidArgument for arguments that break the kernel's rules, and Unsupported if the backend lacks the kernel
    in their dtype.
    """
    loaded = backend if isinstance(backend, Backend) else _named(str(backend))
    specs = _checked(loaded, len(loaded.kernels))
    if kernel not in specs:
        raise UsageError(unknown("kernel", kernel, specs))
    spec, signature, device = specs[kernel], specs[kernel].signature, loaded.device
    named = None if signature.inputs or signature.chooser else dtype_name(arguments.pop("dtype", "float32"))
    values = _completed(spec, arguments)
    dtype = DTYPES[named] if named else _dtype(spec, values)
    values |= {signature.chooser: dtype.name} if signature.chooser else {}
    registered = loaded.kernels.get((kernel, NAMES.get(dtype, "")))
    if registered is None:
        raise Unsupported(f"{loaded.name} has no {kernel} for {dtype}")
    try:
        shapes = spec.validate(values)
    except InvalidArgument:
        if not loaded.validates:
            raise
        shapes = dict.fromkeys(signature.output_names)
    for each in signature.inputs:
        # The caller's array is not the kernel's to update, whatever an optimizer may do elsewhere.
        updated = any(output.updates == each.name for output in signature.outputs)
        strided = registered.strided if each.strided is None else each.strided
        order = None if strided and device is HOST else "C"
        copy = updated or None
        values[each.name] = map_arrays(
            lambda a, o=order, c=copy: loaded.upload(pack(a) if a.dtype in PACKED else np.array(a, order=o, copy=c)),
            values[each.name],
        )
    wanted = signature.wanted([outputs] if isinstance(outputs, str) else outputs)
    asked = [
        each.name for each in signature.outputs if each.name in shapes and (each.name in wanted or not each.optional)
    ]
    dtypes = {each.name: spec.dtype_of(each, dtype, values) for each in signature.outputs}
    ctx = Context(known_shapes(signature, shapes), asked, packing(loaded.empty), threads or cores(), dtypes, dtype.name)
    returned = invoke(registered, ctx, signature.handed(values), device)
    if device is HOST:
        return returned
    if len(signature.outputs) == 1:
        return map_arrays(device.download, returned)
    return tuple(map_arrays(device.download, output) for output in returned)


def _completed(spec: Definition, arguments: dict[str, Any]) -> dict[str, Any]:
    signature = spec.signature
    names = [*signature.input_names, *signature.attrs]
    for name in (name for name in arguments if name not in names):
        raise TypeError(unknown(f"argument of {spec.name}", name, names))
    for name in (name for name, attr in signature.attrs.items() if attr.required and name not in arguments):
        raise InvalidArgument(f"{spec.name} needs the attribute {name}")
    attrs = {name: signature.attribute(name, value) for name, value in arguments.items() if name in signature.attrs}
    return (
        {each.name: _tensor(each, arguments.get(each.name)) for each in signature.inputs} | signature.defaults | attrs
    )


def _tensor(each: Input, given: Any) -> Any:
    kind = {Layout.DENSE: np.ndarray, Layout.COO: Coo, Layout.CSR: Csr}[each.layout]
    if given is None or isinstance(given, kind) or (kind is np.ndarray and not isinstance(given, Coo | Csr)):
        if given is None or each.listed:
            return given if given is None else list(map(np.asarray, given))
        return np.asarray(given) if kind is np.ndarray else map_arrays(np.asarray, given)
    raise InvalidArgument(f"{each.name} must be a {kind.__name__}, not a {type(given).__name__}")


def _dtype(spec: Definition, values: dict[str, Any]) -> np.dtype:
    """The kernel's dtype, which all the inputs must agree with."""
    found = [
        (each, array.dtype)
        for each in spec.signature.inputs
        for part, array in arrays_of(values[each.name]).items()
        if not is_index(part)
    ]
    rules = DtypeRule.KERNEL, DtypeRule.DERIVED
    dtype = next((own for rule in rules for each, own in found if each.dtype == rule), None)
    if chooser := spec.signature.chooser:
        return DTYPES[values[chooser] or ("float32" if dtype is None else dtype.name)]
    if dtype is None and found and found[0][0].dtype == DtypeRule.REAL:
        # As in real_grad, whose only input is real.
        kinds = (DTYPES[name] for name in spec.signature.dtypes)
        dtype = next((kind for kind in kinds if spec.dtype_of(found[0][0], kind, values) == found[0][1]), None)
    if dtype is None:
        raise InvalidArgument(f"{spec.name} needs the inputs {', '.join(spec.signature.input_names)}")
    for each, own in found:
        right = spec.dtype_of(each, dtype, values)
        others = ("int32", *["bool"] * getattr(spec.domains.get(each.name), "masks", False))
        if own != right and not (spec.holds_indices(each, values) and own.name in others):
            raise InvalidArgument(f"{each.name} is {own}, but beside {dtype} inputs it must be {right}")
    return dtype
