"""The operations of `packs`, as NumPy for the simulator. A pack is a small array, or a scalar for one element.

These pointers refuse what a GPU would fault on or get wrong, and the simulator's own arrays accept: a negative
index, a misaligned pack, a value of the wrong type.
"""

import operator
from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np

from .arguments import PACK_BYTES, accumulator

cuda: Any = import_module("numba.cuda")
_simulator: Any = import_module("numba.cuda.simulator.kernel")


class IndexPointer:
    __slots__ = ("items",)

    def __init__(self, array: np.ndarray) -> None:
        # A memoryview gives Python's integers, and refuses one that its dtype cannot hold.
        self.items = array.reshape(-1).data

    def __getitem__(self, index: int) -> int:
        if index < 0:
            raise IndexError(f"read at index {index}")
        return self.items[index]

    def __setitem__(self, index: int, value: int) -> None:
        if index < 0:
            raise IndexError(f"write at index {index}")
        self.items[index] = value


class PackPointer:
    __slots__ = ("held", "items", "width", "zero")

    def __init__(self, array: np.ndarray, dtype: np.dtype, width: int) -> None:
        items = array.reshape(-1).view(dtype)
        if width > 1 and items.size and items.ctypes.data % PACK_BYTES:
            raise ValueError(f"packs of {width} {dtype} at a misaligned address")
        self.items = items.reshape(-1, width) if width > 1 else items
        self.width = width
        self.held = accumulator(dtype)
        self.zero = np.zeros(width, self.held) if width > 1 else self.held.type(0)


def device_function(function: Callable[..., Any]) -> Callable[..., Any]:
    # The simulator's wrapper only swaps the global `cuda`, and takes two locks on each call to do so.
    return cuda.jit(device=True)(function) if "cuda" in function.__code__.co_names else function


def load(packs: PackPointer, index: int) -> Any:
    if index < 0:
        raise IndexError(f"load at index {index}")
    pack = packs.items[index]
    if packs.width > 1:
        return pack.astype(packs.held)
    return pack if pack.dtype is packs.held else packs.held.type(pack)


def store(packs: PackPointer, index: int, pack: Any) -> None:
    if index < 0:
        raise IndexError(f"store at index {index}")
    if pack.dtype != packs.held or pack.size != packs.width:
        raise TypeError(f"store of {pack.size} {pack.dtype} to packs of {packs.width} {packs.held}")
    packs.items[index] = pack


def zero(packs: PackPointer) -> Any:
    return packs.zero


plus = operator.add
times = operator.mul


def scaled(pack: Any, factor: np.float32) -> Any:
    return pack * factor if pack.dtype.kind == "f" else pack


def fit(pack: Any, packs: PackPointer) -> Any:
    return pack if pack.size == packs.width else np.add.reduce(pack, dtype=pack.dtype)


def shared_packs(packs: PackPointer) -> PackPointer:
    pointer = PackPointer.__new__(PackPointer)
    items = _simulator._get_kernel_context().shared.array(0, packs.items.dtype)
    pointer.items = items.reshape(-1, packs.width) if packs.width > 1 else items
    pointer.width, pointer.held, pointer.zero = packs.width, packs.held, packs.zero
    return pointer


def present(pointer: IndexPointer | PackPointer) -> bool:
    return len(pointer.items) > 0


def take_ticket(counters: IndexPointer, index: int) -> int:
    # Atomic, since one thread runs at a time.
    ticket = counters[index]
    counters[index] = ticket + 1
    return ticket


def quotient(a: int, b: int) -> int:
    if a < 0 or b <= 0:
        raise ValueError(f"quotient({a}, {b})")
    return a // b
