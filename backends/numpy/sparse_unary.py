"""Pointwise kernels on the stored values of sparse tensors."""

from typing import Any

import numpy as np

from ..dtypes import DTYPES
from ..plain import Formulas, functions_of, lifted, on_values
from ..tensors import map_arrays, with_values
from . import activation, arithmetic, creation, exponential, logic, power, rectifier, signs, trigonometry


def cast_sparse(x: Any, index_dtype: str | None, value_dtype: str | None) -> Any:
    out = map_arrays(lambda each: each.astype(index_dtype or each.dtype), with_values(x, x.values[:0]))
    return with_values(out, x.values.astype(DTYPES[value_dtype]) if value_dtype else x.values)


FORMULAS: Formulas = {
    **lifted(functions_of(activation, arithmetic, exponential, logic, power, rectifier, signs, trigonometry)),
    "divide_scalar_sparse": on_values(np.divide),
    "cast_sparse_grad": lambda x, dout, value_dtype: dout,
    "full_like_sparse": lambda x, val, dtype: with_values(x, creation.full(x.values.shape, val, dtype)),
}
