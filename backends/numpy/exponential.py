"""Exponentials and logarithms, and their gradients. SciPy's expm1 and log1p stay accurate for small complex numbers."""

from math import log

import numpy as np
import scipy

from ..plain import Formulas
from .orders import conj, second

FORMULAS: Formulas = {
    "exp": np.exp,
    "exp_grad": lambda out, dout: dout * conj(out),
    "expm1": lambda x: scipy.special.expm1(x),
    "expm1_grad": lambda out, dout: dout * (conj(out) + 1),
    "log": np.log,
    "log_grad": lambda x, dout: dout / conj(x),
    "log_double_grad": lambda x, dout, ddx: second(dout, ddx, 1 / x, -1 / (x * x)),
    "log2": np.log2,
    "log2_grad": lambda x, dout: dout / (conj(x) * log(2)),
    "log10": np.log10,
    "log10_grad": lambda x, dout: dout / (conj(x) * log(10)),
    "log1p": lambda x: scipy.special.log1p(x),
    "log1p_grad": lambda x, dout: dout / (1 + conj(x)),
}
