"""The kernels behind x[i, j] and x[i, j] = value, where i and j are tensors."""

from itertools import takewhile
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided

from ..plain import Formulas
from ..protocol import Context
from .orders import unbroadcast
from .precision import narrow, widen

Array = np.ndarray


def index_put(x: Array, indices_v: list[Array], value: Any, accumulate: bool) -> Array:
    out, key = x.copy(), tuple(indices_v)
    value = np.broadcast_to(np.reshape(value, ()) if np.size(value) == 1 else value, np.shape(out[key]))
    if accumulate:
        np.add.at(out, key, value)
    else:
        out[key] = value
    return out


def index_put_grad(x: Array, indices_v: list[Array], value: Array, up: Array, accumulate: bool) -> tuple[Array, Array]:
    taken = np.array(up[tuple(indices_v)], ndmin=value.ndim)
    return up if accumulate else index_put(up, indices_v, 0, False), unbroadcast(taken, value)


def _positions(
    x: Array,
    index: list[Array],
    input_dims: Any,
    input_strides: Any,
    index_dims: Any,
    index_strides: Any,
    slice_offset: int,
) -> list[Array]:
    """An index into the flat x. The view is taken of its elements' numbers, with an axis for each index in front."""
    masked = index[0].dtype == bool
    numbers, count = np.arange(x.size)[slice_offset // x.itemsize :], len(index) * (not masked)
    strides = [*(each // x.itemsize for each in index_strides[:count]), *input_strides]
    view = as_strided(numbers, (*index_dims[:count], *input_dims), [each * numbers.itemsize for each in strides])
    if masked:
        return [view[index[0]]]
    shape = list(takewhile(lambda extent: extent >= 0, index_dims[count + 1 :]))
    return [np.asarray(view[(*(each.reshape(shape) for each in index), *np.indices(input_dims, sparse=True))])]


# These take the context, and so x in its own dtype, whose size the strides depend on.
def index_elementwise_get(ctx: Context, x: Array, accumulate: bool, is_combined: bool, **view: Any) -> Array:
    return np.array(x.take(_positions(x, **view)[0]))


def index_elementwise_get_grad(
    ctx: Context, x: Array, out_grad: Array, accumulate: bool, is_combined: bool, **view: Any
) -> Array:
    x_grad = index_put(widen(np.zeros(x.size, x.dtype)), _positions(x, **view), widen(out_grad), accumulate)
    return narrow(ctx, x_grad.reshape(x.shape), x.dtype)


def index_elementwise_put_with_tensor(ctx: Context, x: Array, value: Any, **view: Any) -> Array:
    return index_put(x.ravel(), _positions(x, **view), np.asarray(value).astype(x.dtype), False).reshape(x.shape)


def index_elementwise_put_grad(ctx: Context, x: Array, out_grad: Array, **view: Any) -> Array:
    return index_elementwise_put_with_tensor(ctx, out_grad, 0, **view)


def index_elementwise_put_with_tensor_grad(ctx: Context, x: Array, value: Array, out_grad: Array, **view: Any) -> Any:
    grads = index_put_grad(x, _positions(x, **view), value, widen(out_grad.ravel()), False)
    both = zip(("x_grad", "value_grad"), grads, (x, value), strict=True)
    return tuple(
        narrow(ctx, np.array(grad).reshape(like.shape), x.dtype) if ctx.wants(name) else None
        for name, grad, like in both
    )


FORMULAS: Formulas = {"index_elementwise_put": index_elementwise_put_with_tensor}
