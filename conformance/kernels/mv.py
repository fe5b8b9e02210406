"""The matrix-vector product and its gradient."""

import numpy as np

from ...backends.dtypes import HALF, REAL
from ...backends.errors import InvalidArgument
from ...backends.prototype import Output
from ...backends.tensors import Shape
from ..spec.definition import Gradient, Spec
from ..spec.forms import Form, Generator
from ..spec.terms import Terms, terms


def _check(x: np.ndarray, vec: np.ndarray) -> list[Shape]:
    if x.ndim != 2 or vec.shape != x.shape[1:]:
        raise InvalidArgument(f"x must be [m, n] and vec [n], not {list(x.shape)} and {list(vec.shape)}")
    return [x.shape[:1]]


def _check_grad(x: np.ndarray, vec: np.ndarray, out_grad: np.ndarray) -> list[Shape]:
    if [out_grad.shape] != _check(x, vec):
        raise InvalidArgument(f"out_grad has shape {list(out_grad.shape)}, not [{len(x)}]")
    return [x.shape, vec.shape]


def _grad(x: np.ndarray, vec: np.ndarray, out_grad: np.ndarray) -> list[Terms]:
    return [terms(out_grad[:, None], vec), terms(x, out_grad[:, None], shape=vec.shape)]


MV = Spec(
    name="mv",
    summary="out = x @ vec, for x of [m, n] and vec of [n].",
    inputs=["x", "vec"],
    outputs=["out"],
    dtypes=REAL + HALF,
    check=_check,
    reference=lambda x, vec: [terms(x, vec, shape=(len(x), 1))],
    generator=Generator(Form({"x": "m n", "vec": "n"})),
)

MV_GRAD = Spec(
    name="mv_grad",
    summary="x_grad = outer(out_grad, vec) and vec_grad = xᵀ @ out_grad.",
    inputs=["x", "vec", "out_grad"],
    outputs=[
        Output("x_grad", like="x", reads=("vec", "out_grad")),
        Output("vec_grad", like="vec", reads=("x", "out_grad")),
    ],
    dtypes=MV.dtypes,
    check=_check_grad,
    reference=_grad,
    generator=Generator(Form({"x": "m n", "vec": "n", "out_grad": "m"})),
    gradient=Gradient(MV, {"out": "out_grad"}),
)

SPECS = (MV, MV_GRAD)
