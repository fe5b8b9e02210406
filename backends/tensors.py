"""Sparse tensors. Dense ones are plain arrays of the host or of a device."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, TypeAlias

import numpy as np

Shape: TypeAlias = tuple[int, ...]


class Layout(StrEnum):
    DENSE = "dense"
    COO = "coo"
    CSR = "csr"


class _Sparse:
    values: Any
    shape: Shape

    def __post_init__(self) -> None:
        object.__setattr__(self, "shape", tuple(map(int, self.shape)))

    @property
    def dtype(self) -> Any:
        return self.values.dtype

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def nnz(self) -> int:
        return self.values.shape[0]


@dataclass(frozen=True, eq=False)
class Coo(_Sparse):
    """`indices` is [sparse dims, nnz] and `values` is [nnz, dense dims...]. Entries may be unsorted or repeated."""

    layout = Layout.COO

    indices: Any
    values: Any
    shape: Shape

    @property
    def index_dtype(self) -> Any:
        return self.indices.dtype

    @property
    def sparse_dims(self) -> int:
        return self.indices.shape[0]


@dataclass(frozen=True, eq=False)
class Csr(_Sparse):
    """2-D or 3-D. In 3-D, `crows` is flat and restarts at 0 in each batch; `cols` and `values` are concatenated."""

    layout = Layout.CSR

    crows: Any
    cols: Any
    values: Any
    shape: Shape

    @property
    def index_dtype(self) -> Any:
        return self.cols.dtype

    @property
    def sparse_dims(self) -> int:
        return len(self.shape)


Tensor: TypeAlias = np.ndarray | Coo | Csr


def layout_of(tensor: Any) -> Layout:
    return tensor.layout if isinstance(tensor, Coo | Csr) else Layout.DENSE


def arrays_of(tensor: Any) -> dict[str, Any]:
    """The arrays that make up a tensor, by the suffix that names them in messages: "", ".values", "[2]"."""
    if isinstance(tensor, list):
        return {f"[{at}]": array for at, array in enumerate(tensor)}
    if isinstance(tensor, Coo):
        return {".indices": tensor.indices, ".values": tensor.values}
    if isinstance(tensor, Csr):
        return {".crows": tensor.crows, ".cols": tensor.cols, ".values": tensor.values}
    return {} if tensor is None else {"": tensor}


def map_arrays(change: Callable[[Any], Any], tensor: Any) -> Any:
    """The same tensor with `change` applied to each of its arrays. An absent tensor stays absent."""
    if isinstance(tensor, list):
        return list(map(change, tensor))
    if isinstance(tensor, Coo):
        return Coo(change(tensor.indices), change(tensor.values), tensor.shape)
    if isinstance(tensor, Csr):
        return Csr(change(tensor.crows), change(tensor.cols), change(tensor.values), tensor.shape)
    return None if tensor is None else change(tensor)


def values_of(tensor: Any) -> Any:
    return tensor.values if isinstance(tensor, _Sparse) else tensor


def with_values(tensor: Any, values: Any) -> Any:
    """A tensor with the same structure, sharing its index arrays, and these values."""
    if isinstance(tensor, Coo):
        return Coo(tensor.indices, values, tensor.shape)
    if isinstance(tensor, Csr):
        return Csr(tensor.crows, tensor.cols, values, tensor.shape)
    return values


def nbytes_of(tensor: Any) -> int:
    return sum(array.nbytes for array in arrays_of(tensor).values())


def contiguous_strides(shape: Shape, dtype: np.dtype) -> Shape:
    strides, step = [], dtype.itemsize
    for extent in reversed(shape):
        strides.append(step)
        step *= extent or 1
    return tuple(reversed(strides))


def reach_of(array: Any) -> tuple[int, int]:
    """The offsets, from a non-empty array's first element, of its lowest byte and the one past its highest."""
    ends = [(extent - 1) * stride for extent, stride in zip(array.shape, array.strides, strict=True)]
    return sum(end for end in ends if end < 0), sum(end for end in ends if end > 0) + array.dtype.itemsize
