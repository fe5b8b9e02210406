"""Kernels that choose elements by a mask, or rows by an id, and their gradients."""

import numpy as np

from .orders import unbroadcast

Array = np.ndarray


def masked_fill(x: Array, mask: Array, value: Array) -> Array:
    out = np.broadcast_arrays(x, mask)[0].copy()
    np.copyto(out, value, where=mask)
    return out


def masked_fill_grad(x: Array, mask: Array, value: Array, out_grad: Array) -> tuple[Array, Array]:
    zero = np.zeros((), out_grad.dtype)
    filled = np.array(masked_fill(out_grad, ~mask, zero), ndmin=value.ndim)
    return unbroadcast(masked_fill(out_grad, mask, zero), x), unbroadcast(filled, value)


def masked_select(x: Array, mask: Array) -> Array:
    return np.extract(*np.broadcast_arrays(mask, x))


def masked_select_grad(x: Array, mask: Array, out_grad: Array) -> Array:
    mask = np.broadcast_arrays(mask, x)[0]
    whole = np.zeros(mask.shape, out_grad.dtype)
    whole[mask] = out_grad
    return unbroadcast(whole, x)


def multiplex(ins: list[Array], ids: Array) -> Array:
    out = np.empty((len(ids), *ins[0].shape[1:]), ins[0].dtype)
    for at, each in enumerate(ins):
        rows = np.flatnonzero(ids == at)
        out[rows] = each[rows]
    return out


def multiplex_grad(ids: Array, out_grad: Array, count: int) -> list[Array]:
    grads = np.zeros((count, *out_grad.shape), out_grad.dtype)
    grads[ids[:, 0], np.arange(len(ids))] = out_grad
    return [each.copy() for each in grads]
