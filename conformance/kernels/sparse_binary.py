"""Arithmetic on two sparse tensors, whose patterns may differ, and its gradients."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..language import *
from .entries import looked_up, require_alike, require_coalesced, union
from .integers import fits, in_integers, quotient
from .registered import WIDE
from .slopes import passed


def _alike(x: Coo, y: Coo, out: Coo | None = None) -> Shape:
    require_alike(x=x, y=y, **({} if out is None else {"dout": out}))
    return x.shape


def _coalesced(x: Coo, y: Coo, out: Coo | None = None) -> Shape:
    require_coalesced(x=x, y=y)
    return _alike(x, y, out)


def _result(x: Coo, y: Coo) -> dict[str, Any]:
    _alike(x, y)
    return dict.fromkeys(("out", "dout"), union(x, y))


def _on_union(x: Coo, y: Coo) -> tuple[Any, Value, Value]:
    like = union(x, y)
    return like, looked_up(x, positions(like)), looked_up(y, positions(like))


def _sum(x: Coo, y: Coo, second: Value) -> Entries:
    like = union(x, y)
    mine, theirs = (np.searchsorted(positions(like), positions(each)) for each in (x, y))
    return Entries(
        like, x.values.added_at(mine, like.nnz) + second.added_at(theirs, like.nnz), ordered=False, free=True
    )


def _has(tensor: Coo, at: np.ndarray) -> np.ndarray:
    return stored_at(tensor, at)[0].reshape(-1, *[1] * (len(tensor.values.shape) - 1))


def _product(a: Value, b: Value, both: np.ndarray) -> Value:
    """Where a factor is not stored, a kernel may skip the product, or get NaN from an infinity times 0."""
    return a * b if np.isfinite(a.array).all() and np.isfinite(b.array).all() else passed(both, a * b, a * b)


def _specified(layout: Layout) -> Iterator[Definition]:
    forms, sparse = sparse_forms(layout, "x", "y"), dict[str, Any](x=layout, y=layout)
    linear, merging, dtypes = Family(_alike, *forms), Family(_coalesced, *forms), WIDE + COMPLEX

    def forward(name: str, family: Family, **traits: Any) -> Any:
        return kernel(family, dtypes, name=f"{name}_{layout}_{layout}", out=layout, **sparse, **traits)

    def backward(of: Definition, **traits: Any) -> Any:
        return gradient(of, "dx dy", name=f"{of.name}_grad", fitted=_result, dout=layout, **sparse, **traits)

    @forward("add", linear, polynomial=True)
    def add(x: Coo, y: Coo) -> Entries:
        """x + y, stored in any way. PHI stores the union of the patterns, with the entries that cancel."""
        return _sum(x, y, y.values)

    @backward(add, dx=reads("x", "dout"), dy=reads("y", "dout"))
    def add_grad(x: Coo, y: Coo, dout: Coo) -> tuple[Entries, ...]:
        """dout at the entries of x, and at those of y."""
        return tuple(Entries(each, looked_up(dout, positions(each)).sum(())) for each in (x, y))

    @forward("subtract", linear, polynomial=True)
    def subtract(x: Coo, y: Coo) -> Entries:
        """x − y, stored in any way. PHI stores the union of the patterns, with the entries that cancel."""
        return _sum(x, y, -y.values)

    @backward(subtract, dx=reads("x", "dout"), dy=reads("y", "dout"))
    def subtract_grad(x: Coo, y: Coo, dout: Coo) -> tuple[Entries, ...]:
        """dout at the entries of x, and −dout at those of y."""
        return Entries(x, looked_up(dout, positions(x)).sum(())), Entries(y, -looked_up(dout, positions(y)))

    @forward("multiply", merging, polynomial=True, coalesced=True)
    def multiply(x: Coo, y: Coo) -> Entries:
        """x·y of coalesced tensors, stored in any way. PHI stores the union of the patterns.

        Where one is not finite and the other stores nothing, 0 is right, and so is PHI's NaN.
        """
        like, left, right = _on_union(x, y)
        both = _has(x, positions(like)) & _has(y, positions(like))
        return Entries(like, _product(left, right, both), ordered=False, free=True)

    @backward(multiply)
    def multiply_grad(x: Coo, y: Coo, dout: Coo) -> tuple[Entries, ...]:
        """dout·conj(y) at the entries of x, and dout·conj(x) at those of y."""
        pairs = ((own, other, positions(own)) for own, other in ((x, y), (y, x)))
        return tuple(
            Entries(own, _product(looked_up(dout, at), looked_up(other, at).conj(), _has(other, at)))
            for own, other, at in pairs
        )

    @forward("divide", merging, coalesced=True)
    def divide(x: Coo, y: Coo) -> Entries:
        """x/y of coalesced tensors, stored in any way. Integers are cut toward 0, and unspecified where y is 0.

        A cell that neither stores is 0/0. PHI stores a NaN in each, and a kernel may also leave them out.
        """
        like, left, right = _on_union(x, y)
        return Entries(like, _over(left, right), ordered=False, free=True, undefined=True)

    @backward(divide, out=layout)
    def divide_grad(x: Coo, y: Coo, out: Coo, dout: Coo) -> tuple[Entries, ...]:
        """dout/conj(y) at the entries of x, and −dout·conj(out/y) at those of y. Where y has no entry, dx may be 0."""
        at, theirs = positions(x), positions(y)
        dx = _over(looked_up(dout, at), looked_up(y, at).conj())
        up, result, below = looked_up(dout, theirs), looked_up(out, theirs).conj(), y.values.conj()
        again = _over(looked_up(x, theirs).conj(), below)
        dy = (
            # In int16 the product may wrap before it is divided, or be promoted.
            where(fits(-up * result), _over(-up * result, below), unspecified())
            if in_integers()
            else either(-up * (result / below), -(up * result) / below, -(up / below) * result, -up * (again / below))
        )
        return Entries(x, where(_has(y, at), dx, dx if in_integers() else either(zeros(dx.shape), dx))), Entries(y, dy)

    yield from (add, add_grad, subtract, subtract_grad, multiply, multiply_grad, divide, divide_grad)


def _over(a: Value, b: Value) -> Value:
    return open_at(b == 0, quotient(a, b)) if in_integers() else a / b


SPARSE_BINARY = [*_specified(Layout.COO), *_specified(Layout.CSR)]


def _biased(x: Coo, y: Any) -> Shape:
    if y.ndim != 1 or x.shape[x.sparse_dims :] != y.shape:
        raise InvalidArgument(
            f"only a y as long as x's one dense dim is specified, not {list(y.shape)} beside {list(x.shape)}"
        )
    return x.shape


_BIASED = Family(_biased, *(Form({"x": x, "y": "d"}) for x in ("m n | d", "n | d")))


@kernel(_BIASED, (*REAL, *COMPLEX, "int32", "int64"), polynomial=True, coalesced=True, out=Layout.COO)
def add_coo_dense(x: Coo, y: Value) -> Entries:
    """The vector y added to the values of each entry of a coalesced x, as a bias is. Other cells stay 0."""
    return Entries(x, x.values + y)


@gradient(add_coo_dense, "dx dy", one_pattern=True, dx=reads("dout"), dy=reads("dout"))
def add_coo_dense_grad(x: Coo, y: Value, dout: Coo) -> tuple[Entries, Value]:
    """dx is dout, which has x's entries, and dy is the sum of its values."""
    return Entries(dout, dout.values), dout.values.sum(0)
