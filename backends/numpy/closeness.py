"""Kernels that tell whether two tensors agree, or step one toward the other."""

import numpy as np

from ..plain import Formulas
from ..protocol import Context

Array = np.ndarray


def nextafter(ctx: Context, x: Array, y: Array) -> Array:
    """It takes the context, and so half precision as it is."""
    return np.ascontiguousarray(out := np.where(x == y, y, np.nextafter(x, y))).reshape(out.shape)


def accuracy(out: Array, indices: Array, label: Array) -> tuple[float, int, int]:
    correct = int(np.count_nonzero((indices == label).any(1)))
    return correct / max(len(label), 1), correct, len(label)


FORMULAS: Formulas = {
    "isclose": lambda x, y, rtol, atol, equal_nan: np.isclose(x, y, rtol, atol, equal_nan),
    "allclose": lambda x, y, rtol, atol, equal_nan: np.allclose(x, y, rtol, atol, equal_nan),
    "equal_all": lambda x, y: np.array_equal(x, y),
}
