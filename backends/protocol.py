"""A backend is a name, a device and a table of kernels. The decorator only records."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from .device import HOST, Device, aligned_empty
from .dtypes import registered_name
from .errors import UsageError, unknown
from .prototype import Prototype
from .tensors import Shape

Function = TypeVar("Function", bound=Callable[..., Any])


class Context:
    """What one call of a kernel may ask of the harness."""

    __slots__ = ("_dtypes", "_shapes", "_wanted", "empty", "kernel_dtype", "threads")

    def __init__(
        self,
        shapes: Mapping[str, Any],
        wanted: Collection[str],
        empty: Callable[[Any, Any], Any],
        threads: int,
        dtypes: Mapping[str, np.dtype] | None = None,
        kernel_dtype: str = "",
    ) -> None:
        self._shapes = shapes
        self._dtypes = dtypes or {}
        self._wanted = wanted
        #: `empty(shape, dtype)`, the counterpart of PHI's Alloc.
        self.empty = empty
        #: The most threads that the kernel may use.
        self.threads = threads
        #: The name of the dtype that the kernel was chosen by. The arrays of int4 do not show it.
        self.kernel_dtype = kernel_dtype

    def wants(self, output: str) -> bool:
        if output not in self._shapes:
            raise LookupError(unknown("output", output, self._shapes))
        return output in self._wanted

    def dtype(self, output: str) -> np.dtype:
        if output not in self._dtypes:
            raise LookupError(unknown("output", output, self._dtypes))
        return self._dtypes[output]

    def shapes(self, output: str) -> list[Shape]:
        """Of an output that is a list."""
        return list(self._shape(output))

    def shape(self, output: str) -> Shape:
        return self._shape(output)

    def _shape(self, output: str) -> Any:
        if output not in self._shapes:
            raise LookupError(unknown("output", output, self._shapes))
        shape = self._shapes[output]
        if shape is None:
            raise LookupError(
                f"{output} has no shape: it depends on the values, or these arguments do not make it, "
                "or they are invalid and must be refused"
            )
        return shape


@dataclass(frozen=True)
class Kernel:
    name: str
    function: Callable[..., Any]
    dtypes: tuple[str, ...]
    strided: bool
    inplace: Mapping[str, str]
    prepare: Callable[..., Mapping[str, Any]] | None
    finish: Callable[[Any], Any] | None
    allow: tuple[str, ...]
    saves: bool = True


class Backend:
    """A set of kernels.

    `validates=True` hands the backend invalid arguments too, which it must refuse itself. `specs` adds kernel
    specifications of the backend's own. `versions` names what it is built on, for the saved results.
    `alignment` is the bytes to which its kernels need every array aligned; by default, only the size of an element.
    `thread_safe=True` promises that several threads may call its kernels at once.
    """

    def __init__(
        self,
        name: str,
        *,
        device: Device = HOST,
        validates: bool = False,
        specs: Sequence[Any] = (),
        versions: Mapping[str, str] | None = None,
        alignment: int = 1,
        thread_safe: bool = False,
    ) -> None:
        if not isinstance(name, str) or not name:
            raise UsageError(f'a backend needs a name, as in Backend("mine"), not {name!r}')
        if not isinstance(device, Device):
            raise UsageError(f"device must be an instance of a Device subclass, not {device!r}")
        if type(alignment) is not int or not 0 < alignment <= 4096 or alignment.bit_count() > 1:
            raise UsageError(f"alignment must be a number of bytes, a power of two up to 4096, not {alignment!r}")
        self.name = name
        self.alignment = alignment
        self.thread_safe = thread_safe
        self.device = device
        self.validates = validates
        self.specs = tuple(specs)
        self.versions = dict(versions or {})
        self.kernels: dict[tuple[str, str], Kernel] = {}
        #: The kernels that run another backend's plain code, and so say nothing of this one's speed.
        #: One that does so in some dtypes only is there as pairs of its name and such a dtype.
        self.untuned: set[str | tuple[str, str]] = set()
        #: For a built-in backend on the host: what `ctx.empty` is where there are no guard bands.
        self.allocator: Callable[[Any, Any], Any] | None = None
        #: For a built-in backend: called once with all the specified kernels by name, to register those that it has.
        self.adapter: Callable[[Mapping[str, Prototype]], None] | None = None
        #: Where a case expects Unimplemented of the backend of this name, this one may raise the same.
        self.refuses_like: str | None = None
        #: Compiled kernels that it holds and cannot register, since nothing specifies them or it cannot call them.
        self.unjudged: list[str] = []
        #: Further ways to run some kernels, such as PHI's STRIDED ones, by the words that a failure in each gets.
        self.ways: dict[str, dict[tuple[str, str], Kernel]] = {}
        #: The pairs of kernel and dtype that Paddle gives every plugin, and so are not this one's work.
        self.borrowed: set[tuple[str, str]] = set()
        #: By kernel, why one that it registers cannot be called as it is specified.
        self.differing: dict[str, str] = {}
        #: Whether its kernels work in a fork of a process that has called them. If so, isolating a call is cheap.
        self.survives_fork = False
        #: What every report says of how it was built.
        self.notes: list[str] = []

    @property
    def empty(self) -> Callable[[Any, Any], Any]:
        """`ctx.empty` without guard bands. A device other than the host aligns its own memory."""
        if self.device is not HOST:
            return self.device.empty
        return self.allocator or (
            np.empty if self.alignment <= 16 else partial(aligned_empty, alignment=self.alignment)
        )

    def upload(self, array: np.ndarray) -> Any:
        if self.device is HOST and array.__array_interface__["data"][0] % self.alignment:
            original, array = array, aligned_empty(array.shape, array.dtype, self.alignment)
            array[...] = original
        return self.device.upload(array)

    def kernel(
        self,
        name: str,
        dtypes: Iterable[Any],
        *,
        strided: bool = False,
        inplace: Mapping[str, str] | None = None,
        prepare: Callable[..., Mapping[str, Any]] | None = None,
        finish: Callable[[Any], Any] | None = None,
        allow: Iterable[str] | Mapping[Any, Iterable[str]] = (),
        saves: bool = True,
    ) -> Callable[[Function], Function]:
        """Register the decorated function as kernel `name` for these dtypes.

        `prepare(ctx, **arguments)` returns the keyword arguments that the function gets instead; under timing, one
        preparation may serve many calls. `finish(returned)` turns what the function returned into the outputs. Both
        are timed apart from the kernel, and may convert but not compute.

        `allow` declares its deliberate arithmetic, in the words of --allow: for all its dtypes, or by dtype.
        With `saves=False`, the outputs that only its gradient reads hold nothing, and are not judged.
        """
        names = tuple(dict.fromkeys(map(registered_name, _several(dtypes))))
        by_dtype = allow if isinstance(allow, Mapping) else dict.fromkeys(names, _several(allow))
        allowed = {registered_name(dtype): _several(each) for dtype, each in by_dtype.items()}
        for dtype in allowed.keys() - set(names):
            raise UsageError(f"{name} declares its arithmetic for {dtype}, but is not registered for that dtype")
        if not names:
            raise UsageError(f"{name} is registered for no dtype")

        def record(function: Function) -> Function:
            kernel = Kernel(name, function, names, strided, dict(inplace or {}), prepare, finish, (), saves)
            for dtype in names:
                if (name, dtype) in self.kernels:
                    raise UsageError(f"{name} is registered twice for {dtype}; remove one registration")
                self.kernels[name, dtype] = replace(kernel, allow=allowed[dtype]) if allowed.get(dtype) else kernel
            return function

        return record


def _several(given: Any) -> tuple[Any, ...]:
    return (given,) if isinstance(given, str) else tuple(given)
