"""The hooks of python.py, in code that Numba compiles. They call a named symbol, so that such code can be cached."""

from typing import Any

import numba
import numpy as np
from llvmlite import binding
from numba import types
from numba.extending import intrinsic, overload

from . import python

_NUMBERS = (types.Integer, types.Float, types.Boolean)
_SIGNATURE = types.void(types.int64, types.float64, types.float64)
_CELLS = python.TABLE.ctypes.data
_note_in = numba.njit(python.note)


@intrinsic
def _pointer(_: Any, address: Any) -> Any:
    def cast(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], context.get_value_type(signature.return_type))

    return types.CPointer(types.float64)(types.int64), cast


@numba.cfunc(_SIGNATURE)
def _compiled_note(hook: int, a: float, b: float) -> None:
    _note_in(_pointer(_CELLS), hook, a, b)  # type: ignore


binding.add_symbol("phi_run_note", _compiled_note.address)
_note: Any = types.ExternalFunction("phi_run_note", _SIGNATURE)


def _marked(hook: Any) -> Any:
    _note(hook, 0.0, 0.0)


def _compared(hook: Any, function: Any, a: Any, b: Any) -> Any:
    return function(a, b)


def _compared_numbers(hook: Any, function: Any, a: Any, b: Any) -> Any:
    _note(hook, np.float64(a), np.float64(b))
    return function(a, b)


def _tested(hook: Any, value: Any) -> Any:
    return value


def _tested_number(hook: Any, value: Any) -> Any:
    _note(hook, np.float64(value), 0.0)
    return value


def _looked_up(hook: Any, value: Any, others: Any) -> Any:
    return value


def _looked_up_number(hook: Any, value: Any, others: Any) -> Any:
    for at in range(min(len(others), python.MEMBERS)):
        _note(hook + at, np.float64(value), np.float64(others[at]))
    return value


@overload(python.member)
def _member(hook: Any, value: Any, others: Any) -> Any:
    numbers = isinstance(others, types.UniTuple) and isinstance(others.dtype, _NUMBERS)
    return _looked_up_number if numbers and isinstance(value, _NUMBERS) else _looked_up


@overload(python.ran)
def _ran(hook: Any) -> Any:
    return _marked


@overload(python.compare)
def _compare(hook: Any, function: Any, a: Any, b: Any) -> Any:
    return _compared_numbers if isinstance(a, _NUMBERS) and isinstance(b, _NUMBERS) else _compared


@overload(python.truth)
def _truth(hook: Any, value: Any) -> Any:
    return _tested_number if isinstance(value, _NUMBERS) else _tested
