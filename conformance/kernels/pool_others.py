"""Pooling of volumes, pooling by a norm, and the second gradient of an average."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from ..language import *
from . import pool

_Algorithm = Literal["EXPLICIT", "SAME", "VALID"]
_form = pool._form


def _family(*forms: Form) -> Family:
    return Family(pool._shape, *forms, work=pool._work, cuts=pool._cuts)


_VOLUMES = _family(
    _form("n 2 d h w", (3, 3, 3), (2, 2, 2), (1, 1, 1), Role.MAIN),
    _form("n 3 h w c", (2, 2, 3), (1, 2, 1), (0, 1, 2), Role.MAIN, pooling_type="avg", data_format="NDHWC"),
    *(
        _form("n c 4 5 7", size, strides, paddings, pooling_type=kind, **attrs)
        for kind in ("max", "avg")
        for size, strides, paddings, attrs in (
            ((2, 2, 2), (2, 2, 2), (0, 0, 0), {}),
            ((3, 1, 2), (2, 3, 4), (0, 0, 0), {"ceil_mode": True}),
            ((2, 3, 2), (1, 1, 2), (1, 0, 0, 2, 1, 0), {"exclusive": False}),
            ((3, 7, 4), (1, 1, 1), (0, 0, 0), {"adaptive": True}),
        )
    ),
    Form({"x": "2 c 2*i 2 3*j", "kernel_size": "i 2 j", "strides": "i 1 1"}, role=Role.CORNER),
    Form({"x": "2 c 2 2*p 2*q", "kernel_size": "1 3*p 2*q", "paddings": "0 p q"}, role=Role.CORNER),
)


@kernel(_VOLUMES, (*REAL, "float16"))
def pool3d(
    x: Value,
    kernel_size: Ints,
    strides: Ints = (1, 1, 1),
    paddings: Ints = (0, 0, 0),
    ceil_mode: bool = False,
    exclusive: bool = True,
    data_format: Literal["NCDHW", "NDHWC"] = "NCDHW",
    pooling_type: Literal["max", "avg"] = "max",
    global_pooling: bool = False,
    adaptive: bool = False,
    padding_algorithm: _Algorithm = "EXPLICIT",
) -> Value:
    """pool2d with a depth before the height. paddings has a number for each axis, or one for each of its ends."""
    return pool.pool2d.reference(**locals())


@gradient(pool3d, "dx")
def pool3d_grad(x: Value, out: Value, dout: Value, **attrs: Any) -> Value:
    """pool2d_grad, for pool3d."""
    return pool.pool2d_grad.reference(x, out, dout, **attrs)


def _of_type(kind: str) -> Iterator[Form]:
    """pool2d's forms, each with this pooling_type."""
    return (replace(form, attrs={**form.attrs, "pooling_type": kind}) for form in pool.pool2d.lineage.forms)


@gradient(
    replace(pool.pool2d_grad, lineage=replace(pool.pool2d_grad.lineage, family=_family(*_of_type("avg")))),
    "out=dout",
    dtypes=REAL,
    upstream={"dx": "x"},
    pooling_type=INERT,
)
def pool2d_double_grad(
    x: Value,
    kernel_size: Ints,
    strides: Ints,
    paddings: Ints,
    ceil_mode: bool,
    exclusive: bool,
    data_format: str,
    pooling_type: Literal["avg"] = "avg",
    **attrs: Any,
) -> Value:
    """pool2d of x, which is the gradient of dx. As in PHI, the largest has no second gradient, and is refused."""
    return pool.pool2d.reference(x, kernel_size, strides, paddings, ceil_mode, exclusive, data_format, "avg", **attrs)


class _Powered(Domain):
    """Numbers of either sign, where the sum of their powers then has a root."""

    def under(self, attrs: Mapping[str, Any]) -> Domain | None:
        return None if attrs["norm_type"] in (1, 2, np.inf) else POSITIVE


def _norm_shape(x: Any, **attrs: Any) -> Shape:
    if not attrs["norm_type"] > 0:
        raise InvalidArgument(f"norm_type is {attrs['norm_type']}; only a positive one is specified")
    return pool._shape(x, **attrs)


@kernel(
    Family(_norm_shape, *_of_type("lp"), work=lambda **each: 2 * pool._work(**each), cuts=pool._cuts),
    REAL,
    x=_Powered(),
    exclusive=INERT,
    pooling_type=INERT,
    norm_type=tries(1.0, 3.0, 1.5, np.inf),
)
def lp_pool2d(
    x: Value,
    kernel_size: Ints,
    strides: Ints = (1, 1),
    paddings: Ints = (0, 0),
    ceil_mode: bool = False,
    exclusive: bool = True,
    data_format: Literal["NCHW", "NHWC"] = "NCHW",
    pooling_type: Literal["lp"] = "lp",
    global_pooling: bool = False,
    adaptive: bool = False,
    padding_algorithm: _Algorithm = "EXPLICIT",
    norm_type: float = 2.0,
) -> Value:
    """(Σ xᵖ)^(1/p) over each of pool2d's windows, where p is norm_type, or the largest if that is infinite.

    As in PHI and PyTorch, no absolute value is taken. A p of 0 or less is refused.
    """
    attrs = {name: each for name, each in locals().items() if name != "norm_type"}
    if norm_type == np.inf:
        return pool.pool2d.reference(**attrs | {"pooling_type": "max"})
    places, inside, _ = pool._taps(x, attrs)
    powers = (x if norm_type == 1 else power(x, value(norm_type))).reshape((x.size,))
    total = where(inside, powers[places], 0).sum(-1)
    return total if norm_type == 1 else power(total, value(1 / norm_type))


@gradient(lp_pool2d, "dx")
def lp_pool2d_grad(x: Value, out: Value, dout: Value, **attrs: Any) -> Value:
    """The sum of dout·(x/out)^(p − 1) over the windows of each element. It is unspecified where such an out is 0."""
    if (p := attrs["norm_type"]) == np.inf:
        return pool.pool2d_grad.reference(x, out, dout, **attrs | {"pooling_type": "max"})
    places, inside, _ = pool._taps(x, attrs)
    taps, windows = places[inside], np.nonzero(inside)[:-1]
    shares = dout[windows]
    if p != 1:
        root = either(out, lambda: lp_pool2d.reference(x, **attrs))[windows]
        shares = open_at(root == 0, shares * power(x.reshape((x.size,))[taps] / root, value(p - 1)))
    return shares.added_at(taps, x.size).reshape(x.shape)
