"""Kernels that move bits and never look at them, so one serves every dtype of a size."""

from typing import Any

import numpy as np

from .arguments import PACK_BYTES, Packs
from .launch import Launcher
from .packs import cuda, load, present, store, zero

UNSIGNED = {size: np.dtype(f"uint{8 * size}") for size in (1, 2, 4, 8)}


@cuda.jit
def copy_packs(count: int, source: Any, target: Any, second: Any) -> None:
    for i in range(cuda.grid(1), count, cuda.gridsize(1)):
        pack = load(source, i) if present(source) else zero(source)
        store(target, i, pack)
        if present(second):
            store(second, i, pack)


@cuda.jit
def take_elements(count: int, source: Any, order: Any, target: Any) -> None:
    for i in range(cuda.grid(1), count, cuda.gridsize(1)):
        store(target, i, load(source, order[i]))


def copy(gpu: Launcher, source: Any, target: Any, second: Any = None) -> None:
    """Copy `source` to one or two arrays of its size, in the widest unit that all are aligned to."""
    arrays = source, target, second
    bits = PACK_BYTES | target.nbytes
    for array in arrays:
        bits |= 0 if array is None else array.misalignment
    unit = bits & -bits
    dtype = UNSIGNED[min(unit, 8)]
    gpu.each(copy_packs, target.nbytes // unit, *(Packs(array, dtype, unit // dtype.itemsize) for array in arrays))


def clear(gpu: Launcher, target: Any) -> None:
    copy(gpu, None, target)


def take(gpu: Launcher, source: Any, order: Any, target: Any) -> None:
    """target[i] = source[order[i]]."""
    dtype = UNSIGNED[source.dtype.itemsize]
    gpu.each(take_elements, target.size, Packs(source, dtype), order, Packs(target, dtype))
