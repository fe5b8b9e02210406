"""beta·input + alpha·(x @ y) for a sparse x, and its gradients."""

from math import prod
from typing import Any

import numpy as np

from ..language import *
from .entries import rows_and_cols


def product_shape(x: Any, y: Any) -> Shape:
    if x.ndim not in (2, 3) or getattr(x, "sparse_dims", x.ndim) != x.ndim:
        raise InvalidArgument(f"x must be [m, k] or [batch, m, k] without dense dims, not {list(x.shape)}")
    if y.shape[:-1] != (*x.shape[:-2], x.shape[-1]):
        raise InvalidArgument(f"y has shape {list(y.shape)}, which does not multiply x of {list(x.shape)}")
    return (*x.shape[:-1], y.shape[-1])


def _shapes(x: Coo | Csr, y: Any) -> dict[str, Shape]:
    return dict.fromkeys(["input", "out"], product_shape(x, y))


_FORMS = [Form({"x": f"{b} m k", "y": f"{b} k n", "input": f"{b} m n", "out": f"{b} m n"}) for b in ("", "b")]


def stacked(batches: Value) -> Value:
    return batches.reshape((prod(batches.shape[:-1]), batches.shape[-1]))


def places_of(x: Coo | Csr) -> tuple[np.ndarray, np.ndarray]:
    """Each entry's row in the stacked output, and its row in the stacked y."""
    rows, cols = rows_and_cols(x)
    return rows, cols + rows // max(x.shape[-2], 1) * x.shape[-1]


def _specified(layout: Layout) -> list[Definition]:
    @kernel(Family(_shapes, *_FORMS), REAL, name=f"addmm_{layout}_dense", polynomial=True, x=layout)
    def addmm(input: Value, x: Csr, y: Value, beta: float = 1.0, alpha: float = 1.0) -> Value:
        """out = beta·input + alpha·(x @ y), over x's stored entries. With beta = 0, input is not read."""
        (rows, cols), flat = places_of(x), stacked(input)
        product = (alpha * x.values[:, None] * stacked(y).rows(cols)).added_at(rows, flat.shape[0])
        return (product + beta * flat if beta else product).reshape(input.shape)

    reading = {"dinput": reads("dout"), "dx": reads("x", "y", "dout"), "dy": reads("x", "dout")}

    @gradient(addmm, "dinput dx dy", name=f"{addmm.name}_grad", x=layout, **reading)  # type: ignore
    def addmm_grad(input: Value, x: Csr, y: Value, dout: Value, alpha: float, beta: float) -> tuple[Any, ...]:
        """dinput = beta·dout, dx = alpha·(dout @ yᵀ) at x's stored entries, and dy = alpha·(xᵀ @ dout)."""
        (rows, cols), flat = places_of(x), stacked(y)
        upstream = stacked(dout).rows(rows)
        dy = (alpha * x.values[:, None] * upstream).added_at(cols, flat.shape[0])
        return beta * dout, Entries(x, (alpha * upstream * flat.rows(cols)).sum(1)), dy.reshape(y.shape)

    return [addmm, addmm_grad]


ADDMM = [*_specified(Layout.COO), *_specified(Layout.CSR)]
