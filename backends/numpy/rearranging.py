"""Kernels that reverse, rotate, take apart or repeat a tensor along its axes, and their gradients."""

import numpy as np

from ..plain import Formulas
from .orders import unbroadcast

Array = np.ndarray


def flip(x: Array, axis: list[int]) -> Array:
    return x[tuple(slice(None, None, -1 if {at, at - x.ndim} & set(axis) else 1) for at in range(x.ndim))]


def roll(x: Array, shifts: list[int], axis: list[int]) -> Array:
    out = x if axis else x.ravel()
    for shift, at in zip(shifts, axis or [0], strict=True):
        out = out.take((np.arange(out.shape[at]) - shift) % max(out.shape[at], 1), at)
    return out.reshape(x.shape)


def _sources(x: Array, repeats: int | Array, dim: int) -> Array:
    """The slice of x that each slice of the result is a copy of."""
    ends = np.cumsum(np.broadcast_to(repeats, x.shape[dim]))
    return np.searchsorted(ends, np.arange(ends.max(initial=0)), "right")


def repeat_interleave(x: Array, repeats: int | Array, dim: int, output_size: int) -> Array:
    return x.take(_sources(x, repeats, dim), dim)


def repeat_interleave_with_tensor_index_grad(x: Array, repeats: int | Array, up: Array, dim: int, size: int) -> Array:
    x_grad = np.zeros(x.shape, up.dtype)
    np.add.at(x_grad.swapaxes(0, dim), _sources(x, repeats, dim), up.swapaxes(0, dim))
    return x_grad


def meshgrid_grad(inputs: list[Array], outputs_grad: list[Array]) -> list[Array]:
    others = (tuple(axis for axis in range(len(inputs)) if axis != at) for at in range(len(inputs)))
    return [up.sum(axes, up.dtype).reshape(x.shape) for x, up, axes in zip(inputs, outputs_grad, others, strict=True)]


FORMULAS: Formulas = {
    "reverse": flip,
    "roll_grad": lambda x, up, shifts, axis: roll(up, [-each for each in shifts], axis),
    **dict.fromkeys(("unbind", "unstack"), lambda x, axis, *_: list(np.moveaxis(x, axis, 0))),
    "unstack_grad": np.stack,
    "repeat_interleave_with_tensor_index": repeat_interleave,
    "repeat_interleave_grad": lambda x, up, repeats, *attrs: repeat_interleave_with_tensor_index_grad(
        x, repeats, up, *attrs
    ),
    "expand_as": lambda x, y, target_shape: np.broadcast_to(x, target_shape if y is None else y.shape),
    "expand_as_grad": lambda x, up, target_shape: unbroadcast(up, x),
    "reduce_as": lambda x, target: unbroadcast(x.astype(np.int64) if x.dtype.kind in "bi" else x, target),
    "reduce_as_grad": lambda x, target, up: np.broadcast_to(up, x.shape),
    "broadcast_tensors": lambda x: [each.copy() for each in np.broadcast_arrays(*x)],
    "broadcast_tensors_grad": lambda inputs, dout: list(map(unbroadcast, dout, inputs)),
    "meshgrid": lambda inputs: np.meshgrid(*inputs, indexing="ij"),
}
