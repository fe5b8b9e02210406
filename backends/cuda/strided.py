"""Copies between strided parts of tensors. NumPy's indexing works out the strides, on arrays that are never read."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import as_strided

from ..tensors import contiguous_strides
from .arguments import Buffer, Packs
from .copies import UNSIGNED
from .launch import Launcher, ceil_div
from .operands import View
from .packs import cuda, load, quotient, shared_packs, store
from .templates import pointwise, same
from .walk import offset, walk

_ANCHOR = np.empty(1, np.int8)
# An edge of a tile is the 32 banks, and one more element in each row moves the next row one bank on.
_EDGE = 32


class Part(NamedTuple):
    buffer: Buffer
    #: It has the part's shape, its strides in elements, and its start as its distance from `_ANCHOR`.
    places: np.ndarray

    def through(self, change: Callable[[np.ndarray], np.ndarray]) -> "Part":
        """`change` must give a view."""
        return Part(self.buffer, change(self.places))

    @property
    def view(self) -> View:
        return View(self.buffer, self.places.strides, self.places.ctypes.data - _ANCHOR.ctypes.data)


def whole(buffer: Buffer, shape: Any = None) -> Part:
    shape = tuple(buffer.shape if shape is None else shape)
    return Part(buffer, as_strided(_ANCHOR, shape, contiguous_strides(shape, _ANCHOR.dtype), writeable=False))


@cuda.jit
def turn_tiles(source: Any, target: Any, sizes: Any) -> None:
    """The source runs along its rows, and the target along its columns. A tile turns in shared memory."""
    jobs, rows, columns, down, across = sizes
    tile, lane = shared_packs(source[0]), cuda.threadIdx.x & (_EDGE - 1)
    first, step = cuda.threadIdx.x >> 5, cuda.blockDim.x >> 5
    for job in range(cuda.blockIdx.x, jobs, cuda.gridDim.x):
        band = quotient(job, across)
        batch = quotient(band, down)
        top, left = (band - batch * down) * _EDGE, (job - band * across) * _EDGE
        start = source[1] + offset(source[2], batch) + top + lane
        for at in range(first, min(_EDGE, columns - left) if top + lane < rows else 0, step):
            store(tile, at * (_EDGE + 1) + lane, load(source[0], start + (left + at) * source[3]))
        cuda.syncthreads()
        start = target[1] + offset(target[2], batch) + left + lane
        for at in range(first, min(_EDGE, rows - top) if left + lane < columns else 0, step):
            store(target[0], start + (top + at) * target[3], load(tile, lane * (_EDGE + 1) + at))
        cuda.syncthreads()


def _as_bits(part: Part) -> View:
    """complex128 gets a last axis of two words."""
    (buffer, strides, start), size = part.view, part.buffer.dtype.itemsize
    bits = replace(buffer, dtype=UNSIGNED[min(size, 8)])
    return View(bits, strides, start) if size <= 8 else View(bits, (*(2 * each for each in strides), 1), 2 * start)


def _run_axis(view: View, shape: tuple[int, ...]) -> int | None:
    return next((at for at, extent in enumerate(shape) if view.strides[at] == 1 and extent >= _EDGE // 4), None)


def move(gpu: Launcher, source: Part, target: Part) -> None:
    """The source broadcasts."""
    if not target.places.size:
        return
    shape = target.places.shape
    both = _as_bits(source.through(lambda each: np.broadcast_to(each, shape))), _as_bits(target)
    shape += (2,) * (len(both[1].strides) - len(shape))
    row, column = (_run_axis(each, shape) for each in both)
    if row is None or column is None or row == column:
        pointwise(gpu, same, shape, both[1:], both[:1])
        return
    others, dtype = [at for at in range(len(shape)) if at not in (row, column)], both[0].array.dtype
    operands = (
        (Packs(array, dtype), start, walk(gpu, [(shape[at], strides[at]) for at in others]), strides[axis])
        for (array, strides, start), axis in zip(both, (column, row), strict=True)
    )
    down, across = ceil_div(shape[row], _EDGE), ceil_div(shape[column], _EDGE)
    jobs = target.places.size // (shape[row] * shape[column]) * down * across
    sizes = jobs, shape[row], shape[column], down, across
    gpu.launch(turn_tiles, jobs, *operands, sizes, shared_bytes=_EDGE * (_EDGE + 1) * dtype.itemsize)


def constant(gpu: Launcher, values: np.ndarray) -> Part:
    bits = np.frombuffer(values.tobytes(), UNSIGNED[min(values.itemsize, 8)])
    return whole(replace(gpu.constant(tuple(bits.tolist()), bits.dtype), shape=values.shape, dtype=values.dtype))
