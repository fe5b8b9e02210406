"""A kernel under test, called once with every probe of its memory."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from math import prod
from typing import Any

import numpy as np

from ...backends.device import Device
from ...backends.dtypes import NAMES, PACKED
from ...backends.errors import DeviceFault, Unsettled
from ...backends.packing import packing
from ...backends.protocol import Backend, Context, Kernel
from ...backends.prototype import DtypeRule
from ...backends.tensors import Coo, Csr, Layout, arrays_of, map_arrays
from ..claims.claim import AtMost
from ..claims.findings import Cause, Clue, Finding, Sign
from ..inputs.arguments import Arguments
from ..inputs.footprint import LEAN_BYTES
from ..inputs.machine import free_bytes
from ..inputs.views import Stride
from ..spec.signature import Signature
from .allocator import banded_numpy, numpy_block, overrun
from .arena import Arena, written_outside
from .heap import poisoned_heap
from .monitored import Monitored, finding_of
from .returned import Spans, asked_for, by_name, flatten, is_index, owner, unpacked

# A large case gets guarded copies of its inputs, and a poisoned heap, if this many times its size is free.
_ROOM = 3
#: Marks the time that is spent in a backend's code, which `--timeout` limits.
Watch = Callable[[], AbstractContextManager[object]]


class KernelRaised(Exception):
    """Its `__cause__` came from the backend's code, not from the harness."""


@dataclass(frozen=True)
class Call:
    """The outputs on the host, unless the return value was malformed, and any fault found without the reference."""

    poison: int
    outputs: Mapping[str, Any] | None
    finding: Finding | None = None
    unguarded: tuple[str, ...] = ()
    #: What the device saw that would explain wrong values.
    suspected: tuple[Clue, ...] = ()


@dataclass(frozen=True)
class Placement:
    """How a call differs from the usual one, its arguments aside."""

    strides: Mapping[str, Stride] = field(default_factory=dict)
    #: Bytes past a boundary, by the name of an input's array or of an allocation.
    offsets: Mapping[str, int] = field(default_factory=dict)
    #: Arguments that are one object on the host are one on the device.
    shared: bool = False
    threads: int | None = None


USUAL = Placement()


def known_shapes(signature: Signature, made: Mapping[str, Any]) -> dict[str, Any]:
    """None for an output that is not made, or whose shape depends on the values."""
    settled = {name: shape for name, shape in made.items() if AtMost not in map(type, filter(None, shape or ()))}
    return dict.fromkeys(signature.output_names) | settled


def context(signature: Signature, arguments: Arguments, empty: Callable[[Any, Any], Any], threads: int) -> Context:
    made = {} if isinstance(arguments.shapes, Exception) else arguments.shapes
    empty = empty if PACKED.isdisjoint(arguments.dtypes.values()) else packing(empty)
    return Context(
        known_shapes(signature, made),
        asked_for(signature, arguments),
        empty,
        threads,
        arguments.dtypes,
        NAMES[arguments.dtype],
    )


def kernel_of(backend: Backend, signature: Signature, dtype: str) -> Kernel:
    """With the outputs that the specification lets any kernel make in place."""
    kernel = backend.kernels[signature.name, dtype]
    updated = {each.name: each.updates for each in signature.outputs if each.updates}
    return replace(kernel, inplace={**updated, **kernel.inplace}) if updated else kernel


def invoke(kernel: Kernel, ctx: Context, values: Mapping[str, Any], device: Device) -> Any:
    returned = kernel.function(ctx, **(kernel.prepare(ctx, **values) if kernel.prepare else values))
    returned = kernel.finish(returned) if kernel.finish else returned
    device.synchronize()
    return returned


def _place(arena: Arena, name: str, tensor: Any, placement: Placement, placed: dict[int, Any]) -> Any:
    if placement.shared and id(tensor) in placed:
        return placed[id(tensor)]
    if isinstance(tensor, Coo | Csr | list):
        parts = [_place(arena, name + part, array, placement, placed) for part, array in arrays_of(tensor).items()]
        placed[id(tensor)] = parts if isinstance(tensor, list) else type(tensor)(*parts, tensor.shape)  # type: ignore
    else:
        placed[id(tensor)] = arena.place(name, tensor, placement.strides.get(name, Stride.CONTIGUOUS))
    return placed[id(tensor)]


class Subject:
    """One kernel on one case. Its calls share their buffers."""

    def __init__(self, backend: Backend, signature: Signature, threads: int, watch: Watch) -> None:
        self._backend, self._signature, self._device = backend, signature, backend.device
        self._threads, self._watch = threads, watch
        self._arena: Arena | None = None
        # Bands make each of NumPy's temporaries slow, so they start once an output is seen to come from there.
        self._allocates = False
        # Held, so that the allocator cannot hand the same memory to the next call.
        self._previous = Spans(self._device, {})

    def call(self, arguments: Arguments, poison: int, placement: Placement = USUAL, again: bool = False) -> Call:
        """Raises KernelRaised for whatever the kernel raises, and Unsupported for strides that the device lacks."""
        device, lean = self._device, arguments.nbytes > LEAN_BYTES
        kernel = kernel_of(self._backend, self._signature, arguments.dtype.name)
        roomy = not lean or free_bytes() > _ROOM * arguments.nbytes
        if self._arena is None:
            # The reference has yet to read what the kernel will overwrite.
            copied = {*kernel.inplace.values(), *(self._signature.read_by(arguments.wanted) if roomy else ())}
            self._arena = Arena(self._backend, lean, copied)
        arena = self._arena
        arena.begin(poison, placement.offsets)
        values = self._signature.handed(arguments.stored)
        placed: dict[int, Any] = {}
        for name in (name for name in self._signature.input_names if values[name] is not None):
            values[name] = _place(arena, name, values[name], placement, placed)
        monitored = Monitored(device, kernel, self._signature, values, poison, again)
        ctx = context(self._signature, arguments, monitored.lending(arena.empty), placement.threads or self._threads)
        try:
            heap = poisoned_heap(poison, self._likely_sizes(arguments)) if roomy else nullcontext()
            with monitored:
                with heap, banded_numpy() if self._allocates or lean else nullcontext(), self._watch():
                    returned = invoke(kernel, ctx, values, device)
                outputs = by_name(returned, self._signature, arguments, device)
                monitored.outputs = {} if isinstance(outputs, Finding) else outputs
            if isinstance(outputs, Finding):
                return Call(poison, None, outputs)
            # Copied, since the next call uses the buffers again.
            fetch = device.download if lean else lambda array: np.array(device.download(array), order="C")
            fetched = {name: map_arrays(fetch, tensor) for name, tensor in outputs.items()}
        except Unsettled:
            return self.call(arguments, poison, placement, again=True)
        except DeviceFault as fault:
            return Call(poison, None, finding_of(fault))
        except (Exception, SystemExit) as error:
            raise KernelRaised from error
        if isinstance(fetched := unpacked(fetched, arguments), Finding):
            return Call(poison, None, fetched)
        if astray := next(self._astray(arena, outputs, fetched, values), None):
            return Call(poison, fetched, astray)
        views = {each.name for each in self._signature.outputs if each.views}
        arrays = flatten({name: tensor for name, tensor in outputs.items() if name not in views})
        homes = {name: arena.home(array) for name, array in arrays.items() if prod(array.shape)}
        own = {name: arrays[name] for name, home in homes.items() if home is None and not is_index(name)}
        allocations = [home for home in homes.values() if home is not None]
        taken, finding = {}, None
        # Outputs that each have an allocation to themselves can share memory with nothing but shared indices.
        if own or len(set(allocations)) < len(allocations) or not self._only_shared_indices(homes, arrays, values):
            inputs = flatten({name: values[name] for name in self._signature.input_names})
            taken, finding = self._sharing(kernel, arrays, own, inputs)
        finding = next(arena.damage(arrays, set(taken.values())), finding)
        blocks = {name: numpy_block(array) for name, array in own.items() if name not in taken}
        for name, block in blocks.items():
            self._allocates |= block is not None
            if block is not None and (reach := overrun(block)):
                finding = written_outside(name, "past", reach)
        unguarded = tuple(owner(name) for name, block in blocks.items() if block is None)
        return Call(poison, fetched, finding, unguarded, monitored.clues)

    def _astray(
        self, arena: Arena, outputs: Mapping[str, Any], fetched: Mapping[str, Any], values: Mapping[str, Any]
    ) -> Iterator[Finding]:
        """Outputs that do not lie where they must. Within its source, a view's values show its strides and offset."""
        for each in (
            each for each in self._signature.outputs if (each.views or each.laid_out) and each.name in outputs
        ):
            for name, array in (
                item for item in flatten({each.name: outputs[each.name]}).items() if prod(item[1].shape)
            ):
                if each.views:
                    inner, outer = map(self._device.span, (array, {**values, **outputs}[each.views]))
                    if inner and outer and not outer[0] <= inner[0] <= inner[1] <= outer[1]:
                        yield Finding.of(Cause.MEMORY, Sign.NOT_A_VIEW, name, each.views)
                elif each.laid_out:
                    strides, offset = (values[attr] for attr in each.laid_out)
                    if not arena.holds_only(array, fetched[name], offset, strides):
                        yield Finding.of(Cause.MEMORY, Sign.MISLAID, name, list(strides), offset)

    def _only_shared_indices(
        self, homes: Mapping[str, int | None], arrays: Mapping[str, Any], values: Mapping[str, Any]
    ) -> bool:
        """Whether each output array that is not the arena's is one of the inputs' index arrays."""
        sparse = (arrays_of(tensor).values() for tensor in values.values() if isinstance(tensor, Coo | Csr))
        indices = {id(array) for *structure, _ in sparse for array in structure}
        return all(id(arrays[name]) in indices for name, home in homes.items() if home is None)

    def _likely_sizes(self, arguments: Arguments) -> set[int]:
        sizes = set()
        sparse = [tensor for tensor in arguments.values.values() if isinstance(tensor, Coo | Csr)]
        for leaf in arguments.leaves.values():
            shape = leaf.shape
            if leaf.layout is Layout.DENSE:
                sizes.add(prod(shape) * leaf.dtype.itemsize)
            for tensor in sparse if leaf.layout is not Layout.DENSE else ():
                rows = prod(shape[:-2]) * (shape[-2] + 1) if leaf.layout is Layout.CSR else len(shape) * tensor.nnz
                sizes |= {tensor.values.nbytes, rows * tensor.index_dtype.itemsize}
        return sizes

    def _sharing(
        self, kernel: Kernel, arrays: Mapping[str, Any], own: Mapping[str, Any], inputs: Mapping[str, Any]
    ) -> tuple[dict[str, str], Finding | None]:
        """The input that each in-place output took, and the first sharing of memory that is not allowed."""
        device, spans = self._device, Spans(self._device, arrays)
        taken, faults = {}, []
        indices = [each.name for each in self._signature.inputs if each.dtype == DtypeRule.INDEX]
        for name, source in spans.overlaps(Spans(device, inputs)):
            if kernel.inplace.get(owner(name)) == owner(source):
                taken[name] = source
            elif not (is_index(name) and (is_index(source) or source in indices)):
                faults.append(Clue(Sign.ALIASES_INPUT, name, source))
        faults += [
            Clue(Sign.ALIASES_OUTPUT, a, b) for a, b in spans.overlaps(spans) if not (is_index(a) and is_index(b))
        ]
        faults += [Clue(Sign.ALIASES_ITSELF, name) for name in spans.folded() if name in own]
        fresh = Spans(device, {name: array for name, array in own.items() if name not in taken})
        faults += [Clue(Sign.ALIASES_EARLIER, name, old) for name, old in fresh.overlaps(self._previous)]
        self._previous = fresh
        return taken, Finding(Cause.MEMORY, (faults[0],)) if faults else None
