"""beta·input + alpha·(x @ y) for a sparse x, and its gradients."""

from math import prod

import numpy as np

from ...backends.dtypes import HALF, REAL
from ...backends.errors import InvalidArgument
from ...backends.prototype import Input, Output
from ...backends.tensors import Coo, Csr, Layout, Shape
from ..spec.definition import Gradient, Spec
from ..spec.forms import Form, Generator
from ..spec.sparse import rows_and_cols
from ..spec.terms import Entries, Expected, Rows, terms


def _check(x: Coo | Csr, y: np.ndarray, **like_out: np.ndarray) -> Shape:
    if x.ndim not in (2, 3) or x.sparse_dims != x.ndim:
        raise InvalidArgument(f"x must be [m, k] or [batch, m, k] without dense dims, not {list(x.shape)}")
    if y.shape[:-1] != (*x.shape[:-2], x.shape[-1]):
        raise InvalidArgument(f"y has shape {list(y.shape)}, which does not multiply x of {list(x.shape)}")
    shape = (*x.shape[:-1], y.shape[-1])
    for name, tensor in like_out.items():
        if tensor.shape != shape:
            raise InvalidArgument(f"{name} has shape {list(tensor.shape)}, not {list(shape)}")
    return shape


def _check_grad(input: np.ndarray, x: Coo | Csr, y: np.ndarray, dout: np.ndarray, **_: float) -> list[Shape]:
    return [_check(x, y, input=input, dout=dout), x.shape, y.shape]


def _stacked(batches: np.ndarray) -> np.ndarray:
    return batches.reshape(prod(batches.shape[:-1]), batches.shape[-1])


def _coordinates(x: Coo | Csr) -> tuple[np.ndarray, np.ndarray]:
    """Each entry's row in the stacked output, and its row in the stacked y."""
    rows, cols = rows_and_cols(x)
    return rows, cols + rows // max(x.shape[-2], 1) * x.shape[-1]


def _forward(input: np.ndarray, x: Coo | Csr, y: np.ndarray, beta: float, alpha: float) -> list[Expected]:
    rows, cols = _coordinates(x)
    input = _stacked(input)
    product = terms(alpha, x.values[:, None], Rows(_stacked(y), cols), shape=input.shape, into=rows)
    return [product + terms(beta, input) if beta else product]


def _grad(
    input: np.ndarray, x: Coo | Csr, y: np.ndarray, dout: np.ndarray, alpha: float, beta: float
) -> list[Expected]:
    rows, cols = _coordinates(x)
    y, upstream = _stacked(y), Rows(_stacked(dout), rows)
    return [
        terms(beta, dout),
        Entries(x, terms(alpha, upstream, Rows(y, cols), shape=(x.nnz, 1))),
        terms(alpha, x.values[:, None], upstream, shape=y.shape, into=cols),
    ]


def _generator(*like_out: str) -> Generator:
    return Generator(
        *(
            Form({"x": f"{batch} m k", "y": f"{batch} k n"} | dict.fromkeys(like_out, f"{batch} m n"))
            for batch in ("", "b")
        )
    )


def _specs(layout: Layout) -> tuple[Spec, Spec]:
    forward = Spec(
        name=f"addmm_{layout}_dense",
        summary="out = beta·input + alpha·(x @ y), over x's stored entries. With beta = 0, input is not read.",
        inputs=["input", Input("x", layout), "y"],
        attrs={"beta": 1.0, "alpha": 1.0},
        outputs=["out"],
        dtypes=REAL + HALF,
        check=lambda input, x, y, **_: [_check(x, y, input=input)],
        reference=_forward,
        generator=_generator("input"),
    )
    return forward, Spec(
        name=f"addmm_{layout}_dense_grad",
        summary="dinput = beta·dout, dx = alpha·(dout @ yᵀ) at x's stored entries, and dy = alpha·(xᵀ @ dout).",
        inputs=[*forward.inputs, "dout"],
        attrs={"alpha": 1.0, "beta": 1.0},
        outputs=[
            Output("dinput", like="input", reads=("dout",)),
            Output("dx", like="x", reads=("x", "y", "dout"), layout=layout),
            Output("dy", like="y", reads=("x", "dout")),
        ],
        dtypes=forward.dtypes,
        check=_check_grad,
        reference=_grad,
        generator=_generator("input", "dout"),
        gradient=Gradient(forward, {"out": "dout"}),
    )


SPECS = (*_specs(Layout.COO), *_specs(Layout.CSR))
