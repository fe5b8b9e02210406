"""A specimen is a set of kernel classes, and the verdict that it deserves."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum

from phi_run.backends import Backend


class FaultClass(Enum):
    EMPTY = "Empty extents"
    BROADCAST = "Broadcast, rank, batch"
    STALE = "Unwritten or stale output"
    STRIDES = "Strides"
    ALIASING = "Aliasing, mutation"
    PRECISION = "Accumulation, precision"
    OVERFLOW = "Index overflow"
    FORMULA = "Scalars, formula"
    OPTIONAL = "Optional inputs and outputs"
    SPARSE = "Sparse representation"
    TAILS = "Tails, overruns"
    MALFORMED = "Malformed output"
    RACE = "Race"
    CRASH = "Crash, hang"


@dataclass(frozen=True)
class Specimen:
    name: str
    #: For each kernel name, the class that implements it and its dtypes.
    kernels: Mapping[str, tuple[type, tuple[str, ...]]]
    #: None for a right one.
    fault: FaultClass | None = None
    #: A regular expression for the words in which the report must name the cause.
    says: str = ""
    #: The verdict of the row that exposes the fault.
    verdict: str = "fail"

    def backend(self):
        # One neutral name for all, so that the harness learns nothing from it.
        backend = Backend("specimen")
        for name, (implementation, dtypes) in self.kernels.items():
            kernel = implementation()
            backend.kernel(name, dtypes, strided=kernel.strided, inplace=kernel.inplace)(kernel.run)
        return backend


def fault(fault_class, kernel, dtype="float32", says="", verdict="fail"):
    """Turn the decorated class into a specimen. It is registered for one dtype, so the gate has to probe that one."""

    def plant(implementation):
        words = re.sub(r"(?<=.)(?=[A-Z])", "-", implementation.__name__).lower()
        return Specimen(f"{kernel}-{words}", {kernel: (implementation, (dtype,))}, fault_class, says, verdict)

    return plant
