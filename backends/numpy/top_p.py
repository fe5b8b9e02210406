"""Drawing a token from the likeliest ones."""

import zlib
from typing import Any

import numpy as np

Array = np.ndarray


def top_p_sampling(x: Array, ps: Array, threshold: Any, seeds: Any, seed: int, k: int, mode: str) -> tuple[Array, ...]:
    """A race between exponential clocks. The seeds of all rows together fix it."""
    order = np.argsort(-x, stable=True)
    ordered = np.take_along_axis(x, order, 1).astype(np.float64)
    left = ps.reshape(-1, 1) - (ordered.cumsum(1) - ordered)
    weights = np.minimum(ordered, left).clip(0) if mode == "truncated" else ordered * (left > 0)
    weights = weights if threshold is None else weights * (ordered >= threshold.reshape(-1, 1))
    rng = np.random.default_rng(
        (None if seed == -1 else seed % 2**64) if seeds is None else zlib.crc32(seeds.tobytes())
    )
    ids = np.take_along_axis(order, (weights / rng.exponential(size=x.shape)).argmax(1, keepdims=True), 1)
    return np.take_along_axis(x, ids, 1), ids, ordered[:, :k], order[:, :k]
