"""The functions of shim.cc, declared to ctypes."""

import atexit
import ctypes
from collections.abc import Callable
from ctypes import c_bool, c_char, c_char_p, c_double, c_float, c_int, c_int64, c_size_t, c_void_p
from functools import cache
from typing import Any

from ..device import HELD
from ..native.cache import built
from .toolchain import shim_command

MAX_RANK = 9
Allocate = ctypes.CFUNCTYPE(c_void_p, c_size_t)
_release = ctypes.CFUNCTYPE(None, c_void_p)(lambda address: HELD.pop(address, None))

_TEXTS = {
    "table_names": [c_void_p],
    "table_keys": [c_void_p, c_char_p],
    "kernel_arguments": [c_void_p],
    "kernel_file": [c_void_p],
}
#: These return the message of an exception, or null.
_ATTEMPTS = {
    "load_table": [c_char_p, c_int, c_void_p, c_void_p],
    "call_open": [c_void_p, c_char_p, c_int, c_void_p, c_void_p],
    "make_dense": [c_void_p, c_void_p, c_size_t, c_bool, c_char_p, c_void_p, c_void_p, c_int, c_void_p],
    "make_sparse": [c_void_p, c_void_p, c_int, c_void_p, c_int, c_void_p],
    "make_output": [c_void_p, c_int, c_char_p, c_void_p, c_int, c_void_p],
    "add_input": [c_void_p, c_void_p, c_int],
    "add_attr": [c_void_p, c_void_p, c_int, c_char_p],
    "add_output": [c_void_p, c_void_p, c_int],
    "set_layout": [c_void_p, c_void_p, c_int],
    "onednn_begin": [c_void_p, c_char_p, c_float, c_float],
    "onednn_end": [c_void_p, c_void_p],
    "set_release": [c_void_p],
    "call_run": [c_void_p, c_void_p],
    "read_array": [c_void_p, c_int, c_void_p],
    "memory_open": [c_char_p, c_int, c_void_p, c_void_p],
    "memory_allocate": [c_void_p, c_size_t, c_bool, c_void_p, c_void_p],
    "memory_free": [c_void_p],
    "memory_copy": [c_void_p, c_void_p, c_void_p, c_int64, c_int],
    "memory_wait": [c_void_p],
}


class PhiError(RuntimeError):
    """A C++ exception. PHI's own start with their code, in brackets."""


class Number(ctypes.Structure):
    _fields_ = (("kind", c_char), ("whole", c_int64), ("real", c_double), ("imag", c_double))


class Array(ctypes.Structure):
    _fields_ = (
        ("data", c_void_p),
        ("room", c_int64),
        ("dtype", c_char * 32),
        ("on_host", c_bool),
        ("rank", c_int),
        ("dims", c_int64 * MAX_RANK),
        ("strides", c_int64 * MAX_RANK),
    )


@cache
def shim() -> ctypes.CDLL:
    """Built on first use. Import paddle first, which sets up PHI's devices and allocators."""
    library = ctypes.CDLL(str(built(shim_command())))
    for name, arguments in (_TEXTS | _ATTEMPTS).items():
        function = getattr(library, name)
        function.argtypes, function.restype = arguments, c_char_p
        if name in _ATTEMPTS:
            function.errcheck = _raise
    library.stock_table.restype = c_void_p
    library.call_close.argtypes, library.call_close.restype = [c_void_p], None
    library.set_release(_release)
    # A static tensor ends after Python has.
    atexit.register(library.set_release, None)
    return library


def made(function: Callable[..., Any], *arguments: Any) -> int:
    """The address that `function` stores through its last parameter."""
    address = c_void_p()
    function(*arguments, ctypes.byref(address))
    assert address.value
    return address.value


def _raise(message: bytes | None, *_: object) -> None:
    if message is not None:
        raise PhiError(message.decode(errors="replace").strip())
