"""Which function serves which kernel, on which executor."""

from collections.abc import Mapping
from importlib.metadata import PackageNotFoundError, version

from ..errors import Unavailable
from ..plain import core_table, served
from ..protocol import Backend
from ..prototype import Prototype
from .arguments import PACK_BYTES
from .device import CudaDevice
from .launch import SIMULATOR_TUNING, card_tuning
from .packs import cuda
from .program import Programs


def build(name: str, device: CudaDevice) -> Backend:
    return register(name, _programs(device))


def _programs(device: CudaDevice) -> Programs:
    if device.simulated:
        from .execute_simulated import SimulatedExecutor

        return Programs(device, SIMULATOR_TUNING, SimulatedExecutor())
    from .execute_compiled import CompiledExecutor

    card = cuda.get_current_device()
    if tuple(card.compute_capability) < (8, 0):
        raise Unavailable(f"its kernels need sm_80 or later, which {device.name} is not; try --backend cuda:sim")
    return Programs(device, card_tuning(card.MULTIPROCESSOR_COUNT), CompiledExecutor(device))


def register(name: str, programs: Programs) -> Backend:
    backend = Backend(name, device=programs.device, versions=_versions(), alignment=PACK_BYTES)

    def adapt(prototypes: Mapping[str, Prototype]) -> None:
        for prototype, function in served(prototypes, core_table(__package__ or "")):
            optional = prototype.output_names if prototype.outputs[1:] else ()
            backend.kernel(prototype.name, prototype.dtypes)(programs.kernel(function, optional))

    backend.adapter = adapt
    return backend


def _versions() -> dict[str, str]:
    versions = {}
    for package in ("numba", "numba-cuda"):
        try:
            versions[package] = version(package)
        except PackageNotFoundError:
            continue
    return versions
