"""Running sums, products and log-sums, and their gradients."""

from typing import Any

import numpy as np


def _rows(x: np.ndarray, axis: int, reverse: bool) -> np.ndarray:
    """A view that is scanned along its first axis."""
    return np.moveaxis(np.atleast_1d(x), int(axis), 0)[:: -1 if reverse else 1]


def _scan(combine: Any, x: np.ndarray, axis: int, flatten: bool, exclusive: bool, reverse: bool) -> np.ndarray:
    x = x.ravel() if flatten else x
    out = np.full(x.shape, combine.identity, x.dtype)
    source, target = _rows(x, axis, reverse), _rows(out, axis, reverse)
    combine.accumulate(source[: len(source) - exclusive], 0, x.dtype, target[exclusive:])
    return out


def cumsum(x: np.ndarray, axis: int, flatten: bool, exclusive: bool, reverse: bool) -> np.ndarray:
    return _scan(np.add, x, axis, flatten, exclusive, reverse)


def cumsum_grad(
    x: np.ndarray, out_grad: np.ndarray, axis: int, flatten: bool, exclusive: bool, reverse: bool
) -> np.ndarray:
    return cumsum(out_grad, axis, flatten, exclusive, not reverse).reshape(x.shape)


def cumprod(x: np.ndarray, dim: int, exclusive: bool, reverse: bool) -> np.ndarray:
    return _scan(np.multiply, x, dim, False, exclusive, reverse)


def cumprod_grad(
    x: np.ndarray, out: np.ndarray, dout: np.ndarray, dim: int, exclusive: bool, reverse: bool
) -> np.ndarray:
    """The product before each element, times s[j] = dout[j] + x[j+1]·s[j+1]. Nothing is divided."""
    result = np.zeros(x.shape, x.dtype)
    sums, gains, span = _rows(result, dim, reverse), np.roll(_rows(x, dim, reverse).conj(), -1, 0), 1
    sums[: len(sums) - exclusive] = _rows(dout, dim, reverse)[exclusive:]
    while span < len(sums):
        sums[:-span] += gains[:-span] * sums[span:]
        gains[:-span], span = gains[:-span] * gains[span:], 2 * span
    return result * cumprod(x, dim, True, reverse).conj()


def logcumsumexp(x: np.ndarray, axis: int, flatten: bool, exclusive: bool, reverse: bool) -> np.ndarray:
    return _scan(np.logaddexp, x, axis, flatten, exclusive, reverse)


def logcumsumexp_grad(
    x: np.ndarray, out: np.ndarray, d_out: np.ndarray, axis: int, flatten: bool, exclusive: bool, reverse: bool
) -> np.ndarray:
    def share(upstream: np.ndarray) -> np.ndarray:
        logs = np.where(upstream > 0, np.log(upstream) - out, -np.inf)
        return np.exp(x + logcumsumexp(logs, axis, flatten, exclusive, not reverse).reshape(x.shape))

    return share(d_out) - share(-d_out)
