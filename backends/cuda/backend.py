"""Which function serves which kernel."""

from collections.abc import Mapping
from importlib.metadata import version

from ..dtypes import HALF, REAL
from ..errors import Unavailable
from ..native.runtime import Gpu
from ..plain import core_table, modules_in, served
from ..protocol import Backend
from ..prototype import Prototype
from .arguments import PACK_BYTES
from .execute import Runner
from .launch import EMULATOR_TUNING, card_tuning
from .program import Programs

#: A module's `MOVERS` take every dtype. Its `KERNELS` take floating point, and these too for labels and masks.
_ALSO = {
    **dict.fromkeys(("cast", "equal", "not_equal", "sum", "where"), ("int32", "int64", "bool")),
    "multiply": ("int32", "int64"),
}


def build(name: str, device: Gpu) -> Backend:
    if device.capability < (8, 0):
        raise Unavailable(f"its kernels need sm_80 or later, which {device.name} is not; try --backend cuda:sim")
    tuning = EMULATOR_TUNING if device.simulated else card_tuning(device.multiprocessors)
    return register(name, Programs(device, tuning, Runner(device)))


def register(name: str, programs: Programs) -> Backend:
    versions = {package: version(package) for package in ("numba", "numba-cuda")}
    backend = Backend(name, device=programs.device, versions=versions, alignment=PACK_BYTES)

    def adapt(prototypes: Mapping[str, Prototype]) -> None:
        core = core_table(__package__ or "")
        training, movers = (
            {
                name: each
                for module in modules_in(__package__ or "")
                for name, each in vars(module).get(table, {}).items()
            }
            for table in ("KERNELS", "MOVERS")
        )
        for prototype, function in served(prototypes, core | training | movers):
            optional = prototype.output_names if prototype.outputs[1:] else ()
            allowed = (*REAL, *HALF, *_ALSO.get(prototype.name, ())) if prototype.name in training else prototype.dtypes
            backend.kernel(prototype.name, [each for each in prototype.dtypes if each in allowed])(
                programs.kernel(function, optional)
            )

    backend.adapter = adapt
    return backend
