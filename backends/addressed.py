"""A device whose arrays are addresses. It needs only to allocate and to copy, and gets guard bands from that."""

import weakref
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from math import prod
from typing import Any

import numpy as np

from .device import Device
from .tensors import Shape, contiguous_strides, reach_of


class Way(IntEnum):
    """Of a copy, numbered as CUDA does."""

    UP = 1
    DOWN = 2
    WITHIN = 3


class _Allocation:
    """It is freed with the last array in it."""


@dataclass(frozen=True, eq=False)
class Array:
    """An array in a device's memory. Strides are in bytes."""

    address: int
    shape: Shape
    dtype: np.dtype
    strides: Shape
    allocation: _Allocation

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return prod(self.shape)

    @property
    def nbytes(self) -> int:
        return self.size * self.dtype.itemsize


class Addressed(Device):
    guards = True

    def allocate(self, nbytes: int) -> tuple[int, Callable[[], object]]:
        """An address, and the function that frees it."""
        raise NotImplementedError

    def copy(self, target: int, source: int, nbytes: int, way: Way) -> None:
        raise NotImplementedError

    def empty(self, shape: Shape | int, dtype: Any) -> Array:
        dtype = np.dtype(dtype)
        shape = (int(shape),) if isinstance(shape, int | np.integer) else tuple(map(int, shape))
        address, allocation = 0, _Allocation()
        if nbytes := prod(shape) * dtype.itemsize:
            address, free = self.allocate(nbytes)
            weakref.finalize(allocation, free).atexit = False
        return Array(address, shape, dtype, contiguous_strides(shape, dtype), allocation)

    def view(self, buffer: Array, offset: int, shape: Shape, dtype: np.dtype, strides: Shape | None = None) -> Array:
        shape, dtype = tuple(map(int, shape)), np.dtype(dtype)
        strides = contiguous_strides(shape, dtype) if strides is None else tuple(map(int, strides))
        return Array(buffer.address + int(offset), shape, dtype, strides, buffer.allocation)

    def upload(self, array: np.ndarray) -> Array:
        uploaded = self.empty(array.shape, array.dtype)
        self.write(uploaded, array)
        return uploaded

    def write(self, buffer: Array, data: np.ndarray) -> None:
        if data.nbytes != buffer.nbytes:
            raise ValueError(f"cannot write {data.nbytes} bytes over a buffer of {buffer.nbytes}")
        data = np.ascontiguousarray(data)
        if data.nbytes:
            self.copy(buffer.address, data.ctypes.data, data.nbytes, Way.UP)

    def download(self, array: Array) -> np.ndarray:
        if not array.size:
            return np.empty(array.shape, array.dtype)
        low, high = reach_of(array)
        data = np.empty(high - low, np.uint8)
        self.copy(data.ctypes.data, array.address + low, data.size, Way.DOWN)
        return np.ndarray(array.shape, array.dtype, data, -low, array.strides)

    def holds(self, value: Any) -> bool:
        return type(value) is Array

    def span(self, array: Any) -> tuple[int, int] | None:
        if not self.holds(array) or not array.size:
            return None
        low, high = reach_of(array)
        return array.address + low, array.address + high

    def copier(self, nbytes: int) -> Callable[[], object] | None:
        def copy(target: Array, source: Array) -> None:
            self.copy(target.address, source.address, nbytes, Way.WITHIN)

        return partial(copy, self.empty(nbytes, np.uint8), self.empty(nbytes, np.uint8))
