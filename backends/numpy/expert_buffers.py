"""Copying tokens into a buffer in which each expert's are together, and adding them up again."""

from typing import Any

import numpy as np

Array = np.ndarray


def moe_permute(x: Array, scale: Any, routes: Array, shares: Array, count: int, _: Any, *attrs: Any) -> tuple[Any, ...]:
    alignment, _, _, lists_experts, room = attrs
    found = [np.nonzero(routes == expert) for expert in range(count)]
    starts = np.cumsum([0, *(len(token) + -len(token) % alignment for token, _ in found)])
    rows = starts[-1] if room < 0 else room
    out, scales = (each if each is None else np.zeros((rows, each.shape[1]), each.dtype) for each in (x, scale))
    rowmap, probabilities, owners = np.full((len(x), count), -1), np.zeros(rows, shares.dtype), np.full(rows, -1)
    for expert, (token, choice) in enumerate(found):
        rowmap[token, expert] = at = starts[expert] + np.arange(len(token))
        out[at], probabilities[at], owners[at] = x[token], shares[token, choice], expert  # type: ignore
        if scales is not None:
            scales[at] = scale[token]
    return out, rowmap, probabilities, scales, owners if lists_experts else None


def moe_unpermute(x: Array, rowmap: Array, routes: Array, shares: Array, *attrs: Any) -> tuple[Array, Array]:
    out, probabilities = np.zeros((len(routes), x.shape[1]), x.dtype), np.zeros(routes.shape, shares.dtype)
    for choice in range(routes.shape[1]):
        token = np.flatnonzero(routes[:, choice] >= 0)
        rows = rowmap[token, routes[token, choice]]
        out[token] += x[rows] * shares[rows, None] if attrs[-1] else x[rows]
        probabilities[token, choice] = shares[rows]
    return out, probabilities
