"""A backend from PHI's registry, or from the kernels that a user's file adds to it."""

import re
import subprocess
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from shutil import which

from ..device import HOST, Device
from ..errors import Unavailable, UsageError, suggestion
from ..paddle import paddle
from ..paddle.device import VERSION, PaddleDevice
from ..paddle.registry import registry_names
from ..protocol import Backend
from ..prototype import Prototype
from .adapter import bindings, register
from .cache import built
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


def load_file(path: Path, sanitizers: Sequence[str]) -> Backend:
    if not path.is_file():
        raise UsageError(f"there is no backend file {path}")
    if path.suffix == ".cu":
        raise Unavailable(
            "a CUDA file needs nvcc, a GPU and a CUDA build of Paddle (paddlepaddle-gpu), and phi-run compiles only "
            "for the CPU. Build the file into Paddle or a plugin, and judge it there with --backend phi:gpu"
        )
    require_loaded(sanitizers)
    stock_table()
    prebuilt = path.suffix == ".so"
    library = path.resolve() if prebuilt else built(kernel_command(path.resolve(), sanitizers))
    try:
        # Whoever built a library may have left its templates open to the wheel's copies. Sanitizers forbid the cure.
        table = library_table(library, own_symbols_first=prebuilt and not sanitizers)
    except UsageError as error:
        raise UsageError(f"{path} cannot be loaded: {_demangled(str(error))}") from None
    backend = _backend(path.name, Unguarded() if "address" in sanitizers else HOST)
    backend.adapter = partial(_adapt_file, backend, path, table)
    return backend


def _backend(name: str, device: Device) -> Backend:
    # After heap corruption Paddle's handler hangs, which turns a crash into a timeout.
    paddle.disable_signal_handler()
    backend = Backend(name, device=device, versions={"paddle": VERSION}, alignment=64)
    backend.refuses_like = "paddle" if device.name == HOST.name else None
    return backend


def _adapt_file(backend: Backend, path: Path, table: Table, prototypes: Mapping[str, Prototype]) -> None:
    wheel = paddle_folder().resolve()
    for prototype in prototypes.values():
        if not table.names & {prototype.name, f"{prototype.name}_raw"}:
            continue
        for binding in bindings(table, prototype, backend.device, registry_names("cpu")).values():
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
    if not names:
        return "registers no kernel; a kernel's file ends in PD_REGISTER_KERNEL(name, CPU, ALL_LAYOUT, function, float)"
    if "CPU" not in (devices := table.backends()):
        return f"registers kernels only for {', '.join(sorted(devices))}; judge those with --backend phi:DEVICE"
    if specified := [name for name in names if name in prototypes]:
        return f"registers {specified[0]} in none of its dtypes, which are {', '.join(prototypes[specified[0]].dtypes)}"
    return f"registers only {', '.join(names)}, which phi-run does not specify{suggestion(names[0], prototypes)}"


def _demangled(message: str) -> str:
    if not re.search(r"\b_Z\w+", message) or not which("c++filt"):
        return message
    return subprocess.run(["c++filt"], input=message, capture_output=True, text=True).stdout
