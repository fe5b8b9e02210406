"""Kernels that only move values."""

import numpy as np


def concat(x: list[np.ndarray], axis: int) -> np.ndarray:
    return np.concatenate(x, int(axis))


def concat_grad(x: list[np.ndarray], out_grad: np.ndarray, axis_scalar: int) -> list[np.ndarray]:
    axis = int(axis_scalar)
    return np.split(out_grad, np.cumsum([each.shape[axis] for each in x[:-1]], dtype=int), axis)
