"""Softmax, and its gradient."""

from ...backends.dtypes import REAL
from ..spec.declare import gradient, kernel
from ..spec.families import Rowwise
from ..spec.functions import either, maximum, mistake
from ..spec.library import exp, log
from ..spec.values import Value


@kernel(Rowwise(), REAL)
def softmax(x: Value, axis: int = -1) -> Value:
    """exp(x − peak) / Σ exp(x − peak) along `axis`. −∞ masks an entry; a row of only −∞, or with +∞, is unspecified.

    An exponent may be floored at −64, as PHI's is.
    """
    if mistake("exp overflowed or underflowed, because the row's peak was not subtracted first"):
        return exp(x) / exp(x).sum(axis, keepdims=True)
    peak = x.max(axis, keepdims=True)
    powers = either(exp(x - peak), exp(maximum(x - peak, -64)))
    total = powers.sum(axis, keepdims=True)
    return either(powers / total, exp(x - (peak + log(total))))


@gradient(softmax, "x_grad")
def softmax_grad(out: Value, out_grad: Value, axis: int) -> Value:
    """out·(out_grad − Σ out_grad·out) along `axis`."""
    total = (out_grad * out).sum(axis, keepdims=True)
    return either(out * (out_grad - total), out * out_grad - out * total)
