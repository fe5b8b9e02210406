"""The larger or the smaller of two operands that broadcast, and the gradients."""

import numpy as np

from ..plain import Formulas
from .orders import Array, unbroadcast


def _shared(x: Array, y: Array, dout: Array, x_wins: Array, y_wins: Array) -> tuple[Array, Array]:
    half = dout / 2 if dout.dtype.kind == "f" else (dout + (dout < 0)) >> 1
    tied = np.where(x == y, half, 0)
    return unbroadcast(np.where(x_wins, dout, tied), x), unbroadcast(np.where(y_wins, dout, tied), y)


def _to_the_winner(x: Array, y: Array, dout: Array, x_wins: Array) -> tuple[Array, Array]:
    return unbroadcast(np.where(x_wins, dout, 0), x), unbroadcast(np.where(x_wins, 0, dout), y)


FORMULAS: Formulas = {
    "maximum": np.maximum,
    "maximum_grad": lambda x, y, dout: _shared(x, y, dout, x > y, x < y),
    "minimum": np.minimum,
    "minimum_grad": lambda x, y, dout: _shared(x, y, dout, x < y, x > y),
    "fmax": np.fmax,
    "fmax_grad": lambda x, y, dout: _to_the_winner(x, y, dout, (x >= y) | np.isnan(y)),
    "fmin": np.fmin,
    "fmin_grad": lambda x, y, dout: _to_the_winner(x, y, dout, (x <= y) | np.isnan(y)),
}
