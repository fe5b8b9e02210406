"""Conversions between layouts, a sparse tensor's own arrays, and masks."""

from collections.abc import Iterator
from dataclasses import replace
from math import prod
from typing import Any

import numpy as np

from ..language import *
from .entries import converted_to, looked_up, standing_for
from .registered import SMALL, WIDE
from .rows import Thin

_COO, _CSR = Layout.COO, Layout.CSR
_PLAIN = WIDE + SMALL + COMPLEX
_ANY = (*_PLAIN, "float16")
_NUMBERS, _FEWER = (tuple(each for each in _ANY if each not in left) for left in (("bool",), ("bool", "int8")))


def _cells(dense: Value, like: Coo | Csr) -> Value:
    """With one row for each cell of the sparse dims."""
    return dense.reshape((prod(like.shape[: like.sparse_dims]), *like.shape[like.sparse_dims :]))


def _masked(dense: Value, like: Coo | Csr) -> Entries:
    return Entries(like, _cells(dense, like)[positions(like)])


def _dense(x: Any) -> Value:
    return x.values.added_at(positions(x), prod(x.shape[: x.sparse_dims])).reshape(x.shape)


def _same(layout: Layout, *names: str, dense: str = "") -> Family:
    return Family(lambda: {}, *sparse_forms(layout, *names, dense=dense))


@kernel(_same(_COO), _FEWER, polynomial=True, out=_COO)
def coalesce_coo(x: Coo) -> Entries:
    """x's entries in order, with those of one cell added up. One that comes to 0 is still stored."""
    return replace(standing_for(x, positions(x), x.values, x.shape), ordered=True, free=False)


def _matrices(x: Any) -> Shape:
    if x.ndim not in (2, 3) or getattr(x, "sparse_dims", x.ndim) != x.ndim:
        raise InvalidArgument(f"CSR is 2-D or 3-D, without dense dims, and x is not: its shape is {list(x.shape)}")
    return x.shape


@kernel(
    Family(_matrices, *(Form({**each.shapes, "out": each.shapes["_"]}, role=each.role) for each in sparse_forms(_CSR))),
    _ANY,
    polynomial=True,
    out=_CSR,
)
def coo_to_csr(x: Coo) -> Entries:
    """The same tensor, which is coalesced if x is."""
    return converted_to(_CSR, x)


@kernel(_same(_CSR), _ANY, polynomial=True, out=_COO)
def csr_to_coo(x: Csr) -> Entries:
    """The same tensor, which is coalesced if x is."""
    return converted_to(_COO, x)


@kernel(_same(_COO, dense="out"), _ANY, polynomial=True)
def coo_to_dense(x: Coo) -> Value:
    """The same tensor. Entries of one cell add up."""
    return _dense(x)


@gradient(coo_to_dense, "x_grad", dtypes=_PLAIN)
def coo_to_dense_grad(x: Coo, out_grad: Value) -> Entries:
    """out_grad at x's entries."""
    return _masked(out_grad, x)


@kernel(_same(_CSR, dense="out"), _ANY, polynomial=True)
def csr_to_dense(x: Csr) -> Value:
    """The same tensor. Entries of one cell add up."""
    return _dense(x)


def _stored(layout: Layout, x: Value, sparse_dims: int) -> Entries:
    cells = x.reshape((prod(x.shape[:sparse_dims]), *x.shape[sparse_dims:]))
    at = np.flatnonzero((cells.array != 0).any(tuple(range(1, cells.ndim))))
    return Entries(assemble(layout, at, cells.array[at], x.shape, np.dtype(np.int64)), cells[at])


def _splittable(x: Any, sparse_dim: int) -> Shape:
    if not 1 <= sparse_dim <= x.ndim:
        raise InvalidArgument(f"sparse_dim is {sparse_dim}, outside 1 to the rank {x.ndim}")
    return x.shape


_SPLITS = [("n", 1), ("a b c", 1), ("a b c", 3), ("a b c d e", 4)]
_SPARSIFYING = Family(
    _splittable, *(Form({"x": x}, {"sparse_dim": 2}) for x in ("m n", "m n d")), *corners("sparse_dim", _SPLITS)
)


@kernel(_SPARSIFYING, _NUMBERS, polynomial=True, x=Thin(), out=_COO)
def dense_to_coo(x: Value, sparse_dim: int) -> Entries:
    """In order, each cell of the first `sparse_dim` axes that holds anything but zeros. Indices are int64."""
    return _stored(_COO, x, sparse_dim)


@kernel(Family(_matrices, *sparse_forms(_CSR)), _NUMBERS, polynomial=True, x=Thin(), out=_CSR)
def dense_to_csr(x: Value) -> Entries:
    """In order, each element that is not zero. Indices are int64."""
    return _stored(_CSR, x, x.ndim)


@kernel(
    Family(lambda x: x.indices.shape, *sparse_forms(_COO)),
    (*WIDE, "int8", "uint8", "float16"),
    polynomial=True,
    out=lambda x: x.index_dtype.name,
)
def indices_coo(x: Coo) -> Value:
    """x's indices."""
    return verbatim(x.indices)


@kernel(Family(lambda x: x.values.shape, *sparse_forms(_COO)), _ANY, polynomial=True)
def values_coo(x: Coo) -> Value:
    """x's values, as they are stored."""
    return x.values


@gradient(values_coo, "x_grad", dtypes=_PLAIN, fitted=lambda x: {"out_grad": x.values.shape})
def values_coo_grad(x: Coo, out_grad: Value) -> Entries:
    """x's entries, with out_grad as their values."""
    return Entries(x, out_grad)


@kernel(Family(lambda x: x.values.shape, *sparse_forms(_CSR)), _ANY, polynomial=True)
def values_csr(x: Csr) -> Value:
    """x's values, as they are stored."""
    return x.values


def _assembled(values: Any, indices: Any, shape: Ints) -> Shape:
    if (
        indices.ndim != 2
        or not 0 < len(indices) <= len(shape)
        or values.shape != (indices.shape[1], *shape[len(indices) :])
    ):
        raise InvalidArgument(
            f"values of {list(values.shape)} and indices of {list(indices.shape)} do not fit the shape {list(shape)}"
        )
    if min(shape) < 0 or prod(shape) > (2**63 - 1) or len(shape) > MAX_RANK:
        raise InvalidArgument(f"shape {list(shape)} is negative, past 2^63-1 cells, or past rank {MAX_RANK}")
    return tuple(shape)


_PARTS = [("e", "2 e", "m n", Role.MAIN), ("e d", "1 e", "n d", Role.MAIN), ("e", "4 e", "a b c d", Role.CORNER)]
_ASSEMBLING = Family(
    _assembled, *(Form({"values": v, "indices": i, "shape": s}, role=role) for v, i, s, role in _PARTS)
)


@kernel(_ASSEMBLING, _FEWER, polynomial=True, indices=Coordinates("shape", 0), out=_COO)
def sparse_coo_tensor(values: Value, indices: Value, shape: Ints) -> Entries:
    """The tensor of these arrays, as they are."""
    return Entries(Coo(indices.array, values.array, shape), values)


def _picked(indices: Any, out_grad: Coo) -> Shape:
    if indices.ndim != 2 or len(indices) != out_grad.sparse_dims:
        raise InvalidArgument(f"indices of {list(indices.shape)} do not fit {out_grad.sparse_dims} sparse dims")
    if indices.dtype != out_grad.index_dtype:
        raise InvalidArgument(f"indices are {indices.dtype}, but those of out_grad are {out_grad.index_dtype}")
    return (indices.shape[1], *out_grad.shape[out_grad.sparse_dims :])


_PICKING = Family(_picked, *(Form({"out_grad": x, "indices": i}) for x, i in (("m n", "2 1"), ("n | d", "1 1"))))


class _Stored(Coordinates):
    """The entries of out_grad in another order, as when it is the gradient of the tensor that these indices made."""

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Any) -> np.ndarray:
        stored = arguments[self.into].indices
        return rng.permutation(stored, axis=1) if stored.shape == drawn.shape else super().fold(drawn, rng, arguments)


_STORED: dict[str, Any] = {
    "indices": _Stored("out_grad", 0),
    "fitted": lambda out_grad: {"indices": out_grad.indices.shape},
}


@gradient(sparse_coo_tensor, "values_grad=values", family=_PICKING, **_STORED)
def sparse_coo_tensor_grad(indices: Value, out_grad: Coo) -> Value:
    """out_grad at these indices, which is 0 where it stores nothing."""
    return looked_up(out_grad, positions(Coo(indices.array, None, out_grad.shape))).sum(())


def _masks(layout: Layout) -> Iterator[Definition]:
    family = Family(lambda: {}, *sparse_forms(layout, "mask", dense="x"))

    @kernel(family, _PLAIN, name=f"mask_as_{layout}", polynomial=True, mask=layout, out=layout)
    def mask_as(x: Value, mask: Coo) -> Entries:
        """x at the entries of mask, whose values do not matter."""
        return _masked(x, mask)

    traits: dict[str, Any] = {"x": UNREAD, "mask": (layout, UNREAD), "out_grad": layout}

    @gradient(mask_as, "x_grad", name=f"{mask_as.name}_grad", dtypes=_ANY, one_pattern=True, **traits)
    def mask_as_grad(x: Value, mask: Coo, out_grad: Coo) -> Value:
        """out_grad, which has mask's entries, as a dense tensor. Entries of one cell add up."""
        return _dense(out_grad)

    yield from (mask_as, mask_as_grad)


MASKS = [*_masks(_COO), *_masks(_CSR)]
