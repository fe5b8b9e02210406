"""Broadcast addition, and its gradients up to third order."""

import numpy as np

from ...backends.dtypes import COMPLEX, HALF, SMALL, WIDE
from ...backends.errors import InvalidArgument
from ...backends.prototype import Input, Output
from ...backends.shapes import align, place
from ...backends.tensors import Shape
from ..spec.definition import Gradient, Spec
from ..spec.forms import Broadcast
from ..spec.terms import Terms, terms


def _sum(shape: Shape, axis: int, *operands: np.ndarray | None) -> list[Terms]:
    placed = (each.reshape(place(each.shape, len(shape), axis)) for each in operands if each is not None)
    return [sum((terms(each, shape=shape) for each in placed), terms(shape=shape))]


def _check_grad(x: np.ndarray, y: np.ndarray, upstream: np.ndarray, axis: int, name: str) -> list[Shape]:
    shape = align(x.shape, y.shape, axis)[2]
    if upstream.shape != shape:
        raise InvalidArgument(f"{name} has shape {list(upstream.shape)}, not the broadcast shape {list(shape)}")
    return [x.shape, y.shape]


def _grad(x: np.ndarray, y: np.ndarray, dout: np.ndarray, axis: int) -> list[Terms]:
    return [terms(dout, shape=shape) for shape in align(x.shape, y.shape, axis)[:2]]


def _check_double_grad(
    y: np.ndarray, dout: np.ndarray, ddx: np.ndarray | None, ddy: np.ndarray | None, axis: int
) -> list[Shape]:
    if ddx is not None and ddy is not None:
        _check_grad(ddx, ddy, dout, axis, "dout")
    for name, operand in (("y", y), ("ddx", ddx), ("ddy", ddy)):
        if operand is not None and align(place(operand.shape, dout.ndim, axis), dout.shape, -1)[2] != dout.shape:
            raise InvalidArgument(f"{name} has shape {list(operand.shape)}, larger than dout's {list(dout.shape)}")
    return [dout.shape]


ADD = Spec(
    name="add",
    summary="out = x + y. axis=-1 is NumPy broadcasting; axis >= 0 places the operand of lower rank at that dimension.",
    inputs=["x", "y"],
    attrs={"axis": -1},
    outputs=["out"],
    dtypes=WIDE + SMALL + COMPLEX + HALF,
    check=lambda x, y, axis: [align(x.shape, y.shape, axis)[2]],
    reference=lambda x, y, axis: _sum(align(x.shape, y.shape, axis)[2], axis, x, y),
    generator=Broadcast("x", "y", axis="axis"),
)

ADD_GRAD = Spec(
    name="add_grad",
    summary="dx and dy are dout summed over the dimensions along which x and y were broadcast.",
    inputs=["x", "y", "dout"],
    attrs={"axis": -1},
    outputs=[Output("dx", like="x", reads=("dout",)), Output("dy", like="y", reads=("dout",))],
    dtypes=ADD.dtypes,
    check=lambda x, y, dout, axis: _check_grad(x, y, dout, axis, "dout"),
    reference=_grad,
    generator=Broadcast("x", "y", "dout", axis="axis"),
    gradient=Gradient(ADD, {"out": "dout"}),
)

ADD_DOUBLE_GRAD = Spec(
    name="add_double_grad",
    summary="ddout = ddx + ddy, broadcast to dout's shape. An absent operand counts as zero.",
    inputs=["y", "dout", Input("ddx", optional=True), Input("ddy", optional=True)],
    attrs={"axis": -1},
    outputs=[Output("ddout", like="dout", reads=("ddx", "ddy"))],
    dtypes=WIDE + COMPLEX + HALF,
    check=_check_double_grad,
    reference=lambda y, dout, ddx, ddy, axis: _sum(dout.shape, axis, ddx, ddy),
    generator=Broadcast("ddx", ["y", "ddy"], "dout", axis="axis"),
    gradient=Gradient(ADD_GRAD, {"dx": "ddx", "dy": "ddy"}, shapes={"x": "ddx"}),
)

ADD_TRIPLE_GRAD = Spec(
    name="add_triple_grad",
    summary="d_ddx and d_ddy are d_ddout summed over the dimensions along which ddx and ddy were broadcast.",
    inputs=["ddx", "ddy", "d_ddout"],
    attrs={"axis": -1},
    outputs=[Output("d_ddx", like="ddx", reads=("d_ddout",)), Output("d_ddy", like="ddy", reads=("d_ddout",))],
    dtypes=ADD_DOUBLE_GRAD.dtypes,
    check=lambda ddx, ddy, d_ddout, axis: _check_grad(ddx, ddy, d_ddout, axis, "d_ddout"),
    reference=lambda ddx, ddy, d_ddout, axis: _grad(ddx, ddy, d_ddout, axis),
    generator=Broadcast("ddx", "ddy", "d_ddout", axis="axis"),
    gradient=Gradient(ADD_DOUBLE_GRAD, {"ddout": "d_ddout"}, shapes={"y": "ddy", "dout": "d_ddout"}),
)

SPECS = (ADD, ADD_GRAD, ADD_DOUBLE_GRAD, ADD_TRIPLE_GRAD)
