"""Which function serves which kernel, on which executor."""

from collections.abc import Mapping
from importlib.metadata import PackageNotFoundError, version

from ..dtypes import HALF, REAL
from ..errors import Unavailable
from ..plain import core_table, served
from ..protocol import Backend
from ..prototype import Prototype
from . import activation, arithmetic, dropout, embedding, norm, optimizer, softmax, sums
from .arguments import PACK_BYTES
from .device import CudaDevice
from .launch import SIMULATOR_TUNING, card_tuning
from .packs import cuda
from .program import Programs

_TRAINING = (activation, arithmetic, dropout, embedding, norm, optimizer, softmax, sums)
#: Those are for floating point, but for the kernels that a step applies to its labels and masks.
_ALSO = {
    **dict.fromkeys(("cast", "equal", "not_equal", "sum", "where"), ("int32", "int64", "bool")),
    "multiply": ("int32", "int64"),
}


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
        core = core_table(__package__ or "")
        training = {name: each for module in _TRAINING for name, each in module.KERNELS.items()}
        for prototype, function in served(prototypes, core | training):
            optional = prototype.output_names if prototype.outputs[1:] else ()
            allowed = (*REAL, *HALF, *_ALSO.get(prototype.name, ())) if prototype.name in training else prototype.dtypes
            backend.kernel(prototype.name, [each for each in prototype.dtypes if each in allowed])(
                programs.kernel(function, optional)
            )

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
