"""A backend from PHI's registry, or from the kernels that a user's file adds to it."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from ..device import HOST, Device
from ..emulator.device import gpu
from ..errors import UsageError, suggestion
from ..names import Compiled, split_sanitizers
from ..native import backtrace
from ..native.cache import built
from ..native.compiler import demangled
from ..paddle import paddle
from ..paddle.device import VERSION
from ..paddle.registry import registry_names
from ..protocol import Backend
from ..prototype import Prototype
from ..scouting.native import watch
from . import operators
from .adapter import bindings, register, ways
from .device import PhiDevice
from .gpu import build
from .registry import Table, library_table, stock_table
from .sanitizers import Unguarded, require_instrumented, require_loaded
from .toolchain import kernel_command, paddle_folder


def load_stock(variant: str) -> Backend:
    variant, sanitizers = split_sanitizers(variant)
    require_loaded(sanitizers)
    require_instrumented(sanitizers)
    kind, table = variant.partition(":")[0] or "cpu", stock_table()
    device = PhiDevice(variant, exact="address" in sanitizers) if variant else HOST
    # No allocator of a device's aligns to less, and Ascend's kernels rely on that.
    backend = _backend(f"phi:{variant}", device, 512) if variant else _backend("phi", device)
    backend.adapter = partial(_adapt_stock, backend, table, kind)
    return backend


def _adapt_stock(backend: Backend, table: Table, kind: str, prototypes: Mapping[str, Prototype]) -> None:
    keys, wheel, differing = registry_names(kind), paddle_folder().resolve(), {}
    for prototype in prototypes.values():
        if backend.device is HOST:
            found = {dtype: {"": each} for dtype, each in bindings(table, prototype, HOST, keys).items()}
        else:
            found = ways(table, prototype, backend.device, keys)
        for dtype, each in found.items():
            # Only a plugin has kernels under its device's own name.
            own = {way: one for way, one in each.items() if kind not in keys or not one.registrations[0].is_in(wheel)}
            for way, binding in (own or dict([next(iter(each.items()))])).items():
                if binding.disagreement:
                    differing[prototype.name] = binding.disagreement
                else:
                    register(backend, binding, way)
            backend.borrowed.update([] if own else [(prototype.name, dtype)])
    backend.differing = differing
    if kind in keys:
        found = ((name, each) for name in table.names for each in table.find(name, [kind]).values())
        backend.unjudged = sorted(
            {name for name, each in found if name.removesuffix("_raw") not in prototypes and not each.is_in(wheel)}
        )
    elif backend.device is not HOST:
        backend.unjudged = sorted(
            name for name in table.names if name.removesuffix("_raw") not in prototypes and table.find(name, keys)
        )


def load_files(named: Compiled, specs: Sequence[Any] = ()) -> Backend:
    for path in (path for path in named.paths if not path.is_file()):
        raise UsageError(f"there is no backend file {path}")
    require_loaded(named.sanitizers)
    paths, title = [path.resolve() for path in named.paths], "+".join(map(str, named.paths))
    prebuilt, notes = paths[0].suffix == ".so", []
    if named.cuda:
        device = gpu(named.emulated)
        made = build(paths, device)
        library, notes = made.library, list(made.notes())
    else:
        device = Unguarded() if "address" in named.sanitizers else HOST
        library = paths[0] if prebuilt else built(kernel_command(paths[0], named.sanitizers, paths[1:]))
    stock_table()
    try:
        # Whoever built a library may have left its templates open to the wheel's copies. Sanitizers forbid the cure.
        table = library_table(library, own_symbols_first=prebuilt and not named.sanitizers)
    except UsageError as error:
        reason = demangled(str(error)).strip()
        advice = (
            f". Paddle {VERSION} does not export it: add the file that defines it, as in a.cc+b.cc, name its library "
            "in LDFLAGS, or install the Paddle that the file was written for"
        )
        raise UsageError(f"{title} cannot be loaded: {reason}{advice * ('undefined symbol' in reason)}") from None
    watch(library)
    # PHI's GPU allocator aligns to 256 bytes.
    backend = _backend("+".join(path.name for path in paths), device, 256 if named.cuda else 64)
    backend.adapter, backend.notes = partial(_adapt_file, backend, title, table, dict(named.renames)), notes
    backend.specs = tuple(specs)
    return backend


def _backend(name: str, device: Device, alignment: int = 64) -> Backend:
    # After heap corruption Paddle's handler hangs, which turns a crash into a timeout.
    paddle.disable_signal_handler()
    backtrace.install()
    backend = Backend(name, device=device, versions={"paddle": VERSION}, alignment=alignment)
    backend.refuses_like = "paddle" if device.name == HOST.name else None
    backend.survives_fork = device is HOST
    return backend


def _adapt_file(
    backend: Backend, path: str, table: Table, renames: Mapping[str, str], prototypes: Mapping[str, Prototype]
) -> None:
    wheel, keys = paddle_folder().resolve(), registry_names("gpu" if table.site else "cpu")
    for prototype in (each for each in prototypes.values() if table.names & {each.name, f"{each.name}_raw"}):
        for way, binding in (
            item for each in ways(table, prototype, backend.device, keys).values() for item in each.items()
        ):
            if binding.disagreement:
                raise UsageError(f"{path}: {prototype.name} has the wrong signature: {binding.disagreement}")
            for each in (each for each in binding.registrations if each.is_in(wheel)):
                raise UsageError(
                    f"{path}: {each.name} would run the code in Paddle's {each.file.name}, not this file's; "
                    "define the kernel in the file, and build it with -fvisibility=hidden -Wl,-Bsymbolic"
                )
            register(backend, binding, way)
    if table.operators:
        # As while Paddle runs one, so that arithmetic on tensors records no gradient.
        paddle.set_flags({"FLAGS_tensor_operants_mode": "phi"})
    unmapped = operators.register(backend, table, prototypes, renames)
    for name in () if backend.kernels else unmapped:
        raise UsageError(
            f"{path} has the operator {name}, which nothing specifies{suggestion(name, prototypes) or '.'} Map it "
            f"to a kernel with --backend {path}:{name}=KERNEL, or give its specification as {path}+FILE.py"
        )
    if not backend.kernels:
        raise UsageError(f"{path} {_why_empty(table, prototypes)}")
    bound = {name for name, _ in backend.kernels}
    backend.unjudged = sorted(name for name in table.names if name.removesuffix("_raw") not in bound)
    if unmapped:
        backend.notes.append(f"nothing specifies {', '.join(unmapped)}; map one to a kernel as {path}:NAME=KERNEL")


def _why_empty(table: Table, prototypes: Mapping[str, Prototype]) -> str:
    names = sorted(table.names)
    kind = "GPU" if table.site else "CPU"
    if not names:
        plain = ". For a file with no Paddle in it, see `phi-run new backend NAME --lang cu`" * bool(table.site)
        ending = f"PD_REGISTER_KERNEL(name, {kind}, ALL_LAYOUT, function, float)"
        return f"registers no kernel; a kernel's file ends in {ending}{plain}"
    if not (devices := table.backends()) & set(registry_names(kind.lower())):
        return f"registers kernels only for {', '.join(sorted(devices))}; judge those with --backend phi:DEVICE"
    if specified := [name for name in names if name in prototypes]:
        return f"registers {specified[0]} in none of its dtypes, which are {', '.join(prototypes[specified[0]].dtypes)}"
    return f"registers only {', '.join(names)}, which phi-run does not specify{suggestion(names[0], prototypes)}"
