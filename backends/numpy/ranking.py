"""Sorting, the largest or the least elements of each row, and the places of those that are not 0."""

import numpy as np


def topk(x: np.ndarray, k_scalar: int, axis: int, largest: bool, sorted: bool) -> tuple[np.ndarray, np.ndarray]:
    if not x.ndim:
        return x, np.zeros((), np.int64)
    # A stable sort of the reversed row, reversed, has NaN first and keeps equal elements in their order.
    order = (
        x.shape[axis] - 1 - np.flip(np.flip(x, axis).argsort(axis, stable=True), axis)
        if largest
        else x.argsort(axis, stable=True)
    )
    indices = order.take(np.arange(int(k_scalar)), axis)
    return np.take_along_axis(x, indices, axis), indices


def topk_grad(
    x: np.ndarray, indices: np.ndarray, out_grad: np.ndarray, k: int, axis: int, largest: bool, sorted: bool
) -> np.ndarray:
    x_grad = np.zeros(x.shape or 1, out_grad.dtype)
    places: list[np.ndarray] = list(np.indices(np.atleast_1d(indices).shape, sparse=True))
    places[axis] = indices
    np.add.at(x_grad, tuple(places), out_grad)
    return x_grad.reshape(x.shape)


def argsort(input: np.ndarray, axis: int, descending: bool, stable: bool) -> tuple[np.ndarray, np.ndarray]:
    return topk(input, (input.shape or (1,))[axis], axis, descending, True)


def nonzero(condition: np.ndarray) -> np.ndarray:
    return np.argwhere(condition)
