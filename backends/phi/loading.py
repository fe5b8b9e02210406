"""A backend from PHI's registry, or from the kernels that a user's file adds to it."""

from collections.abc import Mapping
from functools import partial

from ..device import HOST, Device
from ..emulator.device import gpu
from ..errors import UsageError, suggestion
from ..names import Compiled
from ..native.cache import built
from ..native.compiler import demangled
from ..paddle import paddle
from ..paddle.device import VERSION, PaddleDevice
from ..paddle.registry import registry_names
from ..protocol import Backend
from ..prototype import Prototype
from .adapter import bindings, register
from .gpu import build
from .registry import Table, library_table, stock_table
from .sanitizers import Unguarded, require_loaded
from .toolchain import kernel_command, paddle_folder


def load_stock(variant: str) -> Backend:
    kind = variant.partition(":")[0] or "cpu"
    backend = _backend(f"phi:{variant}", PaddleDevice(variant)) if variant else _backend("phi", HOST)
    table = stock_table()

    def adapt(prototypes: Mapping[str, Prototype]) -> None:
        for prototype in prototypes.values():
            for binding in bindings(table, prototype, backend.device, registry_names(kind)).values():
                register(backend, binding)
        # Only a plugin has kernels under its device's own name.
        own = (name for name in sorted(table.names) if kind in registry_names(kind) and table.find(name, [kind]))
        backend.unjudged = [name for name in own if name.removesuffix("_raw") not in prototypes]

    backend.adapter = adapt
    return backend


def load_files(named: Compiled) -> Backend:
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
        raise UsageError(f"{title} cannot be loaded: {demangled(str(error))}") from None
    # PHI's GPU allocator aligns to 256 bytes.
    backend = _backend("+".join(path.name for path in paths), device, 256 if named.cuda else 64)
    backend.adapter, backend.notes = partial(_adapt_file, backend, title, table), notes
    return backend


def _backend(name: str, device: Device, alignment: int = 64) -> Backend:
    # After heap corruption Paddle's handler hangs, which turns a crash into a timeout.
    paddle.disable_signal_handler()
    backend = Backend(name, device=device, versions={"paddle": VERSION}, alignment=alignment)
    backend.refuses_like = "paddle" if device.name == HOST.name else None
    return backend


def _adapt_file(backend: Backend, path: str, table: Table, prototypes: Mapping[str, Prototype]) -> None:
    wheel = paddle_folder().resolve()
    for prototype in prototypes.values():
        if not table.names & {prototype.name, f"{prototype.name}_raw"}:
            continue
        for binding in bindings(
            table, prototype, backend.device, registry_names("gpu" if table.site else "cpu")
        ).values():
            for each in binding.registrations:
                if reason := each.disagreement(prototype):
                    raise UsageError(f"{path}: {each.name} has the wrong signature: {reason}")
                if each.file.resolve().is_relative_to(wheel):
                    raise UsageError(
                        f"{path}: {each.name} would run the code in Paddle's {each.file.name}, not this file's; "
                        "define the kernel in the file, and build it with -fvisibility=hidden -Wl,-Bsymbolic"
                    )
            register(backend, binding)
    if not backend.kernels:
        raise UsageError(f"{path} {_why_empty(table, prototypes)}")
    bound = {name for name, _ in backend.kernels}
    backend.unjudged = sorted(name for name in table.names if name.removesuffix("_raw") not in bound)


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
