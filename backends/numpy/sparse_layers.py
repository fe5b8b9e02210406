"""Convolution, pooling and batch norm of COO tensors. The first two follow a rulebook, a tap at a time."""

from collections.abc import Iterator
from math import prod
from typing import Any

import numpy as np

from ..tensors import Coo, with_values
from . import norm
from .entries import built, keys, keys_of

Array = np.ndarray


def _planned(x: Coo, sizes: Any, channels: int, pads: Any, gaps: Any, steps: Any, subm: bool = False) -> Any:
    """An output of zeros, the rulebook and the counter."""
    sizes, gaps, cells = np.array(sizes), np.array(gaps), x.indices[1:].T.astype(np.int64)
    pads, steps = (sizes // 2 * gaps, 1) if subm else (np.array(pads), np.array(steps))
    counts = (x.shape[1:-1] + 2 * pads - gaps * (sizes - 1) - 1) // steps + 1
    shape, found = (x.shape[0], *counts.tolist(), channels), []
    for tap, offset in enumerate(np.ndindex(*sizes)):
        start = cells + pads - gaps * offset
        (entries,) = np.nonzero(((start % steps == 0) & (start >= 0) & (start // steps < counts)).all(axis=1))
        targets = keys_of([x.indices[0, entries], *(start[entries] // steps).T], shape, len(entries))
        found.append([np.full(len(entries), tap), entries, targets])
    rules = np.concatenate(found, axis=1)
    rules = rules[:, np.isin(rules[2], keys(x))] if subm else rules
    stored, rules[2] = np.unique(rules[2], return_inverse=True)
    out = built(Coo, stored, np.zeros((len(stored), channels), x.dtype), shape, x.index_dtype)
    return out, rules.astype(x.index_dtype), np.bincount(rules[0], minlength=prod(sizes)).astype(np.int32)


def _pairs(rules: Array, counter: Array) -> Iterator[Array]:
    """The entries of x and of the output, for each tap. Within a tap, none repeats."""
    return iter(np.split(rules[1:], counter.cumsum()[:-1], axis=1))


def conv3d_coo(x: Coo, kernel: Array, pads: Any, gaps: Any, steps: Any, groups: int, subm: bool, key: str) -> Any:
    out, *tables = _planned(x, kernel.shape[:-2], kernel.shape[-1], pads, gaps, steps, subm)
    for tap, (entries, targets) in zip(np.ndindex(kernel.shape[:-2]), _pairs(*tables), strict=True):
        out.values[targets] += x.values[entries] @ kernel[tap]
    return out, *tables


def conv3d_coo_grad(x: Coo, kernel: Array, out: Coo, rules: Array, counter: Array, dout: Coo, *attrs: Any) -> Any:
    dx, dkernel = np.zeros(x.values.shape, x.dtype), np.empty(kernel.shape, kernel.dtype)
    for tap, (entries, targets) in zip(np.ndindex(kernel.shape[:-2]), _pairs(rules, counter), strict=True):
        dx[entries] += dout.values[targets] @ kernel[tap].T
        dkernel[tap] = x.values[entries].T @ dout.values[targets]
    return with_values(x, dx), dkernel


def maxpool_coo(x: Coo, sizes: Any, *attrs: Any) -> Any:
    out, *tables = _planned(x, sizes, x.shape[-1], *attrs)
    out.values[...] = -np.inf
    for entries, targets in _pairs(*tables):
        out.values[targets] = np.maximum(out.values[targets], x.values[entries])
    return out, *tables


def maxpool_coo_grad(x: Coo, rules: Array, counter: Array, out: Coo, dout: Coo, sizes: Any) -> Any:
    dx = np.zeros(x.values.shape, x.dtype)
    for entries, targets in _pairs(rules, counter):
        dx[entries] += np.where(x.values[entries] == out.values[targets], dout.values[targets], 0)
    return with_values(x, dx)


def batch_norm_coo(x: Coo, *rest: Any) -> Any:
    y, *statistics = norm.batch_norm(x.values, *rest)
    return with_values(x, y), *statistics


def batch_norm_coo_grad(x: Coo, *rest: Any) -> Any:
    dense: list[Any] = [each.values if isinstance(each, Coo) else each for each in rest]
    dx, *others = norm.batch_norm_grad(x.values, *dense)
    return with_values(x, dx), *others
