"""Sums that leave NaN out, and their gradient."""

import numpy as np

from ..plain import Formulas
from .reduction import sum_, sum_grad

FORMULAS: Formulas = {
    "nansum": lambda x, *attrs: sum_(np.where(np.isnan(x), x.dtype.type(0), x), *attrs),
    "nansum_grad": lambda x, *rest: np.where(np.isnan(x), x.dtype.type(0), sum_grad(x, *rest)),
}
