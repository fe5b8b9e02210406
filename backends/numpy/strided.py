"""Views, and their gradients. A view takes `ctx`, so that what it returns is not copied."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..dtypes import DTYPES, FLOAT8, format_of
from ..protocol import Context
from . import movers
from .orders import Array
from .precision import widen


def _view(memory: Array, dims: list[int], stride: list[int], start: int) -> Array:
    strides, offset = [each * memory.itemsize for each in stride], start * memory.itemsize * (0 not in dims)
    return np.ndarray(dims, memory.dtype, memory.reshape(-1).view(np.uint8), offset, strides)


def _windows(x: Array, axis: int, size: int, step: int) -> Array:
    # As bytes, since NumPy's strided views refuse float8_e5m2.
    every = sliding_window_view(x.view(f"V{x.itemsize}"), size, axis).view(x.dtype)
    return every[(*[slice(None)] * (axis % x.ndim), slice(None, None, step))]


def _added(like: Array, places: Array, up: Array) -> Array:
    """`up`, summed by its places in a row-major tensor."""
    terms = up.astype(np.float32) if up.dtype.name in FLOAT8 else widen(up)
    total = np.zeros(like.size, terms.dtype)
    np.add.at(total, places.ravel(), terms.ravel())
    return (format_of(up.dtype).rounded(total) if total.dtype != up.dtype else total).reshape(like.shape)


def as_strided(ctx: Context, input: Array, dims: list[int], stride: list[int], offset: int) -> Array:
    return _view(input, dims, stride, offset // input.itemsize)


def as_strided_grad(
    ctx: Context, input: Array, out_grad: Array, dims: list[int], stride: list[int], offset: int
) -> Array:
    return _added(input, _view(np.arange(input.size), dims, stride, offset // input.itemsize), out_grad)


def tensor_unfold(ctx: Context, input: Array, axis: int, size: int, step: int) -> Array:
    return _windows(input, axis, size, step)


def tensor_unfold_grad(ctx: Context, input: Array, out_grad: Array, axis: int, size: int, step: int) -> Array:
    return _added(input, _windows(np.arange(input.size).reshape(input.shape), axis, size, step), out_grad)


def index_select_strided(ctx: Context, x: Array, index: int, dim: int) -> Array:
    return np.moveaxis(x, dim, 0)[index, ...]


def index_select_strided_grad(x: Array, out_grad: Array, index: int, dim: int) -> Array:
    x_grad = np.zeros(x.shape, x.dtype)
    np.moveaxis(x_grad, dim, 0)[index] = out_grad
    return x_grad


def split_strided(ctx: Context, x: Array, sections: list[int], axis: Any) -> list[Array]:
    return movers.split(x, sections, axis)


def split_with_num_strided(ctx: Context, x: Array, num: int, axis: Any) -> list[Array]:
    return movers.split_with_num(x, num, axis)


def view_slice(ctx: Context, input: Array, begin_idx: int, end_idx: int) -> Array:
    return input[begin_idx:end_idx]


def view_shape(ctx: Context, input: Array, dims: list[int]) -> Array:
    return input.reshape(dims)


def view_shape_grad(input: Array, out_grad: Array, dims: list[int]) -> Array:
    return out_grad.reshape(input.shape)


def view_dtype(ctx: Context, input: Array, dtype: str) -> Array:
    return input.view(DTYPES[dtype])


def view_dtype_grad(ctx: Context, input: Array, out_grad: Array, dtype: str) -> Array:
    return out_grad.view(input.dtype).copy()
