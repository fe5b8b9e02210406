"""Kernels that join tensors or cut one into several."""

import numpy as np


def concat(x: list[np.ndarray], axis: int) -> np.ndarray:
    return np.concatenate(x, int(axis))


def concat_grad(x: list[np.ndarray], out_grad: np.ndarray, axis_scalar: int) -> list[np.ndarray]:
    axis = int(axis_scalar)
    return np.split(out_grad, np.cumsum([each.shape[axis] for each in x[:-1]], dtype=int), axis)


def stack(x: list[np.ndarray], axis: int) -> np.ndarray:
    return np.stack(x, axis)


def stack_grad(out_grad: np.ndarray, axis: int) -> list[np.ndarray]:
    return list(np.moveaxis(out_grad, axis, 0))


def split(x: np.ndarray, sections: list[int], axis: int) -> list[np.ndarray]:
    rest = x.shape[int(axis)] - sum(each for each in sections if each != -1)
    return np.split(x, np.cumsum([rest if each == -1 else each for each in sections[:-1]], dtype=int), int(axis))


def split_with_num(x: np.ndarray, num: int, axis: int) -> list[np.ndarray]:
    return np.split(x, num, int(axis))
