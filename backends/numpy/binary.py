"""Functions of two operands that broadcast, and their gradients."""

import numpy as np

from ..shapes import place


def _unbroadcast(gradient: np.ndarray, operand: np.ndarray, axis: int = -1) -> np.ndarray:
    """The gradient, summed over the axes along which its operand was broadcast."""
    placed = place(operand.shape, gradient.ndim, axis)
    axes = tuple(at for at, extent in enumerate(placed) if extent != gradient.shape[at])
    return (gradient.sum(axes, gradient.dtype) if axes else gradient).reshape(operand.shape)


def maximum(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.maximum(x, y)


def maximum_grad(x: np.ndarray, y: np.ndarray, dout: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    half = dout / 2 if dout.dtype.kind == "f" else (dout + (dout < 0)) >> 1
    shared = np.where(x == y, half, 0)
    return _unbroadcast(np.where(x > y, dout, shared), x), _unbroadcast(np.where(x < y, dout, shared), y)
