"""Products of a sparse matrix and a dense one, and dense products at the entries of a mask."""

from collections.abc import Iterator
from math import prod
from typing import Any

from ..language import *
from .addmm import places_of, product_shape, stacked
from .entries import rows_and_cols


def _vector_shape(x: Coo | Csr, vec: Any) -> Shape:
    if x.ndim != 2 or x.sparse_dims != 2 or vec.shape != x.shape[1:]:
        raise InvalidArgument(
            f"x must be [m, n] without dense dims and vec [n], not {list(x.shape)} and {list(vec.shape)}"
        )
    return x.shape[:1]


def _by_vector(layout: Layout) -> Iterator[Definition]:
    family = Family(_vector_shape, Form({"x": "m n", "vec": "n", "out": "m"}))

    @kernel(family, REAL, name=f"mv_{layout}", polynomial=True, x=layout)
    def mv(x: Coo, vec: Value) -> Value:
        """x @ vec, over x's stored entries."""
        rows, cols = rows_and_cols(x)
        return (x.values * vec.rows(cols)).added_at(rows, x.shape[0])

    @gradient(mv, "dx dvec", name=f"{mv.name}_grad", x=layout, dvec=reads("x", "dout"))
    def mv_grad(x: Coo, vec: Value, dout: Value) -> tuple[Entries, Value]:
        """dx = outer(dout, vec) at x's stored entries, and dvec = xᵀ @ dout."""
        rows, cols = rows_and_cols(x)
        return Entries(x, dout.rows(rows) * vec.rows(cols)), (x.values * dout.rows(rows)).added_at(cols, x.shape[1])

    yield from (mv, mv_grad)


BY_VECTOR = [*_by_vector(Layout.COO), *_by_vector(Layout.CSR)]
_PRODUCTS = [{"x": f"{b} m k", "y": f"{b} k n", "out": f"{b} m n"} for b in ("", "b")]


@kernel(Family(product_shape, *map(Form, _PRODUCTS)), REAL, polynomial=True)
def matmul_csr_dense(x: Csr, y: Value) -> Value:
    """x @ y, over x's stored entries. Batches do not broadcast."""
    (rows, cols), shape = places_of(x), product_shape(x, y)
    return (x.values[:, None] * stacked(y).rows(cols)).added_at(rows, prod(shape[:-1])).reshape(shape)


@gradient(matmul_csr_dense, "dx dy", dy=reads("x", "dout"))
def matmul_csr_dense_grad(x: Csr, y: Value, dout: Value) -> tuple[Entries, Value]:
    """dx = dout @ yᵀ at x's stored entries, and dy = xᵀ @ dout."""
    (rows, cols), right = places_of(x), stacked(y)
    upstream = stacked(dout).rows(rows)
    return Entries(x, (upstream * right.rows(cols)).sum(1)), (x.values[:, None] * upstream).added_at(
        cols, right.shape[0]
    ).reshape(y.shape)


def _masked_shapes(x: Any, y: Any) -> dict[str, Shape]:
    return dict.fromkeys(("mask", "out"), product_shape(x, y))


def _columns(y: Value) -> Value:
    return stacked(y.moved(lambda array: array.mT))


_MASKED = Family(
    _masked_shapes,
    *(Form({"x": each["x"], "y": each["y"], "mask": each["out"], "out": each["out"]}) for each in _PRODUCTS),
)


@kernel(_MASKED, REAL, polynomial=True, out=Layout.CSR)
def masked_matmul_csr(x: Value, y: Value, mask: Csr) -> Entries:
    """x @ y at the entries of mask, whose values do not matter. Batches do not broadcast."""
    rows, cols = places_of(mask)
    return Entries(mask, (stacked(x).rows(rows) * _columns(y).rows(cols)).sum(1))


@gradient(masked_matmul_csr, "dx dy", dx=reads("y", "dout"), dy=reads("x", "dout"))
def masked_matmul_csr_grad(x: Value, y: Value, dout: Csr) -> tuple[Value, Value]:
    """dx = dout @ yᵀ and dy = xᵀ @ dout, over dout's stored entries."""
    (rows, cols), left, right, up = places_of(dout), stacked(x), _columns(y), dout.values[:, None]
    dx = (up * right.rows(cols)).added_at(rows, left.shape[0]).reshape(x.shape)
    dy = (up * left.rows(rows)).added_at(cols, right.shape[0]).reshape((*y.shape[:-2], y.shape[-1], y.shape[-2]))
    return dx, dy.moved(lambda array: array.mT)
