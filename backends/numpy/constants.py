"""Kernels that copy a tensor, make one from their attributes, or tell its shape."""

import numpy as np

from ..plain import Formulas
from ..protocol import Context
from .creation import full
from .precision import as_element


def assign_value(shape: list[int], dtype: str, values: list[float]) -> np.ndarray:
    return np.reshape([full((), each, dtype) for each in values], shape)


def empty(ctx: Context, shape: list[int], dtype: str) -> np.ndarray:
    return ctx.empty(tuple(shape), ctx.dtype("out"))


def empty_like(ctx: Context, x: np.ndarray, dtype: str) -> np.ndarray:
    return ctx.empty(x.shape, ctx.dtype("out"))


def eye(num_rows: int, num_columns: int, dtype: str) -> np.ndarray:
    return np.arange(num_rows)[:, None] == np.arange(num_rows if num_columns == -1 else num_columns)


FORMULAS: Formulas = {
    "assign": lambda x: x,
    "reshape_double_grad": lambda out_grad, x_grad_grad: x_grad_grad.reshape(out_grad.shape),
    "full_int_array": lambda shape, dtype: np.array(shape, np.int64),
    "fill": lambda x, value: full(x.shape, value, x.dtype.name),
    "fill_grad": lambda out_grad, value: np.zeros(out_grad.shape, out_grad.dtype),
    "increment": lambda x, value: x + as_element(value, x),
    "numel": np.size,
    "is_empty": lambda x: 0 in x.shape,
    **dict.fromkeys(("shape", "shape64"), lambda x: np.array(x.shape, np.int64)),
}
