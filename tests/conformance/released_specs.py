"""A user's specifications, written with `Spec` and each of its companions, and a right backend for them."""

from dataclasses import replace

import numpy as np

from phi_run.backends import Backend, Coo, InvalidArgument
from phi_run.conformance import (
    Entries,
    Form,
    Generator,
    Gradient,
    Input,
    Layout,
    Outline,
    Output,
    Role,
    Rows,
    Spec,
    terms,
)

REAL = ["float32", "float64"]


def agreed(shape, must):
    if shape != must:
        raise InvalidArgument(f"{shape} is not {must}")
    return shape


def product_shape(x, y):
    if len(x.shape) != 2 or x.values.ndim != 1 or y.ndim != 2:
        raise InvalidArgument("x and y must be matrices")
    return x.shape[0], agreed(y.shape, (x.shape[1], y.shape[1]))[1]


SPMM = Spec(
    name="spmm",
    summary="alpha * x @ y.",
    inputs=[Input("x", Layout.COO), "y"],
    attrs={"alpha": 1.0},
    outputs=["out"],
    dtypes=REAL,
    check=lambda x, y, alpha: [product_shape(x, y)],
    reference=lambda x, y, alpha: [
        terms(x.values[:, None], Rows(y, x.indices[1]), alpha, shape=product_shape(x, y), into=x.indices[0])
    ],
    generator=Generator(Form({"x": "m k", "y": "k n", "dout": "m n"})),
)

SPMM_GRAD = replace(
    SPMM,
    name="spmm_grad",
    inputs=[*SPMM.inputs, "dout"],
    outputs=[Output("dx", "x", layout=Layout.COO), Output("dy", "y", ("x", "dout"))],
    check=lambda x, y, dout, alpha: agreed(dout.shape, product_shape(x, y)) and [x.shape, y.shape],
    reference=lambda x, y, dout, alpha: [
        Entries(x, terms(Rows(dout, x.indices[0]), Rows(y, x.indices[1]), alpha, shape=(x.nnz, 1)), True),
        terms(x.values[:, None], Rows(dout, x.indices[0]), alpha, shape=y.shape, into=x.indices[1]),
    ],
    gradient=Gradient(SPMM, {"out": "dout"}),
)


class AlwaysRows(Generator):
    def complete(self, given, attrs):
        return {name: given.get(name, Outline((2, 5))) for name in ("x", "shape")}


def factor(negate, mode, times, axes):
    assert type(negate) is bool and type(times) is int and type(axes) is tuple
    return (-1.0 if negate else 1.0) * {"once": 1, "twice": 2}[mode] * times * len(axes)


def refolded(x, shape, **attrs):
    agreed(x.size, np.prod(shape))
    return [shape]


REFOLD = Spec(
    name="refold",
    summary="A multiple of x, in another shape.",
    inputs=["x"],
    attrs={"shape": None, "negate": False, "mode": "once", "times": 1, "axes": (0,)},
    outputs=["out"],
    dtypes=REAL,
    check=refolded,
    reference=lambda x, shape, **attrs: [terms(x.reshape(shape), factor(**attrs))],
    generator=AlwaysRows(
        Form({"x": "m n", "shape": "n m"}),
        Form({"x": "m n", "shape": "m*n"}, {"mode": "twice", "times": 2, "axes": [0, 1]}, Role.VARIANT),
    ),
)

#: Its forward kernel has an input and a list attribute that it does not take.
REFOLD_GRAD = replace(
    REFOLD,
    name="refold_grad",
    inputs=["x", "dout", Input("unused", optional=True)],
    attrs={name: default for name, default in REFOLD.attrs.items() if name != "shape"},
    outputs=[Output("dx", "x", ("dout",))],
    check=lambda x, dout, **rest: refolded(dout, x.shape),
    reference=lambda x, dout, unused, **attrs: [terms(dout.reshape(x.shape), factor(**attrs))],
    generator=Generator(Form({"x": "m n", "dout": "n m", "unused": "n"})),
    gradient=Gradient(REFOLD, {"out": "dout"}, shapes={"shape": "dout"}),
)

SHIFT = Spec(
    name="shift",
    summary="x + bias, for a bias as long as a row.",
    inputs=["bias", "x"],
    outputs=["out"],
    dtypes=REAL,
    check=lambda bias, x: [x.shape[:-1] + agreed(bias.shape, x.shape[-1:])],
    reference=lambda bias, x: [terms(x) + terms(np.broadcast_to(bias, x.shape))],
    generator=Generator(Form({"bias": "n", "x": "m n", "dout": "m n"})),
)

#: It takes only the shape of its forward kernel's x.
SHIFT_GRAD = replace(
    SHIFT,
    name="shift_grad",
    inputs=["bias", "dout"],
    outputs=[Output("dbias", "bias", ("dout",))],
    check=lambda bias, dout: [agreed(bias.shape, dout.shape[-1:])],
    reference=lambda bias, dout: [terms(dout, shape=bias.shape)],
    generator=Generator(Form({"bias": "n", "dout": "m n"})),
    gradient=Gradient(SHIFT, {"out": "dout"}, shapes={"x": "dout"}),
)

backend = Backend("released", specs=[SPMM_GRAD, REFOLD, REFOLD_GRAD, SHIFT_GRAD])


@backend.kernel("spmm_grad", REAL)
def spmm_grad(ctx, x, y, dout, alpha):
    rows, cols = x.indices
    dy = np.zeros(y.shape)
    np.add.at(dy, cols, alpha * x.values[:, None].astype(float) * dout[rows])
    dx = (alpha * dout[rows].astype(float) * y[cols]).sum(axis=1)
    return (
        Coo(x.indices, dx.astype(y.dtype), x.shape) if ctx.wants("dx") else None,
        dy.astype(y.dtype) if ctx.wants("dy") else None,
    )


@backend.kernel("refold", REAL)
def refold(ctx, x, shape, **attrs):
    assert type(shape) is tuple
    return x.reshape(shape) * factor(**attrs)


@backend.kernel("refold_grad", REAL)
def refold_grad(ctx, x, dout, unused, **attrs):
    return dout.reshape(x.shape) * factor(**attrs)


@backend.kernel("shift_grad", REAL)
def shift_grad(ctx, bias, dout):
    return dout.sum(axis=tuple(range(dout.ndim - 1)), dtype=float).astype(dout.dtype)
