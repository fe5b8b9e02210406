"""`@Loop` turns a function over pointers into native code that Python calls in well under a microsecond.

The function takes `(task, tasks, ...)`, and its annotations are its signature. `loop[dtype]`, or `loop[dtype, index
dtype]`, is the code for those dtypes, compiled or loaded on first use: call it with `(threads, tasks, ...)`.
"""

import inspect
from collections.abc import Callable
from typing import Annotated, Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numba import types

from .cache import compile_cached
from .elements import Element, Kind, element_of
from .pointers import PointerType
from .threads import run_tasks, run_threaded

Function = TypeVar("Function", bound=Callable[..., Any])

#: Pointers to values of the dtype, to their accumulators, to the index dtype, to a second index dtype, and so on.
Values: TypeAlias = Annotated[Any, lambda elements: elements[0]]
Sums: TypeAlias = Annotated[Any, lambda elements: elements[0].accumulator]
Indices: TypeAlias = Annotated[Any, lambda elements: elements[-1]]
Slots: TypeAlias = Annotated[Any, lambda elements: elements[0]]
Int64s: TypeAlias = Annotated[Any, lambda elements: Element(Kind.INTEGER, 64)]
Int32s: TypeAlias = Annotated[Any, lambda elements: Element(Kind.INTEGER, 32)]
Bytes: TypeAlias = Annotated[Any, lambda elements: Element(Kind.INTEGER, 8)]
#: To values of a second dtype, for an input that may be float32 in a half-precision kernel.
Mixed: TypeAlias = Annotated[Any, lambda elements: elements[1]]

_SCALARS = {int: types.int64, float: types.float64, bool: types.boolean}
# Nothing here allocates or divides by zero, so reference counts and division checks are left out.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_INTERNAL: dict[str, Any] = {**_OPTIONS, "no_cpython_wrapper": True}


def inline(function: Function) -> Function:
    """A function that only loops call."""
    return cast(Function, numba.njit(forceinline=True, **_INTERNAL)(function))


def called(function: Function) -> Function:
    """The same, for one that is long and is called from several places."""
    return cast(Function, numba.njit(**_INTERNAL)(function))


class Loop(dict[Any, Callable[..., int]]):
    def __init__(self, function: Callable[..., Any], instance: str = "") -> None:
        """A template's loops have one name, so each needs that of its `instance`."""
        function.__name__ = function.__qualname__ = function.__name__ + f".{instance}" * bool(instance)
        body = numba.njit(**_INTERNAL)(function)

        def entry(team: int, threads: int, tasks: int, arguments: Any) -> int:
            return run_tasks(body, team, threads, tasks, arguments)

        # The name is the key of both the native symbol and the disk cache.
        entry.__qualname__ = f"{function.__module__}.{function.__name__}.entry"
        self._entry = numba.njit(nogil=True, **_OPTIONS)(entry)
        self._annotations = [each.annotation for each in inspect.signature(function).parameters.values()][2:]
        self._compiled: dict[Any, Any] = {}

    def __missing__(self, dtypes: Any) -> Callable[..., int]:
        elements = [element_of(np.dtype(each)) for each in (dtypes if isinstance(dtypes, tuple) else [dtypes])]
        packed = types.Tuple(
            [_SCALARS.get(each) or PointerType(each.__metadata__[0](elements)) for each in self._annotations]
        )
        if packed not in self._compiled:
            self._compiled[packed] = compile_cached(self._entry, (types.int64, types.int64, types.int64, packed))
        entry, count = self._compiled[packed].entry_point, len(self._annotations)

        def run(threads: int, tasks: int, *arguments: Any) -> int:
            """Returns how many tasks returned True."""
            assert len(arguments) == count
            return entry(0, 1, tasks, arguments) if threads == 1 else run_threaded(entry, threads, tasks, arguments)

        self[dtypes] = run
        return run


@inline
def share(task: int, tasks: int, count: int) -> tuple[int, int]:
    """The task's part of `range(count)`."""
    size, spare = count // tasks, count % tasks
    return task * size + min(task, spare), (task + 1) * size + min(task + 1, spare)
