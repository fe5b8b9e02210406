"""The hooks of python.py, in code that Numba compiles. They call a named symbol, so that such code can be cached."""

from collections.abc import Callable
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


@overload(python.ran)
def _ran(hook: Any) -> Callable[..., Any]:
    return lambda hook: _note(hook, 0.0, 0.0)


@overload(python.compare)
def _compare(hook: Any, function: Any, a: Any, b: Any) -> Callable[..., Any]:
    def noted(hook, function, a, b):  # noqa: ANN001, ANN202
        _note(hook, np.float64(a), np.float64(b))
        return function(a, b)

    numbers = isinstance(a, _NUMBERS) and isinstance(b, _NUMBERS)
    return noted if numbers else lambda hook, function, a, b: function(a, b)


@overload(python.truth)
def _truth(hook: Any, value: Any) -> Callable[..., Any]:
    def noted(hook, value):  # noqa: ANN001, ANN202
        _note(hook, np.float64(value), 0.0)
        return value

    return noted if isinstance(value, _NUMBERS) else lambda hook, value: value
