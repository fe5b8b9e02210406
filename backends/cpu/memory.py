"""Allocating and copying outputs."""

from math import prod
from typing import Any

import numpy as np

from ..protocol import Context
from ..tensors import Shape
from .jit import Bytes, Loop, share
from .pointers import CACHE_LINE, copy_bytes
from .threads import split

#: From this size glibc maps new pages for every allocation; below it, it hands out freed ones.
FRESH_BYTES = 32 << 20
HUGE_PAGE = 2 << 20


def allocate(ctx: Context, shape: Shape, dtype: np.dtype) -> np.ndarray:
    """`ctx.empty`, with a large array on a huge-page boundary.

    Otherwise its two ends take 512 small faults between them: 1.6 ms, or an eighth of the time to copy 64 MiB.
    """
    count = prod(shape)
    if count * dtype.itemsize < FRESH_BYTES:
        return ctx.empty(shape, dtype)
    pages = -(-count * dtype.itemsize // HUGE_PAGE)
    padded = ctx.empty(((pages + 1) * HUGE_PAGE // dtype.itemsize,), dtype)
    start = -(padded.ctypes.data % -HUGE_PAGE // dtype.itemsize)
    return padded[start : start + count].reshape(shape)


def floats(ctx: Context, *shape: int) -> np.ndarray:
    """Scratch of float32 that starts at a cache line, since a vector that straddles two costs two accesses."""
    padded = ctx.empty((prod(shape) + CACHE_LINE // 4,), np.float32)
    return padded[-padded.ctypes.data % CACHE_LINE // 4 :][: prod(shape)].reshape(shape)


def allocate_zeros(ctx: Context, shape: Shape, dtype: np.dtype) -> np.ndarray:
    array = ctx.empty(shape, dtype)
    array.fill(0)
    return array


def only_wanted(ctx: Context, **outputs: Any) -> tuple[Any, ...]:
    return tuple(each if ctx.wants(name) else None for name, each in outputs.items())


def copy(ctx: Context, source: np.ndarray, shape: Shape) -> np.ndarray:
    target = allocate(ctx, shape, source.dtype)
    _copy[()](*split(ctx.threads, 2 * source.nbytes), target, source, source.nbytes)
    return target


@Loop
def _copy(task: int, tasks: int, target: Bytes, source: Bytes, nbytes: int) -> None:
    start, stop = share(task, tasks, nbytes)
    copy_bytes(target + start, source + start, stop - start)
