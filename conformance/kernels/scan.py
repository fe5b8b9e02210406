"""Running sums, products and log-sums, and their gradients."""

from typing import Any

import numpy as np

from ..language import *
from .registered import WIDE
from .rows import Arranged, factors
from .slopes import chained

_ALONG_DIM = Scanning("dim", flattens=False)


@kernel(Scanning(), (*WIDE, "int8", "uint8", *COMPLEX), polynomial=True)
def cumsum(x: Value, axis: Scalar = -1, flatten: bool = False, exclusive: bool = False, reverse: bool = False) -> Value:
    """out[i] = Σ x[j] for j ≤ i along `axis`; with `exclusive` for j < i, and with `reverse` from the other end.

    `flatten` scans all elements in order and gives a flat result; `axis` must then be 0 or −1. Integers wrap.
    """
    return summed(x, Prefixes(axis, exclusive, reverse))


@gradient(cumsum, "x_grad", x=UNREAD, flatten=INERT)
def cumsum_grad(x: Value, out_grad: Value, axis: Any, flatten: bool, exclusive: bool, reverse: bool) -> Value:
    """The running sum of out_grad in the other direction, in the shape of x."""
    return summed(out_grad, Prefixes(axis, exclusive, reverse).adjoint)


@kernel(_ALONG_DIM, (*REAL, "int32", "int64", *COMPLEX), x=Arranged(_ALONG_DIM, factors, porous=True))
def cumprod(x: Value, dim: int = -1, exclusive: bool = False, reverse: bool = False) -> Value:
    """out[i] = Π x[j] for j ≤ i along `dim`; with `exclusive` for j < i, and with `reverse` from the other end.

    The factors may be taken in any order, and so with any overflow or underflow that some order meets. Integers wrap.
    """
    return multiplied(x, Prefixes(dim, exclusive, reverse))  # type: ignore


@gradient(cumprod, "dx")
def cumprod_grad(x: Value, out: Value, dout: Value, dim: Any, exclusive: bool, reverse: bool) -> Value:
    """dx[j] = Σ dout[i]·conj(out[i] without its factor x[j]), over the i whose product holds x[j].

    A kernel may divide by an x[j] that is not 0. It is unspecified in a row where x or dout is not finite.
    """
    prefixes, zero = Prefixes(dim, exclusive, reverse), x.array == 0
    if x.integral:
        return multiplied(x, Prefixes(dim, True, reverse)) * _nested(x.numbers, dout.numbers, prefixes)
    slope = summed(dout * either(multiplied(x, prefixes), out).conj(), prefixes.adjoint) / x.conj()
    if zero.any():
        # Every product that holds a later zero holds the first one too, and stays 0.
        first = zero & ~Prefixes(dim, True, reverse).any(zero)
        without = summed(dout * multiplied(where(first, 1, x), prefixes).conj(), prefixes.adjoint)
        slope = where(zero, without, slope)
    slope = chained(slope, x, dout, dim)
    return where(Over(dim).any(~np.isfinite(np.abs(x.numbers) + np.abs(dout.numbers))), unspecified(), slope)


def _nested(x: np.ndarray, dout: np.ndarray, prefixes: Prefixes) -> Value:
    """s[j] = dout[j] + x[j+1]·s[j+1], by doubling the span of each element. Integers that wrap cannot be divided."""
    [axis], step = prefixes.axes, -1 if prefixes.reverse else 1
    x, dout = (np.moveaxis(each, axis, 0)[::step] for each in (x, dout))
    sums, gains, span = np.zeros_like(dout), np.roll(x, -1, 0), 1
    sums[: len(x) - prefixes.exclusive] = dout[prefixes.exclusive :]
    while span < len(x):
        sums[:-span] += gains[:-span] * sums[span:]
        gains[:-span], span = gains[:-span] * gains[span:], 2 * span
    return value(np.moveaxis(sums[::step], 0, axis))


@kernel(Scanning(), REAL)
def logcumsumexp(
    x: Value, axis: int = -1, flatten: bool = False, exclusive: bool = False, reverse: bool = False
) -> Value:
    """out[i] = log Σ exp(x[j]) over the j that cumsum adds up. Only −∞ gives −∞, and +∞ gives +∞.

    The first element of an exclusive scan is −∞, or the dtype's lowest finite value as in PHI.
    """
    prefixes, limits = Prefixes(axis, exclusive, reverse), format_of(x.array.dtype)  # type: ignore
    if mistake("exp overflowed or underflowed, because the running peak was not subtracted first"):
        return log(summed(exp(x), prefixes))
    lowest = about(-limits.largest, limits.ulp(np.array(limits.largest)) / 4)
    return where(prefixes.counts(x.shape) == 0, lowest, log_summed(x, prefixes))


@gradient(logcumsumexp, "d_x", flatten=INERT)
def logcumsumexp_grad(
    x: Value, out: Value, d_out: Value, axis: Any, flatten: bool, exclusive: bool, reverse: bool
) -> Value:
    """d_x[j] = Σ d_out[i]·exp(x[j] − out[i]), over the i whose sum holds x[j].

    A kernel may add up each sign of d_out as logarithms. It is unspecified in a row with NaN, with +∞ or with a d_out
    that is not finite, and where an out[i] is −∞.
    """
    prefixes = Prefixes(axis, exclusive, reverse)
    total = either(out, log_summed(x, prefixes))
    total = where(prefixes.counts(x.shape) == 0, 0, total)
    gain, loss = (exp(x + log_summed(log(maximum(up, 0)) - total, prefixes.adjoint)) for up in (d_out, -d_out))
    undefined = ~(x.numbers < np.inf) | ~np.isfinite(d_out.numbers)
    return where(Over(axis).any(undefined), unspecified(), gain - loss)
