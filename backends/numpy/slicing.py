"""Kernels that read or write a box of a tensor, or a triangle."""

from typing import Any

import numpy as np

from ..plain import Formulas

Ints = list[int]


def _view(x: np.ndarray, axes: Ints, bounds: Any, dropped: Ints) -> np.ndarray:
    box = [slice(None)] * x.ndim
    for axis, each in zip(axes, zip(*bounds, strict=True), strict=True):
        box[axis] = slice(*each)
    return x[(*box, ...)].squeeze(tuple(dropped))


def slice_(
    input: np.ndarray, axes: Ints, starts: Ints, ends: Ints, infer_flags: Ints, decrease_axis: Ints
) -> np.ndarray:
    return _view(input, axes, (starts, ends), decrease_axis)


def slice_grad(input: np.ndarray, out_grad: np.ndarray, *attrs: Ints) -> np.ndarray:
    input_grad = np.zeros(input.shape, out_grad.dtype)
    slice_(input_grad, *attrs)[...] = out_grad
    return input_grad


def assigned(x: np.ndarray, starts: Ints, ends: Ints, steps: Ints, axes: Ints, dropped: Ints, added: Ints) -> Any:
    """The view of x that set_value writes."""
    target = _view(x, axes, (starts, ends, steps), dropped)
    for axis in sorted(added, reverse=True):
        target = np.expand_dims(target, sum(at < axis and at not in dropped for at in range(x.ndim)))
    return target


def set_value(
    x: np.ndarray,
    starts: Ints,
    ends: Ints,
    steps: Ints,
    axes: Ints,
    decrease_axes: Ints,
    none_axes: Ints,
    shape: Ints,
    values: list[float],
) -> np.ndarray:
    out = x.copy()
    assigned(out, starts, ends, steps, axes, decrease_axes, none_axes)[...] = np.reshape(values, shape).astype(x.dtype)
    return out


FORMULAS: Formulas = {"tril": np.tril, "tril_grad": np.tril, "triu": np.triu, "triu_grad": np.triu}
