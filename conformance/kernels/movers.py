"""Kernels that only move values, and so are compared bit for bit."""

from typing import Any

import numpy as np

from ...backends.dtypes import COMPLEX, HALF, SMALL, WIDE
from ...backends.errors import InvalidArgument
from ...backends.tensors import Shape
from ..spec.declare import Scalar, gradient, kernel
from ..spec.families import Family, axis_of
from ..spec.forms import Form, Role
from ..spec.functions import joined
from ..spec.traits import UNREAD
from ..spec.values import Value

_EVERY = WIDE + SMALL + COMPLEX + HALF


def _concat_shape(x: list[Any], axis: int) -> Shape:
    first, at = x[0].shape, axis_of(axis, x[0].ndim)
    for each in x:
        if each.ndim != max(len(first), 1) or each.shape[:at] + each.shape[at + 1 :] != first[:at] + first[at + 1 :]:
            raise InvalidArgument(f"shapes {list(first)} and {list(each.shape)} cannot be joined along axis {axis}")
    return (*first[:at], sum(each.shape[at] for each in x), *first[at + 1 :])


def _list(axis: int, *shapes: str, role: Role = Role.VARIANT) -> Form:
    return Form({f"x[{at}]": shape for at, shape in enumerate(shapes)}, {"axis": axis}, role)


_CONCAT = Family(
    _concat_shape,
    _list(0, "a n", "b n", role=Role.MAIN),
    _list(1, "m a n", "m b n", "m 1 n", role=Role.MAIN),
    *(_list(-1, "m a", "m b"), _list(-2, "a n", "0 n", "b n"), _list(0, "n"), _list(1, *["m n"] * 33)),
    *(_list(0, *["1", "2", "3"] * 44), _list(3, "a b c d e", "a b c 1 e")),
)


@kernel(_CONCAT, _EVERY, polynomial=True)
def concat(x: list[Value], axis: Scalar = 0) -> Value:
    """The tensors of x, one after another along `axis`. Their other extents must be equal."""
    return joined(lambda arrays: np.concatenate(arrays, int(axis)), x)


@gradient(concat, "x_grad", names={"axis_scalar": "axis"}, dtypes=(*WIDE, *SMALL, *COMPLEX, "float16"), x=UNREAD)
def concat_grad(x: list[Value], out_grad: Value, axis_scalar: Scalar) -> list[Value]:
    """out_grad, cut into the shapes of x."""
    axis = int(axis_scalar) % out_grad.ndim
    ends = np.cumsum([each.shape[axis] for each in x])
    return [
        out_grad[(*[slice(None)] * axis, slice(end - each.shape[axis], end))] for each, end in zip(x, ends, strict=True)
    ]
