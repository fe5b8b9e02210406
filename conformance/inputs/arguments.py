"""From a case's sources to the arguments of one call, in one dtype."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import prod
from typing import Any

import numpy as np

from ...backends.device import HOST, Device
from ...backends.dtypes import DTYPES, is_floating
from ...backends.errors import InvalidArgument, UsageError
from ...backends.prototype import Input
from ...backends.tensors import Coo, Csr, Layout, Shape, Tensor, layout_of, nbytes_of, values_of, with_values
from ..files.case import LARGE, Case, DoesNotFit, Draw, Generated, Pattern, Source, Stored, Written
from ..files.casting import cast
from ..files.tensorfile import read_tensor
from ..spec.definition import Spec
from ..spec.forms import Outline
from ..spec.limits import check_tensor_bytes, size_text
from ..spec.precision import Origin
from ..spec.signature import MAX_RANK
from ..spec.sparse import MAX_CELLS, assemble, densify, malformation, positions
from ..spec.terms import Entries, Expected, Terms
from .draws import draw, seeded
from .machine import free_bytes
from .patterns import draw_positions, entry_count

#: Past this many bytes of inputs and outputs, a case runs once and its inputs are not copied.
LEAN_BYTES = 256 << 20


@dataclass(frozen=True, eq=False)
class Arguments:
    """Inputs and attributes by name, and what the shape check made of them."""

    values: Mapping[str, Any]
    dtype: np.dtype
    wanted: tuple[str, ...]
    #: Each output's shape, or the shape check's refusal.
    shapes: Mapping[str, Shape] | InvalidArgument
    origin: Origin
    #: The same arguments before they were rounded to the dtype, where that changed any.
    unrounded: Mapping[str, Any] | None
    #: Of the inputs that are read and the outputs that are wanted.
    nbytes: int


def load(
    source: Written | Stored, name: str, dtypes: Sequence[np.dtype], layout: Layout, like: Coo | Csr | None = None
) -> Tensor:
    """A written or stored tensor in `layout`, with its values not yet rounded.

    A dense one takes the entries of `like`, zeros included, where those cover it and repeat no cell.
    """
    stored = isinstance(source, Stored)
    tensor = read_tensor(source, name, bfloat16=DTYPES["bfloat16"] in dtypes) if stored else source.tensor
    if like is not None and isinstance(tensor, np.ndarray) and tensor.shape == like.shape:
        at = positions(like)
        values = tensor.reshape(prod(like.shape[: like.sparse_dims]), *like.values.shape[1:])[at]
        if len(np.unique(at)) == len(at) and np.count_nonzero(values) == np.count_nonzero(tensor):
            return with_values(like, values)
    return to_layout(tensor, layout, name, source.index_dtype if stored else None)


def to_layout(tensor: Tensor, layout: Layout, name: str, index_dtype: str | None = None) -> Tensor:
    """Convert between layouts. A dense tensor's zeros are not stored; a sparse one keeps every entry."""
    if layout_of(tensor) is layout:
        return tensor
    if not isinstance(tensor, np.ndarray) and (problem := malformation(tensor)):
        raise UsageError(f"{name}{problem}, so it cannot be converted to {layout}")
    if layout is Layout.DENSE:
        return densify(tensor)
    if layout is Layout.CSR and (tensor.ndim not in (2, 3) or (isinstance(tensor, Coo) and tensor.values.ndim > 1)):
        raise UsageError(f"{name} has shape {list(tensor.shape)}, but CSR is 2-D or 3-D, without dense dims")
    if isinstance(tensor, np.ndarray):
        at = np.flatnonzero(tensor)
        return assemble(layout, at, tensor.reshape(-1)[at], tensor.shape, np.dtype(index_dtype or "int64"))
    return assemble(layout, positions(tensor), tensor.values, tensor.shape, tensor.index_dtype)


def longest_sum(expected: Mapping[str, Expected], wanted: Sequence[str]) -> int:
    sums = (each.values if isinstance(each, Entries) else each for name, each in expected.items() if name in wanted)
    return max([1, *(each.longest for each in sums if isinstance(each, Terms))])


class Binder:
    """Makes a case's arguments. Generated values depend only on the seed, the kernel, the case's name and the dtype.

    With `shared`, they are the same in each of those dtypes, all of which hold them.
    """

    def __init__(
        self, spec: Spec, case: Case, dtype: str, seed: int, shared: Sequence[str] = (), device: Device = HOST
    ) -> None:
        self._spec, self._case = spec, case
        # What comes back from a device is a copy in host memory, and so is what is on one that lives there.
        self._copies = 0 if device.shares_memory else 1 if device.exclusive else 2
        signature = spec.signature
        self._dtypes = [DTYPES[name] for name in dict.fromkeys((dtype, *shared))]
        self._key = (seed, case.kernel, case.name, "+".join(sorted({dtype, *shared})))
        self._wanted = signature.wanted(case.outputs)
        self._read = signature.read_by(self._wanted)
        self._attrs = {**signature.defaults, **{name: signature.attribute(name, v) for name, v in case.attrs.items()}}
        self._given: dict[str, Tensor | None] = {}
        self._unrounded: dict[str, Any] = {
            name: written
            for name, value in case.attrs.items()
            if (written := signature.attribute(name, value, rounded=False)) != self._attrs[name]
        }
        self._generated: dict[Input, Generated] = {}
        for each in signature.inputs:
            self._take(each, case.inputs.get(each.name, None if each.optional else Generated()))
        self._complete()

    def _take(self, each: Input, source: Source) -> None:
        if source is None:
            self._given[each.name] = None
        elif isinstance(source, Generated):
            self._generated[each] = source
        else:
            tensor = load(source, each.name, self._dtypes, each.layout)
            written = rounded = values_of(tensor)
            for dtype in (*sorted(self._dtypes, key=lambda dtype: (-dtype.itemsize, dtype.name)), self._dtypes[0]):
                rounded = cast(rounded, dtype, each.name)
            self._given[each.name] = with_values(tensor, rounded)
            if self._case.expect.outputs and is_floating(rounded.dtype) and written.dtype != rounded.dtype:
                wide = written.astype(
                    np.complex128 if rounded.dtype.kind == "c" or written.dtype.kind == "c" else float
                )
                wide = wide if rounded.dtype.kind == "c" else wide.real
                if not np.array_equal(wide, rounded.astype(wide.dtype), equal_nan=True):
                    self._unrounded[each.name] = with_values(tensor, wide)

    def _complete(self) -> None:
        """Give a shape to every generated input and list attribute that lacks one."""
        lists = [name for name, default in self._spec.signature.defaults.items() if default is None]
        missing = [name for name in lists if self._attrs[name] is None]
        if not missing and all(source.shape is not None for source in self._generated.values()):
            return
        known = {name: Outline(self._attrs[name]) for name in lists if name not in missing}
        known |= {
            each.name: Outline(s.shape, s.dense_dims) for each, s in self._generated.items() if s.shape is not None
        }
        sparse = [tensor for tensor in self._given.values() if isinstance(tensor, Coo | Csr)]
        for name, tensor in self._given.items():
            if tensor is not None:
                dense_dims = max(0, tensor.values.ndim - 1) if isinstance(tensor, Coo) else 0
                known[name] = Outline(tensor.shape, dense_dims)
        found = self._spec.generator.complete(known, self._attrs)
        self._attrs |= {name: found[name].shape for name in missing}
        for each, source in self._generated.items():
            if source.shape is None:
                shape, dense_dims = found[each.name]
                if each.layout is not Layout.DENSE and source == Generated() and sparse:
                    nnz = min(len(np.atleast_1d(sparse[0].values)), prod(shape[: len(shape) - dense_dims]))
                    source = replace(source, nnz=nnz, index_dtype=sparse[0].index_dtype.name)
                self._generated[each] = replace(source, shape=shape, dense_dims=dense_dims)

    @property
    def varies(self) -> bool:
        """Whether a second draw would differ from the first."""
        return any(each.name in self._read and source.fill is None for each, source in self._generated.items())

    def first(self) -> Arguments:
        return self._bind(self._generated, 0, None)

    def second(self, longest: int) -> Arguments:
        """The same shapes with new entries and values: exact ones, or random ones where the first were exact."""
        exact = self._origin(self._generated) is Origin.EXACT or not all(map(self._is_drawn, self._read_names()))
        kind = Draw.RANDOM if exact else Draw.EXACT
        return self._bind({each: replace(s, draw=kind) for each, s in self._generated.items()}, 1, longest)

    def _read_names(self) -> list[str]:
        return [name for name in self._read if self._given.get(name, True) is not None]

    def _is_drawn(self, name: str) -> bool:
        return any(each.name == name and source.fill is None for each, source in self._generated.items())

    def _origin(self, generated: Mapping[Input, Generated]) -> Origin:
        kinds = {source.draw for each, source in generated.items() if each.name in self._read}
        drawn = all(map(self._is_drawn, self._read_names()))
        if drawn and kinds == {Draw.EXACT}:
            return Origin.EXACT
        independent = drawn and kinds <= {Draw.RANDOM, Draw.POSITIVE}
        return Origin.INDEPENDENT if independent or LARGE in self._case.tags else Origin.ANY

    def _bind(self, generated: Mapping[Input, Generated], turn: int, longest: int | None) -> Arguments:
        dtype = self._dtypes[0]
        rng = seeded(*self._key, turn)
        # Structure comes first, round placeholder values: it decides validity, memory, and the length of the sums.
        values = self._given | {each.name: self._structure(rng, each, s) for each, s in generated.items()} | self._attrs
        try:
            shapes: Mapping[str, Shape] | InvalidArgument = self._spec.validate(values)
        except InvalidArgument as refusal:
            shapes = refusal
        nbytes = self._footprint(values, shapes)
        if longest is None and any(source.draw is Draw.EXACT for source in generated.values()):
            longest = (
                1 if isinstance(shapes, InvalidArgument) else longest_sum(self._spec.expected(values), self._wanted)
            )
        which = 0
        for each, source in generated.items():
            shape = values_of(values[each.name]).shape
            if nbytes > LEAN_BYTES and each.name not in self._read:
                drawn = np.zeros(shape, dtype)  # Pages that are never touched cost nothing.
            elif source.fill is not None:
                drawn = np.full(shape, cast(np.array(source.fill), dtype, each.name))
            else:
                drawn = draw(rng, source.draw, shape, self._dtypes, longest or 1, which)
                which += each.name in self._read
            if source.pattern is Pattern.ZEROS and each.layout is not Layout.DENSE:
                drawn[::2] = 0
            values[each.name] = with_values(values[each.name], drawn)
        unrounded = values | self._unrounded if self._unrounded else None
        return Arguments(values, dtype, self._wanted, shapes, self._origin(generated), unrounded, nbytes)

    def _structure(self, rng: np.random.Generator, each: Input, source: Generated) -> Tensor:
        shape, zero = source.shape, np.zeros((), self._dtypes[0])
        assert shape is not None
        if len(shape) > 3 * MAX_RANK:
            raise UsageError(f"{each.name} has rank {len(shape)}; the highest is {MAX_RANK}")
        if each.layout is Layout.DENSE:
            if source.nnz is not None or source.density is not None:
                raise UsageError(f"{each.name} is dense, so it takes no nnz or density")
            check_tensor_bytes(shape, zero.itemsize)
            return np.broadcast_to(zero, shape)
        if each.layout is Layout.CSR and (len(shape) not in (2, 3) or source.dense_dims):
            raise UsageError(f"{each.name} has shape {list(shape)}, but CSR is 2-D or 3-D, without dense dims")
        split = len(shape) - source.dense_dims
        if (
            prod(filter(None, shape)) > MAX_CELLS
            or max(shape[:split], default=0) > np.iinfo(source.index_dtype).max + 1
        ):
            raise UsageError(f"{each.name} has shape {list(shape)}, past what {source.index_dtype} indices hold")
        nnz = entry_count(source, shape[:split])
        rows = prod(shape[:-1]) if each.layout is Layout.CSR else 0
        _reserve(check_tensor_bytes((nnz * (split + 4 + prod(shape[split:])) + 3 * rows,), 8))
        at = draw_positions(rng, source.pattern, shape[:split], nnz)
        placeholder = np.broadcast_to(zero, (len(at), *shape[split:]))
        return assemble(each.layout, at, placeholder, shape, np.dtype(source.index_dtype))

    def _footprint(self, values: Mapping[str, Any], shapes: Mapping[str, Shape] | InvalidArgument) -> int:
        nbytes = sum(nbytes_of(values[name]) for name in self._read)
        sparse = max((nbytes_of(tensor) for tensor in values.values() if isinstance(tensor, Coo | Csr)), default=0)
        for output in self._spec.signature.outputs if not isinstance(shapes, InvalidArgument) else ():
            if output.name in self._wanted and not isinstance(shapes, InvalidArgument):
                shape = shapes[output.name]
                if output.layout is Layout.DENSE:
                    nbytes += check_tensor_bytes(shape, self._dtypes[0].itemsize)
                else:
                    nbytes += sparse + (check_tensor_bytes(shape[:-1], 8) if output.layout is Layout.CSR else 0)
        unread = sum(nbytes_of(values[name]) for name in self._spec.signature.input_names if name not in self._read)
        _reserve(nbytes + self._copies * (nbytes + unread))
        return nbytes if nbytes + unread <= LEAN_BYTES else max(nbytes, LEAN_BYTES + 1)


def _reserve(nbytes: int) -> None:
    """Raise DoesNotFit unless these bytes are free, with a quarter more for the kernel's scratch and the judge."""
    if nbytes > LEAN_BYTES and 1.25 * nbytes > (free := free_bytes()):
        raise DoesNotFit(f"needs {size_text(1.25 * nbytes)} of memory, and {size_text(free)} is free")
