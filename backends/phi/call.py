"""One call of a compiled kernel: its arguments as PHI's tensors, the run, and its outputs as arrays."""

import ctypes
import weakref
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from ctypes import c_int64, c_void_p
from dataclasses import dataclass, replace
from math import prod
from typing import Any

import numpy as np

from ..addressed import Addressed, Way
from ..device import HELD, Device, Host
from ..dtypes import DTYPES, NAMES, PACKED
from ..errors import Unsupported
from ..protocol import Context
from ..prototype import Output, Prototype
from ..tensors import Coo, Csr, Layout, Shape, arrays_of, contiguous_strides, map_arrays, reach_of
from .device import PhiDevice
from .layouts import Layouts
from .registry import ONEDNN, Registration
from .shim import MAX_RANK, Allocate, Array, Number, PhiError, made, shim

_PARTS = {Layout.DENSE: ("",), Layout.COO: (".indices", ".values"), Layout.CSR: (".crows", ".cols", ".values")}
_INT32 = range(-(2**31), 2**31)


class _Heap:
    """PHI's allocator for one run. Its blocks come from `ctx.empty`, so they are poisoned and guarded."""

    current: "_Heap"

    def __init__(self, ctx: Context) -> None:
        self._empty = ctx.empty
        self.blocks: dict[int, Any] = {}

    def allocate(self, size: int) -> int | None:
        with suppress(MemoryError, ValueError):
            block = self._empty((size,), np.uint8)
            address = _address(block)
            self.blocks[address] = HELD[address] = block
            return address
        return None


_allocate = Allocate(lambda size: _Heap.current.allocate(size))


@dataclass(frozen=True)
class Found:
    """Where one array of an output lies."""

    address: int
    shape: Shape
    dtype: np.dtype
    #: In bytes.
    strides: Shape
    on_host: bool

    @property
    def nbytes(self) -> int:
        return prod(self.shape) * self.dtype.itemsize


class Call:
    """Built untimed, then run any number of times. The inputs that are named `on_host` are given in its memory."""

    def __init__(
        self,
        kernel: Registration,
        prototype: Prototype,
        dtype: str,
        device: Device,
        ctx: Context,
        arguments: Mapping[str, Any],
        on_host: Collection[str] = (),
    ) -> None:
        self.ctx, self.arguments = ctx, arguments
        self._prototype, self._dtype, self._device, self._strided = prototype, dtype, device, kernel.strided
        kind, index = (device.kind, device.index) if isinstance(device, PhiDevice) else ("cpu", 0)
        self._shim, self._heap = shim(), _Heap(ctx)
        self._call = made(self._shim.call_open, kernel.address, kind.encode(), index, kernel.site)
        weakref.finalize(self, self._shim.call_close, self._call).atexit = False
        #: The arrays of the inputs, by their addresses.
        self._given: dict[int, Any] = {}
        self._inputs = {}
        for name, place in zip(prototype.input_names, kernel.places, strict=True):
            moved = not isinstance(device, Host) and (place == "host" or name in on_host)
            self._inputs[name] = self._add_input(
                map_arrays(device.download, arguments[name]) if moved else arguments[name]
            )
        self._layouts = Layouts(self._call, kernel.backend == ONEDNN, arguments)
        self._layouts.label([tensor for tensors in self._inputs.values() for tensor in tensors])
        for name, type_ in zip(prototype.attrs, kernel.attrs, strict=False):
            self._add_attr(name, type_, arguments[name])
        scratch = [Output("", optional=False)] * (len(kernel.outputs) - len(prototype.outputs))
        self._outputs = {output.name: self._add_output(output) for output in (*prototype.outputs, *scratch)}

    def run(self, ctx: Context) -> "Call":
        self._heap = _Heap.current = _Heap(ctx)
        # While a device is timed, its own allocator serves, as it would in a model.
        timed = isinstance(self._device, PhiDevice) and ctx.empty == self._device.empty
        self._layouts.begin()
        self._shim.call_run(self._call, None if timed else _allocate)
        self._layouts.end([tensor for tensors in self._outputs.values() for tensor in tensors])
        return self

    def views(self) -> set[str]:
        """The outputs whose values lie in an input's memory or in an earlier output's, though they need not."""
        taken, views = [(address, _extent(array)) for address, array in self._given.items()], set()
        for output in (each for each in self._wanted() if not (each.views or each.laid_out)):
            for tensor in self._outputs[output.name]:
                values = self._find(output, tensor, len(_PARTS[output.layout]) - 1)
                if values.nbytes and any(0 <= values.address - start < size for start, size in taken):
                    views.add(output.name)
                taken.append((values.address, values.nbytes))
        return views - {output.name for output in self._prototype.outputs if output.updates}

    def results(self, copied: set[str]) -> Any:
        """What the protocol wants returned. The values of the outputs in `copied` get memory of their own."""
        results: dict[str, Any] = dict.fromkeys(self._prototype.output_names)
        for output in self._wanted():
            tensors = [self._result(output, tensor, output.name in copied) for tensor in self._outputs[output.name]]
            results[output.name] = tensors if output.listed else tensors[0]
        for output in (each for each in self._prototype.outputs if each.private and not self.ctx.wants(each.name)):
            with suppress(PhiError):
                tensors = [self._result(output, tensor, copied=True) for tensor in self._outputs[output.name]]
                results[output.name] = tensors if output.listed else tensors[0]
        return tuple(results.values()) if len(results) > 1 else next(iter(results.values()))

    def _wanted(self) -> Iterator[Output]:
        return (output for output in self._prototype.outputs if self.ctx.wants(output.name))

    def _add_input(self, value: Any) -> list[int]:
        tensors = [] if value is None else list(map(self._wrap, value if isinstance(value, list) else [value]))
        self._shim.add_input(self._call, *_slot(tensors))
        return tensors

    def _wrap(self, tensor: Any) -> int:
        if isinstance(tensor, Coo | Csr):
            parts = list(map(self._wrap, arrays_of(tensor).values()))
            return made(self._shim.make_sparse, self._call, *_slot(parts), *_dims(tensor.shape))
        address, strides = _address(tensor) if tensor.size else 0, None
        self._given[address] = tensor
        if self._strided:
            if min(tensor.strides, default=0) < 0:
                raise Unsupported("PHI's tensors have no negative strides")
            strides = _dims([each // tensor.dtype.itemsize for each in tensor.strides])[0]
        where = address, _extent(tensor), isinstance(tensor, np.ndarray)
        return made(
            self._shim.make_dense, self._call, *where, NAMES[tensor.dtype].encode(), strides, *_dims(tensor.shape)
        )

    def _add_attr(self, name: str, type_: str, value: Any) -> None:
        if type_ == "DataType" and DTYPES.get(value) in PACKED:
            raise Unsupported(f"PHI has no dtype {value}")
        if type_ == "vector<string>":
            self._shim.add_attr(self._call, None, len(value), "\0".join(value).encode())
            return
        if value is None or isinstance(value, str):
            self._shim.add_attr(self._call, None, 0, (value or "").encode())
            return
        values = list(value) if isinstance(value, list | tuple) else [value]
        if type_ in ("int", "vector<int>") and not all(int(each) in _INT32 for each in values):
            raise Unsupported(f"PHI's {name} is of type {type_}, which cannot hold {value}")
        if type_ == "Scalar" and DTYPES[self._dtype].kind in "iu" and abs(values[0]) == np.inf:
            # PHI's conversion of it is undefined. Paddle's Python API passes the end of the range instead.
            values = [getattr(np.iinfo(self._dtype), "max" if values[0] > 0 else "min")]
        self._shim.add_attr(self._call, (Number * len(values))(*map(_number, values)), len(values), b"")

    def _add_output(self, output: Output) -> list[int]:
        wanted = bool(output.name) and self.ctx.wants(output.name)
        if not wanted and output.optional:
            tensors = []
        elif wanted and output.updates and self._inputs[output.updates]:
            tensors = self._inputs[output.updates]
        elif output.laid_out:
            tensors = [self._target(output)]
        else:
            # PHI may write to an output that nobody wants, or resize one that does not exist for these arguments.
            shapes: Sequence[Shape | None] = [None]
            dtype = self._dtype
            with suppress(LookupError):
                dtype = NAMES[self.ctx.dtype(output.name)] if wanted else dtype
                shapes = self.ctx.shapes(output.name) if output.listed else [self.ctx.shape(output.name)]
                dtype = NAMES[self.ctx.dtype(output.name)]
            parts = len(_PARTS[output.layout])
            tensors = [made(self._shim.make_output, self._call, parts, dtype.encode(), *_dims(s)) for s in shapes]
        self._shim.add_output(self._call, *_slot(tensors))
        return tensors

    def _target(self, output: Output) -> int:
        """PHI's kernel writes such an output into memory that it already has."""
        strides, offset = (self.arguments[name] for name in output.laid_out or ())
        shape, dtype = self.ctx.shape(output.name), self.ctx.dtype(output.name)
        reach = _extent(Found(0, shape, dtype, tuple(each * dtype.itemsize for each in strides), True))
        return self._wrap(self.ctx.empty((max(offset + reach, dtype.itemsize) // dtype.itemsize,), dtype))

    def _find(self, output: Output, tensor: int, part: int) -> Found:
        array, name = self._read(tensor, part), output.name + _PARTS[output.layout][part]
        shape, dtype = tuple(array.dims[: max(array.rank, 0)]), DTYPES.get(array.dtype.decode())
        if array.rank < 0 or min(shape, default=0) < 0 or (prod(shape) and not array.data):
            raise PhiError(f"{name} was never allocated")
        if dtype is None:
            raise PhiError(f"{name} has dtype {array.dtype.decode()}")
        # Any other kernel may resize a tensor and leave its strides as they were.
        strides = tuple(each * dtype.itemsize for each in array.strides[: len(shape)])
        strides = strides if self._strided else contiguous_strides(shape, dtype)
        found = Found(array.data or 0, shape, dtype, strides, array.on_host)
        if _extent(found) > array.room:
            raise PhiError(f"{name} has shape {list(shape)}, but only {array.room} bytes were allocated for it")
        return found

    def _read(self, tensor: int, part: int) -> Array:
        array = Array()
        self._shim.read_array(tensor, part, ctypes.byref(array))
        return array

    def _result(self, output: Output, tensor: int, copied: bool) -> Any:
        *structure, values = (self._find(output, tensor, part) for part in range(len(_PARTS[output.layout])))
        kept = self._view if output.views or output.laid_out else self._copy if copied else self._array
        arrays = [*map(self._array, structure), kept(values)]
        if output.layout is Layout.DENSE:
            return arrays[0]
        whole = self._read(tensor, -1)
        sparse: Any = Coo if output.layout is Layout.COO else Csr
        return sparse(*arrays, whole.dims[: whole.rank])

    def _array(self, found: Found) -> Any:
        """The memory that PHI used, where the harness gave it, so that guard bands and sharing are judged."""
        whole = found.strides == contiguous_strides(found.shape, found.dtype)
        if not (found.nbytes and whole) or found.on_host != isinstance(self._device, Host):
            return self._copy(found)
        given = self._given.get(found.address)
        if given is not None and (given.shape, given.dtype) == (found.shape, found.dtype):
            return given
        for start, block in (self._heap.blocks | self._given).items() if self._device.guards else ():
            if 0 <= found.address - start <= block.nbytes - found.nbytes:
                buffer = block.reshape(-1).view(np.uint8) if isinstance(block, np.ndarray) else block
                return self._device.view(buffer, found.address - start, found.shape, found.dtype)
        return self._copy(found)

    def _view(self, found: Found) -> Any:
        """With PHI's strides, in whichever of the harness's arrays it starts."""
        for start, array in (self._heap.blocks | self._given).items() if found.nbytes else ():
            if 0 <= found.address - start <= _extent(array) - _extent(found):
                if not isinstance(array, np.ndarray):
                    return replace(
                        array, address=found.address, shape=found.shape, dtype=found.dtype, strides=found.strides
                    )
                memory: Any = (ctypes.c_uint8 * _extent(found)).from_address(found.address)
                memory.owner = array
                return np.ndarray(found.shape, found.dtype, memory, 0, found.strides)
        return self._copy(found)

    def _copy(self, found: Found) -> Any:
        array, device = self.ctx.empty(found.shape, found.dtype), self._device
        if not found.nbytes:
            return array
        if found.on_host:
            low, high = reach_of(found)
            memory = np.ctypeslib.as_array((ctypes.c_uint8 * (high - low)).from_address(found.address + low))
            device.write(array, np.ndarray(found.shape, found.dtype, memory, -low, found.strides))
        elif isinstance(device, Addressed) and found.strides == array.strides:
            device.synchronize()
            device.copy(array.address, found.address, found.nbytes, Way.WITHIN)
        else:
            device.write(array, device.download(replace(array, address=found.address, strides=found.strides)))
        return array


def _address(array: Any) -> int:
    return array.ctypes.data if isinstance(array, np.ndarray) else array.address


def _extent(array: Any) -> int:
    """The bytes from its first element to the end of its last."""
    return reach_of(array)[1] if prod(array.shape) else 0


def _slot(tensors: Sequence[int]) -> tuple[Any, int]:
    """One argument's tensors. PHI takes a single null pointer for an absent tensor, and for an absent list too."""
    count = max(len(tensors), 1)
    return (c_void_p * count)(*tensors), count


def _dims(shape: Sequence[int] | None) -> tuple[Any, int]:
    if shape is None:
        return None, -1
    if len(shape) > MAX_RANK:
        raise Unsupported(f"PHI has no tensors of a rank above {MAX_RANK}")
    return (c_int64 * MAX_RANK)(*shape), len(shape)


def _number(value: Any) -> Number:
    if isinstance(value, bool | int | np.integer):
        return Number(b"b" if isinstance(value, bool) else b"i", whole=int(value))
    return Number(b"c" if isinstance(value, complex) else b"f", real=value.real, imag=value.imag)
