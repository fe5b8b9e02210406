"""Kernels that give the same elements another shape or another order of axes."""

from math import prod

import numpy as np

from ..plain import Formulas
from ..shapes import resolve_reshape


def flatten(x: np.ndarray, start_axis: int, stop_axis: int) -> np.ndarray:
    shape = x.shape or (1,)
    start, stop = start_axis % len(shape), stop_axis % len(shape) + 1
    return x.reshape(*shape[:start], prod(shape[start:stop]), *shape[stop:])


def unsqueeze(x: np.ndarray, axes: list[int]) -> np.ndarray:
    for axis in axes:
        x = np.expand_dims(x, axis)
    return x


def squeeze(x: np.ndarray, axes: list[int]) -> np.ndarray:
    return x.squeeze(tuple({axis % x.ndim for axis in axes if x.shape[axis] == 1}) if axes and x.ndim else None)


FORMULAS: Formulas = {
    "reshape": lambda x, shape: x.reshape(resolve_reshape(x.shape, shape)),
    **dict.fromkeys(("reshape_grad", "flatten_grad", "unsqueeze_grad"), lambda x, up: up.reshape(x.shape)),
    "squeeze_grad": lambda x, up, axes: up.reshape(x.shape),
    "transpose": np.transpose,
    "transpose_grad": lambda up, axis: np.moveaxis(up, range(up.ndim), axis),
}
