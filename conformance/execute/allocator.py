"""A guard band after each array that a kernel gets from NumPy, and not from `ctx.empty`.

NumPy lets C code replace its allocator. The blocks here are malloc's, only longer, so that NumPy's own function frees
them whenever their arrays die.
"""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import CFUNCTYPE, POINTER, PYFUNCTYPE, c_char, c_char_p, c_size_t, c_uint8, c_void_p, py_object, pythonapi
from typing import Any

import numpy as np

from .arena import GUARD_BYTES

_NAME, _CAPSULE = b"phi-run", b"mem_handler"
# The places of PyDataMem_SetHandler and PyDataMem_DefaultHandler in NumPy's table, which its ABI fixes.
_SET_HANDLER, _DEFAULT_HANDLER = 304, 306
#: An ordinary number in every dtype, and no likely result.
_FILL = 0x41
_core: Any = np._core.multiarray  # type: ignore
_libc = ctypes.CDLL(None)
_calloc = CFUNCTYPE(c_void_p, c_size_t, c_size_t)(("calloc", _libc))
_malloc = CFUNCTYPE(c_void_p, c_size_t)(("malloc", _libc))
_realloc = CFUNCTYPE(c_void_p, c_void_p, c_size_t)(("realloc", _libc))
_opened = PYFUNCTYPE(c_void_p, py_object, c_char_p)(("PyCapsule_GetPointer", pythonapi))
_wrapped = PYFUNCTYPE(py_object, c_void_p, c_char_p, c_void_p)(("PyCapsule_New", pythonapi))
_Malloc = CFUNCTYPE(c_void_p, c_void_p, c_size_t)
_Calloc = CFUNCTYPE(c_void_p, c_void_p, c_size_t, c_size_t)
_Realloc = CFUNCTYPE(c_void_p, c_void_p, c_void_p, c_size_t)

#: By address, the size of the last block that lay there.
_sizes: dict[int, int] = {}


class _Handler(ctypes.Structure):
    _fields_ = (
        *(("name", c_char * 127), ("version", c_uint8), ("context", c_void_p)),
        *(("malloc", _Malloc), ("calloc", _Calloc), ("realloc", _Realloc), ("free", c_void_p)),
    )


def _banded(address: int | None, size: int) -> int | None:
    if address:
        _sizes[address] = size
        ctypes.memset(address + size, _FILL, GUARD_BYTES)
    return address


_table = ctypes.cast(_opened(_core._ARRAY_API, None), POINTER(c_void_p))
_set_handler = PYFUNCTYPE(py_object, py_object)(_table[_SET_HANDLER])
_default = _Handler.from_address(_opened(py_object.from_address(_table[_DEFAULT_HANDLER]).value, _CAPSULE))
_handler = _Handler(
    *(_NAME, 1, _default.context),
    _Malloc(lambda _, size: _banded(_malloc(size + GUARD_BYTES), size)),
    _Calloc(lambda _, count, each: _banded(_calloc(count * each + GUARD_BYTES, 1), count * each)),
    _Realloc(lambda _, address, size: _banded(_realloc(address, size + GUARD_BYTES), size)),
    _default.free,
)
# An array may be freed after this module, as the interpreter ends.
pythonapi.Py_IncRef(py_object((_handler, _CAPSULE)))
_capsule = _wrapped(ctypes.addressof(_handler), _CAPSULE, None)


@contextmanager
def banded_numpy() -> Iterator[None]:
    """For what this thread allocates."""
    before = _set_handler(_capsule)
    try:
        yield
    finally:
        _set_handler(before)


def numpy_block(array: Any) -> np.ndarray | None:
    """The array that owns this one's memory, if NumPy allocated it."""
    while isinstance(array, np.ndarray) and not array.flags.owndata:
        array = array.base
    return array if isinstance(array, np.ndarray) else None


def overrun(block: np.ndarray) -> int:
    """How many bytes past its end a block was written, if it has a band."""
    if _core.get_handler_name(block) != _NAME.decode():
        return 0
    address = block.ctypes.data
    return len(ctypes.string_at(address + _sizes[address], GUARD_BYTES).rstrip(bytes([_FILL])))
