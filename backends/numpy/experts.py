"""Routing tokens to the experts that have room for them, and combining what those return."""

from typing import Any

import numpy as np

Array = np.ndarray


def moe_combine(x: Array, weights: Array, index: Array) -> Array:
    return np.einsum("sk,skh->sh", weights, x[index])


def moe_combine_grad(x: Array, weights: Array, index: Array, up: Array) -> tuple[Array, Array]:
    dx, (token, choice) = np.zeros(x.shape, x.dtype), np.nonzero(weights)
    np.add.at(dx, index[token, choice], weights[token, choice, None] * up[token])
    return dx, x[index] * up[:, None]


def moe_gate_dispatch(x: Array, gates: Array, bias: Any, k: int, capacity: int, use_pad: bool) -> tuple[Array, ...]:
    chosen = np.argsort(-(gates if bias is None else gates + bias), stable=True)[:, :k]
    return dispatched(x, gates, chosen, capacity, use_pad)


def dispatched(x: Array, gates: Array, chosen: Array, capacity: int, use_pad: bool) -> tuple[Array, ...]:
    (token, choice), expert = np.indices(chosen.shape).reshape(2, -1), chosen.ravel()
    order = np.lexsort((token, choice * use_pad, expert))
    token, choice, expert, place = token[order], choice[order], expert[order], np.arange(len(order))
    within = place - np.searchsorted(expert, expert)
    token, choice, expert, row = (
        each[within < capacity] for each in (token, choice, expert, expert * capacity + within if use_pad else place)
    )
    y = np.zeros((gates.shape[1] * capacity if use_pad else chosen.size, x.shape[1]), x.dtype)
    weights, index = np.zeros(chosen.shape, gates.dtype), np.zeros(chosen.shape[::-1], np.int32)
    y[row], weights[token, choice], index[choice, token] = x[token], gates[token, expert], row
    return y, weights, index, np.searchsorted(np.sort(chosen, None), np.arange(gates.shape[1]), "right"), chosen


def moe_gate_dispatch_grad(
    weights: Array, index: Array, chosen: Array, y_grad: Array, weights_grad: Array, k: int, capacity: int, _: bool
) -> tuple[Array, Array]:
    dx, gates = (
        np.zeros((len(weights), y_grad.shape[1]), y_grad.dtype),
        np.zeros((len(weights), len(y_grad) // capacity)),
    )
    for choice in range(k):
        token = np.flatnonzero(weights[:, choice] > 0)
        dx[token] += y_grad[index[choice, token]]
        gates[token, chosen[token, choice]] += weights_grad[token, choice]
    return dx, gates
