"""A specimen is a set of kernel classes, and the verdict that it deserves."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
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
    ALIGNMENT = "Alignment"
    SHARED = "One tensor passed twice"
    CACHE = "Short cache keys"
    PATTERN = "Regular sparse patterns"
    THREADS = "Thread counts"
    LAUNCH = "Launch limits"
    TILE = "Odd tiles"
    HALF = "Conversion to half"
    ZERO = "The sign of zero"
    CALLERS = "Concurrent callers"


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
    #: Arguments of Backend.
    declares: Mapping[str, object] = field(default_factory=dict)

    def backend(self):
        # One neutral name for all, so that the harness learns nothing from it.
        backend = Backend("specimen", **self.declares)
        for name, (implementation, dtypes) in self.kernels.items():
            kernel = implementation()
            backend.kernel(name, dtypes, strided=kernel.strided, inplace=kernel.inplace)(kernel.run)
        return backend


def fault(fault_class, kernel, dtype="float32", says="", verdict="fail", **declares):
    """Turn the decorated class into a specimen. It is registered only for `dtype`, so the gate has to probe that."""

    def plant(implementation):
        words = re.sub(r"(?<=.)(?=[A-Z])", "-", implementation.__name__).lower()
        kernels = {kernel: (implementation, tuple(dtype.split()))}
        return Specimen(f"{kernel}-{words}", kernels, fault_class, says, verdict, declares)

    return plant
