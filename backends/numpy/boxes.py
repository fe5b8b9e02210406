"""Kernels that cut a box out of a tensor, put one in or pad round it, and their gradients."""

from typing import Any

import numpy as np

from ..plain import Formulas
from .orders import unbroadcast

Array = np.ndarray
Ints = list[int]


def strided_slice(x: Array, axes: Ints, starts: Ints, ends: Ints, strides: Ints) -> Array:
    for axis, *bounds in zip(axes, starts, ends, strides, strict=True):
        x = x.swapaxes(0, axis)[slice(*bounds)].swapaxes(0, axis)
    return x


def strided_slice_raw(x: Array, *attrs: Ints) -> Array:
    view = strided_slice(x, *attrs[:4])
    return np.atleast_1d(view.squeeze(tuple(attrs[5]))) if attrs[5] else view


def strided_slice_grad(x: Array, out_grad: Array, *attrs: Ints) -> Array:
    view = strided_slice(x_grad := np.zeros(x.shape, out_grad.dtype), *attrs[:4])
    view[...] = out_grad.reshape(view.shape)
    return x_grad


def _target(x: Array, starts: Ints, ends: Ints, steps: Ints, axes: Ints, dropped: Ints, added: Ints) -> Array:
    view = strided_slice(x, axes, starts, ends, steps).squeeze(tuple(dropped))
    for axis in sorted(added, reverse=True):
        view = np.expand_dims(view, sum(at < axis and at not in dropped for at in range(x.ndim)))
    return view


def set_value_with_tensor(x: Array, values: Any, *attrs: Ints) -> Array:
    _target(out := x.copy(), *attrs)[...] = values
    return out


def set_value_grad(out_grad: Array, *attrs: Ints) -> tuple[Array, Array]:
    *box, value_shape = attrs
    taken = np.array(_target(out_grad, *box), ndmin=len(value_shape))
    return set_value_with_tensor(out_grad, 0, *box), unbroadcast(taken, np.empty(value_shape))


def crop(x: Array, shape: Any, offsets: Ints) -> Array:
    return x[tuple(slice(at, None if n == -1 else at + n) for n, at in zip(shape, offsets, strict=True))]


def crop_grad(x: Array, out_grad: Array, offsets: Ints) -> Array:
    after = (whole - part - at for whole, part, at in zip(x.shape, out_grad.shape, offsets, strict=True))
    return np.pad(out_grad, list(zip(offsets, after, strict=True)))


def pad(x: Array, paddings: Ints, pad_value: float) -> Array:
    return np.pad(x, np.reshape(paddings, (-1, 2)), constant_values=np.asarray(pad_value).astype(x.dtype))


def pad_grad(d_out: Array, paddings: Ints, pad_value: float) -> Array:
    return crop(d_out, np.subtract(d_out.shape, paddings[::2]) - paddings[1::2], paddings[::2])


FORMULAS: Formulas = {
    "strided_slice_raw_grad": strided_slice_grad,
    "set_value_with_scalar_grad": lambda up, *attrs: set_value_with_tensor(up, 0, *attrs),
    "legacy_crop": lambda x, y, offsets, shape: crop(x, shape if y is None else y.shape, offsets),
    "legacy_crop_grad": lambda x, y, up, offsets, shape: crop_grad(x, up, offsets),
}
