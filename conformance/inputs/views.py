"""Strided views of a case's inputs, for kernels that say they take them."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from enum import Enum

import numpy as np

from ...backends.tensors import Shape, arrays_of
from ..numerics.arithmetic import Origin
from ..spec.definition import Definition
from .arguments import Arguments

_ALL_STRIDES_BYTES = 4 << 10


class Stride(Enum):
    """How a dense input lies in memory."""

    CONTIGUOUS = "contiguous"
    TRANSPOSED = "transposed"
    STEPPED = "stepped"
    REVERSED = "reversed"
    #: Rows are contiguous but not adjacent, as in `a[:, :n]`.
    PADDED = "padded"
    PADDED_TRANSPOSED = "padded and transposed"
    #: Only the last two axes change places, and only the first runs backwards.
    SWAPPED = "partly transposed"
    FLIPPED = "reversed along the first axis"
    #: The host array's own zero strides are kept.
    BROADCAST = "stride-0"

    def of(self, array: np.ndarray) -> tuple[int, Shape | None, int]:
        """The offset of the first element, the strides, and the bytes in all."""
        if self is Stride.CONTIGUOUS or array.size == 0 or array.ndim == 0:
            return 0, None, array.nbytes
        inner_first = list(range(array.ndim))
        if self not in (Stride.TRANSPOSED, Stride.PADDED_TRANSPOSED):
            inner_first.reverse()
        if self is Stride.SWAPPED:
            inner_first[:2] = inner_first[1::-1]
        padding = {Stride.STEPPED: 1, Stride.PADDED: 3, Stride.PADDED_TRANSPOSED: 3}.get(self, 0) * array.itemsize
        strides, size = [0] * array.ndim, array.itemsize * (2 if self is Stride.STEPPED else 1)
        for axis in inner_first:
            if self is not Stride.BROADCAST or array.strides[axis]:
                strides[axis], size = size, size * array.shape[axis] + padding
        offset = 0
        for axis in range({Stride.REVERSED: array.ndim, Stride.FLIPPED: 1}.get(self, 0)):
            offset += strides[axis] * (array.shape[axis] - 1)
            strides[axis] *= -1
        return offset, tuple(strides), size


def strided_views(
    spec: Definition, arguments: Arguments, rng: np.random.Generator
) -> Iterator[tuple[Arguments, Mapping[str, Stride]]]:
    """The arguments of each further call, and how its inputs lie. Only a stride-0 view changes the values."""
    values, read = arguments.values, spec.signature.read_by(arguments.wanted)
    dense = [name for name, value in values.items() if isinstance(value, np.ndarray) and value.size > 1]
    dense = [name for name in dense if name not in (e.name for e in spec.signature.inputs if e.strided is False)]
    kinds = [kind for kind in Stride if kind not in (Stride.CONTIGUOUS, Stride.BROADCAST)]
    # A constant factor may be taken out of a sum, as einsum does, which can turn a NaN into an infinity.
    finite = all(np.isfinite(array).all() for name in read for array in arrays_of(values[name]).values())
    bound = {*spec.domains, *(name for each in spec.saved.values() for name in each.names.values())}
    broadcast = [name for name in dense if name in read and finite and name not in bound]
    # A small written case meets each kind in all inputs at once, and any other a mixture. Then one input alone.
    together = [dict.fromkeys(dense, kind) for kind in kinds]
    alone = [{name: kind} for name in dense for kind in kinds]
    if not arguments.own or arguments.nbytes > _ALL_STRIDES_BYTES:
        together = [{name: kinds[rng.integers(len(kinds))] for name in dense}]
        broadcast = broadcast and [broadcast[rng.integers(len(broadcast))]]
    for strides in (*together, alone[rng.integers(len(alone))]) if dense else ():
        yield arguments, strides
    for name in broadcast:
        # One long axis is folded; at times all are, as they are for the gradient of a sum.
        axes = np.flatnonzero(np.array(values[name].shape) > 1)
        folded = axes if rng.random() < 0.3 else [rng.choice(axes)]
        corner = tuple(slice(0, 1) if axis in folded else slice(None) for axis in range(values[name].ndim))
        view = np.broadcast_to(values[name][corner], values[name].shape)
        yield replace(arguments, values={**values, name: view}, origin=Origin.ANY, own=False), {name: Stride.BROADCAST}
