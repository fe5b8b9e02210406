"""Rounding to whole numbers."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..plain import Formulas


def _of_fractions(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda x, *attrs: x if x.dtype.kind in "iu" else function(x, *attrs)


_ROUNDINGS = {"ceil": np.ceil, "floor": np.floor, "trunc": np.trunc, "rint": np.rint, "round": np.round}
FORMULAS: Formulas = {
    **{name: _of_fractions(function) for name, function in _ROUNDINGS.items()},
    **{f"{name}_grad": np.zeros_like for name in _ROUNDINGS},
}
