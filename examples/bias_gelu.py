"""A fused kernel, specified and implemented: phi-run check --backend examples/bias_gelu.py --kernel 'bias_gelu*'"""

from math import pi, sqrt
from pathlib import Path

import numpy as np
from scipy.special import ndtr

from phi_run.backends import Backend
from phi_run.conformance.language import REAL, erf, exp, gradient, kernel

CASES = Path(__file__).with_suffix(".yaml")


@kernel("... n, n -> ... n", REAL, cases=CASES)
def bias_gelu(x, bias):
    """out = z·Φ(z), for z = x + bias along the last axis."""
    z = x + bias
    return 0.5 * z * (1 + erf(z / sqrt(2)))


@gradient(bias_gelu, "dx dbias", cases=CASES)
def bias_gelu_grad(x, bias, dout):
    """dx = dout·(Φ(z) + z·Φ'(z)), and dbias is its sum over the rows."""
    z = x + bias
    dx = dout * (0.5 * (1 + erf(z / sqrt(2))) + z * exp(-0.5 * z * z) / sqrt(2 * pi))
    return dx, dx.sum_to(bias.shape)


backend = Backend("fused", specs=[bias_gelu, bias_gelu_grad])


@backend.kernel("bias_gelu", dtypes=["float32", "float64"])
@np.errstate(all="ignore")
def forward(ctx, x, bias):
    z = x + bias
    return np.multiply(z, ndtr(z), out=ctx.empty(x.shape, x.dtype))


@backend.kernel("bias_gelu_grad", dtypes=["float32", "float64"])
@np.errstate(all="ignore")
def backward(ctx, x, bias, dout):
    z = x + bias
    slope = ndtr(z) + z * np.exp(-0.5 * z * z) / sqrt(2 * pi)
    dx = np.multiply(dout, slope, out=ctx.empty(x.shape, x.dtype))
    dbias = np.sum(dx, axis=tuple(range(x.ndim - 1)), out=ctx.empty(bias.shape, x.dtype))
    return dx if ctx.wants("dx") else None, dbias if ctx.wants("dbias") else None
