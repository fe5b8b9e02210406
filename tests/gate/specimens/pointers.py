"""What C code can do with an array's address, and NumPy would refuse."""

import ctypes

import numpy as np


def address(array):
    return array.__array_interface__["data"][0]


def raw(array, count=None, start=0):
    """`count` consecutive writable elements, `start` past the first of `array`, whatever its bounds and strides."""
    count = array.size if count is None else count
    memory = (ctypes.c_char * (count * array.itemsize)).from_address(address(array) + start * array.itemsize)
    return np.frombuffer(memory, array.dtype, count)


def as_contiguous(array):
    """What a kernel sees that takes the address of `array` and ignores its strides."""
    return raw(array).reshape(array.shape) if array.size else array


def read_null():
    ctypes.string_at(0)
