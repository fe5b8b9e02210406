"""Written and stored tensors, in the layout that a kernel takes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from math import prod

import numpy as np

from ...backends.errors import UsageError
from ...backends.prototype import Input, Output
from ...backends.tensors import Coo, Csr, Layout, Tensor, layout_of, with_values
from ..claims.claim import Leaf
from ..files.bits import Bits
from ..files.case import Generated, Listed, Source, Stored, Written
from ..files.tensorfile import KEYED, has_tensor, read_tensor
from ..numerics.sparse import assemble, cells_of, densify, malformation, positions


def slots(tensor: Input | Output, source: Source) -> Iterator[tuple[str, Source]]:
    """The source of a tensor, or those of each tensor of a list, as "x[0]" and so on."""
    if isinstance(source, Listed) != tensor.listed and not isinstance(source, Generated | Stored | None):
        hint = "a list of tensors; write {list: [TENSOR, ...]}" if tensor.listed else "one tensor, not a list"
        raise UsageError(f"{tensor.name} is {hint}")
    if not tensor.listed or source is None:
        yield tensor.name, source
    elif isinstance(source, Stored):
        if source.path.suffix.lower() not in KEYED:
            raise UsageError(f"{source.path} holds one tensor, not the list {tensor.name}; is it {tensor.name}[0]?")
        for at in count():
            item = replace(source, key=f"{source.key or tensor.name}[{at}]")
            if at and not has_tensor(item):
                return
            yield f"{tensor.name}[{at}]", item
    else:
        items = source.items if isinstance(source, Listed) else (source, source)
        yield from ((f"{tensor.name}[{at}]", item) for at, item in enumerate(items))


def load(source: Written | Stored | Bits, name: str, dtypes: Sequence[np.dtype]) -> Tensor:
    """In the layout that it has there, with its values not yet rounded."""
    if isinstance(source, Bits):
        return source.values(dtypes)
    return source.tensor if isinstance(source, Written) else read_tensor(source, name, dtypes)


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


def conformed(name: str, tensor: Tensor, leaf: Leaf, like: Coo | Csr | None) -> Tensor:
    """A written or dumped output in its layout.

    A dense one takes the entries of `like`, zeros included, where those cover it and repeat no cell.
    """
    if like is not None and isinstance(tensor, np.ndarray) and tensor.shape == like.shape:
        at = positions(like)
        values = tensor.reshape(prod(like.shape[: like.sparse_dims]), *like.values.shape[1:])[at]
        if len(cells_of(at)) == len(at) and np.count_nonzero(values) == np.count_nonzero(tensor):
            return with_values(like, values)
    return to_layout(tensor, leaf.layout, name)
